//! A run's trail: every cell that has been alive so far, which pictures can show as a tint.

use crate::engine::simulation::Schedule;
use crate::model::cells::Operation;
use crate::model::pattern::LiveCells;
use crate::run::observer::Sample;
use crate::support::error::Result;

#[derive(Default)]
pub(in crate::run) struct Trail {
    pub cells: LiveCells,
}

impl Trail {
    /// A trail takes in every generation, however far apart the frames are.
    pub const SCHEDULE: Schedule = Schedule::Every(1);

    /// Adds the cells of `sample` to the trail.
    pub fn extend(&mut self, sample: &Sample<'_>) -> Result<()> {
        let limits = sample.spare_limits().without_cell_cap();
        let cells = sample.pattern()?.cells.into_occupied(&limits.share(4))?;
        // Leave room for the trail's storage to double, and for a following camera to copy it.
        limits.check_copies("the trail", self.cells.bytes() + cells.bytes(), 6)?;
        self.cells =
            std::mem::take(&mut self.cells).combined(Operation::Union, &cells.into(), &limits)?;
        Ok(())
    }
}
