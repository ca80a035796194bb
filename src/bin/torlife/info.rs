//! `torlife info`: describes patterns without running them, and finds duplicates among them.

use std::collections::HashMap;
use std::io::{self, Write};

use torlife::{Description, Destination, Limits, Pattern, Result};

use crate::batch::InputOptions;
use crate::options::LimitOptions;
use crate::reporter::Reporter;
use crate::world::{Source, WorldOptions};
use crate::{Context, values};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputOptions,

    /// Print one line of JSON for each input
    #[arg(long, conflicts_with = "csv")]
    json: bool,

    /// Write a table with a row for each input; the patterns' comments are left out
    #[arg(long, value_name = "FILE", value_parser = values::destination())]
    csv: Option<Destination>,

    /// List only the inputs that have the same rule and shape as another, in groups
    #[arg(long)]
    duplicates: bool,

    /// With --duplicates, also group the phases of one oscillator or spaceship. This runs each input,
    /// which takes several seconds for one that grows or explodes
    #[arg(long, value_name = "ASPECT", value_parser = ["phase"])]
    ignore: Option<String>,

    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let Arguments { world, duplicates, .. } = arguments;
    let batch = arguments.inputs.list(world, &arguments.limits.limits(context))?;
    world.warn_of_idle_options(!batch.files.is_empty(), context);
    context.warn_unless(*duplicates, &["ignore"], "without --duplicates");
    let mut reporter =
        Reporter::new(arguments.json, arguments.csv.as_ref(), &batch.files, context)?;
    let describe = |pattern: Pattern, source: &Source, limits: &Limits| {
        let description = Description::new(source.format, &pattern, limits)?;
        match *duplicates && arguments.ignore.is_some() {
            true => description.ignoring_phase(&pattern, limits),
            false => Ok(description),
        }
    };
    let mut kept = Vec::new();
    let outcome = batch.run(world, context, describe, |description, source| {
        if *duplicates {
            kept.push((description, source));
            return Ok(());
        }
        reporter.add(&source, [&description], ToString::to_string)
    });
    let groups = groups_of_duplicates(&kept);
    if groups.is_empty() && !kept.is_empty() {
        context.console.note("no duplicates were found");
    }
    for group in groups {
        if let Reporter::Text { .. } = reporter {
            let labels: String =
                group.iter().map(|(_, source)| format!("\n  {}", source.label)).collect();
            writeln!(io::stdout(), "{}{labels}", group[0].0.digest())?;
        } else {
            for (description, source) in group {
                reporter.add(source, [description], ToString::to_string)?;
            }
        }
    }
    reporter.finish(outcome)
}

/// The groups of two or more inputs that have the same digest, in the order of their first members.
fn groups_of_duplicates(all: &[(Description, Source)]) -> Vec<Vec<&(Description, Source)>> {
    let mut groups: HashMap<&str, Vec<_>> = HashMap::new();
    all.iter().for_each(|entry| groups.entry(entry.0.digest()).or_default().push(entry));
    let in_order = all.iter().filter_map(|(description, _)| groups.remove(description.digest()));
    in_order.filter(|group| group.len() > 1).collect()
}
