//! Catagolue's soups: 256 bits of SHA-256 as a block of 16x16 cells, with its mirror images.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::model::cells::{CellSet, Word};
use crate::model::geometry::Cell;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::text::excerpt;

/// A symmetry of a soup, by Catagolue's name for it. The default, `C1`, is none.
///
/// `C2` and `C4` are turns, and `D2`, `D4` and `D8` have mirrors, upright (`+`) or diagonal (`x`).
/// The last digit counts the cells that meet at the centre, or along the mirror.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SoupSymmetry(usize);

/// The motions that a soup is closed under.
#[derive(Clone, Copy, PartialEq)]
enum Motion {
    HalfTurn,
    QuarterTurn,
    MirrorX,
    MirrorY,
    /// The mirror through the block's top-right and bottom-left corners, and the other diagonal.
    Antidiagonal,
    Diagonal,
}

/// A name, its motions, and twice the coordinates of the point that they turn about.
const SYMMETRIES: [(&str, &[Motion], (i64, i64)); 16] = {
    use Motion::*;
    [
        ("C1", &[], (0, 0)),
        ("C2_1", &[HalfTurn], (30, 0)),
        ("C2_2", &[HalfTurn], (31, 0)),
        ("C2_4", &[HalfTurn], (31, -1)),
        ("C4_1", &[QuarterTurn, HalfTurn], (30, 0)),
        ("C4_4", &[QuarterTurn, HalfTurn], (31, -1)),
        ("D2_+1", &[MirrorY], (0, 0)),
        ("D2_+2", &[MirrorY], (0, -1)),
        ("D2_x", &[Antidiagonal], (30, 0)),
        ("D4_+1", &[MirrorX, MirrorY], (30, 0)),
        ("D4_+2", &[MirrorX, MirrorY], (31, 0)),
        ("D4_+4", &[MirrorX, MirrorY], (31, -1)),
        ("D4_x1", &[Antidiagonal, Diagonal, HalfTurn], (30, 0)),
        ("D4_x4", &[Antidiagonal, Diagonal, HalfTurn], (31, -1)),
        ("D8_1", &[Antidiagonal, MirrorX, MirrorY], (30, 0)),
        ("D8_4", &[Antidiagonal, MirrorX, MirrorY], (31, -1)),
    ]
};

impl Motion {
    /// What it does to a step.
    fn turn(self, (x, y): (i64, i64)) -> (i64, i64) {
        match self {
            Self::HalfTurn => (-x, -y),
            Self::QuarterTurn => (-y, x),
            Self::MirrorX => (-x, y),
            Self::MirrorY => (x, -y),
            Self::Antidiagonal => (-y, -x),
            Self::Diagonal => (y, x),
        }
    }

    fn apply(self, Cell { x, y }: Cell, centre: (i64, i64)) -> Cell {
        let (x, y) = self.turn((2 * x - centre.0, 2 * y - centre.1));
        Cell::new((x + centre.0) / 2, (y + centre.1) / 2)
    }
}

impl SoupSymmetry {
    /// All sixteen.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SYMMETRIES.len()).map(Self)
    }

    /// Refuses a rule under which the soup would lose it.
    pub(crate) fn check(self, rule: &Rule) -> Result<()> {
        let (symmetries, steps) = (rule.symmetries(), [(1, 0), (0, 1)]);
        let is_kept = |motion: &Motion| {
            symmetries
                .iter()
                .any(|symmetry| steps.iter().all(|&step| symmetry.apply(step) == motion.turn(step)))
        };
        match SYMMETRIES[self.0].1.iter().all(is_kept) {
            true => Ok(()),
            false => Err(Error::usage(format!("the rule {rule} lacks the symmetry {self}"))),
        }
    }

    /// The soup that `id` names.
    pub(crate) fn soup(self, id: &str) -> CellSet {
        let (name, motions, centre) = SYMMETRIES[self.0];
        let digest = Sha256::digest(id);
        let rows = digest.chunks(2).map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]));
        let block =
            rows.zip(0..).map(|(bits, y)| Word { start: Cell::new(0, y), bits: bits.into() });
        let block = CellSet::from_words(block);
        let moved = |motion: Motion| move |cell| motion.apply(cell, centre);
        let across = |cell: Cell| Cell::new(15 - cell.y, 15 - cell.x);
        // A diagonal mirror needs only half of the block, and a second mirror takes the other half.
        let mut cells = if motions.contains(&Motion::Antidiagonal) {
            let upper = block.unordered().filter(|cell| cell.x + cell.y <= 15);
            let lower = block
                .unordered()
                .filter(|cell| cell.x + cell.y >= 15 && motions.contains(&Motion::Diagonal));
            upper.chain(lower.map(moved(Motion::MirrorX))).collect()
        } else if name == "C2_2" && !id.starts_with("l_") {
            block.unordered().map(across).collect()
        } else {
            block
        };
        for &motion in motions {
            let images: Vec<Cell> = cells.unordered().map(moved(motion)).collect();
            cells.extend(images);
        }
        cells
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::all().find(|symmetry| symmetry.to_string().eq_ignore_ascii_case(text)).ok_or_else(
            || {
                let names = SYMMETRIES.map(|(name, ..)| name).join(", ");
                Error::usage(format!("'{}' is none of the symmetries {names}", excerpt(text)))
            },
        )
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(SYMMETRIES[self.0].0)
    }
}

impl Pattern {
    /// The soup that Catagolue, and a [search](crate::survey::Search), names `id`.
    pub fn hashsoup(id: &str, symmetry: SoupSymmetry) -> Self {
        Self::new(symmetry.soup(id)).with_name(&format!("{id} ({symmetry})"))
    }
}
