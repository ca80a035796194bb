//! The circuit for a rule that does more than count neighbours, such as an isotropic or `MAP` rule.

use fearless_simd::prelude::*;

use super::diagram::Diagram;
use super::shuffles::Shuffles;
use super::{Circuit, Digest, Row};
use crate::model::rule::TruthTable;

/// A rule in two forms, of which the faster depends on the rule and on the instruction set.
#[derive(Clone)]
pub(crate) struct General {
    diagram: Diagram,
    shuffles: Shuffles,
}

impl General {
    pub fn new(rule: &TruthTable) -> Self {
        Self { diagram: Diagram::new(rule), shuffles: Shuffles::new(rule) }
    }

    /// Changes the circuit to read neighbourhoods whose rows and columns are exchanged.
    pub fn transpose(&mut self) {
        self.diagram.transpose();
        self.shuffles.transpose();
    }
}

/// The callbacks through which rows are read and written are described on [`Circuit::apply`].
impl Circuit for General {
    #[inline(always)]
    fn digest<S: Simd, V: SimdInt<S>>(Row { west, centre, east }: Row<V>) -> Digest<V> {
        [west, centre, east]
    }

    #[inline(always)]
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Digest<V>,
        emit: impl FnMut(usize, V),
    ) {
        // With the whole table in one register, shuffles take as long as the smallest of diagrams. With
        // vectors of 256 bits they take as long as one of 45 gates, and narrower ones never repay them.
        if const { V::ByteVector::LEN == 64 }
            || const { S::u8s::LEN >= 32 } && self.diagram.gates() > 45
        {
            self.shuffles.apply::<S, V, N>(simd, row, emit)
        } else {
            self.diagram.apply::<S, V, N>(simd, row, emit)
        }
    }
}
