//! The Python functions for random soups: `soup` and `hashsoup` make one, and `ensemble` and
//! `search` run many.

use std::ffi::OsString;
use std::ops::Range;

use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::{PyRange, PyString, PyTuple};
use torlife::analysis::DEFAULT_CAP;
use torlife::survey::{Ensemble, Search, SearchProgress};
use torlife::{ErrorKind, Overrides, Reader, Rule, Schedule, Soup, Topology};

use crate::arguments::{self, Count, Optional, RuleArgument, Size, Torus};
use crate::errors::{Result, invalid, warn, warn_as};
use crate::jobs::{self, Progress};
use crate::overrides::{self, find_rule};
use crate::pattern::Pattern;
use crate::{reading, results};

/// Returns a random pattern in which each cell is alive with probability `density`, such as 0.15 or
/// "15%".
///
/// The soup fills its `torus`, or is 16x16 on the plane, unless `size` gives a side or (width,
/// height). A `seed` gives the same cells on every machine and in every release. Without one, a
/// seed is drawn at random and noted in the pattern's comments. `rule` and `torus` are as for
/// `Pattern`.
#[pyfunction]
#[pyo3(signature = (density, *, torus=None, size=None, seed=None, rule=None))]
pub fn soup(
    density: &Bound<'_, PyAny>,
    torus: Option<Torus>,
    size: Option<Size>,
    seed: Optional<'_, '_>,
    rule: Option<RuleArgument>,
) -> Result<Pattern> {
    let (py, density) = (density.py(), arguments::density(density)?);
    let (overrides, seed) = (overrides::parse(rule, torus)?, arguments::seed(py, seed)?);
    let whole_grid = Soup::size_on(&overrides.given_grid().unwrap_or_default());
    let (width, height) = size.map_or(whole_grid, |size| (size.0, size.1));
    let overrides = overrides.for_size((width, height))?;
    let cells =
        jobs::run(py, None, |limits, _| Soup::new(density, seed).cells(width, height, &limits))?;
    let comment = format!("Random soup: density {density}, size {width}x{height}, seed {seed}");
    let pattern = torlife::Pattern::new(cells).with_comment(&comment);
    overrides::apply(py, overrides, pattern, Reader::new()).map(Pattern)
}

/// Returns the soup that has this `id` in the results of `search`, or on Catagolue.
///
/// `id` may also be the address of the soup's page on Catagolue, which gives its symmetry and rule.
/// `symmetry` is Catagolue's name for the soup's symmetry, by default the address's or else "C1".
/// `rule` and `torus` are as for `Pattern`.
#[pyfunction]
#[pyo3(signature = (id, *, symmetry=None, rule=None, torus=None))]
pub fn hashsoup(
    py: Python<'_>,
    id: &str,
    symmetry: Option<&str>,
    rule: Option<RuleArgument>,
    torus: Option<Torus>,
) -> Result<Pattern> {
    let soup = torlife::Pattern::parse_hashsoup(id, symmetry.map(str::parse).transpose()?)?;
    overrides::apply(py, overrides::parse(rule, torus)?, soup, Reader::new()).map(Pattern)
}

/// Runs a random soup for each combination of the settings and each seed, and returns `Tables`.
///
/// Each soup runs until it is stable, or for at most `generations`. `torus`, `density`, `rule`,
/// `alpha` and `noise` are each one value or a list. A tuple of two numbers is one torus, (width,
/// height), and a rule "MIN..MAX" stands for every Life-like rule between two. `alpha` and `noise`
/// are as for `Simulation`. `seeds` is a range. A soup fills its torus unless `size` is given.
///
/// The population curves are sampled `log_samples` times for each power of ten of generations, or
/// once in `every` generations if that is given. `census=True` also counts the objects that the
/// soups leave.
///
/// In a group with runs that reached `generations`, the summary's figures that depend on how those
/// would have ended are NaN.
#[pyfunction]
#[pyo3(signature = (*, torus=None, density, seeds, rule=None, size=None, generations=Count(DEFAULT_CAP), log_samples=20, every=None, census=false, alpha=None, noise=None, progress=None))]
#[pyo3(
    text_signature = "(*, torus=None, density, seeds, rule=None, size=None, generations=1000000, log_samples=20, every=None, census=False, alpha=None, noise=None, progress=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn ensemble<'py>(
    torus: Option<&Bound<'py, PyAny>>,
    density: &Bound<'py, PyAny>,
    seeds: &Bound<'py, PyAny>,
    rule: Optional<'_, 'py>,
    size: Option<Size>,
    generations: Count,
    log_samples: u32,
    every: Option<Count>,
    census: bool,
    alpha: Optional<'_, 'py>,
    noise: Optional<'_, 'py>,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyAny>> {
    let (py, seeds) = (density.py(), seed_range(seeds)?);
    let parse = |rule: &Bound<'_, PyAny>| overrides::parse(Some(rule.extract()?), None);
    let lines: Vec<Overrides> = match rule {
        Some(rule) => one_or_many(rule)?.iter().map(parse).collect::<Result<_>>()?,
        None => vec![Overrides::default()],
    };
    let range = |line: &Overrides| {
        let name = line.rule.as_deref().unwrap_or("Life");
        Rule::parse_range(name)
            .map_or_else(|| find_rule(py, name).map(|rule| rule.clone()..=rule), Ok)
    };
    let rules = lines.iter().map(range).collect::<Result<Vec<_>>>()?;
    let grids = Overrides::common_grids(&lines, &tori(torus)?, "torus=")?;
    let densities =
        one_or_many(density)?.iter().map(arguments::density).collect::<Result<Vec<_>>>()?;
    let probabilities = |name, values: Optional<'_, 'py>| -> Result<Vec<_>> {
        let values = values.map(one_or_many).transpose()?.unwrap_or_default();
        values.iter().map(|value| arguments::probability(name, value)).collect()
    };
    let (alphas, noises) = (probabilities("alpha", alpha)?, probabilities("noise", noise)?);
    let tables = jobs::run(py, progress, |limits, counter| {
        let ensemble = Ensemble::new(grids, densities, seeds)
            .rules(rules)
            .alpha(alphas)
            .noise(noises)
            .cap(generations.0)
            .samples(
                every.map_or(Schedule::LogSamples(log_samples), |every| Schedule::Every(every.0)),
            )
            .census(census)
            .limits(limits)
            .on_progress(|done, total| counter.set(done, total));
        size.into_iter()
            .fold(ensemble, |ensemble, Size(width, height)| ensemble.size(width, height))
            .tables()
    })?;
    if let capped @ 1.. = tables.summary.iter().map(|row| row.capped).sum() {
        let message = format!(
            "{capped} of {} runs reached the cap, so their groups have no lifespan_mean or \
             final_density; end_density includes them, and generations= sets the cap",
            tables.runs.len()
        );
        // The results are right, so this is of the class in which numpy warns about statistics.
        warn_as::<PyRuntimeWarning>(py, message)?;
    }
    results::tables(py, &tables)
}

/// Converts an ensemble's argument `torus`, which is one size or a list. A tuple of two is one size.
fn tori(torus: Optional<'_, '_>) -> Result<Vec<Topology>> {
    let sizes = match torus {
        Some(torus) if torus.is_instance_of::<PyTuple>() && torus.len()? == 2 => {
            vec![torus.clone()]
        }
        Some(torus) => one_or_many(torus)?,
        None => Vec::new(),
    };
    sizes.iter().map(|size| size.extract::<Size>()?.torus()).collect()
}

/// Runs soups on the plane, counts the objects that they leave, and returns a `Haul`.
///
/// `soups` is how many to run. With a `root` they are Catagolue's soups, whose IDs are the root
/// followed by 0, 1, 2 and so on. With a `size` or a `density` they are those of `soup`, with the
/// seeds 0, 1, 2 and so on.
///
/// `inputs` gives the soups instead: a list of patterns, or of anything that `read_each` takes. The
/// `rule` is by default the first input's, or else B3/S23. A soup that has not settled within
/// `generations` is listed as undecided.
#[pyfunction]
#[pyo3(signature = (root=None, soups=None, *, symmetry="C1", rule=None, generations=Count(DEFAULT_CAP), size=None, density=None, inputs=None, progress=None))]
#[pyo3(
    text_signature = "(root=None, soups=None, *, symmetry='C1', rule=None, generations=1000000, size=None, density=None, inputs=None, progress=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn search<'py>(
    py: Python<'py>,
    root: Option<&str>,
    soups: Option<Count>,
    symmetry: &str,
    rule: Option<RuleArgument>,
    generations: Count,
    size: Option<Size>,
    density: Option<&Bound<'py, PyAny>>,
    inputs: Option<&Bound<'py, PyAny>>,
    progress: Progress<'_, '_>,
) -> Result<Bound<'py, PyAny>> {
    let rule = rule.map(|rule| find_rule(py, &rule)).transpose()?;
    let density = density.map(arguments::density).transpose()?;
    let inputs = inputs.map(sources).transpose()?;
    let mut warnings = Vec::new();
    let haul = jobs::run(py, progress, |limits, counter| {
        let search = match (root, soups, size.is_some() || density.is_some(), inputs) {
            (Some(root), Some(Count(soups)), false, None) => Search::new(root, soups),
            (None, Some(Count(soups)), true, None) => {
                let Size(width, height) = size.unwrap_or(Size(16, 16));
                Search::of_random(width, height, density.map_or_else(|| "0.5".parse(), Ok)?, soups)
            }
            (None, None, false, Some(inputs)) => Search::of_inputs(&inputs, &Reader::new()),
            _ => {
                let message =
                    "give soups with a root, or soups with a size or a density, or inputs alone";
                return Err(torlife::Error::new(ErrorKind::Usage, message));
            }
        };
        let search = rule.into_iter().fold(search.symmetry(symmetry.parse()?), Search::rule);
        let report = |so_far: SearchProgress| {
            counter.set(so_far.done, so_far.total);
            warnings.extend(so_far.warnings.into_iter().map(|(_, warning)| warning));
        };
        search.cap(generations.0).limits(limits).on_progress(report).haul()
    })?;
    warn(py, warnings)?;
    results::haul(py, &haul)
}

/// Converts the argument `inputs` to the names of inputs. A pattern is given as its RLE.
fn sources(inputs: &Bound<'_, PyAny>) -> Result<Vec<OsString>> {
    let is_one = inputs.is_instance_of::<Pattern>();
    let source = |input: &Bound<'_, PyAny>| match input.is_instance_of::<Pattern>() {
        true => Ok(input.str()?.to_string().into()),
        false => Ok(reading::input(input)?.source().to_owned()),
    };
    if is_one { vec![inputs.clone()] } else { one_or_many(inputs)? }.iter().map(source).collect()
}

/// Returns the items of an iterable, or else a list of `value` alone. A string counts as one value.
fn one_or_many<'py>(value: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    match value.try_iter() {
        Ok(members) if !value.is_instance_of::<PyString>() => members.collect(),
        _ => Ok(vec![value.clone()]),
    }
}

/// Converts the argument `seeds`, which must be a Python `range` with a step of 1.
fn seed_range(seeds: &Bound<'_, PyAny>) -> Result<Range<u64>> {
    if !seeds.is_instance_of::<PyRange>() || seeds.getattr("step")?.ne(1)? {
        return Err(invalid("seeds is a range with a step of 1, such as range(100)"));
    }
    let [start, stop] = ["start", "stop"].map(|end| seeds.getattr(end)?.extract::<Count>());
    Ok(start?.0..stop?.0)
}
