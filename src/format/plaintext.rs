//! The plaintext format of `.cells` files: `!` comments, then rows of `.` for dead cells and `O`
//! for live ones. Other formats that draw cells in this way share its row parser.

use std::io::{self, Read, Write};

use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::{IResult, Parser};

use super::draft::Draft;
use super::text::{Line, Text, is_space};
use super::{BufferedOutput, metadata};
use crate::model::cells::try_for_each_span;
use crate::model::geometry::Rect;
use crate::model::pattern::{Pattern, RuleLine};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// Whether `symbol` is accepted as a live cell.
pub(super) fn is_live(symbol: char) -> bool {
    matches!(symbol, 'O' | 'o' | '*' | 'X')
}

/// Whether `symbol` is accepted as a cell, live or dead.
pub(super) fn is_cell(symbol: char) -> bool {
    is_live(symbol) || symbol == '.'
}

/// Whether the first line of `text` that is not empty or a comment has only cells and spaces.
pub(super) fn recognises(text: Text<'_>) -> bool {
    text.first_data()
        .is_some_and(|row| row.chars().all(|symbol| is_cell(symbol) || is_space(symbol)))
}

/// Parses a run of live cells or of dead ones, and returns whether they are alive and how many
/// there are. A space is a dead cell, but a tab is refused because its width is unknown.
fn run(input: &str) -> IResult<&str, (bool, usize)> {
    let dead =
        take_while1(|symbol: char| symbol == '.' || (symbol.is_whitespace() && symbol != '\t'));
    alt((
        take_while1(is_live).map(|run: &str| (true, run.len())),
        dead.map(|run: &str| (false, run.chars().count())),
    ))
    .parse(input)
}

/// Adds a row of cells to the draft, starting at `(x, y)`, and returns the x just past its end.
/// `row` is a slice of `text`, which is used to locate errors.
pub(super) fn read_row(
    mut row: &str,
    (mut x, y): (i128, i128),
    text: Text<'_>,
    draft: &mut Draft<'_>,
) -> Result<i128> {
    while !row.is_empty() {
        let (rest, (alive, length)) =
            run(row).map_err(|_| text.unexpected(row, "a cell: '.', 'O' or '*'"))?;
        if alive {
            draft.canvas.add_run(x, y, length as u64).map_err(|error| text.locate(row, error))?;
        }
        (row, x) = (rest, x + length as i128);
    }
    Ok(x)
}

/// Reads the plaintext pattern in `text` into the draft.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let margin = text.filter(Line::is_data).map(|line| line.indent).min().unwrap_or(0);
    let mut y = 0;
    let mut size = None;
    for line in text {
        if is_hashed_row(line.text) {
            return Err(text.fault(line.text, "this row has '#' for a cell, but not all rows do"));
        } else if line.is_comment() {
            metadata::read_comment_line(draft, line.text)?;
            // Empty lines among the opening comments do not count as rows.
            y = size.map_or(0, |_| y);
            continue;
        }
        let end =
            read_row(line.text, (line.indent.saturating_sub(margin) as i128, y), text, draft)?;
        y += 1;
        if line.is_data() {
            size = Some((size.map_or(0, |(width, _)| width).max(end as u128), y as u128));
        }
    }
    (draft.size, draft.centres_size) = (size, false);
    Ok(())
}

/// Whether a line that starts with `#`, as a comment does, is evidently a row that uses `#` for its
/// live cells.
fn is_hashed_row(line: &str) -> bool {
    line.starts_with('#')
        && line.contains('.')
        && line.chars().all(|symbol| symbol == '#' || is_cell(symbol))
}

/// The pattern's [board](Pattern::board), unless that is so large that its empty rows would make up
/// nearly all of the file.
pub(super) fn board_of(pattern: &Pattern) -> Option<Rect> {
    const MOST_EMPTY_CELLS: u128 = 1 << 22;
    let area_of_cells = || pattern.bounds().map_or(0, |bounds| bounds.area());
    pattern.board().filter(|board| board.area() - area_of_cells() <= MOST_EMPTY_CELLS)
}

/// Writes the pattern as plaintext, with every row padded to the same width.
pub(crate) fn write(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let frame = board_of(pattern).or(pattern.bounds()).unwrap_or(Rect::centred(1, 1));
    limits.check_cells("the area of the plaintext", frame.area())?;
    let words = pattern.cells.occupied_words(limits)?;
    // The first line that states a rule counts, so this must come before any comment that does.
    let states_rule = |comment: &str| metadata::stated_rule(&format!("!{comment}")).is_some();
    if pattern.rule_line != RuleLine::default() || pattern.comments().any(states_rule) {
        writeln!(output, "!Rule: {}", pattern.rule_line)?;
    }
    for line in metadata::labelled_lines(pattern) {
        let keep_space = line.starts_with(' ') && !metadata::looks_labelled(&line);
        writeln!(output, "!{}{line}", if keep_space { " " } else { "" })?;
    }
    // `pen` is the next column and row to write, counted from the frame's corner. `move_to` writes
    // dead cells up to `(x, y)`, and then `length` live ones.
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

/// Writes `symbol` `count` times.
fn repeat(symbol: u8, count: u64, output: &mut BufferedOutput<'_>) -> io::Result<()> {
    match usize::try_from(count) {
        Ok(count @ ..=64) => output.write_all(&[symbol; 64][..count]),
        _ => io::copy(&mut io::repeat(symbol).take(count), output).map(drop),
    }
}
