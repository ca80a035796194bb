//! What a run will do, with everything that needs a look ahead settled. Nothing is written yet.

use super::Arguments;
use super::summary::Stop;
use crate::analysis::{self, DEFAULT_CAP, Depth};
use crate::cli::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::render::{Camera, Style, View};
use crate::run::Schedule;
use crate::simulation::SimulationBuilder;

const DEFAULT_LENGTH: u64 = 200;

pub(super) struct Plan {
    pub pattern: Pattern,
    pub label: String,
    pub seed: Option<u64>,
    pub limits: Limits,
    pub simulations: SimulationBuilder,
    pub length: u64,
    /// Why the run will end, if nothing cuts it short.
    pub stop: Stop,
    /// How far the pattern moves in one loop.
    step: Option<(i64, i64)>,
}

impl Plan {
    pub fn new(arguments: &Arguments, context: &Context) -> Result<Self> {
        let limits = arguments.resources.limits(context);
        let loaded = arguments.world.load(arguments.input.as_deref(), &limits, context)?;
        context.console.warn_about(&loaded.label, loaded.warnings, arguments.strict)?;
        let mut plan = Self {
            pattern: loaded.pattern,
            label: loaded.label,
            seed: loaded.seed,
            simulations: arguments.resources.simulations(&limits),
            limits,
            length: arguments.generations.unwrap_or(DEFAULT_LENGTH),
            stop: Stop::Generations,
            step: None,
        };
        if arguments.until_stable || arguments.seamless {
            plan.find_length(arguments, context).map_err(|error| error.in_file(&plan.label))?;
        }
        Ok(plan)
    }

    fn find_length(&mut self, arguments: &Arguments, context: &Context) -> Result<()> {
        let _spinner = context.console.spinner("looking ahead");
        let cap = arguments.generations.unwrap_or(DEFAULT_CAP);
        let fate = analysis::analyze(&self.pattern, &self.simulations, cap, Depth::Fate)?;
        match (fate.lifespan, fate.period.zip(fate.displacement)) {
            (_, Some((period, step))) if arguments.seamless => {
                if !period.is_multiple_of(arguments.stride()) {
                    return Err(Error::usage(format!(
                        "--loop needs a sampling step that divides the period, {period}"
                    )));
                }
                (self.length, self.step) = (period, Some(step));
            }
            _ if arguments.seamless => {
                let kind = fate.kind.name();
                return Err(Error::input(format!(
                    "--loop needs an oscillator or a spaceship, and this pattern's kind is '{kind}'"
                )));
            }
            (Some(lifespan), _) => (self.length, self.stop) = (lifespan, Stop::Stable),
            (None, _) => {
                context.console.warn(format!(
                    "not stable within {cap} generations, so the run ends there; -g sets the cap"
                ));
                self.length = cap;
            }
        }
        Ok(())
    }

    pub fn last_generation(&self) -> u64 {
        self.pattern.generation.saturating_add(self.length)
    }

    /// The camera for frames and the GIF. A looping spaceship is followed unless told otherwise.
    pub fn camera(
        &self,
        arguments: &Arguments,
        style: &mut Style,
        context: &Context,
    ) -> Result<Camera> {
        if style.view == View::Auto && self.step.is_some_and(|step| step != (0, 0)) {
            style.view = View::Follow;
        }
        let must_look = style.view == View::Auto && !self.pattern.topology()?.is_finite();
        let whole_run =
            if must_look { self.box_of_whole_run(arguments.stride(), context)? } else { None };
        let mut camera = Camera::new(style, &self.pattern, whole_run, &self.limits)?;
        if let Some(step) = self.step {
            camera.keep_pace(self.pattern.generation, step, self.length);
        }
        if arguments.gif.is_some() {
            camera.keep_size();
        }
        Ok(camera)
    }

    fn box_of_whole_run(&self, stride: u64, context: &Context) -> Result<Option<Rect>> {
        let bar = context.console.bar(self.length, "generations of looking ahead");
        let (mut simulation, mut whole) = (self.simulations.start(&self.pattern)?, None);
        simulation.aim(self.length)?;
        for offset in Schedule::Every(stride).offsets(self.length) {
            let outcome =
                simulation.advance(offset - (simulation.generation() - self.pattern.generation));
            whole = simulation.bounds()?.into_iter().chain(whole).reduce(Rect::union);
            bar.set_position(offset);
            match outcome {
                // The run itself will report it, and keep the frames up to there.
                Err(error) if error.kind() == ErrorKind::Limit => break,
                outcome => outcome?,
            }
        }
        Ok(whole)
    }
}

impl Arguments {
    /// The generations between pictures and between snapshots.
    pub(super) fn stride(&self) -> u64 {
        self.frame_every.unwrap_or(self.every)
    }
}
