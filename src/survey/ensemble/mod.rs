//! [`Ensemble`], the builder for a statistical survey of soups on finite grids.
//!
//! The soups that differ only in their seeds form a *group*. They are run in batches of consecutive
//! seeds, whose results become [`Tables`] in memory or CSV files in a folder.

mod batch;
mod columns;
mod curves;
mod files;
mod job;
#[cfg(feature = "plot")]
mod plot;
mod prepared;
mod tables;

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

pub use columns::{GroupColumns, TableRow};
pub use job::Group;
pub(super) use prepared::PreparedEnsemble;
pub use tables::{CensusRow, CurveRow, RunRow, SummaryRow, Tables};

use super::runner::{Portion, Receipt, Runner};
use crate::HashSet;
use crate::analysis::DEFAULT_CAP;
use crate::engine::simulation::{Engine, Schedule, SimulationBuilder};
use crate::model::rule::Rule;
use crate::model::soup::Density;
use crate::model::topology::Topology;
use crate::support::error::Result;
use crate::support::limits::Limits;
use batch::EnsembleBatch;
use job::EnsembleJob;
use tables::Tabulator;

/// A statistical survey of random soups on finite grids. It runs one soup for each combination of
/// rule, grid, density, alpha, noise and seed, until the soup is stable or reaches the [cap](Self::cap).
pub struct Ensemble<'a> {
    /// The job, whose rules are set from `rules` when it is prepared.
    job: EnsembleJob,
    rules: Vec<RangeInclusive<Rule>>,
    simulations: SimulationBuilder,
    /// Whether to delete another job's files from the folder.
    replace: bool,
    progress: Box<dyn FnMut(u64, u64) + 'a>,
}

impl<'a> Ensemble<'a> {
    /// Creates an ensemble under Conway's Life. Each grid must be finite, and there must be from 1
    /// to 2^32 seeds. Repeated grids and densities are ignored. A [`Group`] knows its grid only by
    /// its size, so different grids must have different sizes.
    pub fn new(
        grids: impl IntoIterator<Item = Topology>,
        densities: impl IntoIterator<Item = Density>,
        seeds: Range<u64>,
    ) -> Self {
        let job = EnsembleJob {
            rule: Rule::default().to_string(),
            table: None,
            grids: unique_strings(grids),
            densities: unique_strings(densities),
            seeds,
            size: None,
            generations: DEFAULT_CAP,
            samples: Schedule::LogSamples(20),
            census: false,
            sweep: None,
            alphas: Vec::new(),
            noises: Vec::new(),
        };
        Self {
            job,
            rules: vec![Rule::default()..=Rule::default()],
            simulations: SimulationBuilder::default(),
            replace: false,
            progress: Box::new(|_, _| ()),
        }
    }

    /// Sets the rule.
    #[must_use]
    pub fn rule(self, rule: Rule) -> Self {
        self.rules([rule.clone()..=rule])
    }

    /// Sets several rules. A range whose ends are the same stands for that rule. Any other stands for
    /// every Life-like rule between its ends, as a [`RuleRange`](crate::analysis::RuleRange) gives
    /// them. Repeated rules are ignored. If different tables have the same name, the later ones are
    /// renamed `NAME-2`, `NAME-3` and so on.
    #[must_use]
    pub fn rules(self, ranges: impl IntoIterator<Item = RangeInclusive<Rule>>) -> Self {
        Self { rules: ranges.into_iter().collect(), ..self }
    }

    /// Sets the values of [alpha](crate::Chance::alpha) to try. A soup's seed is also that of its
    /// draws, and it is stable only once no cell can change.
    #[must_use]
    pub fn alpha(mut self, values: impl IntoIterator<Item = Density>) -> Self {
        self.job.alphas =
            Some(unique_strings(values)).filter(|all| *all != ["1"]).unwrap_or_default();
        self
    }

    /// Sets the values of [noise](crate::Chance::noise) to try. With any noise, no soup is ever
    /// stable, so each runs to the [cap](Self::cap).
    #[must_use]
    pub fn noise(mut self, values: impl IntoIterator<Item = Density>) -> Self {
        self.job.noises =
            Some(unique_strings(values)).filter(|all| *all != ["0"]).unwrap_or_default();
        self
    }

    /// Sets the size of each soup in cells. By default a soup fills its grid.
    #[must_use]
    pub fn size(mut self, width: u64, height: u64) -> Self {
        self.job.size = Some((width, height));
        self
    }

    /// Sets the most generations to run each soup. The mean population curves end there too.
    #[must_use]
    pub fn cap(mut self, generations: u64) -> Self {
        self.job.generations = generations;
        self
    }

    /// Sets the generations at which the mean population curves are sampled. The default is
    /// logarithmic, with 20 samples for each factor of ten.
    #[must_use]
    pub fn samples(mut self, samples: Schedule) -> Self {
        self.job.samples = samples;
        self
    }

    /// Sets whether to take a census of the objects that the stable soups leave. There is none under a
    /// rule with B0, History or Super.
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

    /// Sets the limits on memory, cells, work and threads.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { simulations: self.simulations.limits(limits), ..self }
    }

    /// Allows [`run_in`](Self::run_in) to delete another job's files from the folder, once one
    /// soup of each group has been run within the limits. Without this, such files are an error.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { replace: force, ..self }
    }

    /// Sets a progress callback, which is called at the start and after each batch of soups. Its
    /// arguments are the number of soups done and the number in all.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(u64, u64) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Runs the whole ensemble and returns its tables, without writing any file.
    pub fn tables(mut self) -> Result<Tables> {
        let survey = self.prepare()?;
        let bytes = Tables::bytes_for(&survey.setup);
        self.simulations.limits.check_copies("the ensemble's tables", bytes, 2)?;
        let limits = &self.simulations.limits.less(2 * bytes + survey.setup.bytes());
        let mut tabulator = Tabulator::new(&survey.setup, Tables::default());
        let progress = &mut |done, total, _: Option<&EnsembleBatch>| (self.progress)(done, total);
        Runner { survey: &survey, limits, progress }.run_all(|batch| tabulator.add(batch))?;
        Ok(Tables { rules: survey.setup.rules.clone(), ..tabulator.into_sink() })
    }

    /// Runs `portion` of the ensemble, and writes the results to `folder`. If the folder holds
    /// unfinished work of the same job, that work is resumed. If it holds the same job with only some
    /// of the seeds, the soups in that one's shard files are not run again.
    pub fn run_in(mut self, folder: impl AsRef<Path>, portion: Portion) -> Result<Receipt> {
        let survey = self.prepare()?;
        let limits = &self.simulations.limits.less(survey.setup.bytes());
        let progress = &mut |done, total, _: Option<&EnsembleBatch>| (self.progress)(done, total);
        Runner { survey: &survey, limits, progress }.run_in(folder.as_ref(), portion, self.replace)
    }

    /// Validates the job, so that one that cannot run is refused before any file is touched.
    fn prepare(&mut self) -> Result<PreparedEnsemble> {
        self.job.set_rules(&self.rules)?;
        Ok(PreparedEnsemble {
            setup: self.job.setup(&self.simulations)?,
            engine: self.simulations.engine,
        })
    }
}

impl fmt::Debug for Ensemble<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ensemble").field("job", &self.job).finish_non_exhaustive()
    }
}

/// Converts `values` to strings, in order, leaving out any repeats.
fn unique_strings(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut seen = HashSet::default();
    values
        .into_iter()
        .map(|value| value.to_string())
        .filter(|text| seen.insert(text.clone()))
        .collect()
}
