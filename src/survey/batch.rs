//! Running the soups of some consecutive seeds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::curves::CurveSums;
use super::job::{Group, Job};
use crate::analysis::{Census, Cycle, Decomposer};
use crate::error::{Error, Result};
use crate::model::pattern::Pattern;
use crate::model::soup::Soup;
use crate::simulation::SimulationBuilder;

/// The population at the lifespan or the cap, and the lifespan and period of a stable run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ending(pub u128, pub Option<(u64, u64)>);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Batch {
    pub first_seed: u64,
    pub runs: Vec<Ending>,
    pub curves: CurveSums,
    pub census: Census,
}

impl Batch {
    pub fn run(
        job: &Job,
        group: &Group,
        seeds: Range<u64>,
        samples: &[u64],
        simulations: &SimulationBuilder,
    ) -> Result<Self> {
        let world = simulations.world(&group.blank)?;
        let (width, height) = job.size.unwrap_or((group.width, group.height));
        let mut batch = Self { first_seed: seeds.start, ..Self::default() };
        let (mut decomposer, mut head) = (Decomposer::new(&world), Vec::new());
        for seed in seeds {
            let cells = Soup::new(group.density, seed).cells(width, height, &world.limits)?;
            head.clear();
            let mut record = |generation: u64, population: u128| {
                if samples.get(head.len()) == Some(&generation) {
                    head.push(population);
                }
            };
            let cycle = match Cycle::find_quickly(&cells, &world, job.generations, &mut record) {
                Some(answer) => answer,
                None => {
                    let soup = Pattern { cells: cells.into(), ..group.blank.clone() };
                    Cycle::find(simulations.start(&soup)?, job.generations, &mut record)?
                }
            };
            let Some(cycle) = cycle else {
                batch.runs.push(Ending(head.last().copied().unwrap_or(0), None));
                batch.curves.absorb(CurveSums::of_run(&head, 0, &[]), samples);
                continue;
            };
            if cycle.period > Cycle::MOST_KEPT {
                return Err(Error::limit(format!(
                    "seed {seed} has a period over {}; lower -g to count it as capped",
                    Cycle::MOST_KEPT
                )));
            }
            head.truncate(samples.partition_point(|&generation| generation < cycle.lifespan));
            batch.runs.push(Ending(cycle.cells.population(), Some((cycle.lifespan, cycle.period))));
            batch.curves.absorb(
                CurveSums::of_run(&head, cycle.lifespan, cycle.population_pattern()),
                samples,
            );
            if job.census {
                batch.census.absorb(decomposer.census_of_cycle(&cycle)?);
            }
        }
        Ok(batch)
    }
}
