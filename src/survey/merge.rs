//! Merging a survey: checking that a folder holds every shard of one job, and combining the shards
//! into the job's result files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::job::{Batch, Job};
use super::journal::{Header, ShardReader, valid_prefix};
use super::shard::Shard;
use super::{ensemble, search};
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::system;

/// The most shards that an error lists as needing to be run again.
const MAX_SHARDS_LISTED: usize = 1000;

/// The most shard files that a merge keeps open, which is far within what any system allows.
const MAX_OPEN_SHARDS: u64 = 16;

/// Combines the shards in `folder` into their job's result files, in the same folder. Returns the
/// total number of soups.
///
/// If a shard is missing, unfinished, damaged or from another job, nothing is written, and the
/// error's [`Remedy`] names any shards to run again.
pub fn merge(folder: impl AsRef<Path>, limits: &Limits) -> Result<u64> {
    let folder = Folder::new(folder.as_ref(), limits);
    let (job, paths) = find_complete_set(&folder, limits)
        .map_err(|error| error.in_file(folder.path().display()))?;
    // Holding a shard open shows other jobs that the folder is in use. A merge can do without that,
    // as it must if the shard is read-only or is held already.
    let _in_use = paths.first().map(|path| system::open_as_only_writer(path));
    let shards = Shards { job: &job, paths: &paths, limits };
    match &job {
        Job::Ensemble(job) => ensemble::tabulate(job, shards, &folder, limits)?,
        Job::Search(job) => search::tabulate(job, shards, &folder, limits)?,
    }
    folder.write_manifest(&job, paths.len() as u64)?;
    Ok(job.runs(Shard::WHOLE))
}

/// The complete set of a job's shard files, in order of shard number.
pub(super) struct Shards<'a> {
    job: &'a Job,
    paths: &'a [PathBuf],
    limits: &'a Limits,
}

impl Shards<'_> {
    /// Calls `visit` for every batch of the job, in order of group and then of seed.
    pub fn try_for_each<B: Batch>(self, mut visit: impl FnMut(B) -> Result<()>) -> Result<()> {
        let Self { job, paths, limits } = self;
        // There may be more shards than a process can hold open. So most files are reopened for each
        // group, at the byte offset where the previous group ended.
        let mut readers = Vec::from_iter(paths.iter().map(|_| (None, 0)));
        for _ in 0..job.groups() {
            for ((path, (kept, offset)), index) in paths.iter().zip(&mut readers).zip(0..) {
                let mut reader =
                    kept.take().map_or_else(|| ShardReader::open(path, *offset, limits), Ok)?;
                if *offset == 0 {
                    reader.header()?;
                }
                let mut seeds = Shard::new(index, paths.len() as u64)?.seeds_of(&job.seeds());
                while !seeds.is_empty() {
                    let changed = || {
                        Error::input("the shard changed during the merge").in_file(path.display())
                    };
                    let batch: B = reader.next()?.ok_or_else(changed)?;
                    seeds.start = batch.seeds().end;
                    visit(batch)?;
                }
                *offset = reader.offset;
                *kept = (index < MAX_OPEN_SHARDS).then_some(reader);
            }
        }
        Ok(())
    }
}

/// Finds the job that the folder's shards belong to, and the paths of a complete set of its shard
/// files, in order. If there is no such set, the error says which files are at fault.
fn find_complete_set(folder: &Folder, limits: &Limits) -> Result<(Job, Vec<PathBuf>)> {
    let files = folder.shard_files()?;
    let headers: Vec<&Header> = files.iter().filter_map(|file| file.header.as_ref()).collect();
    // If the shards disagree about the job, the job with the most shards is taken as the right one.
    let mut jobs: Vec<(&Job, usize)> = Vec::new();
    for header in &headers {
        match jobs.iter_mut().find(|(job, _)| **job == header.job) {
            Some((_, votes)) => *votes += 1,
            None => jobs.push((&header.job, 1)),
        }
    }
    let Some(&(job, _)) = jobs.iter().rev().max_by_key(|&&(_, votes)| votes) else {
        return Err(Error::input(match files.first() {
            Some(file) => format!(
                "every shard here is damaged, such as {}; rerun them all",
                file.path.display()
            ),
            None => "there are no shards here".into(),
        }));
    };
    if folder.merged_job().is_some_and(|merged| !job.includes(&merged)) {
        return Err(Error::input(
            "the tables here are from a different job than the shards; move one or the other",
        ));
    }

    // The job may have been run with more than one shard count, and any complete set will do. This
    // maps each count to its valid files, by shard number.
    let mut divisions: BTreeMap<u64, BTreeMap<u64, PathBuf>> = BTreeMap::new();
    let mut problems = Vec::new();
    for file in &files {
        let name = file.path.file_name().unwrap_or_default().display();
        match &file.header {
            Some(header) if header.job != *job => {
                problems.push(format!("{name} is mismatched: it is from a different job"))
            }
            Some(header) => {
                let valid = divisions.entry(header.shard.count).or_default();
                if !file.is_partial && valid_prefix(&file.path, header, limits)?.is_complete {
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
    if valid.len() as u64 == count && jobs.len() == 1 {
        return Ok((job.clone(), valid.into_values().collect()));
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
    let mut shards = headers.iter().filter(|header| header.job == *job).map(|header| header.shard);
    let array = shards.find(|shard| shard.count == count && shard.has_custom_task_ids());
    let tasks =
        array.iter().flat_map(|array| indices.iter().map(|&index| array.task_of(index))).collect();
    Err(error.with_remedy(Remedy::RerunShards { indices, count, tasks }))
}
