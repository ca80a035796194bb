//! The default engine, in which HashLife races tiles.
//!
//! The engine that has got further is the *leader*, and has the cells. That is at first tiles,
//! unless the input is a quadtree. From time to time HashLife gets a *turn*, whose length the
//! `ledger` decides. When a turn ends, tiles take the cells and go on, but HashLife keeps its own
//! copy and its next turn starts from there. What it has remembered is of use chiefly for the very
//! generations that it was working on, so it gains more by catching up than by starting again.
//!
//! "Tiles" here stands for [`Adaptive`], which itself may step a busy grid densely.
//!
//! When either engine reaches a limit, the other is given a chance. No clock is read, so on one
//! thread a job changes engines at the same generations on every machine.

mod ledger;

use std::sync::Arc;

use crate::engine::{Adaptive, Changes, Curve, HashLife, Stepper, WorkPlan, World};
use crate::model::cells::CellStates;
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use crate::support::error::{ErrorKind, Result};
use ledger::{Ledger, Standing};

/// The engine that switches. HashLife must be able to run its rule.
#[derive(Clone)]
pub(super) struct Auto {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    leader: Leader,
    ledger: Ledger,
    /// The work of both engines, and of moving the cells between them.
    work: u64,
    plan: WorkPlan,
    /// The work at which the job gives up.
    most_work: u64,
    /// The births and deaths of the last generation, kept from before a switch until the new engine
    /// has advanced.
    inherited_changes: Option<Changes>,
}

/// The engine that has the cells.
#[derive(Clone)]
enum Leader {
    /// The tiles for the rule, and HashLife as its last turn left it.
    Tiles(Box<dyn Stepper>, Option<Chaser>),
    HashLife(Box<HashLife>),
}

/// HashLife while it is behind.
#[derive(Clone)]
struct Chaser {
    hashlife: Box<HashLife>,
    /// The generations by which it is behind.
    lag: u64,
}

impl Auto {
    pub fn new(cells: &LiveCells, world: &Arc<World>) -> Result<Self> {
        let start = |on_hashlife: bool| match on_hashlife {
            true => HashLife::new(cells, world).map(|engine| Leader::HashLife(engine.into())),
            false => Adaptive::start(cells, world, &world.limits).map(|it| Leader::Tiles(it, None)),
        };
        let is_tree = matches!(cells, LiveCells::Tree(_));
        let leader = start(is_tree).or_else(|error| match error.kind() {
            ErrorKind::Limit => start(!is_tree).map_err(|_| error),
            _ => Err(error),
        })?;
        let hashlife_leads = matches!(leader, Leader::HashLife(_));
        Ok(Self {
            world: world.clone(),
            leader,
            ledger: Ledger::new(cells.population(), world.grid.is_finite(), hashlife_leads),
            work: 0,
            plan: WorkPlan::OPEN,
            most_work: u64::MAX,
            inherited_changes: None,
        })
    }

    fn engine(&self) -> &dyn Stepper {
        match &self.leader {
            Leader::Tiles(tiles, _) => &**tiles,
            Leader::HashLife(hashlife) => &**hashlife,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Stepper {
        match &mut self.leader {
            Leader::Tiles(tiles, _) => &mut **tiles,
            Leader::HashLife(hashlife) => &mut **hashlife,
        }
    }

    fn standing(&self) -> Standing {
        Standing {
            population: self.population(),
            remaining: self.plan.generations,
            hashlife_leads: self.leaps(),
        }
    }

    /// Moves the cells to the other engine. After an error they stay where they were.
    pub fn switch(&mut self) -> Result<()> {
        let changes = self.changes()?;
        let cells = self.engine().cells()?;
        self.work += self.ledger.record_move(cells.population(), cells.bytes());
        // Both engines are in memory for a moment.
        let limits = self.world.limits.less(self.bytes());
        let next = match &mut self.leader {
            Leader::Tiles(_, chaser) => {
                let mut hashlife = match chaser.take() {
                    Some(chaser) => chaser.hashlife,
                    None => Box::new(HashLife::new(&LiveCells::default(), &self.world)?),
                };
                hashlife.load(&cells, &limits)?;
                Leader::HashLife(hashlife)
            }
            Leader::HashLife(_) => {
                let limits = limits.less(cells.bytes());
                Leader::Tiles(Adaptive::start(&cells, &self.world, &limits)?, None)
            }
        };
        self.inherited_changes = changes;
        if let Leader::HashLife(hashlife) = std::mem::replace(&mut self.leader, next) {
            self.ledger.restart_tiles();
            self.pause(Chaser { hashlife, lag: 0 });
        }
        Ok(())
    }

    /// As [`Self::switch`], for when the leader cannot go on. If HashLife leads, and its memo leaves
    /// no room for the tiles, the memo is given up.
    fn switch_after_limit(&mut self) -> Result<()> {
        self.switch().or_else(|error| {
            let Leader::HashLife(hashlife) = &mut self.leader else { return Err(error) };
            hashlife.collect();
            self.switch()
        })
    }

    /// Keeps HashLife for its next turn, if it is small beside the limit, which tiles may need
    /// whole. Under a budget, that must not depend on how much memory the machine has.
    fn pause(&mut self, chaser: Chaser) {
        let most = if self.plan.is_budgeted { 16 << 20 } else { u64::MAX };
        let most = most.min(self.world.limits.spare_memory() / 16);
        if let Leader::Tiles(_, kept) = &mut self.leader {
            *kept = Some(chaser).filter(|chaser| chaser.hashlife.bytes() < most.into());
        }
    }

    /// Whether a turn is due. On a bounded grid that HashLife can only treat as the plane, the turn
    /// must be worth its cost in the generations that the pattern needs to reach an edge.
    fn is_turn_due(&mut self) -> Result<bool> {
        let (standing, bytes) = (self.standing(), self.engine().bytes());
        if self.leaps() || !self.ledger.is_turn_due(standing, bytes) {
            return Ok(false);
        }
        if HashLife::suits_grid(&self.world) {
            return Ok(true);
        }
        let room = self.bounds()?.map_or(u64::MAX, |Rect { min, max }| {
            HashLife::generations_as_plane(&self.world, [min.wide(), max.wide()])
        });
        let remaining = standing.remaining.min(room);
        let is_due = self.ledger.is_turn_due(Standing { remaining, ..standing }, bytes);
        self.ledger.postpone_turns();
        Ok(is_due)
    }

    /// Starts a turn of HashLife's while tiles lead, and returns the generations by which it has
    /// taken the job further. That is at most `most`.
    ///
    /// If the population has doubled or halved since HashLife was paused, it is no longer learning
    /// the pattern that there is now. It then takes the cells instead of catching up.
    fn start_turn(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        let (now, suits_grid) = (self.population(), HashLife::suits_grid(&self.world));
        let is_alike = |then: u128| then / 2 <= now && now / 2 <= then;
        let can_catch_up =
            |chaser: &mut Chaser| suits_grid && is_alike(chaser.hashlife.population());
        let Leader::Tiles(_, chaser) = &mut self.leader else { return Ok(0) };
        if let Some(chaser) = chaser.take_if(can_catch_up) {
            return self.chase(chaser, most, curve);
        }
        // A turn that cannot start is no failure.
        if self.switch().is_err() {
            self.ledger.postpone_turns();
        }
        Ok(0)
    }

    /// Runs HashLife until it draws level with tiles, passes them by at most `most` generations, or
    /// ends its turn. Returns the generations by which it passed them.
    fn chase(&mut self, mut chaser: Chaser, most: u64, mut curve: Curve<'_>) -> Result<u64> {
        // Births and deaths must be known after a single generation, so that is never leapt to.
        let most = if most == 1 { 0 } else { most };
        let (mut passed, mut populations) = (0, Vec::new());
        let weight = self.weight_of_hashlife(curve.is_some());
        while chaser.lag > 0 {
            let Chaser { hashlife, lag } = &mut chaser;
            let leap = hashlife.next_leap(curve.is_some()).min(lag.saturating_add(most));
            let work_before = hashlife.work();
            populations.clear();
            let outcome = match self.plan_for_leap(leap.saturating_sub(*lag), weight) {
                Some(plan) => {
                    hashlife.set_plan(plan);
                    hashlife.advance(leap, curve.is_some().then_some(&mut populations))
                }
                None => Ok(0),
            };
            let (work, done) = (hashlife.work() - work_before, *outcome.as_ref().unwrap_or(&0));
            passed = done.saturating_sub(*lag);
            *lag = lag.saturating_sub(done);
            self.work += work;
            self.ledger.record_hashlife(weight * work, passed);
            match outcome {
                // Tiles go on without it, and will notice a cancellation for themselves.
                Err(_) => return Ok(0),
                Ok(0) => {
                    self.pause(chaser);
                    return Ok(0);
                }
                Ok(_) => {}
            }
        }
        self.inherited_changes = if passed == 0 { self.changes()? } else { None };
        if let Some(curve) = &mut curve {
            curve.extend(&populations[populations.len() - passed as usize..]);
        }
        self.leader = Leader::HashLife(chaser.hashlife);
        Ok(passed)
    }

    /// How many times the ledger counts each step of HashLife's work. Curves fill memory quickly,
    /// which takes time that the work leaves out. The factor was chosen by timing Golly's patterns.
    /// A job under a budget is short of work and not of time, so there every step counts once.
    fn weight_of_hashlife(&self, with_curve: bool) -> u64 {
        if with_curve && !self.plan.is_budgeted { 2 } else { 1 }
    }

    /// HashLife's plan for a leap that would advance the job by `generations`, or `None`
    /// if its turn is over. Its work counts `weight` times.
    fn plan_for_leap(&self, generations: u64, weight: u64) -> Option<WorkPlan> {
        let allowance = self.ledger.allowance(self.standing(), generations)? / weight;
        let work = allowance.min(self.most_work.checked_sub(self.work)?);
        Some(WorkPlan { work, ..self.plan })
    }

    /// Advances the leader once, and records the work. It returns 0 if HashLife's turn is over.
    /// With `until`, it does not go past a generation that has that population.
    fn attempt(&mut self, until: Option<u128>, most: u64, curve: Curve<'_>) -> Result<u64> {
        let weight = self.weight_of_hashlife(curve.is_some());
        if let Leader::HashLife(hashlife) = &self.leader {
            let leap = if until.is_some() { 1 } else { hashlife.next_leap(curve.is_some()) };
            let Some(plan) = self.plan_for_leap(leap.min(most), weight) else { return Ok(0) };
            self.engine_mut().set_plan(plan);
        }
        let work_before = self.engine().work();
        let outcome = match until {
            Some(population) => self.engine_mut().advance_until(population, most, curve),
            None => self.engine_mut().advance(most, curve),
        };
        let generations = *outcome.as_ref().unwrap_or(&0);
        let work = self.engine().work() - work_before;
        self.work += work;
        match &mut self.leader {
            Leader::HashLife(_) => self.ledger.record_hashlife(weight * work, generations),
            Leader::Tiles(_, chaser) => {
                self.ledger.record_tiles(work, generations);
                chaser.iter_mut().for_each(|chaser| chaser.lag += generations);
            }
        }
        if generations > 0 {
            self.inherited_changes = None;
        }
        outcome
    }

    /// As [`Self::attempt`], but it changes engines whenever the ledger or a limit calls for that.
    fn advance_on_either(
        &mut self,
        until: Option<u128>,
        most: u64,
        mut curve: Curve<'_>,
    ) -> Result<u64> {
        if self.is_turn_due()?
            && let passed @ 1.. =
                self.start_turn(if until.is_some() { 1 } else { most }, curve.as_deref_mut())?
        {
            return Ok(passed);
        }
        let mut first_limit = None;
        loop {
            match self.attempt(until, most, curve.as_deref_mut()) {
                Ok(0) if self.work >= self.most_work => return Ok(0),
                Ok(0) if first_limit.is_none() && self.switch().is_ok() => {}
                Ok(0) => self.ledger.grant_overdraft(),
                Err(limit) if limit.kind() == ErrorKind::Limit => {
                    // If both engines fail, the tiles' error is reported, since HashLife's may say
                    // only that it cannot run this grid.
                    let is_hashlifes = self.leaps();
                    if let Some(first) = first_limit {
                        return Err(if is_hashlifes { first } else { limit });
                    }
                    match self.switch_after_limit() {
                        Ok(()) => first_limit = Some(limit),
                        Err(error) => return Err(if is_hashlifes { error } else { limit }),
                    }
                }
                outcome => return outcome,
            }
        }
    }
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for Auto {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_on_either(None, most, curve)
    }

    fn advance_until(&mut self, population: u128, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_on_either(Some(population), most, curve)
    }

    fn alive(&self) -> u128 {
        self.engine().alive()
    }

    fn population(&self) -> u128 {
        self.engine().population()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        Ok(self.engine_mut().changes()?.or(self.inherited_changes))
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        self.engine().bounds()
    }

    fn cells(&self) -> Result<LiveCells> {
        self.engine().cells()
    }

    fn equals(&self, other: &CellStates) -> bool {
        self.engine().equals(other)
    }

    fn as_any(&self) -> Option<&dyn std::any::Any> {
        self.engine().as_any()
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn bytes(&self) -> u128 {
        match &self.leader {
            Leader::Tiles(tiles, Some(chaser)) => tiles.bytes() + chaser.hashlife.bytes(),
            _ => self.engine().bytes(),
        }
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }

    fn leaps(&self) -> bool {
        matches!(self.leader, Leader::HashLife(_))
    }

    fn set_plan(&mut self, plan: WorkPlan) {
        self.plan = plan;
        self.most_work = self.work.saturating_add(plan.work);
    }
}
