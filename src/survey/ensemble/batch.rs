//! Running one batch of an ensemble: the soups of some consecutive seeds in one group.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::curves::CurveSums;
use super::job::Setup;
use crate::analysis::{COPIES, Census, Cycle, CycleDecomposer};
use crate::engine::simulation::SimulationBuilder;
use crate::model::soup::Soup;
use crate::support::error::{Error, Remedy, Result};

/// How one soup ended, as `(population, cycle)`. For a soup that stabilised, `cycle` is its
/// lifespan and period, and the population is taken at the lifespan. For one that reached the cap,
/// `cycle` is `None` and the population is taken at the cap.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct SoupResult(pub u128, pub Option<(u64, u64)>);

/// The results of one batch. It is stored as a line of a shard file, so its field names are fixed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(in crate::survey) struct Batch {
    pub first_seed: u64,
    /// How each soup ended, in order of seed from `first_seed`.
    pub(super) runs: Vec<SoupResult>,
    /// The soups' population curves, summed.
    pub(super) curves: CurveSums,
    /// The objects that the stable soups left. It is empty unless the job asks for a census.
    pub census: Census,
}

impl crate::survey::job::Batch for Batch {
    fn seeds(&self) -> Range<u64> {
        self.first_seed..self.first_seed.saturating_add(self.runs.len() as u64)
    }
}

impl Batch {
    /// Runs a soup for each of `seeds`. `group` is the index of their group in `setup`.
    pub(super) fn run(
        setup: &Setup,
        group: usize,
        seeds: Range<u64>,
        simulations: &SimulationBuilder,
    ) -> Result<Self> {
        let Setup { job, samples, .. } = setup;
        let limits = simulations.limits.share(COPIES);
        let (certain, _) =
            simulations.clone().limits(limits.clone()).simulator(&setup.blank(group)?)?;
        let group = setup.group(group);
        let (width, height) = job.size.unwrap_or((group.width, group.height));
        let mut batch = Self { first_seed: seeds.start, ..Self::default() };
        let mut decomposer = CycleDecomposer::new(&certain);
        // The current soup's population at each sampled generation before its cycle begins.
        let mut populations = Vec::new();
        for seed in seeds {
            let cells = Soup::new(group.density, seed).cells(width, height, &limits)?;
            let simulator = certain.with_draws(group.chance(seed).draws_from(0));
            populations.clear();
            let record = |generation: u64, population: u128| {
                if samples.get(populations.len()) == Some(&generation) {
                    populations.push(population);
                }
            };
            let Some(cycle) = Cycle::find(&simulator, &cells.into(), job.generations, record)?
            else {
                batch.runs.push(SoupResult(populations.last().copied().unwrap_or(0), None));
                batch.curves.add_run(&populations, 0, &[], samples);
                continue;
            };
            if cycle.period > Cycle::MOST_KEPT {
                let message = format!("seed {seed} has a period over {}", Cycle::MOST_KEPT);
                return Err(Error::too_large(message).with_remedy(Remedy::LowerCap));
            }
            populations
                .truncate(samples.partition_point(|&generation| generation < cycle.lifespan));
            batch
                .runs
                .push(SoupResult(cycle.cells.population(), Some((cycle.lifespan, cycle.period))));
            batch.curves.add_run(&populations, cycle.lifespan, cycle.population_pattern(), samples);
            if job.census {
                batch.census.absorb(decomposer.census(&cycle)?);
            }
        }
        Ok(batch)
    }
}
