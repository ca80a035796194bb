//! Pictures as patterns: one pixel a cell, or one of torlife's own PNGs by the legend that it
//! holds.

use std::io::{Cursor, Write};

use image::{DynamicImage, GenericImageView, ImageError, ImageFormat, ImageReader, Rgba};

use super::draft::{Draft, Found};
use super::text::Text;
use super::{BufferedOutput, header, rle};
use crate::error::{Error, Remedy, Result};
use crate::limits::Limits;
use crate::model::geometry::Cell;
use crate::model::pattern::Pattern;

/// The keyword of the PNG text chunk that holds a legend.
pub(crate) const KEYWORD: &str = "torlife";

/// How the pixels of a picture stand for cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Legend {
    /// The cell at the top left.
    pub corner: Cell,
    /// The columns and rows of cells shown.
    pub cells: (u32, u32),
    /// Pixels along a cell's side, or 0 if a pixel stands for several cells.
    pub scale: u32,
    pub live: [u8; 3],
}

impl Legend {
    /// Version 1 is a line of numbers, then the pattern's metadata as an RLE file with no cells.
    pub fn text(&self, pattern: &Pattern) -> Result<String> {
        let Self { corner: Cell { x, y }, cells: (columns, rows), scale, live: [red, green, blue] } =
            *self;
        let mut text =
            format!("1 {x} {y} {columns} {rows} {scale} {red} {green} {blue}\n").into_bytes();
        let metadata = Pattern { cells: Default::default(), ..pattern.clone() };
        let mut output = BufferedOutput::new(&mut text);
        rle::write(&metadata, &Limits::default(), &mut output)?;
        output.flush()?;
        drop(output);
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn parse(line: &str) -> Option<Self> {
        let numbers: Vec<i64> =
            line.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let [1, x, y, columns, rows, scale, red, green, blue] = numbers[..] else { return None };
        Some(Self {
            corner: Cell::new(x, y),
            cells: (columns.try_into().ok()?, rows.try_into().ok()?),
            scale: scale.try_into().ok()?,
            live: [red.try_into().ok()?, green.try_into().ok()?, blue.try_into().ok()?],
        })
    }
}

/// A signature of two letters may be only the start of some prose, so a header must follow it.
fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)?;
    let is_short = matches!(format, ImageFormat::Bmp | ImageFormat::Pnm);
    let has_header =
        || ImageReader::with_format(Cursor::new(bytes), format).into_dimensions().is_ok();
    (!is_short || has_header()).then_some(format)
}

/// Prose such as "P2 3-engine puffer" starts as a PNM file does, but an RLE header follows it.
pub(super) fn is_picture(bytes: &[u8]) -> bool {
    let is_rle = || {
        std::str::from_utf8(bytes)
            .is_ok_and(|text| Text::new(text).any(|line| header::find(line).is_some()))
    };
    format_of(bytes).is_some_and(|format| format != ImageFormat::Pnm || !is_rle())
}

pub(super) fn read(bytes: &[u8], invert: bool, limits: &Limits) -> Result<Found> {
    let picture = decode(bytes, limits)?;
    let limits = limits.less(picture.as_bytes().len() as u128);
    let mut draft = Draft::new(&limits);
    let legend = legend_text(bytes).map(|text| read_legend(&text, &mut draft)).transpose()?;
    let plain =
        Legend { corner: Cell::default(), cells: picture.dimensions(), scale: 1, live: [0; 3] };
    let Legend { corner, cells: (columns, rows), scale, live } = legend.unwrap_or(plain);
    if columns != picture.width() / scale || rows > picture.height() / scale {
        return Err(Error::input(
            "the picture was resized after torlife drew it, so its cells cannot be found",
        ));
    }
    let is_alive = |Rgba([red, green, blue, alpha]): Rgba<u8>| match legend {
        Some(_) => [red, green, blue] == live,
        None => {
            alpha >= 128
                && (30 * u32::from(red) + 59 * u32::from(green) + 11 * u32::from(blue) < 12_800)
                    != invert
        }
    };
    let (left, top) = corner.wide();
    for y in 0..rows {
        for x in (0..columns).step_by(64) {
            let pixel =
                |bit: u32| picture.get_pixel((x + bit) * scale + scale / 2, y * scale + scale / 2);
            let bits = (0..(columns - x).min(64))
                .fold(0, |bits, bit| bits | u64::from(is_alive(pixel(bit))) << bit);
            draft.canvas.add_bits(left + i128::from(x), top + i128::from(y), bits)?;
        }
    }
    (draft.placed, draft.size) = (legend.is_some(), Some((columns.into(), rows.into())));
    Ok(draft.finish())
}

fn legend_text(bytes: &[u8]) -> Option<String> {
    let png = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    png.info()
        .utf8_text
        .iter()
        .find(|chunk| chunk.keyword == KEYWORD && !chunk.compressed)?
        .get_text()
        .ok()
}

fn read_legend(text: &str, draft: &mut Draft<'_>) -> Result<Legend> {
    let (numbers, metadata) = text.split_once('\n').unwrap_or((text, ""));
    let legend = Legend::parse(numbers).ok_or_else(|| {
        Error::input("the picture's legend is damaged, or is from a later torlife")
    })?;
    if legend.scale == 0 {
        return Err(Error::input("the picture is zoomed out, so it does not show single cells")
            .with_remedy(Remedy::DrawSingleCells));
    }
    rle::read(Text::new(metadata), draft)?;
    Ok(legend)
}

fn decode(bytes: &[u8], limits: &Limits) -> Result<DynamicImage> {
    let reader = || {
        let mut reader = ImageReader::with_format(
            Cursor::new(bytes),
            format_of(bytes).unwrap_or(ImageFormat::Png),
        );
        let mut caps = image::Limits::no_limits();
        caps.max_alloc = Some(limits.most_bytes(2));
        reader.limits(caps);
        reader
    };
    let explain = |error| match error {
        ImageError::Limits(_) => limits.out_of_memory("the picture"),
        error => {
            Error::input(format!("the picture is damaged or truncated ({error})")).caused_by(error)
        }
    };
    let (width, height) = reader().into_dimensions().map_err(explain)?;
    if width == 0 || height == 0 {
        return Err(Error::input("the picture has no pixels"));
    }
    limits.check_cells("the picture's area", u128::from(width) * u128::from(height))?;
    reader().decode().map_err(explain)
}
