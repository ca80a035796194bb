//! Counts for each cell of a dense grid, kept in the engine's own layout. Listing the cells of every
//! generation would take ten times as long as computing them.

use super::Dense;
use crate::model::cells::CellSet;

/// How many times each cell has been alive, or has changed, in some consecutive generations.
pub(crate) struct DenseCounts {
    /// A copy of the engine, which turns words back into cells.
    engine: Dense,
    counts_changes: bool,
    /// The live cells of the latest generation.
    latest: Vec<u64>,
    /// For each binary digit, its value so far, and an addend that waits for a second one. A full adder then
    /// takes both at once, so a digit is visited half as often as the one below it.
    digits: Vec<[Vec<u64>; 2]>,
    /// The number of generations that have been counted. Its digits say which addends are waiting.
    generations: u64,
    spare: Vec<u64>,
}

impl DenseCounts {
    /// Starts counting from the generation after the present one of `engine`.
    pub fn new(engine: &Dense, counts_changes: bool) -> Self {
        let mut latest = Vec::new();
        engine.bands.iter().for_each(|band| band.append_live_words(&mut latest));
        Self {
            engine: engine.clone(),
            counts_changes,
            latest,
            digits: Vec::new(),
            generations: 0,
            spare: Vec::new(),
        }
    }

    /// Counts the next generation, which `engine` has.
    pub fn add(&mut self, engine: &Dense) {
        let mut addend = std::mem::take(&mut self.spare);
        addend.clear();
        engine.bands.iter().for_each(|band| band.append_live_words(&mut addend));
        if self.counts_changes {
            self.latest.iter_mut().zip(&addend).for_each(|(before, now)| *before ^= now);
            std::mem::swap(&mut self.latest, &mut addend);
        }
        let full = self.generations.trailing_ones() as usize;
        if full == self.digits.len() {
            self.digits.push([vec![0; addend.len()], Vec::new()]);
        }
        for [digit, waiting] in &mut self.digits[..full] {
            for ((digit, waiting), addend) in digit.iter_mut().zip(&*waiting).zip(&mut addend) {
                let half = *digit ^ waiting;
                (*digit, *addend) = (half ^ *addend, *digit & waiting | half & *addend);
            }
        }
        self.spare = std::mem::replace(&mut self.digits[full][1], addend);
        self.generations += 1;
    }

    /// The memory that the counts hold.
    pub fn bytes(&self) -> u128 {
        (size_of_val(&self.latest[..]) * (2 * self.digits.len() + 4)) as u128
    }

    /// Calls `add` with sets of cells, each with the binary digit of their counts to which it adds 1. If
    /// changes were counted, it returns the live cells of the latest generation.
    pub fn finish(mut self, mut add: impl FnMut(&CellSet, usize)) -> Option<CellSet> {
        let mut cells_of = |mut words: &[u64]| {
            self.engine.bands.iter_mut().for_each(|band| band.take_live_words(&mut words));
            self.engine.planes(1).swap_remove(0)
        };
        for (at, [digit, waiting]) in self.digits.iter().enumerate() {
            add(&cells_of(digit), at);
            if self.generations >> at & 1 == 1 {
                add(&cells_of(waiting), at);
            }
        }
        self.counts_changes.then(|| cells_of(&self.latest))
    }
}
