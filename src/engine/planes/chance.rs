//! Leaving a patch's next generation to chance, once a kernel has worked out the rule's answer.

use super::layout::{Layout, Patch};
use super::tile::Tile;
use crate::model::cells::low_bits;
use crate::model::chance::RandomChoice;

/// Undoes the changes in `next` of the cells that are not `updated`, and then flips those that are
/// `flipped`. `own` has the patch's present cells, if there are any.
///
/// Returns whether the rule would change any cell, in which case the patch must be stepped again
/// even if none did.
pub(super) fn apply(
    [updated, flipped]: [RandomChoice; 2],
    layout: &Layout,
    own: Option<&Tile>,
    patch: &Patch,
    next: &mut [u64],
) -> bool {
    let (words, side, first) = (patch.words(), layout.side as i64, patch.cells.min);
    let (planes, mut is_restless) = (next.len() / words, false);
    for column in 0..patch.columns() {
        let number = first.x as usize / 64 + column;
        let on_grid = low_bits((patch.cells.width() as u64 - 64 * column as u64).min(64));
        for row in 0..patch.cells.height() as usize {
            let (at, y) = (column * patch.rows() + row, first.y as usize + row);
            let old = |plane| own.map_or(0, |tile| tile.column(plane, number)[y]);
            let due = (0..planes).fold(0, |due, plane| due | old(plane) ^ next[plane * words + at]);
            is_restless |= due != 0;
            let place = (patch.key.x * (side / 64) + number as i64, patch.key.y * side + y as i64);
            let kept = due & !updated.choose_among(due, place.0, place.1);
            for plane in 0..planes {
                let word = &mut next[plane * words + at];
                *word ^= (*word ^ old(plane)) & kept;
            }
            next[at] ^= flipped.choose_among(on_grid, place.0, place.1);
        }
    }
    is_restless
}
