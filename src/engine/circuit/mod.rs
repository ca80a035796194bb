//! Rules as Boolean circuits, which decide a whole vector of cells with each gate.
//!
//! Every bit of a vector is a cell of its own. A circuit is handed a stack of vectors in which the
//! cell above a bit is the same bit of the vector before, and the cell below it that of the vector
//! after. How cells get there is the engine's affair, so one circuit serves them all.
//!
//! Everything here is inlined into the engine's loop, which is compiled once for each instruction
//! set. A function that is not inlined would fall back to the baseline.

mod adders;
mod diagram;

use fearless_simd::prelude::*;

use crate::model::rule::Rule;
use adders::{Life, Totalistic};
use diagram::Diagram;

/// A vector of cells, with the cells to the left and right of each.
#[derive(Clone, Copy)]
pub(crate) struct Row<V> {
    pub west: V,
    pub centre: V,
    pub east: V,
}

/// What a circuit keeps of a row. Each bit depends only on the same bit of the row's vectors, so an
/// engine may as well move a digest as the cells that it came from.
pub(crate) type Digest<V> = [V; 3];

pub(crate) trait Circuit {
    /// The work on one row alone, which then serves three.
    fn digest<S: Simd, V: SimdInt<S>>(row: Row<V>) -> Digest<V>;

    /// Reads `row(0)` to `row(N + 1)`, and calls `emit(n, next)` with the future of `row(n + 1)`.
    /// `N` is at most 4.
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Digest<V>,
        emit: impl FnMut(usize, V),
    );
}

/// The cheapest circuit for a rule.
#[derive(Clone)]
pub(crate) enum AnyCircuit {
    Life(Life),
    Totalistic(Box<Totalistic>),
    Diagram(Diagram),
}

impl AnyCircuit {
    pub fn new(rule: &Rule) -> Self {
        if rule.table() == Rule::default().table() {
            return Self::Life(Life);
        }
        match rule.totalistic() {
            Some(answers) => Self::Totalistic(Box::new(Totalistic::new(answers))),
            None => Self::Diagram(Diagram::new(rule)),
        }
    }

    /// The circuit for an engine that hands it columns in place of rows.
    pub fn transposed(mut self) -> Self {
        if let Self::Diagram(diagram) = &mut self {
            diagram.transpose();
        }
        self
    }

    /// The work of applying it, as a rough multiple of Life's on a soup, rounded up.
    pub fn cost(&self) -> u64 {
        match self {
            Self::Life(_) => 1,
            Self::Totalistic(_) => 2,
            Self::Diagram(_) => 6,
        }
    }
}

/// Evaluates an expression that is compiled for every circuit and instruction set, choosing once.
macro_rules! specialise {
    ($level:expr, $any:expr, |$simd:ident, $circuit:ident| $body:expr) => {{
        match $any {
            AnyCircuit::Life($circuit) => fearless_simd::dispatch!($level, $simd => $body),
            AnyCircuit::Totalistic(boxed) => {
                let $circuit = &mut **boxed;
                fearless_simd::dispatch!($level, $simd => $body)
            }
            AnyCircuit::Diagram($circuit) => fearless_simd::dispatch!($level, $simd => $body),
        }
    }};
}
pub(crate) use specialise;

/// Room for some vectors of any width.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Stored<const VECTORS: usize>([[u8; 64]; VECTORS]);

impl<const VECTORS: usize> Stored<VECTORS> {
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
    use fearless_simd::{Level, u64x2};

    use super::*;

    fn check<S: Simd, C: Circuit>(simd: S, circuit: &mut C, rule: &Rule) {
        for cells in 0..1u16 << 12 {
            let cell = |at: usize| u64x2::splat(simd, u64::from(cells >> (11 - at) & 1));
            let row = |at| Row { west: cell(at), centre: cell(at + 1), east: cell(at + 2) };
            circuit.apply::<S, _, 2>(
                simd,
                |y| C::digest(row(3 * y)),
                |y, next| {
                    assert_eq!(next[0] & 1 == 1, rule.lives(cells >> (3 - 3 * y) & 511));
                },
            );
        }
    }

    #[test]
    fn every_neighbourhood_gets_the_rules_answer_in_both_rows_of_a_pair() {
        for rule in ["B3/S23", "B0368/S1258", "B2-a/S12k"].map(|rule| rule.parse::<Rule>().unwrap())
        {
            let mut any = AnyCircuit::new(&rule);
            specialise!(Level::baseline(), &mut any, |simd, circuit| check(simd, circuit, &rule));
        }
    }
}
