//! The [`Observer`] trait, through which code watches a run, and the [`Sample`]s that it is given.

use std::ops::ControlFlow;

use crate::engine::Changes;
use crate::engine::simulation::{Schedule, Simulation};
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::warning::Warning;

/// Code that watches a [`Run`](super::Run), and may stop it.
///
/// An observer says which generations it wants and what it needs of them. The less it asks for, the
/// further the engine can leap.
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
    /// Receives one sample. This is called once for the run's first generation, once for each
    /// generation of the [schedule](Self::schedule), and once for the last generation.
    ///
    /// Returning `Break` or an error ends the run, and this observer is not called again. The run's
    /// output files are still finished properly.
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>>;

    /// The generations that this observer wants to see. The default is every generation.
    fn schedule(&self) -> Schedule {
        Schedule::Every(1)
    }

    /// What this observer needs to know of each sample. The default is [`Need::Cells`].
    fn need(&self) -> Need {
        Need::Cells
    }

    /// Completes any output, and returns any warnings about it. `last` is the run's last generation,
    /// and always has its cells.
    ///
    /// This is called however the run ended, unless this observer itself asked to stop, or failed
    /// with an error other than a limit or a cancellation. It is not called on a borrowed observer.
    #[doc(hidden)]
    fn finish(self: Box<Self>, _last: &Sample<'_>) -> Result<Vec<Warning>> {
        Ok(Vec::new())
    }

    /// Whether the schedule counts from the first row of an earlier run that this one continues, and
    /// not from the start of this run.
    #[doc(hidden)]
    fn continues_earlier_run(&self) -> bool {
        false
    }
}

impl Observer for &mut (dyn Observer + '_) {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        (**self).observe(sample)
    }

    fn schedule(&self) -> Schedule {
        (**self).schedule()
    }

    fn need(&self) -> Need {
        (**self).need()
    }
}

/// What an [`Observer`] needs of its samples, cheapest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Need {
    /// Only the population. The engine may be up to a few hundred generations ahead of the sample,
    /// so a `Break` ends the run at that later generation.
    Population,
    /// The population, the bounding box and the cells. The engine has to stop at each sample.
    Cells,
    /// Everything in [`Need::Cells`], and also the numbers of births and deaths.
    Changes,
}

/// One generation, as an [`Observer`] sees it.
#[derive(Debug)]
pub struct Sample<'a> {
    pub(super) generation: u64,
    pub(super) population: u128,
    /// The births and deaths, if the observer asked for them and the engine knows them.
    pub(super) changes: Option<Changes>,
    /// The simulation at this generation. `None` if the observer needs only the population.
    pub(super) simulation: Option<&'a Simulation>,
    pub(super) limits: &'a Limits,
}

impl Sample<'_> {
    /// The generation number. It continues from the pattern's own, so it need not start at 0.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> u128 {
        self.population
    }

    /// The number of cells in state 1. This fails if the observer's need is [`Need::Population`].
    pub fn alive(&self) -> Result<u128> {
        self.simulation().map(Simulation::alive)
    }

    /// The number of cells born since the previous generation (not the previous sample). It is 0 in
    /// the run's first sample.
    ///
    /// Returns `None` unless the observer's need is [`Need::Changes`]. Even then, the last sample
    /// has `None` if a limit or an observer ended the run just after the engine leapt.
    pub fn births(&self) -> Option<u128> {
        self.changes.map(|changes| changes.births)
    }

    /// The number of cells that died, or began to die, since the previous generation. It is 0 or
    /// `None` in the same cases as [`births`](Self::births).
    pub fn deaths(&self) -> Option<u128> {
        self.changes.map(|changes| changes.deaths)
    }

    /// The bounding box of the cells that are not dead, or `None` if there are none. This fails if
    /// the observer's need is [`Need::Population`].
    pub fn bounds(&self) -> Result<Option<Rect>> {
        self.simulation()?.engine().bounds()
    }

    /// This generation as a pattern, with the original pattern's metadata. This fails if the
    /// observer's need is [`Need::Population`].
    pub fn pattern(&self) -> Result<Pattern> {
        self.simulation()?.pattern()
    }

    pub(super) fn simulation(&self) -> Result<&Simulation> {
        self.simulation
            .ok_or_else(|| Error::usage("this observer said that it needs only the population"))
    }

    /// The limits for a recorder's own work on this sample. They leave out the memory that the
    /// engine holds, and ignore cancellation so that files are finished even after an interrupt.
    pub(super) fn spare_limits(&self) -> Limits {
        self.cancellable_limits().without_cancel()
    }

    /// Like [`Self::spare_limits`], but for work that is given up after an interrupt.
    pub(super) fn cancellable_limits(&self) -> Limits {
        let engine = self.simulation.map_or(0, |simulation| simulation.engine().bytes());
        self.limits.less(engine)
    }
}
