//! `read_each`, which reads every pattern of a file, a folder or an archive.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use torlife::{Input, Limits};

use crate::arguments::{RuleArgument, Torus};
use crate::errors::{Result, warn, warn_that};
use crate::jobs::{self, locked};
use crate::overrides;
use crate::pattern::Pattern;
use crate::reading::{Reading, input};

/// Returns an iterator over every pattern in `source`, which may hold many: RLEs or plaintexts one
/// after another, as in a forum post; apgcodes or the ships of an .sss list, one on each line; or
/// an N x H x W array in an .npy file.
///
/// `source` is the path of a file, a folder or a zip archive, or the text itself. The patterns are
/// read as they are asked for, so any number of them takes little memory. A damaged one raises
/// ValueError, after which the iterator can go on. In a folder or an archive, a file that is no
/// pattern at all is passed over with a warning. The keywords are as for `Pattern`.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
#[pyo3(signature = (source, *, rule=None, torus=None, format=None, invert=false, cell_size=None, keep_states=false, rule_dir=None, oversize="error"))]
pub fn read_each(
    source: &Bound<'_, PyAny>,
    rule: Option<RuleArgument>,
    torus: Option<Torus>,
    format: Option<&str>,
    invert: bool,
    cell_size: Option<u32>,
    keep_states: bool,
    rule_dir: Option<PathBuf>,
    oversize: &str,
) -> Result<PatternIterator> {
    let (py, input) = (source.py(), input(source)?);
    let overrides = overrides::parse_with_oversize(rule, torus, oversize)?;
    let reading = Reading::new(overrides, format, invert, cell_size, keep_states, rule_dir)?;
    let files = jobs::run(py, None, |limits, _| Ok(Input::list(&[input.source()], None, &limits)))?;
    let cancel = Arc::<AtomicBool>::default();
    let limits = jobs::limits().with_cancel_flag(cancel.clone());
    let reader = reading.reader.clone().limits(limits.clone());
    let is_folder = files.first().is_some_and(|first| first.source() != input.source());
    let inputs = Box::new(files.into_iter().flat_map(move |file| file.each(&reader)));
    Ok(PatternIterator { inputs: Mutex::new(inputs), is_folder, reading, limits, cancel })
}

/// An iterator over the patterns of a collection. Once Ctrl-C has interrupted it, it cannot go on.
#[pyclass(module = "torlife", frozen)]
pub struct PatternIterator {
    inputs: Mutex<Box<dyn Iterator<Item = Input> + Send>>,
    /// Whether the source is a folder or an archive, which may have files that are no patterns.
    is_folder: bool,
    reading: Reading,
    limits: Limits,
    cancel: Arc<AtomicBool>,
}

#[pymethods]
impl PatternIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> Result<Option<Pattern>> {
        let next = || {
            let input = locked(&self.inputs).next();
            Ok(input.map(|input| self.reading.read(&input, &self.limits)))
        };
        while let Some(read) = jobs::watch(py, &self.cancel, next, |_| Ok(()))? {
            match read {
                Err(error) if self.is_folder && error.is_no_pattern() => {
                    warn_that(py, format!("passed over {error}"))?;
                }
                read => {
                    let (pattern, warnings) = read?;
                    return warn(py, warnings).map(|()| Some(Pattern(pattern)));
                }
            }
        }
        Ok(None)
    }
}
