//! Stepping a small array of cells in place, with as little as possible to set up.
//!
//! A batch of arrays is often advanced by only a few generations, and building an engine for each
//! would then take longer than running it. A [`Board`] is just the bits of a torus or of a grid with
//! walls, every one of which is computed in every generation.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64};

use super::World;
use super::kernel::{Sides, ThreeByThree};
use super::planes::LANES;
use crate::model::cells::low_bits;
use crate::model::chance::Draws;
use crate::model::pattern::load_states;
use crate::support::error::Result;

/// The cells of one array, and the working space to step them. It can be loaded again and again.
pub(crate) struct Board<'a> {
    world: &'a World,
    kernel: ThreeByThree,
    width: usize,
    height: usize,
    /// Words of 64 cells, going down one column after another. Each column has a row above the
    /// grid's first, and is padded below to whole vectors and a row more. A last column is empty.
    words: Vec<u64>,
    /// The next generation, in columns of whole vectors with no rows above or below.
    next: Vec<u64>,
}

impl<'a> Board<'a> {
    /// An empty board, or `None` unless the rule has two states and a range of 1 and the grid is a
    /// plain torus or has walls.
    pub fn new(world: &'a World) -> Option<Self> {
        let circuit = world.two_state_circuit().filter(|_| !world.grid.is_twisted())?;
        let (width, height) = (world.grid.width()? as usize, world.grid.height()? as usize);
        let (columns, rows) = (width.div_ceil(64), height.next_multiple_of(LANES));
        Some(Self {
            world,
            kernel: ThreeByThree::new(circuit.clone(), rows),
            width,
            height,
            words: vec![0; (columns + 1) * (rows + 2)],
            next: vec![0; columns * rows],
        })
    }

    /// The number of words in a column of [`Self::next`].
    fn rows(&self) -> usize {
        self.height.next_multiple_of(LANES)
    }

    /// Loads the first cells of `states`, row by row. Returns `false` if any is neither 0 nor 1.
    ///
    /// `states` may go on past the board. That lets a short row be read as a whole vector.
    pub fn load(&mut self, states: &[u8]) -> bool {
        let (width, stride, mut stray) = (self.width, self.rows() + 2, 0);
        dispatch!(self.world.simd, simd => for y in 0..self.height {
            for (column, x) in (0..width).step_by(64).enumerate() {
                let cells = load_states(simd, &states[y * width + x..]);
                let on_grid = low_bits((width - x).min(64) as u64);
                stray |= !(cells & 0xfe).simd_eq(0).to_bitmask() & on_grid;
                self.words[column * stride + 1 + y] = cells.simd_eq(1).to_bitmask() & on_grid;
            }
        });
        stray == 0
    }

    /// Writes the cells to the start of `states`, row by row. Up to 63 bytes after them are cleared.
    pub fn store(&self, states: &mut [u8]) {
        let (width, stride) = (self.width, self.rows() + 2);
        dispatch!(self.world.simd, simd => for y in 0..self.height {
            for (column, x) in (0..width).step_by(64).enumerate() {
                let alive = mask8x64::from_bitmask(simd, self.words[column * stride + 1 + y]);
                let (cells, rest) = (alive.to_vector().cast_unsigned() & 1, &mut states[y * width + x..]);
                match rest.first_chunk_mut::<64>() {
                    Some(whole) => cells.store_slice(whole),
                    None => rest.copy_from_slice(&cells.to_array()[..rest.len()]),
                }
            }
        });
    }

    /// Advances by `generations`, with any `draws` of chance.
    pub fn advance(&mut self, generations: u64, draws: Option<Draws>) -> Result<()> {
        (0..generations).try_for_each(|step| {
            self.world.limits.check_cancel()?;
            self.compute_next();
            self.take_next(draws, step);
            Ok(())
        })
    }

    /// Fills [`Self::next`] with the rule's answer.
    fn compute_next(&mut self) {
        let (rows, height, wraps) = (self.rows(), self.height, self.world.grid.wraps_plainly());
        let (columns, last_bit) = (self.width.div_ceil(64), (self.width as u32 - 1) % 64);
        for column in self.words.chunks_exact_mut(rows + 2).filter(|_| wraps) {
            (column[0], column[height + 1]) = (column[height], column[1]);
        }
        let column = |number: usize| &self.words[number * (rows + 2)..][..rows + 2];
        let (before_first, after_last) = if wraps { (columns - 1, 0) } else { (columns, columns) };
        for (number, next) in self.next.chunks_exact_mut(rows).enumerate() {
            let (is_first, is_last) = (number == 0, number + 1 == columns);
            let sides = Sides {
                left: column(if is_first { before_first } else { number - 1 }),
                right: column(if is_last { after_last } else { number + 1 }),
                left_end: if is_first { last_bit } else { 63 },
                own_end: if is_last { last_bit } else { 63 },
            };
            self.kernel.step_column(self.world.simd, column(number), sides, next);
        }
    }

    /// Makes [`Self::next`] the present generation, as far as the `draws` for this `step` allow.
    fn take_next(&mut self, draws: Option<Draws>, step: u64) {
        let (rows, lotteries) = (self.rows(), draws.map(|draws| draws.after(step)));
        let columns = self.words.chunks_exact_mut(rows + 2).zip(self.next.chunks_exact(rows));
        for (number, (words, next)) in columns.enumerate() {
            let on_grid = low_bits((self.width - 64 * number).min(64) as u64);
            let pairs = words[1..=self.height].iter_mut().zip(next);
            let Some([updated, flipped]) = lotteries else {
                pairs.for_each(|(word, next)| *word = next & on_grid);
                continue;
            };
            for ((word, next), y) in pairs.zip(0..) {
                *word ^= updated.choose_among((*word ^ next) & on_grid, number as i64, y);
                *word ^= flipped.choose_among(on_grid, number as i64, y);
            }
        }
    }
}
