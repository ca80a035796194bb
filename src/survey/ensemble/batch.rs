//! The results of one batch of an ensemble: the soups of some consecutive seeds in one group.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::curves::CurveSums;
use crate::analysis::Census;

/// How one soup ended, as `(population, cycle)`. For a soup that stabilised, `cycle` is its
/// lifespan and period, and the population is taken at the lifespan. For one that reached the cap,
/// `cycle` is `None` and the population is taken at the cap.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct SoupResult(pub u128, pub Option<(u64, u64)>);

/// The results of one batch. It is stored as a line of a shard file, so its field names are fixed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(in crate::survey) struct EnsembleBatch {
    pub first_seed: u64,
    /// How each soup ended, in order of seed from `first_seed`.
    pub(super) runs: Vec<SoupResult>,
    /// The soups' population curves, summed.
    pub(super) curves: CurveSums,
    /// The objects that the stable soups left. It is empty unless the job asks for a census.
    pub census: Census,
}

impl crate::survey::job::Batch for EnsembleBatch {
    fn seeds(&self) -> Range<u64> {
        self.first_seed..self.first_seed.saturating_add(self.runs.len() as u64)
    }
}
