//! Looking at a pattern through a rectangular window, which wraps round the joined edges of its
//! grid.

use super::{LiveCells, Pattern};
use crate::model::cells::Operation;
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::{GridCopy, Topology};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// # Windows
///
/// Beyond a joined edge, a window shows the cells that the edge leads to, with any shift or twist.
/// So a window that is larger than the grid shows cells more than once, and one that would show over
/// 2^20 copies of the grid is refused. Beyond a wall, every cell is dead.
///
/// The same goes for [`state`](Self::state), [`contains`](Self::contains),
/// [`cells_within`](Self::cells_within), [`matrix`](Self::matrix) and
/// [`coarse_grained`](Self::coarse_grained). Nothing wraps while a pattern is still larger than its
/// grid, so it can be cropped to fit.
///
/// ```
/// use torlife::{Cell, Limits, Pattern, Rect, Topology};
///
/// let limits = Limits::default();
/// let dot = Pattern::new([Cell::new(-3, 0)].into_iter().collect());
/// let dot = dot.with_topology(Topology::torus(10, 10)?)?;
/// let window = Rect::new(0, 0, 10, 10)?;
/// assert!(dot.contains(Cell::new(7, 0)));
/// assert_eq!(dot.viewed(window, &limits)?.bounds(), Some(Rect::new(7, 0, 1, 1)?));
/// assert_eq!(dot.clone().cropped(window, &limits)?, dot);
/// # Ok::<(), torlife::Error>(())
/// ```
impl Pattern {
    /// Only the cells that `window` shows, each in its own place on the grid.
    pub fn cropped(self, window: Rect, limits: &Limits) -> Result<Self> {
        let (grid, limits) = (self.topology().unwrap_or_default(), &limits.without_cell_cap());
        let cells = match self.cells.on_seamed_grid(&grid, limits)? {
            None => self.cells.cropped(window, limits)?,
            Some(cells) if surely_shows_all(window, &grid) => cells,
            Some(cells) => {
                let window = if grid.is_twisted() { window } else { grid.without_repeats(window) };
                let part = |copy: GridCopy, places| cells.cropped(copy.cells_at(places), limits);
                grid.check_window(window)?;
                joined_parts(window, &grid, &part, limits)?
            }
        };
        Ok(Self { cells, layout: None, ..self })
    }

    /// As [`cropped`](Self::cropped), but on a torus with no shift, cells that `window` shows across
    /// an edge stay where it shows them. The result is then in one piece, ready to be turned or
    /// moved, and is back on the grid once it is [`fitted`](Self::fitted).
    pub fn cut_out(self, window: Rect, limits: &Limits) -> Result<Self> {
        let (grid, limits) = (self.topology().unwrap_or_default(), &limits.without_cell_cap());
        match self.cells.on_seamed_grid(&grid, limits)?.filter(|_| grid.wraps_plainly()) {
            Some(cells) => {
                let cells = cells.seen_through(grid.without_repeats(window), &grid, limits)?;
                Ok(Self { cells, layout: None, ..self })
            }
            None => self.cropped(window, limits),
        }
    }

    /// What `window` shows, as a pattern on the plane with each cell where the window shows it.
    pub fn viewed(&self, window: Rect, limits: &Limits) -> Result<Self> {
        let cells = self.cells_for(window, limits)?.cropped(window, &limits.without_cell_cap())?;
        Self { cells, layout: None, ..self.clone() }.with_topology(Topology::plane())
    }

    /// The cells [for a window](LiveCells::for_window) on the pattern's own grid.
    pub(crate) fn cells_for(&self, window: Rect, limits: &Limits) -> Result<LiveCells> {
        self.cells.for_window(window, &self.topology().unwrap_or_default(), limits)
    }

    /// The cell that is seen at `place`, or `None` if `place` is beyond a wall. A live cell that has
    /// not yet been brought onto the grid is seen where it is.
    pub(super) fn cell_seen_at(&self, place: Cell) -> Option<Cell> {
        match self.topology().map_or(Some(place), |grid| grid.cell_seen_at(place)) {
            seen if seen != Some(place) && self.cells.state(place) > 0 => Some(place),
            seen => seen,
        }
    }
}

impl LiveCells {
    /// Returns cells that match, inside `window`, what the window shows of `self` on `grid`. The
    /// result may also have cells outside the window, which saves a copy if nothing wraps.
    pub fn for_window(&self, window: Rect, grid: &Topology, limits: &Limits) -> Result<Self> {
        if grid.extent().encloses(window) {
            return Ok(self.clone());
        }
        let limits = &limits.without_cell_cap();
        let on_grid = self.on_seamed_grid(grid, limits)?;
        on_grid.map_or(Ok(self.clone()), |cells| cells.seen_through(window, grid, limits))
    }

    /// Returns the cells wrapped onto `grid`, ready to be viewed across its seams (joined edges).
    /// Returns `None` if the grid has no seams, or the cells are empty or do not fit on the grid.
    fn on_seamed_grid(&self, grid: &Topology, limits: &Limits) -> Result<Option<Self>> {
        let Some(bounds) = grid.has_seams().then(|| self.bounds()).flatten() else {
            return Ok(None);
        };
        let extent = grid.extent();
        let is_no_larger = bounds.width() <= extent.width() && bounds.height() <= extent.height();
        match extent.encloses(bounds) {
            true => Ok(Some(self.clone())),
            false if is_no_larger && grid.wraps_plainly() => self.wrapped(grid, limits).map(Some),
            false => Ok(None),
        }
    }

    /// These cells, which are on `grid`, in the places where `window` shows them. The grid must have
    /// seams.
    fn seen_through(&self, window: Rect, grid: &Topology, limits: &Limits) -> Result<Self> {
        grid.check_window(window)?;
        let part = |copy: GridCopy, places| {
            let cells = self.cropped(copy.cells_at(places), limits)?;
            let Some(bounds) = cells.bounds() else { return Ok(cells) };
            let (from, to) = (bounds.min.wide(), copy.places_of(bounds).min.wide());
            cells.transformed(copy.transform, limits)?.translated(to.0 - from.0, to.1 - from.1)
        };
        joined_parts(window, grid, &part, limits)
    }
}

/// Whether `window` is so large that it holds a whole copy of `grid`, wherever it lies.
fn surely_shows_all(window: Rect, grid: &Topology) -> bool {
    window.width() >= 2 * grid.extent().width() && window.height() >= 2 * grid.extent().height()
}

/// Cuts `window` into parts that each lie in one copy of `grid`, and returns the union of what
/// `cells_of` gives for each copy and part.
///
/// The middle part is taken first. What is left on each side of it is then at most half of the
/// window, so that no cell takes part in many unions.
fn joined_parts(
    window: Rect,
    grid: &Topology,
    cells_of: &impl Fn(GridCopy, Rect) -> Result<LiveCells>,
    limits: &Limits,
) -> Result<LiveCells> {
    let (x, y) = window.centre();
    let copy = grid.copy_at(Cell::checked(x, y)?);
    let middle @ Rect { min, max } = copy.part_of(window);
    let Rect { min: first, max: last } = window;
    let rect = |left, top, right, bottom| Rect {
        min: Cell::new(left, top),
        max: Cell::new(right, bottom),
    };
    let sides = [
        (first.y < min.y).then(|| rect(first.x, first.y, last.x, min.y - 1)),
        (max.y < last.y).then(|| rect(first.x, max.y + 1, last.x, last.y)),
        (first.x < min.x).then(|| rect(first.x, min.y, min.x - 1, max.y)),
        (max.x < last.x).then(|| rect(max.x + 1, min.y, last.x, max.y)),
    ];
    sides.into_iter().flatten().try_fold(cells_of(copy, middle)?, |cells, side| {
        let more = joined_parts(side, grid, cells_of, &limits.less(cells.bytes()))?;
        cells.combined(Operation::Union, &more, limits)
    })
}
