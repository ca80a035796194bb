//! From what is stored to bytes and text: gzip, and character encodings.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::MultiGzDecoder;

use super::foreign;
use crate::error::{Error, Result};
use crate::limits::Limits;

const GZIP: [u8; 2] = [0x1f, 0x8b];

/// A download may be compressed again on the way, but a file can be made to inflate to itself.
const MOST_GZIP_LAYERS: usize = 3;

/// What is looked at before the rest is read: a few rows of a wide matrix of floats.
pub(super) const HEAD: usize = 1 << 20;

/// An input, inflated, of which the start can be seen.
pub(super) struct Stream<'a> {
    pub head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    /// The length of the whole, or 0 if that is not known.
    size: u64,
    what: &'static str,
}

impl<'a> Stream<'a> {
    pub fn open(input: impl Read + 'a, size: u64) -> Result<Self> {
        let mut stream = Self::new(input, size, "the input")?;
        for _ in 0..MOST_GZIP_LAYERS {
            if stream.head.starts_with(&GZIP) {
                let inflated = Unpacking(MultiGzDecoder::new(stream.into_reader()), "gzip");
                stream = Self::new(inflated, 0, "the inflated input")?;
            }
        }
        Ok(stream)
    }

    fn new(mut input: impl Read + 'a, size: u64, what: &'static str) -> Result<Self> {
        let mut head = Vec::with_capacity(size.min(HEAD as u64) as usize);
        input.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
        // A terminal would wait for a second end of input.
        let rest: Box<dyn Read> =
            if head.len() < HEAD { Box::new(io::empty()) } else { Box::new(input) };
        Ok(Self { head, rest, size, what })
    }

    pub fn into_reader(self) -> impl BufRead + 'a {
        Cursor::new(self.head).chain(BufReader::with_capacity(1 << 16, self.rest))
    }

    pub fn into_bytes(self, limits: &Limits) -> Result<Vec<u8>> {
        let Self { head: mut bytes, mut rest, size, what } = self;
        limits.check_memory(what, size.max(bytes.len() as u64).into())?;
        let mut wanted = size.saturating_sub(bytes.len() as u64) + 1;
        loop {
            wanted = wanted.min((limits.spare_memory() - bytes.len() as u64).saturating_add(1));
            let room = usize::try_from(wanted).ok().map(|wanted| bytes.try_reserve_exact(wanted));
            room.and_then(Result::ok).ok_or_else(|| limits.out_of_memory(what))?;
            let got = rest.by_ref().take(wanted).read_to_end(&mut bytes)? as u64;
            limits.check_memory(what, bytes.len() as u128)?;
            limits.check_cancel()?;
            if got < wanted {
                bytes.shrink_to_fit();
                return Ok(bytes);
            }
            wanted = (bytes.len() as u64).min(64 << 20);
        }
    }
}

/// A decompressor and its format's name. Its failures are faults of the input, not of a device.
pub(super) struct Unpacking<R>(pub R, pub &'static str);

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let message = format!("the {} data is damaged or truncated ({error})", self.1);
            io::Error::other(Error::input(message).caused_by(error))
        })
    }
}

/// The text of some bytes in any encoding, and the limits that are left beside it.
pub(super) fn decode(bytes: &[u8], limits: Limits) -> Result<(Cow<'_, str>, Limits)> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Megabytes of cells say nothing of the comments' encoding, and would be slow to weigh.
    for chunk in bytes.chunks(1 << 12).filter(|chunk| !chunk.is_ascii()) {
        detector.feed(chunk, false);
    }
    detector.feed(&[], true);
    // A Western domain makes Windows-1252 the guess where a byte or two are all the evidence.
    let encoding = detector.guess(Some(b"edu"), Utf8Detection::Allow);
    // Decoding makes room for the worst: three bytes of UTF-8 for each.
    let room = if std::str::from_utf8(bytes).is_ok() { 0 } else { 3 * bytes.len() as u128 };
    limits.check_memory("the decoded input", room)?;
    let (text, ..) = encoding.decode(bytes);
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return Err(foreign::binary(bytes));
    }
    Ok((text, limits.less(room)))
}
