//! Lines of text as people paste them.
//!
//! Nothing is copied or rewritten: every piece is a slice of the whole text, so the line and column
//! of a fault follow from where the slice lies.

use std::fmt::Display;

use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::i128;
use nom::sequence::separated_pair;
use nom::{IResult, Offset, Parser};

use crate::error::{Error, Position};

/// White space of any kind, with the invisible marks that web pages and old editors leave.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{1a}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn spaces(input: &str) -> IResult<&str, &str> {
    take_while(is_space).parse(input)
}

/// Two integers, parted by white space or a comma.
pub(super) fn coordinates(input: &str) -> IResult<&str, (i128, i128)> {
    // Anything this far out is refused later, and cannot overflow on the way.
    let number = || i128.map(|number: i128| number.clamp(-1 << 100, 1 << 100));
    separated_pair(number(), take_while1(|symbol| is_space(symbol) || symbol == ','), number())
        .parse(input)
}

/// The coordinates that are all there is in `text`.
pub(super) fn only_coordinates(text: &str) -> Option<(i128, i128)> {
    coordinates(text.trim_matches(is_space))
        .ok()
        .filter(|(rest, _)| rest.is_empty())
        .map(|(_, pair)| pair)
}

/// `text` after `prefix`, which may be in either case.
pub(super) fn after<'a>(prefix: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A line without its quoting marks, its indentation and its trailing space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// The width of the indentation, in characters.
    pub indent: usize,
}

impl Line<'_> {
    pub fn is_comment(&self) -> bool {
        self.text.starts_with(['#', '!'])
    }

    pub fn is_data(&self) -> bool {
        !self.text.is_empty() && !self.is_comment()
    }
}

/// Part of a text, and an iterator over its lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'a> {
    whole: &'a str,
    /// The lines of the input before `whole`.
    earlier_lines: usize,
    pub rest: &'a str,
}

impl<'a> Text<'a> {
    pub fn new(whole: &'a str) -> Self {
        Self::after_lines(0, whole)
    }

    pub fn after_lines(earlier_lines: usize, whole: &'a str) -> Self {
        Self { whole, earlier_lines, rest: whole }
    }

    /// The first line that is neither empty nor a comment.
    pub fn first_data(mut self) -> Option<&'a str> {
        self.find(Line::is_data).map(|line| line.text)
    }

    /// The lines that start with `prefix`, found without looking at the others.
    pub fn lines_starting_with(self, prefix: &str) -> impl Iterator<Item = &'a str> {
        let places = memchr::memmem::find_iter(self.rest.as_bytes(), prefix.as_bytes());
        places.filter_map(move |at| {
            let before = self.rest[..at].trim_end_matches([' ', '\t', '>', '\u{feff}']);
            let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
            starts_line.then(|| Self::new(&self.rest[at..]).next().map(|line| line.text))?
        })
    }

    /// What is left from the start of `piece` on. `piece` lies within what is left.
    pub fn starting_at(self, piece: &'a str) -> Self {
        Self { rest: &self.rest[self.rest.offset(piece)..], ..self }
    }

    /// What is left up to the start of `piece`.
    pub fn up_to(self, piece: &'a str) -> Self {
        Self { rest: &self.rest[..self.rest.offset(piece)], ..self }
    }

    /// An error about the start of `piece`, which is any slice of the whole text.
    pub fn fault(&self, piece: &str, cause: impl Display) -> Error {
        self.locate(piece, Error::input(cause))
    }

    pub fn unexpected(&self, piece: &str, expected: &str) -> Error {
        match piece.chars().next() {
            Some(found) => self.fault(piece, format!("unexpected {found:?}; expected {expected}")),
            None => self.fault(piece, format!("the line ends early; expected {expected}")),
        }
    }

    pub fn locate(&self, piece: &str, error: Error) -> Error {
        let before = &self.whole[..self.whole.offset(piece)];
        let ends = memchr::memchr2_iter(b'\n', b'\r', before.as_bytes()).count()
            - before.matches("\r\n").count();
        let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        error.at(Position {
            line: self.earlier_lines + ends + 1,
            column: before[start..].chars().count() + 1,
        })
    }
}

impl<'a> Iterator for Text<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (mut line, ending) = self.rest.split_at(end);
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
