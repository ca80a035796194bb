//! Finds the true period of a gun or a puffer, which may differ from that of its population.
//!
//! The population repeats too soon if a gun returns as its mirror image, and too late if a puffer's
//! output has a period of its own. So the period is found on the cells, in two steps:
//!
//! - The *engine's period* is the shortest after which the 5x5 surroundings of every active cell
//!   are found again somewhere in the pattern.
//! - The engine may drive something slower, such as a period multiplier that lets every second
//!   glider through, and that looks like a still life for most of the time. So the true period is
//!   the first multiple of the engine's after which every cell that *stays* with the engine is back
//!   in its place. For a puffer or a rake, that place moves with the engine.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::simulation::Simulator;
use crate::model::cells::{CellSet, CellStates};
use crate::model::geometry::Cell;
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::{Budget, Limits};
use crate::{HashMap, HashSet};

/// Cells that repeat with one of these periods are taken as ash: a pulsar in a puffer's first
/// debris says nothing about the puffer. The periods 1 to 4 divide them.
const ASH_PERIODS: [u64; 3] = [5, 6, 8];

/// The generations for which a cell is watched to see if it has one of the [`ASH_PERIODS`].
const ASH_WINDOW: usize = 32;

/// The period of the gun or puffer in `now`, whose population gains a fixed amount every `lag`
/// generations. `None` if nothing recurs within 12 times that.
pub(super) fn true_period(simulator: &Simulator, now: &LiveCells, lag: u64) -> Result<Option<u64>> {
    let mut samples = Vec::new();
    for offset in [0, lag / 3, lag * 2 / 3] {
        let cells = simulator.future(now.clone(), offset)?.into();
        samples.push(Sample { active: active_surroundings(&cells, simulator)?, cells });
    }
    let first_to_recur = |candidates: &mut dyn Iterator<Item = u64>| -> Result<Option<u64>> {
        'candidates: for candidate in candidates {
            for sample in &samples {
                if sample.places_after(candidate, simulator)?.len() < sample.active.len() {
                    continue 'candidates;
                }
            }
            return Ok(Some(candidate));
        }
        Ok(None)
    };
    let Some(multiple) = first_to_recur(&mut (1..=12).map(|times| times * lag))? else {
        return Ok(None);
    };
    let mut divisors = (1..multiple).filter(|&divisor| multiple.is_multiple_of(divisor));
    let period = first_to_recur(&mut divisors)?.unwrap_or(multiple);
    // The growth is confirmed, and the rest costs only a few more periods, so it gets no budget.
    let simulator = &Simulator { budget: Budget::default(), ..simulator.clone() };
    let displacement = engine_displacement(&samples, period, simulator)?;
    EngineView { simulator, period, displacement }.period_of_all(now, 2 * multiple).map(Some)
}

/// One generation of the growing pattern.
struct Sample {
    cells: LiveCells,
    /// The distinct [`surroundings`] of the live cells that are not ash.
    active: HashSet<u64>,
}

impl Sample {
    /// For each of the active surroundings that is there `generations` later, the number of cells
    /// that then have it, and the first of those in reading order.
    fn places_after(
        &self,
        generations: u64,
        simulator: &Simulator,
    ) -> Result<HashMap<u64, (u64, Cell)>> {
        let limits = &simulator.world.limits;
        let later = simulator.future(self.cells.clone(), generations)?.occupied;
        simulator.budget.spend(later.population() as u64)?;
        let mut places = HashMap::default();
        for cell in later.unordered() {
            limits.check_cancel()?;
            let seen = surroundings(&later, cell);
            if self.active.contains(&seen) {
                let (count, first) = places.entry(seen).or_insert((0, cell));
                (*count, *first) = (*count + 1, cell.min(*first));
            }
        }
        Ok(places)
    }
}

/// How far the engine moves in its `period`, as (dx, dy). The surroundings that belong to the
/// output become more common, so this is the move that is made by most of those that do not.
fn engine_displacement(
    samples: &[Sample],
    period: u64,
    simulator: &Simulator,
) -> Result<(i64, i64)> {
    let mut votes = BTreeMap::from([((0, 0), 0)]);
    for sample in samples {
        let later = sample.places_after(period, simulator)?;
        for (seen, (count, from)) in sample.places_after(0, simulator)? {
            if let Some((_, to)) = later.get(&seen).filter(|place| place.0 == count) {
                let step = (to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y));
                *votes.entry(step).or_default() += 1;
            }
        }
    }
    let winner = votes.into_iter().min_by_key(|&(step, count)| (Reverse(count), step != (0, 0)));
    Ok(winner.map_or((0, 0), |(step, _)| step))
}

/// The pattern as it is seen from its engine, which moves by `displacement` in each `period`.
struct EngineView<'a> {
    simulator: &'a Simulator,
    period: u64,
    displacement: (i64, i64),
}

/// Three generations that are equally far apart, as they are seen from the engine.
type Laps = [Arc<CellStates>; 3];

impl EngineView<'_> {
    /// The first multiple of the engine's period that brings back all that stays with the engine.
    /// A cell counts as staying if it is back every `lap` generations, so the result divides `lap`.
    fn period_of_all(&self, now: &LiveCells, lap: u64) -> Result<u64> {
        let limits = &self.simulator.world.limits;
        let first = now.flat(limits)?;
        let second = self.future(&first, lap)?;
        let third = self.future(&second, lap)?;
        let laps = [first, second, third];
        let staying = staying_cells(&laps, limits)?;
        let multiples = (1..lap / self.period).map(|times| times * self.period);
        for candidate in multiples.filter(|&candidate| lap.is_multiple_of(candidate)) {
            let second = self.future(&laps[1], candidate)?;
            if !self.are_kept(&staying, &laps[1], &second)? {
                continue;
            }
            // Something may also be there only in the later phase, as a boat-bit is.
            let later =
                [self.future(&laps[0], candidate)?, second, self.future(&laps[2], candidate)?];
            if self.are_kept(&staying_cells(&later, limits)?, &later[1], &laps[2])? {
                return Ok(candidate);
            }
        }
        Ok(lap)
    }

    /// What `cells` are `generations` later, moved back by as far as the engine has gone by then.
    /// The generations must be a whole number of the engine's periods.
    fn future(&self, cells: &Arc<CellStates>, generations: u64) -> Result<Arc<CellStates>> {
        let periods = i128::from(generations / self.period);
        let (dx, dy) = Cell::from(self.displacement).wide();
        let later = self.simulator.future(LiveCells::Flat(cells.clone()), generations)?;
        LiveCells::from(later)
            .translated(-dx * periods, -dy * periods)?
            .flat(&self.simulator.world.limits)
    }

    /// Whether each of the `staying` cells of `now` has the same state in `later`, or else blinks
    /// with one of the [`ASH_PERIODS`]. A blinker beside a gun does not double its odd period.
    fn are_kept(
        &self,
        staying: &CellSet,
        now: &Arc<CellStates>,
        later: &CellStates,
    ) -> Result<bool> {
        let lost = staying.unordered().filter(|&cell| later.state(cell) != now.state(cell));
        let mut histories = Vec::from_iter(lost.map(|cell| (cell, [0; ASH_WINDOW])));
        if histories.is_empty() {
            return Ok(true);
        }
        let mut simulation = self.simulator.start(&LiveCells::Flat(now.clone()))?;
        for generation in 0..ASH_WINDOW {
            let cells = simulation.flat_cells()?;
            histories.iter_mut().for_each(|(cell, states)| states[generation] = cells.state(*cell));
            simulation.advance(1)?;
        }
        Ok(histories.iter().all(|(_, states)| {
            let repeats = |period: u64| states.starts_with(&states[period as usize..]);
            !repeats(1) && ASH_PERIODS.into_iter().any(repeats)
        }))
    }
}

/// The live cells that have the same [`surroundings`] in all three `laps`.
fn staying_cells(laps: &Laps, limits: &Limits) -> Result<CellSet> {
    let [first, second, third] = laps.each_ref().map(|cells| &cells.occupied);
    let mut staying = CellSet::new();
    for cell in first.unordered() {
        limits.check_cancel()?;
        let seen = surroundings(first, cell);
        if surroundings(second, cell) == seen && surroundings(third, cell) == seen {
            staying.insert(cell);
        }
    }
    Ok(staying)
}

/// The distinct [`surroundings`] of the live cells in `now`, but for those that repeat with one of
/// the [`ASH_PERIODS`].
fn active_surroundings(now: &LiveCells, simulator: &Simulator) -> Result<HashSet<u64>> {
    let limits = &simulator.world.limits;
    let cells = &*now.occupied(limits)?;
    // Each cell is listed, and its surroundings are looked up ten times and kept.
    limits.check_copies("the growing pattern", 16 * cells.population(), 4)?;
    simulator.budget.spend(4 * cells.population() as u64)?;
    let mut active: Vec<Cell> = cells.unordered().collect();
    for period in ASH_PERIODS {
        let later =
            [1, 2, 3].map(|times| Ok(simulator.future(now.clone(), times * period)?.occupied));
        let later = later.into_iter().collect::<Result<Vec<_>>>()?;
        active.retain(|&cell| {
            let changes = |future| surroundings(future, cell) != surroundings(cells, cell);
            !limits.is_cancelled() && later.iter().any(changes)
        });
        limits.check_cancel()?;
    }
    Ok(active.into_iter().map(|cell| surroundings(cells, cell)).collect())
}

/// The 5x5 square centred on `cell`, packed into 25 bits.
fn surroundings(cells: &CellSet, cell: Cell) -> u64 {
    (-2..=2).fold(0, |rows, dy| rows << 5 | cells.bits_at(cell.offset(-2, dy)) & 31)
}
