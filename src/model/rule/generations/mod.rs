//! Generations: a 3x3 rule with more than two states, such as Brian's Brain or Star Wars.
//!
//! Only cells in state 1 are alive. One that does not survive is *dying*: it goes through each
//! state from 2 up, and then is dead. Until then it is nobody's live neighbour, and nothing is born
//! in its place.

mod notation;

use std::fmt;

pub(super) use notation::split;

use super::definition::Definition;
use super::neighbourhood::Neighbourhood;
use super::symmetry::Symmetry;
use super::two_state::TruthTable;
use crate::model::geometry::Step;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Generations {
    /// Which cells are born and which survive, given the live cells round them.
    pub table: TruthTable,
    /// The number of states, from 3 to 256.
    pub states: u16,
}

/// The next state of a cell in `state`, under a rule with this number of `states`. `would_live` tells
/// whether its live neighbours call for a birth or a survival.
pub(super) fn aged(state: u8, would_live: bool, states: u16) -> u8 {
    match (state, would_live) {
        (0 | 1, true) => 1,
        (0, false) => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

impl Definition for Generations {
    fn states(&self) -> u16 {
        self.states
    }

    fn weight(&self, step: Step, state: u8) -> i128 {
        self.table.weight(step, state)
    }

    fn next_state(&self, state: u8, sum: i128) -> u8 {
        aged(state, self.table.lives(sum as Neighbourhood), self.states)
    }

    fn touching(&self) -> Neighbourhood {
        self.table.touching()
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.table.symmetries()
    }

    fn fingerprint(&self) -> Vec<u64> {
        [self.table.fingerprint(), vec![self.states.into()]].concat()
    }
}

impl fmt::Display for Generations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&notation::print(&self.table.counts_or_map(), self.states))
    }
}
