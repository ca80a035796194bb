//! Converts the library's results into the data classes of `torlife/_results.py`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use torlife::analysis::Analysis;
use torlife::compare::Match;
use torlife::survey::{Find, GroupColumns, Haul, Notable, TableRow, Tables};
use torlife::{Record, Report, Rule, Value};

use crate::arrays::{to_int64, vector};
use crate::errors::{Result, invalid};

/// Looks up the data class called `name`.
fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("torlife._results")?.getattr(name)
}

/// Returns the fields of `report` as a dictionary, by way of its JSON, so that they have the same
/// names as in the command's output. `input` becomes the field of that name.
fn json_fields<'py>(
    py: Python<'py>,
    report: &impl Report,
    input: &str,
) -> PyResult<Bound<'py, PyDict>> {
    Ok(py.import("json")?.call_method1("loads", (report.to_json(input),))?.cast_into()?)
}

/// Builds a Python `Analysis`, whose `input` is the pattern's `name`.
pub fn analysis<'py>(
    py: Python<'py>,
    analysis: &Analysis,
    name: &str,
) -> Result<Bound<'py, PyAny>> {
    Ok(class(py, "Analysis")?.call((), Some(&json_fields(py, analysis, name)?))?)
}

/// Builds a Python `Match`, one result of `Pattern.find`.
pub fn needle_match<'py>(py: Python<'py>, found: &Match) -> Result<Bound<'py, PyAny>> {
    let fields = json_fields(py, found, "")?;
    fields.del_item("input")?;
    Ok(class(py, "Match")?.call((), Some(&fields))?)
}

/// The values of one column of a table, of the type that pandas would read from the command's CSV.
enum Column<'py> {
    /// Whole numbers, which become `int64`, or `float64` with NaNs if any is missing.
    Counts(Vec<Option<i64>>),
    /// Numbers that become `float64`, with NaN for a missing one.
    Reals(Vec<f64>),
    /// Strings, with `None` for a missing one.
    Texts(Vec<Option<Bound<'py, PyString>>>),
}

/// A table that is being collected as named columns.
struct Table<'py> {
    py: Python<'py>,
    columns: Vec<(&'static str, Column<'py>)>,
}

impl<'py> Table<'py> {
    /// An empty table with the columns of `sample`.
    fn new(py: Python<'py>, sample: Record<'_>) -> Self {
        let empty = |(name, value)| match value {
            Value::Count(_) => (name, Column::Counts(Vec::new())),
            Value::Text(_) => (name, Column::Texts(Vec::new())),
            _ => (name, Column::Reals(Vec::new())),
        };
        Self { py, columns: sample.0.into_iter().map(empty).collect() }
    }

    fn add(&mut self, record: Record<'_>) -> Result<()> {
        for ((_, column), (name, value)) in self.columns.iter_mut().zip(record.0) {
            match (column, value) {
                (Column::Counts(all), Value::Count(count)) => {
                    all.push(count.map(to_int64).transpose()?)
                }
                (Column::Reals(all), Value::Real(real)) => all.push(real.unwrap_or(f64::NAN)),
                (Column::Reals(all), Value::Decimal(digits)) => {
                    all.push(digits.parse().unwrap_or(f64::NAN))
                }
                (Column::Texts(all), Value::Text(text)) => {
                    // Rows that repeat the text above them share its string.
                    let above = all.last().cloned().flatten();
                    all.push(text.map(|text| {
                        above
                            .filter(|above| *above == *text)
                            .unwrap_or_else(|| PyString::new(self.py, &text))
                    }));
                }
                _ => return Err(invalid(format!("the column {name} has no type in numpy"))),
            }
        }
        Ok(())
    }

    /// The dictionary of the columns, each a numpy array or a list of strings.
    fn finish(self) -> Result<Bound<'py, PyDict>> {
        let (py, table) = (self.py, PyDict::new(self.py));
        for (name, column) in self.columns {
            match column {
                Column::Counts(all) if all.contains(&None) => {
                    let real = |count: Option<i64>| count.map_or(f64::NAN, |count| count as f64);
                    table.set_item(name, vector(py, all.into_iter().map(real).collect())?)
                }
                Column::Counts(all) => {
                    table.set_item(name, vector(py, all.into_iter().flatten().collect())?)
                }
                Column::Reals(all) => table.set_item(name, vector(py, all)?),
                Column::Texts(all) => table.set_item(name, all),
            }?;
        }
        Ok(table)
    }
}

/// The columns of one table of an ensemble with these `rules`.
fn ensemble_table<'py, Row: TableRow>(
    py: Python<'py>,
    rows: &[Row],
    rules: &[Rule],
) -> Result<Bound<'py, PyDict>> {
    let mut table = Table::new(py, Row::default().record(&GroupColumns::default()));
    for rows in rows.chunk_by(|one, other| one.group() == other.group()) {
        let group = GroupColumns::new(rows[0].group(), rules);
        rows.iter().try_for_each(|row| table.add(row.record(&group)))?;
    }
    table.finish()
}

/// Builds a Python `Tables`, the result of `ensemble`.
pub fn tables<'py>(py: Python<'py>, tables: &Tables) -> Result<Bound<'py, PyAny>> {
    Ok(class(py, "Tables")?.call1((
        ensemble_table(py, &tables.runs, &tables.rules)?,
        ensemble_table(py, &tables.curves, &tables.rules)?,
        ensemble_table(py, &tables.summary, &tables.rules)?,
        ensemble_table(py, &tables.census, &tables.rules)?,
    ))?)
}

/// Builds a Python `Haul`, the result of `search`.
pub fn haul<'py>(py: Python<'py>, haul: &Haul) -> Result<Bound<'py, PyAny>> {
    let mut census = Table::new(py, Find::default().record());
    haul.census.iter().try_for_each(|find| census.add(find.record()))?;
    let mut notable = Table::new(py, Notable::default().record());
    haul.notable.iter().try_for_each(|soup| notable.add(soup.record()))?;
    Ok(class(py, "Haul")?.call1((census.finish()?, notable.finish()?))?)
}
