//! The command's messages to the user: errors, warnings, progress bars and the final summary.
//!
//! All but the summary go to standard error, and a failure to write them is ignored.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{
    HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle, WeakProgressBar,
};
use torlife::{Destination, Error, Result, Warning, printable};

use crate::advice::{explain_error, explain_warning};

/// Prints messages and progress bars, and keeps each from drawing over the other.
pub struct Console {
    /// Whether `--quiet` was given, which hides notes, warnings and progress bars.
    pub quiet: bool,
    /// The progress bar that is on the screen, if there is one.
    bar: Mutex<WeakProgressBar>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, bar: Mutex::default() }
    }

    /// Prints an error with advice on how to mend it, even under `--quiet`.
    pub fn error(&self, error: &Error) {
        self.print_line(format!("error: {}", explain_error(error)));
    }

    pub fn warn(&self, warning: &Warning) {
        self.note(format!("warning: {}", explain_warning(warning)));
    }

    /// Prints each of `warnings` after the name of the `file` that it concerns.
    pub fn warn_about(&self, file: &str, warnings: &[Warning]) {
        for warning in warnings {
            self.note(format!("warning: {file}: {}", explain_warning(warning)));
        }
    }

    pub fn warn_unless_named_as_csv(&self, file: &Destination) {
        self.warn_unless_named_as(file, "CSV", &["csv", "txt", "dat", "log", "out", "tmp"]);
    }

    /// Warns if the extension of `file` is not one of `extensions`, which are those that suit the
    /// `kind` of file being written, such as "CSV". A name with no extension, or with one that does
    /// not start with a letter (`run.1`), gets no warning.
    pub fn warn_unless_named_as(&self, file: &Destination, kind: &str, extensions: &[&str]) {
        let is_word =
            |extension: &String| extension.starts_with(|symbol: char| symbol.is_ascii_alphabetic());
        if file
            .extension()
            .filter(is_word)
            .is_some_and(|extension| !extensions.contains(&&*extension))
        {
            self.note(format!(
                "warning: {:?} will be a {kind} file, whatever its name says",
                file.to_string()
            ));
        }
    }

    /// Prints a subcommand's result on standard output, or on standard error if `stdout_is_taken`
    /// by one of its outputs. The caller must check for `--quiet`.
    pub fn summary(&self, text: impl Display, stdout_is_taken: bool) -> Result<()> {
        Ok(if stdout_is_taken {
            writeln!(io::stderr(), "{text}")
        } else {
            writeln!(io::stdout(), "{text}")
        }?)
    }

    /// Prints a line on standard error, unless `--quiet` was given. The text may hold a file's name
    /// as it is, since it is made safe to print here.
    pub fn note(&self, text: impl Display) {
        if !self.quiet {
            self.print_line(printable(&text.to_string()));
        }
    }

    fn print_line(&self, text: String) {
        let write = || drop(io::stderr().write_all((text + "\n").as_bytes()));
        self.with_bar_hidden(write);
    }

    /// Clears any progress bar from the screen, calls `print`, and draws the bar again.
    pub fn with_bar_hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.lock().ok().and_then(|bar| bar.upgrade()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Shows a progress bar that counts up to `length`, and clears itself when dropped. `unit`
    /// names what is counted, such as "files".
    pub fn bar(&self, length: u64, unit: &str) -> ProgressBar {
        self.show(
            Some(length),
            &format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"),
        )
    }

    /// Shows a progress bar like [`Self::bar`] that also has the rate per second and room for a
    /// message. The count begins at `start`, for a job that was resumed.
    pub fn bar_with_rate(&self, start: u64, length: u64, unit: &str) -> ProgressBar {
        let template =
            format!("{{bar:12}} {{human_pos}} {unit}, {{per_sec:0}}, {{eta}} left, {{wide_msg}}");
        let bar = self.show(Some(length), &template).with_position(start);
        bar.reset_eta();
        bar
    }

    /// Shows a spinner with a count of `unit`, for things whose number is not known beforehand.
    pub fn counter(&self, unit: &str) -> ProgressBar {
        self.show(None, &format!("{{spinner}} {{human_pos}} {unit}, {{elapsed}}"))
    }

    /// Shows a spinner labelled with `activity` until it is dropped, for work of unknown length.
    pub fn spinner(&self, activity: &str) -> ProgressBar {
        self.show(None, &format!("{{spinner}} {activity}, {{elapsed}}"))
    }

    /// Starts a bar from one of indicatif's templates, or a spinner if `length` is `None`. It is
    /// hidden under `--quiet`, and when standard error is not a terminal.
    fn show(&self, length: Option<u64>, template: &str) -> ProgressBar {
        if self.quiet || !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        // Until something is done there is no estimate, which indicatif would show as "0s".
        let style = style.with_key("eta", |state: &ProgressState, text: &mut dyn fmt::Write| {
            match state.eta() {
                Duration::ZERO => text.write_str("?"),
                left => write!(text, "{:#}", HumanDuration(left)),
            }
            .ok();
        });
        let bar = length.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        if let Ok(mut current) = self.bar.lock() {
            *current = bar.downgrade();
        }
        bar
    }
}
