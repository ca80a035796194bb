//! An engine for a torus of up to 64x256 cells, in which each row fits in one `u64`.
//!
//! On a 20x20 torus the `tiles` engine would spend most of its time copying cells across the joined
//! edges. Here a row wraps round by a bit rotation. The rows are split into four *strips* of
//! consecutive rows, one for each lane of a SIMD vector, so that the rows above and below any row
//! are in the same lane of the previous and the next vector. If the height is not a multiple of
//! four, the strips continue round the torus, and the repeated rows are not counted. With ten rows
//! (repeats in brackets):
//!
//! ```text
//! (above)   9  2  5  8
//! vector 0  0  3  6  9
//! vector 1  1  4  7 (0)
//! vector 2  2  5  8 (1)
//! (below)   3  6  9  2
//! ```
//!
//! Every cell is computed in every generation, so this engine suits a young soup and not a long
//! run.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u64x4};

use super::circuit::{AnyCircuit, Circuit, Digest, Row, specialise};
use super::{Changes, Curve, Stepper, World};
use crate::model::cells::{CellSet, CellStates, low_bits};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::support::error::Result;

/// The height of the tallest torus that this engine accepts.
const MOST_ROWS: u64 = 256;

/// The most generations that one call of `advance` computes, so that its caller soon gets to show
/// progress and to notice a cancellation.
const SLICE: u64 = 1024;

/// A pattern running on a torus of up to 64x256 cells.
#[derive(Clone)]
pub(crate) struct SmallTorus {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    circuit: AnyCircuit,
    rows: Rows,
    /// The number of generations computed since this engine was created.
    generations: u64,
}

/// The cells of the torus in the present and the previous generation.
#[derive(Clone)]
struct Rows {
    /// The grid's top-left cell, which is bit 0 of row 0.
    corner: Cell,
    width: u32,
    height: usize,
    /// The present generation. Row `y` is in lane `y / now.len()` of vector `y % now.len()`.
    now: Vec<[u64; 4]>,
    /// The previous generation, in the same layout as `now`.
    before: Vec<[u64; 4]>,
    /// The positions in the flattened `now` of the row above each strip (`beyond[0]`), and of the
    /// row below each strip (`beyond[1]`).
    beyond: [[usize; 4]; 2],
    population: u32,
}

impl SmallTorus {
    /// Loads `cells`. Returns `None` unless the grid is an unshifted torus of at most 64x256 cells,
    /// the rule has two states and a range of 1, and nothing is left to chance.
    pub fn new(cells: &CellSet, world: &Arc<World>) -> Option<Self> {
        let (width, height) = world.grid.plain_torus()?;
        let circuit = world.two_state_circuit().filter(|_| world.draws.is_none())?.clone();
        if width > 64 || height > MOST_ROWS {
            return None;
        }
        let corner = world.grid.extent().min;
        let height = height as usize;
        let vectors = height.div_ceil(4);
        let row = |y: usize| cells.bits_at(corner.offset(0, (y % height) as i64));
        let now: Vec<_> =
            (0..vectors).map(|at| [0, 1, 2, 3].map(|lane| row(lane * vectors + at))).collect();
        let beyond = [height - 1, vectors].map(|down| {
            [0, 1, 2, 3]
                .map(|lane| (lane * vectors + down) % height)
                .map(|y| y % vectors * 4 + y / vectors)
        });
        let population = cells.population() as u32;
        let rows = Rows {
            corner,
            width: width as u32,
            height,
            before: now.clone(),
            now,
            beyond,
            population,
        };
        Some(Self { world: world.clone(), circuit, rows, generations: 0 })
    }
}

impl Rows {
    /// Computes the next generation and its population.
    #[inline(always)]
    fn step<S: Simd, C: Circuit>(&mut self, simd: S, circuit: &mut C) {
        std::mem::swap(&mut self.now, &mut self.before);
        let Self { now, before, width, .. } = self;
        let lanes = before.as_flattened();
        let gather = |[a, b, c, d]: [usize; 4]| [lanes[a], lanes[b], lanes[c], lanes[d]];
        let bottom = wrapped::<S, C>(simd, gather(self.beyond[1]), *width);
        let mask = low_bits((*width).into());
        let mut above = wrapped::<S, C>(simd, gather(self.beyond[0]), *width);
        let mut middle = wrapped::<S, C>(simd, before[0], *width);
        let mut counts = u16x16::splat(simd, 0);
        for (at, next) in now.iter_mut().enumerate() {
            let below = match before.get(at + 1) {
                Some(&rows) => wrapped::<S, C>(simd, rows, *width),
                None => bottom,
            };
            circuit.apply::<S, _, 1>(
                simd,
                #[inline(always)]
                |at| [above, middle, below][at],
                #[inline(always)]
                |_, cells| {
                    *next = (cells & mask).to_array();
                    counts += (cells & mask).to_bytes().count_ones().pairwise_widening_add();
                },
            );
            (above, middle) = (middle, below);
        }
        let repeated = (self.height..4 * now.len()).map(|y| row_of(now, y).count_ones());
        self.population = u32::from(counts.reduce_sum()) - repeated.sum::<u32>();
    }

    /// The rows of `vectors`, which is `now` or `before`, from top to bottom and without repeats.
    fn in_order<'a>(&self, vectors: &'a [[u64; 4]]) -> impl Iterator<Item = u64> + 'a {
        (0..4).flat_map(|lane| vectors.iter().map(move |vector| vector[lane])).take(self.height)
    }
}

/// Row `y` of a generation that is laid out as [`Rows::now`] is.
#[inline(always)]
fn row_of(vectors: &[[u64; 4]], y: usize) -> u64 {
    vectors[y % vectors.len()][y / vectors.len()]
}

/// Prepares four rows for the circuit, making the two ends of each row neighbours.
#[inline(always)]
fn wrapped<S: Simd, C: Circuit>(simd: S, rows: [u64; 4], width: u32) -> Digest<u64x4<S>> {
    let centre = u64x4::load_array(simd, rows);
    C::digest(Row {
        west: centre << 1 | centre >> (width - 1),
        centre,
        east: centre >> 1 | centre << (width - 1),
    })
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for SmallTorus {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_until(u128::MAX, most, curve)
    }

    fn advance_until(&mut self, population: u128, most: u64, mut curve: Curve<'_>) -> Result<u64> {
        let before = self.generations;
        specialise!(self.world.simd, &mut self.circuit, |simd, circuit| {
            for _ in 0..most.min(SLICE) {
                self.rows.step(simd, circuit);
                self.generations += 1;
                if let Some(curve) = &mut curve {
                    curve.push(self.rows.population.into());
                }
                if population == self.rows.population.into() {
                    break;
                }
            }
        });
        Ok(self.generations - before)
    }

    fn population(&self) -> u128 {
        self.rows.population.into()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        let Rows { now, before, .. } = &self.rows;
        let only_in = |one, other| {
            let pairs = self.rows.in_order(one).zip(self.rows.in_order(other));
            pairs.map(|(one, other)| u128::from((one & !other).count_ones())).sum()
        };
        let changes = Changes { births: only_in(now, before), deaths: only_in(before, now) };
        Ok((self.generations > 0).then_some(changes))
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Ok(self.cells()?.bounds())
    }

    fn cells(&self) -> Result<LiveCells> {
        let Rows { corner, height, now, .. } = &self.rows;
        let mut cells = CellSet::with_room_for(height / 4 + 4);
        cells.insert_rows(*corner, self.rows.in_order(now));
        Ok(cells.into())
    }

    fn equals(&self, other: &CellStates) -> bool {
        let mut rows = self.rows.in_order(&self.rows.now).zip(0..);
        rows.all(|(bits, y)| {
            bits == 0 || bits == other.occupied.bits_at(self.rows.corner.offset(0, y))
        })
    }

    fn work(&self) -> u64 {
        self.generations * self.circuit.cost() * self.rows.height.div_ceil(64) as u64
    }

    fn bytes(&self) -> u128 {
        2 * size_of_val(&self.rows.now[..]) as u128
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
