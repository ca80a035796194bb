//! The verdicts of a 3x3 rule, from the circuit that the two-state engines use.

use fearless_simd::prelude::*;
use fearless_simd::{Level, u64x4};

use super::layout::LANES;
use super::window::Window;
use crate::engine::circuit::{AnyCircuit, Circuit, Row, specialise};

/// Fills in the verdicts, and tells the work for each 64 words, ageing included.
pub(super) fn judge(
    simd: Level,
    circuit: &mut AnyCircuit,
    window: &Window,
    verdicts: &mut [u64],
) -> u64 {
    specialise!(simd, circuit, |simd, circuit| {
        for (number, verdicts) in verdicts.chunks_exact_mut(window.rows).enumerate() {
            let columns =
                [window.column(number), window.column(number + 1), window.column(number + 2)];
            judge_column(simd, circuit, columns, verdicts);
        }
    });
    2 + circuit.cost()
}

/// A vector holds four rows of a column. Loaded a word later, it holds the rows below those.
#[inline(always)]
fn judge_column<S: Simd, C: Circuit>(
    simd: S,
    circuit: &mut C,
    [left, own, right]: [&[u64]; 3],
    verdicts: &mut [u64],
) {
    for (number, verdicts) in verdicts.chunks_exact_mut(LANES).enumerate() {
        let rows = LANES * number..LANES * (number + 1) + 2;
        let (left, own, right) = (&left[rows.clone()], &own[rows.clone()], &right[rows]);
        circuit.apply::<S, u64x4<S>, 1>(
            simd,
            #[inline(always)]
            |down| {
                let centre = u64x4::from_slice(simd, &own[down..down + LANES]);
                C::digest(Row {
                    west: centre << 1 | u64x4::from_slice(simd, &left[down..down + LANES]) >> 63,
                    centre,
                    east: centre >> 1 | u64x4::from_slice(simd, &right[down..down + LANES]) << 63,
                })
            },
            #[inline(always)]
            |_, cells| cells.store_slice(verdicts),
        );
    }
}
