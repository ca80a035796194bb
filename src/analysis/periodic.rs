//! What one period of a still life, an oscillator or a spaceship shows: its heat, its rotor and its
//! apgcode.
//!
//! The *rotor* of an oscillator is the cells that change, and its *stator* is the cells that are
//! always there in the same state.

use std::collections::BTreeMap;

use super::objects::orbit::Orbit;
use super::objects::unfolding::unfolded;
use crate::engine::simulation::{Simulation, Simulator};
use crate::model::cells::{CellSet, CellStates, Operation};
use crate::model::pattern::LiveCells;
use crate::support::error::Result;

/// A pattern that is known to be periodic from the start.
pub(super) struct Periodic<'a> {
    pub simulator: &'a Simulator,
    /// The first phase.
    pub cells: &'a LiveCells,
    pub period: u64,
    /// How far the pattern moves in one period, as (dx, dy).
    pub displacement: (i64, i64),
}

/// How much of a periodic pattern changes.
#[derive(Clone, Copy)]
pub(super) struct Activity {
    /// The mean number of births and deaths in a generation.
    pub heat: f64,
    /// The numbers of cells in the rotor and in the stator. `None` if the pattern moves or is empty.
    pub rotor_and_stator: Option<(u128, u128)>,
}

impl Activity {
    /// `amount` divided by the number of cells in the rotor and the stator together.
    pub fn per_cell(&self, amount: f64) -> Option<f64> {
        self.rotor_and_stator.map(|(rotor, stator)| amount / (rotor + stator) as f64)
    }

    pub fn volatility(&self) -> Option<f64> {
        self.per_cell(self.rotor_and_stator?.0 as f64)
    }
}

impl Periodic<'_> {
    pub fn activity(&self) -> Result<Activity> {
        let limits = &self.simulator.world.limits;
        let (first, is_stationary) = (self.cells.flat(limits)?, self.displacement == (0, 0));
        let mut simulation = self.simulator.start(self.cells)?;
        let (mut changed, mut rotor) = (0, CellSet::new());
        for _ in 0..self.period {
            simulation.advance(1)?;
            changed += simulation.changes()?.map_or(0, |changes| changes.births + changes.deaths);
            if is_stationary {
                rotor = self.with_differences(rotor, &simulation, &first)?;
            }
        }
        let counts = (rotor.population(), first.occupied.count_outside(&rotor).into());
        Ok(Activity {
            heat: changed as f64 / self.period as f64,
            rotor_and_stator: Some(counts).filter(|&counts| is_stationary && counts != (0, 0)),
        })
    }

    /// Each period that a cell of an oscillator has, in order, with the cells that have it.
    ///
    /// A cell's period divides the full one. For each power of a prime that divides that, the cell's period
    /// has one more factor of the prime if the cell does not repeat in the full period divided by the power.
    pub fn cells_by_period(&self) -> Result<Vec<(u64, CellSet)>> {
        let mut groups = vec![(1, self.cells.flat(&self.simulator.world.limits)?.occupied.clone())];
        for prime in prime_factors(self.period) {
            let mut shift = self.period;
            while shift.is_multiple_of(prime) {
                shift /= prime;
                let mut differing = self.cells_that_differ_after(shift)?;
                for (period, cells) in std::mem::take(&mut groups) {
                    let longer = cells.clone().combined(Operation::Intersection, &differing);
                    differing = differing.combined(Operation::Difference, &longer);
                    groups.extend([
                        (period, cells.combined(Operation::Difference, &longer)),
                        (period * prime, longer),
                    ]);
                }
                // What is left is dead in the first phase, and has not been seen to change until now.
                groups.push((prime, differing));
                groups.retain(|(_, cells)| !cells.is_empty());
            }
        }
        let mut by_period = BTreeMap::<u64, CellSet>::new();
        for (period, cells) in groups {
            let all = by_period.entry(period).or_default();
            *all = std::mem::take(all).joined(cells);
        }
        Ok(by_period.into_iter().collect())
    }

    /// The cells that at some time differ from what they are `shift` generations later.
    fn cells_that_differ_after(&self, shift: u64) -> Result<CellSet> {
        let mut now = self.simulator.start(self.cells)?;
        let (mut later, mut differing) = (now.clone(), CellSet::new());
        later.advance(shift)?;
        for _ in 0..self.period {
            differing = self.with_differences(differing, &now, &*later.flat_cells()?)?;
            now.advance(1)?;
            later.advance(1)?;
        }
        Ok(differing)
    }

    /// The number of an oscillator's cells whose own period is the full period, if that is above 1.
    pub fn cells_with_full_period(&self) -> Result<u128> {
        let longest = self
            .cells_by_period()?
            .pop()
            .filter(|&(period, _)| period == self.period && period > 1);
        Ok(longest.map_or(0, |(_, cells)| cells.population()))
    }

    /// Adds to `places` those at which `simulation` now differs from `other`.
    fn with_differences(
        &self,
        places: CellSet,
        simulation: &Simulation,
        other: &CellStates,
    ) -> Result<CellSet> {
        let places = places.joined(simulation.flat_cells()?.differences(other));
        let limits = &self.simulator.world.limits;
        limits.check_copies("the oscillator's envelope", places.bytes(), 3).map(|()| places)
    }

    /// The apgcode. There is none unless the pattern has the same period and displacement on the
    /// plane as on its own grid.
    pub fn apgcode(&self) -> Result<Option<String>> {
        let world = &self.simulator.world;
        if world.rule.has_b0() {
            return Ok(None);
        }
        let (shape, _) = world.at_origin(&unfolded(&*self.cells.flat(&world.limits)?, &world.grid));
        Orbit::find(shape, &self.simulator.in_isolation(), self.period, &world.grid)?
            .filter(|orbit| (orbit.period, orbit.displacement) == (self.period, self.displacement))
            .map(|orbit| orbit.code().map(str::to_owned))
            .transpose()
    }
}

/// The distinct primes that divide `number`.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut primes, mut candidate) = (Vec::new(), 2);
    while number > 1 {
        if number.is_multiple_of(candidate) {
            primes.push(candidate);
            number /= candidate;
        } else {
            candidate += 1;
        }
    }
    primes.dedup();
    primes
}
