//! Finding the pattern in a text, and telling its format by content.
//!
//! Each format says whether a text is its own, and the first that does reads it. This file has only
//! the order in which they are asked.

use super::Format::{self, *};
use super::draft::{Draft, Found, Options};
use super::fence::fenced;
use super::table::{coordinates, json, matrix};
use super::text::{Line, Text, is_space};
use super::{apgcode, dblife, foreign, lexicon, life, macrocell, mcell, plaintext, rle};
use super::{two_symbols, web_page, xlife};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::warning::WarningKind;

type Parse = for<'a> fn(Text<'a>, &mut Draft<'_>) -> Result<()>;
type Parser = (Format, Parse);

/// Whether a line, with which the text starts, is a format's header.
type IsHeader = for<'a> fn(Line<'a>, Text<'a>) -> bool;
type IsOwn = for<'a> fn(Text<'a>) -> bool;

/// Formats that a header marks out, even among prose.
const MARKED: [(IsHeader, Parser); 6] = [
    (macrocell::is_header, (Macrocell, macrocell::read)),
    (mcell::is_header, (Mcell, mcell::read)),
    (rle::is_header, (Rle, rle::read)),
    (xlife::is_header, (Xlife, xlife::read)),
    (life::is_105_header, (Life105, life::read)),
    (life::is_header, (Life106, life::read)),
];

/// Formats that must be all there is. Those that would take the most come last.
const UNMARKED: [(IsOwn, Parser); 13] = [
    (apgcode::is_own, (Apgcode, apgcode::read)),
    (lexicon::is_own, (Plaintext, lexicon::read)),
    (xlife::is_own, (Xlife, xlife::read)),
    (life::has_blocks, (Life105, life::read)),
    (json::has_coordinates, (Coordinates, json::read_coordinates)),
    (json::is_own, (Matrix, json::read_matrix)),
    (coordinates::is_own, (Coordinates, coordinates::read)),
    (matrix::is_own, (Matrix, matrix::read)),
    (two_symbols::is_own, (Plaintext, two_symbols::read)),
    (life::has_coordinates, (Life106, life::read)),
    (dblife::is_own, (Dblife, dblife::read)),
    (rle::is_bare_body, (Rle, rle::read)),
    (plaintext::is_own, (Plaintext, plaintext::read)),
];

pub(super) fn read(text: &str, options: Options, limits: &Limits) -> Result<Found> {
    if text.chars().all(is_space) {
        return Err(Error::input("the input is empty"));
    }
    let page = web_page::is_one(text).then(|| web_page::visible_text(text, limits)).transpose()?;
    let limits = limits.less(page.as_ref().map_or(0, String::capacity) as u128);
    let whole = Text::new(page.as_deref().unwrap_or(text));
    foreign::check_text(whole)?;
    let has_states = || options.states > 2 && matrix::holds_only(options.states, whole);
    let stated = options.format.or_else(|| has_states().then_some(Matrix));
    let Some(((format, parse), part, following)) = find(whole, stated, page.is_none()) else {
        if let Some(stated) = options.format {
            return Err(Error::input(format!("this is not {stated}")));
        }
        return Err(match whole.into_iter().find(Line::is_data) {
            _ if page.is_some() => Error::input("this is a web page (HTML) with no pattern in it"),
            Some(line) if is_title(line, whole) => {
                whole.fault(line.text, "this is not part of the pattern below; put # before it")
            }
            Some(line) => whole.fault(line.text, "no pattern in any format that torlife knows"),
            None => Error::input("no pattern here, only comments"),
        });
    };
    let mut draft = Draft::with_options(options, &limits);
    parse(part, &mut draft)?;
    if following.is_some_and(|following| find(following, None, false).is_some()) {
        draft.warn_of_second_pattern();
    }
    if page.is_some() {
        draft.warn(WarningKind::Assumed, "the pattern was taken from a web page");
    }
    Ok(draft.finish(format))
}

/// Whether there would be a pattern without `line` and perhaps a few more.
fn is_title<'a>(line: Line<'a>, whole: Text<'a>) -> bool {
    let later = whole.starting_at(line.text).filter(Line::is_data).skip(1).take(3);
    later.map(|line| whole.starting_at(line.text)).any(|rest| {
        let has_rows = rest.filter(Line::is_data).nth(1).is_some();
        has_rows && unmarked(rest, None).is_some()
    })
}

/// The parser for the first pattern, the part of the text to give it, and what follows that part.
/// A pattern that no header or fence marks out is taken only if `bare` allows it.
fn find(
    whole: Text<'_>,
    stated: Option<Format>,
    bare: bool,
) -> Option<(Parser, Text<'_>, Option<Text<'_>>)> {
    let mut lines = whole;
    loop {
        let unread = lines;
        let Some(line) = lines.next() else { break };
        if let Some((inside, following)) = fenced(line, unread) {
            let by_header = inside.into_iter().find_map(|line| marked(line, inside, stated));
            if let Some(parser) = by_header.or_else(|| unmarked(inside, stated)) {
                return Some((parser, inside, Some(following)));
            }
            lines = following;
        } else if let Some(parser) = marked(line, unread, stated) {
            let keeps_prose = bare && !line.is_comment() && parser.0 != Macrocell;
            let part = if keeps_prose { whole } else { with_comments(whole, line) };
            return Some((parser, part, None));
        }
    }
    unmarked(whole, stated).filter(|_| bare).map(|parser| (parser, whole, None))
}

/// The text from `line` on, with the `#` lines that lead up to it.
fn with_comments<'a>(whole: Text<'a>, line: Line<'a>) -> Text<'a> {
    let last_prose = whole.up_to(line.text).filter(Line::is_data).last();
    last_prose.map_or(whole, |prose| whole.starting_at(&prose.text[prose.text.len()..]))
}

fn among<Test>(
    formats: impl IntoIterator<Item = (Test, Parser)>,
    stated: Option<Format>,
) -> impl Iterator<Item = (Test, Parser)> {
    formats.into_iter().filter(move |(_, (format, _))| stated.is_none_or(|only| only == *format))
}

fn marked<'a>(line: Line<'a>, text: Text<'a>, stated: Option<Format>) -> Option<Parser> {
    among(MARKED, stated).find(|(is_header, _)| is_header(line, text)).map(|(_, parser)| parser)
}

/// A format that was stated is tried even on a text that it would not claim.
fn unmarked(text: Text<'_>, stated: Option<Format>) -> Option<Parser> {
    let claimant = among(UNMARKED, stated).find(|(is_own, _)| is_own(text));
    claimant.map(|(_, parser)| parser).or_else(|| {
        let all = MARKED.map(|row| row.1).into_iter().chain(UNMARKED.map(|row| row.1));
        all.rev().find(|(format, _)| stated == Some(*format))
    })
}
