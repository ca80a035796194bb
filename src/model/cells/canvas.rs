//! Collecting the cells that a file describes, without passing the limits.

use super::{BLOCK_HEIGHT, CellSet, CellStates, Word, low_bits};
use crate::model::geometry::{Cell, Rect};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// Cells that are being collected. Adding one is an error if it would pass the limits or lie beyond
/// the range of coordinates.
pub(crate) struct Canvas<'a> {
    cells: CellStates,
    limits: &'a Limits,
    /// The bytes of other things, such as comments, that count against the same limits.
    set_aside: u128,
}

impl<'a> Canvas<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self { cells: CellStates::default(), limits, set_aside: 0 }
    }

    /// Counts `bytes` of other data, such as a comment, against the memory limit.
    pub fn set_aside(&mut self, bytes: u128) -> Result<()> {
        self.set_aside += bytes;
        self.check_blocks(self.cells.occupied.blocks.len() as u128)
    }

    /// Replaces the collected cells with `cells`, and returns the old ones. The caller must know
    /// that `cells` is within the limits.
    pub fn replace(&mut self, cells: CellStates) -> CellStates {
        std::mem::replace(&mut self.cells, cells)
    }

    /// Adds up to 64 cells in state 1: bit `n` of `bits` is the cell `n` right of `x`.
    pub fn add_bits(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        if bits == 0 {
            return Ok(());
        }
        // A word that starts out of range may have all its live cells within it.
        let first = if x < i64::MIN.into() { bits.trailing_zeros() } else { 0 };
        let start = Cell::checked(x + i128::from(first), y)?;
        Cell::checked(x + i128::from(bits.ilog2()), y)?;
        let blocks = &self.cells.occupied.blocks;
        if blocks.len() + 2 > blocks.capacity() {
            self.check_blocks(blocks.len() as u128 + 2)?;
        }
        self.cells.occupied.insert_word(Word { start, bits: bits >> first });
        self.limits.check_cells("the pattern", self.cells.occupied.population())
    }

    /// Adds cells in state 1 to `rect`, in reading order. `next` gives them, and is told how many are
    /// wanted each time: 64, or the rest of a row.
    #[inline]
    pub fn fill(&mut self, rect: Rect, mut next: impl FnMut(usize) -> u64) -> Result<()> {
        let (width, mut words) = (rect.width() as u64, Vec::new());
        let (columns, mut top) = (width.div_ceil(64) as usize, rect.min.y);
        self.limits
            .check_memory("the pattern", (columns * BLOCK_HEIGHT * size_of::<u64>()) as u128)?;
        // The rows of one row of blocks are collected first, so that each block is found only once.
        while top <= rect.max.y {
            let bottom = (top | (BLOCK_HEIGHT as i64 - 1)).min(rect.max.y);
            words.clear();
            for x in (top..=bottom).flat_map(|_| (0..width).step_by(64)) {
                self.limits.check_cancel()?;
                words.push(next((width - x).min(64) as usize));
            }
            for column in 0..columns {
                let blocks = &self.cells.occupied.blocks;
                if blocks.len() + 2 > blocks.capacity() {
                    self.check_blocks(blocks.len() as u128 + 2)?;
                }
                let corner = Cell::new(rect.min.x + 64 * column as i64, top);
                self.cells
                    .occupied
                    .insert_rows(corner, words[column..].iter().step_by(columns).copied());
            }
            top = bottom + 1;
        }
        Ok(())
    }

    pub fn add_cell(&mut self, x: i128, y: i128) -> Result<()> {
        self.add_bits(x, y, 1)
    }

    /// Adds `length` cells in state 1, from `x`,`y` rightwards.
    pub fn add_run(&mut self, x: i128, y: i128, length: u64) -> Result<()> {
        let population = self.cells.occupied.population() + u128::from(length);
        self.limits.check_cells("the pattern", population)?;
        self.check_blocks((length / 64).into())?;
        words_of_run(length).try_for_each(|(done, bits)| self.add_bits(x + done, y, bits))
    }

    /// Adds a run of cells in a state above 0, where there are none yet.
    pub fn add_run_in_state(&mut self, x: i128, y: i128, length: u64, state: u8) -> Result<()> {
        self.add_run(x, y, length)?;
        let planes = self.cells.plane_count();
        for (done, bits) in words_of_run(length) {
            self.cells.raise(Word { start: Cell::checked(x + done, y)?, bits }, state);
        }
        if self.cells.plane_count() > planes { self.set_aside(0) } else { Ok(()) }
    }

    /// Adds a cell in a state above 0, unless its place is taken.
    pub fn add_cell_in_state(&mut self, x: i128, y: i128, state: u8) -> Result<()> {
        match state {
            1 => self.add_cell(x, y),
            _ if self.cells.occupied.contains(Cell::checked(x, y)?) => Ok(()),
            _ => self.add_run_in_state(x, y, 1, state),
        }
    }

    /// Returns the cells collected so far, and leaves the canvas empty. Their memory still counts
    /// against the limits.
    pub fn take(&mut self) -> CellStates {
        self.set_aside += self.cells.bytes();
        std::mem::take(&mut self.cells)
    }

    pub fn finish(self) -> CellStates {
        self.cells
    }

    /// Checks that every plane could grow to the given number of `blocks`.
    fn check_blocks(&self, blocks: u128) -> Result<()> {
        self.limits.check_cancel()?;
        let bytes = CellSet::bytes_for(blocks) * self.cells.plane_count() as u128;
        self.limits.check_memory("the pattern", bytes + self.set_aside)
    }
}

/// Cuts a run of cells into words: how far into the run each starts, and its bits.
fn words_of_run(length: u64) -> impl Iterator<Item = (i128, u64)> {
    (0..length).step_by(64).map(move |done| (done.into(), low_bits((length - done).min(64))))
}
