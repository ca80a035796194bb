//! What a folder's shards and manifest say that they belong to.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::shard::Shard;
use super::{ensemble, search};
use crate::error::Result;

/// Every argument that affects the results. Its fields tell which kind it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Job {
    Ensemble(ensemble::Job),
    Search(search::Job),
}

/// The soups of one batch: the number of their group, and their seeds.
pub(super) type Lot = (usize, Range<u64>);

/// What some consecutive soups came to. It is one line of a shard.
pub(super) trait Batch: Serialize + DeserializeOwned + Send {
    fn seeds(&self) -> Range<u64>;
}

impl Job {
    /// The seeds of each group.
    pub fn seeds(&self) -> Range<u64> {
        match self {
            Self::Ensemble(job) => job.seeds.clone(),
            Self::Search(job) => 0..job.soups,
        }
    }

    pub fn groups(&self) -> usize {
        match self {
            Self::Ensemble(job) => job.grids.len() * job.densities.len(),
            Self::Search(_) => 1,
        }
    }

    pub fn runs(&self, shard: Shard) -> u64 {
        let seeds = shard.seeds_of(&self.seeds());
        (seeds.end - seeds.start).saturating_mul(self.groups() as u64)
    }

    /// How a shard is cut into batches, which is part of its format.
    pub fn lots(&self, shard: Shard) -> Result<impl Iterator<Item = Lot> + use<>> {
        let lengths = match self {
            Self::Ensemble(job) => job.batch_lengths()?,
            Self::Search(job) => vec![job.batch_length()],
        };
        let Range { start, end } = shard.seeds_of(&self.seeds());
        Ok(lengths.into_iter().enumerate().flat_map(move |(group, length)| {
            let firsts = (start..end).step_by(length as usize);
            firsts.map(move |first| (group, first..first.saturating_add(length).min(end)))
        }))
    }
}
