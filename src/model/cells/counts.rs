//! A count for each cell of the plane, held as bit planes, so that 64 cells are counted at once.

use super::{Block, CellSet};
use crate::HashMap;
use crate::model::geometry::Cell;

/// How many times each cell has been counted.
#[derive(Default)]
pub(crate) struct CellCounts {
    /// For each block with a count, the binary digits of its cells' counts, lowest first.
    blocks: HashMap<Cell, Vec<Block>>,
    /// The number of digits in all the blocks.
    digits: usize,
}

impl CellCounts {
    /// Adds 2^`digit` to the count of each of the `cells`.
    pub fn add(&mut self, cells: &CellSet, digit: usize) {
        for (&key, &(mut carry)) in &cells.blocks {
            let digits = self.blocks.entry(key).or_default();
            for at in digit.. {
                if digits.len() <= at {
                    self.digits += at + 1 - digits.len();
                    digits.resize(at + 1, Block::default());
                }
                for (own, carry) in digits[at].iter_mut().zip(&mut carry) {
                    (*own, *carry) = (*own ^ *carry, *own & *carry);
                }
                if carry.iter().fold(0, |any, bits| any | bits) == 0 {
                    break;
                }
            }
        }
    }

    /// The memory that the counts hold.
    pub fn bytes(&self) -> u128 {
        (self.blocks.allocation_size() + 2 * self.digits * size_of::<Block>()) as u128
    }

    /// For each binary digit from the lowest, the cells in whose counts it is 1.
    pub fn into_digits(self) -> Vec<CellSet> {
        let mut planes = Vec::new();
        for (key, digits) in self.blocks {
            planes.resize_with(planes.len().max(digits.len()), CellSet::new);
            planes.iter_mut().zip(digits).for_each(|(plane, block)| plane.insert_block(key, block));
        }
        planes
    }
}
