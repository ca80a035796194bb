//! The recorders: observers that write a run's output files, one type for each kind of file.

mod column;
mod curve;
mod earlier_rows;
mod folder;
mod frames;
mod map;
mod patterns;
#[cfg(feature = "plot")]
mod plot;
mod trail;
mod trajectory;

use std::ops::ControlFlow;

pub use column::{Column, ColumnReader};
pub(super) use curve::CurveCsv;
pub(super) use earlier_rows::EarlierRows;
pub(super) use folder::NumberedFolder;
pub(super) use frames::FrameRecorder;
pub(super) use map::MapFile;
pub(super) use patterns::{FinalPattern, Snapshots};
#[cfg(feature = "plot")]
pub(super) use plot::{CurvePlot, Lines};
pub(super) use trail::Trail;
pub(super) use trajectory::TrajectoryFile;

use crate::support::error::Result;

/// What a recorder returns from `observe` on success. Those that write files never stop the run.
const CONTINUE: Result<ControlFlow<()>> = Ok(ControlFlow::Continue(()));
