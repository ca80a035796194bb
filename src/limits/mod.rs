//! Caps on what a job may use.
//!
//! Memory is bounded by handing it down. Whoever holds something passes on limits that are
//! [`less`](Limits::less) by that much, or only a [`share`](Limits::share), and whoever is about to
//! allocate first checks the peak against what it was handed.

mod budget;
mod machine;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytesize::ByteSize;

pub(crate) use budget::Budget;

use crate::error::{Error, ErrorKind, Limit, Result};

/// Spare capacity and working copies up to this size go uncounted. They are part of what any
/// process takes, and a small limit then still has room for a small job.
const UNCOUNTED: u64 = 2 << 20;

/// Caps on what reading, writing, simulating and analyzing may use, and a flag to cancel them.
///
/// Passing a cap gives an error of kind [`ErrorKind::Limit`], before the memory is taken.
#[derive(Clone, Debug)]
pub struct Limits {
    max_cells: u64,
    max_memory: u64,
    /// What is left of that for whoever has these limits.
    spare_memory: u64,
    max_work: u64,
    /// 0 if it was not stated.
    max_threads: usize,
    cancel: Option<Arc<AtomicBool>>,
}

impl Default for Limits {
    /// 2^30 cells, 4e7 steps of analysis, a thread for each core, and half of the least of RAM, the
    /// cgroup's limits and the process's own.
    fn default() -> Self {
        Self {
            max_cells: 1 << 30,
            max_memory: *machine::MEMORY / 2,
            spare_memory: *machine::MEMORY / 2,
            max_work: 40_000_000,
            max_threads: 0,
            cancel: None,
        }
    }
}

impl Limits {
    /// Caps the live cells that are listed one by one, as in a flat file, and the area of a soup, a
    /// picture or a plaintext output.
    #[must_use]
    pub fn with_max_cells(self, max_cells: u64) -> Self {
        Self { max_cells, ..self }
    }

    /// Caps the bytes that one job may take in all: its input, its engine and its outputs.
    #[must_use]
    pub fn with_max_memory(self, max_memory: u64) -> Self {
        Self { max_memory, spare_memory: max_memory, ..self }
    }

    /// Caps the work of one analysis. A step is the cost of advancing 64x64 cells by a generation,
    /// about a tenth of a microsecond. A large or long-lived pattern is allowed more in proportion.
    #[must_use]
    pub fn with_max_work(self, steps: u64) -> Self {
        Self { max_work: steps, ..self }
    }

    /// Caps the threads. There are never more than cores, which is what 0 asks for.
    #[must_use]
    pub fn with_max_threads(self, max_threads: usize) -> Self {
        Self { max_threads, ..self }
    }

    /// Makes long work end promptly, with [`ErrorKind::Cancelled`], once `flag` is set.
    #[must_use]
    pub fn with_cancel_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// These limits, with the cap on threads from `other` unless they state their own.
    pub(crate) fn or_threads_of(self, other: &Self) -> Self {
        if self.max_threads == 0 { self.with_max_threads(other.max_threads) } else { self }
    }

    pub(crate) fn threads(&self) -> usize {
        match self.max_threads {
            1 => 1,
            0 => *machine::THREADS,
            // Unit tests divide work in ways that their machine may have no cores for.
            most @ ..=3 if cfg!(test) => most,
            most => most.min(*machine::THREADS),
        }
    }

    pub(crate) fn max_work(&self) -> u64 {
        self.max_work
    }

    pub(crate) fn spare_memory(&self) -> u64 {
        self.spare_memory
    }

    /// What is left while `bytes` are held.
    pub(crate) fn less(&self, bytes: u128) -> Self {
        let counted = bytes.saturating_sub(UNCOUNTED.into());
        let spare_memory = u128::from(self.spare_memory).saturating_sub(counted) as u64;
        Self { spare_memory, ..self.clone() }
    }

    /// The limits of one of `parts` things that are in memory together.
    pub(crate) fn share(&self, parts: usize) -> Self {
        Self { spare_memory: self.most_bytes(parts), ..self.clone() }
    }

    /// The size of the largest thing that may need `copies` times its size, to grow or to be used.
    #[inline]
    pub(crate) fn most_bytes(&self, copies: usize) -> u64 {
        self.spare_memory.min(self.spare_memory.saturating_add(UNCOUNTED) / copies as u64)
    }

    /// For cells that no user asked to have listed. Whether those are ever flat depends on the
    /// engine, and no outcome may.
    pub(crate) fn without_cell_cap(&self) -> Self {
        self.clone().with_max_cells(u64::MAX)
    }

    /// For work that must finish even after a cancellation.
    pub(crate) fn without_cancel(&self) -> Self {
        Self { cancel: None, ..self.clone() }
    }

    /// For work that has no way to fail.
    pub(crate) fn none() -> Self {
        Self::default().without_cell_cap().with_max_memory(u64::MAX)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    #[inline]
    pub(crate) fn check_cancel(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn check_cells(&self, what: &str, cells: u128) -> Result<()> {
        let most = self.max_cells;
        if cells > most.into() {
            let message = format!("{what} comes to {cells} cells, over the limit of {most}");
            return Err(Error::over(Limit::Cells, message));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn check_memory(&self, what: &str, bytes: u128) -> Result<()> {
        self.check_copies(what, bytes, 1)
    }

    #[inline]
    pub(crate) fn check_copies(&self, what: &str, bytes: u128, copies: usize) -> Result<()> {
        if bytes > self.most_bytes(copies).into() { Err(self.out_of_memory(what)) } else { Ok(()) }
    }

    pub(crate) fn out_of_memory(&self, what: &str) -> Error {
        let limit = ByteSize(self.max_memory);
        Error::over(Limit::Memory, format!("{what} needs more memory than the limit of {limit}"))
    }
}

#[test]
fn a_cap_on_threads_is_only_an_upper_bound() {
    assert_eq!(Limits::default().with_max_threads(1 << 20).threads(), *machine::THREADS);
}
