//! Reading XLife's format, from which Life 1.05 and 1.06 descend.
//!
//! XLife has two things that they lack. After `#D`, each pair of coordinates is a *delta* from the
//! cell before. And the lines from `#B name` to `#E` define a *block*, whose cells appear only
//! where it is included by `#I :name x y turns flip delay`. A delayed block is added after the
//! cells already there have run for that many generations, so reading such a file means simulating
//! it.
//!
//! XLife draws a picture (`#P`) one row lower than its manual says, and files that turn or flip
//! their blocks depend on that. In a file with both pictures and inclusions, this reader does the
//! same, and then moves the whole pattern up a row, to where its author meant it to be.

use std::collections::BTreeMap;

use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{i64, space1};
use nom::combinator::all_consuming;
use nom::multi::many_m_n;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::draft::Draft;
use super::life::{self, Pen};
use super::plaintext;
use super::text::{Line, Text, is_space, only_coordinates};
use crate::engine::simulation::Simulation;
use crate::model::cells::{CellSet, CellStates};
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

/// The most inclusions that are expanded. Without a limit, a few lines could include themselves, or
/// each other a billion times. The largest real files need a few hundred.
const MOST_INCLUSIONS: usize = 1 << 16;
/// The longest total delay that is simulated, in generations. Real files need a few hundred.
const LONGEST_DELAY: u64 = 1 << 14;

/// Parses an `#I` line into the name that it includes and up to five numbers.
fn include_fields(line: &str) -> IResult<&str, (&str, Vec<i64>)> {
    let name = preceded((tag("#I"), space1), take_till1(is_space));
    all_consuming((name, many_m_n(0, 5, preceded(space1, i64)))).parse(line)
}

/// The name in a `#B name` line, or `None` for any other line.
fn block_name(line: &str) -> Option<&str> {
    let name = line.strip_prefix("#B ")?.trim_start_matches(is_space);
    Some(name).filter(|name| !name.contains(is_space))
}

/// Whether `text` defines or includes XLife blocks.
fn has_blocks(text: Text<'_>) -> bool {
    let mut includes = text.lines_starting_with("#I ").filter_map(|line| include_fields(line).ok());
    includes.any(|(_, (name, numbers))| name.contains(':') || !numbers.is_empty())
        || text.lines_starting_with("#B ").any(|line| block_name(line).is_some())
            && text.lines_starting_with("#E").any(|line| line == "#E")
}

/// Whether the `#D` lines of `text` introduce deltas. In Life 1.05 `#D` starts a comment, so they
/// do only if all are empty, the data is coordinates, and there is no `#Life` line.
fn has_deltas(text: Text<'_>) -> bool {
    let mut lines = text.lines_starting_with("#D").peekable();
    lines.peek().is_some()
        && lines.all(|line| line == "#D")
        && life::has_coordinates(text)
        && text.lines_starting_with("#Life").next().is_none()
}

/// Whether `line` is a `#Life` line above XLife blocks, which the Life 1.05 reader cannot handle.
pub(super) fn is_header(line: Line<'_>, text: Text<'_>) -> bool {
    life::is_header(line, text) && has_blocks(text)
}

/// Whether `text` uses something that only XLife has: blocks, deltas, or coordinates that are
/// marked as absolute (`#A`) or relative (`#R`).
pub(super) fn recognises(text: Text<'_>) -> bool {
    let has_its_data =
        text.first_data().is_none() || plaintext::recognises(text) || life::has_coordinates(text);
    let has_offset = |line: &str| line == "#R" || only_coordinates(&line[2..]).is_some();
    has_its_data
        && (has_blocks(text)
            || has_deltas(text)
            || text.lines_starting_with("#A").any(|line| line == "#A")
            || life::has_coordinates(text) && text.lines_starting_with("#R").any(has_offset))
}

/// A map from a block's coordinates to the pattern's. It holds where the block's origin goes, and
/// the vectors that a step right and a step down become.
#[derive(Clone, Copy)]
struct Transform([(i128, i128); 3]);

impl Transform {
    /// The position in the pattern of the block's cell `(x, y)`.
    fn place(self, (x, y): (i128, i128)) -> (i128, i128) {
        let [origin, right, down] = self.0;
        (origin.0 + x * right.0 + y * down.0, origin.1 + x * right.1 + y * down.1)
    }

    /// The transform for a block that this transform's block includes. The included block is
    /// flipped top to bottom if asked, then turned clockwise, then moved.
    fn for_inclusion(self, Inclusion { offset, turns, flips, .. }: Inclusion<'_>) -> Self {
        let turn = |step| (0..turns).fold(step, |(x, y): (i128, i128), _| (-y, x));
        let turned = Self([(0, 0), self.0[1], self.0[2]]);
        let [right, down] = [(1, 0), (0, if flips { -1 } else { 1 })].map(turn);
        Self([self.place(offset), turned.place(right), turned.place(down)])
    }
}

/// An `#I` line: which block to include, where, and when.
#[derive(Clone, Copy)]
struct Inclusion<'a> {
    name: &'a str,
    offset: (i128, i128),
    /// The number of clockwise quarter turns, from 0 to 3.
    turns: i64,
    /// Whether the block is flipped top to bottom before it is turned.
    flips: bool,
    /// The generations between adding the including block and adding this one.
    delay: u64,
}

/// A block's own cells, and the blocks that it includes. Everything outside `#B` and `#E` forms the
/// main block, whose name is empty.
#[derive(Default)]
struct Block<'a> {
    cells: CellSet,
    inclusions: Vec<Inclusion<'a>>,
}

/// Reads an XLife file into the draft, expanding its inclusions and simulating its delays.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let has_lines = |start| text.lines_starting_with(start).next().is_some();
    let row_shift = i128::from(has_lines("#I ") && has_lines("#P"));
    let blocks = read_blocks(text, row_shift, draft)?;
    let main = &blocks[""];
    if main.cells.is_empty() && main.inclusions.is_empty() && blocks.len() > 1 {
        let names = excerpt(&Vec::from_iter(blocks.keys().skip(1).copied()).join(", "));
        return Err(Error::input(format!(
            "this XLife file has only blocks for others to use: {names}"
        )));
    }
    let mut arrivals: BTreeMap<u64, Vec<(&CellSet, Transform)>> = BTreeMap::new();
    let mut waiting = vec![(main, Transform([(0, -row_shift), (1, 0), (0, 1)]), 0u64)];
    let mut inclusions = 0;
    while let Some((block, transform, time)) = waiting.pop() {
        arrivals.entry(time).or_default().push((&block.cells, transform));
        for &inclusion in &block.inclusions {
            let missing = || text.fault(inclusion.name, "no XLife block (#B) has this name");
            let included = blocks.get(inclusion.name).ok_or_else(missing)?;
            let time = time.saturating_add(inclusion.delay);
            inclusions += 1;
            if inclusions > MOST_INCLUSIONS || time > LONGEST_DELAY {
                return Err(Error::too_large(format!(
                    "XLife's #I may be used {MOST_INCLUSIONS} times, with delays up to {LONGEST_DELAY}"
                )));
            }
            waiting.push((included, transform.for_inclusion(inclusion), time));
        }
    }
    draft.placed = true;
    assemble(arrivals, draft)
}

/// Reads all the blocks of `text`, by name. Pictures are drawn `row_shift` rows below their stated
/// position.
fn read_blocks<'a>(
    text: Text<'a>,
    row_shift: i128,
    draft: &mut Draft<'_>,
) -> Result<BTreeMap<&'a str, Block<'a>>> {
    let uses_deltas = has_deltas(text) || draft.options.format.is_some();
    let mut blocks: BTreeMap<&str, Block<'_>> = BTreeMap::from([("", Block::default())]);
    let mut name = "";
    let fresh_pen = Pen::for_text(text);
    let mut pen = fresh_pen;
    // An empty line in a picture is one of its rows.
    let mut is_in_picture = false;
    for line in text.chain([Line { text: "#E", indent: 0 }]) {
        let block = blocks.entry(name).or_default();
        if let Some(next) = block_name(line.text).or((line.text == "#E").then_some("")) {
            block.cells = std::mem::take(&mut block.cells).joined(draft.canvas.take().occupied);
            // XLife uses the first block of a name. A later one is stored under its whole `#B`
            // line, which no inclusion can name.
            let next = if next.is_empty() || !blocks.contains_key(next) { next } else { line.text };
            (name, pen) = (next, fresh_pen);
        } else if line.text.starts_with("#I ") {
            draft.canvas.set_aside(2 * size_of::<Inclusion<'_>>() as u128)?;
            block.inclusions.push(inclusion(line.text, text)?);
        } else if line.text == "#D" && uses_deltas {
            (pen.origin, pen.uses_deltas) = ((0, 0), true);
        } else if line.text.is_empty() && is_in_picture {
            pen.row.1 += 1;
            continue;
        } else {
            pen.read(line, text, draft)?;
            pen.row.1 += if line.text.starts_with("#P") { row_shift } else { 0 };
        }
        is_in_picture = line.text.starts_with(plaintext::is_cell);
    }
    Ok(blocks)
}

/// Parses an `#I` line of `text`. Including another file is an error.
fn inclusion<'a>(line: &'a str, text: Text<'a>) -> Result<Inclusion<'a>> {
    let expected = "expected XLife's '#I :name x y turns flip delay'";
    let (_, (source, numbers)) = include_fields(line).map_err(|_| text.fault(line, expected))?;
    let Some(name) = source.strip_prefix(':') else {
        let cause = format!("XLife's #I includes another file, '{}'", excerpt(source));
        return Err(text.fault(source, cause + ", and only blocks of this one are read"));
    };
    let number = |at: usize| numbers.get(at).copied().unwrap_or(0);
    Ok(Inclusion {
        name,
        offset: (number(0).into(), number(1).into()),
        turns: number(2).rem_euclid(4),
        flips: number(3) == -1,
        delay: number(4).max(0) as u64,
    })
}

/// Adds each block's cells to the draft in the generation at which it arrives, and simulates the
/// generations in between. The keys of `arrivals` are those generations.
fn assemble(
    arrivals: BTreeMap<u64, Vec<(&CellSet, Transform)>>,
    draft: &mut Draft<'_>,
) -> Result<()> {
    let cells = arrivals.values().flatten().map(|(cells, _)| cells.population()).sum();
    draft.limits.check_cells("the pattern", cells)?;
    let mut now = 0;
    for (time, blocks) in arrivals {
        if time > now {
            let limits = draft.limits.share(2);
            let cells = draft.canvas.replace(CellStates::default()).into();
            let pattern = Pattern { cells, ..Pattern::default() }.with_rule(draft.pattern.rule()?);
            let mut simulation = Simulation::builder().limits(limits).start(&pattern)?;
            simulation.advance(time - now)?;
            draft.canvas.replace(simulation.snapshot()?.into_flat(draft.limits)?);
            now = time;
        }
        for (cells, transform) in blocks {
            let mut places = cells.unordered().map(|cell| transform.place(cell.wide()));
            places.try_for_each(|(x, y)| {
                draft.limits.check_cancel()?;
                draft.canvas.add_cell(x, y)
            })?;
        }
    }
    Ok(())
}
