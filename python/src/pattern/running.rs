//! The methods of `Pattern` that run it.

use std::path::PathBuf;

use numpy::{PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use torlife::analysis::{Analyzer, DEFAULT_CAP};
use torlife::run::{DEFAULT_GENERATIONS, Outputs, Run};
use torlife::{Chance, Engine, Simulation};

use super::Pattern;
use crate::arguments::{self, Count, Generations, Optional, Window};
use crate::curves::CurveRequest;
use crate::errors::{Result, warn};
use crate::jobs::{self, Progress};
use crate::stepping::SharedSimulation;
use crate::style::style;
use crate::{arrays, results};

#[pymethods]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
impl Pattern {
    /// Returns the pattern as it will be after `generations`, which is 1 by default, or in the
    /// generation `until`. `alpha`, `noise` and `seed` are as for `Simulation`. A negative number rewinds
    /// a pattern of separate still lifes, oscillators and spaceships.
    #[pyo3(signature = (generations=None, *, until=None, alpha=None, noise=None, seed=None, progress=None))]
    fn advance(
        &self,
        py: Python<'_>,
        generations: Option<Generations>,
        until: Option<Count>,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
        progress: Progress<'_, '_>,
    ) -> Result<Self> {
        let chance = arguments::chance(py, &self.0, (alpha, noise, seed))?;
        let simulation = SharedSimulation::start(py, &self.0, Engine::Auto, chance)?;
        let generations = arguments::generations(generations, until, self.0.generation())?;
        simulation.advance_or_rewind(py, generations, progress)?;
        simulation.pattern(py).map(Self)
    }

    /// Runs the pattern for `generations`, and returns its populations as an array of `int64`.
    ///
    /// There is a sample at the start, once in `every` generations or `log_samples` times for each power of
    /// ten, and at the end. With `columns`, such as `["generation", "density"]`, it returns a dictionary of
    /// arrays instead, for `pandas.DataFrame`. The names are "generation", "population", "alive", "births",
    /// "deaths", "density", "x", "y", "width" and "height". `alpha`, `noise` and `seed` are as for `Simulation`.
    #[pyo3(signature = (generations, every=Count(1), *, log_samples=None, columns=None, alpha=None, noise=None, seed=None, progress=None))]
    #[pyo3(
        text_signature = "($self, generations, every=1, *, log_samples=None, columns=None, alpha=None, noise=None, seed=None, progress=None)"
    )]
    fn curve<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        every: Count,
        log_samples: Option<u32>,
        columns: Option<Vec<String>>,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
        progress: Progress<'_, '_>,
    ) -> Result<Bound<'py, PyAny>> {
        let chance = arguments::chance(py, &self.0, (alpha, noise, seed))?;
        let request = CurveRequest { generations, every, log_samples, columns };
        Ok(request.run(py, &self.0, (Engine::Auto, chance), progress)?.0)
    }

    /// Runs the pattern for `generations`, and returns a number for each cell as an array of `int64`, indexed
    /// `[y, x]`.
    ///
    /// The `kind` is "alive" for the generations in which the cell is alive, the first and the last included;
    /// "changes" for the steps in which its state changes; or "period" for its own period in the oscillator
    /// that the run ends as, which is 0 if it is always dead. The other arguments are as for `trajectory`.
    #[pyo3(signature = (kind, generations=Count(DEFAULT_GENERATIONS), *, view=None, alpha=None, noise=None, seed=None))]
    #[pyo3(
        text_signature = "($self, kind, generations=200, *, view=None, alpha=None, noise=None, seed=None)"
    )]
    fn map<'py>(
        &self,
        py: Python<'py>,
        kind: &str,
        generations: Count,
        view: Option<Window>,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
    ) -> Result<Bound<'py, PyArray2<i64>>> {
        let (kind, chance) = (
            arguments::variant("kind", kind)?,
            arguments::chance(py, &self.0, (alpha, noise, seed))?,
        );
        let (numbers, window) = jobs::run(py, None, |limits, _| {
            let builder = Simulation::builder().chance(chance).limits(limits.clone());
            let map = builder.map(&self.0, kind, generations.0, view.map(|view| view.0))?;
            Ok((map.numbers(&limits)?, map.window()))
        })?;
        let shape =
            window.map_or([0; 2], |window| [window.height() as usize, window.width() as usize]);
        Ok(arrays::vector(py, numbers.into_iter().map(|number| number as i64).collect())?
            .reshape(shape)?)
    }

    /// Runs the pattern for `generations`, and returns its states as an array of `uint8`, indexed
    /// `[frame, y, x]`.
    ///
    /// There is a frame at the start, once in `every` generations, and at the end. All show the same
    /// cells: `view`, which is (x, y, width, height), or else the whole of a finite grid, or else
    /// the box that holds every frame. `alpha`, `noise` and `seed` are as for `Simulation`.
    #[pyo3(signature = (generations, every=Count(1), *, view=None, alpha=None, noise=None, seed=None, progress=None))]
    #[pyo3(
        text_signature = "($self, generations, every=1, *, view=None, alpha=None, noise=None, seed=None, progress=None)"
    )]
    fn trajectory<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        every: Count,
        view: Option<Window>,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
        progress: Progress<'_, '_>,
    ) -> Result<Bound<'py, PyArray3<u8>>> {
        let (view, chance) =
            (view.map(|view| view.0), arguments::chance(py, &self.0, (alpha, noise, seed))?);
        let (Count(generations), Count(every)) = (generations, every);
        let (states, shape) = jobs::run(py, progress, |limits, counter| {
            let builder = Simulation::builder().chance(chance).limits(limits.clone());
            let frames = builder.trajectory(&self.0, generations, every, view)?;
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

    /// Runs the pattern until it has settled, and returns `(ash, lifespan, period)`.
    ///
    /// The lifespan is counted from the pattern's own generation, and `ash` is the pattern at the
    /// end of it. If it has not settled within `generations`, `ash` is the pattern after those, and
    /// the other two are None. No census is taken, so this is much faster than `analyze`. With an
    /// `alpha` and a `seed`, as for `Simulation`, a pattern has settled only once no cell can change.
    #[pyo3(signature = (generations=Count(DEFAULT_CAP), *, alpha=None, seed=None))]
    #[pyo3(text_signature = "($self, generations=1000000, *, alpha=None, seed=None)")]
    fn settle(
        &self,
        py: Python<'_>,
        generations: Count,
        alpha: Optional<'_, '_>,
        seed: Optional<'_, '_>,
    ) -> Result<(Self, Option<u64>, Option<u64>)> {
        let builder =
            Simulation::builder().chance(arguments::chance(py, &self.0, (alpha, None, seed))?);
        let settle = |limits| builder.clone().limits(limits).settle(&self.0, generations.0);
        let settled = jobs::analyze(py, &self.0, settle)?;
        Ok((Self(settled.ash), settled.lifespan, settled.period))
    }

    /// Classifies the pattern and finds its period, lifespan and census. Returns an `Analysis`.
    ///
    /// The `kind` is "unknown" if that cannot be decided within `generations`, or within the
    /// `max_work` of `set_limits`. `objects=True` also lists each remaining object with its
    /// position, and `details=True` adds the figures of LifeWiki's infobox. With `now=True`, the `census`
    /// and the `objects` are those of the pattern as it stands, whatever becomes of it.
    #[pyo3(signature = (generations=Count(DEFAULT_CAP), *, objects=false, details=false, now=false), text_signature = "($self, generations=1000000, *, objects=False, details=False, now=False)")]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        objects: bool,
        details: bool,
        now: bool,
    ) -> Result<Bound<'py, PyAny>> {
        let analyzer =
            Analyzer::new().cap(generations.0).objects(objects).details(details).now(now);
        let analysis = jobs::run(py, None, |limits, _| analyzer.limits(limits).analyze(&self.0))?;
        results::analysis(py, &analysis, self.0.name().unwrap_or(""))
    }

    /// Runs the pattern for `generations`, and saves an animated GIF of the run to `path`. With no
    /// `path` it returns a `Gif` instead, which a notebook plays.
    ///
    /// A frame is drawn once in `every` generations, and `fps` frames are shown each second.
    /// `frames` names a folder in which to save each frame as a PNG too, and `force=True` replaces
    /// an earlier run's frames there. `loop=True` draws exactly one period of an oscillator, a
    /// spaceship or a gun, and `generations` is then the longest period allowed.
    ///
    /// The style keywords are those of `save`, and `trail=True`, which tints the cells that were
    /// alive earlier. `alpha`, `noise` and `seed` are as for `Simulation`.
    #[pyo3(signature = (path=None, generations=Count(DEFAULT_GENERATIONS), *, every=Count(1), fps=10.0, frames=None, force=false, r#loop=false, alpha=None, noise=None, seed=None, progress=None, **style))]
    #[pyo3(
        text_signature = "($self, path=None, generations=200, *, every=1, fps=10.0, frames=None, force=False, loop=False, alpha=None, noise=None, seed=None, progress=None, **style)"
    )]
    fn gif<'py>(
        &self,
        py: Python<'py>,
        path: Option<PathBuf>,
        generations: Count,
        every: Count,
        fps: f64,
        frames: Option<PathBuf>,
        force: bool,
        r#loop: bool,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
        progress: Progress<'_, '_>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> Result<Option<Bound<'py, PyAny>>> {
        let outputs = Outputs::new().frame_every(every.0).frames_per_second(fps).force(force);
        let outputs = frames.into_iter().fold(outputs.style(self::style(style)?), Outputs::frames);
        let chance = arguments::chance(py, &self.0, (alpha, noise, seed))?;
        let animation = Animation {
            outputs,
            generations,
            is_loop: r#loop,
            chance,
            add_file: Outputs::gif,
            class: "Gif",
        };
        animation.save(py, &self.0, path, progress)
    }

    /// As `gif`, for a web page that plays the run, with pause, step, zoom and the population curve. With no
    /// `path` it returns a `Page` instead, which a notebook plays.
    #[pyo3(signature = (path=None, generations=Count(DEFAULT_GENERATIONS), *, every=Count(1), fps=10.0, r#loop=false, alpha=None, noise=None, seed=None, progress=None, **style))]
    #[pyo3(
        text_signature = "($self, path=None, generations=200, *, every=1, fps=10.0, loop=False, alpha=None, noise=None, seed=None, progress=None, **style)"
    )]
    fn html<'py>(
        &self,
        py: Python<'py>,
        path: Option<PathBuf>,
        generations: Count,
        every: Count,
        fps: f64,
        r#loop: bool,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
        progress: Progress<'_, '_>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> Result<Option<Bound<'py, PyAny>>> {
        let outputs =
            Outputs::new().frame_every(every.0).frames_per_second(fps).style(self::style(style)?);
        let chance = arguments::chance(py, &self.0, (alpha, noise, seed))?;
        let animation = Animation {
            outputs,
            generations,
            is_loop: r#loop,
            chance,
            add_file: Outputs::html,
            class: "Page",
        };
        animation.save(py, &self.0, path, progress)
    }
}

/// The settings of a GIF or a page.
struct Animation {
    outputs: Outputs,
    generations: Count,
    is_loop: bool,
    chance: Chance,
    /// Adds the file to the outputs.
    add_file: fn(Outputs, PathBuf) -> Outputs,
    /// The data class that holds the file's bytes.
    class: &'static str,
}

impl Animation {
    /// Runs `pattern`, and saves the animation to `path`, or else returns it.
    fn save<'py>(
        self,
        py: Python<'py>,
        pattern: &torlife::Pattern,
        path: Option<PathBuf>,
        progress: Progress<'_, '_>,
    ) -> Result<Option<Bound<'py, PyAny>>> {
        let Self { outputs, generations: Count(generations), is_loop, chance, add_file, class } =
            self;
        let (warnings, data) = jobs::run(py, progress, |limits, counter| {
            let write = |path: PathBuf| {
                let run = Run::new(pattern.clone())
                    .outputs(add_file(outputs, path))
                    .chance(chance)
                    .limits(limits);
                let run = if is_loop {
                    run.one_period(generations)
                } else {
                    run.generations(generations)
                };
                let outcome = run.on_progress(|_, done, total| counter.set(done, total)).execute();
                outcome.map(|outcome| outcome.warnings().to_vec())
            };
            if let Some(path) = path {
                return Ok((write(path)?, None));
            }
            let folder = tempfile::tempdir()?;
            let path = folder.path().join("animation");
            Ok((write(path.clone())?, Some(std::fs::read(path)?)))
        })?;
        warn(py, warnings)?;
        Ok(data
            .map(|data| py.import("torlife._results")?.call_method1(class, (data,)))
            .transpose()?)
    }
}
