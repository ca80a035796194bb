//! The Python class `Pattern`, an immutable wrapper round the library's [`torlife::Pattern`].

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyArray3};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use torlife::analysis::{Analyzer, DEFAULT_CAP};
use torlife::compare::Needle;
use torlife::run::{DEFAULT_GENERATIONS, Outputs};
use torlife::{
    Cell, CellSet, Destination, Engine, Format, Limits, Reader, Rect, Topology, Transform, Writer,
};

use crate::arguments::{self, Coordinate, Count, Optional, Torus, Window, choice};
use crate::arrays::{self, InputArray};
use crate::errors::{Result, invalid, warn, warn_that};
use crate::jobs::{self, Progress};
use crate::reading::Reading;
use crate::stepping::SharedSimulation;
use crate::style::{for_notebook, style};
use crate::world::{World, find_rule};
use crate::{results, runs};

/// A set of cells with their rule, grid and generation. A pattern is immutable: methods such as
/// `advance` and `shift` return a new one.
///
/// `source` is a path, a built-in name such as "acorn", an apgcode, the text of a pattern file, or
/// another pattern. Without it the pattern is empty. "FILE#2" is the second pattern in a file.
///
/// `rule` replaces the source's rule, and may end in a grid suffix such as ":K64*,48". `torus`
/// replaces its grid: give a side, (width, height), True for a torus of the source's own size, or
/// False for the infinite plane.
///
/// A rule may be one of Golly's tables, given by its name, by the path of its file or as the text
/// of that. `rule_dir` is a folder in which to look for it, before those of TORLIFE_RULE_PATH.
/// `keep_states=True` keeps the marks of a file under a rule such as LifeHistory.
///
/// Three arguments help with a file that could be read in more than one way. `format` names its
/// format, `invert=True` reads the light pixels of a picture as the live cells, and `cell_size` is
/// the width of a cell in a picture, in pixels.
///
/// Patterns behave as sets of (x, y) cells, with `|`, `&`, `-`, `^`, `==`, `in`, `len` and
/// iteration. x grows to the right and y downwards. `pattern[x, y]` is a cell's state, and
/// `str(pattern)` is RLE. The result of an operator has the rule and the grid of its left side,
/// with a warning if the right side states others.
#[pyclass(module = "torlife", frozen)]
pub struct Pattern(pub torlife::Pattern);

impl Pattern {
    /// Returns the result of `work` on a copy of the pattern. See [`jobs::compute`].
    fn compute<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(torlife::Pattern, &Limits) -> torlife::Result<T> + Send + 'static,
    ) -> Result<T> {
        let pattern = self.0.clone();
        jobs::compute(py, pattern.population(), |limits| work(pattern, limits))
    }

    /// Returns the result of a set `operation` on this pattern and `other`. Warns if `other` states
    /// a rule or a grid that the result does not have.
    fn combined(
        &self,
        py: Python<'_>,
        other: &Self,
        operation: fn(
            torlife::Pattern,
            &torlife::Pattern,
            &Limits,
        ) -> torlife::Result<torlife::Pattern>,
    ) -> Result<Self> {
        let (left, right) = (self.0.clone(), other.0.clone());
        let cells = left.population().saturating_add(right.population());
        let result = jobs::compute(py, cells, move |limits| operation(left, &right, limits))?;
        let (kept, dropped) = (self.rule(), other.rule());
        let [kept_grid, grid] = [&kept, &dropped].map(|line| line.split(':').nth(1));
        if !other.0.admits_rule_of(&self.0) || grid.is_some() && grid != kept_grid {
            let (kept, dropped) = (kept.escape_debug(), dropped.escape_debug());
            let message = format!(
                "the result has the left side's rule and grid, {kept}, and not the right side's, \
                 {dropped}; Pattern(pattern, rule=..., torus=...) changes a pattern's"
            );
            warn_that(py, message)?;
        }
        Ok(Self(result))
    }

    /// Rotates or flips the pattern. The shift by zero then wraps any cells that the turn has put
    /// beyond the edge of the grid.
    fn transformed(&self, py: Python<'_>, transform: Transform) -> Result<Self> {
        let turned = self.compute(py, move |pattern, limits| {
            pattern.transformed(transform, limits)?.shifted(0, 0, limits)
        });
        turned.map(Self)
    }

    /// Returns the file that `writer` makes of the pattern. Its warnings are dropped.
    fn to_bytes(&self, py: Python<'_>, writer: Writer) -> Result<Vec<u8>> {
        self.compute(py, |pattern, limits| {
            let mut bytes = Vec::new();
            writer.limits(limits.clone()).write(&pattern, &mut bytes).map(|()| bytes)
        })
    }

    fn to_text(&self, py: Python<'_>, format: Format) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.to_bytes(py, Writer::new(format))?).into_owned())
    }

    /// Returns the rectangle that arrays and notebook pictures cover: the whole of a finite grid,
    /// or else the bounding box. `None` for an empty pattern on an infinite grid.
    fn frame(&self) -> Option<Rect> {
        self.0.topology().ok().and_then(|grid| grid.bounds()).or(self.0.bounds())
    }
}

#[pymethods]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
impl Pattern {
    #[new]
    #[pyo3(signature = (source=None, *, rule=None, torus=None, format=None, invert=false, cell_size=None, keep_states=false, rule_dir=None))]
    fn new(
        py: Python<'_>,
        source: Option<&Bound<'_, PyAny>>,
        rule: Option<&str>,
        torus: Option<Torus>,
        format: Option<&str>,
        invert: bool,
        cell_size: Option<u32>,
        keep_states: bool,
        rule_dir: Option<PathBuf>,
    ) -> Result<Self> {
        let mut reading = Reading::new(rule, torus, format, keep_states, rule_dir)?;
        if let Some(source) = source.filter(|source| !source.is_instance_of::<Self>()) {
            reading.reader = reading.reader.invert(invert).cell_size(cell_size.unwrap_or(0));
            return reading.read_source(source);
        }
        let Reading { reader, rule, mut world } = reading;
        world.rule = rule.map(|rule| find_rule(py, &rule, reader)).transpose()?;
        let other = source.and_then(|source| Some(source.cast::<Self>().ok()?.get().0.clone()));
        world
            .applied_to(py, other.unwrap_or_else(|| torlife::Pattern::new(CellSet::new())))
            .map(Self)
    }

    /// Makes a pattern from a two-dimensional array, in which `grid[y, x]` is a cell's state.
    ///
    /// With `torus=True` the array is the whole of a torus. On the plane its top-left cell is (0,
    /// 0), and on any other grid it is centred.
    #[staticmethod]
    #[pyo3(signature = (grid, *, rule=None, torus=None))]
    fn from_numpy(
        grid: &Bound<'_, PyAny>,
        rule: Option<&str>,
        torus: Option<Torus>,
    ) -> Result<Self> {
        let (py, grid, mut world) =
            (grid.py(), InputArray::new(grid)?, World::new(grid.py(), rule, torus)?);
        let (width, height) = grid.size();
        if world.fit_torus {
            world.grid = Some(Topology::torus(width, height)?);
        }
        let blank = world.pattern_of(py, CellSet::new())?;
        if width == 0 || height == 0 {
            return Ok(Self(blank));
        }
        let window = grid.window(&blank.topology()?)?;
        grid.to_pattern(blank, window).map(Self)
    }

    /// Makes a pattern from the (x, y) of its live cells, given as an array of shape (n, 2) or as
    /// any iterable of pairs, such as a list, a set or a generator.
    #[staticmethod]
    #[pyo3(signature = (cells, *, rule=None, torus=None))]
    fn from_coordinates(
        cells: &Bound<'_, PyAny>,
        rule: Option<&str>,
        torus: Option<Torus>,
    ) -> Result<Self> {
        World::new(cells.py(), rule, torus)?.pattern_of(cells.py(), arrays::cells(cells)?).map(Self)
    }

    /// Makes a pattern from the two texts that `__reduce__` gives. Stored pickles name this.
    #[staticmethod]
    fn _from_pickle(py: Python<'_>, macrocell: String, unstated: String) -> Result<Self> {
        let restored = jobs::compute(py, macrocell.len() as u128, move |limits| {
            let reader =
                Reader::new().format(Format::Macrocell).keep_states(true).limits(limits.clone());
            reader.read(macrocell.as_bytes())?.0.with_unstated(&unstated)
        });
        restored.map(Self)
    }

    /// Returns the names of the built-in patterns, each of which can be passed to `Pattern`.
    #[staticmethod]
    fn builtin_names() -> Vec<&'static str> {
        torlife::Pattern::builtin_names().collect()
    }

    /// The number of cells that are not dead.
    #[getter]
    fn population(&self) -> u128 {
        self.0.population()
    }

    /// The pattern's generation number, which `advance` adds to.
    #[getter]
    fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// The bounding box of the cells as (x, y, width, height), or None if the pattern is empty.
    #[getter]
    fn bounds(&self) -> Option<(i64, i64, u128, u128)> {
        self.0.bounds().map(|bounds| (bounds.x(), bounds.y(), bounds.width(), bounds.height()))
    }

    /// The rule, with a suffix for any grid but the plane, such as "B3/S23:T100,100".
    #[getter]
    fn rule(&self) -> String {
        self.0.rule_line()
    }

    /// The pattern's name as its file gives it, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// Who found or built the pattern as its file gives it, or None.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.0.author()
    }

    /// The pattern's comments, as a list of lines.
    #[getter]
    fn comments(&self) -> Vec<&str> {
        self.0.comments().collect()
    }

    /// Thirty-two hexadecimal digits that stand for the rule and the cells. They are the same for any
    /// position and grid, for any orientation that the rule allows, and in every release.
    #[getter]
    fn digest(&self, py: Python<'_>) -> Result<String> {
        self.compute(py, |pattern, limits| pattern.digest(limits))
    }

    /// Returns the cells' states as an array of `uint8`, indexed `[y, x]`.
    ///
    /// The array covers `view`, which is (x, y, width, height), or else the whole of a finite grid.
    /// On the plane it covers `bounds`, so it moves and grows with the cells unless it has a `view`.
    #[pyo3(signature = (*, view=None))]
    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        view: Option<Window>,
    ) -> Result<Bound<'py, PyArray2<u8>>> {
        let Some(frame) = view.map(|view| view.0).or(self.frame()) else {
            return arrays::matrix(py, Vec::new(), 0);
        };
        let states = self.compute(py, move |pattern, limits| pattern.matrix(frame, limits))?;
        arrays::matrix(py, states, frame.width() as usize)
    }

    /// Returns an array of shape (n, 2) with the x and y of each cell that is not dead, sorted by y
    /// and then by x. With `states=True`, a third column has each cell's state.
    #[pyo3(signature = (*, states=false))]
    fn coordinates<'py>(&self, py: Python<'py>, states: bool) -> Result<Bound<'py, PyArray2<i64>>> {
        let numbers = self.compute(py, move |pattern, limits| {
            let state = |cell| states.then(|| pattern.state(cell).into());
            let row = |cell: Cell| [cell.x, cell.y].into_iter().chain(state(cell));
            Ok(pattern.cells(limits)?.iter().flat_map(row).collect())
        })?;
        arrays::matrix(py, numbers, 2 + usize::from(states))
    }

    /// Returns the pattern as it will be after `generations`. `alpha`, `noise` and `seed` are as for
    /// `Simulation`.
    #[pyo3(signature = (generations=Count(1), *, alpha=None, noise=None, seed=None, progress=None))]
    #[pyo3(
        text_signature = "($self, generations=1, *, alpha=None, noise=None, seed=None, progress=None)"
    )]
    fn advance(
        &self,
        py: Python<'_>,
        generations: Count,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
        progress: Progress<'_, '_>,
    ) -> Result<Self> {
        let chance = arguments::chance(py, alpha, noise, seed)?;
        let simulation = SharedSimulation::start(py, &self.0, Engine::Auto, chance)?;
        simulation.advance(py, generations.0, progress)?;
        simulation.pattern(py).map(Self)
    }

    /// Runs the pattern for `generations`, and returns its populations as an array of `int64`.
    ///
    /// The population is sampled at the start, once in `every` generations, and at the end. `alpha`,
    /// `noise` and `seed` are as for `Simulation`.
    #[pyo3(signature = (generations, every=Count(1), *, alpha=None, noise=None, seed=None, progress=None))]
    #[pyo3(
        text_signature = "($self, generations, every=1, *, alpha=None, noise=None, seed=None, progress=None)"
    )]
    fn curve<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        every: Count,
        alpha: Optional<'_, '_>,
        noise: Optional<'_, '_>,
        seed: Optional<'_, '_>,
        progress: Progress<'_, '_>,
    ) -> Result<Bound<'py, PyArray1<i64>>> {
        let chance = arguments::chance(py, alpha, noise, seed)?;
        runs::curve(py, &self.0, generations.0, every.0, chance, progress)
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
        let (view, chance) = (view.map(|view| view.0), arguments::chance(py, alpha, noise, seed)?);
        runs::trajectory(py, &self.0, (generations.0, every.0), view, chance, progress)
    }

    /// Runs the pattern until it has settled, and returns `(ash, lifespan, period)`.
    ///
    /// `ash` is the pattern at its lifespan. If it has not settled within `generations`, `ash` is the
    /// pattern after those, and the other two are None. No census is taken, so this is much faster
    /// than `analyze`. With an `alpha` and a `seed`, as for `Simulation`, a pattern has settled only
    /// once no cell can change.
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
            torlife::Simulation::builder().chance(arguments::chance(py, alpha, None, seed)?);
        let settle = |limits| builder.clone().limits(limits).settle(&self.0, generations.0);
        let settled = jobs::analyze(py, &self.0, settle)?;
        Ok((Self(settled.ash), settled.lifespan, settled.period))
    }

    /// Classifies the pattern and finds its period, lifespan and census. Returns an `Analysis`.
    ///
    /// The `kind` is "unknown" if that cannot be decided within `generations`, or within the
    /// `max_work` of `set_limits`. `objects=True` also lists each remaining object with its
    /// position, and `details=True` adds the figures of LifeWiki's infobox.
    #[pyo3(signature = (generations=Count(DEFAULT_CAP), *, objects=false, details=false), text_signature = "($self, generations=1000000, *, objects=False, details=False)")]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        objects: bool,
        details: bool,
    ) -> Result<Bound<'py, PyAny>> {
        let analyzer = Analyzer::new().cap(generations.0).objects(objects).details(details);
        let analysis = jobs::run(py, None, |limits, _| analyzer.limits(limits).analyze(&self.0))?;
        results::analysis(py, &analysis, self.0.name().unwrap_or(""))
    }

    /// Returns a `Match` for each place where `needle` occurs, in any phase and orientation, with
    /// no other live cell touching it. `needle` is anything that `Pattern` takes as a source.
    fn find<'py>(&self, needle: &Bound<'py, PyAny>) -> Result<Vec<Bound<'py, PyAny>>> {
        let py = needle.py();
        let needle = Self::new(py, Some(needle), None, None, None, false, None, false, None)?.0;
        let matches =
            jobs::run(py, None, |limits, _| Needle::new(&needle, &limits)?.find_in(&self.0))?;
        matches.iter().map(|found| results::needle_match(py, found)).collect()
    }

    /// Returns the pattern moved `dx` cells to the right and `dy` cells down. On a torus, cells
    /// wrap round the edges.
    fn shift(&self, py: Python<'_>, dx: Coordinate, dy: Coordinate) -> Result<Self> {
        self.compute(py, move |pattern, limits| pattern.shifted(dx.0, dy.0, limits)).map(Self)
    }

    /// Returns the pattern turned clockwise by `degrees`, a multiple of 90. The top-left corner of
    /// `bounds` stays where it is.
    fn rotate(&self, py: Python<'_>, degrees: Coordinate) -> Result<Self> {
        match degrees.0.rem_euclid(360) {
            0 => self.transformed(py, Transform::IDENTITY),
            90 => self.transformed(py, Transform::ROTATE_90),
            180 => self.transformed(py, Transform::ROTATE_180),
            270 => self.transformed(py, Transform::ROTATE_270),
            _ => Err(invalid(format!("degrees must be a multiple of 90, not {}", degrees.0))),
        }
    }

    /// Returns the pattern mirrored within `bounds`. The `axis` "x" swaps left and right, "y" swaps
    /// top and bottom, and "none" changes nothing.
    fn flip(&self, py: Python<'_>, axis: &str) -> Result<Self> {
        let flips =
            [("x", Transform::FLIP_X), ("y", Transform::FLIP_Y), ("none", Transform::IDENTITY)];
        self.transformed(py, choice("axis", axis, flips)?)
    }

    /// Returns a pattern of only the cells inside the rectangle whose top-left cell is (x, y).
    fn crop(
        &self,
        py: Python<'_>,
        x: Coordinate,
        y: Coordinate,
        width: Count,
        height: Count,
    ) -> Result<Self> {
        let window = Rect::new(x.0, y.0, width.0, height.0)?;
        self.compute(py, move |pattern, limits| pattern.cropped(window, limits)).map(Self)
    }

    /// Returns `columns` by `rows` copies of the pattern. Each column is `dx` cells to the right of
    /// the one before, and each row is `dy` cells below.
    fn repeat(
        &self,
        py: Python<'_>,
        columns: Count,
        rows: Count,
        dx: Coordinate,
        dy: Coordinate,
    ) -> Result<Self> {
        let (pattern, copies) = (self.0.clone(), u128::from(columns.0) * u128::from(rows.0));
        let repeated =
            jobs::compute(py, pattern.population().saturating_mul(copies), move |limits| {
                pattern.repeated((columns.0, rows.0), (dx.0, dy.0), limits)
            });
        repeated.map(Self)
    }

    /// Saves the pattern to `path`, in `format` or else the format of the extension. Warns of
    /// anything that the format cannot hold.
    ///
    /// A PNG or an SVG takes these keywords for its style. `view` is the region to draw: "auto",
    /// "action", "fit", "follow" or (x, y, width, height). `scale` is the side of a cell in pixels,
    /// `pixels` is the picture's side or (width, height), and `margin` is the border in cells.
    /// `theme` is "light", "dark" or "mono", and `colors` is a list of the CSS colours of state 0,
    /// state 1 and so on. `hexagons=True` draws a hexagonal rule on hexagons, `grid_lines=True`
    /// draws lines between the cells, and `caption=True` writes the generation below them.
    #[pyo3(signature = (path, *, format=None, **style))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        let destination = Destination::from(path);
        let format = format.map_or_else(|| Ok(Format::of(&destination)?), arguments::format)?;
        let writer = Writer::new(format).style(self::style(style)?);
        warn(py, jobs::run(py, None, |limits, _| writer.limits(limits).save(&self.0, destination))?)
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
        let (chance, Count(length)) = (arguments::chance(py, alpha, noise, seed)?, generations);
        runs::gif(
            py,
            &self.0,
            (path, outputs),
            |run| {
                if r#loop { run.one_period(length) } else { run.generations(length) }.chance(chance)
            },
            progress,
        )
    }

    /// Lets `numpy.asarray` take the pattern, as `to_numpy` gives it.
    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Optional<'_, 'py>,
        copy: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(invalid("a pattern holds no array, so it cannot give one without a copy"));
        }
        let array = self.to_numpy(py, None)?.into_any();
        Ok(dtype.map_or(Ok(array.clone()), |dtype| array.call_method1("astype", (dtype,)))?)
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::union)
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::intersection)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::difference)
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.combined(py, other, torlife::Pattern::symmetric_difference)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        let other = other.0.clone();
        self.compute(py, move |pattern, _| Ok(pattern == other))
    }

    fn __hash__(&self, py: Python<'_>) -> Result<u64> {
        self.compute(py, |pattern, _| {
            let mut hasher = DefaultHasher::new();
            pattern.hash(&mut hasher);
            Ok(hasher.finish())
        })
    }

    fn __len__(&self) -> Result<usize> {
        Ok(arrays::to_int64(self.0.population())? as usize)
    }

    fn __bool__(&self) -> bool {
        self.0.population() > 0
    }

    fn __contains__(&self, cell: [Coordinate; 2]) -> bool {
        self.__getitem__(cell) > 0
    }

    fn __getitem__(&self, cell: [Coordinate; 2]) -> u8 {
        self.0.state(Cell::new(cell[0].0, cell[1].0))
    }

    fn __iter__(&self, py: Python<'_>) -> Result<CellIterator> {
        let cells =
            self.compute(py, |pattern, limits| Ok(Vec::from_iter(pattern.cells(limits)?.iter())))?;
        Ok(CellIterator(cells.into_iter()))
    }

    /// Pickles the pattern as macrocell text, which stays small for a huge but regular pattern, and
    /// a record of whether its rule and its position were stated.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyAny>, (String, String))> {
        let restore = py.get_type::<Self>().getattr("_from_pickle")?;
        let rule = self.0.rule().unwrap_or_default();
        let text = self.to_text(py, Format::Macrocell)? + rule.table().unwrap_or_default();
        Ok((restore, (text, self.0.unstated())))
    }

    fn __copy__(&self) -> Self {
        Self(self.0.clone())
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.__copy__()
    }

    fn __str__(&self, py: Python<'_>) -> Result<String> {
        self.to_text(py, Format::Rle)
    }

    fn __repr__(&self) -> String {
        let name = self.name().map(|name| format!(" {name:?}")).unwrap_or_default();
        let (generation, population, rule) = (self.generation(), self.population(), self.rule());
        format!(
            "<Pattern{name}: generation {generation}, population {population}, rule {}>",
            rule.escape_debug()
        )
    }

    /// Returns the PNG with which a Jupyter notebook displays the pattern.
    pub fn _repr_png_(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.to_bytes(py, Writer::new(Format::Png).style(for_notebook(self.frame())))
    }
}

/// An iterator over the (x, y) of a pattern's cells.
#[pyclass(module = "torlife")]
struct CellIterator(std::vec::IntoIter<Cell>);

#[pymethods]
impl CellIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    /// Checks for Ctrl-C, because `list` and `set` do not while they consume an iterator.
    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<(i64, i64)>> {
        py.check_signals().map(|()| self.0.next().map(|cell| (cell.x, cell.y)))
    }
}
