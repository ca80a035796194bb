//! The cells of one tile, as bit planes.
//!
//! Plane 0 holds the cells that the rule counts as alive. The others are the binary digits of the
//! state less one, lowest first. So a cell is dead if it is in no plane.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use super::layout::{LANES, Patch};
use super::vectors::{Vectors, in_planes, in_planes_mut};
use crate::model::cells::{CellSet, CellStates, MOST_PLANES, Word};
use crate::model::geometry::{Cell, Rect};

/// A square of cells. Places in it are counted from its top-left corner.
#[derive(Clone, Default)]
pub(in crate::engine) struct Tile {
    /// One plane after another. Each is words of 64 cells, going down one column after another.
    words: Box<[u64]>,
    side: usize,
    population: u64,
}

/// What a generation did to some cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Turnover {
    /// The cells that came alive, and those that ceased to be.
    pub births: u64,
    pub deaths: u64,
    /// The change in the number of cells that are not dead.
    pub growth: i64,
}

impl Tile {
    pub(super) fn new(side: usize, planes: usize) -> Self {
        Self { words: vec![0; planes * side * side / 64].into(), side, population: 0 }
    }

    /// The memory that a tile takes, with its next generation and its entries in the engine's maps.
    pub(super) fn bytes(side: usize, planes: usize) -> u128 {
        (2 * planes * side * side / 8 + 256) as u128
    }

    /// The memory that it takes to step a patch whose size is `words` where there is no tile.
    pub(super) fn bytes_of_visit(words: usize, planes: usize) -> u128 {
        (planes * words * size_of::<u64>() + 256) as u128
    }

    pub(super) fn is_empty(&self) -> bool {
        self.population == 0
    }

    #[inline(always)]
    fn words_in_plane(&self) -> usize {
        self.side * self.side / 64
    }

    /// Where in each plane a `column` of words of `patch` is.
    #[inline(always)]
    fn words_of(&self, patch: &Patch, column: usize) -> Range<usize> {
        let Cell { x, y } = patch.cells.min;
        let first = (x as usize / 64 + column) * self.side + y as usize;
        first..first + patch.rows()
    }

    /// A `column` of words of `patch`, in each bit plane whose index is below `planes`.
    #[inline(always)]
    pub fn vectors(&self, patch: &Patch, column: usize, planes: usize) -> [&Vectors; MOST_PLANES] {
        in_planes(&self.words, self.words_in_plane(), self.words_of(patch, column), planes)
    }

    /// One column of words of one plane, from the top.
    #[inline(always)]
    pub(super) fn column(&self, plane: usize, number: usize) -> &[u64] {
        &self.words[plane * self.words_in_plane() + number * self.side..][..self.side]
    }

    /// Adds cells to the word of a plane that starts at `place`. Call [`Self::recount`] afterwards.
    pub(super) fn insert(&mut self, plane: usize, place: Cell, bits: u64) {
        let at = place.x as usize / 64 * self.side + place.y as usize;
        self.words[plane * self.words_in_plane() + at] |= bits;
    }

    pub(super) fn recount(&mut self) {
        let counts = (0..self.words_in_plane()).map(|at| self.occupied(at).count_ones());
        self.population = counts.map(u64::from).sum();
    }

    /// The word with this index in each plane.
    fn in_each_plane(&self, at: usize) -> impl Iterator<Item = u64> {
        self.words[at..].iter().step_by(self.words_in_plane()).copied()
    }

    /// The cells of the word with this index that are not dead.
    fn occupied(&self, at: usize) -> u64 {
        self.in_each_plane(at).fold(0, |any, bits| any | bits)
    }

    /// The words that have a cell, each with its index, if the tile's top-left cell is `corner`.
    fn occupied_words(&self, corner: Cell) -> impl Iterator<Item = (usize, Word)> {
        let filled = (0..self.words_in_plane()).map(|at| (at, self.occupied(at)));
        filled.filter(|&(_, bits)| bits != 0).map(move |(at, bits)| {
            let start = corner.offset((at / self.side * 64) as i64, (at % self.side) as i64);
            (at, Word { start, bits })
        })
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        let words = self.occupied_words(Cell::default());
        words.map(|(_, Word { start, bits })| box_of(start, bits, 1)).reduce(Rect::union)
    }

    /// Whether `other` has every cell of the tile in the same state, if the tile starts at
    /// `corner`.
    pub(super) fn is_within(&self, other: &CellStates, corner: Cell) -> bool {
        self.occupied_words(corner).all(|(at, Word { start, bits })| {
            let mut others = other.planes().map(|plane| plane.bits_at(start) & bits);
            others.next() == Some(bits)
                && self.in_each_plane(at).skip(1).all(|own| own == others.next().unwrap_or(0))
                // A tile has only the planes that its own states need, and `other` may have more.
                && others.all(|further| further == 0)
        })
    }

    /// Adds the tile's cells to the planes of a [`CellStates`], if the tile starts at `corner`.
    pub(super) fn add_to(&self, planes: &mut [CellSet], corner: Cell) {
        for number in 0..self.side / 64 {
            let top = corner.offset(64 * number as i64, 0);
            let column = number * self.side..(number + 1) * self.side;
            planes[0].insert_rows(top, column.map(|at| self.occupied(at)));
            for (plane, set) in planes.iter_mut().enumerate().skip(1) {
                set.insert_rows(top, self.column(plane, number).iter().copied());
            }
        }
    }

    /// Overwrites the cells of `patch` with their `next` generation, as a kernel laid it out. It
    /// adds what changed to `total`, and returns the box round those cells.
    pub(super) fn overwrite(
        &mut self,
        simd: Level,
        patch: &Patch,
        next: &[u64],
        total: &mut Turnover,
    ) -> Option<Rect> {
        let mut whole: Option<Rect> = None;
        let growth_before = total.growth;
        dispatch!(simd, simd => for column in 0..patch.columns() {
            // The commonest numbers of planes each get a loop that is compiled for them.
            let changed = match next.len() / patch.words() {
                1 => self.overwrite_column(simd, patch, column, next, 1, total),
                2 => self.overwrite_column(simd, patch, column, next, 2, total),
                3 => self.overwrite_column(simd, patch, column, next, 3, total),
                planes => self.overwrite_column(simd, patch, column, next, planes, total),
            };
            whole = whole.into_iter().chain(changed).reduce(Rect::union);
        });
        self.population = self.population.wrapping_add_signed(total.growth - growth_before);
        // A vector may reach past the grid's last row.
        whole.map(|Rect { min, max }| Rect {
            min,
            max: Cell::new(max.x, max.y.min(patch.cells.max.y)),
        })
    }

    #[inline(always)]
    fn overwrite_column<S: Simd>(
        &mut self,
        simd: S,
        patch: &Patch,
        column: usize,
        next: &[u64],
        planes: usize,
        total: &mut Turnover,
    ) -> Option<Rect> {
        let (rows, stride, words) =
            (patch.rows() / LANES, self.words_in_plane(), self.words_of(patch, column));
        let own = in_planes_mut(&mut self.words, stride, words, planes);
        let next = in_planes(next, patch.words(), patch.words_of(column), planes);
        let none = u64x4::splat(simd, 0);
        let (mut births, mut deaths, mut growth, mut changed_columns) = (none, none, none, none);
        let (mut first, mut last) = (usize::MAX, 0);
        for at in 0..rows {
            let (mut changed, mut was_occupied, mut is_occupied) = (none, none, none);
            for plane in 0..planes {
                let old = u64x4::load_array(simd, own[plane][at]);
                let new = u64x4::load_array(simd, next[plane][at]);
                own[plane][at] = new.to_array();
                changed |= old ^ new;
                (was_occupied, is_occupied) = (was_occupied | old, is_occupied | new);
                if plane == 0 {
                    births += (new & !old).count_ones();
                    deaths += (old & !new).count_ones();
                }
            }
            if planes > 1 {
                growth += is_occupied.count_ones() - was_occupied.count_ones();
            }
            changed_columns |= changed;
            if !changed.simd_eq(none).all_true() {
                (first, last) = (first.min(at), at);
            }
        }
        total.births += births.reduce_sum();
        total.deaths += deaths.reduce_sum();
        total.growth += (if planes > 1 { growth } else { births - deaths }).reduce_sum() as i64;
        let height = LANES * (last.checked_sub(first)? + 1);
        let top = patch.cells.min.offset(64 * column as i64, (LANES * first) as i64);
        Some(box_of(
            top,
            changed_columns.to_array().into_iter().fold(0, |any, bits| any | bits),
            height,
        ))
    }
}

/// The box whose height is `rows`, and that spans the `bits` of the word at `start`. There must be some.
fn box_of(start: Cell, bits: u64, rows: usize) -> Rect {
    Rect {
        min: start.offset(bits.trailing_zeros().into(), 0),
        max: start.offset(bits.ilog2().into(), rows as i64 - 1),
    }
}
