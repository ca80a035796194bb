//! The population curve as CSV.

use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;

use super::{GO_ON, Output};
use crate::error::Result;
use crate::file::{Destination, OutputFile};
use crate::model::geometry::Rect;
use crate::run::observer::{Need, Observer, Sample};
use crate::simulation::Schedule;
use crate::warning::Warning;

/// A column of a run's table. It prints as its name in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// The generation's own number.
    Generation,
    /// The cells that are not dead.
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
    /// The cells in state 1, which is the population without those that are dying.
    Alive,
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
        Self::Alive,
    ];

    /// Whether it is taken from the box, given the `area` of a finite grid.
    pub(super) fn needs_bounds(self, area: Option<u128>) -> bool {
        matches!(self, Self::X | Self::Y | Self::Width | Self::Height)
            || self == Self::Density && area.is_none()
    }

    pub(super) fn need_of(columns: &[Self], area: Option<u128>) -> Need {
        if columns.iter().any(|column| matches!(column, Self::Births | Self::Deaths)) {
            Need::Changes
        } else if columns.iter().any(|&column| column == Self::Alive || column.needs_bounds(area)) {
            Need::Cells
        } else {
            Need::Population
        }
    }

    /// Its value, if it is a count and is known.
    #[inline(always)]
    pub(super) fn count(self, sample: &Sample<'_>, bounds: Option<Rect>) -> Option<u128> {
        match self {
            Self::Generation => Some(sample.generation.into()),
            Self::Population => Some(sample.population),
            Self::Alive => sample.alive().ok(),
            Self::Births => sample.births(),
            Self::Deaths => sample.deaths(),
            Self::Width => Some(bounds.map_or(0, |bounds| bounds.width())),
            Self::Height => Some(bounds.map_or(0, |bounds| bounds.height())),
            Self::X | Self::Y | Self::Density => None,
        }
    }
}

/// Over the `area` of a finite grid, or else that of the box.
pub(super) fn density(population: u128, area: Option<u128>, bounds: Option<Rect>) -> f64 {
    population as f64 / area.or(bounds.map(|bounds| bounds.area())).unwrap_or(1) as f64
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
        let mut file = OutputFile::create(destination)?;
        let names: Vec<String> = columns.iter().map(Column::to_string).collect();
        writeln!(file, "{}", names.join(","))?;
        let needs_bounds = columns.iter().any(|column| column.needs_bounds(area));
        Ok(Self {
            file,
            columns: columns.to_vec(),
            schedule,
            area,
            needs_bounds,
            is_watched: destination.is_terminal(),
        })
    }

    /// A field that is no count. This is kept apart, or the compiler converts the slow 128-bit
    /// numbers of a density for every row of every curve.
    #[inline(never)]
    fn write_other(
        &mut self,
        column: Column,
        population: u128,
        bounds: Option<Rect>,
    ) -> std::io::Result<()> {
        match (column, bounds) {
            (Column::X, Some(bounds)) => write!(self.file, "{}", bounds.x()),
            (Column::Y, Some(bounds)) => write!(self.file, "{}", bounds.y()),
            (Column::Density, _) => {
                write!(self.file, "{:?}", density(population, self.area, bounds))
            }
            _ => Ok(()),
        }
    }
}

impl Observer for CurveCsv {
    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn need(&self) -> Need {
        Column::need_of(&self.columns, self.area)
    }

    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        let bounds = if self.needs_bounds { sample.bounds()? } else { None };
        let mut buffer = itoa::Buffer::new();
        for at in 0..self.columns.len() {
            let column = self.columns[at];
            let count = column.count(sample, bounds);
            match count.map(|count| u64::try_from(count).map_err(|_| count)) {
                Some(Ok(small)) => self.file.write_all(buffer.format(small).as_bytes())?,
                Some(Err(large)) => self.file.write_all(buffer.format(large).as_bytes())?,
                None => self.write_other(column, sample.population, bounds)?,
            }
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
