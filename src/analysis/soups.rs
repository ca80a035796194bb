//! Takes the census of many small soups for a soup search. The result is what an [`Analyzer`] would
//! give, but is found much faster.
//!
//! Nearly every soup ends in common objects. So a soup is run only until its population has been
//! periodic for a short while, and its ash is then looked up by a [`Recogniser`]. The exact
//! lifespan is not found, only bounds on it. A soup for which this fails is handed to the full
//! analyzer.

use std::ops::RangeInclusive;

use super::fate::encounters;
use super::findings::Kind;
use super::objects::decomposition::Objects;
use super::objects::recogniser::{Ash, Recogniser};
use super::{Analyzer, COPIES};
use crate::engine::simulation::{Engine, Simulator};
use crate::model::cells::CellStates;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::Pattern;
use crate::support::error::{Limit, Result};

/// The number of generations between two comparisons of the population. The periods of blinkers,
/// pulsars and pentadecathlons all divide it. A stride is *quiet* if it ends with the population
/// that it began with.
const STRIDE: u64 = 30;

/// The number of consecutive populations that are tested for period 2 after a quiet stride. A run of this
/// length seldom passes by chance.
const PERIOD_2_SAMPLES: u64 = 8;
/// The number of quiet strides in a row after which the ash is looked up even though its population
/// does not have period 2.
const QUIET_STRIDES: u32 = 4;

/// The number of quiet strides in a row after which the full analyzer takes over. Ash that has not
/// been recognised by then has something rare in it.
const MOST_QUIET_STRIDES: u32 = 64;

/// The number of generations after which the full analyzer takes over. A switch engine would run
/// for ever, and under Life only one soup in a million takes this long to settle.
const MOST_GENERATIONS: u64 = 20_000;

/// The full analyzer takes over once a soup has used the limit on work divided by this number. The
/// analyzer might run out of work on such a soup, and the two must give the same answer.
const WORK_DIVISOR: u64 = 64;

/// The full analyzer takes a soup that is wider or taller than this many cells. Such a one is a
/// construction, for which HashLife may be far quicker than the tiles.
const LARGEST_SIDE: u128 = 4096;

/// What became of a soup.
pub(crate) enum Ending {
    /// The soup settled.
    Settles {
        /// Bounds on the lifespan, in generations.
        lifespan: RangeInclusive<u64>,
        /// The greatest population over one final period.
        population: u128,
    },
    /// The soup grows for ever, as one that makes a switch engine does.
    Grows,
    /// The generations or the work ran out.
    Undecided,
}

/// Analyzes soups under one rule, and keeps its cache of recognised ash from soup to soup.
pub(crate) struct SoupAnalyzer {
    /// The full analyzer, for the soups that the fast method gives up on.
    analyzer: Analyzer,
    /// An empty pattern with the rule of the soups.
    blank: Pattern,
    /// The simulator of the fast method. Under History or Super it has the base rule, since marks are
    /// no objects.
    simulator: Simulator,
    recogniser: Recogniser,
    /// Whether the rule is one of History or Super.
    has_marks: bool,
}

impl SoupAnalyzer {
    /// Prepares to analyze soups under the rule of `blank`, which must have no cells.
    pub fn new(analyzer: Analyzer, blank: Pattern) -> Result<Self> {
        let limits = analyzer.simulations.limits.share(COPIES);
        let has_marks = blank.rule()?.has_marks();
        let unmarked = blank.clone().without_marks(&limits)?;
        let simulations = analyzer.simulations.clone().limits(limits).engine(Engine::Tiles);
        let (simulator, _) = simulations.simulator(&unmarked)?;
        Ok(Self { recogniser: Recogniser::new(&simulator), analyzer, blank, simulator, has_marks })
    }

    /// Finds what becomes of `soup`, and reports its census by calling `count` with an apgcode and
    /// a number of objects. The same code may be reported more than once. The empty code stands for
    /// unidentified objects.
    pub fn analyze(
        &mut self,
        soup: &CellStates,
        mut count: impl FnMut(&str, u64),
    ) -> Result<Ending> {
        match self.settle_quickly(soup) {
            Ok(Some((objects, lifespan))) => {
                objects.count(count)?;
                let (_, population) = objects.population_range(&self.simulator.world.limits)?;
                return Ok(Ending::Settles { lifespan, population });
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

    /// The fast method. Returns the final objects and bounds on the lifespan, or `None` if the soup
    /// needs the full analyzer.
    fn settle_quickly(
        &mut self,
        soup: &CellStates,
    ) -> Result<Option<(Objects, RangeInclusive<u64>)>> {
        if self.has_marks && soup.plane_count() > 1 {
            return Ok(None);
        }
        let Self { simulator, recogniser, analyzer, .. } = self;
        // The soup is centred in a 64x64 tile, so that it stays within one tile for longest.
        let bounds = soup.bounds().unwrap_or(Rect::centred(1, 1));
        if bounds.width().max(bounds.height()) > LARGEST_SIDE {
            return Ok(None);
        }
        let (x, y) = bounds.centre();
        let Cell { x, y } = simulator.world.anchor(Cell::checked(32 - x, 32 - y)?);
        let mut simulation = simulator.start(&soup.map(|plane| plane.translated(x, y)).into())?;
        let most_work = simulator.world.limits.max_work() / WORK_DIVISOR;
        // `earliest` is a lower bound on the lifespan, provided that the period of the final
        // population divides the stride.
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
            // A ship may be on its way to a collision, so each attempt waits twice as long as the
            // one before.
            quiet_strides += 1;
            if !quiet_strides.is_power_of_two() {
                continue;
            }
            let mut curve = Vec::with_capacity(PERIOD_2_SAMPLES as usize);
            simulation.advance_with(PERIOD_2_SAMPLES, |_, population| curve.push(population))?;
            let period = match curve[2..] == curve[..curve.len() - 2] {
                true => 2,
                false if quiet_strides >= QUIET_STRIDES => STRIDE,
                false => continue,
            };
            let now = simulation.generation();
            let (objects, rest) =
                recogniser.recognise(&Ash::watch(&mut simulation, period)?, simulator)?;
            if rest.is_empty() && encounters::ships_never_interact(&objects, simulator)? {
                let earliest = if objects.has_population_period(STRIDE) { earliest } else { 0 };
                let is_within_cap = now + objects.period() <= analyzer.cap;
                return Ok(is_within_cap.then_some((objects, earliest..=now)));
            }
        }
        Ok(None)
    }
}
