//! The recorder that plots a run's columns against the generation.

use std::ops::ControlFlow;

use super::{CONTINUE, Column, ColumnReader};
use crate::engine::simulation::Schedule;
use crate::model::pattern::Pattern;
use crate::render::{Plot, PlotFormat, ThinnedCurve};
use crate::run::observer::{Need, Observer, Sample};
use crate::support::error::Result;
use crate::support::file::{Destination, OutputFile};
use crate::support::record::Value;
use crate::support::warning::Warning;

/// The lines that one run adds to a plot.
pub(in crate::run) struct Lines {
    reader: ColumnReader,
    /// Each column that is plotted, with its points so far.
    curves: Vec<(Column, ThinnedCurve)>,
}

impl Lines {
    /// Prepares to plot each of the `columns` of a run of `pattern` but the generation. If that leaves none,
    /// the population is plotted.
    pub fn new(columns: &[Column], pattern: &Pattern) -> Result<Self> {
        let mut columns =
            Vec::from_iter(columns.iter().copied().filter(|&column| column != Column::Generation));
        columns.extend(columns.is_empty().then_some(Column::Population));
        let curves = columns.iter().map(|&column| (column, ThinnedCurve::default())).collect();
        Ok(Self { reader: ColumnReader::new(&columns, pattern)?, curves })
    }

    pub fn add(&mut self, sample: &Sample<'_>) -> Result<()> {
        for ((_, value), (_, curve)) in self.reader.values(sample)?.zip(&mut self.curves) {
            let value = match value {
                Value::Count(Some(count)) => count as f64,
                Value::Integer(Some(integer)) => integer as f64,
                Value::Real(Some(real)) => real,
                _ => continue,
            };
            curve.push((sample.generation() as f64, value));
        }
        Ok(())
    }

    /// Adds the lines to `plot`, with the `label` of their run if it is one of several. Counts of cells,
    /// lengths and densities each get an axis of their own.
    pub fn add_to(self, plot: &mut Plot, label: Option<&str>) {
        let scale = |column: Column| {
            (
                matches!(column, Column::X | Column::Y | Column::Width | Column::Height),
                column == Column::Density,
            )
        };
        let columns = Vec::from_iter(self.curves.iter().map(|&(column, _)| column));
        for (column, curve) in self.curves {
            let alike = Vec::from_iter(
                columns
                    .iter()
                    .filter(|&&other| scale(other) == scale(column))
                    .map(Column::to_string),
            );
            let (names, own) = (alike.join(", "), (alike.len() > 1).then(|| column.to_string()));
            let label = Vec::from_iter(label.into_iter().chain(own.as_deref())).join(", ");
            let quantity = names[..1].to_uppercase() + &names[1..];
            plot.add_on_axis(
                Some(&*label).filter(|label| !label.is_empty()),
                Some(quantity),
                curve,
            );
        }
    }
}

/// Collects a curve for each column as the run advances, and draws the plot when the run ends.
pub(in crate::run) struct CurvePlot {
    plot: Plot,
    lines: Lines,
    schedule: Schedule,
    format: PlotFormat,
    file: OutputFile,
}

impl CurvePlot {
    /// Opens `destination` for a plot of these `lines`.
    pub fn create(
        destination: &Destination,
        plot: Plot,
        lines: Lines,
        schedule: Schedule,
    ) -> Result<Self> {
        Ok(Self {
            plot,
            lines,
            schedule,
            format: PlotFormat::of(destination)?,
            file: OutputFile::create(destination)?,
        })
    }
}

impl Observer for CurvePlot {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.lines.add(sample).and(CONTINUE)
    }

    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn need(&self) -> Need {
        self.lines.reader.need()
    }

    fn continues_earlier_run(&self) -> bool {
        true
    }

    fn finish(mut self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        self.lines.add_to(&mut self.plot, None);
        self.plot.write(self.format, &mut self.file)?;
        self.file.commit().map(|()| Vec::new())
    }
}
