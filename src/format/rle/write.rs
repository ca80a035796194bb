//! Writing RLE.

use std::io::{self, Write};

use crate::error::Result;
use crate::format::{BufferedOutput, metadata};
use crate::limits::Limits;
use crate::model::cells::{Span, Word, try_for_each_span};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{Pattern, Unplaced};

const LINE_LENGTH: usize = 70;

pub(crate) fn write(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let words = pattern.cells.words(limits)?;
    let bounds = pattern.bounds();
    let corner = bounds.map_or(Cell::default(), |bounds| bounds.min);
    let grid = pattern.topology().unwrap_or_default();
    let is_moved = |bounds: Rect| Unplaced::default().corner(bounds, &grid) != corner.wide();
    match (pattern.generation, bounds.is_some_and(is_moved)) {
        (0, false) => {}
        (0, true) => writeln!(output, "#CXRLE Pos={},{}", corner.x, corner.y)?,
        (generation, _) => {
            writeln!(output, "#CXRLE Pos={},{} Gen={generation}", corner.x, corner.y)?
        }
    }
    metadata::write_tagged(pattern, output)?;
    let (width, height) = bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));
    writeln!(output, "x = {width}, y = {height}, rule = {}", pattern.rule_line)?;
    Ok(write_body(words, corner, output)?)
}

fn write_body(
    words: impl Iterator<Item = Word>,
    corner: Cell,
    output: &mut BufferedOutput<'_>,
) -> io::Result<()> {
    let mut line = LineBuffer { bytes: [0; 128], length: 0, output };
    let mut pen = corner;
    try_for_each_span(words, |Span { start, length }| {
        if start.y != pen.y {
            line.push(start.y.abs_diff(pen.y), b'$')?;
            pen.x = corner.x;
        }
        if start.x != pen.x {
            line.push(start.x.abs_diff(pen.x), b'b')?;
        }
        pen = start.offset(length as i64, 0);
        line.push(length, b'o')
    })?;
    line.push(1, b'!')?;
    line.break_at(line.length)
}

/// The line being filled, with room for one token too many.
struct LineBuffer<'a, 'b> {
    bytes: [u8; 128],
    length: usize,
    output: &'a mut BufferedOutput<'b>,
}

impl LineBuffer<'_, '_> {
    #[inline(always)]
    fn push(&mut self, count: u64, symbol: u8) -> io::Result<()> {
        let start = self.length;
        if count < 10 {
            // The symbol overwrites a count of one. A branch here would be a coin toss in a soup.
            self.bytes[start] = b'0' + count as u8;
            self.length += usize::from(count > 1);
        } else {
            let mut buffer = itoa::Buffer::new();
            let digits = buffer.format(count).as_bytes();
            self.bytes[start..][..digits.len()].copy_from_slice(digits);
            self.length += digits.len();
        }
        self.bytes[self.length] = symbol;
        self.length += 1;
        if self.length > LINE_LENGTH { self.break_at(start) } else { Ok(()) }
    }

    fn break_at(&mut self, end: usize) -> io::Result<()> {
        self.output.write_all(&self.bytes[..end])?;
        self.bytes.copy_within(end..self.length, 0);
        self.length -= end;
        self.output.write_all(b"\n")
    }
}
