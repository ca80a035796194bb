//! The tables that hold a quadtree's nodes, each distinct one once.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::leaf::{Bitmap, Stack};
use super::node::{Node, Quadrants, Square};
use crate::HashMap;
use crate::model::cells::Alive;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// A list in which equal items have one index. The default item has index 0.
pub(crate) trait Table<Item>: Clone + Debug + Default {
    /// The index of `item`, which is added if it is new.
    fn intern(&mut self, item: Item) -> u32;

    fn get(&self, index: usize) -> &Item;

    /// The memory that the table holds, spare capacity included.
    fn bytes(&self) -> usize;
}

/// A choice of tables for a [`Store`]. HashLife has its own, which threads can share.
pub(crate) trait Storage: Clone + Debug + Default {
    type Bitmaps: Table<Bitmap>;
    type Stacks: Table<Stack>;
    type Branches: Table<Quadrants>;
}

/// The nodes of any number of quadtrees.
#[derive(Clone, Debug, Default)]
pub(crate) struct Store<S: Storage = Plain> {
    pub bitmaps: S::Bitmaps,
    pub stacks: S::Stacks,
    pub branches: S::Branches,
}

impl Store {
    /// An empty store with ordinary hash tables.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<S: Storage> Store<S> {
    /// The branch with these quadrants, which must be of one level.
    #[inline]
    pub fn join(&mut self, quadrants: Quadrants) -> Node {
        Node(self.branches.intern(quadrants))
    }

    #[inline]
    pub fn quadrants(&self, branch: Node) -> Quadrants {
        *self.branches.get(branch.branch_index())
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

    /// The leaf in which the cells of `bitmap` are in state 1, and the rest are dead.
    #[inline]
    pub fn two_state_leaf(&mut self, bitmap: Bitmap) -> Node {
        Node::of_bitmap(self.bitmaps.intern(bitmap))
    }

    /// The leaf whose number of bit planes is `planes`. `make` gives each plane from its index.
    #[inline]
    pub fn leaf(&mut self, planes: usize, make: impl Fn(&Self, usize) -> Bitmap) -> Node {
        let mut stack = Stack::default();
        for plane in 0..planes {
            stack.0[plane] = self.two_state_leaf(make(self, plane));
        }
        self.stacked(stack)
    }

    /// Returns the leaf whose bit planes are the two-state leaves in `stack`.
    #[inline]
    pub(super) fn stacked(&mut self, stack: Stack) -> Node {
        if stack.planes() == 1 { stack.0[0] } else { Node::of_stack(self.stacks.intern(stack)) }
    }

    /// The planes of a leaf, each as a two-state leaf.
    #[inline]
    pub fn stack(&self, leaf: Node) -> Stack {
        if leaf.is_stack() { *self.stacks.get(leaf.leaf_index()) } else { Stack::of_one(leaf) }
    }

    /// The number of a leaf's planes, up to the last that is not empty. It is at least 1.
    #[inline]
    pub fn planes(&self, leaf: Node) -> usize {
        if leaf.is_stack() { self.stack(leaf).planes() } else { 1 }
    }

    /// One plane of a leaf. Those beyond its last are empty.
    #[inline]
    pub fn plane(&self, leaf: Node, plane: usize) -> &Bitmap {
        let bitmap = match (leaf.is_stack(), plane) {
            (true, _) => self.stacks.get(leaf.leaf_index()).0[plane],
            (false, 0) => leaf,
            (false, _) => Node::EMPTY,
        };
        self.bitmaps.get(bitmap.leaf_index())
    }

    /// The cells of a leaf that are not dead, whatever their states.
    #[inline]
    pub fn occupied(&self, leaf: Node) -> &Bitmap {
        self.plane(leaf, 0)
    }

    /// The cells of a leaf that are `alive`.
    pub fn alive(&self, leaf: Node, alive: Alive) -> Bitmap {
        let planes = (1..self.planes(leaf)).take(alive.excluding_planes());
        let higher = |y| planes.clone().fold(0, |any, at| any | self.plane(leaf, at).row(y));
        Bitmap::from_rows(|y| self.occupied(leaf).row(y) & !higher(y))
    }

    /// The state of the cell in column `x` and row `y` of a leaf.
    pub fn state(&self, leaf: Node, x: usize, y: usize) -> u8 {
        let bit = |plane: usize| (self.plane(leaf, plane).row(y) >> x & 1) as u8;
        (1..self.planes(leaf)).fold(bit(0), |state, plane| state + (bit(plane) << (plane - 1)))
    }

    /// The memory that the store holds, spare capacity included.
    pub fn bytes(&self) -> usize {
        self.bitmaps.bytes() + self.stacks.bytes() + self.branches.bytes()
    }

    /// Checks that there is room to go on using the store: one of its tables may double, or a walk
    /// may keep a larger table of what it has found for each node.
    pub fn check_room(&self, limits: &Limits) -> Result<()> {
        limits.check_copies("the quadtree", self.bytes() as u128, 5)
    }

    /// As [`Self::check_room`], while a walk keeps the nodes that it has made in `known`. When that
    /// table grows, it and its successor of twice the size are both in memory.
    pub(super) fn check_room_beside<Key>(
        &self,
        known: &HashMap<Key, Node>,
        limits: &Limits,
    ) -> Result<()>
    where
        Key: Eq + Hash,
    {
        self.check_room(&limits.less(3 * known.allocation_size() as u128))
    }
}

/// Ordinary hash tables, for a tree that is stored or worked on by one thread.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plain;

impl Storage for Plain {
    type Bitmaps = PlainTable<Bitmap>;
    type Stacks = PlainTable<Stack>;
    type Branches = PlainTable<Quadrants>;
}

#[derive(Clone, Debug)]
pub(crate) struct PlainTable<Item> {
    items: Vec<Item>,
    /// The index of each item but the first, under that item's hash.
    indices: HashTable<u32>,
}

impl<Item: Default> Default for PlainTable<Item> {
    fn default() -> Self {
        Self { items: vec![Item::default()], indices: HashTable::new() }
    }
}

impl<Item: Copy + Debug + Default + Eq + Hash> Table<Item> for PlainTable<Item> {
    #[inline]
    fn intern(&mut self, item: Item) -> u32 {
        let Self { items, indices } = self;
        if item == Item::default() {
            return 0;
        }
        let is_item = |&index: &u32| items[index as usize] == item;
        let hash_at = |&index: &u32| FxBuildHasher.hash_one(items[index as usize]);
        let entry = indices.entry(FxBuildHasher.hash_one(item), is_item, hash_at);
        let add = || {
            items.push(item);
            items.len() as u32 - 1
        };
        *entry.or_insert_with(add).get()
    }

    #[inline]
    fn get(&self, index: usize) -> &Item {
        &self.items[index]
    }

    fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<Item>() + self.indices.allocation_size()
    }
}
