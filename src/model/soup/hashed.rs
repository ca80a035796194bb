//! The soups of Catagolue, the online census of Life objects. A soup's id is hashed with SHA-256,
//! and the 256 bits fill a *block* of 16x16 cells. A symmetric soup adds rotated or reflected
//! copies of the block. Four kinds of soup instead have a block of another shape, such as `8x32`.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::model::cells::{CellSet, Word};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::Pattern;
use crate::model::rule::{Rule, Symmetry};
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

/// The symmetry of a soup, which parses from and prints as Catagolue's name for it, such as
/// `D4_+2`. The default, `C1`, is no symmetry.
///
/// `C2` and `C4` are symmetric under half and quarter turns. `D2`, `D4` and `D8` have mirror lines,
/// which are horizontal or vertical (`+`) or diagonal (`x`). A final digit is the number of cells
/// that meet at the centre: 1 if the centre is in a cell, 2 on an edge and 4 at a corner. For
/// `D2_+` it says whether the mirror line runs through one row or between two.
///
/// `8x32`, `4x64`, `2x128` and `1x256` are soups of that height and width, with no symmetry. Catagolue's
/// names that start with `G` and `H` parse as those with `C` and `D`, whose soups they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SoupSymmetry(usize);

/// A rotation or reflection that maps a symmetric soup onto itself.
#[derive(Clone, Copy, PartialEq)]
enum Motion {
    HalfTurn,
    QuarterTurn,
    /// Swaps left and right.
    MirrorX,
    /// Swaps top and bottom.
    MirrorY,
    /// Reflects in the diagonal that runs from top right to bottom left.
    Antidiagonal,
    /// Reflects in the diagonal that runs from top left to bottom right.
    Diagonal,
}

/// For each [`SoupSymmetry`], which is an index into this table: its name, the motions that
/// generate it, and the point that they leave fixed. The point's coordinates are doubled, so that
/// it can lie between cells.
const SYMMETRIES: [(&str, &[Motion], (i64, i64)); 20] = {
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
        ("8x32", &[], (0, 0)),
        ("4x64", &[], (0, 0)),
        ("2x128", &[], (0, 0)),
        ("1x256", &[], (0, 0)),
    ]
};

impl Motion {
    /// Rotates or reflects an offset from the centre.
    fn apply_to_offset(self, (x, y): (i64, i64)) -> (i64, i64) {
        match self {
            Self::HalfTurn => (-x, -y),
            Self::QuarterTurn => (-y, x),
            Self::MirrorX => (-x, y),
            Self::MirrorY => (x, -y),
            Self::Antidiagonal => (-y, -x),
            Self::Diagonal => (y, x),
        }
    }

    fn symmetry(self) -> Symmetry {
        Symmetry::of(|step| self.apply_to_offset(step))
    }

    /// Rotates or reflects a cell about `centre`, whose coordinates are doubled.
    fn apply(self, Cell { x, y }: Cell, centre: (i64, i64)) -> Cell {
        let (x, y) = self.apply_to_offset((2 * x - centre.0, 2 * y - centre.1));
        Cell::new((x + centre.0) / 2, (y + centre.1) / 2)
    }
}

impl SoupSymmetry {
    /// Every symmetry, starting with `C1`.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SYMMETRIES.len()).map(Self)
    }

    /// The symmetry of a shape with these `bounds`. `is_kept` tells whether a rotation or a
    /// reflection leaves the shape as it is.
    pub(crate) fn of_shape(bounds: Rect, is_kept: impl Fn(Symmetry) -> bool) -> Option<Self> {
        use Motion::*;
        let [half, quarter, x, y, one, other] =
            [HalfTurn, QuarterTurn, MirrorX, MirrorY, Antidiagonal, Diagonal]
                .map(|motion| is_kept(motion.symmetry()));
        // One cell lies on the middle of an odd side, and two meet at the middle of an even one.
        let [across, down] = [bounds.width(), bounds.height()].map(|side| 2 - side % 2);
        let (group, cells) = match () {
            _ if quarter && x => ("D8_", across * down),
            _ if quarter => ("C4_", across * down),
            _ if x && y => ("D4_+", across * down),
            _ if one && other => ("D4_x", across * down),
            _ if half => ("C2_", across * down),
            _ if x || y => ("D2_+", if x { across } else { down }),
            _ => return if one || other { "D2_x" } else { "C1" }.parse().ok(),
        };
        format!("{group}{cells}").parse().ok()
    }

    /// Fails if `rule` lacks this symmetry, so that a soup would not stay symmetric as it evolves.
    pub(crate) fn check(self, rule: &Rule) -> Result<()> {
        let symmetries = rule.symmetries();
        let is_kept = |motion: &Motion| symmetries.contains(&motion.symmetry());
        match SYMMETRIES[self.0].1.iter().all(is_kept) {
            true => Ok(()),
            false => Err(Error::usage(format!("the rule {rule} lacks the symmetry {self}"))),
        }
    }

    /// The live cells of the soup with this symmetry and the given `id`.
    pub(crate) fn soup(self, id: &str) -> CellSet {
        let (name, motions, centre) = SYMMETRIES[self.0];
        let digest = Sha256::digest(id);
        let height = name.split_once('x').and_then(|(rows, _)| rows.parse().ok()).unwrap_or(16);
        // Each row is a big-endian number, whose lowest bit is its leftmost cell.
        let bytes = digest.chunks(digest.len() / height).zip(0..).flat_map(|(row, y)| {
            row.rchunks(8).zip((0..).step_by(64)).map(move |(bytes, x)| (Cell::new(x, y), bytes))
        });
        let number = |bytes: &[u8]| bytes.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let block =
            CellSet::from_words(bytes.map(|(start, bytes)| Word { start, bits: number(bytes) }));
        let moved = |motion: Motion| move |cell| motion.apply(cell, centre);
        let reflect_in_antidiagonal = |cell: Cell| Cell::new(15 - cell.y, 15 - cell.x);
        // The antidiagonal mirror runs through the block, so only the block's upper-left half is
        // kept. With both diagonal mirrors, the other half is reflected into the next quadrant.
        let mut cells = if motions.contains(&Motion::Antidiagonal) {
            let upper = block.unordered().filter(|cell| cell.x + cell.y <= 15);
            let lower = block
                .unordered()
                .filter(|cell| cell.x + cell.y >= 15 && motions.contains(&Motion::Diagonal));
            upper.chain(lower.map(moved(Motion::MirrorX))).collect()
        } else if name == "C2_2" && !id.starts_with("l_") {
            block.unordered().map(reflect_in_antidiagonal).collect()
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
        let name = text.to_ascii_uppercase().replace('G', "C").replace('H', "D");
        Self::all().find(|symmetry| symmetry.to_string().eq_ignore_ascii_case(&name)).ok_or_else(
            || {
                let names = SYMMETRIES.map(|(name, ..)| name).join(", ");
                Error::usage(format!("'{}' is not one of the symmetries {names}", excerpt(text)))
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
    /// The soup that has the given `id` and `symmetry` on Catagolue, and in a
    /// [search](crate::survey::Search).
    pub fn hashsoup(id: &str, symmetry: SoupSymmetry) -> Self {
        Self::new(symmetry.soup(id)).with_name(&format!("{id} ({symmetry})"))
    }
}
