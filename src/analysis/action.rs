//! Where the action is: the box round all but the ships that are flying away.
//!
//! The outermost cell on each side is taken with those near it. If they are a spaceship on its way
//! out, it is peeled off and the next is looked at. So the cost is in the ships, and the ash behind
//! them is never cut into objects.

use std::collections::BinaryHeap;

use super::orbit::Orbit;
use crate::HashMap;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::{CellSet, Operation};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::Pattern;
use crate::simulation::{Simulation, Simulator};

/// Room for every ship that arises by itself, and for Sir Robin.
const LARGEST_SHIP: u128 = 400;
const LONGEST_PERIOD: u64 = 32;

/// A larger pattern is framed whole, since each cell is listed four times.
const MOST_CELLS: u128 = 1 << 21;
const BYTES_PER_CELL: u128 = 4 * size_of::<(i128, Cell)>() as u128;

/// Finds the action, and remembers how the shapes that it has met move.
#[derive(Default)]
pub(crate) struct ActionFinder {
    moves: HashMap<CellSet, (i64, i64)>,
}

impl ActionFinder {
    pub fn find(&mut self, pattern: &Pattern, limits: &Limits) -> Result<Option<Rect>> {
        let population = pattern.population();
        let fits = population <= MOST_CELLS
            && limits.check_copies("", population * BYTES_PER_CELL, 2).is_ok();
        if !fits || !pattern.rule().is_ok_and(|rule| rule.has_objects()) {
            return Ok(pattern.bounds());
        }
        let blank = Pattern::default().with_rule(pattern.rule()?);
        let simulator =
            Simulation::builder().limits(limits.clone()).simulator(&blank)?.0.in_isolation();
        let mut cells = pattern.cells(&limits.without_cell_cap())?.into_owned();
        let mut sides = [(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(dx, dy): (i128, i128)| {
            let outermost =
                cells.unordered().map(|cell| (cell.wide().0 * dx + cell.wide().1 * dy, cell));
            ((dx, dy), BinaryHeap::from_iter(outermost))
        });
        // Peeling one side may lay bare a ship on another.
        let mut before = 0;
        while std::mem::replace(&mut before, cells.population()) != cells.population() {
            for ((dx, dy), outermost) in &mut sides {
                while let Some(&(_, cell)) = outermost.peek() {
                    if cells.contains(cell) {
                        let Some(island) = island_of(cell, &cells) else { break };
                        let (x, y) = self.move_of(&island, &simulator)?;
                        if i128::from(x) * *dx + i128::from(y) * *dy <= 0 {
                            break;
                        }
                        cells = cells.combined(Operation::Difference, &island);
                    }
                    outermost.pop();
                }
            }
        }
        Ok(cells.bounds().or(pattern.bounds()))
    }

    /// How far an island moves in its period, if it has one.
    fn move_of(&mut self, island: &CellSet, simulator: &Simulator) -> Result<(i64, i64)> {
        let shape = island.at_origin();
        if let Some(&known) = self.moves.get(&shape) {
            return Ok(known);
        }
        if self.moves.len() > 1 << 10 {
            self.moves.clear();
        }
        let orbit = Orbit::find(shape.clone(), simulator, LONGEST_PERIOD)?;
        Ok(*self.moves.entry(shape).or_insert(orbit.map_or((0, 0), |orbit| orbit.displacement)))
    }
}

/// The cells that share a neighbour with `first`, and so on, unless they are too many for a ship.
fn island_of(first: Cell, cells: &CellSet) -> Option<CellSet> {
    let mut island = CellSet::from_iter([first]);
    let mut waiting = vec![first];
    while let Some(cell) = waiting.pop().filter(|_| island.population() <= LARGEST_SHIP) {
        let near = Rect { min: cell, max: cell }.padded(2).cells();
        waiting.extend(near.filter(|&other| cells.contains(other) && island.insert(other)));
    }
    (island.population() <= LARGEST_SHIP).then_some(island)
}

impl Pattern {
    /// The box round all but the spaceships that are flying away from the rest. If there is no
    /// rest, or there are over two million cells, it is the box round all.
    pub fn action_bounds(&self, limits: &Limits) -> Result<Option<Rect>> {
        ActionFinder::default().find(self, limits)
    }
}
