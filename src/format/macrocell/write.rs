//! Writing a pattern as a macrocell file.

use std::io::{self, Write};

use crate::HashMap;
use crate::format::{BufferedOutput, metadata};
use crate::model::pattern::Pattern;
use crate::model::quadtree::{Node, Square, Store};
use crate::support::error::Result;
use crate::support::limits::Limits;

pub(crate) fn write(
    pattern: &Pattern,
    limits: &Limits,
    output: &mut BufferedOutput<'_>,
) -> Result<()> {
    let mut store = Store::new();
    let root = pattern.cells.square_of(&mut store, Square::around(pattern.bounds()), limits)?;
    // Under a rule table, Golly reads only the multi-state form, even if the table has two states.
    let line = &pattern.rule_line;
    let has_states = pattern.cells.has_states() || line.states() > Some(2) || line.is_table();
    if has_states {
        // Each leaf may have 84 smaller squares that no other has, and each takes an entry.
        limits.check_copies("the quadtree", store.bytes() as u128, 32)?;
    }
    writeln!(output, "[M2] (torlife)\n#R {}", pattern.rule_line)?;
    if pattern.generation != 0 {
        writeln!(output, "#G {}", pattern.generation)?;
    }
    metadata::write_tagged(pattern, output)?;
    let mut writer = NodeWriter {
        store: &store,
        output,
        has_states,
        lines: 0,
        nodes: HashMap::default(),
        bitmaps: HashMap::default(),
        small_squares: HashMap::default(),
    };
    writer.node(root.node, root.level)?;
    Ok(())
}

/// Writes a line for each distinct square, after those of its parts.
///
/// Lines are numbered from 1, and the number 0 stands for an empty square. Each method returns the
/// number of its square, and writes it only if it is new.
struct NodeWriter<'a, 'b> {
    store: &'a Store,
    output: &'a mut BufferedOutput<'b>,
    /// Whether leaves are cut into squares of 2x2 states, and not into bitmaps of 8x8 cells.
    has_states: bool,
    /// The number of lines so far.
    lines: usize,
    /// The line number of each node that has been written.
    nodes: HashMap<Node, usize>,
    /// The line number of each 8x8 bitmap that has been written.
    bitmaps: HashMap<[u8; 8], usize>,
    /// The squares within leaves, by their level and their four numbers.
    small_squares: HashMap<(u32, [usize; 4]), usize>,
}

impl NodeWriter<'_, '_> {
    fn node(&mut self, node: Node, level: u32) -> io::Result<usize> {
        if let Some(&number) = self.nodes.get(&node).or(node.is_empty().then_some(&0)) {
            return Ok(number);
        }
        let mut parts = [0; 4];
        for (at, part) in parts.iter_mut().enumerate() {
            let (left, top) = (at % 2 * 8, at / 2 * 8);
            *part = if !node.is_leaf() {
                self.node(self.store.quadrants(node)[at], level - 1)?
            } else if self.has_states {
                self.small_square(node, (left, top), level - 1)?
            } else {
                let cells = self.store.occupied(node);
                self.bitmap(std::array::from_fn(|y| (cells.row(top + y) >> left) as u8))?
            };
        }
        let number = self.line_of_parts(level, parts)?;
        self.nodes.insert(node, number);
        Ok(number)
    }

    /// The square of `level` that starts at `x`,`y` in a leaf. A single cell's number is its state.
    fn small_square(
        &mut self,
        leaf: Node,
        (x, y): (usize, usize),
        level: u32,
    ) -> io::Result<usize> {
        if level == 0 {
            return Ok(self.store.state(leaf, x, y).into());
        }
        let (half, mut parts) = (1 << (level - 1), [0; 4]);
        for (at, part) in parts.iter_mut().enumerate() {
            *part = self.small_square(leaf, (x + at % 2 * half, y + at / 2 * half), level - 1)?;
        }
        let known = self.small_squares.get(&(level, parts));
        if let Some(&number) = known.or((parts == [0; 4]).then_some(&0)) {
            return Ok(number);
        }
        let number = self.line_of_parts(level, parts)?;
        self.small_squares.insert((level, parts), number);
        Ok(number)
    }

    fn line_of_parts(&mut self, level: u32, [nw, ne, sw, se]: [usize; 4]) -> io::Result<usize> {
        writeln!(self.output, "{level} {nw} {ne} {sw} {se}")?;
        self.lines += 1;
        Ok(self.lines)
    }

    /// A square of 8x8 cells with two states. Bit `x` of a row is column `x`.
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
        self.lines += 1;
        self.bitmaps.insert(rows, self.lines);
        Ok(self.lines)
    }
}
