//! The states of Investigator. Only states 0 and 1 follow the base rule. The others are fixed or
//! blink, and act on their neighbours: they count as alive, kill, give birth or prevent it.

use super::{StateSet, has, set_of};

/// The states that the base rule always counts as alive.
const COUNTED: StateSet = set_of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);

/// The states beside which a live cell dies.
const KILLERS: StateSet = set_of(&[2, 3, 6, 7, 14, 16]);

/// The states beside which a dead cell is born.
const SPAWNERS: StateSet = set_of(&[8, 9, 12, 13, 14]);

/// The states beside which a dead cell is born only if it also has a neighbour in state 1.
const INHIBITORS: StateSet = set_of(&[15, 16]);

#[rustfmt::skip]
pub(super) const COLOURS: [u32; 21] = [
    0x000000, 0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600,
    0x968000, 0x82c800, 0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c,
    0xae00a8, 0x00987f, 0x00493b,
];

/// Whether the base rule counts a cell in `state` as alive, as seen from one in the state `middle`.
pub(super) fn counts(state: u8, middle: u8) -> bool {
    has(COUNTED | if middle == 0 { set_of(&[17, 19]) } else { set_of(&[18, 20]) }, state)
}

/// Adds a neighbour's `state` to those that are `near` a cell in the state `middle`. States that
/// act alike are added together, so that there are few different sets.
pub(super) fn near(near: StateSet, state: u8, middle: u8) -> StateSet {
    let groups: &[StateSet] = match middle {
        0 => &[SPAWNERS, INHIBITORS, set_of(&[1])],
        1 => &[KILLERS],
        _ => &[],
    };
    groups.iter().filter(|&&group| has(group, state)).fold(near, |near, group| near | group)
}

/// Returns the next state of a cell in `state`. `would_live` is whether the base rule makes the
/// cell alive, and `near` holds the states of its neighbours.
pub(super) fn next_state(state: u8, would_live: bool, near: StateSet) -> u8 {
    match state {
        1 if near & KILLERS != 0 => 0,
        0 if near & SPAWNERS != 0 => 1,
        0 if near & INHIBITORS != 0 && !has(near, 1) => 0,
        0 | 1 => would_live.into(),
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        _ => state,
    }
}
