//! Extending a survey to more soups than its folder was made for.
//!
//! A finished survey keeps its shard files, in which every batch has a checksum. A journal's batches
//! may have any lengths, so the shorter survey's batches simply become the start of the longer one's
//! journal. Whatever is missing or damaged is run again. The tables are never read, since a user may
//! have edited them.

use super::folder::Folder;
use super::job::{Batch, Job};
use super::journal::{Header, NewJournal, ShardReader};
use super::shard::Shard;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// If the shards in `folder` are those of `job` with fewer soups, replaces them by a journal for the
/// whole of `job` that starts with their results. The job must have only one group.
pub(super) fn carry_over<B: Batch>(job: &Job, folder: &Folder, limits: &Limits) -> Result<()> {
    let files = folder.shard_files()?.into_iter();
    let mut shards = Vec::from_iter(files.filter_map(|file| Some((file.header?, file.path))));
    let is_shorter = |header: &Header| job.extends(&header.job);
    if !shards.iter().any(|(header, _)| is_shorter(header))
        || !folder.jobs().all(|stored| job.includes(&stored))
        || folder.is_in_use()?
    {
        return Ok(());
    }
    // The job's own journal, if a crash left one, has got at least as far as the shorter shards.
    shards.sort_by_key(|(header, _)| {
        (header.shard.seeds_of(&header.job.seeds()).start, is_shorter(header))
    });
    let path = folder.shard(Shard::WHOLE);
    let mut journal = NewJournal::create(&path, &Header::new(job, Shard::WHOLE))?;
    let mut next_seed = job.seeds().start;
    for (_, shard_file) in &shards {
        for batch in ShardReader::batches::<B>(shard_file, limits)? {
            let batch = batch?;
            if batch.seeds().start == next_seed {
                next_seed = batch.seeds().end;
                journal.append(&batch)?;
            }
        }
    }
    journal.commit()?;
    // The new journal may have just taken the name of an old one, so the headers are read again.
    let files = folder.shard_files()?.into_iter();
    let old = files.filter(|file| file.header.as_ref().is_some_and(is_shorter));
    folder.remove(&Vec::from_iter(old.map(|file| file.path)))
}
