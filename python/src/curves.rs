//! The curves of `Pattern.curve` and `Simulation.curve`, as numpy arrays.

use std::ops::ControlFlow;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use torlife::run::{Column, ColumnReader, Need, Observer, Outcome, Run, Sample};
use torlife::{Chance, Engine, Pattern, Schedule, Value};

use crate::arguments::{Count, variant};
use crate::arrays::{to_int64, vector};
use crate::errors::{LimitError, Result, invalid};
use crate::jobs::{self, Progress};

/// The most numbers in one curve. At eight bytes each, they take 8 GiB.
const MOST_NUMBERS: u64 = 1 << 30;

/// The arguments that say which curve is wanted.
pub struct CurveRequest {
    pub generations: Count,
    pub every: Count,
    pub log_samples: Option<u32>,
    pub columns: Option<Vec<String>>,
}

impl CurveRequest {
    /// Runs `pattern`, and returns its curve and how the run ended. The curve is a dictionary of arrays if
    /// columns were named, and otherwise the array of populations.
    pub fn run<'py>(
        self,
        py: Python<'py>,
        pattern: &Pattern,
        (engine, chance): (Engine, Chance),
        progress: Progress<'_, '_>,
    ) -> Result<(Bound<'py, PyAny>, Outcome)> {
        let Self {
            generations: Count(generations),
            every: Count(every),
            log_samples,
            columns: names,
        } = self;
        let columns = match &names {
            Some(names) => {
                names.iter().map(|name| variant("column", name)).collect::<Result<_>>()?
            }
            None => vec![Column::Population],
        };
        if columns.is_empty() {
            return Err(invalid("columns= needs at least one name"));
        } else if log_samples.is_some() && every != 1 {
            return Err(invalid("give every= or log_samples=, but not both"));
        } else if log_samples.is_none()
            && generations / every.max(1) >= MOST_NUMBERS / columns.len() as u64
        {
            Err(LimitError::new_err(
                "a curve has at most 2**30 numbers; a larger every= takes fewer",
            ))?;
        }
        let mut recorder = Recorder {
            reader: ColumnReader::new(&columns, pattern)?,
            schedule: log_samples.map_or(Schedule::Every(every), Schedule::LogSamples),
            numbers: columns.iter().map(|_| Numbers::Whole(Vec::new())).collect(),
            too_large: None,
        };
        let outcome = jobs::run(py, progress, |limits, counter| {
            let run = Run::new(pattern.clone())
                .generations(generations)
                .engine(engine)
                .chance(chance)
                .limits(limits);
            run.observer(&mut recorder)
                .on_progress(|_, done, total| counter.set(done, total))
                .execute()
        })?;
        // Converting a count that was too large raises the `LimitError`.
        recorder.too_large.map(to_int64).transpose()?;
        let table = PyDict::new(py);
        for (column, numbers) in columns.iter().zip(recorder.numbers) {
            let array = match numbers {
                Numbers::Whole(all) => vector(py, all)?.into_any(),
                Numbers::Real(all) => vector(py, all)?.into_any(),
            };
            if names.is_none() {
                return Ok((array, outcome));
            }
            table.set_item(column.to_string(), array)?;
        }
        Ok((table.into_any(), outcome))
    }
}

/// The values of one column, of the type that pandas would read from the command's CSV: whole numbers until
/// one is missing or has a fraction.
enum Numbers {
    Whole(Vec<i64>),
    Real(Vec<f64>),
}

impl Numbers {
    /// Adds a whole number, or else a real one, which is NaN if the value is missing.
    fn push(&mut self, number: std::result::Result<i64, f64>) {
        match (&mut *self, number) {
            (Self::Whole(all), Ok(whole)) => all.push(whole),
            (Self::Whole(all), Err(real)) => {
                *self = Self::Real(all.iter().map(|&whole| whole as f64).chain([real]).collect())
            }
            (Self::Real(all), number) => {
                all.push(number.map_or_else(|real| real, |whole| whole as f64))
            }
        }
    }
}

/// Records the columns at each sample of a run, and stops the run if a count overflows `int64`.
struct Recorder {
    reader: ColumnReader,
    schedule: Schedule,
    numbers: Vec<Numbers>,
    /// The count that overflowed, if one did.
    too_large: Option<u128>,
}

impl Observer for Recorder {
    fn observe(&mut self, sample: &Sample<'_>) -> torlife::Result<ControlFlow<()>> {
        for ((_, value), numbers) in self.reader.values(sample)?.zip(&mut self.numbers) {
            numbers.push(match value {
                Value::Count(Some(count)) if count > i64::MAX as u128 => {
                    self.too_large = Some(count);
                    return Ok(ControlFlow::Break(()));
                }
                Value::Count(Some(count)) => Ok(count as i64),
                Value::Integer(Some(integer)) => Ok(integer),
                Value::Real(Some(real)) => Err(real),
                _ => Err(f64::NAN),
            });
        }
        Ok(ControlFlow::Continue(()))
    }

    fn schedule(&self) -> Schedule {
        self.schedule
    }

    fn need(&self) -> Need {
        self.reader.need()
    }
}
