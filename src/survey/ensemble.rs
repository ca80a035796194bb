//! Setting up an ensemble, and running it into memory or into a folder.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use super::batch::Batch;
use super::files;
use super::folder::Folder;
use super::job::{Job, Setup};
use super::journal::{Header, Journal};
use super::merge::merge;
use super::shard::Shard;
use super::tables::{Tables, Tabulator};
use crate::analysis::DEFAULT_CAP;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::rule::Rule;
use crate::model::soup::Density;
use crate::model::topology::Topology;
use crate::simulation::{Engine, Schedule, SimulationBuilder};
use crate::{HashSet, workers};

/// Batches under way for each thread. Results are kept in order, so one slow batch holds up the
/// rest only when this many have passed it.
const BATCHES_AHEAD: usize = 16;

/// A soup for each grid, density and seed, each run until it is stable.
pub struct Ensemble<'a> {
    job: Job,
    simulations: SimulationBuilder,
    replace: bool,
    progress: Box<dyn FnMut(u64, u64) + 'a>,
}

/// What an [`Ensemble`] left in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The shard's number, from 0.
    pub shard: u64,
    /// The number of shards in all, which is 1 for a whole job.
    pub shards: u64,
    /// The runs in this shard.
    pub runs: u64,
    /// Whether it was all there already.
    pub was_complete: bool,
}

impl<'a> Ensemble<'a> {
    /// An ensemble under Life, of up to 2^32 seeds. Each grid must be finite.
    pub fn new(
        grids: impl IntoIterator<Item = Topology>,
        densities: impl IntoIterator<Item = Density>,
        seeds: Range<u64>,
    ) -> Self {
        let job = Job {
            rule: Rule::default().to_string(),
            grids: each_once(grids),
            densities: each_once(densities),
            seeds,
            size: None,
            generations: DEFAULT_CAP,
            samples: Schedule::LogSamples(20),
            census: false,
        };
        Self {
            job,
            simulations: SimulationBuilder::default(),
            replace: false,
            progress: Box::new(|_, _| ()),
        }
    }

    /// Sets the rule.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Self {
        self.job.rule = rule.to_string();
        self
    }

    /// Makes each soup this size, and not that of its grid.
    #[must_use]
    pub fn soup_size(mut self, width: u64, height: u64) -> Self {
        self.job.size = Some((width, height));
        self
    }

    /// Sets the cap on each run, which is also the end of the curves.
    #[must_use]
    pub fn cap(mut self, generations: u64) -> Self {
        self.job.generations = generations;
        self
    }

    /// Sets the samples of the curves. The default is 20 in each decade.
    #[must_use]
    pub fn samples(mut self, samples: Schedule) -> Self {
        self.job.samples = samples;
        self
    }

    /// Also counts the objects that remain.
    #[must_use]
    pub fn census(mut self, census: bool) -> Self {
        self.job.census = census;
        self
    }

    /// Chooses the engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { simulations: self.simulations.engine(engine), ..self }
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { simulations: self.simulations.limits(limits), ..self }
    }

    /// Deletes another job's results from the folder, instead of refusing it.
    #[must_use]
    pub fn replace(self, replace: bool) -> Self {
        Self { replace, ..self }
    }

    /// Has `report` told of the runs done and in all, as they finish.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(u64, u64) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Runs it all, and gives the tables. No file is touched.
    pub fn tables(mut self) -> Result<Tables> {
        let setup = self.job.setup(&self.simulations)?;
        let bytes = Tables::bytes_for(&setup);
        self.simulations.limits.check_copies("the ensemble's tables", bytes, 2)?;
        self.simulations.limits = self.simulations.limits.less(2 * bytes);
        let mut tabulator = Tabulator::new(&setup, Tables::default());
        self.run_batches(&setup, Shard::WHOLE, 0, |batch| tabulator.add(batch))?;
        Ok(tabulator.into_sink())
    }

    /// Runs it all, and writes the tables in `folder`. Work that is already there is kept.
    pub fn run_in(mut self, folder: impl AsRef<Path>) -> Result<Receipt> {
        let folder = Folder::new(folder.as_ref());
        let setup = self.claim(&folder)?;
        let was_complete =
            folder.merged_job().as_ref() == Some(&self.job) && files::are_whole(&folder, &setup);
        if !was_complete {
            self.fill_journal(&setup, &folder, Shard::WHOLE)?;
            merge(folder.path(), &self.simulations.limits)?;
            folder.remove_journal()?;
        }
        Ok(self.receipt(Shard::WHOLE, was_complete))
    }

    /// Runs part `index` of `count`, counting from 0, and writes one file in `folder` for
    /// [`merge`].
    pub fn run_shard(self, folder: impl AsRef<Path>, index: u64, count: u64) -> Result<Receipt> {
        self.run_part(&Folder::new(folder.as_ref()), Shard::new(index, count)?)
    }

    /// Runs the shard that this task of a Slurm job array stands for.
    pub fn run_slurm_task(self, folder: impl AsRef<Path>) -> Result<Receipt> {
        let folder = Folder::new(folder.as_ref());
        let shard = Shard::of_slurm_task(folder.division(&self.job))?;
        self.run_part(&folder, shard)
    }

    fn run_part(mut self, folder: &Folder, shard: Shard) -> Result<Receipt> {
        let setup = self.claim(folder)?;
        let was_complete = !self.fill_journal(&setup, folder, shard)?;
        Ok(self.receipt(shard, was_complete))
    }

    /// A job that could not finish is refused before any file is touched.
    fn claim(&self, folder: &Folder) -> Result<Setup> {
        let setup = self.job.setup(&self.simulations)?;
        folder.claim(&self.job, self.replace).map(|()| setup)
    }

    fn receipt(&self, shard: Shard, was_complete: bool) -> Receipt {
        Receipt {
            shard: shard.index,
            shards: shard.count,
            runs: self.job.runs(shard),
            was_complete,
        }
    }

    /// Runs what is left of a shard, and tells whether anything was.
    fn fill_journal(&mut self, setup: &Setup, folder: &Folder, shard: Shard) -> Result<bool> {
        let header = Header::new(&self.job, shard);
        let Some(mut journal) = Journal::resume(&folder.shard(shard), &header)? else {
            return Ok(false);
        };
        self.run_batches(setup, shard, journal.batches(), |batch| journal.append(&batch))?;
        journal.finish().map(|()| true)
    }

    /// Runs the batches of a shard but for the first `skipped`, and hands them over in order.
    fn run_batches(
        &mut self,
        setup: &Setup,
        shard: Shard,
        skipped: usize,
        mut keep: impl FnMut(Batch) -> Result<()>,
    ) -> Result<()> {
        let total = self.job.runs(shard);
        let mut batches = self.job.batches(shard)?;
        let mut done =
            batches.by_ref().take(skipped).map(|(_, seeds)| seeds.end - seeds.start).sum();
        (self.progress)(done, total);
        let simulations = &self.simulations;
        let work = |(group, seeds): &(usize, Range<u64>), limits: &Limits| {
            let simulations = simulations.clone().limits(limits.share(2));
            let batch = Batch::run(setup, *group, seeds.clone(), &simulations)?;
            // The other half is for the batches that wait their turn, and for one as text.
            limits.check_copies(
                "a batch's curves",
                batch.curves.bytes(),
                2 * (BATCHES_AHEAD + 4),
            )?;
            Ok(batch)
        };
        let limits = simulations.limits.less(setup.bytes());
        workers::in_order(batches, BATCHES_AHEAD, &limits, work, |(_, seeds), batch| {
            keep(batch?)?;
            done += seeds.end - seeds.start;
            (self.progress)(done, total);
            Ok(())
        })
    }
}

impl fmt::Debug for Ensemble<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ensemble").field("job", &self.job).finish_non_exhaustive()
    }
}

fn each_once(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut seen = HashSet::default();
    values
        .into_iter()
        .map(|value| value.to_string())
        .filter(|text| seen.insert(text.clone()))
        .collect()
}
