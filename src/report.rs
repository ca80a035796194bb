//! What is found out about an input, as text, as JSON or as a row of a table.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::marker::PhantomData;

use crate::error::Result;
use crate::file::{Destination, OutputFile};
use crate::format::Input;
use crate::text::table_field;

/// Something found out about an input. It prints as a few lines for a person.
pub trait Report: Display {
    /// The names of its columns in a [`Table`], after `input`.
    const COLUMNS: &'static [&'static str];

    /// Its value in each of those columns, or an empty text for none.
    fn fields(&self) -> Vec<String>;

    /// One line of JSON, which calls the pattern `input`.
    fn to_json(&self, input: &str) -> String;
}

pub(crate) fn field(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// An indented line for each figure that there is.
pub(crate) fn write_figures<'a>(
    f: &mut fmt::Formatter<'_>,
    figures: impl IntoIterator<Item = (&'a str, String)>,
) -> fmt::Result {
    let mut figures = figures.into_iter().filter(|(_, value)| !value.is_empty());
    figures.try_for_each(|(name, value)| write!(f, "\n  {name:<17} {value}"))
}

/// Each value on a line of its own, with `name` beside the first.
pub(crate) fn listed(
    name: &str,
    values: impl Iterator<Item = String>,
) -> impl Iterator<Item = (&str, String)> {
    std::iter::once(name).chain(std::iter::repeat("")).zip(values)
}

/// A CSV file with a row for each [`Report`]. It appears when it is finished.
pub struct Table<R> {
    destination: Destination,
    /// Opened with the first row, so that a table which is dropped before that leaves nothing.
    file: Option<OutputFile>,
    rows: PhantomData<fn(&R)>,
}

impl<R: Report> Table<R> {
    /// Checks that the table can be written, and would replace none of `inputs`.
    pub fn new(to: impl Into<Destination>, inputs: &[Input]) -> Result<Self> {
        let destination = to.into();
        destination.check_spares(&Vec::from_iter(inputs.iter().filter_map(Input::file)))?;
        destination.check()?;
        Ok(Self { destination, file: None, rows: PhantomData })
    }

    /// Adds a row, which calls the pattern `input`.
    pub fn add(&mut self, input: &str, report: &R) -> Result<()> {
        let file = self.take_file()?;
        write_row(
            std::iter::once(table_field(input)).chain(report.fields()),
            self.file.insert(file),
        )
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.file.is_none()
    }

    /// Gives the file its name.
    pub fn finish(mut self) -> Result<()> {
        self.take_file()?.commit()
    }

    fn take_file(&mut self) -> Result<OutputFile> {
        if let Some(file) = self.file.take() {
            return Ok(file);
        }
        let mut file = OutputFile::create(&self.destination)?;
        write_row(["input"].iter().chain(R::COLUMNS), &mut file).map(|()| file)
    }
}

fn write_row(fields: impl Iterator<Item: AsRef<[u8]>>, file: &mut OutputFile) -> Result<()> {
    let mut row = csv::Writer::from_writer(Vec::new());
    row.write_record(fields).map_err(io::Error::from)?;
    file.write_all(&row.into_inner().map_err(|error| error.into_error())?)?;
    Ok(file.flush()?)
}

impl<R> fmt::Debug for Table<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("destination", &self.destination).finish_non_exhaustive()
    }
}
