//! The recorders: observers that write a run's output files, one type for each kind of file.

mod curve;
mod earlier_rows;
mod folder;
mod frames;
mod patterns;
#[cfg(feature = "plot")]
mod plot;
mod trail;
mod trajectory;

use std::ops::ControlFlow;

pub use curve::Column;
pub(super) use curve::CurveCsv;
pub(super) use earlier_rows::EarlierRows;
pub(super) use folder::NumberedFolder;
pub(super) use frames::FrameRecorder;
pub(super) use patterns::{FinalPattern, Snapshots};
#[cfg(feature = "plot")]
pub(super) use plot::CurvePlot;
pub(super) use trail::Trail;
pub(super) use trajectory::TrajectoryFile;

use super::observer::{Need, Observer, Sample};
use crate::error::Result;
use crate::simulation::Schedule;
use crate::warning::Warning;

/// What a recorder returns from `observe` on success. Those that write files never stop the run.
const CONTINUE: Result<ControlFlow<()>> = Ok(ControlFlow::Continue(()));

/// An observer that has work to finish when the run ends, such as committing its file.
pub(super) trait Recorder: Observer {
    /// Completes the output, and returns any warnings about it. `last` is the run's last
    /// generation, and always has its cells.
    ///
    /// This is called however the run ended, unless this recorder itself asked to stop, or failed
    /// with an error other than a limit or a cancellation.
    fn finish(self: Box<Self>, last: &Sample<'_>) -> Result<Vec<Warning>>;

    /// Whether the recorder's schedule counts from the first of any [`EarlierRows`], and not from
    /// the start of this run.
    fn continues_earlier_run(&self) -> bool {
        false
    }
}

/// Wraps an observer borrowed from the caller, so that the run loop can treat it as a recorder.
pub(super) struct CallerObserver<'a>(pub &'a mut dyn Observer);

impl Observer for CallerObserver<'_> {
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

impl Recorder for CallerObserver<'_> {
    fn finish(self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        Ok(Vec::new())
    }
}
