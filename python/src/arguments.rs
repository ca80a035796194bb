//! Python's values as the library's.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyString};
use torlife::{Density, Engine, Format, Oversize, Rule, Topology};

use crate::errors::{Result, invalid};
use crate::jobs::limits;

/// An integer, or a float such as 1e6 that is one.
fn whole_number<T: TryFrom<i128>>(value: &Bound<'_, PyAny>, range: &str) -> PyResult<T> {
    let number = match value.cast::<PyFloat>().map(|float| float.value()) {
        Ok(float) => Some(float as i128).filter(|&whole| whole as f64 == float),
        Err(_) => value.py().import("operator")?.call_method1("index", (value,))?.extract().ok(),
    };
    let refusal = || invalid(format!("expected a whole number {range}, not {value}")).into();
    number.and_then(|number| number.try_into().ok()).ok_or_else(refusal)
}

#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        whole_number(&value, "from 0 to 2**64 - 1").map(Self)
    }
}

#[derive(Clone, Copy)]
pub struct Coordinate(pub i64);

impl FromPyObject<'_, '_> for Coordinate {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        whole_number(&value, "from -2**63 to 2**63 - 1").map(Self)
    }
}

/// A width and a height, or one number for both.
#[derive(Clone, Copy)]
pub struct Size(pub u64, pub u64);

impl FromPyObject<'_, '_> for Size {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.len() {
            Ok(_) => {
                value.extract().map(|[Count(width), Count(height)]: [Count; 2]| Self(width, height))
            }
            Err(_) => value.extract().map(|Count(side)| Self(side, side)),
        }
    }
}

/// The argument `torus`.
#[derive(Clone, Copy)]
pub enum Torus {
    /// `False`
    Plane,
    /// `True` or `"fit"`: the size of the array, the file or the soup.
    Fit,
    Sized(Size),
}

impl FromPyObject<'_, '_> for Torus {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyBool>() {
            Ok(if value.is_truthy()? { Self::Fit } else { Self::Plane })
        } else if value.is_instance_of::<PyString>() {
            let refusal =
                || invalid("torus is a side, (width, height), True to fit, or False").into();
            value.eq("fit")?.then_some(Self::Fit).ok_or_else(refusal)
        } else {
            value.extract().map(Self::Sized)
        }
    }
}

/// What the arguments `rule` and `torus` ask for.
#[derive(Default)]
pub struct World {
    pub rule: Option<Rule>,
    pub grid: Option<Topology>,
    pub fits: bool,
}

impl World {
    pub fn new(rule: Option<&str>, torus: Option<Torus>) -> Result<Self> {
        let line = rule.unwrap_or("");
        let (name, suffix) =
            line.split_once(':').map_or((line, None), |(name, grid)| (name, Some(grid)));
        let suffix: Option<Topology> = suffix.map(str::parse).transpose()?;
        let grid = match torus {
            None => suffix.clone(),
            Some(Torus::Plane) => Some(Topology::plane()),
            Some(Torus::Fit) => None,
            Some(Torus::Sized(Size(width, height))) => Some(Topology::torus(width, height)?),
        };
        if let Some(suffix) = suffix.filter(|suffix| Some(suffix) != grid.as_ref()) {
            return Err(invalid(format!(
                "the rule's grid :{suffix} contradicts the one that was asked for"
            )));
        }
        let rule = (!name.is_empty()).then(|| name.parse()).transpose()?;
        Ok(Self { rule, grid, fits: matches!(torus, Some(Torus::Fit)) })
    }

    pub fn apply(self, pattern: torlife::Pattern) -> torlife::Result<torlife::Pattern> {
        let pattern = self.rule.into_iter().fold(pattern, torlife::Pattern::with_rule);
        let pattern = match self.grid {
            Some(grid) => pattern.with_topology(grid)?,
            None if self.fits => pattern.on_own_torus()?,
            None => pattern,
        };
        pattern.fitted(Oversize::Error, &limits())
    }
}

/// By its text, so that 0.3 is three tenths, as it is for the command.
pub fn density(value: &Bound<'_, PyAny>) -> Result<Density> {
    Ok(value.str()?.to_cow()?.parse()?)
}

/// The value that has a name, for the argument `what`.
pub fn choice<'a, T>(
    what: &str,
    name: &str,
    choices: impl IntoIterator<Item = (&'a str, T)>,
) -> Result<T> {
    let (names, mut values): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(at) => Ok(values.swap_remove(at)),
        None => Err(invalid(format!("{what} is one of {}, not {name:?}", names.join(", ")))),
    }
}

pub fn format(name: &str) -> Result<Format> {
    choice("format", name, Format::ALL.iter().map(|&format| (format.name(), format)))
}

pub fn engine(name: &str) -> Result<Engine> {
    use Engine::*;
    choice(
        "engine",
        name,
        [("auto", Auto), ("cells", Cells), ("tiles", Tiles), ("hashlife", HashLife)],
    )
}
