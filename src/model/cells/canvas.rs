//! Building a set from outside data, within the limits.

use super::{CellSet, Word, low_bits};
use crate::error::Result;
use crate::limits::Limits;
use crate::model::geometry::Cell;

/// A set under construction, which refuses to outgrow the limits or the range of coordinates.
pub(crate) struct Canvas<'a> {
    cells: CellSet,
    limits: &'a Limits,
    /// The bytes of what is kept beside the cells.
    set_aside: u128,
}

impl<'a> Canvas<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self { cells: CellSet::new(), limits, set_aside: 0 }
    }

    /// Counts more bytes as kept beside the cells, such as a comment's.
    pub fn set_aside(&mut self, bytes: u128) -> Result<()> {
        self.set_aside += bytes;
        self.check_blocks(self.cells.blocks.len() as u128)
    }

    /// Swaps the cells for some that are known to be within the limits.
    pub fn replace(&mut self, cells: CellSet) -> CellSet {
        std::mem::replace(&mut self.cells, cells)
    }

    /// Adds up to 64 cells: bit `n` of `bits` is the cell `n` right of `x`.
    pub fn add_bits(&mut self, x: i128, y: i128, bits: u64) -> Result<()> {
        if bits == 0 {
            return Ok(());
        }
        // A word that starts out of range may have all its live cells within it.
        let first = if x < i64::MIN.into() { bits.trailing_zeros() } else { 0 };
        let start = Cell::checked(x + i128::from(first), y)?;
        Cell::checked(x + i128::from(bits.ilog2()), y)?;
        if self.cells.blocks.len() + 2 > self.cells.blocks.capacity() {
            self.check_blocks(self.cells.blocks.len() as u128 + 2)?;
        }
        self.cells.insert_word(Word { start, bits: bits >> first });
        self.limits.check_cells("the pattern", self.cells.population())
    }

    pub fn add_cell(&mut self, x: i128, y: i128) -> Result<()> {
        self.add_bits(x, y, 1)
    }

    pub fn add_run(&mut self, x: i128, y: i128, length: u64) -> Result<()> {
        self.limits.check_cells("the pattern", self.cells.population() + u128::from(length))?;
        self.check_blocks((length / 64).into())?;
        (0..length).step_by(64).try_for_each(|done| {
            self.add_bits(x + i128::from(done), y, low_bits((length - done).min(64)))
        })
    }

    /// Gives the cells so far, which still count against the limits, and starts afresh.
    pub fn take(&mut self) -> CellSet {
        self.set_aside += self.cells.bytes();
        std::mem::take(&mut self.cells)
    }

    pub fn finish(self) -> CellSet {
        self.cells
    }

    fn check_blocks(&self, blocks: u128) -> Result<()> {
        self.limits.check_cancel()?;
        self.limits.check_memory("the pattern", CellSet::bytes_for(blocks) + self.set_aside)
    }
}
