//! Runs a subcommand's work on many inputs in parallel, with a progress bar. An input that fails
//! does not stop the rest.

use std::ffi::OsString;

use torlife::{Error, ErrorKind, Input, Limits, Pattern, Remedy, Result};

use crate::Context;
use crate::console::Console;
use crate::options::{EACH_HELP, INPUTS_HELP};
use crate::world::{Source, WorldOptions};

// The inputs of a subcommand that reports on any number of patterns.
#[derive(clap::Args)]
pub struct InputOptions {
    #[arg(value_name = "INPUT", help = INPUTS_HELP, required_unless_present = "soups", conflicts_with = "soups")]
    inputs: Vec<OsString>,

    #[arg(long, help = EACH_HELP)]
    each: bool,
}

impl InputOptions {
    /// Lists the files that the arguments name, with those in folders and archives.
    pub fn list(&self, world: &WorldOptions, limits: &Limits) -> Result<Batch> {
        // A contradiction between the options is reported once here, and not for each input.
        world.grid()?;
        let files = Input::list(&self.inputs, None, limits);
        if files.is_empty() && !world.has_soup() {
            return Err(Error::new(ErrorKind::Input, "there are no files to read"));
        }
        Ok(Batch { files, each: self.each, limits: limits.clone() })
    }
}

/// The patterns that a subcommand is to work on.
pub struct Batch {
    /// The files, of which there are none if the pattern is a soup.
    pub files: Vec<Input>,
    /// Whether a file may hold several patterns.
    pub each: bool,
    limits: Limits,
}

impl Batch {
    /// Loads each pattern and calls `work` on it, as [`run`] does. Then prints the warnings about
    /// it, and passes the result to `report`.
    pub fn run<T: Send>(
        &self,
        world: &WorldOptions,
        context: &Context,
        work: impl Fn(Pattern, &mut Source, &Limits) -> Result<T> + Sync,
        mut report: impl FnMut(T, Source) -> Result<()>,
    ) -> Result<()> {
        let reader = world.reader(&self.limits);
        let jobs: Box<dyn Iterator<Item = Option<Input>>> = match &self.files[..] {
            [] => Box::new([None].into_iter()),
            files if self.each => {
                Box::new(files.iter().flat_map(|file| file.each(&reader)).map(Some))
            }
            files => Box::new(files.iter().cloned().map(Some)),
        };
        let load_and_work = |input: &Option<Input>, limits: &Limits| {
            let (pattern, mut source) = world.load(input.as_ref(), limits, context)?;
            let result = work(pattern, &mut source, limits);
            Ok((result.map_err(|error| error.in_file(&source.label))?, source))
        };
        run(jobs, &self.limits, &context.console, load_and_work, |(result, source)| {
            context.console.warn_about(&source.label, &source.warnings);
            context.console.with_bar_hidden(|| report(result, source))
        })
        .map(drop)
    }
}

/// Calls `work` on each job in parallel, and passes the results to `report` in the order of `jobs`.
/// Returns the number of jobs.
///
/// When a job fails, its error is printed and the others go on; the error returned at the end
/// counts the failures. A lone job's error is returned as it is. Cancellation, a `--rule` that
/// names no rule, or an error from `report`, ends the batch at once.
pub fn run<Job: Send, T: Send>(
    jobs: impl Iterator<Item = Job>,
    limits: &Limits,
    console: &Console,
    work: impl Fn(&Job, &Limits) -> Result<T> + Sync,
    mut report: impl FnMut(T) -> Result<()>,
) -> Result<u64> {
    let (known_length, mut jobs) = (jobs.size_hint().1, jobs.peekable());
    let first = jobs.next();
    if let (Some(only), None) = (&first, jobs.peek()) {
        let spinner = console.spinner("working");
        let result = work(only, limits)?;
        drop(spinner);
        return report(result).map(|()| 1);
    }
    let bar = match known_length {
        Some(length) => console.bar(length as u64, "files"),
        None => console.counter("patterns"),
    };
    let (mut count, mut failures) = (0, 0);
    torlife::batch::stream(first.into_iter().chain(jobs), limits, work, |_, outcome| {
        bar.inc(1);
        count += 1;
        match outcome {
            Err(error) if is_unknown_rule(&error) => Err(error),
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                console.error(&error);
                failures += 1;
                Ok(())
            }
            outcome => report(outcome?),
        }
    })?;
    match failures {
        0 => Ok(count),
        _ => Err(Error::new(ErrorKind::Input, format!("{failures} of {count} inputs failed"))),
    }
}

/// Whether `--rule` names no rule. That shows only once an input is read, which may hold its table.
fn is_unknown_rule(error: &Error) -> bool {
    error.kind() == ErrorKind::Usage && error.remedy() == Some(&Remedy::NameRuleDir)
}
