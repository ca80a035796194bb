//! `torlife info`: describes patterns without running them, and finds duplicates among them.

use std::collections::HashMap;
use std::io::{self, Write};

use torlife::{Description, Destination, ErrorKind, Limits, Pattern, Result};

use crate::batch::InputOptions;
use crate::idle::Need;
use crate::options::LimitOptions;
use crate::reporter::{Reporter, writing_table};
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
    let context = &writing_table(arguments.csv.as_ref(), context)?;
    let Arguments { world, duplicates, .. } = arguments;
    // With --duplicates, half of the memory is for reading, and half for what is kept of each input.
    let limits = arguments.limits.limits(context).share(if *duplicates { 2 } else { 1 });
    let batch = arguments.inputs.list(world, &limits)?;
    world.warn_of_idle_options(!batch.files.is_empty(), context);
    context.warn_unless(Need::Duplicates, *duplicates);
    let mut reporter =
        Reporter::new(arguments.json, arguments.csv.as_ref(), &batch.files, context)?;
    let describe = |pattern: Pattern, source: &mut Source, limits: &Limits| {
        let description = Description::new(source.format, &pattern, limits)?;
        match *duplicates && arguments.ignore.is_some() {
            true => description.ignoring_phase(&pattern, limits),
            false => Ok(description),
        }
    };
    if !duplicates {
        let outcome = batch.run(world, context, describe, |description, source| {
            reporter.add(&source, [&description], ToString::to_string)
        });
        return reporter.finish(outcome);
    }
    let (mut digests, lists_only_labels) =
        (Digests::default(), matches!(reporter, Reporter::Text { .. }));
    let outcome = batch.run(world, context, describe, |description, source| {
        let digest = description.digest().to_owned();
        let member = match lists_only_labels {
            true => Member::Label(source.label),
            false => {
                Member::Row(Box::new((description, Source { warnings: Vec::new(), ..source })))
            }
        };
        digests.add(digest, member, &limits)
    });
    // The groups of only the first inputs would pass for those of all.
    if outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::Input) {
        return outcome;
    }
    let groups = digests.groups();
    if groups.is_empty() && !digests.inputs.is_empty() {
        context.console.note("no duplicates were found");
    }
    for group in groups {
        if lists_only_labels {
            writeln!(io::stdout(), "{}", group[0].0)?;
        }
        for (_, member) in group {
            match member {
                Member::Label(label) => writeln!(io::stdout(), "  {label}")?,
                Member::Row(row) => reporter.add(&row.1, [&row.0], ToString::to_string)?,
            }
        }
    }
    reporter.finish(outcome)
}

/// What will be printed of an input, if it turns out to have a duplicate.
enum Member {
    Label(String),
    Row(Box<(Description, Source)>),
}

/// Every input so far with its digest, and the memory that they take.
#[derive(Default)]
struct Digests {
    inputs: Vec<(String, Member)>,
    bytes: usize,
}

impl Digests {
    /// The memory that any input takes: its digest, its entry in a list that grows by doubling, and
    /// its entry in the table of groups.
    const BYTES_PER_INPUT: usize = 320;

    /// Adds an input, unless that would pass the limit on memory.
    fn add(&mut self, digest: String, member: Member, limits: &Limits) -> Result<()> {
        self.bytes += Self::BYTES_PER_INPUT;
        self.bytes += match &member {
            Member::Label(label) => label.capacity(),
            Member::Row(row) => {
                let (description, Source { name, label, .. }) = &**row;
                size_of_val(&**row) + description.text_bytes() + name.capacity() + label.capacity()
            }
        };
        limits.check_memory("the list of inputs to compare", self.bytes as u128)?;
        self.inputs.push((digest, member));
        Ok(())
    }

    /// The groups of two or more inputs that have one digest, in the order of their first members.
    fn groups(&self) -> Vec<Vec<&(String, Member)>> {
        let mut groups: HashMap<&str, Vec<_>> = HashMap::new();
        self.inputs.iter().for_each(|input| groups.entry(&input.0).or_default().push(input));
        let in_order = self.inputs.iter().filter_map(|(digest, _)| groups.remove(&**digest));
        in_order.filter(|group| group.len() > 1).collect()
    }
}
