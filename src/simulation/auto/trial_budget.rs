//! When HashLife deserves a trial, and when it has failed one. All amounts are seconds.
//!
//! A trial gets a stake. HashLife is credited with what its generations would have cost on tiles
//! and debited with what they do cost, and the trial lasts while the balance is positive: on a gun,
//! for ever. All the stakes lost must stay a small part of the job, so chaos costs little more than
//! it would on tiles alone.

/// HashLife pays only once it has seen a pattern's parts in all their phases. That takes about as
/// long as tiles take for this many generations, unless the pattern is large and so repeats itself.
const WARM_UP_GENERATIONS: f64 = 2000.0;
const LONGEST_WARM_UP: f64 = 0.05;
const LEAST_STAKE: f64 = 0.001;

/// Trials may lose this share of the time that tiles have taken and are expected to take.
const SHARE: f64 = 0.03;

/// An expectation may be wrong, so losses also stay within this much more than the tiles' time.
const ADVANCE: f64 = 0.012;

/// Rough costs of a live cell: moving it between engines, and stepping it on tiles.
const MOVING_A_CELL: f64 = 10e-9;
const STEPPING_A_CELL: f64 = 1e-9;
const LEAST_STEP: f64 = 200e-9;

pub(super) struct TrialBudget {
    /// The generations that the whole job still has to go, as far as is known.
    pub outlook: u64,
    /// Of the trial under way.
    balance: f64,
    stake: f64,
    lost: f64,
    /// Doubles with each trial, so that they come at growing intervals.
    boldness: f64,
    on_tiles: f64,
    on_hashlife: f64,
    /// A generation's cost on tiles when last measured, and the population then.
    step: (f64, f64),
    generations: f64,
    first_population: f64,
}

impl TrialBudget {
    /// A job that starts on HashLife starts with a trial.
    pub fn new(population: u128) -> Self {
        let population = population as f64;
        let stake = ADVANCE + population * MOVING_A_CELL;
        Self {
            outlook: 0,
            balance: stake,
            stake,
            lost: 0.0,
            boldness: 1.0,
            on_tiles: 0.0,
            on_hashlife: 0.0,
            step: (LEAST_STEP + population * STEPPING_A_CELL, population),
            generations: 0.0,
            first_population: population,
        }
    }

    /// Opens a trial, if one can be afforded now.
    pub fn open_trial(&mut self) -> bool {
        let (step, population) = self.step;
        let warm_up = (WARM_UP_GENERATIONS * step).min(LONGEST_WARM_UP + 100.0 * step);
        let stake = self.boldness * (LEAST_STAKE + warm_up) + population * MOVING_A_CELL;
        // A growing pattern is expected to go on growing, and to cost in proportion.
        let outlook = self.outlook as f64;
        let growth = (population - self.first_population).max(0.0)
            / self.generations.max(1.0)
            / population.max(1.0);
        let expected = step * outlook * (1.0 + growth * outlook / 2.0);
        let funds = (SHARE * (self.on_tiles + expected)).min(ADVANCE + self.on_tiles) - self.lost;
        let is_due =
            stake <= funds && 4.0 * stake <= expected && self.on_tiles >= LEAST_STAKE / 2.0;
        if is_due {
            (self.stake, self.balance, self.boldness) = (stake, stake, 2.0 * self.boldness);
        }
        is_due
    }

    pub fn close_trial(&mut self) {
        self.lost = (self.lost + self.stake - self.balance).max(0.0);
        (self.stake, self.balance) = (0.0, 0.0);
    }

    /// Lets HashLife go on for as long again, when tiles cannot take over.
    pub fn extend_trial(&mut self) {
        self.balance = self.on_hashlife.max(1.0);
    }

    /// How long HashLife may take over its next leap. `None` if the trial is over.
    pub fn allowance(&self, generations: u64, population: u128) -> Option<f64> {
        (self.balance > 0.0).then(|| self.balance + self.cost_on_tiles(generations, population))
    }

    fn cost_on_tiles(&self, generations: u64, population: u128) -> f64 {
        generations as f64 * self.step.0 * (population as f64 / self.step.1.max(1.0)).max(1.0)
    }

    pub fn book_hashlife(&mut self, seconds: f64, generations: u64, population: u128) {
        self.on_hashlife += seconds;
        self.generations += generations as f64;
        // Savings are capped, so that a turn to chaos is noticed however late it comes.
        let most = self.balance.max(4.0 * self.on_hashlife + 0.1);
        self.balance =
            most.min(self.balance + self.cost_on_tiles(generations, population) - seconds);
    }

    pub fn book_tiles(&mut self, seconds: f64, generations: u64, population: u128) {
        self.on_tiles += seconds;
        self.generations += generations as f64;
        // A very short slice is mostly noise, and counts for less.
        let (weight, measured) = ((seconds / 200e-6).min(1.0), seconds / generations.max(1) as f64);
        self.step = (weight * measured + (1.0 - weight) * self.step.0, population as f64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds lost to trials that all fail, in a job of `generations` steps of `step` each.
    fn losses(generations: u64, step: f64) -> f64 {
        let (mut trial_budget, mut lost) = (TrialBudget::new(1000), 0.0);
        for done in (0..generations).step_by(100) {
            trial_budget.outlook = generations - done;
            if trial_budget.open_trial() {
                let seconds = trial_budget.allowance(8, 1000).unwrap();
                trial_budget.book_hashlife(seconds, 0, 1000);
                assert!(trial_budget.allowance(8, 1000).is_none());
                trial_budget.close_trial();
                lost += seconds;
            }
            trial_budget.book_tiles(100.0 * step, 100, 1000);
        }
        lost
    }

    #[test]
    fn chaos_is_tried_only_when_the_job_is_long_and_then_costs_little() {
        assert_eq!(losses(1000, 20e-6), 0.0);
        let share = losses(1_000_000, 20e-6) / 20.0;
        assert!(share > 0.0 && share < 0.04, "{share}");
    }
}
