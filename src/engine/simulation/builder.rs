//! Setting up simulations: one for a user, or many short ones for an analysis.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Engine, Simulation};
use crate::engine::{SmallTorus, World};
use crate::model::cells::CellStates;
use crate::model::chance::{Chance, Draws};
use crate::model::pattern::{LiveCells, Oversize, Pattern};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::{Budget, Limits};

/// Sets up a [`Simulation`]. It comes from [`Simulation::builder`].
#[derive(Clone, Debug, Default)]
pub struct SimulationBuilder {
    pub(crate) engine: Engine,
    pub(crate) limits: Limits,
    /// The chance that was chosen, or `None` to go on under that of each pattern.
    pub(crate) chance: Option<Chance>,
    /// Whether a map will read the cells of every generation.
    pub(crate) is_mapped: bool,
}

impl SimulationBuilder {
    /// Chooses the engine. The default is [`Engine::Auto`].
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets the most threads to use, as [`Limits::with_max_threads`] does. The default, 0, is one
    /// for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { limits: self.limits.with_max_threads(threads), ..self }
    }

    /// Sets the limits. If they have no cap on threads, one that was set earlier is kept.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits: limits.or_threads_of(&self.limits), ..self }
    }

    /// Leaves each generation partly to `chance`, in place of the [pattern's own](Pattern::chance).
    #[must_use]
    pub fn chance(self, chance: Chance) -> Self {
        Self { chance: Some(chance), ..self }
    }

    /// The chance under which the builder runs `pattern`.
    pub(crate) fn chance_of(&self, pattern: &Pattern) -> Chance {
        self.chance.unwrap_or_else(|| pattern.chance())
    }

    /// Starts a simulation of `pattern`, under its own rule and on its own grid.
    pub fn start(&self, pattern: &Pattern) -> Result<Simulation> {
        let chance = self.chance_of(pattern);
        let (simulator, cells) = self.clone().chance(chance).simulator(pattern)?;
        let metadata = Pattern {
            cells: LiveCells::default(),
            // Wrapping the cells onto their grid moves them off the board that they were read on.
            layout: pattern
                .layout
                .filter(|_| simulator.world.grid.is_plane() || pattern.bounds() == cells.bounds()),
            chance,
            continues_chance: pattern.continues_chance && chance.is_random(),
            ..pattern.clone()
        };
        let engine = self.engine.start(&cells, &simulator.world)?;
        let mut simulation = Simulation::launch(engine, &simulator, pattern.generation);
        simulation.origin = Some(Box::new((self.clone(), metadata)));
        Ok(simulation)
    }

    /// Checks that `pattern` can be run. It returns a simulator for its rule and its grid, and its
    /// cells as they lie on that grid. The pattern's own chance is not applied.
    pub(crate) fn simulator(&self, pattern: &Pattern) -> Result<(Simulator, LiveCells)> {
        let (mut rule, grid) = (pattern.rule()?, pattern.topology()?);
        pattern.check_states()?;
        if !rule.is_3x3() && grid.is_twisted() {
            return Err(Error::input(format!(
                "a rule with a range above 1 or on triangles runs on the plane, on a plain torus or within walls, not on {grid}"
            )));
        }
        let chance = self.chance.unwrap_or_default();
        self.check_chance(chance, &rule, &grid)?;
        if rule.has_b0() && grid.is_finite() {
            self.limits.check_cells("a grid that B0 fills", grid.extent().area())?;
        } else if rule.has_b0() {
            rule = rule.against_background().ok_or_else(|| {
                let message = format!("empty space changes under {rule} (B0), so it would fill an infinite grid at once");
                Error::input(message).with_remedy(Remedy::UseFiniteGrid)
            })?;
        }
        let mut cells = pattern.clone().fitted(Oversize::Error, &self.limits)?.cells;
        if rule.alternates() && pattern.generation % 2 == 1 {
            cells = cells.all_in_state(2, &self.limits)?;
        }
        let mut world = World::new(rule, grid, &self.limits.less(pattern.bytes()));
        world.draws = chance.draws_from(pattern.generation);
        world.is_mapped = self.is_mapped;
        Ok((
            Simulator { world: world.into(), engine: self.engine, budget: Budget::default() },
            cells,
        ))
    }

    /// Fails if `chance` has no meaning under `rule`, or would fill an infinite `grid`.
    fn check_chance(&self, chance: Chance, rule: &Rule, grid: &Topology) -> Result<()> {
        let needs_finite_grid = |what: &str| {
            let message =
                format!("{what} needs a finite grid, since it would fill an infinite one");
            Err(Error::usage(message).with_remedy(Remedy::UseFiniteGrid))
        };
        match chance.has_noise() {
            true if rule.states() > 2 => Err(Error::usage(format!(
                "noise flips cells between two states, and {rule} has {}",
                rule.states()
            ))),
            true if !grid.is_finite() => needs_finite_grid("noise"),
            true => self.limits.check_cells("a grid that noise fills", grid.extent().area()),
            false if chance.is_random() && rule.has_b0() && !grid.is_finite() => {
                needs_finite_grid("an alpha below 1 under a rule with B0")
            }
            false => Ok(()),
        }
    }
}

/// Starts simulations of cells that have no metadata, all under one rule, on one grid and drawing
/// on one budget of work.
#[derive(Clone)]
pub(crate) struct Simulator {
    /// The rule, the grid, the limits and the instruction set.
    pub world: Arc<World>,
    pub engine: Engine,
    pub budget: Budget,
}

impl Simulator {
    /// Starts a simulation in generation 0.
    pub fn start(&self, cells: &LiveCells) -> Result<Simulation> {
        self.resume(cells, 0)
    }

    /// Starts a simulation whose cells are those of `generation`.
    pub fn resume(&self, cells: &LiveCells, generation: u64) -> Result<Simulation> {
        let small_torus = match (self.engine, cells) {
            (Engine::Auto, LiveCells::Flat(cells)) => SmallTorus::new(&cells.occupied, &self.world),
            _ => None,
        };
        let engine = match small_torus {
            Some(torus) => Box::new(torus),
            None => self.engine.start(cells, &self.world)?,
        };
        self.budget.spend_on_bytes(engine.bytes())?;
        Ok(Simulation::launch(engine, self, generation))
    }

    /// What `cells` have become after `generations`.
    pub fn future(&self, cells: impl Into<LiveCells>, generations: u64) -> Result<CellStates> {
        let mut simulation = self.start(&cells.into())?;
        simulation.advance(generations)?;
        simulation.owned_cells()
    }

    /// This simulator with the `draws` of chance, if there are any.
    pub fn with_draws(&self, draws: Option<Draws>) -> Cow<'_, Self> {
        if draws.is_none() {
            return Cow::Borrowed(self);
        }
        let mut world = World::clone(&self.world);
        world.draws = draws;
        Cow::Owned(Self { world: world.into(), ..self.clone() })
    }

    /// This simulator with one of so many equal `shares` of its memory.
    pub fn with_share_of_memory(&self, shares: usize) -> Self {
        let mut world = World::clone(&self.world);
        world.limits = world.limits.share(shares);
        Self { world: world.into(), ..self.clone() }
    }

    /// A simulator for small objects that are alone on the plane. It always uses tiles, since such
    /// a job is too short for a choice of engine to pay.
    pub fn in_isolation(&self) -> Self {
        let world = Arc::new(self.world.on_plane());
        Self { world, engine: Engine::Tiles, budget: self.budget.clone() }
    }
}
