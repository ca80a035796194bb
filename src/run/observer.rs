//! Watching a run.

use std::ops::ControlFlow;

use crate::engine::Changes;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::simulation::{Schedule, Simulation};

/// Code that watches a [`Run`](super::Run), and may stop it.
///
/// It says which generations it wants and what it needs of them. The less it asks for, the further
/// the engine can leap.
///
/// ```
/// use std::ops::ControlFlow;
/// use torlife::run::{Observer, Run, Sample};
/// use torlife::{Pattern, Result};
///
/// struct UntilExtinct;
///
/// impl Observer for UntilExtinct {
///     fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
///         let is_extinct = sample.population() == 0;
///         Ok(if is_extinct { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
///     }
/// }
///
/// let diehard = Pattern::builtin("diehard").unwrap();
/// let outcome = Run::new(diehard).generations(1000).observer(&mut UntilExtinct).execute()?;
/// assert_eq!(outcome.generation(), 130);
/// # Ok::<(), torlife::Error>(())
/// ```
pub trait Observer {
    /// Called for the first generation, those of the schedule and the last, each once. A break ends
    /// the run with its outputs complete, as an error does. Neither is followed by another call.
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>>;

    /// The generations that it wants: by default, all.
    fn schedule(&self) -> Schedule {
        Schedule::Every(1)
    }

    /// What it needs of each: by default, the cells.
    fn need(&self) -> Need {
        Need::Cells
    }
}

/// What an [`Observer`] needs of its samples, cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Need {
    /// Only the population. The engine may be up to a few hundred generations ahead, and a break
    /// ends the run there.
    Population,
    /// The bounds and the cells too, for which the engine stops at each sample.
    Cells,
    /// The births and deaths too.
    Changes,
}

/// One generation, as an [`Observer`] sees it.
#[derive(Debug)]
pub struct Sample<'a> {
    pub(super) generation: u64,
    pub(super) population: u128,
    pub(super) changes: Option<Changes>,
    /// `None` for an observer that needs only the population.
    pub(super) simulation: Option<&'a Simulation>,
    pub(super) limits: &'a Limits,
}

impl Sample<'_> {
    /// The generation's own number.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> u128 {
        self.population
    }

    /// The number of cells in state 1. It takes [`Need::Cells`].
    pub fn alive(&self) -> Result<u128> {
        self.simulation().map(Simulation::alive)
    }

    /// The cells born since the generation just before, or 0 in the first sample. It takes
    /// [`Need::Changes`], and is unknown only if a limit or an observer ends the run on a leap.
    pub fn births(&self) -> Option<u128> {
        self.changes.map(|changes| changes.births)
    }

    /// The same for the cells that died, or began to.
    pub fn deaths(&self) -> Option<u128> {
        self.changes.map(|changes| changes.deaths)
    }

    /// The smallest rectangle that holds every live cell. It takes [`Need::Cells`].
    pub fn bounds(&self) -> Result<Option<Rect>> {
        self.simulation()?.engine().bounds()
    }

    /// The cells, with the pattern's metadata. It takes [`Need::Cells`].
    pub fn pattern(&self) -> Result<Pattern> {
        self.simulation()?.pattern()
    }

    fn simulation(&self) -> Result<&Simulation> {
        self.simulation
            .ok_or_else(|| Error::usage("this observer said that it needs only the population"))
    }

    /// The limits for an output's work beside the engine. It must finish even after a cancellation.
    pub(super) fn spare_limits(&self) -> Limits {
        let engine = self.simulation.map_or(0, |simulation| simulation.engine().bytes());
        self.limits.less(engine).without_cancel()
    }
}
