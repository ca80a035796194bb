//! What HashLife remembers, and the terms on which a leap may add to it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::recursion::Worker;
use super::team::{Halt, Pending, Team, Terms};
use crate::HashMap;
use crate::engine::World;
use crate::engine::circuit::AnyCircuit;
use crate::model::quadtree::{Node, Store};
use crate::workers::{self, LazyPool};

/// A leap is shared once it has taken this much work, about 2 ms, beside which waking threads is
/// nothing. The memo must be large enough that they seldom run out of room in it.
const WORK_WORTH_SHARING: u64 = if cfg!(test) { 0 } else { 30_000 };
const BYTES_PER_THREAD: u64 = if cfg!(test) { 1 } else { 2 << 20 };

/// The middles of nodes after less than a full leap, by the number of generations.
pub(super) type ShortFutures = HashMap<(Node, u64), Node>;

#[derive(Clone)]
pub(super) struct Memo {
    pub world: Arc<World>,
    pub store: Store,
    short: ShortFutures,
    /// One for each thread.
    circuits: Vec<AnyCircuit>,
    pool: LazyPool,
    /// What the futures that were worked out, rather than remembered, have cost.
    pub work: u64,
    pub terms: Terms,
}

impl Memo {
    pub fn new(world: &Arc<World>) -> Self {
        Self {
            world: world.clone(),
            store: Store::default(),
            short: HashMap::default(),
            circuits: vec![world.circuit.clone()],
            pool: LazyPool::default(),
            work: 0,
            terms: Terms::default(),
        }
    }

    pub fn bytes(&self) -> u64 {
        (self.store.bytes() + self.short.allocation_size()) as u64
    }

    /// Starts again with only `store`.
    pub fn forget(&mut self, store: Store) {
        self.store = store;
        self.short = HashMap::default();
    }

    /// Has a worker do `job`, with up to `threads` in its team. Each time the store fills up and
    /// grows, the job starts over, and soon remembers its way back to where it was.
    pub fn work_on<R: Send>(
        &mut self,
        threads: usize,
        mut job: impl FnMut(&mut Worker<'_, '_, '_>) -> Result<R, Halt> + Send,
    ) -> Result<R, Halt> {
        let sharing_from = self.work.saturating_add(WORK_WORTH_SHARING);
        loop {
            let deserved = threads.min((self.bytes() / BYTES_PER_THREAD) as usize);
            let mut terms = self.terms;
            let pool = if deserved < 2 {
                None
            } else if self.work > sharing_from {
                self.pool.get(threads)
            } else {
                terms.most_work = terms.most_work.min(sharing_from);
                None
            };
            let outcome = match pool {
                Some(pool) => pool.keep_awake(deserved, || self.attempt(deserved, terms, &mut job)),
                None => self.attempt(1, terms, &mut job),
            };
            match outcome {
                Err(Halt::Full) => {}
                Err(Halt::OutOfWork) if terms.most_work < self.terms.most_work => {}
                _ => return outcome,
            }
        }
    }

    fn attempt<R: Send>(
        &mut self,
        threads: usize,
        terms: Terms,
        job: &mut (impl FnMut(&mut Worker<'_, '_, '_>) -> Result<R, Halt> + Send),
    ) -> Result<R, Halt> {
        let Self { world, store, short, circuits, work, .. } = self;
        circuits.resize_with(threads.max(circuits.len()), || world.circuit.clone());
        let team = Team::new(world, threads, terms, store.bytes() as u64, *work, short);
        let outcome = store.with_views(threads, |views| {
            let (pending, is_over) = Pending::new();
            let mut outcome = Err(Halt::Cancelled);
            let mut lead = Some((job, &mut outcome, pending));
            let members = views.iter_mut().zip(circuits).map(|member| (member, lead.take()));
            workers::side_by_side(members, |((store, circuit), lead)| {
                let mut worker = Worker::new(store, circuit, &team);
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
