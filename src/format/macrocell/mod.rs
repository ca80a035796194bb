//! Golly's macrocell format: a quadtree, a line for each distinct node, children first.
//!
//! A two-state file starts from 8x8 bitmaps such as `$$..*$...*$.***$`, and a multi-state file
//! from 2x2 squares of states. Every other line is a level and four earlier lines' numbers.

mod write;

use nom::character::complete::u32;
use nom::combinator::all_consuming;
use nom::sequence::preceded;
use nom::{IResult, Parser};

pub(crate) use write::write;

use super::draft::Draft;
use super::metadata;
use super::text::{Line, Text, after, spaces};
use crate::format::Format;
use crate::model::cells::{plane_has, planes_for};
use crate::model::pattern::LiveCells;
use crate::model::quadtree::{Bitmap, LEAF_LEVEL, Node, Square, Store, Tree};
use crate::support::error::{Error, Remedy, Result};

/// The highest level of a node. A root may be larger than the range of coordinates, as long as its
/// cells are within that range.
const DEEPEST: u32 = 120;

/// The node that one line of the file defines. A square that is smaller than the store's 16x16
/// leaves is held in the top-left corner of a leaf.
#[derive(Clone, Copy)]
struct Entry {
    node: Node,
    level: u32,
    /// Whether a later line refers to this node. In a complete file, only the root is unused.
    is_used: bool,
}

pub(super) fn is_header(line: Line<'_>, _: Text<'_>) -> bool {
    after("[M2]", line.text).is_some()
}

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    for line in text.map(|line| line.text).filter(|line| line.starts_with('#')) {
        read_comment(line, draft).map_err(|error| text.locate(line, error))?;
    }
    draft.placed = true;
    draft.cells = Some(read_nodes(text, draft)?);
    Ok(())
}

/// The quadtree that the lines other than comments define. The last of them is its root.
fn read_nodes(text: Text<'_>, draft: &Draft<'_>) -> Result<LiveCells> {
    let mut store = Store::new();
    let mut entries = Vec::new();
    let mut last = text.rest;
    let is_node =
        |line: &&str| !line.is_empty() && !line.starts_with('#') && after("[M2]", line).is_none();
    for line in text.map(|line| line.text).filter(is_node) {
        let (node, level) = if line.starts_with(['.', '*', '$']) {
            (store.two_state_leaf(bitmap(line, text)?), 3)
        } else {
            branch(line, &mut entries, &mut store, |number| draft.states.state(number))
                .map_err(|error| text.locate(line, error))?
        };
        entries.push(Entry { node, level, is_used: false });
        store.check_room(&draft.limits.less(draft.pattern.bytes()))?;
        last = line;
    }
    let Some(Entry { node, level, .. }) = entries.pop() else { return Ok(LiveCells::default()) };
    let has_unused = entries.iter().any(|entry| !entry.is_used && !entry.node.is_empty());
    if has_unused && draft.options.format.is_none() {
        let cause = "the last node does not hold all the others, so either the file is truncated, \
                     or it is macrocell with unused nodes";
        return Err(text.fault(last, cause).with_remedy(Remedy::ReadAs(Format::Macrocell.name())));
    }
    let half = 1 << (level - 1);
    let mut root = Square { node, level, corner: (-half, 1 - half) };
    if level <= LEAF_LEVEL {
        root = Square {
            node: store.join([node, Node::EMPTY, Node::EMPTY, Node::EMPTY]),
            level: LEAF_LEVEL + 1,
            ..root
        };
    }
    Tree::new(store, root).map(LiveCells::Tree)
}

fn read_comment(line: &str, draft: &mut Draft<'_>) -> Result<()> {
    match metadata::split_tag(line) {
        _ if line.starts_with("#FRAMES") => {
            return Err(Error::input("this is a Golly timeline, not one pattern"));
        }
        (Some('R'), rule) => draft.set_rule(rule)?,
        (Some('G'), generation) => draft.pattern.generation = metadata::generation(generation)?,
        _ => metadata::read_tagged(draft, line)?,
    }
    Ok(())
}

/// Reads a line of 8x8 cells, such as `$$..*$...*$.***$`.
fn bitmap(line: &str, text: Text<'_>) -> Result<Bitmap> {
    let mut leaf = Bitmap::default();
    let mut x = 0;
    let mut y = 0;
    for (at, symbol) in line.char_indices() {
        match symbol {
            '$' => (x, y) = (0, y + 1),
            '.' | '*' if x >= 8 || y >= 8 => {
                return Err(text.fault(&line[at..], "a leaf is only 8x8 cells"));
            }
            '.' | '*' => {
                leaf.add(y, u16::from(symbol == '*') << x);
                x += 1;
            }
            _ => return Err(text.unexpected(&line[at..], "'.', '*' or '$'")),
        }
    }
    Ok(leaf)
}

fn numbers(input: &str) -> IResult<&str, (u32, [u32; 4])> {
    let next = || preceded(spaces, u32);
    all_consuming((u32, (next(), next(), next(), next()).map(<[u32; 4]>::from))).parse(input)
}

/// Reads a line of a level and four numbers, and returns its node and its level. At level 1 the
/// numbers stand for states, which `state_of` gives, and above that they are earlier lines.
fn branch(
    line: &str,
    entries: &mut [Entry],
    store: &mut Store,
    state_of: impl Fn(u32) -> Result<u8>,
) -> Result<(Node, u32)> {
    let (_, (level, children)) =
        numbers(line).map_err(|_| Error::input("expected a leaf, or a level and four nodes"))?;
    if level > DEEPEST {
        return Err(Error::too_large(format!(
            "a quadtree of level {level} is deeper than the limit of {DEEPEST}"
        )));
    }
    let mut quadrants = [Node::EMPTY; 4];
    for (quadrant, child) in quadrants.iter_mut().zip(children) {
        *quadrant = match entries.get_mut((child as usize).wrapping_sub(1)) {
            _ if level == 0 => return Err(Error::input("a node's level is at least 1")),
            _ if level == 1 => {
                let state = state_of(child)?;
                store.leaf(planes_for(state), |_, plane| {
                    Bitmap::from_rows(|y| u16::from(y == 0 && plane_has(plane, state)))
                })
            }
            Some(entry) if entry.level == level - 1 => {
                entry.is_used = true;
                entry.node
            }
            Some(_) => {
                return Err(Error::input(format!("node {child} is not of level {}", level - 1)));
            }
            None if child == 0 => Node::EMPTY,
            None => return Err(Error::input(format!("node {child} is not defined yet"))),
        };
    }
    if level > LEAF_LEVEL {
        return Ok((store.join(quadrants), level));
    }
    let half = 1 << (level - 1);
    let planes = quadrants.into_iter().fold(1, |most, quadrant| store.planes(quadrant).max(most));
    let joined = |store: &Store, plane| {
        let mut whole = Bitmap::default();
        for (at, quadrant) in quadrants.into_iter().enumerate() {
            let part = store.plane(quadrant, plane);
            (0..half).for_each(|y| whole.add(y + at / 2 * half, part.row(y) << (at % 2 * half)));
        }
        whole
    };
    Ok((store.leaf(planes, joined), level))
}
