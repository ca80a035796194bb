//! Finds the cells of a window that would live under a 3x3 rule, with the circuit that the
//! two-state engines use.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u64x4};

use crate::engine::circuit::{AnyCircuit, Circuit, Row, specialise};
use crate::engine::planes::{LANES, Window};

/// The columns of words to the left and to the right of one that is being stepped.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Sides<'a> {
    pub left: &'a [u64],
    pub right: &'a [u64],
    /// The bit of the last cell in a word of `left`, and in one of the column itself. Each is 63
    /// unless the grid ends within the word, and then the bits above it must be clear.
    pub left_end: u32,
    pub own_end: u32,
}

/// A rule's circuit, with working space for it.
#[derive(Clone)]
pub(in crate::engine) struct ThreeByThree {
    circuit: AnyCircuit,
    /// What the circuit keeps of each row of one column of words: the three parts of its digest.
    digests: [Vec<u64>; 3],
}

impl ThreeByThree {
    /// `side` is that of the engine's tiles.
    pub fn new(circuit: AnyCircuit, side: usize) -> Self {
        Self { circuit, digests: std::array::from_fn(|_| vec![0; side + 2]) }
    }

    /// Sets a bit of `living` for each cell of the window's patch that would live. It returns the
    /// work that each 64 words take, with their ageing.
    pub fn find_living(&mut self, simd: Level, window: &Window, living: &mut [u64]) -> u64 {
        let Self { circuit, digests } = self;
        specialise!(simd, circuit, |simd, circuit| {
            for (number, living) in living.chunks_exact_mut(window.rows).enumerate() {
                let (left, right) = (window.column(number), window.column(number + 2));
                let sides = Sides { left, right, left_end: 63, own_end: 63 };
                step_column(simd, circuit, window.column(number + 1), sides, digests, living);
            }
        });
        2 + circuit.cost()
    }

    /// Sets a bit of `living` for each cell of one column of words that would live. The column `own`
    /// and its `sides` have a row more above those cells, and a row more below.
    pub fn step_column(&mut self, simd: Level, own: &[u64], sides: Sides<'_>, living: &mut [u64]) {
        let Self { circuit, digests } = self;
        specialise!(simd, circuit, |simd, circuit| step_column(
            simd, circuit, own, sides, digests, living
        ));
    }
}

/// Finds the cells that would live in one column of words, given it and the columns to either side.
///
/// A vector holds four rows of a column. Loaded a word later, it holds the rows below those.
#[inline(always)]
fn step_column<S: Simd, C: Circuit>(
    simd: S,
    circuit: &mut C,
    own: &[u64],
    Sides { left, right, left_end, own_end }: Sides<'_>,
    [first, second, third]: &mut [Vec<u64>; 3],
    living: &mut [u64],
) {
    let height = living.len() + 2;
    let (left, own, right) = (&left[..height], &own[..height], &right[..height]);
    let mut digests = [&mut first[..height], &mut second[..height], &mut third[..height]];
    for number in 0..height.div_ceil(LANES) {
        // The last vector overlaps the one before.
        let top = (LANES * number).min(height - LANES);
        let centre = load(simd, own, top);
        let west = centre << 1 | load(simd, left, top) >> left_end;
        let east = centre >> 1 | load(simd, right, top) << own_end;
        for (part, rows) in C::digest(Row { west, centre, east }).into_iter().zip(&mut digests) {
            part.store_slice(&mut rows[top..top + LANES]);
        }
    }
    let [first, second, third] = &digests;
    for (number, living) in living.chunks_exact_mut(LANES).enumerate() {
        let rows = LANES * number..LANES * (number + 1) + 2;
        let parts = [&first[rows.clone()], &second[rows.clone()], &third[rows]];
        circuit.apply::<S, u64x4<S>, 1>(
            simd,
            #[inline(always)]
            |down| {
                [load(simd, parts[0], down), load(simd, parts[1], down), load(simd, parts[2], down)]
            },
            #[inline(always)]
            |_, cells| cells.store_slice(living),
        );
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, rows: &[u64], top: usize) -> u64x4<S> {
    u64x4::from_slice(simd, &rows[top..top + LANES])
}
