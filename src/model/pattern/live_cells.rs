//! A pattern's cells with their states, whether they are held flat or as a quadtree.

use std::borrow::Cow;
use std::sync::Arc;

use crate::model::cells::{CellSet, CellStates, Operation, Word, plane_has, planes_for};
use crate::model::geometry::{Cell, Rect};
use crate::model::quadtree::{Square, Storage, Store, Tree};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The cells that are not dead, each with its state. Clones share them.
///
/// Every method keeps the states, except those with `occupied` in their names, which tell only
/// where the cells are.
#[derive(Clone, Debug)]
pub(crate) enum LiveCells {
    /// Hash sets that list every cell.
    Flat(Arc<CellStates>),
    /// A quadtree, which may have far too many cells to list.
    Tree(Tree),
}

impl Default for LiveCells {
    fn default() -> Self {
        CellSet::new().into()
    }
}

/// Every cell of the set is in state 1.
impl From<CellSet> for LiveCells {
    fn from(cells: CellSet) -> Self {
        CellStates::from(cells).into()
    }
}

impl From<CellStates> for LiveCells {
    fn from(cells: CellStates) -> Self {
        Self::Flat(Arc::new(cells))
    }
}

impl LiveCells {
    pub fn population(&self) -> u128 {
        match self {
            Self::Flat(cells) => cells.occupied.population(),
            Self::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Flat(cells) => cells.occupied.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    /// The memory that the cells hold.
    pub fn bytes(&self) -> u128 {
        match self {
            Self::Flat(cells) => cells.bytes(),
            Self::Tree(tree) => tree.store().bytes() as u128,
        }
    }

    pub fn state(&self, cell: Cell) -> u8 {
        match self {
            Self::Flat(cells) => cells.state(cell),
            Self::Tree(tree) => tree.state(cell),
        }
    }

    /// Gives a cell a state. Cells that are shared are copied first, and a tree stays a tree.
    pub fn set(&mut self, cell: Cell, state: u8) -> Result<()> {
        match self {
            Self::Flat(cells) => Arc::make_mut(cells).set(cell, state),
            Self::Tree(tree) => tree.set(cell, state)?,
        }
        Ok(())
    }

    /// The number of [bit planes](CellStates) that the states take.
    pub fn plane_count(&self) -> usize {
        match self {
            Self::Flat(cells) => cells.plane_count(),
            Self::Tree(tree) => tree.planes(),
        }
    }

    /// Whether any cell is in a state above 1.
    pub fn has_states(&self) -> bool {
        self.plane_count() > 1
    }

    /// The cells of one [bit plane](CellStates), all in state 1.
    pub fn plane(&self, plane: usize) -> Result<Self> {
        match self {
            _ if plane == 0 && !self.has_states() => Ok(self.clone()),
            Self::Flat(cells) => Ok(cells.planes().nth(plane).cloned().unwrap_or_default().into()),
            Self::Tree(tree) => tree.plane(plane).map(Self::Tree),
        }
    }

    /// The cells that are in `state`, which is not 0, all put in state 1.
    pub fn in_state(&self, state: u8, limits: &Limits) -> Result<Self> {
        (1..self.plane_count().max(planes_for(state))).try_fold(self.plane(0)?, |cells, plane| {
            let operation = if plane_has(plane, state) {
                Operation::Intersection
            } else {
                Operation::Difference
            };
            cells.combined(operation, &self.plane(plane)?, limits)
        })
    }

    /// Each state above 0 that some cell is in, with those cells put in state 1.
    pub fn by_state(&self, limits: &Limits) -> Result<Vec<(u8, Self)>> {
        // Each further plane is a binary digit of the state, and so splits every group in two.
        let mut groups = vec![(1, self.plane(0)?)];
        for plane in 1..self.plane_count() {
            let with_digit = self.plane(plane)?;
            for (state, cells) in std::mem::take(&mut groups) {
                let with = cells.clone().combined(Operation::Intersection, &with_digit, limits)?;
                let without = cells.combined(Operation::Difference, &with, limits)?;
                groups.extend((without.population() > 0).then_some((state, without)));
                groups.extend((with.population() > 0).then(|| (state + (1 << (plane - 1)), with)));
            }
        }
        Ok(groups)
    }

    /// The cells that are not dead, all put in `state`, which is not 0.
    pub fn all_in_state(&self, state: u8, limits: &Limits) -> Result<Self> {
        let cells = self.occupied(limits)?;
        limits.check_copies("the pattern", cells.bytes(), 1 + planes_for(state))?;
        let plane =
            |plane| if plane_has(plane, state) { CellSet::clone(&cells) } else { CellSet::new() };
        Ok(CellStates::from_planes((0..planes_for(state)).map(plane).collect()).into())
    }

    /// Returns the highest state that any cell is in, or 1 if there are no cells.
    pub fn highest_state(&self) -> Result<u8> {
        // Each binary digit, from the highest down, narrows the cells that may be in that state.
        let (mut highest, mut candidates) = (1, self.plane(0)?);
        for plane in (1..self.plane_count()).rev() {
            let with_digit = self.plane(plane)?.combined(
                Operation::Intersection,
                &candidates,
                &Limits::none(),
            )?;
            if with_digit.population() > 0 {
                (highest, candidates) = (highest + (1 << (plane - 1)), with_digit);
            }
        }
        Ok(highest)
    }

    /// Only the cells that are in `window`.
    pub fn cropped(&self, window: Rect, limits: &Limits) -> Result<Self> {
        match self {
            Self::Flat(cells) => {
                let inside = Self::from(cells.map(|plane| plane.within(window)));
                inside.check_listing(limits).map(|()| inside)
            }
            Self::Tree(tree) => {
                let mut store = Store::new();
                let root = store.copy(tree.store(), tree.root());
                let node = store.crop(root, window, &limits.less(self.bytes()))?;
                Tree::copied_from(&store, Square { node, ..root }).map(Self::Tree)
            }
        }
    }

    /// Applies `operation` to `self` and `other`. A cell of the result takes its state from `self`
    /// if it is non-dead there, and otherwise from `other`. If either side is a tree, the result is
    /// a tree whose squares are aligned with that tree's.
    pub fn combined(self, operation: Operation, other: &Self, limits: &Limits) -> Result<Self> {
        limits.check_cancel()?;
        let mut frame = match (&self, other) {
            (Self::Tree(tree), _) | (_, Self::Tree(tree)) => tree.root(),
            (Self::Flat(left), Self::Flat(right)) => {
                limits.check_copies("the pattern", left.bytes() + right.bytes(), 4)?;
                let left = self.into_flat(&limits.without_cell_cap())?;
                return Ok(left.combined(operation, right).into());
            }
        };
        let mut store = Store::new();
        frame.node = Default::default();
        for Rect { min, max } in self.bounds().into_iter().chain(other.bounds()) {
            while ![min, max].iter().all(|&cell| frame.overlaps(Rect { min: cell, max: cell })) {
                frame = store.grown(frame);
            }
        }
        let left = self.square_of(&mut store, frame, limits)?.node;
        let right = other.square_of(&mut store, frame, limits)?.node;
        let node =
            store.combine(operation, left, right, &limits.less(self.bytes() + other.bytes()))?;
        Tree::copied_from(&store, Square { node, ..frame }).map(Self::Tree)
    }

    /// The places where this and `other` have a cell in the same state, as cells in state 1.
    pub fn occupied_alike(&self, other: &Self, limits: &Limits) -> Result<Self> {
        let in_plane =
            |plane, operation| self.plane(plane)?.combined(operation, &other.plane(plane)?, limits);
        let mut alike = in_plane(0, Operation::Intersection)?;
        for plane in 1..self.plane_count().max(other.plane_count()) {
            let unlike = in_plane(plane, Operation::SymmetricDifference)?;
            alike = alike.combined(Operation::Difference, &unlike, limits)?;
        }
        Ok(alike)
    }

    /// The same cells as a quadtree.
    pub fn to_tree(&self, limits: &Limits) -> Result<Self> {
        let mut store = Store::new();
        let root = self.square_of(&mut store, Square::around(self.bounds()), limits)?;
        Tree::copied_from(&store, root).map(Self::Tree)
    }

    /// Puts the cells into `store`, as a square with the size and place of `frame`.
    pub fn square_of(
        &self,
        store: &mut Store<impl Storage>,
        frame: Square,
        limits: &Limits,
    ) -> Result<Square> {
        let limits = &limits.less(self.bytes());
        match self {
            Self::Flat(cells) => store.square_of(cells, frame, limits),
            Self::Tree(tree) => {
                let copy = store.copy(tree.store(), tree.root());
                store.reframed(copy, frame, limits)
            }
        }
    }

    /// Refuses to list more cells than the limit. That goes for cells that are already flat too, so
    /// that no outcome depends on how an engine held them.
    fn check_listing(&self, limits: &Limits) -> Result<()> {
        limits.check_cells("the pattern", self.population())
    }

    /// The cells listed one by one, if the limits allow.
    pub fn flat(&self, limits: &Limits) -> Result<Arc<CellStates>> {
        self.check_listing(limits)?;
        match self {
            Self::Flat(cells) => Ok(cells.clone()),
            Self::Tree(tree) => tree.to_flat(limits).map(Arc::new),
        }
    }

    /// As [`Self::flat`], but owned. That takes a copy only if the cells are shared.
    pub fn into_flat(self, limits: &Limits) -> Result<CellStates> {
        let cells = self.flat(limits)?;
        drop(self);
        Ok(Arc::unwrap_or_clone(cells))
    }

    /// As [`Self::flat`], or `None` if every cell is in state 1. A writer can then do with
    /// [`Self::occupied_words`], which needs far less memory for a tree.
    pub fn flat_if_it_has_states(&self, limits: &Limits) -> Result<Option<Arc<CellStates>>> {
        self.has_states().then(|| self.flat(limits)).transpose()
    }

    /// The places of the cells, if the limits allow them to be listed.
    pub fn occupied(&self, limits: &Limits) -> Result<Cow<'_, CellSet>> {
        self.check_listing(limits)?;
        match self {
            Self::Flat(cells) => Ok(Cow::Borrowed(&cells.occupied)),
            Self::Tree(tree) => Ok(Cow::Owned(tree.to_flat(limits)?.occupied)),
        }
    }

    /// As [`Self::occupied`], but owned.
    pub fn into_occupied(self, limits: &Limits) -> Result<CellSet> {
        Ok(self.into_flat(limits)?.occupied)
    }

    /// The places of the cells that are in `window`, even of a tree that is too large to list.
    pub fn occupied_within(&self, window: Rect, limits: &Limits) -> Result<CellSet> {
        match self {
            Self::Flat(cells) => {
                let inside = cells.occupied.within(window);
                limits.check_cells("the pattern", inside.population()).map(|()| inside)
            }
            Self::Tree(tree) => tree.plane_within(0, window, limits),
        }
    }

    /// The places of the cells as words, in reading order. A tree is not flattened for this.
    pub fn occupied_words<'a>(
        &'a self,
        limits: &'a Limits,
    ) -> Result<Box<dyn Iterator<Item = Word> + 'a>> {
        self.check_listing(limits)?;
        Ok(match self {
            Self::Flat(cells) => Box::new(cells.occupied.words()),
            Self::Tree(tree) => Box::new(tree.occupied_words(limits)?),
        })
    }
}
