//! The recorder that writes a run's columns as CSV.

use std::io::Write;
use std::ops::ControlFlow;

use super::column::{Column, ColumnReader};
use super::{CONTINUE, EarlierRows};
use crate::engine::simulation::Schedule;
use crate::model::pattern::Pattern;
use crate::run::observer::{Need, Observer, Sample};
use crate::support::error::Result;
use crate::support::file::{Destination, OutputFile};
use crate::support::warning::Warning;

/// The recorder that writes a CSV row for each sample.
pub(in crate::run) struct CurveCsv {
    file: OutputFile,
    columns: ColumnReader,
    schedule: Schedule,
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
        pattern: &Pattern,
    ) -> Result<Self> {
        let mut file = Self::with_header(destination, "", columns)?;
        earlier.iter().try_for_each(|earlier| earlier.copy_to(&mut file))?;
        Ok(Self {
            has_next_row: earlier.is_some(),
            file,
            columns: ColumnReader::new(columns, pattern)?,
            schedule,
            is_terminal: destination.is_terminal(),
        })
    }

    /// Opens `destination`, and writes a header of the `columns` after the text `start`.
    pub fn with_header(
        destination: &Destination,
        start: &str,
        columns: &[Column],
    ) -> Result<OutputFile> {
        let mut file = OutputFile::create(destination)?;
        writeln!(
            file,
            "{start}{}",
            Vec::from_iter(columns.iter().map(Column::to_string)).join(",")
        )?;
        Ok(file)
    }
}

impl Observer for CurveCsv {
    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn need(&self) -> Need {
        self.columns.need()
    }

    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        if std::mem::take(&mut self.has_next_row) {
            return CONTINUE;
        }
        self.columns.write_row(sample, &mut self.file)?;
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
