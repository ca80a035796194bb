//! The definitions of Generations, which has more states, and of Larger than Life, which sees
//! further.

use super::next_generation;
use crate::HashMap;
use crate::engine::World;
use crate::error::Result;
use crate::model::cells::{CellSet, CellStates};
use crate::model::geometry::Cell;
use crate::model::rule::Larger;

/// The rule is asked about the live cells alone. A cell that does not survive, or is already
/// dying, then goes on to the next state, and from the last to 0. Nothing is born in its place.
pub(super) fn next_states(now: &CellStates, world: &World) -> Result<CellStates> {
    let mut next = CellStates::from(match world.rule.larger() {
        Some(larger) => next_by_counting(&now.alive(), larger, world)?,
        None => next_generation(&now.alive(), &world.rule, &world.grid),
    });
    for (cell, state) in now.iter() {
        let survives = state == 1 && next.occupied.contains(cell);
        if !survives {
            next.set(cell, ((u16::from(state) + 1) % world.rule.states()) as u8);
        }
    }
    Ok(next)
}

/// Each live cell is counted by all that are within its range, itself included. On a small torus
/// one cell may be so several times over.
fn next_by_counting(live: &CellSet, larger: &Larger, world: &World) -> Result<CellSet> {
    let World { rule, grid, limits, .. } = world;
    let mut counts: HashMap<Cell, u64> = HashMap::default();
    if rule.has_b0() {
        limits.check_copies("the cells engine", grid.extent().area().saturating_mul(32), 4)?;
        counts.extend(grid.extent().cells().map(|cell| (cell, 0)));
    }
    for cell in live.unordered() {
        for dy in -larger.range..=larger.range {
            let row = -larger.half_width(dy)..=larger.half_width(dy);
            for neighbour in row.filter_map(|dx| grid.neighbour(cell, (dx, dy))) {
                *counts.entry(neighbour).or_default() += 1;
            }
        }
        limits.check_cancel()?;
        limits.check_copies("the cells engine", counts.allocation_size() as u128, 4)?;
    }
    let lives = |&(cell, count): &(Cell, u64)| larger.lives(live.contains(cell), count);
    Ok(counts.into_iter().filter(lives).map(|(cell, _)| cell).collect())
}
