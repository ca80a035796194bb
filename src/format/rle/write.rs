//! Writing RLE.

use std::io::{self, Write};

use crate::format::{BufferedOutput, metadata};
use crate::model::cells::{CellStates, Span, Word, try_for_each_span};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{Layout, Pattern};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The most characters in a line of the body, as the format's convention has it.
const LINE_LENGTH: usize = 70;

/// Writes the pattern as RLE, at the size of its [board](Pattern::board) if it has one. Golly's `#CXRLE` line is added only if the generation is not 0, or if
/// a reader would otherwise put the cells somewhere else. A rule table follows the cells, unless it
/// can be found by its name.
pub(crate) fn write(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let words = pattern.cells.occupied_words(limits)?;
    let states = pattern.cells.flat_if_it_has_states(limits)?;
    let bounds = pattern.bounds();
    let grid = pattern.topology().unwrap_or_default();
    let board = pattern.board_round(bounds).filter(|&board| grid.extent().encloses(board));
    let frame = board.or(bounds);
    let corner = frame.map_or(Cell::default(), |frame| frame.min);
    let is_moved = |(frame, bounds): (Rect, Rect)| {
        Layout::of_board(frame, Some(bounds)).default_corner(bounds, &grid) != bounds.min.wide()
    };
    match (pattern.generation, frame.zip(bounds).is_some_and(is_moved)) {
        (0, false) => {}
        (0, true) => writeln!(output, "#CXRLE Pos={},{}", corner.x, corner.y)?,
        (generation, _) => {
            writeln!(output, "#CXRLE Pos={},{} Gen={generation}", corner.x, corner.y)?
        }
    }
    metadata::write_tagged(pattern, output)?;
    let (width, height) = frame.map_or((0, 0), |frame| (frame.width(), frame.height()));
    writeln!(output, "x = {width}, y = {height}, rule = {}", pattern.rule_line)?;
    let mut line = LineBuffer { bytes: [0; 128], length: 0, output };
    match &states {
        None => write_spans(words, corner, &mut line)?,
        Some(cells) => write_states(cells, corner, &mut line)?,
    }
    line.push(1, b"!")?;
    line.break_at(line.length)?;
    Ok(pattern.rule_line.table_to_embed().map_or(Ok(()), |table| write!(output, "\n{table}"))?)
}

/// Writes the body of a two-state pattern in `b` and `o`. `words` are its cells in reading order,
/// and `corner` is the top left of the header's box.
fn write_spans(
    words: impl Iterator<Item = Word>,
    corner: Cell,
    line: &mut LineBuffer<'_, '_>,
) -> io::Result<()> {
    let mut pen = corner;
    try_for_each_span(words, |span| {
        line.skip_to(span, b"b", &mut pen, corner)?;
        line.push(span.length, b"o")
    })
}

/// Writes the body of a multi-state pattern whose header's box starts at `corner`. `.` is a dead
/// cell, `A` to `X` are states 1 to 24, and a prefix from `p` on adds 24, 48 and so on.
fn write_states(cells: &CellStates, corner: Cell, line: &mut LineBuffer<'_, '_>) -> io::Result<()> {
    let mut pen = corner;
    for (span @ Span { length, .. }, state) in cells.runs() {
        line.skip_to(span, b".", &mut pen, corner)?;
        match ((state - 1) / 24, b'A' + (state - 1) % 24) {
            (0, letter) => line.push(length, &[letter])?,
            (prefix, letter) => line.push(length, &[b'o' + prefix, letter])?,
        }
    }
    Ok(())
}

/// The line of the body that is being built. It has room to overrun [`LINE_LENGTH`] by one run,
/// which is then moved to the next line.
struct LineBuffer<'a, 'b> {
    bytes: [u8; 128],
    length: usize,
    output: &'a mut BufferedOutput<'b>,
}

impl LineBuffer<'_, '_> {
    /// Writes the row ends and `dead` symbols that lead from `pen`, the next cell to be written, to
    /// the start of a span. Then moves `pen` past the span, which the caller must write. Rows start
    /// at `corner.x`.
    #[inline(always)]
    fn skip_to(
        &mut self,
        Span { start, length }: Span,
        dead: &[u8; 1],
        pen: &mut Cell,
        corner: Cell,
    ) -> io::Result<()> {
        if start.y != pen.y {
            self.push(start.y.abs_diff(pen.y), b"$")?;
            pen.x = corner.x;
        }
        if start.x != pen.x {
            self.push(start.x.abs_diff(pen.x), dead)?;
        }
        *pen = start.offset(length as i64, 0);
        Ok(())
    }

    /// Appends a run of `count` times `symbol`, on a new line if it does not fit on this one.
    #[inline(always)]
    fn push<const N: usize>(&mut self, count: u64, symbol: &[u8; N]) -> io::Result<()> {
        let start = self.length;
        if count < 10 {
            // Always write the digit, and let the symbol overwrite it if the count is 1. In a soup,
            // a branch here would be unpredictable.
            self.bytes[start] = b'0' + count as u8;
            self.length += usize::from(count > 1);
        } else {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(count).as_bytes();
            self.bytes[start..][..digits.len()].copy_from_slice(digits);
            self.length += digits.len();
        }
        self.bytes[self.length..][..N].copy_from_slice(symbol);
        self.length += N;
        if self.length > LINE_LENGTH { self.break_at(start) } else { Ok(()) }
    }

    /// Writes the first `end` bytes as a line, and keeps the rest to start the next.
    fn break_at(&mut self, end: usize) -> io::Result<()> {
        self.output.write_all(&self.bytes[..end])?;
        self.bytes.copy_within(end..self.length, 0);
        self.length -= end;
        self.output.write_all(b"\n")
    }
}
