//! The work behind the methods of `Pattern` that record a run: `curve`, `trajectory` and `gif`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use torlife::run::{Need, Observer, Outputs, Run, Sample};
use torlife::{Chance, Pattern, Rect, Schedule, Simulation};

use crate::arrays;
use crate::errors::{LimitError, Result, warn};
use crate::jobs::{self, Progress};

/// The most samples in one curve. At eight bytes each, they take 8 GiB.
const MAX_SAMPLES: u64 = 1 << 30;

/// Runs `pattern` for `generations`, and returns its population at the start, after each `every`
/// generations, and at the end. An `every` of 0 is taken as 1.
pub fn curve<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    generations: u64,
    every: u64,
    chance: Chance,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyArray1<i64>>> {
    if generations / every.max(1) >= MAX_SAMPLES {
        Err(LimitError::new_err("a curve has at most 2**30 samples; a larger every= takes fewer"))?;
    }
    let mut curve = PopulationRecorder { every, populations: Vec::new(), too_large: None };
    jobs::run(py, progress, |limits, counter| {
        let run = Run::new(pattern.clone()).generations(generations).chance(chance).limits(limits);
        run.observer(&mut curve).on_progress(|_, done, total| counter.set(done, total)).execute()
    })?;
    // Converting a population that was too large raises the `LimitError`.
    curve.too_large.map(arrays::to_int64).transpose()?;
    arrays::vector(py, curve.populations)
}

/// Records the population at each sample of a run, and stops the run if one overflows `int64`.
struct PopulationRecorder {
    /// The number of generations between samples.
    every: u64,
    populations: Vec<i64>,
    /// The population that overflowed, if one did.
    too_large: Option<u128>,
}

impl Observer for PopulationRecorder {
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

/// Runs `pattern` for `generations`, and returns its states at the start, after each `every`
/// generations, and at the end.
pub fn trajectory<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    (generations, every): (u64, u64),
    view: Option<Rect>,
    chance: Chance,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyArray3<u8>>> {
    let (states, shape) = jobs::run(py, progress, |limits, counter| {
        let builder = Simulation::builder().chance(chance).limits(limits.clone());
        let frames = builder.trajectory(pattern, generations, every, view)?;
        let shape = frames.shape().map(|side| side as usize);
        limits.check_memory("the trajectory", shape.iter().product::<usize>() as u128)?;
        let mut states = Vec::with_capacity(shape.iter().product());
        for (frame, number) in frames.zip(0u64..) {
            states.extend(frame?);
            counter.set(number.saturating_mul(every).min(generations), generations);
        }
        Ok((states, shape))
    })?;
    Ok(arrays::vector(py, states)?.reshape(shape)?)
}

/// Writes a GIF with `outputs`, in the run that `set_up` makes of `pattern`. If there is no `path`,
/// the GIF is returned as a Python `Gif`.
pub fn gif<'py>(
    py: Python<'py>,
    pattern: &Pattern,
    (path, outputs): (Option<PathBuf>, Outputs),
    set_up: impl FnOnce(Run<'_>) -> Run<'_> + Send,
    progress: Progress<'_, '_>,
) -> Result<Option<Bound<'py, PyAny>>> {
    let (warnings, data) = jobs::run(py, progress, |limits, counter| {
        let write = |path: PathBuf| {
            let run = set_up(Run::new(pattern.clone()).outputs(outputs.gif(path)).limits(limits));
            let outcome = run.on_progress(|_, done, total| counter.set(done, total)).execute();
            outcome.map(|outcome| outcome.warnings().to_vec())
        };
        if let Some(path) = path {
            return Ok((write(path)?, None));
        }
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("animation.gif");
        Ok((write(path.clone())?, Some(std::fs::read(path)?)))
    })?;
    warn(py, warnings)?;
    Ok(data.map(|data| py.import("torlife._results")?.call_method1("Gif", (data,))).transpose()?)
}
