//! How an apgcode holds more than two states: as several *layers* of cells.

use crate::model::rule::Rule;

/// How lifelib and Catagolue spread the states of cells over the layers of a code.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Layering {
    /// The layers are the binary digits of the state, lowest first.
    #[default]
    Binary,
    /// The layering for a Generations rule with this many states. The first layer has the live
    /// cells and the second the dying ones. The other layers are the binary digits of the number of
    /// dying states that a cell has yet to go through.
    Ageing(u16),
}

impl Layering {
    pub fn of(rule: &Rule) -> Self {
        if rule.ages() { Self::Ageing(rule.states()) } else { Self::Binary }
    }

    /// A bit for each layer that a cell in `state` is in.
    pub fn layers(self, state: u8) -> u16 {
        match self {
            Self::Ageing(states) if state > 1 => (states - 1 - u16::from(state)) << 2 | 2,
            _ => state.into(),
        }
    }

    /// The state of a cell that is in these `layers`, or `None` if there is no such state.
    pub(super) fn state(self, layers: u16) -> Option<u8> {
        let state = match self {
            Self::Ageing(states) if layers > 1 => (states - 1).checked_sub(layers >> 2)?,
            _ => layers,
        };
        u8::try_from(state).ok().filter(|&state| self.layers(state) == layers)
    }
}
