//! Gosper's recursion: the future of a node's middle, remembered.
//!
//! Nothing outside a node of level `k` can reach its middle within 2^(k-2) generations, its *full
//! leap*. The node holds nine overlapping nodes of the level below. Their futures make four more,
//! whose futures make the answer.
//!
//! Each of those steps waits for memory, and the next depends on it. So the recursion is over
//! batches of nodes of one level, which go through each step together and wait for it only once.

use std::sync::Arc;

use super::base::{self, Populations};
use crate::HashMap;
use crate::engine::World;
use crate::engine::circuit::{AnyCircuit, specialise};
use crate::model::quadtree::{LEAF_LEVEL, Node, Quadrants, Store, four_at};

pub(super) const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

/// The most nodes that are worked on together.
const BATCH: usize = 256;

/// What one future costs, in steps of a tile. It is mostly spent waiting for memory.
const WORK_PER_FUTURE: u64 = 5;

/// The nine overlapping nodes, one level down, that a node holds.
pub(super) type Nine = [[Node; 3]; 3];

/// Why a leap was given up. What it had worked out stays in the memo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Halt {
    Cancelled,
    OutOfMemory,
    OutOfWork,
}

#[derive(Clone)]
pub(super) struct Memo {
    pub world: Arc<World>,
    pub store: Store,
    /// The middles of nodes after less than a full leap, by the number of generations.
    short: HashMap<(Node, u64), Node>,
    circuit: AnyCircuit,
    /// What the futures that were worked out, rather than remembered, have cost.
    pub work: u64,
    next_check: u64,
    /// What ends the leap under way.
    pub most_work: u64,
    pub most_bytes: u64,
    pub can_be_cancelled: bool,
}

impl Memo {
    pub fn new(world: &Arc<World>) -> Self {
        Self {
            world: world.clone(),
            store: Store::default(),
            short: HashMap::default(),
            circuit: world.circuit.clone(),
            work: 0,
            next_check: 0,
            most_work: u64::MAX,
            most_bytes: u64::MAX,
            can_be_cancelled: true,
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

    /// Replaces each node by its middle after `generations`, which is at most its full leap.
    pub fn advance(
        &mut self,
        nodes: &mut [Node],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        let is_full = u128::from(generations) == 1 << (level - 2);
        let recall = |memo: &Self, nodes: &[Node]| match is_full {
            true => memo.store.results(nodes),
            false => nodes.iter().map(|&node| memo.recall_short(node, generations)).collect(),
        };
        let known = recall(self, nodes);
        let mut unknown = Vec::with_capacity(nodes.len());
        for (node, &result) in nodes.iter().zip(&known) {
            // Which nodes are new is a coin toss, so this has no branch on it.
            unknown.push(*node);
            unknown.truncate(unknown.len() - usize::from(result != Node::UNKNOWN));
        }
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(BATCH) {
            for (&node, result) in batch.iter().zip(self.work_out(batch, level, generations)?) {
                if is_full {
                    self.store.cache(node).result = result;
                } else {
                    self.short.insert((node, generations), result);
                }
            }
        }
        nodes.copy_from_slice(&if unknown.is_empty() { known } else { recall(self, nodes) });
        Ok(())
    }

    fn recall_short(&self, node: Node, generations: u64) -> Node {
        if node.is_empty() {
            node
        } else {
            *self.short.get(&(node, generations)).unwrap_or(&Node::UNKNOWN)
        }
    }

    fn work_out(
        &mut self,
        batch: &[Node],
        level: u32,
        generations: u64,
    ) -> Result<Vec<Node>, Halt> {
        self.spend(batch.len() as u64 * WORK_PER_FUTURE, || 0)?;
        if level == BASE_LEVEL {
            let future = |&node| self.base_case(node, generations as usize, None);
            return Ok(batch.iter().map(future).collect());
        }
        let (nines, rest) = match u128::from(generations).checked_sub(1 << (level - 3)) {
            Some(rest @ 1..) => {
                let mut nines = self.nines(batch);
                let parts = nines.as_flattened_mut().as_flattened_mut();
                self.advance(parts, level - 1, generations - rest as u64)?;
                (nines, rest as u64)
            }
            _ => (batch.iter().map(|&node| self.nine_middles(node, level)).collect(), generations),
        };
        let fours: Vec<_> = nines.iter().map(four_of).collect();
        let mut fours = self.store.join_many(fours.as_flattened());
        self.advance(&mut fours, level - 1, rest)?;
        Ok(self.store.join_many(fours.as_chunks().0))
    }

    fn nines(&mut self, batch: &[Node]) -> Vec<Nine> {
        let fives: Vec<_> = batch.iter().map(|&node| self.five_between_quadrants(node)).collect();
        let fives = self.store.join_many(fives.as_flattened());
        let nine = |(&node, &five)| nine_of(self.store.quadrants(node), five);
        batch.iter().zip(fives.as_chunks().0).map(nine).collect()
    }

    /// The nine of a single node.
    #[inline(always)]
    pub fn nine(&mut self, node: Node) -> Nine {
        let five = self.store.join_all(self.five_between_quadrants(node));
        nine_of(self.store.quadrants(node), five)
    }

    #[inline(always)]
    fn five_between_quadrants(&self, node: Node) -> [Quadrants; 5] {
        let grid = self.store.sixteenths(self.store.quadrants(node));
        let at = |x, y| four_at(&grid, x, y);
        [at(1, 0), at(0, 1), at(1, 1), at(2, 1), at(1, 2)]
    }

    /// The middles of the nine, with no time passed.
    pub fn nine_middles(&mut self, node: Node, level: u32) -> Nine {
        let grid = self.store.sixteenths(self.store.quadrants(node));
        [0, 1, 2].map(|y| [0, 1, 2].map(|x| self.store.middle(four_at(&grid, x, y), level - 2)))
    }

    pub fn base_case(
        &mut self,
        node: Node,
        generations: usize,
        populations: Option<&mut Populations>,
    ) -> Node {
        let leaves = self.store.quadrants(node).map(|leaf| self.store.cells(leaf));
        let middle = specialise!(self.world.simd, &mut self.circuit, |simd, circuit| {
            base::advance(simd, circuit, leaves, generations, populations)
        });
        self.store.leaf(middle)
    }

    /// Counts some work, and now and then looks for a reason to stop. `other_bytes` are held beside
    /// the memo.
    #[inline(always)]
    pub fn spend(&mut self, work: u64, other_bytes: impl FnOnce() -> u64) -> Result<(), Halt> {
        self.work += work;
        if self.work >= self.next_check { self.check(other_bytes()) } else { Ok(()) }
    }

    fn check(&mut self, other_bytes: u64) -> Result<(), Halt> {
        self.next_check = self.work + 64 * WORK_PER_FUTURE;
        if self.can_be_cancelled && self.world.limits.is_cancelled() {
            Err(Halt::Cancelled)
        } else if self.bytes() + other_bytes > self.most_bytes {
            Err(Halt::OutOfMemory)
        } else if self.work > self.most_work {
            Err(Halt::OutOfWork)
        } else {
            Ok(())
        }
    }
}

#[inline(always)]
fn nine_of([nw, ne, sw, se]: Quadrants, [north, west, middle, east, south]: [Node; 5]) -> Nine {
    [[nw, north, ne], [west, middle, east], [sw, south, se]]
}

#[inline(always)]
pub(super) fn four_of(nine: &Nine) -> [Quadrants; 4] {
    [four_at(nine, 0, 0), four_at(nine, 1, 0), four_at(nine, 0, 1), four_at(nine, 1, 1)]
}
