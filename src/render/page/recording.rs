//! The frames of a page, stored as compressed differences.
//!
//! A frame is a byte for each square, which is an index into a palette. Each is stored as the squares in which
//! it differs from the one before, and the first as those in which it differs from all zeros. A difference is
//! an exclusive or, so the player can apply it in either direction.
//!
//! | Part of a frame | Bytes |
//! |---|---|
//! | Each changed square | Twice its distance from the last one, plus 1 if a byte with the difference follows. Otherwise the difference is 1. The number is in LEB128, and the first distance is from -1. |
//! | The end of the squares | 0 |
//! | The population | Its decimal digits, and a line feed |
//!
//! All the frames together are one zlib stream, which every browser can undo.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;

/// The most frames in a page, and the most bytes of their differences. A phone's browser can hold that much.
const MOST_FRAMES: u64 = 1_000_000;
const MOST_BYTES: u64 = 128 << 20;

/// The frames so far.
pub(crate) struct Recording {
    latest: Vec<u8>,
    stream: ZlibEncoder<Vec<u8>>,
    pub frames: u64,
    bytes: u64,
}

impl Recording {
    pub fn new() -> Self {
        Self {
            latest: Vec::new(),
            stream: ZlibEncoder::new(Vec::new(), Compression::new(4)),
            frames: 0,
            bytes: 0,
        }
    }

    /// Fails if a page cannot have this many `frames`. Otherwise it returns whether they are sure to fit,
    /// whatever their `squares` show.
    pub fn is_sure_to_hold(frames: u64, squares: usize) -> Result<bool> {
        if frames > MOST_FRAMES {
            return Err(too_large(format!(
                "a page holds at most {MOST_FRAMES} frames, and this one would have {frames}"
            )));
        }
        Ok(frames * (2 * squares as u64 + 48) <= MOST_BYTES)
    }

    /// Adds a frame with these `squares`, of a pattern with this `population`.
    pub fn add(&mut self, squares: &[u8], population: u128, limits: &Limits) -> Result<()> {
        let difference = self.difference(squares, population)?;
        // The page is made from the stream, with copies in base 64.
        limits.check_copies(
            "the page",
            (self.stream.get_ref().len() + difference.len()) as u128,
            6,
        )?;
        self.frames += 1;
        Ok(self.stream.write_all(&difference)?)
    }

    /// The stored form of the next frame. It is an error if a browser could not hold that too.
    pub fn difference(&mut self, squares: &[u8], population: u128) -> Result<Vec<u8>> {
        self.latest.resize(squares.len(), 0);
        let (mut bytes, mut next) = (Vec::new(), 0);
        for (number, (now, before)) in
            squares.chunks(32).zip(self.latest.chunks_mut(32)).enumerate()
        {
            if now == before {
                continue;
            }
            for (at, (now, before)) in (32 * number..).zip(now.iter().zip(&*before)) {
                let change @ 1.. = now ^ before else { continue };
                let mut number = 2 * (at + 1 - next) + usize::from(change != 1);
                while number >= 0x80 {
                    bytes.push(number as u8 | 0x80);
                    number >>= 7;
                }
                bytes.push(number as u8);
                bytes.extend((change != 1).then_some(change));
                next = at + 1;
            }
            before.copy_from_slice(now);
        }
        writeln!(bytes, "\0{population}")?;
        self.bytes += bytes.len() as u64;
        match self.bytes > MOST_BYTES {
            true => Err(too_large(format!(
                "the frames would take over {} MiB, which is too much for a browser",
                MOST_BYTES >> 20
            ))),
            false => Ok(bytes),
        }
    }

    /// The zlib stream of all the frames.
    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.stream.finish()?)
    }
}

fn too_large(message: String) -> Error {
    Error::too_large(message).with_remedy(Remedy::SampleLess)
}
