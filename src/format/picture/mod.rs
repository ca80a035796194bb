//! Reading PNG, GIF, BMP and PNM images as patterns.
//!
//! A picture that torlife drew has a `legend`, embedded text that says how its pixels map to cells.
//! For any other picture, `ink` guesses which pixels are alive.

mod ink;
mod lattice;
mod legend;
mod svg;

use std::io::Cursor;

use image::{DynamicImage, GenericImageView, ImageError, ImageFormat, ImageReader};

pub(crate) use lattice::Lattice;
pub(crate) use legend::{KEYWORD, Legend};
pub(super) use svg::{is_svg, rle_in_svg};

use super::draft::{Draft, Found};
use super::text::Text;
use super::{Cancellable, Format, header};
use crate::HashMap;
use crate::model::geometry::Cell;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::warning::WarningKind;
use ink::{Colour, Ink, apparent_cell_size};

/// The dead and live colours, as red, green and blue, that start the palettes of GIFs from early
/// versions of torlife. Such GIFs have no legend, and the second palette has light cells on a dark
/// background, which a guess would invert.
const EARLY_PALETTES: [[u8; 6]; 2] = [[250, 249, 245, 22, 42, 84], [14, 17, 23, 190, 255, 214]];

/// The image format that `bytes` are in, if it is one that can be read. BMP and PNM have signatures
/// of two characters, which prose could start with, so they also need a valid header.
pub(super) fn format_of(bytes: &[u8]) -> Option<Format> {
    let format = image::guess_format(bytes).ok()?;
    let has_header =
        || ImageReader::with_format(Cursor::new(bytes), format).into_dimensions().is_ok();
    // A title above some RLE, such as "P2 3-engine puffer", can even pass for a PNM header.
    let is_rle = || {
        std::str::from_utf8(bytes)
            .is_ok_and(|text| Text::new(text).any(|line| header::find(line).is_some()))
    };
    match format {
        ImageFormat::Png => Some(Format::Png),
        ImageFormat::Gif => Some(Format::Gif),
        ImageFormat::Bmp if has_header() => Some(Format::Bmp),
        ImageFormat::Pnm if has_header() && !is_rle() => Some(Format::Pnm),
        _ => None,
    }
}

/// Reads the image `bytes` as a pattern, taking each cell from the pixel at its centre.
pub(super) fn read(bytes: &[u8], format: Format, mut draft: Draft<'_>) -> Result<Found> {
    let picture = decode(bytes, draft.limits)?;
    let limits = draft.limits.less(picture.as_bytes().len() as u128);
    draft.canvas.set_aside(picture.as_bytes().len() as u128)?;
    if has_later_frames(bytes, format) {
        draft.warn(WarningKind::Unread, "only the first frame of the animation was read");
    }
    let text = match format {
        Format::Png => legend::in_png(bytes, &limits),
        Format::Gif => legend::in_gif(bytes),
        _ => None,
    };
    let legend = text.map(|text| legend::read(&text, &mut draft)).transpose()?;
    if legend.is_some() && (draft.options.invert || draft.options.cell_size.is_some()) {
        let message = "the picture records its cell size and live colour, so giving either has no \
                       effect";
        draft.warn(WarningKind::NoEffect, message);
    }
    let is_placed = legend.is_some();
    draft.left_out = legend.is_none().then_some("its pixels");
    let (legend, ink) = match legend {
        Some(legend) => (legend, None),
        None => guess_legend(&picture, early_gif_ink(bytes), &mut draft)
            .map(|(legend, ink)| (legend, Some(ink)))?,
    };
    if !legend.fits(picture.dimensions()) {
        return Err(Error::input(
            "the picture was resized after torlife drew it, so its cells cannot be found",
        ));
    }
    let view = legend.view().filter(|_| is_placed);
    let Legend { corner, lattice: lattice @ Lattice { columns, rows, .. }, colours, .. } = legend;
    let states: HashMap<Colour, u8> =
        colours.into_iter().map(|colour| Some(to_16_bits(colour))).zip(1..=u8::MAX).collect();
    let state_of = |pixel| {
        ink.map_or_else(
            || states.get(&pixel).copied().unwrap_or(0),
            |ink| ink.is_alive(pixel).into(),
        )
    };
    let (left, top) = corner.wide();
    for y in 0..rows {
        let middle = |x: u32| {
            let (x, y) = lattice.centre(x, y);
            colour(&picture, x, y)
        };
        draft
            .add_row((left, top + i128::from(y)), (0..columns).map(|x| Ok(state_of(middle(x)))))?;
    }
    // The empty cells round a pattern that torlife drew are only the picture's margin.
    (draft.placed, draft.size) = (is_placed, (!is_placed).then(|| (columns.into(), rows.into())));
    let mut found = draft.finish(format)?;
    view.map_or(Ok(()), |view| legend::unwrap_view(&mut found.pattern, view, &limits))?;
    Ok(found)
}

/// Works out a legend and the live colours for a picture that has no legend, and fails if the
/// result is doubtful. `ink` gives the live colours if they are already known.
fn guess_legend(
    picture: &DynamicImage,
    ink: Option<Ink>,
    draft: &mut Draft<'_>,
) -> Result<(Legend, Ink)> {
    let (width, height) = picture.dimensions();
    let scale = draft.options.cell_size.unwrap_or(1);
    let (columns, rows) = (width / scale, height / scale);
    // Up to two pixels may be left over, for a grid line after the last cells.
    if columns == 0 || rows == 0 || (width % scale).max(height % scale) > 2 {
        let cause = format!("{width}x{height} pixels are no whole number of cells of {scale}");
        return Err(Error::input(cause));
    }
    // A cancellation cuts these guesses short, and is reported when the cells are read.
    let limits = draft.limits;
    let middles = || {
        let places = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
        let places = places.take_while(|_| !limits.is_cancelled());
        places.map(|(x, y)| colour(picture, x * scale + scale / 2, y * scale + scale / 2))
    };
    let ink = ink.unwrap_or_else(|| Ink::of(middles(), draft.options.invert));
    let first = middles().next().flatten();
    if matches!(ink, Ink::Dark { .. })
        && middles().all(|pixel| ink.is_alive(pixel) == ink.is_alive(first))
        && middles().any(|pixel| pixel != first)
    {
        let message = "the picture has more than two colours, all on one side of mid grey; \
                       save it in two colours";
        return Err(Error::input(message));
    }
    if draft.options.cell_size.is_none()
        && let Some(size) =
            apparent_cell_size((width, height), limits, |x, y| ink.is_alive(colour(picture, x, y)))
    {
        let message =
            format!("the picture looks enlarged, so a cell may be {size} pixels wide or 1");
        return Err(Error::input(message).with_remedy(Remedy::StateCellSize(size)));
    }
    let lattice = Lattice { columns, rows, scale, ..Lattice::default() };
    Ok((Legend { corner: Cell::default(), lattice, width, colours: Vec::new() }, ink))
}

/// Scales colour channels from 8 bits to 16.
fn to_16_bits<const N: usize>(colour: [u8; N]) -> [u16; N] {
    colour.map(|level| u16::from(level) * 257)
}

/// The colour of the pixel at `(x, y)`, or `None` if it is more than half transparent. Channels
/// keep 16 bits, since live and dead may differ in only the lowest.
#[inline]
fn colour(picture: &DynamicImage, x: u32, y: u32) -> Colour {
    let grey = |[level, alpha]: [u16; 2]| [level, level, level, alpha];
    let opaque = |[red, green, blue]: [u16; 3]| [red, green, blue, u16::MAX];
    let [red, green, blue, alpha] = match picture {
        DynamicImage::ImageLuma16(pixels) => opaque([pixels[(x, y)][0]; 3]),
        DynamicImage::ImageLumaA16(pixels) => grey(pixels[(x, y)].0),
        DynamicImage::ImageRgb16(pixels) => opaque(pixels[(x, y)].0),
        DynamicImage::ImageRgba16(pixels) => pixels[(x, y)].0,
        DynamicImage::ImageLuma8(pixels) => opaque(to_16_bits([pixels[(x, y)][0]; 3])),
        DynamicImage::ImageLumaA8(pixels) => grey(to_16_bits(pixels[(x, y)].0)),
        DynamicImage::ImageRgb8(pixels) => opaque(to_16_bits(pixels[(x, y)].0)),
        DynamicImage::ImageRgba8(pixels) => to_16_bits(pixels[(x, y)].0),
        _ => to_16_bits(picture.get_pixel(x, y).0),
    };
    (alpha > u16::MAX / 2).then_some([red, green, blue])
}

/// The live colour of a GIF that has one of the [`EARLY_PALETTES`]. `None` for any other image.
fn early_gif_ink(bytes: &[u8]) -> Option<Ink> {
    let gif = gif::Decoder::new(bytes).ok()?;
    let palette = gif.global_palette()?;
    let [.., red, green, blue] =
        EARLY_PALETTES.into_iter().find(|early| palette.starts_with(early))?;
    Some(Ink::Exactly(to_16_bits([red, green, blue])))
}

/// Whether the image is a GIF or a PNG with more than one frame.
fn has_later_frames(bytes: &[u8], format: Format) -> bool {
    match format {
        Format::Gif => gif::Decoder::new(bytes).is_ok_and(|mut gif| {
            (0..2).all(|_| gif.next_frame_info().is_ok_and(|frame| frame.is_some()))
        }),
        Format::Png => png::Decoder::new(Cursor::new(bytes)).read_info().is_ok_and(|png| {
            png.info().animation_control.is_some_and(|animation| animation.num_frames > 1)
        }),
        _ => false,
    }
}

/// Decodes the image, or its first frame, after checking its size against `limits`.
fn decode(bytes: &[u8], limits: &Limits) -> Result<DynamicImage> {
    let reader = || {
        let mut reader = ImageReader::with_format(
            Cancellable(Cursor::new(bytes), limits),
            image::guess_format(bytes).unwrap_or(ImageFormat::Png),
        );
        let mut caps = image::Limits::no_limits();
        caps.max_alloc = Some(limits.most_bytes_per_copy(2));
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
