//! Checking that a folder holds every shard of one job, and folding them into its tables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Directory;
use super::batch::Batch;
use super::job::{Job, Shard};
use super::shard::{Header, ShardReader, survey};
use super::tables::Tables;
use crate::error::{Error, Result};
use crate::limits::Limits;

/// Writes the tables, and gives the number of runs in them.
pub(crate) fn merge(directory: &Directory, limits: &Limits) -> Result<u64> {
    let (job, paths) =
        whole_set(directory).map_err(|error| error.in_file(directory.path().display()))?;
    let (samples, count) = (job.samples(limits)?, paths.len() as u64);
    let mut tables = Tables::create(directory, &job, &samples)?;
    // There may be more shards than a process can hold open, so each is reopened for each group.
    let mut offsets = vec![0; paths.len()];
    for group in job.groups()? {
        for ((path, offset), index) in paths.iter().zip(&mut offsets).zip(0..) {
            let mut lines = ShardReader::open(path, *offset)?;
            if *offset == 0 {
                lines.header()?;
            }
            let mut seeds = job.seeds_of(Shard { index, count, first_task: 0 });
            while !seeds.is_empty() {
                limits.check_cancel()?;
                let batch: Batch = lines.next()?.ok_or_else(|| {
                    Error::input("it changed during the merge").in_file(path.display())
                })?;
                seeds.start += batch.runs.len() as u64;
                tables.add(&group, batch)?;
            }
            *offset = lines.offset;
        }
        tables.end_group(&group)?;
    }
    tables.finish(directory)?;
    directory.write_manifest(&job, count)?;
    Ok(job.runs(Shard::WHOLE))
}

/// The job, and its shards in order.
fn whole_set(directory: &Directory) -> Result<(Job, Vec<PathBuf>)> {
    let files = directory.shard_files()?;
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
    if directory.merged_job().is_some_and(|merged| merged != *job) {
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
                if !file.is_partial && survey(&file.path, header)?.2 {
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
    let missing = (0..count).filter(|index| !sound.contains_key(index)).take(1000);
    let missing: Vec<String> = missing.map(|index| format!("{index}/{count}")).collect();
    if !missing.is_empty() {
        faults.push(format!("missing shards to rerun with --shard: {}", missing.join(" ")));
    }
    Err(Error::input(format!("cannot merge: {}", faults.join("; "))))
}
