//! [`Survey`], the trait through which the runner and the merge use an ensemble or a search.

use std::path::PathBuf;

use super::folder::Folder;
use super::job::{BatchSpec, Job};
use super::shard::Shard;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The results of one batch of the survey `S`.
pub(super) type BatchOf<S> = <<S as Survey>::Arguments as Job>::Results;

/// A kind of survey. A value is a job of that kind which has been validated, and is ready to run.
pub(super) trait Survey: Sync {
    /// The job's arguments.
    type Arguments: Job;
    /// What a thread needs in order to run one batch.
    type Soups: Send;

    fn job(&self) -> &Self::Arguments;

    /// Returns a function that gives the soups of each batch that it is asked for, or `None` if they
    /// have run out, as those of a pipe do. It is asked in order of group and then of seed.
    fn soup_source(&self) -> impl FnMut(BatchSpec) -> Option<Self::Soups>;

    /// A few batches of `shard` that show whether the job can be run within its limits.
    fn trial_batches(&self, shard: Shard) -> impl Iterator<Item = BatchSpec>;

    /// The files that the job reads, each as its [`identity`](crate::support::file::identity).
    fn input_files(&self) -> Vec<PathBuf>;

    /// Runs one batch of soups. This is called from many threads at once.
    fn run(&self, soups: &Self::Soups, limits: &Limits) -> Result<BatchOf<Self>>;

    /// Writes the result files of `job` to `folder`, from all its `batches`. They come in order of
    /// group and then of seed.
    fn tabulate(
        job: &Self::Arguments,
        batches: impl Iterator<Item = Result<BatchOf<Self>>>,
        folder: &Folder,
        limits: &Limits,
    ) -> Result<()>;

    /// Whether all the job's result files in `folder` are complete. That a file exists is not
    /// enough, because a crash can leave it empty or cut short. A cancellation may give `false`.
    fn has_complete_results(&self, folder: &Folder, limits: &Limits) -> bool;
}
