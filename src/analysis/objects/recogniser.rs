//! The fast method of finding the objects in settled ash: cut it into [clusters](super::clusters),
//! and look each one up in a cache.
//!
//! The first time that a shape of cluster is seen, it is taken apart on its own by the general
//! method, the [`Decomposer`]. So the objects that are recognised are the ones that the general
//! method would have found.

use std::sync::Arc;

use super::clusters::Clusters;
use super::decomposer::{Decomposer, SECOND_WINDOW};
use super::decomposition::Objects;
use super::orbit::Orbit;
use crate::HashMap;
use crate::engine::simulation::{Simulation, Simulator};
use crate::model::cells::{CellSet, CellStates, Word, planes_for};
use crate::model::geometry::Cell;
use crate::support::error::Result;

/// The longest period of ash that is recognised, in generations. Finding the envelope of a longer
/// period costs more than the cache saves.
pub(crate) const LONGEST_PERIOD: u64 = 60;

/// The number of cached shapes at which the cache is emptied. That number take about 16 MB.
const MOST_SHAPES: usize = 1 << 13;

/// The objects in a cluster, each as its orbit and its corner relative to the cluster's. `None` if
/// the cluster is anything but independent periodic objects.
pub(crate) type Contents = Option<Vec<(Arc<Orbit>, Cell)>>;

/// Finds the objects in ash under one rule, and caches the contents of each shape of cluster.
pub(crate) struct Recogniser {
    /// Runs a single cluster alone on the plane.
    isolated: Simulator,
    decomposer: Decomposer,
    /// The number of bit planes that the rule's states take.
    planes: usize,
    /// The contents of each cluster seen so far, keyed by its rows as bitmaps.
    known: HashMap<Vec<u64>, Contents>,
}

/// Cells that seem to have settled, with the area that they cover over one period.
pub(crate) struct Ash {
    /// The cells in the first generation of the period.
    pub cells: CellStates,
    /// Every cell that is occupied in some generation of the period.
    envelope: CellSet,
    /// The number of generations that the envelope covers.
    period: u64,
}

impl Ash {
    /// Records the present cells of `simulation`, and their envelope over `period` generations.
    /// This advances the simulation by `period - 1` generations.
    pub fn watch(simulation: &mut Simulation, period: u64) -> Result<Self> {
        let cells = simulation.owned_cells()?;
        simulation.world().limits.check_copies(
            "the ash",
            cells.population() * Clusters::BYTES_PER_CELL,
            2,
        )?;
        let mut envelope = cells.occupied.clone();
        for _ in 1..period {
            simulation.advance(1)?;
            envelope = envelope.joined(simulation.owned_cells()?.occupied);
        }
        Ok(Self { cells, envelope, period })
    }
}

impl Recogniser {
    pub fn new(simulator: &Simulator) -> Self {
        let isolated = simulator.in_isolation();
        let planes = planes_for((isolated.world.rule.states() - 1) as u8);
        Self { decomposer: Decomposer::new(&isolated), isolated, planes, known: HashMap::default() }
    }

    /// Returns the objects that are recognised in `ash`, and the cells that are left over.
    ///
    /// The stationary objects do not interact with each other, nor with the leftover cells while
    /// those stay within the envelope. The spaceships may still collide with anything, so the
    /// caller must check them.
    pub fn recognise(&mut self, ash: &Ash, simulator: &Simulator) -> Result<(Objects, CellStates)> {
        simulator.budget.spend(ash.envelope.population() as u64 / 2)?;
        let world = &simulator.world;
        let (extent, range) = (world.grid.extent(), world.rule.range());
        let is_near_end = |bounds| extent.clearance(bounds) < 64 * range as u64;
        if world.grid.is_plane() && ash.envelope.bounds().is_some_and(is_near_end) {
            return Ok((Objects::default(), ash.cells.clone()));
        }
        let mut objects = Objects::default();
        let mut indices = HashMap::default();
        let mut rest = CellStates::default();
        let mut rows = Vec::new();
        for mut cluster in Clusters::of(&ash.envelope, range).iter() {
            world.limits.check_cancel()?;
            // A cluster that is twice the range clear of the grid's edges has no neighbour in common
            // with anything on the other side, so the edges cannot affect it.
            let is_inside = extent.clearance(cluster.bounds) >= 2 * range as u64;
            cluster.bounds.min = world.anchor(cluster.bounds.min);
            let is_drawn = is_inside && cluster.draw(&ash.cells, self.planes, &mut rows).is_some();
            let is_ship_or_in_envelope = |(orbit, _): &(Arc<Orbit>, Cell)| {
                orbit.displacement != (0, 0) || ash.period.is_multiple_of(orbit.period)
            };
            let contents = if is_drawn { self.contents_of(&rows)?.as_ref() } else { None };
            let Some(contents) =
                contents.filter(|contents| contents.iter().all(is_ship_or_in_envelope))
            else {
                cluster.cells(&ash.cells).for_each(|(cell, state)| rest.set(cell, state));
                continue;
            };
            for (orbit, corner) in contents {
                objects.add(
                    orbit,
                    corner.offset(cluster.bounds.min.x, cluster.bounds.min.y),
                    &mut indices,
                );
            }
        }
        Ok((objects, rest))
    }

    /// The contents of the cluster whose bitmap is `rows`, from the cache if it has been seen
    /// before.
    fn contents_of(&mut self, rows: &[u64]) -> Result<&Contents> {
        if !self.known.contains_key(rows) {
            if self.known.len() >= MOST_SHAPES {
                *self = Self::new(&self.isolated);
            }
            let plane = |rows: &[u64]| {
                let word = |(&bits, y)| Word { start: Cell::new(0, y), bits };
                CellSet::from_words(rows.iter().zip(0..).map(word))
            };
            let planes = rows.chunks(rows.len() / self.planes).map(plane).collect();
            let contents = self.decompose_cluster(&CellStates::from_planes(planes))?;
            self.known.insert(rows.to_vec(), contents);
        }
        Ok(&self.known[rows])
    }

    /// Finds the contents of a new cluster. The decomposer gives the objects as they are some
    /// generations later, so they are run backwards, and must then add up to the cluster itself.
    pub fn decompose_cluster(&mut self, cluster: &CellStates) -> Result<Contents> {
        let Self { isolated, decomposer, .. } = self;
        let first_groups = decomposer.first_groups(cluster)?;
        let stay_independent = |objects: &Objects| {
            let start = -i128::from(objects.time);
            Ok(objects.period() <= LONGEST_PERIOD
                && objects.stay_independent(start, objects.time + objects.period(), isolated)?)
        };
        let Ok(objects) =
            decomposer.decompose(cluster, &first_groups, SECOND_WINDOW, stay_independent)?
        else {
            return Ok(None);
        };
        let start = -i128::from(objects.time);
        if objects.cells_at(start)? != *cluster {
            return Ok(None);
        }
        let mut contents = Vec::new();
        for (orbit, corners) in &objects.by_orbit {
            let (shape, anchor) = isolated.world.at_origin(&orbit.cells_at(start)?);
            let (dx, dy) = orbit.moved_at(start);
            let offset = anchor.offset(dx, dy);
            let Some(orbit) = decomposer.orbit_of(shape, orbit.period)? else {
                return Ok(None);
            };
            contents.extend(
                corners.iter().map(|corner| (orbit.clone(), corner.offset(offset.x, offset.y))),
            );
        }
        Ok(Some(contents))
    }
}
