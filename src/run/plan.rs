//! What a run will do, with everything that needs a look ahead settled. Nothing is written yet.

use super::outcome::Stop;
use crate::analysis::{ActionFinder, Analyzer, GrowthKind, Kind};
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
    /// The cap on looking for the start of that period, if the pattern is a gun.
    gun_cap: Option<u64>,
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
            gun_cap: None,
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
                let mut fate = fate_within(cap)?;
                if fate.kind() == Kind::Grows {
                    fate = analyzer.clone().cap(cap).analyze(&self.pattern)?;
                    self.gun_cap = Some(cap);
                }
                let repeats = fate.growth().is_none_or(|growth| growth.kind == GrowthKind::Gun);
                self.displacement = fate.displacement().filter(|_| repeats);
                fate.period().filter(|_| self.displacement.is_some()).ok_or_else(|| {
                    Error::input(format!(
                        "a loop needs an oscillator, a spaceship or a gun, and this pattern's kind is '{}'",
                        fate.kind()
                    ))
                })?
            }
        };
        Ok(())
    }

    /// A looping spaceship is followed, unless another view is asked for.
    fn camera_for(&mut self, filming: Filming, progress: &mut Progress<'_>) -> Result<Camera> {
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
        if let Some(cap) = self.gun_cap {
            return self.camera_for_gun(style, cap, progress);
        }
        let must_look = style.view == View::Action
            || style.view == View::Auto && !self.pattern.topology()?.is_finite();
        let looked =
            must_look.then(|| self.look_ahead(style.view, stride, progress)).transpose()?;
        let whole_run = looked.as_ref().and_then(|(whole_run, _)| *whole_run);
        let mut camera = Camera::new(&style, &self.pattern, whole_run, self.limits())?;
        if let Some((_, mut last)) = looked {
            let bounds = last.bounds()?;
            let action = || {
                last.pattern().and_then(|last| last.action_bounds(self.limits())).unwrap_or(bounds)
            };
            self.warnings
                .extend(camera.chases_ships(bounds, action).then(Warning::of_escaped_ships));
        }
        if let Some(displacement) = self.displacement {
            camera.keep_pace(self.pattern.generation, displacement, self.generations);
        }
        if is_animated {
            camera.keep_size();
        }
        Ok(camera)
    }

    /// The view holds the gun and the start of its stream. The run starts from the first period
    /// that ends as it began within that view, which is when the stream has crossed it.
    fn camera_for_gun(
        &mut self,
        mut style: Style,
        cap: u64,
        progress: &mut Progress<'_>,
    ) -> Result<Camera> {
        let gun = self.look_ahead(View::Action, self.generations.div_ceil(64), progress)?.0;
        if !matches!(style.view, View::Rect(_)) {
            style.view = View::Action;
            style.margin = style
                .margin
                .or(gun.map(|gun| (gun.width().max(gun.height()) / 4).min(64) as u32 + 4));
        }
        let camera = Camera::new(&style, &self.pattern, gun, self.limits())?;
        let mut simulation = self.start()?;
        let in_view = |pattern: &Pattern| pattern.cells_within(camera.window()?, self.limits());
        let mut start = self.pattern.clone();
        for _ in 0..=cap / self.generations {
            simulation.advance(self.generations)?;
            let end = simulation.pattern()?;
            if in_view(&start)? == in_view(&end)? {
                self.pattern = start;
                return Ok(camera);
            }
            start = end;
        }
        Err(Error::input(format!(
            "the gun's stream does not cross the view within {cap} generations"
        )))
    }

    /// The box of every frame, or of its action, and the simulation at the end.
    fn look_ahead(
        &self,
        view: View,
        stride: u64,
        progress: &mut Progress<'_>,
    ) -> Result<(Option<Rect>, Simulation)> {
        let mut simulation = self.start()?;
        let mut finder = ActionFinder::default();
        let mut whole: Option<Rect> = None;
        for offset in Schedule::Every(stride).offsets(self.generations) {
            let outcome =
                simulation.advance(self.pattern.generation + offset - simulation.generation());
            let mut bounds = simulation.bounds()?;
            if view == View::Action
                && !whole.zip(bounds).is_some_and(|(whole, bounds)| whole.encloses(bounds))
            {
                bounds = finder.find(&simulation.pattern()?, self.limits())?;
            }
            whole = bounds.into_iter().chain(whole).reduce(Rect::union);
            progress(Stage::Framing, offset, self.generations);
            match outcome {
                // The run itself will report it, and keep the frames up to there.
                Err(error) if error.kind() == ErrorKind::Limit => break,
                outcome => outcome?,
            }
        }
        Ok((whole, simulation))
    }
}
