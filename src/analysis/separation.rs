//! Cutting cells into groups that have nothing to do with each other.
//!
//! Each live cell carries a label, which its descendants inherit. Labels merge where cells touch,
//! where they share in a birth, and where one group alone would give birth but another prevents
//! it. Mere nearness merges nothing. So a pulsar and a spaceship with its spark stay whole, while a
//! traffic light is four blinkers and a bi-block is two blocks.
//!
//! Whether a group would give birth alone depends on what has been merged into it. So those cells,
//! the *standoffs*, are collected over a whole period and then all judged at once, in rounds. No
//! cell and no phase comes first, and the groups are the same however the pattern lies.

use crate::error::Result;
use crate::model::cells::CellSet;
use crate::model::geometry::{Cell, NEIGHBOURHOOD, Rect};
use crate::model::rule::{CENTRE, Neighbourhood};
use crate::simulation::Simulator;
use crate::{HashMap, HashSet};

/// The most that one live cell takes: its entries in the tables of two generations and their
/// neighbours, its standoffs, and a group of its own.
const BYTES_PER_CELL: u128 = 512;

/// What labelling one live cell for a generation costs, in steps of a tile.
const WORK_PER_CELL: u64 = 2;

type Labels = HashMap<Cell, u32>;

/// The label of each place of a neighbourhood, in reading order.
type Surroundings = [Option<u32>; 9];

/// The groups that `cells` have become after `warm_up` and then `watched` generations. In the
/// warm-up, sparks that came with no parent's label die out.
pub(super) fn separate(
    cells: &CellSet,
    simulator: &Simulator,
    warm_up: u64,
    watched: u64,
) -> Result<Vec<CellSet>> {
    let world = &simulator.world;
    world.limits.check_memory("separating objects", cells.population() * BYTES_PER_CELL / 4)?;
    let mut cells: Vec<Cell> = cells.iter().collect();
    let gap = if world.grid.is_plane() { 2 * (warm_up + watched) } else { u64::MAX };
    let mut groups = Vec::new();
    for island in islands(&mut cells, gap) {
        groups.extend(separate_island(island, simulator, warm_up, watched)?);
    }
    Ok(groups)
}

/// Cuts cells, which are in reading order, at empty rows and then columns that are over `gap` wide.
/// The parts cannot reach each other in time, and their tables are small enough for the cache.
fn islands(cells: &mut [Cell], gap: u64) -> impl Iterator<Item = &mut [Cell]> {
    cells.chunk_by_mut(move |a, b| a.y.abs_diff(b.y) <= gap).flat_map(move |band| {
        band.sort_by_key(|cell| cell.x);
        band.chunk_by_mut(move |a, b| a.x.abs_diff(b.x) <= gap)
    })
}

fn separate_island(
    cells: &[Cell],
    simulator: &Simulator,
    warm_up: u64,
    watched: u64,
) -> Result<Vec<CellSet>> {
    let world = &simulator.world;
    let check_room =
        |cells: u128| world.limits.check_memory("separating objects", cells * BYTES_PER_CELL);
    check_room(cells.len() as u128)?;
    let mut labelling = Labelling {
        simulator,
        touching: world.rule.neighbours() | CENTRE,
        labels: cells.iter().copied().zip(0..).collect(),
        groups: DisjointSets::new(cells.len()),
        standoffs: HashSet::default(),
    };
    for generation in 0..warm_up + watched {
        world.limits.check_cancel()?;
        check_room((labelling.labels.len() + labelling.standoffs.len() / 2) as u128)?;
        simulator.budget.spend(labelling.labels.len() as u64 * WORK_PER_CELL)?;
        if generation <= warm_up {
            labelling.standoffs.clear();
        }
        labelling.step();
    }
    labelling.resolve_standoffs()?;
    Ok(labelling.into_groups())
}

struct Labelling<'a> {
    simulator: &'a Simulator,
    touching: Neighbourhood,
    labels: Labels,
    groups: DisjointSets,
    /// What each cell saw that stayed dead between several groups.
    standoffs: HashSet<Surroundings>,
}

impl Labelling<'_> {
    fn step(&mut self) {
        let world = &self.simulator.world;
        // Nearly every cell sees one group only, and needs no more than its neighbourhood and that
        // label.
        let mut seen: HashMap<Cell, (Neighbourhood, Option<u32>)> = HashMap::default();
        seen.reserve(5 * self.labels.len());
        let extent = world.grid.extent();
        for (&cell, &label) in &self.labels {
            let label = self.groups.root(label as usize) as u32;
            let is_inland = extent.clearance(Rect { min: cell, max: cell }) > 0;
            for (place, step) in NEIGHBOURHOOD.into_iter().enumerate() {
                let watcher = if is_inland {
                    Some(cell.offset(step.0, step.1))
                } else {
                    world.grid.neighbour(cell, step)
                };
                let Some(watcher) = watcher else { continue };
                let (cells, only) = seen.entry(watcher).or_insert((0, Some(label)));
                *cells |= 1 << place;
                *only = only.filter(|&only| only == label && is_inland);
            }
        }
        let mut next = Labels::default();
        next.reserve(self.labels.len());
        for (cell, (cells, only)) in seen {
            let label = match only {
                Some(label) => world.rule.lives(cells).then_some(label),
                None => self.arbitrate(cell),
            };
            next.extend(label.map(|label| (cell, label)));
        }
        self.labels = next;
    }

    /// For a cell that may see several groups: merges them if it is or will be alive, and gives
    /// its label if it will.
    fn arbitrate(&mut self, cell: Cell) -> Option<u32> {
        let world = &self.simulator.world;
        let seen: Surroundings = std::array::from_fn(|place| {
            let neighbour = world.grid.neighbour(cell, NEIGHBOURHOOD[place]);
            let label =
                self.labels.get(&neighbour.filter(|_| self.touching & 256 >> place != 0)?)?;
            Some(self.groups.root(*label as usize) as u32)
        });
        let cells = cells_of(seen, |_| true);
        let lives = world.rule.lives(cells);
        let first = seen.into_iter().flatten().next()?;
        if lives || cells & CENTRE != 0 {
            self.merge(seen);
        } else if cells != cells_of(seen, |label| label == first) {
            self.standoffs.insert(seen);
        }
        lives.then_some(first)
    }

    /// Two groups at a standoff must merge if either would breed alone. Of more, it may be enough
    /// that some merge elsewhere, so each round takes only the standoffs with the fewest.
    fn resolve_standoffs(&mut self) -> Result<()> {
        let rule = &self.simulator.world.rule;
        loop {
            self.simulator.budget.spend(self.standoffs.len() as u64)?;
            let mut preventions = Vec::new();
            for seen in &self.standoffs {
                let seen = seen.map(|label| Some(self.groups.root(label? as usize) as u32));
                let firsts = (0..9).filter(|&place| !seen[..place].contains(&seen[place]));
                let groups = firsts.filter_map(|place| seen[place]);
                let breeds_alone = |group| rule.lives(cells_of(seen, |label| label == group));
                if groups.clone().any(breeds_alone) {
                    preventions.push((groups.count(), seen));
                }
            }
            let Some(fewest) = preventions.iter().map(|&(count, _)| count).min() else {
                return Ok(());
            };
            preventions
                .into_iter()
                .filter(|&(count, _)| count == fewest)
                .for_each(|(_, seen)| self.merge(seen));
        }
    }

    fn merge(&mut self, seen: Surroundings) {
        let labels = seen.into_iter().flatten().map(|label| label as usize);
        labels.clone().zip(labels.skip(1)).for_each(|(one, other)| self.groups.join(one, other));
    }

    fn into_groups(mut self) -> Vec<CellSet> {
        let mut cells: Vec<(Cell, u32)> = self.labels.into_iter().collect();
        cells.sort_unstable();
        let mut groups: Vec<CellSet> = Vec::new();
        let mut places = HashMap::default();
        for (cell, label) in cells {
            let place = *places.entry(self.groups.root(label as usize)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), CellSet::new);
            groups[place].insert(cell);
        }
        groups
    }
}

fn cells_of(seen: Surroundings, is_wanted: impl Fn(u32) -> bool) -> Neighbourhood {
    seen.into_iter().fold(0, |cells, label| cells << 1 | u16::from(label.is_some_and(&is_wanted)))
}

/// Disjoint sets of numbers: each points to another of its set, and the root to itself.
pub(super) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }
}
