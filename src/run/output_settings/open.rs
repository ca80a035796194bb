//! Turning a run's [`Outputs`] into the recorders that write the files.
//!
//! The order matters. First come the checks that can refuse the run, then folders and temporary
//! files are created, and only then are an earlier run's frames deleted. So a run that cannot start
//! destroys nothing.

use std::path::Path;

use super::Outputs;
use crate::error::Result;
use crate::format::Format;
use crate::render::{Animation, Camera, View};
use crate::run::plan::Plan;
#[cfg(feature = "plot")]
use crate::run::recorders::CurvePlot;
use crate::run::recorders::{
    CurveCsv, FinalPattern, FrameRecorder, NumberedFolder, Recorder, Snapshots, Trail,
    TrajectoryFile,
};
use crate::warning::{Warning, WarningKind};
use crate::writer::Writer;

/// The highest GIF frame rate. Viewers slow down a GIF whose delays are under 0.02 seconds.
const MAX_GIF_FRAME_RATE: f64 = 50.0;

impl Outputs {
    /// Creates a recorder for each output. This takes the plan's camera, and may add to its
    /// warnings.
    pub(in crate::run) fn open<'a>(&self, plan: &mut Plan) -> Result<Vec<Box<dyn Recorder + 'a>>> {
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
        let view = if let View::Rect(rect) = self.style.view { Some(rect) } else { None };
        let planned = |_| {
            plan.simulations.trajectory(&plan.pattern, plan.generations, self.frame_stride, view)
        };
        let trajectory = self.trajectory.as_ref().map(planned).transpose()?;

        frames
            .iter()
            .chain(snapshots.iter().map(|(_, folder)| folder))
            .try_for_each(NumberedFolder::create)?;
        let mut recorders: Vec<Box<dyn Recorder>> = Vec::new();
        if let Some((writer, folder)) = snapshots {
            recorders.push(Box::new(Snapshots::new(writer, folder, self.frame_stride)));
        }
        if let Some((file, planned)) = self.trajectory.as_ref().zip(trajectory) {
            recorders.push(Box::new(TrajectoryFile::create(file, &planned, self.frame_stride)?));
        }
        let area = plan.pattern.topology()?.bounds().map(|grid| grid.area());
        if let Some(file) = &self.csv {
            recorders.push(Box::new(CurveCsv::create(file, &self.columns, self.samples, area)?));
        }
        #[cfg(feature = "plot")]
        if let Some((file, plot)) = &self.plot {
            recorders.push(Box::new(CurvePlot::create(
                file,
                plot.clone(),
                &self.columns,
                self.samples,
                area,
            )?));
        }
        if let Some((writer, file)) = pattern {
            let has_trail = self.style.trail && self.format_of(file)?.is_drawn();
            let trail = has_trail.then_some(Trail::SCHEDULE);
            recorders.push(Box::new(FinalPattern::create(writer, file, trail)?));
        }
        if let Some(camera) = plan.camera.take() {
            let mut frame_recorder = self.frame_recorder(camera, frames, plan)?;
            frame_recorder
                .frames
                .iter_mut()
                .try_for_each(|folder| folder.delete_strays(plan.limits()))?;
            recorders.insert(0, Box::new(frame_recorder));
        }
        Ok(recorders)
    }

    /// Gives an untitled plot a title: the pattern's name, or else the last part of `label`, which
    /// is the input's path, followed by the rule and any chance.
    #[cfg(feature = "plot")]
    pub(in crate::run) fn title_plot(&mut self, plan: &Plan, label: Option<&str>) {
        use crate::text::excerpt;
        let Some((_, plot)) = &mut self.plot else { return };
        let file_name = label.and_then(|label| label.rsplit(std::path::is_separator).next());
        let name = excerpt(plan.pattern.name().or(file_name).unwrap_or("Pattern"));
        let chance = plan.simulations.chance;
        let settings = [
            Some(excerpt(&plan.pattern.rule_line.to_string())),
            (chance.alpha != crate::Density::FULL).then(|| format!("alpha {}", chance.alpha)),
            chance.has_noise().then(|| format!("noise {}", chance.noise)),
            chance.is_random().then(|| format!("seed {}", chance.seed())),
        ];
        let settings = Vec::from_iter(settings.into_iter().flatten()).join(", ");
        plot.title.get_or_insert_with(|| format!("{name} ({settings})"));
    }

    /// Creates a pattern writer for `format`. It fails now, before the run, if the starting pattern
    /// already shows that the format will be refused.
    fn writer(&self, format: Format, plan: &Plan) -> Result<Writer> {
        let writer = Writer::new(format).strict(self.strict).style(self.style.clone());
        let writer = writer.limits(plan.limits().clone());
        writer.check(&plan.pattern.clone().with_generation(plan.last_generation()))?;
        Ok(writer)
    }

    /// Prepares the writer and the folder for snapshots, without changing anything on disk.
    fn snapshot_folder(&self, path: &Path, plan: &Plan) -> Result<(Writer, NumberedFolder)> {
        let format = self.format.unwrap_or_default();
        let generations = plan.pattern.generation..=plan.last_generation();
        Ok((
            self.writer(format, plan)?,
            NumberedFolder::inspect(path, format.extension(), generations, plan.limits())?,
        ))
    }

    /// Prepares the folder for PNG frames, without changing anything on disk. It fails if the
    /// frames would overwrite the input, or be mixed in with an earlier run's that the caller did
    /// not ask to have replaced.
    fn frame_folder(&self, path: &Path, plan: &Plan) -> Result<NumberedFolder> {
        // A run of one period, whose frames are to play as a loop, leaves out its last generation,
        // which would repeat the first frame.
        let last = plan.last_generation() - plan.displacement.map_or(0, |_| self.frame_stride);
        let mut folder =
            NumberedFolder::inspect(path, "png", plan.pattern.generation..=last, plan.limits())?;
        self.input.iter().try_for_each(|input| folder.protect_input(input, plan.limits()))?;
        folder.find_strays(self.frame_stride, self.replace_frames)?;
        Ok(folder)
    }

    /// Creates the recorder that draws the PNG frames and the GIF.
    fn frame_recorder(
        &self,
        camera: Camera,
        frames: Option<NumberedFolder>,
        plan: &mut Plan,
    ) -> Result<FrameRecorder> {
        if self.gif.is_some() && self.frames_per_second > MAX_GIF_FRAME_RATE {
            let message = format!("a GIF plays at most {MAX_GIF_FRAME_RATE} frames a second");
            plan.warnings.push(Warning::new(WarningKind::FrameRate, message));
        }
        let palette = camera.usual_palette();
        let rate = self.frames_per_second.min(MAX_GIF_FRAME_RATE);
        let animation =
            self.gif.as_ref().map(|file| Animation::create(file, camera.size(), &palette, rate));
        Ok(FrameRecorder {
            frames,
            animation: animation.transpose()?,
            camera,
            first: plan.pattern.generation,
            stride: self.frame_stride,
            loops_at: plan.displacement.map(|_| plan.last_generation()),
            trail: self.style.trail.then(Default::default),
            last_drawn: None,
        })
    }
}
