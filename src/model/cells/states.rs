//! Cells of which some are dying, under a rule with more than two states.
//!
//! A cell's *age* is its state less one. Each bit of the age has a set of its own, beside the set
//! of all the cells that are not dead:
//!
//! ```text
//! states      occupied    ages[0]    ages[1]
//! 1 2 3 4     O O O O     . O . O    . . O O
//! ```

use super::{CellSet, Operation, Word, set_bits};
use crate::model::geometry::Cell;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellStates {
    pub occupied: CellSet,
    /// The last is not empty.
    ages: Vec<CellSet>,
}

impl From<CellSet> for CellStates {
    fn from(occupied: CellSet) -> Self {
        Self { occupied, ages: Vec::new() }
    }
}

impl CellStates {
    /// Every cell of `ages` must be occupied.
    pub fn new(occupied: CellSet, mut ages: Vec<CellSet>) -> Self {
        while ages.pop_if(|plane| plane.is_empty()).is_some() {}
        Self { occupied, ages }
    }

    pub fn ages(&self) -> &[CellSet] {
        &self.ages
    }

    pub fn state(&self, cell: Cell) -> u8 {
        let planes = self.ages.iter().rev();
        let age = planes.fold(0, |age, plane| age << 1 | u8::from(plane.contains(cell)));
        age + u8::from(self.occupied.contains(cell))
    }

    pub fn set(&mut self, cell: Cell, state: u8) {
        for plane in self.ages.iter_mut().chain([&mut self.occupied]) {
            plane.remove(cell);
        }
        while self.ages.pop_if(|plane| plane.is_empty()).is_some() {}
        if state > 0 {
            self.occupied.insert(cell);
            self.age(Word { start: cell, bits: 1 }, state);
        }
    }

    /// Gives a state to some cells that have no age yet.
    pub fn age(&mut self, word: Word, state: u8) {
        for bit in set_bits((state - 1).into()) {
            self.ages.resize(self.ages.len().max(bit + 1), CellSet::new());
            self.ages[bit].insert_word(word);
        }
    }

    /// The cells in reading order, with their states.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, u8)> + '_ {
        self.occupied.words().flat_map(|word| self.states_in(word))
    }

    /// The same for the occupied cells of one word.
    pub fn states_in(
        &self,
        Word { start, bits }: Word,
    ) -> impl Iterator<Item = (Cell, u8)> + use<> {
        let mut states = [1; 64];
        for (bit, plane) in self.ages.iter().enumerate() {
            set_bits(plane.bits_at(start)).for_each(|x| states[x] += 1 << bit);
        }
        set_bits(bits).map(move |x| (start.offset(x as i64, 0), states[x]))
    }

    /// The cells in state 1.
    pub fn alive(&self) -> CellSet {
        let without = |alive: CellSet, plane| alive.combined(Operation::Difference, plane);
        self.ages.iter().fold(self.occupied.clone(), without)
    }

    /// The cells that have one state in both.
    pub fn agreeing(&self, other: &Self) -> CellSet {
        let mut same = self.occupied.clone().combined(Operation::Intersection, &other.occupied);
        for bit in 0..self.ages.len().max(other.ages.len()) {
            let [own, others] =
                [self, other].map(|cells| cells.ages.get(bit).cloned().unwrap_or_default());
            let differing = own.combined(Operation::SymmetricDifference, &others);
            same = same.combined(Operation::Difference, &differing);
        }
        same
    }

    /// The operation decides which cells are occupied. Each has its state here, or else in `other`.
    pub fn combined(&self, operation: Operation, other: &Self) -> Self {
        let occupied = self.occupied.clone().combined(operation, &other.occupied);
        let ages = (0..self.ages.len().max(other.ages.len())).map(|bit| {
            let [own, others] =
                [self, other].map(|cells| cells.ages.get(bit).cloned().unwrap_or_default());
            let either = others.combined(Operation::Difference, &self.occupied).joined(own);
            either.combined(Operation::Intersection, &occupied)
        });
        let ages = ages.collect();
        Self::new(occupied, ages)
    }

    /// Moves or cuts every plane alike.
    pub fn map(&self, change: impl Fn(&CellSet) -> CellSet) -> Self {
        Self::new(change(&self.occupied), self.ages.iter().map(&change).collect())
    }

    pub fn bytes(&self) -> u128 {
        self.ages.iter().chain([&self.occupied]).map(CellSet::bytes).sum()
    }
}
