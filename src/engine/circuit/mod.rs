//! Rules as Boolean circuits, which decide 256 cells with each gate.
//!
//! Every bit of a vector is a cell of its own. A circuit is handed a stack of vectors in which the
//! cell above a bit is the same bit of the vector before, and the cell below it that of the vector
//! after. How cells get there is the engine's affair, so one circuit serves them all.
//!
//! Everything here is inlined into the engine's loop, which is compiled once for each instruction
//! set. A function that is not inlined would fall back to the baseline.

mod adders;
mod diagram;

use fearless_simd::{Simd, u64x4};

use crate::model::rule::Rule;
use adders::{Life, Totalistic};
use diagram::Diagram;

pub(crate) type Vector<S> = u64x4<S>;

/// 256 cells, each with the cells to its left and right.
#[derive(Clone, Copy)]
pub(crate) struct Row<S: Simd> {
    pub west: Vector<S>,
    pub centre: Vector<S>,
    pub east: Vector<S>,
}

impl<S: Simd> Row<S> {
    /// From words of 64 cells, and the words to their left and right.
    #[inline(always)]
    pub fn between(left: Vector<S>, centre: Vector<S>, right: Vector<S>) -> Self {
        Self { west: (centre + centre) | left >> 63, centre, east: centre >> 1 | right << 63 }
    }
}

pub(crate) trait Circuit {
    /// Reads `row(0)` to `row(N + 1)`, and calls `emit(n, next)` with the future of `row(n + 1)`.
    fn apply<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Row<S>,
        emit: impl FnMut(usize, Vector<S>),
    );
}

/// The cheapest circuit for a rule.
#[derive(Clone)]
pub(crate) enum AnyCircuit {
    Life(Life),
    Totalistic(Totalistic),
    Diagram(Diagram),
}

impl AnyCircuit {
    pub fn new(rule: &Rule) -> Self {
        if rule.is_life() {
            return Self::Life(Life);
        }
        match rule.totalistic() {
            Some(answers) => Self::Totalistic(Totalistic::new(answers)),
            None => Self::Diagram(Diagram::new(rule)),
        }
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
            AnyCircuit::Totalistic($circuit) => fearless_simd::dispatch!($level, $simd => $body),
            AnyCircuit::Diagram($circuit) => fearless_simd::dispatch!($level, $simd => $body),
        }
    }};
}
pub(crate) use specialise;

/// Takes each bit from `then` where `condition` is set, and from `otherwise` elsewhere.
#[inline(always)]
fn choose<S: Simd>(condition: Vector<S>, then: Vector<S>, otherwise: Vector<S>) -> Vector<S> {
    otherwise ^ (condition & (then ^ otherwise))
}
