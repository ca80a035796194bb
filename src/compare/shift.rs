//! Finds the shift round a torus that takes one pattern exactly onto another.
//!
//! There is a candidate for each live cell, and most fail at the first few cells that are tested.
//! But in a regular pattern with a few flaws, such as a field of blocks of which two are out of
//! line, thousands of candidates fail only at a flaw. So a place at which a long test has failed is
//! kept as a *witness*, and later candidates are tested on the witnesses first.

use crate::model::cells::{CellSet, CellStates};
use crate::model::geometry::Cell;
use crate::model::topology::Topology;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// A place or a shift, as (x, y).
type Vector = (i128, i128);

/// Finds the shift (dx, dy) round `torus` that maps `from` exactly onto `to`, if there is one. Both
/// must lie within the torus, and they must have the same population.
///
/// The shift must take the first cell of `from` to some cell of `to`, and the sum of all the
/// coordinates of `from` to that of `to`. Only the shifts that do both are tested.
pub(super) fn shift_between(
    from: &CellStates,
    to: &CellStates,
    torus: &Topology,
    limits: &Limits,
) -> Result<Option<Vector>> {
    let moved = |(x, y): Vector, (dx, dy): Vector| torus.wrap(x + dx, y + dy);
    let sum = |cells: &CellSet| cells.unordered().map(Cell::wide).fold((0, 0), moved);
    let (start, goal, count) =
        (sum(&from.occupied), sum(&to.occupied), from.occupied.population() as i128);
    let state = |cells: &CellStates, (x, y): Vector| {
        Cell::checked(x, y).map_or(0, |cell| cells.state(cell))
    };
    let Some(first) = from.occupied.iter().next().map(Cell::wide) else { return Ok(None) };
    // The flaw may be in either pattern, so a witness is a place of `from` and a place of `to`.
    let mut witnesses: Vec<(Vector, Vector)> = Vec::new();
    for (x, y) in to.occupied.iter().map(Cell::wide) {
        limits.check_cancel()?;
        let shift @ (dx, dy) = (x - first.0, y - first.1);
        let differs_from = |place| state(from, place) != state(to, moved(place, shift));
        let differs_to = |place| state(to, place) != state(from, moved(place, (-dx, -dy)));
        if moved(start, (count * dx, count * dy)) != goal
            || witnesses.iter().rev().any(|&(one, other)| differs_from(one) || differs_to(other))
        {
            continue;
        }
        let mut places = from.occupied.unordered().map(Cell::wide).enumerate();
        match places.find(|&(_, place)| differs_from(place)) {
            None => return Ok(Some(shift)),
            // A witness is worth keeping only if the test took longer than the witnesses did.
            Some((tested, place)) if tested > 2 * witnesses.len() => {
                witnesses.push((place, moved(place, shift)))
            }
            Some(_) => {}
        }
    }
    Ok(None)
}
