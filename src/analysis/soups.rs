//! Takes the census of many small soups for a soup search. The result is what an [`Analyzer`] would
//! give, but is found much faster.
//!
//! Three methods are tried in turn. The [short cut](super::shortcut) takes nearly every soup under a 3x3
//! rule with two states. Otherwise the soup goes on on the tiles until its population has been periodic for
//! a short while, and its ash is looked up by a [`Recogniser`]. Those two find only bounds on the lifespan.
//! A soup for which both fail is handed to the full analyzer.

use std::ops::RangeInclusive;

use super::fate::encounters;
use super::findings::{Depth, Fate, Kind};
use super::objects::decomposition::Objects;
use super::objects::recogniser::{Ash, Recogniser};
use super::shortcut::{LastGenerations, MOST_GENERATIONS, Shortcut, WORK_DIVISOR};
use super::{Analyzer, COPIES};
use crate::engine::simulation::{Engine, Simulation, Simulator};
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
    /// The full analyzer, for the soups that the faster methods give up on.
    analyzer: Analyzer,
    /// An empty pattern with the rule of the soups.
    blank: Pattern,
    /// The simulator of the faster methods. Under History or Super it has the base rule, since marks are
    /// no objects.
    simulator: Simulator,
    recogniser: Recogniser,
    shortcut: Option<Shortcut>,
    /// Whether the short cut found the last soup's ending.
    took_shortcut: bool,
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
        let (recogniser, shortcut) = (Recogniser::new(&simulator), Shortcut::new(&simulator));
        Ok(Self {
            analyzer,
            blank,
            simulator,
            recogniser,
            shortcut,
            took_shortcut: false,
            has_marks,
        })
    }

    /// Finds what becomes of `soup`, and reports its census by calling `count` once with each
    /// apgcode and the number of its objects. The empty code stands for
    /// unidentified objects.
    pub fn analyze(
        &mut self,
        soup: &CellStates,
        mut count: impl FnMut(&str, u64),
    ) -> Result<Ending> {
        self.simulator.world.limits.check_cancel()?;
        let shortcut = self.shortcut.as_mut().filter(|_| soup.plane_count() == 1);
        let ran = shortcut.and_then(|own| Some((own.run(&soup.occupied, self.analyzer.cap)?, own)));
        self.took_shortcut = false;
        let simulation = match ran {
            Some((has_settled, shortcut)) => {
                if let Some(population) = has_settled.then(|| shortcut.census(&mut count)).flatten()
                {
                    let plane = shortcut.plane();
                    self.took_shortcut = true;
                    return Ok(Ending::Settles {
                        lifespan: plane.least_lifespan()..=plane.generation(),
                        population,
                    });
                }
                let plane = shortcut.plane();
                self.simulator.resume(&plane.cells().into(), plane.generation()).map(Some)
            }
            None => self.start_on_tiles(soup),
        };
        match simulation.and_then(|own| own.map_or(Ok(None), |own| self.settle_on_tiles(own))) {
            Ok(Some((objects, lifespan))) => {
                objects.census()?.iter().for_each(|(code, number)| count(code, number));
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

    /// The last generations of the soup that was analyzed last, if its exact lifespan can be found from them.
    pub fn last_generations(&self) -> Option<LastGenerations> {
        self.shortcut.as_ref().filter(|_| self.took_shortcut).map(Shortcut::last_generations)
    }

    /// The exact lifespan of the soup whose `last` generations these are, if they suffice.
    pub fn lifespan(&mut self, last: &LastGenerations) -> Result<Option<u64>> {
        let Some(shortcut) = &mut self.shortcut else { return Ok(None) };
        let Some(Fate::Settles { lifespan, .. }) = shortcut.fate(last, Depth::Fate)? else {
            return Ok(None);
        };
        Ok(Some(lifespan))
    }

    /// Starts `soup` on the tiles, or returns `None` if it needs the full analyzer.
    fn start_on_tiles(&self, soup: &CellStates) -> Result<Option<Simulation>> {
        if self.has_marks && soup.plane_count() > 1 {
            return Ok(None);
        }
        let simulator = &self.simulator;
        // The soup is centred in a 64x64 tile, so that it stays within one tile for longest.
        let bounds = soup.bounds().unwrap_or(Rect::centred(1, 1));
        if bounds.width().max(bounds.height()) > LARGEST_SIDE {
            return Ok(None);
        }
        let (x, y) = bounds.centre();
        let Cell { x, y } = simulator.world.anchor(Cell::checked(32 - x, 32 - y)?);
        simulator.start(&soup.map(|plane| plane.translated(x, y)).into()).map(Some)
    }

    /// Runs a soup on, and returns its final objects and bounds on its lifespan. Returns `None` if it
    /// needs the full analyzer.
    fn settle_on_tiles(
        &mut self,
        mut simulation: Simulation,
    ) -> Result<Option<(Objects, RangeInclusive<u64>)>> {
        let Self { simulator, recogniser, analyzer, .. } = self;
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
