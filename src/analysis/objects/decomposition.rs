//! A pattern as a list of periodic objects. As long as the objects do not interact, the list
//! predicts the population and the cells of any generation, past or future, without running the
//! pattern.

use std::sync::Arc;

use num_integer::gcd;

use super::census::Census;
use super::names;
use super::orbit::Orbit;
use crate::HashMap;
use crate::analysis::findings::Object;
use crate::engine::World;
use crate::engine::simulation::{Simulation, Simulator};
use crate::model::cells::CellStates;
use crate::model::geometry::Cell;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The objects that some cells were cut into, as they are at one moment. The `time` parameter of
/// each method counts generations from that moment, and is negative for earlier ones.
#[derive(Default)]
pub(crate) struct Objects {
    /// The number of generations from the cells that were decomposed to the moment at which the
    /// objects are recorded.
    pub time: u64,
    /// Each distinct orbit, with the top-left corner of every object that follows it.
    pub by_orbit: Vec<(Arc<Orbit>, Vec<Cell>)>,
    /// The number of groups that were found not to be periodic when alone on the plane.
    pub unidentified: u64,
}

impl Objects {
    /// Adds an object that follows `orbit`, with the top-left corner of its box at `corner`. The
    /// caller keeps `indices` between calls: it maps each orbit's address to its index in
    /// `by_orbit`.
    #[inline]
    pub fn add(
        &mut self,
        orbit: &Arc<Orbit>,
        corner: Cell,
        indices: &mut HashMap<*const Orbit, usize>,
    ) {
        let index = *indices.entry(Arc::as_ptr(orbit)).or_insert(self.by_orbit.len());
        if index == self.by_orbit.len() {
            self.by_orbit.push((orbit.clone(), Vec::new()));
        }
        self.by_orbit[index].1.push(corner);
    }

    /// Counts the objects by apgcode, including the unidentified ones.
    pub fn census(&self) -> Result<Census> {
        let mut census = Census::default();
        census.add("", self.unidentified);
        for (orbit, corners) in &self.by_orbit {
            census.add(orbit.code()?, corners.len() as u64);
        }
        Ok(census)
    }

    /// Whether the total population repeats every `period` generations.
    pub fn has_population_period(&self, period: u64) -> bool {
        (0..self.period().into())
            .all(|time| self.population_at(time) == self.population_at(time + i128::from(period)))
    }

    /// The least and the greatest population over a period.
    pub fn population_range(&self, limits: &Limits) -> Result<(u128, u128)> {
        (0..self.period().into()).try_fold((u128::MAX, 0), |(least, most), time| {
            let population = self.population_at(time);
            limits.check_cancel().map(|()| (population.min(least), population.max(most)))
        })
    }

    /// Lists each object as it is at `time`, ordered by the row and then the column of its corner.
    pub fn list(&self, time: i128, world: &World) -> Result<Vec<Object>> {
        let mut list = Vec::new();
        for (orbit, corners) in &self.by_orbit {
            let apgcode = orbit.code()?;
            let bytes = (list.len() + corners.len()) * (apgcode.len() + size_of::<Object>());
            world.limits.check_copies("the list of objects", bytes as u128, 4)?;
            let (dx, dy) = orbit.moved_at(time);
            let offset =
                orbit.cells_at(time)?.bounds().map(|bounds| bounds.min).unwrap_or_default();
            let name = names::of(apgcode, &world.rule);
            list.extend(corners.iter().map(|corner| {
                let corner = corner.offset(dx, dy).offset(offset.x, offset.y);
                let wrapped = world.grid.cell_at(corner).filter(|_| world.grid.wraps_plainly());
                Object {
                    name,
                    apgcode: apgcode.to_owned(),
                    corner: wrapped.unwrap_or(corner),
                    displacement: orbit.displacement,
                    period: orbit.period,
                }
            }));
        }
        list.sort_by(|one, other| (one.corner, &one.apgcode).cmp(&(other.corner, &other.apgcode)));
        Ok(list)
    }

    fn orbits(&self) -> impl Iterator<Item = &Orbit> {
        self.by_orbit.iter().map(|(orbit, _)| &**orbit)
    }

    /// The number of generations until all the objects are in the same phases again: the least
    /// common multiple of their periods, or `u64::MAX` if that overflows.
    pub fn period(&self) -> u64 {
        self.orbits()
            .fold(1, |all, orbit| (all / gcd(all, orbit.period)).saturating_mul(orbit.period))
    }

    /// How far the objects move in their common period. `None` if their velocities differ.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        let period = self.period().into();
        let mut moves = self.orbits().map(|orbit| orbit.moved_at(period));
        let first = moves.next().unwrap_or_default();
        moves.all(|moved| moved == first).then_some(first)
    }

    /// The total population at `time`, supposing that the objects never interact.
    pub fn population_at(&self, time: i128) -> u128 {
        let of_one = |orbit: &Orbit| orbit.populations[orbit.phase_at(time) as usize];
        self.by_orbit.iter().map(|(orbit, corners)| of_one(orbit) * corners.len() as u128).sum()
    }

    /// All the cells at `time`, supposing that the objects never interact.
    pub fn cells_at(&self, time: i128) -> Result<CellStates> {
        let mut cells = CellStates::default();
        for (orbit, corners) in &self.by_orbit {
            let (phase, (dx, dy)) = (orbit.cells_at(time)?, orbit.moved_at(time));
            let words = phase.planes().flat_map(|plane| plane.unordered_words()).count();
            orbit.simulator.budget.spend((corners.len() * words / 2) as u64)?;
            for corner in corners.iter().map(|corner| corner.offset(dx, dy)) {
                orbit.simulator.world.limits.check_cancel()?;
                cells.paste(&phase, (corner.x, corner.y));
            }
        }
        Ok(cells)
    }

    /// Whether the present cells of `simulation` are exactly those of the objects at `time`.
    pub fn match_simulation(&self, time: i128, simulation: &Simulation) -> Result<bool> {
        Ok(self.population_at(time) == simulation.population()
            && *simulation.flat_cells()? == self.cells_at(time)?)
    }

    /// Whether the objects, run together for `generations` starting at `time`, each behave as they
    /// would alone. The population is compared in every generation, and the cells in the last.
    pub fn stay_independent(
        &self,
        time: i128,
        generations: u64,
        simulator: &Simulator,
    ) -> Result<bool> {
        simulator.budget.spend(generations.saturating_mul(self.by_orbit.len() as u64) / 8)?;
        let mut trial = simulator.start(&self.cells_at(time)?.into())?;
        let mut agrees = true;
        // Most failures show early, so the trial runs in stretches that double in length.
        while agrees && trial.generation() < generations {
            let stretch = (trial.generation() + 64).min(generations - trial.generation());
            trial.advance_with(stretch, |generation, population| {
                agrees &= self.population_at(time + i128::from(generation)) == population;
            })?;
        }
        Ok(agrees && self.match_simulation(time + i128::from(generations), &trial)?)
    }
}
