//! The cycle that a pattern on a finite grid falls into, found exactly and in bounded memory.

use super::first_generation;
use crate::engine::{SmallTorus, World};
use crate::error::Result;
use crate::model::cells::CellSet;
use crate::simulation::{CycleFinder, Simulation};

pub(crate) struct Cycle {
    /// The first generation of the cycle.
    pub lifespan: u64,
    pub period: u64,
    /// The cells at the lifespan.
    pub cells: CellSet,
    /// The population of each generation of the cycle, or of the first [`Cycle::MOST_KEPT`].
    pub populations: Vec<u128>,
    pub population_range: (u128, u128),
}

impl Cycle {
    pub const MOST_KEPT: u64 = 1 << 22;

    /// The cycle, if its lifespan and period together are within `cap`. `record` is given the
    /// population of each generation from 0 to the cycle's end or the cap, and perhaps more.
    pub fn find(
        mut simulation: Simulation,
        cap: u64,
        mut record: impl FnMut(u64, u128),
    ) -> Result<Option<Self>> {
        let start = simulation.flat_cells()?;
        // Once in the cycle, the landmark comes back within a period. One is taken at the cap.
        let (mut finder, limits) = (CycleFinder::new(0, 16), simulation.world().limits.clone());
        let period = loop {
            let now = simulation.generation();
            record(now, simulation.population());
            finder.settle_by(cap, now);
            if let Some(period) = finder.inspect(now, simulation.engine(), &limits) {
                break period;
            }
            if now >= cap.saturating_mul(2) {
                return Ok(None);
            }
            simulation.advance_some(1, None)?;
        };

        // Two states a period apart are equal from the lifespan on, and not before.
        let later = |cells: &CellSet, generations| simulation.future_of(cells, generations);
        let (lifespan, (cells, _)) = first_generation(
            (0, simulation.generation() - period),
            (start.clone(), later(&start, period)?),
            |(behind, ahead), generations| {
                Ok((later(behind, generations)?, later(ahead, generations)?))
            },
            |_, (behind, ahead)| Ok(behind == ahead),
        )?;
        if lifespan.saturating_add(period) > cap {
            return Ok(None);
        }
        let mut cycle = Self::starting(lifespan, period, cells);
        simulation
            .restarted(&cycle.cells.clone().into())?
            .advance_with(period - 1, |_, it| cycle.note(it))?;
        Ok(Some(cycle))
    }

    /// As [`Cycle::find`] but far faster, if the grid is a small torus and the answer comes soon.
    pub fn find_quickly(
        cells: &CellSet,
        world: &World,
        cap: u64,
        mut record: impl FnMut(u64, u128),
    ) -> Option<Option<Self>> {
        let mut torus = SmallTorus::new(cells, world)?;
        let lifespan = torus.run(world, cap);
        let (populations, end) = (torus.populations(), torus.populations().len() as u64 - 1);
        if lifespan.is_none() && end < cap {
            return None;
        }
        populations
            .iter()
            .zip(0..)
            .for_each(|(&population, generation)| record(generation, population));
        Some(lifespan.map(|lifespan| {
            let mut cycle = Self::starting(lifespan, end - lifespan, torus.cells(lifespan));
            populations[lifespan as usize + 1..end as usize].iter().for_each(|&it| cycle.note(it));
            cycle
        }))
    }

    fn starting(lifespan: u64, period: u64, cells: CellSet) -> Self {
        let first = cells.population();
        Self { lifespan, period, cells, populations: vec![first], population_range: (first, first) }
    }

    fn note(&mut self, population: u128) {
        let (least, most) = self.population_range;
        self.population_range = (least.min(population), most.max(population));
        if (self.populations.len() as u64) < Self::MOST_KEPT {
            self.populations.push(population);
        }
    }

    /// The shortest start of the populations that repeats to make them all.
    pub fn population_pattern(&self) -> &[u128] {
        let all = &self.populations[..];
        let repeats = |&length: &usize| {
            all.len().is_multiple_of(length) && all[length..] == all[..all.len() - length]
        };
        &all[..(1..all.len()).find(repeats).unwrap_or(all.len())]
    }
}
