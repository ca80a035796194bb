//! Running the soups of some consecutive seeds.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::curves::CurveSums;
use super::job::Setup;
use crate::analysis::{COPIES, Census, Cycle, CycleDecomposer};
use crate::error::{Error, Remedy, Result};
use crate::model::soup::Soup;
use crate::simulation::SimulationBuilder;

/// The population at the lifespan or the cap, and the lifespan and period of a stable run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Ending(pub u128, pub Option<(u64, u64)>);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(in crate::survey) struct Batch {
    pub first_seed: u64,
    pub(super) runs: Vec<Ending>,
    pub(super) curves: CurveSums,
    pub census: Census,
}

impl crate::survey::job::Batch for Batch {
    fn seeds(&self) -> Range<u64> {
        self.first_seed..self.first_seed.saturating_add(self.runs.len() as u64)
    }
}

impl Batch {
    pub(super) fn run(
        setup: &Setup,
        group: usize,
        seeds: Range<u64>,
        simulations: &SimulationBuilder,
    ) -> Result<Self> {
        let Setup { job, samples, groups, .. } = setup;
        let limits = simulations.limits.share(COPIES);
        let (simulator, _) =
            simulations.clone().limits(limits.clone()).simulator(&setup.blank(group)?)?;
        let (group, _) = groups[group];
        let (width, height) = setup.soup_size(group);
        let mut batch = Self { first_seed: seeds.start, ..Self::default() };
        let mut decomposer = CycleDecomposer::new(&simulator);
        let mut head = Vec::new();
        for seed in seeds {
            let cells = Soup::new(group.density, seed).cells(width, height, &limits)?;
            head.clear();
            let record = |generation: u64, population: u128| {
                if samples.get(head.len()) == Some(&generation) {
                    head.push(population);
                }
            };
            let Some(cycle) = Cycle::find(&simulator, &cells.into(), job.generations, record)?
            else {
                batch.runs.push(Ending(head.last().copied().unwrap_or(0), None));
                batch.curves.add_run(&head, 0, &[], samples);
                continue;
            };
            if cycle.period > Cycle::MOST_KEPT {
                let message = format!("seed {seed} has a period over {}", Cycle::MOST_KEPT);
                return Err(Error::too_large(message).with_remedy(Remedy::LowerCap));
            }
            head.truncate(samples.partition_point(|&generation| generation < cycle.lifespan));
            batch.runs.push(Ending(cycle.cells.population(), Some((cycle.lifespan, cycle.period))));
            batch.curves.add_run(&head, cycle.lifespan, cycle.population_pattern(), samples);
            if job.census {
                batch.census.absorb(decomposer.census(&cycle)?);
            }
        }
        Ok(batch)
    }
}
