//! Running a two-state rule with B0 on an infinite grid, as Golly does.
//!
//! Under B0, all of empty space comes alive at once. So Golly keeps only the cells that *differ*
//! from that background, and steps them by a rule without B0:
//!
//! - If a live cell among live cells survives, the background is always alive. The rule is then the
//!   same one with dead and alive exchanged, both in what it sees and in what it gives.
//! - If not, the background is alive in odd generations only. Two rules then take turns, one that
//!   exchanges them in what it gives, and one that does so in what it sees.

use std::fmt;

use super::Rule;
use super::definition::Definition;
use super::symmetry::Symmetry;
use crate::model::cells::Alive;
use crate::model::geometry::Step;

/// Which parts of a rule are inverted, by exchanging dead and alive.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    /// Whether the rule's input, the cells of the neighbourhood, is inverted.
    pub seen: bool,
    /// Whether the rule's output, the next state, is inverted.
    pub given: bool,
}

/// Two rules that take turns, as one rule with three states.
///
/// The cells of an even generation are in state 1, and those of an odd generation in state 2. So no
/// engine needs to know the generation, and cells recur only after an even number of them.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Alternating {
    /// The rule for a step from an even generation, and that from an odd one. They have the same
    /// weights.
    pub turns: [Rule; 2],
}

/// The low bits of the sum count the cells in state 2, and the rest are the two rules' own sum.
const COUNT_BITS: u32 = 32;

impl Definition for Alternating {
    fn states(&self) -> u16 {
        3
    }

    fn range(&self) -> i64 {
        self.turns[0].range()
    }

    fn neighbourhood(&self) -> Box<dyn Iterator<Item = Step> + '_> {
        self.turns[0].definition().neighbourhood()
    }

    fn is_triangular(&self) -> bool {
        self.turns[0].is_triangular()
    }

    fn is_hexagonal(&self) -> bool {
        self.turns[0].is_hexagonal()
    }

    fn weight(&self, step: Step, state: u8) -> i128 {
        (self.turns[0].definition().weight(step, 1) << COUNT_BITS) + i128::from(state == 2)
    }

    fn next_state(&self, state: u8, sum: i128) -> u8 {
        let is_odd = state == 2 || sum & ((1 << COUNT_BITS) - 1) != 0;
        let rule = self.turns[usize::from(is_odd)].definition();
        rule.next_state(state.min(1), sum >> COUNT_BITS) * if is_odd { 1 } else { 2 }
    }

    fn alive(&self) -> Alive {
        Alive::Occupied
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.turns[0].symmetries()
    }

    fn fingerprint(&self) -> Vec<u64> {
        self.turns.iter().flat_map(|rule| rule.definition().fingerprint()).collect()
    }
}

impl fmt::Display for Alternating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {} in turn", self.turns[0], self.turns[1])
    }
}
