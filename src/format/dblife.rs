//! Reading dblife, David Bell's format, which is the keystrokes that draw a pattern in his Life
//! program.
//!
//! After `!` comments, a line such as `5k100h@!` moves the cursor with vi's keys, here 5 up and 100
//! left. Rows of runs follow, such as `12.3O` for 12 dead cells and 3 live ones.

use nom::character::complete::{char, one_of, u64};
use nom::combinator::{all_consuming, opt};
use nom::multi::fold_many0;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::draft::Draft;
use super::metadata;
use super::text::{Line, Text};
use crate::support::error::Result;
use crate::support::warning::WarningKind;

/// Parses one of `keys` with an optional count before it, and returns the count (1 by default) and
/// the key.
fn counted<'a>(keys: &str, input: &'a str) -> IResult<&'a str, (u64, char)> {
    (opt(u64).map(|count| count.unwrap_or(1)), one_of(keys)).parse(input)
}

/// The position that a line of cursor moves reaches from the origin. `None` for any other line.
fn moves(line: &str) -> Option<(i128, i128)> {
    let add = |(x, y): (i128, i128), (count, key): (u64, char)| match (key, i128::from(count)) {
        ('h', count) => (x - count, y),
        ('l', count) => (x + count, y),
        ('k', count) => (x, y - count),
        (_, count) => (x, y + count),
    };
    let keys = fold_many0(|input| counted("hjkl", input), || (0, 0), add);
    let (_, corner) =
        all_consuming(terminated(keys, (char('@'), opt(char('!'))))).parse(line).ok()?;
    Some(corner)
}

/// Whether `text` starts with a line of cursor moves, or has only rows of `.` and `O` with at least
/// one count and one live cell.
pub(super) fn recognises(text: Text<'_>) -> bool {
    let is_row = |row: &str| row.bytes().all(|key| matches!(key, b'0'..=b'9' | b'.' | b'O'));
    let mut rows = text.filter(Line::is_data).map(|line| line.text);
    let has_counts = |row: &str| row.bytes().any(|key| key.is_ascii_digit());
    text.first_data().and_then(moves).is_some()
        || rows.clone().all(is_row)
            && rows.clone().any(has_counts)
            && rows.any(|row| row.contains('O'))
}

/// Reads the first dblife pattern in `text` into the draft.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut corner = (0, 0);
    let mut height = 0;
    for line in text {
        if line.is_comment() {
            metadata::read_comment_line(draft, line.text)?;
        } else if let Some(moved) = moves(line.text) {
            if height > 0 {
                draft.warn(WarningKind::Unread, "only the first of the file's objects was read");
                break;
            }
            (corner, draft.placed) = (moved, true);
        } else if height > 0 || line.is_data() {
            read_row(line.text, (corner.0, corner.1 + height), text, draft)?;
            height += 1;
        }
    }
    Ok(())
}

/// Adds a row of runs to the draft, starting at `(x, y)`. `row` is a slice of `text`, which is used
/// to locate errors.
fn read_row(
    mut row: &str,
    (mut x, y): (i128, i128),
    text: Text<'_>,
    draft: &mut Draft<'_>,
) -> Result<()> {
    while !row.is_empty() {
        let run = counted(".O", row).ok().filter(|(_, (count, _))| *count > 0);
        let (rest, (count, key)) =
            run.ok_or_else(|| text.fault(row, "expected a run of '.' or 'O', as dblife has them"))?;
        if key == 'O' {
            draft.canvas.add_run(x, y, count).map_err(|error| text.locate(row, error))?;
        }
        (row, x) = (rest, x + i128::from(count));
    }
    Ok(())
}
