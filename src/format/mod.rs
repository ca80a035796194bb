//! Pattern files: a module for each format, and what they share.
//!
//! Reading goes from a `stream` of bytes to lines of `text`, finds the pattern in them by content
//! (`detect`), and has the format's own module fill in a `draft`.

pub(crate) mod apgcode;
mod archive;
mod builtin;
mod dblife;
mod detect;
mod draft;
mod fence;
mod foreign;
mod header;
mod input;
mod lexicon;
mod life;
mod macrocell;
mod mcell;
mod metadata;
pub(crate) mod picture;
mod plaintext;
mod reader;
mod rle;
mod states;
mod stream;
mod table;
mod text;
mod two_symbols;
mod web_page;
mod xlife;

use std::fmt;
use std::io::{BufWriter, Write};

pub use input::Input;
pub(crate) use life::{write_105, write_106};
pub(crate) use macrocell::write as write_macrocell;
use metadata::Attribute;
pub(crate) use plaintext::write as write_plaintext;
pub use reader::Reader;
pub(crate) use rle::write as write_rle;
pub(crate) use table::npy::write_npy;
pub(crate) use table::{Punctuation, write_coordinates, write_matrix};

use crate::error::{Error, Remedy, Result};
use crate::file::Destination;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::warning::{Warning, WarningKind};

/// What the text formats write to.
pub(crate) type BufferedOutput<'a> = BufWriter<&'a mut dyn Write>;

/// A format of pattern files. All can be read, and most [written](Self::is_writable).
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
    /// A picture in some [`Style`](crate::render::Style). Holds everything but dying cells,
    /// unless it is zoomed out.
    Png,
    /// The state of each cell of the grid, or else of the live cells' box. It is CSV, but in a
    /// `.tsv`, `.txt` or `.json` file has tabs, spaces or nested lists.
    Matrix,
    /// The same as a numpy array of `uint8`.
    Npy,
    /// A table of the live cells' `x` and `y`, punctuated as a matrix is. Holds the position.
    Coordinates,
    /// Mirek's Cellebration. Read only.
    Mcell,
    /// XLife, with its blocks. Read only.
    Xlife,
    /// David Bell's format. Read only.
    Dblife,
    /// A GIF's first frame. A [run](crate::run) draws animations.
    Gif,
    /// A Windows bitmap. Read only.
    Bmp,
    /// PBM and its relatives. Read only.
    Pnm,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = {
        use Format::*;
        &[
            Rle,
            Plaintext,
            Life105,
            Life106,
            Macrocell,
            Apgcode,
            Png,
            Matrix,
            Npy,
            Coordinates,
            Mcell,
            Xlife,
            Dblife,
            Gif,
            Bmp,
            Pnm,
        ]
    };

    /// Its name, its usual extension, and what a sentence calls it.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Rle => ["rle", "rle", "RLE"],
            Self::Plaintext => ["cells", "cells", "plaintext"],
            Self::Life105 => ["life105", "lif", "Life 1.05"],
            Self::Life106 => ["life106", "lif", "Life 1.06"],
            Self::Macrocell => ["mc", "mc", "macrocell"],
            Self::Apgcode => ["apgcode", "apgcode", "apgcode"],
            Self::Png => ["png", "png", "PNG"],
            Self::Matrix => ["matrix", "csv", "a matrix"],
            Self::Npy => ["npy", "npy", "npy"],
            Self::Coordinates => ["coordinates", "csv", "a table of coordinates"],
            Self::Mcell => ["mcell", "mcl", "MCell"],
            Self::Xlife => ["xlife", "life", "XLife"],
            Self::Dblife => ["dblife", "l", "dblife"],
            Self::Gif => ["gif", "gif", "GIF"],
            Self::Bmp => ["bmp", "bmp", "BMP"],
            Self::Pnm => ["pnm", "pnm", "PNM"],
        }
    }

    /// Its name in one word, such as `rle`, `cells` or `life106`.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// Whether a [`Writer`](crate::Writer) can write it.
    pub fn is_writable(self) -> bool {
        !matches!(
            self,
            Self::Mcell | Self::Xlife | Self::Dblife | Self::Gif | Self::Bmp | Self::Pnm
        )
    }

    /// What a file's extension asks for, looking past `.gz`. With none, that is RLE.
    pub fn of(destination: &Destination) -> Result<Self> {
        match destination.extension().as_deref() {
            None | Some("rle") => Ok(Self::Rle),
            Some("cells" | "txt") => Ok(Self::Plaintext),
            Some("lif" | "life") => Ok(Self::Life106),
            Some("mc") => Ok(Self::Macrocell),
            Some("apgcode") => Ok(Self::Apgcode),
            Some("png") => Ok(Self::Png),
            Some("csv" | "tsv" | "json") => Ok(Self::Matrix),
            Some("npy") => Ok(Self::Npy),
            Some(video @ ("gif" | "mp4" | "webm")) => {
                Err(Error::usage(format!("'.{video}' is no format for one pattern"))
                    .with_remedy(Remedy::Animate))
            }
            Some(other) => Err(Error::usage(format!(
                "'.{other}' names no format; use .rle, .cells, .lif, .mc, .csv, .npy or .png"
            ))
            .with_remedy(Remedy::ChooseFormat)),
        }
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        self.words()[1]
    }

    /// Names what `pattern` has and this format cannot hold.
    pub(crate) fn loss(self, pattern: &Pattern) -> Option<Warning> {
        use Attribute::*;
        let lost: &[Attribute] = match self {
            Self::Rle | Self::Macrocell | Self::Png => &[],
            Self::Plaintext if plaintext::keeps_position(pattern) => &[Rule, Grid, Generation],
            Self::Plaintext => &[Rule, Grid, Position, Generation],
            Self::Life105 => &[Generation],
            Self::Life106 | Self::Coordinates => &[Name, Author, Comments, Rule, Grid, Generation],
            Self::Matrix | Self::Npy if pattern.topology().is_ok_and(|grid| grid.is_finite()) => {
                &[Name, Author, Comments, Rule, Grid, Generation]
            }
            _ => &[Name, Author, Comments, Rule, Grid, Position, Generation],
        };
        let holds_states = matches!(self, Self::Rle | Self::Macrocell | Self::Matrix | Self::Npy);
        let lost = lost.iter().chain((!holds_states).then_some(&States));
        let names: Vec<String> = lost.filter_map(|lost| lost.describe(pattern)).collect();
        let message = format!("{self} cannot hold the {}", names.join(", "));
        let loss = (!names.is_empty()).then(|| Warning::new(WarningKind::Loss, message));
        loss.or_else(|| self.beyond_golly(pattern.bounds()?))
    }

    /// Golly reads the cells of a flat file into 32-bit coordinates.
    fn beyond_golly(self, Rect { min, max }: Rect) -> Option<Warning> {
        let is_flat = matches!(self, Self::Rle | Self::Life105 | Self::Life106);
        let is_far = [min.x, min.y, max.x, max.y].into_iter().any(|at| i32::try_from(at).is_err());
        let message =
            format!("Golly cannot load {self} with cells beyond 32 bits, but can macrocell");
        (is_flat && is_far).then(|| Warning::new(WarningKind::BeyondGolly, message))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words()[2])
    }
}
