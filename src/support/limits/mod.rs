//! Caps on what a job may use.
//!
//! Nothing watches the allocator. Instead, code that holds some memory passes on limits that are
//! [`less`](Limits::less) by that much, or only a [`share`](Limits::share) of its own. Code that is
//! about to allocate first checks what it will need at its peak against the limits that it was
//! given.

mod budget;
mod machine;
mod sharing;

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use bytesize::ByteSize;

pub(crate) use budget::Budget;
pub(crate) use sharing::Sharing;

use crate::support::error::{Error, ErrorKind, Limit, Result};

/// The default for [`Limits::with_max_work`], which is about four seconds.
pub(crate) const DEFAULT_MAX_WORK: u64 = 40_000_000;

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
    /// The part of `max_memory` that callers further up are not already holding.
    spare_memory: u64,
    max_work: u64,
    /// The cap on threads, or `None` to use one thread for each core.
    max_threads: Option<NonZero<usize>>,
    /// The threads that the machine has room for.
    cores: &'static LazyLock<usize>,
    /// The sizes above which work is split among threads.
    sharing: &'static Sharing,
    cancel: Option<Arc<AtomicBool>>,
}

impl Default for Limits {
    /// The defaults are 2^30 cells, 4e7 units of work, a thread for each core, and half of the
    /// available memory. That is the smallest of the RAM, the cgroup's limits and the process's
    /// limits.
    fn default() -> Self {
        static SHIPPED: Sharing = Sharing::shipped();
        Self {
            max_cells: 1 << 30,
            max_memory: *machine::MEMORY / 2,
            spare_memory: *machine::MEMORY / 2,
            max_work: DEFAULT_MAX_WORK,
            max_threads: None,
            cores: &machine::THREADS,
            sharing: &SHIPPED,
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

    /// Caps the work of one analysis. A unit is the cost of advancing 64x64 cells by a generation,
    /// about a tenth of a microsecond. A large or long-lived pattern is allowed more in proportion.
    #[must_use]
    pub fn with_max_work(self, units: u64) -> Self {
        Self { max_work: units, ..self }
    }

    /// Caps the threads. There is never more than one for each core, and 0 sets no other cap.
    #[must_use]
    pub fn with_max_threads(self, max_threads: usize) -> Self {
        Self { max_threads: NonZero::new(max_threads), ..self }
    }

    /// Makes long work end promptly, with [`ErrorKind::Cancelled`], once `flag` is set.
    #[must_use]
    pub fn with_cancel_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// These limits, with the cap on threads from `other` unless they state their own.
    pub(crate) fn or_threads_of(self, other: &Self) -> Self {
        Self { max_threads: self.max_threads.or(other.max_threads), ..self }
    }

    /// The number of threads to use.
    pub(crate) fn threads(&self) -> usize {
        match self.max_threads.map_or(usize::MAX, NonZero::get) {
            // Counting the cores reads files, which a short run would notice.
            1 => 1,
            most => most.min(**self.cores),
        }
    }

    /// The sizes from which work is shared among threads.
    #[inline]
    pub(crate) fn sharing(&self) -> &'static Sharing {
        self.sharing
    }

    /// Limits under which up to eight `threads` share work as `sharing` says, on any machine.
    #[cfg(test)]
    pub(crate) fn shared(threads: usize, sharing: Sharing) -> Self {
        static EIGHT: LazyLock<usize> = LazyLock::new(|| 8);
        let sharing = Box::leak(Box::new(sharing));
        Self { cores: &EIGHT, sharing, ..Self::default() }.with_max_threads(threads)
    }

    /// The [limit on work](Self::with_max_work).
    pub fn max_work(&self) -> u64 {
        self.max_work
    }

    pub(crate) fn spare_memory(&self) -> u64 {
        self.spare_memory
    }

    /// The limits that are left for other work while `bytes` are held.
    pub(crate) fn less(&self, bytes: u128) -> Self {
        let counted = bytes.saturating_sub(UNCOUNTED.into());
        let spare_memory = u128::from(self.spare_memory).saturating_sub(counted) as u64;
        Self { spare_memory, ..self.clone() }
    }

    /// Returns the limits for one of `parts` jobs or values that are in memory at the same time.
    /// Each gets an equal share of the spare memory.
    #[doc(hidden)]
    #[must_use]
    pub fn share(&self, parts: usize) -> Self {
        Self { spare_memory: self.most_bytes_per_copy(parts), ..self.clone() }
    }

    /// Returns the largest size, in bytes, that a value may have if it needs `copies` times its
    /// size at its peak.
    #[inline]
    pub(crate) fn most_bytes_per_copy(&self, copies: usize) -> u64 {
        self.spare_memory.min(self.spare_memory.saturating_add(UNCOUNTED) / copies as u64)
    }

    /// These limits with no cap on cells, for listing cells that the user did not ask to have
    /// listed. Only some engines list them, and a result must not depend on the engine.
    pub(crate) fn without_cell_cap(&self) -> Self {
        self.clone().with_max_cells(u64::MAX)
    }

    /// These limits with no cancel flag, for work that must finish even after a cancellation.
    pub(crate) fn without_cancel(&self) -> Self {
        Self { cancel: None, ..self.clone() }
    }

    /// Limits that are never reached, for work that has no way to report an error.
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

    /// Fails if the number `cells` passes the cap. `what` names them in the error.
    #[inline]
    pub(crate) fn check_cells(&self, what: &str, cells: u128) -> Result<()> {
        let most = self.max_cells;
        if cells > most.into() {
            let message = format!("{what} comes to {cells} cells, over the limit of {most}");
            return Err(Error::over(Limit::Cells, message));
        }
        Ok(())
    }

    /// Fails if `bytes` passes the cap on memory. `what` names their use in the error.
    #[inline]
    #[doc(hidden)]
    pub fn check_memory(&self, what: &str, bytes: u128) -> Result<()> {
        self.check_copies(what, bytes, 1)
    }

    /// As [`Self::check_memory`], for a thing that will take `copies` times its size at its peak.
    #[inline]
    pub(crate) fn check_copies(&self, what: &str, bytes: u128, copies: usize) -> Result<()> {
        if bytes > self.most_bytes_per_copy(copies).into() {
            Err(self.out_of_memory(what))
        } else {
            Ok(())
        }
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
