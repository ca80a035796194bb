//! Two-state 3x3 rules as Boolean circuits, in which each gate is one bitwise operation on a whole
//! SIMD vector of cells. The fast engines share them.
//!
//! Every bit of a vector is a separate cell. A circuit is given a sequence of *rows* of vectors, in
//! which the cell above a bit is the same bit of the previous row, and the cell below it is the
//! same bit of the next. Each engine arranges its own cells into that form.
//!
//! Everything here must be inlined into the engine's loop, which is compiled once for each
//! instruction set. A function that is not inlined would use only the baseline instructions.

mod adders;
mod diagram;
mod general;
mod shuffles;
mod ternary;

use fearless_simd::prelude::*;

use crate::model::rule::TruthTable;
use adders::{Life, Totalistic};
use general::General;

/// The most rows that a circuit is given at once.
pub(crate) const BATCH: usize = 4;

/// A vector of cells (`centre`), with each cell's left neighbour in the same bit of `west`, and its
/// right neighbour in the same bit of `east`.
#[derive(Clone, Copy)]
pub(crate) struct Row<V> {
    pub west: V,
    pub centre: V,
    pub east: V,
}

/// A [`Row`] after the part of a circuit's work that needs no other row, such as adding each cell
/// to its left and right neighbours. What the three vectors mean is up to the circuit. This is not
/// a hash, and is unrelated to [`Pattern::digest`](crate::Pattern::digest).
///
/// Each bit of a digest depends only on the same bit of the row's vectors. So an engine may shift a
/// digest, instead of shifting the cells and digesting them again.
pub(crate) type Digest<V> = [V; 3];

/// A rule, in a form that computes the next generation of many cells at once.
pub(crate) trait Circuit {
    /// Does the work that depends on one row alone. The result is used three times: for the row
    /// above, the row itself and the row below.
    fn digest<S: Simd, V: SimdInt<S>>(row: Row<V>) -> Digest<V>;

    /// Computes the next generation of `N` rows, where `N` is at most [`BATCH`]. It reads `row(0)` to
    /// `row(N + 1)`, and for each `n` below `N` calls `emit(n, cells)` with the next generation of
    /// `row(n + 1)`.
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Digest<V>,
        emit: impl FnMut(usize, V),
    );
}

/// The `N + 2` rows that [`Circuit::apply`] reads, and after them any others.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "an iterator might not be inlined")]
fn read_rows<S: Simd, V: SimdInt<S>, const N: usize>(
    row: impl Fn(usize) -> Digest<V>,
) -> [Digest<V>; BATCH + 2] {
    let mut rows = [row(0); BATCH + 2];
    for at in 1..N + 2 {
        rows[at] = row(at);
    }
    rows
}

/// One of the kinds of [`Circuit`]. Use `specialise!` to run code with the circuit inside.
#[derive(Clone)]
pub(crate) enum AnyCircuit {
    Life(Life),
    Totalistic(Box<Totalistic>),
    General(Box<General>),
}

impl AnyCircuit {
    /// The cheapest circuit that computes `rule`.
    pub fn new(rule: &TruthTable) -> Self {
        if *rule == TruthTable::LIFE {
            return Self::Life(Life);
        }
        match rule.totalistic() {
            Some(answers) => Self::Totalistic(Box::new(Totalistic::new(answers))),
            None => Self::General(Box::new(General::new(rule))),
        }
    }

    /// Adapts the circuit to an engine that passes columns in place of rows. Rules that only count
    /// neighbours need no change.
    pub fn transposed(mut self) -> Self {
        if let Self::General(general) = &mut self {
            general.transpose();
        }
        self
    }

    /// The cost of applying this circuit to a soup, as a rough multiple of Life's, rounded up.
    pub fn cost(&self) -> u64 {
        match self {
            Self::Life(_) => 1,
            Self::Totalistic(_) => 2,
            Self::General(_) => 6,
        }
    }
}

/// `specialise!(level, any, |simd, circuit| body)` evaluates `body` with the SIMD token for `level`
/// and the concrete circuit inside `any`, a `&mut AnyCircuit`. The body is compiled for every
/// combination of the two, so a loop inside it pays for the choice only once.
macro_rules! specialise {
    ($level:expr, $any:expr, |$simd:ident, $circuit:ident| $body:expr) => {{
        match $any {
            AnyCircuit::Life($circuit) => fearless_simd::dispatch!($level, $simd => $body),
            AnyCircuit::Totalistic(boxed) => {
                let $circuit = &mut **boxed;
                fearless_simd::dispatch!($level, $simd => $body)
            }
            AnyCircuit::General(boxed) => {
                let $circuit = &mut **boxed;
                fearless_simd::dispatch!($level, $simd => $body)
            }
        }
    }};
}
pub(crate) use specialise;

/// Aligned storage for `VECTORS` SIMD vectors of up to 512 bits. It lets a circuit hold vectors
/// before the instruction set, and so their type, is known.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Stored<const VECTORS: usize>([[u8; 64]; VECTORS]);

impl<const VECTORS: usize> Stored<VECTORS> {
    /// Storage in which every bit equals `bit`.
    fn filled(bit: bool) -> Self {
        Self([[u8::from(bit).wrapping_neg(); 64]; VECTORS])
    }

    #[inline(always)]
    fn load<S: Simd, V: SimdInt<S>>(&self, simd: S, at: usize) -> V {
        let bytes = &self.0.as_flattened()[at * V::ByteVector::LEN..][..V::ByteVector::LEN];
        V::from_bytes(V::ByteVector::from_slice(simd, bytes))
    }

    #[inline(always)]
    fn store<S: Simd, V: SimdInt<S>>(&mut self, at: usize, vector: V) {
        let bytes = &mut self.0.as_flattened_mut()[at * V::ByteVector::LEN..];
        vector.to_bytes().store_slice(&mut bytes[..V::ByteVector::LEN]);
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, u64x4, u64x8};

    use super::*;

    fn check<S: Simd, V: SimdInt<S, Element = u64>, C: Circuit>(
        simd: S,
        circuit: &mut C,
        rule: &TruthTable,
    ) {
        for cells in 0..1u16 << 12 {
            // Each case takes another bit of the vector, among cells that are all dead.
            let bit = cells % 64;
            let cell = |at: usize| V::splat(simd, u64::from(cells >> (11 - at) & 1) << bit);
            let row = |at| Row { west: cell(at), centre: cell(at + 1), east: cell(at + 2) };
            circuit.apply::<S, _, 2>(
                simd,
                |y| C::digest(row(3 * y)),
                |y, next| {
                    assert_eq!(next[0] >> bit & 1 == 1, rule.lives(cells >> (3 - 3 * y) & 511))
                },
            );
        }
    }

    #[test]
    fn every_neighbourhood_gets_the_rules_answer_in_both_rows_of_a_pair() {
        for rule in
            ["B3/S23", "B0368/S1258", "B2-a/S12k"].map(|rule| rule.parse::<TruthTable>().unwrap())
        {
            let mut any = AnyCircuit::new(&rule);
            specialise!(Level::new(), &mut any, |simd, circuit| check::<_, u64x4<_>, _>(
                simd, circuit, &rule
            ));
            // This is the width of AVX-512, which any other instruction set imitates.
            let mut shuffles = shuffles::Shuffles::new(&rule);
            dispatch!(Level::new(), simd => check::<_, u64x8<_>, _>(simd, &mut shuffles, &rule));
        }
    }
}
