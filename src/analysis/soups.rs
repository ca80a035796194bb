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

/// Populations are compared this far apart, and not counted in between. The periods of blinkers,
/// pulsars and pentadecathlons divide it.
const STRIDE: u64 = 30;

/// So many populations in a row with period 2 are seldom chance. Without them, it takes this many
/// equal ones a stride apart.
const EVEN_POPULATIONS: u64 = 8;
const QUIET_STRIDES: u32 = 4;

/// Ash that has not been recognised by then has something rare in it.
const MOST_QUIET_STRIDES: u32 = 64;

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
}

impl SoupAnalyzer {
    /// `blank` has the rule, and no cells.
    pub fn new(analyzer: Analyzer, blank: Pattern) -> Result<Self> {
        let limits = analyzer.simulations.limits.share(COPIES);
        let simulations = analyzer.simulations.clone().limits(limits).engine(Engine::Tiles);
        let (simulator, _) = simulations.simulator(&blank)?;
        Ok(Self { recogniser: Recogniser::new(&simulator), analyzer, blank, simulator })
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
        let Self { simulator, recogniser, analyzer, .. } = self;
        // In the middle of a tile, it stays within that one for longest.
        let (x, y) = soup.bounds().map(|bounds| bounds.centre()).unwrap_or_default();
        let Cell { x, y } = Cell::checked(32 - x, 32 - y)?;
        let mut simulation = simulator.start(&soup.translated(x, y).into())?;
        let most_work = simulator.world.limits.max_work() / SHARE_OF_WORK;
        // The lifespan is no less than `earliest`, if the final population has the stride's period.
        let (mut earliest, mut quiet_strides) = (0, 0);
        while simulation.generation() < MOST_GENERATIONS
            && simulation.engine().work() < most_work
            && quiet_strides < MOST_QUIET_STRIDES
        {
            let (start, population) = (simulation.generation(), simulation.population());
            simulation.advance(STRIDE)?;
            if simulation.population() != population {
                (earliest, quiet_strides) = (start + 1, 0);
                continue;
            }
            // Something may be on its way to a collision, so each look waits twice as long.
            quiet_strides += 1;
            if !quiet_strides.is_power_of_two() {
                continue;
            }
            let mut curve = Vec::with_capacity(EVEN_POPULATIONS as usize);
            simulation.advance_with(EVEN_POPULATIONS, |_, population| curve.push(population))?;
            let period = match curve[2..] == curve[..curve.len() - 2] {
                true => 2,
                false if quiet_strides >= QUIET_STRIDES => STRIDE,
                false => continue,
            };
            let now = simulation.generation();
            let (objects, rest) =
                recogniser.recognise(&Ash::watch(&mut simulation, period)?, simulator)?;
            if rest.is_empty() && encounters::are_clear(&objects, simulator)? {
                let earliest = if objects.has_population_period(STRIDE) { earliest } else { 0 };
                let is_within_cap = now + objects.period() <= analyzer.cap;
                return Ok(is_within_cap.then_some((objects, earliest..=now)));
            }
        }
        Ok(None)
    }
}
