//! Extending a search to more soups than its folder was made for.
//!
//! A journal's batches may have any lengths, so the shorter search's results simply become the
//! start of the longer one's journal. If that search had finished, its journal is gone, and its
//! tables are read back as one batch. They hold all that a later soup could add to.

use std::fs::File;

use super::batch::{Batch, Contender, Tally};
use super::files;
use super::haul::Reason;
use super::job::Job;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::survey::folder::{CENSUS, Folder, NOTABLE};
use crate::survey::job::Job::Search;
use crate::survey::journal::{self, Header};
use crate::survey::shard::Shard;

/// If all that `folder` holds is `job` with fewer soups, starts the journal of `job` with those
/// results. Returns whether it did, in which case the shorter search's files may be deleted.
pub(super) fn carry_over(job: &Job, folder: &Folder, limits: &Limits) -> Result<bool> {
    let others = Vec::from_iter(folder.jobs().filter(|stored| *stored != Search(job.clone())));
    let is_shorter = |stored: &_| matches!(stored, Search(stored) if job.extends(stored));
    if others.is_empty() || !others.iter().all(is_shorter) || folder.is_in_use()? {
        return Ok(false);
    }
    let (path, header) =
        (folder.shard(Shard::WHOLE), Header::new(&Search(job.clone()), Shard::WHOLE));
    let finished = folder.merged_job().filter(|_| files::are_complete(folder));
    if let Some(batches) = journal::batches_so_far::<Batch>(&path, limits)? {
        journal::start_with(&path, &header, batches)?;
    } else if let Some(Search(shorter)) = finished {
        journal::start_with(&path, &header, [read_tables(&shorter, folder, limits)])?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// The results of the finished `job`, from its tables in `folder`.
fn read_tables(job: &Job, folder: &Folder, limits: &Limits) -> Result<Batch> {
    let mut batch = Batch { seeds: 0..job.soups, ..Batch::default() };
    let number = |id: &str| id.strip_prefix(&job.root)?.parse::<u64>().ok();
    for_each_row(CENSUS, folder, limits, |row| {
        let samples = row.get(3)?.split(' ').map(number).collect::<Option<_>>()?;
        let soups = row.get(4).and_then(|soups| soups.parse().ok());
        batch.census.insert(row.get(0)?.into(), Tally(row.get(2)?.parse().ok()?, samples, soups));
        Some(())
    })?;
    for_each_row(NOTABLE, folder, limits, |row| {
        let soup = number(row.get(0)?)?;
        match row.get(2)?.parse::<u64>() {
            Ok(_) if batch.contenders.iter().any(|known| known.0 == soup) => {}
            Ok(lifespan) => {
                let population = row.get(3)?.parse().ok()?;
                batch.contenders.push(Contender(soup, (lifespan, lifespan), population));
            }
            Err(_) => batch.unsettled.push((soup, row.get(1)? == Reason::Grows.to_string())),
        }
        Some(())
    })?;
    Ok(batch)
}

/// Calls `read` with each row of the table `name`. If it returns `None`, the table is damaged.
fn for_each_row(
    name: &str,
    folder: &Folder,
    limits: &Limits,
    mut read: impl FnMut(&csv::StringRecord) -> Option<()>,
) -> Result<()> {
    let path = folder.path().join(name);
    let damaged = || {
        let message = "this table has been changed, so the search cannot be extended from it";
        Error::input(message).in_file(path.display())
    };
    let file = File::open(&path)?;
    limits.check_copies("the earlier results", file.metadata()?.len().into(), 4)?;
    for row in csv::Reader::from_reader(file).records() {
        limits.check_cancel()?;
        row.ok().and_then(|row| read(&row)).ok_or_else(damaged)?;
    }
    Ok(())
}
