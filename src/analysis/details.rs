//! The further figures that LifeWiki's infobox and LifeViewer's Identify give for a pattern.

use super::objects::unfolding::unfolded;
use super::periodic::{Activity, Periodic};
use crate::engine::World;
use crate::engine::simulation::Simulator;
use crate::model::cells::{Alive, CellSet, CellStates};
use crate::model::geometry::{Cell, NEIGHBOURHOOD, Rect};
use crate::model::pattern::LiveCells;
use crate::model::rule::{RuleRange, Symmetry};
use crate::model::soup::SoupSymmetry;
use crate::support::error::Result;

/// The memory that turning a shape takes for each of its cells, which are listed twice.
const BYTES_PER_CELL: u128 = 48;

/// The figures that [`Analyzer::details`](super::Analyzer::details) adds to an analysis. One that
/// does not apply to the pattern is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// The generations until a periodic pattern recurs in any orientation that its rule allows. It
    /// divides the period, and is 2 for a glider.
    pub r#mod: Option<u64>,
    /// The symmetry of the phase that was given, unless the cells stand for hexagons or triangles.
    pub symmetry: Option<SoupSymmetry>,
    /// The least population over one period, or up to the lifespan of a pattern that settles.
    pub min_population: Option<u128>,
    /// The greatest population over the same generations.
    pub max_population: Option<u128>,
    /// The first generation that has the greatest population.
    pub peak_generation: Option<u64>,
    /// The box that holds every phase of one period.
    pub envelope: Option<Rect>,
    /// The number of cells of an oscillator that change. It is 0 for a still life.
    pub rotor: Option<u128>,
    /// The number of cells of an oscillator or a still life that are always there, unchanged.
    pub stator: Option<u128>,
    /// The share of the rotor and the stator together that oscillates with the full period.
    pub strict_volatility: Option<f64>,
    /// The heat, divided by the number of cells in the rotor and the stator together.
    pub temperature: Option<f64>,
    /// The rules under which every phase of a periodic pattern evolves as it does under its own.
    pub rule_range: Option<RuleRange>,
}

impl Details {
    /// The details that any pattern has. Its populations are taken over the `generations` from 0 to
    /// the one given, if any.
    pub(super) fn of(
        cells: &LiveCells,
        generations: Option<u64>,
        simulator: &Simulator,
    ) -> Result<Self> {
        let mut details = Self { symmetry: symmetry(cells, &simulator.world)?, ..Self::default() };
        if let Some(generations) = generations {
            let (mut least, mut most, mut peak) = (cells.population(), cells.population(), 0);
            simulator.start(cells)?.advance_with(generations, |generation, population| {
                least = least.min(population);
                if population > most {
                    (most, peak) = (population, generation);
                }
            })?;
            (details.min_population, details.max_population) = (Some(least), Some(most));
            details.peak_generation = Some(peak);
        }
        Ok(details)
    }

    /// Adds the details that only a periodic pattern has.
    pub(super) fn with_period(
        mut self,
        pattern: &Periodic<'_>,
        activity: Activity,
    ) -> Result<Self> {
        let &Periodic { simulator, cells, period, .. } = pattern;
        let world = &simulator.world;
        (self.rotor, self.stator) = activity.rotor_and_stator.unzip();
        self.temperature = activity.per_cell(activity.heat);
        if self.rotor.is_some() {
            self.strict_volatility = activity.per_cell(pattern.cells_with_full_period()? as f64);
        }

        let mut simulation = simulator.start(cells)?;
        let first = shape(&*simulation.flat_cells()?, world)?;
        let (mut previous, mut seen) = (CellStates::default(), [false; 512]);
        for generation in 0..period {
            let phase = simulation.owned_cells()?;
            self.envelope = self.envelope.into_iter().chain(phase.bounds()).reduce(Rect::union);
            if self.r#mod.is_none() && generation > 0 && period.is_multiple_of(generation) {
                let now = shape(&phase, world)?;
                let matches = |symmetry| image(&first, symmetry, world) == now;
                self.r#mod = world.rule.symmetries().into_iter().any(matches).then_some(generation);
            }
            if world.rule.has_rule_range() {
                note_neighbourhoods(&phase, &phase.differences(&previous), world, &mut seen)?;
            }
            previous = phase;
            simulation.advance(1)?;
        }
        self.r#mod = self.r#mod.or(Some(period));
        self.rule_range = world.rule.rule_range(&seen);
        Ok(self)
    }
}

/// `cells` in one piece and at the origin.
fn shape(cells: &CellStates, world: &World) -> Result<CellStates> {
    world.limits.check_copies("the pattern", cells.population() * BYTES_PER_CELL, 2)?;
    Ok(world.at_origin(&unfolded(cells, &world.grid)).0)
}

/// What `symmetry` makes of a `shape`, at the origin.
fn image(shape: &CellStates, symmetry: Symmetry, world: &World) -> CellStates {
    let moved = shape.iter().map(|(cell, state)| (symmetry.apply((cell.x, cell.y)).into(), state));
    world.at_origin(&moved.collect()).0
}

/// Catagolue's name for the symmetry of `cells`. `None` if they are too many to list.
fn symmetry(cells: &LiveCells, world: &World) -> Result<Option<SoupSymmetry>> {
    let fits = world.limits.check_copies("", cells.population() * BYTES_PER_CELL, 2).is_ok();
    if !fits || world.rule.is_hexagonal() || world.rule.is_triangular() {
        return Ok(None);
    }
    let shape = shape(&*cells.flat(&world.limits)?, world)?;
    let Some(bounds) = shape.bounds() else { return Ok(None) };
    let is_kept =
        |symmetry| !world.limits.is_cancelled() && image(&shape, symmetry, world) == shape;
    let symmetry = SoupSymmetry::of_shape(bounds, is_kept);
    world.limits.check_cancel().map(|()| symmetry)
}

/// Marks in `seen` the 3x3 neighbourhood of live cells that each cell of `phase` has, if it is one
/// of the `changed` cells or next to one. A dying cell's neighbours do not matter to it.
fn note_neighbourhoods(
    phase: &CellStates,
    changed: &CellSet,
    World { grid, limits, .. }: &World,
    seen: &mut [bool; 512],
) -> Result<()> {
    let alive = phase.alive(Alive::One);
    let square = |cell: Cell| NEIGHBOURHOOD.map(|step| grid.neighbour(cell, step));
    for cell in CellSet::from_iter(changed.unordered().flat_map(square).flatten()).unordered() {
        limits.check_cancel()?;
        let lives = square(cell).map(|near| near.is_some_and(|near| alive.contains(near)));
        seen[lives.into_iter().fold(0, |bits, lives| bits << 1 | usize::from(lives))] |=
            phase.state(cell) < 2;
    }
    Ok(())
}
