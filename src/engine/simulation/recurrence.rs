//! Noticing that a pattern has come back, perhaps in another place.
//!
//! This is Brent's method. One earlier generation, the *landmark*, is kept, and each new one is
//! compared with it. A landmark from before the cycle never comes back, so it is replaced at
//! growing intervals, until one lies on the cycle and is kept for longer than the period.
//!
//! Generations are compared cell for cell and state for state, so a match is never a coincidence.
//! Most comparisons are never made, because the populations differ.

use std::sync::Arc;

use crate::engine::{Stepper, World};
use crate::model::cells::CellStates;
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use crate::model::topology::Topology;
use crate::support::error::Result;

/// How the cells of a landmark came back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recurrence {
    /// The generations since the landmark. That is a multiple of the true period, and the period
    /// itself if every generation has been inspected.
    pub period: u64,
    /// How far the cells have moved right and down. Along a finite side of the grid it is 0, since
    /// there they count as back only when they are in the same place.
    pub displacement: (i64, i64),
}

/// The cells of an earlier generation, with which later ones are compared.
#[derive(Clone)]
pub(crate) struct Landmark {
    pub generation: u64,
    /// Always flat, so that comparing with them never walks a quadtree.
    pub cells: Arc<CellStates>,
    /// The box round the cells, from which a move is measured. `None` on a finite grid.
    bounds: Option<Rect>,
}

impl Landmark {
    pub fn new(generation: u64, cells: Arc<CellStates>, grid: &Topology) -> Self {
        let bounds = if grid.is_finite() { None } else { cells.occupied.bounds() };
        Self { generation, cells, bounds }
    }

    pub fn population(&self) -> u128 {
        self.cells.occupied.population()
    }

    /// The cells, in the form from which a simulation starts.
    pub fn live_cells(&self) -> LiveCells {
        LiveCells::Flat(self.cells.clone())
    }

    /// The recurrence, if `engine` has the landmark's cells in the same states, perhaps moved. The
    /// engine is in `generation`.
    #[inline]
    pub fn recurrence(
        &self,
        generation: u64,
        engine: &dyn Stepper,
        World { grid, rule, .. }: &World,
    ) -> Result<Option<Recurrence>> {
        if engine.population() != self.population() {
            return Ok(None);
        }
        let mut displacement = (0, 0);
        if let Some(then) = self.bounds
            && let Some(now) = engine.bounds()?
        {
            if (now.width(), now.height()) != (then.width(), then.height()) {
                return Ok(None);
            }
            let along =
                |side: Option<u64>, now: i64, then| side.map_or(now.wrapping_sub(then), |_| 0);
            displacement =
                (along(grid.width(), now.x(), then.x()), along(grid.height(), now.y(), then.y()));
        }
        let recurs = match displacement {
            (0, 0) => engine.equals(&self.cells),
            // After an odd move, every triangle would point the other way.
            (dx, dy) if (dx ^ dy) & 1 == 1 && rule.is_triangular() => false,
            (dx, dy) => engine.equals(&self.cells.map(|plane| plane.translated(dx, dy))),
        };
        Ok(recurs.then(|| Recurrence { period: generation - self.generation, displacement }))
    }
}

/// Keeps the present landmark, and knows when the next is due.
#[derive(Clone)]
pub(crate) struct RecurrenceFinder {
    landmark: Option<Landmark>,
    /// The generation from which a new landmark is due.
    next: u64,
    /// How long the next landmark will be kept.
    interval: u64,
    /// The generation whose landmark is kept for good.
    last: u64,
}

impl RecurrenceFinder {
    /// The first landmark is taken at generation `first`, and the second `interval` later. One is
    /// taken at `last`, and kept for good.
    pub fn new(first: u64, interval: u64, last: u64) -> Self {
        Self { landmark: None, next: first, interval, last }
    }

    pub fn landmark(&self) -> Option<&Landmark> {
        self.landmark.as_ref()
    }

    /// The generation from which it wants a new landmark.
    pub fn next_landmark(&self) -> u64 {
        self.next
    }

    /// Takes a new landmark, or none if `cells` are too large to keep, and gives back the old.
    pub fn replace_landmark(
        &mut self,
        generation: u64,
        cells: Option<Arc<CellStates>>,
        grid: &Topology,
    ) -> Option<Landmark> {
        let due = generation.saturating_add(self.interval);
        self.next = if generation < self.last { due.min(self.last) } else { u64::MAX };
        // Growing by half overshoots the start of the cycle by a quarter on average.
        self.interval = self.interval.saturating_add(self.interval / 2);
        let landmark = cells.map(|cells| Landmark::new(generation, cells, grid));
        std::mem::replace(&mut self.landmark, landmark)
    }
}
