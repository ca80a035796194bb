//! A place where a needle was found, and how it is reported.

use std::fmt;

use crate::analysis::report::Report;
use crate::model::geometry::{Cell, Transform};
use crate::support::record::Record;

/// A place where a [`Needle`](super::Needle) occurs, with no other live cell touching it.
///
/// To get the matched cells, [advance](crate::Pattern::advanced) the needle by `phase`,
/// [transform](crate::Pattern::transformed) it by `transform`, and [place](crate::Pattern::placed_at) it at
/// `corner`. A match prints as those steps, such as `advance=1 rotate=90 flip=none at=3,4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Match {
    /// The top-left corner of the match's bounding box. It may lie outside the grid if the match
    /// crosses a seam that has a shift or a twist.
    pub corner: Cell,
    /// The rotation or reflection that gives the needle the orientation of the match.
    pub transform: Transform,
    /// The number of generations by which the needle is advanced to reach the phase of the match.
    pub phase: u64,
    /// The generation of the haystack in which the match was found.
    pub generation: u64,
}

impl Match {
    /// The match's transform as it is reported: degrees clockwise, and then a flip of `x` or
    /// `none`.
    fn rotate_and_flip(&self) -> (u32, &'static str) {
        let (degrees, is_flipped) = self.transform.as_turn_and_flip();
        (degrees, if is_flipped { "x" } else { "none" })
    }

    fn record(&self) -> Record<'_> {
        let (rotate, flip) = self.rotate_and_flip();
        Record::default()
            .with("x", self.corner.x)
            .with("y", self.corner.y)
            .with("rotate", u64::from(rotate))
            .with("flip", flip)
            .with("phase", self.phase)
            .with("generation", self.generation)
    }
}

impl Report for Match {
    const COLUMNS: &[&str] = &["x", "y", "rotate", "flip", "phase", "generation"];

    fn fields(&self) -> Vec<String> {
        self.record().fields(Self::COLUMNS)
    }

    fn to_json(&self, input: &str) -> String {
        self.record().to_json(input)
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { corner: Cell { x, y }, phase, .. }, (rotate, flip)) =
            (self, self.rotate_and_flip());
        write!(f, "advance={phase} rotate={rotate} flip={flip} at={x},{y}")
    }
}
