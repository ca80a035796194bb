//! The `torlife` command. It parses arguments, shows progress, handles signals and words messages,
//! and leaves all other work to the library's public API.
//!
//! Most subcommands have a module of their own, with an `Arguments` struct and an `execute`
//! function. Doc comments on clap's fields and variants are the text of `--help`. A doc comment on
//! an argument struct would replace its subcommand's description, so those structs have plain
//! comments.

mod advice;
mod analyze;
mod arrangement;
mod batch;
mod chance;
mod compose;
mod console;
mod convert;
mod diff;
mod ensemble;
mod find;
mod help;
mod idle;
mod info;
mod listings;
mod options;
mod reporter;
mod rule_dirs;
mod run;
mod saving;
mod search;
mod signals;
mod survey;
mod system;
mod values;
mod watch;
mod world;

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use torlife::{Error, ErrorKind, OutputFiles, Result, printable};

use console::Console;
use idle::GivenOptions;
use signals::Signals;

const EXAMPLES: &str = "\
Examples:
  torlife run acorn -g 5206 --csv acorn.csv -o final.rle
  torlife run --soup 15% --torus 100 --every 5 --gif soup.gif
  torlife convert glider.rle -o glider.cells
  torlife compose gosper-gun 'eater at=60,46' -o stopped.rle
  torlife analyze r-pentomino
  torlife ensemble --torus 32,64 --density 0.375 --seeds 0..500 --out results
  torlife search --soups 1e5 --out haul

'torlife COMMAND -h' lists the usual options, and --help all.
docs/guide.md, in torlife's source, goes through the usual jobs step by step.";

/// A headless Game of Life simulator, on any torus or the plane
#[derive(Parser)]
#[command(name = "torlife", bin_name = "torlife", version)]
#[command(after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Print nothing but errors and the outputs that were asked for
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,
}

// `defer` builds the options of the chosen subcommand only. Building those of every subcommand
// would take a tenth of the time of a short run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Simulate a pattern, and write its population curve, its cells or pictures
    Run(Box<run::Arguments>),
    /// Rewrite patterns in another format
    Convert(Box<convert::Arguments>),
    /// Describe files, folders and archives without running them
    Info(Box<info::Arguments>),
    /// Build a pattern from pieces
    Compose(Box<compose::Arguments>),
    /// Tell whether two patterns are the same, and how they differ
    Diff(Box<diff::Arguments>),
    /// List the places where one pattern occurs in others, and remove or replace it
    Find(Box<find::Arguments>),
    /// Classify a pattern, and find its period, its lifespan and the objects that it leaves
    Analyze(Box<analyze::Arguments>),
    /// Run many random soups until they are stable, and tabulate the results
    Ensemble(Box<ensemble::Arguments>),
    /// Run soups or your own patterns on the plane, and count the objects that they leave
    Search(Box<search::Arguments>),
    /// Join the shards (the parts run with --shard) of an ensemble or a search
    Merge(survey::MergeArguments),
    /// Play a pattern in the terminal
    Watch(Box<watch::Arguments>),
    /// List the built-in patterns
    Patterns,
    /// Print a script that completes torlife's arguments in a shell
    Completions {
        /// The shell to write the script for
        shell: clap_complete::Shell,
    },
}

/// What every subcommand needs besides its arguments: a way to print messages, a way to learn
/// that it has been asked to stop, and the list of options that may need a warning.
#[derive(Clone)]
struct Context<'a> {
    console: &'a Console,
    signals: &'a Signals,
    /// The options that the user gave, kept in order to warn about any that have no effect.
    options: &'a GivenOptions,
    /// The files that will be written. Every input is checked against these as it is read.
    outputs: OutputFiles,
    /// Whether to read just the first pattern of an input that holds several, as Golly does,
    /// instead of refusing the input.
    takes_first_pattern: bool,
    /// Whether the reader puts off compiling a pattern's rule table until the rule is needed. This
    /// saves time when a pattern is only rewritten in another format.
    defers_tables: bool,
}

impl Context<'_> {
    /// The context for work that will write these `outputs`.
    fn writing(&self, outputs: OutputFiles) -> Self {
        Self { outputs, ..*self }
    }
}

/// The result of a subcommand that ran without an error. `No` gives exit code 4, and means that
/// `diff` found a difference or `find` found no match. All other subcommands answer `Yes`.
#[derive(PartialEq)]
enum Answer {
    Yes,
    No,
}

fn main() -> ExitCode {
    let (Arguments { command, quiet }, options) =
        parse(system::arguments().collect()).unwrap_or_else(|error| error.exit());
    let signals = Signals::install(matches!(command, Command::Watch(_)));
    let context = Context {
        console: &Console::new(quiet),
        signals: &signals,
        options: &options,
        outputs: OutputFiles::new(),
        takes_first_pattern: matches!(command, Command::Run(_) | Command::Watch(_)),
        defers_tables: false,
    };
    let outcome = dispatch(command, &context);
    if outcome.is_ok() {
        context.warn_of_unused_options();
    }
    let is_no = outcome.as_ref().is_ok_and(|answer| *answer == Answer::No);
    // A closed pipe, as in `torlife ... | head`, is not a failure.
    let failure = outcome.err().filter(|error| !error.is_closed_pipe());
    failure.iter().for_each(|error| context.console.error(error));
    context.signals.end_if_received();
    ExitCode::from(match failure.map(|error| error.kind()) {
        None if is_no => 4,
        None => 0,
        Some(ErrorKind::Usage) => 2,
        Some(ErrorKind::Limit) => 3,
        Some(ErrorKind::Cancelled) => 130,
        Some(_) => 1,
    })
}

/// Parses the command line, whose first word is the program's name.
fn parse(words: Vec<OsString>) -> Result<(Arguments, GivenOptions), clap::Error> {
    let mut parser = Arguments::command();
    match parser.try_get_matches_from_mut(&words) {
        Ok(matches) => {
            Ok((Arguments::from_arg_matches(&matches)?, GivenOptions::new(&parser, &matches)))
        }
        Err(error) => {
            let name = words.iter().skip(1).find(|word| !word.as_encoded_bytes().starts_with(b"-"));
            if error.kind() == clap::error::ErrorKind::DisplayHelp
                && words.iter().any(|word| word == "-h")
                && let Some(mut short) =
                    name.and_then(|name| help::shortened(parser.find_subcommand(name)?))
            {
                // A closed pipe is no failure.
                short.print_help().ok();
                std::process::exit(0);
            }
            // An error quotes the word at fault, so it is made again from words that are safe to
            // print.
            let words = Vec::from_iter(words.iter().map(|word| printable(&word.to_string_lossy())));
            let error = parser.try_get_matches_from_mut(&words).err().unwrap_or(error);
            Err(advice::with_tip(advice::with_plain_usage(error, &mut parser, &words)))
        }
    }
}

/// Makes an error for a mistake in the command line, which gives exit code 2.
fn usage(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Usage, message)
}

/// Draws a seed for a soup or a search. The seed is below 2^53, so that a JSON reader that keeps
/// numbers as doubles reads it exactly.
fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 11
}

/// Runs the chosen subcommand.
fn dispatch(command: Command, context: &Context) -> Result<Answer> {
    let done = match command {
        Command::Diff(arguments) => return diff::execute(&arguments, context),
        Command::Find(arguments) => return find::execute(&arguments, context),
        Command::Compose(arguments) => compose::execute(&arguments, context),
        Command::Run(arguments) => run::execute(&arguments, context),
        Command::Convert(arguments) => convert::execute(&arguments, context),
        Command::Info(arguments) => info::execute(&arguments, context),
        Command::Analyze(arguments) => analyze::execute(&arguments, context),
        Command::Ensemble(arguments) => ensemble::execute(&arguments, context),
        Command::Search(arguments) => search::execute(&arguments, context),
        Command::Merge(arguments) => survey::execute_merge(&arguments, context),
        Command::Watch(arguments) => watch::execute(&arguments, context),
        Command::Patterns => listings::patterns(),
        Command::Completions { shell } => listings::completions(shell),
    };
    done.map(|()| Answer::Yes)
}

#[cfg(test)]
#[test]
fn the_arguments_are_consistent() {
    Arguments::command().debug_assert();
}
