//! The Life 1.05 and Life 1.06 formats. Life 1.05 has blocks of `.` and `*`, each placed by a
//! `#P x y` line. Life 1.06 has a pair of coordinates on each line. Old files mix the two, so one
//! reader handles both.

use std::io::Write;

use super::doubts::{self, Gaps};
use super::draft::Draft;
use super::text::{Line, Text, after, coordinates, is_space, only_coordinates};
use super::{BufferedOutput, Format, metadata, plaintext};
use crate::model::cells::Word;
use crate::model::pattern::Pattern;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// Whether `line` is the `#Life` line of either version.
pub(super) fn is_header(line: Line<'_>, _: Text<'_>) -> bool {
    after("#Life 1.0", line.text).is_some()
}

pub(super) fn is_105_header(line: Line<'_>, _: Text<'_>) -> bool {
    after("#Life 1.05", line.text).is_some()
}

/// Whether `text` looks like Life 1.05, even without its `#Life` line.
pub(super) fn has_blocks(mut text: Text<'_>) -> bool {
    let is_tag = |line: Line<'_>| {
        line.is_comment() && matches!(line.text.split(is_space).next(), Some("#P" | "#D" | "#R"))
    };
    plaintext::recognises(text) && text.any(is_tag)
}

/// Whether `text` looks like Life 1.06, even without its `#Life` line: its first line of data is
/// two integers with no comma.
pub(super) fn has_coordinates(text: Text<'_>) -> bool {
    text.first_data().is_some_and(|line| only_coordinates(line).is_some() && !line.contains(','))
}

/// Reads Life 1.05, Life 1.06 or a mixture of the two into the draft.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let is_bare = has_coordinates(text) && !text.into_iter().any(|line| is_header(line, text));
    if is_bare && draft.options.format.is_none() {
        doubts::check_pairs(text, Format::Life106)?;
        Gaps::default().count(text, |line| !line.text.is_empty()).check()?;
    }
    // Rows that no `#P` places would fall on top of the coordinates above them.
    let mut unplaced = text.take_while(|line| !line.text.starts_with("#P"));
    if has_coordinates(text)
        && let Some(row) = unplaced.find(|line| line.text.starts_with(plaintext::is_cell))
    {
        return Err(
            text.fault(row.text, "expected two coordinates; this row may be another pattern's")
        );
    }
    let mut pen = Pen::for_text(text);
    text.into_iter().try_for_each(|line| pen.read(line, text, draft))
}

/// The state of the line-by-line reader, which decides where the next line's cells go. The XLife
/// reader uses it too.
#[derive(Clone, Copy, Default)]
pub(super) struct Pen {
    /// The position at which the next row of `.` and `*` starts.
    pub row: (i128, i128),
    /// The indentation that is ignored in a row. Any more counts as dead cells.
    margin: usize,
    /// The position that pairs of coordinates are relative to.
    pub origin: (i128, i128),
    /// Whether each pair of coordinates is relative to the cell before it, as after XLife's `#D`.
    pub uses_deltas: bool,
}

impl Pen {
    /// A pen at the origin. Its margin is the least indentation in `text`, until a `#P` line sets
    /// the margin to its own.
    pub fn for_text(text: Text<'_>) -> Self {
        let indents = text.filter(|line| !line.text.is_empty()).map(|line| line.indent);
        Self { margin: indents.min().unwrap_or(0), ..Self::default() }
    }

    /// Reads one line of `text` into the draft: a `#` line, a row of cells or a pair of
    /// coordinates.
    pub fn read(&mut self, line: Line<'_>, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
        if line.text.is_empty() || is_header(line, text) {
            Ok(())
        } else if line.text.starts_with('#') {
            self.read_tagged(line, text, draft)
        } else if line.text.starts_with(plaintext::is_cell) {
            let (x, y) = self.row;
            self.row.1 += 1;
            let indent = line.indent.saturating_sub(self.margin) as i128;
            plaintext::read_row(line.text, (x + indent, y), text, draft).map(drop)
        } else {
            self.read_cell(line.text, text, draft)
        }
    }

    /// Reads a `#` line. `#P` places a block, `#A` and `#R x y` are XLife's absolute and relative
    /// coordinates, any other `#R` is a rule, and `#D` is a description.
    fn read_tagged(&mut self, line: Line<'_>, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
        match metadata::split_tag(line.text) {
            (Some('P'), place) => {
                let stated = offset(place);
                self.row = stated
                    .ok_or_else(|| text.fault(place, "expected a position such as '#P -3 7'"))?;
                (self.margin, draft.placed) = (line.indent, true);
            }
            (Some('A'), "") => (self.origin, self.uses_deltas) = ((0, 0), false),
            (Some('R'), place) if offset(place).is_some() => {
                (self.origin, self.uses_deltas) = (offset(place).unwrap_or_default(), false);
            }
            (Some('R' | 'r'), rule) => {
                draft.set_rule(rule).map_err(|error| text.locate(rule, error))?;
            }
            (Some('D'), comment) => metadata::read_labelled(draft, comment)?,
            _ => metadata::read_tagged(draft, line.text)?,
        }
        Ok(())
    }

    /// Reads a line that is one pair of coordinates.
    fn read_cell(&mut self, line: &str, text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
        let (x, y) = match coordinates(line) {
            Ok(("", (x, y))) => (self.origin.0 + x, self.origin.1 + y),
            Ok((rest, _)) => return Err(text.unexpected(rest.trim_start(), "the end of the line")),
            Err(_) => {
                return Err(text.fault(line, "expected two coordinates, or a row of '.' and '*'"));
            }
        };
        if self.uses_deltas {
            self.origin = (x, y);
        }
        draft.placed = true;
        draft.canvas.add_cell(x, y).map_err(|error| text.locate(line, error))
    }
}

/// Parses the coordinates after `#P` or `#R`. An empty text means `(0, 0)`.
fn offset(text: &str) -> Option<(i128, i128)> {
    if text.is_empty() { Some((0, 0)) } else { only_coordinates(text) }
}

/// Writes the pattern as Life 1.05. Blocks are at most 64 cells wide and end at long gaps, so the
/// file's size depends on the population rather than on the bounding box.
pub(crate) fn write_105(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    // The most consecutive empty rows that one block may include.
    const LONGEST_GAP: u64 = 8;
    let cells = pattern.cells(limits)?;
    // Allow for the cells, a shifted copy that may take twice the memory, and a list of its words.
    limits.check_copies("the pattern", cells.bytes(), 6)?;
    writeln!(output, "#Life 1.05")?;
    for line in metadata::labelled_lines(pattern) {
        writeln!(output, "{}", format!("#D {line}").trim_end())?;
    }
    writeln!(output, "{}", rule_line(pattern))?;

    let corner = cells.bounds().map(|bounds| bounds.min).unwrap_or_default();
    let mut words: Vec<Word> = cells.at_origin().unordered_words().collect();
    words.sort_unstable_by_key(|word| (word.start.x as u64, word.start.y as u64));
    let gap = |a: &Word, b: &Word| b.start.y.wrapping_sub(a.start.y) as u64 - 1;
    for block in words.chunk_by(|a, b| a.start.x == b.start.x && gap(a, b) <= LONGEST_GAP) {
        let start = block[0].start.offset(corner.x, corner.y);
        writeln!(output, "#P {} {}", start.x, start.y)?;
        for (at, word) in block.iter().enumerate() {
            let blank_rows = at.checked_sub(1).map_or(0, |before| gap(&block[before], word));
            let mut rows = b".\n".repeat(blank_rows as usize);
            rows.extend((0..=word.bits.ilog2()).map(|x| b".*"[(word.bits >> x & 1) as usize]));
            rows.push(b'\n');
            output.write_all(&rows)?;
        }
    }
    Ok(())
}

/// Life 1.05's line for the pattern's rule: `#N` for Life, or `#R survival/birth`. A rule that this
/// notation cannot express, or one with a grid, follows `#R` in Golly's notation.
fn rule_line(pattern: &Pattern) -> String {
    let line = pattern.rule_line.to_string();
    let counts = line.strip_prefix('B').and_then(|rest| rest.split_once("/S"));
    match counts.filter(|(birth, survival)| {
        birth.bytes().chain(survival.bytes()).all(|byte| byte.is_ascii_digit())
    }) {
        Some(("3", "23")) => "#N".into(),
        Some((birth, survival)) if pattern.rule().is_ok() => format!("#R {survival}/{birth}"),
        _ => format!("#R {line}"),
    }
}

/// Writes the pattern as Life 1.06, with its cells in reading order.
pub(crate) fn write_106(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let words = pattern.cells.occupied_words(limits)?;
    writeln!(output, "#Life 1.06")?;
    let mut buffer = itoa::Buffer::new();
    for cell in words.flat_map(Word::cells) {
        for (number, end) in [(cell.x, b" "), (cell.y, b"\n")] {
            output.write_all(buffer.format(number).as_bytes())?;
            output.write_all(end)?;
        }
    }
    Ok(())
}
