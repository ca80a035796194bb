//! A 3x3 square of cells as one number: nine bits if each is dead or alive, or else nine bytes.

use crate::model::geometry::Step;

/// A cell and its eight neighbours. Bit 8 is the north-west and bit 0 the south-east, so in octal
/// each digit is a row.
pub(crate) type Neighbourhood = u16;

pub(crate) const CENTRE: Neighbourhood = 0o020;

/// All eight neighbours.
pub(super) const MOORE: Neighbourhood = 0o757;

/// The six neighbours that Golly gives a hexagonal rule: all but the north-east and the south-west.
pub(super) const HEXAGONAL: Neighbourhood = 0o653;

/// A `MAP` rule or a table can also be hexagonal by ignoring the north-west and the south-east.
const MIRRORED_HEXAGONAL: Neighbourhood = 0o356;

/// The neighbours to the north, west, east and south.
pub(super) const VON_NEUMANN: Neighbourhood = 0o252;

/// Returns the neighbours that touch a cell: six if the rule is hexagonal, and otherwise all eight.
/// `suffices` tells whether the rule depends only on a given set of neighbours. A von Neumann rule
/// does not count as hexagonal.
pub(super) fn lattice(suffices: impl Fn(Neighbourhood) -> bool) -> Neighbourhood {
    let hexagon = [HEXAGONAL, MIRRORED_HEXAGONAL].into_iter().find(|&hexagon| suffices(hexagon));
    hexagon.filter(|_| !suffices(VON_NEUMANN)).unwrap_or(MOORE)
}

/// The bit of the cell that is `dx` to the right of the centre and `dy` below it.
pub(super) fn bit((dx, dy): Step) -> Neighbourhood {
    256 >> (3 * (dy + 1) + dx + 1)
}

/// The nine bytes of a square in which only the cell at `step` from the centre is not dead.
pub(super) fn packed(step: Step, state: u8) -> i128 {
    i128::from(state) << (8 * bit(step).ilog2())
}

/// The state of the cell at `step` from the centre, in a sum of what [`packed`] gives.
pub(super) fn unpacked(square: i128, step: Step) -> u8 {
    (square >> (8 * bit(step).ilog2())) as u8
}
