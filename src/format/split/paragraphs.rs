//! Finding the patterns in a text that has no header and no mark of a code block, such as rows of
//! plaintext or of a matrix, which may have prose round them.
//!
//! The text is cut into *paragraphs*: lines of data that follow each other, with the comments above
//! them. Each is a pattern if some format recognises it. But two that have only an empty line or a
//! comment between them may as well be the rows of one pattern. Such a *gap* is where splitting is
//! the user's choice.

use std::ops::Range;

use nom::Offset;

use super::line_kind::LineKind;
use crate::format::draft::Draft;
use crate::format::text::{Line, Text};
use crate::format::{Format, detect, lexicon, plaintext, two_symbols};
use crate::support::error::ErrorKind;
use crate::support::limits::Limits;

/// A pattern within a text.
pub(super) struct Span {
    pub range: Range<usize>,
    /// The number of gaps at which the pattern could have been cut in two, and was not.
    pub gaps: u64,
    /// Whether it is one line with no comment and no brackets.
    is_bare_row: bool,
}

struct Paragraph {
    /// The lines of data, and any comments above them.
    range: Range<usize>,
    has_comments: bool,
    /// Whether this paragraph is clearly separate from the one above: it has a title, or comments
    /// below an empty line, or it is a whole list in brackets.
    stands_apart: bool,
    rows: usize,
    /// Whether the rows are mostly the cells of plaintext.
    is_drawn: bool,
}

/// The patterns in `text`, in order.
///
/// `is_alone` means that `text` is a whole file or code block, so all of it is meant as patterns.
/// Otherwise `text` lies between patterns or code blocks, where prose is expected.
pub(super) fn patterns(
    text: &str,
    is_alone: bool,
    splits_at_gaps: bool,
    limits: &Limits,
) -> Vec<Span> {
    use Format::*;
    let format_of = |range: &Range<usize>| detect::by_content(Text::new(&text[range.clone()]));
    let whole = Span { range: 0..text.len(), gaps: 0, is_bare_row: false };
    let format = is_alone.then(|| format_of(&whole.range)).flatten();
    let has_rows = |format| matches!(format, Plaintext | Matrix | Coordinates | Life106);
    if format.is_some_and(|format| !has_rows(format) || lexicon::recognises(Text::new(text))) {
        return vec![whole];
    }
    // Rows of plaintext are also cut from any prose that touches them.
    let cut_from_prose = |paragraph: Paragraph| {
        let is_other_format = format_of(&paragraph.range).is_some_and(|format| format != Plaintext);
        if is_other_format || two_symbols::could_read(Text::new(&text[paragraph.range.clone()])) {
            return vec![paragraph];
        }
        let mut pieces = paragraphs(text, paragraph.range, true);
        pieces.iter_mut().take(1).for_each(|first| first.stands_apart = paragraph.stands_apart);
        pieces
    };
    let mut found =
        Vec::from_iter(paragraphs(text, 0..text.len(), false).into_iter().flat_map(cut_from_prose));
    let count = found.len();
    found.retain(|paragraph| match format_of(&paragraph.range) {
        None => is_alone && paragraph.is_drawn && paragraph.rows > 1,
        // Prose with a few numbers in it can look like a table, until it is read as one.
        Some(format) if format != Plaintext && !is_alone => {
            let read =
                detect::read(Text::new(&text[paragraph.range.clone()]), &mut Draft::new(limits));
            read.err()
                .is_none_or(|error| error.kind() != ErrorKind::Input || error.remedy().is_some())
        }
        Some(_) => true,
    });
    let mut spans = spans(&found, text, splits_at_gaps);
    if found.len() < count || !is_alone {
        // Prose has lines such as `...` and `* * *`, so there a pattern needs more than one row.
        spans.retain(|span| !span.is_bare_row);
    }
    let is_row = |paragraph: &Paragraph| paragraph.rows == 1 && !paragraph.stands_apart;
    let is_double_spaced = format != Some(Plaintext) && found.iter().all(is_row);
    match spans {
        // In a text that is meant as one pattern, what is left over is for its parser to refuse.
        spans if format.is_some() && (spans.len() < 2 || is_double_spaced) => {
            let gaps = spans.first().filter(|_| !is_double_spaced).map_or(0, |only| only.gaps);
            vec![Span { gaps, ..whole }]
        }
        spans => spans,
    }
}

/// Whether `text` has more than one paragraph. If it `separates_prose`, that is cut from the rows that it touches.
pub(super) fn has_several(text: &str, separates_prose: bool) -> bool {
    paragraphs(text, 0..text.len(), separates_prose).len() > 1
}

/// Makes a span of each paragraph of `text`, but joins those that only a gap separates, unless it
/// `splits_at_gaps`. Empty lines in plaintext that has comments above it are always its rows.
fn spans(paragraphs: &[Paragraph], text: &str, splits_at_gaps: bool) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut is_commented = false;
    for paragraph in paragraphs {
        let is_empty_row = is_commented && paragraph.is_drawn && !paragraph.has_comments;
        let joins = |last: &&mut Span| {
            let mut between = Text::new(&text[last.range.end..paragraph.range.start]);
            (is_empty_row || !splits_at_gaps)
                && !paragraph.stands_apart
                && between.all(|line| line.text.is_empty())
        };
        if let Some(last) = spans.last_mut().filter(joins) {
            (last.range.end, last.is_bare_row) = (paragraph.range.end, false);
            last.gaps += u64::from(!is_empty_row);
            is_commented = is_empty_row || paragraph.has_comments;
        } else {
            let is_bare_row =
                paragraph.rows == 1 && !paragraph.has_comments && !paragraph.stands_apart;
            spans.push(Span { range: paragraph.range.clone(), gaps: 0, is_bare_row });
            is_commented = paragraph.has_comments;
        }
    }
    spans
}

/// The paragraphs within `range` of `text`. If it `separates_prose`, a paragraph also ends where
/// rows of plaintext start or stop.
fn paragraphs(text: &str, range: Range<usize>, separates_prose: bool) -> Vec<Paragraph> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut lines = Text::new(&text[range]);
    let (mut first_comment, mut is_open, mut stands_apart) = (None, false, false);
    loop {
        let unread = lines;
        let Some(line) = lines.next() else { return paragraphs };
        let (start, mut end) = (text.offset(unread.rest), text.offset(lines.rest));
        let goes_on = |last: &&mut Paragraph| {
            is_open && (!separates_prose || last.is_drawn == is_drawn(line))
        };
        if line.text.is_empty() {
            is_open = false;
        } else if two_symbols::is_comment_line(&line) {
            stands_apart |= LineKind::of(line) == LineKind::Title
                || first_comment.is_none() && !is_open && !paragraphs.is_empty();
            (first_comment, is_open) = (first_comment.or(Some(start)), false);
        } else if let Some(last) = paragraphs.last_mut().filter(goes_on) {
            (last.range.end, last.rows) = (end, last.rows + 1);
        } else {
            let list = after_nested_list(unread);
            lines = list.inspect(|rest| end = text.offset(rest.rest)).unwrap_or(lines);
            is_open = list.is_none();
            paragraphs.push(Paragraph {
                has_comments: first_comment.is_some(),
                range: first_comment.take().unwrap_or(start)..end,
                stands_apart: std::mem::take(&mut stands_apart) || list.is_some(),
                rows: 1,
                is_drawn: is_drawn(line),
            });
        }
    }
}

/// If the first line of `text` opens a JSON object or a list of lists, the lines after those that
/// it takes up.
fn after_nested_list(mut text: Text<'_>) -> Option<Text<'_>> {
    let first = text.first_data()?;
    if !first.contains(['[', '{']) || !first.starts_with(['[', '{']) && !first.contains('=') {
        return None;
    }
    let (mut depth, mut deepest) = (0, 0);
    text.find(|line| {
        for symbol in line.text.bytes() {
            depth += i64::from(b"[{(".contains(&symbol)) - i64::from(b"]})".contains(&symbol));
            deepest = deepest.max(depth);
        }
        depth <= 0
    });
    (deepest > 1 || depth > 0).then_some(text)
}

/// Whether `line` is mostly cells, as a row of plaintext is even if it has a typing slip.
fn is_drawn(line: Line<'_>) -> bool {
    let symbols = line.text.chars().filter(|symbol| !symbol.is_whitespace());
    symbols.map(|symbol| if plaintext::is_cell(symbol) { 1 } else { -1 }).sum::<i64>() > 0
}
