//! The recorder that writes a run's frames as one npy array.

use std::io::Write;
use std::ops::ControlFlow;

use super::CONTINUE;
use crate::engine::simulation::{Schedule, Trajectory};
use crate::format::npy_header;
use crate::model::geometry::Rect;
use crate::run::observer::{Observer, Sample};
use crate::support::error::{Error, Result};
use crate::support::file::{Destination, OutputFile};
use crate::support::warning::Warning;

pub(in crate::run) struct TrajectoryFile {
    file: OutputFile,
    name: String,
    window: Option<Rect>,
    /// The shape that the file's header states: the frames, and the height and width of each.
    shape: [u64; 3],
    /// The number of generations from one frame to the next.
    stride: u64,
    /// The number of frames that have been written.
    frames: u64,
}

impl TrajectoryFile {
    /// Opens `destination` for the frames that `planned` would give.
    pub fn create(destination: &Destination, planned: &Trajectory, stride: u64) -> Result<Self> {
        let (file, name) = (OutputFile::create(destination)?, destination.to_string());
        Ok(Self { file, name, window: planned.window(), shape: planned.shape(), stride, frames: 0 })
    }
}

impl Observer for TrajectoryFile {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        let matrix = |window| sample.pattern()?.matrix(window, &sample.spare_limits());
        let frame = self.window.map(matrix).transpose()?.unwrap_or_default();
        if self.frames == 0 {
            self.file.write_all(&npy_header(&self.shape))?;
        }
        self.file.write_all(&frame)?;
        self.frames += 1;
        CONTINUE
    }

    fn schedule(&self) -> Schedule {
        Schedule::Every(self.stride)
    }

    fn finish(mut self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        // A run that ended early has fewer frames than the header states. A header's length is
        // rounded up so far that the true one is as long.
        let [planned, height, width] = self.shape;
        if self.frames != planned
            && !self.file.replace_start(&npy_header(&[self.frames, height, width]))?
        {
            let message =
                format!("only {} of the array's {planned} frames were written", self.frames);
            return Err(Error::input(message).in_file(self.name));
        }
        self.file.commit().map(|()| Vec::new())
    }
}
