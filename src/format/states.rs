//! How to interpret the state numbers in a file, which depends on the file's rule.

use crate::support::error::{Error, Result};

/// What the state numbers of a file's cells mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum States {
    /// Only 0 (dead) and 1 (alive) are allowed.
    Two,
    /// There are this many states, always more than two, and each cell keeps its state.
    Counted(u16),
    /// A two-state rule in an MCell file, where every state above 0 is a colour of live cell.
    Coloured,
}

impl States {
    /// The interpretation for an ordinary rule with `count` states.
    pub fn counted(count: u16) -> Self {
        if count > 2 { Self::Counted(count) } else { Self::Two }
    }

    /// The number of states that cells can have once they are read, the dead state included.
    pub fn count(self) -> u16 {
        if let Self::Counted(count) = self { count } else { 2 }
    }

    /// The state to store for a cell that has state `number` in the file. Fails if the rule has no
    /// such state.
    pub fn state(self, number: u32) -> Result<u8> {
        match self {
            _ if number < self.count().into() => Ok(number as u8),
            Self::Coloured => Ok(1),
            Self::Two => {
                Err(Error::input(format!("a cell has state {number}, but the rule has only two")))
            }
            Self::Counted(count) => Err(Error::input(format!(
                "a cell has state {number}, but the rule's states go from 0 to {}",
                count - 1
            ))),
        }
    }
}
