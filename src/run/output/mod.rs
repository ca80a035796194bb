//! What a run leaves behind: an observer for each kind of file.

mod curve;
mod film;
mod folder;
mod patterns;
#[cfg(feature = "plot")]
mod plot;
mod trail;

use std::ops::ControlFlow;

pub use curve::Column;
pub(super) use curve::CurveCsv;
pub(super) use film::Film;
pub(super) use folder::NumberedFolder;
pub(super) use patterns::{FinalPattern, Snapshots};
#[cfg(feature = "plot")]
pub(super) use plot::CurvePlot;
pub(super) use trail::Trail;

use super::observer::{Need, Observer, Sample};
use crate::error::Result;
use crate::simulation::Schedule;
use crate::warning::Warning;

/// What an output gives for a sample: it never asks to stop.
const GO_ON: Result<ControlFlow<()>> = Ok(ControlFlow::Continue(()));

/// An observer with something to complete.
pub(super) trait Output: Observer {
    /// Called however the run ended, unless this output failed. `last` has the cells.
    fn finish(self: Box<Self>, last: &Sample<'_>) -> Result<Vec<Warning>>;
}

/// A caller's observer, which the caller still has when the run is over.
pub(super) struct Borrowed<'a>(pub &'a mut dyn Observer);

impl Observer for Borrowed<'_> {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.0.observe(sample)
    }

    fn schedule(&self) -> Schedule {
        self.0.schedule()
    }

    fn need(&self) -> Need {
        self.0.need()
    }
}

impl Output for Borrowed<'_> {
    fn finish(self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        Ok(Vec::new())
    }
}
