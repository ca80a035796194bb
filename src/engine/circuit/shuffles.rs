//! The circuit for any two-state 3x3 rule that takes the same time however intricate the rule is:
//! each neighbourhood is looked up in the rule's table by the instructions that shuffle bytes.
//!
//! The table's 512 bits are 64 bytes, which is one register of AVX-512. The top two rows of a
//! neighbourhood choose a byte, and its bottom row chooses a bit of that. A shuffle looks up one cell
//! for each byte of a vector, so all the cells of a vector take eight rounds.

use fearless_simd::prelude::*;

use super::{BATCH, Circuit, Digest, Row, read_rows};
use crate::model::rule::TruthTable;

/// A rule as a table of bytes.
#[derive(Clone)]
pub(super) struct Shuffles {
    /// Each row of a neighbourhood is a number of three bits, with its left cell lowest. The answer
    /// is bit `below` of the byte `above + 8 * own`.
    table: [u8; 64],
}

impl Shuffles {
    pub fn new(rule: &TruthTable) -> Self {
        Self::from_fn(|cells| rule.lives(cells.reverse_bits() >> 7))
    }

    /// The table for a rule that is given the nine cells in reading order, from the lowest bit up.
    fn from_fn(lives: impl Fn(u16) -> bool) -> Self {
        let byte =
            |at: usize| (0..8).map(|below| u8::from(lives(at as u16 | below << 6)) << below).sum();
        Self { table: std::array::from_fn(byte) }
    }

    /// Changes the table to read neighbourhoods whose rows and columns are exchanged.
    pub fn transpose(&mut self) {
        *self = Self::from_fn(|cells| {
            let moved: u16 =
                (0..9).map(|cell| (cells >> cell & 1) << (cell % 3 * 3 + cell / 3)).sum();
            self.table[usize::from(moved % 64)] >> (moved / 64) & 1 == 1
        });
    }

    /// The next generation of the middle `N` of the first `N + 2` of `rows`. This is long, so it is
    /// compiled once for each type of vector, and not into each engine's loop.
    #[inline(never)]
    #[expect(clippy::needless_range_loop, reason = "an iterator might not be inlined")]
    fn look_up<S: Simd, V: SimdInt<S>, const N: usize>(
        &self,
        simd: S,
        rows: &[Digest<V>; BATCH + 2],
    ) -> [V; N] {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut nibbles = [[rows[0][0]; 4]; BATCH + 2];
                for at in 0..N + 2 {
                    nibbles[at] = in_nibbles(simd, rows[at]);
                }
                let powers_of_two =
                    repeated::<S, V>(simd, &[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
                let mut next = [in_each_byte::<S, V>(simd, 0); N];
                for bit in 0..4 {
                    for half in 0..2 {
                        let mut triples = [rows[0][0]; BATCH + 2];
                        for at in 0..N + 2 {
                            triples[at] =
                                nibbles[at][bit] >> (4 * half) & in_each_byte::<S, V>(simd, 7);
                        }
                        let cell = V::ByteVector::splat(simd, 1 << bit << (4 * half));
                        for at in 0..N {
                            let bytes: V = self.bytes_at(simd, triples[at] | triples[at + 1] << 3);
                            let chosen =
                                powers_of_two.swizzle_dyn_within_blocks(triples[at + 2].to_bytes());
                            let lives = (bytes & V::from_bytes(chosen)).to_bytes().simd_eq(chosen);
                            next[at] |=
                                V::from_bytes(lives.select(cell, V::ByteVector::splat(simd, 0)));
                        }
                    }
                }
                next
            },
        )
    }

    /// The byte of the table for each byte of `indices`, all of which are below 64.
    #[inline(always)]
    fn bytes_at<S: Simd, V: SimdInt<S>>(&self, simd: S, indices: V) -> V {
        let bytes = indices.to_bytes();
        if const { V::ByteVector::LEN == 64 } {
            return V::from_bytes(V::ByteVector::from_slice(simd, &self.table).swizzle_dyn(bytes));
        }
        // A shorter vector looks in each quarter of the table, and the top two bits choose among those.
        let mut quarters = [bytes; 4];
        for (found, quarter) in quarters.iter_mut().zip(self.table.chunks_exact(16)) {
            *found = repeated::<S, V>(simd, quarter).swizzle_dyn_within_blocks(bytes);
        }
        let is_odd = (indices << 3).to_bytes().simd_gt(V::ByteVector::splat(simd, 127));
        let is_late = (indices << 2).to_bytes().simd_gt(V::ByteVector::splat(simd, 127));
        let [first, second, third, fourth] = quarters;
        V::from_bytes(is_late.select(is_odd.select(fourth, third), is_odd.select(second, first)))
    }
}

/// Brings each cell together with its left and right neighbours, in the low three bits of a nibble.
/// Vector `n` of the result has the cells that were bit `n` of each nibble.
#[inline(always)]
fn in_nibbles<S: Simd, V: SimdInt<S>>(simd: S, [west, centre, east]: Digest<V>) -> [V; 4] {
    let (bits, pairs): (V, V) = (in_each_byte(simd, 0b0101_0101), in_each_byte(simd, 0b0011_0011));
    let even = west & bits | centre << 1 & !bits;
    let odd = west >> 1 & bits | centre & !bits;
    [
        even & pairs | east << 2 & !pairs,
        odd & pairs | east << 1 & !pairs,
        even >> 2 & pairs | east & !pairs,
        odd >> 2 & pairs | east >> 1 & !pairs,
    ]
}

#[inline(always)]
fn in_each_byte<S: Simd, V: SimdInt<S>>(simd: S, byte: u8) -> V {
    V::from_bytes(V::ByteVector::splat(simd, byte))
}

/// A vector that has the 16 `bytes` over and over.
#[inline(always)]
fn repeated<S: Simd, V: SimdInt<S>>(simd: S, bytes: &[u8]) -> V::ByteVector {
    V::ByteVector::block_splat(SimdBase::from_slice(simd, bytes))
}

/// The callbacks through which rows are read and written are described on [`Circuit::apply`].
impl Circuit for Shuffles {
    #[inline(always)]
    fn digest<S: Simd, V: SimdInt<S>>(Row { west, centre, east }: Row<V>) -> Digest<V> {
        [west, centre, east]
    }

    #[inline(always)]
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Digest<V>,
        mut emit: impl FnMut(usize, V),
    ) {
        let rows = read_rows::<S, V, N>(row);
        for (at, &cells) in self.look_up::<S, V, N>(simd, &rows).iter().enumerate() {
            emit(at, cells);
        }
    }
}
