//! [`OutputFiles`]: the one place that checks a job's outputs against each other and against
//! everything that the job reads.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Format;
use super::rule_file::is_rule_file;
use crate::support::error::{Error, Result};
use crate::support::file::{Destination, identity};

/// The files that a job is going to write. They are listed before any work starts, so that no
/// output can destroy an input.
///
/// An input may be replaced only by a pattern that keeps all that the file holds: its other
/// patterns, frames or boards, its rule's table, and its text. A [`Reader`](super::Reader) that is
/// [given the list](super::Reader::before_writing) checks that for each input that it reads.
///
/// ```
/// use torlife::{Format, Input, OutputFiles, Reader};
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("named.rle");
///
/// std::fs::write(&file, "#N Blinker\n3o!")?;
/// let read_before_writing = |format| {
///     let mut outputs = OutputFiles::new();
///     outputs.add_pattern(&(&file).into(), format)?;
///     Input::new(&file).read(&Reader::new().before_writing(outputs))
/// };
/// assert!(read_before_writing(Format::Plaintext).is_ok());
/// assert!(read_before_writing(Format::Life106).is_err()); // The name would be lost.
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct OutputFiles {
    /// The outputs that are regular files, as opposed to devices and pipes.
    files: Vec<Output>,
    uses_stdout: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Output {
    pub destination: Destination,
    /// The file's [`identity`], once it has been needed. A lone output that is a new file never needs it.
    identity: OnceLock<PathBuf>,
    /// Whether the file is there already. If not, it cannot be an input.
    exists: bool,
    pub contents: Contents,
}

/// What an output is going to hold.
#[derive(Clone, Copy, Debug)]
pub(super) enum Contents {
    /// One pattern that is made from the input.
    Pattern(Format),
    /// Every pattern of every input.
    Collection(Format),
    /// Anything else, such as a table or an animation.
    Other,
}

impl OutputFiles {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an output that may replace no input, such as a table. Fails if an earlier output goes to
    /// the same place, or if the output would replace a rule file.
    pub fn add(&mut self, destination: &Destination) -> Result<()> {
        self.push(destination, Contents::Other)
    }

    /// As [`add`](Self::add), for one pattern in `format` that is made from the input.
    pub fn add_pattern(&mut self, destination: &Destination, format: Format) -> Result<()> {
        self.push(destination, Contents::Pattern(format))
    }

    /// As [`add`](Self::add), for a file in `format` with [each](super::Input::each) pattern of the inputs.
    pub fn add_collection(&mut self, destination: &Destination, format: Format) -> Result<()> {
        self.push(destination, Contents::Collection(format))
    }

    fn push(&mut self, destination: &Destination, contents: Contents) -> Result<()> {
        if destination.is_stdout() && std::mem::replace(&mut self.uses_stdout, true) {
            return Err(Error::usage("only one output can go to standard output"));
        }
        let is_new = destination.is_plainly_new_file();
        if !is_new && destination.regular_file().is_none() {
            return Ok(());
        }
        let (destination, identity) = (destination.clone(), OnceLock::new());
        let mut output = Output { destination, identity, exists: false, contents };
        output.exists = !is_new && output.path().is_file();
        let destination = &output.destination;
        if self.paths().any(|other| other == output.path()) {
            return Err(Error::usage(format!(
                "two outputs would both be written to {destination}"
            )));
        }
        // Any pattern that is read later may turn out to need a rule file, so none is replaced.
        if output.exists && is_rule_file(output.path()) {
            return Err(Error::usage(format!("{destination} is a rule file; choose another name")));
        }
        self.files.push(output);
        Ok(())
    }

    /// Whether any output goes to standard output.
    pub fn uses_stdout(&self) -> bool {
        self.uses_stdout
    }

    /// The [`identity`] of each output that is a regular file.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(Output::path)
    }

    /// Fails if any output would replace the file at `path`, which the job reads.
    pub fn spare_file(&self, path: &Path) -> Result<()> {
        self.replacing(|| Some(identity(path))).map_or(Ok(()), |output| Err(output.refusal()))
    }

    /// Returns the output that would replace a file. The closure `file` gives that file's
    /// [`identity`], which takes several system calls, so it is called only if some output already
    /// exists.
    pub(super) fn replacing(&self, file: impl FnOnce() -> Option<PathBuf>) -> Option<&Output> {
        let file = self.files.iter().any(|output| output.exists).then(file)??;
        self.files.iter().find(|output| output.path() == file)
    }
}

impl Output {
    /// The file's [`identity`].
    fn path(&self) -> &Path {
        self.identity.get_or_init(|| self.destination.identity().unwrap_or_default())
    }

    /// The error for an output that would replace an input with something else.
    pub fn refusal(&self) -> Error {
        Error::usage(format!(
            "{} is an input, and this output would replace it; choose another name",
            self.destination
        ))
    }
}
