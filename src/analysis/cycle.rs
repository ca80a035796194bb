//! The cycle that a pattern on a bounded grid falls into, found exactly and in bounded memory.

use super::history::{History, first_generation};
use crate::error::Result;
use crate::model::pattern::LiveCells;
use crate::simulation::{Landmark, Recurrence, RecurrenceFinder, Simulator};

/// This long after the cap, the populations are asked whether a cycle is still possible.
const SECOND_THOUGHTS: u64 = 32;

pub(crate) struct Cycle {
    /// The first generation of the cycle.
    pub lifespan: u64,
    pub period: u64,
    /// How far it moves in a period, along a tube or a strip.
    pub displacement: (i64, i64),
    /// The cells at the lifespan.
    pub cells: LiveCells,
    /// The population of each generation of the cycle, or of the first [`Cycle::MOST_KEPT`].
    pub populations: Vec<u128>,
    pub population_range: (u128, u128),
}

impl Cycle {
    pub const MOST_KEPT: u64 = 1 << 22;

    /// The cycle, if its lifespan and period together are within `cap`. `record` is given the
    /// population of each generation from 0 to the cycle's end or the cap, and perhaps more.
    pub fn find(
        simulator: &Simulator,
        start: &LiveCells,
        cap: u64,
        record: impl FnMut(u64, u128),
    ) -> Result<Option<Self>> {
        let limits = &simulator.world.limits;
        let mut search = Search { simulator, history: History::within(limits), checkpoint: None };
        let Some(recurrence) = search.recurrence(start, cap, record)? else { return Ok(None) };
        let (lifespan, cells) = search.first_of_cycle(start, recurrence)?;
        let Recurrence { period, displacement } = recurrence;
        if lifespan.saturating_add(period) > cap {
            return Ok(None);
        }
        let kept = period.min(Self::MOST_KEPT) as usize;
        limits.check_memory("the cycle's populations", (kept * size_of::<u128>()) as u128)?;
        let first = cells.population();
        let mut cycle = Self {
            lifespan,
            period,
            displacement,
            cells,
            populations: Vec::with_capacity(kept),
            population_range: (first, first),
        };
        cycle.count(first);
        match search.history.between(lifespan + 1, lifespan + period) {
            Some(populations) => populations.iter().for_each(|&population| cycle.count(population)),
            None => simulator
                .start(&cycle.cells)?
                .advance_with(period - 1, |_, population| cycle.count(population))?,
        }
        Ok(Some(cycle))
    }

    fn count(&mut self, population: u128) {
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

struct Search<'a> {
    simulator: &'a Simulator,
    history: History,
    /// The last landmark that was given up, from which a replay can start.
    checkpoint: Option<Landmark>,
}

impl Search<'_> {
    /// Runs until the cells come back. A landmark is taken at the cap, and if that is on a cycle
    /// that counts, it comes back within as long again.
    fn recurrence(
        &mut self,
        start: &LiveCells,
        cap: u64,
        mut record: impl FnMut(u64, u128),
    ) -> Result<Option<Recurrence>> {
        let world = &self.simulator.world;
        let mut simulation = self.simulator.start(start)?;
        let mut finder = RecurrenceFinder::new(0, 24, cap);
        let second_thoughts = cap.saturating_add(SECOND_THOUGHTS);
        let horizon = cap.saturating_mul(2);
        let mut curve = Vec::with_capacity(256);
        curve.push(start.population());
        loop {
            let now = simulation.generation();
            for (generation, population) in (now + 1 - curve.len() as u64..).zip(curve.drain(..)) {
                record(generation, population);
                self.history.push(population);
            }
            if let Some(landmark) = finder.landmark()
                && let Some(recurrence) = landmark.recurrence(now, simulation.engine(), world)?
            {
                return Ok(Some(recurrence));
            }
            if now == horizon || now == second_thoughts && !self.history.may_repeat_since(cap) {
                return Ok(None);
            }
            if now == finder.next_landmark() {
                let cells = simulation.snapshot()?;
                self.checkpoint = finder.replace_landmark(now, Some(cells), &world.grid);
            }
            let stops = [finder.next_landmark(), second_thoughts, horizon];
            let stop = stops.into_iter().filter(|&stop| stop > now).min().unwrap_or(horizon);
            simulation.advance_until(
                finder.landmark().map_or(0, |landmark| landmark.cells.population()),
                stop - now,
                Some(&mut curve),
            )?;
        }
    }

    /// Two states a period apart are alike from the lifespan on, and not before. That is no earlier
    /// than their populations say, and nearly always just then.
    fn first_of_cycle(
        &mut self,
        start: &LiveCells,
        recurrence: Recurrence,
    ) -> Result<(u64, LiveCells)> {
        let Self { simulator, history, checkpoint } = self;
        let period = recurrence.period;
        let latest = history.now() - period;
        let earliest = history.after_last(latest, |generation, population| {
            history.at(generation + period) != Some(population)
        });
        let mut replay = match checkpoint.take().filter(|kept| kept.generation <= earliest) {
            Some(Landmark { generation, cells, .. }) => simulator.resume(&cells, generation)?,
            None => simulator.start(start)?,
        };
        replay.advance(earliest - replay.generation())?;
        first_generation(earliest..=latest, replay, |simulation| {
            let world = &simulator.world;
            let landmark = Landmark::new(0, simulation.snapshot()?, &world.grid);
            let mut later = simulation.clone();
            later.advance(period)?;
            Ok(landmark.recurrence(period, later.engine(), world)?.map(|_| landmark.cells))
        })
    }
}
