//! Quadtrees of interned nodes, shared by the macrocell format and by HashLife.
//!
//! A node of level `k` is a square of side 2^k. Equal squares are one node, so a pattern that
//! repeats itself is small however many cells it has. A [`Store`] owns nodes; a [`Tree`] is one
//! finished root, placed on the plane.

mod algebra;
mod build;
mod interner;
mod leaf;
mod measure;
mod reshape;
mod slab;
mod tree;
mod view;

use bytemuck::{Pod, Zeroable};

pub(crate) use interner::Full;
use interner::{Interner, Item, mix};
pub(crate) use leaf::Leaf;
pub(crate) use measure::Populations;
pub(crate) use reshape::four_at;
pub(crate) use tree::Tree;
pub(crate) use view::StoreView;

use crate::error::Result;
use crate::limits::Limits;

pub(crate) const LEAF_LEVEL: u32 = 4;

/// A square in a store. Its level is known to whoever holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Node(u32);

impl Node {
    /// The empty square, of every level.
    pub const EMPTY: Self = Self(0);
    /// A value that no node has, for a cache to hold until it knows one.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// Another, for while a thread is working it out.
    pub const CLAIMED: Self = Self(u32::MAX - 1);
    const LEAF_FLAG: u32 = 1 << 31;

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn is_known(self) -> bool {
        self < Self::CLAIMED
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_FLAG != 0
    }

    fn of_leaf(index: u32) -> Self {
        if index == 0 { Self::EMPTY } else { Self(index | Self::LEAF_FLAG) }
    }

    fn index(self) -> usize {
        (self.0 & !Self::LEAF_FLAG) as usize
    }
}

/// North-west, north-east, south-west and south-east.
pub(crate) type Quadrants = [Node; 4];

/// What HashLife knows of a branch. It is kept beside the branch, to share its cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LeapCache {
    /// The middle after a full leap, or [`Node::UNKNOWN`] or [`Node::CLAIMED`].
    pub result: Node,
    /// Where its quadrants' curves are, or 0.
    pub curves: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(8))]
struct Branch {
    quadrants: Quadrants,
    cache: LeapCache,
}

impl Branch {
    #[inline(always)]
    fn new(quadrants: Quadrants) -> Self {
        Self { quadrants, cache: LeapCache { result: Node::UNKNOWN, curves: 0 } }
    }

    #[inline(always)]
    fn words(&self) -> [u64; 2] {
        bytemuck::cast(self.quadrants)
    }
}

impl Item for Branch {
    #[inline(always)]
    fn hash(&self) -> u64 {
        mix(self.words()[0], self.words()[1])
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        let ([a, b], [c, d]) = (self.words(), other.words());
        (a ^ c) | (b ^ d) == 0
    }
}

/// A node with its level, and the place of its top-left corner on the plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub node: Node,
    pub level: u32,
    pub corner: (i128, i128),
}

impl Square {
    pub fn side(&self) -> i128 {
        1 << self.level
    }
}

/// Interned nodes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    leaves: Interner<Leaf, 4>,
    branches: Interner<Branch, 3>,
}

impl Store {
    /// The most that a store can be trusted to hold before its indices run out.
    pub const MOST_BYTES: u64 = 32 << 30;

    #[inline]
    pub fn leaf(&mut self, leaf: Leaf) -> Node {
        Node::of_leaf(self.leaves.intern(leaf))
    }

    #[inline]
    pub fn join(&mut self, quadrants: Quadrants) -> Node {
        Node(self.branches.intern(Branch::new(quadrants)))
    }

    #[inline]
    pub fn cells(&self, leaf: Node) -> &Leaf {
        &self.leaves.items[leaf.index()]
    }

    #[inline]
    pub fn quadrants(&self, branch: Node) -> Quadrants {
        self.branches.items[branch.index()].quadrants
    }

    /// The bytes held, spare capacity included.
    pub fn bytes(&self) -> usize {
        self.leaves.bytes() + self.branches.bytes()
    }

    /// Checks that there is room to use the store: a table may double, or a walk may keep a
    /// larger table of what it has found for each node.
    pub fn check_room(&self, limits: &Limits) -> Result<()> {
        limits.check_copies("the quadtree", self.bytes() as u128, 5)
    }

    /// The four quarters of a branch, each in its place.
    pub fn split(&self, square: Square) -> [Square; 4] {
        let quadrants = self.quadrants(square.node);
        let half = square.side() / 2;
        std::array::from_fn(|at| Square {
            node: quadrants[at],
            level: square.level - 1,
            corner: (
                square.corner.0 + half * (at as i128 % 2),
                square.corner.1 + half * (at as i128 / 2),
            ),
        })
    }
}
