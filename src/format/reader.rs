//! From bytes to a pattern.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use super::archive::{self, Member};
use super::draft::{Found, Options};
use super::stream::{self, Stream};
use super::table::{matrix, npy};
use super::{Format, detect, foreign, picture};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::warning::{Warning, WarningKind};

/// Reads patterns in any format, which it tells by content.
///
/// It takes every [`Format`], gzipped, alone in a zip archive or neither, as people save and paste
/// them. A file that can mean two patterns gets a warning, whose remedy picks the other.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    limits: Limits,
    options: Options,
}

impl Reader {
    /// A reader with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits. A long RLE file is read on as many threads as they allow.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// States the format, for a text that could be in two.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.options.format = Some(format);
        self
    }

    /// Takes a picture's light pixels, a grid's lighter symbol or a matrix's zeros as the live
    /// cells.
    #[must_use]
    pub fn invert(mut self, invert: bool) -> Self {
        self.options.invert = invert;
        self
    }

    /// Sets the pixels along a cell's side in a picture. 0, the default, means one, with a warning
    /// if the picture looks enlarged.
    #[must_use]
    pub fn cell_size(mut self, pixels: u32) -> Self {
        self.options.cell_size = (pixels > 0).then_some(pixels);
        self
    }

    /// Lets cells have this many [states](crate::Rule::states), for a pattern that is to get
    /// another rule. A matrix names no rule, so it otherwise holds only 0 and 1.
    #[must_use]
    pub fn states(mut self, states: u16) -> Self {
        self.options.states = states.min(256);
        self
    }

    /// Reads one pattern from all of `input`.
    pub fn read(&self, input: impl Read) -> Result<(Pattern, Vec<Warning>)> {
        self.find_in(input, 0).map(Found::into_pair)
    }

    /// Reads one pattern from a file, which may be `archive.zip/member.rle`. Errors name the file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<(Pattern, Vec<Warning>)> {
        let found = self.find_at(path.as_ref());
        found.map(Found::into_pair).map_err(|error| error.in_file(path.as_ref().display()))
    }

    pub(super) fn find_at(&self, path: &Path) -> Result<Found> {
        if let Some((_, members)) = Member::at(path, &self.limits)? {
            return archive::only_pattern(&members, &self.limits, |stream| self.parse(stream));
        }
        let file = File::open(path)?;
        self.find_in(&file, file.metadata()?.len())
    }

    pub(super) fn find_in_member(&self, member: &Member) -> Result<Found> {
        member.read(|stream| self.parse(stream))
    }

    /// `size` is the input's length, or 0 if that is not known.
    pub(super) fn find_in(&self, input: impl Read, size: u64) -> Result<Found> {
        let stream = Stream::open(input, size)?;
        if !archive::is_one(&stream.head) {
            return self.parse(stream);
        }
        let bytes = stream.into_bytes(&self.limits)?;
        let beside = self.clone().limits(self.limits.less(bytes.len() as u128));
        archive::read_from_memory(&bytes, &beside.limits, |stream| beside.parse(stream))
    }

    fn parse(&self, stream: Stream<'_>) -> Result<Found> {
        let Self { limits, options } = self;
        // A matrix takes many bytes for each cell, so it is never held whole.
        let found = if npy::is_one(&stream.head) {
            npy::read(stream.into_reader(), *options, limits)?
        } else if let Some(matrix) = matrix::long_one(&stream.head, *options) {
            matrix.read_in_pieces(stream.into_reader(), *options, limits)?
        } else {
            self.parse_whole(stream.into_bytes(limits)?)?
        };
        match options.format {
            Some(stated) if stated != found.format => {
                Err(Error::input(format!("this is {}, not {stated}", found.format)))
            }
            _ => found.placed(limits),
        }
    }

    /// The bytes are let go before the cells are moved into place.
    fn parse_whole(&self, bytes: Vec<u8>) -> Result<Found> {
        let limits = self.limits.less(bytes.len() as u128);
        if let Some(format) = picture::format_of(&bytes) {
            return picture::read(&bytes, format, self.options, &limits);
        }
        let (text, limits) = stream::decode(&bytes, limits)?;
        match (detect::read(&text, self.options, &limits), foreign::is_script(&text)) {
            (Err(error), true) if error.kind() == ErrorKind::Input => {
                Err(Error::input("this is a script, not a pattern"))
            }
            (Ok(mut found), true) => {
                let message = "the pattern was taken from a script, which was not run";
                found.warnings.push(Warning::new(WarningKind::Assumed, message));
                Ok(found)
            }
            (outcome, _) => outcome,
        }
    }
}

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
