//! Running a job's batches: into memory, or into a folder where they can be resumed and shared out.

use std::path::Path;

use super::folder::Folder;
use super::job::{Batch, Job, Lot};
use super::journal::{Header, Journal};
use super::merge::merge;
use super::shard::Shard;
use crate::error::Result;
use crate::limits::Limits;
use crate::workers;

/// Batches under way for each thread. Results are kept in order, so one slow batch holds up the
/// rest only when this many have passed it.
pub(super) const BATCHES_AHEAD: usize = 16;

/// How much of a job to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Portion {
    /// All of it, and then its tables are written.
    #[default]
    Whole,
    /// One part, which becomes one file for [`merge`].
    Shard {
        /// Its number, from 0.
        index: u64,
        /// The number of parts.
        count: u64,
    },
    /// The shard that this task of a Slurm job array stands for.
    SlurmTask,
}

/// What a job left in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// The shard's number, from 0.
    pub shard: u64,
    /// The number of shards in all, which is 1 for a whole job.
    pub shards: u64,
    /// The soups in this shard.
    pub runs: u64,
    /// Whether it was all there already.
    pub was_complete: bool,
}

/// A job that has been checked, and is ready to run.
pub(super) trait Work: Sync {
    type Batch: Batch;

    fn job(&self) -> Job;

    fn run(&self, lot: &Lot, limits: &Limits) -> Result<Self::Batch>;

    /// Whether its tables are all there. A crash can leave a file with its name and not its bytes.
    fn is_tabulated(&self, folder: &Folder) -> bool;
}

/// Told of the soups done and in all, and of the batch that has just been added to them.
type Progress<'a, B> = dyn FnMut(u64, u64, Option<&B>) + 'a;

pub(super) struct Runner<'a, W: Work> {
    pub work: &'a W,
    pub limits: &'a Limits,
    pub progress: &'a mut Progress<'a, W::Batch>,
}

impl<W: Work> Runner<'_, W> {
    /// Work that is already there is kept. Another job's is an error, unless it may be replaced.
    pub fn run_in(mut self, folder: &Path, portion: Portion, replace: bool) -> Result<Receipt> {
        let (job, folder) = (self.work.job(), Folder::new(folder));
        let shard = match portion {
            Portion::Whole => Shard::WHOLE,
            Portion::Shard { index, count } => Shard::new(index, count)?,
            Portion::SlurmTask => Shard::of_slurm_task(folder.division(&job))?,
        };
        folder.claim(&job, replace)?;
        let was_complete = match portion {
            Portion::Whole
                if folder.merged_job().as_ref() == Some(&job)
                    && self.work.is_tabulated(&folder) =>
            {
                true
            }
            Portion::Whole => {
                self.fill_journal(&folder, shard)?;
                merge(folder.path(), self.limits)?;
                folder.remove_journal().map(|()| false)?
            }
            _ => !self.fill_journal(&folder, shard)?,
        };
        Ok(Receipt { shard: shard.index, shards: shard.count, runs: job.runs(shard), was_complete })
    }

    /// Runs what is left of a shard, and tells whether anything was.
    fn fill_journal(&mut self, folder: &Folder, shard: Shard) -> Result<bool> {
        let header = Header::new(&self.work.job(), shard);
        let Some(mut journal) = Journal::resume(&folder.shard(shard), &header)? else {
            return Ok(false);
        };
        self.run_batches(shard, journal.batches(), |batch| journal.append(&batch))?;
        journal.finish().map(|()| true)
    }

    /// Runs the batches of a shard but for the first `skipped`, and hands them over in order.
    pub fn run_batches(
        &mut self,
        shard: Shard,
        skipped: usize,
        mut keep: impl FnMut(W::Batch) -> Result<()>,
    ) -> Result<()> {
        let Self { work, limits, progress } = self;
        let total = work.job().runs(shard);
        let mut lots = work.job().lots(shard)?;
        let mut done = lots.by_ref().take(skipped).map(|(_, seeds)| seeds.end - seeds.start).sum();
        progress(done, total, None);
        let run = |lot: &Lot, limits: &Limits| work.run(lot, limits);
        workers::in_order(lots, BATCHES_AHEAD, limits, run, |(_, seeds), batch| {
            let batch = batch?;
            done += seeds.end - seeds.start;
            progress(done, total, Some(&batch));
            keep(batch)
        })
    }
}
