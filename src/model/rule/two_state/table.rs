//! A two-state rule as the answer for each of the 512 neighbourhoods of 3x3 cells.

use crate::model::rule::neighbourhood::{CENTRE, MOORE, Neighbourhood};
use crate::model::rule::symmetry::Symmetry;

/// Bit `n` tells whether the centre of the [`Neighbourhood`] `n` is alive in the next generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TruthTable([u64; 8]);

impl TruthTable {
    /// B3/S23: a cell lives if it has three live neighbours, or if it has two and is alive.
    pub const LIFE: Self = {
        let mut table = [0; 8];
        let mut cells: Neighbourhood = 0;
        while cells < 512 {
            let lives = (cells & MOORE).count_ones() == 3 || cells.count_ones() == 3;
            table[cells as usize / 64] |= (lives as u64) << (cells % 64);
            cells += 1;
        }
        Self(table)
    };

    /// Builds the table from `lives`, which tells whether the centre of a neighbourhood is alive in
    /// the next generation.
    pub fn from_fn(lives: impl Fn(Neighbourhood) -> bool) -> Self {
        let mut table = [0; 8];
        for cells in (0..512).filter(|&cells| lives(cells)) {
            table[usize::from(cells / 64)] |= 1 << (cells % 64);
        }
        Self(table)
    }

    /// Whether the centre of `cells` is alive in the next generation.
    #[inline]
    pub fn lives(&self, cells: Neighbourhood) -> bool {
        self.0[usize::from(cells / 64)] >> (cells % 64) & 1 == 1
    }

    pub(super) fn bits(&self) -> [u64; 8] {
        self.0
    }

    /// Returns the rule as a table, indexed `[is alive][live neighbours]`, of whether a cell is
    /// alive in the next generation. Returns `None` if the rule is not outer totalistic.
    pub fn totalistic(&self) -> Option<[[bool; 9]; 2]> {
        self.totalistic_in(MOORE)
    }

    /// As [`Self::totalistic`], for a rule that counts only some of the `neighbours`.
    pub fn totalistic_in(&self, neighbours: Neighbourhood) -> Option<[[bool; 9]; 2]> {
        let mut answers = [[None; 9]; 2];
        for cells in 0..512 {
            let count = (cells & neighbours).count_ones() as usize;
            let answer = &mut answers[usize::from(cells & CENTRE != 0)][count];
            if *answer.get_or_insert(self.lives(cells)) != self.lives(cells) {
                return None;
            }
        }
        Some(answers.map(|by_count| by_count.map(|answer| answer == Some(true))))
    }

    /// Whether the rule ignores every cell that is not `seen`.
    pub fn depends_only_on(&self, seen: Neighbourhood) -> bool {
        (0..512).all(|cells| self.lives(cells) == self.lives(cells & seen))
    }

    /// Whether `symmetry` changes no answer of a rule that depends only on the cells that are
    /// `seen`.
    pub(super) fn is_unchanged_by(&self, symmetry: Symmetry, seen: Neighbourhood) -> bool {
        (0..512).all(|cells| self.lives(cells) == self.lives(symmetry.image(cells & seen)))
    }
}
