//! The library says what went wrong. This picks the exception, and adds the argument that helps.

use std::error::Error as _;
use std::ffi::CString;

use pyo3::exceptions::{PyException, PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use torlife::{Error, ErrorKind, Limit, Remedy, Warning};

pyo3::create_exception!(
    torlife,
    LimitError,
    PyException,
    "A limit was reached: one that `set_limits` raises, or the range of a number."
);

/// An error of the library or of Python, so that `?` takes both.
pub struct Failure(PyErr);

pub type Result<T> = std::result::Result<T, Failure>;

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
        let message = advised(&error, raise.map(String::from).or(error.remedy().and_then(advice)));
        let cause = error.source().and_then(|cause| cause.downcast_ref::<std::io::Error>());
        Self(match (error.kind(), cause.and_then(|cause| cause.raw_os_error())) {
            // From its number, Python picks a subclass such as FileNotFoundError.
            (ErrorKind::Io, Some(number)) => PyOSError::new_err((number, message)),
            (ErrorKind::Io, None) => PyOSError::new_err(message),
            (ErrorKind::Limit, _) => LimitError::new_err(message),
            _ => PyValueError::new_err(message),
        })
    }
}

pub fn warn(py: Python<'_>, warnings: impl IntoIterator<Item = Warning>) -> Result<()> {
    for warning in warnings {
        let message = advised(&warning, warning.remedy().and_then(advice));
        let message = CString::new(message).unwrap_or_default();
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)?;
    }
    Ok(())
}

fn advised(message: &impl std::fmt::Display, advice: Option<String>) -> String {
    advice.map_or_else(|| message.to_string(), |advice| format!("{message}; {advice}"))
}

fn advice(remedy: &Remedy) -> Option<String> {
    let advice = match remedy {
        Remedy::Animate => "Pattern.gif draws an animation",
        Remedy::ChooseFormat => "format= chooses one whatever the name",
        Remedy::DrawLess => "draw less with a lower scale= or a narrower view=",
        Remedy::DrawSingleCells => "draw it with scale=1",
        Remedy::ListBuiltins => "Pattern.builtin_names() lists those",
        Remedy::LowerCap => "lower generations= to count it as capped",
        Remedy::ReadAs(format) => {
            return Some(format!("format='{format}' picks the other reading"));
        }
        Remedy::Replace => "use another folder, or force=True to replace what is there",
        Remedy::StateCellSize(pixels) => return Some(format!("try cell_size={pixels}")),
        Remedy::StateRule => "rule= picks another",
        Remedy::UseAutoEngine => "use engine='auto'",
        Remedy::UseFiniteGrid => "give it a torus=",
        Remedy::ViewAction => "view='action' leaves out the escaping ships",
        Remedy::WrapOrClip => "crop it, or give it a larger torus=",
        _ => return None,
    };
    Some(advice.into())
}
