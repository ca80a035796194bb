//! The population curve as a plot.

use std::ops::ControlFlow;

use super::{GO_ON, Output};
use crate::error::Result;
use crate::file::{Destination, OutputFile};
use crate::render::{Plot, PlotFormat, Thinned};
use crate::run::observer::{Need, Observer, Sample};
use crate::simulation::Schedule;
use crate::warning::Warning;

pub(in crate::run) struct PopulationPlot {
    plot: Plot,
    points: Thinned,
    schedule: Schedule,
    format: PlotFormat,
    file: OutputFile,
}

impl PopulationPlot {
    pub fn create(destination: &Destination, plot: Plot, schedule: Schedule) -> Result<Self> {
        Ok(Self {
            points: plot.new_curve(),
            plot,
            schedule,
            format: PlotFormat::of(destination)?,
            file: OutputFile::create(destination)?,
        })
    }
}

impl Observer for PopulationPlot {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.points.push((sample.generation() as f64, sample.population() as f64));
        GO_ON
    }

    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn need(&self) -> Need {
        Need::Population
    }
}

impl Output for PopulationPlot {
    fn finish(mut self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        self.plot.add(None, &self.points);
        self.plot.write(self.format, &mut self.file)?;
        self.file.commit().map(|()| Vec::new())
    }
}
