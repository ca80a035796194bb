//! The library's results as the data classes of `torlife/_results.py`.

use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use torlife::Report;
use torlife::analysis::Analysis;
use torlife::compare::Match;
use torlife::survey::{Group, Haul, Tables};

use crate::arrays::narrow;
use crate::errors::Result;

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("torlife._results")?.getattr(name)
}

fn keys<'py>(py: Python<'py>, report: &impl Report, input: &str) -> PyResult<Bound<'py, PyDict>> {
    Ok(py.import("json")?.call_method1("loads", (report.to_json(input),))?.cast_into()?)
}

pub fn analysis<'py>(
    py: Python<'py>,
    analysis: &Analysis,
    name: &str,
) -> Result<Bound<'py, PyAny>> {
    Ok(class(py, "Analysis")?.call((), Some(&keys(py, analysis, name)?))?)
}

pub fn found<'py>(py: Python<'py>, found: &Match) -> Result<Bound<'py, PyAny>> {
    let keys = keys(py, found, "")?;
    keys.del_item("input")?;
    Ok(class(py, "Match")?.call((), Some(&keys))?)
}

/// A dictionary of columns, as pandas would read them from the command's CSV.
struct Table<'a, 'py, Row> {
    rows: &'a [Row],
    columns: Bound<'py, PyDict>,
}

impl<'a, 'py, Row> Table<'a, 'py, Row> {
    fn new(py: Python<'py>, rows: &'a [Row]) -> Self {
        Self { rows, columns: PyDict::new(py) }
    }

    fn of_groups(py: Python<'py>, rows: &'a [Row], group: fn(&Row) -> Group) -> Result<Self> {
        Self::new(py, rows)
            .counts("width", |row| group(row).width)?
            .counts("height", |row| group(row).height)?
            .reals("density", |row| group(row).density.to_string().parse().ok())
    }

    fn with(self, name: &str, column: impl IntoPyObject<'py>) -> Result<Self> {
        self.columns.set_item(name, column)?;
        Ok(self)
    }

    fn counts<T: Into<u128>>(self, name: &str, count: impl Fn(&Row) -> T) -> Result<Self> {
        let counts = self.rows.iter().map(|row| narrow(count(row).into()));
        let column = counts.collect::<Result<Vec<_>>>()?.into_pyarray(self.columns.py());
        self.with(name, column)
    }

    /// What is missing is NaN.
    fn reals(self, name: &str, real: impl Fn(&Row) -> Option<f64>) -> Result<Self> {
        let reals = self.rows.iter().map(|row| real(row).unwrap_or(f64::NAN));
        let column = Vec::from_iter(reals).into_pyarray(self.columns.py());
        self.with(name, column)
    }

    /// They are integers, unless some are missing.
    fn counts_or_reals<T: Into<u128>>(
        self,
        name: &str,
        count: impl Fn(&Row) -> Option<T>,
    ) -> Result<Self> {
        match self.rows.iter().all(|row| count(row).is_some()) {
            true => self.counts(name, |row| count(row).map_or(0, T::into)),
            false => self.reals(name, |row| count(row).map(|count| count.into() as f64)),
        }
    }

    fn list<T: IntoPyObject<'py>>(self, name: &str, value: impl Fn(&'a Row) -> T) -> Result<Self> {
        let column =
            Vec::from_iter(self.rows.iter().map(value)).into_bound_py_any(self.columns.py())?;
        self.with(name, column)
    }
}

pub fn tables<'py>(py: Python<'py>, tables: &Tables) -> Result<Bound<'py, PyAny>> {
    let runs = Table::of_groups(py, &tables.runs, |run| run.group)?
        .counts("seed", |run| run.seed)?
        .list("status", |run| if run.lifespan.is_some() { "stable" } else { "capped" })?
        .counts_or_reals("lifespan", |run| run.lifespan)?
        .counts_or_reals("period", |run| run.period)?
        .counts("population", |run| run.population)?;
    let curves = Table::of_groups(py, &tables.curves, |point| point.group)?
        .counts("generation", |point| point.generation)?
        .counts("runs", |point| point.runs)?
        .reals("mean_population", |point| Some(point.mean_population))?
        .reals("sem", |point| point.sem)?;
    let summary = Table::of_groups(py, &tables.summary, |row| row.group)?
        .counts("runs", |row| row.runs)?
        .counts("capped", |row| row.capped)?
        .reals("lifespan_mean", |row| row.lifespan_mean)?
        .reals("lifespan_median", |row| row.lifespan_median)?
        .reals("lifespan_sd", |row| row.lifespan_sd)?
        .reals("final_density", |row| row.final_density)?
        .reals("final_density_sem", |row| row.final_density_sem)?;
    let census = Table::of_groups(py, &tables.census, |row| row.group)?
        .list("apgcode", |row| row.species.apgcode.as_deref())?
        .list("name", |row| row.species.name)?
        .counts("count", |row| row.species.count)?;
    Ok(class(py, "Tables")?.call1((
        runs.columns,
        curves.columns,
        summary.columns,
        census.columns,
    ))?)
}

pub fn haul<'py>(py: Python<'py>, haul: &Haul) -> Result<Bound<'py, PyAny>> {
    let census = Table::new(py, &haul.census)
        .list("apgcode", |find| find.species.apgcode.as_deref())?
        .list("name", |find| find.species.name)?
        .counts("count", |find| find.species.count)?
        .list("samples", |find| find.samples.join(" "))?;
    let notable = Table::new(py, &haul.notable)
        .list("id", |soup| soup.id.as_str())?
        .list("reason", |soup| soup.reason.to_string())?
        .counts_or_reals("lifespan", |soup| soup.lifespan)?
        .counts_or_reals("population", |soup| soup.population)?;
    Ok(class(py, "Haul")?.call1((census.columns, notable.columns))?)
}
