//! Reading a source, for the constructor of `Pattern` and for `read_each`.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyString;
use torlife::{Input, Limits, Overrides, Pattern, Reader, Warning};

use crate::arguments;
use crate::errors::{Result, warn};
use crate::{jobs, overrides};

/// How to read a source, and the rule and the grid to give its patterns.
pub struct Reading {
    pub reader: Reader,
    pub overrides: Overrides,
}

impl Reading {
    /// Takes the keywords that `Pattern` and `read_each` share.
    pub fn new(
        overrides: Overrides,
        format: Option<&str>,
        invert: bool,
        cell_size: Option<u32>,
        keep_states: bool,
        rule_dir: Option<PathBuf>,
    ) -> Result<Self> {
        let reader = rule_dir.into_iter().fold(Reader::new(), Reader::rule_dir);
        let reader = reader.invert(invert).cell_size(cell_size.unwrap_or(0));
        let reader =
            format.map(arguments::format).transpose()?.into_iter().fold(reader, Reader::format);
        Ok(Self { reader: reader.keep_states(keep_states), overrides })
    }

    /// Reads the one pattern that the argument `source` names.
    pub fn read_source(&self, source: &Bound<'_, PyAny>) -> Result<Pattern> {
        let (py, input) = (source.py(), input(source)?);
        if !source.is_instance_of::<PyString>() && Path::new(input.source()).is_dir() {
            // Opening a folder raises the system's own error.
            self.reader.open(input.source())?;
        }
        let (pattern, warnings) = jobs::run(py, None, |limits, _| self.read(&input, &limits))?;
        warn(py, warnings).map(|()| pattern)
    }

    /// Reads `input`, and gives it the rule and the grid.
    pub fn read(&self, input: &Input, limits: &Limits) -> torlife::Result<(Pattern, Vec<Warning>)> {
        let reader = self.reader.clone().limits(limits.clone());
        let (_, pattern, warnings) = self.overrides.read(input, &reader)?;
        Ok((overrides::place(&self.overrides, pattern, limits)?, warnings))
    }
}

/// The input that the argument `source` names. A path object never means a built-in pattern or the
/// text of one, so it raises `OSError` unless it leads to a file.
pub fn input(source: &Bound<'_, PyAny>) -> Result<Input> {
    let path = arguments::source(source)?;
    if source.is_instance_of::<PyString>() {
        return Ok(Input::new(path));
    }
    let file =
        path.to_str().and_then(|name| name.rsplit_once('#')).map(|(file, _)| Path::new(file));
    if !path.ancestors().chain(file).any(Path::is_file) {
        path.metadata().map_err(|error| torlife::Error::from(error).in_file(path.display()))?;
    }
    Ok(Input::new(if path == Path::new("-") { Path::new(".").join(path) } else { path }))
}
