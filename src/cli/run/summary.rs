//! The few lines, or the JSON object, that end a run.

use std::io::{self, Write};

use serde::Serialize;

use super::{Arguments, outputs};
use crate::cli::console::Console;
use crate::error::Result;
use crate::model::pattern::RuleLine;
use crate::simulation::Simulation;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stop {
    Generations,
    Stable,
    Limit,
    Interrupted,
}

#[derive(Serialize)]
pub(super) struct Summary {
    generation: u64,
    population: u128,
    bounds: Option<Bounds>,
    rule: String,
    seed: Option<u64>,
    stop: Stop,
}

#[derive(Serialize)]
struct Bounds {
    x: i64,
    y: i64,
    width: u128,
    height: u128,
}

impl Summary {
    pub fn new(simulation: &mut Simulation, seed: Option<u64>, stop: Stop) -> Result<Self> {
        let mut rule = RuleLine::default();
        rule.set_rule(simulation.world().rule.clone());
        rule.set_grid(simulation.world().grid.clone());
        Ok(Self {
            generation: simulation.generation(),
            population: simulation.population(),
            bounds: simulation.bounds()?.map(|it| Bounds {
                x: it.x(),
                y: it.y(),
                width: it.width(),
                height: it.height(),
            }),
            rule: rule.to_string(),
            seed,
            stop,
        })
    }

    pub fn print(&self, arguments: &Arguments, console: &Console) -> Result<()> {
        let text = match arguments.json {
            true => serde_json::to_string(self).map_err(io::Error::from)? + "\n",
            false if console.quiet => return Ok(()),
            false => self.sentence(),
        };
        match outputs::files(arguments).any(|file| file.is_stdout()) {
            true => Ok(io::stderr().write_all(text.as_bytes())?),
            false => Ok(io::stdout().write_all(text.as_bytes())?),
        }
    }

    fn sentence(&self) -> String {
        let stop = match self.stop {
            Stop::Generations => "",
            Stop::Stable => "stable at ",
            Stop::Limit => "stopped by a limit at ",
            Stop::Interrupted => "interrupted at ",
        };
        let bounds = self
            .bounds
            .as_ref()
            .map(|it| format!(" in {}x{} at {},{}", it.width, it.height, it.x, it.y));
        let seed = self.seed.map(|seed| format!(", seed {seed}"));
        let Self { generation, population, rule, .. } = self;
        format!(
            "{stop}generation {generation}: population {population}{}, rule {rule}{}\n",
            bounds.unwrap_or_default(),
            seed.unwrap_or_default()
        )
    }
}
