//! Converts the library's results into the data classes of `torlife/_results.py`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use torlife::Report;
use torlife::analysis::Analysis;
use torlife::compare::Match;
use torlife::survey::{Group, Haul, Tables};

use crate::arrays::{to_int64, vector};
use crate::errors::Result;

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

/// Builds a dictionary of columns from `rows`, with the names and types that pandas would read from
/// the command's CSV. Each method adds a column, given its name and how to get a row's value.
struct Table<'a, 'py, Row> {
    rows: &'a [Row],
    columns: Bound<'py, PyDict>,
}

impl<'a, 'py, Row> Table<'a, 'py, Row> {
    fn new(py: Python<'py>, rows: &'a [Row]) -> Self {
        Self { rows, columns: PyDict::new(py) }
    }

    /// Starts a table with the columns `width`, `height` and `density`, which identify the group of
    /// soups in an ensemble that each row belongs to.
    fn with_group_columns(
        py: Python<'py>,
        rows: &'a [Row],
        group: fn(&Row) -> Group,
    ) -> Result<Self> {
        Self::new(py, rows)
            .counts("width", |row| group(row).width)?
            .counts("height", |row| group(row).height)?
            .reals("density", |row| group(row).density.to_string().parse().ok())
    }

    /// Adds the columns `rule`, `alpha` and `noise`, which identify a group further. `rules` has the
    /// name of each of the ensemble's rules.
    fn with_rule_and_chance(
        self,
        rules: &[Bound<'py, PyString>],
        group: fn(&Row) -> Group,
    ) -> Result<Self> {
        self.list("rule", |row| &rules[group(row).rule])?
            .reals("alpha", |row| group(row).alpha.to_string().parse().ok())?
            .reals("noise", |row| group(row).noise.to_string().parse().ok())
    }

    fn with_column(self, name: &str, column: impl IntoPyObject<'py>) -> Result<Self> {
        self.columns.set_item(name, column)?;
        Ok(self)
    }

    /// Adds a column of `int64`.
    fn counts<T: Into<u128>>(self, name: &str, count: impl Fn(&Row) -> T) -> Result<Self> {
        let counts = self.rows.iter().map(|row| to_int64(count(row).into()));
        let column = vector(self.columns.py(), counts.collect::<Result<_>>()?)?;
        self.with_column(name, column)
    }

    /// Adds a column of `float64`, with NaN for each `None`.
    fn reals(self, name: &str, real: impl Fn(&Row) -> Option<f64>) -> Result<Self> {
        let reals = self.rows.iter().map(|row| real(row).unwrap_or(f64::NAN));
        let column = vector(self.columns.py(), reals.collect())?;
        self.with_column(name, column)
    }

    /// Adds a column of `int64`, or of `float64` with NaNs if any value is `None`.
    fn optional_counts<T: Into<u128>>(
        self,
        name: &str,
        count: impl Fn(&Row) -> Option<T>,
    ) -> Result<Self> {
        match self.rows.iter().all(|row| count(row).is_some()) {
            true => self.counts(name, |row| count(row).map_or(0, T::into)),
            false => self.reals(name, |row| count(row).map(|count| count.into() as f64)),
        }
    }

    /// Adds a column that is a Python list, for text.
    fn list<T: IntoPyObject<'py>>(self, name: &str, value: impl Fn(&'a Row) -> T) -> Result<Self> {
        let column =
            Vec::from_iter(self.rows.iter().map(value)).into_bound_py_any(self.columns.py())?;
        self.with_column(name, column)
    }
}

/// Builds a Python `Tables`, the result of `ensemble`.
pub fn tables<'py>(py: Python<'py>, tables: &Tables) -> Result<Bound<'py, PyAny>> {
    let rules =
        Vec::from_iter(tables.rules.iter().map(|rule| PyString::new(py, &rule.to_string())));
    let runs = Table::with_group_columns(py, &tables.runs, |run| run.group)?
        .counts("seed", |run| run.seed)?
        .list("status", |run| if run.lifespan.is_some() { "stable" } else { "capped" })?
        .optional_counts("lifespan", |run| run.lifespan)?
        .optional_counts("period", |run| run.period)?
        .counts("population", |run| run.population)?
        .with_rule_and_chance(&rules, |run| run.group)?;
    let curves = Table::with_group_columns(py, &tables.curves, |point| point.group)?
        .counts("generation", |point| point.generation)?
        .counts("runs", |point| point.runs)?
        .reals("mean_population", |point| Some(point.mean_population))?
        .reals("sem", |point| point.sem)?
        .with_rule_and_chance(&rules, |point| point.group)?;
    let summary = Table::with_group_columns(py, &tables.summary, |row| row.group)?
        .counts("runs", |row| row.runs)?
        .counts("capped", |row| row.capped)?
        .reals("lifespan_mean", |row| row.lifespan_mean)?
        .reals("lifespan_median", |row| row.lifespan_median)?
        .reals("lifespan_sd", |row| row.lifespan_sd)?
        .reals("final_density", |row| row.final_density)?
        .reals("final_density_sem", |row| row.final_density_sem)?
        .with_rule_and_chance(&rules, |row| row.group)?
        .reals("end_density", |row| Some(row.end_density))?
        .reals("end_density_sem", |row| row.end_density_sem)?;
    let census = Table::with_group_columns(py, &tables.census, |row| row.group)?
        .list("apgcode", |row| row.species.apgcode.as_deref())?
        .list("name", |row| row.species.name)?
        .counts("count", |row| row.species.count)?
        .with_rule_and_chance(&rules, |row| row.group)?;
    Ok(class(py, "Tables")?.call1((
        runs.columns,
        curves.columns,
        summary.columns,
        census.columns,
    ))?)
}

/// Builds a Python `Haul`, the result of `search`.
pub fn haul<'py>(py: Python<'py>, haul: &Haul) -> Result<Bound<'py, PyAny>> {
    let census = Table::new(py, &haul.census)
        .list("apgcode", |find| find.species.apgcode.as_deref())?
        .list("name", |find| find.species.name)?
        .counts("count", |find| find.species.count)?
        .list("samples", |find| find.sample_list())?
        .optional_counts("soups", |find| find.soups)?;
    let notable = Table::new(py, &haul.notable)
        .list("id", |soup| soup.id.as_str())?
        .list("reason", |soup| soup.reason.to_string())?
        .optional_counts("lifespan", |soup| soup.lifespan)?
        .optional_counts("population", |soup| soup.population)?;
    Ok(class(py, "Haul")?.call1((census.columns, notable.columns))?)
}
