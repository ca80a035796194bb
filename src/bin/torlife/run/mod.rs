//! `torlife run`: simulates a pattern, writes the outputs that were asked for, and prints a summary.
//! [`several`] does that for several inputs or grids.
//!
//! A "sample" is a generation at which the outputs record something: a row of the CSV, a point of
//! the plot, a snapshot or a frame.

mod arguments;
mod several;

use std::io::{self, IsTerminal};
use std::path::Path;

use indicatif::ProgressBar;
use torlife::run::{Outcome, Outputs, Stage, Stop};
use torlife::{Input, Limits, Result};

use crate::Context;
use crate::console::Console;

pub use arguments::Arguments;

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let (console, limits) = (context.console, arguments.analysis_options.limits(context));
    arguments.answer_likely_mistakes(console)?;
    arguments.csv.iter().for_each(|csv| console.warn_unless_named_as_csv(csv));
    let inputs = Input::list(&arguments.inputs, arguments.out_dir.as_deref(), &limits);
    if arguments.out_dir.is_some()
        || arguments.world.on_each_grid().len() > 1
        || has_several_inputs(arguments, &inputs, &limits)
    {
        return several::execute(arguments, inputs, &limits, context);
    }
    let input = arguments.inputs.first().map(Input::new);
    let outputs = input.iter().fold(arguments.outputs(), Outputs::sparing);
    outputs.check()?;
    let context = &context.writing(outputs.files()?);
    arguments.warn_of_idle_options(context)?;
    let uses_stdout = outputs.uses_stdout();
    for (file, kind, extensions) in [
        (&arguments.gif, "GIF", &["gif"][..]),
        (&arguments.html, "HTML", &["html", "htm"]),
        (&arguments.trajectory, "numpy", &["npy"]),
    ] {
        file.iter().for_each(|file| console.warn_unless_named_as(file, kind, extensions));
    }

    let (pattern, source) = arguments.load(input.as_ref(), &arguments.world, &limits, context)?;
    console.warn_about(&source.label, &source.warnings);
    context.warn_of_unused_options();
    let has_marks = pattern.rule().is_ok_and(|rule| rule.has_marks());
    let run = arguments.run_of(pattern, &limits).map_err(|error| error.in_file(&source.label))?;
    let run = run.label(&source.label).outputs(outputs);
    let (outcome, errors) = run.on_progress(progress_bars(console, uses_stdout)).attempt()?;
    outcome.warnings().iter().for_each(|warning| console.warn(warning));
    // The first error is returned below, and `main` prints it.
    errors.iter().skip(1).for_each(|error| console.error(error));

    let print_summary = || {
        let summary = match outcome.stop() {
            Stop::Failed => return Ok(()),
            _ if arguments.json => outcome.to_json(source.seed)?,
            _ if console.quiet => return Ok(()),
            _ => summary_line(&outcome, has_marks, source.seed)?,
        };
        console.summary(summary, uses_stdout)
    };
    let printed = print_summary();
    errors.into_iter().next().map_or(printed, Err)
}

/// Whether the command line, whose files are `listed`, names a folder or more than one input. An archive with
/// one pattern is one input, whatever other files it has.
fn has_several_inputs(arguments: &Arguments, listed: &[Input], limits: &Limits) -> bool {
    let [only] = &arguments.inputs[..] else { return listed.len() > 1 };
    let reader = arguments.world.reader(limits).defer_tables(true);
    let mut patterns = listed.iter().filter(|member| member.read(&reader).is_ok());
    Path::new(only).is_dir() || listed.len() > 1 && patterns.nth(1).is_some()
}

/// Returns a callback for [`Run::on_progress`] that shows a progress bar for each stage of the run.
/// There is no bar while an output is being written to the terminal, which is when `uses_stdout` is
/// true and standard output is a terminal.
fn progress_bars(console: &Console, uses_stdout: bool) -> impl FnMut(Stage, u64, u64) {
    let mut shown: Option<(Stage, Option<ProgressBar>)> = None;
    move |stage, done, total| {
        shown.take_if(|(earlier, _)| *earlier != stage);
        let (_, bar) = shown.get_or_insert_with(|| {
            let bar = match stage {
                Stage::Running if uses_stdout && io::stdout().is_terminal() => {
                    ProgressBar::hidden()
                }
                Stage::Running => console.bar(total, "generations"),
                Stage::Framing => console.bar(total, "generations of looking ahead"),
                _ => console.spinner("looking ahead"),
            };
            (stage, Some(bar).filter(|bar| !bar.is_hidden()))
        });
        bar.iter().for_each(|bar| bar.set_position(done));
    }
}

/// Says in one line how a run ended: its generation, population, bounding box and rule, and the
/// `seed` if it has one. Under a rule that `has_marks`, it also says how many cells are alive.
fn summary_line(outcome: &Outcome, has_marks: bool, seed: Option<u64>) -> Result<String> {
    let stop = match outcome.stop() {
        Stop::Stable => "stable at ",
        Stop::Limit => "stopped by a limit at ",
        Stop::Interrupted => "interrupted at ",
        _ => "",
    };
    let bounds = outcome.bounds()?.map(|bounds| {
        format!(" in {}x{} at {},{}", bounds.width(), bounds.height(), bounds.x(), bounds.y())
    });
    Ok(format!(
        "{stop}generation {}: population {}{}{}, rule {}{}",
        outcome.generation(),
        outcome.population(),
        if has_marks { format!(" ({} alive)", outcome.alive()) } else { String::new() },
        bounds.unwrap_or_default(),
        outcome.rule_line(),
        seed.map(|seed| format!(", seed {seed}")).unwrap_or_default()
    ))
}
