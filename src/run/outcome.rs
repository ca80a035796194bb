//! The result of a run: how far it got, why it ended, and its summary as JSON.

use serde::Serialize;

use crate::engine::simulation::Simulation;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::support::error::Result;
use crate::support::warning::Warning;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The run advanced by all the generations that were planned.
    Generations,
    /// The run reached the pattern's lifespan.
    Stable,
    /// An observer asked the run to stop.
    Observer,
    /// The run reached one of its limits, such as the one on memory.
    Limit,
    /// The run was cancelled.
    Interrupted,
    /// An output or an observer failed, or every output was a pipe that its reader had closed.
    Failed,
}

/// The result of a run: the simulation at its last generation, why it ended, and any warnings.
#[derive(Debug)]
pub struct Outcome {
    pub(super) simulation: Simulation,
    pub(super) stop: Stop,
    pub(super) warnings: Vec<Warning>,
}

/// The object that [`Outcome::to_json`] writes. The field names are the JSON keys.
#[derive(Serialize)]
struct OutcomeJson<'a> {
    generation: u64,
    population: u128,
    bounds: Option<Bounds>,
    rule: String,
    seed: Option<u64>,
    stop: String,
    alive: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<&'a str>,
}

/// A bounding box in JSON: its top-left cell and its size in cells.
#[derive(Serialize)]
struct Bounds {
    x: i64,
    y: i64,
    width: u128,
    height: u128,
}

impl Outcome {
    /// Why the run ended.
    pub fn stop(&self) -> Stop {
        self.stop
    }

    /// The generation at which the run ended.
    pub fn generation(&self) -> u64 {
        self.simulation.generation()
    }

    /// The number of cells that are not dead in the last generation.
    pub fn population(&self) -> u128 {
        self.simulation.population()
    }

    /// The number of cells that [count as alive](Pattern::alive) in the last generation.
    pub fn alive(&self) -> u128 {
        self.simulation.alive()
    }

    /// The bounding box of the last generation, or `None` if it is empty.
    pub fn bounds(&self) -> Result<Option<Rect>> {
        self.simulation.engine().bounds()
    }

    /// The rule with any grid suffix, as in `B3/S23:T64,48`.
    pub fn rule_line(&self) -> String {
        self.simulation.metadata().map(Pattern::rule_line).unwrap_or_default()
    }

    /// The run's warnings, such as that a file's format had to leave something out.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Returns the simulation at the last generation, to take its pattern or to advance it further.
    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    /// Returns a summary as one line of JSON. Pass the `seed` if the pattern was a random soup.
    pub fn to_json(&self, seed: Option<u64>) -> Result<String> {
        self.json(seed, None, None)
    }

    /// As [`Self::to_json`], for one of several runs, with the names of its `input` and its `grid`.
    #[doc(hidden)]
    pub fn to_json_among_several(
        &self,
        seed: Option<u64>,
        input: &str,
        grid: &str,
    ) -> Result<String> {
        self.json(seed, Some(input), Some(grid))
    }

    fn json(&self, seed: Option<u64>, input: Option<&str>, grid: Option<&str>) -> Result<String> {
        let bounds = self.bounds()?.map(|bounds| Bounds {
            x: bounds.x(),
            y: bounds.y(),
            width: bounds.width(),
            height: bounds.height(),
        });
        let json = OutcomeJson {
            generation: self.generation(),
            population: self.population(),
            bounds,
            rule: self.rule_line(),
            seed,
            stop: format!("{:?}", self.stop).to_lowercase(),
            alive: self.alive(),
            input,
            grid,
        };
        Ok(crate::support::text::json_line(&json))
    }
}
