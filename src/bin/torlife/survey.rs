//! What `torlife ensemble` and `torlife search` share, and `torlife merge`.
//!
//! Both run many soups (a "survey") and write their results to a folder. A survey can be split into
//! "shards", parts that run as separate processes, whose results `merge` then joins.

use std::path::{Path, PathBuf};

use torlife::survey::{self, Portion, Receipt};
use torlife::{ErrorKind, Limits, Result, printable};

use crate::Context;
use crate::options::LimitOptions;

// Where a survey writes its results, and which part of the survey this process runs.
#[derive(clap::Args)]
pub struct FolderOptions {
    /// The folder for the results. Running the same command again resumes the work that is there
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,

    /// Run only shard I (counted from 0) of N, or with "slurm" this task's share of its job array.
    /// Join the shards with 'torlife merge'
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Portion>,

    /// Replace a different job's results in the folder, unless that job is still running. Nothing
    /// is deleted until a trial of the new job has succeeded
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The folder that holds the shards; the joined results are written there too
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    limits: LimitOptions,
}

/// Parses the value of `--shard`: `I/N` or `slurm`.
fn parse_shard(text: &str) -> Result<Portion, String> {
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
    /// Fails if `rule`, the value of `--rule`, names a file that the survey could replace or delete.
    pub fn check_spares_rule(&self, rule: Option<&str>, limits: &Limits) -> Result<()> {
        let file = rule.map(Path::new).filter(|path| path.is_file());
        file.map_or(Ok(()), |file| survey::check_spares(&self.out, file, limits))
    }

    /// Tells the user where a survey's results are, or if it was interrupted, that running
    /// `command` resumes it, if any does. An error in `outcome` is returned.
    pub fn report(
        &self,
        outcome: Result<Receipt>,
        command: Option<&str>,
        context: &Context,
    ) -> Result<()> {
        if let Some(command) = command
            && outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled)
        {
            context.console.note(format!("the finished runs are kept; run {command} to go on"));
        }
        let Receipt { shard, shards, runs, was_complete, .. } = outcome?;
        let folder = self.out.display();
        match self.shard {
            Some(_) => print_summary(
                context,
                format!("shard {shard}/{shards} is in {folder}: {runs} runs"),
            ),
            None if was_complete => {
                print_summary(context, format!("{folder} already holds the results of this job"))
            }
            None => print_where_results_are(context, runs, &self.out),
        }
    }
}

pub fn execute_merge(arguments: &MergeArguments, context: &Context) -> Result<()> {
    let runs = survey::merge(&arguments.folder, &arguments.limits.limits(context))?;
    print_where_results_are(context, runs, &arguments.folder)
}

/// Prints how many runs were tabulated in `folder`, and which of its files to open first.
fn print_where_results_are(context: &Context, runs: u64, folder: &Path) -> Result<()> {
    let capped = column(folder, "summary.csv", "capped").flat_map(|count| count.parse::<u64>());
    if let capped @ 1.. = capped.sum::<u64>() {
        context.console.note(format!(
            "warning: {capped} of {runs} runs reached the cap, so their groups have no lifespan_mean or \
             final_density; end_density includes them, and -g sets the cap"
        ));
    }
    let reasons = column(folder, "notable.csv", "reason");
    if let undecided @ 1.. = reasons.filter(|reason| reason == "undecided").count() {
        context.console.note(format!(
            "warning: {undecided} of {runs} runs were undecided, and add nothing to the census; \
             notable.csv lists them"
        ));
    }
    let names = ["summary.csv", "curves.svg", "report.html"].into_iter();
    let main_files = Vec::from_iter(names.filter(|name| folder.join(name).exists())).join(" and ");
    print_summary(
        context,
        format!("{runs} runs are tabulated in {}: see {main_files}", folder.display()),
    )
}

/// The values in the column `name` of a `table` in `folder`, or none if there is no such table.
fn column(folder: &Path, table: &str, name: &str) -> impl Iterator<Item = String> + use<> {
    let values = csv::Reader::from_path(folder.join(table)).ok().and_then(|mut table| {
        let index = table.headers().ok()?.iter().position(|header| header == name)?;
        Some(table.into_records().map_while(move |row| Some(row.ok()?.get(index)?.to_owned())))
    });
    values.into_iter().flatten()
}

/// Prints `text` on standard output, unless `--quiet` was given.
fn print_summary(context: &Context, text: String) -> Result<()> {
    if context.console.quiet { Ok(()) } else { context.console.summary(printable(&text), false) }
}
