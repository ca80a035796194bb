//! Setting up an ensemble, and running it into memory or into a folder.

mod batch;
mod curves;
mod files;
mod job;
#[cfg(feature = "plot")]
mod plot;
mod tables;

use std::fmt;
use std::ops::Range;
use std::path::Path;

pub(super) use batch::Batch;
pub use job::Group;
pub(super) use job::Job;
pub use tables::{CensusRow, CurveRow, RunRow, SummaryRow, Tables};

use super::folder::Folder;
use super::job::Lot;
use super::merge::Shards;
use super::runner::{BATCHES_AHEAD, Portion, Receipt, Runner, Work};
use super::shard::Shard;
use crate::HashSet;
use crate::analysis::DEFAULT_CAP;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::rule::Rule;
use crate::model::soup::Density;
use crate::model::topology::Topology;
use crate::simulation::{Engine, Schedule, SimulationBuilder};
use files::Files;
use job::Setup;
use tables::Tabulator;

/// A soup for each grid, density and seed, each run until it is stable.
pub struct Ensemble<'a> {
    job: Job,
    simulations: SimulationBuilder,
    replace: bool,
    progress: Box<dyn FnMut(u64, u64) + 'a>,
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
    pub fn size(mut self, width: u64, height: u64) -> Self {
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
    pub fn force(self, force: bool) -> Self {
        Self { replace: force, ..self }
    }

    /// Has `report` told of the runs done and in all, as they finish.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(u64, u64) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Runs it all, and gives the tables. No file is touched.
    pub fn tables(mut self) -> Result<Tables> {
        let work = self.prepare()?;
        let bytes = Tables::bytes_for(&work.setup);
        self.simulations.limits.check_copies("the ensemble's tables", bytes, 2)?;
        let limits = &self.simulations.limits.less(2 * bytes + work.setup.bytes());
        let mut tabulator = Tabulator::new(&work.setup, Tables::default());
        let progress = &mut |done, total, _: Option<&Batch>| (self.progress)(done, total);
        Runner { work: &work, limits, progress }
            .run_batches(Shard::WHOLE, 0, |batch| tabulator.add(batch))?;
        Ok(tabulator.into_sink())
    }

    /// Runs a `portion` of it into `folder`. Work that is already there is kept.
    pub fn run_in(mut self, folder: impl AsRef<Path>, portion: Portion) -> Result<Receipt> {
        let work = self.prepare()?;
        let limits = &self.simulations.limits.less(work.setup.bytes());
        let progress = &mut |done, total, _: Option<&Batch>| (self.progress)(done, total);
        Runner { work: &work, limits, progress }.run_in(folder.as_ref(), portion, self.replace)
    }

    /// A job that could not finish is refused before any file is touched.
    fn prepare(&self) -> Result<Prepared> {
        Ok(Prepared { setup: self.job.setup(&self.simulations)?, engine: self.simulations.engine })
    }
}

struct Prepared {
    setup: Setup,
    engine: Engine,
}

impl Work for Prepared {
    type Batch = Batch;

    fn job(&self) -> super::job::Job {
        super::job::Job::Ensemble(self.setup.job.clone())
    }

    fn run(&self, (group, seeds): &Lot, limits: &Limits) -> Result<Batch> {
        let simulations = SimulationBuilder { engine: self.engine, limits: limits.share(2) };
        let batch = Batch::run(&self.setup, *group, seeds.clone(), &simulations)?;
        // The other half is for the batches that wait their turn, and for one as text.
        limits.check_copies("a batch's curves", batch.curves.bytes(), 2 * (BATCHES_AHEAD + 4))?;
        Ok(batch)
    }

    fn is_tabulated(&self, folder: &Folder) -> bool {
        files::are_whole(folder, &self.setup)
    }
}

pub(super) fn tabulate(
    job: &Job,
    shards: Shards<'_>,
    folder: &Folder,
    limits: &Limits,
) -> Result<()> {
    let setup = Setup::new(job, limits)?;
    let mut tabulator = Tabulator::new(&setup, Files::create(folder, &setup)?);
    shards.try_for_each(|batch: Batch| {
        limits.check_copies("a batch's curves", batch.curves.bytes(), 6)?;
        tabulator.add(batch)
    })?;
    tabulator.into_sink().commit()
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
