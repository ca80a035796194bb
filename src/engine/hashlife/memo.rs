//! HashLife's memo of the futures that it has worked out, and the starting of threads to add to it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::base::LeafKernel;
use super::recursion::Worker;
use super::store::SharedStore;
use super::streams::Flows;
use super::team::{Halt, LeapLimits, Pending, ShortFutures, Team};
use crate::engine::World;
use crate::support::workers::{self, LazyPool};

/// All the nodes that HashLife has seen, with the futures that it knows.
#[derive(Clone)]
pub(super) struct Memo {
    /// The rule, the grid, the limits and the instruction set.
    pub world: Arc<World>,
    /// The nodes, each with the result of its full leap.
    pub store: SharedStore,
    short: ShortFutures,
    flows: Flows,
    /// Whether the present job works on [pairs](super::streams), and so needs the flows.
    uses_pairs: bool,
    /// One for each thread.
    kernels: Vec<LeafKernel>,
    pool: LazyPool,
    /// The work of every future that had to be worked out.
    pub work: u64,
    /// What ends the next leap early.
    pub leap_limits: LeapLimits,
}

impl Memo {
    pub fn new(kernel: LeafKernel, world: &Arc<World>) -> Self {
        Self {
            world: world.clone(),
            store: SharedStore::default(),
            short: ShortFutures::default(),
            flows: Flows::new(),
            uses_pairs: false,
            kernels: vec![kernel],
            pool: LazyPool::default(),
            work: 0,
            leap_limits: LeapLimits::default(),
        }
    }

    /// An empty memo for the same rule.
    pub fn fresh(&self) -> Self {
        Self { leap_limits: self.leap_limits, ..Self::new(self.kernels[0].clone(), &self.world) }
    }

    pub fn bytes(&self) -> u64 {
        (self.store.bytes() + self.short.allocation_size() + self.flows.bytes()) as u64
    }

    /// Forgets every future, and goes on with the nodes of `store` alone.
    pub fn forget(&mut self, store: SharedStore) {
        self.store = store;
        self.short = ShortFutures::default();
        self.flows = Flows::new();
    }

    /// Has a worker do `job`, with up to `threads` in its team. Each time the store fills up and
    /// grows, the job starts over, and soon remembers its way back to where it was.
    pub fn work_on<R: Send>(
        &mut self,
        threads: usize,
        mut job: impl FnMut(&mut Worker<'_, '_, '_>) -> Result<R, Halt> + Send,
    ) -> Result<R, Halt> {
        let sharing = self.world.limits.sharing();
        // The job starts on one thread, and is stopped and started again on more if it gets this
        // far.
        let sharing_from = self.work.saturating_add(sharing.work_of_leap);
        loop {
            let useful_threads =
                threads.min((self.bytes() / sharing.store_bytes_per_thread) as usize);
            let mut leap_limits = self.leap_limits;
            let pool = if useful_threads < 2 {
                None
            } else if self.work > sharing_from {
                self.pool.get(threads)
            } else {
                leap_limits.most_work = leap_limits.most_work.min(sharing_from);
                None
            };
            let outcome = match pool {
                Some(pool) => pool.keep_awake(useful_threads, || {
                    self.attempt(useful_threads, leap_limits, &mut job)
                }),
                None => self.attempt(1, leap_limits, &mut job),
            };
            match outcome {
                Err(Halt::Full) => {}
                Err(Halt::OutOfWork) if leap_limits.most_work < self.leap_limits.most_work => {}
                _ => return outcome,
            }
        }
    }

    /// As [`Self::work_on`], for a job that works on pairs.
    pub fn work_on_pairs<R: Send>(
        &mut self,
        threads: usize,
        job: impl FnMut(&mut Worker<'_, '_, '_>) -> Result<R, Halt> + Send,
    ) -> Result<R, Halt> {
        self.uses_pairs = true;
        let outcome = self.work_on(threads, job);
        self.uses_pairs = false;
        outcome
    }

    /// Runs `job` once on one thread, while the rest of the `threads` wait for tasks.
    fn attempt<R: Send>(
        &mut self,
        threads: usize,
        leap_limits: LeapLimits,
        job: &mut (impl FnMut(&mut Worker<'_, '_, '_>) -> Result<R, Halt> + Send),
    ) -> Result<R, Halt> {
        let Self { world, store, short, flows, uses_pairs, kernels, work, .. } = self;
        if kernels.len() < threads {
            kernels.resize(threads, kernels[0].clone());
        }
        let flows = flows.view(if *uses_pairs { store.branches.room() } else { 0 });
        let bytes = (store.bytes() + size_of_val(flows)) as u64;
        let team = Team::new(world, threads, leap_limits, bytes, *work, short, flows);
        let outcome =
            store.with_views(threads, world.limits.sharing().indices_per_block, |views| {
                let (pending, is_over) = Pending::new();
                let mut outcome = Err(Halt::Cancelled);
                let mut lead = Some((job, &mut outcome, pending));
                let members = views.iter_mut().zip(kernels).map(|member| (member, lead.take()));
                workers::side_by_side(members, |((store, kernel), lead)| {
                    let mut worker = Worker::new(store, kernel, &team);
                    match lead {
                        Some((job, outcome, _pending)) => *outcome = job(&mut worker),
                        None => worker.help_until(u32::MAX, || is_over.load(Ordering::Acquire)),
                    }
                });
                outcome
            });
        *work = team.work();
        outcome
    }
}
