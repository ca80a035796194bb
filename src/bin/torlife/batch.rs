//! Runs a subcommand's work on many inputs in parallel, with a progress bar. An input that fails
//! does not stop the rest.

use std::ffi::OsString;

use torlife::{Error, ErrorKind, Input, Limits, Pattern, Reader, Remedy, Result};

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
    pub fn list(&self, world: &WorldOptions, limits: &Limits) -> Result<InputList> {
        // A contradiction between the options is reported once here, and not for each input.
        world.grid()?;
        let files = Input::list(&self.inputs, None, limits);
        if files.is_empty() && !world.has_soup() {
            return Err(Error::new(ErrorKind::Input, "there are no files to read"));
        }
        Ok(InputList::new(files, self.each, world, limits))
    }
}

/// Which patterns of a file are worked on.
#[derive(Clone, Copy, PartialEq)]
pub enum Splitting {
    /// Its only one. A file with several is refused.
    None,
    /// All that it plainly has.
    Plain,
    /// All that `--each` finds.
    Each,
}

/// The patterns that a subcommand is to work on.
pub struct InputList {
    /// The files, of which there are none if the pattern is a soup.
    pub files: Vec<Input>,
    pub splitting: Splitting,
    reader: Reader,
    limits: Limits,
}

/// A pattern to work on, after the index of its file.
type NumberedInput = (usize, Input);

impl InputList {
    /// The patterns of `files`. `each` is the value of `--each`.
    pub fn new(files: Vec<Input>, each: bool, world: &WorldOptions, limits: &Limits) -> Self {
        let splitting = if each { Splitting::Each } else { Splitting::Plain };
        Self { files, splitting, reader: world.reader(limits), limits: limits.clone() }
    }

    /// Loads each pattern, or the soup, and calls `work` on it, as [`Self::for_each`] does. Then
    /// prints the warnings about it, and passes the result to `report`.
    pub fn run<T: Send>(
        &self,
        world: &WorldOptions,
        context: &Context,
        work: impl Fn(Pattern, &mut Source, &Limits) -> Result<T> + Sync,
        mut report: impl FnMut(T, Source) -> Result<()>,
    ) -> Result<()> {
        let load_and_work = |input: Option<&Input>, limits: &Limits| {
            let (pattern, mut source) = world.load(input, limits, context)?;
            let result = work(pattern, &mut source, limits);
            Ok((result.map_err(|error| error.in_file(&source.label))?, source))
        };
        let mut report = |(result, source): (T, Source)| {
            context.console.warn_about(&source.label, &source.warnings);
            context.console.with_bar_hidden(|| report(result, source))
        };
        if self.files.is_empty() {
            let spinner = context.console.spinner("working");
            let result = load_and_work(None, &self.limits)?;
            drop(spinner);
            return report(result);
        }
        let work = |_, input: &Input, limits: &Limits| load_and_work(Some(input), limits);
        self.for_each(context.console, work, report).map(drop)
    }

    /// Calls `work` in parallel with each pattern and the index of its file, and passes the results
    /// to `report` in order. Returns the number of patterns.
    ///
    /// When one fails, its error is printed and the others go on; the error returned at the end
    /// counts the failures. A lone pattern's error is returned as it is. Cancellation, a `--rule`
    /// that names no rule, or an error from `report`, ends the batch at once.
    pub fn for_each<T: Send>(
        &self,
        console: &Console,
        work: impl Fn(usize, &Input, &Limits) -> Result<T> + Sync,
        mut report: impl FnMut(T) -> Result<()>,
    ) -> Result<u64> {
        let work = |(file, input): &NumberedInput, limits: &Limits| work(*file, input, limits);
        let files = self.files.iter().cloned().enumerate();
        // Most files have one pattern, so a file is cut up only once it has been found to have more.
        // A pipe cannot be read twice, so it is cut up at once.
        let is_cut_first = self.splitting == Splitting::Each
            || self.splitting == Splitting::Plain && self.files.iter().any(Input::may_block);
        let needs_cutting = |error: &Error| {
            self.splitting == Splitting::Plain && error.remedy() == Some(&Remedy::NameOne)
        };
        let mut jobs: Box<dyn Iterator<Item = NumberedInput>> = match is_cut_first {
            true => Box::new(files.flat_map(|file| self.cut(file))),
            false => Box::new(files),
        };
        let known_length = jobs.size_hint().1;
        let first = Vec::from_iter(jobs.by_ref().take(2));
        let (jobs, known_length): (Box<dyn Iterator<Item = NumberedInput>>, _) = match &first[..] {
            [only] => {
                let spinner = console.spinner("working");
                let outcome = work(only, &self.limits);
                drop(spinner);
                match outcome {
                    Err(error) if needs_cutting(&error) => (self.cut(only.clone()), None),
                    outcome => return report(outcome?).map(|()| 1),
                }
            }
            _ => (Box::new(first.into_iter().chain(jobs)), known_length),
        };
        let bar = match known_length {
            Some(length) => console.bar(length as u64, "files"),
            None => console.counter("patterns"),
        };
        let mut failures = Failures::default();
        let mut accept =
            |outcome: Result<T>| failures.sift(outcome, console)?.map_or(Ok(()), &mut report);
        torlife::batch::stream(jobs, &self.limits, work, |job, outcome| {
            bar.inc(1);
            if !outcome.as_ref().is_err_and(needs_cutting) {
                return accept(outcome);
            }
            torlife::batch::stream(self.cut(job), &self.limits, work, |_, outcome| accept(outcome))
        })?;
        failures.finish()
    }

    /// A job for each pattern of a file.
    fn cut(&self, (index, file): NumberedInput) -> Box<dyn Iterator<Item = NumberedInput>> {
        match self.splitting {
            Splitting::Each => Box::new(file.each(&self.reader).map(move |input| (index, input))),
            _ => Box::new(file.patterns(&self.reader).map(move |input| (index, input))),
        }
    }
}

/// Counts the inputs of a batch, and those that have failed.
#[derive(Default)]
pub struct Failures {
    inputs: u64,
    failures: u64,
}

impl Failures {
    /// Returns the result for one input, or prints its error and returns `None`. An error that would end
    /// every input alike is returned.
    pub fn sift<T>(&mut self, outcome: Result<T>, console: &Console) -> Result<Option<T>> {
        self.inputs += 1;
        match outcome {
            Err(error) if error.kind() != ErrorKind::Cancelled && !is_unknown_rule(&error) => {
                console.error(&error);
                self.failures += 1;
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Returns the number of inputs, or an error that counts the failures.
    pub fn finish(self) -> Result<u64> {
        match self {
            Self { inputs, failures: 0 } => Ok(inputs),
            Self { inputs, failures } => {
                Err(Error::new(ErrorKind::Input, format!("{failures} of {inputs} inputs failed")))
            }
        }
    }
}

/// Whether `--rule` names no rule. That shows only once an input is read, which may hold its table.
fn is_unknown_rule(error: &Error) -> bool {
    error.kind() == ErrorKind::Usage && error.remedy() == Some(&Remedy::NameRuleDir)
}
