//! Splitting text into lines for the text formats, and small parsers that they share. Pasted text
//! is tolerated: any line ending, `>` quoting from email, and invisible characters.
//!
//! Nothing is copied or rewritten. Every piece is a slice of the whole text, so the line and column
//! of an error can be worked out from the slice's address.

use std::fmt::Display;

use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::i128;
use nom::sequence::separated_pair;
use nom::{IResult, Offset, Parser};

use crate::support::error::{Error, Position};
use crate::support::limits::Limits;

/// Whether a character is white space, or one of the invisible characters that web pages and old
/// editors leave: Ctrl-Z, a zero-width space, a word joiner or a byte order mark.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{1a}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Parses zero or more characters that satisfy [`is_space`].
pub(super) fn spaces(input: &str) -> IResult<&str, &str> {
    take_while(is_space).parse(input)
}

/// Parses two integers separated by white space or commas.
pub(super) fn coordinates(input: &str) -> IResult<&str, (i128, i128)> {
    // Clamp, so that later arithmetic cannot overflow. A cell this far out is refused anyway.
    let number = || i128.map(|number: i128| number.clamp(-1 << 100, 1 << 100));
    separated_pair(number(), take_while1(|symbol| is_space(symbol) || symbol == ','), number())
        .parse(input)
}

/// The pair of coordinates in `text`, or `None` if `text` is anything other than one pair.
pub(super) fn only_coordinates(text: &str) -> Option<(i128, i128)> {
    coordinates(text.trim_matches(is_space))
        .ok()
        .filter(|(rest, _)| rest.is_empty())
        .map(|(_, pair)| pair)
}

/// The rest of `text` after `prefix`, ignoring ASCII case. `None` if `text` does not start with
/// `prefix`.
pub(super) fn after<'a>(prefix: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A line of text, without its `>` quoting marks, its indentation and its trailing space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// The width of the indentation, in characters.
    pub indent: usize,
}

impl Line<'_> {
    /// Whether the line starts with `#` or `!`.
    pub fn is_comment(&self) -> bool {
        self.text.starts_with(['#', '!'])
    }

    /// Whether the line is neither empty nor a comment.
    pub fn is_data(&self) -> bool {
        !self.text.is_empty() && !self.is_comment()
    }
}

/// A part of the input text. It iterates over its lines, and is `Copy`, so a copy can look ahead.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'a> {
    /// The text that this is a part of, kept to work out the positions of errors.
    whole: &'a str,
    /// The number of input lines before `whole`, when the input is read in pieces.
    earlier_lines: usize,
    /// The part of `whole` that has not been iterated over yet.
    pub rest: &'a str,
    /// The limits whose cancel flag ends the iteration early, if any.
    limits: Option<&'a Limits>,
}

impl<'a> Text<'a> {
    pub fn new(whole: &'a str) -> Self {
        Self::after_lines(0, whole)
    }

    /// A piece of an input, of which `earlier_lines` lines came before `whole`.
    pub fn after_lines(earlier_lines: usize, whole: &'a str) -> Self {
        Self { whole, earlier_lines, rest: whole, limits: None }
    }

    /// This text, which has no more lines once `limits` are cancelled. That ends every loop over
    /// it, so the caller must check for a cancellation before it trusts what was read.
    pub fn cancelled_by(self, limits: &'a Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Whether loops over the text are to end early. See [`Self::cancelled_by`].
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.limits.is_some_and(Limits::is_cancelled)
    }

    /// The number of tabs just before `piece`, which must be a slice of the whole text.
    pub fn tabs_before(&self, piece: &str) -> usize {
        self.whole[..self.whole.offset(piece)]
            .bytes()
            .rev()
            .take_while(|&byte| byte == b'\t')
            .count()
    }

    /// The first line that is neither empty nor a comment.
    pub fn first_data(mut self) -> Option<&'a str> {
        self.find(Line::is_data).map(|line| line.text)
    }

    /// The lines that start with `prefix`. A substring search finds them, which is faster than
    /// iterating over every line.
    pub fn lines_starting_with(self, prefix: &str) -> impl Iterator<Item = &'a str> {
        let places = memchr::memmem::find_iter(self.rest.as_bytes(), prefix.as_bytes());
        places.filter_map(move |at| {
            let before = self.rest[..at].trim_end_matches([' ', '\t', '>', '\u{feff}']);
            let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
            starts_line.then(|| Self::new(&self.rest[at..]).next().map(|line| line.text))?
        })
    }

    /// The remaining text from the start of `piece` on. `piece` must be a slice of `rest`.
    pub fn starting_at(self, piece: &'a str) -> Self {
        Self { rest: &self.rest[self.rest.offset(piece)..], ..self }
    }

    /// The remaining text before the start of `piece`. `piece` must be a slice of `rest`.
    pub fn up_to(self, piece: &'a str) -> Self {
        Self { rest: &self.rest[..self.rest.offset(piece)], ..self }
    }

    /// An input error with the message `cause`, positioned at the start of `piece`, which must be a
    /// slice of the whole text.
    pub fn fault(&self, piece: &str, cause: impl Display) -> Error {
        self.locate(piece, Error::input(cause))
    }

    /// An input error saying that `expected` should have come at the start of `piece`.
    pub fn unexpected(&self, piece: &str, expected: &str) -> Error {
        match piece.chars().next() {
            Some(found) => self.fault(piece, format!("unexpected {found:?}; expected {expected}")),
            None => self.fault(piece, format!("the line ends early; expected {expected}")),
        }
    }

    /// Adds to `error` the line and column at which `piece`, a slice of the whole text, starts.
    pub fn locate(&self, piece: &str, error: Error) -> Error {
        let Position { line, column } = Position::of(piece, self.whole);
        error.at(Position { line: self.earlier_lines + line, column })
    }
}

impl<'a> Iterator for Text<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() || self.is_cancelled() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (mut line, ending) = self.rest.split_at(end);
        // Most lines need no trimming.
        let is_trimmed =
            |first: &u8, last: &u8| first.is_ascii_graphic() && last.is_ascii_graphic();
        if let ([first, .., last], Some(rest)) = (line.as_bytes(), ending.strip_prefix('\n'))
            && is_trimmed(first, last)
            && *first != b'>'
        {
            self.rest = rest;
            return Some(Line { text: line, indent: 0 });
        }
        // A file sent twice through a text-mode transfer ends its lines in CR CR LF.
        let length = ["\r\n", "\r\r\n"]
            .iter()
            .find(|known| ending.starts_with(**known))
            .map_or(1, |known| known.len());
        self.rest = &ending[length.min(ending.len())..];
        while let Some(quoted) = line.trim_start_matches(is_space).strip_prefix('>') {
            line = quoted;
        }
        let text = line.trim_start_matches(is_space);
        let indent =
            line[..line.offset(text)].chars().filter(|symbol| symbol.is_whitespace()).count();
        Some(Line { text: text.trim_end_matches(is_space), indent })
    }
}
