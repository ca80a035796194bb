//! The fate of a pattern on the plane, where gliders may fly off for ever.

use super::objects::{Decomposer, Objects};
use super::{Analysis, Depth, Kind, first_generation, growth, periodicity};
use crate::error::Result;
use crate::model::pattern::LiveCells;
use crate::simulation::Simulation;

/// Only this much of the end of the curve is kept, so periods beyond half of it go unnoticed.
const MOST_KEPT: usize = 1 << 22;
const FIRST_LOOK: u64 = 32;

pub(super) fn analyze(simulation: Simulation, cap: u64, depth: Depth) -> Result<Analysis> {
    let mut search = Search {
        decomposer: Decomposer::new(simulation.world()),
        origin: simulation.cells()?,
        curve: vec![simulation.population()],
        simulation,
        cap,
    };
    // What settles just within the cap shows it only some time later.
    let horizon = cap.saturating_mul(2).saturating_add(8 * FIRST_LOOK);
    // A verdict is costly, so a quiet spell that failed one must grow threefold before the next.
    let mut tried_length = 0;
    let mut next_growth_check = 8 * FIRST_LOOK;
    loop {
        let now = search.simulation.generation();
        let next = match now.checked_sub(cap) {
            None => (now + (now / 4).max(FIRST_LOOK)).min(cap),
            Some(beyond) => now.saturating_add(beyond.max(FIRST_LOOK)).min(horizon),
        };
        search.advance_to(next)?;
        let match_lengths = periodicity::match_lengths(&search.curve);
        if let Some((period, length)) = periodicity::periodic_end(&match_lengths)
            && (!(tried_length..3 * tried_length).contains(&length) || next == horizon)
        {
            if let Some(analysis) = search.verdict(period, length, depth)? {
                return Ok(analysis);
            }
            tried_length = length;
        }
        if (next_growth_check.min(cap)..=cap).contains(&next)
            && let Some(period) = periodicity::growth_period(&search.curve)
        {
            if let Some(period) = growth::confirm(&search.simulation, period, &search.curve)? {
                return Ok(Analysis {
                    kind: Kind::Grows,
                    period: Some(period),
                    ..Analysis::default()
                });
            }
            next_growth_check = next.saturating_mul(4);
        }
        let may_have_settled = next <= cap
            || match_lengths
                .iter()
                .any(|&matched| matched as u64 > (next - cap).min(MOST_KEPT as u64 / 4));
        if next == horizon || !may_have_settled {
            return Ok(Analysis::default());
        }
    }
}

struct Search {
    simulation: Simulation,
    origin: LiveCells,
    /// The populations up to the present.
    curve: Vec<u128>,
    decomposer: Decomposer,
    cap: u64,
}

impl Search {
    fn advance_to(&mut self, generation: u64) -> Result<()> {
        let curve = &mut self.curve;
        self.simulation.advance_with(generation - self.simulation.generation(), |_, population| {
            if curve.len() == MOST_KEPT {
                curve.drain(..MOST_KEPT / 4);
            }
            curve.push(population);
        })
    }

    /// The analysis, if the pattern has settled. Its population has had `period` for `length`
    /// generations.
    fn verdict(&mut self, period: u64, length: u64, depth: Depth) -> Result<Option<Analysis>> {
        let now = self.simulation.generation();
        let Some(objects) = self.independent_objects(period, length)? else { return Ok(None) };
        let moment = now + objects.time;
        let lifespan = self.lifespan(&objects, moment)?;
        // Labels that were watched through the last interaction have merged too much.
        if lifespan > now {
            return Ok(None);
        }
        let period = objects.period();
        if lifespan.saturating_add(period) > self.cap {
            return Ok(Some(Analysis::default()));
        }
        let populations = (0..period).map(|time| objects.population_at(time.into()));
        Ok(Some(Analysis {
            kind: Kind::Settles,
            period: Some(period),
            displacement: objects.displacement().filter(|_| lifespan == 0),
            lifespan: Some(lifespan),
            final_population: populations.clone().min().zip(populations.max()),
            census: (depth == Depth::Full).then(|| self.decomposer.census(&objects)).transpose()?,
            ..Analysis::default()
        }))
    }

    /// Objects that never interact again. Those that move apart are checked by geometry, and those
    /// that keep their distance by running them through their common period.
    fn independent_objects(&mut self, period: u64, length: u64) -> Result<Option<Objects>> {
        let (simulation, cap, cells) = (&self.simulation, self.cap, self.simulation.flat_cells()?);
        let is_hopeless = |objects: &Objects| objects.period() > cap || objects.may_meet();
        let keep_apart = |objects: &Objects| -> Result<bool> {
            let (mut trial, mut agrees) = (simulation.restarted(&cells.clone().into())?, true);
            trial.advance(objects.time)?;
            trial.advance_with(objects.period(), |time, population| {
                agrees &= objects.population_at((time - objects.time).into()) == population;
            })?;
            Ok(agrees && objects.predict(objects.period().into(), &trial.flat_cells()?)?)
        };
        // An object's period may be a multiple of its population's, by any factor if that is 1.
        let longest = (4 * period).max(32).max((length / 8).min(1024));
        let is_final = |objects: &Objects| Ok(is_hopeless(objects) || keep_apart(objects)?);
        if let Ok(objects) = self.decomposer.decompose(&cells, longest, is_final)?
            && !is_hopeless(&objects)
        {
            return Ok(Some(objects));
        }
        match self.decomposer.decompose_coarsely(&cells, simulation, 4 * period)? {
            Some(objects) if !is_hopeless(&objects) && keep_apart(&objects)? => Ok(Some(objects)),
            _ => Ok(None),
        }
    }

    /// The first generation that the objects, run backwards from `moment`, account for. It is no
    /// earlier than the last population that they get wrong, and nearly always just after it.
    fn lifespan(&self, objects: &Objects, moment: u64) -> Result<u64> {
        let time = |generation: u64| i128::from(generation) - i128::from(moment);
        let mut past = self.curve.iter().rev().zip((0..=self.simulation.generation()).rev());
        let wrong = past.find(|&(&population, generation)| {
            objects.population_at(time(generation)) != population
        });
        let earliest = wrong.map_or(0, |(_, generation)| generation + 1);

        let mut replay = self.simulation.restarted(&self.origin)?;
        replay.advance(earliest)?;
        let (lifespan, _) = first_generation(
            (earliest, moment.max(earliest)),
            replay.flat_cells()?,
            |cells, generations| self.simulation.future_of(cells, generations),
            |generation, cells| objects.predict(time(generation), cells),
        )?;
        Ok(lifespan)
    }
}
