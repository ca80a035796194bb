//! `torlife diff`: tells whether two patterns are the same, and can save or draw the cells in which
//! they differ.

use std::ffi::OsString;

use clap::ValueEnum;
use torlife::compare::Comparison;
use torlife::{Destination, Input, OutputFiles, Result};

use crate::options::{INPUT_HELP, LimitOptions};
use crate::saving::SaveOptions;
use crate::world::WorldOptions;
use crate::{Answer, Context};

#[derive(clap::Args)]
#[command(
    after_help = "The exit code is 0 if A and B are the same, and 4 if not. -o saves the cells \
                  that differ; a PNG or an SVG shows the cells only in A in orange, those only in B in blue, \
                  and those in both in grey."
)]
pub struct Arguments {
    #[arg(help = INPUT_HELP)]
    a: OsString,

    /// The pattern to compare A with, in any form that A takes. Leave it out to compare A with
    /// --soup or --hashsoup
    #[arg(required_unless_present = "soups", conflicts_with = "soups")]
    b: Option<OsString>,

    /// Count the patterns as the same even if they differ in these ways
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    ignore: Vec<Aspect>,

    /// Print the result as one JSON object, with the counts of cells that differ
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    saving: SaveOptions,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

/// The values of `--ignore`: the ways in which two patterns may be allowed to differ.
#[derive(Clone, Copy, ValueEnum)]
enum Aspect {
    Position,
    Orientation,
    Phase,
    Rule,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Answer> {
    let Arguments { saving, world, .. } = arguments;
    let limits = arguments.limits.limits(context);
    let format = saving.output.as_ref().map(|_| saving.check()).transpose()?;
    saving.warn_of_idle_options(format, context);
    world.warn_of_idle_options(true, context);
    let mut outputs = OutputFiles::new();
    saving.output.iter().try_for_each(|output| outputs.add(output))?;
    let context = &context.writing(outputs);
    let load = |name: Option<&OsString>| -> Result<_> {
        let (pattern, source) = world.load(name.map(Input::new).as_ref(), &limits, context)?;
        context.console.warn_about(&source.label, &source.warnings);
        Ok(pattern)
    };
    let comparison =
        arguments.ignore.iter().fold(Comparison::new(), |comparison, aspect| match aspect {
            Aspect::Position => comparison.ignore_position(),
            Aspect::Orientation => comparison.ignore_orientation(),
            Aspect::Phase => comparison.ignore_phase(),
            Aspect::Rule => comparison.ignore_rule(),
        });
    let (a, b) = (load(Some(&arguments.a))?, load(arguments.b.as_ref())?);
    let spinner = context.console.spinner("comparing");
    let difference = comparison.limits(limits.clone()).compare(&a, &b)?;
    drop(spinner);
    let saved = match format {
        Some(format) if format.is_drawn() => {
            saving.style.record_use(&a, false, context);
            saving.style.record_use(&b, false, context);
            difference.draw_as(format, saving.destination(), &saving.style.style(), &limits)
        }
        Some(_) => {
            difference.cells(&limits).and_then(|cells| saving.save(&cells, false, &limits, context))
        }
        None => Ok(()),
    };
    // The answer is worth having even if the cells that differ could not be saved.
    let uses_stdout = saving.output.as_ref().is_some_and(Destination::is_stdout);
    let printed = match (arguments.json, context.console.quiet) {
        (true, _) => context.console.summary(difference.to_json(), uses_stdout),
        (false, false) => context.console.summary(&difference, uses_stdout),
        (false, true) => Ok(()),
    };
    saved.and(printed)?;
    Ok(if difference.is_none() { Answer::Yes } else { Answer::No })
}
