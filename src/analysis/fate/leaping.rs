//! Finds a period of any length by leaping, for a pattern on the plane that is periodic from the start.
//!
//! This is Shanks's method of *baby steps* and *giant steps*. One simulation takes single steps, and notes a
//! fingerprint of each of its first n generations, which does not depend on where the cells are. Another
//! leaps by n generations at a time. If the period is P, some leap lands in P to P + n - 1, on a generation
//! whose fingerprint has been noted. So a few thousand of each find a period in the millions. A fingerprint
//! only suggests the period, which is then checked on the cells.
//!
//! The best n depends on what the two kinds of step cost. So the one that has had less work goes next, and
//! the leaps grow with the baby steps.

use super::history::History;
use crate::HashMap;
use crate::analysis::findings::Fate;
use crate::analysis::objects::recogniser::LONGEST_PERIOD;
use crate::engine::simulation::{Recurrence, Simulation, Simulator};
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use crate::support::error::{ErrorKind, Result};

/// The first few generations that have the population of generation 0 are compared with it directly. That
/// finds a short period without any fingerprints.
const DIRECT_COMPARISONS: u32 = 4;

/// Unless those have failed, no step is taken until the populations of this many generations are known.
const SHORT_PERIOD: u64 = 1024;

/// The search gives up on a pattern whose population, width or height has changed by more than this factor,
/// beyond the number of cells below. It is most likely growing, dying, or has sent off a glider.
const MOST_CHANGE: u128 = 4;
const SMALL_CHANGE: u128 = 256;

/// A census takes about this much work for each cell, apart from running the pattern.
const CENSUS_WORK_PER_CELL: u128 = 100;

/// The search for such a period, which is run in turns.
pub(super) struct PeriodSearch<'a> {
    /// It has a budget of its own.
    simulator: Simulator,
    start: &'a LiveCells,
    cap: u64,
    /// The budget before any was spent.
    budget: u64,
    /// The last generation whose population has been looked at, and the comparisons that those led to.
    seen: u64,
    comparisons: u32,
    /// The baby and the giant, once they have started.
    walkers: Option<[Walker; 2]>,
    /// The baby's generations by their fingerprints.
    noted: HashMap<u64, u64>,
    is_over: bool,
    /// The period and the displacement, once they are found.
    found: Option<Recurrence>,
}

/// A simulation that takes one kind of step, and the work of those so far.
struct Walker {
    simulation: Simulation,
    work: u64,
}

impl<'a> PeriodSearch<'a> {
    /// Prepares to look for a period of `start` of at most `cap`, with as much work as `simulator` has left.
    pub fn new(simulator: &Simulator, start: &'a LiveCells, cap: u64) -> Self {
        Self {
            simulator: Simulator { budget: simulator.budget.duplicate(), ..simulator.clone() },
            start,
            cap,
            budget: simulator.budget.left(),
            seen: 0,
            comparisons: 0,
            walkers: None,
            noted: HashMap::default(),
            is_over: false,
            found: None,
        }
    }

    /// Goes on until it has done this much `work` in all, or is over. `history` has the first populations.
    pub fn run(&mut self, work: u64, history: &History) -> Result<()> {
        let is_last_turn = work == u64::MAX;
        while !self.is_over && self.budget - self.simulator.budget.left() < work {
            let outcome = if self.comparisons < DIRECT_COMPARISONS
                && self.seen < history.now().min(SHORT_PERIOD)
            {
                self.seen += 1;
                let is_alike = history
                    .at(self.seen)
                    .is_none_or(|population| population == self.start.population());
                self.comparisons += u32::from(is_alike);
                if is_alike { self.compare(self.seen) } else { Ok(()) }
            } else if self.comparisons == DIRECT_COMPARISONS
                || self.seen == SHORT_PERIOD
                || is_last_turn
            {
                self.step()
            } else {
                break;
            };
            match outcome {
                Err(error) if error.kind() == ErrorKind::Limit => self.is_over = true,
                outcome => outcome?,
            }
        }
        if self.is_over {
            (self.walkers, self.noted) = Default::default();
        }
        Ok(())
    }

    /// Takes a baby step or a giant step.
    fn step(&mut self) -> Result<()> {
        let [mut baby, mut giant] = match self.walkers.take() {
            Some(walkers) => walkers,
            None => {
                let (simulator, start) = (self.simulator.with_share_of_memory(2), self.start);
                let mut giant = simulator.start(start)?;
                giant.aim(self.cap)?;
                self.noted.insert(start.fingerprint(), 0);
                [simulator.start(start)?, giant].map(|simulation| Walker { simulation, work: 0 })
            }
        };
        let is_giants_turn = giant.work < baby.work;
        let leap = 1 << (baby.simulation.generation() + 1).ilog2();
        let (walker, generations) =
            if is_giants_turn { (&mut giant, leap) } else { (&mut baby, 1) };
        let work_before = walker.simulation.engine().work();
        walker.simulation.advance(generations)?;
        let (now, cells) = (walker.simulation.generation(), walker.simulation.cells()?);
        // Copying the cells and finding their fingerprint takes about a step for each 64 bytes.
        let copying = 16 + (cells.bytes() / 64) as u64;
        walker.work += walker.simulation.engine().work() - work_before + copying;
        self.simulator.budget.spend(copying)?;
        self.simulator.world.limits.check_copies(
            "the fingerprints",
            self.noted.allocation_size() as u128,
            4,
        )?;
        let fingerprint = cells.fingerprint();
        let earlier = self.noted.get(&fingerprint).copied();
        if !is_giants_turn {
            self.noted.insert(fingerprint, now);
        }
        if let Some(earlier) = earlier.filter(|&earlier| earlier < now) {
            // If the start does not recur, the pattern has fallen into a cycle that it was not on.
            self.is_over = true;
            return self.compare(now - earlier);
        }
        self.is_over = now >= self.cap || !self.resembles_start(&cells);
        self.walkers = Some([baby, giant]);
        Ok(())
    }

    fn resembles_start(&self, cells: &LiveCells) -> bool {
        let sizes = |cells: &LiveCells| {
            let bounds = cells.bounds().unwrap_or(Rect::centred(1, 1));
            [cells.population(), bounds.width(), bounds.height()]
        };
        let is_near = |(one, other): (u128, u128)| {
            one.max(other)
                <= one.min(other).saturating_mul(MOST_CHANGE).saturating_add(SMALL_CHANGE)
        };
        sizes(cells).into_iter().zip(sizes(self.start)).all(is_near)
    }

    /// Ends the search if the start recurs after `period` generations.
    fn compare(&mut self, period: u64) -> Result<()> {
        if period > self.cap {
            self.is_over = true;
            return Ok(());
        }
        let world = &self.simulator.world;
        let mut simulation = self.simulator.start(self.start)?;
        simulation.advance(period)?;
        let (Some(then), Some(now)) = (self.start.bounds(), simulation.bounds()?) else {
            return Ok(());
        };
        let displacement @ (dx, dy) =
            (now.x().wrapping_sub(then.x()), now.y().wrapping_sub(then.y()));
        // After an odd move, every triangle would point the other way.
        if simulation.population() == self.start.population()
            && !(world.rule.is_triangular() && (dx ^ dy) & 1 == 1)
        {
            let moved = self.start.translated(dx.into(), dy.into())?;
            if moved.occupied_alike(&simulation.cells()?, &world.limits)?.population()
                == moved.population()
            {
                (self.found, self.is_over) = (Some(Recurrence { period, displacement }), true);
            }
        }
        Ok(())
    }

    /// Whether the period has been found, and a census and the heat would take more than the `work` that is
    /// left. `work_per_generation` is what single steps have cost.
    pub fn rules_out_census(&self, work: u64, work_per_generation: u64) -> bool {
        self.found.is_some_and(|Recurrence { period, .. }| {
            let running = 8 * u128::from(period) * u128::from(work_per_generation);
            let cost = self
                .start
                .population()
                .saturating_mul(CENSUS_WORK_PER_CELL)
                .saturating_add(running);
            period > LONGEST_PERIOD && (cost > work.into() || period > History::LONGEST_PERIOD)
        })
    }

    /// The pattern's fate with no census, if its period has been found.
    pub fn fate(&self) -> Option<Fate> {
        self.found.map(|Recurrence { period, displacement }| Fate::Recurs { period, displacement })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Pattern};

    fn period_of(pattern: &Pattern, cap: u64) -> Option<(u64, (i64, i64))> {
        let (simulator, cells) = Simulation::builder().simulator(pattern).unwrap();
        let (mut search, mut history) =
            (PeriodSearch::new(&simulator, &cells, cap), History::full());
        history.push(cells.population());
        search.run(u64::MAX, &history).unwrap();
        search.found.map(|found| (found.period, found.displacement))
    }

    /// An electron goes round a loop of WireWorld in as many generations as the loop has cells.
    #[test]
    fn a_period_in_the_millions_is_found_if_it_is_within_the_cap() {
        let mut loops = Pattern::default().with_rule("WireWorld".parse().unwrap());
        for (length, top) in [(126, 0), (130, 10), (136, 20)] {
            for (x, y) in
                (1..=length).flat_map(|x| [(x, 0), (x, 2)]).chain([(0, 1), (length + 1, 1)])
            {
                let state = if y == 0 && (5..7).contains(&x) { 7 - x as u8 } else { 3 };
                loops.set_state(Cell::new(x, top + y), state).unwrap();
            }
        }
        let period = 2 * 127 * 131 * 137;
        assert_eq!(period_of(&loops, period), Some((period, (0, 0))));
        assert_eq!(period_of(&loops, 100_000), None);
    }

    #[test]
    fn only_a_pattern_that_recurs_as_a_whole_has_a_period() {
        let period = |name| period_of(&Pattern::builtin(name).unwrap(), 1 << 40);
        assert_eq!(period("glider"), Some((4, (1, 1))));
        assert_eq!(["gosper-gun", "r-pentomino", "diehard", "thunderbird"].map(period), [None; 4]);
    }
}
