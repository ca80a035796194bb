//! The recorder that plots a run's columns against the generation.

use std::ops::ControlFlow;

use super::column::density;
use super::{CONTINUE, Column};
use crate::engine::simulation::Schedule;
use crate::render::{Plot, PlotFormat, ThinnedCurve};
use crate::run::observer::{Need, Observer, Sample};
use crate::support::error::Result;
use crate::support::file::{Destination, OutputFile};
use crate::support::warning::Warning;

/// Collects a curve for each column as the run advances, and draws the plot when the run ends.
pub(in crate::run) struct CurvePlot {
    plot: Plot,
    columns: Vec<Column>,
    /// The points so far for each of `columns`, in the same order.
    curves: Vec<ThinnedCurve>,
    schedule: Schedule,
    /// The grid's area in cells, or `None` if the grid is not finite.
    area: Option<u128>,
    format: PlotFormat,
    file: OutputFile,
}

impl CurvePlot {
    /// Opens `destination` for a plot of every column but the generation. If that leaves no column,
    /// the population is plotted.
    pub fn create(
        destination: &Destination,
        plot: Plot,
        columns: &[Column],
        schedule: Schedule,
        area: Option<u128>,
    ) -> Result<Self> {
        let mut columns =
            Vec::from_iter(columns.iter().copied().filter(|&column| column != Column::Generation));
        columns.extend(columns.is_empty().then_some(Column::Population));
        Ok(Self {
            curves: vec![ThinnedCurve::default(); columns.len()],
            columns,
            plot,
            schedule,
            area,
            format: PlotFormat::of(destination)?,
            file: OutputFile::create(destination)?,
        })
    }
}

impl Observer for CurvePlot {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        let needs_bounds = self.columns.iter().any(|column| column.needs_bounds(self.area));
        let bounds = if needs_bounds { sample.bounds()? } else { None };
        for (column, curve) in self.columns.iter().zip(&mut self.curves) {
            let value = match column {
                Column::X => bounds.map(|bounds| bounds.x() as f64),
                Column::Y => bounds.map(|bounds| bounds.y() as f64),
                Column::Density => Some(density(sample.population(), self.area, bounds)),
                column => column.count(sample, bounds).map(|count| count as f64),
            };
            value.into_iter().for_each(|value| curve.push((sample.generation() as f64, value)));
        }
        CONTINUE
    }

    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn need(&self) -> Need {
        Column::need_of(&self.columns, self.area)
    }

    fn continues_earlier_run(&self) -> bool {
        true
    }

    fn finish(mut self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        let names = Vec::from_iter(self.columns.iter().map(Column::to_string));
        let all = names.join(", ");
        self.plot.quantity.get_or_insert(all[..1].to_uppercase() + &all[1..]);
        for (name, curve) in names.iter().zip(self.curves) {
            self.plot.add((names.len() > 1).then_some(name), curve);
        }
        self.plot.write(self.format, &mut self.file)?;
        self.file.commit().map(|()| Vec::new())
    }
}
