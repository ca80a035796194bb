//! What the threads of a leap have in common: the reasons to stop, and the work that is on offer.
//!
//! A worker that has a batch of nodes to do, and sees that another is idle, offers half of it as a
//! [`SharedLeap`]. Nothing comes back but the news that it is done, since the answers are in the memo.
//!
//! Neighbouring nodes overlap, so two workers often need the same future. The first *claims* it,
//! and the other takes on tasks until it is known. Each future needs only others of a lower *rank*, and
//! those tasks must be of no higher rank than what it waits for. A worker's own claims are all higher, so no
//! two can ever wait for each other.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::store::Full;
use super::streams::FlowsView;
use crate::HashMap;
use crate::engine::World;
use crate::model::quadtree::Node;

/// The middles of nodes after less than a full leap, by the node and the number of generations.
pub(super) type ShortFutures = HashMap<(Node, u64), Node>;

/// Why a leap was given up. What it had worked out stays in the memo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Halt {
    Cancelled,
    OutOfMemory,
    OutOfWork,
    /// The store must grow first.
    Full,
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// The limits that end a leap early.
#[derive(Clone, Copy)]
pub(super) struct LeapLimits {
    /// A cap on the engine's work in all, and not only on that of this leap.
    pub most_work: u64,
    /// A cap on the size of the memo.
    pub most_bytes: u64,
    pub can_be_cancelled: bool,
}

impl Default for LeapLimits {
    fn default() -> Self {
        Self { most_work: u64::MAX, most_bytes: u64::MAX, can_be_cancelled: true }
    }
}

/// Nodes whose futures are wanted.
pub(super) struct SharedLeap {
    pub nodes: Vec<Node>,
    pub level: u32,
    pub rank: u32,
    pub generations: u64,
    /// Dropped when the task is over, however that came about.
    pub _pending: Pending,
}

/// Raises a flag when it is dropped, even by a panic.
pub(super) struct Pending(Arc<AtomicBool>);

impl Pending {
    /// The guard, and the flag that it will raise.
    pub fn new() -> (Self, Arc<AtomicBool>) {
        let is_over = Arc::new(AtomicBool::new(false));
        (Self(is_over.clone()), is_over)
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.store(true, Release);
    }
}

/// What the threads of one leap share, apart from the store.
pub(super) struct Team<'a> {
    pub world: &'a World,
    /// Whether there is more than one thread.
    pub is_shared: bool,
    leap_limits: LeapLimits,
    /// The size of the store and the flows, which cannot grow while the team is at work.
    store_bytes: u64,
    short: Mutex<&'a mut ShortFutures>,
    pub flows: FlowsView<'a>,
    /// The first reason to stop that any worker found.
    halt: OnceLock<Halt>,
    work: Apart<AtomicU64>,
    /// The workers that are waiting, less the tasks that wait for them.
    idle: Apart<AtomicIsize>,
    /// The number of `tasks`, which can be read without the lock.
    offered: Apart<AtomicIsize>,
    tasks: Mutex<Vec<SharedLeap>>,
}

/// A value in a cache line of its own, so that writing it does not slow threads that read another.
#[derive(Default)]
#[repr(align(128))]
struct Apart<T>(T);

impl<'a> Team<'a> {
    pub fn new(
        world: &'a World,
        threads: usize,
        leap_limits: LeapLimits,
        store_bytes: u64,
        work: u64,
        short: &'a mut ShortFutures,
        flows: FlowsView<'a>,
    ) -> Self {
        Self {
            world,
            is_shared: threads > 1,
            leap_limits,
            store_bytes,
            short: Mutex::new(short),
            flows,
            halt: OnceLock::new(),
            work: Apart(work.into()),
            idle: Apart::default(),
            offered: Apart::default(),
            tasks: Mutex::default(),
        }
    }

    /// Locks the futures of short leaps.
    pub fn short(&self) -> MutexGuard<'_, &'a mut ShortFutures> {
        self.short.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn work(&self) -> u64 {
        self.work.0.load(Relaxed)
    }

    pub fn add_work(&self, work: u64) {
        self.work.0.fetch_add(work, Relaxed);
    }

    /// Looks for a reason to stop. `other_bytes` are held beside the memo.
    pub fn check(&self, other_bytes: u64) -> Result<(), Halt> {
        let bytes = self.store_bytes + self.short().allocation_size() as u64 + other_bytes;
        if self.leap_limits.can_be_cancelled && self.world.limits.is_cancelled() {
            Err(Halt::Cancelled)
        } else if bytes > self.leap_limits.most_bytes {
            Err(Halt::OutOfMemory)
        } else if self.work() > self.leap_limits.most_work {
            Err(Halt::OutOfWork)
        } else {
            self.check_halt()
        }
    }

    /// Stops every worker.
    pub fn halt(&self, halt: Halt) {
        self.halt.get_or_init(|| halt);
    }

    /// Fails if any worker has stopped the team.
    pub fn check_halt(&self) -> Result<(), Halt> {
        self.halt.get().map_or(Ok(()), |&halt| Err(halt))
    }

    /// Reserves an idle worker, and tells whether there was one. If so, the caller must
    /// [`Self::offer`] a task.
    #[inline]
    pub fn reserve_worker(&self) -> bool {
        self.idle.0.load(Relaxed) > 0
            && self
                .idle
                .0
                .fetch_update(Relaxed, Relaxed, |idle| (idle > 0).then(|| idle - 1))
                .is_ok()
    }

    pub fn offer(&self, task: SharedLeap) {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner).push(task);
        self.offered.0.fetch_add(1, Release);
    }

    fn take_task(&self, rank: u32) -> Option<SharedLeap> {
        let mut tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let at = tasks.iter().position(|task| task.rank <= rank)?;
        self.offered.0.fetch_sub(1, Relaxed);
        Some(tasks.swap_remove(at))
    }

    /// Waits for a task of at most `rank`, or until `is_over`.
    pub fn next_task(&self, rank: u32, is_over: impl Fn() -> bool) -> Option<SharedLeap> {
        self.idle.0.fetch_add(1, Relaxed);
        for turn in (0..=u8::MAX).cycle().take_while(|_| !is_over()) {
            if self.offered.0.load(Acquire) > 0
                && let Some(task) = self.take_task(rank)
            {
                return Some(task);
            }
            if turn == u8::MAX { std::thread::yield_now() } else { std::hint::spin_loop() }
        }
        self.idle.0.fetch_sub(1, Relaxed);
        None
    }
}
