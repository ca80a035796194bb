//! A survey's *job*: the arguments that determine its results, and how its soups are cut up.
//!
//! A job has one or more *groups*, each with a soup for every seed. An ensemble has a group for
//! each combination of its lists, and a search has just one. A *batch* is some consecutive seeds of
//! one group, which are run on one thread and stored as one line of a shard file.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::support::error::Result;

/// Every argument that affects a survey's results, as shard files and the manifest store it.
pub(super) trait Job: Clone + PartialEq + Serialize + DeserializeOwned {
    /// The results of one batch of this job's soups.
    type Results: Batch;

    /// The job's seeds, which are the same in every group. A search's seeds are its soups' numbers.
    fn seeds(&self) -> Range<u64>;

    /// The number of groups.
    fn groups(&self) -> usize;

    /// The most soups in one batch, for each group in turn.
    fn batch_lengths(&self) -> Result<impl Iterator<Item = u64>>;

    /// Whether this job is `other` with more seeds, so that it can reuse that one's results.
    fn extends(&self, other: &Self) -> bool;

    /// Whether this job runs every soup of `other`, in the same way.
    fn includes(&self, other: &Self) -> bool {
        self == other || self.extends(other)
    }

    /// The number of soups in `shard`, over all groups.
    fn runs(&self, shard: Shard) -> u64 {
        let seeds = shard.seeds_of(&self.seeds());
        (seeds.end - seeds.start).saturating_mul(self.groups() as u64)
    }
}

/// The results of one batch of soups, which are stored as one line of a shard file.
pub(super) trait Batch: Serialize + DeserializeOwned + Send {
    /// The seeds of the soups in this batch.
    fn seeds(&self) -> Range<u64>;
}

/// The soups to run as one batch: the index of their group, and their seeds.
pub(super) type BatchSpec = (usize, Range<u64>);

/// A job of any kind, as it was read from a file. It has no tag, so only its fields tell its kind.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(transparent)]
pub(super) struct StoredJob(serde_json::Value);

impl StoredJob {
    /// The job, or `None` if it is of another kind than `J`.
    pub fn parse<J: Job>(&self) -> Option<J> {
        J::deserialize(&self.0).ok()
    }

    /// Whether this is `job`.
    pub fn is<J: Job>(&self, job: &J) -> bool {
        self.parse().as_ref() == Some(job)
    }

    /// Whether this is `job`, or `job` with fewer seeds.
    pub fn is_part_of<J: Job>(&self, job: &J) -> bool {
        self.parse().is_some_and(|own| job.includes(&own))
    }

    /// A clause that says how this differs from `job`, or `None` if it is of another kind.
    pub fn difference<J: Job>(&self, job: &J) -> Option<String> {
        let own: J = self.parse()?;
        let [own_fields, fields] = [&own, job].map(|job| serde_json::to_value(job).ok());
        let (own_fields, fields) = (own_fields?, fields?);
        let keys = own_fields.as_object()?.keys().chain(fields.as_object()?.keys());
        let keys = keys.filter(|&key| own_fields[key] != fields[key]).map(String::as_str);
        let keys = Vec::from_iter(BTreeSet::from_iter(keys));
        let Range { start, end } = own.seeds();
        Some(match keys[..] {
            ["seeds"] => format!(
                "which has the seeds {start}..{end} and is extended only by a later end, as in {start}..{}",
                job.seeds().end.max(end.saturating_mul(2))
            ),
            _ => format!("which differs in its {}", keys.join(" and ")),
        })
    }
}
