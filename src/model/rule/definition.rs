//! The [`Definition`] trait, which every family of rules implements.

use std::fmt::Display;

use super::neighbourhood::{HEXAGONAL, MOORE, Neighbourhood};
use super::symmetry::Symmetry;
use crate::model::cells::Alive;
use crate::model::geometry::{NEIGHBOURHOOD, Step};

const MOST_STATES: u16 = 256;

/// A rule in the one form that fits every family: each cell of a neighbourhood has a *weight*, and
/// the next state of the middle cell follows from its present state and the sum of those weights.
///
/// A rule that counts neighbours gives each live one a weight of 1. A rule that tells neighbours
/// apart gives each its own bits of the sum. The `cells` engine runs any rule from this alone.
/// [`Display`] prints the rule in Golly's canonical form.
pub(crate) trait Definition: Display {
    /// The number of states, from 2 to 256.
    fn states(&self) -> u16;

    /// How many cells away, along either axis, a cell's furthest neighbour is.
    fn range(&self) -> i64 {
        1
    }

    /// The steps right and down from a cell to each cell of its neighbourhood, itself included.
    fn neighbourhood(&self) -> Box<dyn Iterator<Item = Step> + '_> {
        Box::new(NEIGHBOURHOOD.into_iter())
    }

    /// Whether the cells stand for triangles. Those on the dark squares of a chessboard then point
    /// the other way, and have the weights of their neighbourhood upside down.
    fn is_triangular(&self) -> bool {
        false
    }

    /// Returns what a neighbour in `state`, at the offset `step`, adds to the middle cell's sum.
    /// This is never called for state 0, which adds nothing.
    fn weight(&self, step: Step, state: u8) -> i128;

    /// The next state of a cell that is in `state`, and whose neighbourhood has this `sum`.
    fn next_state(&self, state: u8, sum: i128) -> u8;

    /// The states that count as alive.
    fn alive(&self) -> Alive {
        Alive::One
    }

    /// The red, green and blue of each state, if the rule has colours of its own.
    fn colours(&self) -> Option<Vec<[u8; 3]>> {
        None
    }

    /// The cells of a 3x3 square that touch its centre: six on a hexagonal lattice, or else eight.
    fn touching(&self) -> Neighbourhood {
        MOORE
    }

    /// Whether the cells stand for hexagons, sheared so that they fit the square lattice.
    fn is_hexagonal(&self) -> bool {
        self.touching() == HEXAGONAL
    }

    /// The rotations and reflections of the lattice that leave the rule as it is.
    fn symmetries(&self) -> Vec<Symmetry>;

    /// Numbers that tell this rule from every other, in any family. They go into a pattern's
    /// digest, which users store, so they may never change.
    fn fingerprint(&self) -> Vec<u64>;
}

/// A number of states from a rule's text, or the reason that no rule can have that number.
pub(super) fn checked_states(states: u64) -> Result<u16, String> {
    let allowed = u16::try_from(states).ok().filter(|states| (2..=MOST_STATES).contains(states));
    allowed.ok_or_else(|| format!("the number of states goes from 2 to {MOST_STATES}"))
}
