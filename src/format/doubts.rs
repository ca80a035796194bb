//! Checks that refuse a headerless text which could be read in two different ways. The caller can
//! skip these checks by naming the format, and the text is then read as it stands.

use super::Format;
use super::text::{Line, Text, only_coordinates};
use crate::support::error::{Error, Remedy, Result};

/// Fails if a list of pairs, which would be read as `format`, could be a matrix or could start with
/// the board's size.
pub(super) fn check_pairs(text: Text<'_>, format: Format) -> Result<()> {
    let mut lines = text.filter(Line::is_data);
    let Some(first) = lines.next() else { return Ok(()) };
    let Some((width, height)) = only_coordinates(first.text) else { return Ok(()) };
    let mut pairs = lines.map_while(|line| only_coordinates(line.text));
    let doubt = |cause: &str, format: Format| {
        Err(text.fault(first.text, cause).with_remedy(Remedy::ReadAs(format.name())))
    };
    let is_bits = |(x, y)| matches!((x, y), (0 | 1, 0 | 1));
    if is_bits((width, height)) && pairs.clone().all(is_bits) {
        let cause = "two columns of 0 and 1 may be a matrix or coordinates; name the format";
        return doubt(cause, Format::Matrix);
    }
    // The first pair is taken for a size if it is greater than every other pair, or if it bounds
    // them all (with x and y in either order) and is adjacent to none of them.
    let is_within = |(x, y), (right, bottom)| (0..=right).contains(&x) && (0..=bottom).contains(&y);
    let holds_all = |size| pairs.clone().all(|pair| is_within(pair, size));
    let is_apart = |(x, y): (i128, i128)| x.abs_diff(width) > 1 || y.abs_diff(height) > 1;
    let is_size = holds_all((width - 1, height - 1))
        || (holds_all((width, height)) || holds_all((height, width)))
            && pairs.clone().all(is_apart);
    if is_size && pairs.next().is_some() {
        return doubt("this pair may be the board's size; delete it, unless it is a cell", format);
    }
    Ok(())
}

/// Counts the gaps between the rows of a table or a grid, which may lie between several patterns.
#[derive(Default)]
pub(super) struct Gaps {
    rows: u64,
    gaps: u64,
    /// Whether a line that is no row has come since the last row.
    is_in_gap: bool,
    /// The error to report, which points at the row below the first gap.
    refusal: Option<Error>,
}

impl Gaps {
    /// Adds the rows and gaps of `text` to the counts. `is_row` tells which lines are rows.
    pub fn count<'a>(mut self, text: Text<'a>, is_row: impl Fn(&Line<'a>) -> bool) -> Self {
        for line in text {
            let follows_gap = std::mem::replace(&mut self.is_in_gap, !is_row(&line));
            self.rows += u64::from(!self.is_in_gap);
            if follows_gap && !self.is_in_gap && self.rows > 1 {
                self.gaps += 1;
                self.refusal.get_or_insert_with(|| text.locate(line.text, gap_error()));
            }
        }
        self
    }

    /// Fails if there was a gap, unless there was one after every row, as in double-spaced text.
    pub fn check(self) -> Result<()> {
        self.refusal.filter(|_| self.gaps + 1 < self.rows).map_or(Ok(()), Err)
    }
}

/// The error for rows with a gap between them, which may be one pattern or several.
pub(super) fn gap_error() -> Error {
    let message = "the gap between these rows may separate two patterns; close it if they are one";
    Error::input(message).with_remedy(Remedy::ReadEach)
}
