//! Random soups: one, an ensemble of them, or a search.

use std::ops::Range;

use pyo3::prelude::*;
use pyo3::types::{PyRange, PyString, PyTuple};
use torlife::analysis::DEFAULT_CAP;
use torlife::survey::{Ensemble, Search};
use torlife::{Schedule, Soup, Topology};

use crate::arguments::{self, Count, Size, Torus, World};
use crate::errors::{Result, invalid};
use crate::jobs::{self, Progress};
use crate::pattern::Pattern;
use crate::results;

/// A random pattern, in which each cell is alive with the chance `density`: 0.15 or "15%".
///
/// It fills its `torus`, or is 16x16 on the plane, unless it has another `size`. A `seed` gives the
/// same cells on every machine and in every release. Without one, a seed is drawn, and noted in the
/// comments.
#[pyfunction]
#[pyo3(signature = (density, *, torus=None, size=None, seed=None, rule=None))]
pub fn soup(
    density: &Bound<'_, PyAny>,
    torus: Option<Torus>,
    size: Option<Size>,
    seed: Option<Count>,
    rule: Option<&str>,
) -> Result<Pattern> {
    let (py, density, mut world) =
        (density.py(), arguments::density(density)?, World::new(rule, torus)?);
    let drawn = || py.import("secrets")?.call_method1("randbits", (53,))?.extract();
    let Count(seed) = seed.map_or_else(drawn, Ok)?;
    let (width, height) = size
        .map_or(Soup::size_on(&world.grid.clone().unwrap_or_default()), |size| (size.0, size.1));
    if world.fits {
        world.grid = Some(Topology::torus(width, height)?);
    }
    jobs::run(py, None, |limits, _| {
        let pattern =
            torlife::Pattern::new(Soup::new(density, seed).cells(width, height, &limits)?);
        let comment = format!("Random soup: density {density}, size {width}x{height}, seed {seed}");
        world.apply(pattern.with_comment(&comment)).map(Pattern)
    })
}

/// The soup that a search, or Catagolue, names by `id`.
#[pyfunction]
#[pyo3(signature = (id, *, symmetry="C1", rule=None, torus=None))]
pub fn hashsoup(
    id: &str,
    symmetry: &str,
    rule: Option<&str>,
    torus: Option<Torus>,
) -> Result<Pattern> {
    Ok(Pattern(World::new(rule, torus)?.apply(torlife::Pattern::hashsoup(id, symmetry.parse()?))?))
}

/// Runs a soup for each torus, density and seed until it is stable, or for `generations`.
///
/// `torus` and `density` are each one value or a list, and `seeds` is a range. The curves have
/// `log_samples` in each decade, or else one for `every` so many generations. `census=True` also
/// counts the objects that remain.
#[pyfunction]
#[pyo3(signature = (*, torus=None, density, seeds, rule=None, size=None, generations=Count(DEFAULT_CAP), log_samples=20, every=None, census=false, progress=None))]
#[pyo3(
    text_signature = "(*, torus=None, density, seeds, rule=None, size=None, generations=1000000, log_samples=20, every=None, census=False, progress=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn ensemble<'py>(
    torus: Option<&Bound<'py, PyAny>>,
    density: &Bound<'py, PyAny>,
    seeds: &Bound<'py, PyAny>,
    rule: Option<&str>,
    size: Option<Size>,
    generations: Count,
    log_samples: u32,
    every: Option<Count>,
    census: bool,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyAny>> {
    let (py, world, seeds) = (density.py(), World::new(rule, None)?, range(seeds)?);
    let grids: Vec<Topology> = match torus {
        None => vec![world.grid.ok_or_else(|| invalid("give a torus, or a rule with a grid"))?],
        Some(torus) => {
            let tori = if torus.is_instance_of::<PyTuple>() && torus.len()? == 2 {
                vec![torus.clone()]
            } else {
                listed(torus)?
            };
            let grid =
                |size: &Bound<'_, PyAny>| World::new(rule, Some(Torus::Sized(size.extract()?)));
            tori.iter()
                .map(|size| Ok(grid(size)?.grid.unwrap_or_default()))
                .collect::<Result<_>>()?
        }
    };
    let densities = listed(density)?.iter().map(arguments::density).collect::<Result<Vec<_>>>()?;
    let tables = jobs::run(py, progress, |limits, gauge| {
        let ensemble = Ensemble::new(grids, densities, seeds)
            .rule(world.rule.unwrap_or_default())
            .cap(generations.0)
            .samples(
                every.map_or(Schedule::LogSamples(log_samples), |every| Schedule::Every(every.0)),
            )
            .census(census)
            .limits(limits)
            .on_progress(|done, total| gauge.set(done, total));
        size.into_iter()
            .fold(ensemble, |ensemble, Size(width, height)| ensemble.size(width, height))
            .tables()
    })?;
    results::tables(py, &tables)
}

/// Runs Catagolue's soups, from `root` followed by 0, on the plane, and counts what they leave.
///
/// A soup that has not settled within `generations` is listed as undecided.
#[pyfunction]
#[pyo3(signature = (root, soups, *, symmetry="C1", rule="B3/S23", generations=Count(DEFAULT_CAP), progress=None))]
#[pyo3(
    text_signature = "(root, soups, *, symmetry='C1', rule='B3/S23', generations=1000000, progress=None)"
)]
pub fn search<'py>(
    py: Python<'py>,
    root: &str,
    soups: Count,
    symmetry: &str,
    rule: &str,
    generations: Count,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyAny>> {
    let haul = jobs::run(py, progress, |limits, gauge| {
        let search = Search::new(root, soups.0).symmetry(symmetry.parse()?).rule(rule.parse()?);
        let search = search.cap(generations.0).limits(limits);
        search.on_progress(|so_far| gauge.set(so_far.done, so_far.total)).haul()
    })?;
    results::haul(py, &haul)
}

/// The members of a list or an array, or else the one value.
fn listed<'py>(value: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    match value.try_iter() {
        Ok(members) if !value.is_instance_of::<PyString>() => members.collect(),
        _ => Ok(vec![value.clone()]),
    }
}

fn range(seeds: &Bound<'_, PyAny>) -> Result<Range<u64>> {
    if !seeds.is_instance_of::<PyRange>() || seeds.getattr("step")?.ne(1)? {
        return Err(invalid("seeds is a range with a step of 1, such as range(100)"));
    }
    let [start, stop] = ["start", "stop"].map(|end| seeds.getattr(end)?.extract::<Count>());
    Ok(start?.0..stop?.0)
}
