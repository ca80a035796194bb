//! The engine that takes every generation in turn for `auto`, and moves the cells between a sparse
//! engine and the dense one.
//!
//! > A finite grid is stepped densely from when the sparse engine does more work in a generation than
//! > the dense one would, until few enough cells differ from two generations before.
//!
//! The dense engine keeps no record of where the activity is, so "few enough" is a guess: under
//! Life, one cell in 64. It is halved each time that the sparse engine then proves the slower.
//!
//! A map reads every generation, which from the sparse engine takes as long for cells that sleep as for
//! others. So a grid that is being mapped stays dense until it is nearly empty.

use std::sync::Arc;

use super::{Changes, Curve, Dense, Stepper, World, sparse};
use crate::model::cells::CellStates;
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The choice of engine is reviewed after the work of this many dense generations. A review takes about
/// that of two, and a move that of 50.
const REVIEW_INTERVAL: u64 = 256;

/// A grid that is being mapped counts as nearly empty if fewer than one in this many cells are alive.
const NEARLY_EMPTY: u128 = 512;

/// A sparse engine or the dense one, whichever suits the cells for now.
#[derive(Clone)]
pub(crate) struct Adaptive {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    engine: Either,
    /// The work of one dense generation, in sixteenths of a step.
    dense_cost: u64,
    /// The number of times that the dense engine has been left.
    departures: u32,
    /// The work of the engines that were used before this one.
    earlier_work: u64,
    /// This engine's work at the last review, and the generations since then.
    reviewed_work: u64,
    unreviewed_generations: u64,
}

#[derive(Clone)]
enum Either {
    Sparse(Box<dyn Stepper>),
    /// During a review, it has a copy of the engine as it was up to two generations ago.
    Dense(Box<Dense>, Option<Box<Dense>>),
}

impl Adaptive {
    /// Starts the best engine for `cells` that takes every generation in turn. It is dense at first if
    /// they are spread over half of the grid. `limits` hold while the cells are loaded.
    pub fn start(
        cells: &LiveCells,
        world: &Arc<World>,
        limits: &Limits,
    ) -> Result<Box<dyn Stepper>> {
        Ok(match Self::new(cells, world, limits)? {
            Some(engine) => Box::new(engine),
            None => sparse(cells, world, limits)?,
        })
    }

    /// As [`Self::start`], but it returns `None` if the dense engine could never run the cells.
    pub fn new(cells: &LiveCells, world: &Arc<World>, limits: &Limits) -> Result<Option<Self>> {
        if Dense::cost(&CellStates::default(), world, &world.limits).is_none() {
            return Ok(None);
        }
        let flat = cells.flat(&limits.share(2))?;
        let Some(dense_cost) = Dense::cost(&flat, world, &world.limits) else { return Ok(None) };
        let area = world.grid.extent().area();
        let is_spread = world.rule.has_b0() || 2 * flat.occupied.area_of_blocks() >= area;
        let engine =
            match is_spread.then(|| Dense::new(&flat, world, &limits.less(flat.bytes()))).flatten()
            {
                Some(dense) => Either::Dense(dense.into(), None),
                None => Either::Sparse(sparse(&LiveCells::Flat(flat), world, limits)?),
            };
        Ok(Some(Self {
            world: world.clone(),
            engine,
            dense_cost,
            departures: 0,
            earlier_work: 0,
            reviewed_work: 0,
            unreviewed_generations: 0,
        }))
    }

    fn engine(&self) -> &dyn Stepper {
        match &self.engine {
            Either::Sparse(sparse) => &**sparse,
            Either::Dense(dense, _) => &**dense,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Stepper {
        match &mut self.engine {
            Either::Sparse(sparse) => &mut **sparse,
            Either::Dense(dense, _) => &mut **dense,
        }
    }

    /// Whether the dense engine has the cells.
    pub fn is_dense(&self) -> bool {
        matches!(self.engine, Either::Dense(..))
    }

    /// Moves the cells to the other engine, unless there is no room for that.
    pub fn switch(&mut self) {
        let limits = self.world.limits.less(self.bytes());
        let Ok(cells) = self.cells() else { return };
        let limits = limits.less(cells.bytes());
        let other = match self.is_dense() {
            true => sparse(&cells, &self.world, &limits).ok().map(Either::Sparse),
            false => cells.flat(&limits).ok().and_then(|cells| {
                Some(Either::Dense(Dense::new(&cells, &self.world, &limits)?.into(), None))
            }),
        };
        if let Some(other) = other {
            (self.earlier_work, self.engine) = (self.work(), other);
            (self.reviewed_work, self.unreviewed_generations) = (0, 0);
        }
    }

    /// Reviews the choice of engine if that is due, and returns the most generations to advance by
    /// before this is called again.
    fn review(&mut self) -> u64 {
        let (work, generations) =
            (self.engine().work() - self.reviewed_work, self.unreviewed_generations);
        let is_wrong = match &mut self.engine {
            Either::Sparse(_) if 16 * work < REVIEW_INTERVAL * self.dense_cost => return u64::MAX,
            Either::Sparse(_) => 16 * work / self.dense_cost > generations,
            Either::Dense(..) if generations < REVIEW_INTERVAL => {
                return REVIEW_INTERVAL - generations;
            }
            Either::Dense(dense, earlier) if generations < REVIEW_INTERVAL + 2 => {
                earlier.get_or_insert_with(|| dense.clone());
                return REVIEW_INTERVAL + 2 - generations;
            }
            Either::Dense(dense, earlier) => {
                let few = dense.few_differences.unbounded_shr(self.departures);
                let is_kept_for_map = self.world.is_mapped
                    && NEARLY_EMPTY * dense.population() >= self.world.grid.extent().area();
                let is_quiet = earlier
                    .take()
                    .is_some_and(|earlier| !is_kept_for_map && dense.differences(&earlier) <= few);
                self.departures += u32::from(is_quiet);
                is_quiet
            }
        };
        (self.reviewed_work, self.unreviewed_generations) = (self.engine().work(), 0);
        if is_wrong {
            self.switch();
        }
        REVIEW_INTERVAL
    }

    /// Reviews the choice of engine, and has that engine `advance` by at most `most` generations.
    #[inline]
    fn advance_with(
        &mut self,
        most: u64,
        advance: impl FnOnce(&mut dyn Stepper, u64) -> Result<u64>,
    ) -> Result<u64> {
        let most = most.min(self.review());
        let done = advance(self.engine_mut(), most)?;
        self.unreviewed_generations = self.unreviewed_generations.saturating_add(done);
        Ok(done)
    }
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for Adaptive {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_with(most, |engine, most| engine.advance(most, curve))
    }

    fn advance_until(&mut self, population: u128, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_with(most, |engine, most| engine.advance_until(population, most, curve))
    }

    fn population(&self) -> u128 {
        self.engine().population()
    }

    fn alive(&self) -> u128 {
        self.engine().alive()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        self.engine_mut().changes()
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
        self.earlier_work + self.engine().work()
    }

    fn bytes(&self) -> u128 {
        self.engine().bytes()
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
