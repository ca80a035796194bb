//! The Python function `step`, which advances a numpy array or a batch of them.

use std::sync::atomic::{AtomicU64, Ordering};

use numpy::PyArrayMethods;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use torlife::{Boards, Limits, Topology};

use crate::arguments::{self, Count, Optional, RuleArgument};
use crate::arrays::InputArray;
use crate::errors::{Result, invalid, warn_that};
use crate::jobs::{self, Progress, ProgressCounter};
use crate::overrides::{self, find_rule};
use crate::pattern::Pattern;

/// The most cells times generations that are sure to take well under a second, under a rule with a
/// range of 1. The time may grow with the square of the range.
const QUICK_UPDATES: u128 = 1 << 24;

/// Advances the array `grid` by `generations`, and returns a new array of the same shape and dtype.
///
/// `grid` holds 0 for dead, 1 for alive, and any further states of the `rule`, which defaults to
/// B3/S23. Its last two axes are a board's rows and columns, and any before them make it a batch of
/// boards, which are shared among all cores. `generations` may then be an array with a number for
/// each board. The edges wrap round as on a torus. With `wrap=False`, all cells beyond the edges are
/// always dead. A `Pattern` is refused, since it has a rule and a grid of its own: use its `advance`.
///
/// `alpha`, `noise` and `seed` are as for `Simulation`, and each board has draws of its own. An
/// array has no generation, so a loop with one seed would repeat its draws. Give a
/// `numpy.random.Generator` as the seed, from which each call takes a fresh one, or else say with
/// `generation` where the draws start:
///
///     for generation in range(100):
///         grid = torlife.step(grid, alpha=0.5, seed=1, generation=generation)
#[pyfunction]
#[pyo3(signature = (grid, generations=None, *, rule=None, wrap=true, alpha=None, noise=None, seed=None, generation=Count(0), progress=None))]
#[pyo3(
    text_signature = "(grid, generations=1, *, rule=None, wrap=True, alpha=None, noise=None, seed=None, generation=0, progress=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn step<'py>(
    grid: &Bound<'py, PyAny>,
    generations: Optional<'_, 'py>,
    rule: Option<RuleArgument>,
    wrap: bool,
    alpha: Optional<'_, '_>,
    noise: Optional<'_, '_>,
    seed: Optional<'_, '_>,
    generation: Count,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyAny>> {
    if holds_patterns(grid) {
        Err(PyTypeError::new_err(
            "step takes an array, which has no rule or grid; for a pattern, use pattern.advance(n)",
        ))?;
    }
    let (py, grid) = (grid.py(), InputArray::of_boards(grid)?);
    let (overrides, (width, height)) = (overrides::parse(rule, None)?, grid.size());
    if width == 0 || height == 0 {
        return Err(invalid("the array has no cells"));
    }
    let array_topology: Topology =
        format!("{}{width},{height}", if wrap { 'T' } else { 'P' }).parse()?;
    let topology = overrides.given_grid().unwrap_or(array_topology);
    if topology.width().zip(topology.height()) != Some((width, height)) {
        return Err(invalid(format!(
            "the rule's grid :{topology} is not the array's, {width}x{height}"
        )));
    }
    let rule = overrides.rule.map(|rule| find_rule(py, &rule)).transpose()?.unwrap_or_default();
    let chance = arguments::chance(py, &Default::default(), (alpha, noise, seed))?;
    if generation.0 > 0 && alpha.or(noise).is_none() {
        warn_that(py, "generation= has no effect without alpha= or noise=".into())?;
    }
    grid.check_holds_states(&rule)?;
    let generations = generations.map_or(Ok(vec![1]), |given| grid.count_for_each_board(given))?;
    let states = grid.states()?.readonly();
    let states = states.as_slice().map_err(PyErr::from)?;

    let copies = (states.len() as u64 / (width * height)).checked_div(generations.len() as u64);
    let sum = generations.iter().copied().fold(0, u64::saturating_add);
    let (done, total) = (AtomicU64::new(0), sum.saturating_mul(copies.unwrap_or(0)));
    let updates = u128::from(total) * u128::from(width * height);
    let is_quick = updates <= QUICK_UPDATES / rule.range().pow(2) as u128;
    let advance = |limits: Limits, counter: &ProgressCounter| {
        let report =
            |more| counter.set(done.fetch_add(more, Ordering::Relaxed).saturating_add(more), total);
        let boards = Boards::new(rule, topology).chance(chance, generation.0).limits(limits);
        boards.on_progress(report).advanced(states, &generations)
    };
    // A quick call saves starting a thread that watches for Ctrl-C.
    let later = match progress.is_none() && is_quick {
        true => py.detach(|| advance(jobs::limits(), &ProgressCounter::default()))?,
        false => jobs::run(py, progress, advance)?,
    };
    grid.new_like(later)
}

/// Whether `grid` is a pattern, or a list or a tuple with one in it. numpy would turn those into
/// arrays, and so drop their rules and their grids.
fn holds_patterns(grid: &Bound<'_, PyAny>) -> bool {
    let is_pattern = |value: &Bound<'_, PyAny>| value.is_instance_of::<Pattern>();
    let is_batch = grid.is_instance_of::<PyList>() || grid.is_instance_of::<PyTuple>();
    is_pattern(grid)
        || is_batch && grid.try_iter().into_iter().flatten().flatten().any(|item| is_pattern(&item))
}
