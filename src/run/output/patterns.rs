//! Saving the pattern: at the end of a run, or at each sample.

use std::ops::ControlFlow;

use super::{GO_ON, NumberedFolder, Output, Trail};
use crate::error::Result;
use crate::file::{Destination, OutputFile};
use crate::run::observer::{Need, Observer, Sample};
use crate::simulation::Schedule;
use crate::warning::Warning;
use crate::writer::Writer;

pub(in crate::run) struct FinalPattern {
    writer: Writer,
    destination: Destination,
    file: OutputFile,
    /// For a picture with a trail: that, and the samples that it is made of.
    trail: Option<(Trail, Schedule)>,
}

impl FinalPattern {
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
        GO_ON
    }

    fn schedule(&self) -> Schedule {
        self.trail.as_ref().map_or(Schedule::Every(u64::MAX), |&(_, schedule)| schedule)
    }

    fn need(&self) -> Need {
        if self.trail.is_some() { Need::Cells } else { Need::Population }
    }
}

impl Output for FinalPattern {
    fn finish(self: Box<Self>, last: &Sample<'_>) -> Result<Vec<Warning>> {
        let writer = self.writer.limits(last.spare_limits());
        let writer =
            self.trail.map(|(trail, _)| trail.cells).into_iter().fold(writer, Writer::over_trail);
        let saved = writer.save_to(&last.pattern()?, &self.destination, self.file);
        saved.map(Vec::from_iter).map_err(|error| error.in_file(&self.destination))
    }
}

pub(in crate::run) struct Snapshots {
    writer: Writer,
    folder: NumberedFolder,
    stride: u64,
    /// The last snapshot's, which speaks for them all.
    loss: Option<Warning>,
}

impl Snapshots {
    pub fn new(writer: Writer, folder: NumberedFolder, stride: u64) -> Self {
        Self { writer, folder, stride, loss: None }
    }
}

impl Observer for Snapshots {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        let destination = self.folder.destination(sample.generation());
        let writer = self.writer.clone().limits(sample.spare_limits());
        let saved = writer.save(&sample.pattern()?, destination.clone());
        self.loss = saved.map_err(|error| error.in_file(&destination))?;
        GO_ON
    }

    fn schedule(&self) -> Schedule {
        Schedule::Every(self.stride)
    }
}

impl Output for Snapshots {
    fn finish(self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        Ok(self.folder.leftovers().into_iter().chain(self.loss).collect())
    }
}
