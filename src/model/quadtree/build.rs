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
        let levels = (frame.level - LEAF_LEVEL) as usize;
        let mut builder = Builder {
            store: self,
            limits,
            bands: vec![Band::default(); levels],
            root: Node::EMPTY,
        };
        let mut pieces: Band<(usize, u16)> = Band::default();
        for word in cells.words() {
            let (x, y) = word.start.wide();
            let (x, y) = (x - frame.corner.0, y - frame.corner.1);
            if y >> 4 != pieces.row {
                builder.add_leaves(std::mem::replace(&mut pieces, Band::at(y >> 4)))?;
            }
            let bits = u128::from(word.bits) << (x & 15);
            let spread =
                (0..5).map(|at| ((x >> 4) + at, ((y & 15) as usize, (bits >> (16 * at)) as u16)));
            pieces.parts.extend(spread.filter(|&(_, (_, piece))| piece != 0));
            limits.check_copies("the quadtree", size_of_val(&pieces.parts[..]) as u128, 8)?;
        }
        builder.add_leaves(pieces)?;
        (0..levels).try_for_each(|level| builder.finish_band(level, 0))?;
        Ok(Square { node: builder.root, ..frame })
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

/// The parts of one row of squares, each with the column of its square.
#[derive(Clone, Default)]
struct Band<Part> {
    row: i128,
    parts: Vec<(i128, Part)>,
}

impl<Part> Band<Part> {
    fn at(row: i128) -> Self {
        Self { row, parts: Vec::new() }
    }

    fn squares(&mut self) -> impl Iterator<Item = &[(i128, Part)]> {
        self.parts.sort_by_key(|&(column, _)| column);
        self.parts.chunk_by(|a, b| a.0 == b.0)
    }
}

/// Builds a tree from the top of the pattern down, holding only one band of each level.
struct Builder<'a> {
    store: &'a mut Store,
    limits: &'a Limits,
    /// For each level of branches from the lowest, the quadrants so far and their places.
    bands: Vec<Band<(usize, Node)>>,
    root: Node,
}

impl Builder<'_> {
    /// From rows of sixteen cells and their places.
    fn add_leaves(&mut self, mut band: Band<(usize, u16)>) -> Result<()> {
        self.limits.check_cancel()?;
        let row = band.row;
        band.squares().try_for_each(|pieces| {
            let mut leaf = Leaf::default();
            pieces.iter().for_each(|&(_, (y, piece))| leaf.add(y, piece));
            let node = self.store.leaf(leaf);
            self.add(0, (pieces[0].0, row), node)
        })
    }

    /// Takes the node in column `x` of row `y` as a quadrant of a branch of `level`.
    fn add(&mut self, level: usize, (x, y): (i128, i128), node: Node) -> Result<()> {
        self.store.check_room(self.limits)?;
        if level == self.bands.len() {
            self.root = node;
            return Ok(());
        }
        if y >> 1 != self.bands[level].row {
            self.finish_band(level, y >> 1)?;
        }
        self.bands[level].parts.push((x >> 1, ((2 * (y & 1) + (x & 1)) as usize, node)));
        Ok(())
    }

    fn finish_band(&mut self, level: usize, next_row: i128) -> Result<()> {
        let mut band = std::mem::replace(&mut self.bands[level], Band::at(next_row));
        let row = band.row;
        band.squares().try_for_each(|parts| {
            let mut quadrants = Quadrants::default();
            parts.iter().for_each(|&(_, (place, node))| quadrants[place] = node);
            let node = self.store.join(quadrants);
            self.add(level + 1, (parts[0].0, row), node)
        })
    }
}
