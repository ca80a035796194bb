//! [`Simulation`]: an engine with its count of generations. It also skips whole cycles on a finite
//! grid, and keeps cells from passing the end of the range of coordinates.

mod auto;
mod boards;
mod builder;
mod recurrence;
mod schedule;
#[cfg(test)]
mod tests;
mod trajectory;

use std::fmt;
use std::sync::Arc;

pub use boards::Boards;
pub use builder::SimulationBuilder;
pub(crate) use builder::Simulator;
pub(crate) use recurrence::{Landmark, Recurrence, RecurrenceFinder};
pub use schedule::Schedule;
pub use trajectory::Trajectory;

use crate::engine::{self, Adaptive, Cells, Changes, Curve, HashLife, Stepper, WorkPlan, World};
use crate::model::cells::CellStates;
use crate::model::geometry::Rect;
use crate::model::pattern::{LiveCells, Pattern};
use crate::support::error::{Error, Result};
use crate::support::limits::{Budget, Limits};
use auto::Auto;

/// On a finite grid, a cycle to skip is looked for while more generations than this remain.
const WORTH_SKIPPING: u64 = 1 << 15;

/// The cells are compared with an earlier generation's once in this many generations. The common
/// periods divide it, so the first comparison finds them.
const CYCLE_STRIDE: u64 = 24;

/// A way to compute generations. The choice changes speed only, never a cell.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Races `HashLife` against `Tiles`, and so is seldom much slower than the faster of them. While
    /// most of a finite grid is busy, it computes every cell instead, which is faster than either.
    #[default]
    Auto,
    /// The plain hash set of live cells: the definition, and slow.
    Cells,
    /// Bit tiles under SIMD, of which only those that change are visited. Best on chaos.
    Tiles,
    /// A memoised quadtree. Best on patterns that repeat themselves. It cannot run a range above 1,
    /// or B0 on a finite grid. On a bounded grid it stops when the pattern could reach an edge, unless
    /// the grid is a torus whose sides are powers of two. In a run that is left to
    /// [`Chance`](crate::Chance), `Tiles` takes its place.
    HashLife,
}

impl Engine {
    fn start(self, cells: &LiveCells, world: &Arc<World>) -> Result<Box<dyn Stepper>> {
        Ok(match self {
            Self::Cells => Box::new(Cells::new(cells, world)?),
            _ if world.draws.is_some() => engine::sparse(cells, world, &world.limits)?,
            Self::Auto if HashLife::suits_rule(world) => Box::new(Auto::new(cells, world)?),
            Self::Auto => Adaptive::start(cells, world, &world.limits)?,
            Self::Tiles => engine::sparse(cells, world, &world.limits)?,
            Self::HashLife => Box::new(HashLife::new(cells, world)?),
        })
    }
}

/// A pattern that can be advanced, edited, cloned and sent to another thread.
///
/// After any error it can still be used, and is at the last generation that it completed.
///
/// ```
/// use torlife::{Cell, Simulation};
///
/// let mut life = Simulation::new(&"3o!".parse()?)?;
/// life.advance(1)?;
/// let mut damaged = life.clone();
/// damaged.edit(|pattern| pattern.remove(Cell::new(1, 0)))?;
/// life.advance(100)?;
/// damaged.advance(100)?;
/// assert_eq!((life.population(), damaged.population()), (3, 0));
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Simulation {
    engine: Box<dyn Stepper>,
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    /// The work that it may still do, if it is part of an analysis.
    budget: Budget,
    /// The builder that started it, and its pattern's metadata with no cells. `None` for the
    /// simulations that an analysis starts for itself.
    origin: Option<Box<(SimulationBuilder, Pattern)>>,
    generation: u64,
    /// The generation that the whole job is known to reach.
    goal: u64,
    /// For this many more generations, no cell can pass the end of the range of coordinates.
    headroom: u64,
    repetition: Repetition,
}

/// What is known of whether the cells repeat, so that whole cycles can be skipped.
#[derive(Clone)]
enum Repetition {
    /// No cycle is looked for, because the grid is infinite or the run is left to chance.
    NotSought,
    /// No cycle has been found yet.
    Sought(RecurrenceFinder),
    /// The cells come back after this many generations.
    Every(u64),
}

impl Simulation {
    /// Starts a simulation of `pattern` with the default engine, threads and limits.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        Self::builder().start(pattern)
    }

    /// A builder, with which to choose the engine, the threads and the limits.
    pub fn builder() -> SimulationBuilder {
        SimulationBuilder::default()
    }

    fn launch(engine: Box<dyn Stepper>, simulator: &Simulator, generation: u64) -> Self {
        let Simulator { world, budget, .. } = simulator.clone();
        let finder = RecurrenceFinder::new(generation.saturating_add(1024), 1024, u64::MAX);
        let can_cycle = world.grid.is_finite() && world.draws.is_none();
        let repetition = if can_cycle { Repetition::Sought(finder) } else { Repetition::NotSought };
        Self { engine, world, budget, origin: None, generation, goal: 0, headroom: 0, repetition }
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> u128 {
        self.engine.population()
    }

    /// The number of cells that are alive. That is the population under a rule table, the cells in
    /// odd states under History and Super, and otherwise those in state 1.
    pub fn alive(&self) -> u128 {
        self.engine.alive()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        self.engine.bounds()
    }

    /// The cells as they are now, with the metadata of the pattern that they came from.
    pub fn pattern(&self) -> Result<Pattern> {
        let metadata = self.metadata().cloned().unwrap_or_default();
        let cells = self.engine.cells()?;
        let cells = if self.world.rule.alternates() { cells.plane(0)? } else { cells };
        let layout = metadata.layout.filter(|_| self.generation == metadata.generation);
        Ok(Pattern { cells, layout, generation: self.generation, ..metadata })
    }

    /// The metadata of the pattern that the simulation started from, with the chance of this run.
    /// `None` for a simulation that an analysis started.
    pub(crate) fn metadata(&self) -> Option<&Pattern> {
        self.origin.as_ref().map(|origin| &origin.1)
    }

    /// Lets `change` alter or replace the pattern, and carries on from the result. After an error
    /// nothing has changed. The engine starts afresh, so make many changes in one call.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Pattern) -> Result<T>) -> Result<T> {
        let mut pattern = self.pattern()?;
        let result = change(&mut pattern)?;
        let builder = self.origin.as_ref().map(|origin| origin.0.clone()).unwrap_or_default();
        *self = builder.start(&pattern)?;
        Ok(result)
    }

    /// Advances by exactly `generations`.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        let goal = self.aim(generations)?;
        while self.generation() < goal {
            self.advance_some(goal - self.generation(), None)?;
        }
        Ok(())
    }

    /// Advances by exactly `generations`, and gives `record` each generation reached with its
    /// population. This is far faster than advancing by one at a time.
    pub fn advance_with(
        &mut self,
        generations: u64,
        mut record: impl FnMut(u64, u128),
    ) -> Result<()> {
        let goal = self.aim(generations)?;
        let mut curve = Vec::new();
        while self.generation() < goal {
            let before = self.generation();
            self.advance_some(goal - before, Some(&mut curve))?;
            curve
                .drain(..)
                .zip(1..)
                .for_each(|(population, step)| record(before + step, population));
        }
        Ok(())
    }

    /// Advances for only a moment, and returns by how many generations: at least one, unless `most`
    /// is 0, and at most `most`. A program that must stay responsive calls this in a loop.
    pub fn advance_briefly(&mut self, most: u64) -> Result<u64> {
        let before = self.generation;
        if self.aim(most)? > before {
            self.advance_some(most, None)?;
        }
        Ok(self.generation - before)
    }

    /// Notes that the job will go on for at least `generations` more, which helps engines
    /// to plan. It returns the generation at the end of those.
    pub(crate) fn aim(&mut self, generations: u64) -> Result<u64> {
        let goal = self.generation().checked_add(generations);
        let goal = goal.ok_or_else(|| {
            Error::too_large("the generation would be beyond the range of 64 bits")
        })?;
        self.goal = self.goal.max(goal);
        Ok(goal)
    }

    /// Advances for a moment: by at least one generation, and at most `most`.
    pub(crate) fn advance_some(&mut self, most: u64, curve: Curve<'_>) -> Result<()> {
        self.world.limits.check_cancel()?;
        self.advance_uncancelled(most, curve)
    }

    /// As [`Self::advance_some`], but it starts even if the work has been cancelled. An advance by
    /// one generation of a 3x3 rule then completes.
    pub(crate) fn advance_uncancelled(&mut self, most: u64, curve: Curve<'_>) -> Result<()> {
        let most = most.min(self.headroom()?);
        let most = match self.repetition {
            // One generation is always left to the engine, which may be asked for its changes.
            Repetition::Every(period) if curve.is_none() => {
                let skipped = (most - 1) / period * period;
                self.generation += skipped;
                most - skipped
            }
            Repetition::Sought(_) if self.is_worth_skipping() && !self.engine.leaps() => {
                most.min(CYCLE_STRIDE - self.generation % CYCLE_STRIDE)
            }
            _ => most,
        };
        self.drive(|engine| engine.advance(most, curve))?;
        self.look_for_cycle();
        Ok(())
    }

    /// As [`Self::advance_some`], but it does not go past a generation that has `population`.
    pub(crate) fn advance_until(
        &mut self,
        population: u128,
        most: u64,
        curve: Curve<'_>,
    ) -> Result<()> {
        self.world.limits.check_cancel()?;
        let most = most.min(self.headroom()?);
        self.drive(|engine| engine.advance_until(population, most, curve))
    }

    /// Has the engine `advance`, and counts the generations and the work.
    #[inline]
    fn drive(&mut self, advance: impl FnOnce(&mut dyn Stepper) -> Result<u64>) -> Result<()> {
        let remaining = self.goal.saturating_sub(self.generation);
        self.engine.set_plan(WorkPlan {
            generations: remaining,
            work: self.budget.left(),
            memo_bytes: self.budget.memo_bytes(),
            is_budgeted: self.budget.is_limited(),
        });
        let work_before = self.engine.work();
        let done = advance(&mut *self.engine)?;
        self.generation += done;
        self.headroom -= done;
        self.budget.spend_on_generations(self.engine.work() - work_before, done)?;
        if done == 0 { Err(self.budget.exhausted()) } else { Ok(()) }
    }

    /// The generations for which no cell can pass the end of the range of coordinates. It is an
    /// error if there are none.
    fn headroom(&mut self) -> Result<u64> {
        if self.headroom == 0 {
            let grid = &self.world.grid;
            // Only the ends of an infinite side matter.
            let along = |side: Option<u64>, low: i64, high: i64| match side {
                Some(_) => u64::MAX,
                None => low.abs_diff(i64::MIN).min(high.abs_diff(i64::MAX)),
            };
            let bounds = if grid.is_finite() { None } else { self.engine.bounds()? };
            self.headroom = bounds.map_or(u64::MAX, |Rect { min, max }| {
                let cells =
                    along(grid.width(), min.x, max.x).min(along(grid.height(), min.y, max.y));
                cells / self.world.rule.range() as u64
            });
        }
        Some(self.headroom).filter(|&room| room > 0).ok_or_else(Error::coordinate_overflow)
    }

    fn is_worth_skipping(&self) -> bool {
        self.goal.saturating_sub(self.generation()) > WORTH_SKIPPING
    }

    /// Compares the cells with the landmark, or takes a new landmark, if either is due.
    fn look_for_cycle(&mut self) {
        let is_due = self.is_worth_skipping()
            && (self.engine.leaps() || self.generation.is_multiple_of(CYCLE_STRIDE));
        let (true, Repetition::Sought(finder)) = (is_due, &mut self.repetition) else { return };
        let world @ World { grid, limits, .. } = &*self.world;
        if let Some(landmark) = finder.landmark()
            && let Ok(Some(recurrence)) = landmark.recurrence(self.generation, &*self.engine, world)
        {
            self.repetition = Repetition::Every(recurrence.period);
        } else if self.generation >= finder.next_landmark() {
            // Skipping is only a short cut, so it is not worth more than a little of the memory.
            let room = limits.check_copies("a landmark", self.engine.bytes(), 6);
            let cells = room.and_then(|()| self.engine.cells()?.flat(&limits.share(8)));
            finder.replace_landmark(self.generation, cells.ok(), grid);
        }
    }

    /// The changes since the generation just before. They are known after advancing by one.
    pub(crate) fn changes(&mut self) -> Result<Option<Changes>> {
        self.engine.changes()
    }

    pub(crate) fn cells(&self) -> Result<LiveCells> {
        self.engine.cells()
    }

    /// The cells listed one by one. Copying them is charged to the budget.
    pub(crate) fn flat_cells(&self) -> Result<Arc<CellStates>> {
        let cells = self.cells()?.flat(&self.world.limits.less(self.engine.bytes()))?;
        self.budget.spend_on_bytes(cells.bytes()).map(|()| cells)
    }

    /// As [`Self::flat_cells`], in the form from which a pattern or another simulation is made.
    pub(crate) fn snapshot(&self) -> Result<LiveCells> {
        self.flat_cells().map(LiveCells::Flat)
    }

    /// As [`Self::flat_cells`], but not shared with the engine.
    pub(crate) fn owned_cells(&self) -> Result<CellStates> {
        self.flat_cells().map(Arc::unwrap_or_clone)
    }

    pub(crate) fn engine(&self) -> &dyn Stepper {
        &*self.engine
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }
}

impl Pattern {
    /// The pattern as it is `generations` later. To choose the engine or to follow the population,
    /// use a [`Simulation`].
    pub fn advanced(&self, generations: u64, limits: &Limits) -> Result<Self> {
        let mut simulation = Simulation::builder().limits(limits.clone()).start(self)?;
        simulation.advance(generations)?;
        simulation.pattern()
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("generation", &self.generation())
            .field("population", &self.population())
            .finish_non_exhaustive()
    }
}
