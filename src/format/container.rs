//! From what is stored to text: gzip, and character encodings.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;

const GZIP: [u8; 2] = [0x1f, 0x8b];

/// A download may be compressed again on the way, but a file can be made to inflate to itself.
const MOST_GZIP_LAYERS: usize = 3;

/// All of `input`, inflated. `size` is its length if that is known.
pub(super) fn read(input: impl Read, size: u64, limits: &Limits) -> Result<Vec<u8>> {
    let mut bytes = read_within(input, size, "the input", limits)?;
    for _ in 0..MOST_GZIP_LAYERS {
        if !bytes.starts_with(&GZIP) {
            break;
        }
        let beside = limits.less(bytes.len() as u128);
        let inflated =
            read_within(MultiGzDecoder::new(&bytes[..]), 0, "the inflated input", &beside);
        bytes = inflated.map_err(|error| match error.kind() {
            ErrorKind::Io => {
                Error::input(format!("the gzip data is damaged or truncated ({error})"))
                    .caused_by(error)
            }
            _ => error,
        })?;
    }
    Ok(bytes)
}

fn read_within(mut input: impl Read, size: u64, what: &str, limits: &Limits) -> Result<Vec<u8>> {
    limits.check_memory(what, size.into())?;
    let mut bytes = Vec::new();
    let mut wanted = size.max(1 << 12) + 1;
    loop {
        wanted = wanted.min((limits.spare_memory() - bytes.len() as u64).saturating_add(1));
        let room =
            usize::try_from(wanted).ok().and_then(|wanted| bytes.try_reserve_exact(wanted).ok());
        room.ok_or_else(|| limits.out_of_memory(what))?;
        let got = input.by_ref().take(wanted).read_to_end(&mut bytes)? as u64;
        limits.check_memory(what, bytes.len() as u128)?;
        limits.check_cancel()?;
        if got < wanted {
            bytes.shrink_to_fit();
            return Ok(bytes);
        }
        wanted = (bytes.len() as u64).min(64 << 20);
    }
}

/// The text of some bytes in any encoding, and the limits that are left beside it.
pub(super) fn decode(bytes: &[u8], limits: Limits) -> Result<(Cow<'_, str>, Limits)> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(Error::input("this is a zip archive, not a pattern; unpack it first"));
    }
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
        return Err(Error::input("this is a binary file, not a pattern"));
    }
    Ok((text, limits.less(room)))
}
