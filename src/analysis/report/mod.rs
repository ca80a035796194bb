//! [`Report`], the trait for results that can be shown as text, JSON or a CSV row, and [`Table`],
//! which writes such rows to a file. An [`Analysis`](super::Analysis) is such a result, with a
//! `record` for programs and a `text` for people.

mod record;
mod text;

use std::fmt::{self, Display};
use std::marker::PhantomData;

use crate::format::{Input, OutputFiles};
use crate::support::error::Result;
use crate::support::file::{Destination, OutputFile};
use crate::support::record::write_row;
use crate::support::text::table_field;

/// A result about one input pattern, such as its description or its analysis. `Display` gives a few
/// lines for a person to read, and the methods give JSON and a row of a [`Table`].
pub trait Report: Display {
    /// The names of the report's columns in a [`Table`], which follow the first column, `input`.
    const COLUMNS: &'static [&'static str];

    /// The columns of this report: [`Self::COLUMNS`], and any that were asked for specially.
    /// All the reports in one table must have the same.
    fn columns(&self) -> Vec<&'static str> {
        Self::COLUMNS.to_vec()
    }

    /// The report's value for each of its [columns](Self::columns). A missing value is an empty string.
    fn fields(&self) -> Vec<String>;

    /// The report as one line of JSON, with `input` as the name of the pattern's source.
    fn to_json(&self, input: &str) -> String;
}

/// An optional value as text, which is empty for `None`.
pub(crate) fn field(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Writes each `(name, value)` pair on a new, indented line, with the values aligned. A pair whose
/// value is empty is skipped.
pub(crate) fn write_figures<'a>(
    f: &mut fmt::Formatter<'_>,
    figures: impl IntoIterator<Item = (&'a str, String)>,
) -> fmt::Result {
    let mut figures = figures.into_iter().filter(|(_, value)| !value.is_empty());
    figures.try_for_each(|(name, value)| write!(f, "\n  {name:<17} {value}"))
}

/// Makes pairs for [`write_figures`] that put each value on its own line, with `name` beside the
/// first only.
pub(crate) fn listed(
    name: &str,
    values: impl Iterator<Item = String>,
) -> impl Iterator<Item = (&str, String)> {
    std::iter::once(name).chain(std::iter::repeat("")).zip(values)
}

/// A CSV file with a row for each [`Report`]. The file appears only when [`finish`](Self::finish)
/// is called.
pub struct Table<R> {
    destination: Destination,
    /// `None` until the first row is added, so that a table which is dropped before then writes
    /// nothing, not even a header on standard output.
    file: Option<OutputFile>,
    rows: PhantomData<fn(&R)>,
}

impl<R: Report> Table<R> {
    /// Prepares a table to be written to `to`. Fails if that cannot be written, or would overwrite
    /// one of `inputs`.
    pub fn new(to: impl Into<Destination>, inputs: &[Input]) -> Result<Self> {
        let destination = to.into();
        let mut outputs = OutputFiles::new();
        outputs.add(&destination)?;
        inputs.iter().try_for_each(|input| outputs.spare(input))?;
        destination.check()?;
        Ok(Self { destination, file: None, rows: PhantomData })
    }

    /// Adds a row for `report`, with `input` in the first column.
    pub fn add(&mut self, input: &str, report: &R) -> Result<()> {
        self.add_all(input, [report])
    }

    /// Adds a row for each of `reports`, all about the same `input`. This is faster than adding
    /// them one by one, since each call hands its rows to the system before it returns.
    pub fn add_all<'a>(
        &mut self,
        input: &str,
        reports: impl IntoIterator<Item = &'a R>,
    ) -> Result<()>
    where
        R: 'a,
    {
        let mut reports = reports.into_iter().peekable();
        let Some(first) = reports.peek() else { return Ok(()) };
        let (file, input) = (self.take_file(|| first.columns())?, table_field(input));
        let row = |report: &R| std::iter::once(input.clone()).chain(report.fields());
        write_rows(reports.map(row), self.file.insert(file))
    }

    /// Whether no row has been added.
    pub fn is_empty(&self) -> bool {
        self.file.is_none()
    }

    /// Completes the file and gives it its real name. A table with no rows still gets its header.
    pub fn finish(mut self) -> Result<()> {
        self.take_file(|| R::COLUMNS.to_vec())?.commit()
    }

    /// Takes the open file out of the table, or else creates the file and writes its `columns`.
    fn take_file(&mut self, columns: impl FnOnce() -> Vec<&'static str>) -> Result<OutputFile> {
        if let Some(file) = self.file.take() {
            return Ok(file);
        }
        let mut file = OutputFile::create(&self.destination)?;
        write_rows([["input"].into_iter().chain(columns())], &mut file).map(|()| file)
    }
}

/// Writes `rows` as CSV, and flushes `file` once after them all.
fn write_rows(
    rows: impl IntoIterator<Item: Iterator<Item: AsRef<[u8]>>>,
    file: &mut OutputFile,
) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(file);
    rows.into_iter().try_for_each(|row| write_row(row, &mut writer))?;
    Ok(writer.flush()?)
}

impl<R> fmt::Debug for Table<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("destination", &self.destination).finish_non_exhaustive()
    }
}
