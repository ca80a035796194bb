//! Wolfram's rules on a line, such as `W110`, as Golly runs them: each generation adds a row below
//! the last, and no cell dies.

use super::{CENTRE, Rule};

/// Bit `n` of the number answers for the three cells above, read as the binary digits of `n`.
fn numbered(number: u8) -> Rule {
    Rule::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1)
}

/// An odd number would give birth everywhere.
pub(super) fn parse(digits: &str) -> Result<Rule, String> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    number.map(numbered).ok_or_else(|| "Wolfram's number must be even, from 0 to 254".into())
}

pub(super) fn print(rule: &Rule) -> Option<String> {
    let number = (1..8).map(|above| u8::from(rule.lives(above << 6)) << above).sum();
    (numbered(number) == *rule).then(|| format!("W{number}"))
}
