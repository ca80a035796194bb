//! The first step of reading: undoing gzip compression, and looking at how the input starts.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// The signature that gzip data starts with.
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// The most layers of gzip that are undone. A download may be compressed twice, but there must be a
/// limit, because a gzip file can be crafted to decompress to itself.
const MOST_GZIP_LAYERS: usize = 3;

/// How many bytes are read ahead to choose a reader: enough for a few rows of a wide matrix of
/// floats.
pub(super) const HEAD: usize = 1 << 20;

/// How many bytes are read between two checks for a cancellation.
const PIECE: u64 = 1 << 23;

/// A decompressed input whose first bytes can be inspected before the rest is read.
pub(crate) struct Stream<'a> {
    /// The first [`HEAD`] bytes, or the whole input if it is shorter.
    pub head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    /// The length of the whole stream in bytes, if known.
    size: Option<u64>,
    /// What to call the stream in an error about memory.
    what: &'static str,
}

impl<'a> Stream<'a> {
    /// Starts reading `input`, decompressing it if it is gzipped. `size` is the length of `input`
    /// in bytes, if known.
    pub fn open(input: impl Read + 'a, size: Option<u64>) -> Result<Self> {
        let mut stream = Self::new(input, size, "the input")?;
        for _ in 0..MOST_GZIP_LAYERS {
            if stream.head.starts_with(&GZIP) {
                let inflated = Decompressor(MultiGzDecoder::new(stream.into_reader()), "gzip");
                stream = Self::new(inflated, None, "the inflated input")?;
            }
        }
        Ok(stream)
    }

    fn new(mut input: impl Read + 'a, size: Option<u64>, what: &'static str) -> Result<Self> {
        let mut head = Vec::with_capacity(size.unwrap_or(0).min(HEAD as u64) as usize);
        input.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
        // Never read again after the end of input: a terminal would wait for a second Ctrl-D.
        let rest: Box<dyn Read> =
            if head.len() < HEAD { Box::new(io::empty()) } else { Box::new(input) };
        Ok(Self { head, rest, size, what })
    }

    /// A reader of the whole stream, `head` included.
    pub fn into_reader(self) -> impl BufRead + 'a {
        Cursor::new(self.head).chain(BufReader::with_capacity(1 << 16, self.rest))
    }

    /// Reads the whole stream into memory. Fails as soon as it outgrows the memory limit.
    pub fn into_bytes(self, limits: &Limits) -> Result<Vec<u8>> {
        let Self { head: mut bytes, mut rest, size, what } = self;
        let size = size.unwrap_or(0);
        limits.check_memory(what, size.max(bytes.len() as u64).into())?;
        let mut wanted = size.saturating_sub(bytes.len() as u64) + 1;
        loop {
            wanted = wanted.min((limits.spare_memory() - bytes.len() as u64).saturating_add(1));
            let room = usize::try_from(wanted).ok().map(|wanted| bytes.try_reserve_exact(wanted));
            room.and_then(Result::ok).ok_or_else(|| limits.out_of_memory(what))?;
            let mut part = rest.by_ref().take(wanted);
            while part.by_ref().take(PIECE).read_to_end(&mut bytes)? as u64 == PIECE {
                limits.check_cancel()?;
            }
            limits.check_memory(what, bytes.len() as u128)?;
            limits.check_cancel()?;
            if part.limit() > 0 {
                bytes.shrink_to_fit();
                return Ok(bytes);
            }
            wanted = (bytes.len() as u64).min(64 << 20);
        }
    }
}

/// Wraps a decompressing reader, with the name of its format, so that its failures are reported as
/// damaged input rather than as I/O errors.
pub(super) struct Decompressor<R>(pub R, pub &'static str);

impl<R: Read> Read for Decompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let message = format!("the {} data is damaged or truncated ({error})", self.1);
            io::Error::other(Error::input(message).caused_by(error))
        })
    }
}
