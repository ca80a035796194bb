//! Warnings for "idle" options: those that were given, but that nothing will use.
//!
//! Each group of options says here what its options depend on. An option that depends only on other
//! options is reported at once. One that depends on the inputs is reported when they have been
//! read, and only if none of them used it. The warnings are not about the result, so `--strict`
//! lets them pass.
//!
//! An option that only repeats what is so anyway, such as `--plane` for a pattern on the plane or a
//! limit that is not reached, is not idle. Options are named by their long names, without dashes.

use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

use crate::Context;

/// The options on the command line that have been neither used by an input nor warned about.
pub struct GivenOptions(Mutex<Vec<Given>>);

struct Given {
    name: String,
    /// When the option has no effect, in words, if an input has had no use for it.
    unused_when: Option<&'static str>,
}

impl GivenOptions {
    /// Lists the options that the user gave to the subcommand, leaving out default values.
    pub fn new(command: &Command, matches: &ArgMatches) -> Self {
        let mut given = Vec::new();
        if let Some((name, matches)) = matches.subcommand() {
            let options =
                command.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
            for option in options {
                if matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
                {
                    let name = option.get_long().map(str::to_owned);
                    given.extend(name.map(|name| Given { name, unused_when: None }));
                }
            }
        }
        Self(Mutex::new(given))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Given>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context<'_> {
    /// Warns about each of `options` that was given, unless they have an effect. `when` completes
    /// the sentence "--option has no effect", as in "without --gif".
    pub fn warn_unless(&self, has_effect: bool, options: &[&str], when: &str) {
        let is_idle = |given: &mut Given| !has_effect && options.contains(&&*given.name);
        for given in self.options.lock().extract_if(.., is_idle) {
            self.warn_of_idle(&given.name, when);
        }
    }

    /// Records whether `option` had an effect on one input, for [`Self::warn_of_unused_options`].
    /// `when` is as for [`Self::warn_unless`].
    pub fn record_use(&self, has_effect: bool, option: &str, when: &'static str) {
        self.options.lock().retain_mut(|given| {
            let is_named = given.name == option;
            if is_named {
                given.unused_when = Some(when);
            }
            !(is_named && has_effect)
        });
    }

    /// Whether `option` was given and no input has used it yet. Ask this first if it takes work to
    /// find out whether the option has an effect.
    pub fn awaits_use(&self, option: &str) -> bool {
        self.options.lock().iter().any(|given| given.name == option)
    }

    /// Warns about the options that no input has used. `main` calls this at the end. A subcommand
    /// calls it sooner if it has long work to do after reading its last input.
    pub fn warn_of_unused_options(&self) {
        for given in self.options.lock().extract_if(.., |given| given.unused_when.is_some()) {
            self.warn_of_idle(&given.name, given.unused_when.unwrap_or_default());
        }
    }

    fn warn_of_idle(&self, option: &str, when: &str) {
        self.console.note(format!("warning: --{option} has no effect {when}"));
    }
}
