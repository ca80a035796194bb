//! The verdicts of a 3x3 rule, from the circuit that the two-state engines use.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u64x4};

use super::layout::LANES;
use super::window::Window;
use crate::engine::circuit::{AnyCircuit, Circuit, Row, specialise};

#[derive(Clone)]
pub(super) struct Near {
    circuit: AnyCircuit,
    /// The three parts of the digest of each row of a column.
    digests: [Vec<u64>; 3],
}

impl Near {
    pub fn new(circuit: AnyCircuit, side: usize) -> Self {
        Self { circuit, digests: std::array::from_fn(|_| vec![0; side + 2]) }
    }

    /// Fills in the verdicts, and tells the work for each 64 words, ageing included.
    pub fn judge(&mut self, simd: Level, window: &Window, verdicts: &mut [u64]) -> u64 {
        let Self { circuit, digests } = self;
        specialise!(simd, circuit, |simd, circuit| {
            for (number, verdicts) in verdicts.chunks_exact_mut(window.rows).enumerate() {
                let columns =
                    [window.column(number), window.column(number + 1), window.column(number + 2)];
                judge_column(simd, circuit, columns, digests, verdicts);
            }
        });
        2 + circuit.cost()
    }
}

/// A vector holds four rows of a column. Loaded a word later, it holds the rows below those.
#[inline(always)]
fn judge_column<S: Simd, C: Circuit>(
    simd: S,
    circuit: &mut C,
    [left, own, right]: [&[u64]; 3],
    [first, second, third]: &mut [Vec<u64>; 3],
    verdicts: &mut [u64],
) {
    let height = verdicts.len() + 2;
    let (left, own, right) = (&left[..height], &own[..height], &right[..height]);
    let mut digests = [&mut first[..height], &mut second[..height], &mut third[..height]];
    for number in 0..height.div_ceil(LANES) {
        // The last vector overlaps the one before.
        let top = (LANES * number).min(height - LANES);
        let centre = load(simd, own, top);
        let west = centre << 1 | load(simd, left, top) >> 63;
        let east = centre >> 1 | load(simd, right, top) << 63;
        for (part, rows) in C::digest(Row { west, centre, east }).into_iter().zip(&mut digests) {
            part.store_slice(&mut rows[top..top + LANES]);
        }
    }
    let [first, second, third] = &digests;
    for (number, verdicts) in verdicts.chunks_exact_mut(LANES).enumerate() {
        let rows = LANES * number..LANES * (number + 1) + 2;
        let parts = [&first[rows.clone()], &second[rows.clone()], &third[rows]];
        circuit.apply::<S, u64x4<S>, 1>(
            simd,
            #[inline(always)]
            |down| {
                [load(simd, parts[0], down), load(simd, parts[1], down), load(simd, parts[2], down)]
            },
            #[inline(always)]
            |_, cells| cells.store_slice(verdicts),
        );
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, rows: &[u64], top: usize) -> u64x4<S> {
    u64x4::from_slice(simd, &rows[top..top + LANES])
}
