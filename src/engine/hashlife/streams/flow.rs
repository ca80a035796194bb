//! The *flow* of a node: whether all its cells fly along a diagonal at c/4, which way, and on which lanes.
//!
//! A node flies south-east, say, if four generations move its cells one step that way, everywhere but in a
//! rim of four cells, which is all that its surroundings could have touched. The next four generations then
//! do the same within a rim of eight, and so on. So throughout its leap, every cell that could affect its
//! middle stays on a diagonal that had a cell in the first four generations.
//!
//! The nine overlapping nodes of a node cover all but its own rim, so its flow follows from theirs.

use std::sync::atomic::AtomicU64;

use super::super::store::Slab;
use crate::model::quadtree::Node;

/// The number of adjacent diagonals that make one lane.
pub(super) const LANE_WIDTH: u32 = 4;

/// Lanes are numbered from the node's corner, modulo this. Two that are far apart may thus be taken for one,
/// which costs only time.
pub(super) const LANES: u32 = 61;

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
    pub const EMPTY: Self = Self([Self::KNOWN | Self::EITHER_WAY; 2]);

    /// Whether a node with the flow `south` flies south past one with the flow `north`, and never meets it.
    pub fn passes(south: Self, north: Self) -> bool {
        let passes = |south: u64, north: u64| {
            south & Self::SOUTH != 0
                && north & Self::NORTH != 0
                && south & north & Self::ALL_LANES == 0
        };
        passes(south.0[0], north.0[0]) || passes(south.0[1], north.0[1])
    }

    pub fn flies(self) -> bool {
        (self.0[0] | self.0[1]) & Self::EITHER_WAY != 0
    }

    /// Takes in the flow of a `part`, whose corner is `x` and `y` lanes' widths from this node's.
    pub fn include(&mut self, part: Self, [x, y]: [u32; 2]) {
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
