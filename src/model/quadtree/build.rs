//! Putting cells into a store: from a flat set, or from another store.

use super::{LEAF_LEVEL, Leaf, Node, Quadrants, Square, Store};
use crate::HashMap;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::CellSet;
use crate::model::geometry::Rect;

impl Square {
    pub fn overlaps(&self, Rect { min, max }: Rect) -> bool {
        let along = |start: i128, low: i64, high: i64| {
            start <= high.into() && start + self.side() > low.into()
        };
        along(self.corner.0, min.x, max.x) && along(self.corner.1, min.y, max.y)
    }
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
}

impl Store {
    /// Fills `frame`, which must hold all of `cells`.
    pub fn square_of(&mut self, cells: &CellSet, frame: Square, limits: &Limits) -> Result<Square> {
        let mut leaves: HashMap<(i128, i128), Leaf> = HashMap::default();
        for word in cells.unordered_words() {
            let (x, y) = word.start.wide();
            let (x, y) = (x - frame.corner.0, y - frame.corner.1);
            let bits = u128::from(word.bits) << (x & 15);
            for (column, piece) in (0..5).map(|at| ((x >> 4) + at, (bits >> (16 * at)) as u16)) {
                if piece != 0 {
                    leaves.entry((column, y >> 4)).or_default().add((y & 15) as usize, piece);
                }
            }
            limits.check_copies("the quadtree", leaves.allocation_size() as u128, 3)?;
        }
        // No later layer is larger than this one, which is held twice, and in a table that grows.
        let limits = limits.less(3 * leaves.allocation_size() as u128);
        let mut layer = Vec::with_capacity(leaves.len());
        for (at, leaf) in leaves {
            layer.push((at, self.leaf(leaf)));
            self.check_room(&limits)?;
        }
        for _ in LEAF_LEVEL..frame.level {
            limits.check_cancel()?;
            let mut parents: HashMap<(i128, i128), Quadrants> = HashMap::default();
            for ((x, y), node) in layer.drain(..) {
                parents.entry((x >> 1, y >> 1)).or_default()[(2 * (y & 1) + (x & 1)) as usize] =
                    node;
            }
            for (at, quadrants) in parents {
                layer.push((at, self.join(quadrants)));
                self.check_room(&limits)?;
            }
        }
        Ok(Square { node: layer.first().map_or(Node::EMPTY, |&(_, root)| root), ..frame })
    }

    /// The square with the cell at `x`,`y` inverted. It must hold that place.
    pub fn toggled(&mut self, square: Square, (x, y): (i128, i128)) -> Node {
        let (across, down) = (x - square.corner.0, y - square.corner.1);
        if square.level == LEAF_LEVEL {
            let leaf = self.cells(square.node);
            let change = |row: usize| u16::from(row as i128 == down) << across;
            return self.leaf(Leaf::from_rows(|row| leaf.row(row) ^ change(row)));
        }
        let at = (2 * (down >> (square.level - 1)) + (across >> (square.level - 1))) as usize;
        let mut quadrants = self.quadrants(square.node);
        quadrants[at] = self.toggled(self.split(square)[at], (x, y));
        self.join(quadrants)
    }

    /// Copies a square of another store into this one, without its caches.
    pub fn copy(&mut self, from: &Store, square: Square) -> Square {
        let node =
            self.rebuild(from, square.node, &mut HashMap::default(), &|&leaf| leaf, [0, 1, 2, 3]);
        Square { node, ..square }
    }

    /// Copies a node of another store, changing each leaf and moving quadrant `n` to `places[n]`.
    pub(super) fn rebuild(
        &mut self,
        from: &Store,
        node: Node,
        known: &mut HashMap<Node, Node>,
        change: &impl Fn(&Leaf) -> Leaf,
        places: [usize; 4],
    ) -> Node {
        if node.is_empty() {
            return node;
        }
        if let Some(&copy) = known.get(&node) {
            return copy;
        }
        let copy = if node.is_leaf() {
            self.leaf(change(from.cells(node)))
        } else {
            let mut quadrants = Quadrants::default();
            for (part, place) in from.quadrants(node).into_iter().zip(places) {
                quadrants[place] = self.rebuild(from, part, known, change, places);
            }
            self.join(quadrants)
        };
        known.insert(node, copy);
        copy
    }
}
