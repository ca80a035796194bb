//! Splitting a table that is written as nested lists into rows. This covers JSON, Python, numpy and
//! C: `[[0, 1], [1, 0]]`, `{(3, 4)}`, `grid = array([[0 1] [1 0]], dtype=uint8)`, or one bracketed
//! row after another with no outer list. It also covers MATLAB's `[0 1; 1 0]`.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, peek, recognize};
use nom::multi::many0_count;
use nom::{IResult, Parser};

use crate::format::text::{Text, is_space};
use crate::support::error::Result;

/// Parses what may come between rows: commas, semicolons, white space, `>` quoting and comments.
fn gap(input: &str) -> IResult<&str, usize> {
    let comment = recognize((alt((tag("#"), tag("//"))), take_till(|end| "\r\n".contains(end))));
    let blanks = take_while1(|symbol| is_space(symbol) || ",;>".contains(symbol));
    many0_count(alt((blanks, comment))).parse(input)
}

/// The rest of `input` after any [`gap`].
fn skip_gap(input: &str) -> &str {
    gap(input).map_or(input, |(rest, _)| rest)
}

/// Parses an opening bracket of any kind.
fn opening(input: &str) -> IResult<&str, char> {
    one_of("[({").parse(input)
}

/// Parses what comes before the first row, such as `grid = array([`. Returns the number of outer
/// brackets round all the rows, which is more than one if the array has leading axes of length 1.
fn start(input: &str) -> IResult<&str, usize> {
    let is_name = |symbol: char| symbol.is_ascii_alphanumeric() || "._".contains(symbol);
    let declaration = take_while(|symbol| is_name(symbol) || " []".contains(symbol));
    let assignment = (peek(take_while1(is_name)), declaration, char('='), gap);
    let call = (take_while1(is_name), char('('), gap);
    let outer = (opening, gap, peek(one_of("[({]")));
    let (rest, (_, _, depth)) = (opt(assignment), opt(call), many0_count(outer)).parse(input)?;
    peek(one_of("[({]")).map(|_| depth).parse(rest)
}

/// An iterator over the bracketed rows of a table.
#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    /// The table's text, kept to locate errors.
    text: Text<'a>,
    /// The text from the start of the next row on.
    rest: &'a str,
    /// The number of pairs of brackets that enclose all the rows.
    depth: usize,
    /// Whether rows end at a semicolon or with their line, and have no brackets of their own.
    is_matlab: bool,
}

impl<'a> Lists<'a> {
    /// The rows that `text` starts with, or `None` if it does not start with a list of rows. A
    /// single flat list such as `[0, 1, 1, 0]` does not count, since it does not show where rows
    /// end.
    pub fn at(text: Text<'a>) -> Option<Self> {
        let (rest, depth) = start(text.rest).ok()?;
        let mut lists = Self { text, rest, depth, is_matlab: false };
        if depth > 0 || lists.is_of_tuples() || lists.take(2).count() == 2 {
            return Some(lists);
        }
        let inside = skip_gap(rest.strip_prefix('[')?);
        let matlab = Self { text, rest: inside, depth: 1, is_matlab: true };
        lists.next()?.ok()?.contains(';').then_some(matlab)
    }

    /// Whether the next row is in round brackets, as Python writes points. Also true of an empty
    /// list.
    pub fn is_of_tuples(&self) -> bool {
        self.rest.starts_with(['(', ']'])
    }

    /// Checks the text after the last row. The outer bracket must be closed, and nothing may
    /// follow it.
    pub fn finish(self) -> Result<()> {
        let mut rest = self.rest;
        for level in 0..self.depth {
            rest = skip_gap(rest);
            let closed = rest.strip_prefix([']', ')', '}']);
            rest = closed.ok_or_else(|| match rest {
                _ if level > 0 && opening(rest).is_ok() => {
                    self.text.fault(rest, "the list has more than two dimensions")
                }
                "" => self.text.fault(rest, "the list is truncated"),
                _ if rest.starts_with("...") => super::bad_field(&rest[..3], "", self.text),
                _ => self.text.unexpected(rest, "a row in brackets"),
            })?;
        }
        if self.depth > 0 {
            let end_of_call = (take_till(|symbol| ")[\n".contains(symbol)), char::<_, ()>(')'));
            rest = opt(end_of_call).parse(rest).map_or(rest, |(rest, _)| rest);
        }
        match skip_gap(rest) {
            "" => Ok(()),
            more => Err(self.text.unexpected(more, "nothing after the list")),
        }
    }
}

impl<'a> Iterator for Lists<'a> {
    /// The text of one row, without its brackets.
    type Item = Result<&'a str>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.text.is_cancelled() {
            return None;
        }
        if self.is_matlab {
            let (row, rest) = self.rest.split_at(self.rest.find([';', '\n', '\r', ']'])?);
            self.rest = skip_gap(rest);
            return (!row.is_empty()).then_some(Ok(row));
        }
        let (inside, _) = opening(self.rest).ok()?;
        let mut depth = 0;
        // Skip pairs of round brackets within a row, as in `np.int64(3)`.
        let bracket = inside.bytes().position(|symbol| {
            depth += i64::from(symbol == b'(') - i64::from(symbol == b')');
            depth < 0 || b"[]{}".contains(&symbol)
        });
        let (row, end) = inside.split_at(bracket.unwrap_or(inside.len()));
        let Some(rest) = end.strip_prefix([']', ')', '}']) else {
            self.rest = &inside[inside.len()..];
            let cause =
                if end.is_empty() { "is truncated" } else { "has more than two dimensions" };
            return Some(Err(self.text.fault(end, format!("the list {cause}"))));
        };
        self.rest = skip_gap(rest);
        Some(Ok(row))
    }
}
