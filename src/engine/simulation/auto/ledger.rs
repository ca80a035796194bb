//! Decides how much work HashLife may do. Every amount here is
//! [work](crate::engine::Stepper::work), in steps.
//!
//! HashLife is an investment. On nearly every pattern it starts ten times as slowly as tiles, and on
//! one that repeats itself it ends up far faster. Which kind a pattern is shows only once most of
//! the price has been paid, so the policy is to fix that price beforehand:
//!
//! > HashLife's *loss* is the work that it has done, less what tiles would have spent on the
//! > generations that it was first to reach. It runs whenever that loss is within a fixed share of
//! > what the job would cost on tiles, and tiles run the rest of the time.
//!
//! Let T and H be the work of the job on tiles alone and on HashLife alone. As far as the
//! population and the speed of tiles stay steady, two bounds follow.
//!
//! - The job never takes more than T and that share of T, which is one half.
//! - HashLife is paused and not restarted, so it never does more than H. If H is within the share,
//!   tiles run only until the [`LEVERAGE`] allows H, and the job takes under 11/10 of H.
//!
//! HashLife seldom wins on [chaos](Ledger::share), so there the share is smaller.

/// The share of the job's cost on tiles that HashLife may lose.
const SHARE: f64 = 1.0 / 2.0;

/// Replaces [`SHARE`] on chaos. It is still enough to find that a long run has become regular.
const SHARE_OF_CHAOS: f64 = 1.0 / 32.0;

/// A pattern may settle long before the job's last generation. So the loss also stays within this
/// many times the useful work that has really been done.
const LEVERAGE: f64 = 16.0;

/// A methuselah starts with fewer cells than the first of these, and all of those in Golly's
/// collection stay below the second.
const METHUSELAH_CELLS: [f64; 2] = [100.0, 4000.0];

/// Moving the cells to the other engine was measured at 70 microseconds, and 10 ns for each cell.
const MOVING: f64 = 1000.0;
const MOVING_A_CELL: f64 = 0.14;

/// The work of one generation on tiles for each live cell, until they have run. A step covers 64x64
/// cells, so this is right for a density of 1.7%, which is that of thin ash.
const STEPPING_A_CELL: f64 = 0.014;

/// The speed of tiles is an average over this much work, since that of a ship comes in bursts.
const RECENT_WORK: f64 = 8192.0;

/// The accounts of one job.
#[derive(Clone)]
pub(super) struct Ledger {
    is_grid_finite: bool,
    first_population: f64,
    /// All the work so far, and the part of it that is HashLife's loss.
    work: f64,
    loss: f64,
    /// What HashLife may lose beyond its share, because tiles cannot take over.
    extra_allowance: f64,
    /// No turn is due until the work has reached this amount.
    next_turn: f64,
    /// The latest work on tiles, and the generations that it took them through.
    recent_work: f64,
    recent_generations: f64,
}

/// Where a job stands.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub population: u128,
    /// The generations that are known to remain.
    pub remaining: u64,
    pub hashlife_leads: bool,
}

impl Ledger {
    /// The accounts of a job that starts with this `population`, on tiles or else on HashLife.
    pub fn new(population: u128, is_grid_finite: bool, hashlife_leads: bool) -> Self {
        let first_population = population as f64;
        let guessed = if hashlife_leads { first_population } else { 0.0 };
        Self {
            is_grid_finite,
            first_population,
            work: guessed * MOVING_A_CELL,
            loss: 0.0,
            extra_allowance: 0.0,
            next_turn: 0.0,
            recent_work: guessed * STEPPING_A_CELL,
            recent_generations: if hashlife_leads { 1.0 } else { 0.0 },
        }
    }

    /// The share that HashLife may lose. A pattern is taken for chaos if it is on a finite grid, if
    /// it may be a methuselah, or if it is a soup that is burning out. A soup also gets cheaper on
    /// tiles as it thins, so its share shrinks with its population.
    fn share(&self, population: f64) -> f64 {
        let ([few, many], first) = (METHUSELAH_CELLS, self.first_population);
        let is_methuselah = first < few && population < many;
        let is_burning_out = population + many < 0.75 * first;
        if self.is_grid_finite || is_methuselah || is_burning_out {
            SHARE_OF_CHAOS * (population / first).min(1.0)
        } else {
            SHARE
        }
    }

    /// What advancing by `generations` would cost on tiles. On an infinite grid tiles lie scattered, and
    /// come and go, and a step was measured at twice the time.
    fn cost_on_tiles(&self, generations: u64) -> f64 {
        self.weight() * self.recent_work / self.recent_generations.max(1.0) * generations as f64
    }

    fn weight(&self) -> f64 {
        if self.is_grid_finite { 1.0 } else { 2.0 }
    }

    /// How much more HashLife may lose.
    ///
    /// While it is behind, only the rest of the job counts, since that is all that it could save.
    /// While it leads, it is not stopped for less than it would cost to move the cells.
    fn margin(&self, Standing { population, remaining, hashlife_leads }: Standing) -> f64 {
        let (population, useful) = (population as f64, self.work - self.loss);
        let (past, moving) =
            if hashlife_leads { (useful, population * MOVING_A_CELL) } else { (0.0, 0.0) };
        let on_tiles = past + self.cost_on_tiles(remaining);
        let allowed = (self.share(population) * on_tiles).min(LEVERAGE * useful);
        allowed + moving + self.extra_allowance - self.loss
    }

    /// Whether HashLife should have a turn. Each must be worth the two moves that it may take, and
    /// half as long as all before it, so that there are few. `bytes` is the cells' size.
    pub fn is_turn_due(&self, standing: Standing, bytes: u128) -> bool {
        let least = (4.0 * Self::cost_of_move(standing.population, bytes)).max(self.loss / 2.0);
        self.work >= self.next_turn && self.margin(standing) >= least
    }

    /// Allows no turn until the work has grown by half. It is for turns that the grid or the memory
    /// may cut short, which would otherwise be due again at once.
    pub fn postpone_turns(&mut self) {
        self.next_turn = 1.5 * self.work;
    }

    /// The work that HashLife may spend on a leap that would advance the job by
    /// `generations`. `None` if its turn is over.
    pub fn allowance(&self, standing: Standing, generations: u64) -> Option<u64> {
        let margin = self.margin(standing);
        (margin > 0.0).then(|| (margin + self.cost_on_tiles(generations)) as u64)
    }

    /// The work of moving cells whose size is `bytes`. Crowded ones move many at a time.
    fn cost_of_move(population: u128, bytes: u128) -> f64 {
        MOVING + population.min(bytes) as f64 * MOVING_A_CELL
    }

    /// Charges HashLife for a move of the cells in either direction, and returns its work.
    pub fn record_move(&mut self, population: u128, bytes: u128) -> u64 {
        let work = Self::cost_of_move(population, bytes) as u64;
        self.record_hashlife(work, 0);
        work
    }

    /// Notes that tiles have just taken over, so that their earlier speed no longer counts.
    pub fn restart_tiles(&mut self) {
        (self.recent_work, self.recent_generations, self.extra_allowance) = (0.0, 0.0, 0.0);
    }

    /// Lets HashLife go on for as long again, and at least a second, when tiles cannot take over.
    pub fn grant_overdraft(&mut self) {
        self.extra_allowance = self.loss + self.work.max(f64::from(1 << 24));
    }

    /// Notes that HashLife did some `work`, and advanced the job by `generations`.
    pub fn record_hashlife(&mut self, work: u64, generations: u64) {
        self.work += work as f64;
        self.loss = (self.loss + work as f64 - self.cost_on_tiles(generations)).max(0.0);
    }

    /// Notes that tiles did some `work`, and advanced the job by `generations`.
    pub fn record_tiles(&mut self, work: u64, generations: u64) {
        let work = work as f64;
        self.work += self.weight() * work;
        let kept = ((RECENT_WORK - work) / self.recent_work.max(1.0)).clamp(0.0, 1.0);
        self.recent_work = kept * self.recent_work + work;
        self.recent_generations = kept * self.recent_generations + generations as f64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GENERATIONS: u64 = 1_000_000;

    /// What tiles do in each generation. A step of theirs counts twice on the plane.
    const ON_TILES: u64 = 100;

    /// The whole work of a steady job, over that of the same job on tiles alone. HashLife needs so
    /// large a part of that before it gets anywhere, and then finishes at once.
    fn relative_work(population: u128, is_grid_finite: bool, needed: f64) -> f64 {
        let mut ledger = Ledger::new(population, is_grid_finite, false);
        let alone = ledger.weight() * (ON_TILES * GENERATIONS) as f64;
        for done in (0..GENERATIONS).step_by(10) {
            let standing =
                Standing { population, remaining: GENERATIONS - done, hashlife_leads: false };
            if ledger.is_turn_due(standing, population) {
                let missing = (needed * alone - ledger.loss) as u64;
                let allowed = ledger.allowance(standing, 0).unwrap();
                ledger.record_hashlife(missing.min(allowed), 0);
                if allowed >= missing {
                    break;
                }
            }
            ledger.record_tiles(10 * ON_TILES, 10);
        }
        ledger.work / alone
    }

    #[test]
    fn the_bounds_hold() {
        assert!((1.3..=1.5).contains(&relative_work(5000, false, 100.0)));
        for needed in [0.002, 0.01, 0.1, 0.3] {
            // A turn waits until it is half as long as those before it.
            let most = needed * (1.0 + 1.5 / LEVERAGE);
            assert!((needed..=most).contains(&relative_work(5000, false, needed)), "{needed}");
        }
    }

    #[test]
    fn chaos_loses_little() {
        for (population, is_grid_finite) in [(5000, true), (50, false)] {
            assert!((1.01..=1.032).contains(&relative_work(population, is_grid_finite, 100.0)));
        }
    }
}
