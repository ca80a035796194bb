//! Finds the cycle that a pattern falls into as a whole, exactly and in bounded memory.
//!
//! The search has two passes. The first runs the pattern until it equals a *landmark*, which is a
//! saved copy of an earlier generation, and so learns the period. The second replays the pattern to
//! find the first generation of the cycle.

use super::history::{History, first_generation};
use crate::engine::simulation::{Landmark, Recurrence, RecurrenceFinder, Simulator};
use crate::model::pattern::LiveCells;
use crate::support::error::Result;

/// The number of generations after the cap at which the search gives up, if the populations show
/// that no cycle was completed by the cap. Otherwise it goes on to twice the cap.
const EARLY_EXIT_DELAY: u64 = 32;

/// The generations that a pattern ends up repeating for ever.
pub(crate) struct Cycle {
    /// The first generation of the cycle.
    pub lifespan: u64,
    pub period: u64,
    /// How far the cells move in one period, as (dx, dy). They can move only along an infinite side
    /// of the grid.
    pub displacement: (i64, i64),
    /// The cells in the first generation of the cycle.
    pub cells: LiveCells,
    /// The population of each generation of the cycle, cut short at [`Cycle::MOST_KEPT`] of them.
    pub populations: Vec<u128>,
    /// The least and the greatest population over the whole cycle.
    pub population_range: (u128, u128),
}

impl Cycle {
    /// The greatest length of [`Self::populations`].
    pub const MOST_KEPT: u64 = 1 << 22;

    /// Finds the cycle that `start` falls into. Returns `None` unless its lifespan plus its period
    /// is at most `cap` generations.
    ///
    /// `record` is called with each generation and its population, from generation 0 to the end of
    /// the cycle or the cap, and perhaps beyond.
    pub fn find(
        simulator: &Simulator,
        start: &LiveCells,
        cap: u64,
        record: impl FnMut(u64, u128),
    ) -> Result<Option<Self>> {
        if simulator.world.draws.is_some() {
            return Self::find_frozen(simulator, start, cap, record);
        }
        let limits = &simulator.world.limits;
        let mut search =
            CycleSearch { simulator, history: History::within(limits), checkpoint: None };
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
        cycle.add_population(first);
        match search.history.between(lifespan + 1, lifespan + period) {
            Some(populations) => {
                populations.iter().for_each(|&population| cycle.add_population(population))
            }
            None => simulator
                .start(&cycle.cells)?
                .advance_with(period - 1, |_, population| cycle.add_population(population))?,
        }
        Ok(Some(cycle))
    }

    /// As [`Self::find`], for a run that is left to chance. A repeat then proves nothing, so the only
    /// cycle is a generation in which no cell can change.
    fn find_frozen(
        simulator: &Simulator,
        start: &LiveCells,
        cap: u64,
        mut record: impl FnMut(u64, u128),
    ) -> Result<Option<Self>> {
        let (mut simulation, mut curve) = (simulator.start(start)?, Vec::new());
        record(0, start.population());
        while simulation.generation() < cap {
            let before = simulation.generation();
            simulation.advance_some(cap - before, Some(&mut curve))?;
            (before + 1..).zip(curve.drain(..)).for_each(|(at, population)| record(at, population));
            if simulation.engine().is_frozen() {
                let population = simulation.population();
                return Ok(Some(Self {
                    lifespan: simulation.generation() - 1,
                    period: 1,
                    displacement: (0, 0),
                    cells: simulation.snapshot()?,
                    populations: vec![population],
                    population_range: (population, population),
                }));
            }
        }
        Ok(None)
    }

    /// Takes note of the population of the cycle's next generation.
    fn add_population(&mut self, population: u128) {
        let (least, most) = self.population_range;
        self.population_range = (least.min(population), most.max(population));
        if (self.populations.len() as u64) < Self::MOST_KEPT {
            self.populations.push(population);
        }
    }

    /// The populations over one period of the population itself, which may be shorter than the
    /// cycle. For a blinker, whose period is 2, this is `[3]`.
    pub fn population_pattern(&self) -> &[u128] {
        let all = &self.populations[..];
        let repeats = |&length: &usize| {
            all.len().is_multiple_of(length) && all[length..] == all[..all.len() - length]
        };
        &all[..(1..all.len()).find(repeats).unwrap_or(all.len())]
    }
}

/// What the two passes of [`Cycle::find`] share.
struct CycleSearch<'a> {
    simulator: &'a Simulator,
    history: History,
    /// The landmark before the current one. The replay starts from it if it is early enough, and
    /// otherwise from generation 0.
    checkpoint: Option<Landmark>,
}

impl CycleSearch<'_> {
    /// Runs `start` until its cells repeat, and returns the period and displacement. Returns `None`
    /// once it is certain that no cycle is completed within `cap`.
    ///
    /// The last landmark is taken at the cap. If the pattern has settled within the cap, that
    /// landmark is on the cycle and comes back by twice the cap.
    ///
    /// `record` is called with each generation and its population.
    fn recurrence(
        &mut self,
        start: &LiveCells,
        cap: u64,
        mut record: impl FnMut(u64, u128),
    ) -> Result<Option<Recurrence>> {
        let world = &self.simulator.world;
        let mut simulation = self.simulator.start(start)?;
        let mut finder = RecurrenceFinder::new(0, 24, cap);
        let early_exit = cap.saturating_add(EARLY_EXIT_DELAY);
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
            if now == horizon || now == early_exit && !self.history.may_repeat_since(cap) {
                return Ok(None);
            }
            if now == finder.next_landmark() {
                let cells = simulation.flat_cells()?;
                self.checkpoint = finder.replace_landmark(now, Some(cells), &world.grid);
            }
            let stops = [finder.next_landmark(), early_exit, horizon];
            let stop = stops.into_iter().filter(|&stop| stop > now).min().unwrap_or(horizon);
            simulation.advance_until(
                finder.landmark().map_or(0, Landmark::population),
                stop - now,
                Some(&mut curve),
            )?;
        }
    }

    /// Returns the lifespan, and the cells in that generation.
    ///
    /// A generation equals the one a period later from the lifespan on, and never before. The
    /// recorded populations give a lower bound, which is nearly always the answer, and a replay
    /// from there compares the cells.
    fn first_of_cycle(
        &mut self,
        start: &LiveCells,
        recurrence: Recurrence,
    ) -> Result<(u64, LiveCells)> {
        let Self { simulator, history, checkpoint } = self;
        let period = recurrence.period;
        let latest = history.now() - period;
        let earliest =
            history.after_last(latest, &simulator.world.limits, |generation, population| {
                history.at(generation + period) != Some(population)
            })?;
        let mut replay = match checkpoint.take().filter(|kept| kept.generation <= earliest) {
            Some(kept) => simulator.resume(&kept.live_cells(), kept.generation)?,
            None => simulator.start(start)?,
        };
        replay.advance(earliest - replay.generation())?;
        first_generation(earliest..=latest, replay, |simulation| {
            let world = &simulator.world;
            let landmark = Landmark::new(0, simulation.flat_cells()?, &world.grid);
            let mut later = simulation.clone();
            later.advance(period)?;
            Ok(landmark.recurrence(period, later.engine(), world)?.map(|_| landmark.live_cells()))
        })
    }
}
