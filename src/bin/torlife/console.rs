//! Standard error: warnings, errors and progress bars. A failure to write there is ignored.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use torlife::{Destination, Error, Result, Warning};

use crate::advice::{explain_error, explain_warning};

pub struct Console {
    pub quiet: bool,
    /// The bar on show, which messages must not be drawn over.
    bar: Mutex<WeakProgressBar>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, bar: Mutex::default() }
    }

    pub fn error(&self, error: &Error) {
        self.say(format!("error: {}", explain_error(error)));
    }

    pub fn warn(&self, warning: &Warning) {
        self.note(format!("warning: {}", explain_warning(warning)));
    }

    pub fn warn_about(&self, file: &str, warnings: &[Warning]) {
        for warning in warnings {
            self.note(format!("warning: {file}: {}", explain_warning(warning)));
        }
    }

    pub fn warn_unless_named_as_csv(&self, file: &Destination) {
        self.warn_unless_named_as(file, "CSV", &["csv", "txt", "dat", "log", "out", "tmp"]);
    }

    /// Warns that a file's extension promises something else than the `kind` that it will be.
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

    /// Prints a command's last word, where no output is in the way.
    pub fn summary(&self, text: impl Display, avoids_stdout: bool) -> Result<()> {
        Ok(if avoids_stdout {
            writeln!(io::stderr(), "{text}")
        } else {
            writeln!(io::stdout(), "{text}")
        }?)
    }

    pub fn note(&self, text: impl Display) {
        if !self.quiet {
            self.say(text.to_string());
        }
    }

    fn say(&self, text: String) {
        let write = || drop(io::stderr().write_all((text + "\n").as_bytes()));
        self.beside_bar(write);
    }

    /// Prints something with the bar out of the way.
    pub fn beside_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.lock().ok().and_then(|bar| bar.upgrade()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// A bar over `length` things, which clears itself when dropped.
    pub fn bar(&self, length: u64, things: &str) -> ProgressBar {
        self.show(
            Some(length),
            &format!("{{wide_bar}} {{human_pos}}/{{human_len}} {things}, {{eta}} left"),
        )
    }

    /// The same from `start` on, with the things a second, and room for a message.
    pub fn bar_with_rate(&self, start: u64, length: u64, things: &str) -> ProgressBar {
        let template =
            format!("{{bar:12}} {{human_pos}} {things}, {{per_sec:0}}, {{eta}} left, {{wide_msg}}");
        let bar = self.show(Some(length), &template).with_position(start);
        bar.reset_eta();
        bar
    }

    /// For work whose length is not known.
    pub fn spinner(&self, doing: &str) -> ProgressBar {
        self.show(None, &format!("{{spinner}} {doing}, {{elapsed}}"))
    }

    fn show(&self, length: Option<u64>, template: &str) -> ProgressBar {
        if self.quiet || !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = length.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(120));
        if let Ok(mut current) = self.bar.lock() {
            *current = bar.downgrade();
        }
        bar
    }
}
