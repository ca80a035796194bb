//! Builds every combination of the values in the ranges of `torlife compose`, one at a time.

use torlife::{Error, ErrorKind, Limits, Pattern, Result};

use super::canvas::Canvas;
use super::piece::Piece;
use crate::Context;
use crate::world::WorldOptions;

/// The most combinations. That number take hours to build and days to analyze.
const MOST_COMBINATIONS: u128 = 1_000_000_000;

/// A name stops listing the pieces before the first range once it has this many bytes.
const LONGEST_FIXED_NAME: usize = 200;

/// About how many bytes each cell of a kept piece takes, with its copies on the canvases.
const BYTES_PER_CELL: u128 = 16;

/// The pieces from the first one with a range on. Those before it are on the canvas already.
#[derive(Default)]
pub struct Combinations {
    /// Each piece, with its loaded pattern and its label for messages.
    pieces: Vec<(Piece, Pattern, String)>,
    /// The number of cells in those patterns.
    cells: u128,
    /// The start of every combination's name, which lists the earlier pieces.
    fixed_name: String,
}

impl Combinations {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Adds to the names a piece that comes before the first range.
    pub fn name_fixed(&mut self, piece: &Piece) {
        if self.fixed_name.len() < LONGEST_FIXED_NAME {
            self.fixed_name = with_piece_named(&self.fixed_name, piece);
        } else if !self.fixed_name.ends_with(" ...") {
            self.fixed_name += " ...";
        }
    }

    /// Keeps `piece`, with its loaded `pattern`, to be placed in each combination.
    pub fn push(
        &mut self,
        piece: Piece,
        pattern: Pattern,
        label: String,
        limits: &Limits,
    ) -> Result<()> {
        self.cells = self.cells.saturating_add(pattern.population());
        self.pieces.push((piece, pattern, label));
        // Each piece has a canvas of its own, with all the pieces before it.
        let copies = self.pieces.len() as u128 * BYTES_PER_CELL;
        limits.check_memory("the pieces after a range", self.cells.saturating_mul(copies))
    }

    /// Calls `visit` with each combination and its name. The last piece changes fastest.
    pub fn for_each(
        &self,
        fixed: Canvas,
        world: &WorldOptions,
        limits: &Limits,
        context: &Context,
        mut visit: impl FnMut(Canvas, &str) -> Result<()>,
    ) -> Result<()> {
        let counts = Vec::from_iter(self.pieces.iter().map(|(piece, ..)| piece.count()));
        let total = counts.iter().copied().fold(1, u128::saturating_mul);
        if total > MOST_COMBINATIONS {
            let message = format!("the ranges give {total} combinations, and the most is 1e9");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let bar = context.console.bar(total as u64, "combinations");
        // For each piece: the canvas before it is placed, that canvas's name, whether any of its
        // pieces overlap, and which of the piece's combinations comes next.
        let mut stack = vec![(fixed, self.fixed_name.clone(), false, 0)];
        let mut overlapping = 0;
        while let Some((canvas, name, overlaps, index)) = stack.pop() {
            context.signals.check()?;
            let Some((ranges, pattern, label)) = self.pieces.get(stack.len()) else {
                overlapping += u64::from(overlaps);
                bar.inc(1);
                visit(canvas, &name)?;
                continue;
            };
            if index < counts[stack.len()] {
                let piece = ranges.combination(index);
                let placed = canvas.clone().with_piece(&piece, pattern.clone(), world, limits);
                let (combined, overlap) = placed.map_err(|error| error.in_file(label))?;
                let next = (combined, with_piece_named(&name, &piece), overlaps || overlap > 0, 0);
                stack.extend([(canvas, name, overlaps, index + 1), next]);
            }
        }
        if overlapping > 0 {
            let message = format!("live cells overlap in {overlapping} of {total} combinations");
            context.console.note(format!("warning: {message}"));
        }
        Ok(())
    }
}

/// `name` followed by the argument that stands for `piece`.
fn with_piece_named(name: &str, piece: &Piece) -> String {
    format!("{name} {}", piece.argument().unwrap_or_default()).trim().into()
}
