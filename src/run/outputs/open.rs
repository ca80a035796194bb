//! From the files that are asked for to the observers that write them.
//!
//! First comes all that can refuse the run, then the making of folders and hidden files, and only
//! then is anything deleted.

use std::path::Path;

use super::Outputs;
use crate::error::Result;
use crate::format::Format;
use crate::render::{Animation, Camera};
#[cfg(feature = "plot")]
use crate::run::output::CurvePlot;
use crate::run::output::{CurveCsv, Film, FinalPattern, NumberedFolder, Output, Snapshots, Trail};
use crate::run::plan::Plan;
use crate::warning::{Warning, WarningKind};
use crate::writer::Writer;

/// Viewers play a GIF with delays under two hundredths of a second slowly.
const FASTEST_GIF: f64 = 50.0;

impl Outputs {
    pub(in crate::run) fn open<'a>(&self, plan: &mut Plan) -> Result<Vec<Box<dyn Output + 'a>>> {
        let pattern = match &self.pattern {
            Some(file) => Some((self.writer(self.format_of(file)?, plan)?, file)),
            None => None,
        };
        let snapshots =
            self.snapshots.as_deref().map(|path| self.snapshot_folder(path, plan)).transpose()?;
        let frames =
            self.frames.as_deref().map(|path| self.frame_folder(path, plan)).transpose()?;
        if let Some(camera) = plan.camera.as_ref().filter(|_| self.gif.is_some()) {
            Animation::check_size(camera.size())?;
        }

        frames
            .iter()
            .chain(snapshots.iter().map(|(_, folder)| folder))
            .try_for_each(NumberedFolder::create)?;
        let mut outputs: Vec<Box<dyn Output>> = Vec::new();
        if let Some((writer, folder)) = snapshots {
            outputs.push(Box::new(Snapshots::new(writer, folder, self.frame_stride)));
        }
        let area = plan.pattern.topology()?.bounds().map(|grid| grid.area());
        if let Some(file) = &self.csv {
            outputs.push(Box::new(CurveCsv::create(file, &self.columns, self.samples, area)?));
        }
        #[cfg(feature = "plot")]
        if let Some((file, plot)) = &self.plot {
            outputs.push(Box::new(CurvePlot::create(
                file,
                plot.clone(),
                &self.columns,
                self.samples,
                area,
            )?));
        }
        if let Some((writer, file)) = pattern {
            let has_trail = self.style.trail && self.format_of(file)? == Format::Png;
            let trail = has_trail.then(|| Trail::schedule(self.frame_stride));
            outputs.push(Box::new(FinalPattern::create(writer, file, trail)?));
        }
        if let Some(camera) = plan.camera.take() {
            let mut film = self.film(camera, frames, plan)?;
            film.frames.iter_mut().try_for_each(NumberedFolder::delete_strays)?;
            outputs.insert(0, Box::new(film));
        }
        Ok(outputs)
    }

    #[cfg(feature = "plot")]
    pub(in crate::run) fn title_plot(&mut self, pattern: &crate::Pattern, label: Option<&str>) {
        let file_name = label.and_then(|label| label.rsplit(std::path::is_separator).next());
        let name = pattern.name().or(file_name).unwrap_or("Pattern");
        if let Some((_, plot)) = &mut self.plot {
            plot.title.get_or_insert_with(|| format!("{name} ({})", pattern.rule_line));
        }
    }

    fn writer(&self, format: Format, plan: &Plan) -> Result<Writer> {
        let writer = Writer::new(format).strict(self.strict).style(self.style.clone());
        let writer = writer.limits(plan.limits().clone());
        writer.check(&plan.pattern.clone().with_generation(plan.last_generation()))?;
        Ok(writer)
    }

    fn snapshot_folder(&self, path: &Path, plan: &Plan) -> Result<(Writer, NumberedFolder)> {
        let format = self.format.unwrap_or_default();
        let generations = plan.pattern.generation..=plan.last_generation();
        Ok((
            self.writer(format, plan)?,
            NumberedFolder::inspect(path, format.extension(), generations)?,
        ))
    }

    fn frame_folder(&self, path: &Path, plan: &Plan) -> Result<NumberedFolder> {
        let last = plan.last_generation() - plan.displacement.map_or(0, |_| self.frame_stride);
        let mut folder = NumberedFolder::inspect(path, "png", plan.pattern.generation..=last)?;
        self.input.iter().try_for_each(|input| folder.spare(input))?;
        folder.exclude_strays(self.frame_stride, self.replace_frames)?;
        Ok(folder)
    }

    fn film(
        &self,
        camera: Camera,
        frames: Option<NumberedFolder>,
        plan: &mut Plan,
    ) -> Result<Film> {
        if self.gif.is_some() && self.frames_per_second > FASTEST_GIF {
            let message = format!("a GIF plays at most {FASTEST_GIF} frames a second");
            plan.warnings.push(Warning::new(WarningKind::FrameRate, message));
        }
        let palette = camera.style().palette(camera.may_zoom_out());
        let rate = self.frames_per_second.min(FASTEST_GIF);
        let animation =
            self.gif.as_ref().map(|file| Animation::create(file, camera.size(), &palette, rate));
        Ok(Film {
            frames,
            animation: animation.transpose()?,
            camera,
            first: plan.pattern.generation,
            stride: self.frame_stride,
            loops_at: plan.displacement.map(|_| plan.last_generation()),
            trail: self.style.trail.then(Default::default),
            drawn: None,
        })
    }
}
