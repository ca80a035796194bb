//! Gosper's recursion: the future of a node's middle, remembered.
//!
//! Nothing outside a node of level `k` can reach its middle within 2^(k-2) generations, its *full
//! leap*. The node holds nine overlapping nodes of the level below. Their futures make four more,
//! whose futures make the answer.
//!
//! Each of those steps waits for memory, and the next depends on it. So the recursion is over
//! batches of nodes of one level, which go through each step together and wait for it only once.
//! A batch is also what is shared with an idle thread of the `team`.

use std::sync::atomic::Ordering;

use super::base::{self, LeafKernel, Phases, Populations};
use super::store::{Full, LeapCache, StoreView};
use super::team::{Halt, Pending, SharedLeap, Team};
use crate::model::quadtree::{Bitmap, Node, Quadrants, four_at};

/// The most nodes that are worked on together.
pub(super) const BATCH: usize = 256;

/// The [work](crate::engine::Stepper::work) of one future, most of which is waiting for memory.
const WORK_PER_FUTURE: u64 = 5;

/// The work of a future of less than a full leap, which finds its nine nodes one at a time and is
/// kept in a slower table.
const WORK_PER_SHORT_FUTURE: u64 = 8;

/// The team is told of a worker's work, and asked whether to go on, after this much.
const WORK_PER_CHECK: u64 = 64 * WORK_PER_FUTURE;

/// The nine overlapping nodes, one level down, that a node holds.
pub(super) type Nine = [[Node; 3]; 3];

/// One thread of a leap, which works out futures and puts them in the memo.
pub(super) struct Worker<'a, 'store, 'team> {
    pub store: &'a mut StoreView<'store>,
    kernel: &'a mut LeafKernel,
    pub team: &'a Team<'team>,
    /// The work that has not yet been added to the team's count.
    untold_work: u64,
    /// When `untold_work` reaches this amount, it is added to the team's count.
    next_check: u64,
}

impl<'a, 'store, 'team> Worker<'a, 'store, 'team> {
    pub fn new(
        store: &'a mut StoreView<'store>,
        kernel: &'a mut LeafKernel,
        team: &'a Team<'team>,
    ) -> Self {
        Self { store, kernel, team, untold_work: 0, next_check: 0 }
    }

    /// Replaces each node by its middle after `generations`, which is at most its full leap.
    pub fn advance(
        &mut self,
        nodes: &mut [Node],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        let known = self.recall(nodes, level, generations);
        let mut unknown = Vec::with_capacity(nodes.len());
        for (node, &result) in nodes.iter().zip(&known) {
            // The processor could not guess which nodes are new, so this does without an `if`.
            unknown.push(*node);
            unknown.truncate(unknown.len() - usize::from(result.is_known()));
        }
        if unknown.is_empty() {
            nodes.copy_from_slice(&known);
            return Ok(());
        }
        unknown.sort_unstable();
        unknown.dedup();
        self.learn(&unknown, level, generations)?;
        nodes.copy_from_slice(&self.recall(nodes, level, generations));
        Ok(())
    }

    /// The future of each node if the memo has it, and otherwise a value that is not
    /// [known](Node::is_known).
    fn recall(&self, nodes: &[Node], level: u32, generations: u64) -> Vec<Node> {
        if is_full_leap(level, generations) {
            return self.store.results(nodes);
        }
        let short = self.team.short();
        let recall = |&node: &Node| match node {
            Node::EMPTY => node,
            _ => *short.get(&(node, generations)).unwrap_or(&Node::UNKNOWN),
        };
        nodes.iter().map(recall).collect()
    }

    /// Works out the futures of some nodes and puts them in the memo, with help from any idle
    /// worker.
    fn learn(&mut self, nodes: &[Node], level: u32, generations: u64) -> Result<(), Halt> {
        let (mut awaited, rank) = (Vec::new(), self.rank(nodes, level));
        for (number, batch) in nodes.chunks(BATCH).enumerate() {
            let rest = &nodes[number * BATCH..];
            if rest.len() >= self.team.world.limits.sharing().nodes_of_batch
                && self.team.reserve_worker()
            {
                self.share(rest, level, generations)?;
                break;
            }
            if !is_full_leap(level, generations) {
                let futures = self.work_out(batch, level, generations)?;
                let keys = batch.iter().map(|&node| (node, generations));
                self.team.short().extend(keys.zip(futures));
            } else if self.team.is_shared {
                let mut own = Vec::with_capacity(batch.len());
                for &node in batch {
                    if self.store.claim(node) { own.push(node) } else { awaited.push(node) }
                }
                self.learn_results(&own, level, generations)?;
            } else {
                self.learn_results(batch, level, generations)?;
            }
        }
        for node in awaited {
            let (store, team) = (self.store.clone(), self.team);
            self.help_until(rank, || {
                store.cache(node).result.is_known() || team.check_halt().is_err()
            });
            self.team.check_halt()?;
        }
        Ok(())
    }

    /// Works out full leaps and puts them in their nodes' caches. If that fails, any claims on
    /// those nodes are given up.
    fn learn_results(&mut self, batch: &[Node], level: u32, generations: u64) -> Result<(), Halt> {
        let results = self.work_out(batch, level, generations);
        for (at, &node) in batch.iter().enumerate() {
            let result = results.as_ref().map_or(Node::UNKNOWN, |results| results[at]);
            self.store.set_cache(node, LeapCache { result, curves: 0 });
        }
        results.map(drop).inspect_err(|&halt| self.team.halt(halt))
    }

    /// Gives half of the nodes to an idle worker that has been reserved, learns the rest, and waits for
    /// both.
    fn share(&mut self, nodes: &[Node], level: u32, generations: u64) -> Result<(), Halt> {
        let (own, others) = nodes.split_at(nodes.len() / 2);
        let ((_pending, is_over), rank) = (Pending::new(), self.rank(nodes, level));
        self.team.offer(SharedLeap { nodes: others.to_vec(), level, rank, generations, _pending });
        self.learn(own, level, generations).unwrap_or_else(|halt| self.team.halt(halt));
        self.help_until(rank, || is_over.load(Ordering::Acquire));
        self.team.check_halt()
    }

    /// The [rank](super::team) of the futures of some `nodes` of one `level`. A pair's future may need those of
    /// nodes of its own level, so pairs rank above them.
    fn rank(&self, nodes: &[Node], level: u32) -> u32 {
        2 * level + u32::from(nodes.first().is_some_and(|&node| self.is_pair(node)))
    }

    /// Takes on the tasks of at most `rank` that others offer, until `is_over`.
    pub fn help_until(&mut self, rank: u32, is_over: impl Fn() -> bool) {
        while !is_over()
            && let Some(task) = self.team.next_task(rank, &is_over)
        {
            let outcome = self.learn(&task.nodes, task.level, task.generations);
            outcome.unwrap_or_else(|halt| self.team.halt(halt));
        }
    }

    /// One step of the recursion: the future of each node of `batch`, from futures of the level
    /// below.
    fn work_out(
        &mut self,
        batch: &[Node],
        level: u32,
        generations: u64,
    ) -> Result<Vec<Node>, Halt> {
        self.team.world.limits.sharing().note_thread();
        let work =
            if is_full_leap(level, generations) { WORK_PER_FUTURE } else { WORK_PER_SHORT_FUTURE };
        if batch.first().is_some_and(|&branch| self.is_pair(branch)) {
            self.spend(2 * batch.len() as u64 * work, || 0)?;
            return self.work_out_pairs(batch, level, generations);
        }
        self.spend(batch.len() as u64 * work, || 0)?;
        self.store.fetch_quadrants(batch, level - 1);
        if level == base::LEVEL {
            let mut futures = Vec::with_capacity(batch.len());
            for &node in batch {
                futures.push(self.base_case(node, generations as usize, None)?);
            }
            return Ok(futures);
        }
        self.combine_futures(batch, level, generations, Self::advance)
    }

    /// The future of each node of `batch`, from the futures of the level below that `advance` gives.
    pub fn combine_futures(
        &mut self,
        batch: &[Node],
        level: u32,
        generations: u64,
        advance: fn(&mut Self, &mut [Node], u32, u64) -> Result<(), Halt>,
    ) -> Result<Vec<Node>, Halt> {
        let (nines, rest) = match u128::from(generations).checked_sub(1 << (level - 3)) {
            Some(rest @ 1..) => {
                let mut nines = self.nines(batch)?;
                let parts = nines.as_flattened_mut().as_flattened_mut();
                advance(self, parts, level - 1, generations - rest as u64)?;
                (nines, rest as u64)
            }
            _ => {
                let middles = batch.iter().map(|&node| self.nine_middles(node, level));
                (middles.collect::<Result<_, _>>()?, generations)
            }
        };
        let fours: Vec<_> = nines.iter().map(four_of).collect();
        let mut fours = self.store.join_many(fours.as_flattened())?;
        advance(self, &mut fours, level - 1, rest)?;
        Ok(self.store.join_many(fours.as_chunks().0)?)
    }

    /// The nine overlapping nodes of each node of `batch`.
    pub fn nines(&mut self, batch: &[Node]) -> Result<Vec<Nine>, Full> {
        let fives: Vec<_> = batch.iter().map(|&node| self.five_between_quadrants(node)).collect();
        let fives = self.store.join_many(fives.as_flattened())?;
        let nine = |(&node, &five)| nine_of(self.store.quadrants(node), five);
        Ok(batch.iter().zip(fives.as_chunks().0).map(nine).collect())
    }

    /// The nine overlapping nodes of a single node.
    #[inline(always)]
    pub fn nine(&mut self, node: Node) -> Result<Nine, Full> {
        let five = self.store.join_all(self.five_between_quadrants(node))?;
        Ok(nine_of(self.store.quadrants(node), five))
    }

    /// What the five of a node's nine that are not its own quadrants are made of.
    #[inline(always)]
    fn five_between_quadrants(&self, node: Node) -> [Quadrants; 5] {
        let grid = self.store.sixteenths(node);
        let at = |x, y| four_at(&grid, x, y);
        [at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]
    }

    /// The middles of a node's nine overlapping nodes, with no time passed.
    pub fn nine_middles(&mut self, node: Node, level: u32) -> Result<Nine, Full> {
        let grid = self.store.sixteenths(node);
        let mut nine = Nine::default();
        for (at, middle) in nine.as_flattened_mut().iter_mut().enumerate() {
            *middle = self.store.middle(four_at(&grid, at % 3, at / 3), level - 2)?;
        }
        Ok(nine)
    }

    /// The future of a node that is made of four leaves.
    #[inline]
    pub fn base_case(
        &mut self,
        node: Node,
        generations: usize,
        populations: Option<&mut Populations>,
    ) -> Result<Node, Full> {
        self.kernel.advance(self.store, node, generations, populations, &mut self.untold_work)
    }

    /// The next `generations` of the union of two nodes that are each made of four two-state leaves.
    pub fn phases(&mut self, nodes: [Node; 2], generations: usize) -> Phases {
        let [first, second] =
            nodes.map(|node| self.store.quadrants(node).map(|leaf| self.store.bitmap(leaf)));
        let union =
            |at: usize| Bitmap(std::array::from_fn(|row| first[at].0[row] | second[at].0[row]));
        self.kernel.phases(&std::array::from_fn(union), generations)
    }

    /// Counts some work, and now and then looks for a reason to stop. `other_bytes` are held beside
    /// the memo.
    #[inline(always)]
    pub fn spend(&mut self, work: u64, other_bytes: impl FnOnce() -> u64) -> Result<(), Halt> {
        self.untold_work += work;
        if self.untold_work < self.next_check {
            return Ok(());
        }
        self.team.add_work(std::mem::take(&mut self.untold_work));
        self.next_check = WORK_PER_CHECK;
        self.team.check(other_bytes())
    }
}

impl Drop for Worker<'_, '_, '_> {
    fn drop(&mut self) {
        self.team.add_work(self.untold_work);
        // Nobody may wait for the claims of a worker that has panicked.
        if std::thread::panicking() {
            self.team.halt(Halt::Cancelled);
        }
    }
}

/// Whether `generations` is the furthest ahead that a node of `level` determines its middle.
fn is_full_leap(level: u32, generations: u64) -> bool {
    u128::from(generations) == 1 << (level - 2)
}

#[inline(always)]
fn nine_of([nw, ne, sw, se]: Quadrants, [north, west, middle, east, south]: [Node; 5]) -> Nine {
    [[nw, north, ne], [west, middle, east], [sw, south, se]]
}

/// What the four overlapping nodes that nine middles make are made of.
#[inline(always)]
pub(super) fn four_of(nine: &Nine) -> [Quadrants; 4] {
    [four_at(nine, 0, 0), four_at(nine, 1, 0), four_at(nine, 0, 1), four_at(nine, 1, 1)]
}
