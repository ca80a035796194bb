//! What a pattern is, and what it becomes: period, speed, lifespan and census.
//!
//! ```
//! use torlife::Pattern;
//! use torlife::analysis::Kind;
//!
//! let analysis = Pattern::builtin("r-pentomino").unwrap().analyze()?;
//! assert_eq!((analysis.kind(), analysis.lifespan()), (Kind::Settles, Some(1103)));
//! let commonest = &analysis.census().unwrap()[0];
//! assert_eq!((commonest.name, commonest.count), (Some("block"), 8));
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! Use an [`Analyzer`] to change the cap on generations or the limits, and a
//! [`Table`](crate::Table) to save many analyses as CSV.
//!
//! A pattern on a bounded grid has *settled* once the whole grid is in a cycle. A pattern on the
//! plane has settled once it can be cut into periodic objects that never interact. Its *lifespan*
//! is the number of generations until then, and its *census* counts the objects of each kind that
//! remain. The population only tells the analysis when to look: settling and growth are both
//! confirmed on the cells.

mod action;
mod details;
mod fate;
mod findings;
mod growth;
mod map;
mod objects;
mod periodic;
pub(crate) mod report;
mod rewinding;
mod shortcut;
mod soups;

pub(crate) use action::ActionFinder;
pub use details::Details;
pub(crate) use fate::bounded::CycleDecomposer;
pub(crate) use fate::cycle::Cycle;
pub use findings::{Analysis, Growth, GrowthKind, Kind, Object, RanOut, Species};
pub(crate) use map::Mapper;
pub use map::{Map, MapKind};
pub(crate) use objects::census::Census;
pub(crate) use objects::unfolding::unfolded;
pub(crate) use shortcut::LastGenerations;
pub(crate) use soups::{Ending, SoupAnalyzer};

pub use crate::model::rule::RuleRange;

use crate::engine::simulation::{Engine, SimulationBuilder, Simulator};
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Limit, Remedy, Result};
use crate::support::limits::{Budget, DEFAULT_MAX_WORK, Limits};
use findings::{Depth, Fate};
use objects::apgcode;
use objects::inventory::Inventory;
use periodic::Periodic;
use shortcut::Shortcuts;

/// The default for [`Analyzer::cap`], in generations.
pub const DEFAULT_CAP: u64 = 1_000_000;

/// The number of shares into which an analysis divides its memory limit. It holds up to this many
/// things of the pattern's size at once: two or three simulations, some sets of cells, the
/// populations and the objects.
pub(crate) const COPIES: usize = 5;

/// Finding the heat and the apgcode takes a unit of work for this many cells of each phase.
const CELLS_PER_WORK: u128 = 16;

/// The settings for analyzing patterns: the cap on generations, the engine and the limits.
///
/// An analyzer and its clones remember the objects that they have met, so keep one for many patterns.
#[derive(Clone, Debug)]
pub struct Analyzer {
    cap: u64,
    lists_objects: bool,
    finds_details: bool,
    takes_inventory: bool,
    /// Holds the engine and the limits for every simulation that the analysis starts.
    simulations: SimulationBuilder,
    shortcuts: Shortcuts,
}

impl Default for Analyzer {
    fn default() -> Self {
        Self {
            cap: DEFAULT_CAP,
            lists_objects: false,
            finds_details: false,
            takes_inventory: false,
            simulations: SimulationBuilder::default(),
            shortcuts: Shortcuts::default(),
        }
    }
}

impl Analyzer {
    /// An analyzer with the default cap, engine and limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the cap on generations. A pattern is reported as settled if and only if its lifespan
    /// plus its final period is at most `generations`. The proof may run past the cap, to twice the
    /// cap or to generation 65,536 if that is later, and one that needs longer is not found.
    #[must_use]
    pub fn cap(self, generations: u64) -> Self {
        Self { cap: generations, ..self }
    }

    /// Sets whether the analysis also lists [each object](Analysis::objects) with its position.
    #[must_use]
    pub fn objects(self, lists_objects: bool) -> Self {
        Self { lists_objects, ..self }
    }

    /// Sets whether the analysis also finds the [`Details`], which takes a few more runs through the
    /// pattern's period or lifespan.
    #[must_use]
    pub fn details(self, finds_details: bool) -> Self {
        Self { finds_details, ..self }
    }

    /// Sets whether the [census](Analysis::census) and the [objects](Analysis::objects) are those of the
    /// pattern as it stands, whatever becomes of it. A group of cells that is not periodic when alone is
    /// named `active`.
    #[must_use]
    pub fn now(self, takes_inventory: bool) -> Self {
        Self { takes_inventory, ..self }
    }

    /// Chooses the engine that simulates the pattern.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { simulations: self.simulations.engine(engine), ..self }
    }

    /// Sets the limits. Running out of [work](Limits::with_max_work) is not an error: the analysis
    /// then has the kind [`Kind::Unknown`].
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { simulations: self.simulations.limits(limits), ..self }
    }

    /// Finds what `pattern` is and what it becomes, with every figure that applies to it.
    pub fn analyze(&self, pattern: &Pattern) -> Result<Analysis> {
        let depth = if self.lists_objects { Depth::EachObject } else { Depth::Full };
        self.analyze_to(depth, pattern, true)
    }

    /// Finds only the kind, lifespan, period and displacement of `pattern`, and skips the census,
    /// the heat and the apgcode. Unlike in [`Self::analyze`], running out of work is an error.
    pub(crate) fn fate(&self, pattern: &Pattern) -> Result<Analysis> {
        self.analyze_to(Depth::Fate, pattern, false)
    }

    /// Returns the canonical apgcode of a still life, oscillator or spaceship. Any other pattern,
    /// or one that is too large to encode, is an error.
    pub(crate) fn apgcode(&self, pattern: &Pattern) -> Result<String> {
        let analysis = self.analyze_to(Depth::Full, pattern, false)?;
        match (analysis.apgcode(), analysis.kind()) {
            (Some(code), _) if apgcode::is_oversized(code) => {
                Err(Error::too_large("the pattern is too large for an apgcode"))
            }
            (Some(code), _) => Ok(code.to_owned()),
            (None, kind @ (Kind::Settles | Kind::Grows | Kind::Unknown)) => {
                Err(Error::input(format!(
                    "only a still life, oscillator or spaceship has an apgcode, and this pattern's kind is '{kind}'"
                )))
            }
            (None, _) if analysis.heat().is_none() => {
                Err(Error::too_large("the pattern is too large for an apgcode"))
            }
            (None, _) => {
                let message = "the pattern behaves otherwise on the plane, so it has no apgcode";
                Err(Error::input(message).with_remedy(Remedy::UsePlane))
            }
        }
    }

    /// Analyzes `pattern` in as much detail as `depth` asks for. Running out of work is an error,
    /// unless the analysis `may_give_up`.
    fn analyze_to(&self, depth: Depth, pattern: &Pattern, may_give_up: bool) -> Result<Analysis> {
        if self.simulations.chance.is_none() {
            pattern.check_has_no_chance()?;
        }
        let pattern = &pattern.clone().without_marks(&self.simulations.limits)?;
        let limits = self.simulations.limits.less(pattern.bytes()).share(COPIES);
        let (unbudgeted, cells) =
            self.simulations.clone().limits(limits.clone()).simulator(pattern)?;
        // The budget grows with the population. A quadtree can hold far more cells than it has
        // bits, and is cheap to step all the same, so it is credited with one cell a bit at most.
        let budget = Budget::new(&limits, cells.population().min(8 * cells.bytes()));
        let whole_budget = budget.left();
        let simulator = Simulator { budget, ..unbudgeted.clone() };
        let quick = self.shortcuts.fate(&unbudgeted, &cells, self.cap, depth)?;
        let fate = match quick.map_or_else(|| fate::find(&simulator, &cells, self.cap, depth), Ok) {
            Err(error) if error.limit() == Some(Limit::Work) => Fate::Unknown(RanOut::Work.into()),
            fate => fate?,
        };
        let mut analysis = Analysis::new(pattern, fate);
        if analysis.ran_out() == Some(RanOut::Work) && !may_give_up {
            return Err(simulator.budget.exhausted());
        }
        if depth == Depth::Fate {
            return Ok(analysis);
        }
        let world = &unbudgeted.world;
        if self.takes_inventory && !world.rule.has_b0() {
            let inventory = Inventory::of(&*cells.flat(&world.limits)?, &unbudgeted)?;
            analysis.now = Some(inventory.census_and_list(world)?);
        }
        // The fate is known, and the remaining figures cost a few more periods, so they get no budget. They
        // are left out if that cost can be seen to be too great.
        let mut periodic = analysis.lifespan().and(analysis.period()).zip(analysis.displacement());
        let least = analysis.final_population().map(|(least, _)| least);
        let is_too_costly = |&mut (period, _): &mut (u64, _)| {
            let work = u128::from(period).saturating_mul(cells.population()) / CELLS_PER_WORK;
            least.is_none() || work > whole_budget.max(DEFAULT_MAX_WORK).into()
        };
        let skipped = periodic.take_if(is_too_costly);
        if let Some(((period, displacement), bounds)) =
            skipped.zip(cells.bounds()).filter(|_| world.grid.is_plane())
        {
            let in_all_phases = cells
                .population()
                .saturating_add(least.unwrap_or(1).saturating_mul(u128::from(period) - 1));
            let prefix = apgcode::prefix(period, displacement, cells.population());
            analysis.apgcode = apgcode::oversized(&prefix, &[in_all_phases], bounds);
        }
        let lifespan = analysis.lifespan().filter(|_| skipped.is_none());
        if self.finds_details {
            let generations = periodic.map(|(period, _)| period - 1).or(lifespan);
            analysis.details = Some(Details::of(&cells, generations, &unbudgeted)?.into());
        }
        if let Some((period, displacement)) = periodic {
            let periodic = Periodic { simulator: &unbudgeted, cells: &cells, period, displacement };
            let activity = periodic.activity()?;
            (analysis.heat, analysis.volatility) = (Some(activity.heat), activity.volatility());
            analysis.apgcode = periodic.apgcode()?;
            if let Some(details) = analysis.details.take() {
                analysis.details = Some(details.with_period(&periodic, activity)?.into());
            }
        }
        Ok(analysis)
    }
}

/// Where a pattern comes to rest. It comes from [`SimulationBuilder::settle`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settled {
    /// The pattern at its lifespan, or at the cap if it has not settled by then.
    pub ash: Pattern,
    /// The number of generations until it has settled, or `None` if it has not.
    pub lifespan: Option<u64>,
    /// The period of the ash, or `None` if it has not settled.
    pub period: Option<u64>,
}

impl SimulationBuilder {
    /// Runs `pattern` until it has settled, provided that its lifespan and one final period are
    /// within `cap` generations. It takes no census, and so is much faster than an analysis.
    ///
    /// A run that is left to [chance](Self::chance) has settled only once no cell can change.
    pub fn settle(&self, pattern: &Pattern, cap: u64) -> Result<Settled> {
        let (lifespan, period) = self.lifespan_and_period(pattern, cap)?.unzip();
        let mut simulation = self.start(pattern)?;
        simulation.advance(lifespan.unwrap_or(cap))?;
        Ok(Settled { ash: simulation.pattern()?, lifespan, period })
    }

    /// The lifespan and the final period of `pattern`, if together they are within `cap`.
    pub(crate) fn lifespan_and_period(
        &self,
        pattern: &Pattern,
        cap: u64,
    ) -> Result<Option<(u64, u64)>> {
        let chance = self.chance_of(pattern);
        if chance.has_noise() {
            return Ok(None);
        }
        let fate = Analyzer { cap, simulations: self.clone().chance(chance), ..Analyzer::new() }
            .fate(pattern)?;
        Ok(fate.lifespan().zip(fate.period()))
    }
}

impl Pattern {
    /// Finds what the pattern is and what it becomes, with the default cap and limits. Use an
    /// [`Analyzer`] to change those.
    pub fn analyze(&self) -> Result<Analysis> {
        Analyzer::new().analyze(self)
    }
}
