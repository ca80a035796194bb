//! Tables of numbers, as numpy, pandas, R and spreadsheets write them.
//!
//! This file splits a text into rows and fields, and separates the data from a *header* (a first
//! row of column names) and an *index* (a first column of row labels). The data is either a
//! `matrix`, with a field for each cell, or `coordinates`, with a row for each live cell.

mod cell_values;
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
use super::metadata;
use super::text::{Line, Text, after, is_space};
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;
use lists::Lists;

/// One row of a table, not yet split into fields.
#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a str,
    /// The character between fields, or `None` if any run of white space and commas separates them.
    separator: Option<char>,
}

impl<'a> Row<'a> {
    /// The row's fields, without padding or double quotes. Empty fields at the end are dropped.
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

    /// The number of fields in the row.
    fn width(self) -> usize {
        self.fields().count()
    }
}

/// An iterator over the remaining rows of a table.
#[derive(Clone, Copy)]
enum Rows<'a> {
    /// A row on each line, as in CSV.
    Lines { lines: Text<'a>, separator: Option<char> },
    /// A row in each pair of brackets, as in JSON.
    Lists(Lists<'a>),
}

impl<'a> Rows<'a> {
    /// The rows of `text`, whose layout and separator are detected from the first line of data.
    /// `None` if there is no such line.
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

    /// Checks what follows the last row. Call this after iterating over all the rows.
    fn finish(self) -> Result<()> {
        match self {
            Self::Lists(lists) => lists.finish(),
            Self::Lines { .. } => Ok(()),
        }
    }
}

/// Reads the comments in a table's `text` into the draft. Call this before reading the rows, since
/// a comment may state the rule, which decides what a cell may hold.
fn read_comments(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    text.filter(Line::is_comment).try_for_each(|line| metadata::read_comment_line(draft, line.text))
}

/// The error values of spreadsheets. A line that starts with one is a row, despite its `#`.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// Whether a line is a row of the table: not a comment, and not empty or only separators.
fn is_table_row(line: &Line<'_>) -> bool {
    match line.is_comment() {
        true => SPREADSHEET_ERRORS.iter().any(|error| line.text.starts_with(error)),
        false => line.text.contains(|symbol| !matches!(symbol, ',' | ';')),
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Lines { lines, separator } => {
                Some(Ok(Row { text: lines.find(is_table_row)?.text, separator: *separator }))
            }
            Self::Lists(lists) => lists.next().map(|row| Ok(Row { text: row?, separator: None })),
        }
    }
}

/// What the first few rows show about a table's layout, and where its data starts.
struct Layout<'a> {
    /// The row of column names or numbers, if there is one.
    header: Option<Row<'a>>,
    /// Whether each row starts with its own number or label, as pandas and R write it.
    has_index: bool,
    /// The first three rows of data, or all of them if there are fewer.
    sample: Vec<Row<'a>>,
    /// All the rows of data, the sample included.
    data: Rows<'a>,
}

impl<'a> Layout<'a> {
    /// Detects the layout of a table whose cells have two states. `None` if `text` has no data.
    fn of(text: Text<'a>) -> Option<Self> {
        Self::with_states(2, text)
    }

    /// Detects the layout of a table whose cells may have `states` states. The number matters
    /// because, with more than two, a row such as `0,1,2` may be cells rather than column numbers.
    fn with_states(states: u16, text: Text<'a>) -> Option<Self> {
        let all = Rows::of(text)?;
        let mut below = all;
        let Some(Ok(first)) = below.next() else {
            return Some(Self { header: None, has_index: false, sample: Vec::new(), data: all });
        };
        let sample_of = |rows: Rows<'a>| Vec::from_iter(rows.take(3).map_while(Result::ok));
        // R's header has no field above the index, so it is one field shorter than the rows.
        let is_short = sample_of(below).first().is_some_and(|row| row.width() == first.width() + 1);
        let width = first.width();
        let is_lines = matches!(all, Rows::Lines { .. });
        let has_names = first.fields().all(|field| number(field).is_none());
        // Look for a label above the index, followed by column numbers. Unless the label is empty,
        // the numbers must reach 2, or this could be a row of cells with one bad field. A part that
        // was cut from a larger table keeps its numbers, which may start anywhere.
        let has_corner = first.fields().next().is_some_and(|corner| match corner {
            "" => !is_short && are_consecutive(first.fields().skip(1)),
            _ => number(corner).is_none() && width > 3 && counts_up(first.fields().skip(1)),
        });
        let is_header = has_names
            || has_corner
            || is_lines && counts_up(first.fields()) && (width > states.into() || is_short)
            || is_lines && is_short && width > 2 && are_consecutive(first.fields());
        let data = if is_header { below } else { all };
        let sample = sample_of(data);
        let starts = sample.iter().filter_map(|row| row.fields().next());
        let has_index = is_header
            && (is_short || has_corner || first.fields().next().is_some_and(names_index))
            || is_lines && states == 2 && width > 2 && sample.len() == 3 && counts_up(starts);
        Some(Self { header: is_header.then_some(first), has_index, sample, data })
    }

    /// The first row, if it was taken for data but is `0,1,...`, which is also the header that pandas
    /// writes for unnamed columns.
    fn doubtful_header(&self) -> Option<&'a str> {
        let first = self.sample.first().filter(|_| self.header.is_none())?;
        let is_numbering = first.fields().zip(0u32..).all(|(field, at)| field.parse() == Ok(at));
        (is_numbering && first.separator.is_some() && first.width() > 1).then_some(first.text)
    }

    /// The number of columns, not counting the index. `None` unless the sample is mostly numbers.
    fn width_of_numbers(&self) -> Option<usize> {
        let values = |row: &Row<'a>| row.fields().skip(self.has_index.into());
        let fields = self.sample.iter().flat_map(|row| values(row).take(8));
        let votes: i32 = fields.map(|field| if number(field).is_some() { 1 } else { -1 }).sum();
        self.sample.first().filter(|_| votes > 0).map(|first| values(first).count())
    }
}

/// Whether a column with this name in the header holds the rows' numbers or labels.
fn names_index(name: &str) -> bool {
    ["", "id", "index", "unnamed: 0"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether `fields` are consecutive numbers that start from 0 or 1.
fn counts_up<'a>(fields: impl Iterator<Item = &'a str>) -> bool {
    let mut fields = fields.peekable();
    matches!(fields.peek().copied().and_then(number), Some(0.0 | 1.0)) && are_consecutive(fields)
}

/// Whether `fields` are one or more whole numbers, each 1 more than the last.
fn are_consecutive<'a>(mut fields: impl Iterator<Item = &'a str>) -> bool {
    let first = fields.next().and_then(number).filter(|first| first.fract() == 0.0);
    let Some(first) = first else { return false };
    fields.zip(1..).all(|(field, count)| number(field) == Some(first + f64::from(count)))
}

/// Parses a number or a boolean, as Python, R or a spreadsheet prints it. A field such as `01` is
/// refused, since it is more likely two cells with no separator.
#[inline]
fn number(field: &str) -> Option<f64> {
    match field.as_bytes() {
        &[digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        [b'0', b'0'..=b'9', ..] => None,
        // A shortcut for the default format of numpy's `savetxt`, which is slow to parse in full.
        &[digit @ b'0'..=b'9', ref rest @ ..] if rest == b".000000000000000000e+00" => {
            Some((digit - b'0').into())
        }
        _ => match strip_numpy_wrapper(field) {
            field if field.eq_ignore_ascii_case("true") => Some(1.0),
            field if field.eq_ignore_ascii_case("false") => Some(0.0),
            field => field.parse().or_else(|_| field.replacen(',', ".", 1).parse()).ok(),
        },
    }
}

/// The plain value in a field such as `np.int64(3)` or `np.True_`, which is how numpy's scalars
/// print in a list. Any other field is returned unchanged.
fn strip_numpy_wrapper(field: &str) -> &str {
    let Some(call) = field.strip_prefix("np.") else { return field };
    call.split_once('(').map_or(call, |(_, argument)| argument).trim_end_matches([')', '_'])
}

/// `value` as a cell's state, or `None` unless it is a whole number from 0 to `states - 1`.
#[inline]
fn state(value: f64, states: u16) -> Option<u8> {
    Some(value as u8).filter(|&state| f64::from(state) == value && u16::from(state) < states)
}

/// `value` as an integer, if it is whole and below 2^53, where floats are still exact.
fn exactly_whole(value: f64) -> Option<i128> {
    (value.fract() == 0.0 && value.abs() < 2f64.powi(53)).then_some(value as i128)
}

/// Describes the values that a cell may have under a rule with `states` states, for an error.
fn possible_states(states: u16) -> String {
    if states == 2 { "0 or 1".into() } else { format!("states from 0 to {}", states - 1) }
}

/// The error for a `field` of `text` that is not what was `expected`.
fn bad_field(field: &str, expected: &str, text: Text<'_>) -> Error {
    match field {
        "..." | ".." => text.fault(field, "the table was shortened for display; save it to a file"),
        "" => text.fault(field, format!("this field is empty; expected {expected}")),
        _ => text.fault(field, format!("expected {expected}, not '{}'", excerpt(field))),
    }
}
