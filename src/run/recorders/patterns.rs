//! The recorders that save patterns: one for a run's last generation, and one for its snapshots.

use std::ops::ControlFlow;

use super::{CONTINUE, NumberedFolder, Trail};
use crate::engine::simulation::Schedule;
use crate::run::observer::{Need, Observer, Sample};
use crate::run::writer::Writer;
use crate::support::error::Result;
use crate::support::file::{Destination, OutputFile};
use crate::support::warning::Warning;

/// The recorder that saves the run's last generation.
pub(in crate::run) struct FinalPattern {
    writer: Writer,
    destination: Destination,
    /// Opened before the run, so that a file that cannot be written is reported at once.
    file: OutputFile,
    /// If the file is a PNG with a trail: the trail so far, and the generations that add to it.
    trail: Option<(Trail, Schedule)>,
}

impl FinalPattern {
    /// Opens `destination`. `trail` is the generations to collect a trail from, if one is drawn.
    pub fn create(
        writer: Writer,
        destination: &Destination,
        trail: Option<Schedule>,
    ) -> Result<Self> {
        Ok(Self {
            trail: trail.map(|schedule| (Trail::default(), schedule)),
            writer,
            destination: destination.clone(),
            file: OutputFile::create(destination)?,
        })
    }
}

impl Observer for FinalPattern {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.trail.iter_mut().try_for_each(|(trail, _)| trail.extend(sample))?;
        CONTINUE
    }

    fn schedule(&self) -> Schedule {
        self.trail.as_ref().map_or(Schedule::Every(u64::MAX), |&(_, schedule)| schedule)
    }

    fn need(&self) -> Need {
        if self.trail.is_some() { Need::Cells } else { Need::Population }
    }

    fn finish(self: Box<Self>, last: &Sample<'_>) -> Result<Vec<Warning>> {
        let writer = self.writer.limits(last.spare_limits());
        let writer =
            self.trail.map(|(trail, _)| trail.cells).into_iter().fold(writer, Writer::with_trail);
        let saved = writer.save_to(&last.pattern()?, &self.destination, self.file);
        saved.map(Vec::from_iter).map_err(|error| error.in_file(&self.destination))
    }
}

/// The recorder that saves the pattern at each frame, in a folder of numbered files.
pub(in crate::run) struct Snapshots {
    writer: Writer,
    folder: NumberedFolder,
    /// The number of generations from one snapshot to the next.
    stride: u64,
    /// What the format left out of the latest snapshot that lost anything. Only this is reported.
    loss: Option<Warning>,
}

impl Snapshots {
    pub fn new(writer: Writer, folder: NumberedFolder, stride: u64) -> Self {
        Self { writer, folder, stride, loss: None }
    }
}

impl Observer for Snapshots {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        if self.folder.is_input(sample.generation()) {
            return CONTINUE;
        }
        let destination = self.folder.destination(sample.generation());
        let writer = self.writer.clone().limits(sample.spare_limits());
        let saved = writer.save(&sample.pattern()?, destination.clone());
        self.loss = saved.map_err(|error| error.in_file(&destination))?.or(self.loss.take());
        CONTINUE
    }

    fn schedule(&self) -> Schedule {
        Schedule::Every(self.stride)
    }

    fn continues_earlier_run(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        Ok(self.folder.leftover_warning().into_iter().chain(self.loss).collect())
    }
}
