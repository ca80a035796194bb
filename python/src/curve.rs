//! A population curve as an array.

use std::ops::ControlFlow;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use torlife::run::{Need, Observer, Run, Sample};
use torlife::{Pattern, Schedule};

use crate::arrays;
use crate::errors::{LimitError, Result};
use crate::jobs::{self, Progress};

/// Eight gigabytes of populations.
const LONGEST_CURVE: u64 = 1 << 30;

pub fn curve<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    generations: u64,
    every: u64,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyArray1<i64>>> {
    if generations / every.max(1) >= LONGEST_CURVE {
        Err(LimitError::new_err("a curve has at most 2**30 samples; every= takes fewer"))?;
    }
    let mut curve = Curve { every, populations: Vec::new(), too_large: None };
    jobs::run(py, progress, |limits, gauge| {
        let run = Run::new(pattern.clone()).generations(generations).limits(limits);
        run.observer(&mut curve).on_progress(|_, done, total| gauge.set(done, total)).execute()
    })?;
    curve.too_large.map(arrays::narrow).transpose()?;
    Ok(curve.populations.into_pyarray(py))
}

/// Gathers populations, up to the first that is too large for numpy.
struct Curve {
    every: u64,
    populations: Vec<i64>,
    too_large: Option<u128>,
}

impl Observer for Curve {
    fn observe(&mut self, sample: &Sample<'_>) -> torlife::Result<ControlFlow<()>> {
        match sample.population().try_into() {
            Ok(population) => self.populations.push(population),
            Err(_) => self.too_large = Some(sample.population()),
        }
        Ok(self.too_large.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(())))
    }

    fn schedule(&self) -> Schedule {
        Schedule::Every(self.every)
    }

    fn need(&self) -> Need {
        Need::Population
    }
}
