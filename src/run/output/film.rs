//! Drawing each sample once, for PNG frames and a GIF alike.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{GO_ON, NumberedFolder, Output};
use crate::error::Result;
use crate::file::OutputFile;
use crate::model::cells::CellSet;
use crate::model::pattern::LiveCells;
use crate::render::{self, Animation, Camera, Picture};
use crate::run::observer::{Observer, Sample};
use crate::simulation::Schedule;
use crate::warning::Warning;

/// With frames further apart than this, a trail follows the frames and not every generation.
const LONGEST_TRACED_STRIDE: u64 = 256;

pub(in crate::run) struct Film {
    pub frames: Option<NumberedFolder>,
    pub animation: Option<Animation>,
    pub camera: Camera,
    pub first: u64,
    pub stride: u64,
    /// A generation that must not be drawn, because the first frame shows it again.
    pub loops_at: Option<u64>,
    /// Every cell seen alive, if the style has trails.
    pub trail: Option<Arc<CellSet>>,
    pub drawn: Option<u64>,
}

impl Film {
    fn draw(&mut self, sample: &Sample<'_>) -> Result<()> {
        let generation = sample.generation();
        if self.drawn.replace(generation) == Some(generation) || self.loops_at == Some(generation) {
            return Ok(());
        }
        let limits =
            sample.spare_limits().less(self.trail.as_ref().map_or(0, |trail| trail.bytes()));
        let pattern = sample.pattern()?;
        let (viewport, cells) = self.camera.aim(&pattern, &limits)?;
        let trail =
            self.trail.clone().map(|trail| self.camera.unwrap(&LiveCells::Flat(trail), &limits));
        let style = self.camera.style();
        let picture = Picture::draw(
            &cells,
            trail.transpose()?.as_ref(),
            generation,
            viewport,
            style,
            &limits,
        )?;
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

    fn extend_trail(&mut self, sample: &Sample<'_>) -> Result<()> {
        let Some(trail) = &mut self.trail else { return Ok(()) };
        let limits = sample.spare_limits().without_cell_cap();
        let cells = sample.pattern()?.cells.into_flat(&limits.share(4))?;
        // The trail may double, and a following camera copies it.
        limits.check_copies("the trail", trail.bytes() + cells.bytes(), 6)?;
        let trail = Arc::make_mut(trail);
        cells.unordered_words().for_each(|word| trail.insert_word(word));
        Ok(())
    }
}

impl Observer for Film {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.extend_trail(sample)?;
        if (sample.generation() - self.first).is_multiple_of(self.stride) {
            self.draw(sample)?;
        }
        GO_ON
    }

    fn schedule(&self) -> Schedule {
        let is_traced = self.trail.is_some() && self.stride <= LONGEST_TRACED_STRIDE;
        Schedule::Every(if is_traced { 1 } else { self.stride })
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
