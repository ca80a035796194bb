//! Processing many inputs in parallel, with the results delivered in the order of the inputs.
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

use crate::HashMap;
use crate::format::Input;
use crate::support::error::{Error, Result};
use crate::support::file::{Identities, without_extension};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};
use crate::support::workers;

/// How many jobs for each thread may be started beyond the oldest unfinished one. Files differ in
/// cost a thousandfold, so the other threads must be able to run far past a slow one.
const FILES_AHEAD: usize = 1024;

/// The same for the patterns of a collection, which wait in memory and so must be fewer.
const PATTERNS_AHEAD: usize = 32;

/// Calls `work` for each job, on as many threads as `limits` allow, and passes each result to
/// `accept` in the order of the jobs. An error from `accept`, or a cancellation, ends the batch.
///
/// Each call of `work` is given one thread's share of the limits. A job that needs more memory than
/// that is run again by itself, so no result depends on the number of threads.
pub fn for_each<'a, Job: Sync, T: Send>(
    jobs: &'a [Job],
    limits: &Limits,
    work: impl Fn(&Job, &Limits) -> Result<T> + Sync,
    accept: impl FnMut(&'a Job, Result<T>) -> Result<()>,
) -> Result<()> {
    stream(jobs.iter(), limits, |job, limits| work(job, limits), accept)
}

/// Does what [`for_each`] does, for jobs that come from an iterator such as [`Input::each`]. If the
/// iterator does not know its length, only a few jobs for each thread are in memory at a time.
pub fn stream<Job: Send, T: Send>(
    jobs: impl Iterator<Item = Job>,
    limits: &Limits,
    work: impl Fn(&Job, &Limits) -> Result<T> + Sync,
    accept: impl FnMut(Job, Result<T>) -> Result<()>,
) -> Result<()> {
    let ahead = if jobs.size_hint().1.is_some() { FILES_AHEAD } else { PATTERNS_AHEAD };
    workers::in_order(jobs, ahead, limits, work, accept)
}

/// The output path for the pattern with this `number` in a collection, if `path` is the one that
/// [`output_paths`] chose for the whole collection. `post.rle` becomes `post#2.rle`.
#[doc(hidden)]
pub fn numbered_path(path: &Path, number: u64) -> PathBuf {
    crate::format::numbered(path, number)
}

/// Chooses an output path for converting each input: the input's own name in `folder`, with its
/// extension replaced by `extension`. Returns one entry for each input, in order.
///
/// If `a.rle` and `a.cells` would both become `a.mc`, they become `a.rle.mc` and `a.cells.mc`, each
/// with a warning. An entry is an error if its path would overwrite another input or its output.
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
    let mut identities = Identities::default();
    let mut files = Vec::new();
    let mut inputs_per_path: HashMap<PathBuf, usize> = HashMap::default();
    let mut input_files: HashMap<PathBuf, &Input> = HashMap::default();
    for input in inputs {
        let path = named(&without_extension(&input.relative));
        let (file, own_file) =
            (identities.of(&path), input.unresolved_file().map(|own| identities.of(&own)));
        *inputs_per_path.entry(file.clone()).or_default() += 1;
        input_files.extend(own_file.clone().map(|own| (own, input)));
        files.push((path, file, own_file));
    }

    let mut output_files: HashMap<PathBuf, &Input> = HashMap::default();
    let choose = |(input, (mut path, mut file, own_file)): (&'a Input, (PathBuf, PathBuf, _))| {
        let is_shared = inputs_per_path[&file] > 1;
        if is_shared {
            path = named(&input.relative);
            file = identities.of(&path);
        }
        let other_input =
            input_files.get(&file).filter(|_| Some(&file) != Option::as_ref(&own_file));
        if let Some(other) = output_files.get(&file).or(other_input) {
            let (path, other) = (path.display(), other.label());
            let message = format!("writing {path} would overwrite the input {other} or its output");
            return Err(Error::input(message).in_file(input.label()));
        }
        output_files.insert(file, input);
        let message =
            format!("another input has the same name, so this becomes {}", path.display());
        Ok((path, is_shared.then(|| Warning::new(WarningKind::Renamed, message))))
    };
    inputs.iter().zip(files).map(choose).collect()
}
