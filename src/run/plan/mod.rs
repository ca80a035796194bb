//! Planning a run: working out its length, and having `framing` choose what its frames will show.
//!
//! Either can take an analysis or a trial simulation. Planning comes before any file is written.

mod framing;

pub(super) use framing::FrameSettings;

use super::outcome::Stop;
use crate::analysis::{Analysis, Analyzer, GrowthKind, Kind, RanOut};
use crate::engine::simulation::{Simulation, SimulationBuilder};
use crate::model::chance::Chance;
use crate::model::pattern::Pattern;
use crate::render::Camera;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// The stage that a run is in, as reported to [`Run::on_progress`](super::Run::on_progress).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the pattern's lifespan or period. The generations done are always reported as 0.
    Analyzing,
    /// Simulating ahead, to find a view that holds the pattern in every frame.
    Framing,
    /// Simulating the run itself, and writing its outputs.
    Running,
}

/// How long the caller asked the run to be. A `cap` is the most generations to analyze.
#[derive(Clone, Copy, Debug)]
pub(super) enum Length {
    Generations(u64),
    /// Up to this generation, counted from 0.
    Until(u64),
    UntilStable {
        cap: u64,
    },
    OnePeriod {
        cap: u64,
    },
}

/// A progress callback. Its arguments are the stage, the generations done, and their total.
pub(super) type Progress<'a> = dyn FnMut(Stage, u64, u64) + 'a;

/// Everything that is decided about a run before it starts.
pub(super) struct Plan {
    /// The pattern to start from. For a looping gun, this is a later generation than the caller's.
    pub pattern: Pattern,
    pub simulations: SimulationBuilder,
    /// The number of generations to advance.
    pub generations: u64,
    /// The generations from the first of any earlier rows of the CSV to the start of this run.
    pub earlier_generations: u64,
    /// Why the run will end, if nothing cuts it short.
    pub stop: Stop,
    /// How far the pattern moves in one period, as (x, y) in cells. It is `Some` exactly when the
    /// run is a loop of one period, and (0, 0) for a pattern that stays in place.
    pub displacement: Option<(i64, i64)>,
    /// For a looping gun, the most generations to wait for its stream to cross the view.
    pub gun_cap: Option<u64>,
    /// The camera for frames and a GIF. `None` if the run draws neither.
    pub camera: Option<Camera>,
    pub warnings: Vec<Warning>,
}

impl Plan {
    pub fn new(
        pattern: Pattern,
        length: Length,
        frame_settings: Option<FrameSettings>,
        simulations: &SimulationBuilder,
        progress: &mut Progress<'_>,
    ) -> Result<Self> {
        let mut plan = Self {
            pattern,
            simulations: simulations.clone(),
            generations: 0,
            earlier_generations: 0,
            stop: Stop::Generations,
            displacement: None,
            gun_cap: None,
            camera: None,
            warnings: Vec::new(),
        };
        if simulations.chance.is_none() {
            let (chance, warning) = plan.pattern.chance_for_run((None, None), None, || 0);
            plan.simulations.chance = Some(chance);
            plan.warnings.extend(warning);
        }
        plan.find_length(length, progress)?;
        plan.camera = frame_settings
            .map(|frame_settings| plan.camera_for(frame_settings, progress))
            .transpose()?;
        Ok(plan)
    }

    pub fn limits(&self) -> &Limits {
        &self.simulations.limits
    }

    /// The chance of the run.
    pub fn chance(&self) -> Chance {
        self.simulations.chance_of(&self.pattern)
    }

    pub fn last_generation(&self) -> u64 {
        self.pattern.generation.saturating_add(self.generations)
    }

    /// Starts a simulation of the pattern, with memory set aside for the camera's pictures.
    pub fn start(&self) -> Result<Simulation> {
        let limits = self
            .camera
            .as_ref()
            .map_or(self.limits().clone(), |camera| camera.limits_for_simulation(self.limits()));
        let mut simulation = self.simulations.clone().limits(limits).start(&self.pattern)?;
        simulation.aim(self.generations)?;
        Ok(simulation)
    }

    /// An analyzer with the run's engine and limits.
    pub fn analyzer(&self) -> Analyzer {
        Analyzer::new().engine(self.simulations.engine).limits(self.limits().clone())
    }

    /// Sets `generations` from the requested `length`, analyzing the pattern if need be. This also
    /// sets `stop`, `displacement` and `gun_cap` where they apply.
    fn find_length(&mut self, length: Length, progress: &mut Progress<'_>) -> Result<()> {
        let analyzer = self.analyzer();
        if let Length::UntilStable { cap } | Length::OnePeriod { cap } = length {
            progress(Stage::Analyzing, 0, cap);
        }
        self.generations = match length {
            Length::Generations(generations) => generations,
            Length::Until(last) => self.pattern.generations_until(last)?,
            Length::UntilStable { cap } => {
                match self.simulations.lifespan_and_period(&self.pattern, cap)? {
                    Some((lifespan, _)) => {
                        self.stop = Stop::Stable;
                        lifespan
                    }
                    None => {
                        let message =
                            format!("not stable within {cap} generations, so the run ends there");
                        self.warnings.push(Warning::new(WarningKind::NotStable, message));
                        cap
                    }
                }
            }
            Length::OnePeriod { .. } if self.chance().is_random() => {
                return Err(Error::usage(
                    "a run that is left to chance has no period, so it cannot loop",
                ));
            }
            Length::OnePeriod { cap } => {
                let mut fate = analyzer.clone().cap(cap).fate(&self.pattern)?;
                if fate.kind() == Kind::Grows {
                    fate = analyzer.clone().cap(cap).analyze(&self.pattern)?;
                    self.gun_cap = Some(cap);
                }
                let repeats = fate.growth().is_none_or(|growth| growth.kind == GrowthKind::Gun);
                self.displacement = fate.displacement().filter(|_| repeats);
                let period = fate.period().filter(|_| self.displacement.is_some());
                period.ok_or_else(|| cannot_loop(&fate))?
            }
        };
        Ok(())
    }
}

/// The error for a pattern that does not loop, which says what `analysis` found it to do instead.
fn cannot_loop(analysis: &Analysis) -> Error {
    let growth = analysis.growth().map(|growth| growth.kind);
    let finding = match (analysis.ran_out(), growth, analysis.lifespan()) {
        (Some(RanOut::Generations(cap)), ..) => {
            format!("was not found to be one within {cap} generations")
        }
        (Some(RanOut::Work), ..) => "was not found to be one within the limit on work".into(),
        (_, Some(kind @ (GrowthKind::Puffer | GrowthKind::Rake)), _) => {
            format!("is a {kind}, which moves and leaves ever more behind it")
        }
        (_, Some(_), _) => "grows for ever, but was not found to be a gun".into(),
        (.., Some(lifespan @ 1..)) => format!("takes {lifespan} generations to settle"),
        _ => "has parts that move apart".into(),
    };
    Error::input(format!(
        "a loop needs an oscillator, a spaceship or a gun, but this pattern {finding}"
    ))
}
