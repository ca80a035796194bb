//! Turning the numbers of a matrix or an array into the states of cells.

use super::{possible_states, state};
use crate::format::draft::Draft;

/// Reads the numbers of one matrix or array, in any order.
///
/// They are either all states, or all 0 and 255, which is how the pixels of a black and white
/// picture say dead and alive. Under a rule that has a state 255, they are always states.
#[derive(Clone, Copy, Default)]
pub(super) struct CellValues {
    /// The number of states of the rule.
    states: u16,
    /// Whether to swap live and dead.
    invert: bool,
    /// Whether a number has been read as a state above 0.
    has_state: bool,
    /// Whether 255 has been read as alive.
    has_pixel: bool,
}

impl CellValues {
    /// Returns this reader with its number of states and its `invert` setting updated from `draft`.
    pub fn following(self, draft: &Draft<'_>) -> Self {
        Self { states: draft.states.count(), invert: draft.options.invert, ..self }
    }

    /// The state of a cell that holds `value`, or `None` if no cell may hold it.
    #[inline]
    pub fn state(&mut self, value: f64) -> Option<u8> {
        let found = state(value, self.states);
        self.has_state |= found.is_some_and(|state| state > 0);
        let state = found.or_else(|| {
            self.has_pixel |= value == 255.0;
            (value == 255.0).then_some(1)
        })?;
        let is_mixed = self.has_state & self.has_pixel;
        (!is_mixed).then_some(if self.invert { (state == 0).into() } else { state })
    }

    /// Describes the numbers that were allowed in place of a refused `value`, for an error.
    pub fn expected_for(&self, value: Option<f64>) -> String {
        if self.has_pixel && value != Some(255.0) {
            "0 or 255".into()
        } else {
            possible_states(self.states)
        }
    }
}
