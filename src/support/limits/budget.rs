//! The budget of work for one analysis, which stops it on a pattern that never settles.
//!
//! Work is counted and never timed, so that an analysis gives the same result on every machine. The
//! unit of work, which the engines call a *step*, is the cost of advancing one tile of 64x64 cells by
//! one generation of Life. That is about 0.1 microseconds.
//!
//! The *limit* is the value of [`Limits::with_max_work`], 4e7 steps by default. A large pattern
//! gets a multiple of it, so that size alone does not exhaust the budget. With the default limit:
//!
//! | Live cells | Limits as an engineered pattern | Limits as a soup | Steps in all | Roughly |
//! |---|---|---|---|---|
//! | 5 | 1 | almost 0 | 4e7 | 4 s |
//! | 2,048 | 2 | 0.002 | 8e7 | 8 s |
//! | 4,096 | 4 | 0.004 | 1.6e8 | 16 s |
//! | 1,048,576 | 4 | 1 | 2e8 | 20 s |
//! | 10,485,760 | 4 | 10 | 5.6e8 | 56 s |
//!
//! A few steps in each generation are also free: see [`GENERATIONS_PER_LIMIT`].

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Limits;
use crate::support::error::{Error, Limit, Result};

/// A pattern gets the limit once for each this many live cells, but at least once and at most
/// [`MOST_ENGINEERED_LIMITS`] times. For example, 3,072 cells get three times the limit. This is
/// for engineered patterns: those of a few thousand cells and up were measured to need twice the
/// default limit.
const ENGINEERED_CELLS_PER_LIMIT: u128 = 1 << 10;
/// The most limits that a pattern gets through [`ENGINEERED_CELLS_PER_LIMIT`].
const MOST_ENGINEERED_LIMITS: u128 = 4;

/// A pattern also gets the limit once for each this many live cells, with no maximum. This is for
/// large soups. One with 2^20 live cells takes about 5e6 steps, an eighth of the default limit.
const SOUP_CELLS_PER_LIMIT: u128 = 1 << 20;

/// In each generation, the limit divided by this number is free of charge, so that a small but
/// long-lived pattern does not exhaust the budget.
///
/// By default that is 4e7 / 2^21 = 19 steps a generation, so a pattern that keeps fewer than about
/// 19 tiles busy runs for free. An analysis runs for up to a million generations by default, and
/// may need as many again to confirm its result. Those 2e6 generations get 3.8e7 free steps, which
/// is about one more limit. With a limit below 2^21 the quotient is 0, and nothing is free.
const GENERATIONS_PER_LIMIT: u64 = 1 << 21;

/// Copying cells costs one step for each this many bytes, which is about the size of one block of a
/// cell set. For example, copying 1 MiB costs 8,192 steps.
const BYTES_PER_STEP: u128 = 128;

/// The work that an analysis may still do. Clones share one balance, and must not spend from it on
/// several threads at once. The default, which holds `None`, is unlimited.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget(Option<Arc<Account>>);

/// The balance that the clones of a limited [`Budget`] share.
#[derive(Debug)]
struct Account {
    /// The limit that the user set, in steps, before any scaling for the pattern's size.
    max_work: u64,
    /// The steps that remain.
    left: AtomicU64,
}

impl Budget {
    /// The budget for analyzing a pattern of `population` live cells. The module's documentation
    /// has examples.
    pub fn new(limits: &Limits, population: u128) -> Self {
        let max_work = limits.max_work;
        let cells = population
            .clamp(ENGINEERED_CELLS_PER_LIMIT, MOST_ENGINEERED_LIMITS * ENGINEERED_CELLS_PER_LIMIT);
        let as_engineered = u128::from(max_work) * cells / ENGINEERED_CELLS_PER_LIMIT;
        let as_soup = u128::from(max_work).saturating_mul(population) / SOUP_CELLS_PER_LIMIT;
        let left = u64::try_from(as_engineered + as_soup).unwrap_or(u64::MAX);
        Self(Some(Arc::new(Account { max_work, left: left.into() })))
    }

    /// A separate budget with the same balance.
    pub fn duplicate(&self) -> Self {
        Self(self.0.as_ref().map(|account| {
            Arc::new(Account { max_work: account.max_work, left: self.left().into() })
        }))
    }

    pub fn is_limited(&self) -> bool {
        self.0.is_some()
    }

    /// The steps that remain, or `u64::MAX` if the budget is unlimited.
    pub fn left(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |account| account.left.load(Ordering::Relaxed))
    }

    /// The size in bytes above which HashLife should collect its memo (its cache of results): 4
    /// bytes for each step of the limit, so 160 MB by default, and at least 16 MiB. A pattern that
    /// grows chaotically would otherwise fill gigabytes with results that are never used again.
    /// `u64::MAX` if the budget is unlimited.
    pub fn memo_bytes(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, |account| account.max_work.saturating_mul(4).max(1 << 24))
    }

    /// Deducts `steps`. If fewer remain, empties the budget and returns [`Self::exhausted`].
    pub fn spend(&self, steps: u64) -> Result<()> {
        self.spend_on_generations(steps, 0)
    }

    /// Deducts the cost of copying `bytes` bytes of cells, and fails as [`Self::spend`] does.
    pub fn spend_on_bytes(&self, bytes: u128) -> Result<()> {
        self.spend((bytes / BYTES_PER_STEP) as u64)
    }

    /// Deducts the `steps` that it took to simulate `generations`, minus the steps that are free,
    /// and fails as [`Self::spend`] does. By default, 5,000 steps over 100 generations cost 5,000 -
    /// 19 x 100 = 3,100. Free steps that are not used are not saved for later.
    #[inline]
    pub fn spend_on_generations(&self, steps: u64, generations: u64) -> Result<()> {
        let Some(account) = &self.0 else { return Ok(()) };
        let free = (account.max_work / GENERATIONS_PER_LIMIT).saturating_mul(generations);
        let left = self.left().checked_sub(steps.saturating_sub(free));
        account.left.store(left.unwrap_or(0), Ordering::Relaxed);
        left.map(drop).ok_or_else(|| self.exhausted())
    }

    /// The error for a budget that has run out. It quotes the user's limit, not the scaled budget.
    pub fn exhausted(&self) -> Error {
        let limit = self.0.as_ref().map_or(u64::MAX, |account| account.max_work);
        Error::over(Limit::Work, format!("the analysis needs more work than the limit of {limit}"))
    }
}
