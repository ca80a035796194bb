//! The general method of cutting cells into periodic objects.
//!
//! The cells are watched for a *window* of some generations, and [separated](super::separation)
//! into groups that did not interact. Each group is then run alone to see whether it is periodic.
//! If one is not, its parts may interact too seldom for the window to have shown it, so a longer
//! window is tried.

use std::sync::Arc;

use super::clusters::Clusters;
use super::decomposition::Objects;
use super::orbit::Orbit;
use super::separation::separate;
use super::unfolding::unfolded;
use crate::HashMap;
use crate::engine::simulation::Simulator;
use crate::model::cells::CellStates;
use crate::model::geometry::Cell;
use crate::support::error::Result;

/// The most neighbours that are visited in separating cells over one window, since that is slow.
/// Under a 3x3 rule, windows up to [`SECOND_WINDOW`] are tried whatever the population.
const MOST_LABELLING: u128 = 9 << 22;
/// The first window that is tried, in generations. It is enough for still lifes, period 2
/// oscillators and the common spaceships.
pub(crate) const FIRST_WINDOW: u64 = 4;
/// The second window that is tried, in generations. Each later one is four times as long.
pub(crate) const SECOND_WINDOW: u64 = 32;

/// What some cells became while they were watched, cut into groups that did not interact.
pub(crate) struct Groups {
    groups: Vec<CellStates>,
    /// The number of generations from the cells that were given to these groups.
    time: u64,
}

/// A group of cells, with its orbit if the group is periodic when it is alone.
pub(crate) struct Part {
    pub cells: CellStates,
    pub orbit: Option<Arc<Orbit>>,
}

/// Cuts cells into objects, and caches the orbit of each periodic shape that it meets.
pub(crate) struct Decomposer {
    /// Runs cells on the pattern's own grid.
    simulator: Simulator,
    /// Runs a single group alone on the plane.
    isolated: Simulator,
    /// The orbits found so far, keyed by the cells of their first phase in reading order.
    orbits: HashMap<Vec<(Cell, u8)>, Arc<Orbit>>,
    /// The memory that `orbits` takes.
    bytes: u128,
}

impl Decomposer {
    pub fn new(simulator: &Simulator) -> Self {
        Self {
            simulator: simulator.clone(),
            isolated: simulator.in_isolation(),
            orbits: HashMap::default(),
            bytes: 0,
        }
    }

    /// Whether separating `cells` over `window` generations takes no longer than is allowed.
    pub fn can_watch(&self, cells: &CellStates, window: u64) -> bool {
        let side = 2 * self.simulator.world.rule.range() as u128 + 1;
        side == 3 && window <= SECOND_WINDOW
            || u128::from(window) * cells.population() <= MOST_LABELLING / side.pow(2)
    }

    /// Runs `cells` through a warm-up and then `window` generations, and returns the groups that
    /// they have become. If that would take too long, the groups are the cells' present clusters.
    fn groups_after(&self, cells: &CellStates, window: u64) -> Result<Groups> {
        let world = &self.simulator.world;
        if !self.can_watch(cells, window) {
            world.limits.check_memory("the ash", cells.population() * Clusters::BYTES_PER_CELL)?;
            let clusters = Clusters::of(&cells.occupied, world.rule.range());
            let groups = clusters.iter().map(|cluster| cluster.cells(cells).collect()).collect();
            return Ok(Groups { groups, time: 0 });
        }
        // The warm-up also outlasts the cells that are dying at the start. It is always even.
        let dying = if world.rule.ages() { u64::from(world.rule.states()) / 2 * 2 } else { 0 };
        let warm_up = (window / 2).max(FIRST_WINDOW) + dying;
        Ok(Groups {
            groups: separate(cells, &self.simulator, warm_up, window)?,
            time: warm_up + window,
        })
    }

    /// The groups that `cells` become over [`FIRST_WINDOW`]. The caller keeps them, so that
    /// [`Self::decompose`] and [`Self::decompose_coarsely`] can share them.
    pub fn first_groups(&self, cells: &CellStates) -> Result<Groups> {
        self.groups_after(cells, FIRST_WINDOW)
    }

    /// Watches `cells` for `window` generations after a warm-up. Returns the number of generations
    /// that passed in all, and the groups, each with its orbit if its period is at most `window`.
    pub fn parts(&mut self, cells: &CellStates, window: u64) -> Result<(u64, Vec<Part>)> {
        let Groups { groups, time } = self.groups_after(cells, window)?;
        let part = |cells: CellStates| {
            let (shape, _) = self.simulator.world.at_origin(&cells);
            Ok(Part { orbit: self.orbit_of(shape, window)?, cells })
        };
        Ok((time, groups.into_iter().map(part).collect::<Result<_>>()?))
    }

    /// Watches `cells` over longer and longer windows, up to about `longest` generations, until
    /// every group is periodic and `accept` returns true for the objects. `first_groups` must come
    /// from [`Self::first_groups`] for the same cells.
    ///
    /// The inner result is `Ok` with the accepted objects, or `Err` with those of the last attempt.
    pub fn decompose(
        &mut self,
        cells: &CellStates,
        first_groups: &Groups,
        longest: u64,
        mut accept: impl FnMut(&Objects) -> Result<bool>,
    ) -> Result<Result<Objects, Objects>> {
        let mut window = FIRST_WINDOW;
        loop {
            let affordable = window == FIRST_WINDOW || self.can_watch(cells, window);
            let is_last = !affordable || window >= longest;
            let groups = match window {
                FIRST_WINDOW => first_groups,
                _ if affordable => &self.groups_after(cells, window)?,
                _ => &Groups { groups: vec![cells.clone()], time: 0 },
            };
            let objects = self.identify(groups, if is_last { longest } else { window }, is_last)?;
            if objects.unidentified == 0 && accept(&objects)? {
                return Ok(Ok(objects));
            }
            if is_last {
                return Ok(Err(objects));
            }
            window = window.saturating_mul(4).max(SECOND_WINDOW).min(longest);
        }
    }

    /// A last resort for parts that depend on each other from afar, as a gun and the eater of its
    /// stream do. All the groups that are back in place after `period` generations are taken as one
    /// object. Returns `None` unless that object and each other group is periodic.
    pub fn decompose_coarsely(
        &mut self,
        cells: &CellStates,
        Groups { groups, time }: Groups,
        period: u64,
    ) -> Result<Option<Objects>> {
        let later = self.simulator.future(cells.clone(), time + period)?;
        let (staying, mut groups): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.is_part_of(&later, (0, 0)));
        let mut core = CellStates::default();
        staying.iter().for_each(|group| core.paste(group, (0, 0)));
        groups.extend(Some(core).filter(|core| !core.is_empty()));
        let objects = self.identify(&Groups { groups, time }, period, false)?;
        Ok(Some(objects).filter(|objects| objects.unidentified == 0))
    }

    /// Finds the orbit of each group, with a period of at most `longest`. It stops at the first
    /// group that has none, unless `count_failures` is set and the grid is finite: then it counts
    /// every such group as unidentified.
    fn identify(
        &mut self,
        Groups { groups, time }: &Groups,
        longest: u64,
        count_failures: bool,
    ) -> Result<Objects> {
        let mut objects = Objects { time: *time, ..Objects::default() };
        let mut indices = HashMap::default();
        for group in groups {
            let world = &self.simulator.world;
            let (shape, corner) = world.at_origin(&unfolded(group, &world.grid));
            let Some(orbit) = self.orbit_of(shape, longest)? else {
                objects.unidentified += 1;
                if count_failures && self.simulator.world.grid.is_finite() {
                    continue;
                } else {
                    break;
                }
            };
            objects.add(&orbit, corner, &mut indices);
        }
        Ok(objects)
    }

    /// The orbit of `shape`, or `None` if it does not recur within `longest` generations. The
    /// shape must be [at the origin](crate::engine::World::at_origin).
    pub fn orbit_of(&mut self, shape: CellStates, longest: u64) -> Result<Option<Arc<Orbit>>> {
        self.simulator.world.limits.check_cancel()?;
        let key = Vec::from_iter(shape.iter());
        self.simulator.budget.spend(4 + key.len() as u64 / 4)?;
        if let Some(known) = self.orbits.get(&key) {
            return Ok(Some(known.clone()).filter(|orbit| orbit.period <= longest));
        }
        let home = &self.simulator.world.grid;
        let Some(orbit) = Orbit::find(shape, &self.isolated, longest, home)? else {
            return Ok(None);
        };
        self.bytes += orbit.bytes() + 2 * size_of_val(&key[..]) as u128;
        self.simulator.world.limits.check_memory("the list of objects", self.bytes)?;
        Ok(Some(self.orbits.entry(key).or_insert(Arc::new(orbit)).clone()))
    }
}
