//! Merging a survey: checking that a folder holds every shard of one job, and combining the shards
//! into the job's result files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::folder::{Folder, ShardFile};
use super::job::{Batch, Job, StoredJob};
use super::journal::valid_prefix;
use super::kind::{BatchOf, Survey};
use super::shard::Shard;
use super::stored_batches::StoredBatches;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::system;

/// The most shards that an error lists as needing to be run again.
const MAX_SHARDS_LISTED: usize = 1000;

/// The job that most of the shards in `folder` belong to.
pub(super) fn commonest_job(folder: &Folder) -> Result<StoredJob> {
    let files = folder.shard_files()?;
    let mut jobs: Vec<(&StoredJob, usize)> = Vec::new();
    for header in files.iter().filter_map(|file| file.header.as_ref()) {
        match jobs.iter_mut().find(|(job, _)| **job == header.job) {
            Some((_, count)) => *count += 1,
            None => jobs.push((&header.job, 1)),
        }
    }
    let commonest = jobs.into_iter().rev().max_by_key(|&(_, count)| count);
    commonest.map(|(job, _)| job.clone()).ok_or_else(|| {
        let message = files.first().map_or("there are no shards here".into(), |file| {
            format!("every shard here is damaged, such as {}; rerun them all", file.path.display())
        });
        Error::input(message).in_file(folder.path().display())
    })
}

/// Combines the shards of `job` in `folder` into its result files, and returns the number of its
/// soups. If the folder has shards of a job that extends this one, that job is merged instead.
pub(super) fn merge<S: Survey>(job: S::Arguments, folder: &Folder, limits: &Limits) -> Result<u64> {
    let files = folder.shard_files()?;
    let others = files.iter().filter_map(|file| file.header.as_ref()?.job.parse());
    let job =
        others.fold(job, |job, other: S::Arguments| if other.extends(&job) { other } else { job });
    let paths = find_complete_set(&job, &files, folder, limits)
        .map_err(|error| error.in_file(folder.path().display()))?;
    // Holding a shard open shows other jobs that the folder is in use. A merge can do without that,
    // as it must if the shard is read-only or is held already.
    let _in_use = paths.first().map(|path| system::open_as_only_writer(path));
    let count = paths.len() as u64;
    let seeds = (0..count).map(|index| Ok(Shard::new(index, count)?.seeds_of(&job.seeds())));
    let seeds = seeds.collect::<Result<Vec<_>>>()?;
    let mut stored = StoredBatches::new(paths.into_iter().zip(seeds), job.groups(), limits);
    let mut missing = job.runs(Shard::WHOLE);
    let next_batch = || match stored.next::<BatchOf<S>>()? {
        Some((_, batch)) => {
            missing -= batch.seeds().end - batch.seeds().start;
            Ok(Some(batch))
        }
        None if missing == 0 => Ok(None),
        None => {
            Err(Error::input("a shard changed during the merge").in_file(folder.path().display()))
        }
    };
    let batches = std::iter::repeat_with(next_batch).map_while(Result::transpose);
    S::tabulate(&job, batches, folder, limits)?;
    folder.write_manifest(&job, count)?;
    folder
        .remove(&Vec::from_iter(folder.shorter_shards(&job)?.into_iter().map(|(path, _)| path)))?;
    Ok(job.runs(Shard::WHOLE))
}

/// Finds the paths of a complete set of the shards of `job` among the folder's `files`, in order. If
/// there is no such set, the error says which files are at fault.
fn find_complete_set(
    job: &impl Job,
    files: &[ShardFile],
    folder: &Folder,
    limits: &Limits,
) -> Result<Vec<PathBuf>> {
    if folder.merged_job().is_some_and(|merged| !merged.is_part_of(job)) {
        return Err(Error::input(
            "the tables here are from a different job than the shards; move one or the other",
        ));
    }

    // The job may have been run with more than one shard count, and any complete set will do. This
    // maps each count to its valid files, by shard number.
    let mut divisions: BTreeMap<u64, BTreeMap<u64, PathBuf>> = BTreeMap::new();
    let mut problems = Vec::new();
    for file in files {
        let name = file.path.file_name().unwrap_or_default().display();
        match &file.header {
            Some(header) if !header.job.is_part_of(job) => {
                problems.push(format!("{name} is mismatched: it is from a different job"))
            }
            // A shorter job's results have been copied into this one's shards.
            Some(header) if !header.job.is(job) => {}
            Some(header) => {
                let valid = divisions.entry(header.shard.count).or_default();
                if !file.is_partial
                    && valid_prefix(&file.path, (job, header.shard), limits)?.is_complete
                {
                    valid.insert(header.shard.index, file.path.clone());
                } else {
                    problems.push(format!(
                        "{name} is {}",
                        if file.is_partial { "unfinished" } else { "damaged" }
                    ));
                }
            }
            None => problems.push(format!("{name} is damaged")),
        }
    }
    let most_complete = divisions
        .into_iter()
        .max_by_key(|(count, valid)| (valid.len() as u64 == *count, valid.len()));
    let (count, valid) = most_complete.unwrap_or_default();
    let headers = files.iter().filter_map(|file| file.header.as_ref());
    if count > 0
        && valid.len() as u64 == count
        && headers.clone().all(|header| header.job.is_part_of(job))
    {
        return Ok(valid.into_values().collect());
    }
    let indices: Vec<u64> =
        (0..count).filter(|index| !valid.contains_key(index)).take(MAX_SHARDS_LISTED).collect();
    if problems.is_empty() {
        problems.push(format!("only {} of {count} shards are here", valid.len()));
    }
    let error = Error::input(format!("cannot merge: {}", problems.join("; ")));
    if indices.is_empty() {
        return Err(error);
    }
    let mut shards = headers.filter(|header| header.job.is(job)).map(|header| header.shard);
    let array = shards.find(|shard| shard.count == count && shard.has_custom_task_ids());
    let tasks =
        array.iter().flat_map(|array| indices.iter().map(|&index| array.task_of(index))).collect();
    Err(error.with_remedy(Remedy::RerunShards { indices, count, tasks }))
}
