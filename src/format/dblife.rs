//! David Bell's format, which is the keystrokes that draw a pattern in his program. After `!`
//! comments, a line such as `5k100h@!` moves 5 up and 100 left. Rows such as `12.3O` follow.

use nom::character::complete::{char, one_of, u64};
use nom::combinator::{all_consuming, opt};
use nom::multi::fold_many0;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::draft::Draft;
use super::metadata;
use super::text::{Line, Text};
use crate::error::Result;

fn counted<'a>(keys: &str, input: &'a str) -> IResult<&'a str, (u64, char)> {
    (opt(u64).map(|count| count.unwrap_or(1)), one_of(keys)).parse(input)
}

/// Where a line of moves leads from the origin.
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

pub(super) fn is_own(text: Text<'_>) -> bool {
    let is_row = |row: &str| row.bytes().all(|key| key.is_ascii_digit() || b".O".contains(&key));
    let mut rows = text.filter(Line::is_data).map(|line| line.text);
    let has_counts = |row: &str| row.contains(|key: char| key.is_ascii_digit());
    text.first_data().and_then(moves).is_some()
        || rows.clone().all(is_row)
            && rows.clone().any(has_counts)
            && rows.any(|row| row.contains('O'))
}

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut corner = (0, 0);
    let mut height = 0;
    for line in text {
        if line.is_comment() {
            metadata::read_remark(draft, line.text)?;
        } else if let Some(moved) = moves(line.text) {
            if height > 0 {
                draft.warn_of_second_pattern();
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
