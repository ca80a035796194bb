//! Saving patterns: at the end of a run, at each sample, or on their own.

use std::io::Write;

use super::{Destination, Folder, OutputFile, png};
use crate::analysis;
use crate::error::{Error, Result, printable};
use crate::format::{Attribute, Format, Warning, Writer};
use crate::limits::Limits;
use crate::model::pattern::{Pattern, RuleLine};
use crate::render::{Camera, Picture, Style};
use crate::run::{Need, Observer, Sample, Schedule};
use crate::simulation::{Simulation, SimulationBuilder};

/// What a pattern can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Target {
    Rle,
    #[value(alias = "plaintext")]
    Cells,
    Life105,
    Life106,
    #[value(alias = "macrocell")]
    Mc,
    Apgcode,
    Png,
}

impl Target {
    /// What a file's name asks for. With no extension, that is RLE.
    pub fn of(destination: &Destination) -> Result<Self> {
        match destination.extension().as_deref() {
            None | Some("rle") => Ok(Self::Rle),
            Some("cells" | "txt") => Ok(Self::Cells),
            Some("lif" | "life") => Ok(Self::Life106),
            Some("mc") => Ok(Self::Mc),
            Some("apgcode") => Ok(Self::Apgcode),
            Some("png") => Ok(Self::Png),
            Some(other) => Err(Error::usage(format!(
                "'.{other}' names no format; use .rle, .cells, .lif, .mc or .png, or choose one with --to"
            ))),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Cells => "cells",
            Self::Life105 | Self::Life106 => "lif",
            Self::Mc => "mc",
            Self::Apgcode => "apgcode",
            Self::Png => "png",
        }
    }

    fn writer(self) -> Option<Writer> {
        Some(Writer::new(match self {
            Self::Rle => Format::Rle,
            Self::Cells => Format::Plaintext,
            Self::Life105 => Format::Life105,
            Self::Life106 => Format::Life106,
            Self::Mc => Format::Macrocell,
            Self::Apgcode | Self::Png => return None,
        }))
    }
}

/// A target, with all that writing to it takes.
#[derive(Clone)]
pub(crate) struct Saver {
    pub target: Target,
    /// Whether leaving anything out is an error.
    pub strict: bool,
    pub style: Style,
    pub simulations: SimulationBuilder,
    pub limits: Limits,
}

impl Saver {
    /// What saving `pattern` would leave out.
    pub fn loss(&self, pattern: &Pattern) -> Result<Option<Warning>> {
        use Attribute::*;
        let loss = match self.target.writer() {
            Some(writer) => writer.loss(pattern),
            None if self.target == Target::Png => self.camera(pattern)?.loss(pattern),
            None => Warning::of_loss(
                "an apgcode",
                pattern,
                &[Name, Author, Comments, Rule, Grid, Position, Generation],
            ),
        };
        match loss {
            Some(loss) if self.strict => {
                Err(Error::input(format!("{loss}, and --strict allows no loss")))
            }
            loss => Ok(loss),
        }
    }

    pub fn save(
        &self,
        pattern: &Pattern,
        destination: &Destination,
        mut file: OutputFile,
    ) -> Result<Option<Warning>> {
        let loss = self.loss(pattern)?;
        match self.target.writer() {
            Some(writer) if destination.is_terminal() => {
                writer.limits(self.limits.clone()).write(&tamed(pattern), &mut file)?
            }
            Some(writer) => writer.limits(self.limits.clone()).write(pattern, &mut file)?,
            None if self.target == Target::Png => {
                let (viewport, cells) = self.camera(pattern)?.aim(pattern, &self.limits)?;
                let picture = Picture::draw(
                    &cells,
                    None,
                    pattern.generation,
                    viewport,
                    &self.style,
                    &self.limits,
                )?;
                png::write(&picture, &self.style, pattern, &mut file)?;
            }
            None => writeln!(file, "{}", analysis::apgcode_of(pattern, &self.simulations)?)?,
        }
        file.commit().map(|()| loss)
    }

    fn camera(&self, pattern: &Pattern) -> Result<Camera> {
        Camera::new(&self.style, pattern, pattern.bounds(), &self.limits)
    }
}

/// The pattern with no escape sequence left in its texts.
fn tamed(pattern: &Pattern) -> Pattern {
    Pattern {
        name: pattern.name().map(printable),
        author: pattern.author().map(printable),
        comments: pattern.comments().map(printable).collect(),
        rule_line: RuleLine::parse(&printable(&pattern.rule_line.to_string())),
        ..pattern.clone()
    }
}

pub(crate) struct FinalPattern {
    saver: Saver,
    destination: Destination,
    file: OutputFile,
}

impl FinalPattern {
    pub fn create(saver: Saver, destination: &Destination) -> Result<Self> {
        Ok(Self { saver, destination: destination.clone(), file: OutputFile::create(destination)? })
    }
}

impl Observer for FinalPattern {
    fn schedule(&self) -> Schedule {
        Schedule::Every(u64::MAX)
    }

    fn need(&self) -> Need {
        Need::Cells
    }

    fn observe(&mut self, _: Sample<'_>) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>, simulation: &mut Simulation) -> Result<Vec<Warning>> {
        let saved = self.saver.save(&simulation.pattern()?, &self.destination, self.file);
        saved.map(Vec::from_iter).map_err(|error| error.in_file(&self.destination))
    }
}

pub(crate) struct Snapshots {
    pub saver: Saver,
    pub folder: Folder,
    pub stride: u64,
    /// The last snapshot's, which speaks for them all.
    pub loss: Option<Warning>,
}

impl Observer for Snapshots {
    fn schedule(&self) -> Schedule {
        Schedule::Every(self.stride)
    }

    fn need(&self) -> Need {
        Need::Cells
    }

    fn observe(&mut self, sample: Sample<'_>) -> Result<()> {
        let destination = self.folder.destination(sample.generation);
        let saved = self.saver.save(
            &sample.simulation.pattern()?,
            &destination,
            OutputFile::create(&destination)?,
        );
        self.loss = saved.map_err(|error| error.in_file(&destination))?;
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut Simulation) -> Result<Vec<Warning>> {
        Ok(self.folder.leftovers().into_iter().chain(self.loss).collect())
    }
}
