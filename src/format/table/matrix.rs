//! Reading a matrix: a table with a field for the state of each cell. Its empty rows and columns
//! count towards the pattern's size, as the width and height in an RLE header do.

use super::cell_values::CellValues;
use super::{Layout, Row, Rows, bad_field, is_table_row, number, read_comments, state};
use crate::format::decoding::TextStream;
use crate::format::doubts::Gaps;
use crate::format::draft::{Draft, Options};
use crate::format::stream::HEAD;
use crate::format::text::Text;
use crate::format::{Format, life};
use crate::support::error::{Error, Remedy, Result};
use crate::support::text::{excerpt, line_ends_in};
use crate::support::warning::WarningKind;

/// The state of reading a matrix row by row.
pub(in crate::format) struct Matrix {
    /// Whether [`Self::read_in_pieces`] has yet to skip a header row.
    has_header: bool,
    /// Whether each row starts with a number or a label that is not a cell.
    has_index: bool,
    /// The character between fields, or `None` for any run of white space and commas.
    separator: Option<char>,
    /// The number of cells in each row read so far.
    width: u64,
    /// The number of rows read so far.
    height: u64,
    /// The previous row's index field, if it was a number. The next row's must be one more.
    last_index: Option<f64>,
    /// The first row's tabs, if it has been read and tabs are all that separates its fields.
    tabs: Option<Tabs>,
    values: CellValues,
    gaps: Gaps,
}

/// Where the tabs of a row are. A run of tabs counts as one separator, so an empty field shows only
/// as a row whose tabs are unlike the others'.
#[derive(Clone, Copy, PartialEq)]
struct Tabs {
    /// The number of tabs before the first field.
    before: usize,
    /// The number of tabs between each field and the next, or 0 if there is only one field.
    between: usize,
}

impl Tabs {
    /// The tabs of a `row` of `text`, or `None` if something else separates its fields. Fails if
    /// the fields are unevenly spaced.
    fn of(row: Row<'_>, text: Text<'_>) -> Result<Option<Self>> {
        if row.separator.is_some() || row.text.contains([' ', ',']) {
            return Ok(None);
        }
        let mut fields = row.text.split('\t').skip(1).filter(|field| !field.is_empty());
        let between = fields.next().map_or(0, |second| text.tabs_before(second));
        match fields.find(|field| text.tabs_before(field) != between) {
            Some(_) => Err(empty_tab_field(row, text)),
            None => Ok(Some(Self { before: text.tabs_before(row.text), between })),
        }
    }
}

/// The error for a `row` of `text` whose tabs show that it, or the first row, has an empty field.
fn empty_tab_field(row: Row<'_>, text: Text<'_>) -> Error {
    text.fault(row.text, "the tabs up to this row leave a field empty; put 0 for a dead cell")
}

/// Fails if the names in the header show that the table is not one board.
///
/// A board's columns are named alike, such as `V1`, `V2` and `V3`. A table with a board in each row
/// has other columns beside its numbered cells, such as Kaggle's `delta`, or names its cells for
/// the board that they belong to, such as `start_0` and `stop_0`.
fn refuse_table_of_boards(layout: &Layout<'_>) -> Result<()> {
    let Some(header) = layout.header else { return Ok(()) };
    let names_index =
        layout.has_index && layout.sample.first().is_some_and(|row| row.width() == header.width());
    let stem = |name| {
        str::trim_end_matches(name, |symbol: char| {
            symbol.is_ascii_digit() || "._: ".contains(symbol)
        })
    };
    let names = header.fields().skip(names_index.into());
    let (previous, last) = names.clone().fold(("", ""), |(_, last), name| (last, name));
    let is_series = last.ends_with(|symbol: char| symbol.is_ascii_digit())
        && stem(previous) == stem(last)
        && !previous.is_empty();
    let mut names = names.filter(|_| is_series);
    match names.find(|&name| stem(name) != stem(last) || ["start", "stop"].contains(&stem(name))) {
        Some(name) => Err(Error::input(format!(
            "the column '{}' suggests that each row is a board; save one board as rows of cells",
            excerpt(name)
        ))
        .with_remedy(Remedy::ReadAs(Format::Matrix.name()))),
        None => Ok(()),
    }
}

/// Whether `text` is a matrix. Three or more columns of numbers are taken for one. One or two
/// columns must hold only 0 and 1, and must not look like named coordinates, nor like Life 1.06,
/// which lists no cell twice. A list
/// whose first row is malformed is accepted too, so that `read` can report the error.
pub(in crate::format) fn recognises(text: Text<'_>) -> bool {
    let Some(layout) = Layout::of(text) else { return false };
    let is_label = |symbol: char| symbol.is_alphanumeric() || "_.: ".contains(symbol);
    let mut names = layout.header.iter().flat_map(|header| header.fields());
    match layout.width_of_numbers() {
        Some(3..) => names.all(|name| name.chars().all(is_label)),
        Some(_) if layout.header.is_some() && !layout.has_index => false,
        Some(_) if layout.header.is_none() && life::has_coordinates(text) => {
            are_states(2, &layout) && repeats_a_row(&layout)
        }
        Some(_) => are_states(2, &layout),
        None => matches!(layout.data, Rows::Lists(lists) if lists.take(1).any(|row| row.is_err())),
    }
}

/// Whether `text` is a table with no header in which every field is a state below `states`. Under a
/// multi-state rule such a table is a matrix, even if it has two columns and could be coordinates.
pub(in crate::format) fn holds_only(states: u16, text: Text<'_>) -> bool {
    let is_bare =
        |layout: &Layout<'_>| layout.header.is_none() && layout.width_of_numbers().is_some();
    Layout::with_states(states, text)
        .filter(is_bare)
        .is_some_and(|layout| are_states(states, &layout))
        && !text.into_iter().any(|line| life::is_header(line, text))
}

/// Whether two of the first five rows are the same. That is so for any five pairs of 0 and 1.
fn repeats_a_row(layout: &Layout<'_>) -> bool {
    let rows = Vec::from_iter(layout.data.map_while(Result::ok).take(5));
    (1..rows.len()).any(|at| rows[..at].iter().any(|row| row.fields().eq(rows[at].fields())))
}

/// Whether every field of the table's data is a whole number below `states`.
fn are_states(states: u16, layout: &Layout<'_>) -> bool {
    layout.data.map_while(Result::ok).all(|row| {
        let mut values = row.fields().skip(layout.has_index.into());
        values.all(|field| number(field).and_then(|value| state(value, states)).is_some())
    })
}

/// Reads a matrix that is all in memory into the draft.
pub(in crate::format) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let layout = Layout::with_states(draft.states.count(), text)
        .ok_or_else(|| Error::input("the matrix has no rows"))?;
    let mut matrix = Matrix::new(&layout, draft.options)?;
    draft.left_out = draft.left_out.or(layout.header.map(|_| "its header"));
    matrix.read_rows(layout.data, text, draft)?;
    // torlife writes matrices that look like either of these, and writes coordinates with a header.
    if let Some(row) = layout.doubtful_header() {
        let message = format!("the first row, {}, was not taken for a header", excerpt(row));
        draft.warn(WarningKind::Assumed, message);
    }
    let states = draft.states.count();
    let is_short = matrix.height <= u64::from(states).pow(2) && !repeats_a_row(&layout);
    if matrix.width == 2 && is_short && !matrix.has_index && draft.options.format.is_none() {
        let values = if states == 2 { "0 and 1" } else { "states" };
        let message = format!("two columns of {values} were read as a matrix, not as coordinates");
        draft.warn_of_guess(message, Remedy::ReadAs(Format::Coordinates.name()));
    }
    matrix.finish(draft)
}

/// A reader for the matrix that `head`, the start of the input, begins, if it should be read in
/// pieces. That is so if the input is at least [`HEAD`] bytes long, and is clearly a matrix of more
/// than eight columns with a row on each line.
pub(in crate::format) fn streaming_reader(head: &[u8], options: Options) -> Option<Result<Matrix>> {
    if head.len() < HEAD || options.format.is_some_and(|stated| stated != Format::Matrix) {
        return None;
    }
    let fifth_end = memchr::memchr_iter(b'\n', head).nth(4)?;
    let text = Text::new(std::str::from_utf8(&head[..fifth_end]).ok()?);
    let layout = Layout::with_states(options.states.unwrap_or(2), text)?;
    let is_plain = matches!(layout.data, Rows::Lines { .. }) && layout.sample.len() == 3;
    let is_wide = layout.width_of_numbers()? > 8;
    (is_plain && is_wide && !text.rest.contains('=') && recognises(text))
        .then(|| Matrix::new(&layout, options))
}

impl Matrix {
    /// A reader, with no rows read yet, for a table with this layout. Fails if the table holds many
    /// boards, unless the caller has said that it is a matrix.
    fn new(layout: &Layout<'_>, options: Options) -> Result<Self> {
        if options.format.is_none() {
            refuse_table_of_boards(layout)?;
        }
        Ok(Self {
            has_header: layout.header.is_some(),
            has_index: layout.has_index,
            separator: layout.sample.first().and_then(|row| row.separator),
            width: 0,
            height: 0,
            last_index: None,
            tabs: None,
            values: CellValues::default(),
            gaps: Gaps::default(),
        })
    }

    /// Reads all of `input`, from its first line, holding only a few rows in memory at a time.
    pub fn read_in_pieces(mut self, input: TextStream<'_>, draft: &mut Draft<'_>) -> Result<()> {
        let mut earlier_lines = 0;
        for piece in input.pieces() {
            let piece = piece?;
            let text = Text::after_lines(earlier_lines, &piece);
            let mut rows = Rows::Lines { lines: text, separator: self.separator };
            if self.has_header && rows.next().is_some() {
                (self.has_header, draft.left_out) = (false, Some("its header"));
            }
            self.read_rows(rows, text, draft)?;
            earlier_lines += line_ends_in(&piece);
        }
        self.finish(draft)
    }

    /// Adds `rows`, and the comments of the `text` that they come from, to the draft.
    fn read_rows<'a>(
        &mut self,
        mut rows: Rows<'a>,
        text: Text<'a>,
        draft: &mut Draft<'_>,
    ) -> Result<()> {
        read_comments(text, draft)?;
        self.values = self.values.following(draft);
        if let Rows::Lines { lines, .. } = rows {
            self.gaps = std::mem::take(&mut self.gaps).count(lines, is_table_row);
        }
        rows.by_ref().try_for_each(|row| self.read_row(row?, text, draft))?;
        rows.finish()
    }

    fn read_row(&mut self, row: Row<'_>, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
        match (Tabs::of(row, text)?, self.tabs) {
            (Some(tabs), Some(first)) if tabs != first => return Err(empty_tab_field(row, text)),
            (tabs, first) => self.tabs = first.or(tabs),
        }
        let mut fields = row.fields();
        if let Some(index) = self.has_index.then(|| fields.next()).flatten() {
            let expected =
                std::mem::replace(&mut self.last_index, number(index)).map(|last| last + 1.0);
            if expected.is_some() && expected != self.last_index {
                return Err(bad_field(index, "the next row's number in this index column", text));
            }
        }
        let cells = fields.map(|field| {
            number(field).and_then(|value| self.values.state(value)).ok_or_else(|| {
                let expected = self.values.expected_for(number(field));
                bad_field(field, &format!("a matrix's {expected}"), text)
            })
        });
        let width = draft.add_row((0, self.height.into()), cells)?;
        if self.height > 0 && width != self.width {
            let cause = format!("this row has {width} cells, and those above it {}", self.width);
            return Err(text.fault(row.text, cause));
        }
        (self.width, self.height) = (width, self.height + 1);
        Ok(())
    }

    /// Records the matrix's size in the draft. Fails if there were no rows, or if they may be
    /// those of several boards.
    fn finish(self, draft: &mut Draft<'_>) -> Result<()> {
        if self.height == 0 {
            return Err(Error::input("the matrix has no rows"));
        }
        draft.size = Some((self.width.into(), self.height.into()));
        if draft.options.format.is_none() { self.gaps.check() } else { Ok(()) }
    }
}
