//! Converts the arguments of Python calls into the library's types, with errors that say what was
//! expected.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyString};
use strum::VariantArray;
use torlife::{Chance, Density, Format, GridChoice, Pattern, Rect, Topology};

use crate::errors::{Failure, Result, invalid, warn, warn_that};

/// An argument of any type that may be left out.
pub type Optional<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// Extracts an integer, or a whole float such as `1e6`, as a `T`. `range` describes the range of
/// `T` for the error message.
fn whole_number<T: TryFrom<i128>>(value: &Bound<'_, PyAny>, range: &str) -> PyResult<T> {
    let number = match value.cast::<PyFloat>().map(|float| float.value()) {
        Ok(float) => Some(float as i128).filter(|&whole| whole as f64 == float),
        Err(_) => value.py().import("operator")?.call_method1("index", (value,))?.extract().ok(),
    };
    let refusal = || invalid(format!("expected a whole number {range}, not {value}")).into();
    number.and_then(|number| number.try_into().ok()).ok_or_else(refusal)
}

/// An argument that is a whole number and not negative. It may be given as a float, such as `1e6`.
#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        whole_number(&value, "from 0 to 2**64 - 1").map(Self)
    }
}

/// An argument that is a whole number of either sign. It may be given as a float, such as `-1e6`.
#[derive(Clone, Copy)]
pub struct Coordinate(pub i64);

impl FromPyObject<'_, '_> for Coordinate {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        whole_number(&value, "from -2**63 to 2**63 - 1").map(Self)
    }
}

/// An argument that is a width and a height, given as a pair or as one number for both.
#[derive(Clone, Copy)]
pub struct Size(pub u64, pub u64);

impl Size {
    /// The torus of this size.
    pub fn torus(self) -> Result<Topology> {
        Ok(Topology::torus(self.0, self.1)?)
    }
}

impl FromPyObject<'_, '_> for Size {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.len() {
            Ok(2) => {
                value.extract().map(|[Count(width), Count(height)]: [Count; 2]| Self(width, height))
            }
            Ok(_) => {
                Err(invalid(format!("a size is a side or (width, height), not {}", value.repr()?))
                    .into())
            }
            Err(_) => value.extract().map(|Count(side)| Self(side, side)),
        }
    }
}

/// An argument that is a rectangle of cells, given as (x, y, width, height).
#[derive(Clone, Copy)]
pub struct Window(pub Rect);

impl FromPyObject<'_, '_> for Window {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let [x, y, width, height]: [Bound<'_, PyAny>; 4] = value.extract()?;
        let (Coordinate(x), Coordinate(y)) = (x.extract()?, y.extract()?);
        let (Count(width), Count(height)) = (width.extract()?, height.extract()?);
        Ok(Self(Rect::new(x, y, width, height).map_err(Failure::from)?))
    }
}

/// The argument `torus`: a side or `(width, height)`, a grid in Golly's notation, `True` or `"fit"` for a
/// torus of the source's own size, or `False` for the infinite plane.
#[derive(Clone)]
pub struct Torus(pub GridChoice);

impl FromPyObject<'_, '_> for Torus {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyBool>() {
            let plane = GridChoice::Given(Topology::plane());
            Ok(Self(if value.is_truthy()? { GridChoice::Fit } else { plane }))
        } else if value.is_instance_of::<PyString>() {
            let refusal = |_| {
                invalid(
                    r#"torus is a side, (width, height), a grid such as "T64,48", True to fit, or False"#,
                )
            };
            Ok(Self(match &*value.str()?.to_cow()? {
                "fit" => GridChoice::Fit,
                "plane" => GridChoice::Given(Topology::plane()),
                grid => GridChoice::Given(grid.parse().map_err(refusal)?),
            }))
        } else {
            Ok(Self(GridChoice::Given(value.extract::<Size>()?.torus()?)))
        }
    }
}

/// Parses a density from `str(value)`. Going through text makes the float 0.3 exactly three tenths,
/// so that Python and the command give the same soup.
pub fn density(value: &Bound<'_, PyAny>) -> Result<Density> {
    Ok(value.str()?.to_cow()?.parse()?)
}

/// Parses the `value` of the argument `name` as a probability, in the way that a [`density`] is.
pub fn probability(name: &str, value: &Bound<'_, PyAny>) -> Result<Density> {
    density(value).map_err(|_| invalid(format!("{name} is a probability from 0 to 1, not {value}")))
}

/// Converts the argument `seed`. One is drawn from it if it is a numpy generator, and from the
/// system if it is left out. A drawn seed is below 2^53, so that a float holds it exactly.
pub fn seed(py: Python<'_>, seed: Optional<'_, '_>) -> Result<u64> {
    let seed = match seed {
        None => py.import("secrets")?.call_method1("randbits", (53,))?,
        Some(source) if source.hasattr("integers")? => {
            source.call_method1("integers", (1u64 << 53,))?
        }
        Some(seed) => seed.clone(),
    };
    Ok(seed.extract::<Count>()?.0)
}

/// Converts the arguments `alpha`, `noise` and `seed` for a run of `pattern`. Those that are left out
/// are taken from the chance that its file records, with a warning that says so.
pub fn chance(
    py: Python<'_>,
    pattern: &Pattern,
    (alpha, noise, seed): (Optional<'_, '_>, Optional<'_, '_>, Optional<'_, '_>),
) -> Result<Chance> {
    if alpha.or(noise).is_none() && !pattern.chance().is_random() {
        if seed.is_some() {
            warn_that(py, "seed= has no effect without alpha= or noise=".into())?;
        }
        return Ok(Chance::default());
    }
    let alpha = alpha.map(|alpha| probability("alpha", alpha)).transpose()?;
    let noise = noise.map(|noise| probability("noise", noise)).transpose()?;
    let drawn = self::seed(py, seed)?;
    let (chance, warning) = pattern.chance_for_run((alpha, noise), seed.map(|_| drawn), || drawn);
    warn(py, warning).map(|()| chance)
}

/// An argument that is a number of generations, which is negative to rewind.
#[derive(Clone, Copy)]
pub struct Generations(i128);

impl FromPyObject<'_, '_> for Generations {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let forwards = value.extract().map(|Count(count)| Self(count.into()));
        forwards.or_else(|error| {
            value.extract().map(|Coordinate(back)| Self(back.into())).or(Err(error))
        })
    }
}

/// The number of generations by which to advance from the generation `now`: `generations`, or as
/// many as lead to the generation `until`, or else 1. It is negative to rewind.
pub fn generations(
    generations: Option<Generations>,
    until: Option<Count>,
    now: u64,
) -> Result<i128> {
    match (generations, until) {
        (Some(_), Some(_)) => Err(invalid("give generations or until=, but not both")),
        (_, Some(Count(last))) => last.checked_sub(now).map(i128::from).ok_or_else(|| {
            invalid(format!("the pattern is in generation {now}, which is past {last}"))
        }),
        (generations, None) => Ok(generations.map_or(1, |Generations(count)| count)),
    }
}

/// The argument `rule`: a notation, a name, the text of a rule file, or the path of one.
#[derive(Clone)]
pub struct RuleArgument(pub String);

impl std::ops::Deref for RuleArgument {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromPyObject<'_, '_> for RuleArgument {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyString>() {
            return value.extract().map(Self);
        }
        // A relative path gets a folder, so that a file named like a rule is still read as a file.
        let path = Path::new(".").join(value.extract::<PathBuf>()?);
        let refusal = |_| invalid("the path of a rule file must be valid Unicode").into();
        path.into_os_string().into_string().map(Self).map_err(refusal)
    }
}

/// Looks up `name` in `choices`, ignoring case. If it is not there, the error lists the valid names
/// for the Python argument called `argument`.
pub fn choice<'a, T>(
    argument: &str,
    name: &str,
    choices: impl IntoIterator<Item = (&'a str, T)>,
) -> Result<T> {
    let (names, mut values): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(at) => Ok(values.swap_remove(at)),
        None => Err(invalid(format!("{argument} is one of {}, not {name:?}", names.join(", ")))),
    }
}

pub fn format(name: &str) -> Result<Format> {
    choice("format", name, Format::ALL.iter().map(|&format| (format.name(), format)))
}

/// Looks up `name` among an enum's variants, as [`choice`] does.
pub fn variant<T: VariantArray + Into<&'static str> + Copy>(
    argument: &str,
    name: &str,
) -> Result<T> {
    choice(argument, name, T::VARIANTS.iter().map(|&variant| (variant.into(), variant)))
}

/// Converts the argument `source`, when it is not a pattern, to a path or a name. The error for any
/// other type names the functions that take arrays and cells.
pub fn source(value: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
    match value.extract::<PathBuf>() {
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
            Err(PyTypeError::new_err(format!(
                "expected a path, a str or a Pattern, not {}; Pattern.from_numpy takes an array \
                 of states, and Pattern.from_coordinates takes (x, y) pairs",
                value.get_type().name()?
            )))
        }
        path => path,
    }
}
