//! A finished quadtree, as a pattern holds it.

use std::sync::Arc;

use super::leaf::Bitmap;
use super::measure::Populations;
use super::node::{Node, Square};
use super::store::{Storage, Store};
use crate::HashMap;
use crate::model::cells::{Canvas, CellSet, CellStates, Word, planes_for, set_bits};
use crate::model::geometry::{Cell, Rect, Transform};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// A quadtree whose cells are all within the range of coordinates. Clones share their nodes.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    store: Arc<Store>,
    /// The root square, whose node is a branch or is empty, and is never a leaf.
    root: Square,
    population: u128,
    bounds: Option<Rect>,
    /// The most planes that any leaf has.
    planes: usize,
}

impl Tree {
    /// The tree of a branch of `store`. It is an error if a cell is beyond the range of
    /// coordinates.
    pub fn new(store: Store, root: Square) -> Result<Self> {
        let (population, planes) = Populations::with_planes(&store, root.node)?;
        Ok(Self { bounds: store.bounds(root)?, store: Arc::new(store), root, population, planes })
    }

    /// Copies the branch `root` out of the store `working` into a new tree, leaving out the nodes
    /// that `root` does not use.
    pub fn copied_from(working: &Store<impl Storage>, root: Square) -> Result<Self> {
        let mut store = Store::new();
        let root = store.copy(working, root);
        Self::new(store, root)
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn root(&self) -> Square {
        self.root
    }

    pub fn population(&self) -> u128 {
        self.population
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// The number of bit planes that its states take. It is 1 if there are none above 1.
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// One bit plane, as a two-state tree.
    pub fn plane(&self, plane: usize) -> Result<Self> {
        let mut store = Store::new();
        let root =
            store.two_state_copy(&self.store, self.root, |leaf| *self.store.plane(leaf, plane));
        Self::new(store, root)
    }

    pub fn translated(&self, dx: i128, dy: i128) -> Result<Self> {
        let corner = (self.root.corner.0 + dx, self.root.corner.1 + dy);
        let root = Square { corner, ..self.root };
        Ok(Self { root, bounds: self.store.bounds(root)?, ..self.clone() })
    }

    pub fn state(&self, cell: Cell) -> u8 {
        let (x, y) = cell.wide();
        let state_in = |Square { node, corner: (left, top), .. }| {
            self.store.state(node, (x - left) as usize, (y - top) as usize)
        };
        self.leaves_within(Rect { min: cell, max: cell }).next().map_or(0, state_in)
    }

    /// Gives a cell a state. That adds a node at each level, to a copy of the store if it is
    /// shared.
    pub fn set(&mut self, cell: Cell, state: u8) -> Result<()> {
        let before = self.state(cell);
        let store = Arc::make_mut(&mut self.store);
        while !self.root.overlaps(Rect { min: cell, max: cell }) {
            self.root = store.grown(self.root);
        }
        self.root.node = store.with_state(self.root, cell.wide(), state);
        self.bounds = store.bounds(self.root)?;
        self.population = self.population - u128::from(before > 0) + u128::from(state > 0);
        self.planes = match planes_for(before) {
            // The cell may have been the only one that needed the last plane.
            planes @ 2.. if planes == self.planes => {
                Populations::with_planes(store, self.root.node)?.1
            }
            _ => self.planes,
        }
        .max(planes_for(state));
        Ok(())
    }

    /// Turns or mirrors the cells within their box, whose top-left corner stays put.
    pub fn transformed(&self, transform: Transform) -> Result<Self> {
        let Some(bounds) = self.bounds else { return Ok(self.clone()) };
        let turn = |bitmap: &Bitmap| {
            let mut turned = Bitmap::default();
            for (y, row) in bitmap.rows().enumerate() {
                for (x, y) in set_bits(row).map(|x| transform.within((x, y), (15, 15))) {
                    turned.add(y, 1 << x);
                }
            }
            turned
        };
        let from = &*self.store;
        let turn_leaf = |store: &mut Store, leaf: Node| {
            store.leaf(from.planes(leaf), |_, plane| turn(from.plane(leaf, plane)))
        };
        let places = [0, 1, 2, 3]
            .map(|at| transform.within((at % 2, at / 2), (1, 1)))
            .map(|(x, y)| 2 * y + x);
        let mut store = Store::new();
        let node = store.rebuild(from, self.root.node, &mut HashMap::default(), &turn_leaf, places);
        let mut root = Square { node, corner: (0, 0), ..self.root };
        if let Some([first, _]) = store.extent(root) {
            root.corner = (i128::from(bounds.min.x) - first.0, i128::from(bounds.min.y) - first.1);
        }
        Ok(Self { bounds: store.bounds(root)?, store: Arc::new(store), root, ..*self })
    }

    /// Lists every cell, if the limits allow. A tree that is far too large is refused before any
    /// work.
    pub fn to_flat(&self, limits: &Limits) -> Result<CellStates> {
        // A block of a set overlaps at most ten leaves, and two on average in a dense pattern.
        limits.check_memory("the flattened pattern", CellSet::bytes_for(self.leaf_count() / 2))?;
        let Some(bounds) = self.bounds else { return Ok(CellStates::default()) };
        let limits = &limits.share(self.planes);
        let planes = (0..self.planes).map(|plane| self.plane_within(plane, bounds, limits));
        planes.collect::<Result<_>>().map(CellStates::from_planes)
    }

    /// Lists the cells of one bit plane that are in `window`. What lies outside costs nothing.
    pub fn plane_within(&self, plane: usize, window: Rect, limits: &Limits) -> Result<CellSet> {
        let limits = limits.less(self.store.bytes() as u128);
        let mut canvas = Canvas::new(&limits);
        for Square { node, corner: (left, top), .. } in self.leaves_within(window) {
            for (bits, y) in self.store.plane(node, plane).rows().zip(top..) {
                canvas.add_bits(left, y, window.clip((left, y), bits))?;
            }
        }
        Ok(canvas.finish().occupied)
    }

    /// The leaves that have a cell and overlap `window`.
    fn leaves_within(&self, window: Rect) -> impl Iterator<Item = Square> {
        let mut waiting = vec![self.root];
        std::iter::from_fn(move || {
            loop {
                match waiting.pop()? {
                    square if square.node.is_empty() || !square.overlaps(window) => {}
                    square if square.node.is_leaf() => return Some(square),
                    square => waiting.extend(self.store.split(square)),
                }
            }
        })
    }

    /// The cells that are not dead, as words in reading order. Only one row of squares of each
    /// level is held at a time, so this can list a pattern that is too large to flatten.
    pub fn occupied_words(&self, limits: &Limits) -> Result<impl Iterator<Item = Word>> {
        let across = self.bounds.map_or(0, |bounds| bounds.width() / 16 + 2).min(self.leaf_count());
        limits.check_memory("a row of the pattern", 4 * across * size_of::<Square>() as u128)?;

        let mut bands = vec![vec![self.root]];
        let bands_of_leaves = std::iter::from_fn(move || {
            loop {
                let band = bands.pop()?;
                if band.iter().all(|square| square.node.is_leaf()) {
                    return Some(band);
                }
                // The southern halves are pushed first, so that the northern ones are taken first.
                bands.extend([2, 0].map(|west| {
                    let halves = band.iter().flat_map(|&square| {
                        self.store.split(square).into_iter().skip(west).take(2)
                    });
                    halves.filter(|square| !square.node.is_empty()).collect()
                }));
            }
        });
        // A leaf's row is put at the end of its word, where a run of cells can go on into the next.
        let word = |Square { node, corner: (left, top), .. }, y: usize| Word {
            start: Cell::new((left - 48) as i64, (top + y as i128) as i64),
            bits: u64::from(self.store.occupied(node).row(y)) << 48,
        };
        let words = bands_of_leaves.flat_map(move |band| {
            (0..16 * band.len()).map(move |at| word(band[at % band.len()], at / band.len()))
        });
        Ok(words.filter(|word| word.bits != 0))
    }

    /// The number of squares of 16x16 that hold a cell, counting every copy of each.
    fn leaf_count(&self) -> u128 {
        self.store.sum(self.root.node, &mut HashMap::default(), &mut |_| 1)
    }
}
