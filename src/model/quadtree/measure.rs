//! Population and bounds, at a cost that follows the distinct nodes.

use super::{LEAF_LEVEL, Leaf, Node, Square, Store};
use crate::HashMap;
use crate::error::{Error, Result};
use crate::model::cells::{bounds_of_rows, set_bits};
use crate::model::geometry::{Cell, Rect};

/// The top-left and bottom-right live cells' coordinates.
pub(crate) type Extent = [(i128, i128); 2];

/// The populations counted so far of the nodes of one store.
#[derive(Clone, Default)]
pub(crate) struct Populations(HashMap<Node, u128>);

impl Populations {
    pub fn of(&mut self, store: &Store, node: Node) -> Result<u128> {
        match store.sum(node, &mut self.0, &|leaf| leaf.population().into()) {
            u128::MAX => Err(Error::too_large("the population is beyond the range of 128 bits")),
            population => Ok(population),
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.allocation_size()
    }
}

impl Store {
    pub fn extent(&self, square: Square) -> Option<Extent> {
        let (left, top) = square.corner;
        let corner =
            |end| Some((left + self.edge(square, 0, end)?, top + self.edge(square, 1, end)?));
        Some([corner(0)?, corner(1)?])
    }

    pub fn bounds(&self, square: Square) -> Result<Option<Rect>> {
        let Some([min, max]) = self.extent(square) else { return Ok(None) };
        Ok(Some(Rect { min: Cell::checked(min.0, min.1)?, max: Cell::checked(max.0, max.1)? }))
    }

    /// How far from a square's corner its first (`end` 0) or last (1) live column (`axis` 0) or row
    /// (1) is. At each level, only the nodes of the outermost strip that has any are followed.
    fn edge(&self, square: Square, axis: usize, end: usize) -> Option<i128> {
        let mut strip = vec![square.node];
        let mut offset = 0;
        for level in (LEAF_LEVEL..square.level).rev() {
            let narrowed = |half: usize| {
                let places = [0, 1].map(|along| half << axis | along << (1 - axis));
                let nodes =
                    strip.iter().flat_map(|&node| places.map(|at| self.quadrants(node)[at]));
                let nodes: Vec<Node> = nodes.filter(|node| !node.is_empty()).collect();
                (!nodes.is_empty()).then_some((half, nodes))
            };
            let (half, nodes) = narrowed(end).or_else(|| narrowed(1 - end))?;
            offset += (half as i128) << level;
            strip = nodes;
            strip.sort_unstable();
            strip.dedup();
        }
        let overlaid =
            Leaf::from_rows(|y| strip.iter().fold(0, |row, &leaf| row | self.cells(leaf).row(y)));
        let (x, y) = bounds_of_rows(overlaid.rows())?[end];
        Some(offset + i128::from([x, y][axis]))
    }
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

    /// Whether `test` holds for the coordinates of every live cell. It stops at the first that
    /// fails.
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
}
