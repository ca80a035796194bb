//! Finding the pattern in a text, and telling its format by content.

use super::draft::{Draft, Found};
use super::text::{Line, Text, after, is_space, only_coordinates};
use super::{apgcode, header, life, macrocell, mcell, plaintext, rle, web_page};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::warning::WarningKind;

type Parse = for<'a> fn(Text<'a>, &mut Draft<'_>) -> Result<()>;

pub(super) fn read(text: &str, limits: &Limits) -> Result<Found> {
    if text.chars().all(is_space) {
        return Err(Error::input("the input is empty"));
    }
    let page = web_page::is_one(text).then(|| web_page::visible_text(text, limits)).transpose()?;
    let limits = limits.less(page.as_ref().map_or(0, String::capacity) as u128);
    let mut draft = Draft::new(&limits);
    let whole = Text::new(page.as_deref().unwrap_or(text));
    let Some((parse, part, following)) = find(whole, page.is_none()) else {
        return Err(match whole.into_iter().find(Line::is_data) {
            _ if page.is_some() => Error::input("this is a web page (HTML) with no pattern in it"),
            Some(line) => whole.fault(line.text, "no pattern in any format that torlife knows"),
            None => Error::input("no pattern here, only comments"),
        });
    };
    parse(part, &mut draft)?;
    if following.is_some_and(|following| find(following, false).is_some()) {
        draft.warn_of_second_pattern();
    }
    if page.is_some() {
        draft.warn(WarningKind::Assumed, "the pattern was taken from a web page");
    }
    Ok(draft.finish())
}

/// The parser for the first pattern, the part of the text to give it, and what follows that part.
/// A pattern that no header or fence marks out is taken only if `bare` allows it.
fn find(whole: Text<'_>, bare: bool) -> Option<(Parse, Text<'_>, Option<Text<'_>>)> {
    let mut lines = whole;
    loop {
        let unread = lines;
        let Some(line) = lines.next() else { break };
        if let Some((inside, following)) = fenced(line, unread) {
            if let Some(parse) = inside
                .into_iter()
                .find_map(|line| marked(line, inside))
                .or_else(|| unmarked(inside))
            {
                return Some((parse, inside, Some(following)));
            }
            lines = following;
        } else if let Some(parse) = marked(line, unread) {
            let keeps_prose = bare && !line.is_comment() && after("[M2]", line.text).is_none();
            let only_comments_before = !whole.up_to(line.text).any(|line| line.is_data());
            return Some((
                parse,
                if keeps_prose || only_comments_before {
                    whole
                } else {
                    with_comments(whole, line)
                },
                None,
            ));
        }
    }
    unmarked(whole).filter(|_| bare).map(|parse| (parse, whole, None))
}

/// The text from `line` on, with the `#` lines that lead up to it.
fn with_comments<'a>(whole: Text<'a>, line: Line<'a>) -> Text<'a> {
    let last_prose = whole.up_to(line.text).filter(Line::is_data).last();
    last_prose.map_or(whole, |prose| whole.starting_at(&prose.text[prose.text.len()..]))
}

/// The parser that a line such as a header calls for. `text` has that line in it.
fn marked(line: Line<'_>, mut text: Text<'_>) -> Option<Parse> {
    let starts_with = |prefix| after(prefix, line.text).is_some();
    if starts_with("[M2]") {
        Some(macrocell::read)
    } else if starts_with("#MCell") {
        Some(mcell::read)
    } else if starts_with("#Life 1.0") {
        let holds_rle = text.find(Line::is_data).is_some_and(|line| header::find(line).is_some());
        Some(if holds_rle { rle::read } else { life::read })
    } else {
        header::find(line).map(|_| rle::read as Parse)
    }
}

/// The parser for a text that is nothing but a pattern with no header.
fn unmarked(mut text: Text<'_>) -> Option<Parse> {
    let all = text;
    let first = text.find(Line::is_data)?.text;
    let is_block_start =
        |line: Line<'_>| matches!(line.text.split(is_space).next(), Some("#P" | "#D" | "#R"));
    if only_coordinates(first).is_some() && !first.contains(',') {
        Some(life::read)
    } else if apgcode::is_apgcode(first) {
        Some(apgcode::read)
    } else if rle::is_bare_body(all) {
        Some(rle::read)
    } else if !first.chars().all(|symbol| plaintext::is_cell(symbol) || is_space(symbol)) {
        None
    } else if all.into_iter().any(is_block_start) {
        Some(life::read)
    } else {
        Some(plaintext::read)
    }
}

/// If `line` opens a forum or Markdown code block: what is inside, and what follows.
fn fenced<'a>(line: Line<'a>, text: Text<'a>) -> Option<(Text<'a>, Text<'a>)> {
    let (start, closing) = if line.is_comment() {
        return None;
    } else if line.text.starts_with('`') || line.text.starts_with("~~~") {
        let rest = line.text.trim_start_matches(['`', '~']);
        let names_language =
            rest.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == ' ');
        (
            if names_language { &rest[rest.len()..] } else { rest },
            &line.text[..line.text.len() - rest.len()],
        )
    } else {
        let tag =
            line.text.match_indices('[').find_map(|(at, _)| after("[code", &line.text[at..]))?;
        (tag.split_once(']')?.1, "[/code]")
    };
    let mut inside = text.starting_at(start);
    if start.is_empty() {
        inside.next();
    }
    let closes = |line: Line<'a>| {
        let candidates = line.text.match_indices(&closing[..1]).map(|(at, _)| &line.text[at..]);
        candidates
            .into_iter()
            .find(|rest| after(closing, rest).is_some())
            .filter(|_| !line.text.starts_with('#'))
    };
    let end = inside.into_iter().find_map(closes);
    let nothing = &inside.rest[inside.rest.len()..];
    Some((
        inside.up_to(end.unwrap_or(nothing)),
        inside.starting_at(end.map_or(nothing, |end| &end[closing.len()..])),
    ))
}
