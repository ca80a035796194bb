//! References to the squares of a quadtree, and their places on the plane.

use bytemuck::{Pod, Zeroable};

use crate::model::geometry::Rect;

/// The level of a leaf, which is 2^4 cells wide.
pub(crate) const LEAF_LEVEL: u32 = 4;

/// A reference to a square in a store. Equal squares of one store have equal references.
///
/// The top bits tell which of the store's tables the rest is an index into. A node does not know
/// its own level: whoever holds it must.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Node(pub u32);

impl Node {
    /// The empty square, of every level. Index 0 of each table holds its empty item.
    pub const EMPTY: Self = Self(0);
    const BITMAP: u32 = 0b10 << 30;
    const STACK: u32 = 0b11 << 30;

    pub fn of_bitmap(index: u32) -> Self {
        if index == 0 { Self::EMPTY } else { Self(index | Self::BITMAP) }
    }

    /// The node for the stack at `index`, which must not be 0, since a stack is never empty.
    pub fn of_stack(index: u32) -> Self {
        Self(index | Self::STACK)
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether this is a leaf that has a cell. The empty node is neither a leaf nor a branch.
    pub fn is_leaf(self) -> bool {
        self.0 >= Self::BITMAP
    }

    /// Whether this is a leaf that has a cell in a state above 1.
    pub fn is_stack(self) -> bool {
        self.0 >= Self::STACK
    }

    pub fn branch_index(self) -> usize {
        self.0 as usize
    }

    /// The index of a bitmap or of a stack, each in its own table.
    pub fn leaf_index(self) -> usize {
        (self.0 & !Self::STACK) as usize
    }
}

/// The four quarters of a branch: north-west, north-east, south-west and south-east.
pub(crate) type Quadrants = [Node; 4];

/// A node with its level, and the place of its top-left corner on the plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub node: Node,
    pub level: u32,
    pub corner: (i128, i128),
}

impl Square {
    /// The smallest empty square that holds `bounds` and is centred as a macrocell file's root is,
    /// with its south-east quadrant starting at 0,1.
    pub fn around(bounds: Option<Rect>) -> Self {
        let reach = bounds.map_or(0, |Rect { min, max }| {
            let ((left, top), (right, bottom)) = (min.wide(), max.wide());
            (-left).max(1 - top).max(right + 1).max(bottom)
        });
        let half = (reach.max(1 << LEAF_LEVEL) as u128).next_power_of_two() as i128;
        Self { node: Node::EMPTY, level: half.ilog2() + 1, corner: (-half, 1 - half) }
    }

    pub fn side(&self) -> i128 {
        1 << self.level
    }

    pub fn overlaps(&self, Rect { min, max }: Rect) -> bool {
        let along = |start: i128, low: i64, high: i64| {
            start <= high.into() && start + self.side() > low.into()
        };
        along(self.corner.0, min.x, max.x) && along(self.corner.1, min.y, max.y)
    }
}
