//! When HashLife deserves a trial, and when it has failed one. All amounts are work, in steps of
//! one tile.
//!
//! A trial starts with a grant of work. HashLife is credited with what its generations would have
//! cost on tiles and charged with what they do cost, and the trial lasts while it has credit: on a
//! gun, for ever. The work wasted in failed trials must stay a small part of the job, so chaos
//! costs little more than it would on tiles alone.

use crate::model::geometry::Rect;

/// A step was measured at about 70 ns, on a soup.
const MILLISECOND: f64 = 14_000.0;

/// HashLife pays only once it has seen a pattern's parts in all their phases. That takes about as
/// long as tiles take for this many generations, unless the pattern is large and so repeats itself.
const WARM_UP_GENERATIONS: f64 = 2000.0;
const LONGEST_WARM_UP: f64 = 50.0 * MILLISECOND;
const LEAST_GRANT: f64 = MILLISECOND;

/// Trials may waste this share of the work that tiles have done and are expected to do.
const SHARE: f64 = 0.03;

/// An expectation may be wrong, so waste also stays within this much more than the tiles' work.
const HEAD_START: f64 = 12.0 * MILLISECOND;

/// A pattern that comes as a tree was most likely saved by HashLife, which it then suits.
const HEAD_START_OF_A_TREE: f64 = 200.0 * MILLISECOND;

/// Rough costs of a live cell: moving it between engines, and stepping it on tiles.
pub(super) const MOVING_A_CELL: f64 = 0.14;
const STEPPING_A_CELL: f64 = 0.014;
const CELLS_IN_A_TILE: f64 = 4096.0;

/// What a generation costs when only a few ships are left, which tiles hardly need to step.
const CHEAPEST_GENERATION: f64 = 0.2;

/// The cost on tiles is an average over about this much work, since that of a ship comes in bursts.
const RECENT_WORK: f64 = MILLISECOND / 4.0;

#[derive(Clone)]
pub(super) struct TrialBudget {
    /// What the trial under way started with, and what it has now.
    grant: f64,
    credit: f64,
    wasted: f64,
    head_start: f64,
    /// Doubles with each trial, so that they come at growing intervals.
    grant_factor: f64,
    on_tiles: f64,
    on_hashlife: f64,
    /// A generation's cost on tiles when they last ran, and the population then.
    generation_cost: f64,
    population: f64,
    /// The generations that the cost is an average over.
    recent_generations: f64,
    generations: f64,
    first_population: f64,
}

impl TrialBudget {
    /// A job that comes as a tree, within these bounds, starts with a trial.
    pub fn new(population: u128, tree: Option<Rect>) -> Self {
        let population = population as f64;
        let most_tiles =
            tree.map_or(f64::INFINITY, |bounds| bounds.area() as f64 / CELLS_IN_A_TILE);
        let grant = HEAD_START + population * MOVING_A_CELL;
        Self {
            grant,
            credit: grant,
            wasted: 0.0,
            head_start: if tree.is_some() { HEAD_START_OF_A_TREE } else { HEAD_START },
            grant_factor: 1.0,
            on_tiles: 0.0,
            on_hashlife: 0.0,
            generation_cost: CHEAPEST_GENERATION + most_tiles.min(population * STEPPING_A_CELL),
            population,
            recent_generations: 0.0,
            generations: 0.0,
            first_population: population,
        }
    }

    /// Opens a trial, if one can be afforded with `remaining` generations to go.
    pub fn open_trial(&mut self, remaining: u64) -> bool {
        let cost = self.generation_cost;
        let warm_up = (WARM_UP_GENERATIONS * cost).min(LONGEST_WARM_UP + 100.0 * cost);
        let grant = self.grant_factor * (LEAST_GRANT + warm_up) + self.population * MOVING_A_CELL;
        let expected = self.expected_on_tiles(remaining as f64);
        let affordable = (SHARE * (self.on_tiles + expected)).min(self.head_start + self.on_tiles);
        let is_due = self.wasted + grant <= affordable
            && 4.0 * grant <= expected
            && self.on_tiles >= LEAST_GRANT / 5.0;
        if is_due {
            (self.grant, self.credit) = (grant, grant);
            self.grant_factor *= 2.0;
        }
        is_due
    }

    /// A growing pattern is expected to go on growing, and to cost in proportion.
    fn expected_on_tiles(&self, remaining: f64) -> f64 {
        let gained = (self.population - self.first_population).max(0.0);
        let growth = gained / self.generations.max(1.0) / self.population.max(1.0);
        self.generation_cost * remaining * (1.0 + growth * remaining / 2.0)
    }

    pub fn close_trial(&mut self) {
        self.wasted = (self.wasted + self.grant - self.credit).max(0.0);
        (self.grant, self.credit) = (0.0, 0.0);
    }

    /// Lets HashLife go on for as long again, when tiles cannot take over.
    pub fn extend_trial(&mut self) {
        self.credit = self.on_hashlife.max(1000.0 * MILLISECOND);
    }

    /// The work that HashLife may spend on its next leap. `None` if the trial is over.
    pub fn allowance(&self, generations: u64, population: u128) -> Option<f64> {
        (self.credit > 0.0).then(|| self.credit + self.cost_on_tiles(generations, population))
    }

    /// Cells gained since tiles last ran are mostly ash, which sleeps, so they count for half.
    fn cost_on_tiles(&self, generations: u64, population: u128) -> f64 {
        let gained = (population as f64 - self.population).max(0.0);
        generations as f64 * (self.generation_cost + gained * STEPPING_A_CELL / 2.0)
    }

    pub fn record_hashlife(&mut self, work: f64, generations: u64, population: u128) {
        self.on_hashlife += work;
        self.generations += generations as f64;
        // Credit is capped, so that a turn to chaos is noticed however late it comes.
        let most = self.credit.max(4.0 * self.on_hashlife + 100.0 * MILLISECOND);
        self.credit = most.min(self.credit + self.cost_on_tiles(generations, population) - work);
    }

    pub fn record_tiles(&mut self, work: f64, generations: u64, population: u128) {
        self.on_tiles += work;
        self.generations += generations as f64;
        let kept =
            self.recent_generations.min((RECENT_WORK - work).max(0.0) / self.generation_cost);
        self.recent_generations = kept + generations.max(1) as f64;
        self.generation_cost =
            (kept * self.generation_cost + work.max(1.0)) / self.recent_generations;
        self.population = population as f64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of a job that is wasted on trials that all fail. A generation costs 256 steps.
    fn waste(generations: u64) -> f64 {
        let mut budget = TrialBudget::new(1000, None);
        let mut wasted = 0.0;
        for done in (0..generations).step_by(100) {
            if budget.open_trial(generations - done) {
                let work = budget.allowance(8, 1000).unwrap();
                budget.record_hashlife(work, 0, 1000);
                assert!(budget.allowance(8, 1000).is_none());
                budget.close_trial();
                wasted += work;
            }
            budget.record_tiles(100.0 * 256.0, 100, 1000);
        }
        wasted / (generations as f64 * 256.0)
    }

    #[test]
    fn chaos_is_tried_only_when_the_job_is_long_and_then_costs_little() {
        assert_eq!(waste(1000), 0.0);
        let share = waste(1_000_000);
        assert!(share > 0.0 && share < 0.04, "{share}");
    }
}
