//! A pattern's cells, held either way.

use std::borrow::Cow;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::cells::{Canvas, CellSet, Operation, Word};
use crate::model::geometry::{Cell, Rect, Transform};
use crate::model::quadtree::{Square, Store, Tree};
use crate::model::topology::Topology;

/// Live cells as a flat set, or as a quadtree that may be far too large to flatten. Cheap to clone.
#[derive(Clone, Debug)]
pub(crate) enum LiveCells {
    Flat(Arc<CellSet>),
    Tree(Tree),
}

impl Default for LiveCells {
    fn default() -> Self {
        CellSet::new().into()
    }
}

impl From<CellSet> for LiveCells {
    fn from(cells: CellSet) -> Self {
        Self::Flat(Arc::new(cells))
    }
}

impl LiveCells {
    pub fn population(&self) -> u128 {
        match self {
            Self::Flat(cells) => cells.population(),
            Self::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Flat(cells) => cells.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    pub fn bytes(&self) -> u128 {
        match self {
            Self::Flat(cells) => cells.bytes(),
            Self::Tree(tree) => tree.store().bytes() as u128,
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        match self {
            Self::Flat(cells) => cells.contains(cell),
            Self::Tree(tree) => tree.contains(cell),
        }
    }

    /// Inverts a cell. Cells that are shared are copied first.
    pub fn toggle(&mut self, cell: Cell) -> Result<()> {
        match self {
            Self::Flat(cells) => {
                let cells = Arc::make_mut(cells);
                if !cells.remove(cell) {
                    cells.insert(cell);
                }
                Ok(())
            }
            Self::Tree(tree) => tree.toggle(cell),
        }
    }

    pub fn within(&self, window: Rect, limits: &Limits) -> Result<CellSet> {
        match self {
            Self::Flat(cells) => {
                let inside = cells.within(window);
                limits.check_cells("the pattern", inside.population()).map(|()| inside)
            }
            Self::Tree(tree) => tree.within(window, limits),
        }
    }

    pub fn cropped(&self, window: Rect, limits: &Limits) -> Result<Self> {
        let Self::Tree(tree) = self else { return Ok(self.within(window, limits)?.into()) };
        let mut store = Store::default();
        let root = store.copy(tree.store(), tree.root());
        let node = store.crop(root, window, &limits.less(self.bytes()))?;
        Tree::taken_from(&store, Square { node, ..root }).map(Self::Tree)
    }

    /// The result is a tree if either side is, and keeps that tree's alignment.
    pub fn combined(self, operation: Operation, other: &Self, limits: &Limits) -> Result<Self> {
        limits.check_cancel()?;
        let tree = match (self.clone(), other) {
            (Self::Flat(left), Self::Flat(right)) => {
                drop(self);
                limits.check_copies("the pattern", left.bytes() + right.bytes(), 4)?;
                return Ok(Arc::unwrap_or_clone(left).combined(operation, right).into());
            }
            (Self::Tree(tree), _) => tree,
            (_, Self::Tree(tree)) => tree.clone(),
        };
        let mut store = Store::default();
        let mut frame = Square { node: Default::default(), ..tree.root() };
        for Rect { min, max } in self.bounds().into_iter().chain(other.bounds()) {
            while ![min, max].iter().all(|&cell| frame.overlaps(Rect { min: cell, max: cell })) {
                frame = store.grown(frame);
            }
        }
        let left = self.square_of(&mut store, frame, limits)?.node;
        let right = other.square_of(&mut store, frame, limits)?.node;
        let node =
            store.combine(operation, left, right, &limits.less(self.bytes() + other.bytes()))?;
        Tree::taken_from(&store, Square { node, ..frame }).map(Self::Tree)
    }

    pub fn to_tree(&self, limits: &Limits) -> Result<Self> {
        let mut store = Store::default();
        let root = self.square_of(&mut store, Square::around(self.bounds()), limits)?;
        Tree::taken_from(&store, root).map(Self::Tree)
    }

    /// Listing has one cap, however the cells are held.
    fn check_listing(&self, limits: &Limits) -> Result<()> {
        limits.check_cells("the pattern", self.population())
    }

    pub fn flat(&self, limits: &Limits) -> Result<Cow<'_, CellSet>> {
        self.check_listing(limits)?;
        match self {
            Self::Flat(cells) => Ok(Cow::Borrowed(cells)),
            Self::Tree(tree) => tree.flatten(limits).map(Cow::Owned),
        }
    }

    /// The words with a live cell, in reading order.
    pub fn words<'a>(&'a self, limits: &'a Limits) -> Result<Box<dyn Iterator<Item = Word> + 'a>> {
        self.check_listing(limits)?;
        Ok(match self {
            Self::Flat(cells) => Box::new(cells.words()),
            Self::Tree(tree) => Box::new(tree.words(limits)?),
        })
    }

    pub fn into_flat(self, limits: &Limits) -> Result<CellSet> {
        self.check_listing(limits)?;
        match self {
            Self::Flat(cells) => Ok(Arc::unwrap_or_clone(cells)),
            Self::Tree(tree) => tree.flatten(limits),
        }
    }

    /// Puts the cells into `store`, as a square with the size and place of `frame`.
    pub fn square_of(&self, store: &mut Store, frame: Square, limits: &Limits) -> Result<Square> {
        let limits = &limits.less(self.bytes());
        match self {
            Self::Flat(cells) => store.square_of(cells, frame, limits),
            Self::Tree(tree) => {
                let copy = store.copy(tree.store(), tree.root());
                store.reframed(copy, frame, limits)
            }
        }
    }

    pub fn translated(&self, dx: i128, dy: i128) -> Result<Self> {
        match (self, self.bounds()) {
            (Self::Tree(tree), _) => tree.translated(dx, dy).map(Self::Tree),
            (Self::Flat(cells), Some(Rect { min, max })) if (dx, dy) != (0, 0) => {
                for (x, y) in [min.wide(), max.wide()] {
                    Cell::checked(x + dx, y + dy)?;
                }
                Ok(cells.translated(dx as i64, dy as i64).into())
            }
            _ => Ok(self.clone()),
        }
    }

    /// Turns the cells within their box, whose top-left corner stays put.
    pub fn transformed(&self, transform: Transform, limits: &Limits) -> Result<Self> {
        match (self, self.bounds()) {
            (_, None) => Ok(self.clone()),
            _ if transform == Transform::IDENTITY => Ok(self.clone()),
            (Self::Tree(tree), _) => tree.transformed(transform).map(Self::Tree),
            (Self::Flat(_), Some(bounds)) => {
                let (left, top) = bounds.min.wide();
                let last = (bounds.width() as i128 - 1, bounds.height() as i128 - 1);
                self.moved_one_by_one(limits, |(x, y)| {
                    let (x, y) = transform.within((x - left, y - top), last);
                    (left + x, top + y)
                })
            }
        }
    }

    /// Brings every cell into the grid, modulo its sides.
    pub fn wrapped(&self, grid: &Topology, limits: &Limits) -> Result<Self> {
        let Some(bounds) = self.bounds() else { return Ok(self.clone()) };
        let extent = grid.extent();
        let [first, last] = [bounds.min, bounds.max].map(Cell::wide).map(|(x, y)| {
            let wrapped = grid.wrap(x, y);
            (wrapped.0 - x, wrapped.1 - y)
        });
        if first == last {
            return self.translated(first.0, first.1);
        }
        if bounds.width() > extent.width() || bounds.height() > extent.height() {
            return self.moved_one_by_one(limits, |(x, y)| grid.wrap(x, y));
        }
        // It lies across one seam or two, and each part is moved whole.
        let mut laps = vec![first, (last.0, first.1), (first.0, last.1), last];
        laps.sort_unstable();
        laps.dedup();
        let limits = &limits.without_cell_cap();
        laps.into_iter().try_fold(Self::default(), |whole, (dx, dy)| {
            let part = self.translated(dx, dy)?.cropped(extent, limits)?;
            whole.combined(Operation::Union, &part, limits)
        })
    }

    /// Takes the cells that lie beyond the grid's edges through its seams. It is an error if any
    /// meets a wall.
    pub fn folded(&self, grid: &Topology, limits: &Limits) -> Result<Self> {
        match self.bounds() {
            Some(bounds) if grid.extent().encloses(bounds) => Ok(self.clone()),
            _ if grid.wraps_plainly() => self.wrapped(grid, limits),
            _ => {
                let cells = self.flat(limits)?;
                limits.check_copies("the pattern", cells.bytes(), 4)?;
                let outside =
                    |Cell { x, y }| Error::input(format!("{x},{y} is outside the grid {grid}"));
                let folded =
                    cells.iter().map(|cell| grid.cell_at(cell).ok_or_else(|| outside(cell)));
                folded.collect::<Result<CellSet>>().map(Self::from)
            }
        }
    }

    fn moved_one_by_one(
        &self,
        limits: &Limits,
        destination: impl Fn((i128, i128)) -> (i128, i128),
    ) -> Result<Self> {
        let cells = self.flat(limits)?;
        let limits = limits.less(self.bytes().max(cells.bytes()));
        let mut canvas = Canvas::new(&limits);
        for (x, y) in cells.iter().map(|cell| destination(cell.wide())) {
            canvas.add_cell(x, y)?;
        }
        Ok(canvas.finish().into())
    }
}
