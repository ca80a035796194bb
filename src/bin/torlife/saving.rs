//! The options of a command whose result is one pattern.

use clap::Args;
use torlife::{Destination, Format, Limits, Pattern, Result, Writer};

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
    pub fn destination(&self) -> Destination {
        self.output.clone().unwrap_or(Destination::Stdout)
    }

    /// The format, if the file can be written at all.
    pub fn check(&self) -> Result<Format> {
        let format = self.to.map_or_else(|| Format::of(&self.destination()), Ok)?;
        self.destination().check().map(|()| format)
    }

    pub fn save(&self, pattern: &Pattern, limits: &Limits, context: &Context) -> Result<()> {
        let writer = Writer::new(self.check()?).style(self.style.style()).limits(limits.clone());
        writer
            .save(pattern, self.destination())?
            .iter()
            .for_each(|loss| context.console.warn(loss));
        Ok(())
    }
}
