//! Turning bytes into text, a stretch at a time, so that an input of any length can stream.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::foreign;
use super::stream::Stream;
use super::text::Text;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The most bytes that are read at a time.
const STRETCH: usize = 1 << 16;

/// Decodes `bytes` from whichever encoding the library finds them to be in.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode_without_bom_handling(bytes).0
}

/// The text of an input, as far as it has been read. Offsets count from the start of the input.
pub(super) struct TextStream<'a> {
    /// The text from the offset `base` on.
    text: String,
    base: usize,
    /// The rest of the input, or `None` at its end.
    input: Option<Box<dyn Read + 'a>>,
    /// Bytes that have been read but not decoded, because their line is not yet complete.
    bytes: Vec<u8>,
    pub limits: Limits,
}

impl<'a> TextStream<'a> {
    pub fn new(input: impl Read + 'a, limits: &Limits) -> Self {
        // Lines cannot be found in the bytes of UTF-16, so this turns that into UTF-8.
        let input =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self { input: Some(Box::new(input)), ..Self::of(String::new(), limits) }
    }

    /// A stream whose whole `text` is known already.
    pub fn of(text: String, limits: &Limits) -> Self {
        Self { text, base: 0, input: None, bytes: Vec::new(), limits: limits.clone() }
    }

    /// What has been read from the offset `start` on.
    pub fn from(&self, start: usize) -> &str {
        &self.text[start - self.base..]
    }

    pub fn get(&self, range: Range<usize>) -> &str {
        &self.from(range.start)[..range.len()]
    }

    /// The offset at which `piece`, a slice of this text, starts.
    pub fn offset(&self, piece: &str) -> usize {
        self.base + nom::Offset::offset(&*self.text, piece)
    }

    /// Reads on until the text reaches the offset `end`, or the input ends.
    pub fn fill_to(&mut self, end: usize) -> Result<()> {
        while self.base + self.text.len() < end && self.input.is_some() {
            self.read_more()?;
        }
        Ok(())
    }

    /// Reads until the line at the offset `start` is complete, including its line ending, which may
    /// have up to three characters.
    #[inline]
    pub fn finish_line(&mut self, mut start: usize) -> Result<()> {
        while self.input.is_some() {
            let rest = &self.text.as_bytes()[start - self.base..];
            match memchr::memchr2(b'\n', b'\r', rest) {
                Some(end) if rest[end] == b'\n' || end + 2 < rest.len() => break,
                end => start += end.unwrap_or(rest.len()),
            }
            self.read_more()?;
        }
        Ok(())
    }

    /// Adds the next stretch of the input to the text. A NUL byte is refused as binary data.
    fn read_more(&mut self) -> Result<()> {
        let Some(input) = &mut self.input else { return Ok(()) };
        self.limits.check_cancel()?;
        let wanted = STRETCH - self.bytes.len();
        if input.take(wanted as u64).read_to_end(&mut self.bytes)? < wanted {
            self.input = None;
        }
        if memchr::memchr(0, &self.bytes).is_some() {
            return Err(foreign::binary_file_error(&self.bytes));
        }
        // A long line is cut after an ASCII byte, so that no character of UTF-8 is cut in two.
        let last = memchr::memrchr(b'\n', &self.bytes)
            .or_else(|| self.bytes.iter().rposition(u8::is_ascii));
        let end = last.filter(|_| self.input.is_some()).map_or(self.bytes.len(), |last| last + 1);
        for bytes in split_before_comments(&self.bytes[..end]) {
            let text = decode(bytes);
            let length = self.text.len() + text.len();
            self.limits.check_memory("the input", length as u128)?;
            if length > self.text.capacity() {
                // Doubling would take up to twice the memory that was just checked.
                let room = self.text.try_reserve_exact(end.max(text.len()) + length / 16);
                room.map_err(|_| self.limits.out_of_memory("the input"))?;
            }
            self.text += &text;
        }
        self.bytes.drain(..end);
        Ok(())
    }

    /// Returns the text in `range`. No text before the end of `range` may be used afterwards, since
    /// it may have been freed. A long text is moved out instead of copied.
    pub fn take(&mut self, range: Range<usize>) -> String {
        let (start, end) = (range.start - self.base, range.end - self.base);
        if end < STRETCH.min(self.text.len()).max(self.text.len() / 2) {
            return self.text[start..end].to_owned();
        }
        let rest = self.text.split_off(end);
        let mut taken = std::mem::replace(&mut self.text, rest);
        self.base = range.end;
        taken.drain(..start);
        taken.shrink_to_fit();
        taken
    }

    /// The whole text, in pieces of whole lines.
    pub fn pieces(mut self) -> impl Iterator<Item = Result<String>> + use<'a> {
        let mut start = 0;
        let mut next = move || {
            self.fill_to(start + STRETCH)?;
            let known = self.from(start);
            let middle = (known.len() / 2..known.len()).find(|&at| known.is_char_boundary(at));
            let middle = start + middle.unwrap_or(0);
            self.finish_line(middle)?;
            let mut rest = Text::new(self.from(middle));
            rest.next();
            let range = start..self.offset(rest.rest);
            start = range.end;
            Ok((!range.is_empty()).then(|| self.take(range)))
        };
        std::iter::from_fn(move || next().transpose())
    }

    /// Reads the whole input, and returns its text.
    pub fn into_string(mut self) -> Result<String> {
        self.fill_to(usize::MAX).map(|()| self.text)
    }
}

/// Cuts `bytes` wherever comments start after other lines. A collection is often made by joining
/// files, so each of its patterns is decoded by itself.
fn split_before_comments(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let follows_other_line = |&start: &usize| {
            let Some(above) = bytes[..start].strip_suffix(b"\n") else { return false };
            !b"#!".contains(&bytes[memchr::memrchr(b'\n', above).map_or(0, |end| end + 1)])
        };
        let end = memchr::memchr2_iter(b'#', b'!', bytes).find(follows_other_line);
        bytes.split_off(..end.unwrap_or(bytes.len())).filter(|piece| !piece.is_empty())
    })
}

/// The lines of a text file that is no pattern, such as a list of pieces. It is decompressed and
/// decoded as a pattern file is.
#[doc(hidden)]
pub fn read_lines<'a, R: Read + 'a>(
    input: R,
    limits: &Limits,
) -> Result<impl Iterator<Item = Result<String>> + use<'a, R>> {
    let text = TextStream::new(Stream::open(input, None)?.into_reader(), limits);
    Ok(text.pieces().flat_map(|piece| match piece {
        Ok(lines) => Vec::from_iter(Text::new(&lines).map(|line| Ok(line.text.to_owned()))),
        Err(error) => vec![Err(error)],
    }))
}
