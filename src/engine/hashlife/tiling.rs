//! A torus whose sides are powers of two, as the plane covered with copies of it.

use super::recursion::BASE_LEVEL;
use crate::HashMap;
use crate::model::cells::low_bits;
use crate::model::quadtree::{LEAF_LEVEL, Leaf, Node, Square, Store};
use crate::model::topology::Topology;

/// The logarithms of the sides.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    width: u32,
    height: u32,
}

impl Tiling {
    pub fn of(grid: &Topology) -> Option<Self> {
        let (width, height) = grid.plain_torus()?;
        (width.is_power_of_two() && height.is_power_of_two())
            .then(|| Self { width: width.ilog2(), height: height.ilog2() })
    }

    /// An empty square with the torus in its top-left corner.
    pub fn frame(self, grid: &Topology) -> Square {
        let level = self.width.max(self.height).max(BASE_LEVEL);
        Square { node: Node::EMPTY, level, corner: grid.extent().min.wide() }
    }

    /// The logarithm of the number of copies in a node of `level`.
    pub fn copies(self, level: u32) -> u32 {
        2 * level - self.width - self.height
    }

    /// Fills a node with copies of its top-left corner, or else blanks all but that corner.
    pub fn spread(self, store: &mut Store, root: Square, fill: bool) -> Node {
        self.spread_node(store, root.node, root.level, fill, &mut HashMap::default())
    }

    fn spread_node(
        self,
        store: &mut Store,
        node: Node,
        level: u32,
        fill: bool,
        known: &mut HashMap<Node, Node>,
    ) -> Node {
        if node.is_empty() || level <= self.width.min(self.height) {
            return node;
        }
        if level == LEAF_LEVEL {
            let (width, height) = (1 << self.width.min(level), 1 << self.height.min(level));
            let cells = *store.cells(node);
            let row = |y: usize| cells.row(y % height) & low_bits(width) as u16;
            return store.leaf(Leaf::from_rows(|y| match fill {
                true => (0..16).step_by(width as usize).fold(0, |bits, x| bits | row(y) << x),
                false if y < height => row(y),
                false => 0,
            }));
        }
        if let Some(&result) = known.get(&node) {
            return result;
        }
        let own = usize::from(level <= self.width) | usize::from(level <= self.height) << 1;
        let parts = store.quadrants(node);
        let parts = [0, 1, 2, 3].map(|at| match fill || at & own == at {
            true => self.spread_node(store, parts[at & own], level - 1, fill, known),
            false => Node::EMPTY,
        });
        let result = store.join(parts);
        known.insert(node, result);
        result
    }
}
