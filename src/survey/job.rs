//! A survey's *job*: the arguments that determine its results, and how its soups are cut up.
//!
//! A job has one or more *groups*, each with a soup for every seed. An ensemble has a group for
//! each combination of its lists, and a search has just one. A *batch* is some consecutive seeds of one
//! group, which are run on one thread and stored as one line of a shard file.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::shard::Shard;
use super::{ensemble, search};
use crate::support::error::Result;

/// Every argument that affects a survey's results. It is stored in shard files and the manifest
/// with no tag, so the field names tell an ensemble from a search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Job {
    Ensemble(ensemble::Job),
    Search(search::Job),
}

/// The soups to run as one batch: the index of their group, and their seeds.
pub(super) type BatchSpec = (usize, Range<u64>);

/// The results of one batch of soups, which are stored as one line of a shard file.
pub(super) trait Batch: Serialize + DeserializeOwned + Send {
    /// The seeds of the soups in this batch.
    fn seeds(&self) -> Range<u64>;
}

impl Job {
    /// The job's seeds, which are the same in every group. A search's seeds are its soups' numbers.
    pub fn seeds(&self) -> Range<u64> {
        match self {
            Self::Ensemble(job) => job.seeds.clone(),
            Self::Search(job) => 0..job.soups,
        }
    }

    /// Whether this job is `other` with more seeds, so that it can go on from that one's results.
    pub fn extends(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Search(job), Self::Search(other)) if job.extends(other))
    }

    /// Whether this job runs every soup of `other`, in the same way.
    pub fn includes(&self, other: &Self) -> bool {
        self == other || self.extends(other)
    }

    /// The number of groups.
    pub fn groups(&self) -> usize {
        match self {
            Self::Ensemble(job) => job.groups(),
            Self::Search(_) => 1,
        }
    }

    /// The number of soups in `shard`, over all groups.
    pub fn runs(&self, shard: Shard) -> u64 {
        let seeds = shard.seeds_of(&self.seeds());
        (seeds.end - seeds.start).saturating_mul(self.groups() as u64)
    }

    /// The batches of `shard` after its first `done` soups, in order of group and then of seed.
    pub fn batch_specs(
        &self,
        shard: Shard,
        done: u64,
    ) -> Result<impl Iterator<Item = BatchSpec> + use<>> {
        let lengths: Box<dyn Iterator<Item = u64>> = match self {
            Self::Ensemble(job) => Box::new(job.batch_lengths()?),
            Self::Search(job) => Box::new([job.batch_length()].into_iter()),
        };
        let Range { start, end } = shard.seeds_of(&self.seeds());
        Ok(lengths.enumerate().flat_map(move |(group, length)| {
            let own_done = done.saturating_sub(group as u64 * (end - start)).min(end - start);
            let firsts = (start + own_done..end).step_by(length as usize);
            firsts.map(move |first| (group, first..first.saturating_add(length).min(end)))
        }))
    }
}
