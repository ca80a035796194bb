//! [`Record`], the ordered and named values of a result.
//!
//! A result lists its fields once, in a record. JSON, CSV and Python's tables are all made from that.

use std::borrow::Cow;
use std::fmt::{self, Display, Write as _};
use std::io;

use serde::{Serialize, Serializer};

use crate::support::error::Result;
use crate::support::text::{json_line, table_field};

/// One value of a [`Record`]. A value that is missing keeps its type, which a column of numpy needs.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// A whole number that is never negative.
    Count(Option<u128>),
    /// A whole number of either sign.
    Integer(Option<i64>),
    /// A measured or computed number.
    Real(Option<f64>),
    /// A number that the user gave, as its exact decimal digits.
    Decimal(&'a str),
    /// Any text, which may be a user's.
    Text(Option<Cow<'a, str>>),
    /// Some values that belong together, such as the sides of a box.
    Record(Option<Record<'a>>),
    /// Any number of values of one type.
    List(Option<Vec<Value<'a>>>),
}

impl<'a> Value<'a> {
    /// A list of `items`, or a missing list.
    pub(crate) fn list(items: Option<impl IntoIterator<Item: Into<Self>>>) -> Self {
        Self::List(items.map(|items| items.into_iter().map(Into::into).collect()))
    }

    /// The text that `value` displays as, or a missing text.
    pub(crate) fn text_of(value: Option<impl Display>) -> Self {
        Self::Text(value.map(|value| value.to_string().into()))
    }
}

/// Lets each of the given types, and an `Option` of it, become the given variant of [`Value`].
macro_rules! convert_to_value {
    ($($source:ty => $variant:ident),*) => {$(
        impl<'a> From<Option<$source>> for Value<'a> {
            fn from(value: Option<$source>) -> Self {
                Self::$variant(value.map(Into::into))
            }
        }

        impl<'a> From<$source> for Value<'a> {
            fn from(value: $source) -> Self {
                Some(value).into()
            }
        }
    )*};
}

convert_to_value!(
    u64 => Count, u128 => Count, i64 => Integer, f64 => Real, &'a str => Text, String => Text,
    Record<'a> => Record
);

/// Prints the value as a field of a table. One that is missing, or has parts, prints as nothing.
impl Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(Some(count)) => count.fmt(f),
            Self::Integer(Some(integer)) => integer.fmt(f),
            Self::Real(Some(real)) => real.fmt(f),
            Self::Decimal(digits) => digits.fmt(f),
            Self::Text(Some(text)) => table_field(text).fmt(f),
            _ => Ok(()),
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Count(count) => count.serialize(serializer),
            Self::Integer(integer) => integer.serialize(serializer),
            Self::Real(real) => real.serialize(serializer),
            Self::Decimal(digits) => digits.parse::<f64>().ok().serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Record(record) => record.serialize(serializer),
            Self::List(list) => list.serialize(serializer),
        }
    }
}

/// The fields of a result, each with its name, in the order in which they are written.
#[derive(Clone, Debug, Default)]
pub struct Record<'a>(pub Vec<(&'static str, Value<'a>)>);

impl<'a> Record<'a> {
    /// The record with one more field at its end.
    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Value<'a>>) -> Self {
        self.0.push((name, value.into()));
        self
    }

    /// The record with the fields of `other` at its end.
    pub(crate) fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The value for a table's `column`. That is a field's name, or for a field of an inner record,
    /// both names with an underscore between them.
    fn get(&self, column: &str) -> Option<&Value<'a>> {
        self.0.iter().find_map(|(name, value)| match (column.strip_prefix(name)?, value) {
            ("", _) => Some(value),
            (rest, Value::Record(Some(inner))) => inner.get(rest.strip_prefix('_')?),
            _ => None,
        })
    }

    /// The text of each of these `columns` of a table, which is empty where there is no value.
    pub(crate) fn fields(&self, columns: &[&str]) -> Vec<String> {
        let text = |column: &&str| self.get(column).map(Value::to_string).unwrap_or_default();
        columns.iter().map(text).collect()
    }

    /// Returns the record as one line of JSON, with an extra first field, `input`, that names the
    /// file or pattern which the record describes.
    pub(crate) fn to_json(&self, input: &str) -> String {
        json_line(&Record::default().with("input", input).then(self.clone()))
    }
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// A CSV file that is being written, with a row for each record.
pub(crate) struct CsvTable<W: io::Write> {
    writer: csv::Writer<W>,
    /// A buffer for formatting one field, which is reused to avoid allocating.
    field: String,
}

impl<W: io::Write> CsvTable<W> {
    /// Starts a table with no header.
    pub fn new(output: W) -> Self {
        Self { writer: csv::Writer::from_writer(output), field: String::new() }
    }

    /// Starts a table whose header has the names of the fields of `sample`.
    pub fn with_header(output: W, sample: &Record<'_>) -> Result<Self> {
        let mut table = Self::new(output);
        write_row(sample.0.iter().map(|(name, _)| name), &mut table.writer).map(|()| table)
    }

    pub fn add(&mut self, record: &Record<'_>) -> Result<()> {
        for (_, value) in &record.0 {
            self.field.clear();
            match value {
                // A whole number keeps its `.0`, so that pandas reads the column as floats.
                Value::Real(Some(real)) => write!(self.field, "{real:?}"),
                value => write!(self.field, "{value}"),
            }
            .ok();
            self.writer.write_field(&self.field).map_err(io_error)?;
        }
        write_row(None::<&str>, &mut self.writer)
    }

    /// Flushes the buffered rows, and returns the underlying writer.
    pub fn finish(self) -> Result<W> {
        Ok(self.writer.into_inner().map_err(|error| error.into_error())?)
    }
}

/// Writes one row of a CSV file.
pub(crate) fn write_row(
    row: impl IntoIterator<Item: AsRef<[u8]>>,
    writer: &mut csv::Writer<impl io::Write>,
) -> Result<()> {
    Ok(writer.write_record(row).map_err(io_error)?)
}

/// The system's error within `error`, which is needed to tell a closed pipe from a failure.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
