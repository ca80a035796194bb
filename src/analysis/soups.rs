//! The census of one small soup after another, as an [`Analyzer`] would give it but far sooner.
//!
//! Nearly every soup ends in common objects. So it is run only until its population has been
//! periodic for a moment, and its ash is recognised. Its lifespan is not tracked down, but left
//! between bounds. A soup that does anything else is handed to the analyzer.

use std::ops::RangeInclusive;

use super::findings::Kind;
use super::objects::Objects;
use super::recogniser::{Ash, Recogniser};
use super::{Analyzer, COPIES, encounters};
use crate::error::{Limit, Result};
use crate::model::cells::CellSet;
use crate::model::geometry::Cell;
use crate::model::pattern::Pattern;
use crate::simulation::{Engine, Simulator};

/// The populations are looked at this often.
const STRIDE: u64 = 16;

/// The periods that are looked for, each with the generations that must have shown it. The second
/// takes in pulsars, and the third pentadecathlons.
const PERIODS: [(usize, usize); 3] = [(2, 12), (6, 24), (30, 60)];

/// Switch engines would go on for ever, and under Life one soup in a million lives this long.
const MOST_GENERATIONS: u64 = 20_000;

/// A soup that takes more than this share of the limit on work might run out in the analyzer.
const SHARE_OF_WORK: u64 = 64;

/// What became of a soup.
pub(crate) enum Ending {
    /// The lifespan is within these bounds. The population is the greatest in the final period.
    Settles {
        lifespan: RangeInclusive<u64>,
        population: u128,
    },
    Grows,
    Undecided,
}

pub(crate) struct SoupAnalyzer {
    analyzer: Analyzer,
    blank: Pattern,
    simulator: Simulator,
    recogniser: Recogniser,
    curve: Vec<u128>,
}

impl SoupAnalyzer {
    /// `blank` has the rule, and no cells.
    pub fn new(analyzer: Analyzer, blank: Pattern) -> Result<Self> {
        let limits = analyzer.simulations.limits.share(COPIES);
        let simulations = analyzer.simulations.clone().limits(limits).engine(Engine::Tiles);
        let (simulator, _) = simulations.simulator(&blank)?;
        Ok(Self {
            recogniser: Recogniser::new(&simulator),
            analyzer,
            blank,
            simulator,
            curve: Vec::new(),
        })
    }

    /// Gives `count` each code of the census, perhaps more than once, with a number of objects.
    pub fn analyze(&mut self, soup: &CellSet, mut count: impl FnMut(&str, u64)) -> Result<Ending> {
        match self.settle(soup) {
            Ok(Some((objects, lifespan))) => {
                objects.count(count)?;
                return Ok(Ending::Settles { lifespan, population: objects.population_range().1 });
            }
            Err(error) if error.limit() != Some(Limit::Memory) => return Err(error),
            _ => {}
        }
        let analysis =
            self.analyzer.analyze(&Pattern { cells: soup.clone().into(), ..self.blank.clone() })?;
        for species in analysis.census().unwrap_or_default() {
            count(species.apgcode.as_deref().unwrap_or(""), species.count);
        }
        Ok(match (analysis.lifespan().zip(analysis.final_population()), analysis.kind()) {
            (Some((lifespan, (_, population))), _) => {
                Ending::Settles { lifespan: lifespan..=lifespan, population }
            }
            (None, Kind::Grows) => Ending::Grows,
            (None, _) => Ending::Undecided,
        })
    }

    /// The objects and the bounds on the lifespan, if the soup is of the usual kind.
    fn settle(&mut self, soup: &CellSet) -> Result<Option<(Objects, RangeInclusive<u64>)>> {
        let Self { simulator, recogniser, curve, analyzer, .. } = self;
        // In the middle of a tile, it stays within that one for longest.
        let (x, y) = soup.bounds().map(|bounds| bounds.centre()).unwrap_or_default();
        let Cell { x, y } = Cell::checked(32 - x, 32 - y)?;
        let mut simulation = simulator.start(&soup.translated(x, y).into())?;
        let most_work = simulator.world.limits.max_work() / SHARE_OF_WORK;
        curve.clear();
        curve.push(soup.population());
        let mut next_look = 0;
        let mut patience = STRIDE;
        while simulation.generation() < MOST_GENERATIONS && simulation.engine().work() < most_work {
            simulation.advance_some(STRIDE, Some(curve))?;
            let now = simulation.generation();
            let shows = |&(period, length): &(usize, usize)| {
                curve.len() > period + length
                    && curve
                        .iter()
                        .rev()
                        .zip(curve.iter().rev().skip(period))
                        .take(length)
                        .all(|(a, b)| a == b)
            };
            let Some(period) = PERIODS.iter().find(|shown| shows(shown)).map(|shown| shown.0)
            else {
                (next_look, patience) = (0, STRIDE);
                continue;
            };
            if now < next_look {
                continue;
            }
            let ash =
                Ash::watch(&mut simulation, period as u64, |population| curve.push(population))?;
            let (objects, rest) = recogniser.recognise(&ash, simulator)?;
            if rest.is_empty() && encounters::are_clear(&objects, simulator)? {
                let is_periodic = |&before: &usize| curve[before] == curve[before + period];
                let earliest = (0..now as usize)
                    .rev()
                    .take_while(is_periodic)
                    .last()
                    .map_or(now, |first| first as u64);
                let is_within_cap = now + objects.period() <= analyzer.cap;
                // A ship's population may have a longer period than was seen.
                let earliest =
                    if objects.has_population_period(period as u64) { earliest } else { 0 };
                return Ok(is_within_cap.then_some((objects, earliest..=now)));
            }
            // Something is on its way to a collision, or has a period that the population hides.
            if patience > 64 * STRIDE {
                break;
            }
            (next_look, patience) = (now + patience, 2 * patience);
        }
        Ok(None)
    }
}
