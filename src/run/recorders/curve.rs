//! The recorder that writes a run's columns as CSV.

use std::io::Write;
use std::ops::ControlFlow;

use super::column::{Column, density};
use super::{CONTINUE, EarlierRows};
use crate::engine::simulation::Schedule;
use crate::model::geometry::Rect;
use crate::run::observer::{Need, Observer, Sample};
use crate::support::error::Result;
use crate::support::file::{Destination, OutputFile};
use crate::support::warning::Warning;

/// The recorder that writes a CSV row for each sample.
pub(in crate::run) struct CurveCsv {
    file: OutputFile,
    columns: Vec<Column>,
    schedule: Schedule,
    /// The grid's area in cells, or `None` if the grid is not finite.
    area: Option<u128>,
    /// Whether any column is computed from the bounding box.
    needs_bounds: bool,
    /// Whether the rows go to a terminal, where each is flushed so that it shows at once.
    is_terminal: bool,
    /// Whether the file already has the row of the next sample, from an earlier run.
    has_next_row: bool,
}

impl CurveCsv {
    /// Opens `destination`, and writes the header and any `earlier` rows.
    pub fn create(
        destination: &Destination,
        earlier: Option<&EarlierRows>,
        columns: &[Column],
        schedule: Schedule,
        area: Option<u128>,
    ) -> Result<Self> {
        let mut file = OutputFile::create(destination)?;
        let names: Vec<String> = columns.iter().map(Column::to_string).collect();
        writeln!(file, "{}", names.join(","))?;
        earlier.iter().try_for_each(|earlier| earlier.copy_to(&mut file))?;
        let needs_bounds = columns.iter().any(|column| column.needs_bounds(area));
        Ok(Self {
            has_next_row: earlier.is_some(),
            file,
            columns: columns.to_vec(),
            schedule,
            area,
            needs_bounds,
            is_terminal: destination.is_terminal(),
        })
    }

    /// Writes an x, y or density field, or nothing if the value is unknown.
    ///
    /// This is never inlined, because the compiler would then do the density's slow conversions
    /// from `u128` to `f64` for every row, even in tables with no density column.
    #[inline(never)]
    fn write_non_count(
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
        if std::mem::take(&mut self.has_next_row) {
            return CONTINUE;
        }
        let bounds = if self.needs_bounds { sample.bounds()? } else { None };
        let mut buffer = itoa::Buffer::new();
        for at in 0..self.columns.len() {
            let column = self.columns[at];
            let count = column.count(sample, bounds);
            // Formatting a `u64` is faster than formatting a `u128`, and nearly every count fits.
            match count.map(|count| u64::try_from(count).map_err(|_| count)) {
                Some(Ok(small)) => self.file.write_all(buffer.format(small).as_bytes())?,
                Some(Err(large)) => self.file.write_all(buffer.format(large).as_bytes())?,
                None => self.write_non_count(column, sample.population, bounds)?,
            }
            self.file.write_all(if at + 1 == self.columns.len() { b"\n" } else { b"," })?;
        }
        if self.is_terminal {
            self.file.flush()?;
        }
        CONTINUE
    }

    fn continues_earlier_run(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>, _: &Sample<'_>) -> Result<Vec<Warning>> {
        self.file.commit().map(|()| Vec::new())
    }
}
