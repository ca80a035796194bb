//! `torlife diff`.

use std::ffi::OsString;

use clap::ValueEnum;
use torlife::compare::Comparison;
use torlife::{Destination, Format, Input, Result};

use crate::options::{INPUT_HELP, LimitOptions};
use crate::saving::SaveOptions;
use crate::world::WorldOptions;
use crate::{Answer, Context};

#[derive(clap::Args)]
#[command(
    after_help = "The exit code is 0 if they are the same, and 4 if not. -o saves the cells that differ; \
                        a PNG shows those of A in orange, those of B in blue, and those of both in grey."
)]
pub struct Arguments {
    #[arg(help = INPUT_HELP)]
    a: OsString,

    /// Another, or else the soup
    #[arg(required_unless_present = "soups", conflicts_with = "soups")]
    b: Option<OsString>,

    /// What may differ
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    ignore: Vec<Aspect>,

    /// Print the counts as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    saving: SaveOptions,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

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
    match format {
        Some(Format::Png) => {
            difference.draw(saving.destination(), &saving.style.style(), &limits)?
        }
        Some(_) => saving.save(&difference.cells(&limits)?, &limits, context)?,
        None => {}
    }
    let uses_stdout = saving.output.as_ref().is_some_and(Destination::is_stdout);
    if arguments.json {
        context.console.summary(difference.to_json(), uses_stdout)?;
    } else if !context.console.quiet {
        context.console.summary(&difference, uses_stdout)?;
    }
    Ok(if difference.is_none() { Answer::Yes } else { Answer::No })
}
