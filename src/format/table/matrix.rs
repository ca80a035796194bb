//! A table with the state of each cell. Its empty rows and columns count, as an RLE header does.

use std::io::{BufRead, Read};

use super::{Heading, Row, Rows, bad_field, number, possible_states, state, warn_of_gaps};
use crate::error::{Error, Result};
use crate::format::draft::{Draft, Found, Options};
use crate::format::stream::HEAD;
use crate::format::text::Text;
use crate::format::{Format, life};
use crate::limits::Limits;

pub(in crate::format) struct Matrix {
    has_header: bool,
    has_index: bool,
    separator: Option<char>,
    width: u64,
    height: u64,
    /// The index of the row before, if it was a number.
    last_index: Option<f64>,
}

/// Three columns of numbers can be nothing else. Fewer must be all 0 and 1, and not Life 1.06.
pub(in crate::format) fn is_own(text: Text<'_>) -> bool {
    let Some(heading) = Heading::of(text) else { return false };
    let is_label = |symbol: char| symbol.is_alphanumeric() || "_.: ".contains(symbol);
    let mut names = heading.header.iter().flat_map(|header| header.fields());
    match heading.width_of_numbers() {
        Some(3..) => names.all(|name| name.chars().all(is_label)),
        Some(_) if heading.header.is_some() && !heading.has_index => false,
        Some(_) if heading.header.is_none() && life::has_coordinates(text) => false,
        Some(_) => are_states(2, &heading),
        None => matches!(heading.data, Rows::Lists(lists) if lists.take(1).any(|row| row.is_err())),
    }
}

/// Under a rule with more states, even two columns of small numbers are cells.
pub(in crate::format) fn holds_only(states: u16, text: Text<'_>) -> bool {
    let is_bare =
        |heading: &Heading<'_>| heading.header.is_none() && heading.width_of_numbers().is_some();
    Heading::with_states(states, text)
        .filter(is_bare)
        .is_some_and(|heading| are_states(states, &heading))
        && !text.into_iter().any(|line| life::is_header(line, text))
}

fn are_states(states: u16, heading: &Heading<'_>) -> bool {
    heading.data.map_while(Result::ok).all(|row| {
        let mut values = row.fields().skip(heading.has_index.into());
        values.all(|field| number(field).and_then(|value| state(value, states)).is_some())
    })
}

pub(in crate::format) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let heading = Heading::with_states(draft.states.count(), text)
        .ok_or_else(|| Error::input("the matrix has no rows"))?;
    let mut matrix = Matrix::under(&heading);
    heading.warn_if_header_is_doubtful(draft);
    matrix.read_rows(heading.data, text, draft)?;
    let states = draft.states.count();
    if matrix.width == 2 && !matrix.has_index && matrix.height <= u64::from(states).pow(2) {
        let values = if states == 2 { "0 and 1" } else { "states" };
        draft.warn_of_rival(
            format!("two columns of {values} were read as a matrix"),
            Format::Coordinates,
        );
    }
    matrix.finish(draft)
}

/// The matrix that `head` starts, if it is wide and there is more of it.
pub(in crate::format) fn long_one(head: &[u8], options: Options) -> Option<Matrix> {
    if head.len() < HEAD || options.format.is_some_and(|stated| stated != Format::Matrix) {
        return None;
    }
    let fifth_end = memchr::memchr_iter(b'\n', head).nth(4)?;
    let text = Text::new(std::str::from_utf8(&head[..fifth_end]).ok()?);
    let heading = Heading::with_states(options.states.max(2), text)?;
    let is_plain = matches!(heading.data, Rows::Lines { .. }) && heading.sample.len() == 3;
    let is_wide = heading.width_of_numbers()? > 8;
    (is_plain && is_wide && !text.rest.contains('=') && is_own(text))
        .then(|| Matrix::under(&heading))
}

impl Matrix {
    fn under(heading: &Heading<'_>) -> Self {
        Self {
            has_header: heading.header.is_some(),
            has_index: heading.has_index,
            separator: heading.sample.first().and_then(|row| row.separator),
            width: 0,
            height: 0,
            last_index: None,
        }
    }

    /// Reads all of `input`, from its first line, holding only a few rows at a time.
    pub fn read_in_pieces(
        mut self,
        mut input: impl BufRead,
        options: Options,
        limits: &Limits,
    ) -> Result<Found> {
        let mut draft = Draft::with_options(options, limits);
        let mut piece = Vec::new();
        let mut earlier_lines = 0;
        while input.by_ref().take(HEAD as u64).read_to_end(&mut piece)? > 0 {
            input.by_ref().take(limits.most_bytes(4)).read_until(b'\n', &mut piece)?;
            limits.check_copies("a row of the matrix", piece.len() as u128, 4)?;
            limits.check_cancel()?;
            let decoded = String::from_utf8_lossy(&piece);
            let text = Text::after_lines(earlier_lines, &decoded);
            let mut rows = Rows::Lines { lines: text, separator: self.separator };
            if std::mem::take(&mut self.has_header) {
                rows.next();
            }
            self.read_rows(rows, text, &mut draft)?;
            earlier_lines += memchr::memchr_iter(b'\n', &piece).count();
            piece.clear();
        }
        self.finish(&mut draft).map(|()| draft.finish(Format::Matrix))
    }

    fn read_rows<'a>(
        &mut self,
        mut rows: Rows<'a>,
        text: Text<'a>,
        draft: &mut Draft<'_>,
    ) -> Result<()> {
        rows.by_ref().try_for_each(|row| self.read_row(row?, text, draft))?;
        if let Rows::Lines { .. } = rows {
            warn_of_gaps(text, draft);
        }
        rows.finish(text, draft)
    }

    fn read_row(&mut self, row: Row<'_>, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
        let mut fields = row.fields();
        if let Some(index) = self.has_index.then(|| fields.next()).flatten() {
            let expected =
                std::mem::replace(&mut self.last_index, number(index)).map(|last| last + 1.0);
            if expected.is_some() && expected != self.last_index {
                return Err(bad_field(index, "the next row's number in this index column", text));
            }
        }
        let (invert, states) = (draft.options.invert, draft.states.count());
        let cells =
            fields.map(|field| match number(field).and_then(|value| state(value, states)) {
                Some(state) => Ok(if invert { (state == 0).into() } else { state }),
                None => {
                    Err(bad_field(field, &format!("a matrix's {}", possible_states(states)), text))
                }
            });
        let width = draft.add_row((0, self.height.into()), cells)?;
        if self.height > 0 && width != self.width {
            let cause = format!("this row has {width} cells, and those above it {}", self.width);
            return Err(text.fault(row.text, cause));
        }
        (self.width, self.height) = (width, self.height + 1);
        Ok(())
    }

    fn finish(self, draft: &mut Draft<'_>) -> Result<()> {
        if self.height == 0 {
            return Err(Error::input("the matrix has no rows"));
        }
        draft.size = Some((self.width.into(), self.height.into()));
        Ok(())
    }
}
