//! Reading and writing pattern files: a module for each format, and the parts that they share.
//!
//! A [`Reader`] decompresses and decodes its input (`stream`), splits it into lines (`text`), and
//! works out the format from the content (`detect`). The format's own module then fills in a
//! `Draft`, which becomes the pattern. Writing starts in `crate::writer`, which calls the `write_*`
//! functions that are exported here.

pub(crate) mod apgcode;
mod archive;
mod builtin;
mod cancellable;
mod collection;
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
mod rule_file;
mod rule_search;
mod sss;
mod states;
mod stream;
mod table;
mod text;
mod two_symbols;
mod web_page;
mod xlife;

use std::fmt;
use std::io::{BufWriter, Write};

pub(crate) use builtin::named_objects;
pub(crate) use cancellable::Cancellable;
pub(crate) use collection::numbered;
pub use input::Input;
pub(crate) use life::{write_105, write_106};
pub(crate) use macrocell::write as write_macrocell;
use metadata::Attribute;
pub(crate) use plaintext::write as write_plaintext;
pub use reader::Reader;
pub(crate) use rle::write as write_rle;
pub(crate) use table::npy::{header_of_bytes as npy_header, write_npy};
pub(crate) use table::{Punctuation, write_coordinates, write_matrix};

use crate::error::{Error, Remedy, Result};
use crate::file::Destination;
use crate::limits::Limits;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::model::rule::golly_reads_macrocell_under;
use crate::warning::{Warning, WarningKind};

/// The buffered byte stream that the formats' `write` functions write to.
pub(crate) type BufferedOutput<'a> = BufWriter<&'a mut dyn Write>;

/// The RLE of `pattern`, as text.
pub(crate) fn rle_text(pattern: &Pattern, limits: &Limits) -> Result<String> {
    let mut bytes = Vec::new();
    let mut output = BufferedOutput::with_capacity(256, &mut bytes);
    write_rle(pattern, limits, &mut output)?;
    output.flush()?;
    drop(output);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A file format for patterns. Every format can be read, and most can be
/// [written](Self::is_writable).
///
/// Besides its cells, a pattern has a name, an author, comments, a rule, a grid, a position and a
/// generation. Each variant says which of these the format holds. Only RLE, macrocell, pictures,
/// matrices, npy and apgcodes have states above 1, and only RLE and pictures with a rule's table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's extension for the position and the generation. Holds
    /// everything about a pattern.
    #[default]
    Rle,
    /// Rows of `.` and `O`, as in `.cells` files. Holds the name, the author and the comments.
    Plaintext,
    /// Life 1.05: blocks of `.` and `*` at stated positions. Holds everything but the generation
    /// and states above 1.
    Life105,
    /// Life 1.06: a list of coordinates. Holds the cells' position and no other metadata.
    Life106,
    /// Golly's quadtree format, for huge, regular patterns. Holds everything about a pattern.
    Macrocell,
    /// Catagolue's code for a still life, oscillator or spaceship, such as `xq4_153`. Holds only
    /// the object's shape.
    Apgcode,
    /// A PNG image, drawn in a [`Style`](crate::render::Style). Holds everything, unless it is
    /// zoomed out.
    Png,
    /// A table with the state of each cell of a finite grid, or else of the pattern's bounding box.
    /// It is written as CSV, but with tabs in a `.tsv` file, spaces in a `.txt` file and nested
    /// lists in a `.json` file.
    Matrix,
    /// A numpy `.npy` file with the same cells as a [`Matrix`](Self::Matrix), written as `uint8`.
    Npy,
    /// A table with the `x` and `y` of each cell, with the same choice of separators as a
    /// [`Matrix`](Self::Matrix). Holds the cells' position and no other metadata.
    Coordinates,
    /// Mirek's Cellebration. Read only.
    Mcell,
    /// XLife, with its blocks. Read only.
    Xlife,
    /// The format of David Bell's Life program. Read only.
    Dblife,
    /// The first frame of a GIF image. Read only, though a [run](crate::run) can draw an animated
    /// GIF.
    Gif,
    /// A Windows bitmap. Read only.
    Bmp,
    /// A Netpbm image, such as PBM, PGM or PPM. Read only.
    Pnm,
    /// A vector picture, drawn in a [`Style`](crate::render::Style). Holds everything, unless it is
    /// zoomed out. Only one that torlife drew can be read.
    Svg,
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
            Svg,
        ]
    };

    /// The format's one-word name, its usual extension, and its name as shown in messages.
    fn names(self) -> [&'static str; 3] {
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
            Self::Svg => ["svg", "svg", "SVG"],
        }
    }

    /// The format's name as one word, such as `rle`, `cells` or `life106`.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// Whether a [`Writer`](crate::Writer) can write this format.
    pub fn is_writable(self) -> bool {
        !matches!(
            self,
            Self::Mcell | Self::Xlife | Self::Dblife | Self::Gif | Self::Bmp | Self::Pnm
        )
    }

    /// Whether a [`Writer`](crate::Writer) draws this format as a picture, in a style.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Png | Self::Svg)
    }

    /// The format that the extension of `destination` implies, ignoring a final `.gz`.
    ///
    /// A destination with no extension gets RLE. An unknown extension, or that of an animation, is
    /// an error.
    pub fn of(destination: &Destination) -> Result<Self> {
        match destination.extension().as_deref() {
            None | Some("rle") => Ok(Self::Rle),
            Some("cells" | "txt") => Ok(Self::Plaintext),
            Some("lif" | "life") => Ok(Self::Life106),
            Some("mc") => Ok(Self::Macrocell),
            Some("apgcode") => Ok(Self::Apgcode),
            Some("png") => Ok(Self::Png),
            Some("svg") => Ok(Self::Svg),
            Some("csv" | "tsv" | "json") => Ok(Self::Matrix),
            Some("npy") => Ok(Self::Npy),
            Some(video @ ("gif" | "mp4" | "webm")) => {
                Err(Error::usage(format!("'.{video}' is no format for one pattern"))
                    .with_remedy(Remedy::Animate))
            }
            Some(other) => Err(Error::usage(format!(
                "'.{other}' names no format; use .rle, .cells, .lif, .mc, .csv, .npy, .png or .svg"
            ))
            .with_remedy(Remedy::ChooseFormat)),
        }
    }

    /// The format's usual file extension, without the dot.
    pub fn extension(self) -> &'static str {
        self.names()[1]
    }

    /// A warning that lists what `pattern` would lose if written in this format, or else that Golly
    /// could not load the file. `None` if there is nothing to warn of.
    pub(crate) fn loss(self, pattern: &Pattern) -> Option<Warning> {
        use Attribute::*;
        let lost: &[Attribute] = match self {
            Self::Rle | Self::Png | Self::Svg => &[],
            Self::Macrocell => &[Table],
            Self::Plaintext if plaintext::keeps_position(pattern) => &[Rule, Grid, Generation],
            Self::Plaintext => &[Rule, Grid, Position, Generation],
            Self::Life105 => &[Generation, Table],
            Self::Life106 | Self::Coordinates => &[Name, Author, Comments, Rule, Grid, Generation],
            Self::Matrix | Self::Npy if pattern.topology().is_ok_and(|grid| grid.is_finite()) => {
                &[Name, Author, Comments, Rule, Grid, Generation]
            }
            _ => &[Name, Author, Comments, Rule, Grid, Position, Generation],
        };
        // An apgcode has layers for the states, but leaves out the marks of History and Super.
        let has_marks = || pattern.rule().is_ok_and(|rule| rule.without_marks(true).is_some());
        let holds_states = self.is_drawn()
            || self == Self::Apgcode && !has_marks()
            || matches!(self, Self::Rle | Self::Macrocell | Self::Matrix | Self::Npy);
        let lost = lost.iter().chain((!holds_states).then_some(&States));
        let names: Vec<String> = lost.filter_map(|lost| lost.describe(pattern)).collect();
        let message = format!("{self} cannot hold the {}", names.join(", "));
        let loss = (!names.is_empty()).then(|| Warning::new(WarningKind::Loss, message));
        loss.or_else(|| self.golly_warning(pattern))
    }

    /// A warning if Golly could not load `pattern` from this format. Golly reads RLE, Life 1.05 and
    /// Life 1.06 into 32-bit coordinates, and reads macrocell only under some rules.
    fn golly_warning(self, pattern: &Pattern) -> Option<Warning> {
        let is_far = |Rect { min, max }| {
            [min.x, min.y, max.x, max.y].into_iter().any(|at| i32::try_from(at).is_err())
        };
        let has_macrocell = || golly_reads_macrocell_under(&pattern.rule_line.to_string());
        let spelling = pattern.rule().ok().and_then(|rule| rule.spelling_for_golly());
        let message = match self {
            Self::Rle | Self::Macrocell if spelling.is_some() => {
                format!("Golly can load this rule only if it is written as {}", spelling?)
            }
            Self::Macrocell if !has_macrocell() => {
                "Golly cannot load macrocell under a rule of Larger than Life, but can RLE".into()
            }
            Self::Rle | Self::Life105 | Self::Life106 if pattern.bounds().is_some_and(is_far) => {
                let other_way = if has_macrocell() { ", but can macrocell" } else { "" };
                format!("Golly cannot load {self} with cells beyond 32 bits{other_way}")
            }
            _ => return None,
        };
        Some(Warning::new(WarningKind::BeyondGolly, message))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names()[2])
    }
}
