//! One simulation, with any number of outputs and observers.
//!
//! ```
//! use torlife::Pattern;
//! use torlife::run::{Outputs, Run, Stop};
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//!
//! let outputs = Outputs::new().csv("curve.csv").pattern("ash.rle");
//! let pentomino = Pattern::builtin("r-pentomino").unwrap();
//! let outcome = Run::new(pentomino).until_stable(10_000).outputs(outputs).execute()?;
//! assert_eq!((outcome.stop(), outcome.generation()), (Stop::Stable, 1103));
//! assert_eq!(Pattern::open("ash.rle")?.population(), 116);
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! Your own code watches a run, or stops it, as an [`Observer`].

mod driver;
mod observer;
mod outcome;
mod output;
mod outputs;
mod plan;

use std::fmt;

pub use observer::{Need, Observer, Sample};
pub use outcome::{Outcome, Stop};
pub use output::Column;
pub use outputs::Outputs;
pub use plan::Stage;

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::simulation::{Engine, SimulationBuilder};
use output::{Borrowed, Output};
use plan::{Length, Plan};

/// The length of a run, unless another is given.
pub const DEFAULT_GENERATIONS: u64 = 200;

/// A run that is yet to be made.
pub struct Run<'a> {
    pattern: Pattern,
    label: Option<String>,
    length: Length,
    simulations: SimulationBuilder,
    outputs: Outputs,
    observers: Vec<&'a mut dyn Observer>,
    progress: Box<dyn FnMut(Stage, u64, u64) + 'a>,
}

impl<'a> Run<'a> {
    /// A run of `pattern`, under its own rule and on its own grid, with no outputs.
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

    /// Advances by this many generations from the pattern's own.
    #[must_use]
    pub fn generations(self, generations: u64) -> Self {
        Self { length: Length::Generations(generations), ..self }
    }

    /// Ends at the pattern's lifespan. If that and one final period are not within `cap`, the run
    /// ends at the cap, with a warning.
    #[must_use]
    pub fn until_stable(self, cap: u64) -> Self {
        Self { length: Length::UntilStable { cap }, ..self }
    }

    /// Runs exactly one period, of at most `cap`, of an oscillator, a spaceship or a gun. Its
    /// frames loop seamlessly. A gun is first advanced until its stream has crossed the view.
    #[must_use]
    pub fn one_period(self, cap: u64) -> Self {
        Self { length: Length::OnePeriod { cap }, ..self }
    }

    /// Chooses the engine.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { simulations: self.simulations.engine(engine), ..self }
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { simulations: self.simulations.limits(limits), ..self }
    }

    /// Sets what to call the pattern in errors, and in a plot's title if it has no name.
    #[must_use]
    pub fn label(self, label: &str) -> Self {
        Self { label: Some(label.to_owned()), ..self }
    }

    /// Sets the files to write.
    #[must_use]
    pub fn outputs(self, outputs: Outputs) -> Self {
        Self { outputs, ..self }
    }

    /// Adds an observer.
    #[must_use]
    pub fn observer(mut self, observer: &'a mut dyn Observer) -> Self {
        self.observers.push(observer);
        self
    }

    /// Has `report` told, many times a second, of the stage and of its generations done and in all.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(Stage, u64, u64) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Makes the run. Even after an error, every other output is complete as far as it got.
    pub fn execute(self) -> Result<Outcome> {
        let (outcome, errors) = self.attempt()?;
        errors.into_iter().next().map_or(Ok(outcome), Err)
    }

    /// Makes the run, and tells how far it got as well as all that went wrong, first cause first.
    /// It fails only if the run could not start.
    pub fn attempt(mut self) -> Result<(Outcome, Vec<Error>)> {
        self.outputs.check()?;
        self.observers.iter().try_for_each(|observer| observer.schedule().check())?;
        let labelled = |error: Error| self.label.iter().fold(error, Error::in_file);
        let mut plan = Plan::new(
            self.pattern,
            self.length,
            self.outputs.filming(),
            &self.simulations,
            &mut self.progress,
        )
        .map_err(labelled)?;
        let simulation = plan.start().map_err(labelled)?;
        #[cfg(feature = "plot")]
        self.outputs.title_plot(&plan.pattern, self.label.as_deref());
        let mut outputs = self.outputs.open(&mut plan)?;
        outputs.extend(
            self.observers
                .into_iter()
                .map(|observer| Box::new(Borrowed(observer)) as Box<dyn Output>),
        );
        Ok(driver::drive(simulation, plan, outputs, self.progress))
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
