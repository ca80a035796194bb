//! Plaintext: `!` comments, then a picture in `.` and `O`.

use std::io::{self, Read, Write};

use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::{IResult, Parser};

use super::draft::Draft;
use super::text::{Line, Text};
use super::{BufferedOutput, metadata};
use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::try_for_each_span;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::Pattern;

fn is_live(symbol: char) -> bool {
    matches!(symbol, 'O' | 'o' | '*' | 'X')
}

pub(super) fn is_cell(symbol: char) -> bool {
    is_live(symbol) || symbol == '.'
}

/// Whether a run of cells is alive, and its length. A tab is refused: its width is anyone's guess.
fn run(input: &str) -> IResult<&str, (bool, usize)> {
    let dead =
        take_while1(|symbol: char| symbol == '.' || (symbol.is_whitespace() && symbol != '\t'));
    alt((
        take_while1(is_live).map(|run: &str| (true, run.len())),
        dead.map(|run: &str| (false, run.chars().count())),
    ))
    .parse(input)
}

/// Reads a row of a picture whose first cell is at `x`,`y`.
pub(super) fn read_row(
    mut row: &str,
    (mut x, y): (i128, i128),
    text: Text<'_>,
    draft: &mut Draft<'_>,
) -> Result<()> {
    while !row.is_empty() {
        let (rest, (alive, length)) =
            run(row).map_err(|_| text.unexpected(row, "a cell: '.', 'O' or '*'"))?;
        if alive {
            draft.canvas.add_run(x, y, length as u64).map_err(|error| text.locate(row, error))?;
        }
        (row, x) = (rest, x + length as i128);
    }
    Ok(())
}

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let margin = text.filter(Line::is_data).map(|line| line.indent).min().unwrap_or(0);
    let mut y = 0;
    let mut begun = false;
    for line in text {
        if let Some(comment) = line.text.strip_prefix('!') {
            let unspaced =
                comment.strip_prefix(' ').filter(|unspaced| !metadata::looks_labelled(unspaced));
            metadata::read_labelled(draft, unspaced.unwrap_or(comment))?;
        } else if line.is_comment() {
            metadata::read_tagged(draft, line.text)?;
        } else {
            read_row(line.text, (line.indent.saturating_sub(margin) as i128, y), text, draft)?;
            (y, begun) = (y + 1, begun || line.is_data());
        }
        // Empty lines among the opening comments are no rows.
        if line.is_comment() && !begun {
            y = 0;
        }
    }
    Ok(())
}

/// Whether the cells lie only a little way right of and below the origin, so that blank rows and
/// columns can stand for their position.
pub(super) fn keeps_position(pattern: &Pattern) -> bool {
    const WIDEST_MARGIN: i64 = 64;
    let near = |bounds: Rect| {
        [bounds.x(), bounds.y()].iter().all(|margin| (0..=WIDEST_MARGIN).contains(margin))
    };
    pattern.unplaced.is_some() && pattern.rule_line.is_plane() && pattern.bounds().is_none_or(near)
}

pub(crate) fn write(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let mut frame = pattern.bounds().unwrap_or(Rect::centred(1, 1));
    if keeps_position(pattern) {
        frame.min = Cell::default();
    }
    limits.check_cells("the area of the plaintext", frame.area())?;
    let words = pattern.cells.words(limits)?;
    for line in metadata::labelled(pattern) {
        let keep_space = line.starts_with(' ') && !metadata::looks_labelled(&line);
        writeln!(output, "!{}{line}", if keep_space { " " } else { "" })?;
    }
    // The pen is counted from the frame's corner, and every row is filled to the frame's width.
    let width = frame.width() as u64;
    let mut pen = (0, 0);
    let mut move_to = |output: &mut BufferedOutput<'_>, (x, y): (u64, u64), length: u64| {
        while pen.1 < y {
            repeat(b'.', width - pen.0, output)?;
            output.write_all(b"\n")?;
            pen = (0, pen.1 + 1);
        }
        repeat(b'.', x - pen.0, output)?;
        pen.0 = x + length;
        repeat(b'O', length, output)
    };
    try_for_each_span(words, |span| {
        move_to(
            output,
            (span.start.x.abs_diff(frame.min.x), span.start.y.abs_diff(frame.min.y)),
            span.length,
        )
    })?;
    Ok(move_to(output, (0, frame.height() as u64), 0)?)
}

fn repeat(symbol: u8, count: u64, output: &mut BufferedOutput<'_>) -> io::Result<()> {
    match usize::try_from(count) {
        Ok(count @ ..=64) => output.write_all(&[symbol; 64][..count]),
        _ => io::copy(&mut io::repeat(symbol).take(count), output).map(drop),
    }
}
