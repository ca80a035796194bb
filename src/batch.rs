//! Many inputs at once: one job for each, on every core, with the results in order.
//!
//! ```
//! use torlife::{Input, Limits, Reader, batch};
//!
//! let limits = Limits::default();
//! let inputs = Input::list(&["block", "glider"], None, &limits); // or folders and archives
//! let mut populations = Vec::new();
//! batch::for_each(
//!     &inputs,
//!     &limits,
//!     |input, limits| input.read(&Reader::new().limits(limits.clone())),
//!     |_input, outcome| outcome.map(|(pattern, _)| populations.push(pattern.population())),
//! )?;
//! assert_eq!(populations, [4, 5]);
//! # Ok::<(), torlife::Error>(())
//! ```

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::file::{identity, is_gzip};
use crate::format::Input;
use crate::limits::Limits;
use crate::warning::{Warning, WarningKind};
use crate::{HashMap, workers};

/// Files differ in cost a thousandfold, so the threads must be able to run far past a slow one.
const FILES_AHEAD: usize = 1024;

/// Does `work` for each job, on as many threads as `limits` allow, and hands each outcome to
/// `accept` in the order of the jobs. An error from `accept`, or a cancellation, ends the batch.
///
/// `work` is given its share of the limits. A job that needs more memory than that is done again
/// alone, so that no outcome depends on the number of threads.
pub fn for_each<'a, Job: Sync, T: Send>(
    jobs: &'a [Job],
    limits: &Limits,
    work: impl Fn(&Job, &Limits) -> Result<T> + Sync,
    accept: impl FnMut(&'a Job, Result<T>) -> Result<()>,
) -> Result<()> {
    workers::in_order(jobs.iter(), FILES_AHEAD, limits, |job, limits| work(job, limits), accept)
}

/// Where to convert each input to: under its own name in `folder`, with another `extension`.
///
/// Where `a.rle` and `a.cells` would both be `a.mc`, they keep their own extensions too, with a
/// warning. An output that would replace another, or another's input, is an error.
pub fn output_paths<'a>(
    inputs: &'a [Input],
    folder: &Path,
    extension: &str,
) -> Vec<Result<(PathBuf, Option<Warning>)>> {
    let named = |stem: &Path| {
        let mut path = folder.join(stem).into_os_string();
        path.push(format!(".{extension}"));
        PathBuf::from(path)
    };
    let usual: Vec<PathBuf> = inputs.iter().map(|input| named(&stem(&input.relative))).collect();
    let mut claims: HashMap<PathBuf, usize> = HashMap::default();
    usual.iter().for_each(|path| *claims.entry(identity(path)).or_default() += 1);
    let read: HashMap<PathBuf, &Input> =
        inputs.iter().filter_map(|input| Some((input.file()?, input))).collect();

    let mut written: HashMap<PathBuf, &Input> = HashMap::default();
    let choose = |(input, usual): (&'a Input, PathBuf)| {
        let is_shared = claims[&identity(&usual)] > 1;
        let path = if is_shared { named(&input.relative) } else { usual };
        let file = identity(&path);
        let other_input = read.get(&file).filter(|_| input.file().as_ref() != Some(&file));
        if let Some(other) = written.get(&file).or(other_input) {
            let (path, other) = (path.display(), other.label());
            let message = format!("writing {path} would overwrite the input {other} or its output");
            return Err(Error::input(message).in_file(input.label()));
        }
        written.insert(file, input);
        let message =
            format!("another input has the same name, so this becomes {}", path.display());
        Ok((path, is_shared.then(|| Warning::new(WarningKind::Renamed, message))))
    };
    inputs.iter().zip(usual).map(choose).collect()
}

/// A path without its extension, nor the one before `.gz`.
fn stem(path: &Path) -> PathBuf {
    if is_gzip(path) { path.with_extension("").with_extension("") } else { path.with_extension("") }
}
