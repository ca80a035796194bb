//! One bit plane of the base case's square, and running it under a rule with two states.
//!
//! A plane is four vectors, in which row `y` is 32-bit lane `y / 4` of vector `y % 4`.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x8, u16x16, u32x8, u64x4};

use super::{GENERATIONS, Populations};
use crate::engine::circuit::{Circuit, Row};
use crate::model::quadtree::Bitmap;

/// One bit plane of 32x32 cells.
pub(super) type Plane<S> = [u64x4<S>; 4];

/// The middle of four `leaves` after `generations`.
#[inline(always)]
pub(super) fn with_two_states<S: Simd>(
    simd: S,
    circuit: &mut impl Circuit,
    leaves: &[Bitmap; 4],
    generations: usize,
    mut populations: Option<&mut Populations>,
) -> Bitmap {
    let mut cells = joined(simd, leaves);
    for generation in 0..generations {
        cells = would_live(simd, circuit, cells);
        if let Some(populations) = &mut populations {
            count(simd, cells, generation, populations);
        }
    }
    middle(cells)
}

/// The rows of a square from the top. Bit `x` of a row is column `x`.
pub(in crate::engine::hashlife) type Rows = [u32; 32];

/// A square in generation 0 and in each of the next few, as the vectors of a [`Plane`]. In generation `n`, a
/// rim of `n` cells has no meaning.
#[derive(Default)]
pub(in crate::engine::hashlife) struct Phases([[[u32; 8]; 4]; GENERATIONS + 1]);

impl Phases {
    #[inline(always)]
    pub(super) fn of<S: Simd>(
        simd: S,
        circuit: &mut impl Circuit,
        leaves: &[Bitmap; 4],
        generations: usize,
    ) -> Self {
        let (mut phases, mut cells) = (Self::default(), joined(simd, leaves));
        for (generation, phase) in phases.0[..=generations].iter_mut().enumerate() {
            if generation > 0 {
                cells = would_live(simd, circuit, cells);
            }
            for (rows, vector) in phase.iter_mut().zip(cells) {
                *rows = vector.bitcast::<u32x8<S>>().to_array();
            }
        }
        phases
    }

    #[inline(always)]
    pub fn rows(&self, generation: usize) -> Rows {
        std::array::from_fn(|y| self.0[generation][y % 4][y / 4])
    }
}

/// The four vectors of a plane, between those that hold the rows above the first's and the rows
/// below the last's.
#[inline(always)]
pub(super) fn with_rows_around<S: Simd>(plane: Plane<S>) -> [u64x4<S>; 6] {
    let above = plane[3].bitcast::<u32x8<S>>().rotate_elements_right::<1>().bitcast();
    let below = plane[0].bitcast::<u32x8<S>>().rotate_elements_left::<1>().bitcast();
    [above, plane[0], plane[1], plane[2], plane[3], below]
}

/// The cells that the circuit would have live next, given those that are `alive`.
#[inline(always)]
pub(super) fn would_live<S: Simd, C: Circuit>(
    simd: S,
    circuit: &mut C,
    mut alive: Plane<S>,
) -> Plane<S> {
    let rows = with_rows_around(alive);
    circuit.apply::<S, _, 4>(
        simd,
        #[inline(always)]
        |at| C::digest(Row { west: rows[at] + rows[at], centre: rows[at], east: rows[at] >> 1 }),
        #[inline(always)]
        |at, next| alive[at] = next,
    );
    alive
}

/// Notes the population of each quadrant of the middle, as that of `generation`.
#[inline(always)]
pub(super) fn count<S: Simd>(
    simd: S,
    cells: Plane<S>,
    generation: usize,
    populations: &mut Populations,
) {
    let mut bytes = u8x32::splat(simd, 0);
    for vector in cells {
        bytes += vector.to_bytes().count_ones();
    }
    // A byte now counts eight columns of four rows, so a quadrant is two of them.
    for (quadrant, at) in [9, 10, 17, 18].into_iter().enumerate() {
        populations[quadrant * GENERATIONS + generation] = u32::from(bytes[at] + bytes[at + 4]);
    }
}

/// The square that four bitmaps make.
#[inline(always)]
pub(super) fn joined<S: Simd>(simd: S, [nw, ne, sw, se]: &[Bitmap; 4]) -> Plane<S> {
    let [north, south] = [side_by_side(simd, nw, ne), side_by_side(simd, sw, se)];
    let mut cells = [u64x4::splat(simd, 0); 4];
    for at in 0..4 {
        cells[at] = north[at].combine(south[at]).bitcast();
    }
    cells
}

/// Sixteen rows of 32 cells, as halves of the four vectors.
#[inline(always)]
fn side_by_side<S: Simd>(simd: S, west: &Bitmap, east: &Bitmap) -> [u16x8<S>; 4] {
    let (west, east) =
        (u16x16::load_array(simd, west.0).split(), u16x16::load_array(simd, east.0).split());
    [
        west.0.zip_low(east.0),
        west.0.zip_high(east.0),
        west.1.zip_low(east.1),
        west.1.zip_high(east.1),
    ]
}

/// The middle 16x16 cells of a square.
#[inline(always)]
pub(super) fn middle<S: Simd>(cells: Plane<S>) -> Bitmap {
    let mut middle = [0; 16];
    for (slots, vector) in middle.chunks_exact_mut(4).zip(cells) {
        let rows = vector.bitcast::<u32x8<S>>() >> 8;
        for (slot, &row) in slots.iter_mut().zip(&rows.to_array()[2..6]) {
            *slot = row as u16;
        }
    }
    Bitmap(middle)
}
