//! Life 1.05, which is pictures at stated places, and Life 1.06, which is a list of coordinates.
//! Old files mix the two, so one reader takes both.

use std::io::Write;

use super::draft::Draft;
use super::text::{Line, Text, after, coordinates, only_coordinates};
use super::{BufferedOutput, metadata, plaintext};
use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::Word;
use crate::model::pattern::Pattern;

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut pen = (0, 0);
    for Line { text: line, .. } in text.filter(|line| !line.text.is_empty()) {
        if after("#Life 1.0", line).is_some() {
            continue;
        } else if line.starts_with('#') {
            match metadata::split_tag(line) {
                (Some('P'), place) => {
                    let stated =
                        if place.is_empty() { Some((0, 0)) } else { only_coordinates(place) };
                    pen = stated.ok_or_else(|| {
                        text.fault(place, "expected a position such as '#P -3 7'")
                    })?;
                    draft.placed = true;
                }
                (Some('R' | 'r'), rule) => {
                    draft.set_rule(rule).map_err(|error| text.locate(rule, error))?
                }
                (Some('D'), comment) => metadata::read_labelled(draft, comment)?,
                _ => metadata::read_tagged(draft, line)?,
            }
        } else if line.starts_with(plaintext::is_cell) {
            plaintext::read_row(line, pen, text, draft)?;
            pen.1 += 1;
        } else {
            let (x, y) = match coordinates(line) {
                Ok(("", cell)) => cell,
                Ok((rest, _)) => {
                    return Err(text.unexpected(rest.trim_start(), "the end of the line"));
                }
                Err(_) => {
                    return Err(
                        text.fault(line, "expected two coordinates, or a row of '.' and '*'")
                    );
                }
            };
            draft.canvas.add_cell(x, y).map_err(|error| text.locate(line, error))?;
            draft.placed = true;
        }
    }
    Ok(())
}

/// Blocks are at most 64 cells wide and skip long gaps, so the size follows the live cells.
pub(crate) fn write_105(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    const LONGEST_GAP: u64 = 8;
    let cells = pattern.cells(limits)?;
    // The cells, a copy that may straddle twice as many blocks, and a list of its words.
    limits.check_copies("the pattern", cells.bytes(), 6)?;
    writeln!(output, "#Life 1.05")?;
    for line in metadata::labelled(pattern) {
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

/// The format's own notation is survival, then birth. Other rules are written as Golly reads them.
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

pub(crate) fn write_106(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let words = pattern.cells.words(limits)?;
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
