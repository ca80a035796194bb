//! Runs one simulation while writing any number of output files and calling the caller's observers.
//!
//! Set up a [`Run`], list its files in [`Outputs`], and execute it to get an [`Outcome`].
//!
//! ```
//! use torlife::Pattern;
//! use torlife::run::{Outputs, Run, Stop};
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//!
//! let outputs = Outputs::new().csv(folder.join("curve.csv")).pattern(folder.join("ash.rle"));
//! let pentomino = Pattern::builtin("r-pentomino").unwrap();
//! let outcome = Run::new(pentomino).until_stable(10_000).outputs(outputs).execute()?;
//! assert_eq!((outcome.stop(), outcome.generation()), (Stop::Stable, 1103));
//! assert_eq!(Pattern::open(folder.join("ash.rle"))?.population(), 116);
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! To watch a run from your own code, or to stop it early, implement [`Observer`].

#[doc(hidden)]
pub mod batch;
mod driver;
mod observer;
mod outcome;
mod output_settings;
mod plan;
mod recorders;
mod several;
pub(crate) mod writer;

use std::fmt;

pub use observer::{Need, Observer, Sample};
pub use outcome::{Outcome, Stop};
pub use output_settings::Outputs;
pub use plan::Stage;
pub use recorders::Column;
#[doc(hidden)]
pub use recorders::ColumnReader;
pub use several::{Curve, Curves};

use crate::engine::simulation::{Engine, SimulationBuilder};
use crate::model::chance::Chance;
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use plan::{Length, Plan};

/// The number of generations that a [`Run`] advances if no length is set.
pub const DEFAULT_GENERATIONS: u64 = 200;

/// A builder for one run: the pattern, how far to advance it, and what to record on the way.
/// Nothing happens until [`execute`](Self::execute) or [`attempt`](Self::attempt) is called.
pub struct Run<'a> {
    pattern: Pattern,
    /// The name to use for the pattern in errors, usually its file's path.
    label: Option<String>,
    length: Length,
    /// The engine and the limits, for the run itself and for any analysis before it.
    simulations: SimulationBuilder,
    outputs: Outputs,
    observers: Vec<&'a mut dyn Observer>,
    progress: Box<dyn FnMut(Stage, u64, u64) + 'a>,
}

impl<'a> Run<'a> {
    /// Creates a run of `pattern` under its own rule and on its own grid, with no outputs.
    pub fn new(pattern: Pattern) -> Self {
        Self {
            pattern,
            label: None,
            length: Length::Generations(DEFAULT_GENERATIONS),
            simulations: SimulationBuilder::default(),
            outputs: Outputs::new(),
            observers: Vec::new(),
            progress: Box::new(|_, _, _| ()),
        }
    }

    /// Makes the run advance by this many generations, counted from the pattern's own generation.
    #[must_use]
    pub fn generations(self, generations: u64) -> Self {
        Self { length: Length::Generations(generations), ..self }
    }

    /// Makes the run end at `generation`, counted from 0. A run that goes on from a saved pattern
    /// then ends where the first one would have.
    #[must_use]
    pub fn until(self, generation: u64) -> Self {
        Self { length: Length::Until(generation), ..self }
    }

    /// Makes the run end at the pattern's lifespan, the generation at which it becomes stable. If
    /// the lifespan plus one final period is more than `cap` generations, the run ends after `cap`
    /// generations instead, with a warning.
    #[must_use]
    pub fn until_stable(self, cap: u64) -> Self {
        Self { length: Length::UntilStable { cap }, ..self }
    }

    /// Makes the run last exactly one period of an oscillator, a spaceship or a gun, so that its
    /// frames loop seamlessly. If frames of a gun are drawn, the gun is first advanced until its
    /// stream has crossed the view.
    ///
    /// The run fails if the pattern is not found to be one of these within `cap` generations.
    #[must_use]
    pub fn one_period(self, cap: u64) -> Self {
        Self { length: Length::OnePeriod { cap }, ..self }
    }

    /// Chooses the engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { simulations: self.simulations.engine(engine), ..self }
    }

    /// Leaves each generation partly to `chance`, in place of the [pattern's own](Pattern::chance).
    /// The run is then stable only once no cell can change, and has no period.
    #[must_use]
    pub fn chance(self, chance: Chance) -> Self {
        Self { simulations: self.simulations.chance(chance), ..self }
    }

    /// Sets the limits on memory, cells, work and threads.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { simulations: self.simulations.limits(limits), ..self }
    }

    /// Sets a name for the pattern, such as its file's path. The name appears in errors, and in a
    /// plot's title if the pattern has no name of its own.
    #[must_use]
    pub fn label(self, label: &str) -> Self {
        Self { label: Some(label.to_owned()), ..self }
    }

    /// Sets the files to write.
    #[must_use]
    pub fn outputs(self, outputs: Outputs) -> Self {
        Self { outputs, ..self }
    }

    /// Adds an observer, which is called as the run advances and may stop it.
    #[must_use]
    pub fn observer(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observers.push(observer);
        self
    }

    /// Sets a progress callback, which may be called many times a second. Its arguments are the
    /// current stage, the generations done in that stage, and the stage's total generations.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(Stage, u64, u64) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Executes the run, and returns its outcome or the first error. If one output fails, the
    /// others are still finished properly, up to the generation that was reached.
    pub fn execute(self) -> Result<Outcome> {
        let (outcome, errors) = self.attempt()?;
        errors.into_iter().next().map_or(Ok(outcome), Err)
    }

    /// Executes the run, and returns its outcome together with every error that occurred, earliest
    /// first. Unlike [`execute`](Self::execute), this returns `Err` only if the run could not
    /// start.
    pub fn attempt(mut self) -> Result<(Outcome, Vec<Error>)> {
        self.outputs.check()?;
        self.observers.iter().try_for_each(|observer| observer.schedule().check())?;
        let labelled = |error: Error| self.label.iter().fold(error, Error::in_file);
        let mut plan = Plan::new(
            self.pattern,
            self.length,
            self.outputs.frame_settings(),
            &self.simulations,
            &mut self.progress,
        )
        .map_err(labelled)?;
        if self.outputs.has_page() {
            plan.check_page(self.outputs.frame_stride(), &mut self.progress).map_err(labelled)?;
        }
        plan.simulations.is_mapped = self.outputs.maps_each_generation();
        let simulation = plan.start().map_err(labelled)?;
        let mut recorders = self.outputs.open(&mut plan, self.label.as_deref())?;
        recorders.extend(
            self.observers.into_iter().map(|observer| Box::new(observer) as Box<dyn Observer>),
        );
        Ok(driver::drive(simulation, plan, recorders, self.progress))
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("length", &self.length)
            .field("outputs", &self.outputs)
            .finish_non_exhaustive()
    }
}
