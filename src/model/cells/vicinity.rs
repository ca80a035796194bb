//! Looking round each word of a set without going back to its table.

use super::{BLOCK_HEIGHT, CellSet, Word, words::words_of};
use crate::model::geometry::{Cell, NEIGHBOURHOOD};

/// A block with the eight round it.
pub(crate) struct Vicinity<'a> {
    cells: &'a CellSet,
    key: Cell,
    rows: [[u64; 3]; 3 * BLOCK_HEIGHT],
}

impl CellSet {
    /// In the table's order, which must never reach an output.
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
    /// Those of the middle block that have a live cell.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        words_of(self.key, &self.cells.blocks[&self.key]).filter(|word| word.bits != 0)
    }

    /// The 64 cells that are `dx`,`dy` from those of one of its words.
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
