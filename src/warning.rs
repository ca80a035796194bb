//! What is doubtful, but no reason to stop.

use std::fmt;

use crate::error::{Error, Remedy};
use crate::text::printable;

/// Something that was assumed in reading, or left out in writing.
///
/// To be strict, turn it into an [`Error`] with `into`.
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
    /// The reader had to guess, as at where the pattern ends or which of two formats it is in.
    Assumed,
    /// The input holds more than was read, such as a second pattern or further states.
    Unread,
    /// The format cannot hold all that is known of the pattern.
    Loss,
    /// The file is whole, but Golly cannot load it.
    BeyondGolly,
    /// A pixel of the picture stands for several cells.
    ZoomedOut,
    /// The view is so wide only to hold spaceships that have escaped.
    EscapedShips,
    /// Some live cells are outside the picture's view.
    OutOfView,
    /// A GIF cannot play as fast as was asked.
    FrameRate,
    /// A run that was to end when stable reached its cap first.
    NotStable,
    /// A folder also holds the files of an earlier run.
    EarlierFiles,
    /// An output got another name than the usual, which was taken.
    Renamed,
}

impl Warning {
    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// How to overrule a guess.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_ref()
    }

    /// Whether nothing is lost or assumed, so that even a strict writer lets it pass.
    pub(crate) fn is_only_advice(&self) -> bool {
        matches!(self.kind, WarningKind::BeyondGolly | WarningKind::EscapedShips)
    }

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
