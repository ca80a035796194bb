//! Finding the pattern in a text, and detecting its format from the content.
//!
//! Each format's module has a test of whether a text is in that format. This file sets the order of
//! the tests, and the first format that passes reads the text. Headers and code blocks are looked
//! for first, anywhere in the text. Failing those, the whole text must be a pattern.

use super::Format::{self, *};
use super::draft::{Draft, Found, Options};
use super::fence::code_block;
use super::foreign::no_pattern;
use super::table::{coordinates, json, matrix};
use super::text::{Line, Text, is_space};
use super::{apgcode, dblife, foreign, lexicon, life, macrocell, mcell, plaintext, rle};
use super::{rule_file, sss, two_symbols, web_page, xlife};
use crate::error::Result;
use crate::limits::Limits;
use crate::warning::WarningKind;

/// A format's `read` function, which adds the pattern in a text to a draft.
type Parse = for<'a> fn(Text<'a>, &mut Draft<'_>) -> Result<()>;
/// A format, and the function that reads it.
type Parser = (Format, Parse);

/// Tests whether a line is a format's header. The second argument is the text that contains the
/// line: all of a code block, or otherwise the text from that line on.
type IsHeader = for<'a> fn(Line<'a>, Text<'a>) -> bool;
/// Tests whether a whole text is in a format.
type Recognises = for<'a> fn(Text<'a>) -> bool;

/// The formats that can be recognised by a header line, even in the middle of prose.
const WITH_HEADER: [(IsHeader, Parser); 6] = [
    (macrocell::is_header, (Macrocell, macrocell::read)),
    (mcell::is_header, (Mcell, mcell::read)),
    (rle::is_header, (Rle, rle::read)),
    (xlife::is_header, (Xlife, xlife::read)),
    (life::is_105_header, (Life105, life::read)),
    (life::is_header, (Life106, life::read)),
];

/// The formats that can be recognised without a header, provided that the text holds nothing else.
/// The most permissive tests come last.
const WITHOUT_HEADER: [(Recognises, Parser); 15] = [
    (apgcode::recognises, (Apgcode, apgcode::read)),
    (sss::recognises, (Rle, sss::read)),
    (lexicon::recognises, (Plaintext, lexicon::read)),
    (xlife::recognises, (Xlife, xlife::read)),
    (life::has_blocks, (Life105, life::read)),
    // Only parsing shows which of these two a JSON object is, so its reader tells the draft.
    (json::recognises, (Coordinates, json::read)),
    (json::recognises, (Matrix, json::read)),
    (coordinates::recognises, (Coordinates, coordinates::read)),
    (matrix::recognises, (Matrix, matrix::read)),
    (two_symbols::recognises, (Plaintext, two_symbols::read)),
    (life::has_coordinates, (Life106, life::read)),
    (dblife::recognises, (Dblife, dblife::read)),
    (rle::is_bare_body, (Rle, rle::read)),
    (plaintext::recognises, (Plaintext, read_plaintext)),
    (rle::is_bare_body_with_states, (Rle, rle::read)),
];

/// Finds and reads the first pattern in `text`, which may be a pattern file, a forum post or a web
/// page.
pub(super) fn read(text: &str, options: Options, limits: &Limits) -> Result<Found> {
    if text.chars().all(is_space) {
        return Err(no_pattern("the input is empty"));
    }
    let page = web_page::is_html(text).then(|| web_page::visible_text(text, limits)).transpose()?;
    let limits = limits.less(page.as_ref().map_or(0, String::capacity) as u128);
    let (text, rule_files) = rule_file::take_out(page.as_deref().unwrap_or(text), &limits)?;
    let whole = Text::new(&text).cancelled_by(&limits);
    if !rule_files.is_empty() && find(whole, options.format, false).is_none() {
        return Err(no_pattern("this is a rule table with no pattern"));
    }
    foreign::refuse_non_pattern(whole)?;
    let has_states = || options.states.is_some_and(|states| matrix::holds_only(states, whole));
    let stated = options.format.or_else(|| has_states().then_some(Matrix));
    let Some(((format, parse), part, following)) = find(whole, stated, page.is_none()) else {
        if let Some(stated) = options.format {
            return Err(no_pattern(format!("this is not {stated}")));
        }
        return Err(match whole.into_iter().find(Line::is_data) {
            _ if page.is_some() => no_pattern("this is a web page (HTML) with no pattern in it"),
            Some(line) if is_title(line, whole) => {
                whole.fault(line.text, "this is not part of the pattern below; put # before it")
            }
            Some(line) => {
                whole.locate(line.text, no_pattern("no pattern in any format that torlife knows"))
            }
            None => no_pattern("no pattern here, only comments"),
        });
    };
    let mut draft = Draft::with_options(options, &limits);
    draft.rule_files = rule_files;
    let is_all_read = page.is_none() && part.rest.len() == whole.rest.len();
    draft.left_out = (!is_all_read).then_some("the text round the pattern");
    parse(part, &mut draft)?;
    limits.check_cancel()?;
    if following.is_some_and(|following| find(following, None, false).is_some()) {
        draft.warn_of_second_pattern();
    }
    if page.is_some() {
        draft.warn(WarningKind::Assumed, "the pattern was taken from a web page");
    }
    draft.finish(format)
}

/// Whether `text` may hold several patterns, one after another. It cannot if it starts as a format
/// that runs to the end of its file, such as a matrix.
pub(super) fn may_be_collection(text: &str) -> bool {
    let text = Text::new(text);
    match find(text, None, true) {
        Some(((Plaintext, _), _, None)) => !two_symbols::recognises(text),
        Some(((format, _), _, None)) => matches!(format, Rle | Apgcode),
        _ => true,
    }
}

/// Reads plaintext. The `invert` option, which swaps live and dead cells, applies only if the
/// caller also chose the format, since plaintext's own symbols say which cells are alive. The text
/// then goes to [`two_symbols`], the reader of any grid that is drawn with two characters.
fn read_plaintext(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    if draft.options.invert && two_symbols::could_read(text) {
        if draft.options.format.is_some() {
            return two_symbols::read(text, draft);
        }
        draft.warn_of_rival("plaintext says which cells live, so it was not inverted", Plaintext);
    }
    plaintext::read(text, draft)
}

/// Whether `line` seems to be a title above a pattern: that is, whether the text is a pattern once
/// this line, and at most two more data lines, are removed.
fn is_title<'a>(line: Line<'a>, whole: Text<'a>) -> bool {
    let later = whole.starting_at(line.text).filter(Line::is_data).skip(1).take(3);
    later.map(|line| whole.starting_at(line.text)).any(|rest| {
        let has_rows = rest.filter(Line::is_data).nth(1).is_some();
        has_rows && parser_by_content(rest, None).is_some()
    })
}

/// Locates the first pattern in `whole`. Returns its parser, the part of the text to parse, and, if
/// that part is a code block, the text after the block.
///
/// `stated` restricts the search to one format. `is_plain_text` is false for text such as a web
/// page's. The pattern must then have a header or be in a code block, and the prose above a header
/// is not kept as comments.
fn find(
    whole: Text<'_>,
    stated: Option<Format>,
    is_plain_text: bool,
) -> Option<(Parser, Text<'_>, Option<Text<'_>>)> {
    let mut lines = whole;
    loop {
        let unread = lines;
        let Some(line) = lines.next() else { break };
        if let Some((inside, following)) = code_block(line, unread) {
            let by_header =
                inside.into_iter().find_map(|line| parser_by_header(line, inside, stated));
            if let Some(parser) = by_header.or_else(|| parser_by_content(inside, stated)) {
                return Some((parser, inside, Some(following)));
            }
            lines = following;
        } else if let Some(parser) = parser_by_header(line, unread, stated) {
            let keeps_prose = is_plain_text && !line.is_comment() && parser.0 != Macrocell;
            let part = if keeps_prose { whole } else { with_comments(whole, line) };
            return Some((parser, part, None));
        }
    }
    parser_by_content(whole, stated).filter(|_| is_plain_text).map(|parser| (parser, whole, None))
}

/// The text from `line` on, together with the comment lines just above it.
fn with_comments<'a>(whole: Text<'a>, line: Line<'a>) -> Text<'a> {
    let last_prose = whole.up_to(line.text).filter(Line::is_data).last();
    last_prose.map_or(whole, |prose| whole.starting_at(&prose.text[prose.text.len()..]))
}

/// The rows of `formats` that are for the `stated` format, or all of them if none is stated.
fn restrict_to<Test>(
    formats: impl IntoIterator<Item = (Test, Parser)>,
    stated: Option<Format>,
) -> impl Iterator<Item = (Test, Parser)> {
    formats.into_iter().filter(move |(_, (format, _))| stated.is_none_or(|only| only == *format))
}

/// The parser for the format whose header `line` is, if any.
fn parser_by_header<'a>(line: Line<'a>, text: Text<'a>, stated: Option<Format>) -> Option<Parser> {
    restrict_to(WITH_HEADER, stated)
        .find(|(is_header, _)| is_header(line, text))
        .map(|(_, parser)| parser)
}

/// The parser for a text that has no header. If a format was `stated`, its parser is returned even
/// when its test fails, so that the parser can say what is wrong.
fn parser_by_content(text: Text<'_>, stated: Option<Format>) -> Option<Parser> {
    let claimant = restrict_to(WITHOUT_HEADER, stated).find(|(recognises, _)| recognises(text));
    claimant.map(|(_, parser)| parser).or_else(|| {
        let all = WITH_HEADER.map(|row| row.1).into_iter().chain(WITHOUT_HEADER.map(|row| row.1));
        all.rev().find(|(format, _)| stated == Some(*format))
    })
}
