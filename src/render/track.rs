//! The path along which a following view moves.

use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{LiveCells, Pattern};
use crate::model::topology::Topology;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// Works out how far a following view has moved in each frame. The same frames always give the same
/// path, so a trial run along a clone can measure how large the view must be.
#[derive(Clone)]
pub(crate) struct Track {
    grid: Topology,
    /// The pattern's bounding box in the first frame.
    start: Rect,
    first_generation: u64,
    /// A known motion, as (x, y) in cells and the generations that it takes. With `None`, the view
    /// moves with the centre of the pattern's bounding box.
    velocity: Option<((i64, i64), u64)>,
    /// How far the view has moved since the first frame, as (x, y) in cells.
    moved: (i128, i128),
}

impl Track {
    /// Starts a track at the pattern `first`, to move with the centre of its bounding box.
    pub fn new(first: &Pattern, limits: &Limits) -> Result<Self> {
        let grid = first.topology().unwrap_or_default();
        // On a torus the pattern may straddle an edge, which would make its bounding box span the
        // grid. So measure it unwrapped around one of its own cells.
        let cells = wraps(&grid).then(|| first.cells(&limits.without_cell_cap()).ok()).flatten();
        let own_cell = cells.and_then(|cells| cells.iter().next()).unwrap_or_default();
        let start = unwrapped(&first.cells, &grid, own_cell.wide(), limits)?.bounds();
        Ok(Self {
            grid,
            start: start.unwrap_or(Rect::centred(1, 1)),
            first_generation: first.generation,
            velocity: None,
            moved: (0, 0),
        })
    }

    /// Makes the track move by exactly `step` cells every `period` generations.
    pub fn at_velocity(self, step: (i64, i64), period: u64) -> Self {
        Self { velocity: Some((step, period)), ..self }
    }

    /// The pattern's bounding box in the first frame.
    pub fn start(&self) -> Rect {
        self.start
    }

    /// How far the view has moved since the first frame, as (x, y) in cells.
    pub fn moved(&self) -> (i128, i128) {
        self.moved
    }

    /// Moves on to the frame that shows `pattern`.
    pub fn move_to(&mut self, pattern: &Pattern, limits: &Limits) -> Result<()> {
        if let Some(((dx, dy), period)) = self.velocity {
            let elapsed = i128::from(pattern.generation - self.first_generation);
            let along = |step: i64| i128::from(step) * elapsed / i128::from(period);
            self.moved = (along(dx), along(dy));
        } else if let Some(bounds) = self.unwrapped(&pattern.cells, limits)?.bounds() {
            // A spaceship's bounding box wobbles from phase to phase, and a cell of slack keeps the
            // view from shaking with it.
            let beyond_slack = |gap: i128| gap - gap.clamp(-1, 1);
            let (target, centre) = (bounds.centre(), self.centre());
            self.moved.0 += beyond_slack(target.0 - centre.0);
            self.moved.1 += beyond_slack(target.1 - centre.1);
        }
        Ok(())
    }

    /// Returns `cells` as the view shows them: on a torus, each at its copy nearest the centre.
    pub fn unwrapped(&self, cells: &LiveCells, limits: &Limits) -> Result<LiveCells> {
        unwrapped(cells, &self.grid, self.centre(), limits)
    }

    /// Maps `rect` from the current frame to the first frame, by undoing the view's movement.
    pub fn moved_back(&self, rect: Rect) -> Rect {
        shifted(rect, (-self.moved.0, -self.moved.1))
    }

    /// Maps `rect` from the first frame to the current frame, by applying the view's movement.
    pub fn moved_along(&self, rect: Rect) -> Rect {
        shifted(rect, self.moved)
    }

    fn centre(&self) -> (i128, i128) {
        let (x, y) = self.start.centre();
        (x + self.moved.0, y + self.moved.1)
    }
}

/// `rect` moved `dx` to the right and `dy` down, and clipped to the range of coordinates.
fn shifted(rect: Rect, (dx, dy): (i128, i128)) -> Rect {
    let clip = |at: i128| at.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    let [min, max] =
        [rect.min.wide(), rect.max.wide()].map(|(x, y)| Cell::new(clip(x + dx), clip(y + dy)));
    Rect { min, max }
}

/// Whether `grid` has edges that are joined with no shift or twist.
fn wraps(grid: &Topology) -> bool {
    grid.wraps_plainly() && !grid.is_plane()
}

/// Moves each cell on a plain torus by whole widths and heights of the grid, to its copy nearest
/// `(x, y)`. On any other grid the cells are returned as they are.
fn unwrapped(
    cells: &LiveCells,
    grid: &Topology,
    (x, y): (i128, i128),
    limits: &Limits,
) -> Result<LiveCells> {
    if !wraps(grid) {
        return Ok(cells.clone());
    }
    let near = grid.wrap(x, y);
    limits.check_copies("following the pattern", cells.bytes(), 5)?;
    let limits = limits.without_cell_cap().share(2);
    cells.translated(-near.0, -near.1)?.wrapped(grid, &limits)?.translated(x, y)
}
