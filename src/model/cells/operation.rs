//! Boolean operations on sets, a block at a time.

use super::{Block, CellSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operation {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

impl Operation {
    #[inline]
    pub fn apply(self, left: u64, right: u64) -> u64 {
        match self {
            Self::Union => left | right,
            Self::Intersection => left & right,
            Self::Difference => left & !right,
            Self::SymmetricDifference => left ^ right,
        }
    }

    /// Whether a cell lives that is alive on these sides.
    pub fn keeps(self, left: bool, right: bool) -> bool {
        self.apply(left.into(), right.into()) == 1
    }
}

impl CellSet {
    /// It costs the blocks of `other` alone, but for an intersection.
    pub(crate) fn combined(mut self, operation: Operation, other: &Self) -> Self {
        let population =
            |block: &Block| block.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
        if !operation.keeps(true, false) {
            self.blocks.retain(|key, _| other.blocks.contains_key(key));
            self.population = self.blocks.values().map(population).sum();
        }
        for (key, right) in &other.blocks {
            let left = self.blocks.remove(key).unwrap_or_default();
            let block: Block = std::array::from_fn(|row| operation.apply(left[row], right[row]));
            self.population -= population(&left);
            self.insert_block(*key, block);
        }
        self
    }
}
