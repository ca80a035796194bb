//! The threads and the memory that this machine allows a process.

use std::num::NonZero;
use std::sync::LazyLock;

use crate::support::system;

/// The address space that glibc reserves for each new thread that allocates.
const ARENA: u64 = 64 << 20;

/// A thread for each core, unless their arenas would take more than an eighth of the address space.
pub(super) static THREADS: LazyLock<usize> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    (system::address_space_limit() / (8 * ARENA)).clamp(1, cores as u64) as usize
});

/// The least of the machine's RAM and every limit on this process's memory, in bytes.
pub(super) static MEMORY: LazyLock<u64> = LazyLock::new(|| {
    // One arena is left for a thread of the program's own, such as one that waits for signals.
    let address_space = system::address_space_limit();
    let usable = address_space - ARENA.min(address_space / 2);
    system::memory_limit().unwrap_or(u64::MAX).min(usable)
});
