//! Cuts cells into groups that do not affect each other, by running them with labels.
//!
//! Each cell starts with a label of its own, which its descendants inherit. Labels are merged where
//! cells touch, where they share in a birth, and where one group alone would cause a birth but
//! another prevents it. Nearness alone merges nothing. So a pulsar, or a spaceship with its spark,
//! stays whole, while a traffic light is four blinkers and a bi-block is two blocks. Two cells
//! *touch* if one is in the other's neighbourhood and neither is dead.
//!
//! A *standoff* is a dead cell that has neighbours in several groups and stays dead. Whether one of
//! those groups alone would cause a birth there depends on what else has been merged into it. So
//! the standoffs are collected over all the generations that are watched, and resolved together at
//! the end, in rounds. No cell and no phase comes first, so the groups do not depend on the
//! pattern's position or orientation.
//!
//! Labelling is far slower than an engine, so it is avoided where it can tell nothing new: at a
//! cell whose neighbourhood has not changed, and everywhere once all the labels have been merged.

use super::disjoint_sets::DisjointSets;
use crate::engine::simulation::Simulator;
use crate::model::cells::CellStates;
use crate::model::geometry::{Cell, Rect, Step};
use crate::support::error::Result;
use crate::{HashMap, HashSet};

/// The most memory that one cell takes under a 3x3 rule: its entries in the tables of two
/// generations and their neighbours, its standoffs, and a group of its own.
const BYTES_PER_CELL: u128 = 512;

/// Labelling a cell takes as long as advancing one tile by a generation, which is the unit of work,
/// for each this many of its neighbours.
const NEIGHBOURS_PER_STEP: usize = 5;

/// The most generations between two tests of whether all the labels have been merged.
const MERGE_CHECK_INTERVAL: u64 = 16;

/// The state and the label of each cell that is not dead.
type Labels = HashMap<Cell, (u8, u32)>;

/// The groups in a cell's neighbourhood, in the order of their labels, each with the sum of the
/// weights that the rule gives to its cells there.
type Surroundings = Vec<(u32, i128)>;

/// Runs `cells` for `warm_up` and then `watched` generations, and returns the cells at the end, cut
/// into groups.
///
/// A spark that is present at the start has no label in common with the object that made it. The
/// warm-up lets such sparks die out, and its standoffs are ignored.
pub(super) fn separate(
    cells: &CellStates,
    simulator: &Simulator,
    warm_up: u64,
    watched: u64,
) -> Result<Vec<CellStates>> {
    let world = &simulator.world;
    world.limits.check_memory("separating objects", cells.population() * BYTES_PER_CELL / 4)?;
    let mut cells = Vec::from_iter(cells.iter());
    let reach = (warm_up + watched).saturating_mul(2 * world.rule.range() as u64);
    let steps = Vec::from_iter(world.rule.definition().neighbourhood());
    let mut groups = Vec::new();
    for island in islands(&mut cells, if world.grid.is_plane() { reach } else { u64::MAX }) {
        groups.extend(Labelling::new(island, &steps, simulator)?.separate(warm_up, watched)?);
    }
    Ok(groups)
}

/// Cuts `cells`, which must be in reading order, wherever consecutive rows and then columns are
/// more than `gap` apart. The islands cannot reach each other in the time that they are run, and
/// labelling one at a time keeps the tables small enough for the processor's cache.
fn islands(cells: &mut [(Cell, u8)], gap: u64) -> impl Iterator<Item = &mut [(Cell, u8)]> {
    cells.chunk_by_mut(move |a, b| a.0.y.abs_diff(b.0.y) <= gap).flat_map(move |band| {
        band.sort_by_key(|(cell, _)| cell.x);
        band.chunk_by_mut(move |a, b| a.0.x.abs_diff(b.0.x) <= gap)
    })
}

/// A simulation in which every cell carries the label of its group.
struct Labelling<'a> {
    simulator: &'a Simulator,
    /// The steps from a cell to each cell of its neighbourhood, itself included.
    steps: &'a [Step],
    /// Those of the steps that lead to a cell which touches it.
    touching: Vec<Step>,
    labels: Labels,
    /// Which labels have been merged. Each set is one group.
    groups: DisjointSets,
    /// The distinct surroundings of the standoffs so far.
    standoffs: HashSet<Surroundings>,
    /// The cells whose states changed in the last step.
    changed: Vec<Cell>,
}

impl<'a> Labelling<'a> {
    fn new(cells: &[(Cell, u8)], steps: &'a [Step], simulator: &'a Simulator) -> Result<Self> {
        let world = &simulator.world;
        world.limits.check_memory("separating objects", cells.len() as u128 * BYTES_PER_CELL)?;
        let labelled = cells.iter().zip(0..).map(|(&(cell, state), label)| (cell, (state, label)));
        Ok(Self {
            simulator,
            steps,
            touching: world.rule.touching(steps),
            labels: labelled.collect(),
            groups: DisjointSets::new(cells.len()),
            standoffs: HashSet::default(),
            changed: Vec::new(),
        })
    }

    /// Does the work of [`separate`] for one island.
    fn separate(mut self, warm_up: u64, watched: u64) -> Result<Vec<CellStates>> {
        let Simulator { world, budget, .. } = self.simulator;
        for generation in 0..warm_up + watched {
            world.limits.check_cancel()?;
            let entries = (self.labels.len() + self.standoffs.len() / 2) as u128;
            world.limits.check_memory("separating objects", entries * BYTES_PER_CELL)?;
            let is_check_due =
                generation.is_power_of_two() || generation.is_multiple_of(MERGE_CHECK_INTERVAL);
            if is_check_due && self.is_one_group() {
                let cells = self.labels.into_iter().map(|(cell, (state, _))| (cell, state));
                let rest = warm_up + watched - generation;
                let group = self.simulator.future(CellStates::from_iter(cells), rest)?;
                return Ok(Vec::from_iter(Some(group).filter(|group| !group.is_empty())));
            }
            if generation <= warm_up {
                self.standoffs.clear();
            }
            // The neighbourhoods of changed cells overlap, so about half their cells are distinct.
            let near_changes = self.changed.len() * (self.steps.len() / 2);
            let work =
                |cells: usize| (cells * self.steps.len().div_ceil(NEIGHBOURS_PER_STEP)) as u64;
            // The first watched generation visits every cell, for the standoffs that never end.
            if generation != 0 && generation != warm_up && near_changes < self.labels.len() {
                budget.spend(work(near_changes))?;
                self.step_near_changes()?;
            } else {
                budget.spend(work(self.labels.len()))?;
                self.step()?;
            }
        }
        self.resolve_standoffs()?;
        Ok(self.into_groups())
    }

    /// Advances by one generation, merging labels and collecting standoffs on the way.
    fn step(&mut self) -> Result<()> {
        let world = &self.simulator.world;
        // For each cell near an occupied one: the sum of its neighbourhood, its state, and the label
        // of the only group that it sees. Nearly every cell needs no more. The label is `None` if
        // there are several groups or the grid's edge is near, and the cell then takes the slow path.
        let mut seen: HashMap<Cell, (i128, u8, Option<u32>)> = HashMap::default();
        seen.reserve(5 * self.labels.len());
        let (extent, range) = (world.grid.extent(), world.rule.range() as u64);
        for (&cell, &(state, label)) in &self.labels {
            world.limits.check_cancel()?;
            world.limits.check_copies("separating objects", seen.allocation_size() as u128, 2)?;
            let label = self.groups.root(label as usize) as u32;
            let is_interior = extent.clearance(Rect { min: cell, max: cell }) >= range;
            for &(dx, dy) in self.steps {
                let centre = match is_interior {
                    true => Some(cell.offset(-dx, -dy)),
                    false => world.grid.neighbour(cell, (-dx, -dy)),
                };
                let Some(centre) = centre else { continue };
                let (sum, own_state, only) = seen.entry(centre).or_insert((0, 0, Some(label)));
                *sum += world.weight(centre, (dx, dy), state);
                *own_state = if centre == cell { state } else { *own_state };
                *only = only.filter(|&only| only == label && is_interior);
            }
        }
        let mut next = Labels::default();
        next.reserve(self.labels.len());
        self.changed.clear();
        let (rule, mut surroundings) = (world.rule.definition(), Surroundings::new());
        for (cell, (sum, state, only)) in seen {
            world.limits.check_cancel()?;
            let (next_state, label) = match only {
                Some(label) => (rule.next_state(state, sum), label),
                None => self.step_contested_cell(cell, state, &mut surroundings),
            };
            if next_state > 0 {
                next.insert(cell, (next_state, label));
            }
            if next_state != state {
                self.changed.push(cell);
            }
        }
        self.labels = next;
        Ok(())
    }

    /// Does what [`Self::step`] does, but visits only the cells whose neighbourhoods have just
    /// changed. Any other cell would repeat the merges or the standoff of the step before.
    fn step_near_changes(&mut self) -> Result<()> {
        let (world, steps) = (&self.simulator.world, self.steps);
        let seers =
            |cell| steps.iter().filter_map(move |&(dx, dy)| world.grid.neighbour(cell, (-dx, -dy)));
        let due: HashSet<Cell> = self.changed.drain(..).flat_map(seers).collect();
        let (mut changes, mut surroundings) = (Vec::new(), Surroundings::new());
        for cell in due {
            world.limits.check_cancel()?;
            let state = self.labels.get(&cell).map_or(0, |&(state, _)| state);
            let next = self.step_contested_cell(cell, state, &mut surroundings);
            if next.0 != state {
                changes.push((cell, next));
            }
        }
        for (cell, next) in changes {
            match next {
                (0, _) => self.labels.remove(&cell),
                _ => self.labels.insert(cell, next),
            };
            self.changed.push(cell);
        }
        Ok(())
    }

    /// Whether all the cells are in one group. Their descendants then always will be.
    fn is_one_group(&mut self) -> bool {
        let mut roots = self.labels.values().map(|&(_, label)| self.groups.root(label as usize));
        let first = roots.next();
        roots.all(|root| Some(root) == first)
    }

    /// Steps a cell in `state` that may have neighbours in several groups, and returns its next
    /// state and label. Unless it is dead both now and next, those groups are merged. Otherwise it
    /// may be a standoff. `seen` is only working space.
    fn step_contested_cell(&mut self, cell: Cell, state: u8, seen: &mut Surroundings) -> (u8, u32) {
        let world = &self.simulator.world;
        seen.clear();
        for &step in &self.touching {
            let neighbour = world.grid.neighbour(cell, step).and_then(|at| self.labels.get(&at));
            if let Some(&(state, label)) = neighbour {
                let label = self.groups.root(label as usize) as u32;
                add_weight(seen, label, world.weight(cell, step, state));
            }
        }
        let Some(&(first, _)) = seen.first() else { return (0, 0) };
        let next =
            world.rule.definition().next_state(state, seen.iter().map(|group| group.1).sum());
        if state > 0 || next > 0 {
            self.merge(seen);
        } else if seen.len() > 1 && !self.standoffs.contains(seen) {
            self.standoffs.insert(seen.clone());
        }
        (next, first)
    }

    /// Merges the groups at each standoff where one of them alone would cause a birth.
    ///
    /// With two groups, that merge is certainly needed. With more, a merge elsewhere may remove the
    /// need, so each round takes only the standoffs that have the fewest groups.
    fn resolve_standoffs(&mut self) -> Result<()> {
        let rule = self.simulator.world.rule.definition();
        let mut merged = Surroundings::new();
        loop {
            self.simulator.budget.spend(self.standoffs.len() as u64)?;
            let mut preventions = Vec::new();
            for seen in &self.standoffs {
                self.simulator.world.limits.check_cancel()?;
                merged.clear();
                for &(label, sum) in seen {
                    add_weight(&mut merged, self.groups.root(label as usize) as u32, sum);
                }
                if merged.iter().any(|&(_, sum)| rule.next_state(0, sum) > 0) {
                    preventions.push(merged.clone());
                }
            }
            let Some(fewest) = preventions.iter().map(Vec::len).min() else { return Ok(()) };
            preventions
                .iter()
                .filter(|seen| seen.len() == fewest)
                .for_each(|seen| self.merge(seen));
        }
    }

    /// Merges all the groups in `seen`.
    fn merge(&mut self, seen: &Surroundings) {
        seen.windows(2).for_each(|pair| self.groups.join(pair[0].0 as usize, pair[1].0 as usize));
    }

    /// The cells of each group, with the groups in the reading order of their first cells.
    fn into_groups(mut self) -> Vec<CellStates> {
        let mut cells = Vec::from_iter(self.labels);
        cells.sort_unstable();
        let mut groups: Vec<CellStates> = Vec::new();
        let mut places = HashMap::default();
        for (cell, (state, label)) in cells {
            let place = *places.entry(self.groups.root(label as usize)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), CellStates::default);
            groups[place].set(cell, state);
        }
        groups
    }
}

/// Adds `weight` to the sum of the group with this `label`.
fn add_weight(seen: &mut Surroundings, label: u32, weight: i128) {
    match seen.binary_search_by_key(&label, |&(label, _)| label) {
        Ok(at) => seen[at].1 += weight,
        Err(at) => seen.insert(at, (label, weight)),
    }
}
