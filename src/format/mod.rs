//! Pattern files: a module for each format, and what they share.
//!
//! Reading goes from bytes (`container`) to text (`text`), finds the pattern in it by content
//! (`detect`), and parses that with the format's own module.

pub(crate) mod apgcode;
mod builtin;
mod container;
mod detect;
mod draft;
pub(crate) mod image;
mod life;
mod macrocell;
mod mcell;
mod metadata;
mod plaintext;
mod rle;
mod states;
mod text;

use std::fmt;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::str::FromStr;

pub(crate) use metadata::Attribute;

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;

/// A format that patterns can be written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's extension for position and generation. Holds everything.
    #[default]
    Rle,
    /// A picture in `.` and `O`, as in `.cells` files. Holds name, author and comments.
    Plaintext,
    /// Blocks of `.` and `*`. Holds everything but the generation.
    Life105,
    /// A list of coordinates. Holds the position and nothing else.
    Life106,
    /// Golly's quadtree. Holds everything.
    Macrocell,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
            Self::Macrocell => "macrocell",
        })
    }
}

/// Something that was assumed in reading, or left out in writing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(String);

impl Warning {
    pub(crate) fn new(text: impl fmt::Display) -> Self {
        Self(text.to_string())
    }

    /// Names the parts of a pattern that `target` cannot hold, if the pattern has any of them.
    pub(crate) fn of_loss(
        target: impl fmt::Display,
        pattern: &Pattern,
        lost: &[Attribute],
    ) -> Option<Self> {
        let names: Vec<String> = lost.iter().filter_map(|part| part.describe(pattern)).collect();
        (!names.is_empty()).then(|| Self(format!("{target} cannot hold the {}", names.join(", "))))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Reads patterns in any format, which it tells by content.
///
/// It takes RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcodes and pictures, gzipped or
/// not, as people save and paste them.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    limits: Limits,
    invert: bool,
}

impl Reader {
    /// A reader with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Takes a picture's light pixels as the live cells, instead of its dark ones.
    #[must_use]
    pub fn invert(self, invert: bool) -> Self {
        Self { invert, ..self }
    }

    /// Reads one pattern from all of `input`.
    pub fn read(&self, input: impl Read) -> Result<(Pattern, Vec<Warning>)> {
        self.read_sized(input, 0)
    }

    /// Reads one pattern from a file. Errors name the file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<(Pattern, Vec<Warning>)> {
        let read = || {
            let file = File::open(&path)?;
            self.read_sized(&file, file.metadata()?.len())
        };
        read().map_err(|error| error.in_file(path.as_ref().display()))
    }

    fn read_sized(&self, input: impl Read, size: u64) -> Result<(Pattern, Vec<Warning>)> {
        let bytes = container::read(input, size, &self.limits)?;
        if image::is_picture(&bytes) {
            return Ok((image::read(&bytes, self.invert, &self.limits)?, Vec::new()));
        }
        detect::read(&container::decode(&bytes)?, &self.limits)
    }
}

/// Writes patterns in one format.
///
/// ```
/// use torlife::{Format, Pattern, Writer};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let mut text = Vec::new();
/// Writer::new(Format::Plaintext).write(&glider, &mut text)?;
/// assert_eq!(text, b".O.\n..O\nOOO\n");
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Writer {
    format: Format,
    limits: Limits,
}

impl Writer {
    /// A writer with the default limits.
    pub fn new(format: Format) -> Self {
        Self { format, limits: Limits::default() }
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// What the format cannot hold of `pattern`, if anything.
    pub fn loss(&self, pattern: &Pattern) -> Option<Warning> {
        use Attribute::*;
        let lost: &[Attribute] = match self.format {
            Format::Rle | Format::Macrocell => &[],
            Format::Plaintext if plaintext::keeps_position(pattern) => &[Rule, Grid, Generation],
            Format::Plaintext => &[Rule, Grid, Position, Generation],
            Format::Life105 => &[Generation],
            Format::Life106 => &[Name, Author, Comments, Rule, Grid, Generation],
        };
        Warning::of_loss(self.format, pattern, lost)
    }

    /// Writes `pattern`, through a buffer. A limit is reported before anything is written.
    pub fn write(&self, pattern: &Pattern, mut output: impl Write) -> Result<()> {
        let mut output = BufWriter::with_capacity(1 << 16, &mut output as &mut dyn Write);
        let write = match self.format {
            Format::Rle => rle::write,
            Format::Plaintext => plaintext::write,
            Format::Life105 => life::write_105,
            Format::Life106 => life::write_106,
            Format::Macrocell => macrocell::write,
        };
        write(pattern, &self.limits, &mut output)?;
        Ok(output.flush()?)
    }
}

type Output<'a> = BufWriter<&'a mut dyn Write>;

impl Pattern {
    /// Reads a file in any format, with the default limits. Use a [`Reader`] to see its warnings.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Reader::new().open(path)?.0)
    }
}

/// Parses text in any format, with the default limits. Use a [`Reader`] to see its warnings.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Reader::new().read(text.as_bytes())?.0)
    }
}
