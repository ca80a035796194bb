//! [`Search`], the builder for a soup search in the style of apgsearch and Catagolue.
//!
//! The soups are run in batches, whose results become a [`Haul`] in memory or files in a folder.

mod batch;
mod files;
mod haul;
mod inputs;
mod job;
mod portrait;
mod prepared;
mod replay;
mod report;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::path::Path;

pub use haul::{Find, Haul, Notable, Reason};
pub(super) use prepared::PreparedSearch;

use super::folder::Folder;
use super::job::Job;
use super::runner::{Portion, Receipt, Runner};
use crate::analysis::{DEFAULT_CAP, Species};
use crate::format::Reader;
use crate::model::rule::Rule;
use crate::model::soup::{Density, SoupSymmetry};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::warning::Warning;
use batch::SearchBatch;
use inputs::{Inputs, Request};
use job::{SearchJob, SearchSetup, StoredRandom};

/// A soup search, which runs soups on the plane and counts the objects that they leave.
///
/// The soups are [Catagolue's](Self::new), [random ones](Self::of_random) of any size, or the
/// patterns in [some inputs](Self::of_inputs). Each soup's census is the one that an
/// [`Analyzer`](crate::analysis::Analyzer) gives. A search that generates its soups fails at the
/// start if most of the first few neither settle nor grow steadily under the rule.
pub struct Search<'a> {
    job: SearchJob,
    /// The rule, if the caller set one.
    rule: Option<Rule>,
    inputs: Option<Request>,
    limits: Limits,
    /// Whether to delete another job's files from the folder.
    replace: bool,
    progress: Box<dyn FnMut(SearchProgress) + 'a>,
}

/// How far a [`Search`] has got.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchProgress {
    /// The number of soups that have been run.
    pub done: u64,
    /// The number of soups in the search, or in the shard that is being run. It is `u64::MAX` for
    /// soups that come through a pipe.
    pub total: u64,
    /// The object found least often since the search was started or resumed, if any has been found.
    pub rarest: Option<Species>,
    /// The warnings from reading inputs since the last report, each with its input's label.
    pub warnings: Vec<(String, Warning)>,
}

impl<'a> Search<'a> {
    /// Creates a search of Catagolue's asymmetric soups under Conway's Life. `soups` is their number.
    ///
    /// Each is the [`hashsoup`](crate::Pattern::hashsoup) of an id, which is `root` followed by 0,
    /// 1, 2 and so on. A root may have up to 100 letters, digits, `_`, `.` and `-`, and may not
    /// start with `-`.
    pub fn new(root: &str, soups: u64) -> Self {
        let limits = Limits::default();
        let job = SearchJob {
            rule: Rule::default().to_string(),
            table: None,
            symmetry: SoupSymmetry::default().to_string(),
            root: root.to_owned(),
            soups,
            generations: DEFAULT_CAP,
            max_work: limits.max_work(),
            random: None,
            inputs: None,
        };
        Self { job, rule: None, inputs: None, limits, replace: false, progress: Box::new(drop) }
    }

    /// Creates a search of random [soups](crate::Soup) of one size and density. `soups` is their
    /// number, and their seeds are 0, 1, 2 and so on.
    pub fn of_random(width: u64, height: u64, density: Density, soups: u64) -> Self {
        let mut search = Self::new("", soups);
        search.job.random =
            Some(StoredRandom { size: (width, height), density: density.to_string() });
        search
    }

    /// Creates a search whose soups are [each](crate::Input::each) pattern in the files, folders and
    /// other inputs that `sources` name. Unless a [rule](Self::rule) is set, it is the first
    /// pattern's, and no other may state a different one.
    ///
    /// A search of a pipe, such as `-`, cannot be divided or resumed, and names each soup by its RLE.
    pub fn of_inputs(sources: &[impl AsRef<OsStr>], reader: &Reader) -> Self {
        let sources = sources.iter().map(|source| source.as_ref().to_owned()).collect();
        Self { inputs: Some(Request { sources, reader: reader.clone() }), ..Self::new("", 0) }
    }

    /// The search that is in `folder`, finished or not, or `None` if the folder has none. It runs
    /// under `limits`, but keeps its own limit on work.
    ///
    /// With a larger number of `soups` it is extended, unless it is a search of inputs. Those are
    /// read again by the names that they were given, so a search of a pipe is an error.
    pub fn stored_in(
        folder: impl AsRef<Path>,
        soups: Option<u64>,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        let Some(job) = stored_jobs(folder.as_ref(), limits).max_by_key(|job| job.soups) else {
            return Ok(None);
        };
        let search = match (&job.inputs, soups) {
            (None, _) => Self::new("", 0),
            (Some(_), Some(_)) => return Ok(None),
            (Some(inputs), None) if inputs.digest.is_some() => {
                Self::of_inputs(&inputs.names, &Reader::new())
            }
            (Some(_), None) => {
                let message = "this search read its soups from a pipe, so it cannot be run again";
                return Err(Error::usage(message).in_file(folder.as_ref().display()));
            }
        };
        Ok(Some(Self {
            rule: Some(SearchSetup::new(&job)?.rule),
            limits: limits.clone().with_max_work(job.max_work),
            job: SearchJob { soups: soups.unwrap_or(job.soups), ..job },
            ..search
        }))
    }

    /// Sets the rule, which must not have B0.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Self {
        self.job.set_rule(&rule);
        Self { rule: Some(rule), ..self }
    }

    /// Sets the symmetry of Catagolue's soups. The rule must have that symmetry too.
    #[must_use]
    pub fn symmetry(mut self, symmetry: SoupSymmetry) -> Self {
        self.job.symmetry = symmetry.to_string();
        self
    }

    /// Sets the [cap](crate::analysis::Analyzer::cap) on the generations to run each soup.
    #[must_use]
    pub fn cap(mut self, generations: u64) -> Self {
        self.job.generations = generations;
        self
    }

    /// Sets the limits. The limit on work applies to each soup separately. It can change the
    /// results, so a search cannot be resumed or merged with a different one.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.job.max_work = limits.max_work();
        Self { limits, ..self }
    }

    /// Allows [`run_in`](Self::run_in) to delete another job's files from the folder, once its
    /// first batch of soups has been run within the limits. Without this, such files are an error.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { replace: force, ..self }
    }

    /// Sets a progress callback, which is called at the start and after each batch of soups.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(SearchProgress) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// The root of the search in `folder`, finished or not, if that differs from this one in
    /// nothing but its root, or in having fewer soups. A caller that draws roots at random can use
    /// it to resume or extend a search.
    #[doc(hidden)]
    pub fn root_in(&self, folder: impl AsRef<Path>) -> Option<String> {
        stored_jobs(folder.as_ref(), &self.limits).find_map(|stored| {
            let own = SearchJob { root: stored.root.clone(), ..self.job.clone() };
            own.includes(&stored).then_some(stored.root)
        })
    }

    /// Runs the whole search and returns what it found, without writing any file.
    pub fn haul(self) -> Result<Haul> {
        self.with_runner(None, |mut runner| {
            let (setup, limits) = (&runner.survey.setup, runner.limits);
            let (mut total, mut unsettled) = (SearchBatch::default(), Vec::new());
            runner.run_all(|batch| {
                unsettled.extend(haul::unsettled(&batch, setup));
                limits.check_copies("the list of soups", size_of_val(&unsettled[..]) as u128, 4)?;
                total.absorb(batch, setup, limits)
            })?;
            let mut haul = Haul::new(&mut total, setup, limits)?;
            haul.notable.extend(unsettled);
            Ok(haul)
        })
    }

    /// Runs `portion` of the search, and writes the results to `folder`.
    ///
    /// If the folder holds unfinished work of the same job, that work is resumed. If it holds the
    /// same job with fewer soups, the soups in that one's shard files are not run again.
    /// A whole search that is cancelled still writes its report so far,
    /// marked as partial.
    pub fn run_in(self, folder: impl AsRef<Path>, portion: Portion) -> Result<Receipt> {
        let (folder, replace) = (folder.as_ref(), self.replace);
        self.with_runner(Some(folder), |runner| prepared::run_in(runner, folder, portion, replace))
    }

    /// Validates the search, and calls `run` with a runner that reports progress to the caller.
    /// `folder` is where the results will go, and so is no place to take inputs from.
    fn with_runner<T>(
        mut self,
        folder: Option<&Path>,
        run: impl FnOnce(Runner<'_, PreparedSearch>) -> Result<T>,
    ) -> Result<T> {
        let open = |request| {
            Inputs::open(request, self.rule.as_ref(), folder, &mut self.job, &self.limits)
        };
        let inputs = self.inputs.as_ref().map(open).transpose()?;
        let survey = PreparedSearch::new(SearchSetup::new(&self.job)?, inputs, &self.limits)?;
        let mut counts: BTreeMap<String, u64> = BTreeMap::new();
        let progress = &mut |done, total, batch: Option<&SearchBatch>| {
            for (code, tally) in batch.iter().flat_map(|batch| &batch.census) {
                *counts.entry(code.clone()).or_default() += tally.0;
            }
            // Among equally rare objects, prefer one that is not a still life, then a longer code.
            let rarest = counts
                .iter()
                .min_by_key(|&(code, count)| (count, code.starts_with("xs"), !code.len()));
            let rarest = rarest.map(|(code, &count)| Species::new(code, count, &survey.setup.rule));
            let warnings = batch.map(|batch| batch.warnings.clone()).unwrap_or_default();
            (self.progress)(SearchProgress { done, total, rarest, warnings });
        };
        run(Runner { survey: &survey, limits: &self.limits, progress })
    }
}

/// The searches that the shards and the manifest in `folder` name.
fn stored_jobs(folder: &Path, limits: &Limits) -> impl Iterator<Item = SearchJob> + use<> {
    Folder::new(folder, limits).jobs().filter_map(|job| job.parse())
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("job", &self.job).finish_non_exhaustive()
    }
}
