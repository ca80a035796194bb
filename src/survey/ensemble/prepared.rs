//! A validated ensemble, in the form that the runner and the merge need.

use std::ops::Range;
use std::path::PathBuf;

use super::batch::{EnsembleBatch, SoupResult};
use super::files::{self, Files};
use super::job::{EnsembleJob, EnsembleSetup};
use super::tables::Tabulator;
use crate::analysis::{COPIES, Cycle, CycleDecomposer};
use crate::engine::simulation::{Engine, SimulationBuilder};
use crate::model::soup::Soup;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::survey::folder::Folder;
use crate::survey::job::{BatchSpec, Job};
use crate::survey::kind::Survey;
use crate::survey::runner::BATCHES_AHEAD;
use crate::survey::shard::Shard;

/// An ensemble that is ready to run.
pub(in crate::survey) struct PreparedEnsemble {
    pub(super) setup: EnsembleSetup,
    pub(super) engine: Engine,
}

impl PreparedEnsemble {
    /// Runs a soup for each of `seeds`. `group` is the index of their group.
    fn run_soups(
        &self,
        group: usize,
        seeds: Range<u64>,
        simulations: &SimulationBuilder,
    ) -> Result<EnsembleBatch> {
        let setup @ EnsembleSetup { job, samples, .. } = &self.setup;
        let limits = simulations.limits.share(COPIES);
        let (certain, _) =
            simulations.clone().limits(limits.clone()).simulator(&setup.blank(group)?)?;
        let group = setup.group(group);
        let (width, height) = job.size.unwrap_or((group.width, group.height));
        let mut batch = EnsembleBatch { first_seed: seeds.start, ..Default::default() };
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

impl Survey for PreparedEnsemble {
    type Arguments = EnsembleJob;
    type Soups = BatchSpec;

    fn job(&self) -> &EnsembleJob {
        &self.setup.job
    }

    fn soup_source(&self) -> impl FnMut(BatchSpec) -> Option<BatchSpec> {
        Some
    }

    /// The first soup of each group.
    fn trial_batches(&self, shard: Shard) -> impl Iterator<Item = BatchSpec> {
        let seeds = shard.seeds_of(&self.job().seeds).take(1);
        let groups = 0..self.job().groups();
        seeds.flat_map(move |seed| groups.clone().map(move |group| (group, seed..seed + 1)))
    }

    fn input_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn run(&self, (group, seeds): &BatchSpec, limits: &Limits) -> Result<EnsembleBatch> {
        let simulations = SimulationBuilder::default().engine(self.engine).limits(limits.share(2));
        let batch = self.run_soups(*group, seeds.clone(), &simulations)?;
        // The simulations got half of the memory. The other half is for finished batches that are
        // waiting to be handed over, and for one batch as JSON.
        limits.check_copies("a batch's curves", batch.curves.bytes(), 2 * (BATCHES_AHEAD + 4))?;
        Ok(batch)
    }

    fn tabulate(
        job: &EnsembleJob,
        batches: impl Iterator<Item = Result<EnsembleBatch>>,
        folder: &Folder,
        limits: &Limits,
    ) -> Result<()> {
        let setup = EnsembleSetup::new(job, limits)?;
        let mut tabulator = Tabulator::new(&setup, Files::create(folder, &setup)?);
        for batch in batches {
            let batch = batch?;
            // Adding a batch takes more than reading it, since the totals grow to the same size.
            limits.check_copies("a batch's curves", batch.curves.bytes(), 6)?;
            tabulator.add(batch)?;
        }
        tabulator.into_sink().commit()
    }

    fn has_complete_results(&self, folder: &Folder, limits: &Limits) -> bool {
        files::are_complete(folder, &self.setup, limits)
    }
}
