//! The states of History and Super. History has the first seven.
//!
//! Odd states are alive, and a survivor keeps its state.
//!
//! | Alive | Dead | Meaning |
//! |---|---|---|
//! | 1 | 0, 2 | A plain cell. State 2 has been alive. |
//! | 3, 5 | 4 | A marked place, which stays marked |
//! | | 6 | A boundary, which never changes and kills its live neighbours |
//! | 7 | 8 | A place with a second mark |
//! | 9, 11 | 10, 12 | Two colours that a cell inherits from its parents, each with its own trail |
//! | 13, 15 ... 25 | | More inherited colours, which leave no trail |
//! | | 14, 16 ... 24 | Cells for labels, which change when a signal runs along them |

use super::{StateSet, has, set_of};

pub(crate) const BOUNDARY: u8 = 6;

const ALIVE: StateSet = 0xaaaa_aaaa;

/// A cell whose parents have several of these states and no others is born in state 13.
const WITHOUT_TRAIL: StateSet = set_of(&[7, 13, 15, 17, 19, 21, 23, 25]);

#[rustfmt::skip]
pub(super) const HISTORY_COLOURS: [u32; 7] =
    [0x303030, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];

#[rustfmt::skip]
pub(super) const SUPER_COLOURS: [u32; 26] = [
    0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080,
    0x00bfff, 0x004080, 0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500,
    0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];

/// Adds a neighbour's `state` to those that are `near` a cell in the state `middle`.
///
/// Only what can matter is kept, so that there are few different sets and the rule's diagram is
/// quick to build. Parents that can give only state 1, or only 13, stand for all such parents.
pub(super) fn near(near: StateSet, state: u8, middle: u8) -> StateSet {
    let matters = match middle {
        0 | 2 | 10 | 12 => ALIVE,
        4 | BOUNDARY => 0,
        14 | 16 | 18 | 20 | 22 | 24 => ALIVE | 1 << BOUNDARY | label_signal(middle),
        _ => 1 << BOUNDARY,
    };
    let near = near | 1 << state & matters;
    match near & ALIVE {
        parents if parents.count_ones() < 2 => near,
        parents if parents & !WITHOUT_TRAIL == 0 => near & !ALIVE | set_of(&[13, 15]),
        parents if born_of(parents) == 1 => near & !ALIVE | set_of(&[1]),
        _ => near,
    }
}

/// Returns the next state of a cell in `state`. `would_live` is whether the base rule makes the
/// cell alive, and `near` holds the states of its neighbours.
pub(super) fn next_state(state: u8, would_live: bool, near: StateSet) -> u8 {
    let is_bounded = has(near, BOUNDARY);
    match state {
        BOUNDARY => BOUNDARY,
        7 | 8 | 13.. if is_bounded => 0,
        _ if has(ALIVE, state) && would_live && !is_bounded => state,
        1 | 3 | 7 | 9 | 11 => state + 1,
        5 => 4,
        _ if has(ALIVE, state) => 0,
        4 | 8 if would_live => state - 1,
        _ if would_live => born_of(near & ALIVE),
        14 => 0,
        _ if near & label_signal(state) == 0 => state,
        16 => 14,
        18 => 22,
        22 => 20,
        _ => 18,
    }
}

/// The state in which a cell is born, given the states of its live neighbours.
fn born_of(parents: StateSet) -> u8 {
    let highest = parents.checked_ilog2().unwrap_or(1) as u8;
    match (highest, parents & !(1 << highest)) {
        (9.., 0) => highest,
        (13.., others) if others == set_of(&[3]) => highest,
        (9 | 11, others) if others == set_of(&[7]) => highest,
        _ if parents != 0 && parents & !WITHOUT_TRAIL == 0 => 13,
        _ => 1,
    }
}

/// The states of a neighbour that make a dead cell in `state` change without being born.
fn label_signal(state: u8) -> StateSet {
    match state {
        16 => ALIVE | set_of(&[14]),
        18 => set_of(&[22]),
        20 => set_of(&[18]),
        22 => set_of(&[20]),
        24 => ALIVE | set_of(&[14, 18]),
        _ => 0,
    }
}

/// What is left of `state` without its mark: dead, alive or a boundary.
pub(super) fn unmarked(state: u8) -> u8 {
    if state == BOUNDARY { BOUNDARY } else { state % 2 }
}
