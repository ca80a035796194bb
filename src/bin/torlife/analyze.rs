//! `torlife analyze`.

use std::ffi::OsString;
use std::io::{self, Write};

use torlife::analysis::{Analysis, Analyzer, RanOut, Table};
use torlife::{Destination, Error, ErrorKind, Input, Limits, Result, Warning};

use crate::options::{AnalysisResources, INPUT_HELP};
use crate::world::WorldOptions;
use crate::{Context, batch, values};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "INPUT", required_unless_present = "soup", conflicts_with = "soup")]
    #[arg(help = format!("{INPUT_HELP}; or many of them, and folders"))]
    inputs: Vec<OsString>,

    /// The cap: a pattern must settle and go through its final period within this many generations
    #[arg(short, long, value_name = "N", default_value = "1e6", value_parser = values::generations)]
    generations: u64,

    /// Print one JSON object a line
    #[arg(long, conflicts_with = "csv")]
    json: bool,

    /// Write a table with a row for each input, and no census
    #[arg(long, value_name = "FILE", value_parser = values::destination())]
    csv: Option<Destination>,

    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    resources: AnalysisResources,
}

struct Report {
    /// The input as it was given, and as a message calls it.
    input: String,
    label: String,
    warnings: Vec<Warning>,
    analysis: Analysis,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    arguments.world.grid()?;
    let inputs = Input::list(&arguments.inputs, None);
    let jobs: Vec<Option<&Input>> = match arguments.world.soup {
        Some(_) => vec![None],
        None => inputs.iter().map(Some).collect(),
    };
    if jobs.is_empty() {
        return Err(Error::new(ErrorKind::Input, "there are no files to analyze"));
    }
    let mut table = arguments.csv.clone().map(|to| Table::new(to, &inputs)).transpose()?;

    let work = |&input: &Option<&Input>, limits: &Limits| {
        let loaded = arguments.world.load(input, limits, context)?;
        let analyzer =
            Analyzer::new().cap(arguments.generations).engine(arguments.resources.engine());
        let analysis = analyzer.limits(limits.clone()).analyze(&loaded.pattern);
        Ok(Report {
            analysis: analysis.map_err(|error| error.in_file(&loaded.label))?,
            input: input.map_or(loaded.label.clone(), |input| {
                input.source().to_string_lossy().into_owned()
            }),
            label: loaded.label,
            warnings: loaded.warnings,
        })
    };
    let mut gap = "";
    let write = |Report { input, label, warnings, analysis }| {
        context.console.warn_about(&label, &warnings);
        context.console.beside_bar(|| match &mut table {
            Some(table) => table.add(&input, &analysis),
            None if arguments.json => Ok(writeln!(io::stdout(), "{}", analysis.to_json(&input))?),
            None => Ok(writeln!(
                io::stdout(),
                "{}{label}: {}",
                std::mem::replace(&mut gap, "\n"),
                text(&analysis)
            )?),
        })
    };
    let outcome =
        batch::run(&jobs, &arguments.resources.limits(context), &context.console, work, write);
    table.map_or(Ok(()), Table::finish).and(outcome)
}

/// The analysis, with the option that could decide it after an `unknown`.
fn text(analysis: &Analysis) -> String {
    let end_of_verdict = match analysis.ran_out() {
        Some(RanOut::Generations(_)) => " (-g sets the cap)\n",
        Some(RanOut::Work) => " (--max-work raises it)\n",
        _ => "\n",
    };
    analysis.to_string().replacen('\n', end_of_verdict, 1)
}
