//! A flat set of cells, each with a state.
//!
//! States are held in *bit planes*, each of which is a plain set of cells. Plane 0 has every cell
//! that is not dead. The others are the binary digits of the state less one, lowest first:
//!
//! ```text
//! states       plane 0      plane 1      plane 2
//! 0 1 2 3 4    . O O O O    . . O . O    . . . O O
//! ```
//!
//! So cells that are all in state 1 need only plane 0, and two-state rules never see another.

use super::{CellSet, Operation, Span, Word, set_bits};
use crate::model::geometry::{Cell, Rect};

/// The planes that state 255 needs.
pub(crate) const MOST_PLANES: usize = 9;

/// The number of planes that it takes to hold `state` and all below it.
pub(crate) const fn planes_for(state: u8) -> usize {
    1 + (u8::BITS - state.saturating_sub(1).leading_zeros()) as usize
}

/// Whether a cell in `state` is in the plane with this number.
#[inline]
pub(crate) fn plane_has(plane: usize, state: u8) -> bool {
    state > 0 && (plane == 0 || (state - 1) >> (plane - 1) & 1 == 1)
}

/// Which states a rule counts as alive, for the counts of live cells, births and deaths. State 1
/// always is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alive {
    /// Only state 1, as under Generations.
    One,
    /// The odd states, as under LifeHistory.
    Odd,
    /// Every state but 0, as under a rule table.
    Occupied,
}

impl Alive {
    /// Returns the number of planes, starting at plane 1, whose cells do not count as alive. A cell
    /// is alive if it is in plane 0 and in none of those planes.
    #[inline]
    pub fn excluding_planes(self) -> usize {
        match self {
            Self::One => MOST_PLANES - 1,
            Self::Odd => 1,
            Self::Occupied => 0,
        }
    }

    /// Whether a cell in `state` is alive.
    pub fn has(self, state: u8) -> bool {
        state > 0 && (state - 1).trailing_zeros() as usize >= self.excluding_planes()
    }
}

/// Cells with their states, in bit planes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellStates {
    /// Plane 0: the cells that are not dead.
    pub occupied: CellSet,
    /// The planes from 1 on. The last is never empty, so that equal cells have equal planes.
    higher: Vec<CellSet>,
}

/// Every cell of the set is in state 1.
impl From<CellSet> for CellStates {
    fn from(occupied: CellSet) -> Self {
        Self { occupied, higher: Vec::new() }
    }
}

impl FromIterator<(Cell, u8)> for CellStates {
    fn from_iter<I: IntoIterator<Item = (Cell, u8)>>(states: I) -> Self {
        let mut cells = Self::default();
        states.into_iter().for_each(|(cell, state)| cells.set(cell, state));
        cells
    }
}

impl CellStates {
    /// The number of cells that are not dead.
    pub fn population(&self) -> u128 {
        self.occupied.population()
    }

    pub fn is_empty(&self) -> bool {
        self.occupied.is_empty()
    }

    /// The smallest rectangle that holds every cell that is not dead.
    pub fn bounds(&self) -> Option<Rect> {
        self.occupied.bounds()
    }

    /// Builds the cells from their bit `planes`, starting with plane 0. Each later plane must be a
    /// subset of plane 0.
    pub fn from_planes(planes: Vec<CellSet>) -> Self {
        let mut planes = planes.into_iter();
        let mut cells =
            Self { occupied: planes.next().unwrap_or_default(), higher: planes.collect() };
        cells.drop_empty_planes();
        cells
    }

    fn drop_empty_planes(&mut self) {
        while self.higher.pop_if(|plane| plane.is_empty()).is_some() {}
    }

    /// The planes, from 0 to the last that has a cell.
    pub fn planes(&self) -> impl Iterator<Item = &CellSet> {
        std::iter::once(&self.occupied).chain(&self.higher)
    }

    /// The number of planes. It is 1 if no cell is in a state above 1.
    pub fn plane_count(&self) -> usize {
        1 + self.higher.len()
    }

    pub fn state(&self, cell: Cell) -> u8 {
        if !self.occupied.contains(cell) {
            return 0;
        }
        let planes = self.higher.iter().rev();
        1 + planes.fold(0, |digits, plane| digits << 1 | u8::from(plane.contains(cell)))
    }

    pub fn set(&mut self, cell: Cell, state: u8) {
        for plane in &mut self.higher {
            plane.remove(cell);
        }
        self.drop_empty_planes();
        if state == 0 {
            self.occupied.remove(cell);
        } else {
            self.occupied.insert(cell);
            self.raise(Word { start: cell, bits: 1 }, state);
        }
    }

    /// Takes the cells of `word`, which are in state 1, to `state`.
    pub fn raise(&mut self, word: Word, state: u8) {
        for digit in set_bits((state - 1).into()) {
            self.higher.resize(self.higher.len().max(digit + 1), CellSet::new());
            self.higher[digit].insert_word(word);
        }
    }

    /// The cells that are not dead, in reading order, with their states.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, u8)> + '_ {
        self.occupied.words().flat_map(|word| self.states_in(word))
    }

    /// Each horizontal run of cells that are in the same state, with that state, in reading order.
    pub fn runs(&self) -> impl Iterator<Item = (Span, u8)> + '_ {
        let mut cells = self.iter().peekable();
        std::iter::from_fn(move || {
            let ((start, state), mut length) = (cells.next()?, 1);
            while cells.next_if_eq(&(start.offset(length as i64, 0), state)).is_some() {
                length += 1;
            }
            Some((Span { start, length }, state))
        })
    }

    /// The cells of a word of plane 0, with their states.
    pub fn states_in(
        &self,
        Word { start, bits }: Word,
    ) -> impl Iterator<Item = (Cell, u8)> + use<> {
        let mut states = [1; 64];
        for (digit, plane) in self.higher.iter().enumerate() {
            set_bits(plane.bits_at(start)).for_each(|x| states[x] += 1 << digit);
        }
        set_bits(bits).map(move |x| (start.offset(x as i64, 0), states[x]))
    }

    /// The cells that are `alive`.
    pub fn alive(&self, alive: Alive) -> CellSet {
        let without = |cells: CellSet, plane| cells.combined(Operation::Difference, plane);
        self.higher.iter().take(alive.excluding_planes()).fold(self.occupied.clone(), without)
    }

    /// Adds the cells of `other`, moved `dx` to the right and `dy` down, to places that are dead.
    pub fn paste(&mut self, other: &Self, (dx, dy): (i64, i64)) {
        self.higher.resize(self.higher.len().max(other.higher.len()), CellSet::new());
        let own_planes = std::iter::once(&mut self.occupied).chain(&mut self.higher);
        for (own, others) in own_planes.zip(other.planes()) {
            for Word { start, bits } in others.unordered_words() {
                own.insert_word(Word { start: start.offset(dx, dy), bits });
            }
        }
    }

    /// Whether `other` has each of these cells, in the same state, `dx` to the right and `dy` down.
    pub fn is_part_of(&self, other: &Self, (dx, dy): (i64, i64)) -> bool {
        let bits_at = |cells: &Self, plane: usize, start: Cell| {
            cells.planes().nth(plane).map_or(0, |plane| plane.bits_at(start))
        };
        self.occupied.unordered_words().all(|Word { start, bits }| {
            (0..self.plane_count().max(other.plane_count())).all(|plane| {
                bits_at(self, plane, start) == bits_at(other, plane, start.offset(dx, dy)) & bits
            })
        })
    }

    /// The places where this and `other` have different states.
    pub fn differences(&self, other: &Self) -> CellSet {
        let (more, fewer) =
            if self.plane_count() > other.plane_count() { (self, other) } else { (other, self) };
        let mut others = fewer.planes();
        let differing = more.planes().map(|plane| match others.next() {
            Some(other) => plane.clone().combined(Operation::SymmetricDifference, other),
            None => plane.clone(),
        });
        differing.fold(CellSet::new(), CellSet::joined)
    }

    /// Applies `operation` to the non-dead cells of `self` and `other`. A cell of the result takes
    /// its state from `self` if it is non-dead there, and otherwise from `other`.
    pub fn combined(mut self, operation: Operation, other: &Self) -> Self {
        self.higher.resize(self.higher.len().max(other.higher.len()), CellSet::new());
        for (own, others) in self.higher.iter_mut().zip(&other.higher) {
            let added = others.clone().combined(Operation::Difference, &self.occupied);
            *own = std::mem::take(own).joined(added);
        }
        self.occupied = self.occupied.combined(operation, &other.occupied);
        if operation == Operation::Intersection {
            for plane in &mut self.higher {
                *plane = std::mem::take(plane).combined(operation, &self.occupied);
            }
        } else if operation != Operation::Union && !self.higher.is_empty() {
            // Only cells of `other` can have died, so there is no need to go through `self`.
            let dead = other.occupied.clone().combined(Operation::Difference, &self.occupied);
            for plane in &mut self.higher {
                *plane = std::mem::take(plane).combined(Operation::Difference, &dead);
            }
        }
        self.drop_empty_planes();
        self
    }

    /// Makes the same `change`, such as a move or a cut, to every plane.
    pub fn map(&self, change: impl Fn(&CellSet) -> CellSet) -> Self {
        let higher = self.higher.iter().map(&change).collect();
        let mut cells = Self { occupied: change(&self.occupied), higher };
        cells.drop_empty_planes();
        cells
    }

    /// The memory that the planes hold.
    pub fn bytes(&self) -> u128 {
        self.planes().map(CellSet::bytes).sum()
    }
}
