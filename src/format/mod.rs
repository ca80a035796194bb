//! Pattern files: a module for each format, and what they share.
//!
//! Reading goes from bytes (`container`) to lines (`text`), finds the pattern in them by content
//! (`detect`), and has the format's own module fill in a `draft`.

pub(crate) mod apgcode;
mod builtin;
mod container;
mod detect;
mod draft;
mod header;
pub(crate) mod image;
mod input;
mod life;
mod macrocell;
mod mcell;
mod metadata;
mod plaintext;
mod reader;
mod rle;
mod states;
mod text;
mod web_page;

use std::fmt;
use std::io::{BufWriter, Write};

pub use input::Input;
pub(crate) use life::{write_105, write_106};
pub(crate) use macrocell::write as write_macrocell;
use metadata::Attribute;
pub(crate) use plaintext::write as write_plaintext;
pub use reader::Reader;
pub(crate) use rle::write as write_rle;

use crate::error::{Error, Remedy, Result};
use crate::file::Destination;
use crate::model::pattern::Pattern;
use crate::warning::{Warning, WarningKind};

/// What the text formats write to.
pub(crate) type BufferedOutput<'a> = BufWriter<&'a mut dyn Write>;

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
    /// Catagolue's name for a still life, oscillator or spaceship. Holds only its shape.
    Apgcode,
    /// A picture in some [`Style`](crate::render::Style). Holds everything, unless it is zoomed
    /// out.
    Png,
}

impl Format {
    /// What a file's extension asks for, looking past `.gz`. With none, that is RLE.
    pub fn of(destination: &Destination) -> Result<Self> {
        match destination.extension().as_deref() {
            None | Some("rle") => Ok(Self::Rle),
            Some("cells" | "txt") => Ok(Self::Plaintext),
            Some("lif" | "life") => Ok(Self::Life106),
            Some("mc") => Ok(Self::Macrocell),
            Some("apgcode") => Ok(Self::Apgcode),
            Some("png") => Ok(Self::Png),
            Some(other) => Err(Error::usage(format!(
                "'.{other}' names no format; use .rle, .cells, .lif, .mc or .png"
            ))
            .with_remedy(Remedy::ChooseFormat)),
        }
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Plaintext => "cells",
            Self::Life105 | Self::Life106 => "lif",
            Self::Macrocell => "mc",
            Self::Apgcode => "apgcode",
            Self::Png => "png",
        }
    }

    /// Names what `pattern` has and this format cannot hold.
    pub(crate) fn loss(self, pattern: &Pattern) -> Option<Warning> {
        use Attribute::*;
        let lost: &[Attribute] = match self {
            Self::Rle | Self::Macrocell | Self::Png => &[],
            Self::Plaintext if plaintext::keeps_position(pattern) => &[Rule, Grid, Generation],
            Self::Plaintext => &[Rule, Grid, Position, Generation],
            Self::Life105 => &[Generation],
            Self::Life106 => &[Name, Author, Comments, Rule, Grid, Generation],
            Self::Apgcode => &[Name, Author, Comments, Rule, Grid, Position, Generation],
        };
        let names: Vec<String> = lost.iter().filter_map(|lost| lost.describe(pattern)).collect();
        let message = format!("{self} cannot hold the {}", names.join(", "));
        (!names.is_empty()).then(|| Warning::new(WarningKind::Loss, message))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
            Self::Macrocell => "macrocell",
            Self::Apgcode => "apgcode",
            Self::Png => "PNG",
        })
    }
}
