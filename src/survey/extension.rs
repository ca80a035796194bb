//! Extending a survey to more soups than its folder was made for.
//!
//! A finished survey keeps its shard files, in which every batch has a checksum. The longer survey
//! copies those batches into its own shards, and runs only the soups between them. So whatever is
//! missing or damaged is run again. The tables are never read, since a user may have edited them.
//! The shorter survey's files stay until the longer one has been merged.

use std::ops::Range;

use super::folder::Folder;
use super::job::{Batch, BatchSpec, Job};
use super::shard::Shard;
use super::stored_batches::StoredBatches;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// How to get the next batch of a shard.
pub(super) enum NextBatch<B, Soups = BatchSpec> {
    /// A shorter job has run it already.
    Reuse(B),
    /// These soups must be run.
    Run(Soups),
}

/// The batches that shorter jobs than `job` have left in `folder`, of those files that have any of
/// the seeds of `shard`.
pub(super) fn earlier_batches<'a, J: Job>(
    job: &J,
    shard: Shard,
    folder: &Folder,
    limits: &'a Limits,
) -> Result<StoredBatches<'a>> {
    let wanted = shard.seeds_of(&job.seeds());
    let mut files = folder.set_aside_shorter(job)?;
    files.retain(|(_, seeds)| seeds.start < wanted.end && wanted.start < seeds.end);
    files.sort_by_key(|(_, seeds)| seeds.start);
    Ok(StoredBatches::new(files, job.groups(), limits))
}

/// The batches of `shard` after its first `done` soups, in order of group and then of seed. Those
/// that are among the `earlier` ones are reused.
pub(super) fn next_batches<J: Job>(
    job: &J,
    shard: Shard,
    done: u64,
    mut earlier: StoredBatches<'_>,
) -> Result<impl Iterator<Item = Result<NextBatch<J::Results>>>> {
    let Range { start, end } = shard.seeds_of(&job.seeds());
    let first_seed = move |group: usize| {
        start + done.saturating_sub(group as u64 * (end - start)).min(end - start)
    };
    let mut lengths = job.batch_lengths()?.enumerate().peekable();
    let mut seed = first_seed(0);
    // The first of the earlier batches that has been neither reused nor passed.
    let mut upcoming: Option<(usize, J::Results)> = None;
    let mut next = move || loop {
        let Some(&(group, length)) = lengths.peek() else { return Ok(None) };
        if seed == end {
            lengths.next();
            seed = first_seed(group + 1);
            continue;
        }
        while upcoming.as_ref().is_none_or(|(own, it)| (*own, it.seeds().start) < (group, seed)) {
            upcoming = earlier.next()?;
            if upcoming.is_none() {
                break;
            }
        }
        let stored = upcoming.as_ref().filter(|(own, _)| *own == group).map(|(_, it)| it.seeds());
        let stored = stored.filter(|seeds| seeds.end <= end).unwrap_or(end..end);
        if stored.start == seed {
            seed = stored.end;
            return Ok(upcoming.take().map(|(_, batch)| NextBatch::Reuse(batch)));
        }
        let seeds = seed..seed.saturating_add(length).min(stored.start);
        seed = seeds.end;
        return Ok(Some(NextBatch::Run((group, seeds))));
    };
    Ok(std::iter::from_fn(move || next().transpose()))
}
