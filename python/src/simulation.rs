//! Stepping: an array, or a pattern that keeps its engine between calls.

use std::time::Instant;

use pyo3::prelude::*;
use torlife::{Engine, Topology};

use crate::arguments::{self, Count, World};
use crate::arrays::Grid;
use crate::errors::{Result, invalid};
use crate::jobs::{self, PATIENCE, Progress, limits};
use crate::pattern::Pattern;

/// A pattern in motion. Many short advances cost far less here than on a `Pattern`.
///
/// `engine` is "auto", "cells", "tiles" or "hashlife", and changes only the speed.
#[pyclass(module = "torlife")]
pub struct Simulation {
    inner: torlife::Simulation,
    engine: Engine,
}

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (pattern, *, engine="auto"))]
    fn new(py: Python<'_>, pattern: &Pattern, engine: &str) -> Result<Self> {
        let engine = arguments::engine(engine)?;
        Ok(Self { inner: start(py, &pattern.0, engine)?, engine })
    }

    /// Advances by so many generations. After an error or Ctrl-C, it is at one on the way.
    #[pyo3(signature = (generations=Count(1), *, progress=None), text_signature = "($self, generations=1, *, progress=None)")]
    fn advance(
        &mut self,
        py: Python<'_>,
        generations: Count,
        progress: Progress<'_, '_>,
    ) -> Result<()> {
        advance(py, &mut self.inner, generations.0, progress)
    }

    /// The generation that the cells are in.
    #[getter]
    fn generation(&self) -> u64 {
        self.inner.generation()
    }

    /// The number of cells that are not dead.
    #[getter]
    fn population(&self) -> u128 {
        self.inner.population()
    }

    /// The number of cells in state 1, which is the population unless some are dying.
    #[getter]
    fn alive(&self) -> u128 {
        self.inner.alive()
    }

    /// The cells as they are now. Assign another pattern to go on from that.
    #[getter]
    fn pattern(&self, py: Python<'_>) -> Result<Pattern> {
        Ok(Pattern(py.detach(|| self.inner.pattern())?))
    }

    #[setter]
    fn set_pattern(&mut self, py: Python<'_>, pattern: &Pattern) -> Result<()> {
        start(py, &pattern.0, self.engine).map(|inner| self.inner = inner)
    }

    fn __repr__(&self) -> String {
        format!("<Simulation: generation {}, population {}>", self.generation(), self.population())
    }
}

pub fn start(
    py: Python<'_>,
    pattern: &torlife::Pattern,
    engine: Engine,
) -> Result<torlife::Simulation> {
    Ok(py
        .detach(|| torlife::Simulation::builder().engine(engine).limits(limits()).start(pattern))?)
}

/// A simulation can pause, so this needs no other thread, and a short advance costs no more than
/// that.
pub fn advance(
    py: Python<'_>,
    simulation: &mut torlife::Simulation,
    generations: u64,
    progress: Progress<'_, '_>,
) -> Result<()> {
    let mut done = 0;
    while done < generations {
        py.detach(|| {
            let started = Instant::now();
            while done < generations && started.elapsed() < PATIENCE {
                done += simulation.advance_briefly(generations - done)?;
            }
            Ok::<_, torlife::Error>(())
        })?;
        py.check_signals()?;
        jobs::show(progress, (done, generations), done == generations)?;
    }
    Ok(())
}

/// A new array with the cells of `grid` so many generations later, in the same shape and type.
///
/// `grid` has two dimensions, and holds 0 for dead, 1 for alive, and any further states of the
/// `rule`. Its edges wrap round, or with `wrap=False` are walls beyond which all is dead.
#[pyfunction]
#[pyo3(signature = (grid, generations=Count(1), *, rule=None, wrap=true, progress=None))]
#[pyo3(text_signature = "(grid, generations=1, *, rule=None, wrap=True, progress=None)")]
pub fn step<'py>(
    grid: &Bound<'py, PyAny>,
    generations: Count,
    rule: Option<&str>,
    wrap: bool,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyAny>> {
    let (py, grid, world) = (grid.py(), Grid::new(grid)?, World::new(rule, None)?);
    let (width, height) = grid.size();
    if width == 0 || height == 0 {
        return Err(invalid("the array has no cells"));
    }
    let own: Topology = format!("{}{width},{height}", if wrap { 'T' } else { 'P' }).parse()?;
    let topology = world.grid.unwrap_or(own);
    if topology.width().zip(topology.height()) != Some((width, height)) {
        return Err(invalid(format!(
            "the rule's grid :{topology} is not the array's, {width}x{height}"
        )));
    }
    let (rule, window) = (world.rule.unwrap_or_default(), grid.window(&topology)?);
    grid.check_holds(&rule)?;
    let blank = torlife::Pattern::default().with_rule(rule).with_topology(topology)?;
    let mut simulation = start(py, &grid.to_pattern(blank, window)?, Engine::Auto)?;
    advance(py, &mut simulation, generations.0, progress)?;
    grid.like(py.detach(|| simulation.pattern()?.matrix(window, &limits()))?)
}
