//! A picture as an indexed PNG, with the legend that lets it be read back as cells.

use std::io::{self, Write};

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, Filter};

use super::camera::Camera;
use super::picture::Picture;
use super::style::{Style, View};
use crate::error::{Error, Result};
use crate::format::picture::KEYWORD;
use crate::limits::Limits;
use crate::model::geometry::Rect;
use crate::model::pattern::{LiveCells, Pattern};

/// Grey for the cells of both, and two of Okabe and Ito's colours, which the colour-blind tell
/// apart.
const DIFFERENCE_COLOURS: [[u8; 3]; 3] = [[150, 150, 150], [230, 120, 0], [0, 114, 178]];

/// Draws the cells of both of two patterns, of the first alone and of the second alone. The picture
/// is of no one pattern, so it has no legend.
pub(crate) fn write_difference(
    differing: &Pattern,
    kinds: &[LiveCells; 3],
    style: &Style,
    limits: &Limits,
    output: impl Write,
) -> Result<()> {
    let bounds = kinds.iter().filter_map(LiveCells::bounds).reduce(Rect::union);
    let mut palette = style.palette(false);
    let layers = kinds.iter().zip(palette.len() as u8..);
    let style = if matches!(style.view, View::Fit | View::Follow) {
        &style.clone().view(View::Action)
    } else {
        style
    };
    let picture =
        Camera::new(style, differing, bounds, limits)?.shoot_layers(differing, layers, limits)?;
    palette.extend(DIFFERENCE_COLOURS);
    encode(&picture, &palette, None, output)
}

pub(crate) fn write(
    picture: &Picture,
    style: &Style,
    pattern: &Pattern,
    output: impl Write,
) -> Result<()> {
    let palette = style.palette(picture.viewport.is_zoomed_out());
    encode(picture, &palette, Some(picture.legend(style).text(pattern)?), output)
}

fn encode(
    picture: &Picture,
    palette: &[[u8; 3]],
    legend: Option<String>,
    output: impl Write,
) -> Result<()> {
    let (depth, packed) = match palette.len() {
        ..=2 => (BitDepth::One, pack::<8>(picture)),
        3..=4 => (BitDepth::Two, pack::<4>(picture)),
        5..=16 => (BitDepth::Four, pack::<2>(picture)),
        _ => (BitDepth::Eight, pack::<1>(picture)),
    };
    let mut encoder = Encoder::new(output, picture.width as u32, picture.height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(depth);
    encoder.set_palette(palette.as_flattened());
    encoder.set_compression(Compression::Balanced);
    encoder.set_filter(Filter::NoFilter);
    legend
        .map_or(Ok(()), |legend| encoder.add_itxt_chunk(KEYWORD.into(), legend))
        .map_err(failure)?;
    finish(encoder, &packed)
}

pub(super) fn finish(encoder: Encoder<'_, impl Write>, data: &[u8]) -> Result<()> {
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(data).map_err(failure)?;
    writer.finish().map_err(failure)
}

fn failure(error: EncodingError) -> Error {
    match error {
        EncodingError::IoError(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}

/// The rows with `N` pixels in each byte, the first in the highest bits.
fn pack<const N: usize>(picture: &Picture) -> Vec<u8> {
    let byte = |pixels: &[u8]| {
        pixels.iter().zip((0..N).rev()).fold(0, |byte, (pixel, at)| byte | pixel << (at * 8 / N))
    };
    let mut packed = Vec::with_capacity(picture.width.div_ceil(N) * picture.height);
    for row in picture.pixels.chunks_exact(picture.width) {
        let (whole, rest) = row.as_chunks::<N>();
        packed.extend(whole.iter().map(|pixels| byte(pixels)));
        packed.extend((!rest.is_empty()).then(|| byte(rest)));
    }
    packed
}
