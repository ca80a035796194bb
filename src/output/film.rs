//! The observer that draws each sample once, for PNG frames and a GIF alike.

use super::{Animation, Folder, OutputFile, png};
use crate::error::Result;
use crate::format::Warning;
use crate::limits::Limits;
use crate::model::cells::CellSet;
use crate::model::pattern::LiveCells;
use crate::render::{Camera, Picture, Style};
use crate::run::{Need, Observer, Sample, Schedule};
use crate::simulation::Simulation;

/// With frames further apart than this, a trail follows the frames and not every generation.
const LONGEST_TRACED_STRIDE: u64 = 256;

pub(crate) struct Film {
    pub frames: Option<Folder>,
    pub animation: Option<Animation>,
    pub camera: Camera,
    pub style: Style,
    pub first: u64,
    pub stride: u64,
    /// A generation that must not be drawn, because the first frame shows it again.
    pub loops_at: Option<u64>,
    pub limits: Limits,
    /// Every cell seen alive, if the style has trails.
    pub trail: CellSet,
    pub drawn: Option<u64>,
}

impl Film {
    fn draw(&mut self, simulation: &Simulation) -> Result<()> {
        let generation = simulation.generation();
        if self.drawn.replace(generation) == Some(generation) || self.loops_at == Some(generation) {
            return Ok(());
        }
        let pattern = simulation.pattern()?;
        let (viewport, cells) = self.camera.aim(&pattern, &self.limits)?;
        let trail = self.style.trail.then(|| LiveCells::from(self.trail.clone()));
        let trail = trail.map(|trail| self.camera.unwrap(&trail, &self.limits)).transpose()?;
        let picture =
            Picture::draw(&cells, trail.as_ref(), generation, viewport, &self.style, &self.limits)?;
        if let Some(folder) = &mut self.frames {
            OutputFile::write_with(&folder.destination(generation), |file| {
                png::write(&picture, &self.style, &pattern, file)
            })?;
        }
        match self.animation.as_mut().map_or(Ok(()), |animation| animation.add(picture)) {
            Err(error) if error.is_closed_pipe() && self.frames.is_some() => self.animation = None,
            outcome => outcome?,
        }
        Ok(())
    }
}

impl Observer for Film {
    fn schedule(&self) -> Schedule {
        Schedule::Every(if self.style.trail && self.stride <= LONGEST_TRACED_STRIDE {
            1
        } else {
            self.stride
        })
    }

    fn need(&self) -> Need {
        Need::Cells
    }

    fn observe(&mut self, sample: Sample<'_>) -> Result<()> {
        if self.style.trail {
            sample
                .simulation
                .cells()?
                .flat(&self.limits)?
                .unordered_words()
                .for_each(|word| self.trail.insert_word(word));
            self.limits.check_memory("the trail", 3 * self.trail.bytes())?;
        }
        if (sample.generation - self.first).is_multiple_of(self.stride) {
            self.draw(sample.simulation)
        } else {
            Ok(())
        }
    }

    fn finish(mut self: Box<Self>, simulation: &mut Simulation) -> Result<Vec<Warning>> {
        self.draw(simulation)?;
        self.animation.map_or(Ok(()), Animation::finish)?;
        Ok(self.frames.and_then(|folder| folder.leftovers()).into_iter().collect())
    }
}
