//! The Python class `Simulation`, which keeps its engine between calls.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use torlife::{Chance, Engine};

use crate::arguments::{self, Count, Generations, Optional, variant};
use crate::curves::CurveRequest;
use crate::errors::{Result, invalid, warn_that};
use crate::jobs::Progress;
use crate::pattern::Pattern;
use crate::stepping::SharedSimulation;

/// A running simulation of a pattern, which is advanced in place.
///
/// It keeps its engine between calls, so many short advances cost far less than they do with
/// `Pattern.advance`. `engine` is "auto", "cells", "tiles" or "hashlife", and affects the speed but
/// never the cells.
///
/// In each generation, each cell takes the rule's answer with the probability `alpha`, and otherwise
/// keeps its state. It is then flipped with the probability `noise`, which needs a finite grid and a
/// rule with two states. Every draw depends only on the `seed`, the generation and the cell. The
/// seed is an integer, or a `numpy.random.Generator` to draw one from; without it, one is drawn at
/// random. A pattern that was saved from such a run records all three, and goes on under those that
/// are not given here.
///
/// A notebook draws it. It can be copied and pickled, and read from a progress callback or another thread while it
/// advances.
#[pyclass(module = "torlife", frozen)]
pub struct Simulation {
    inner: SharedSimulation,
    engine: Engine,
    chance: Chance,
    /// The keywords that start this simulation again from a pattern.
    keywords: Py<PyDict>,
}

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (pattern, *, engine="auto", alpha=None, noise=None, seed=None))]
    fn new(
        py: Python<'_>,
        pattern: &Pattern,
        engine: &str,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
    ) -> Result<Self> {
        let keywords = PyDict::new(py);
        keywords.set_item("engine", engine)?;
        for (name, value) in [("alpha", alpha), ("noise", noise)] {
            if let Some(value) = value {
                keywords.set_item(name, value.str()?)?;
            }
        }
        let (engine, chance) = (
            variant::<Engine>("engine", engine)?,
            arguments::chance(py, &pattern.0, (alpha, noise, seed))?,
        );
        if alpha.or(noise).is_some() || chance.is_random() {
            keywords.set_item("seed", chance.seed())?;
        }
        if chance.is_random() && engine == Engine::HashLife {
            warn_that(py, "engine='hashlife' has no effect with alpha= or noise=".into())?;
        }
        let inner = SharedSimulation::start(py, &pattern.0, engine, chance)?;
        Ok(Self { inner, engine, chance, keywords: keywords.unbind() })
    }

    /// Advances the simulation by `generations`, which is 1 by default, or to the generation `until`.
    /// After an error or Ctrl-C it may have gone only part of the way, and `generation` says how far.
    /// A negative number rewinds, as for `Pattern.advance`.
    #[pyo3(signature = (generations=None, *, until=None, progress=None))]
    fn advance(
        &self,
        py: Python<'_>,
        generations: Option<Generations>,
        until: Option<Count>,
        progress: Progress<'_, '_>,
    ) -> Result<()> {
        let generations = arguments::generations(generations, until, self.generation(py))?;
        self.inner.advance_or_rewind(py, generations, progress)
    }

    /// Advances the simulation by `generations`, and returns its curve as `Pattern.curve` does. After an error
    /// or Ctrl-C it has not moved.
    #[pyo3(signature = (generations, every=Count(1), *, log_samples=None, columns=None, progress=None))]
    #[pyo3(
        text_signature = "($self, generations, every=1, *, log_samples=None, columns=None, progress=None)"
    )]
    fn curve<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        every: Count,
        log_samples: Option<u32>,
        columns: Option<Vec<String>>,
        progress: Progress<'_, '_>,
    ) -> Result<Bound<'py, PyAny>> {
        let request = CurveRequest { generations, every, log_samples, columns };
        let (curve, outcome) =
            request.run(py, &self.inner.pattern(py)?, (self.engine, self.chance), progress)?;
        self.inner.restart(py, &py.detach(|| outcome.into_simulation().pattern())?).map(|()| curve)
    }

    /// The number of the current generation.
    #[getter]
    fn generation(&self, py: Python<'_>) -> u64 {
        self.inner.read(py, torlife::Simulation::generation)
    }

    /// The number of cells that are not dead.
    #[getter]
    fn population(&self, py: Python<'_>) -> u128 {
        self.inner.read(py, torlife::Simulation::population)
    }

    /// The number of cells that count as alive. This is less than `population` when there are dying
    /// cells, as under Generations, or marks, as under LifeHistory.
    #[getter]
    fn alive(&self, py: Python<'_>) -> u128 {
        self.inner.read(py, torlife::Simulation::alive)
    }

    /// The current cells, as a `Pattern`. Assigning a pattern restarts the simulation from it.
    #[getter]
    fn pattern(&self, py: Python<'_>) -> Result<Pattern> {
        self.inner.pattern(py).map(Pattern)
    }

    #[setter]
    fn set_pattern(&self, py: Python<'_>, pattern: &Pattern) -> Result<()> {
        let own = pattern.0.chance();
        if own.is_random() && own != self.chance {
            return Err(invalid(format!(
                "this pattern was saved from a run with {own}, which is not this simulation's; \
                 start a new Simulation from it"
            )));
        }
        self.inner.restart(py, &pattern.0)
    }

    /// The seed of the draws for `alpha` and `noise`, or None if the run has neither.
    #[getter]
    fn seed<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.keywords.bind(py).get_item("seed")
    }

    /// Returns the PNG with which a Jupyter notebook displays the current cells.
    fn _repr_png_(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.pattern(py)?._repr_png_(py)
    }

    /// Pickles or copies the simulation as its current pattern and the keywords that started it.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let keywords = self.keywords.bind(py).copy()?;
        let construct = py.import("copyreg")?.getattr("__newobj_ex__")?;
        let arguments = (py.get_type::<Self>(), (self.pattern(py)?,), keywords);
        Ok((construct, arguments).into_bound_py_any(py)?)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let (generation, population) = (self.generation(py), self.population(py));
        format!("<Simulation: generation {generation}, population {population}>")
    }
}
