//! Running a survey's batches of soups in parallel, for ensembles and searches alike.
//!
//! The results go either to the caller or to a shard file in a folder, where an interrupted job can
//! be resumed. The `job` module defines jobs and batches.

use std::fs::File;
use std::path::Path;

use super::extension::{self, NextBatch};
use super::folder::Folder;
use super::job::{Batch, Job};
use super::journal::Journal;
use super::kind::{BatchOf, Survey};
use super::merge::merge;
use super::shard::Shard;
use super::stored_batches::StoredBatches;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::workers;

/// How many batches for each thread may be under way or waiting to be handed over. Results are
/// handed over in order, so a slow batch stalls the threads once they are this far past it.
pub(super) const BATCHES_AHEAD: usize = 16;

/// How much of a job to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Portion {
    /// Run the whole job, and then write its result files.
    #[default]
    Whole,
    /// Run one of `count` equal parts of the job, and write one shard file for [`merge`](super::merge()) to join.
    Shard {
        /// The shard's number, counted from 0.
        index: u64,
        /// The number of shards that the job is divided into.
        count: u64,
    },
    /// Run the shard that belongs to this task of a Slurm job array, as given by the
    /// `SLURM_ARRAY_TASK_*` environment variables.
    SlurmTask,
}

/// A summary of the portion of a job that was run into a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The number of the shard that was run, counted from 0.
    pub shard: u64,
    /// The number of shards in all, which is 1 for a whole job.
    pub shards: u64,
    /// The number of soups in this shard.
    pub runs: u64,
    /// Whether the folder already held the finished results, so that nothing had to be run.
    pub was_complete: bool,
}

/// A progress callback. Its arguments are the soups done, the soups in all, and the batch that has
/// just finished, which is `None` in the first call.
type Progress<'a, B> = dyn FnMut(u64, u64, Option<&B>) + 'a;

/// Runs the batches of one survey, and reports progress.
pub(super) struct Runner<'a, S: Survey> {
    pub survey: &'a S,
    pub limits: &'a Limits,
    pub progress: &'a mut Progress<'a, BatchOf<S>>,
}

impl<S: Survey> Runner<'_, S> {
    /// Runs `portion` of the job into `folder`. Any work there of this job, or of this job with fewer
    /// seeds, is not done again. Another job's files are an error unless `replace` is true.
    pub fn run_in(mut self, folder: &Path, portion: Portion, replace: bool) -> Result<Receipt> {
        let (job, folder) = (self.survey.job(), Folder::new(folder, self.limits));
        let shard = match portion {
            Portion::Whole => Shard::WHOLE,
            Portion::Shard { index, count } => Shard::new(index, count)?,
            Portion::SlurmTask => Shard::of_slurm_task(folder.existing_shard(job))?,
        };
        folder.prepare(&self.survey.input_files())?;
        self.clear(&folder, shard, replace)?;
        let was_complete = match portion {
            Portion::Whole
                if folder.merged_job().is_some_and(|merged| merged.is(job))
                    && self.survey.has_complete_results(&folder, self.limits) =>
            {
                true
            }
            Portion::Whole => {
                let _in_use = self.complete_shard(&folder, shard)?;
                merge::<S>(job.clone(), &folder, self.limits)?;
                false
            }
            _ => self.complete_shard(&folder, shard)?.is_none(),
        };
        Ok(Receipt { shard: shard.index, shards: shard.count, runs: job.runs(shard), was_complete })
    }

    /// Runs the whole job without a folder, and passes each batch to `keep` in order.
    pub fn run_all(&mut self, keep: impl FnMut(BatchOf<S>) -> Result<()>) -> Result<()> {
        self.run_batches(Shard::WHOLE, 0, StoredBatches::new([], 0, self.limits), keep)
    }

    /// Deletes any other job's files from `folder`, if `replace` allows it. Some limits are found to be
    /// too low only by running a soup, so nothing is deleted until a trial of `shard` has succeeded.
    fn clear(&self, folder: &Folder, shard: Shard, replace: bool) -> Result<()> {
        let Self { survey, limits, .. } = *self;
        if folder.foreign_files(survey.job(), replace)?.is_empty() {
            return Ok(());
        }
        let trials = survey.trial_batches(shard).map_while(survey.soup_source());
        let run = |soups: &S::Soups, limits: &Limits| survey.run(soups, limits).map(drop);
        workers::in_order(trials, BATCHES_AHEAD, limits, run, |_, done| done)?;
        limits.check_cancel()?;
        // The trial took time, in which another process may have changed the folder.
        folder.remove(&folder.foreign_files(survey.job(), replace)?)
    }

    /// Adds the batches that the shard's file still lacks. Returns that file, which marks the
    /// folder as in use while it is open, or `None` if the shard was already finished.
    fn complete_shard(&mut self, folder: &Folder, shard: Shard) -> Result<Option<File>> {
        let (job, limits) = (self.survey.job(), self.limits);
        let earlier = extension::earlier_batches(job, shard, folder, limits)?;
        let Some(mut journal) = Journal::resume(&folder.shard(shard), job, shard, limits)? else {
            return Ok(None);
        };
        self.run_batches(shard, journal.soups, earlier, |batch| journal.append(&batch))?;
        journal.finish().map(Some)
    }

    /// Passes to `keep`, in order, each batch of `shard` after its first `done` soups. It runs those
    /// that are not among the `earlier` ones.
    fn run_batches(
        &mut self,
        shard: Shard,
        mut done: u64,
        earlier: StoredBatches<'_>,
        mut keep: impl FnMut(BatchOf<S>) -> Result<()>,
    ) -> Result<()> {
        let Self { survey, limits, progress } = self;
        let total = survey.job().runs(shard);
        progress(done, total, None);
        let mut soups_of = survey.soup_source();
        let batches = extension::next_batches(survey.job(), shard, done, earlier)?;
        let batches = batches.map_while(|next| match next {
            Ok(NextBatch::Run(spec)) => soups_of(spec).map(|soups| Ok(NextBatch::Run(soups))),
            Ok(NextBatch::Reuse(batch)) => Some(Ok(NextBatch::Reuse(batch))),
            Err(error) => Some(Err(error)),
        });
        let run = |next: &Result<NextBatch<_, S::Soups>>, limits: &Limits| match next {
            Ok(NextBatch::Run(soups)) => survey.run(soups, limits).map(Some),
            _ => Ok(None),
        };
        workers::in_order(batches, BATCHES_AHEAD, limits, run, |next, outcome| {
            let ((NextBatch::Reuse(batch), _) | (_, Some(batch))) = (next?, outcome?) else {
                return Ok(());
            };
            done += batch.seeds().end - batch.seeds().start;
            progress(done, total, Some(&batch));
            keep(batch)
        })?;
        // A cancellation can cut the soups short, if they come from a file or a pipe.
        if done < total { limits.check_cancel() } else { Ok(()) }
    }
}
