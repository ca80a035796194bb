//! Reading a table with a row for each cell. It has either columns named `x` and `y`, or just two
//! columns of numbers.

use super::{
    Layout, Row, Rows, bad_field, counts_up, exactly_whole, matrix, names_index, number,
    possible_states, read_comments, state, strip_numpy_wrapper,
};
use crate::format::doubts::{self, Gaps};
use crate::format::draft::Draft;
use crate::format::text::{Line, Text};
use crate::format::{Format, life};
use crate::support::error::{Error, Remedy, Result};
use crate::support::text::excerpt;
use crate::support::warning::WarningKind;

/// What a column of the table holds.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    X,
    Y,
    /// The cell's state. A row whose state is 0 adds no cell.
    State,
    /// A value such as a generation or a z coordinate, which would tell several patterns in one
    /// table apart. Only one pattern can be read, so it must be the same in every row.
    Layer,
    /// A row number or label, which is ignored.
    Index,
    /// Anything else, which is ignored with a warning.
    Other,
}

impl Column {
    /// The kind of column that a name in the header implies.
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "isalive" | "is_alive" | "is alive" | "islive" | "living" => Self::State,
            "x" | "col" | "column" => Self::X,
            "y" | "row" => Self::Y,
            "state" | "alive" | "live" | "value" => Self::State,
            "z" | "t" | "time" | "step" | "frame" | "gen" | "generation" => Self::Layer,
            name if names_index(name) => Self::Index,
            _ => Self::Other,
        }
    }
}

/// The name and kind of each column, or `None` unless the header has exactly one x column and one y
/// column. The last comment above the data may serve as the header, since numpy writes it so.
fn named_columns<'a>(layout: &Layout<'a>, text: Text<'a>) -> Option<Vec<(&'a str, Column)>> {
    let comment = || {
        let last = text.take_while(|line| !line.is_data()).filter(Line::is_comment).last()?;
        let names = last.text[1..].trim_matches(['#', ' ', '(', ')', '[', ']']);
        Some(Row { text: names, separator: Some(';').filter(|&mark| names.contains(mark)) })
    };
    let header = layout.header.or_else(comment).filter(|header| header.text.len() < 1 << 12)?;
    let mut columns = Vec::from_iter(header.fields().map(|name| (name, Column::named(name))));
    let width = layout.sample.first().map_or(columns.len(), |row| row.width());
    // The empty name above an index is not among the fields if a tab follows it.
    let is_indented = |row: &Row<'_>| text.tabs_before(header.text) > text.tabs_before(row.text);
    let has_index = width == columns.len() + 1
        || width == columns.len()
            && header.separator.is_none()
            && header.text.contains('\t')
            && layout.sample.first().is_some_and(is_indented);
    if layout.header.is_some() && has_index {
        columns.insert(0, ("", Column::Index));
    }
    let count = |kind| columns.iter().filter(|column| column.1 == kind).count();
    let fits =
        layout.header.is_some() || width == columns.len() && layout.width_of_numbers().is_some();
    (fits && count(Column::X) == 1 && count(Column::Y) == 1).then_some(columns)
}

/// Whether the table is two columns of numbers that have no names, apart from any index.
fn has_pairs(layout: &Layout<'_>) -> bool {
    let width = 2 + usize::from(layout.has_index);
    layout.width_of_numbers() == Some(2)
        && layout.sample.iter().all(|row| row.width() == width)
        && layout
            .header
            .is_none_or(|header| counts_up(header.fields().filter(|name| !name.is_empty())))
}

/// Whether `text` is a table of coordinates: one with named x and y columns, an empty list, or
/// pairs that are neither Life 1.06 nor more likely a matrix.
pub(in crate::format) fn recognises(text: Text<'_>) -> bool {
    let Some(layout) = Layout::of(text) else { return false };
    let is_of_tuples = matches!(layout.data, Rows::Lists(lists) if lists.is_of_tuples());
    let is_empty_list = is_of_tuples && layout.sample.is_empty() && layout.header.is_none();
    // Require numbers below the header, so that prose which mentions x and y is not taken for one.
    let has_numbers =
        layout.sample.first().is_none_or(|row| row.fields().any(|field| number(field).is_some()));
    is_empty_list
        || has_numbers && named_columns(&layout, text).is_some()
        || has_pairs(&layout)
            && !life::has_coordinates(text)
            && (is_of_tuples || !matrix::recognises(text))
}

/// Reads a table of coordinates into the draft.
pub(in crate::format) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let layout = Layout::of(text).ok_or_else(|| Error::input("there are no coordinates"))?;
    let columns = match named_columns(&layout, text) {
        Some(columns) => columns,
        None if layout.header.is_some() && !has_pairs(&layout) => {
            return Err(Error::input("the table needs one column named x, and one named y"));
        }
        None => {
            let index = layout.has_index.then_some(("", Column::Index));
            index.into_iter().chain([("x", Column::X), ("y", Column::Y)]).collect()
        }
    };
    if draft.options.format.is_none() {
        refuse_doubts(&layout, &columns, text)?;
    }
    if let Some((name, _)) = columns.iter().find(|column| column.1 == Column::Other) {
        draft.warn(WarningKind::Unread, format!("the column '{}' was not read", excerpt(name)));
    }
    let first = layout.sample.first().map(|row| row.fields().take(columns.len()));
    let first = Vec::from_iter(first.into_iter().flatten());
    read_comments(text, draft)?;
    let mut rows = layout.data;
    rows.by_ref().try_for_each(|row| read_row(row?, &columns, &first, text, draft))?;
    draft.placed = true;
    rows.finish()
}

/// Fails if the table is ambiguous: an unknown column may say which cells are alive, the first row
/// may be a header or a size, or a gap may separate two tables.
fn refuse_doubts(layout: &Layout<'_>, columns: &[(&str, Column)], text: Text<'_>) -> Result<()> {
    let refusal = |error: Error| Err(error.with_remedy(Remedy::ReadAs(Format::Coordinates.name())));
    for (at, (name, _)) in
        columns.iter().enumerate().filter(|(_, column)| column.1 == Column::Other)
    {
        let fields = layout.data.map_while(|row| row.ok()?.fields().nth(at));
        let is_one_of = |field: &str, words: [&str; 5]| {
            words.iter().any(|word| field.eq_ignore_ascii_case(word))
        };
        let is_dead = |field| is_one_of(field, ["0", "false", "dead", "off", "no"]);
        let is_alive = |field| is_one_of(field, ["1", "true", "alive", "on", "yes"]);
        if fields.clone().any(is_dead)
            && fields.clone().all(|field| is_dead(field) || is_alive(field))
        {
            return refusal(Error::input(format!(
                "the column '{}' may say which cells are alive; if so, name it alive, with 0 and 1",
                excerpt(name)
            )));
        }
    }
    let Rows::Lines { lines, .. } = layout.data else { return Ok(()) };
    if named_columns(layout, text).is_none() {
        if let Some(row) = layout.doubtful_header() {
            return refusal(
                text.fault(row, "this row may be a header; delete it, unless it is a cell"),
            );
        }
        doubts::check_pairs(text, Format::Coordinates)?;
    }
    // A second table with named columns would have a header of its own.
    if layout.header.is_some_and(|header| lines.into_iter().all(|line| line.text != header.text)) {
        return Ok(());
    }
    Gaps::default().count(lines, |line| !line.text.is_empty()).check()
}

/// Adds one row's cell to the draft. `first_row` is the fields of the table's first row, which any
/// [`Column::Layer`] field must match.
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
        let field = match fields.next() {
            Some(field) => field,
            // A run of tabs is one separator, so the fields after an empty one have moved left.
            None if row.text.contains("\t\t") || text.tabs_before(row.text) > 0 => {
                return Err(text.fault(row.text, "a field of this row is empty"));
            }
            None => &row.text[row.text.len()..],
        };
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

/// Parses a coordinate, which may be a float such as `3.0`.
fn whole_number(field: &str) -> Option<i128> {
    strip_numpy_wrapper(field).parse().ok().or_else(|| exactly_whole(number(field)?))
}
