//! What a run will do, with everything that needs a look ahead settled. Nothing is written yet.

use super::outcome::Stop;
use crate::analysis::Analyzer;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::render::{Camera, Style, View};
use crate::simulation::{Schedule, Simulation, SimulationBuilder};
use crate::warning::{Warning, WarningKind};

/// What a run is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the lifespan or the period. How far that has got is not known.
    Analyzing,
    /// Running ahead, to find the box that holds every frame.
    Framing,
    /// The run itself.
    Running,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Length {
    Generations(u64),
    UntilStable { cap: u64 },
    OnePeriod { cap: u64 },
}

/// What is asked of frames and a GIF.
pub(super) struct Filming {
    pub style: Style,
    pub stride: u64,
    /// Whether all frames must be of one size.
    pub is_animated: bool,
}

pub(super) type Progress<'a> = dyn FnMut(Stage, u64, u64) + 'a;

pub(super) struct Plan {
    pub pattern: Pattern,
    simulations: SimulationBuilder,
    pub generations: u64,
    /// Why the run will end, if nothing cuts it short.
    pub stop: Stop,
    /// How far the pattern moves in the run, if that is one period.
    pub displacement: Option<(i64, i64)>,
    pub camera: Option<Camera>,
    pub warnings: Vec<Warning>,
}

impl Plan {
    pub fn new(
        pattern: Pattern,
        length: Length,
        filming: Option<Filming>,
        simulations: &SimulationBuilder,
        progress: &mut Progress<'_>,
    ) -> Result<Self> {
        let mut plan = Self {
            pattern,
            simulations: simulations.clone(),
            generations: 0,
            stop: Stop::Generations,
            displacement: None,
            camera: None,
            warnings: Vec::new(),
        };
        plan.find_length(length, progress)?;
        plan.camera = filming.map(|filming| plan.camera_for(filming, progress)).transpose()?;
        Ok(plan)
    }

    pub fn limits(&self) -> &Limits {
        &self.simulations.limits
    }

    pub fn last_generation(&self) -> u64 {
        self.pattern.generation.saturating_add(self.generations)
    }

    /// The simulation, with the memory that the pictures leave it.
    pub fn start(&self) -> Result<Simulation> {
        let limits = self
            .camera
            .as_ref()
            .map_or(self.limits().clone(), |camera| camera.leave_of(self.limits()));
        let mut simulation = self.simulations.clone().limits(limits).start(&self.pattern)?;
        simulation.aim(self.generations)?;
        Ok(simulation)
    }

    fn find_length(&mut self, length: Length, progress: &mut Progress<'_>) -> Result<()> {
        let analyzer =
            Analyzer::new().engine(self.simulations.engine).limits(self.limits().clone());
        let mut fate_within = |cap| {
            progress(Stage::Analyzing, 0, cap);
            analyzer.clone().cap(cap).fate(&self.pattern)
        };
        self.generations = match length {
            Length::Generations(generations) => generations,
            Length::UntilStable { cap } => match fate_within(cap)?.lifespan() {
                Some(lifespan) => {
                    self.stop = Stop::Stable;
                    lifespan
                }
                None => {
                    let message =
                        format!("not stable within {cap} generations, so the run ends there");
                    self.warnings.push(Warning::new(WarningKind::NotStable, message));
                    cap
                }
            },
            Length::OnePeriod { cap } => {
                let fate = fate_within(cap)?;
                self.displacement = fate.displacement();
                fate.period().filter(|_| self.displacement.is_some()).ok_or_else(|| {
                    Error::input(format!(
                        "a loop needs an oscillator or a spaceship, and this pattern's kind is '{}'",
                        fate.kind()
                    ))
                })?
            }
        };
        Ok(())
    }

    /// A looping spaceship is followed, unless another view is asked for.
    fn camera_for(&self, filming: Filming, progress: &mut Progress<'_>) -> Result<Camera> {
        let Filming { mut style, stride, is_animated } = filming;
        if self.displacement.is_some() && !self.generations.is_multiple_of(stride) {
            let period = self.generations;
            return Err(Error::usage(format!(
                "a loop needs a sampling step that divides the period, {period}"
            )));
        }
        if style.view == View::Auto && self.displacement.is_some_and(|moved| moved != (0, 0)) {
            style.view = View::Follow;
        }
        let must_look = style.view == View::Auto && !self.pattern.topology()?.is_finite();
        let whole_run = if must_look { self.box_of_whole_run(stride, progress)? } else { None };
        let mut camera = Camera::new(&style, &self.pattern, whole_run, self.limits())?;
        if let Some(displacement) = self.displacement {
            camera.keep_pace(self.pattern.generation, displacement, self.generations);
        }
        if is_animated {
            camera.keep_size();
        }
        Ok(camera)
    }

    fn box_of_whole_run(&self, stride: u64, progress: &mut Progress<'_>) -> Result<Option<Rect>> {
        let mut simulation = self.start()?;
        let mut whole = None;
        for offset in Schedule::Every(stride).offsets(self.generations) {
            let outcome =
                simulation.advance(self.pattern.generation + offset - simulation.generation());
            whole = simulation.bounds()?.into_iter().chain(whole).reduce(Rect::union);
            progress(Stage::Framing, offset, self.generations);
            match outcome {
                // The run itself will report it, and keep the frames up to there.
                Err(error) if error.kind() == ErrorKind::Limit => break,
                outcome => outcome?,
            }
        }
        Ok(whole)
    }
}
