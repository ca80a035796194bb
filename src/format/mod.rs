//! Reading and writing pattern files: a module for each format, and the parts that they share.
//!
//! A [`Reader`] decompresses its input (`stream`), decodes it (`decoding`), cuts it into a part for
//! each pattern (`split`), and works out a part's format from its content (`detect`). The format's
//! own module then fills in a `Draft`, which becomes the pattern. Writing starts in `crate::run::writer`,
//! which calls the `write_*` functions that are exported here.

pub(crate) mod apgcode;
mod archive;
mod builtin;
mod cancellable;
mod dblife;
mod decoding;
mod detect;
mod doubts;
mod draft;
mod foreign;
mod header;
mod input;
mod layering;
mod lexicon;
mod life;
mod losses;
mod macrocell;
mod mcell;
mod metadata;
mod output_files;
mod overrides;
pub(crate) mod picture;
mod plaintext;
mod reader;
mod rle;
mod rule_file;
mod rule_search;
mod split;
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
pub use decoding::read_lines;
pub use input::Input;
pub(crate) use input::numbered;
pub(crate) use layering::Layering;
pub(crate) use life::{write_105, write_106};
pub(crate) use losses::Attribute;
pub(crate) use macrocell::write as write_macrocell;
pub use output_files::OutputFiles;
pub use overrides::{GridChoice, Overrides};
pub(crate) use plaintext::write as write_plaintext;
pub use reader::Reader;
pub(crate) use rle::write as write_rle;
pub(crate) use rule_search::{has_table_beside, save_table_beside};
pub(crate) use stream::Stream;
pub(crate) use table::npy::{
    header_of_bytes as npy_header, header_of_counts as npy_header_of_counts, write_npy,
};
pub(crate) use table::{Punctuation, write_coordinates, write_matrix};

use crate::model::pattern::Pattern;
use crate::support::error::{Error, Remedy, Result};
use crate::support::file::Destination;
use crate::support::limits::Limits;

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
/// matrices, npy and apgcodes have states above 1, and only RLE and pictures a rule's table. Only
/// RLE, macrocell and pictures record the [chance](Pattern::chance) of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's extension for the position and the generation. Holds
    /// everything about a pattern.
    #[default]
    Rle,
    /// Rows of `.` and `O`, as in `.cells` files. Holds the name, the author, the comments, the
    /// rule and the grid.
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
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names()[2])
    }
}
