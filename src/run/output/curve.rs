//! The population curve as CSV.

use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;

use super::{GO_ON, Output};
use crate::error::Result;
use crate::file::{Destination, OutputFile};
use crate::run::observer::{Need, Observer, Sample};
use crate::simulation::Schedule;
use crate::warning::Warning;

/// A column of a run's table. It prints as its name in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// The generation's own number.
    Generation,
    /// The live cells.
    Population,
    /// The cells born since the generation just before, whatever the sampling.
    Births,
    /// The cells that have died since then.
    Deaths,
    /// The population over the area of a finite grid, or else of the live cells' box.
    Density,
    /// The leftmost live column.
    X,
    /// The top live row.
    Y,
    /// The width of the live cells' box.
    Width,
    /// Its height.
    Height,
}

impl Column {
    /// Every column.
    pub const ALL: &[Self] = &[
        Self::Generation,
        Self::Population,
        Self::Births,
        Self::Deaths,
        Self::Density,
        Self::X,
        Self::Y,
        Self::Width,
        Self::Height,
    ];
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

pub(in crate::run) struct CurveCsv {
    file: OutputFile,
    columns: Vec<Column>,
    schedule: Schedule,
    /// The area of a finite grid. Elsewhere density is that within the bounds.
    area: Option<u128>,
    needs_bounds: bool,
    is_watched: bool,
}

impl CurveCsv {
    pub fn create(
        destination: &Destination,
        columns: &[Column],
        schedule: Schedule,
        area: Option<u128>,
    ) -> Result<Self> {
        use Column::*;
        let mut file = OutputFile::create(destination)?;
        let names: Vec<String> = columns.iter().map(Column::to_string).collect();
        writeln!(file, "{}", names.join(","))?;
        let needs_bounds = columns
            .iter()
            .any(|&it| matches!(it, X | Y | Width | Height) || (it == Density && area.is_none()));
        Ok(Self {
            file,
            columns: columns.to_vec(),
            schedule,
            area,
            needs_bounds,
            is_watched: destination.is_terminal(),
        })
    }
}

impl Observer for CurveCsv {
    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn need(&self) -> Need {
        if self.columns.iter().any(|column| matches!(column, Column::Births | Column::Deaths)) {
            Need::Changes
        } else if self.needs_bounds {
            Need::Cells
        } else {
            Need::Population
        }
    }

    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        let bounds = if self.needs_bounds { sample.bounds()? } else { None };
        let mut buffer = itoa::Buffer::new();
        for (at, column) in self.columns.iter().enumerate() {
            let mut count = |count: u128| match u64::try_from(count) {
                Ok(small) => self.file.write_all(buffer.format(small).as_bytes()),
                Err(_) => self.file.write_all(buffer.format(count).as_bytes()),
            };
            match column {
                Column::Generation => count(sample.generation.into()),
                Column::Population => count(sample.population),
                Column::Births => sample.births().map_or(Ok(()), count),
                Column::Deaths => sample.deaths().map_or(Ok(()), count),
                Column::Width => count(bounds.map_or(0, |it| it.width())),
                Column::Height => count(bounds.map_or(0, |it| it.height())),
                Column::X => bounds.map_or(Ok(()), |it| write!(self.file, "{}", it.x())),
                Column::Y => bounds.map_or(Ok(()), |it| write!(self.file, "{}", it.y())),
                Column::Density => {
                    let area = self.area.or(bounds.map(|it| it.area())).unwrap_or(1);
                    write_density(sample.population, area, &mut self.file)
                }
            }?;
            self.file.write_all(if at + 1 == self.columns.len() { b"\n" } else { b"," })?;
        }
        if self.is_watched {
            self.file.flush()?;
        }
        GO_ON
    }
}

impl Output for CurveCsv {
    fn finish(self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        self.file.commit().map(|()| Vec::new())
    }
}

/// Kept apart, or the compiler converts these slow 128-bit numbers for every row of every curve.
#[inline(never)]
fn write_density(population: u128, area: u128, file: &mut OutputFile) -> std::io::Result<()> {
    write!(file, "{:?}", population as f64 / area as f64)
}
