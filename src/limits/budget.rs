//! The work that one analysis may still do.
//!
//! Work is counted and never timed, so that a verdict is the same on every machine. Its unit is the
//! *step*: what it costs to advance one tile of 64x64 cells by one generation of Life.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Limits;
use crate::error::{Error, Limit, Result};

/// A job that is merely large must not run out. Engineered patterns of a few thousand cells and
/// up were measured to need twice the default, so each this many cells earn the limit once, up to
/// [`MOST_FOR_MACHINES`] times.
const CELLS_OF_A_MACHINE: u128 = 1 << 10;
const MOST_FOR_MACHINES: u128 = 4;

/// Each this many cells earn it once more. A soup of that many takes an eighth of the default.
const CELLS_OF_A_SOUP: u128 = 1 << 20;

/// Nor must a job that is merely long, so each generation may cost this fraction of the limit for
/// nothing. The default cap, and as much again to be sure of it, are then worth one more limit.
const GENERATIONS_PER_LIMIT: u64 = 1 << 21;

/// Copying cells is work too: a step for each block, which takes about this many bytes.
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
        let cells = population.clamp(CELLS_OF_A_MACHINE, MOST_FOR_MACHINES * CELLS_OF_A_MACHINE);
        let as_machine = u128::from(max_work) * cells / CELLS_OF_A_MACHINE;
        let as_soup = u128::from(max_work).saturating_mul(population) / CELLS_OF_A_SOUP;
        let left = u64::try_from(as_machine + as_soup).unwrap_or(u64::MAX);
        Self(Some(Arc::new(Account { max_work, left: left.into() })))
    }

    pub fn is_limited(&self) -> bool {
        self.0.is_some()
    }

    pub fn left(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |account| account.left.load(Ordering::Relaxed))
    }

    /// The bytes of a memo that are worth keeping: 160 MB by default. A runaway would fill
    /// gigabytes with futures that are never asked for again.
    pub fn memo_bytes(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |account| account.max_work.saturating_mul(4).max(1 << 24))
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
