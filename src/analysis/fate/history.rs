//! The population of a pattern in each recent generation, and the periods and growth that this
//! curve suggests. A *lag* is a distance in generations at which the curve is compared with itself.
//!
//! The curve only gives hints and bounds. [`first_generation`] turns such a bound into an exact
//! generation by testing the cells.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::engine::simulation::Simulation;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// The most populations that a history keeps. Older ones are dropped.
const MOST_KEPT: usize = 1 << 22;

/// The number of populations that a new history has room for, which is enough for most small soups.
/// Reallocating takes a lock that all threads share.
const INITIAL_CAPACITY: usize = 1024;

/// The fewest consecutive populations that must repeat before a period is believed. Shorter matches
/// are too often chance.
const SHORTEST_MATCH: usize = 24;

/// The memory for one generation: 16 bytes for its population, and 4 for its entry in
/// [`History::match_lengths`].
const BYTES_PER_GENERATION: u64 = 20;

/// The populations of consecutive generations, up to the present one.
pub(super) struct History {
    /// The generation of the first population that is kept.
    first: u64,
    populations: Vec<u128>,
    /// The length at which the oldest quarter of the populations is dropped.
    most_kept: usize,
}

impl History {
    /// The longest period that the populations can show.
    pub const LONGEST_PERIOD: u64 = MOST_KEPT as u64 / 2;

    /// An empty history that keeps up to [`MOST_KEPT`] populations, for a search whose answer
    /// depends on them. If they do not fit in memory, [`Self::make_room`] fails.
    pub fn full() -> Self {
        Self::keeping(MOST_KEPT)
    }

    /// An empty history that keeps only as many populations as `limits` allow, for a search that is
    /// slower with fewer but gives the same answer.
    pub fn within(limits: &Limits) -> Self {
        let affordable = limits.most_bytes_per_copy(2) / BYTES_PER_GENERATION;
        Self::keeping(affordable.clamp(INITIAL_CAPACITY as u64, MOST_KEPT as u64) as usize)
    }

    fn keeping(most_kept: usize) -> Self {
        Self { first: 0, populations: Vec::with_capacity(INITIAL_CAPACITY), most_kept }
    }

    /// Reserves room for the populations up to `generation`. Fails if they, and the table that is
    /// needed to find their period, would exceed the memory limit.
    pub fn make_room(&mut self, limits: &Limits, generation: u64) -> Result<()> {
        let kept = generation.min(self.most_kept as u64 - 1) + 1;
        limits.check_memory("the population curve", (kept * BYTES_PER_GENERATION).into())?;
        self.populations.reserve_exact(kept as usize - self.populations.len());
        Ok(())
    }

    /// Appends the population of the next generation.
    #[inline]
    pub fn push(&mut self, population: u128) {
        if self.populations.len() == self.most_kept {
            self.populations.drain(..self.most_kept / 4);
            self.first += self.most_kept as u64 / 4;
        }
        self.populations.push(population);
    }

    /// The generation of the last population.
    pub fn now(&self) -> u64 {
        self.first + self.populations.len() as u64 - 1
    }

    /// The population in `generation`, or `None` if it has been dropped or is yet to come.
    pub fn at(&self, generation: u64) -> Option<u128> {
        self.populations.get(generation.checked_sub(self.first)? as usize).copied()
    }

    /// The populations from generation `start` until just before `end`, if they are still kept.
    pub fn between(&self, start: u64, end: u64) -> Option<&[u128]> {
        self.populations.get(start.checked_sub(self.first)? as usize..(end - self.first) as usize)
    }

    /// Finds the last kept generation, up to `latest`, for which `is_wrong(generation, population)`
    /// is true, and returns the generation after it. Returns generation 0 if there is none.
    pub fn after_last(
        &self,
        latest: u64,
        limits: &Limits,
        is_wrong: impl Fn(u64, u128) -> bool,
    ) -> Result<u64> {
        for generation in (self.first..=latest).rev() {
            limits.check_cancel()?;
            if is_wrong(generation, self.populations[(generation - self.first) as usize]) {
                return Ok(generation + 1);
            }
        }
        Ok(0)
    }

    /// For each lag from 0 up, the number of consecutive populations at the end of the curve that
    /// equal the ones that lag earlier. Lag 0 is given a length of 0. This is the Z-algorithm on
    /// the reversed curve, which takes linear time.
    fn match_lengths(&self) -> impl Iterator<Item = usize> {
        let count = self.populations.len();
        let back = |at: usize| self.populations[count - 1 - at];
        let mut lengths = vec![0u32; count];
        let (mut start, mut end) = (0, 0);
        for lag in 1..count {
            let mut length =
                if lag < end { (lengths[lag - start] as usize).min(end - lag) } else { 0 };
            while lag + length < count && back(length) == back(lag + length) {
                length += 1;
            }
            if lag + length > end {
                (start, end) = (lag, lag + length);
            }
            lengths[lag] = length as u32;
        }
        lengths.into_iter().map(|length| length as usize)
    }

    /// Whether the populations from `generation` to now also occur earlier in the curve, as they
    /// must if a cycle was complete by `generation`. Always true once old populations have been
    /// dropped, since nothing can then be ruled out.
    pub fn may_repeat_since(&self, generation: u64) -> bool {
        self.first > 0 || self.match_lengths().any(|length| length as u64 > self.now() - generation)
    }

    /// Finds the longest periodic stretch at the end of the curve, and returns its period and its
    /// length, both in generations. `None` unless the stretch holds two periods, and at least
    /// [`SHORTEST_MATCH`] populations that repeat.
    pub fn periodic_end(&self) -> Option<(u64, u64)> {
        let lags = self.match_lengths().enumerate().skip(1);
        let repeated = lags.filter(|&(lag, length)| length >= lag.max(SHORTEST_MATCH));
        let (lag, length) = repeated.min_by_key(|&(lag, length)| (Reverse(lag + length), lag))?;
        Some((lag as u64, (lag + length) as u64))
    }

    /// The number of cells gained in `period` generations, averaged over all phases. `lag` is the
    /// period of the population's growth, as [`Self::steady_growth`] found it.
    pub fn mean_gain(&self, lag: u64, period: u64) -> f64 {
        let mut laps = self.populations.rchunks(lag as usize).map(|lap| lap.iter().sum::<u128>());
        let gain = laps.next().zip(laps.next()).map_or(0, |(last, before)| last - before);
        (gain * u128::from(period)) as f64 / (lag * lag) as f64
    }

    /// The slope of log population against log generation, by least squares over the last three quarters of
    /// the run, to two decimal places. `None` if the run is too short for that, or the cells have died.
    pub fn growth_exponent(&self) -> Option<f64> {
        let (first, last) = (self.first.max(self.now() / 4), self.now());
        if first < 4 || self.at(last)? == 0 {
            return None;
        }
        // An odd stride keeps out of step with most periods.
        let generations = (first..=last).step_by(((last - first) / 4096) as usize | 1);
        let point =
            |generation: u64| Some(((generation as f64).ln(), (self.at(generation)? as f64).ln()));
        let points = Vec::from_iter(generations.filter_map(point));
        let mean = |value: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(x, y)| value(x, y)).sum::<f64>() / points.len() as f64
        };
        let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let slope =
            mean(&|x, y| (x - mean_x) * (y - mean_y)) / mean(&|x, _| (x - mean_x) * (x - mean_x));
        // Adding 0 turns -0 into 0.
        Some((slope * 100.0).round() / 100.0 + 0.0)
    }

    /// Looks for linear growth in the second half of the curve. Returns the shortest lag over which
    /// each phase gains a fixed number of cells, and the gain of the present phase. The gain may
    /// differ between phases, as it does when a puffer leaves beacons.
    pub fn steady_growth(&self, limits: &Limits) -> Result<Option<(u64, u128)>> {
        let half = &self.populations[self.populations.len() / 2..];
        let holds = |lag: usize| {
            let is_steady = |at: usize| {
                half[at + lag] > half[at] && half[at] + half[at + 2 * lag] == 2 * half[at + lag]
            };
            (0..half.len() - 2 * lag).all(is_steady)
        };
        for lag in 1..=half.len() / 4 {
            limits.check_cancel()?;
            if holds(lag) {
                return Ok(Some((lag as u64, half[half.len() - 1] - half[half.len() - 1 - lag])));
            }
        }
        Ok(None)
    }
}

/// Returns the first of `generations` in which `test` gives `Some`, and the value that it gives.
///
/// `simulation` must be at the start of the range. `test` must pass at the end of the range, and in
/// every generation after one in which it passes. The answer is usually near the start, so the
/// search takes growing strides from there before it bisects.
pub(super) fn first_generation<Found>(
    generations: RangeInclusive<u64>,
    mut simulation: Simulation,
    test: impl Fn(&Simulation) -> Result<Option<Found>>,
) -> Result<(u64, Found)> {
    let (mut failed, mut passed) = generations.into_inner();
    if let Some(found) = test(&simulation)? {
        return Ok((failed, found));
    }
    let mut stride = 1u64;
    loop {
        let probe = failed + stride.min((passed.saturating_sub(failed) / 2).max(1));
        let mut later = simulation.clone();
        later.advance(probe - failed)?;
        match test(&later)? {
            Some(found) if probe == failed + 1 => return Ok((probe, found)),
            Some(_) => passed = probe,
            None if probe >= passed => return Err(Error::input("the analysis contradicts itself")),
            None => {
                (failed, simulation) = (probe, later);
                stride = stride.saturating_mul(4);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn history(populations: impl IntoIterator<Item = u128>) -> History {
        History { populations: populations.into_iter().collect(), ..History::full() }
    }

    #[test]
    fn the_longest_periodic_end_wins_over_a_quiet_spell() {
        let cycle = [[7; 40].as_slice(), &[1, 2], &[7; 40]].concat();
        let curve = [&[9, 9, 9][..], &cycle, &cycle, &cycle].concat();
        assert_eq!(history(curve).periodic_end(), Some((82, 246)));
        assert_eq!(history(0..100).periodic_end(), None);
    }

    #[test]
    fn linear_growth_has_a_period_and_quadratic_growth_has_none() {
        let growth = |history: History| history.steady_growth(&Limits::none()).unwrap();
        assert_eq!(growth(history((0..200).map(|t| t / 6 * 5 + t % 3))), Some((6, 5)));
        assert_eq!(growth(history((0..200).map(|t| t * t))), None);
    }
}
