//! From bytes to a pattern.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use super::draft::Found;
use super::{container, detect, image};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::warning::Warning;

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

    /// Sets the limits. A long RLE file is read on as many threads as they allow.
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
        // The bytes are let go before the cells are moved into place.
        let found = self.parse(&container::read(input, size, &self.limits)?)?;
        found.placed(&self.limits)
    }

    fn parse(&self, bytes: &[u8]) -> Result<Found> {
        let limits = self.limits.less(bytes.len() as u128);
        if image::is_picture(bytes) {
            return image::read(bytes, self.invert, &limits);
        }
        let (text, limits) = container::decode(bytes, limits)?;
        detect::read(&text, &limits)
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
