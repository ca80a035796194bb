//! Encoding a picture as an indexed-colour PNG.
//!
//! A picture of a pattern carries a *legend*: a text chunk with its position, its scale and the
//! pattern's metadata, which lets torlife read the PNG back as cells.

use std::io::{self, Write};

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError, Filter};

use super::picture::Picture;
use crate::format::picture::KEYWORD;
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// The function [`pack`] for one bit depth.
type PackRow = fn(&[u8], &mut Vec<u8>);

/// Writes `picture`, which was drawn from `pattern`, as a PNG with a legend.
pub(crate) fn write(
    picture: &Picture,
    pattern: &Pattern,
    limits: &Limits,
    output: impl Write,
) -> Result<()> {
    encode(picture, Some(picture.legend().text(pattern)?), limits, output)
}

/// Writes `picture` as a PNG with the fewest bits for each pixel that its palette allows.
pub(super) fn encode(
    picture: &Picture,
    legend: Option<String>,
    limits: &Limits,
    mut output: impl Write,
) -> Result<()> {
    let palette = &picture.palette.colours;
    let (depth, pack): (_, PackRow) = match palette.len() {
        ..=2 => (BitDepth::One, pack::<8>),
        3..=4 => (BitDepth::Two, pack::<4>),
        5..=16 => (BitDepth::Four, pack::<2>),
        _ => (BitDepth::Eight, pack::<1>),
    };
    // The file is made in memory, because the png crate's stream hides the kind of an I/O error,
    // and a closed pipe must stay recognisable.
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, picture.width as u32, picture.height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(depth);
    encoder.set_palette(palette.as_flattened());
    encoder.set_compression(Compression::Balanced);
    encoder.set_filter(Filter::NoFilter);
    legend
        .map_or(Ok(()), |legend| encoder.add_itxt_chunk(KEYWORD.into(), legend))
        .map_err(convert_error)?;
    let mut writer = encoder.write_header().map_err(convert_error)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(convert_error)?;
    let mut packed = Vec::new();
    for row in picture.pixels.chunks_exact(picture.width) {
        limits.check_cancel()?;
        pack(row, &mut packed);
        stream.write_all(&packed)?;
    }
    stream.finish().map_err(convert_error)?;
    writer.finish().map_err(convert_error)?;
    Ok(output.write_all(&file)?)
}

/// Writes the PNG's header, `data` as its rows of pixels, and its end.
#[cfg(feature = "plot")]
pub(super) fn finish(encoder: Encoder<'_, impl Write>, data: &[u8]) -> Result<()> {
    let mut writer = encoder.write_header().map_err(convert_error)?;
    writer.write_image_data(data).map_err(convert_error)?;
    writer.finish().map_err(convert_error)
}

/// Converts the png crate's error, keeping an I/O error such as a closed pipe recognisable.
fn convert_error(error: EncodingError) -> Error {
    match error {
        EncodingError::IoError(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}

/// Replaces `packed` by `row` with `N` pixels in each byte, the leftmost in the highest bits.
fn pack<const N: usize>(row: &[u8], packed: &mut Vec<u8>) {
    let byte = |pixels: &[u8]| {
        pixels.iter().zip((0..N).rev()).fold(0, |byte, (pixel, at)| byte | pixel << (at * 8 / N))
    };
    let (whole, rest) = row.as_chunks::<N>();
    packed.clear();
    packed.extend(whole.iter().map(|pixels| byte(pixels)));
    packed.extend((!rest.is_empty()).then(|| byte(rest)));
}
