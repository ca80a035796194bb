//! Drawing each sample once, for PNG frames and a GIF alike.

use std::ops::ControlFlow;

use super::{GO_ON, NumberedFolder, Output, Trail};
use crate::error::Result;
use crate::file::OutputFile;
use crate::render::{self, Animation, Camera};
use crate::run::observer::{Observer, Sample};
use crate::simulation::Schedule;
use crate::warning::Warning;

pub(in crate::run) struct Film {
    pub frames: Option<NumberedFolder>,
    pub animation: Option<Animation>,
    pub camera: Camera,
    pub first: u64,
    pub stride: u64,
    /// A generation that must not be drawn, because the first frame shows it again.
    pub loops_at: Option<u64>,
    /// Every cell seen alive, if the style has trails.
    pub trail: Option<Trail>,
    pub drawn: Option<u64>,
}

impl Film {
    fn draw(&mut self, sample: &Sample<'_>) -> Result<()> {
        let generation = sample.generation();
        if self.drawn.replace(generation) == Some(generation) || self.loops_at == Some(generation) {
            return Ok(());
        }
        let trail = self.trail.as_ref().map(|trail| &trail.cells);
        let limits = sample.spare_limits().less(trail.map_or(0, |trail| trail.bytes()));
        let pattern = sample.pattern()?;
        let picture = self.camera.shoot(&pattern, trail, &limits)?;
        let style = self.camera.style();
        if let Some(folder) = self.frames.as_mut().filter(|folder| !folder.keeps(generation)) {
            let mut file = OutputFile::create(&folder.destination(generation))?;
            render::write_png(&picture, style, &pattern, &mut file)?;
            file.commit()?;
        }
        if let Some(animation) = self.animation.as_mut().filter(|animation| animation.is_empty()) {
            animation.add_legend(&picture.legend(style).text(&pattern)?)?;
        }
        match self.animation.as_mut().map_or(Ok(()), |animation| animation.add(picture)) {
            Err(error) if error.is_closed_pipe() && self.frames.is_some() => self.animation = None,
            outcome => outcome?,
        }
        Ok(())
    }
}

impl Observer for Film {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.trail.iter_mut().try_for_each(|trail| trail.extend(sample))?;
        if (sample.generation() - self.first).is_multiple_of(self.stride) {
            self.draw(sample)?;
        }
        GO_ON
    }

    fn schedule(&self) -> Schedule {
        self.trail.as_ref().map_or(Schedule::Every(self.stride), |_| Trail::schedule(self.stride))
    }
}

impl Output for Film {
    fn finish(mut self: Box<Self>, last: &Sample<'_>) -> Result<Vec<Warning>> {
        // The last sample may have fallen between frames.
        let drawn = self.draw(last);
        self.animation.map_or(Ok(()), Animation::finish)?;
        drawn?;
        Ok(self.frames.and_then(|folder| folder.leftovers()).into_iter().collect())
    }
}
