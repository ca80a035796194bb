//! Framing a run: choosing the part of the plane that its frames will show.
//!
//! A view that must hold every frame is measured in a trial simulation of the whole run.
//!
//! A pattern's *action* is everything but the spaceships that are flying away from the rest. A
//! puffer's or a rake's *wake* is what it leaves behind.

use num_integer::gcd;

use super::{Plan, Progress, Stage};
use crate::analysis::{ActionFinder, DEFAULT_CAP};
use crate::engine::simulation::{Schedule, Simulation};
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::render::{Camera, Page, Recording, Style, Track, View};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// The most work to spend on finding whether a followed pattern is a puffer, which is about a
/// tenth of a second. A puffer that needs more is shown with all of its wake.
const PUFFER_ANALYSIS_WORK: u64 = 1_000_000;
/// The fewest cells behind a puffer's front that are shown. It is enough for a switch engine.
const PUFFER_DEPTH: i64 = 32;
/// The most pixels along a side to which a following view grows if the style sets a scale.
const MAX_GROWN_SIDE: u128 = 4096;

/// The settings for PNG frames and a GIF that the plan needs to set up a camera.
pub(in crate::run) struct FrameSettings {
    pub style: Style,
    /// The number of generations from one frame to the next.
    pub stride: u64,
    /// Whether the frames go into a GIF or a page, and so must all be the same size.
    pub is_animated: bool,
}

impl Plan {
    /// Sets up the camera for the frames. With the automatic view, it follows a looping spaceship.
    pub(in crate::run) fn camera_for(
        &mut self,
        frame_settings: FrameSettings,
        progress: &mut Progress<'_>,
    ) -> Result<Camera> {
        let FrameSettings { mut style, stride, is_animated } = frame_settings;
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
            return self.camera_for_gun(style, stride, cap, progress);
        }
        let mut camera = match style.view {
            View::Follow => self.following_camera(&style, stride, progress)?,
            View::Action => {
                let action = self.action_of_run(stride, progress)?;
                Camera::new(&style, &self.pattern, action, self.limits())?
            }
            View::Auto if !self.pattern.topology()?.is_finite() => {
                self.camera_for_whole_run(&style, stride, progress)?
            }
            _ => Camera::new(&style, &self.pattern, None, self.limits())?,
        };
        if is_animated && camera.varies_frame_size() {
            let size = |frame: &mut Simulation, _| Ok(frame.bounds()?.map(at_origin));
            camera.fix_frame_size(self.look_ahead(stride, progress, size)?.0, self.limits())?;
        }
        Ok(camera)
    }

    /// Fails if a browser could not hold a page of the camera's frames, which are `stride` generations apart.
    /// Unless they are few and small, that takes a trial run.
    pub(in crate::run) fn check_page(
        &self,
        stride: u64,
        progress: &mut Progress<'_>,
    ) -> Result<()> {
        let Some(mut camera) = self.camera.clone() else { return Ok(()) };
        let (frames, limits) = (self.generations.div_ceil(stride).saturating_add(1), self.limits());
        let mut frame_of =
            |pattern: &Pattern| Page::frame(&camera.draw(pattern, None, limits)?, &camera, limits);
        if Recording::is_sure_to_hold(frames, frame_of(&self.pattern)?.0.len())? {
            return Ok(());
        }
        let (mut recording, mut refusal) = (Recording::new(), None);
        self.look_ahead(stride, progress, |simulation, _| {
            let difference =
                recording.difference(&frame_of(&simulation.pattern()?)?.0, simulation.population());
            // An error of reaching a limit ends the trial, but is not passed on.
            difference
                .map(|_| None)
                .map_err(|error| Error::too_large(refusal.insert(error).to_string()))
        })?;
        refusal.map_or(Ok(()), Err)
    }

    /// Sets up a still camera that shows every cell of every frame. If that would zoom out only for
    /// escaping spaceships, the camera shows the action instead, with a warning.
    fn camera_for_whole_run(
        &mut self,
        style: &Style,
        stride: u64,
        progress: &mut Progress<'_>,
    ) -> Result<Camera> {
        let (whole_run, last) = self.look_ahead(stride, progress, |frame, _| frame.bounds())?;
        // This camera only tells the zoom, so it is not refused for a size that may never be drawn.
        let widest = Camera::new(style, &self.pattern, whole_run, &Limits::none());
        let is_widened = |action: &dyn Fn() -> Option<Rect>| {
            widest.as_ref().is_ok_and(|camera| camera.is_widened_by_ships(whole_run, action))
        };
        // The last frame is tried first, since finding the action of every frame takes long.
        let last_action = || last.pattern().and_then(|last| last.action_bounds(self.limits()));
        let may_be_widened = is_widened(&|| last_action().unwrap_or(whole_run));
        drop(last);
        let action = may_be_widened.then(|| self.action_of_run(stride, progress)).transpose()?;
        match action.filter(|&action| is_widened(&|| action)) {
            Some(action) => {
                let message = "the frames leave out ships that have escaped, so as not to zoom out";
                self.warnings.push(Warning::new(WarningKind::EscapedShips, message));
                Camera::new(&style.clone().view(View::Action), &self.pattern, action, self.limits())
            }
            None => Camera::new(style, &self.pattern, whole_run, self.limits()),
        }
    }

    /// Sets up a camera that moves with the pattern, and whose view is large enough for all of it
    /// in every frame. Only a wake is let go.
    fn following_camera(
        &mut self,
        style: &Style,
        stride: u64,
        progress: &mut Progress<'_>,
    ) -> Result<Camera> {
        let (grid, mut track) =
            (self.pattern.topology()?, Track::new(&self.pattern, self.limits())?);
        // A loop's ends join only if the view moves exactly as far as the pattern does.
        let moves_freely = |&step: &_| grid.is_plane() || grid.wraps_plainly() && step != (0, 0);
        if let Some(step) = self.displacement.filter(moves_freely) {
            track = track.at_velocity(step, self.generations);
        }
        let mut seen = self.measure_along(&track, None, stride, progress)?;
        let usual = Camera::following_view(style, &track, None);
        let has_outgrown = |seen: Option<Rect>| seen.is_some_and(|seen| !usual.encloses(seen));
        if has_outgrown(seen)
            && self.displacement.is_none()
            && grid.is_plane()
            && let Some((step, period)) = self.puffer_velocity(progress)?
        {
            track = track.at_velocity(step, period);
            let ahead = self.ahead_of_wake(&track, step)?;
            seen = self.measure_along(&track, Some(ahead), stride, progress)?;
        }
        // With a scale the view cannot zoom out, so the picture would grow without bound.
        let pixels =
            |rect: Rect| rect.width().max(rect.height()) * style.scale.unwrap_or(0) as u128;
        if seen.is_some_and(|seen| pixels(seen) > MAX_GROWN_SIDE.max(2 * pixels(usual))) {
            let message = "at this scale the pattern outgrows the view that follows it";
            self.warnings.push(Warning::new(WarningKind::OutOfView, message));
            seen = None;
        }
        Camera::following(style, &self.pattern, track, seen, self.limits())
    }

    /// The box that holds every frame as a view on `track` sees it, in the coordinates of the first
    /// frame. With a `region` in those coordinates, only the cells inside it count.
    fn measure_along(
        &self,
        track: &Track,
        region: Option<Rect>,
        stride: u64,
        progress: &mut Progress<'_>,
    ) -> Result<Option<Rect>> {
        let (mut track, limits) = (track.clone(), self.limits().without_cell_cap());
        let measure = |frame: &mut Simulation, _| {
            let pattern = frame.pattern()?;
            track.move_to(&pattern, &limits)?;
            let mut cells = track.unwrapped(&pattern.cells, &limits)?;
            if let Some(region) = region {
                cells = cells.cropped(track.moved_along(region), &limits)?;
            }
            Ok(cells.bounds().map(|bounds| track.moved_back(bounds)))
        };
        Ok(self.look_ahead(stride, progress, measure)?.0)
    }

    /// How far the pattern moves in a period, and that period, if a short analysis shows it to be a
    /// puffer or a rake.
    fn puffer_velocity(&self, progress: &mut Progress<'_>) -> Result<Option<((i64, i64), u64)>> {
        if self.chance().is_random() {
            return Ok(None);
        }
        progress(Stage::Analyzing, 0, DEFAULT_CAP);
        let work = self.limits().max_work().min(PUFFER_ANALYSIS_WORK);
        let analyzer = self.analyzer().limits(self.limits().clone().with_max_work(work));
        let analysis = unless_over_limit(analyzer.analyze(&self.pattern))?;
        Ok(analysis.filter(|analysis| analysis.growth().is_some()).and_then(|analysis| {
            analysis.displacement().filter(|&step| step != (0, 0)).zip(analysis.period())
        }))
    }

    /// The part of the plane that is ahead of the wake of a puffer that moves by `step` along
    /// `track`, in the coordinates of the first frame.
    ///
    /// A puffer that takes time to form lags behind its track, so this also looks at where its
    /// front is at the end of the run.
    fn ahead_of_wake(&self, track: &Track, (dx, dy): (i64, i64)) -> Result<Rect> {
        let (mut simulation, mut track, start) = (self.start()?, track.clone(), track.start());
        let action_at_end = simulation.advance(self.generations).and_then(|()| {
            let last = simulation.pattern()?;
            track.move_to(&last, self.limits())?;
            Ok(last.action_bounds(self.limits())?.map(|action| track.moved_back(action)))
        });
        let end = unless_over_limit(action_at_end)?.flatten().unwrap_or(start);
        let along = |step: i64, start: [i64; 2], end: [i64; 2]| match step {
            ..0 => (i64::MIN, start[1].max(end[0].saturating_add(PUFFER_DEPTH))),
            0 => (i64::MIN, i64::MAX),
            1.. => (start[0].min(end[1].saturating_sub(PUFFER_DEPTH)), i64::MAX),
        };
        let mut ahead = start;
        (ahead.min.x, ahead.max.x) = along(dx, [start.min.x, start.max.x], [end.min.x, end.max.x]);
        (ahead.min.y, ahead.max.y) = along(dy, [start.min.y, start.max.y], [end.min.y, end.max.y]);
        Ok(ahead)
    }

    /// Sets up a camera that shows a gun and the start of its stream, and advances `self.pattern`
    /// by whole periods until the stream has crossed the view. From then on, the cells in view are
    /// the same at both ends of a period, so the frames loop.
    fn camera_for_gun(
        &mut self,
        mut style: Style,
        stride: u64,
        cap: u64,
        progress: &mut Progress<'_>,
    ) -> Result<Camera> {
        // The default margin has room for the phases that 64 samples miss, but another may not.
        let sparse = self.generations.div_ceil(64);
        let stride = if style.margin.is_some() { gcd(stride, sparse) } else { sparse };
        let gun = self.action_of_run(stride, progress)?;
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

    /// The box that holds the action of every `stride`th generation of the run.
    fn action_of_run(&self, stride: u64, progress: &mut Progress<'_>) -> Result<Option<Rect>> {
        let mut finder = ActionFinder::default();
        let measure = |frame: &mut Simulation, so_far: Option<Rect>| match frame.bounds()? {
            Some(bounds) if so_far.is_some_and(|so_far| so_far.encloses(bounds)) => Ok(None),
            _ => finder.find(&frame.pattern()?, self.limits()),
        };
        Ok(self.look_ahead(stride, progress, measure)?.0)
    }

    /// Simulates the whole run, and calls `measure` on every `stride`th generation. Returns the box
    /// that holds all the boxes that it gives, and the simulation where it ended. The second
    /// argument of `measure` is that box so far.
    fn look_ahead(
        &self,
        stride: u64,
        progress: &mut Progress<'_>,
        mut measure: impl FnMut(&mut Simulation, Option<Rect>) -> Result<Option<Rect>>,
    ) -> Result<(Option<Rect>, Simulation)> {
        let mut simulation = self.start()?;
        let mut whole: Option<Rect> = None;
        for offset in Schedule::Every(stride).offsets(self.generations) {
            let gap = self.pattern.generation + offset - simulation.generation();
            let advanced = unless_over_limit(simulation.advance(gap))?;
            let measured = unless_over_limit(measure(&mut simulation, whole))?;
            whole = measured.flatten().into_iter().chain(whole).reduce(Rect::union);
            progress(Stage::Framing, offset, self.generations);
            if advanced.and(measured).is_none() {
                break;
            }
        }
        Ok((whole, simulation))
    }
}

/// A rectangle of the size of `rect` that is centred on the origin. The union of such rectangles has
/// the greatest of their widths and the greatest of their heights.
fn at_origin(rect: Rect) -> Rect {
    let [width, height] = [rect.width(), rect.height()].map(|side| side.min(1 << 63) as u64);
    Rect::centred(width, height)
}

/// Turns an error of reaching a limit into `None`. Framing then makes do with what it has, and the
/// real run reports the limit if it reaches it too, keeping the frames drawn before.
fn unless_over_limit<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        outcome => outcome.map(Some),
    }
}
