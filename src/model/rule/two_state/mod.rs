//! Rules with two states and a 3x3 neighbourhood, such as Life.
//!
//! Every notation for them comes down to one [`TruthTable`], so two spellings of a rule are equal
//! and print alike. Each notation has a file here.

mod counts;
mod hensel;
mod map;
mod table;
mod wolfram;

use std::fmt;
use std::str::FromStr;

pub(super) use counts::{catagolue_name, hexagonal_spelling};
pub(crate) use table::TruthTable;

use super::background::Exchange;
use super::definition::Definition;
use super::neighbourhood::{CENTRE, Neighbourhood, bit, lattice};
use super::symmetry::Symmetry;
use crate::model::geometry::Step;

/// The weights are the bits of a [`Neighbourhood`], so their sum is an index into the table.
impl Definition for TruthTable {
    fn states(&self) -> u16 {
        2
    }

    fn weight(&self, step: Step, state: u8) -> i128 {
        if state == 1 { bit(step).into() } else { 0 }
    }

    fn next_state(&self, _state: u8, sum: i128) -> u8 {
        self.lives(sum as Neighbourhood).into()
    }

    fn touching(&self) -> Neighbourhood {
        lattice(|neighbours| self.depends_only_on(neighbours | CENTRE))
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let neighbours = self.touching();
        let holds = |symmetry: &Symmetry| {
            *self == Self::LIFE || self.is_unchanged_by(*symmetry, neighbours | CENTRE)
        };
        Symmetry::all(neighbours).filter(holds).collect()
    }

    fn fingerprint(&self) -> Vec<u64> {
        self.bits().to_vec()
    }
}

/// The error is the reason that the text is no such rule.
impl FromStr for TruthTable {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.as_bytes() {
            [b'W' | b'w', b'0'..=b'9', ..] => wolfram::parse(&text[1..]),
            [b'M' | b'm', b'A' | b'a', b'P' | b'p', ..] => map::parse(&text[3..]),
            _ => counts::parse(text),
        }
    }
}

impl TruthTable {
    /// Returns this rule with dead and alive exchanged in its input if `seen`, and in its output if
    /// `given`.
    pub(super) fn exchanged(&self, Exchange { seen, given }: Exchange) -> Self {
        Self::from_fn(|cells| self.lives(if seen { cells ^ 0o777 } else { cells }) != given)
    }

    /// The rule in B/S notation if that can express it, and otherwise as a `MAP` string.
    pub(super) fn counts_or_map(&self) -> String {
        counts::print(self).unwrap_or_else(|| map::print(self))
    }
}

impl fmt::Display for TruthTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = counts::print(self).or_else(|| wolfram::print(self));
        f.write_str(&text.unwrap_or_else(|| map::print(self)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_has_eight_symmetries_and_a_hexagon_twelve() {
        let count = |rule: &str| rule.parse::<TruthTable>().unwrap().symmetries().len();
        assert_eq!(["B3/S23", "B2-a/S12", "B13/S012V", "B2/S34H"].map(count), [8, 8, 8, 12]);
        let copies_its_west = TruthTable::from_fn(|cells| cells & 0o040 != 0);
        assert_eq!(copies_its_west.symmetries().len(), 2);
    }
}
