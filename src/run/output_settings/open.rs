//! Turning a run's [`Outputs`] into the recorders that write the files.
//!
//! The order matters. First come the checks that can refuse the run, then folders and temporary
//! files are created, and only then are an earlier run's files deleted. So a run that cannot start
//! destroys nothing.

use std::ops::RangeInclusive;
use std::path::Path;

use super::Outputs;
use crate::engine::simulation::Schedule;
use crate::format::{Format, Input};
use crate::model::pattern::Pattern;
use crate::render::{Animation, Camera, Heading, Page};
use crate::run::plan::Plan;
use crate::run::recorders::{
    Column, CurveCsv, EarlierRows, FinalPattern, FrameRecorder, MapFile, NumberedFolder, Snapshots,
    Trail, TrajectoryFile,
};
#[cfg(feature = "plot")]
use crate::run::recorders::{CurvePlot, Lines};
use crate::run::writer::Writer;
use crate::run::{Curve, Curves, Observer};
use crate::support::error::Result;
use crate::support::file::Destination;
use crate::support::text::excerpt;
use crate::support::warning::{Warning, WarningKind};

/// The highest GIF frame rate. Viewers slow down a GIF whose delays are under 0.02 seconds.
const MAX_GIF_FRAME_RATE: f64 = 50.0;

/// The most cells of a pattern whose RLE a page offers.
const MOST_CELLS_IN_PAGE: u128 = 1 << 22;

impl Outputs {
    /// Creates a recorder for each output. This takes the plan's camera, and may add to its
    /// warnings. `label` is the path of the input, if there is one.
    pub(in crate::run) fn open<'a>(
        &self,
        plan: &mut Plan,
        label: Option<&str>,
    ) -> Result<Vec<Box<dyn Observer + 'a>>> {
        let columns = self.columns_for(&plan.pattern);
        let find_rows = |file| EarlierRows::find(file, &columns, &plan.pattern, plan.limits());
        let earlier_rows = self.csv.as_ref().map(find_rows).transpose()?.flatten();
        let earlier =
            earlier_rows.as_ref().map(|rows| plan.pattern.generation - rows.first_generation);
        plan.earlier_generations = earlier.unwrap_or(0);
        let pattern = match &self.pattern {
            Some(file) => Some((self.final_writer(file, plan)?, file)),
            None => None,
        };
        let snapshots =
            self.snapshots.as_deref().map(|path| self.snapshot_folder(path, plan)).transpose()?;
        let frames =
            self.frames.as_deref().map(|path| self.frame_folder(path, plan)).transpose()?;
        if let Some(camera) = plan.camera.as_ref().filter(|_| self.gif.is_some()) {
            Animation::check_size(camera.size())?;
        }
        let (view, heading) = (self.style.stated_view(), heading(plan, label));
        let planned = |_| {
            plan.simulations.trajectory(&plan.pattern, plan.generations, self.frame_stride, view)
        };
        let trajectory = self.trajectory.as_ref().map(planned).transpose()?;

        frames
            .iter()
            .chain(snapshots.iter().map(|(_, folder)| folder))
            .try_for_each(NumberedFolder::create)?;
        let mut recorders: Vec<Box<dyn Observer>> = Vec::new();
        if let Some((file, planned)) = self.trajectory.as_ref().zip(trajectory) {
            recorders.push(Box::new(TrajectoryFile::create(file, &planned, self.frame_stride)?));
        }
        if let Some((kind, file)) = &self.map {
            recorders.push(Box::new(MapFile::create(file, *kind, &plan.pattern, &self.style)?));
        }
        if let Some(file) = &self.csv {
            recorders.push(Box::new(CurveCsv::create(
                file,
                earlier_rows.as_ref(),
                &columns,
                self.samples,
                &plan.pattern,
            )?));
        }
        #[cfg(feature = "plot")]
        if let Some((file, plot)) = &self.plot {
            let (mut plot, lines) = (plot.clone(), Lines::new(&columns, &plan.pattern)?);
            plot.title
                .get_or_insert_with(|| format!("{} ({})", excerpt(&heading.name), heading.rule));
            recorders.push(Box::new(CurvePlot::create(file, plot, lines, self.samples)?));
        }
        if let Some((writer, file)) = pattern {
            let has_trail = self.style.trail && self.format_of(file)?.is_drawn();
            let trail = has_trail.then_some(Trail::SCHEDULE);
            recorders.push(Box::new(FinalPattern::create(writer, file, trail)?));
        }
        if let Some(camera) = plan.camera.take() {
            let mut frame_recorder = self.frame_recorder(camera, frames, heading, plan)?;
            frame_recorder
                .frames
                .iter_mut()
                .try_for_each(|folder| folder.delete_strays(plan.limits()))?;
            recorders.insert(0, Box::new(frame_recorder));
        }
        if let Some((writer, mut folder)) = snapshots {
            folder.delete_strays(plan.limits())?;
            recorders.push(Box::new(Snapshots::new(writer, folder, self.frame_stride)));
        }
        Ok(recorders)
    }

    /// Opens the CSV table and the plot, for the curves of several runs. The other outputs are not used. The
    /// default columns are the generation and the population, under any rule.
    pub fn for_several_runs(&self) -> Result<Curves> {
        self.check()?;
        let columns = self.columns_for(&Pattern::default());
        #[cfg(feature = "plot")]
        let open_plot = |(file, plot): &(Destination, crate::render::Plot)| -> Result<_> {
            Ok((
                plot.clone(),
                crate::render::PlotFormat::of(file)?,
                crate::support::file::OutputFile::create(file)?,
            ))
        };
        Ok(Curves {
            #[cfg(feature = "plot")]
            plot: self.plot.as_ref().map(open_plot).transpose()?,
            table: self
                .csv
                .as_ref()
                .map(|file| CurveCsv::with_header(file, "input,grid,", &columns))
                .transpose()?,
        })
    }

    /// An observer for a run of `pattern` that is [one of several](Self::for_several_runs).
    pub fn curve_of(&self, pattern: &Pattern) -> Result<Curve> {
        let columns = self.columns_for(&Pattern::default());
        let curve = Curve::new(&columns, self.samples, pattern, self.csv.is_some())?;
        #[cfg(feature = "plot")]
        let curve = curve
            .with_lines(self.plot.as_ref().map(|_| Lines::new(&columns, pattern)).transpose()?);
        Ok(curve)
    }

    /// The columns of the CSV and the plot for a run of `pattern`.
    fn columns_for(&self, pattern: &Pattern) -> Vec<Column> {
        let alive = pattern.has_rule_with_marks().then_some(Column::Alive);
        let default =
            || [Column::Generation, Column::Population].into_iter().chain(alive).collect();
        self.columns.clone().unwrap_or_else(default)
    }

    /// Creates a writer for the patterns of some `generations` of the run, in `format` and at
    /// `destination`. It fails now, before the run, if it can already tell that it would then.
    fn writer(
        &self,
        format: Format,
        destination: &Destination,
        generations: &[u64],
        plan: &Plan,
    ) -> Result<Writer> {
        let writer = Writer::new(format).strict(self.strict).flatten(self.flattens);
        let writer = writer.style(self.style.clone()).limits(plan.limits().clone());
        for &generation in generations {
            let takes_steps = generation > plan.pattern.generation;
            let layout = plan.pattern.layout.filter(|_| !takes_steps);
            let later =
                Pattern { generation, layout, chance: plan.chance(), ..plan.pattern.clone() };
            writer.check(&later, Some(destination))?;
            writer.check_states_fit(&later, takes_steps && later.rule()?.states() > 2)?;
        }
        Ok(writer)
    }

    /// Creates the writer that saves the last generation at `destination`.
    fn final_writer(&self, destination: &Destination, plan: &Plan) -> Result<Writer> {
        let format = self.format_of(destination)?;
        let writer = self.writer(format, destination, &[plan.last_generation()], plan)?;
        // A picture that leaves cells out must not take the place of the input.
        let input = self.input.as_ref().and_then(Input::file);
        let replaces_input = input.is_some() && input == destination.identity();
        Ok(writer.strict(self.strict || replaces_input && format.is_drawn()))
    }

    /// Prepares the writer and the folder for snapshots, without changing anything on disk.
    fn snapshot_folder(&self, path: &Path, plan: &Plan) -> Result<(Writer, NumberedFolder)> {
        let (format, first, last) =
            (self.format.unwrap_or_default(), plan.pattern.generation, plan.last_generation());
        let origin = first - plan.earlier_generations;
        let second =
            origin.saturating_add(Schedule::Every(self.frame_stride).after(first - origin));
        let generations = [first, second.min(last), last];
        let writer = self.writer(format, &path.join("snapshot").into(), &generations, plan)?;
        Ok((writer, self.folder(path, format.extension(), origin..=last, plan)?))
    }

    /// Prepares the folder for PNG frames, without changing anything on disk.
    fn frame_folder(&self, path: &Path, plan: &Plan) -> Result<NumberedFolder> {
        // A run of one period, whose frames are to play as a loop, leaves out its last generation,
        // which would repeat the first frame.
        let last = plan.last_generation() - plan.displacement.map_or(0, |_| self.frame_stride);
        self.folder(path, "png", plan.pattern.generation..=last, plan)
    }

    /// Prepares a folder for files with this `extension`, which are spaced evenly over the range
    /// `sampled`. It fails if they would overwrite the input, or be mixed in with an earlier run's
    /// that the caller did not ask to have replaced.
    fn folder(
        &self,
        path: &Path,
        extension: &'static str,
        sampled: RangeInclusive<u64>,
        plan: &Plan,
    ) -> Result<NumberedFolder> {
        let generations = plan.pattern.generation..=*sampled.end();
        let mut folder = NumberedFolder::inspect(path, extension, generations, plan.limits())?;
        let input = self.input.as_ref().and_then(Input::file);
        input.iter().try_for_each(|input| folder.protect_input(input, plan.limits()))?;
        folder.find_strays(self.frame_stride, *sampled.start(), self.deletes_strays)?;
        Ok(folder)
    }

    /// Creates the recorder that draws the PNG frames, the GIF and the page.
    fn frame_recorder(
        &self,
        camera: Camera,
        frames: Option<NumberedFolder>,
        heading: Heading,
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
        let page = |file| {
            let heading = Heading { rle: rle_of_start(plan)?, ..heading };
            Page::create(
                file,
                heading,
                &plan.pattern,
                &camera,
                (self.frame_stride, self.frames_per_second),
            )
        };
        Ok(FrameRecorder {
            page: self.html.as_ref().map(page).transpose()?,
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

/// What a plot's title and a page say of the run. The pattern's name may be the last part of `label`.
fn heading(plan: &Plan, label: Option<&str>) -> Heading {
    let (chance, file_name) =
        (plan.chance(), label.and_then(|label| label.rsplit(std::path::is_separator).next()));
    let settings = [
        Some(excerpt(&plan.pattern.rule_line.to_string())),
        (chance.alpha != crate::Density::FULL).then(|| format!("alpha {}", chance.alpha)),
        chance.has_noise().then(|| format!("noise {}", chance.noise)),
        chance.is_random().then(|| format!("seed {}", chance.seed())),
    ];
    Heading {
        name: plan.pattern.name().or(file_name).unwrap_or("Pattern").into(),
        author: plan.pattern.author().map(Into::into),
        rule: Vec::from_iter(settings.into_iter().flatten()).join(", "),
        rle: None,
    }
}

/// The run's first generation as RLE, unless it is too large for a page to offer.
fn rle_of_start(plan: &Plan) -> Result<Option<String>> {
    if plan.pattern.population() > MOST_CELLS_IN_PAGE {
        return Ok(None);
    }
    let (mut rle, start) = (Vec::new(), Pattern { chance: plan.chance(), ..plan.pattern.clone() });
    Writer::new(Format::Rle).limits(plan.limits().clone()).write(&start, &mut rle)?;
    Ok(Some(String::from_utf8_lossy(&rle).into()))
}
