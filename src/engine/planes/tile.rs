//! The cells of one tile, and how they age.
//!
//! Plane 0 holds the live cells. The others are the bits of a counter for each cell, its *age*,
//! which is its state less one while it is dying and otherwise 0. So one ripple of carries through
//! the planes ages 256 cells at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use super::layout::{LANES, Patch};
use crate::model::cells::{CellSet, Word};
use crate::model::geometry::{Cell, Rect};

#[derive(Clone)]
pub(super) struct Tile {
    /// One plane after another. Each is words of 64 cells, down one column after another.
    words: Box<[u64]>,
    side: usize,
    population: u64,
}

/// The cells that came into state 1, that left it, and that came back to state 0.
#[derive(Default)]
pub(super) struct Turnover {
    pub births: u64,
    pub deaths: u64,
    pub expiries: u64,
}

impl Tile {
    pub fn new(side: usize, states: u16) -> Self {
        Self { words: vec![0; Self::planes(states) * side * side / 64].into(), side, population: 0 }
    }

    #[inline(always)]
    pub fn planes(states: u16) -> usize {
        1 + (u16::BITS - (states - 2).leading_zeros()) as usize
    }

    /// With its verdicts, and its entries in the maps.
    pub fn bytes(side: usize, states: u16) -> u128 {
        ((Self::planes(states) + 1) * side * side / 8 + 256) as u128
    }

    pub fn is_empty(&self) -> bool {
        self.population == 0
    }

    #[inline(always)]
    fn plane_length(&self) -> usize {
        self.side * self.side / 64
    }

    #[inline(always)]
    pub fn live_column(&self, number: usize) -> &[u64] {
        &self.words[number * self.side..][..self.side]
    }

    /// `place` is the first of a word. The tile must be counted again.
    pub fn insert(&mut self, plane: usize, place: Cell, bits: u64) {
        let at = plane * self.plane_length() + place.x as usize / 64 * self.side + place.y as usize;
        self.words[at] |= bits;
    }

    pub fn recount(&mut self) {
        self.population =
            self.words(Cell::default()).map(|word| u64::from(word.bits.count_ones())).sum();
    }

    /// The cells of word `at` that are in any plane.
    fn occupied(&self, at: usize) -> u64 {
        self.words[at..].iter().step_by(self.plane_length()).fold(0, |any, bits| any | bits)
    }

    /// The cells that are not dead.
    pub fn words(&self, corner: Cell) -> impl Iterator<Item = Word> {
        let filled = (0..self.plane_length()).map(|at| (at, self.occupied(at)));
        filled.filter(|&(_, bits)| bits != 0).map(move |(at, bits)| Word {
            start: corner.offset((at / self.side * 64) as i64, (at % self.side) as i64),
            bits,
        })
    }

    pub fn bounds(&self) -> Option<Rect> {
        let boxes = self.words(Cell::default()).map(|Word { start, bits }| span_of(start, bits, 0));
        boxes.reduce(Rect::union)
    }

    /// Adds the cells that are not dead to the first set, and the bits of their ages to the rest.
    pub fn add_to(&self, sets: &mut [CellSet], corner: Cell) {
        for first in (0..self.plane_length()).step_by(self.side) {
            let (top, column) =
                (corner.offset((first / self.side * 64) as i64, 0), first..first + self.side);
            sets[0].insert_rows(top, column.clone().map(|at| self.occupied(at)));
            for (set, plane) in sets.iter_mut().zip(self.words.chunks(self.plane_length())).skip(1)
            {
                set.insert_rows(top, plane[column.clone()].iter().copied());
            }
        }
    }

    /// Takes a patch to its next generation, and gives the box round the cells that changed.
    pub fn age(
        &mut self,
        simd: Level,
        patch: &Patch,
        verdicts: &[u64],
        states: u16,
        total: &mut Turnover,
    ) -> Option<Rect> {
        let mut whole: Option<Rect> = None;
        let before = total.births.wrapping_sub(total.expiries);
        dispatch!(simd, simd => for (number, verdicts) in verdicts.chunks_exact(patch.rows()).enumerate() {
            let top = patch.cells.min.offset(64 * number as i64, 0);
            // The commonest numbers of states each get a loop of their own.
            let changed = match states {
                2 => self.age_column(simd, top, verdicts, 2, total),
                3 => self.age_column(simd, top, verdicts, 3, total),
                4 => self.age_column(simd, top, verdicts, 4, total),
                _ => self.age_column(simd, top, verdicts, states, total),
            };
            whole = whole.into_iter().chain(changed).reduce(Rect::union);
        });
        let growth = total.births.wrapping_sub(total.expiries).wrapping_sub(before);
        self.population = self.population.wrapping_add(growth);
        // A vector may reach past the grid's last row.
        whole.map(|Rect { min, max }| Rect {
            min,
            max: Cell::new(max.x, max.y.min(patch.cells.max.y)),
        })
    }

    #[inline(always)]
    fn age_column<S: Simd>(
        &mut self,
        simd: S,
        top: Cell,
        verdicts: &[u64],
        states: u16,
        total: &mut Turnover,
    ) -> Option<Rect> {
        let (length, planes, last_age) = (self.plane_length(), Self::planes(states), states - 2);
        let words = &mut self.words[top.x as usize / 64 * self.side + top.y as usize..];
        let none = u64x4::splat(simd, 0);
        let (mut births, mut deaths, mut expiries, mut columns) = (none, none, none, none);
        let (mut first, mut last) = (usize::MAX, 0);
        for (number, verdicts) in verdicts.chunks_exact(LANES).enumerate() {
            let rows = |plane: usize| {
                plane * length + LANES * number..plane * length + LANES * (number + 1)
            };
            // No age passes the last, so one that has all of its bits is the last.
            let (mut dying, mut is_last) = (none, !none);
            for plane in 1..planes {
                let bits = u64x4::from_slice(simd, &words[rows(plane)]);
                dying |= bits;
                is_last &= if last_age >> (plane - 1) & 1 == 1 { bits } else { !none };
            }
            let alive = u64x4::from_slice(simd, &words[rows(0)]);
            let next = u64x4::from_slice(simd, verdicts) & !dying;
            next.store_slice(&mut words[rows(0)]);
            let mut carry = dying | alive & !next;
            let expiring = carry & is_last;
            for plane in 1..planes {
                let bits = u64x4::from_slice(simd, &words[rows(plane)]);
                ((bits ^ carry) & !expiring).store_slice(&mut words[rows(plane)]);
                carry &= bits;
            }

            births += (next & !alive).count_ones();
            deaths += (alive & !next).count_ones();
            expiries += expiring.count_ones();
            let changed = dying | (alive ^ next);
            columns |= changed;
            if !changed.simd_eq(none).all_true() {
                (first, last) = (first.min(number), number);
            }
        }
        total.births += births.reduce_sum();
        total.deaths += deaths.reduce_sum();
        total.expiries += expiries.reduce_sum();
        let columns = columns.to_array().into_iter().fold(0, |any, bits| any | bits);
        let more_rows = LANES * (last.checked_sub(first)? + 1) - 1;
        Some(span_of(top.offset(0, (LANES * first) as i64), columns, more_rows as i64))
    }
}

/// The box round the cells of a word that has some, and so many rows below it.
fn span_of(start: Cell, bits: u64, more_rows: i64) -> Rect {
    Rect {
        min: start.offset(bits.trailing_zeros().into(), 0),
        max: start.offset(bits.ilog2().into(), more_rows),
    }
}
