//! The options for saving one pattern (`-o`, `--to` and the style of a picture), which `compose`,
//! `diff` and `find` share.

use clap::Args;
use torlife::{Destination, Format, Limits, OutputFiles, Pattern, Result, Writer};

use crate::idle::Need;
use crate::options::StyleOptions;
use crate::{Context, values};

#[derive(Args)]
pub struct SaveOptions {
    /// The file to write; its extension picks the format, and - is standard output
    #[arg(short, long, value_name = "FILE", value_parser = values::destination())]
    pub output: Option<Destination>,

    /// The format to write [default: by the extension, else rle]
    #[arg(long, value_name = "FORMAT", value_parser = values::writable_format())]
    to: Option<Format>,

    #[command(flatten)]
    pub style: StyleOptions,
}

impl SaveOptions {
    /// Returns the file given to `-o`, or else standard output.
    pub fn destination(&self) -> Destination {
        self.output.clone().unwrap_or(Destination::Stdout)
    }

    /// Checks that the destination can be written, and returns the format to write. Subcommands
    /// call this before their work, so that a bad path fails early.
    pub fn check(&self) -> Result<Format> {
        let format = self.to.map_or_else(|| Format::of(&self.destination()), Ok)?;
        self.destination().check().map(|()| format)
    }

    /// Lists the destination as the output of a pattern that is made from the inputs.
    pub fn files(&self) -> Result<OutputFiles> {
        let mut files = OutputFiles::new();
        files.add_pattern(&self.destination(), self.check()?).map(|()| files)
    }

    /// Warns about the options that do nothing when `format` is written, or when nothing is.
    pub fn warn_of_idle_options(&self, format: Option<Format>, context: &Context) {
        context.warn_unless(Need::Output, format.is_some());
        self.style.warn_of_idle_options(format.is_some_and(Format::is_drawn), context);
    }

    /// Returns a writer for the format and the style that the options ask for.
    pub fn writer(&self, limits: &Limits) -> Result<Writer> {
        Ok(Writer::new(self.check()?).style(self.style.style()).limits(limits.clone()))
    }

    /// Writes `pattern` to the destination, and warns of anything that the format cannot hold. A
    /// picture that `replaces_input` must show every cell.
    pub fn save(
        &self,
        pattern: &Pattern,
        replaces_input: bool,
        limits: &Limits,
        context: &Context,
    ) -> Result<()> {
        let writer = self.writer(limits)?.strict(replaces_input && self.check()?.is_drawn());
        self.style.record_use(pattern, false, context);
        let saved = writer.save(pattern, self.destination());
        if let Some(loss) = saved.map_err(|error| error.in_file(self.destination()))? {
            context.console.warn(&loss);
        }
        Ok(())
    }
}
