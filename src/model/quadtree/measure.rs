//! Finds a quadtree's population and bounds. The cost depends on the number of distinct nodes, not
//! of cells.

use super::leaf::Bitmap;
use super::node::{LEAF_LEVEL, Node, Square};
use super::store::{Storage, Store};
use crate::HashMap;
use crate::model::cells::{bounds_of_rows, set_bits};
use crate::model::geometry::{Cell, Rect};
use crate::support::error::{Error, Result};

/// The top-left and the bottom-right corner of a box, in coordinates that cannot overflow.
pub(crate) type Extent = [(i128, i128); 2];

/// The populations counted so far of the nodes of one store.
#[derive(Clone, Default)]
pub(crate) struct Populations(HashMap<Node, u128>);

impl Populations {
    /// The number of cells of `node` that are not dead.
    pub fn of(&mut self, store: &Store<impl Storage>, node: Node) -> Result<u128> {
        checked(store.sum(node, &mut self.0, &mut |leaf| store.occupied(leaf).population().into()))
    }

    /// The population of `node`, and the most planes that any of its leaves has.
    pub(super) fn with_planes(store: &Store, node: Node) -> Result<(u128, usize)> {
        let mut planes = 1;
        let population = store.sum(node, &mut HashMap::default(), &mut |leaf| {
            planes = planes.max(store.planes(leaf));
            store.occupied(leaf).population().into()
        });
        Ok((checked(population)?, planes))
    }

    pub fn bytes(&self) -> usize {
        self.0.allocation_size()
    }
}

/// Refuses a population that has saturated.
fn checked(population: u128) -> Result<u128> {
    match population {
        u128::MAX => Err(Error::too_large("the population is beyond the range of 128 bits")),
        _ => Ok(population),
    }
}

impl<S: Storage> Store<S> {
    /// The box round the cells of `square`, which may reach beyond the range of coordinates.
    pub fn extent(&self, square: Square) -> Option<Extent> {
        let (left, top) = square.corner;
        let corner =
            |end| Some((left + self.edge(square, 0, end)?, top + self.edge(square, 1, end)?));
        Some([corner(0)?, corner(1)?])
    }

    /// The box round the cells of `square`, or an error if it is beyond the range of coordinates.
    pub fn bounds(&self, square: Square) -> Result<Option<Rect>> {
        let Some([min, max]) = self.extent(square) else { return Ok(None) };
        Ok(Some(Rect { min: Cell::checked(min.0, min.1)?, max: Cell::checked(max.0, max.1)? }))
    }

    /// How far one edge of the cells' box is from the square's corner. `axis` is 0 for a column and
    /// 1 for a row, and `end` is 0 for the first and 1 for the last.
    ///
    /// At each level, only the outermost strip of nodes that has a cell is followed.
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
        let overlaid = Bitmap::from_rows(|y| {
            strip.iter().fold(0, |row, &leaf| row | self.occupied(leaf).row(y))
        });
        let (x, y) = bounds_of_rows(overlaid.rows())?[end];
        Some(offset + i128::from([x, y][axis]))
    }

    /// Adds up a quantity `of` each leaf, once for each place where the leaf stands. The sum
    /// saturates, and `known` holds the sums of the branches that have been visited.
    pub fn sum(
        &self,
        node: Node,
        known: &mut HashMap<Node, u128>,
        of: &mut impl FnMut(Node) -> u128,
    ) -> u128 {
        if node.is_empty() {
            0
        } else if node.is_leaf() {
            of(node)
        } else if let Some(&sum) = known.get(&node) {
            sum
        } else {
            let parts = self.quadrants(node).map(|part| self.sum(part, known, of));
            let sum = parts.into_iter().fold(0, u128::saturating_add);
            known.insert(node, sum);
            sum
        }
    }

    /// Whether `test` holds for the x, the y and the state of every cell that is not dead. It stops
    /// at the first that fails.
    pub fn all_cells(&self, square: Square, test: &impl Fn(i128, i128, u8) -> bool) -> bool {
        let Square { node, corner: (left, top), .. } = square;
        if node.is_leaf() {
            let holds = |x: usize, y: usize| {
                test(left + x as i128, top + y as i128, self.state(node, x, y))
            };
            self.occupied(node)
                .rows()
                .enumerate()
                .all(|(y, row)| set_bits(row).all(|x| holds(x, y)))
        } else {
            node.is_empty() || self.split(square).into_iter().all(|part| self.all_cells(part, test))
        }
    }
}
