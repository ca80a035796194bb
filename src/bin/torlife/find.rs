//! `torlife find`: lists the places where one pattern, the "needle", occurs in others, and can
//! remove or replace it there.

use std::ffi::OsString;

use torlife::compare::Needle;
use torlife::{Destination, Input, Limits, OutputFiles, Pattern, Result};

use crate::batch::{InputList, InputOptions, Splitting};
use crate::idle::Need;
use crate::options::LimitOptions;
use crate::reporter::Reporter;
use crate::saving::SaveOptions;
use crate::world::{Source, WorldOptions};
use crate::{Answer, Context, usage, values};

#[derive(clap::Args)]
#[command(after_help = "A match counts only if no other live cell touches it. Each is printed as \
                  key=value words: put them after the needle in 'torlife compose' to get the \
                  matched cells. The exit code is 4 if there is no match.")]
#[command(group(clap::ArgGroup::new("edit").args(["remove", "replace"]).requires("output")))]
#[command(mut_arg("output", |output| output.requires("edit")))]
pub struct Arguments {
    /// The pattern to look for, in any orientation and phase
    needle: OsString,

    #[command(flatten)]
    inputs: InputOptions,

    /// Also look in each of the next N generations, and list each object where it first appears
    #[arg(short, long, value_name = "N", value_parser = values::generations, conflicts_with = "edit")]
    generations: Option<u64>,

    /// Print one JSON object for each match
    #[arg(long, conflicts_with = "csv")]
    json: bool,

    /// Write a table with a row for each match
    #[arg(long, value_name = "FILE", value_parser = values::destination())]
    csv: Option<Destination>,

    /// Save the input to -o without the matches
    #[arg(long)]
    remove: bool,

    /// Save the input to -o with each match replaced by this pattern, which is advanced and turned
    /// as the needle was
    #[arg(long, value_name = "OTHER")]
    replace: Option<OsString>,

    #[command(flatten)]
    saving: SaveOptions,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<Answer> {
    let Arguments { saving, world, .. } = arguments;
    let limits = arguments.limits.limits(context);
    let mut batch = arguments.inputs.list(world, &limits)?;
    let pattern_uses_stdout = arguments.check_output(&batch)?;
    if saving.output.is_some() {
        batch.splitting = Splitting::None;
    }
    saving
        .warn_of_idle_options(saving.output.as_ref().map(|_| saving.check()).transpose()?, context);
    context.warn_unless(Need::InputToSearch, !batch.files.is_empty());
    // The needle is always read, even if it is looked for in a soup.
    world.warn_of_idle_options(true, context);
    let mut outputs = if saving.output.is_some() { saving.files()? } else { OutputFiles::new() };
    arguments.csv.iter().try_for_each(|csv| outputs.add(csv))?;
    let context = &context.writing(outputs);
    let outputs = &context.outputs;
    let replaces_input = batch.files.first().map_or(Ok(false), |input| outputs.replaces(input))?;
    let mut reporter =
        Reporter::new(arguments.json, arguments.csv.as_ref(), &batch.files, context)?;
    let load = |name: &OsString| -> Result<Pattern> {
        let input = Input::new(name);
        outputs.spare(&input)?;
        let (pattern, source) = world.load_unplaced(Some(&input), &limits, context)?;
        context.console.warn_about(&source.label, &source.warnings);
        Ok(pattern)
    };
    let needle = Needle::new(&load(&arguments.needle)?, &limits)?;
    // `--remove` replaces each match with the empty pattern.
    let replacement = arguments.replace.as_ref().map(load).transpose()?.unwrap_or_default();

    let search = |pattern: Pattern, _: &mut Source, limits: &Limits| {
        let matches = needle.find_within(&pattern, arguments.generations.unwrap_or(0))?;
        if saving.output.is_some() {
            saving.save(
                &needle.replace_in(pattern, &replacement)?,
                replaces_input,
                limits,
                context,
            )?;
        }
        Ok(matches)
    };
    let mut count = 0;
    let outcome = batch.run(world, context, search, |matches, source| {
        count += matches.len();
        let listed =
            matches.iter().take_while(|_| !pattern_uses_stdout && !context.signals.is_cancelled());
        reporter.add(&source, listed, |found| match arguments.generations {
            Some(_) => format!("generation {}: {found}", found.generation),
            None => found.to_string(),
        })?;
        context.signals.check()
    });
    reporter.finish(outcome)?;
    context.console.note(format!("{count} found"));
    Ok(if count > 0 { Answer::Yes } else { Answer::No })
}

impl Arguments {
    /// Checks that `-o` suits the other arguments. Returns true if the edited pattern
    /// goes to standard output, in which case the matches are not listed.
    fn check_output(&self, batch: &InputList) -> Result<bool> {
        let Some(output) = &self.saving.output else { return Ok(false) };
        if batch.files.len() > 1 || batch.splitting == Splitting::Each {
            return Err(usage("-o takes just one INPUT, without --each"));
        }
        if output.is_stdout() && (self.json || self.csv.is_some())
            || self.csv.as_ref() == Some(output)
        {
            return Err(usage("give -o a file of its own, to have the matches listed too"));
        }
        Ok(output.is_stdout())
    }
}
