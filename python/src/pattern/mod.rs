//! The Python class `Pattern`, an immutable wrapper round the library's [`torlife::Pattern`].
//!
//! This file makes, describes and stores a pattern. Its other methods are in the submodules.

mod algebra;
mod cells;
mod running;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use torlife::{CellSet, Destination, Format, Limits, Reader, Rect, Writer};

use crate::arguments::{self, RuleArgument, Torus};
use crate::arrays::{self, InputArray};
use crate::errors::{Result, warn};
use crate::jobs;
use crate::overrides;
use crate::reading::Reading;
use crate::style::{for_notebook, style};

/// A set of cells with their rule, grid and generation. A pattern is immutable: methods such as
/// `advance` and `shift` return a new one.
///
/// `source` is a path, a built-in name such as "acorn", an apgcode, the text of a pattern file, or
/// another pattern. Without it the pattern is empty. "FILE#2" is the second pattern in a file.
///
/// `rule` replaces the source's rule, and may end in a grid suffix such as ":K64*,48". `torus`
/// replaces its grid: give a side, (width, height), True for a torus of the source's own size, or
/// False for the infinite plane. A pattern that is larger than its grid is an error, unless `oversize` is
/// "wrap" or "clip".
///
/// A rule may be one of Golly's tables, given by its name, by the path of its file or as the text
/// of that. `rule_dir` is a folder in which to look for it, before those of TORLIFE_RULE_PATH.
/// Under a `rule` with two states, a source under History or Super keeps only its live cells, unless
/// `keep_states=True` gives that rule the same suffix.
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
    /// or else the size that the pattern was read with, or else its bounding box. `None` for an
    /// empty pattern on an infinite grid.
    fn frame(&self) -> Option<Rect> {
        self.0.topology().ok().and_then(|grid| grid.bounds()).or(self.0.board()).or(self.0.bounds())
    }
}

#[pymethods]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
impl Pattern {
    #[new]
    #[pyo3(signature = (source=None, *, rule=None, torus=None, format=None, invert=false, cell_size=None, keep_states=false, rule_dir=None, oversize="error"))]
    fn new(
        py: Python<'_>,
        source: Option<&Bound<'_, PyAny>>,
        rule: Option<RuleArgument>,
        torus: Option<Torus>,
        format: Option<&str>,
        invert: bool,
        cell_size: Option<u32>,
        keep_states: bool,
        rule_dir: Option<PathBuf>,
        oversize: &str,
    ) -> Result<Self> {
        let overrides = overrides::parse_with_oversize(rule, torus, oversize)?;
        let reading = Reading::new(overrides, format, invert, cell_size, keep_states, rule_dir)?;
        if let Some(source) = source.filter(|source| !source.is_instance_of::<Self>()) {
            return reading.read_source(source).map(Self);
        }
        let other = source.and_then(|source| Some(source.cast::<Self>().ok()?.get().0.clone()));
        let pattern = other.unwrap_or_else(|| torlife::Pattern::new(CellSet::new()));
        overrides::apply(py, reading.overrides, pattern, reading.reader).map(Self)
    }

    /// Makes a pattern from a two-dimensional array, in which `grid[y, x]` is a cell's state.
    ///
    /// With `torus=True` the array is the whole of a torus. On the plane its top-left cell is (0,
    /// 0), and on any other grid it is centred.
    #[staticmethod]
    #[pyo3(signature = (grid, *, rule=None, torus=None))]
    fn from_numpy(
        grid: &Bound<'_, PyAny>,
        rule: Option<RuleArgument>,
        torus: Option<Torus>,
    ) -> Result<Self> {
        let (py, grid) = (grid.py(), InputArray::new(grid)?);
        let (width, height) = grid.size();
        let overrides = overrides::parse(rule, torus)?.for_size((width, height))?;
        let blank =
            overrides::apply(py, overrides, torlife::Pattern::new(CellSet::new()), Reader::new())?;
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
        rule: Option<RuleArgument>,
        torus: Option<Torus>,
    ) -> Result<Self> {
        // A pattern is an iterable of pairs, though numpy would see it as a board.
        let pairs =
            if cells.is_instance_of::<Self>() { &cells.try_iter()?.into_any() } else { cells };
        let pattern = torlife::Pattern::new(arrays::cells(pairs)?);
        overrides::apply(cells.py(), overrides::parse(rule, torus)?, pattern, Reader::new())
            .map(Self)
    }

    /// Makes a pattern from the two texts that `__reduce__` gives. Stored pickles name this.
    #[staticmethod]
    fn _from_pickle(py: Python<'_>, macrocell: String, unstated: String) -> Result<Self> {
        let restored = jobs::compute(py, macrocell.len() as u128, move |limits| {
            let reader = Reader::new().format(Format::Macrocell).limits(limits.clone());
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

    /// The number of cells that count as alive. This is less than `population` when there are dying
    /// cells, as under Generations, or marks, as under LifeHistory.
    #[getter]
    fn alive(&self, py: Python<'_>) -> Result<u128> {
        self.compute(py, |pattern, limits| pattern.alive(limits))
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

    /// The grid: "plane", or else Golly's notation for it, such as "T100,100".
    #[getter]
    fn grid(&self) -> Result<String> {
        Ok(self.0.topology()?.name())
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
