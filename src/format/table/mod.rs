//! Tables of numbers, as numpy, pandas and spreadsheets have them.
//!
//! This file cuts a text into rows and fields, and tells a header and an index from the data. The
//! data is a `matrix` with a field for each cell, or `coordinates` with a row for each live one.

pub(super) mod coordinates;
pub(super) mod json;
mod lists;
pub(super) mod matrix;
pub(super) mod npy;
mod write;

use nom::branch::alt;
use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::sequence::delimited;
use nom::{IResult, Parser};

pub(crate) use write::{Punctuation, write_coordinates, write_matrix};

use super::draft::Draft;
use super::text::{Line, Text, after, is_space};
use super::{metadata, two_symbols};
use crate::error::{Error, Result};
use crate::text::excerpt;
use crate::warning::WarningKind;
use lists::Lists;

/// The text of a row, and what is between its fields: `None` for any run of blanks and commas.
#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a str,
    separator: Option<char>,
}

impl<'a> Row<'a> {
    #[inline]
    fn fields(self) -> impl Iterator<Item = &'a str> + Clone {
        let is_break = move |symbol: char| match self.separator {
            Some(separator) => symbol == separator,
            None => symbol == ',' || is_space(symbol),
        };
        let is_padding =
            move |symbol| is_space(symbol) || self.separator.is_none() && symbol == ',';
        let mut rest = self.text.trim_end_matches(|symbol| is_break(symbol) || is_space(symbol));
        std::iter::from_fn(move || {
            let input =
                Some(rest.trim_start_matches(is_padding)).filter(|input| !input.is_empty())?;
            let quoted = delimited(char('"'), take_till(|symbol| symbol == '"'), char('"'));
            let parsed: IResult<&str, &str> = alt((quoted, take_till(is_break))).parse(input);
            let (after, field) = parsed.ok()?;
            rest = after.strip_prefix(is_break).unwrap_or(after);
            Some(field.trim_end_matches(is_space))
        })
    }

    fn width(self) -> usize {
        self.fields().count()
    }
}

/// The rows of a table that are still to come.
#[derive(Clone, Copy)]
enum Rows<'a> {
    Lines { lines: Text<'a>, separator: Option<char> },
    Lists(Lists<'a>),
}

impl<'a> Rows<'a> {
    fn of(mut text: Text<'a>) -> Option<Self> {
        let mut first = text.first_data()?;
        if let Some(lists) = Lists::at(text.starting_at(first)) {
            return Some(Self::Lists(lists));
        }
        // A spreadsheet may name its separator in a line of its own.
        if after("sep=", first).is_some() {
            text = text.starting_at(&first[first.len()..]);
            first = text.first_data()?;
        }
        let separator = [';', ','].into_iter().find(|&separator| first.contains(separator));
        Some(Self::Lines { lines: text, separator })
    }

    /// Takes the comments of the table's `text`, and tells of whatever else is not among the rows.
    fn finish(self, text: Text<'a>, draft: &mut Draft<'_>) -> Result<()> {
        let mut comments = text.filter(Line::is_comment);
        comments.try_for_each(|line| metadata::read_remark(draft, line.text))?;
        match self {
            Self::Lists(lists) => lists.finish(draft),
            Self::Lines { .. } => Ok(()),
        }
    }
}

/// A row that starts with one of these is no comment.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

fn is_filled(line: &Line<'_>) -> bool {
    match line.is_comment() {
        true => SPREADSHEET_ERRORS.iter().any(|error| line.text.starts_with(error)),
        false => line.text.contains(|symbol| !matches!(symbol, ',' | ';')),
    }
}

/// Warns if there are empty lines in the midst of the rows, which may part one frame from the next.
fn warn_of_gaps(text: Text<'_>, draft: &mut Draft<'_>) {
    let body = text.filter(|line| !line.is_comment()).skip_while(|line| !is_filled(line));
    if body.skip_while(is_filled).any(|line| is_filled(&line)) {
        two_symbols::warn_of_empty_lines(draft);
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Lines { lines, separator } => {
                Some(Ok(Row { text: lines.find(is_filled)?.text, separator: *separator }))
            }
            Self::Lists(lists) => lists.next().map(|row| Ok(Row { text: row?, separator: None })),
        }
    }
}

/// The top of a table.
struct Heading<'a> {
    header: Option<Row<'a>>,
    /// Whether each row starts with its own number or label, as pandas and R write it.
    has_index: bool,
    /// The first few rows after the header, and all of those rows.
    sample: Vec<Row<'a>>,
    data: Rows<'a>,
}

impl<'a> Heading<'a> {
    fn of(text: Text<'a>) -> Option<Self> {
        Self::with_states(2, text)
    }

    /// With more states than two, numbers that count up may well be cells.
    fn with_states(states: u16, text: Text<'a>) -> Option<Self> {
        let all = Rows::of(text)?;
        let mut below = all;
        let Some(Ok(first)) = below.next() else {
            return Some(Self { header: None, has_index: false, sample: Vec::new(), data: all });
        };
        let sample_of = |rows: Rows<'a>| Vec::from_iter(rows.take(3).map_while(Result::ok));
        let is_short = sample_of(below).first().is_some_and(|row| row.width() == first.width() + 1);
        let width = first.width();
        let is_lines = matches!(all, Rows::Lines { .. });
        let has_names = first.fields().all(|field| number(field).is_none());
        // Only a 2 tells numbered columns from a first row with something amiss.
        let has_corner = first.fields().next().is_some_and(|corner| {
            number(corner).is_none()
                && (corner.is_empty() || width > 3)
                && counts_up(first.fields().skip(1))
        });
        let is_header = has_names
            || has_corner
            || is_lines && counts_up(first.fields()) && (width > states.into() || is_short);
        let data = if is_header { below } else { all };
        let sample = sample_of(data);
        let starts = sample.iter().filter_map(|row| row.fields().next());
        let has_index = is_header && (is_short || has_corner || first.fields().next() == Some(""))
            || is_lines && states == 2 && width > 2 && sample.len() == 3 && counts_up(starts);
        Some(Self { header: is_header.then_some(first), has_index, sample, data })
    }

    /// pandas heads a few columns with what could as well be their first row.
    fn warn_if_header_is_doubtful(&self, draft: &mut Draft<'_>) {
        let first = self.sample.first().filter(|_| self.header.is_none());
        let is_numbering = |row: &&Row<'_>| {
            let mut fields = row.fields().zip(0u32..);
            row.separator.is_some()
                && row.width() > 1
                && fields.all(|(field, at)| field.parse() == Ok(at))
        };
        if let Some(row) = first.filter(is_numbering) {
            let row = excerpt(&Vec::from_iter(row.fields()).join(","));
            draft.warn(
                WarningKind::Assumed,
                format!("the first row, {row}, was not taken for a header"),
            );
        }
    }

    /// The number of fields after the index, if the sample is mostly numbers.
    fn width_of_numbers(&self) -> Option<usize> {
        let values = |row: &Row<'a>| row.fields().skip(self.has_index.into());
        let fields = self.sample.iter().flat_map(|row| values(row).take(8));
        let votes: i32 = fields.map(|field| if number(field).is_some() { 1 } else { -1 }).sum();
        self.sample.first().filter(|_| votes > 0).map(|first| values(first).count())
    }
}

/// Whether fields go up by one, from 0 or 1.
fn counts_up<'a>(mut fields: impl Iterator<Item = &'a str>) -> bool {
    let Some(first @ (0.0 | 1.0)) = fields.next().and_then(number) else { return false };
    fields.zip(1..).all(|(field, count)| number(field) == Some(first + f64::from(count)))
}

/// A number or a truth value, as Python, R or a spreadsheet prints it. `01` is two cells.
#[inline]
fn number(field: &str) -> Option<f64> {
    match field.as_bytes() {
        &[digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        [b'0', b'0'..=b'9', ..] => None,
        // numpy's default, which is slow to parse in full.
        &[digit @ b'0'..=b'9', ref rest @ ..] if rest == b".000000000000000000e+00" => {
            Some((digit - b'0').into())
        }
        _ => match unwrapped(field) {
            field if field.eq_ignore_ascii_case("true") => Some(1.0),
            field if field.eq_ignore_ascii_case("false") => Some(0.0),
            field => field.parse().or_else(|_| field.replacen(',', ".", 1).parse()).ok(),
        },
    }
}

/// numpy prints the members of a list as `np.int64(3)` and `np.True_`.
fn unwrapped(field: &str) -> &str {
    let Some(call) = field.strip_prefix("np.") else { return field };
    call.split_once('(').map_or(call, |(_, argument)| argument).trim_end_matches([')', '_'])
}

/// The state that a number stands for, if it is one of so many.
#[inline]
fn state(value: f64, states: u16) -> Option<u8> {
    Some(value as u8).filter(|&state| f64::from(state) == value && u16::from(state) < states)
}

/// What a cell may be, for a message.
fn possible_states(states: u16) -> String {
    if states == 2 { "0 or 1".into() } else { format!("states from 0 to {}", states - 1) }
}

fn bad_field(field: &str, expected: &str, text: Text<'_>) -> Error {
    match field {
        "..." | ".." => text.fault(field, "the table was shortened for display; save it to a file"),
        "" => text.fault(field, format!("this field is empty; expected {expected}")),
        _ => text.fault(field, format!("expected {expected}, not '{}'", excerpt(field))),
    }
}
