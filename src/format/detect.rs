//! Detecting the format of one pattern's text from its content.
//!
//! Each format's module has a test of whether a text is in that format. This file sets the order of
//! the tests, and the first format that passes reads the text.

use super::Format::{self, *};
use super::draft::Draft;
use super::table::{coordinates, json, matrix};
use super::text::{Line, Text};
use super::{apgcode, dblife, foreign, header, lexicon, life, macrocell, mcell, plaintext, rle};
use super::{sss, two_symbols, xlife};
use crate::support::error::{Error, ErrorKind, Remedy, Result};

/// A format's `read` function, which adds the pattern in a text to a draft.
type Parse = for<'a> fn(Text<'a>, &mut Draft<'_>) -> Result<()>;
/// A format, and the function that reads it.
type Parser = (Format, Parse);

/// Tests whether a line is a format's header. The second argument is the text from that line on.
type IsHeader = for<'a> fn(Line<'a>, Text<'a>) -> bool;
/// Tests whether a whole text is in a format.
type Recognises = for<'a> fn(Text<'a>) -> bool;

/// The formats that can be recognised by a header line.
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
    // Only parsing shows whether JSON holds coordinates or a matrix, so `json::read` records the
    // format in the draft.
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

/// Reads the one pattern in `text` into the draft, and returns its format.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<Format> {
    let (stated, states) = (draft.options.format, draft.options.states);
    let by_header = text.into_iter().find_map(|line| {
        let from_line = text.starting_at(line.text);
        first_that_passes(WITH_HEADER, stated, |is_header| is_header(line, from_line))
    });
    if let Some((format, parse)) = by_header {
        return parse(text, draft).map(|()| format);
    }
    foreign::refuse_non_pattern(text)?;
    // Under a rule with more states, two columns may be a matrix, and a word such as `AB!` RLE.
    let stated = stated.or_else(|| matrix::holds_only(states?, text).then_some(Matrix));
    let is_rle = || states.is_some() && text.first_data().is_some_and(rle::is_row_of_states);
    let parser = first_that_passes(WITHOUT_HEADER, stated, |recognises| recognises(text));
    // A stated format gets the text even if its test fails, so that it can say what is wrong.
    let parser = parser.or_else(|| {
        let wanted = stated.or_else(|| is_rle().then_some(Rle))?;
        let all = WITH_HEADER.map(|row| row.1).into_iter().chain(WITHOUT_HEADER.map(|row| row.1));
        all.rev().find(|(format, _)| *format == wanted)
    });
    let outcome = match parser {
        Some((format, parse)) => parse(text, draft).map(|()| format),
        None => Err(unrecognised(text, stated)),
    };
    outcome.map_err(|error| match error.kind() {
        ErrorKind::Input => foreign::explanation(text).unwrap_or(error),
        _ => error,
    })
}

/// The format of a `text` that has no header, if any recognises it.
pub(super) fn by_content(text: Text<'_>) -> Option<Format> {
    first_that_passes(WITHOUT_HEADER, None, |recognises| recognises(text)).map(|(format, _)| format)
}

/// The parser of the first of `formats` whose test `passes`, among those for any `stated` format.
fn first_that_passes<Test>(
    formats: impl IntoIterator<Item = (Test, Parser)>,
    stated: Option<Format>,
    passes: impl Fn(Test) -> bool,
) -> Option<Parser> {
    let mut allowed =
        formats.into_iter().filter(|(_, parser)| stated.is_none_or(|only| only == parser.0));
    allowed.find_map(|(test, parser)| passes(test).then_some(parser))
}

/// The error for a `text` that is not in the `stated` format, or else in any.
fn unrecognised(text: Text<'_>, stated: Option<Format>) -> Error {
    match (stated, text.into_iter().find(Line::is_data)) {
        (Some(stated), _) => Error::no_pattern(format!("this is not {stated}")),
        (_, Some(line)) if is_spoilt_header(line) => {
            let odd = line.text.trim_start_matches(|symbol: char| symbol.is_ascii());
            text.unexpected(odd, "a space; if it is one, save the file as UTF-8")
        }
        (_, Some(line)) if is_title(line, text) => {
            text.fault(line.text, "this is not part of the pattern below; put # before it")
        }
        (_, Some(line)) => {
            text.locate(line.text, Error::no_pattern("no pattern in any format that torlife knows"))
        }
        (_, None) => Error::no_pattern("no pattern here, only comments"),
    }
}

/// Whether `line` is an RLE header as far as its first character beyond ASCII. One byte is too little
/// to tell an encoding by, so an old file's only non-breaking space may be read as a letter.
fn is_spoilt_header(line: Line<'_>) -> bool {
    let start = line.text.split_once(|symbol: char| !symbol.is_ascii());
    start.is_some_and(|(text, _)| header::find(Line { text, ..line }).is_some())
}

/// Reads plaintext. The `invert` option, which swaps live and dead cells, applies only if the
/// caller also chose the format, since plaintext's own symbols say which cells are alive. The text
/// then goes to [`two_symbols`], the reader of any grid that is drawn with two characters.
fn read_plaintext(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    if draft.options.invert && two_symbols::could_read(text) {
        if draft.options.format.is_some() {
            return two_symbols::read(text, draft);
        }
        let message = "plaintext says which cells live, so it was not inverted";
        draft.warn_of_guess(message, Remedy::ReadAs(Plaintext.name()));
    }
    plaintext::read(text, draft)
}

/// Whether `line` seems to be a title above a pattern: that is, whether the text is a pattern once
/// this line, and at most two more data lines, are removed.
fn is_title<'a>(line: Line<'a>, whole: Text<'a>) -> bool {
    let later = whole.starting_at(line.text).filter(Line::is_data).skip(1).take(3);
    later.map(|line| whole.starting_at(line.text)).any(|rest| {
        let has_rows = rest.filter(Line::is_data).nth(1).is_some();
        has_rows && by_content(rest).is_some()
    })
}
