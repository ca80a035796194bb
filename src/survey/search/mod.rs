//! Setting up a soup search, and running it into memory or into a folder.

mod batch;
mod files;
mod haul;
mod job;
mod portrait;
mod report;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

pub(super) use batch::Batch;
pub(super) use files::tabulate;
pub use haul::{Find, Haul, Notable, Reason};
pub(super) use job::Job;

use super::folder::Folder;
use super::job::Lot;
use super::runner::{Portion, Receipt, Runner, Work};
use super::shard::Shard;
use crate::analysis::{DEFAULT_CAP, SoupAnalyzer, Species};
use crate::error::Result;
use crate::limits::Limits;
use crate::model::rule::Rule;
use crate::model::soup::SoupSymmetry;
use job::Setup;

/// Catagolue's soups, run on the plane for the objects that they leave.
///
/// The soups are the [`hashsoup`](crate::Pattern::hashsoup)s of the root followed by 0, 1, 2 and so
/// on. For each, the census is the one that an [`Analyzer`](crate::analysis::Analyzer) gives. A
/// rule in which most soups never settle is an error.
pub struct Search<'a> {
    job: Job,
    limits: Limits,
    replace: bool,
    progress: Box<dyn FnMut(SearchProgress) + 'a>,
}

/// How far a [`Search`] has got.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchProgress {
    /// The soups that are done.
    pub done: u64,
    /// The soups in all.
    pub total: u64,
    /// What has been found least often since it was started or resumed.
    pub rarest: Option<Species>,
}

impl<'a> Search<'a> {
    /// A search of so many asymmetric `soups` under Life. The `root` has only letters, digits, `_`,
    /// `.` and `-`.
    pub fn new(root: &str, soups: u64) -> Self {
        let limits = Limits::default();
        let job = Job {
            rule: Rule::default().to_string(),
            symmetry: SoupSymmetry::default().to_string(),
            root: root.to_owned(),
            soups,
            generations: DEFAULT_CAP,
            max_work: limits.max_work(),
        };
        Self { job, limits, replace: false, progress: Box::new(drop) }
    }

    /// Sets the rule, which must lack B0.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Self {
        self.job.rule = rule.to_string();
        self
    }

    /// Sets the soups' symmetry, which the rule must have.
    #[must_use]
    pub fn symmetry(mut self, symmetry: SoupSymmetry) -> Self {
        self.job.symmetry = symmetry.to_string();
        self
    }

    /// Sets the [cap](crate::analysis::Analyzer::cap) on each soup.
    #[must_use]
    pub fn cap(mut self, generations: u64) -> Self {
        self.job.generations = generations;
        self
    }

    /// Sets the limits. That on work is for each soup, and is part of the job.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.job.max_work = limits.max_work();
        Self { limits, ..self }
    }

    /// Deletes another job's results from the folder, instead of refusing it.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { replace: force, ..self }
    }

    /// Has `report` told how far it has got, after each batch of soups.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(SearchProgress) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Runs it all, and gives what it found. No file is touched.
    pub fn haul(self) -> Result<Haul> {
        let limits = self.limits.clone();
        self.with_runner(|mut runner| {
            let setup = &runner.work.setup;
            let mut total = Batch::default();
            let mut unsettled = Vec::new();
            runner.run_batches(Shard::WHOLE, 0, |batch| {
                unsettled.extend(
                    total.absorb(batch).into_iter().map(|soup| Notable::unsettled(soup, setup)),
                );
                limits.check_copies("the list of soups", size_of_val(&unsettled[..]) as u128, 4)
            })?;
            let mut haul = Haul::new(total, setup, &limits)?;
            haul.notable.extend(unsettled);
            Ok(haul)
        })
    }

    /// Runs a `portion` of it into `folder`. Work that is already there is kept.
    pub fn run_in(self, folder: impl AsRef<Path>, portion: Portion) -> Result<Receipt> {
        let replace = self.replace;
        self.with_runner(|runner| runner.run_in(folder.as_ref(), portion, replace))
    }

    fn with_runner<T>(mut self, run: impl FnOnce(Runner<'_, Prepared>) -> Result<T>) -> Result<T> {
        let work = Prepared { setup: Setup::new(&self.job)?, idle: Mutex::default() };
        work.setup.try_rule(&self.limits)?;
        let mut counts: BTreeMap<String, u64> = BTreeMap::new();
        let progress = &mut |done, total, batch: Option<&Batch>| {
            for (code, tally) in batch.iter().flat_map(|batch| &batch.census) {
                *counts.entry(code.clone()).or_default() += tally.0;
            }
            let rarest = counts
                .iter()
                .min_by_key(|&(code, count)| (count, code.starts_with("xs"), !code.len()));
            let rarest = rarest.map(|(code, &count)| Species::new(code, count, &work.setup.rule));
            (self.progress)(SearchProgress { done, total, rarest });
        };
        run(Runner { work: &work, limits: &self.limits, progress })
    }
}

struct Prepared {
    setup: Setup,
    /// Analyzers are kept from batch to batch with all that they have learnt, and with the memory
    /// that they were given.
    idle: Mutex<Vec<(u64, SoupAnalyzer)>>,
}

impl Work for Prepared {
    type Batch = Batch;

    fn job(&self) -> super::job::Job {
        super::job::Job::Search(self.setup.job.clone())
    }

    fn run(&self, (_, seeds): &Lot, limits: &Limits) -> Result<Batch> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop().filter(|&(memory, _)| memory == limits.spare_memory());
        let fresh = || self.setup.soup_analyzer(self.setup.analyzer(limits));
        let mut analyzer = kept.map_or_else(fresh, |(_, analyzer)| Ok(analyzer))?;
        let batch = Batch::run(&self.setup, seeds.clone(), &mut analyzer)?;
        idle().push((limits.spare_memory(), analyzer));
        Ok(batch)
    }

    fn is_tabulated(&self, folder: &Folder) -> bool {
        files::are_whole(folder)
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("job", &self.job).finish_non_exhaustive()
    }
}
