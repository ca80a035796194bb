//! What `ensemble` and `search` share: their folder, its shards, and `torlife merge`.

use std::path::{Path, PathBuf};

use torlife::survey::{self, Portion, Receipt};
use torlife::{ErrorKind, Result};

use crate::Context;
use crate::options::LimitOptions;

#[derive(clap::Args)]
pub struct FolderOptions {
    /// The folder for the results. Running the same command again keeps the work that is there
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,

    /// Do only part I (from 0) of N, or with "slurm" this task's part of its job array; then use
    /// merge
    #[arg(long, value_name = "I/N", value_parser = portion)]
    pub shard: Option<Portion>,

    /// Replace a different job's results in the folder
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The folder that holds the shards, and gets the results
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    limits: LimitOptions,
}

fn portion(text: &str) -> Result<Portion, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        _ if text == "slurm" => Ok(Portion::SlurmTask),
        Some((index, count)) if index < count => Ok(Portion::Shard { index, count }),
        _ => Err("expected I/N with I from 0 to N-1, or slurm".into()),
    }
}

impl FolderOptions {
    /// Tells how a job ended.
    pub fn report(&self, outcome: Result<Receipt>, context: &Context) -> Result<()> {
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
            context.console.note("the finished runs are kept; run the same command to go on");
        }
        let Receipt { shard, shards, runs, was_complete, .. } = outcome?;
        let folder = self.out.display();
        match self.shard {
            Some(_) => say(context, format!("shard {shard}/{shards} is in {folder}: {runs} runs")),
            None if was_complete => {
                say(context, format!("{folder} already holds the results of this job"))
            }
            None => say_tabulated(context, runs, &self.out),
        }
    }
}

pub fn execute_merge(arguments: &MergeArguments, context: &Context) -> Result<()> {
    let runs = survey::merge(&arguments.folder, &arguments.limits.limits(context))?;
    say_tabulated(context, runs, &arguments.folder)
}

fn say_tabulated(context: &Context, runs: u64, folder: &Path) -> Result<()> {
    let names = ["summary.csv", "curves.svg", "report.html"].into_iter();
    let best = Vec::from_iter(names.filter(|name| folder.join(name).exists())).join(" and ");
    say(context, format!("{runs} runs are tabulated in {}: see {best}", folder.display()))
}

fn say(context: &Context, text: String) -> Result<()> {
    if context.console.quiet { Ok(()) } else { context.console.summary(text, false) }
}
