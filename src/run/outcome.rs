//! How a run ended.

use serde::Serialize;

use crate::error::Result;
use crate::model::geometry::Rect;
use crate::model::pattern::RuleLine;
use crate::simulation::Simulation;
use crate::warning::Warning;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// It ran all its generations.
    Generations,
    /// It reached the pattern's lifespan.
    Stable,
    /// An observer asked it to.
    Observer,
    /// A limit was reached.
    Limit,
    /// It was cancelled.
    Interrupted,
    /// An output or an observer failed, or every output's reader had gone.
    Failed,
}

/// Where a run got to.
#[derive(Debug)]
pub struct Outcome {
    pub(super) simulation: Simulation,
    pub(super) stop: Stop,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Serialize)]
struct Json {
    generation: u64,
    population: u128,
    bounds: Option<Bounds>,
    rule: String,
    seed: Option<u64>,
    stop: String,
}

#[derive(Serialize)]
struct Bounds {
    x: i64,
    y: i64,
    width: u128,
    height: u128,
}

impl Outcome {
    /// Why it ended.
    pub fn stop(&self) -> Stop {
        self.stop
    }

    /// The last generation.
    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// The live cells in that generation.
    pub fn population(&self) -> u128 {
        self.simulation.population()
    }

    /// The smallest rectangle that holds them.
    pub fn bounds(&self) -> Result<Option<Rect>> {
        self.simulation.engine().bounds()
    }

    /// The rule with any grid suffix, as in `B3/S23:T64,48`.
    pub fn rule_line(&self) -> String {
        let world = self.simulation.world();
        RuleLine::new(world.rule.clone(), world.grid.clone()).to_string()
    }

    /// What was doubtful, or was left out of an output.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The simulation, to take its pattern or to go on with it.
    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    /// A summary as one line of JSON. `seed` is that of the soup, if the pattern was one.
    pub fn to_json(&self, seed: Option<u64>) -> Result<String> {
        let bounds = self.bounds()?.map(|bounds| Bounds {
            x: bounds.x(),
            y: bounds.y(),
            width: bounds.width(),
            height: bounds.height(),
        });
        let json = Json {
            generation: self.generation(),
            population: self.population(),
            bounds,
            rule: self.rule_line(),
            seed,
            stop: format!("{:?}", self.stop).to_lowercase(),
        };
        Ok(serde_json::to_string(&json).map_err(std::io::Error::from)?)
    }
}
