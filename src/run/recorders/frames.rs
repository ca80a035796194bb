//! The recorder for a run's PNG frames, its GIF and its page.

use std::ops::ControlFlow;

use super::{CONTINUE, NumberedFolder, Trail};
use crate::engine::simulation::Schedule;
use crate::render::{self, Animation, Camera, Page, Picture};
use crate::run::observer::{Observer, Sample};
use crate::support::error::Result;
use crate::support::file::OutputFile;
use crate::support::warning::Warning;

/// The most pixels in a frame that is still drawn after a cancellation, so that the frames end at
/// the generation that the run reached. A larger one could take over a second, and is given up.
const MAX_PIXELS_AFTER_CANCEL: usize = 1 << 24;

/// Draws each frame once, and adds it to any of a folder of PNGs, a GIF and a page.
pub(in crate::run) struct FrameRecorder {
    /// The folder for PNG frames, if they were asked for.
    pub frames: Option<NumberedFolder>,
    /// The GIF, if it was asked for.
    pub animation: Option<Animation>,
    /// The page that plays the frames, if it was asked for.
    pub page: Option<Page>,
    pub camera: Camera,
    /// The generation of the first frame.
    pub first: u64,
    /// The number of generations from one frame to the next.
    pub stride: u64,
    /// If the run is a loop, its last generation. That is not drawn, as it repeats the first frame.
    pub loops_at: Option<u64>,
    /// Every cell that has been alive so far, if the style shows a trail.
    pub trail: Option<Trail>,
    /// The generation last passed to `draw`, so that no frame is drawn twice.
    pub last_drawn: Option<u64>,
}

impl FrameRecorder {
    /// Draws `sample` as a frame, unless it has been drawn already or would repeat the first frame.
    fn draw(&mut self, sample: &Sample<'_>) -> Result<()> {
        let generation = sample.generation();
        if self.last_drawn.replace(generation) == Some(generation)
            || self.loops_at == Some(generation)
        {
            return Ok(());
        }
        let trail = self.trail.as_ref().map(|trail| &trail.cells);
        let (width, height) = self.camera.size();
        let is_quick = width * height <= MAX_PIXELS_AFTER_CANCEL;
        let limits = if is_quick { sample.spare_limits() } else { sample.cancellable_limits() };
        let limits = limits.less(trail.map_or(0, |trail| trail.bytes()));
        let pattern = sample.pattern()?;
        let squares = self.camera.draw(&pattern, trail, &limits)?;
        if let Some(page) = &mut self.page {
            page.add(&squares, &self.camera, sample.population(), &limits)?;
        }
        if self.frames.is_none() && self.animation.is_none() {
            return Ok(());
        }
        let picture = Picture::new(squares, self.camera.style(), &limits)?;
        if let Some(folder) = self.frames.as_mut().filter(|folder| !folder.is_input(generation)) {
            let mut file = OutputFile::create(&folder.destination(generation))?;
            render::write_png(&picture, &pattern, &limits, &mut file)?;
            file.commit()?;
        }
        if let Some(animation) = self.animation.as_mut().filter(|animation| animation.is_empty()) {
            animation.add_legend(&picture.legend().text(&pattern)?)?;
        }
        match self.animation.as_mut().map_or(Ok(()), |animation| animation.add(picture, &limits)) {
            // If the GIF's reader has closed its pipe, carry on with the other outputs.
            Err(error)
                if error.is_closed_pipe() && (self.frames.is_some() || self.page.is_some()) =>
            {
                self.animation = None
            }
            outcome => outcome?,
        }
        Ok(())
    }
}

impl Observer for FrameRecorder {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.trail.iter_mut().try_for_each(|trail| trail.extend(sample))?;
        if (sample.generation() - self.first).is_multiple_of(self.stride) {
            self.draw(sample)?;
        }
        CONTINUE
    }

    fn schedule(&self) -> Schedule {
        self.trail.as_ref().map_or(Schedule::Every(self.stride), |_| Trail::SCHEDULE)
    }

    fn finish(mut self: Box<Self>, last: &Sample<'_>) -> Result<Vec<Warning>> {
        // The run's last generation is drawn even if it falls between two regular frames.
        let drawn = self.draw(last);
        self.animation.map_or(Ok(()), Animation::finish)?;
        self.page.map_or(Ok(()), Page::finish)?;
        drawn?;
        Ok(self.frames.and_then(|folder| folder.leftover_warning()).into_iter().collect())
    }
}
