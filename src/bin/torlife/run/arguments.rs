//! The options of `torlife run`, and the library's settings that they resolve to.

use std::ffi::OsString;
use std::path::PathBuf;

use torlife::analysis::{DEFAULT_CAP, MapKind};
use torlife::render::{Plot, View};
use torlife::run::{Column, DEFAULT_GENERATIONS, Outputs, Run};
use torlife::{Destination, Format, Input, Limits, Pattern, Result, Schedule};

use crate::chance::{ChanceOptions, warn_if_engine_is_overruled};
use crate::console::Console;
use crate::idle::Need;
use crate::options::{AnalysisOptions, INPUTS_HELP, StyleOptions};
use crate::world::{Source, WorldOptions};
use crate::{Context, usage, values};

const TORUS_HELP: &str = "Use a torus of this size, such as 100 or 640x480, or 'fit' for the input's own size. Several, such as 32,64 or 16:64:16, are each run. For walls in place of wrapping, use --rule :PW,H [default: the file's grid, else the plane]";

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("pictures").args(["frames", "gif", "html"]).multiple(true)))]
#[command(group(clap::ArgGroup::new("drawings").args(["frames", "gif", "html", "output", "out_dir"]).multiple(true)))]
#[command(group(clap::ArgGroup::new("curves").args(["csv", "plot"]).multiple(true)))]
#[command(group(clap::ArgGroup::new("folders").args(["frames", "snapshots"]).multiple(true)))]
#[command(mut_arg("torus", |torus| torus.value_parser(values::tori_or_fit).value_name("SIZES").help(TORUS_HELP)))]
pub struct Arguments {
    #[arg(value_name = "INPUT", help = INPUTS_HELP, required_unless_present = "soups", conflicts_with = "soups")]
    pub(super) inputs: Vec<OsString>,

    /// Generations to advance, such as 5206, 1e6 or 2^20. A negative number rewinds separate periodic
    /// objects [default: 200, or a cap of 1e6 with --until-stable or --loop]
    #[arg(short, long, value_name = "N", allow_hyphen_values = true, value_parser = values::signed_generations)]
    generations: Option<i128>,

    /// End at this generation, counted from 0, so that one command serves to start a run and to go on
    /// from the file that it saved
    #[arg(long, value_name = "N", value_parser = values::generations, conflicts_with_all = ["generations", "seamless"])]
    until: Option<u64>,

    /// Stop when the pattern has stabilised (at its lifespan), if that happens within -g
    /// generations
    #[arg(long)]
    until_stable: bool,

    /// Save the final pattern; the extension picks the format, and - is standard output
    #[arg(short, long, value_name = "FILE", value_parser = values::destination(), help_heading = "Outputs")]
    output: Option<Destination>,

    /// Save the final pattern of each input in this folder, under the input's name
    #[arg(
        long,
        value_name = "DIR",
        requires = "to",
        conflicts_with = "output",
        help_heading = "Outputs"
    )]
    pub(super) out_dir: Option<PathBuf>,

    /// The format of -o, --out-dir and --snapshots [default: by the extension, else rle]
    #[arg(long, value_name = "FORMAT", value_parser = values::writable_format(), help_heading = "Outputs")]
    pub(super) to: Option<Format>,

    /// Write the population at each sampled generation as CSV. Several runs make one table, which starts with
    /// the columns input and grid
    #[arg(long, value_name = "FILE", value_parser = values::destination(), help_heading = "Outputs")]
    pub(super) csv: Option<Destination>,

    /// The columns of --csv, and the curves of --plot. population counts every cell that is not dead,
    /// and alive leaves out dying cells and the marks of History and Super [default: generation,population, and alive
    /// under History and Super]
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        requires = "curves",
        help_heading = "Outputs"
    )]
    #[arg(value_parser = values::named::<Column>())]
    pub(super) columns: Vec<Column>,

    /// Plot the population, or other --columns, as PNG or SVG
    #[arg(long, value_name = "FILE", value_parser = values::destination(), help_heading = "Outputs")]
    pub(super) plot: Option<Destination>,

    /// Save the pattern at each sampled generation, as gen-000005.rle and so on
    #[arg(long, value_name = "DIR", help_heading = "Outputs")]
    snapshots: Option<PathBuf>,

    /// Draw each sampled generation, as gen-000005.png and so on
    #[arg(long, value_name = "DIR", help_heading = "Outputs")]
    frames: Option<PathBuf>,

    /// Draw each sampled generation as a frame of a looping animation
    #[arg(long, value_name = "FILE", value_parser = values::destination(), help_heading = "Outputs")]
    pub(super) gif: Option<Destination>,

    /// Write one web page that plays the sampled generations, with pause, step, zoom and the population curve
    #[arg(long, value_name = "FILE", value_parser = values::destination(), help_heading = "Outputs")]
    pub(super) html: Option<Destination>,

    /// Give each cell a number: the generations in which it is alive, its changes of state, or its period in
    /// the oscillator that the run ends as
    #[arg(long, value_name = "KIND", requires = "map_out", value_parser = values::named::<MapKind>(), help_heading = "Outputs")]
    map: Option<MapKind>,

    /// Save the --map as .npy, or as PNG or SVG with a key. It covers the same region as --trajectory
    #[arg(long, value_name = "FILE", requires = "map", value_parser = values::destination(), help_heading = "Outputs")]
    map_out: Option<Destination>,

    /// Write the states of each sampled generation as one numpy array of frames x height x width. It
    /// shows --view X,Y,W,H, or else a finite grid, or else all that the run reaches
    #[arg(long, value_name = "FILE.npy", value_parser = values::destination(), help_heading = "Outputs")]
    pub(super) trajectory: Option<Destination>,

    /// Print the summary of each run as one line of JSON
    #[arg(long, help_heading = "Outputs")]
    pub(super) json: bool,

    /// Fail, instead of warning, if reading has to assume something or writing would lose something
    #[arg(long, help_heading = "Outputs")]
    strict: bool,

    /// Delete an earlier run's files from the folders of --frames and --snapshots
    #[arg(long, requires = "folders", help_heading = "Outputs")]
    force: bool,

    /// Sample every K-th generation for the outputs; the first and the last are always sampled
    #[arg(long, value_name = "K", default_value = "1", value_parser = values::positive, help_heading = "Sampling")]
    every: u64,

    /// Sample every K-th generation for --frames, --gif, --html, --trajectory and --snapshots [default: as --every]
    #[arg(long, value_name = "K", value_parser = values::positive, help_heading = "Sampling")]
    frame_every: Option<u64>,

    /// Sample --csv and --plot on a logarithmic scale, N times for each power of ten
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000), help_heading = "Sampling")]
    log_samples: Option<u32>,

    #[command(flatten)]
    pub(super) world: WorldOptions,
    #[command(flatten)]
    pub(super) chance: ChanceOptions,
    #[command(flatten)]
    style: StyleOptions,

    /// Tint the cells that were alive in earlier generations
    #[arg(long, requires = "drawings", help_heading = "Pictures")]
    trail: bool,

    /// Frames a second in the page, or in the GIF, where the most is 50
    #[arg(long, value_name = "N", default_value = "10", value_parser = values::frame_rate, help_heading = "Pictures")]
    fps: f64,

    /// Give --gif, --html or --frames exactly one seamless period of an oscillator, a spaceship or a gun
    #[arg(
        long = "loop",
        requires = "pictures",
        conflicts_with = "until_stable",
        help_heading = "Pictures"
    )]
    seamless: bool,

    /// The plot's title [default: the pattern's name and rule, and any chance]
    #[arg(long, value_name = "TEXT", requires = "plot", help_heading = "Pictures")]
    title: Option<String>,

    /// Plot generations on a logarithmic axis, as --log-samples also does
    #[arg(long, requires = "plot", help_heading = "Pictures")]
    log_x: bool,

    /// Plot populations on a logarithmic axis
    #[arg(long, requires = "plot", help_heading = "Pictures")]
    log_y: bool,

    #[command(flatten)]
    pub(super) analysis_options: AnalysisOptions,
}

impl Arguments {
    /// Loads `input`, or the soup, with the options of `world`, and puts it under its chance. The warnings
    /// are left in the source.
    pub(super) fn load(
        &self,
        input: Option<&Input>,
        world: &WorldOptions,
        limits: &Limits,
        context: &Context,
    ) -> Result<(Pattern, Source)> {
        let (pattern, mut source) = world.load(input, limits, context)?;
        source.check_strict(self.strict)?;
        self.style.record_use(&pattern, self.seamless, context);
        let (pattern, warning) = self.chance.apply(pattern, world, &mut source, context);
        source.warnings.extend(warning);
        warn_if_engine_is_overruled(
            self.analysis_options.engine(),
            pattern.chance().is_random(),
            context,
        );
        Ok((pattern, source))
    }

    /// A run of `pattern` that has the length and the engine that the options ask for.
    pub(super) fn run_of<'a>(&self, pattern: Pattern, limits: &Limits) -> Result<Run<'a>> {
        let until = self.until.map(|last| pattern.generations_until(last)).transpose()?;
        let (pattern, generations) = match self.generations {
            Some(back @ ..0) => (pattern.rewound(-back as u64, limits)?, Some(0)),
            generations => (pattern, until.or(generations.map(|generations| generations as u64))),
        };
        let chance = pattern.chance();
        let run = Run::new(pattern)
            .chance(chance)
            .engine(self.analysis_options.engine())
            .limits(limits.clone());
        Ok(match generations {
            cap if self.seamless => run.one_period(cap.unwrap_or(DEFAULT_CAP)),
            cap if self.until_stable => run.until_stable(cap.unwrap_or(DEFAULT_CAP)),
            generations => run.generations(generations.unwrap_or(DEFAULT_GENERATIONS)),
        })
    }

    /// The first option that was given of those whose files hold just one run.
    pub(super) fn output_of_one_run(&self) -> Option<&'static str> {
        let files = [
            ("--gif", &self.gif),
            ("--html", &self.html),
            ("--trajectory", &self.trajectory),
            ("--map", &self.map_out),
        ];
        let folders =
            [("--frames", self.frames.is_some()), ("--snapshots", self.snapshots.is_some())];
        let files = files
            .into_iter()
            .chain([("-o", &self.output)])
            .map(|(option, file)| (option, file.is_some()));
        folders.into_iter().chain(files).find_map(|(option, is_given)| is_given.then_some(option))
    }

    /// Names the right option where `-o` or `--to` seems to have been taken for another.
    pub(super) fn answer_likely_mistakes(&self, console: &Console) -> Result<()> {
        let has_pattern_output = self.output.is_some() || self.snapshots.is_some();
        if self.frames.is_some() && self.to.is_some_and(Format::is_drawn) && !has_pattern_output {
            return Err(usage("--frames are always PNG; --snapshots DIR takes the format of --to"));
        }
        let samples = self.csv.is_some()
            || self.plot.is_some()
            || self.output_of_one_run().is_some_and(|option| option != "-o");
        if self.generations.is_some_and(|generations| generations < 0)
            && (samples || self.until_stable)
        {
            return Err(usage(
                "a negative -g gives only the earlier generation; save that with -o, and run it forwards",
            ));
        }
        let is_csv = |output: &&Destination| output.to_string().to_lowercase().ends_with(".csv");
        if let (Some(output), None, None) =
            (self.output.as_ref().filter(is_csv), self.to, &self.csv)
        {
            console.note(format!(
                "{output} gets the last generation's cells; --csv writes the populations"
            ));
        }
        Ok(())
    }

    /// Warns about the options that none of the outputs will use.
    pub(super) fn warn_of_idle_options(&self, context: &Context) -> Result<()> {
        let format = match (self.to, &self.output) {
            (None, Some(output)) => Some(Format::of(output)?),
            (to, _) => to,
        };
        let is_animated = self.gif.is_some() || self.html.is_some();
        let has_frames = self.frames.is_some() || is_animated;
        let draws_map =
            self.map_out.as_ref().is_some_and(|file| Format::of(file).is_ok_and(Format::is_drawn));
        let draws_picture = has_frames || draws_map || format.is_some_and(Format::is_drawn);
        self.world.warn_of_idle_options(!self.inputs.is_empty(), context);
        if self.trajectory.iter().chain(&self.map_out).count() > 0
            && matches!(self.style.view, View::Rect(_))
        {
            context.record_use(Need::View, || true);
        }
        self.style.warn_of_idle_options(draws_picture, context);

        let has_final_picture = format.is_some_and(Format::is_drawn)
            && (self.output.is_some() || self.snapshots.is_none());
        context.warn_unless(Need::TrailPicture, has_frames || has_final_picture);
        context.warn_unless(Need::Animation, is_animated);

        let has_curve = self.csv.is_some() || self.plot.is_some();
        // The trail in a final picture is collected at the generations that frames would be.
        let samples_cells = has_frames
            || self.snapshots.is_some()
            || self.trajectory.is_some()
            || has_final_picture && self.trail;
        context.warn_unless(Need::Curve, has_curve);
        context.warn_unless(Need::SampledCells, samples_cells);
        let uses_every =
            has_curve && self.log_samples.is_none() || samples_cells && self.frame_every.is_none();
        context.warn_unless(Need::EvenSamples, uses_every);

        let analyzes = self.until_stable
            || self.seamless
            || draws_picture
            || self.map == Some(MapKind::Period)
            || format == Some(Format::Apgcode);
        context.warn_unless(Need::Analysis, analyzes);
        Ok(())
    }

    /// The settings for saving and drawing patterns, with no files.
    pub(super) fn pattern_settings(&self) -> Outputs {
        let outputs = Outputs::new()
            .strict(self.strict)
            .flatten(self.world.flatten)
            .style(self.style.style().trail(self.trail));
        self.to.into_iter().fold(outputs, Outputs::format)
    }

    /// Adds the table and the plot to `outputs`. `title` is the plot's, unless the user gave another.
    pub(super) fn curve_outputs(&self, mut outputs: Outputs, title: Option<&str>) -> Outputs {
        outputs = outputs
            .samples(self.log_samples.map_or(Schedule::Every(self.every), Schedule::LogSamples));
        if !self.columns.is_empty() {
            outputs = outputs.columns(self.columns.iter().copied());
        }
        outputs = self.csv.iter().cloned().fold(outputs, Outputs::csv);
        let Some(destination) = self.plot.clone() else { return outputs };
        let plot = Plot::new().log_x(self.log_x || self.log_samples.is_some()).log_y(self.log_y);
        outputs
            .plot(destination, self.title.as_deref().or(title).into_iter().fold(plot, Plot::title))
    }

    /// Collects all the files of one run, and their settings.
    pub(super) fn outputs(&self) -> Outputs {
        let outputs = self
            .curve_outputs(self.pattern_settings(), None)
            .frames_per_second(self.fps)
            .force(self.force);
        let mut outputs = outputs.frame_every(self.frame_every.unwrap_or(self.every));
        // `--to` with neither `-o` nor `--snapshots` writes the final pattern to standard output.
        let implied =
            (self.to.is_some() && self.snapshots.is_none()).then_some(Destination::Stdout);
        outputs = self.output.clone().or(implied).into_iter().fold(outputs, Outputs::pattern);
        outputs = self.snapshots.iter().fold(outputs, Outputs::snapshots);
        outputs = self.frames.iter().fold(outputs, Outputs::frames);
        outputs = self.gif.iter().cloned().fold(outputs, Outputs::gif);
        outputs = self.html.iter().cloned().fold(outputs, Outputs::html);
        outputs = self.trajectory.iter().cloned().fold(outputs, Outputs::trajectory);
        self.map
            .zip(self.map_out.clone())
            .into_iter()
            .fold(outputs, |outputs, (kind, file)| outputs.map(kind, file))
    }
}
