//! Noticing that a finite grid has come back to an earlier state.

use crate::engine::Stepper;
use crate::limits::Limits;
use crate::model::cells::CellSet;

/// Brent's method: one earlier state is kept, and replaced at doubling intervals. States are
/// compared cell for cell, so a match is never a coincidence, and the population spares nearly
/// every comparison.
pub(crate) struct CycleFinder {
    landmark: Option<(u64, CellSet)>,
    next_landmark: u64,
    interval: u64,
}

impl CycleFinder {
    /// The first landmark is taken at generation `first`, and the second `interval` later.
    pub fn new(first: u64, interval: u64) -> Self {
        Self { landmark: None, next_landmark: first, interval }
    }

    /// Takes the next landmark no later than `generation`, and keeps that one for good.
    pub fn settle_by(&mut self, generation: u64, now: u64) {
        if now <= generation && generation <= self.next_landmark {
            (self.next_landmark, self.interval) = (generation, u64::MAX);
        }
    }

    /// The generations since the landmark, if the engine's cells are those of the landmark. That
    /// is a multiple of the period, and the period itself if every generation has been shown.
    pub fn inspect(
        &mut self,
        generation: u64,
        engine: &dyn Stepper,
        limits: &Limits,
    ) -> Option<u64> {
        if let Some((then, cells)) = &self.landmark
            && cells.population() == engine.population()
            && engine.equals(cells)
        {
            return Some(generation - then);
        }
        if generation >= self.next_landmark {
            // A state too large to keep is passed over.
            let cells = engine.cells().and_then(|cells| cells.into_flat(limits));
            self.landmark = cells.ok().map(|cells| (generation, cells));
            self.next_landmark = generation.saturating_add(self.interval);
            self.interval = self.interval.saturating_mul(2);
        }
        None
    }
}
