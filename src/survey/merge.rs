//! Checking that a folder holds every shard of one job, and folding them into its tables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::job::{Batch, Job};
use super::journal::{Header, ShardReader, sound_part};
use super::shard::Shard;
use super::{ensemble, search};
use crate::error::{Error, Remedy, Result};
use crate::limits::Limits;

/// No more missing shards than this are named.
const MOST_NAMED: usize = 1000;

/// Joins the shards in `folder` into their job's tables, and gives the number of soups in them.
///
/// If a shard is missing, unfinished, damaged or from another job, nothing is written, and the
/// error's [`Remedy`] names the shards to run again.
pub fn merge(folder: impl AsRef<Path>, limits: &Limits) -> Result<u64> {
    let folder = Folder::new(folder.as_ref());
    let (job, paths) =
        whole_set(&folder).map_err(|error| error.in_file(folder.path().display()))?;
    let shards = Shards { job: &job, paths: &paths, limits };
    match &job {
        Job::Ensemble(job) => ensemble::tabulate(job, shards, &folder, limits)?,
        Job::Search(job) => search::tabulate(job, shards, &folder, limits)?,
    }
    folder.write_manifest(&job, paths.len() as u64)?;
    Ok(job.runs(Shard::WHOLE))
}

/// Every shard of a job, in order.
pub(super) struct Shards<'a> {
    job: &'a Job,
    paths: &'a [PathBuf],
    limits: &'a Limits,
}

impl Shards<'_> {
    /// Visits the batches by group, and then by seed.
    pub fn try_for_each<B: Batch>(self, mut visit: impl FnMut(B) -> Result<()>) -> Result<()> {
        let Self { job, paths, limits } = self;
        // There may be more shards than a process can hold open, so each is reopened for each
        // group.
        let mut offsets = vec![0; paths.len()];
        for _ in 0..job.groups() {
            for ((path, offset), index) in paths.iter().zip(&mut offsets).zip(0..) {
                let mut reader = ShardReader::open(path, *offset)?;
                if *offset == 0 {
                    reader.header()?;
                }
                let mut seeds = Shard::new(index, paths.len() as u64)?.seeds_of(&job.seeds());
                while !seeds.is_empty() {
                    limits.check_cancel()?;
                    let changed =
                        || Error::input("it changed during the merge").in_file(path.display());
                    let batch: B = reader.next()?.ok_or_else(changed)?;
                    seeds.start = batch.seeds().end;
                    visit(batch)?;
                }
                *offset = reader.offset;
            }
        }
        Ok(())
    }
}

/// The job, and its shards in order.
fn whole_set(folder: &Folder) -> Result<(Job, Vec<PathBuf>)> {
    let files = folder.shard_files()?;
    let headers: Vec<&Header> = files.iter().filter_map(|file| file.header.as_ref()).collect();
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
    if folder.merged_job().is_some_and(|merged| merged != *job) {
        return Err(Error::input(
            "the tables here are from a different job than the shards; move one or the other",
        ));
    }

    // The job may have been divided more than once. Any one whole division will do.
    let mut divisions: BTreeMap<u64, BTreeMap<u64, PathBuf>> = BTreeMap::new();
    let mut faults = Vec::new();
    for file in &files {
        let name = file.path.file_name().unwrap_or_default().display();
        match &file.header {
            Some(header) if header.job != *job => {
                faults.push(format!("{name} is mismatched: it is from a different job"))
            }
            Some(header) => {
                let sound = divisions.entry(header.shard.count).or_default();
                if !file.is_partial && sound_part(&file.path, header)?.is_whole {
                    sound.insert(header.shard.index, file.path.clone());
                } else {
                    faults.push(format!(
                        "{name} is {}",
                        if file.is_partial { "unfinished" } else { "damaged" }
                    ));
                }
            }
            None => faults.push(format!("{name} is damaged")),
        }
    }
    let nearest = divisions
        .into_iter()
        .max_by_key(|(count, sound)| (sound.len() as u64 == *count, sound.len()));
    let (count, sound) = nearest.unwrap_or_default();
    if sound.len() as u64 == count && jobs.len() == 1 {
        return Ok((job.clone(), sound.into_values().collect()));
    }
    let indices: Vec<u64> =
        (0..count).filter(|index| !sound.contains_key(index)).take(MOST_NAMED).collect();
    if faults.is_empty() {
        faults.push(format!("only {} of {count} shards are here", sound.len()));
    }
    let error = Error::input(format!("cannot merge: {}", faults.join("; ")));
    if indices.is_empty() {
        return Err(error);
    }
    let mut shards = headers.iter().filter(|header| header.job == *job).map(|header| header.shard);
    let array = shards.find(|shard| shard.count == count && shard.has_own_task_numbers());
    let tasks =
        array.iter().flat_map(|array| indices.iter().map(|&index| array.task_of(index))).collect();
    Err(error.with_remedy(Remedy::RerunShards { indices, count, tasks }))
}
