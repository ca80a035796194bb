//! A pattern in motion: an engine, and the count of generations.

mod auto;
mod cycle;
#[cfg(test)]
mod tests;

use std::fmt;
use std::num::NonZero;
use std::sync::LazyLock;

use fearless_simd::Level;

pub(crate) use cycle::CycleFinder;

use crate::engine::{Cells, Curve, HashLife, Stepper, Tiles, World};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::cells::CellSet;
use crate::model::geometry::Rect;
use crate::model::pattern::{LiveCells, Oversize, Pattern};
use auto::Auto;

/// On a finite grid, a cycle is looked for while more generations than this remain.
const WORTH_SKIPPING: u64 = 1 << 15;

/// It is looked for this often. The common periods divide it, so they are seen in one round.
const CYCLE_STRIDE: u64 = 24;

/// A way to compute generations. The choice changes speed only, never a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Moves between `Tiles` and `HashLife` by what it measures.
    #[default]
    Auto,
    /// The plain hash set of live cells: the definition, and slow.
    Cells,
    /// Bit tiles under SIMD, of which only those that change are visited. Best on chaos.
    Tiles,
    /// A memoised quadtree. Best on patterns that repeat themselves. It cannot run a rule with B0,
    /// nor a pattern that reaches round a grid other than a torus whose sides are powers of two.
    HashLife,
}

/// Sets up a [`Simulation`]. It comes from [`Simulation::builder`].
#[derive(Clone, Debug, Default)]
pub struct SimulationBuilder {
    engine: Engine,
    threads: usize,
    limits: Limits,
}

impl SimulationBuilder {
    /// Chooses the engine. The default is [`Engine::Auto`].
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets the most threads to use. The default, 0, is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Starts a simulation of `pattern`, under its own rule and on its own grid.
    pub fn start(&self, pattern: &Pattern) -> Result<Simulation> {
        let world = self.world(pattern)?;
        let mut about = pattern.clone().fitted(Oversize::Error, &self.limits)?;
        let cells = std::mem::take(&mut about.cells);
        Simulation::launch(self.engine, world, &cells, Pattern { unplaced: None, ..about })
    }

    pub(crate) fn world(&self, pattern: &Pattern) -> Result<World> {
        let (rule, grid) = (pattern.rule()?, pattern.topology()?);
        if rule.has_b0() {
            if !grid.is_finite() {
                return Err(Error::input(format!(
                    "the rule {rule} has B0, so it would fill an infinite grid at once; use --torus"
                )));
            }
            self.limits.check_cells("a grid that B0 fills", grid.extent().area())?;
        }
        Ok(World {
            rule,
            grid,
            limits: self.limits.clone(),
            threads: self.thread_count(),
            simd: Level::new(),
        })
    }

    pub(crate) fn thread_count(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        if self.threads == 0 { *CORES } else { self.threads }
    }
}

/// A pattern that can be advanced.
///
/// After any error it is still whole, at the generation that it had reached.
pub struct Simulation {
    engine: Box<dyn Stepper>,
    choice: Engine,
    world: World,
    /// The metadata and the generation. The cells are in the engine.
    about: Pattern,
    /// For this many more generations, no cell can pass the end of the range of coordinates.
    headroom: u64,
    repetition: Repetition,
    /// The generation that the whole job is known to reach.
    goal: u64,
}

enum Repetition {
    /// The grid is infinite.
    NotSought,
    Sought(CycleFinder),
    /// The cells come back after this many generations.
    Every(u64),
}

impl Simulation {
    /// Starts a simulation of `pattern` with the default engine, threads and limits.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        Self::builder().start(pattern)
    }

    /// Starts on setting up a simulation.
    pub fn builder() -> SimulationBuilder {
        SimulationBuilder::default()
    }

    fn launch(choice: Engine, world: World, cells: &LiveCells, about: Pattern) -> Result<Self> {
        let engine: Box<dyn Stepper> = match choice {
            Engine::Auto => Box::new(Auto::new(cells, &world)?),
            Engine::Cells => Box::new(Cells::new(cells.flat(&world.limits)?.into_owned(), &world)),
            Engine::Tiles => Box::new(Tiles::new(&*cells.flat(&world.limits)?, &world)?),
            Engine::HashLife => Box::new(HashLife::new(cells, &world)?),
        };
        let repetition = match world.grid.is_finite() {
            true => {
                Repetition::Sought(CycleFinder::new(about.generation.saturating_add(1024), 1024))
            }
            false => Repetition::NotSought,
        };
        Ok(Self { engine, choice, world, about, headroom: 0, repetition, goal: 0 })
    }

    /// A simulation of other cells in the same world, from generation 0.
    pub(crate) fn restarted(&self, cells: &LiveCells) -> Result<Self> {
        Self::launch(
            self.choice,
            self.world.clone(),
            cells,
            Pattern { generation: 0, ..self.about.clone() },
        )
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> u64 {
        self.about.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.engine.population()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        self.engine.bounds()
    }

    /// The cells as they are now, with the metadata of the pattern that they came from.
    pub fn pattern(&self) -> Result<Pattern> {
        Ok(Pattern { cells: self.engine.cells()?, ..self.about.clone() })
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
        let (goal, mut curve) = (self.aim(generations)?, Vec::new());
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

    /// Notes that the job will go on for `generations` at least, and gives the generation then.
    pub(crate) fn aim(&mut self, generations: u64) -> Result<u64> {
        let goal = self.generation().checked_add(generations);
        let goal = goal
            .ok_or_else(|| Error::limit("the generation would be beyond the range of 64 bits"))?;
        self.goal = self.goal.max(goal);
        Ok(goal)
    }

    /// Advances by a slice of time: at least one generation, and at most `most`.
    pub(crate) fn advance_some(&mut self, most: u64, curve: Curve<'_>) -> Result<()> {
        self.world.limits.check_cancel()?;
        let most = most.min(self.headroom()?);
        let most = match self.repetition {
            // One generation is always left to the engine, which may be asked for its births.
            Repetition::Every(period) if curve.is_none() => {
                let skipped = (most - 1) / period * period;
                self.about.generation += skipped;
                most - skipped
            }
            Repetition::Sought(_) if self.is_worth_skipping() && !self.engine.leaps() => {
                most.min(CYCLE_STRIDE - self.about.generation % CYCLE_STRIDE)
            }
            _ => most,
        };
        self.engine.expect(self.goal.saturating_sub(self.generation()));
        let done = self.engine.advance(most, curve)?;
        self.about.generation += done;
        self.headroom -= done;
        self.look_for_cycle();
        Ok(())
    }

    fn headroom(&mut self) -> Result<u64> {
        if self.headroom == 0 {
            let World { grid, .. } = &self.world;
            // Only the ends of an infinite side matter.
            let along = |side: Option<u64>, low: i64, high: i64| match side {
                Some(_) => u64::MAX,
                None => low.abs_diff(i64::MIN).min(high.abs_diff(i64::MAX)),
            };
            let bounds = if grid.is_finite() { None } else { self.engine.bounds()? };
            self.headroom = bounds.map_or(u64::MAX, |Rect { min, max }| {
                along(grid.width(), min.x, max.x).min(along(grid.height(), min.y, max.y))
            });
        }
        Some(self.headroom).filter(|&room| room > 0).ok_or_else(Error::coordinate_overflow)
    }

    fn is_worth_skipping(&self) -> bool {
        self.goal.saturating_sub(self.generation()) > WORTH_SKIPPING
    }

    fn look_for_cycle(&mut self) {
        if self.is_worth_skipping()
            && (self.engine.leaps() || self.generation().is_multiple_of(CYCLE_STRIDE))
            && let Repetition::Sought(finder) = &mut self.repetition
            && let Some(period) =
                finder.inspect(self.about.generation, &*self.engine, &self.world.limits)
        {
            self.repetition = Repetition::Every(period);
        }
    }

    /// The cells born in the last generation, after advancing by one.
    pub(crate) fn births(&mut self) -> Result<u128> {
        self.engine.births()
    }

    pub(crate) fn cells(&self) -> Result<LiveCells> {
        self.engine.cells()
    }

    pub(crate) fn flat_cells(&self) -> Result<CellSet> {
        self.cells()?.into_flat(&self.world.limits)
    }

    /// What other cells would become in the same world.
    pub(crate) fn future_of(&self, cells: &CellSet, generations: u64) -> Result<CellSet> {
        let mut simulation = self.restarted(&cells.clone().into())?;
        simulation.advance(generations)?;
        simulation.flat_cells()
    }

    pub(crate) fn engine(&self) -> &dyn Stepper {
        &*self.engine
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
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
