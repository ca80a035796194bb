//! Finds the *action* of a pattern: the bounding box of everything but its escaping spaceships. A
//! picture that is framed on the action is not dwarfed by gliders far away.
//!
//! On each of the four sides, the outermost cell is taken together with the cells near it. If they
//! form a spaceship that is heading outwards, it is removed and the next outermost cell is tried.
//! So only the ships and one more group on each side are simulated, and the ash behind them is
//! never cut into objects.

use std::collections::BinaryHeap;

use super::objects::orbit::Orbit;
use crate::HashMap;
use crate::engine::simulation::{Simulation, Simulator};
use crate::model::cells::{CellSet, CellStates, Operation};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::Pattern;
use crate::model::topology::Topology;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The most cells that a group may have and still be tested as a spaceship, for each cell of the
/// rule's range. In Life, this is enough for every ship that arises naturally, and for Sir Robin.
const LARGEST_SHIP: u128 = 400;
/// The most generations that a group is run to see whether it is a spaceship, likewise.
const LONGEST_PERIOD: u64 = 32;

/// A longer range than this earns no larger ships and no longer periods.
const LONGEST_RANGE: i64 = 10;

/// The greatest population that is searched for ships. A larger pattern gets its whole bounding
/// box, since the search lists each cell four times.
const MOST_CELLS: u128 = 1 << 21;
/// The memory for one cell's entries in the heaps of the four sides.
const BYTES_PER_CELL: u128 = 4 * size_of::<(i128, Cell)>() as u128;

/// Finds the action of one pattern after another. All of them must have the same rule, since the
/// motion of each shape is cached.
#[derive(Default)]
pub(crate) struct ActionFinder {
    /// How far each shape seen so far moves in its period. A shape that is not periodic has (0, 0).
    displacements: HashMap<CellStates, (i64, i64)>,
}

impl ActionFinder {
    /// Returns the box that [`Pattern::action_bounds`] describes.
    pub fn find(&mut self, pattern: &Pattern, limits: &Limits) -> Result<Option<Rect>> {
        let population = pattern.population();
        let fits = population <= MOST_CELLS
            && limits.check_copies("", population * BYTES_PER_CELL, 2).is_ok();
        // The ships are looked for as if on the plane, whatever the pattern's own grid is.
        let mut on_plane = pattern.clone();
        on_plane.rule_line.set_grid(Topology::plane());
        let builder = Simulation::builder().limits(limits.without_cell_cap());
        let Some(Ok((simulator, cells))) = fits.then(|| builder.simulator(&on_plane)) else {
            return Ok(pattern.bounds());
        };
        let simulator = simulator.in_isolation();
        let mut cells = cells.into_flat(&limits.without_cell_cap())?;
        let mut sides = [(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(dx, dy): (i128, i128)| {
            let outermost = cells
                .occupied
                .unordered()
                .map(|cell| (cell.wide().0 * dx + cell.wide().1 * dy, cell));
            ((dx, dy), BinaryHeap::from_iter(outermost))
        });
        // Removing a ship from one side may expose a ship on another, so the sides are visited
        // until nothing more is removed.
        let mut last_population = None;
        while last_population.replace(cells.population()) != Some(cells.population()) {
            for ((dx, dy), outermost) in &mut sides {
                while let Some(&(_, cell)) = outermost.peek() {
                    limits.check_cancel()?;
                    if cells.occupied.contains(cell) {
                        let range = simulator.world.rule.range();
                        let Some(island) = island_of(cell, &cells, range) else { break };
                        let (x, y) = self.displacement_of(&island, &simulator)?;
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

    /// How far `island` moves in one period when it is alone, or (0, 0) if it is not periodic.
    fn displacement_of(
        &mut self,
        island: &CellStates,
        simulator: &Simulator,
    ) -> Result<(i64, i64)> {
        let world = &simulator.world;
        let (shape, _) = world.at_origin(island);
        if let Some(&known) = self.displacements.get(&shape) {
            return Ok(known);
        }
        if self.displacements.len() > 1 << 10 {
            self.displacements.clear();
        }
        let longest = LONGEST_PERIOD * world.rule.range().min(LONGEST_RANGE) as u64;
        let orbit = Orbit::find(shape.clone(), simulator, longest, &world.grid)?;
        Ok(*self
            .displacements
            .entry(shape)
            .or_insert(orbit.map_or((0, 0), |orbit| orbit.displacement)))
    }
}

/// The cells that are linked to `first` by a chain of cells, each within twice the rule's `range` of
/// the last. `None` if there are too many of them to be tested as a spaceship.
fn island_of(first: Cell, cells: &CellStates, range: i64) -> Option<CellStates> {
    let mut island = CellSet::from_iter([first]);
    let mut waiting = vec![first];
    while let Some(cell) = waiting.pop() {
        if island.population() > LARGEST_SHIP * range.min(LONGEST_RANGE) as u128 {
            return None;
        }
        let near = cells.occupied.within(Rect { min: cell, max: cell }.padded(2 * range));
        waiting.extend(near.unordered().filter(|&other| island.insert(other)));
    }
    Some(island.unordered().map(|cell| (cell, cells.state(cell))).collect())
}

impl Pattern {
    /// The bounding box of the pattern without the spaceships that are flying away from it. `None`
    /// if the pattern is empty.
    ///
    /// The result is the whole bounding box if the pattern is nothing but such ships, if it has
    /// over two million cells or too many for the memory limit, or if its rule cannot be run on the
    /// plane.
    pub fn action_bounds(&self, limits: &Limits) -> Result<Option<Rect>> {
        ActionFinder::default().find(self, limits)
    }
}
