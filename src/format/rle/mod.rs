//! Run-length encoding: `#` lines, a header such as `x = 3, y = 3, rule = B3/S23`, and a body such
//! as `bo$2bo$3o!`.

mod bands;
mod body;
mod short_runs;
mod write;

pub(super) use body::Body;
pub(crate) use write::write;

use super::draft::Draft;
use super::text::{Line, Text, after, coordinates, is_space, only_coordinates};
use super::{header, metadata};
use crate::error::Result;
use crate::model::pattern::RuleLine;
use crate::warning::WarningKind;

pub(super) fn read(mut text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let header = text.into_iter().find_map(header::find);
    let start = header.or_else(|| text.into_iter().find(Line::is_data).map(|line| line.text));
    let start = start.unwrap_or(text.rest);
    let (origin, mut rule) = read_preamble(text.up_to(start), draft)?;
    text = text.starting_at(start);
    if header.is_some() {
        let header = header::read(&mut text);
        (draft.size, rule) = (header.width.zip(header.height), header.rule.or(rule));
    }
    if let Some(rule) = rule {
        draft.set_rule(rule).map_err(|error| text.locate(rule, error))?;
    }
    draft.placed = origin.is_some();

    let origin = origin.unwrap_or_default();
    let mut body = Body::new(origin, header.is_some());
    if let Some((cells, rows, rest)) =
        bands::read(text.rest, origin, &draft.limits.less(draft.pattern.bytes()))
    {
        draft.canvas.start_from(cells);
        body.skip_rows(rows);
        text = text.starting_at(rest);
    }
    let mut end = &start[start.len()..];
    while let Some(line) = text.next() {
        if line.text.starts_with('#') {
            metadata::read_tagged(draft, line.text)?;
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
    body.flush(draft).map_err(|error| text.locate(end, error))
}

type Position = (i128, i128);

/// Takes what comes before the header, and gives the position and rule that it states.
fn read_preamble<'a>(
    text: Text<'a>,
    draft: &mut Draft<'_>,
) -> Result<(Option<Position>, Option<&'a str>)> {
    let (mut origin, mut rule) = (None, None);
    for Line { text: line, .. } in text.filter(|line| !line.text.is_empty()) {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            origin = read_extension(fields, text, draft)?.or(origin);
        } else if !line.starts_with('#') {
            keep_prose(line, draft)?;
        } else if after("#Life 1.0", line).is_none() {
            match metadata::split_tag(line) {
                (Some('P' | 'R'), rest) if only_coordinates(rest).is_some() => {
                    origin = only_coordinates(rest)
                }
                (Some('P'), "") => origin = Some((0, 0)),
                (Some('r'), rest) => rule = Some(rest),
                (Some('R'), rest) if !rest.is_empty() && RuleLine::parse(rest).rule().is_ok() => {
                    rule = Some(rest)
                }
                _ => metadata::read_tagged(draft, line)?,
            }
        }
    }
    Ok((origin, rule))
}

/// Golly's `#CXRLE Pos=0,-1377 Gen=34`.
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

/// Keeps what follows `!` as comments.
fn read_epilogue(rest: &str, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    for line in Text::new(rest).chain(text).filter(|line| !line.text.is_empty()) {
        if line.text.starts_with('#') {
            draft.add_comment(metadata::split_tag(line.text).1)?;
        } else {
            keep_prose(line.text, draft)?;
        }
    }
    Ok(())
}

fn keep_prose(line: &str, draft: &mut Draft<'_>) -> Result<()> {
    let is_header = header::find(Line { text: line, indent: 0 }).is_some();
    if is_header || (line.contains('$') && is_bare_body(Text::new(line))) {
        draft.warn_of_second_pattern();
    }
    draft.add_comment(line)
}

/// Whether a text starts with RLE that has no header. With no header to vouch for it, only the
/// plainest symbols count, or any word would be a pattern.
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
                // The reader will say what is wrong, and where.
                _ => return has_rows,
            }
        }
    }
    has_cells && unlike_plaintext
}
