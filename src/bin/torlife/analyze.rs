//! `torlife analyze`.

use std::ffi::OsString;

use torlife::analysis::{Analysis, Analyzer, RanOut};
use torlife::{Destination, Input, Limits, Result};

use crate::options::{AnalysisResources, INPUTS_HELP};
use crate::reporter::Reporter;
use crate::world::WorldOptions;
use crate::{Context, batch, values};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "INPUT", required_unless_present = "soups", conflicts_with = "soups")]
    #[arg(help = INPUTS_HELP)]
    inputs: Vec<OsString>,

    /// The cap: a pattern must settle and go through its final period within this many generations
    #[arg(short, long, value_name = "N", default_value = "1e6", value_parser = values::generations)]
    generations: u64,

    /// Also list each object that remains, with its place
    #[arg(long, conflicts_with = "csv")]
    objects: bool,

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

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let limits = arguments.resources.limits(context);
    let inputs = Input::list(&arguments.inputs, None, &limits);
    let jobs = arguments.world.jobs(&inputs)?;
    let mut reporter = Reporter::new(arguments.json, arguments.csv.as_ref(), &inputs, context)?;
    let analyzer = Analyzer::new()
        .cap(arguments.generations)
        .objects(arguments.objects)
        .engine(arguments.resources.engine());
    let analyze = |&input: &Option<&Input>, limits: &Limits| {
        let (pattern, source) = arguments.world.load(input, limits, context)?;
        let analysis = analyzer.clone().limits(limits.clone()).analyze(&pattern);
        Ok((analysis.map_err(|error| error.in_file(&source.label))?, source))
    };
    let outcome = batch::run(&jobs, &limits, &context.console, analyze, |(analysis, source)| {
        context.console.warn_about(&source.label, &source.warnings);
        context.console.beside_bar(|| reporter.add(&source, &analysis, text(&analysis)))
    });
    reporter.finish(outcome)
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
