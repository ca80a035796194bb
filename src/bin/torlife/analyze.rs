//! `torlife analyze`: classifies each input (still life, oscillator, spaceship and so on), and
//! reports its period, its lifespan and the objects that it leaves.

use torlife::analysis::{Analysis, Analyzer, RanOut};
use torlife::{Destination, Result};

use crate::batch::InputOptions;
use crate::chance::ChanceOptions;
use crate::options::AnalysisOptions;
use crate::reporter::{Reporter, writing_table};
use crate::world::WorldOptions;
use crate::{Context, values};

#[derive(clap::Args)]
#[command(mut_arg("alpha", |alpha| alpha.help("Give 1 to analyze a pattern that was saved from a run with --alpha")))]
#[command(mut_arg("noise", |noise| noise.help("Give 0 to analyze a pattern that was saved from a run with --noise")))]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputOptions,

    /// The most generations to run. A pattern must settle and complete one final period within
    /// them, or it is reported as unknown
    #[arg(short, long, value_name = "N", default_value = "1e6", value_parser = values::generations)]
    generations: u64,

    /// Also list each object that remains, with its position
    #[arg(long, conflicts_with = "csv")]
    objects: bool,

    /// Take the census and list the objects of the pattern as it stands, whatever becomes of it. Cells
    /// that are not periodic when alone are named active
    #[arg(long)]
    now: bool,

    /// Also give what LifeWiki's infobox does: mod, symmetry, least and greatest population,
    /// envelope, rotor, stator, strict volatility, temperature and the range of rules
    #[arg(long)]
    details: bool,

    /// Print one line of JSON for each input
    #[arg(long, conflicts_with = "csv")]
    json: bool,

    /// Write a table with a row for each input
    #[arg(long, value_name = "FILE", value_parser = values::destination())]
    csv: Option<Destination>,

    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    chance: ChanceOptions,
    #[command(flatten)]
    analysis_options: AnalysisOptions,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let context = &writing_table(arguments.csv.as_ref(), context)?;
    let world = &arguments.world;
    let batch = arguments.inputs.list(world, &arguments.analysis_options.limits(context))?;
    world.warn_of_idle_options(!batch.files.is_empty(), context);
    let mut reporter =
        Reporter::new(arguments.json, arguments.csv.as_ref(), &batch.files, context)?;
    let analyzer = Analyzer::new()
        .cap(arguments.generations)
        .objects(arguments.objects)
        .details(arguments.details)
        .now(arguments.now)
        .engine(arguments.analysis_options.engine());
    let outcome = batch.run(
        world,
        context,
        |pattern, source, limits| {
            let (pattern, _) = arguments.chance.apply(pattern, world, source, context);
            analyzer.clone().limits(limits.clone()).analyze(&pattern)
        },
        |analysis, source| reporter.add(&source, [&analysis], text_with_advice),
    );
    reporter.finish(outcome)
}

/// Formats `analysis` as text. If it ran out of generations or work, the first line also names the
/// option that allows more, unless that is unlikely to help.
fn text_with_advice(analysis: &Analysis) -> String {
    let end_of_first_line = match analysis.ran_out() {
        _ if analysis.outgrows_guns() => "\n",
        Some(RanOut::Generations(_)) => " (-g sets the cap)\n",
        Some(RanOut::Work) => " (--max-work raises it)\n",
        _ => "\n",
    };
    analysis.to_string().replacen('\n', end_of_first_line, 1)
}
