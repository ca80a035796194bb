//! Run-length encoding (RLE), the usual format for Life patterns: `#` comment lines, a header such
//! as `x = 3, y = 3, rule = B3/S23`, and a body such as `bo$2bo$3o!`.
//!
//! This file reads what surrounds the body, and `body` reads the cells.

mod bands;
mod body;
mod short_runs;
mod write;

pub(super) use body::{Alphabet, Body};
pub(crate) use write::write;

use super::draft::Draft;
use super::text::{Line, Text, after, coordinates, is_space, only_coordinates};
use super::{header, metadata};
use crate::support::error::Result;
use crate::support::warning::WarningKind;

/// Whether `line` starts an RLE pattern. That is its header, or the `#Life 1.05` line that some
/// files have above their header.
pub(super) fn is_header(line: Line<'_>, mut text: Text<'_>) -> bool {
    let line =
        if after("#Life 1.0", line.text).is_some() { text.find(Line::is_data) } else { Some(line) };
    line.and_then(header::find).is_some()
}

/// Reads the RLE pattern in `text` into the draft. The header may be missing. So may the final `!`,
/// with a warning, if there are as many rows as the header states.
pub(super) fn read(mut text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let header = text.into_iter().find_map(header::find);
    let start = header.or_else(|| text.into_iter().find(Line::is_data).map(|line| line.text));
    let start = start.unwrap_or(text.rest);
    let (origin, early_rule) = read_preamble(text.up_to(start), draft)?;
    text = text.starting_at(start);
    let stated = header.map(|_| header::read(&mut text)).unwrap_or_default();
    draft.size = stated.width.zip(stated.height);
    for rule in stated.rule.into_iter().chain(early_rule) {
        draft.offer_rule(rule).map_err(|error| text.locate(rule, error))?;
    }
    draft.placed = origin.is_some();

    let origin = origin.unwrap_or_default();
    draft.origin = origin;
    let is_plain = header.is_none() && draft.states.count() == 2;
    let mut body = Body::new(origin, if is_plain { Alphabet::Plain } else { Alphabet::Golly });
    if let Some((cells, rows, rest)) =
        bands::read(text.rest, origin, &draft.limits.less(draft.pattern.bytes()))
    {
        draft.canvas.replace(cells.into());
        body.skip_rows(rows);
        text = text.starting_at(rest);
    }
    let mut end = &start[start.len()..];
    while let Some(line) = text.next() {
        if line.text.starts_with('#') {
            metadata::read_tagged(draft, line.text)
                .map_err(|error| text.locate(line.text, error))?;
        } else if let Some(rest) = body.read(line.text, text, draft)? {
            return read_epilogue(rest, text, draft);
        } else if !line.text.is_empty() {
            end = &line.text[line.text.len()..];
        }
    }
    match (header, draft.size) {
        (None, _) => {
            return Err(
                text.fault(end, "RLE with no header must end in '!'; this may be truncated")
            );
        }
        (_, Some((_, height))) if body.rows() >= height && !body.ends_in_count() => {}
        (_, Some((_, height))) => {
            let rows = body.rows();
            return Err(text.fault(
                end,
                format!("the pattern is truncated: no '!' after {rows} of {height} rows"),
            ));
        }
        (_, None) => return Err(text.fault(end, "the pattern is truncated: it has no '!'")),
    }
    draft.warn(
        WarningKind::Assumed,
        "the pattern does not end in '!', so its last row may be cut short",
    );
    body.finish(draft).map_err(|error| text.locate(end, error))
}

/// The x and y of a cell.
type Position = (i128, i128);

/// Reads the comments and prose above the header into the draft. Returns the position of the
/// top-left cell and the rule, where those lines state them.
fn read_preamble<'a>(
    text: Text<'a>,
    draft: &mut Draft<'_>,
) -> Result<(Option<Position>, Option<&'a str>)> {
    let (mut origin, mut rule) = (None, None);
    for Line { text: line, .. } in text.filter(|line| !line.text.is_empty()) {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            origin = read_extension(fields, text, draft)?.or(origin);
        } else if let Some(stated) = metadata::stated_rule(line) {
            rule = Some(stated);
        } else if !line.starts_with('#') {
            draft.add_comment(line)?;
        } else if after("#Life 1.0", line).is_none() && line != "#M" {
            match metadata::split_tag(line) {
                (Some('P' | 'R'), rest) if only_coordinates(rest).is_some() => {
                    origin = only_coordinates(rest)
                }
                (Some('P'), "") => origin = Some((0, 0)),
                (Some('r'), rest) => rule = Some(rest),
                _ => metadata::read_tagged(draft, line)?,
            }
        }
    }
    Ok((origin, rule))
}

/// Reads the `fields` of Golly's extension line, as in `#CXRLE Pos=0,-1377 Gen=34`. Stores the
/// generation in the draft, and returns the position if there is one.
fn read_extension(fields: &str, text: Text<'_>, draft: &mut Draft<'_>) -> Result<Option<Position>> {
    let value = |key: &str| {
        let (at, _) = fields.char_indices().find(|&(at, _)| after(key, &fields[at..]).is_some())?;
        Some(
            fields[at + key.len()..].trim_start_matches(|symbol| is_space(symbol) || symbol == '='),
        )
    };
    if let Some(value) = value("Gen") {
        let generation = metadata::generation(value.split(is_space).next().unwrap_or(value));
        draft.pattern.generation = generation.map_err(|error| text.locate(value, error))?;
    }
    let position = |value| match coordinates(value) {
        Ok((rest, position)) if rest.chars().next().is_none_or(is_space) => Ok(position),
        _ => Err(text.fault(value, "expected a position such as Pos=-3,7")),
    };
    value("Pos").map(position).transpose()
}

/// Keeps everything after the final `!` as comments: the `rest` of its line, and then `text`. A
/// rule that is stated there is used.
fn read_epilogue(rest: &str, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    for Line { text: line, .. } in Text::new(rest).chain(text).filter(|line| !line.text.is_empty())
    {
        match metadata::stated_rule(line) {
            Some(rule) => draft.offer_rule(rule)?,
            None if line.starts_with('#') => draft.add_comment(metadata::split_tag(line).1)?,
            None => draft.add_comment(line)?,
        }
    }
    Ok(())
}

/// Whether `text` starts with an RLE body that has no header. Only the most common symbols are
/// accepted, since otherwise almost any word would pass as a pattern.
pub(super) fn is_bare_body(text: Text<'_>) -> bool {
    let (mut has_cells, mut has_rows, mut unlike_plaintext) = (false, false, false);
    let lines = text.filter(|line| !line.text.starts_with('#')).skip_while(|line| !line.is_data());
    for line in lines.map(|line| line.text) {
        for (at, symbol) in line.char_indices() {
            match symbol {
                '!' => return has_cells && (unlike_plaintext || at > 0 && at + 1 == line.len()),
                'o' | '.' => has_cells = true,
                'b' | 'A' => (has_cells, unlike_plaintext) = (true, true),
                '$' => (has_rows, unlike_plaintext) = (has_cells, true),
                '0'..='9' => unlike_plaintext = true,
                _ if is_space(symbol) => {}
                // After a row of cells, take this for damaged RLE, so that `read` locates the
                // error.
                _ => return has_rows,
            }
        }
    }
    has_cells && unlike_plaintext
}

/// Whether `text` is nothing but an RLE body in Golly's symbols for many states, such as
/// `.AB$2BA!`. It must have more than letters, since otherwise a word in capitals would pass.
pub(super) fn is_bare_body_with_states(text: Text<'_>) -> bool {
    let mut symbols = text.filter(Line::is_data).flat_map(|line| line.text.bytes());
    let is_letter = |symbol: &u8| matches!(symbol, b'A'..=b'X' | b'p'..=b'y');
    let is_mark = |symbol: &u8| matches!(symbol, b'0'..=b'9' | b'.' | b'$');
    let mut body = symbols.clone().take_while(|symbol| is_letter(symbol) || is_mark(symbol));
    symbols.find(|symbol| !is_letter(symbol) && !is_mark(symbol)) == Some(b'!')
        && body.clone().any(|symbol| is_mark(&symbol))
        && body.any(|symbol| symbol.is_ascii_uppercase())
}

/// Whether `line` is one row of Golly's symbols for many states, such as `AB!`.
pub(super) fn is_row_of_states(line: &str) -> bool {
    let is_letter = |symbol| matches!(symbol, b'A'..=b'X' | b'p'..=b'y');
    line.strip_suffix('!').is_some_and(|row| row.bytes().all(is_letter))
}
