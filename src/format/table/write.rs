//! Writing a pattern as a table of text: a matrix of states, or a list of coordinates.

use std::io::{self, Write};

use crate::format::BufferedOutput;
use crate::model::cells::{CellStates, Word};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::Pattern;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// How the fields and rows of a table are separated when it is written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Punctuation {
    #[default]
    Commas,
    Tabs,
    Spaces,
    /// A JSON list that has a list for each row.
    JsonLists,
}

impl Punctuation {
    /// The punctuation that a file extension, given without its dot, implies. Commas are the
    /// default.
    pub fn of_extension(extension: Option<&str>) -> Self {
        match extension {
            Some("tsv") => Self::Tabs,
            Some("txt" | "dat") => Self::Spaces,
            Some("json") => Self::JsonLists,
            _ => Self::Commas,
        }
    }

    fn separator(self) -> u8 {
        match self {
            Self::Commas | Self::JsonLists => b',',
            Self::Tabs => b'\t',
            Self::Spaces => b' ',
        }
    }
}

/// Writes rows, with the line ends or JSON brackets that go round them.
struct TableWriter<'a, 'b> {
    output: &'a mut BufferedOutput<'b>,
    punctuation: Punctuation,
    /// Whether any row has been written yet.
    has_rows: bool,
}

impl TableWriter<'_, '_> {
    /// Writes one row. `row` must already have the separators between its fields.
    fn add(&mut self, row: &[u8]) -> io::Result<()> {
        let (before, after) = match (self.punctuation, std::mem::replace(&mut self.has_rows, true))
        {
            (Punctuation::JsonLists, false) => ("[[", "]"),
            (Punctuation::JsonLists, true) => (",\n [", "]"),
            _ => ("", "\n"),
        };
        [before.as_bytes(), row, after.as_bytes()]
            .iter()
            .try_for_each(|part| self.output.write_all(part))
    }

    /// Closes the outer list, if the table is JSON.
    fn finish(self) -> Result<()> {
        match self.punctuation {
            Punctuation::JsonLists => {
                Ok(writeln!(self.output, "{}", if self.has_rows { "]" } else { "[]" })?)
            }
            _ => Ok(()),
        }
    }
}

/// The rectangle that the pattern's matrix covers: all of a finite grid, or else its
/// [board](Pattern::board) or its bounding box, or one cell if that is empty. Fails if it is too large for `limits`.
pub(super) fn frame(pattern: &Pattern, limits: &Limits) -> Result<Rect> {
    let grid = pattern.topology().ok().and_then(|grid| grid.bounds());
    let frame =
        grid.or_else(|| pattern.board()).into_iter().chain(pattern.bounds()).reduce(Rect::union);
    let frame = frame.unwrap_or(Rect::centred(1, 1));
    limits.check_cells("the area of the matrix", frame.area())?;
    limits.check_copies("a row of the matrix", frame.width(), 5).map(|()| frame)
}

/// Calls `visit` with each row of `frame`, as one byte for each cell's state. `words` are the cells
/// that are not dead, in reading order. Their states come from `states`, or are all 1 if that is
/// `None`.
pub(super) fn try_for_each_row(
    words: impl Iterator<Item = Word>,
    states: Option<&CellStates>,
    frame: Rect,
    mut visit: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut words = words.peekable();
    let mut row = vec![0; frame.width() as usize];
    (frame.min.y..=frame.max.y).try_for_each(|y| {
        row.fill(0);
        while let Some(word) = words.next_if(|word| word.start.y == y) {
            let mut put =
                |(cell, state): (Cell, u8)| row[cell.x.abs_diff(frame.min.x) as usize] = state;
            match states {
                None => word.cells().for_each(|cell| put((cell, 1))),
                Some(states) => states.states_in(word).for_each(put),
            }
        }
        visit(&row)
    })
}

/// Writes the state of every cell in the pattern's [`frame`], with no header and no index.
pub(crate) fn write_matrix(
    pattern: &Pattern,
    punctuation: Punctuation,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let frame = frame(pattern, limits)?;
    let mut table = TableWriter { output, punctuation, has_rows: false };
    let mut line = Vec::new();
    let words = pattern.cells.occupied_words(limits)?;
    let states = pattern.cells.flat_if_it_has_states(limits)?;
    try_for_each_row(words, states.as_deref(), frame, |row| {
        line.clear();
        if row.iter().fold(0, |highest, &state| state.max(highest)) < 10 {
            line.extend(row.iter().flat_map(|state| [punctuation.separator(), b'0' + state]));
        } else {
            row.iter().try_for_each(|state| {
                write!(line, "{}{state}", char::from(punctuation.separator()))
            })?;
        }
        table.add(&line[1..])
    })?;
    table.finish()
}

/// Writes the x and y of each cell that is not dead, under a header row unless the table is JSON.
pub(crate) fn write_coordinates(
    pattern: &Pattern,
    punctuation: Punctuation,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let words = pattern.cells.occupied_words(limits)?;
    let mut table = TableWriter { output, punctuation, has_rows: false };
    if punctuation != Punctuation::JsonLists {
        table.add(&[b'x', punctuation.separator(), b'y'])?;
    }
    let mut digits = itoa::Buffer::new();
    let mut line = Vec::new();
    for cell in words.flat_map(Word::cells) {
        line.clear();
        line.extend(digits.format(cell.x).bytes().chain([punctuation.separator()]));
        line.extend(digits.format(cell.y).bytes());
        table.add(&line)?;
    }
    table.finish()
}
