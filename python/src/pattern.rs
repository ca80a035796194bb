//! The class `Pattern`.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use torlife::analysis::{Analyzer, DEFAULT_CAP};
use torlife::compare::Needle;
use torlife::run::{DEFAULT_GENERATIONS, Outputs, Run};
use torlife::{
    Cell, Destination, Engine, Format, Input, Limits, Reader, Rect, Rule, Topology, Transform,
    Writer,
};

use crate::arguments::{self, Coordinate, Count, Torus, World, choice};
use crate::arrays::{self, Grid};
use crate::curve::curve;
use crate::errors::{Result, invalid, warn};
use crate::jobs::{self, Progress, limits};
use crate::style::{for_notebook, style};
use crate::{results, simulation};

/// Cells, with their rule, grid and generation. It never changes: each method gives a new one.
///
/// `source` is a path, a built-in name such as "acorn", an apgcode, the text of a file, or another
/// pattern. `rule` replaces its rule, and may end in a grid such as ":K64*,48". `torus` is a side,
/// (width, height), True for the file's own size, or False for the plane. `format`, `invert` and
/// `cell_size` say how to read a file that could mean two patterns.
///
/// Patterns are sets of (x, y) cells, with `|`, `&`, `-`, `^`, `==`, `in` and `len`. `pattern[x,
/// y]` is a cell's state, and `str(pattern)` is RLE.
#[pyclass(module = "torlife", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Pattern(pub torlife::Pattern);

impl Pattern {
    fn changed(
        &self,
        py: Python<'_>,
        change: impl FnOnce(torlife::Pattern, &Limits) -> torlife::Result<torlife::Pattern> + Send,
    ) -> Result<Self> {
        Ok(Self(py.detach(|| change(self.0.clone(), &limits()))?))
    }

    fn turned(&self, py: Python<'_>, transform: Transform) -> Result<Self> {
        self.changed(py, |pattern, limits| {
            pattern.transformed(transform, limits)?.shifted(0, 0, limits)
        })
    }

    fn bytes(&self, py: Python<'_>, writer: Writer) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        py.detach(|| writer.limits(limits()).write(&self.0, &mut bytes))?;
        Ok(bytes)
    }

    fn text(&self, py: Python<'_>, format: Format) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(py, Writer::new(format))?).into_owned())
    }

    /// The whole of a finite grid, or else the box round the cells.
    fn frame(&self) -> Option<Rect> {
        self.0.topology().ok().and_then(|grid| grid.bounds()).or(self.0.bounds())
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (source=None, *, rule=None, torus=None, format=None, invert=false, cell_size=None))]
    fn new(
        py: Python<'_>,
        source: Option<&Bound<'_, PyAny>>,
        rule: Option<&str>,
        torus: Option<Torus>,
        format: Option<&str>,
        invert: bool,
        cell_size: Option<u32>,
    ) -> Result<Self> {
        let world = World::new(rule, torus)?;
        let Some(source) = source else {
            return Ok(Self(world.apply(torlife::Pattern::default())?));
        };
        if let Ok(other) = source.cast::<Self>() {
            return Ok(Self(world.apply(other.get().0.clone())?));
        }
        let reader = Reader::new().invert(invert).cell_size(cell_size.unwrap_or(0));
        let reader = reader.states(world.rule.as_ref().map_or(0, Rule::states));
        let reader =
            format.map(arguments::format).transpose()?.into_iter().fold(reader, Reader::format);
        let (is_text, source) = (source.is_instance_of::<PyString>(), source.extract::<PathBuf>()?);
        let (pattern, warnings) = jobs::run(py, None, |limits, _| {
            let reader = reader.limits(limits);
            let (pattern, warnings) =
                if is_text { Input::new(source).read(&reader) } else { reader.open(source) }?;
            Ok((world.apply(pattern)?, warnings))
        })?;
        warn(py, warnings).map(|()| Self(pattern))
    }

    /// The cells of an array, in which `grid[y, x]` is a state. With `torus=True` it is the whole
    /// of a torus. It starts at 0, 0 on the plane, and lies in the middle of any other grid.
    #[staticmethod]
    #[pyo3(signature = (grid, *, rule=None, torus=None))]
    fn from_numpy(
        grid: &Bound<'_, PyAny>,
        rule: Option<&str>,
        torus: Option<Torus>,
    ) -> Result<Self> {
        let (grid, mut world) = (Grid::new(grid)?, World::new(rule, torus)?);
        let (width, height) = grid.size();
        if world.fits {
            world.grid = Some(Topology::torus(width, height)?);
        }
        let blank = world.apply(torlife::Pattern::default())?;
        if width == 0 || height == 0 {
            return Ok(Self(blank));
        }
        let window = grid.window(&blank.topology()?)?;
        grid.to_pattern(blank, window).map(Self)
    }

    /// The live cells at some (x, y), given as an array of shape (n, 2) or as a list of pairs.
    #[staticmethod]
    #[pyo3(signature = (cells, *, rule=None, torus=None))]
    fn from_coordinates(
        cells: &Bound<'_, PyAny>,
        rule: Option<&str>,
        torus: Option<Torus>,
    ) -> Result<Self> {
        let cells =
            if cells.len()? == 0 { Default::default() } else { Grid::new(cells)?.to_cells()? };
        Ok(Self(World::new(rule, torus)?.apply(torlife::Pattern::new(cells))?))
    }

    /// The names of the built-in patterns.
    #[staticmethod]
    fn builtin_names() -> Vec<&'static str> {
        torlife::Pattern::builtin_names().collect()
    }

    /// The number of cells that are not dead.
    #[getter]
    fn population(&self) -> u128 {
        self.0.population()
    }

    /// The generation that the cells are in.
    #[getter]
    fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// The x, y, width and height of the box round the cells, or None if there are none.
    #[getter]
    fn bounds(&self) -> Option<(i64, i64, u128, u128)> {
        self.0.bounds().map(|bounds| (bounds.x(), bounds.y(), bounds.width(), bounds.height()))
    }

    /// The rule, with any grid: "B3/S23:T100,100".
    #[getter]
    fn rule(&self) -> String {
        self.0.rule_line()
    }

    /// The name that its file gave it.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// Who found or built it.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.0.author()
    }

    /// The comments, a line each.
    #[getter]
    fn comments(&self) -> Vec<&str> {
        self.0.comments().collect()
    }

    /// The states as `uint8`, indexed [y, x], over the whole of a finite grid or else over
    /// `bounds`.
    fn to_numpy<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray2<u8>>> {
        let Some(frame) = self.frame() else { return arrays::matrix(py, Vec::new(), 0) };
        arrays::matrix(py, py.detach(|| self.0.matrix(frame, &limits()))?, frame.width() as usize)
    }

    /// A row of x and y for each cell that is not dead, by y and then by x.
    fn coordinates<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray2<i64>>> {
        let listed =
            || Ok(self.0.cells(&limits())?.iter().flat_map(|cell| [cell.x, cell.y]).collect());
        arrays::matrix(py, py.detach::<torlife::Result<_>, _>(listed)?, 2)
    }

    /// What it is so many generations later.
    #[pyo3(signature = (generations=Count(1), *, progress=None), text_signature = "($self, generations=1, *, progress=None)")]
    fn advance(
        &self,
        py: Python<'_>,
        generations: Count,
        progress: Progress<'_, '_>,
    ) -> Result<Self> {
        let mut simulation = simulation::start(py, &self.0, Engine::Auto)?;
        simulation::advance(py, &mut simulation, generations.0, progress)?;
        Ok(Self(py.detach(|| simulation.pattern())?))
    }

    /// The population now, after `every` so many generations, and after the last, as `int64`.
    #[pyo3(signature = (generations, every=Count(1), *, progress=None), text_signature = "($self, generations, every=1, *, progress=None)")]
    fn curve<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        every: Count,
        progress: Progress<'_, '_>,
    ) -> Result<Bound<'py, PyArray1<i64>>> {
        curve(py, &self.0, generations.0, every.0, progress)
    }

    /// What it is, and what it becomes within `generations`. `objects=True` lists each with its
    /// place.
    #[pyo3(signature = (generations=Count(DEFAULT_CAP), *, objects=false), text_signature = "($self, generations=1000000, *, objects=False)")]
    fn analyze<'py>(
        &self,
        py: Python<'py>,
        generations: Count,
        objects: bool,
    ) -> Result<Bound<'py, PyAny>> {
        let analyzer = Analyzer::new().cap(generations.0).objects(objects);
        let analysis = jobs::run(py, None, |limits, _| analyzer.limits(limits).analyze(&self.0))?;
        results::analysis(py, &analysis, self.0.name().unwrap_or(""))
    }

    /// Each place where `needle` stands, in any phase and orientation, with nothing touching it.
    fn find<'py>(&self, needle: &Bound<'py, PyAny>) -> Result<Vec<Bound<'py, PyAny>>> {
        let py = needle.py();
        let mut needle = Self::new(py, Some(needle), None, None, None, false, None)?.0;
        if let (true, Ok(rule)) = (needle.admits_rule_of(&self.0), self.0.rule()) {
            needle = needle.with_rule(rule);
        }
        let matches =
            jobs::run(py, None, |limits, _| Needle::new(&needle, &limits)?.find_in(&self.0))?;
        matches.iter().map(|found| results::found(py, found)).collect()
    }

    /// The same cells `dx` to the right and `dy` down, through any seam.
    fn shift(&self, py: Python<'_>, dx: Coordinate, dy: Coordinate) -> Result<Self> {
        self.changed(py, |pattern, limits| pattern.shifted(dx.0, dy.0, limits))
    }

    /// The same cells turned clockwise by a multiple of 90. The top-left corner of `bounds` stays
    /// put.
    fn rotate(&self, py: Python<'_>, degrees: Coordinate) -> Result<Self> {
        match degrees.0.rem_euclid(360) {
            0 => self.turned(py, Transform::IDENTITY),
            90 => self.turned(py, Transform::ROTATE_90),
            180 => self.turned(py, Transform::ROTATE_180),
            270 => self.turned(py, Transform::ROTATE_270),
            _ => Err(invalid(format!("{} degrees are no multiple of 90", degrees.0))),
        }
    }

    /// The same cells mirrored within `bounds`: "x" swaps left and right, and "y" top and bottom.
    fn flip(&self, py: Python<'_>, axis: &str) -> Result<Self> {
        let flips =
            [("x", Transform::FLIP_X), ("y", Transform::FLIP_Y), ("none", Transform::IDENTITY)];
        self.turned(py, choice("axis", axis, flips)?)
    }

    /// Only the cells inside a rectangle.
    fn crop(
        &self,
        py: Python<'_>,
        x: Coordinate,
        y: Coordinate,
        width: Count,
        height: Count,
    ) -> Result<Self> {
        self.changed(py, |pattern, limits| {
            pattern.cropped(Rect::new(x.0, y.0, width.0, height.0)?, limits)
        })
    }

    /// So many columns and rows of copies, `dx` and `dy` apart.
    fn repeat(
        &self,
        py: Python<'_>,
        columns: Count,
        rows: Count,
        dx: Coordinate,
        dy: Coordinate,
    ) -> Result<Self> {
        self.changed(py, |pattern, limits| {
            pattern.repeated((columns.0, rows.0), (dx.0, dy.0), limits)
        })
    }

    /// Saves it in the format of the extension, or in `format`, and warns of what that cannot hold.
    ///
    /// A PNG takes `view`, `scale`, `margin`, `theme`, `grid_lines` and `caption`.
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

    /// Saves an animation with a frame for `every` so many generations.
    ///
    /// `frames` is a folder that gets each frame as a PNG too, and `force` replaces an earlier
    /// run's there. With `loop=True` it shows one period, of at most `generations`. It takes the
    /// style of
    /// `save`, and `trail`.
    #[pyo3(signature = (path, generations=Count(DEFAULT_GENERATIONS), *, every=Count(1), fps=10.0, frames=None, force=false, r#loop=false, progress=None, **style))]
    #[pyo3(
        text_signature = "($self, path, generations=200, *, every=1, fps=10.0, frames=None, force=False, loop=False, progress=None, **style)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn gif(
        &self,
        py: Python<'_>,
        path: PathBuf,
        generations: Count,
        every: Count,
        fps: f64,
        frames: Option<PathBuf>,
        force: bool,
        r#loop: bool,
        progress: Progress<'_, '_>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        let outputs = Outputs::new().gif(path).frame_every(every.0).frames_per_second(fps);
        let outputs = frames.into_iter().fold(outputs.force(force), Outputs::frames);
        let outputs = outputs.style(self::style(style)?);
        let outcome = jobs::run(py, progress, |limits, gauge| {
            let run = Run::new(self.0.clone()).outputs(outputs).limits(limits);
            let run =
                if r#loop { run.one_period(generations.0) } else { run.generations(generations.0) };
            run.on_progress(|_, done, total| gauge.set(done, total)).execute()
        })?;
        warn(py, outcome.warnings().iter().cloned())
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.changed(py, |pattern, limits| pattern.union(&other.0, limits))
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.changed(py, |pattern, limits| pattern.intersection(&other.0, limits))
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.changed(py, |pattern, limits| pattern.difference(&other.0, limits))
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.changed(py, |pattern, limits| pattern.symmetric_difference(&other.0, limits))
    }

    fn __len__(&self) -> Result<usize> {
        Ok(arrays::narrow(self.0.population())? as usize)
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

    fn __iter__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        let (builtins, rows) =
            (py.import("builtins")?, self.coordinates(py)?.call_method0("tolist")?);
        Ok(builtins.call_method1("map", (builtins.getattr("tuple")?, rows))?)
    }

    /// A pickle is macrocell text, which holds everything, however vast.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<Self>(), (self.text(py, Format::Macrocell)?,)))
    }

    fn __str__(&self, py: Python<'_>) -> Result<String> {
        self.text(py, Format::Rle)
    }

    fn __repr__(&self) -> String {
        let name = self.name().map(|name| format!(" {name:?}")).unwrap_or_default();
        let (generation, population, rule) = (self.generation(), self.population(), self.rule());
        format!(
            "<Pattern{name}: generation {generation}, population {population}, rule {}>",
            rule.escape_debug()
        )
    }

    /// The picture that a notebook shows.
    fn _repr_png_(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.bytes(py, Writer::new(Format::Png).style(for_notebook(self.frame())))
    }
}
