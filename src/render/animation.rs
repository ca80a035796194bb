//! A looping GIF with one palette, in which each frame holds only what changed.

use std::io;
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Frame, Repeat};

use super::picture::Picture;
use crate::error::{Error, Remedy, Result};
use crate::file::{Destination, OutputFile};
use crate::format::picture::KEYWORD;

pub(crate) struct Animation {
    encoder: Encoder<OutputFile>,
    /// The index after the palette's last, which stands for "as before".
    unchanged: u8,
    shown: Vec<u8>,
    delta: Vec<u8>,
    frames: u64,
    frames_per_second: f64,
}

impl Animation {
    pub fn check_size((width, height): (usize, usize)) -> Result<(u16, u16)> {
        u16::try_from(width).ok().zip(u16::try_from(height).ok()).ok_or_else(|| {
            let message = format!(
                "a GIF's sides stop at 65535 pixels, and this one would be {width}x{height}"
            );
            Error::too_large(message).with_remedy(Remedy::DrawLess)
        })
    }

    pub fn create(
        destination: &Destination,
        size: (usize, usize),
        palette: &[[u8; 3]],
        frames_per_second: f64,
    ) -> Result<Self> {
        let (width, height) = Self::check_size(size)?;
        let colours = [palette.as_flattened(), &palette[0]].concat();
        let mut encoder = Encoder::new(OutputFile::create(destination)?, width, height, &colours)
            .map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        Ok(Self {
            encoder,
            unchanged: palette.len() as u8,
            shown: Vec::new(),
            delta: Vec::new(),
            frames: 0,
            frames_per_second,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    /// Adds the legend of the first frame, which must come next.
    pub fn add_legend(&mut self, legend: &str) -> Result<()> {
        let comment = format!("{KEYWORD} {legend}");
        self.encoder
            .write_raw_extension(Extension::Comment.into(), &[comment.as_bytes()])
            .map_err(failure)
    }

    pub fn add(&mut self, picture: Picture) -> Result<()> {
        let Picture { width, height, pixels, .. } = picture;
        self.shown.resize(pixels.len(), self.unchanged);
        let (columns, rows) = changed_box(&self.shown, &pixels, width, height);
        let unchanged = self.unchanged;
        self.delta.clear();
        for y in rows.clone() {
            let span = y * width + columns.start..y * width + columns.end;
            let pairs = pixels[span.clone()].iter().zip(&self.shown[span]);
            self.delta.extend(pairs.map(|(&new, &old)| if new == old { unchanged } else { new }));
        }
        // This is the gif crate's own encoder, which would first search the pixels for the highest.
        let bits = (self.unchanged.ilog2() as u8 + 1).max(2);
        let mut compressed = vec![bits];
        let mut lzw = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, bits);
        lzw.into_vec(&mut compressed).encode_all(&self.delta).status.map_err(io::Error::other)?;
        // Delays are whole hundredths of a second, so they alternate to keep the average true.
        let time = |frame: u64| (100.0 * frame as f64 / self.frames_per_second).round();
        let frame = Frame {
            delay: (time(self.frames + 1) - time(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: (self.frames > 0).then_some(self.unchanged),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: compressed.into(),
            ..Frame::default()
        };
        (self.shown, self.frames) = (pixels, self.frames + 1);
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(failure)
    }

    /// An animation with no frame leaves no file.
    pub fn finish(self) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        self.encoder.into_inner().map_err(failure)?.commit()
    }
}

/// The columns and rows that hold every difference, or one pixel if there is none.
fn changed_box(
    old: &[u8],
    new: &[u8],
    width: usize,
    height: usize,
) -> (Range<usize>, Range<usize>) {
    let (mut left, mut right, mut top, mut bottom) = (width, 0, height, 0);
    for (y, (old, new)) in old.chunks_exact(width).zip(new.chunks_exact(width)).enumerate() {
        if old != new {
            left = (0..left).find(|&x| old[x] != new[x]).unwrap_or(left);
            right = (right..width).rfind(|&x| old[x] != new[x]).map_or(right, |x| x + 1);
            (top, bottom) = (top.min(y), y + 1);
        }
    }
    if bottom == 0 { (0..1, 0..1) } else { (left..right, top..bottom) }
}

fn failure(error: EncodingError) -> Error {
    match error {
        EncodingError::Io(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}
