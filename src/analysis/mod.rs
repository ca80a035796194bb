//! What a pattern is, and what it becomes.
//!
//! On a finite grid every pattern ends in a `cycle`, which is found exactly. On the `plane` a
//! pattern has settled when it can be cut into `objects`, each with a periodic `orbit`, that never
//! meet; or it shows periodic `growth`. The population curve only says when to look: no verdict
//! rests on it alone.

mod census;
mod code;
mod cycle;
mod growth;
mod objects;
mod orbit;
mod periodicity;
mod plane;
mod separation;

use num_integer::gcd;

pub(crate) use census::{Census, Species};
pub(crate) use cycle::Cycle;
pub(crate) use objects::Decomposer;

use crate::engine::World;
use crate::error::{Error, Result};
use crate::model::cells::CellSet;
use crate::model::pattern::Pattern;
use crate::simulation::{Simulation, SimulationBuilder};
use orbit::Orbit;

/// The cap on generations, unless another is given.
pub(crate) const DEFAULT_CAP: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    Empty,
    StillLife,
    Oscillator,
    Spaceship,
    Settles,
    Grows,
    #[default]
    Unknown,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::StillLife => "still_life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Settles => "settles",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        }
    }
}

/// Everything is counted from the pattern's own generation. What does not apply is `None`.
#[derive(Debug, Default)]
pub(crate) struct Analysis {
    pub kind: Kind,
    pub period: Option<u64>,
    pub displacement: Option<(i64, i64)>,
    pub heat: Option<f64>,
    pub volatility: Option<f64>,
    pub apgcode: Option<String>,
    pub lifespan: Option<u64>,
    pub final_population: Option<(u128, u128)>,
    pub census: Option<Census>,
}

/// Whether to find only what ends a run or closes a loop, or also all that describes the pattern.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Fate,
    Full,
}

/// A pattern has settled exactly if its lifespan and final period together are within `cap`.
pub(crate) fn analyze(
    pattern: &Pattern,
    simulations: &SimulationBuilder,
    cap: u64,
    depth: Depth,
) -> Result<Analysis> {
    let simulation = simulations.start(&pattern.clone().with_generation(0))?;
    let (start, world) = (simulation.flat_cells(), simulation.world().clone());
    let mut analysis = if world.grid.is_finite() {
        by_cycle(simulation, cap, depth)?
    } else if world.grid.is_plane() {
        plane::analyze(simulation, cap, depth)?
    } else {
        on_tube(simulation, cap)?
    };
    if let (Some(period), Some(displacement)) = (analysis.period, analysis.displacement) {
        let start = start?;
        analysis.kind = match (period, displacement) {
            (1, _) if start.is_empty() => Kind::Empty,
            (1, (0, 0)) => Kind::StillLife,
            (_, (0, 0)) => Kind::Oscillator,
            _ => Kind::Spaceship,
        };
        if depth == Depth::Full {
            describe_periodic(
                &mut analysis,
                &start,
                simulations.start(&pattern.clone().with_generation(0))?,
                &world,
            )?;
        }
    }
    Ok(analysis)
}

fn by_cycle(simulation: Simulation, cap: u64, depth: Depth) -> Result<Analysis> {
    let world = simulation.world().clone();
    let Some(cycle) = Cycle::find(simulation, cap, |_, _| ())? else {
        return Ok(Analysis::default());
    };
    let has_census = depth == Depth::Full && !world.rule.has_b0();
    Ok(Analysis {
        kind: Kind::Settles,
        period: Some(cycle.period),
        displacement: (cycle.lifespan == 0).then_some((0, 0)),
        lifespan: Some(cycle.lifespan),
        final_population: Some(cycle.population_range),
        census: has_census.then(|| Decomposer::new(&world).census_of_cycle(&cycle)).transpose()?,
        ..Analysis::default()
    })
}

/// With one infinite side, only a pattern that recurs as a whole is recognised, and it has no census.
fn on_tube(simulation: Simulation, cap: u64) -> Result<Analysis> {
    let (start, grid) = (simulation.flat_cells()?, simulation.world().grid.clone());
    let mut ship = simulation.restarted(&start.clone().into())?;
    let (first, mut range) = (start.bounds(), (start.population(), start.population()));
    while let Some(first) = first.filter(|_| ship.generation() < cap && ship.population() > 0) {
        ship.advance(1)?;
        range = (range.0.min(ship.population()), range.1.max(ship.population()));
        if ship.population() == start.population()
            && let Some(now) = ship.bounds()?
        {
            let along = |side: Option<u64>, now: i64, first: i64| {
                side.map_or(now.wrapping_sub(first), |_| 0)
            };
            let step =
                (along(grid.width(), now.x(), first.x()), along(grid.height(), now.y(), first.y()));
            if ship.engine().equals(&start.translated(step.0, step.1)) {
                let (period, final_population) = (Some(ship.generation()), Some(range));
                return Ok(Analysis {
                    period,
                    displacement: Some(step),
                    lifespan: Some(0),
                    final_population,
                    ..Analysis::default()
                });
            }
        }
    }
    by_cycle(simulation, cap, Depth::Fate)
}

/// Adds heat, volatility and the code to the analysis of a pattern that is periodic from the start.
fn describe_periodic(
    analysis: &mut Analysis,
    start: &CellSet,
    mut simulation: Simulation,
    world: &World,
) -> Result<()> {
    let (period, is_stationary) =
        (analysis.period.unwrap_or(1), analysis.displacement == Some((0, 0)));
    let (mut births, mut ever, mut always) = (0, start.clone(), start.clone());
    for _ in 0..period {
        simulation.advance(1)?;
        births += simulation.births()?;
        if is_stationary {
            let cells = simulation.flat_cells()?;
            cells.unordered_words().for_each(|word| ever.insert_word(word));
            always = always.intersection(&cells);
        }
    }
    // Over a period there are as many deaths as births.
    analysis.heat = Some(2.0 * births as f64 / period as f64);
    let rotor = (ever.population() - always.population()) as f64;
    analysis.volatility =
        (is_stationary && !ever.is_empty()).then(|| rotor / ever.population() as f64);

    if !world.rule.has_b0() {
        let orbit = Orbit::find(objects::unwrapped(start, &world.grid).at_origin(), world, period)?;
        let is_the_same_on_the_plane = |it: &Orbit| {
            (Some(it.period), Some(it.step)) == (analysis.period, analysis.displacement)
        };
        analysis.apgcode =
            orbit.filter(is_the_same_on_the_plane).map(|it| code::canonical(&it)).transpose()?;
    }
    Ok(())
}

/// The canonical code of a still life, oscillator or spaceship.
pub(crate) fn apgcode_of(pattern: &Pattern, simulations: &SimulationBuilder) -> Result<String> {
    let analysis = analyze(pattern, simulations, DEFAULT_CAP, Depth::Full)?;
    match (analysis.apgcode, analysis.kind) {
        (Some(code), _) if code::is_oversized(&code) => {
            Err(Error::limit("the pattern is too large for an apgcode"))
        }
        (Some(code), _) => Ok(code),
        (None, Kind::Settles | Kind::Grows | Kind::Unknown) => Err(Error::input(format!(
            "only a still life, oscillator or spaceship has an apgcode, and this pattern's kind is '{}'",
            analysis.kind.name()
        ))),
        (None, _) => Err(Error::input(
            "the pattern behaves otherwise on the plane, so it has no apgcode; try --plane",
        )),
    }
}

impl Analysis {
    /// As in `c/4 diagonal`, `2c/7 orthogonal` or `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let ((dx, dy), period) = (self.displacement.filter(|&step| step != (0, 0))?, self.period?);
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        let divisor = gcd(gcd(dx, dy), period);
        let (far, near, period) = (dx.max(dy) / divisor, dx.min(dy) / divisor, period / divisor);
        let cells = if far == 1 { String::new() } else { far.to_string() };
        let per = if period == 1 { String::new() } else { format!("/{period}") };
        Some(match near {
            0 => format!("{cells}c{per} orthogonal"),
            _ if near == far => format!("{cells}c{per} diagonal"),
            _ => format!("({far},{near})c{per}"),
        })
    }
}

/// The first generation from `from` on at which `holds`, given that it holds at `to` and stays so.
/// `advance` moves a state on by some generations. It looks near `from` first.
fn first_generation<State>(
    (mut from, mut to): (u64, u64),
    mut state: State,
    advance: impl Fn(&State, u64) -> Result<State>,
    holds: impl Fn(u64, &State) -> Result<bool>,
) -> Result<(u64, State)> {
    if holds(from, &state)? {
        return Ok((from, state));
    }
    let mut stride = 4u64;
    while to - from > 1 {
        let probe = from + stride.min((to - from) / 2);
        let later = advance(&state, probe - from)?;
        if holds(probe, &later)? {
            to = probe;
        } else {
            (from, state, stride) = (probe, later, stride.saturating_mul(8));
        }
    }
    Ok((to, advance(&state, 1)?))
}
