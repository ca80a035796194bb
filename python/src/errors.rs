//! Turns the library's errors and warnings into Python's. The library says what went wrong; this
//! module picks the exception class, and adds the name of the Python argument that would help.

use std::error::Error as _;
use std::ffi::CString;

use pyo3::PyTypeInfo;
use pyo3::exceptions::{PyException, PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use torlife::{Error, ErrorKind, Limit, Remedy, Warning};

pyo3::create_exception!(
    torlife,
    LimitError,
    PyException,
    "A limit on memory, cells or work was reached (see `set_limits`), or a number grew too large."
);

/// A Python exception. Both the library's errors and pyo3's convert into it, so `?` works on
/// either.
pub struct Failure(PyErr);

pub type Result<T> = std::result::Result<T, Failure>;

/// Makes a `ValueError`, for a bad argument.
pub fn invalid(message: impl ToString) -> Failure {
    PyValueError::new_err(message.to_string()).into()
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let raise = error.limit().map(|limit| match limit {
            Limit::Cells => "torlife.set_limits(max_cells=...) raises it",
            Limit::Work => "torlife.set_limits(max_work=...) raises it",
            _ => "torlife.set_limits(max_memory=...) raises it",
        });
        let message =
            with_advice(&error, raise.map(String::from).or(error.remedy().and_then(remedy_advice)));
        let cause = error.source().and_then(|cause| cause.downcast_ref::<std::io::Error>());
        Self(match (error.kind(), cause.and_then(|cause| cause.raw_os_error())) {
            // Given an errno, Python picks a subclass of OSError such as FileNotFoundError.
            // Windows has numbers of its own, which Python takes fourth and turns into an errno.
            (ErrorKind::Io, Some(number)) if cfg!(windows) => {
                PyOSError::new_err((0, message, None::<&str>, number))
            }
            (ErrorKind::Io, Some(number)) => PyOSError::new_err((number, message)),
            (ErrorKind::Io, None) => PyOSError::new_err(message),
            (ErrorKind::Limit, _) => LimitError::new_err(message),
            _ => PyValueError::new_err(message),
        })
    }
}

/// Issues each of `warnings` as a `UserWarning`. Fails if Python's warning filters make one an
/// exception.
pub fn warn(py: Python<'_>, warnings: impl IntoIterator<Item = Warning>) -> Result<()> {
    warnings.into_iter().try_for_each(|warning| {
        warn_that(py, with_advice(&warning, warning.remedy().and_then(remedy_advice)))
    })
}

/// Issues a `UserWarning` with this `message`, and fails as [`warn`] does.
pub fn warn_that(py: Python<'_>, message: String) -> Result<()> {
    warn_as::<PyUserWarning>(py, message)
}

/// Issues a warning of the class `Category`, and fails as [`warn`] does.
pub fn warn_as<Category: PyTypeInfo>(py: Python<'_>, message: String) -> Result<()> {
    let message = CString::new(message).unwrap_or_default();
    Ok(PyErr::warn(py, &py.get_type::<Category>(), &message, 1)?)
}

fn with_advice(message: &impl std::fmt::Display, advice: Option<String>) -> String {
    advice.map_or_else(|| message.to_string(), |advice| format!("{message}; {advice}"))
}

/// Words `remedy` in terms of Python's arguments, or returns `None` if no argument applies.
fn remedy_advice(remedy: &Remedy) -> Option<String> {
    let advice = match remedy {
        Remedy::Animate => "Pattern.gif draws an animation",
        Remedy::ChooseFormat => "format= chooses one whatever the name",
        Remedy::DrawLess => "draw less with a lower scale= or a narrower view=",
        Remedy::DrawSingleCells => "draw it with scale=1",
        Remedy::Flatten => "RLE holds them, and flatten() keeps only the live cells",
        Remedy::ListBuiltins => "Pattern.builtin_names() lists those",
        Remedy::LowerCap => "lower generations= to count it as capped",
        Remedy::NameRuleDir => "give its path as rule=, or its folder in TORLIFE_RULE_PATH",
        Remedy::RaiseCap => "raise generations=",
        Remedy::ReadAs(format) => {
            return Some(format!("format='{format}' reads it as that"));
        }
        Remedy::ReadEach => "torlife.read_each reads them all",
        Remedy::Replace => "use another folder, or force=True to replace what is there",
        Remedy::SampleLess => "take less with a larger every= or a smaller view=",
        Remedy::StateCellSize(pixels) => return Some(format!("try cell_size={pixels}")),
        Remedy::StateRule => "rule= sets the rule",
        Remedy::TurnOffChance => "advance(0, alpha=1, noise=0) gives the pattern without that",
        Remedy::UseAutoEngine => "use engine='auto'",
        Remedy::UseFiniteGrid => "give it a torus=",
        Remedy::ViewAction => "view='action' leaves out the escaping ships",
        Remedy::WrapOrClip => {
            "give it a larger torus=, or pass it to Pattern with oversize='wrap' or 'clip'"
        }
        _ => return None,
    };
    Some(advice.into())
}
