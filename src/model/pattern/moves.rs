//! Moving a pattern's cells: shifting them, turning them, and bringing them onto a bounded grid.

use super::LiveCells;
use crate::model::cells::{Canvas, CellSet, Operation};
use crate::model::geometry::{Cell, Transform};
use crate::model::rule::Symmetry;
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

impl LiveCells {
    /// The cells moved `dx` to the right and `dy` down, unless they would leave the range of
    /// coordinates.
    pub fn translated(&self, dx: i128, dy: i128) -> Result<Self> {
        for (x, y) in self.bounds().iter().flat_map(|bounds| [bounds.min.wide(), bounds.max.wide()])
        {
            Cell::checked(x + dx, y + dy)?;
        }
        let moved = |cells: &CellSet| cells.translated(dx as i64, dy as i64);
        Ok(match self {
            Self::Tree(tree) => Self::Tree(tree.translated(dx, dy)?),
            _ if (dx, dy) == (0, 0) => self.clone(),
            Self::Flat(cells) => cells.map(moved).into(),
        })
    }

    /// Turns the cells within their box, whose top-left corner stays put.
    pub fn transformed(&self, transform: Transform, limits: &Limits) -> Result<Self> {
        match (self, self.bounds()) {
            (_, None) => Ok(self.clone()),
            _ if transform == Transform::IDENTITY => Ok(self.clone()),
            (Self::Tree(tree), _) => tree.transformed(transform).map(Self::Tree),
            (_, Some(bounds)) => {
                let (left, top) = bounds.min.wide();
                let last = (bounds.width() as i128 - 1, bounds.height() as i128 - 1);
                self.moved_one_by_one(limits, |(x, y)| {
                    let (x, y) = transform.within((x - left, y - top), last);
                    Ok((left + x, top + y))
                })
            }
        }
    }

    /// As [`Self::transformed`], for any symmetry of the square or the hexagonal lattice.
    pub fn mapped(&self, symmetry: Symmetry, limits: &Limits) -> Result<Self> {
        if let Some(transform) = Transform::all().find(|&other| symmetry == other.into()) {
            return self.transformed(transform, limits);
        }
        let (left, top) = self.bounds().map(|bounds| bounds.min).unwrap_or_default().wide();
        let [right, down] = [(1, 0), (0, 1)].map(|step| Cell::from(symmetry.apply(step)).wide());
        let mapped = self.moved_one_by_one(limits, |(x, y)| {
            let (x, y) = (x - left, y - top);
            Ok((x * right.0 + y * down.0, x * right.1 + y * down.1))
        })?;
        let (x, y) = mapped.bounds().map(|bounds| bounds.min).unwrap_or_default().wide();
        mapped.translated(left - x, top - y)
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
            return self.moved_one_by_one(limits, |(x, y)| Ok(grid.wrap(x, y)));
        }
        // The pattern lies across one edge of the grid or two, and each part can be moved whole.
        let mut laps = vec![first, (last.0, first.1), (first.0, last.1), last];
        laps.sort_unstable();
        laps.dedup();
        let limits = &limits.without_cell_cap();
        laps.into_iter().try_fold(Self::default(), |whole, (dx, dy)| {
            let part = self.translated(dx, dy)?.cropped(extent, limits)?;
            whole.combined(Operation::Union, &part, limits)
        })
    }

    /// Moves each cell that lies beyond an edge of `grid` to the cell that it stands for on the
    /// grid, applying any twist or shift. Fails if a cell lies beyond a wall.
    pub fn folded(&self, grid: &Topology, limits: &Limits) -> Result<Self> {
        match self.bounds() {
            Some(bounds) if grid.extent().encloses(bounds) => Ok(self.clone()),
            _ if grid.wraps_plainly() => self.wrapped(grid, limits),
            _ => self.moved_one_by_one(limits, |(x, y)| {
                let seen = grid.cell_seen_at(Cell::checked(x, y)?).map(Cell::wide);
                seen.ok_or_else(|| Error::input(format!("{x},{y} is outside the grid {grid}")))
            }),
        }
    }

    /// Takes each cell to its `destination`. This flattens a tree.
    fn moved_one_by_one(
        &self,
        limits: &Limits,
        destination: impl Fn((i128, i128)) -> Result<(i128, i128)>,
    ) -> Result<Self> {
        let cells = self.flat(limits)?;
        let limits = limits.less(self.bytes().max(cells.bytes()));
        let mut canvas = Canvas::new(&limits);
        for (cell, state) in cells.iter() {
            let (x, y) = destination(cell.wide())?;
            canvas.add_cell_in_state(x, y, state)?;
        }
        Ok(canvas.finish().into())
    }
}
