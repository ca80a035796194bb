//! `torlife ensemble` and `torlife merge`.

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use torlife::survey::{self, Ensemble, Receipt};
use torlife::{ErrorKind, Limits, Result, Schedule, Topology};

use crate::options::Resources;
use crate::values::{self, Densities, RuleOption};
use crate::world::agreed_grid;
use crate::{Context, usage};

#[derive(clap::Args)]
pub struct Arguments {
    /// The tori, such as 32,64,100x50. For another surface, give --rule a grid suffix instead
    #[arg(long, value_name = "SIZES", value_delimiter = ',', value_parser = values::torus, required_unless_present = "rule")]
    torus: Vec<Topology>,

    /// The soups' densities, such as 0.2,0.375 or 0.1:0.9:0.1 (0.9 included)
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::densities, required = true)]
    density: Vec<Densities>,

    /// The seeds for each torus and density, such as 0..500 (500 excluded)
    #[arg(long, value_name = "A..B", value_parser = values::seeds)]
    seeds: Range<u64>,

    /// The folder for the tables. Running the same command again keeps the work that is there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Such as B36/S23 or B3/S23:K64*,48 [default: B3/S23]
    #[arg(long, value_parser = values::rule)]
    rule: Option<RuleOption>,

    /// The size of each soup [default: its whole grid]
    #[arg(long, value_name = "W[xH]", value_parser = values::size)]
    size: Option<(u64, u64)>,

    /// The cap on each run, and the end of the curves
    #[arg(short, long, value_name = "N", default_value = "1e6", value_parser = values::generations)]
    generations: u64,

    /// Sample the curves N times in each decade
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    log_samples: u32,

    /// Sample every K-th generation instead
    #[arg(long, value_name = "K", value_parser = values::positive, conflicts_with = "log_samples")]
    every: Option<u64>,

    /// Also count the objects that remain
    #[arg(long)]
    census: bool,

    /// Do only part I (from 0) of N, or with "slurm" this task's part of its job array; then use merge
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<ShardOption>,

    /// Replace a different job's results in the folder
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    resources: Resources,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The folder that holds the shards, and gets the tables
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Such as 200M or 4G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    max_memory: Option<u64>,
}

#[derive(Clone, Copy)]
enum ShardOption {
    Given { index: u64, count: u64 },
    Slurm,
}

fn shard(text: &str) -> Result<ShardOption, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        _ if text == "slurm" => Ok(ShardOption::Slurm),
        Some((index, count)) if index < count => Ok(ShardOption::Given { index, count }),
        _ => Err("expected I/N with I from 0 to N-1, or slurm".into()),
    }
}

impl Arguments {
    fn ensemble<'a>(&self, context: &Context) -> Result<Ensemble<'a>> {
        let rule = self.rule.as_ref();
        let options = self.torus.iter().cloned().map(Some).chain([None]);
        let grids = options.map(|torus| agreed_grid(torus, rule)).collect::<Result<Vec<_>>>()?;
        if grids.iter().all(Option::is_none) {
            return Err(usage("give --torus, or a --rule with a grid suffix"));
        }
        let densities = self.density.iter().flat_map(|list| list.0.clone());
        let ensemble = Ensemble::new(grids.into_iter().flatten(), densities, self.seeds.clone())
            .rule(rule.and_then(|option| option.rule.clone()).unwrap_or_default())
            .cap(self.generations)
            .samples(self.every.map_or(Schedule::LogSamples(self.log_samples), Schedule::Every))
            .census(self.census)
            .replace(self.force)
            .engine(self.resources.engine())
            .limits(self.resources.limits(context));
        Ok(match self.size {
            Some((width, height)) => ensemble.soup_size(width, height),
            None => ensemble,
        })
    }
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let mut bar = None;
    let ensemble = arguments.ensemble(context)?.on_progress(move |done, total| {
        bar.get_or_insert_with(|| context.console.bar(total, "runs")).set_position(done);
    });
    let outcome = match arguments.shard {
        None => ensemble.run_in(&arguments.out),
        Some(ShardOption::Given { index, count }) => {
            ensemble.run_shard(&arguments.out, index, count)
        }
        Some(ShardOption::Slurm) => ensemble.run_slurm_task(&arguments.out),
    };
    if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
        context.console.note("the finished runs are kept; run the same command to go on");
    }
    let Receipt { shard, shards, runs, was_complete, .. } = outcome?;
    let folder = arguments.out.display();
    match arguments.shard {
        Some(_) => say(context, format!("shard {shard}/{shards} is in {folder}: {runs} runs")),
        None if was_complete => {
            say(context, format!("{folder} already holds the results of this job"))
        }
        None => say_tabulated(context, runs, folder),
    }
}

pub fn execute_merge(arguments: &MergeArguments, context: &Context) -> Result<()> {
    let limits = Limits::default().with_cancel_flag(context.signals.cancel.clone());
    let limits = arguments.max_memory.into_iter().fold(limits, Limits::with_max_memory);
    say_tabulated(context, survey::merge(&arguments.folder, &limits)?, arguments.folder.display())
}

fn say_tabulated(context: &Context, runs: u64, folder: impl std::fmt::Display) -> Result<()> {
    say(context, format!("{runs} runs are tabulated in {folder}: see summary.csv and curves.svg"))
}

fn say(context: &Context, text: String) -> Result<()> {
    if context.console.quiet { Ok(()) } else { Ok(writeln!(io::stdout(), "{text}")?) }
}
