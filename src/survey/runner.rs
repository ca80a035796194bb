//! Running a survey's batches of soups in parallel, for ensembles and searches alike.
//!
//! The results go either to the caller or to a shard file in a folder, where an interrupted job can
//! be resumed. The `job` module defines jobs and batches.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::extension;
use super::folder::Folder;
use super::job::{Batch, Job};
use super::journal::{Header, Journal};
use super::merge::merge;
use super::shard::Shard;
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
    /// Run one of `count` equal parts of the job, and write one shard file for [`merge()`] to join.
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

/// An ensemble or a search that has been validated, and whose batches a [`Runner`] can run.
pub(super) trait PreparedJob: Sync {
    /// What a thread needs in order to run one batch.
    type Task: Send;
    type Batch: Batch;

    /// The job's arguments, as they are stored in shard files and the manifest.
    fn job(&self) -> Job;

    /// A task for each batch of `shard` after its first `done` soups, in order.
    fn tasks(&self, shard: Shard, done: u64) -> Result<impl Iterator<Item = Self::Task>>;

    /// A few tasks from `shard` that show whether the job can be run within its limits.
    fn trial_tasks(&self, shard: Shard) -> Result<impl Iterator<Item = Self::Task>>;

    /// The files that the job reads, each as its [`identity`](crate::support::file::identity).
    fn input_files(&self) -> Vec<PathBuf>;

    /// Runs one batch of soups. This is called from many threads at once.
    fn run(&self, task: &Self::Task, limits: &Limits) -> Result<Self::Batch>;

    /// Whether all the job's result files in `folder` are complete. That a file exists is not
    /// enough, because a crash can leave it empty or cut short. A cancellation may give `false`.
    fn has_complete_results(&self, folder: &Folder, limits: &Limits) -> bool;
}

/// A progress callback. Its arguments are the soups done, the soups in all, and the batch that has
/// just finished, which is `None` in the first call.
type Progress<'a, B> = dyn FnMut(u64, u64, Option<&B>) + 'a;

/// Runs the batches of one job, and reports progress.
pub(super) struct Runner<'a, W: PreparedJob> {
    pub work: &'a W,
    pub limits: &'a Limits,
    pub progress: &'a mut Progress<'a, W::Batch>,
}

impl<W: PreparedJob> Runner<'_, W> {
    /// Runs `portion` of the job into `folder`, resuming any of this job's work that is there. A whole
    /// job also goes on from a shorter one's. Another job's files are an error unless `replace` is true.
    pub fn run_in(mut self, folder: &Path, portion: Portion, replace: bool) -> Result<Receipt> {
        let (job, folder) = (self.work.job(), Folder::new(folder, self.limits));
        let shard = match portion {
            Portion::Whole => Shard::WHOLE,
            Portion::Shard { index, count } => Shard::new(index, count)?,
            Portion::SlurmTask => Shard::of_slurm_task(folder.existing_shard(&job))?,
        };
        folder.prepare(&self.work.input_files())?;
        if portion == Portion::Whole {
            extension::carry_over::<W::Batch>(&job, &folder, self.limits)?;
        }
        self.clear(&folder, shard, replace)?;
        let was_complete = match portion {
            Portion::Whole
                if folder.merged_job().as_ref() == Some(&job)
                    && self.work.has_complete_results(&folder, self.limits) =>
            {
                true
            }
            Portion::Whole => {
                let _in_use = self.complete_shard(&folder, shard)?;
                merge(folder.path(), self.limits)?;
                false
            }
            _ => self.complete_shard(&folder, shard)?.is_none(),
        };
        Ok(Receipt { shard: shard.index, shards: shard.count, runs: job.runs(shard), was_complete })
    }

    /// Deletes any other job's files from `folder`, if `replace` allows it. Some limits are found to be
    /// too low only by running a soup, so nothing is deleted until a trial of `shard` has succeeded.
    fn clear(&self, folder: &Folder, shard: Shard, replace: bool) -> Result<()> {
        let Self { work, limits, .. } = *self;
        if folder.foreign_files(&work.job(), replace)?.is_empty() {
            return Ok(());
        }
        let run = |task: &W::Task, limits: &Limits| work.run(task, limits).map(drop);
        workers::in_order(work.trial_tasks(shard)?, BATCHES_AHEAD, limits, run, |_, done| done)?;
        limits.check_cancel()?;
        // The trial took time, in which another process may have changed the folder.
        folder.remove(&folder.foreign_files(&work.job(), replace)?)
    }

    /// Runs the batches that the shard's file still lacks. Returns that file, which marks the
    /// folder as in use while it is open, or `None` if the shard was already finished.
    fn complete_shard(&mut self, folder: &Folder, shard: Shard) -> Result<Option<File>> {
        let header = Header::new(&self.work.job(), shard);
        let Some(mut journal) = Journal::resume(&folder.shard(shard), &header, self.limits)? else {
            return Ok(None);
        };
        self.run_batches(shard, journal.soups, |batch| journal.append(&batch))?;
        journal.finish().map(Some)
    }

    /// Runs the batches of `shard` after its first `done` soups, and passes each to `keep` in order.
    pub fn run_batches(
        &mut self,
        shard: Shard,
        mut done: u64,
        mut keep: impl FnMut(W::Batch) -> Result<()>,
    ) -> Result<()> {
        let Self { work, limits, progress } = self;
        let total = work.job().runs(shard);
        progress(done, total, None);
        let run = |task: &W::Task, limits: &Limits| work.run(task, limits);
        workers::in_order(work.tasks(shard, done)?, BATCHES_AHEAD, limits, run, |_, batch| {
            let batch = batch?;
            done += batch.seeds().end - batch.seeds().start;
            progress(done, total, Some(&batch));
            keep(batch)
        })?;
        // A cancellation can cut the tasks short, if they come from a file or a pipe.
        if done < total { limits.check_cancel() } else { Ok(()) }
    }
}
