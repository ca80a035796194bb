//! The fate of a pattern on a bounded grid: the cycle that it falls into, and the objects which
//! that cycle is made of.

use super::cycle::Cycle;
use crate::analysis::findings::{Depth, Fate, RanOut, Undecided};
use crate::analysis::objects::census::Census;
use crate::analysis::objects::decomposer::{Decomposer, SECOND_WINDOW};
use crate::analysis::objects::decomposition::Objects;
use crate::analysis::objects::recogniser::{Ash, Recogniser};
use crate::engine::simulation::Simulator;
use crate::model::pattern::LiveCells;
use crate::support::error::{Limit, Result};

/// Finds the fate of `cells` on a bounded grid. A census is taken only if both sides of the grid
/// are finite, empty space stays empty, and `depth` asks for one. The fate is unknown if the lifespan
/// plus the period exceeds `cap` generations.
pub(super) fn fate(
    simulator: &Simulator,
    cells: &LiveCells,
    cap: u64,
    depth: Depth,
) -> Result<Fate> {
    let mut last = None;
    let cycle = match Cycle::find(simulator, cells, cap, |generation, population| {
        last = Some((generation, population))
    }) {
        Err(error) if error.limit() == Some(Limit::Work) => Err(RanOut::Work),
        cycle => cycle?.ok_or(RanOut::Generations(cap)),
    };
    let cycle = match cycle {
        Ok(cycle) => cycle,
        Err(ran_out) => return Ok(Fate::Unknown(Undecided { last, ..ran_out.into() })),
    };
    let world = &simulator.world;
    let has_census = depth >= Depth::Full && world.grid.is_finite() && !world.rule.has_b0();
    let objects = match has_census.then(|| CycleDecomposer::new(simulator).objects(&cycle)) {
        Some(Err(error)) if error.limit() == Some(Limit::Work) => None,
        objects => objects.transpose()?,
    };
    let census = objects.as_ref().map(|objects| objects.census()).transpose()?;
    let listed = objects.filter(|_| depth == Depth::EachObject);
    Ok(Fate::Settles {
        lifespan: cycle.lifespan,
        period: cycle.period,
        displacement: Some(cycle.displacement),
        populations: cycle.population_range,
        objects: listed
            .map(|objects| objects.list(-i128::from(objects.time), world))
            .transpose()?,
        census: census.map(|census| census.species(&world.rule)),
    })
}

/// Cuts cycles on one finite grid, under one rule, into objects. It caches the shapes that it
/// meets, so reusing it for many cycles is faster.
pub(crate) struct CycleDecomposer {
    simulator: Simulator,
    recogniser: Recogniser,
    decomposer: Decomposer,
}

impl CycleDecomposer {
    pub fn new(simulator: &Simulator) -> Self {
        Self {
            simulator: simulator.clone(),
            recogniser: Recogniser::new(simulator),
            decomposer: Decomposer::new(simulator),
        }
    }

    /// Counts the objects that `cycle` is made of.
    pub fn census(&mut self, cycle: &Cycle) -> Result<Census> {
        self.objects(cycle)?.census()
    }

    /// Cuts `cycle` into objects. If its period is 1 or 2, common clusters are looked up first, and
    /// only the remaining cells go through the slower [`Decomposer`].
    fn objects(&mut self, cycle: &Cycle) -> Result<Objects> {
        let (known, rest) = if cycle.period <= 2 {
            let mut simulation = self.simulator.start(&cycle.cells)?;
            self.recogniser
                .recognise(&Ash::watch(&mut simulation, cycle.period)?, &self.simulator)?
        } else {
            (Objects::default(), cycle.cells.clone().into_flat(&self.simulator.world.limits)?)
        };
        let predicts_populations = |objects: &Objects| {
            for (&population, time) in cycle.populations.iter().zip(0..) {
                self.simulator.world.limits.check_cancel()?;
                let found = objects.population_at(time - i128::from(objects.time));
                if known.population_at(time) + found != population {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let longest = cycle.period.saturating_mul(2).max(SECOND_WINDOW);
        let first_groups = self.decomposer.first_groups(&rest)?;
        let outcome =
            self.decomposer.decompose(&rest, &first_groups, longest, predicts_populations)?;
        Ok(match outcome {
            // Every group is periodic alone, yet together they do something else. So the whole
            // grid counts as one unidentified object.
            Err(objects) if objects.unidentified == 0 => {
                Objects { unidentified: 1, ..Objects::default() }
            }
            // Anything that was recognised has period 1 or 2, and `objects.time` is then even. So
            // it is in the same phase at that time, and can be added as it is.
            Ok(mut objects) | Err(mut objects) => {
                objects.by_orbit.extend(known.by_orbit);
                objects
            }
        })
    }
}
