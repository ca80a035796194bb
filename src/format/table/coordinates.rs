//! A table with a row for each cell: columns named `x` and `y`, or nothing but pairs.

use super::{
    Heading, Row, Rows, bad_field, counts_up, matrix, number, possible_states, state, unwrapped,
};
use crate::error::{Error, Result};
use crate::format::draft::Draft;
use crate::format::life;
use crate::format::text::{Line, Text};
use crate::text::excerpt;
use crate::warning::WarningKind;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    X,
    Y,
    /// Whether the cell is alive.
    State,
    /// Something that tells one pattern from another, and so must be the same in every row.
    Layer,
    Index,
    Other,
}

impl Column {
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "x" | "col" | "column" => Self::X,
            "y" | "row" => Self::Y,
            "state" | "alive" | "live" | "value" | "is_alive" => Self::State,
            "z" | "t" | "time" | "step" | "frame" | "gen" | "generation" => Self::Layer,
            "" | "id" | "index" | "unnamed: 0" => Self::Index,
            _ => Self::Other,
        }
    }
}

/// The names and kinds of the columns, if a header has one `x` and one `y`. numpy writes its header
/// as a comment.
fn named_columns<'a>(heading: &Heading<'a>, text: Text<'a>) -> Option<Vec<(&'a str, Column)>> {
    let comment = || {
        let last = text.take_while(|line| !line.is_data()).filter(Line::is_comment).last()?;
        Some(Row { text: &last.text[1..], separator: None })
    };
    let header = heading.header.or_else(comment).filter(|header| header.text.len() < 1 << 12)?;
    let mut columns = Vec::from_iter(header.fields().map(|name| (name, Column::named(name))));
    let width = heading.sample.first().map_or(columns.len(), |row| row.width());
    if heading.header.is_some() && width == columns.len() + 1 {
        columns.insert(0, ("", Column::Index));
    }
    let count = |kind| columns.iter().filter(|column| column.1 == kind).count();
    let fits =
        heading.header.is_some() || width == columns.len() && heading.width_of_numbers().is_some();
    (fits && count(Column::X) == 1 && count(Column::Y) == 1).then_some(columns)
}

/// Whether there are two columns of numbers, under no names.
fn has_pairs(heading: &Heading<'_>) -> bool {
    let width = 2 + usize::from(heading.has_index);
    heading.width_of_numbers() == Some(2)
        && heading.sample.iter().all(|row| row.width() == width)
        && heading
            .header
            .is_none_or(|header| counts_up(header.fields().filter(|name| !name.is_empty())))
}

pub(in crate::format) fn is_own(text: Text<'_>) -> bool {
    let Some(heading) = Heading::of(text) else { return false };
    let is_of_tuples = matches!(heading.data, Rows::Lists(lists) if lists.is_of_tuples());
    let is_empty_list = is_of_tuples && heading.sample.is_empty() && heading.header.is_none();
    // A header that is only a remark in prose has no numbers below it.
    let has_numbers =
        heading.sample.first().is_none_or(|row| row.fields().any(|field| number(field).is_some()));
    is_empty_list
        || has_numbers && named_columns(&heading, text).is_some()
        || has_pairs(&heading)
            && !life::has_coordinates(text)
            && (is_of_tuples || !matrix::is_own(text))
}

pub(in crate::format) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let heading = Heading::of(text).ok_or_else(|| Error::input("there are no coordinates"))?;
    let columns = match named_columns(&heading, text) {
        Some(columns) => columns,
        None if heading.header.is_some() && !has_pairs(&heading) => {
            return Err(Error::input("the table needs one column named x, and one named y"));
        }
        None => {
            let index = heading.has_index.then_some(("", Column::Index));
            index.into_iter().chain([("x", Column::X), ("y", Column::Y)]).collect()
        }
    };
    heading.warn_if_header_is_doubtful(draft);
    if let Some((name, _)) = columns.iter().find(|column| column.1 == Column::Other) {
        draft.warn(WarningKind::Unread, format!("the column '{}' was not read", excerpt(name)));
    }
    let first = heading.sample.first().map(|row| row.fields().take(columns.len()));
    let first = Vec::from_iter(first.into_iter().flatten());
    let mut rows = heading.data;
    rows.by_ref().try_for_each(|row| read_row(row?, &columns, &first, text, draft))?;
    draft.placed = true;
    rows.finish(text, draft)
}

fn read_row(
    row: Row<'_>,
    columns: &[(&str, Column)],
    first_row: &[&str],
    text: Text<'_>,
    draft: &mut Draft<'_>,
) -> Result<()> {
    let mut fields = row.fields();
    let mut cell = (0, 0);
    let (mut own_state, states) = (1, draft.states.count());
    for (at, &(name, column)) in columns.iter().enumerate() {
        let field = fields.next().unwrap_or(&row.text[row.text.len()..]);
        let coordinate =
            || whole_number(field).ok_or_else(|| bad_field(field, "a whole number", text));
        match column {
            Column::X => cell.0 = coordinate()?,
            Column::Y => cell.1 = coordinate()?,
            Column::State => {
                own_state = number(field)
                    .and_then(|value| state(value, states))
                    .ok_or_else(|| bad_field(field, &possible_states(states), text))?;
            }
            Column::Layer if first_row.get(at) != Some(&field) => {
                return Err(
                    text.fault(field, format!("the table has cells of more than one {name}"))
                );
            }
            Column::Layer | Column::Index | Column::Other => {}
        }
    }
    match fields.next() {
        Some(extra) => Err(bad_field(extra, "the end of the row", text)),
        None if own_state > 0 => draft
            .canvas
            .add_cell_in_state(cell.0, cell.1, own_state)
            .map_err(|error| text.locate(row.text, error)),
        None => Ok(()),
    }
}

/// A float counts only while it is exact.
fn whole_number(field: &str) -> Option<i128> {
    let is_exact = |value: &f64| value.fract() == 0.0 && value.abs() < 2f64.powi(53);
    let from_float = || number(field).filter(is_exact).map(|value| value as i128);
    unwrapped(field).parse().ok().or_else(from_float)
}
