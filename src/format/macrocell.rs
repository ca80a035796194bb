//! Golly's macrocell format: a quadtree, a line for each distinct node, children first.
//!
//! A two-state file starts from 8x8 bitmaps such as `$$..*$...*$.***$`, and a multi-state file
//! from 2x2 squares of states. Every other line is a level and four earlier lines' numbers.

use std::io::{self, Write};

use nom::character::complete::u32;
use nom::combinator::all_consuming;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::draft::Draft;
use super::text::{Line, Text, after, spaces};
use super::{BufferedOutput, metadata};
use crate::HashMap;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::model::quadtree::{LEAF_LEVEL, Leaf, Node, Populations, Square, Store, Tree};

/// A root may be larger than the range of coordinates, if its cells are within it.
const DEEPEST: u32 = 120;

/// A line of the file. A square smaller than a leaf is held in the top-left corner of one.
#[derive(Clone, Copy)]
struct Entry {
    node: Node,
    level: u32,
    is_used: bool,
}

pub(super) fn is_header(line: Line<'_>, _: Text<'_>) -> bool {
    after("[M2]", line.text).is_some()
}

pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut store = Store::default();
    let mut entries = Vec::new();
    let mut last = text.rest;
    for Line { text: line, .. } in
        text.filter(|line| !line.text.is_empty() && after("[M2]", line.text).is_none())
    {
        if line.starts_with('#') {
            read_comment(line, draft).map_err(|error| text.locate(line, error))?;
            continue;
        }
        let (node, level) = if line.starts_with(['.', '*', '$']) {
            (store.leaf(bitmap(line, text)?), 3)
        } else {
            branch(line, &mut entries, &mut store, draft)
                .map_err(|error| text.locate(line, error))?
        };
        entries.push(Entry { node, level, is_used: false });
        store.check_room(&draft.limits.less(draft.pattern.bytes()))?;
        last = line;
    }
    draft.placed = true;
    let Some(Entry { node, level, .. }) = entries.pop() else { return Ok(()) };
    if entries.iter().any(|entry| !entry.is_used && !entry.node.is_empty()) {
        return Err(
            text.fault(last, "the file is truncated: its last node does not hold all the others")
        );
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
    let population = Populations::default().of(&store, root.node)?;
    draft.tree = Some(Tree::new(store, root, population)?);
    Ok(())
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

fn bitmap(line: &str, text: Text<'_>) -> Result<Leaf> {
    let mut leaf = Leaf::default();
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

fn branch(
    line: &str,
    entries: &mut [Entry],
    store: &mut Store,
    draft: &Draft<'_>,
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
            _ if level == 1 => store.leaf(Leaf::from_rows({
                let alive = draft.states.is_alive(child)?;
                move |y| u16::from(alive && y == 0)
            })),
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
    let mut leaf = Leaf::default();
    for (at, quadrant) in quadrants.into_iter().enumerate() {
        (0..half).for_each(|y| {
            leaf.add(y + at / 2 * half, store.cells(quadrant).row(y) << (at % 2 * half))
        });
    }
    Ok((store.leaf(leaf), level))
}

pub(crate) fn write(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let mut store = Store::default();
    let root = pattern.cells.square_of(&mut store, Square::around(pattern.bounds()), limits)?;
    writeln!(output, "[M2] (torlife)\n#R {}", pattern.rule_line)?;
    if pattern.generation != 0 {
        writeln!(output, "#G {}", pattern.generation)?;
    }
    metadata::write_tagged(pattern, output)?;
    let mut writer = NodeWriter {
        store: &store,
        output,
        nodes: HashMap::default(),
        bitmaps: HashMap::default(),
    };
    writer.node(root.node, root.level)?;
    Ok(())
}

/// The lines written so far, by number.
struct NodeWriter<'a, 'b> {
    store: &'a Store,
    output: &'a mut BufferedOutput<'b>,
    nodes: HashMap<Node, usize>,
    bitmaps: HashMap<[u8; 8], usize>,
}

impl NodeWriter<'_, '_> {
    fn next_number(&self) -> usize {
        self.nodes.len() + self.bitmaps.len() + 1
    }

    fn node(&mut self, node: Node, level: u32) -> io::Result<usize> {
        if let Some(&number) = self.nodes.get(&node).or(node.is_empty().then_some(&0)) {
            return Ok(number);
        }
        let mut children = [0; 4];
        for (at, child) in children.iter_mut().enumerate() {
            *child = if node.is_leaf() {
                let leaf = self.store.cells(node);
                self.bitmap(std::array::from_fn(|y| {
                    (leaf.row(y + at / 2 * 8) >> (at % 2 * 8)) as u8
                }))?
            } else {
                self.node(self.store.quadrants(node)[at], level - 1)?
            };
        }
        let [nw, ne, sw, se] = children;
        let number = self.next_number();
        writeln!(self.output, "{level} {nw} {ne} {sw} {se}")?;
        self.nodes.insert(node, number);
        Ok(number)
    }

    fn bitmap(&mut self, rows: [u8; 8]) -> io::Result<usize> {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else { return Ok(0) };
        if let Some(&number) = self.bitmaps.get(&rows) {
            return Ok(number);
        }
        let mut line = Vec::with_capacity(73);
        for row in &rows[..=last] {
            line.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
            line.push(b'$');
        }
        line.push(b'\n');
        self.output.write_all(&line)?;
        let number = self.next_number();
        self.bitmaps.insert(rows, number);
        Ok(number)
    }
}
