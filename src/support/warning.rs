//! Warnings: problems that the user should hear of, but that do not stop the job.

use std::fmt;

use crate::support::error::{Error, Remedy};
use crate::support::text::printable;

/// A problem that did not stop the job, such as a guess made in reading a file, or something left
/// out in writing one.
///
/// To treat a warning as a failure, convert it into an [`Error`] with `into`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
    remedy: Option<Remedy>,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The reader had to guess, for example where the pattern ends or which format it is in.
    Assumed,
    /// The input holds more than was read, such as a second pattern or further states.
    Unread,
    /// The output format cannot store everything about the pattern, so something was left out.
    Loss,
    /// The file was written in full, but Golly cannot load it.
    BeyondGolly,
    /// A pixel of the picture stands for several cells.
    ZoomedOut,
    /// Spaceships have escaped. A saved picture is zoomed out to hold them, and frames leave them out.
    EscapedShips,
    /// Some live cells are outside the picture's view.
    OutOfView,
    /// A GIF cannot play as fast as was asked.
    FrameRate,
    /// A run that was to stop on becoming stable reached its maximum number of generations first.
    NotStable,
    /// An output folder also contains files from an earlier run.
    EarlierFiles,
    /// An output was given a different name, because another input's output has the usual one.
    Renamed,
    /// The input does not say which of its axes is x, so the usual one was taken.
    Orientation,
    /// A rule file has a typing slip, or cannot be used.
    RuleFile,
    /// A setting of the reader does not apply to this input, and changed nothing.
    NoEffect,
    /// A pattern was turned or flipped in a way that is not a symmetry of its rule.
    Asymmetric,
    /// A run continues with the random settings (alpha, noise and seed) that are recorded in the
    /// pattern's file.
    SavedChance,
}

impl Warning {
    /// What the warning is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// What the caller could change to avoid this warning or overrule a guess, if anything is
    /// known.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
    }

    /// Whether the warning stays a warning in strict mode, since nothing of the pattern was lost.
    pub fn is_only_advice(&self) -> bool {
        use WarningKind::*;
        matches!(
            self.kind,
            Asymmetric
                | BeyondGolly
                | EscapedShips
                | NoEffect
                | Orientation
                | RuleFile
                | SavedChance
        )
    }

    /// The warning that a picture was zoomed out to include escaping spaceships.
    pub(crate) fn of_escaped_ships() -> Self {
        let message = "the view is zoomed out to hold ships that have escaped";
        Self::new(WarningKind::EscapedShips, message).with_remedy(Remedy::ViewAction)
    }

    pub(crate) fn new(kind: WarningKind, message: impl fmt::Display) -> Self {
        Self { kind, message: printable(&message.to_string()), remedy: None }
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<Warning> for Error {
    fn from(warning: Warning) -> Self {
        Self::input(&warning).with_remedy(warning.remedy.unwrap_or(Remedy::AllowWarnings))
    }
}
