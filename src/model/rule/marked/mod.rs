//! History, Super and Investigator: a two-state *base* rule, with further states that mark cells or
//! act on them. Each is named by a suffix, as in `LifeHistory` or `B36/S23Super`.
//!
//! A cell's next state follows from three things: its own state, what the base rule makes of the
//! cells that count as alive, and which of a few special states are *near* it. `history` and
//! `investigator` say how.

mod history;
mod investigator;

use std::fmt;

use super::background::Exchange;
use super::definition::Definition;
use super::diagram::{CLOCKWISE, Diagram, Target};
use super::neighbourhood::{HEXAGONAL, MOORE, Neighbourhood, VON_NEUMANN, bit, packed, unpacked};
use super::symmetry::Symmetry;
use super::two_state::TruthTable;
use crate::model::cells::Alive;
use crate::model::geometry::Step;

pub(crate) use history::BOUNDARY;

/// A set of states, with a bit for each.
type StateSet = u32;

/// The set of these `states`.
const fn set_of(states: &[u8]) -> StateSet {
    match states {
        [] => 0,
        [first, rest @ ..] => 1 << *first | set_of(rest),
    }
}

fn has(set: StateSet, state: u8) -> bool {
    set >> state & 1 == 1
}

/// Which further states a rule has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Suffix {
    History,
    Super,
    Investigator,
}

impl Suffix {
    /// Cuts `text` into what stands before a suffix and the suffix, if it ends in one.
    pub fn split(text: &str) -> Option<(&str, Self)> {
        [Self::History, Self::Super, Self::Investigator].into_iter().find_map(|suffix| {
            let word = format!("{suffix:?}");
            let (base, end) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
            end.eq_ignore_ascii_case(&word).then_some((base, suffix))
        })
    }
}

/// A two-state rule with a suffix.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Marked {
    pub base: TruthTable,
    pub suffix: Suffix,
    /// The neighbours whose states matter. They are taken from the base rule's notation, because
    /// its truth table may ignore some of them.
    neighbours: Neighbourhood,
    /// The base, in a notation that has those neighbours.
    base_text: String,
    /// Whether cells get their marks. If not, they are only dead, alive or boundaries.
    has_marks: bool,
    /// The base rule, in the form that takes its cells one at a time.
    base_diagram: Diagram,
}

/// A summary of the cells of a neighbourhood that have been examined so far.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Seen {
    /// The state of the middle cell.
    middle: u8,
    /// The position in the base rule's decision diagram that those cells lead to.
    base: Target,
    /// The states among those neighbours that can affect the middle cell.
    near: StateSet,
}

impl Marked {
    /// The rule with `suffix` after the rule `base`, which was parsed from `text`.
    pub fn new(base: TruthTable, text: &str, suffix: Suffix) -> Self {
        let (neighbours, canonical) = (neighbours_in(text), base.counts_or_map());
        let base_text = match base {
            TruthTable::LIFE => "Life".into(),
            _ if neighbours_in(&canonical) == neighbours => canonical,
            _ => text.into(),
        };
        Self {
            base,
            suffix,
            neighbours,
            base_text,
            has_marks: true,
            base_diagram: Diagram::of(&base),
        }
    }

    /// The same rule, except that cells get no marks.
    pub fn without_marks(&self) -> Self {
        Self { has_marks: false, ..self.clone() }
    }

    /// The same rule with dead and alive exchanged in its base.
    pub fn exchanged(&self, exchange: Exchange) -> Self {
        let base = self.base.exchanged(exchange);
        Self { base, base_diagram: Diagram::of(&base), ..self.clone() }
    }

    /// Whether states 0 to 5 behave as they do under History.
    pub fn leaves_trails(&self) -> bool {
        self.has_marks && self.suffix != Suffix::Investigator
    }

    pub fn diagram(&self) -> Diagram {
        let see = |seen, level, state| self.see(seen, level, state);
        Diagram::from_summaries(self.states(), self.nothing_seen(), see, |seen| self.decide(seen))
    }

    /// The colour in which Golly shows each state, as `0xRRGGBB`.
    fn palette(&self) -> &'static [u32] {
        match self.suffix {
            Suffix::History => &history::HISTORY_COLOURS,
            Suffix::Super => &history::SUPER_COLOURS,
            Suffix::Investigator => &investigator::COLOURS,
        }
    }

    fn nothing_seen(&self) -> Seen {
        Seen { middle: 0, base: self.base_diagram.root, near: 0 }
    }

    /// Adds the `state` of the cell at a `level` of [`CLOCKWISE`] to what has been `seen`.
    fn see(&self, seen: Seen, level: usize, state: u8) -> Seen {
        let middle = if level == 0 { state } else { seen.middle };
        let (counts, near) = match self.suffix {
            Suffix::Investigator => {
                (investigator::counts(state, middle), investigator::near(seen.near, state, middle))
            }
            _ => (Alive::Odd.has(state), history::near(seen.near, state, middle)),
        };
        let base = self.base_diagram.follow(seen.base, level, counts.into());
        let is_neighbour = self.neighbours & bit(CLOCKWISE[level]) != 0;
        Seen { middle, base, near: if is_neighbour { near } else { seen.near } }
    }

    /// The next state of the middle cell, once all nine have been seen.
    fn decide(&self, Seen { middle, base, near }: Seen) -> u8 {
        let would_live = base.state() == Some(1);
        match self.suffix {
            Suffix::Investigator => investigator::next_state(middle, would_live, near),
            _ if self.has_marks => history::next_state(middle, would_live, near),
            _ => history::unmarked(history::next_state(middle, would_live, near)),
        }
    }
}

/// The sum holds the state of each cell in a byte of its own.
impl Definition for Marked {
    fn states(&self) -> u16 {
        self.palette().len() as u16
    }

    fn weight(&self, step: Step, state: u8) -> i128 {
        packed(step, state)
    }

    fn next_state(&self, _state: u8, sum: i128) -> u8 {
        let see = |seen, (level, step)| self.see(seen, level, unpacked(sum, step));
        self.decide(CLOCKWISE.into_iter().enumerate().fold(self.nothing_seen(), see))
    }

    fn alive(&self) -> Alive {
        if self.suffix == Suffix::Investigator { Alive::One } else { Alive::Odd }
    }

    fn colours(&self) -> Option<Vec<[u8; 3]>> {
        let channels = |colour: &u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
        Some(self.palette().iter().map(channels).collect())
    }

    fn touching(&self) -> Neighbourhood {
        self.base.touching()
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let keeps_neighbours = |motion: &Symmetry| motion.image(self.neighbours) == self.neighbours;
        self.base.symmetries().into_iter().filter(keeps_neighbours).collect()
    }

    fn fingerprint(&self) -> Vec<u64> {
        [self.base.fingerprint(), vec![self.states().into(), self.neighbours.into()]].concat()
    }
}

impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.base_text, self.suffix)
    }
}

/// The neighbours that the notation `text` gives a two-state rule.
fn neighbours_in(text: &str) -> Neighbourhood {
    let text = text.trim_end_matches('=').to_ascii_uppercase();
    let has_counts = text.contains(|symbol: char| symbol == '/' || symbol.is_ascii_digit());
    match (text.strip_prefix("MAP").map(str::len), text.chars().last()) {
        (Some(6), _) => VON_NEUMANN,
        (Some(22), _) => HEXAGONAL,
        (None, Some('V')) if has_counts => VON_NEUMANN,
        (None, Some('H')) if has_counts => HEXAGONAL,
        _ => MOORE,
    }
}
