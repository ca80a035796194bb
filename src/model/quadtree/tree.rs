//! A finished quadtree, as a pattern holds it.

use std::sync::Arc;

use super::{Leaf, Populations, Square, Store};
use crate::HashMap;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::{Canvas, CellSet, Word, set_bits};
use crate::model::geometry::{Cell, Rect, Transform};

/// An immutable quadtree whose cells are all within the range of coordinates. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    store: Arc<Store>,
    root: Square,
    population: u128,
    bounds: Option<Rect>,
}

impl Tree {
    /// `root` is a branch of `store`, with `population` cells.
    pub fn new(store: Store, root: Square, population: u128) -> Result<Self> {
        Ok(Self { bounds: store.bounds(root)?, store: Arc::new(store), root, population })
    }

    /// The part of a working store that `root` needs.
    pub fn taken_from(working: &Store, root: Square) -> Result<Self> {
        let mut store = Store::default();
        let root = store.copy(working, root);
        let population = Populations::default().of(&store, root.node)?;
        Self::new(store, root, population)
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

    pub fn translated(&self, dx: i128, dy: i128) -> Result<Self> {
        let corner = (self.root.corner.0 + dx, self.root.corner.1 + dy);
        let root = Square { corner, ..self.root };
        Ok(Self { root, bounds: self.store.bounds(root)?, ..self.clone() })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let mut rows = self.rows_within(Rect { min: cell, max: cell });
        rows.any(|(_, bits)| bits != 0)
    }

    /// Inverts a cell. The store is copied if it is shared.
    pub fn toggle(&mut self, cell: Cell) -> Result<()> {
        let was_alive = self.contains(cell);
        let store = Arc::make_mut(&mut self.store);
        while !self.root.overlaps(Rect { min: cell, max: cell }) {
            self.root = store.grown(self.root);
        }
        self.root.node = store.toggled(self.root, cell.wide());
        self.bounds = store.bounds(self.root)?;
        self.population = if was_alive { self.population - 1 } else { self.population + 1 };
        Ok(())
    }

    /// Turns the cells within their box, whose top-left corner stays put.
    pub fn transformed(&self, transform: Transform) -> Result<Self> {
        let Some(bounds) = self.bounds else { return Ok(self.clone()) };
        let turn_leaf = |leaf: &Leaf| {
            let mut turned = Leaf::default();
            for (y, row) in leaf.rows().enumerate() {
                for (x, y) in set_bits(row).map(|x| transform.within((x, y), (15, 15))) {
                    turned.add(y, 1 << x);
                }
            }
            turned
        };
        let places = [0, 1, 2, 3]
            .map(|at| transform.within((at % 2, at / 2), (1, 1)))
            .map(|(x, y)| 2 * y + x);
        let mut store = Store::default();
        let node =
            store.rebuild(&self.store, self.root.node, &mut HashMap::default(), &turn_leaf, places);
        let mut root = Square { node, corner: (0, 0), ..self.root };
        if let Some([first, _]) = store.extent(root) {
            root.corner = (i128::from(bounds.min.x) - first.0, i128::from(bounds.min.y) - first.1);
        }
        Self::new(store, root, self.population)
    }

    /// Lists every cell, if the limits allow. A hopeless case is refused before any work.
    pub fn flatten(&self, limits: &Limits) -> Result<CellSet> {
        // A block of a set overlaps at most ten leaves, and two on average in a dense pattern.
        limits.check_memory("the flattened pattern", CellSet::bytes_for(self.leaf_count() / 2))?;
        self.bounds.map_or(Ok(CellSet::new()), |bounds| self.within(bounds, limits))
    }

    /// Lists the cells in a window, at a cost that follows them and not the rest.
    pub fn within(&self, window: Rect, limits: &Limits) -> Result<CellSet> {
        let limits = limits.less(self.store.bytes() as u128);
        let mut canvas = Canvas::new(&limits);
        self.rows_within(window).try_for_each(|((x, y), bits)| canvas.add_bits(x, y, bits))?;
        Ok(canvas.finish())
    }

    /// The rows of the leaves that overlap a window, each with its start and cut to the window.
    fn rows_within(&self, window: Rect) -> impl Iterator<Item = ((i128, i128), u64)> {
        let mut waiting = vec![self.root];
        let leaves = std::iter::from_fn(move || {
            loop {
                match waiting.pop()? {
                    square if square.node.is_empty() || !square.overlaps(window) => {}
                    square if square.node.is_leaf() => return Some(square),
                    square => waiting.extend(self.store.split(square)),
                }
            }
        });
        leaves.flat_map(move |Square { node, corner: (left, top), .. }| {
            let rows = self.store.cells(node).rows().zip(top..);
            rows.map(move |(bits, y)| ((left, y), window.clip((left, y), bits)))
        })
    }

    /// The words with a live cell, in reading order. Only one band of squares of each level is held
    /// at a time, so this can list a pattern that is too large to flatten.
    pub fn words(&self, limits: &Limits) -> Result<impl Iterator<Item = Word>> {
        let across = self.bounds.map_or(0, |bounds| bounds.width() / 16 + 2).min(self.leaf_count());
        limits.check_memory("a row of the pattern", 4 * across * size_of::<Square>() as u128)?;

        let mut bands = vec![vec![self.root]];
        let bands_of_leaves = std::iter::from_fn(move || {
            loop {
                let band = bands.pop()?;
                if band.iter().all(|square| square.node.is_leaf()) {
                    return Some(band);
                }
                // The south half waits under the north.
                bands.extend([2, 0].map(|west| {
                    let halves = band.iter().flat_map(|&square| {
                        self.store.split(square).into_iter().skip(west).take(2)
                    });
                    halves.filter(|square| !square.node.is_empty()).collect()
                }));
            }
        });
        // A leaf's row is put at the end of its word, where a run can go on into the next.
        let word = |Square { node, corner: (left, top), .. }, y: usize| Word {
            start: Cell::new((left - 48) as i64, (top + y as i128) as i64),
            bits: u64::from(self.store.cells(node).row(y)) << 48,
        };
        let words = bands_of_leaves.flat_map(move |band| {
            (0..16 * band.len()).map(move |at| word(band[at % band.len()], at / band.len()))
        });
        Ok(words.filter(|word| word.bits != 0))
    }

    /// The number of squares of 16x16 that hold a live cell.
    pub fn leaf_count(&self) -> u128 {
        self.store.sum(self.root.node, &mut HashMap::default(), &|_| 1)
    }
}
