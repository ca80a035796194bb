//! The engine that picks itself, by measuring.
//!
//! It starts on tiles, or on HashLife if the input is a tree, and tries HashLife whenever its
//! `trial_budget` allows. HashLife keeps its memo between trials, so that warming up is not lost. When
//! either engine reaches a limit, the other is given a chance.

mod trial_budget;

use std::time::{Duration, Instant};

use crate::engine::{Curve, HashLife, Stepper, Tiles, World};
use crate::error::{ErrorKind, Result};
use crate::model::cells::CellSet;
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use trial_budget::TrialBudget;

/// On a grid that HashLife can only treat as the plane, a trial needs this many generations of room.
const LEAST_ROOM: u64 = 256;

pub(super) struct Auto {
    world: World,
    running: Running,
    trial_budget: TrialBudget,
}

enum Running {
    /// With HashLife as its last trial left it.
    Tiles(Box<Tiles>, Option<Box<HashLife>>),
    HashLife(Box<HashLife>),
}

impl Running {
    fn tiles(cells: &LiveCells, world: &World) -> Result<Self> {
        Ok(Self::Tiles(Box::new(Tiles::new(&*cells.flat(&world.limits)?, world)?), None))
    }
}

impl Auto {
    pub fn new(cells: &LiveCells, world: &World) -> Result<Self> {
        let running = match cells {
            LiveCells::Tree(_) if !world.rule.has_b0() => {
                Running::HashLife(Box::new(HashLife::new(cells, world)?))
            }
            _ => Running::tiles(cells, world)?,
        };
        Ok(Self {
            world: world.clone(),
            running,
            trial_budget: TrialBudget::new(cells.population()),
        })
    }

    fn engine(&self) -> &dyn Stepper {
        match &self.running {
            Running::Tiles(tiles, _) => &**tiles,
            Running::HashLife(hashlife) => &**hashlife,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Stepper {
        match &mut self.running {
            Running::Tiles(tiles, _) => &mut **tiles,
            Running::HashLife(hashlife) => &mut **hashlife,
        }
    }

    fn is_on_trial(&self) -> bool {
        matches!(self.running, Running::HashLife(_))
    }

    /// Moves the pattern to the other engine. After an error it stays where it was.
    pub fn switch(&mut self) -> Result<()> {
        let (start, cells) = (Instant::now(), self.engine().cells()?);
        let next = match &mut self.running {
            Running::Tiles(_, idle) => Running::HashLife(match idle.take() {
                Some(mut hashlife) => hashlife.load(&cells).map(|()| hashlife)?,
                None => Box::new(HashLife::new(&cells, &self.world)?),
            }),
            Running::HashLife(_) => Running::tiles(&cells, &self.world)?,
        };
        let previous = std::mem::replace(&mut self.running, next);
        self.trial_budget.book_hashlife(start.elapsed().as_secs_f64(), 0, cells.population());
        if let (Running::HashLife(hashlife), Running::Tiles(_, idle)) =
            (previous, &mut self.running)
        {
            // A memo is kept only while it is small beside the limit, which tiles may need whole.
            let most = (self.world.limits.max_memory() / 8).min(16 << 20);
            *idle = Some(hashlife).filter(|it| it.bytes() < most);
            self.trial_budget.close_trial();
        }
        Ok(())
    }

    fn has_room_to_leap(&mut self) -> Result<bool> {
        let (world, bounds) = (self.world.clone(), self.bounds()?);
        let room =
            |Rect { min, max }| HashLife::generations_as_plane(&world, [min.wide(), max.wide()]);
        Ok(HashLife::suits(&world) || bounds.is_none_or(|bounds| room(bounds) >= LEAST_ROOM))
    }

    /// One slice on the running engine, with its cost booked. HashLife may get nowhere.
    fn attempt(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        let start = Instant::now();
        let outcome = match &mut self.running {
            Running::Tiles(tiles, _) => tiles.advance(most, curve),
            Running::HashLife(hashlife) => {
                let leap = hashlife.next_leap(curve.is_some()).min(most);
                let Some(seconds) = self.trial_budget.allowance(leap, hashlife.population()) else {
                    return Ok(0);
                };
                hashlife.advance_by(
                    start.checked_add(Duration::from_secs_f64(seconds.min(1e9))),
                    most,
                    curve,
                )
            }
        };
        let book =
            if self.is_on_trial() { TrialBudget::book_hashlife } else { TrialBudget::book_tiles };
        let (generations, population) = (*outcome.as_ref().unwrap_or(&0), self.population());
        book(&mut self.trial_budget, start.elapsed().as_secs_f64(), generations, population);
        outcome
    }
}

impl Stepper for Auto {
    fn advance(&mut self, most: u64, mut curve: Curve<'_>) -> Result<u64> {
        if !self.is_on_trial() && self.trial_budget.open_trial() && self.has_room_to_leap()? {
            // A trial that cannot start is no failure.
            self.switch().ok();
        }
        let mut first_limit = None;
        loop {
            match self.attempt(most, curve.as_deref_mut()) {
                Ok(0) if first_limit.is_none() && self.switch().is_ok() => {}
                Ok(0) => self.trial_budget.extend_trial(),
                Err(limit) if limit.kind() == ErrorKind::Limit => {
                    // The tiles' limit is the one to report: HashLife's may be only the grid.
                    let was_on_trial = self.is_on_trial();
                    if let Some(first) = first_limit {
                        return Err(if was_on_trial { first } else { limit });
                    }
                    match self.switch() {
                        Ok(()) => first_limit = Some(limit),
                        Err(error) => return Err(if was_on_trial { error } else { limit }),
                    }
                }
                outcome => return outcome,
            }
        }
    }

    fn population(&self) -> u128 {
        self.engine().population()
    }

    fn births(&mut self) -> Result<u128> {
        self.engine_mut().births()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.engine_mut().bounds()
    }

    fn cells(&self) -> Result<LiveCells> {
        self.engine().cells()
    }

    fn equals(&self, other: &CellSet) -> bool {
        self.engine().equals(other)
    }

    fn leaps(&self) -> bool {
        self.is_on_trial()
    }

    fn expect(&mut self, generations: u64) {
        self.trial_budget.outlook = generations;
    }
}
