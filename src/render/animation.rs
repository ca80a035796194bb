//! Writing a run's pictures as a looping GIF. Each frame holds only the pixels that changed since
//! the frame before, unless its palette has changed too. Nearly all the time goes on compressing
//! those, so that is done on other threads while the run goes on.

use std::io::{self, BufReader};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Frame, Repeat};
use salzweg::encoder::GifStyleEncoder;

use super::palette::{Palette, Rgb};
use super::picture::Picture;
use crate::format::Cancellable;
use crate::format::picture::KEYWORD;
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::file::{Destination, OutputFile};
use crate::support::limits::Limits;
use crate::support::workers::Backlog;

/// A frame with fewer pixels than this is compressed in about the time that waking a thread takes.
const LEAST_SHARED_PIXELS: usize = 8192;

/// A GIF that is being written, one frame at a time.
pub(crate) struct Animation {
    encoder: Encoder<OutputFile>,
    /// The GIF's global palette, which is used by every frame that has no palette of its own.
    shared_palette: Vec<Rgb>,
    /// The palette of the previous frame.
    previous_palette: Vec<Rgb>,
    /// The pixels of the previous frame in full, or none if the next frame must stand alone.
    previous: Vec<u8>,
    /// The frames that have been added, and not yet written.
    compressing: Backlog<Result<Frame<'static>>>,
    /// The number of frames added so far.
    frames: u64,
    frames_per_second: f64,
}

impl Animation {
    /// Converts a size in pixels to a GIF's 16-bit width and height, or fails if it is too large.
    pub fn check_size((width, height): (usize, usize)) -> Result<(u16, u16)> {
        u16::try_from(width).ok().zip(u16::try_from(height).ok()).ok_or_else(|| {
            let message = format!(
                "a GIF's sides stop at 65535 pixels, and this one would be {width}x{height}"
            );
            Error::too_large(message).with_remedy(Remedy::DrawLess)
        })
    }

    /// Starts a GIF whose frames are `size` pixels wide and high, and mostly have this `palette`.
    pub fn create(
        destination: &Destination,
        size: (usize, usize),
        palette: &Palette,
        frames_per_second: f64,
    ) -> Result<Self> {
        let (width, height) = Self::check_size(size)?;
        let colours = colour_table(&palette.colours);
        let mut encoder = Encoder::new(OutputFile::create(destination)?, width, height, &colours)
            .map_err(convert_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(convert_error)?;
        Ok(Self {
            encoder,
            shared_palette: palette.colours.clone(),
            previous_palette: Vec::new(),
            previous: Vec::new(),
            compressing: Backlog::new(),
            frames: 0,
            frames_per_second,
        })
    }

    /// Whether no frame has been added yet.
    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    /// Adds a comment with the first frame's legend, the text that lets torlife read the frame back
    /// as cells. Call this just before adding that frame.
    pub fn add_legend(&mut self, legend: &str) -> Result<()> {
        let comment = format!("{KEYWORD} {legend}");
        self.encoder
            .write_raw_extension(Extension::Comment.into(), &[comment.as_bytes()])
            .map_err(convert_error)
    }

    /// Appends `picture`, which must be the GIF's size, as the next frame. After a cancellation,
    /// the GIF lacks this frame and perhaps the few before it, but can still be finished.
    pub fn add(&mut self, picture: Picture, limits: &Limits) -> Result<()> {
        let frame = self.changes_in(&picture, limits)?;
        // Allow two frames in the queue for each thread, if memory permits. The first frame is
        // written at once, so that a GIF with any frame has a complete one.
        let room = limits.most_bytes_per_copy(8) as usize / picture.pixels.len();
        let waiting = if self.is_empty() { 0 } else { room.min(2 * limits.threads()) };
        let is_shared = waiting > 0 && frame.buffer.len() >= LEAST_SHARED_PIXELS;
        let highest = transparent_index(&picture.palette.colours).unwrap_or(u8::MAX);
        let own_limits = limits.clone();
        let job = move || compressed(frame, highest, &own_limits);
        self.compressing.push(if is_shared { limits.threads() } else { 1 }, job);
        self.write_all_but(waiting)?;
        (self.previous, self.previous_palette) = (picture.pixels, picture.palette.colours);
        self.frames += 1;
        Ok(())
    }

    /// The uncompressed frame that turns the previous picture into this one.
    fn changes_in(&self, picture: &Picture, limits: &Limits) -> Result<Frame<'static>> {
        let &Picture { width, height, ref pixels, .. } = picture;
        let palette = &picture.palette.colours;
        let stands_alone = self.previous.is_empty() || *palette != self.previous_palette;
        let ((columns, rows), transparent) = match stands_alone {
            true => ((0..width, 0..height), None),
            false => {
                (changed_box(&self.previous, pixels, width, height), transparent_index(palette))
            }
        };
        let mut changes = Vec::with_capacity(columns.len() * rows.len());
        for y in rows.clone() {
            limits.check_cancel()?;
            let span = y * width + columns.start..y * width + columns.end;
            let Some(unchanged) = transparent else {
                changes.extend(&pixels[span]);
                continue;
            };
            let pairs = pixels[span.clone()].iter().zip(&self.previous[span]);
            changes.extend(pairs.map(|(&new, &old)| if new == old { unchanged } else { new }));
        }
        // A delay is a whole number of hundredths of a second. Rounding each frame's start time,
        // instead of its delay, keeps the average frame rate exact.
        let time = |frame: u64| (100.0 * frame as f64 / self.frames_per_second).round();
        Ok(Frame {
            delay: (time(self.frames + 1) - time(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            transparent,
            palette: (*palette != self.shared_palette).then(|| colour_table(palette)),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: changes.into(),
            ..Frame::default()
        })
    }

    /// Writes the queued frames, except for the latest `waiting` of them. If a frame was cancelled,
    /// the later frames are dropped, since they hold only their changes from that frame.
    fn write_all_but(&mut self, waiting: usize) -> Result<()> {
        while let Some(frame) = self.compressing.pop_beyond(waiting) {
            let frame = frame.inspect_err(|_| {
                (self.compressing, self.previous) = (Backlog::new(), Vec::new());
            })?;
            self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(convert_error)?;
        }
        Ok(())
    }

    /// Ends the GIF and commits its file. If no frame was added, no file is left.
    pub fn finish(mut self) -> Result<()> {
        match self.write_all_but(0) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
            outcome if self.is_empty() => outcome,
            outcome => self.encoder.into_inner().map_err(convert_error)?.commit().and(outcome),
        }
    }
}

/// The index of a pixel that keeps its colour from the previous frame, which is one past the last of
/// `palette`. `None` if the palette takes all 256 indices.
fn transparent_index(palette: &[Rgb]) -> Option<u8> {
    palette.len().try_into().ok()
}

/// `palette` as a GIF stores it, with an entry for any [`transparent_index`].
fn colour_table(palette: &[Rgb]) -> Vec<u8> {
    let transparent = transparent_index(palette).map(|_| &palette[0]);
    palette.iter().chain(transparent).flatten().copied().collect()
}

/// Compresses the pixels of a frame, none of which is above `highest`, as a GIF stores them.
///
/// With so few colours, salzweg gives the same bytes as the gif crate's LZW in 40% of the time.
fn compressed(frame: Frame<'static>, highest: u8, limits: &Limits) -> Result<Frame<'static>> {
    let bits = (highest.ilog2() as u8 + 1).max(2);
    let (pixels, mut bytes) = (BufReader::new(Cancellable(&frame.buffer[..], limits)), vec![bits]);
    let outcome = GifStyleEncoder::encode(pixels, &mut bytes, bits);
    limits.check_cancel().and(outcome.map_err(|error| io::Error::other(error).into()))?;
    Ok(Frame { buffer: bytes.into(), ..frame })
}

/// The columns and rows of the smallest rectangle that holds every pixel in which `old` and `new`
/// differ. If none differs, it is the top-left pixel, because a frame cannot be empty.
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

/// Converts the gif crate's error, keeping an I/O error such as a closed pipe recognisable.
fn convert_error(error: EncodingError) -> Error {
    match error {
        EncodingError::Io(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}
