//! `torlife run` with several inputs or grids. Every combination is run, on all cores, and the results are
//! written in order.

use std::path::{Path, PathBuf};

use torlife::run::{Curve, Outputs};
use torlife::{Error, ErrorKind, Input, Limits, Result, Warning};

use super::{Arguments, summary_line};
use crate::batch::Failures;
use crate::convert::create_folder;
use crate::world::{Source, WorldOptions};
use crate::{Context, usage};

/// One combination: the index of an input, or `None` for the soup, and the index of a grid.
type Combination = (Option<usize>, usize);

/// Where a last generation goes, with a warning if it had to be renamed.
type OutputPath = Result<(PathBuf, Option<Warning>)>;

/// What is kept of a run until its turn comes to be written.
struct Finished {
    source: Source,
    curve: Curve,
    summary: String,
}

/// The runs that the command line asks for.
struct Runs<'a> {
    arguments: &'a Arguments,
    inputs: Vec<Input>,
    /// The options for each grid.
    worlds: Vec<WorldOptions>,
    /// The table and the plot that the runs share.
    shared: Outputs,
    /// For each grid, where `--out-dir` puts the last generation of each input.
    paths: Vec<Vec<OutputPath>>,
}

pub fn execute(
    arguments: &Arguments,
    inputs: Vec<Input>,
    limits: &Limits,
    context: &Context,
) -> Result<()> {
    let runs = Runs::new(arguments, inputs, limits, context)?;
    let (console, uses_stdout) = (context.console, runs.shared.uses_stdout());
    let mut curves = runs.shared.for_several_runs()?;
    let count = runs.inputs.len().max(1) * runs.worlds.len();
    let (bar, mut failures) = (console.bar(count as u64, "runs"), Failures::default());
    let mut numbers = 0..count;
    // An iterator that does not tell its length gets only a few finished curves to wait in memory.
    let combinations = std::iter::from_fn(|| {
        let number = numbers.next()?;
        Some((
            (!runs.inputs.is_empty()).then_some(number / runs.worlds.len()),
            number % runs.worlds.len(),
        ))
    });
    let (run, shared_folder) = (
        |&combination: &Combination, limits: &Limits| runs.run(combination, limits, context),
        runs.shared_folder(),
    );
    let mut is_empty = true;
    let outcome = torlife::batch::stream(combinations, limits, run, |combination, outcome| {
        bar.inc(1);
        let Some(Finished { source, curve, summary }) = failures.sift(outcome, console)? else {
            return Ok(());
        };
        console.warn_about(&source.label, &source.warnings);
        is_empty = false;
        console.with_bar_hidden(|| {
            curves.add(&source.name, &runs.legend(combination, &source, &shared_folder), curve)
        })?;
        match arguments.json || !console.quiet {
            true => console.with_bar_hidden(|| console.summary(summary, uses_stdout)),
            false => Ok(()),
        }
    });
    // The runs that were finished are kept even after an interruption.
    let saved = if is_empty { Ok(()) } else { curves.finish() };
    outcome.and(saved).and_then(|()| failures.finish().map(drop))
}

impl<'a> Runs<'a> {
    /// Checks the options and the files, before any work.
    fn new(
        arguments: &'a Arguments,
        inputs: Vec<Input>,
        limits: &Limits,
        context: &Context,
    ) -> Result<Self> {
        if let Some(option) = arguments.output_of_one_run() {
            return Err(usage(format!(
                "{option} needs one input on one grid; --csv, --plot, --json and --out-dir take several"
            )));
        } else if arguments.to.is_some() && arguments.out_dir.is_none() {
            return Err(usage("with several runs, --to needs --out-dir"));
        } else if inputs.is_empty() && !arguments.world.has_soup() {
            return Err(Error::new(ErrorKind::Input, "there are no files to run"));
        }
        let worlds = arguments.world.on_each_grid();
        worlds.iter().try_for_each(|world| world.grid().map(drop))?;
        let shared =
            arguments.curve_outputs(Outputs::new(), Some(&title(arguments, &inputs, &worlds)));
        shared.check()?;
        let files = shared.files()?;
        inputs.iter().try_for_each(|input| files.spare(input))?;
        arguments.warn_of_idle_options(context)?;
        // A pipe can be read only once, so its first pattern is kept for all the grids.
        let reader = arguments.world.reader(limits);
        let keep = |input: Input| {
            if !input.may_block() || worlds.len() == 1 {
                return input;
            }
            let mut patterns = input.clone().patterns(&reader);
            let first = patterns.next().unwrap_or(input);
            if patterns.next().is_some() {
                context
                    .console
                    .note(format!("warning: {}: only this first pattern is run", first.label()));
            }
            first
        };
        let inputs = Vec::from_iter(inputs.into_iter().map(keep));
        let mut paths = Vec::new();
        if let Some((folder, format)) = arguments.out_dir.as_ref().zip(arguments.to) {
            create_folder(folder)?;
            let soup = [Input::new("soup")];
            for world in &worlds {
                let size = Self::size(world, &worlds).map(|size| size + ".").unwrap_or_default();
                let named = if inputs.is_empty() { &soup[..] } else { &inputs };
                paths.push(torlife::batch::output_paths(
                    named,
                    folder,
                    &(size + format.extension()),
                ));
            }
            paths
                .iter()
                .flatten()
                .flatten()
                .try_for_each(|(path, _)| files.clone().add(&path.into()))?;
        }
        Ok(Self { arguments, inputs, worlds, shared, paths })
    }

    /// The size of the torus of `world`, such as `64x48`, if it is one of several `worlds`.
    fn size(world: &WorldOptions, worlds: &[WorldOptions]) -> Option<String> {
        let grid = world.grid().ok().flatten().filter(|_| worlds.len() > 1)?;
        Some(format!("{}x{}", grid.width()?, grid.height()?))
    }

    /// The folder that all the inputs are in, which the legend leaves out.
    fn shared_folder(&self) -> PathBuf {
        let holds_all = |folder: &&Path| {
            self.inputs.iter().all(|input| Path::new(input.source()).starts_with(folder))
        };
        let first = self.inputs.first().filter(|first| Path::new(first.source()).exists());
        first
            .and_then(|first| Path::new(first.source()).ancestors().skip(1).find(holds_all))
            .unwrap_or(Path::new(""))
            .into()
    }

    /// What tells one combination from the others in the plot's legend.
    fn legend(&self, (_, grid): Combination, source: &Source, shared_folder: &Path) -> String {
        let name = Path::new(&source.name)
            .strip_prefix(shared_folder)
            .map_or(source.name.clone(), |rest| rest.display().to_string());
        match Self::size(&self.worlds[grid], &self.worlds) {
            Some(size) if self.inputs.len() > 1 => format!("{name}, {size}"),
            size => size.unwrap_or(name),
        }
    }

    fn run(
        &self,
        (input, grid): Combination,
        limits: &Limits,
        context: &Context,
    ) -> Result<Finished> {
        let (arguments, world) = (self.arguments, &self.worlds[grid]);
        let (mut outputs, mut warnings) = (arguments.pattern_settings(), Vec::new());
        if let Some(paths) = self.paths.get(grid) {
            let (path, renamed) = paths[input.unwrap_or(0)]
                .as_ref()
                .map_err(|clash| Error::new(clash.kind(), clash))?;
            path.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .map_err(|error| Error::from(error).in_file(path.display()))?;
            outputs = outputs.pattern(path);
            warnings.extend(renamed.clone());
        }
        let input = input.map(|input| &self.inputs[input]);
        let outputs = input.into_iter().fold(outputs, Outputs::sparing);
        let mut files = outputs.files()?;
        [&arguments.csv, &arguments.plot]
            .into_iter()
            .flatten()
            .try_for_each(|file| files.add(file))?;
        let context = &context.writing(files);
        let (pattern, mut source) = arguments.load(input, world, limits, context)?;
        let (has_marks, grid) =
            (pattern.rule().is_ok_and(|rule| rule.has_marks()), pattern.topology());
        if has_marks
            && arguments.columns.is_empty()
            && arguments.csv.iter().chain(&arguments.plot).count() > 0
        {
            let advice = "its population counts marks too; --columns generation,population,alive adds the live cells";
            context.console.note(format!("{}: {advice}", source.label));
        }
        let finish = || {
            let mut curve = self.shared.curve_of(&pattern)?;
            let outcome = arguments
                .run_of(pattern, limits)?
                .outputs(outputs)
                .observer(&mut curve)
                .execute()?;
            let grid = grid?.name();
            let summary = match arguments.json {
                true => outcome.to_json_among_several(source.seed, &source.name, &grid)?,
                false => {
                    format!("{}: {}", source.label, summary_line(&outcome, has_marks, source.seed)?)
                }
            };
            Ok((curve, summary, outcome.warnings().to_vec()))
        };
        let (curve, summary, own) =
            finish().map_err(|error: Error| error.in_file(&source.label))?;
        source.warnings.extend(warnings.into_iter().chain(own));
        Ok(Finished { source, curve, summary })
    }
}

/// The plot's title, which says what all the runs have in common.
fn title(arguments: &Arguments, inputs: &[Input], worlds: &[WorldOptions]) -> String {
    let subject = match inputs {
        [] => "A soup".into(),
        [only] => only.label(),
        _ => format!("{} patterns", inputs.len()),
    };
    let grid =
        worlds[0].grid().ok().flatten().filter(|_| worlds.len() == 1).map(|grid| grid.name());
    let settings =
        worlds[0].rule().map(Into::into).into_iter().chain(grid).chain(arguments.chance.in_words());
    match Vec::from_iter(settings).join(", ") {
        settings if settings.is_empty() => subject,
        settings => format!("{subject} ({settings})"),
    }
}
