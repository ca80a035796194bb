//! `torlife ensemble` and `torlife merge`.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Context;
use super::options::{Resources, agreed_grid};
use super::values::{self, Densities, RuleOption};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::model::topology::Topology;
use crate::run::Schedule;
use crate::survey::{self as ensemble, Directory, Job, Shard};

#[derive(clap::Args)]
pub(super) struct Arguments {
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
pub(super) struct MergeArguments {
    /// The folder that holds the shards, and gets the tables
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Such as 200M or 4G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    max_memory: Option<u64>,
}

#[derive(Clone, Copy)]
enum ShardOption {
    Given(Shard),
    Slurm,
}

fn shard(text: &str) -> Result<ShardOption, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        _ if text == "slurm" => Ok(ShardOption::Slurm),
        Some((index, count)) if index < count => {
            Ok(ShardOption::Given(Shard { index, count, first_task: 0 }))
        }
        _ => Err("expected I/N with I from 0 to N-1, or slurm".into()),
    }
}

/// This task's part of its job array. An array smaller than the one that began the folder is a
/// rerun of some of its tasks.
fn slurm_part(begun: Option<Shard>) -> Result<Shard> {
    let variable =
        |name: &str| std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u64>().ok();
    let (task, count) = variable("ID").zip(variable("COUNT")).ok_or_else(|| {
        Error::usage("--shard slurm needs SLURM_ARRAY_TASK_ID and SLURM_ARRAY_TASK_COUNT; submit with sbatch --array")
    })?;
    let first_task = variable("MIN").unwrap_or(0);
    let array = match begun {
        Some(begun) if count < begun.count => begun,
        _ if variable("MAX")
            .is_none_or(|last| last.checked_sub(first_task) == count.checked_sub(1)) =>
        {
            Shard { index: 0, count, first_task }
        }
        _ => {
            return Err(Error::usage(
                "--shard slurm needs an array with no gaps, such as --array=0-99",
            ));
        }
    };
    let index = task.checked_sub(array.first_task).filter(|&index| index < array.count);
    Ok(Shard {
        index: index.ok_or_else(|| {
            Error::usage(format!("task {task} is outside the job's array of {}", array.count))
        })?,
        ..array
    })
}

fn job(arguments: &Arguments) -> Result<Job> {
    let rule = arguments.rule.as_ref();
    let mut grids = arguments
        .torus
        .iter()
        .map(|it| agreed_grid(Some(it.clone()), rule))
        .collect::<Result<Vec<_>>>()?;
    grids.push(agreed_grid(None, rule)?);
    let grids = each_once(grids.into_iter().flatten());
    if grids.is_empty() {
        return Err(Error::usage("give --torus, or a --rule with a grid suffix"));
    }
    Ok(Job {
        rule: rule.and_then(|it| it.rule.clone()).unwrap_or_default().to_string(),
        grids,
        densities: each_once(arguments.density.iter().flat_map(|list| &list.0)),
        seeds: arguments.seeds.clone(),
        size: arguments.size,
        generations: arguments.generations,
        samples: arguments
            .every
            .map_or(Schedule::LogSamples(arguments.log_samples), Schedule::Every),
        census: arguments.census,
    })
}

fn each_once(values: impl Iterator<Item = impl ToString>) -> Vec<String> {
    let mut seen = crate::HashSet::default();
    values.map(|value| value.to_string()).filter(|text| seen.insert(text.clone())).collect()
}

pub(super) fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let (job, directory) = (job(arguments)?, Directory::new(&arguments.out));
    let limits = arguments.resources.limits(context);
    let simulations = arguments.resources.simulations(&limits);
    job.check(&simulations, &limits)?;
    let part = match arguments.shard {
        None => Shard::WHOLE,
        Some(ShardOption::Given(part)) => part,
        Some(ShardOption::Slurm) => slurm_part(directory.division(&job))?,
    };
    directory.claim(&job, arguments.force)?;
    let folder = arguments.out.display();
    if arguments.shard.is_none() && directory.is_complete(&job) {
        return say(context, format!("{folder} already holds the results of this job"));
    }

    let bar = context.console.bar(job.runs(part), "runs");
    let outcome = ensemble::run_part(&job, part, &directory, &simulations, &limits, |done| {
        bar.set_position(done)
    });
    drop(bar);
    if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
        context.console.note("the finished runs are kept; run the same command to go on");
    }
    outcome?;
    if arguments.shard.is_some() {
        return say(
            context,
            format!("shard {}/{} is in {folder}: {} runs", part.index, part.count, job.runs(part)),
        );
    }
    let merged = merge(&arguments.out, &limits, context);
    if directory.is_complete(&job) {
        directory.remove_journal()?;
    }
    merged
}

pub(super) fn execute_merge(arguments: &MergeArguments, context: &Context) -> Result<()> {
    let limits = Limits::default().with_cancel_flag(context.signals.cancel.clone());
    merge(
        &arguments.folder,
        &arguments.max_memory.into_iter().fold(limits, Limits::with_max_memory),
        context,
    )
}

fn merge(folder: &Path, limits: &Limits, context: &Context) -> Result<()> {
    let runs = ensemble::merge(&Directory::new(folder), limits)?;
    say(
        context,
        format!(
            "{runs} runs are tabulated in {}: see summary.csv and curves.svg",
            folder.display()
        ),
    )
}

fn say(context: &Context, text: String) -> Result<()> {
    if context.console.quiet { Ok(()) } else { Ok(writeln!(io::stdout(), "{text}")?) }
}
