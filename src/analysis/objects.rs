//! A state as a list of periodic objects, and what that list predicts.

use std::rc::Rc;

use num_integer::gcd;

use super::orbit::Orbit;
use crate::error::Result;
use crate::model::cells::{CellSet, Word};
use crate::model::geometry::Cell;
use crate::simulation::{Simulation, Simulator};

/// Objects at one moment, from which their time is counted.
#[derive(Default)]
pub(super) struct Objects {
    /// That moment, in generations after the state that was decomposed.
    pub time: u64,
    /// Each distinct orbit, with the corners of the boxes of the objects that follow it.
    pub kinds: Vec<(Rc<Orbit>, Vec<Cell>)>,
    /// The groups that are not periodic when alone on the plane.
    pub unidentified: u64,
}

impl Objects {
    fn orbits(&self) -> impl Iterator<Item = &Orbit> {
        self.kinds.iter().map(|(orbit, _)| &**orbit)
    }

    /// The time until every object is in the same phase again. It saturates.
    pub fn period(&self) -> u64 {
        self.orbits()
            .fold(1, |all, orbit| (all / gcd(all, orbit.period)).saturating_mul(orbit.period))
    }

    /// How far the objects move in their period, if they all move together.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        let period = self.period().into();
        let mut moves = self.orbits().map(|orbit| orbit.moved_at(period));
        let first = moves.next().unwrap_or_default();
        moves.all(|moved| moved == first).then_some(first)
    }

    /// The population at `time`, which may be negative, if they never meet.
    pub fn population_at(&self, time: i128) -> u128 {
        let of_one = |orbit: &Orbit| orbit.populations[orbit.phase_at(time) as usize];
        self.kinds.iter().map(|(orbit, corners)| of_one(orbit) * corners.len() as u128).sum()
    }

    fn cells_at(&self, time: i128) -> Result<CellSet> {
        let mut cells = CellSet::new();
        for (orbit, corners) in &self.kinds {
            let words: Vec<Word> = orbit.cells_at(time)?.unordered_words().collect();
            let (dx, dy) = orbit.moved_at(time);
            orbit.simulator.budget.spend((corners.len() * words.len() / 2) as u64)?;
            for corner in corners.iter().map(|corner| corner.offset(dx, dy)) {
                for &Word { start, bits } in &words {
                    cells.insert_word(Word { start: start.offset(corner.x, corner.y), bits });
                }
            }
        }
        Ok(cells)
    }

    /// Whether the cells of `simulation` are what the objects are at `time`.
    pub fn predict(&self, time: i128, simulation: &Simulation) -> Result<bool> {
        Ok(self.population_at(time) == simulation.population()
            && simulation.flat_cells()? == self.cells_at(time)?)
    }

    /// Whether, run together for some `generations` from `time` on, each does as it would alone.
    pub fn keep_apart(&self, time: i128, generations: u64, simulator: &Simulator) -> Result<bool> {
        simulator.budget.spend(generations.saturating_mul(self.kinds.len() as u64) / 8)?;
        let mut trial = simulator.start(&self.cells_at(time)?.into())?;
        let mut agrees = true;
        // Most failures show at once, so the trial goes on in stretches that double.
        while agrees && trial.generation() < generations {
            let stretch = (trial.generation() + 64).min(generations - trial.generation());
            trial.advance_with(stretch, |generation, population| {
                agrees &= self.population_at(time + i128::from(generation)) == population;
            })?;
        }
        Ok(agrees && self.predict(time + i128::from(generations), &trial)?)
    }
}
