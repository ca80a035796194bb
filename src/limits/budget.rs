//! The work that one analysis may still do.
//!
//! Work is counted and never timed, so that a verdict is the same on every machine. Its unit is the
//! *step*: what it costs to advance one tile of 64x64 cells by one generation of Life.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Limits;
use crate::error::{Error, Limit, Result};

/// A job that is merely large must not run out, so each this many cells of the input earn the
/// whole limit again. A soup of that many cells takes about a tenth of the default to settle.
const CELLS_PER_LIMIT: u128 = 1 << 20;

/// Nor must a job that is merely long, so each generation may cost this fraction of the limit for
/// nothing. The default cap, and as much again to be sure of it, are then worth one more limit.
const GENERATIONS_PER_LIMIT: u64 = 1 << 21;

/// Filling memory costs work too: a step for this many bytes, as measured in copying cells.
const BYTES_PER_STEP: u128 = 128;

/// Clones draw on one account. The default never runs out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget(Option<Arc<Account>>);

#[derive(Debug)]
struct Account {
    max_work: u64,
    left: AtomicU64,
}

impl Budget {
    /// The budget for analyzing a pattern of `population` cells.
    pub fn new(limits: &Limits, population: u128) -> Self {
        let max_work = limits.max_work;
        let for_size = u128::from(max_work).saturating_mul(population) / CELLS_PER_LIMIT;
        let left = max_work.saturating_add(for_size.try_into().unwrap_or(u64::MAX));
        Self(Some(Arc::new(Account { max_work, left: left.into() })))
    }

    pub fn left(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |account| account.left.load(Ordering::Relaxed))
    }

    pub fn spend(&self, steps: u64) -> Result<()> {
        self.spend_on_generations(steps, 0)
    }

    pub fn spend_on_bytes(&self, bytes: u128) -> Result<()> {
        self.spend((bytes / BYTES_PER_STEP) as u64)
    }

    #[inline]
    pub fn spend_on_generations(&self, steps: u64, generations: u64) -> Result<()> {
        let Some(account) = &self.0 else { return Ok(()) };
        let free = (account.max_work / GENERATIONS_PER_LIMIT).saturating_mul(generations);
        let left = self.left().checked_sub(steps.saturating_sub(free));
        account.left.store(left.unwrap_or(0), Ordering::Relaxed);
        left.map(drop).ok_or_else(|| self.exhausted())
    }

    pub fn exhausted(&self) -> Error {
        let limit = self.0.as_ref().map_or(u64::MAX, |account| account.max_work);
        Error::over(Limit::Work, format!("the analysis needs more work than the limit of {limit}"))
    }
}
