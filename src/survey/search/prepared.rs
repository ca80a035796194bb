//! A validated search, in the form that the [`Runner`] needs, and running one into a folder.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::batch::SearchBatch;
use super::files::{self, Tabulator};
use super::haul::Extent;
use super::inputs::Inputs;
use super::job::{SearchJob, SearchSetup};
use crate::analysis::SoupAnalyzer;
use crate::format::Input;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits::Limits;
use crate::survey::folder::Folder;
use crate::survey::job::BatchSpec;
use crate::survey::kind::Survey;
use crate::survey::runner::{Portion, Receipt, Runner};
use crate::survey::shard::Shard;

/// A search that is ready to run.
pub(in crate::survey) struct PreparedSearch {
    pub(super) setup: SearchSetup,
    /// Where the soups come from, unless they are generated.
    inputs: Option<Inputs>,
    /// The analyzers that no thread is using, kept so that later batches benefit from their caches.
    /// Each comes with its memory limit in bytes, and is reused only under the same limit.
    idle: Mutex<Vec<(u64, SoupAnalyzer)>>,
}

impl PreparedSearch {
    /// Fails if the search generates its soups, and most of the first few stay undecided.
    pub(super) fn new(setup: SearchSetup, inputs: Option<Inputs>, limits: &Limits) -> Result<Self> {
        if inputs.is_none() {
            setup.check_rule_on_trial_soups(limits)?;
        }
        Ok(Self { setup, inputs, idle: Mutex::default() })
    }
}

impl Survey for PreparedSearch {
    type Arguments = SearchJob;
    /// The numbers of some soups, and the soups themselves unless they are generated.
    type Soups = (Range<u64>, Vec<Input>);

    fn job(&self) -> &SearchJob {
        &self.setup.job
    }

    fn soup_source(&self) -> impl FnMut(BatchSpec) -> Option<Self::Soups> {
        let (mut patterns, mut taken) = (self.inputs.as_ref().map(Inputs::patterns), 0);
        move |(_, seeds)| {
            let Some(patterns) = &mut patterns else { return Some((seeds, Vec::new())) };
            let soups = patterns.skip((seeds.start - taken) as usize);
            let soups = Vec::from_iter(soups.take((seeds.end - seeds.start) as usize));
            taken = seeds.start + soups.len() as u64;
            (!soups.is_empty()).then_some((seeds.start..taken, soups))
        }
    }

    /// The first batch.
    fn trial_batches(&self, shard: Shard) -> impl Iterator<Item = BatchSpec> {
        let Range { start, end } = shard.seeds_of(&(0..self.job().soups));
        [(0, start..end.min(start.saturating_add(self.job().batch_length())))].into_iter()
    }

    fn input_files(&self) -> Vec<PathBuf> {
        self.inputs.iter().flat_map(Inputs::files).collect()
    }

    fn run(&self, (seeds, soups): &Self::Soups, limits: &Limits) -> Result<SearchBatch> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop().filter(|&(memory, _)| memory == limits.spare_memory());
        let fresh = || self.setup.soup_analyzer(self.setup.analyzer(limits));
        let mut analyzer = kept.map_or_else(fresh, |(_, analyzer)| Ok(analyzer))?;
        let batch = match &self.inputs {
            Some(inputs) => SearchBatch::of_given(
                seeds.clone(),
                soups,
                (inputs, self.job()),
                &mut analyzer,
                limits,
            ),
            None => SearchBatch::of_generated(seeds.clone(), &self.setup, &mut analyzer, limits),
        }?;
        idle().push((limits.spare_memory(), analyzer));
        Ok(batch)
    }

    fn tabulate(
        job: &SearchJob,
        mut batches: impl Iterator<Item = Result<SearchBatch>>,
        folder: &Folder,
        limits: &Limits,
    ) -> Result<()> {
        let setup = SearchSetup::new(job)?;
        let mut tabulator = Tabulator::new(&setup, folder)?;
        batches.try_for_each(|batch| tabulator.add(batch?, limits))?;
        tabulator.write(Extent::Whole, folder, limits)
    }

    fn has_complete_results(&self, folder: &Folder, _: &Limits) -> bool {
        files::are_complete(folder)
    }
}

/// Does what [`Runner::run_in`] does, and what is particular to a search: it reports on one that is
/// interrupted, and reads a pipe.
pub(super) fn run_in(
    runner: Runner<'_, PreparedSearch>,
    path: &Path,
    portion: Portion,
    replace: bool,
) -> Result<Receipt> {
    let (PreparedSearch { setup, inputs, .. }, limits) = (runner.survey, runner.limits);
    match (inputs.as_ref().is_some_and(|inputs| inputs.is_pipe), portion) {
        (true, Portion::Whole) => return run_pipe_in(runner, path, replace),
        (true, _) => return Err(Error::usage("soups from a pipe cannot be divided into shards")),
        (false, Portion::Whole) => {}
        (false, _) => return runner.run_in(path, portion, replace),
    }
    runner.run_in(path, portion, replace).inspect_err(|error| {
        let limits = limits.without_cancel();
        let folder = Folder::new(path, &limits);
        let is_own = || folder.jobs().all(|stored| stored.is_part_of(&setup.job));
        if error.kind() == ErrorKind::Cancelled && is_own() {
            // The interruption is what the caller must hear of, and the journal has lost nothing.
            files::report_on_journal(setup, &folder, &limits).ok();
        }
    })
}

/// Runs a search of a pipe. It could never be resumed, so it keeps no journal, and whatever stops it
/// early, it writes the results so far. Nor can it have a trial, so another job's files are deleted only
/// at the end, and not at all if it fails.
fn run_pipe_in(
    mut runner: Runner<'_, PreparedSearch>,
    path: &Path,
    replace: bool,
) -> Result<Receipt> {
    let (setup, limits) = (&runner.survey.setup, runner.limits.without_cancel());
    let folder = Folder::new(path, &limits);
    let job = runner.survey.job();
    folder.prepare(&runner.survey.input_files())?;
    folder.foreign_files(job, replace)?;
    let mut tabulator = Tabulator::new(setup, &folder)?;
    let outcome = runner.run_all(|batch| tabulator.add(batch, &limits));
    let (soups, extent) =
        (tabulator.soups(), if outcome.is_ok() { Extent::Whole } else { Extent::Partial });
    let foreign = folder.foreign_files(job, replace)?;
    let has_failed = outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Cancelled);
    if soups > 0 && (foreign.is_empty() || !has_failed) {
        folder.remove(&foreign)?;
        tabulator.write(extent, &folder, &limits)?;
    }
    outcome?;
    folder.write_manifest(&SearchJob { soups, ..job.clone() }, 1)?;
    Ok(Receipt { shard: 0, shards: 1, runs: soups, was_complete: false })
}
