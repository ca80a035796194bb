//! Population and bounds, at a cost that follows the distinct nodes.

use super::{Leaf, Node, Square, Store};
use crate::HashMap;
use crate::error::{Error, Result};
use crate::model::cells::{bounds_of_rows, set_bits};
use crate::model::geometry::{Cell, Rect};

/// The top-left and bottom-right live cells' coordinates.
pub(crate) type Extent = [(i128, i128); 2];

/// What has been measured so far about the nodes of one store.
#[derive(Default)]
pub(crate) struct Measures {
    populations: HashMap<Node, u128>,
    extents: HashMap<Node, Option<Extent>>,
}

impl Measures {
    pub fn population(&mut self, store: &Store, node: Node) -> Result<u128> {
        match store.sum(node, &mut self.populations, &|leaf| leaf.population().into()) {
            u128::MAX => Err(Error::limit("the population is beyond the range of 128 bits")),
            population => Ok(population),
        }
    }

    pub fn extent(&mut self, store: &Store, square: Square) -> Option<Extent> {
        let Square { node, corner, .. } = square;
        let inner = if node.is_empty() {
            None
        } else if node.is_leaf() {
            bounds_of_rows(store.cells(node).rows()).map(|it| it.map(|(x, y)| (x.into(), y.into())))
        } else if let Some(&known) = self.extents.get(&node) {
            known
        } else {
            let parts = store.split(Square { corner: (0, 0), ..square });
            let extent = parts.into_iter().filter_map(|part| self.extent(store, part)).reduce(
                |[a, b], [c, d]| [(a.0.min(c.0), a.1.min(c.1)), (b.0.max(d.0), b.1.max(d.1))],
            );
            self.extents.insert(node, extent);
            extent
        };
        inner.map(|it| it.map(|(x, y)| (corner.0 + x, corner.1 + y)))
    }

    pub fn bounds(&mut self, store: &Store, square: Square) -> Result<Option<Rect>> {
        let Some([min, max]) = self.extent(store, square) else { return Ok(None) };
        Ok(Some(Rect { min: Cell::checked(min.0, min.1)?, max: Cell::checked(max.0, max.1)? }))
    }

    pub fn bytes(&self) -> usize {
        self.populations.allocation_size() + self.extents.allocation_size()
    }
}

impl Store {
    /// Adds up a quantity over every occurrence of every leaf, saturating.
    pub fn sum(
        &self,
        node: Node,
        known: &mut HashMap<Node, u128>,
        of: &impl Fn(&Leaf) -> u128,
    ) -> u128 {
        if node.is_empty() {
            0
        } else if node.is_leaf() {
            of(self.cells(node))
        } else if let Some(&sum) = known.get(&node) {
            sum
        } else {
            let parts = self.quadrants(node).map(|part| self.sum(part, known, of));
            let sum = parts.into_iter().fold(0, u128::saturating_add);
            known.insert(node, sum);
            sum
        }
    }

    /// Whether `test` holds for the coordinates of every live cell. It stops at the first that fails.
    pub fn all_cells(&self, square: Square, test: &impl Fn(i128, i128) -> bool) -> bool {
        let Square { node, corner: (left, top), .. } = square;
        if node.is_leaf() {
            self.cells(node)
                .rows()
                .zip(top..)
                .all(|(row, y)| set_bits(row).all(|x| test(left + x as i128, y)))
        } else {
            node.is_empty() || self.split(square).into_iter().all(|part| self.all_cells(part, test))
        }
    }

    /// The cells of `node` that are not in `other`, a node of the same level.
    pub fn difference(
        &mut self,
        node: Node,
        other: Node,
        known: &mut HashMap<(Node, Node), Node>,
    ) -> Node {
        if node == other || node.is_empty() {
            Node::EMPTY
        } else if other.is_empty() {
            node
        } else if node.is_leaf() {
            let (kept, removed) = (self.cells(node), self.cells(other));
            self.leaf(Leaf::from_rows(|y| kept.row(y) & !removed.row(y)))
        } else if let Some(&difference) = known.get(&(node, other)) {
            difference
        } else {
            let (kept, removed) = (self.quadrants(node), self.quadrants(other));
            let parts = std::array::from_fn(|at| self.difference(kept[at], removed[at], known));
            let difference = self.join(parts);
            known.insert((node, other), difference);
            difference
        }
    }
}
