//! The *flow* of a node: whether all its cells fly along a diagonal at c/4, which way, and on which lanes.
//!
//! A node flies south-east, say, if four generations move its cells one step that way, everywhere but in a
//! rim of four cells, which is all that its surroundings could have touched. The next four generations then
//! do the same within a rim of eight, and so on. So throughout its leap, every cell that could affect its
//! middle stays on a diagonal that had a cell in the first four generations.
//!
//! The nine overlapping nodes of a node cover all but its own rim, so its flow follows from theirs.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::super::base;
use super::super::recursion::Worker;
use super::super::store::Slab;
use super::super::team::Halt;
use super::leaves;
use crate::model::quadtree::Node;

/// The number of adjacent diagonals that make one lane.
pub(super) const LANE_WIDTH: u32 = 4;

/// Lanes are numbered from the node's corner, modulo this. Two that are far apart may thus be taken for one,
/// which costs only time.
pub(super) const LANES: u32 = 61;

/// The work of finding a flow, which is like that of a future.
const WORK_PER_FLOW: u64 = 3;

/// For each of the two diagonal axes, how far a glider that flies south along it moves to the east in four
/// generations.
pub(super) const EASTWARD: [i32; 2] = [1, -1];

/// A word for each axis. Its low bits are the lanes that are in use, and its top three are flags.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Flow(pub [u64; 2]);

impl Flow {
    /// The flag that the flow has been found.
    pub const KNOWN: u64 = 1 << 63;
    /// The flags that all the cells fly south along the axis, and that they fly north.
    pub const SOUTH: u64 = 1 << 62;
    pub const NORTH: u64 = 1 << 61;
    const EITHER_WAY: u64 = Self::SOUTH | Self::NORTH;
    const ALL_LANES: u64 = (1 << LANES) - 1;

    /// The flow of an empty node, which may be said to fly in any direction.
    const EMPTY: Self = Self([Self::KNOWN | Self::EITHER_WAY; 2]);

    /// Whether a node with the flow `south` flies south past one with the flow `north`, and never meets it.
    pub fn passes(south: Self, north: Self) -> bool {
        let passes = |south: u64, north: u64| {
            south & Self::SOUTH != 0
                && north & Self::NORTH != 0
                && south & north & Self::ALL_LANES == 0
        };
        passes(south.0[0], north.0[0]) || passes(south.0[1], north.0[1])
    }

    fn flies(self) -> bool {
        (self.0[0] | self.0[1]) & Self::EITHER_WAY != 0
    }

    /// Takes in the flow of a `part`, whose corner is `x` and `y` lanes' widths from this node's.
    fn include(&mut self, part: Self, [x, y]: [u32; 2]) {
        for ((own, part), shift) in self.0.iter_mut().zip(part.0).zip([x + LANES - y, x + y]) {
            let (lanes, shift) = (part & Self::ALL_LANES, shift % LANES);
            *own &= part | !Self::EITHER_WAY;
            *own |= (lanes << shift | lanes >> (LANES - shift)) & Self::ALL_LANES;
        }
    }
}

/// The flows that have been found, by the index of the branch. It is empty until pairs are used.
#[derive(Clone)]
pub(in crate::engine::hashlife) struct Flows(Slab<[u64; 2]>);

/// The same, as the threads of a leap share it.
pub(in crate::engine::hashlife) type FlowsView<'a> = &'a [[AtomicU64; 2]];

impl Flows {
    pub fn new() -> Self {
        Self(Slab::zeroed(0))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// A view with room for at least this many `branches`.
    pub fn view(&mut self, branches: usize) -> FlowsView<'_> {
        if self.0.len() < branches {
            let known = std::mem::replace(&mut self.0, Slab::zeroed(branches));
            self.0[..known.len()].copy_from_slice(&known);
            self.0[Node::EMPTY.branch_index()] = Flow::EMPTY.0;
        }
        self.0.as_atomic()
    }
}

impl Worker<'_, '_, '_> {
    /// The flow of each of the `nodes`.
    pub(super) fn flows(&mut self, nodes: &[Node], level: u32) -> Result<Vec<Flow>, Halt> {
        let table = self.team.flows;
        let recall = |node: &Node| {
            Flow(table[node.branch_index()].each_ref().map(|word| word.load(Relaxed)))
        };
        let flows = Vec::from_iter(nodes.iter().map(recall));
        let is_unknown = |(_, flow): &(&Node, &Flow)| flow.0[0] & flow.0[1] & Flow::KNOWN == 0;
        let mut unknown =
            Vec::from_iter(nodes.iter().zip(&flows).filter(is_unknown).map(|(&node, _)| node));
        if unknown.is_empty() {
            return Ok(flows);
        }
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(super::super::recursion::BATCH) {
            for (node, flow) in batch.iter().zip(self.find_flows(batch, level)?) {
                table[node.branch_index()]
                    .iter()
                    .zip(flow.0)
                    .for_each(|(word, own)| word.store(own, Relaxed));
            }
        }
        Ok(nodes.iter().map(recall).collect())
    }

    fn find_flows(&mut self, batch: &[Node], level: u32) -> Result<Vec<Flow>, Halt> {
        if level == base::LEVEL {
            self.spend(batch.len() as u64, || 0)?;
            self.store.fetch_quadrants(batch, level - 1);
            return Ok(batch
                .iter()
                .map(|&node| leaves::flow(&self.phases([node, Node::EMPTY], 4)))
                .collect());
        }
        // The distance between two of the nine overlapping nodes, in lanes.
        let step = ((1u128 << (level - 2)) / u128::from(LANE_WIDTH) % u128::from(LANES)) as u32;
        let combined = |parts: &[Flow], side: usize| {
            let mut flow = Flow::EMPTY;
            for (at, &part) in parts.iter().enumerate() {
                flow.include(
                    part,
                    [at % side, at / side].map(|at| (2 * at / (side - 1)) as u32 * step % LANES),
                );
            }
            flow
        };
        // Most nodes are ruled out by their quadrants, with no need to make the other five of the nine.
        let quadrants = Vec::from_iter(batch.iter().flat_map(|&node| self.store.quadrants(node)));
        let mut flows = Vec::from_iter(
            self.flows(&quadrants, level - 1)?.chunks(4).map(|four| combined(four, 2)),
        );
        let flying = Vec::from_iter(
            batch.iter().zip(&flows).filter(|(_, flow)| flow.flies()).map(|(&node, _)| node),
        );
        self.spend(flying.len() as u64 * WORK_PER_FLOW, || 0)?;
        let nines = self.nines(&flying)?;
        let nines = self.flows(nines.as_flattened().as_flattened(), level - 1)?;
        for (flow, nine) in flows.iter_mut().filter(|flow| flow.flies()).zip(nines.chunks(9)) {
            *flow = combined(nine, 3);
        }
        Ok(flows)
    }
}
