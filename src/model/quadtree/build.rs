//! Putting cells into a store: from a flat set, or from another store.

use super::leaf::{Bitmap, Stack};
use super::node::{LEAF_LEVEL, Node, Quadrants, Square};
use super::store::{Storage, Store};
use crate::HashMap;
use crate::model::cells::{CellSet, CellStates, plane_has, planes_for};
use crate::support::error::Result;
use crate::support::limits::Limits;

impl<S: Storage> Store<S> {
    /// Puts flat cells into the store, as a square with the size and place of `frame`, which must
    /// hold them all.
    pub fn square_of(
        &mut self,
        cells: &CellStates,
        frame: Square,
        limits: &Limits,
    ) -> Result<Square> {
        let mut planes = Stack::default();
        for (node, plane) in planes.0.iter_mut().zip(cells.planes()) {
            *node = self.two_state_node(plane, frame, limits)?;
        }
        Ok(Square { node: self.overlaid(planes, &mut HashMap::default(), limits)?, ..frame })
    }

    /// Merges two-state nodes of one level, one for each bit plane, into a single node with states.
    /// `known` caches the results.
    fn overlaid(
        &mut self,
        planes: Stack,
        known: &mut HashMap<Stack, Node>,
        limits: &Limits,
    ) -> Result<Node> {
        if planes.planes() == 1 || planes.0[0].is_leaf() {
            return Ok(self.stacked(planes));
        }
        if let Some(&node) = known.get(&planes) {
            return Ok(node);
        }
        self.check_room_beside(known, limits)?;
        let mut quadrants = Quadrants::default();
        for (at, quadrant) in quadrants.iter_mut().enumerate() {
            let parts = Stack(planes.0.map(|plane| self.quadrants(plane)[at]));
            *quadrant = self.overlaid(parts, known, limits)?;
        }
        Ok(*known.entry(planes).or_insert(self.join(quadrants)))
    }

    /// The node that fills `frame` with `cells`, all in state 1.
    fn two_state_node(&mut self, cells: &CellSet, frame: Square, limits: &Limits) -> Result<Node> {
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
        Ok(builder.root)
    }

    /// The node of `square` with its cell at `x`,`y` in `state`. The square must hold that place.
    pub fn with_state(&mut self, square: Square, (x, y): (i128, i128), state: u8) -> Node {
        let (across, down) = (x - square.corner.0, y - square.corner.1);
        if square.level == LEAF_LEVEL {
            return self.leaf(self.planes(square.node).max(planes_for(state)), |store, plane| {
                let (old, new) =
                    (store.plane(square.node, plane), u16::from(plane_has(plane, state)));
                Bitmap::from_rows(|row| match row as i128 == down {
                    true => old.row(row) & !(1 << across) | new << across,
                    false => old.row(row),
                })
            });
        }
        let at = (2 * (down >> (square.level - 1)) + (across >> (square.level - 1))) as usize;
        let mut quadrants = self.quadrants(square.node);
        quadrants[at] = self.with_state(self.split(square)[at], (x, y), state);
        self.join(quadrants)
    }

    /// Copies a square of another store into this one.
    pub fn copy(&mut self, from: &Store<impl Storage>, square: Square) -> Square {
        let copy_leaf = |store: &mut Self, leaf: Node| match leaf.is_stack() {
            true => store.leaf(from.planes(leaf), |_, plane| *from.plane(leaf, plane)),
            false => store.two_state_leaf(*from.occupied(leaf)),
        };
        let node =
            self.rebuild(from, square.node, &mut HashMap::default(), &copy_leaf, [0, 1, 2, 3]);
        Square { node, ..square }
    }

    /// Copies a square of another store, keeping only the `chosen` cells of each leaf, in state 1.
    pub fn two_state_copy(
        &mut self,
        from: &Store<impl Storage>,
        square: Square,
        chosen: impl Fn(Node) -> Bitmap,
    ) -> Square {
        let copy_leaf = |store: &mut Self, leaf: Node| store.two_state_leaf(chosen(leaf));
        let node =
            self.rebuild(from, square.node, &mut HashMap::default(), &copy_leaf, [0, 1, 2, 3]);
        Square { node, ..square }
    }

    /// Copies a node of another store. `copy_leaf` makes each leaf, and quadrant `n` of each branch
    /// goes to `places[n]`. `known` holds the copies so far.
    pub(super) fn rebuild(
        &mut self,
        from: &Store<impl Storage>,
        node: Node,
        known: &mut HashMap<Node, Node>,
        copy_leaf: &impl Fn(&mut Self, Node) -> Node,
        places: [usize; 4],
    ) -> Node {
        if node.is_empty() {
            return node;
        }
        if let Some(&copy) = known.get(&node) {
            return copy;
        }
        let copy = if node.is_leaf() {
            copy_leaf(self, node)
        } else {
            let mut quadrants = Quadrants::default();
            for (part, place) in from.quadrants(node).into_iter().zip(places) {
                quadrants[place] = self.rebuild(from, part, known, copy_leaf, places);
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

    /// The parts, gathered by the square that they are in.
    fn squares(&mut self) -> impl Iterator<Item = &[(i128, Part)]> {
        self.parts.sort_by_key(|&(column, _)| column);
        self.parts.chunk_by(|a, b| a.0 == b.0)
    }
}

/// Builds a tree from cells in reading order, holding only one row of squares of each level.
struct Builder<'a, S: Storage> {
    store: &'a mut Store<S>,
    limits: &'a Limits,
    /// For each level of branches from the lowest, the quadrants so far and their places.
    bands: Vec<Band<(usize, Node)>>,
    root: Node,
}

impl<S: Storage> Builder<'_, S> {
    /// Makes a row of leaves. Each part of `band` is a row of some leaf: its number, and its cells.
    fn add_leaves(&mut self, mut band: Band<(usize, u16)>) -> Result<()> {
        self.limits.check_cancel()?;
        let row = band.row;
        band.squares().try_for_each(|pieces| {
            let mut leaf = Bitmap::default();
            pieces.iter().for_each(|&(_, (y, piece))| leaf.add(y, piece));
            let node = self.store.two_state_leaf(leaf);
            self.add(0, (pieces[0].0, row), node)
        })
    }

    /// Takes the node in column `x` of row `y` as a quadrant of a branch. `level` is an index into
    /// `bands`, and one beyond the last means that the node is the root.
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

    /// Joins the quadrants that `level` has collected into branches, and starts on its `next_row`.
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
