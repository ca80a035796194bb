//! Files with more than two states: which can be read as Life, and which must be refused.

use super::text::after;
use crate::error::{Error, Result};
use crate::model::pattern::RuleLine;
use crate::text::excerpt;

/// The starts of the names of well-known rules with more than two states.
const MANY_STATES: [&str; 12] = [
    "WireWorld",
    "BriansBrain",
    "StarWars",
    "Codd",
    "Devore",
    "JvN",
    "Nobili",
    "Hutton",
    "Langton",
    "Evoloop",
    "Perrier",
    "Turmite",
];

/// What the states of a file's cells mean.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum States {
    Two,
    /// Two, of which MCell shows the live one in many colours.
    Coloured,
    /// A rule such as LifeHistory, which only marks the cells of a two-state rule.
    Annotated(String),
    /// A rule that cannot be simulated, and is taken to have two states until a third is seen.
    Unknown(String),
}

impl States {
    pub fn of_rule(text: &str) -> Result<(RuleLine, Self)> {
        let line = RuleLine::parse(text);
        let Some(name) = line.foreign_rule().map(str::to_owned) else {
            return Ok((line, Self::Two));
        };
        let lower = name.to_ascii_lowercase();
        if let Some(base) = lower.strip_suffix("history").or(lower.strip_suffix("super"))
            && let Ok(rule) = name[..base.len()].parse()
        {
            let mut line = line;
            line.set_rule(rule);
            return Ok((line, Self::Annotated(name)));
        }
        if has_many_states(&name) {
            return Err(too_many_states(&name));
        }
        Ok((line, Self::Unknown(name)))
    }

    pub fn is_alive(&self, state: u32) -> Result<bool> {
        match (self, state) {
            (_, 0 | 1) => Ok(state == 1),
            (Self::Coloured, _) => Ok(true),
            (Self::Annotated(name), 6) => Err(Error::input(format!(
                "{name} boundary cells (state 6) have no two-state equivalent"
            ))),
            (Self::Annotated(_), _) => Ok(state % 2 == 1),
            (Self::Unknown(name), _) => Err(too_many_states(name)),
            (Self::Two, _) => {
                Err(Error::input(format!("a cell has state {state}, but the rule has only two")))
            }
        }
    }
}

pub(super) fn too_many_states(name: &str) -> Error {
    Error::input(format!(
        "the rule '{}' has more than two states, which torlife cannot hold",
        excerpt(name)
    ))
}

/// By its name, or by the count in Generations (`345/3/6`) or Larger than Life (`R2,C3,...`).
fn has_many_states(rule: &str) -> bool {
    let generations =
        rule.split('/').nth(2).map(|field| field.trim_start_matches(['C', 'c', 'G', 'g']));
    let count = generations.or_else(|| after("C", rule.split(',').nth(1)?));
    count.and_then(|count| count.parse::<u32>().ok()).is_some_and(|states| states > 2)
        || MANY_STATES.iter().any(|name| after(name, rule).is_some())
}
