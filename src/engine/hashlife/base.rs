//! The base case: a square of 32x32 cells, run for up to eight generations in four vectors.
//!
//! Row `y` is 32-bit lane `y / 4` of vector `y % 4`. Nothing keeps one row's end from another's,
//! or the top from the bottom: what leaks in moves one cell a generation, and so never reaches the
//! middle 16x16.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x8, u16x16, u32x8, u64x4};

use crate::engine::circuit::{Circuit, Row};
use crate::model::quadtree::Leaf;

pub(super) const GENERATIONS: usize = 8;

/// For each quadrant of the middle in turn, its population after each generation.
pub(super) type Populations = [u32; 4 * GENERATIONS];

/// The middle of four leaves, `generations` later.
#[inline(always)]
pub(super) fn advance<S: Simd, C: Circuit>(
    simd: S,
    circuit: &mut C,
    leaves: &[Leaf; 4],
    generations: usize,
    mut populations: Option<&mut Populations>,
) -> Leaf {
    let [north, south] =
        [side_by_side(simd, &leaves[0], &leaves[1]), side_by_side(simd, &leaves[2], &leaves[3])];
    let mut cells = [u64x4::splat(simd, 0); 4];
    for at in 0..4 {
        cells[at] = north[at].combine(south[at]).bitcast();
    }
    for generation in 0..generations {
        let above = cells[3].bitcast::<u32x8<S>>().rotate_elements_right::<1>().bitcast();
        let below = cells[0].bitcast::<u32x8<S>>().rotate_elements_left::<1>().bitcast();
        let stack: [u64x4<S>; 6] = [above, cells[0], cells[1], cells[2], cells[3], below];
        circuit.apply::<S, _, 4>(
            simd,
            #[inline(always)]
            |at| {
                C::digest(Row {
                    west: stack[at] + stack[at],
                    centre: stack[at],
                    east: stack[at] >> 1,
                })
            },
            #[inline(always)]
            |at, next| cells[at] = next,
        );
        if let Some(populations) = &mut populations {
            let mut bytes = u8x32::splat(simd, 0);
            for vector in cells {
                bytes += vector.to_bytes().count_ones();
            }
            // A byte now counts eight columns of four rows, so a quadrant is two of them.
            for (quadrant, at) in [9, 10, 17, 18].into_iter().enumerate() {
                populations[quadrant * GENERATIONS + generation] =
                    u32::from(bytes[at] + bytes[at + 4]);
            }
        }
    }
    let mut middle = [0; 16];
    for (slots, vector) in middle.chunks_exact_mut(4).zip(cells) {
        let rows = vector.bitcast::<u32x8<S>>() >> 8;
        for (slot, &row) in slots.iter_mut().zip(&rows.to_array()[2..6]) {
            *slot = row as u16;
        }
    }
    Leaf(middle)
}

/// Sixteen rows of 32 cells, as halves of the four vectors.
#[inline(always)]
fn side_by_side<S: Simd>(simd: S, west: &Leaf, east: &Leaf) -> [u16x8<S>; 4] {
    let (west, east) =
        (u16x16::load_array(simd, west.0).split(), u16x16::load_array(simd, east.0).split());
    [
        west.0.zip_low(east.0),
        west.0.zip_high(east.0),
        west.1.zip_low(east.1),
        west.1.zip_high(east.1),
    ]
}
