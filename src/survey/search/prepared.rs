//! A validated search, in the form that the [`Runner`] needs, and running one into a folder.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::batch::Batch;
use super::files::{self, Tabulator};
use super::haul::Extent;
use super::inputs::Inputs;
use super::job::{Job, Setup};
use crate::analysis::SoupAnalyzer;
use crate::format::Input;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits::Limits;
use crate::survey::folder::Folder;
use crate::survey::job::Job as AnyJob;
use crate::survey::runner::{Portion, PreparedJob, Receipt, Runner};
use crate::survey::shard::Shard;

pub(super) struct Prepared {
    pub setup: Setup,
    /// Where the soups come from, unless they are generated.
    inputs: Option<Inputs>,
    /// The analyzers that no thread is using, kept so that later batches benefit from their caches.
    /// Each comes with its memory limit in bytes, and is reused only under the same limit.
    idle: Mutex<Vec<(u64, SoupAnalyzer)>>,
}

impl Prepared {
    pub fn new(setup: Setup, inputs: Option<Inputs>, limits: &Limits) -> Result<Self> {
        if inputs.is_none() {
            setup.check_rule_on_trial_soups(limits)?;
        }
        Ok(Self { setup, inputs, idle: Mutex::default() })
    }
}

impl PreparedJob for Prepared {
    /// The numbers of some soups, and the soups themselves unless they are generated.
    type Task = (Range<u64>, Vec<Input>);
    type Batch = Batch;

    fn job(&self) -> AnyJob {
        AnyJob::Search(self.setup.job.clone())
    }

    fn tasks(&self, shard: Shard, done: u64) -> Result<impl Iterator<Item = Self::Task>> {
        let first = shard.seeds_of(&self.job().seeds()).start + done;
        let mut patterns =
            self.inputs.as_ref().map(|inputs| inputs.patterns().skip(first as usize));
        Ok(self.job().batch_specs(shard, done)?.map_while(move |(_, seeds)| {
            let Some(patterns) = &mut patterns else { return Some((seeds, Vec::new())) };
            let soups = Vec::from_iter(patterns.take((seeds.end - seeds.start) as usize));
            (!soups.is_empty()).then(|| (seeds.start..seeds.start + soups.len() as u64, soups))
        }))
    }

    /// The first batch.
    fn trial_tasks(&self, shard: Shard) -> Result<impl Iterator<Item = Self::Task>> {
        Ok(self.tasks(shard, 0)?.take(1))
    }

    fn input_files(&self) -> Vec<PathBuf> {
        self.inputs.iter().flat_map(Inputs::files).collect()
    }

    fn run(&self, (seeds, soups): &Self::Task, limits: &Limits) -> Result<Batch> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop().filter(|&(memory, _)| memory == limits.spare_memory());
        let fresh = || self.setup.soup_analyzer(self.setup.analyzer(limits));
        let mut analyzer = kept.map_or_else(fresh, |(_, analyzer)| Ok(analyzer))?;
        let batch = match &self.inputs {
            Some(inputs) => Batch::of_given(seeds.clone(), soups, inputs, &mut analyzer, limits),
            None => Batch::of_generated(seeds.clone(), &self.setup, &mut analyzer, limits),
        }?;
        idle().push((limits.spare_memory(), analyzer));
        Ok(batch)
    }

    fn has_complete_results(&self, folder: &Folder, _: &Limits) -> bool {
        files::are_complete(folder)
    }
}

/// Does what [`Runner::run_in`] does, and what is particular to a search: it reports on one that is
/// interrupted, and reads a pipe.
pub(super) fn run_in(
    runner: Runner<'_, Prepared>,
    path: &Path,
    portion: Portion,
    replace: bool,
) -> Result<Receipt> {
    let (Prepared { setup, inputs, .. }, limits) = (runner.work, runner.limits);
    match (inputs.as_ref().is_some_and(|inputs| inputs.is_pipe), portion) {
        (true, Portion::Whole) => return run_pipe_in(runner, path, replace),
        (true, _) => return Err(Error::usage("soups from a pipe cannot be divided into shards")),
        (false, Portion::Whole) => {}
        (false, _) => return runner.run_in(path, portion, replace),
    }
    runner.run_in(path, portion, replace).inspect_err(|error| {
        let limits = limits.without_cancel();
        let folder = Folder::new(path, &limits);
        let job = AnyJob::Search(setup.job.clone());
        let is_own = || folder.jobs().all(|stored| job.includes(&stored));
        if error.kind() == ErrorKind::Cancelled && is_own() {
            // The interruption is what the caller must hear of, and the journal has lost nothing.
            files::report_on_journal(setup, &folder, &limits).ok();
        }
    })
}

/// Runs a search of a pipe. It could never be resumed, so it keeps no journal, and whatever stops it
/// early, it writes the results so far. Nor can it have a trial, so another job's files are deleted only
/// at the end, and not at all if it fails.
fn run_pipe_in(mut runner: Runner<'_, Prepared>, path: &Path, replace: bool) -> Result<Receipt> {
    let (setup, limits) = (&runner.work.setup, runner.limits.without_cancel());
    let folder = Folder::new(path, &limits);
    let job = runner.work.job();
    folder.prepare(&runner.work.input_files())?;
    folder.foreign_files(&job, replace)?;
    let mut tabulator = Tabulator::new(setup, &folder)?;
    let outcome = runner.run_batches(Shard::WHOLE, 0, |batch| tabulator.add(batch, &limits));
    let (soups, extent) =
        (tabulator.soups(), if outcome.is_ok() { Extent::Whole } else { Extent::Partial });
    let foreign = folder.foreign_files(&job, replace)?;
    let has_failed = outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Cancelled);
    if soups > 0 && (foreign.is_empty() || !has_failed) {
        folder.remove(&foreign)?;
        tabulator.write(extent, &folder, &limits)?;
    }
    outcome?;
    folder.write_manifest(&AnyJob::Search(Job { soups, ..setup.job.clone() }), 1)?;
    Ok(Receipt { shard: 0, shards: 1, runs: soups, was_complete: false })
}
