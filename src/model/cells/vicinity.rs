//! A copy of the cells round one block of a set, so that a search can look at many nearby cells
//! without a hash look-up for each.

use super::{BLOCK_HEIGHT, CellSet, Word, words::words_of};
use crate::model::geometry::{Cell, NEIGHBOURHOOD};

/// One block of a set, with a copy of it and of the eight blocks round it.
pub(crate) struct Vicinity<'a> {
    cells: &'a CellSet,
    /// The key of the middle block.
    key: Cell,
    /// The rows of the nine blocks from the top, each as its left, middle and right word.
    rows: [[u64; 3]; 3 * BLOCK_HEIGHT],
}

impl CellSet {
    /// The vicinity of each block, in the hash table's order. No output may depend on that order.
    pub(crate) fn vicinities(&self) -> impl Iterator<Item = Vicinity<'_>> {
        self.blocks.keys().map(|&key| {
            let mut rows = [[0; 3]; 3 * BLOCK_HEIGHT];
            for (at, (dx, dy)) in NEIGHBOURHOOD.into_iter().enumerate() {
                let block = self.blocks.get(&key.offset(dx, dy)).into_iter().flatten();
                rows[at / 3 * BLOCK_HEIGHT..]
                    .iter_mut()
                    .zip(block)
                    .for_each(|(row, &bits)| row[at % 3] = bits);
            }
            Vicinity { cells: self, key, rows }
        })
    }
}

impl Vicinity<'_> {
    /// The words of the middle block that have a live cell.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        words_of(self.key, &self.cells.blocks[&self.key]).filter(|word| word.bits != 0)
    }

    /// The 64 cells that are `dx` to the right of and `dy` below those of `word`, which must be a
    /// word of the middle block.
    #[inline]
    pub fn bits_beside(&self, word: Word, (dx, dy): (i64, i64)) -> u64 {
        let row = (word.start.y & 7) + dy + BLOCK_HEIGHT as i64;
        match (self.rows.get(row as usize), dx) {
            (Some(&[left, middle, _]), -64..0) => {
                ((u128::from(middle) << 64 | u128::from(left)) >> (64 + dx)) as u64
            }
            (Some(&[_, middle, right]), 0..=64) => {
                ((u128::from(right) << 64 | u128::from(middle)) >> dx) as u64
            }
            _ => self.cells.bits_at(word.start.offset(dx, dy)),
        }
    }
}
