//! [`Error`], the one error type of the crate, and the values that describe an error to a program.

use std::fmt::{self, Display};
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::support::text::{line_ends_in, printable};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error, with a message for the user and structured details for the program.
///
/// The message never names a command-line flag or a Python argument, so that any front end can show
/// it. [`limit`](Self::limit) and [`remedy`](Self::remedy) say which setting would help, and
/// [`source`](std::error::Error::source) gives the underlying error from the system or a decoder.
#[derive(Debug)]
pub struct Error(Box<Details>);

/// The contents of an [`Error`], which are boxed to keep every `Result` small.
#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    position: Option<Position>,
    limit: Option<Limit>,
    remedy: Option<Remedy>,
    /// Whether the input is not a pattern at all, as opposed to a malformed pattern.
    is_no_pattern: bool,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", printable(&self.0.location_prefix()), printable(&self.0.message))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

// The source is only ever read, so a panic cannot leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A pattern, rule or grid is malformed, or is one that torlife cannot simulate.
    Input,
    /// A read or a write failed.
    Io,
    /// An option is invalid, or the options contradict each other.
    Usage,
    /// One of the [`Limits`](crate::Limits), or the range of a number, was reached.
    Limit,
    /// The work was cancelled through
    /// [`Limits::with_cancel_flag`](crate::Limits::with_cancel_flag).
    Cancelled,
}

/// Which of the [`Limits`](crate::Limits) an [`Error`] ran into. The caller can raise it and try
/// again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The cap on listed cells and on areas, set by
    /// [`Limits::with_max_cells`](crate::Limits::with_max_cells).
    Cells,
    /// The cap on bytes of memory, set by
    /// [`Limits::with_max_memory`](crate::Limits::with_max_memory).
    Memory,
    /// The cap on the computation of one analysis, counted in generations of 64x64 cells, and set
    /// by [`Limits::with_max_work`](crate::Limits::with_max_work).
    Work,
}

/// What a caller could do about an [`Error`], other than raising a [`Limit`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Turn off strict mode, which made an error of a warning.
    AllowWarnings,
    /// Make an [animation](crate::run::Outputs::gif) of a run. A single pattern cannot be saved in
    /// a video format.
    Animate,
    /// Specify the format, because the file's extension does not identify one.
    ChooseFormat,
    /// Draw a smaller view, or at a smaller scale.
    DrawLess,
    /// Draw at a scale of at least one pixel a cell.
    DrawSingleCells,
    /// Write a format that holds states, or [flatten](crate::Pattern::flatten) the pattern.
    Flatten,
    /// Look through the names of the built-in patterns.
    ListBuiltins,
    /// Lower the maximum number of generations.
    LowerCap,
    /// Raise the maximum number of generations.
    RaiseCap,
    /// Name one of the input's patterns, as in `FILE#1`.
    NameOne,
    /// Name the [folder](crate::Reader::rule_dir) that has the rule's file.
    NameRuleDir,
    /// Read the input as the format with this [name](crate::Format::name).
    ReadAs(&'static str),
    /// Read [each](crate::Input::each) of the input's patterns.
    ReadEach,
    /// Write to another folder, or allow the files in this one to be replaced.
    Replace,
    /// Run these shards of a survey again.
    #[non_exhaustive]
    RerunShards {
        /// The shards' numbers, from 0.
        indices: Vec<u64>,
        /// The number of shards in all.
        count: u64,
        /// For each of those shards, the number of the task in a cluster's job array (such as
        /// Slurm's) that runs it. This is empty if tasks have the same numbers as their shards.
        tasks: Vec<u64>,
    },
    /// Take fewer frames, or a smaller view of each.
    SampleLess,
    /// Read the picture again with the cell size set to this many pixels.
    StateCellSize(u32),
    /// Specify the pattern's rule explicitly.
    StateRule,
    /// Turn off the [chance](crate::Pattern::chance) that the pattern's file records.
    TurnOffChance,
    /// Leave the choice of engine to [`Engine::Auto`](crate::Engine::Auto).
    UseAutoEngine,
    /// Put the pattern on a finite grid.
    UseFiniteGrid,
    /// Put the pattern on the plane.
    UsePlane,
    /// Draw with [`View::Action`](crate::render::View::Action), which leaves out escaping
    /// spaceships.
    ViewAction,
    /// Wrap or clip the pattern, with [`Pattern::fitted`](crate::Pattern::fitted).
    WrapOrClip,
}

/// The line and column in a text at which an [`Error`] was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The character within the line, from 1.
    pub column: usize,
}

impl Position {
    /// Returns the position at which `piece` starts. `piece` must be a slice of `text`, whose lines
    /// may end in LF, CR or CRLF.
    pub(crate) fn of(piece: &str, text: &str) -> Self {
        let before = &text[..nom::Offset::offset(text, piece)];
        let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        Self { line: line_ends_in(before) + 1, column: before[start..].chars().count() + 1 }
    }
}

/// Prints the line, a colon and the column.
impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

impl Error {
    /// Creates an error, for example for an [observer](crate::run::Observer) to end a run with.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            file: None,
            position: None,
            limit: None,
            remedy: None,
            is_no_pattern: false,
            source: None,
        }))
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where in the input's text the error was found, or `None` if it has no position.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// The limit that was reached, or `None` if raising a limit would not help.
    pub fn limit(&self) -> Option<Limit> {
        self.0.limit
    }

    /// What the caller could change, other than a limit, to avoid this error, if anything is known.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }

    /// Whether the same work might succeed if it were tried again, with more memory or without being
    /// cancelled.
    pub(crate) fn may_pass_on_retry(&self) -> bool {
        self.kind() == ErrorKind::Cancelled || self.limit() == Some(Limit::Memory)
    }

    /// Whether the input is no pattern at all, as opposed to a pattern with a fault.
    #[doc(hidden)]
    pub fn is_no_pattern(&self) -> bool {
        self.0.is_no_pattern
    }

    /// Whether a write failed because the reader closed the pipe, as `head` does when it has read
    /// enough.
    pub fn is_closed_pipe(&self) -> bool {
        let source = self.0.source.as_ref().and_then(|source| source.downcast_ref::<io::Error>());
        source.is_some_and(|source| source.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Adds the name of the file that the error is about, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: impl Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error for an input that is no pattern at all, as opposed to a pattern with a fault.
    pub(crate) fn no_pattern(message: impl Display) -> Self {
        let mut error = Self::input(message);
        error.0.is_no_pattern = true;
        error
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// An error for something that is too large for a number type, a format or an algorithm, so
    /// that raising a limit would not help.
    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// An error for exceeding `limit`, which the caller can raise.
    pub(crate) fn over(limit: Limit, message: impl Display) -> Self {
        let mut error = Self::too_large(message);
        error.0.limit = Some(limit);
        error
    }

    pub(crate) fn coordinate_overflow() -> Self {
        Self::too_large("a cell would lie beyond the 64-bit range of coordinates")
    }

    /// Adds a position in the input's text, unless the error already has one.
    pub(crate) fn at(mut self, position: Position) -> Self {
        self.0.position.get_or_insert(position);
        self
    }

    /// Removes the position, for an error in an intermediate text that the user never saw.
    pub(crate) fn without_position(mut self) -> Self {
        self.0.position = None;
        self
    }

    /// The same error as one of another `kind`.
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Returns a copy of this error, without its source. The file and position become part of the
    /// copy's message, so that [`Self::in_file`] can add a second file to the copy.
    pub(crate) fn quoted(&self) -> Self {
        let mut copy = Self::new(self.kind(), self);
        (copy.0.limit, copy.0.remedy) = (self.0.limit, self.0.remedy.clone());
        copy.0.is_no_pattern = self.0.is_no_pattern;
        copy
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    pub(crate) fn caused_by(
        mut self,
        source: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        self.0.source = Some(Box::new(source));
        self
    }
}

impl Details {
    /// The `file:line:column: ` that precedes the message, without the parts that are unknown.
    fn location_prefix(&self) -> String {
        match (&self.file, self.position) {
            (Some(file), Some(at)) => format!("{file}:{at}: "),
            (None, Some(at)) => format!("{at}: "),
            (Some(file), None) => format!("{file}: "),
            (None, None) => String::new(),
        }
    }
}

impl From<io::Error> for Error {
    /// Converts an I/O error. If it only wraps an [`Error`] that had to pass through a `Read` or a
    /// `Write`, that original error is returned.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(ErrorKind::Io, &error).caused_by(error))
    }
}
