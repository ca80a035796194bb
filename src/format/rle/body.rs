//! Parsing the body of an RLE file, such as `bo$2bo$3o!`. Runs are packed into words of 64 cells as
//! they are read, and each word is added to the draft at once.

use nom::branch::alt;
use nom::character::complete::{digit1, one_of, satisfy};
use nom::combinator::{opt, value};
use nom::{IResult, Parser};

use super::short_runs::ShortRuns;
use crate::format::draft::Draft;
use crate::format::states::States;
use crate::format::text::{Text, is_space};
use crate::model::cells::low_bits;
use crate::support::error::{Error, Remedy, Result};

/// One lexical unit of an RLE body.
#[derive(Clone, Copy)]
enum Token<'a> {
    /// A run count, or the part of one that is on this line.
    Digits(&'a str),
    /// A symbol for a cell, with the state number that it has in the file.
    Cells {
        state: u32,
    },
    /// The `$` that ends a row.
    EndOfRow,
    /// The `!` that ends the body.
    End,
    Space,
}

/// Parses a token that any RLE body may use: a count, white space, or one of `b o . A $ !`.
fn plain_token(input: &str) -> IResult<&str, Token<'_>> {
    let symbol = one_of(&b"ob$!.A"[..]).map(|symbol| match symbol {
        'o' | 'A' => Token::Cells { state: 1 },
        'b' | '.' => Token::Cells { state: 0 },
        '$' => Token::EndOfRow,
        _ => Token::End,
    });
    alt((symbol, digit1.map(Token::Digits), value(Token::Space, satisfy(is_space)))).parse(input)
}

/// Parses an unusual letter in a two-state file: capital `B` or `O`, or the `x`, `y` or `z` with
/// which old files mark special live cells.
fn two_state_letter(input: &str) -> IResult<&str, Token<'_>> {
    one_of("BOxyzXYZ").map(|letter| Token::Cells { state: (letter != 'B').into() }).parse(input)
}

/// Parses one of Golly's multi-state symbols. `A` to `X` are states 1 to 24, and a prefix from `p`
/// to `y` adds 24, 48 and so on.
fn numbered_state(input: &str) -> IResult<&str, Token<'_>> {
    (
        opt(satisfy(|prefix| ('p'..='y').contains(&prefix))),
        satisfy(|letter| ('A'..='X').contains(&letter)),
    )
        .map(|(prefix, letter)| Token::Cells {
            state: prefix.map_or(0, |prefix| 24 * (prefix as u32 - 'o' as u32)) + letter as u32
                - '@' as u32,
        })
        .parse(input)
}

/// Parses one of MCell's symbols for a state above 24: a prefix from `a` to `j`, which adds 24, 48
/// and so on, and a letter from `A` to `X`.
fn mcell_state(input: &str) -> IResult<&str, Token<'_>> {
    let letter = satisfy(|letter| ('A'..='X').contains(&letter));
    (one_of("abcdefghij"), letter)
        .map(|(prefix, letter)| Token::Cells {
            state: 24 * (prefix as u32 - '`' as u32) + letter as u32 - '@' as u32,
        })
        .parse(input)
}

/// The error for the start of `line`, a slice of `text`, which the body's alphabet does not have.
fn bad_symbol(line: &str, text: Text<'_>) -> Error {
    // Only the plain alphabet lacks the symbols for states.
    let Ok((rest, _)) = numbered_state(line) else {
        return text.unexpected(line, "a count, b, o, $ or !");
    };
    let symbol = &line[..line.len() - rest.len()];
    let cause =
        format!("'{symbol}' needs a rule with more than two states, and no header names one");
    text.fault(line, cause).with_remedy(Remedy::StateRule)
}

/// The letters that a body may use for its cells.
#[derive(Clone, Copy)]
pub(in crate::format) enum Alphabet {
    /// Only `b`, `o`, `.` and `A`. This is for a two-state body with no header, which may not be
    /// RLE at all.
    Plain,
    /// The plain letters, Golly's multi-state symbols, and the unusual letters of old files.
    Golly,
    /// The plain letters, and both MCell's and Golly's multi-state symbols.
    Mcell,
}

/// A parser for an RLE body, which is fed one line at a time.
pub(in crate::format) struct Body<'a> {
    /// The position of the body's top-left cell.
    origin: (i128, i128),
    alphabet: Alphabet,
    /// The column at which the word being filled starts, counted from `origin`.
    column: i128,
    /// The current row, counted from `origin`.
    row: i128,
    /// The word being filled. Bit `n` is set if the cell `n` to the right of `column` is alive.
    bits: u64,
    /// How many cells of `bits` have been read, live or dead.
    used: u64,
    /// A run count whose symbol has not been read yet, and the text from its first digit on, for
    /// errors. A line break may fall inside a count, or between it and its symbol.
    count: Option<(u64, &'a str)>,
    /// The last `B`, `O` or `X` that was read as a dead or a live cell. Under a multi-state rule,
    /// these letters would mean states 2, 15 and 24 instead.
    doubtful_letter: Option<char>,
    /// Whether the body has an `A`, which suggests that it was written for a multi-state rule.
    has_state_one: bool,
    /// Whether the body has a letter such as `b`, `o` or `O`, which suggests that it was written
    /// for a two-state rule.
    has_two_state_letter: bool,
}

impl<'a> Body<'a> {
    pub fn new(origin: (i128, i128), alphabet: Alphabet) -> Self {
        Self {
            origin,
            alphabet,
            column: 0,
            row: 0,
            bits: 0,
            used: 0,
            count: None,
            doubtful_letter: None,
            has_state_one: false,
            has_two_state_letter: false,
        }
    }

    /// The number of rows read so far, including one that is only partly read.
    pub fn rows(&self) -> u128 {
        self.row as u128 + u128::from(self.column != 0 || self.used != 0)
    }

    /// Starts the parser at row `rows`, because the rows above it have been read elsewhere.
    pub fn skip_rows(&mut self, rows: i128) {
        self.row = rows;
    }

    /// Whether the text so far ends in a run count that has no symbol yet.
    pub fn ends_in_count(&self) -> bool {
        self.count.is_some()
    }

    /// Reads one line of the body into the draft. If the line has the final `!`, returns the rest
    /// of the line after it. `line` is a slice of `text`, which is used to locate errors.
    pub fn read(
        &mut self,
        mut line: &'a str,
        text: Text<'a>,
        draft: &mut Draft<'_>,
    ) -> Result<Option<&'a str>> {
        loop {
            draft.limits.check_cancel()?;
            if self.count.is_none() && !matches!(self.alphabet, Alphabet::Mcell) {
                line = self.read_short_runs(line, text, draft)?;
            }
            if line.is_empty() {
                return Ok(None);
            }
            let token = match (self.alphabet, &draft.states) {
                (Alphabet::Plain, _) => plain_token(line),
                (Alphabet::Mcell, _) => alt((mcell_state, plain_token, numbered_state)).parse(line),
                (_, States::Two) => {
                    alt((plain_token, two_state_letter, numbered_state)).parse(line)
                }
                _ => alt((plain_token, numbered_state, two_state_letter)).parse(line),
            };
            let (rest, token) = token.map_err(|_| bad_symbol(line, text))?;
            if draft.states == States::Two && matches!(token, Token::Cells { .. }) {
                self.note_letter(line.as_bytes()[0].into());
            }
            let start = self.count.map_or(line, |(_, start)| start);
            self.apply(token, start, draft).map_err(|error| text.locate(start, error))?;
            if matches!(token, Token::End) {
                return Ok(Some(rest));
            }
            line = rest;
        }
    }

    /// The fast path: reads the runs of up to nine `b` or `o` that `line` starts with, and returns
    /// the rest of the line.
    #[inline]
    fn read_short_runs(
        &mut self,
        mut line: &'a str,
        text: Text<'a>,
        draft: &mut Draft<'_>,
    ) -> Result<&'a str> {
        while let Some(runs) = ShortRuns::at_start_of(line.as_bytes()) {
            let added =
                runs.try_for_each_piece(|cells, length| self.add_cells(cells, length, draft));
            added.map_err(|error| text.locate(line, error))?;
            draft.limits.check_cancel()?;
            self.has_two_state_letter = true;
            line = &line[runs.len()..];
        }
        Ok(line)
    }

    /// Appends `length` cells, fewer than 64, to the row. `cells` has a bit set for each live one.
    #[inline(always)]
    fn add_cells(&mut self, cells: u64, length: u64, draft: &mut Draft<'_>) -> Result<()> {
        let room = 64 - self.used;
        self.bits |= cells << self.used;
        if length < room {
            self.used += length;
        } else {
            self.used = 64;
            self.flush(draft)?;
            (self.bits, self.used) = (cells >> room, length - room);
        }
        Ok(())
    }

    /// Acts on one token. `start` is the text from the start of the current run, count included.
    fn apply(&mut self, token: Token<'a>, start: &'a str, draft: &mut Draft<'_>) -> Result<()> {
        match token {
            Token::Space => {}
            Token::Digits(digits) => {
                let append = |count: u64, digit: u8| {
                    count.checked_mul(10)?.checked_add((digit - b'0').into())
                };
                let count =
                    digits.bytes().try_fold(self.count.map_or(0, |(count, _)| count), append);
                self.count = Some((
                    count.ok_or_else(|| Error::input("this count does not fit in 64 bits"))?,
                    start,
                ));
            }
            Token::Cells { state } => {
                let length = self.take_count()?;
                let state = draft.states.state(state)?;
                if state > 1 {
                    let x = self.origin.0 + self.column + i128::from(self.used);
                    draft.canvas.add_run_in_state(x, self.origin.1 + self.row, length, state)?;
                }
                self.add_run(length, state == 1, draft)?;
            }
            Token::EndOfRow => {
                self.flush(draft)?;
                (self.column, self.row) = (0, self.row + i128::from(self.take_count()?));
            }
            Token::End => self.finish(draft)?,
        }
        Ok(())
    }

    /// Removes and returns the pending run count, or 1 if there is none.
    fn take_count(&mut self) -> Result<u64> {
        match self.count.take() {
            // Some programs write a count of 0 to mean no cells, but Golly reads it as one.
            Some((0, _)) => Err(Error::input("a count of 0 is ambiguous")),
            count => Ok(count.map_or(1, |(count, _)| count)),
        }
    }

    /// Appends a run of live or dead cells, of any length, to the row.
    fn add_run(&mut self, length: u64, alive: bool, draft: &mut Draft<'_>) -> Result<()> {
        let ones = |length| if alive { low_bits(length) } else { 0 };
        let here = length.min(64 - self.used);
        self.bits |= ones(here) << self.used;
        self.used += here;
        if self.used == 64 {
            self.flush(draft)?;
            let beyond = length - here;
            let whole_words = beyond / 64 * 64;
            if alive && whole_words > 0 {
                draft.canvas.add_run(
                    self.origin.0 + self.column,
                    self.origin.1 + self.row,
                    whole_words,
                )?;
            }
            self.column += i128::from(whole_words);
            (self.bits, self.used) = (ones(beyond % 64), beyond % 64);
        }
        Ok(())
    }

    /// Records what a cell's `letter` shows about whether the body was written with two states.
    fn note_letter(&mut self, letter: char) {
        self.has_state_one |= letter == 'A';
        self.has_two_state_letter |= !matches!(letter, 'A' | 'B' | '.');
        if matches!(letter, 'B' | 'O' | 'X') {
            self.doubtful_letter = Some(letter);
        }
    }

    /// Adds the last cells to the draft. Fails if a letter that was read as dead or alive is more
    /// likely a state that the rule lacks. A body that does not end in `!` needs a call of this.
    pub fn finish(&mut self, draft: &mut Draft<'_>) -> Result<()> {
        if let Some(letter) = self.doubtful_letter
            && (self.has_state_one || !self.has_two_state_letter)
        {
            let state = letter as u8 - b'@';
            let message =
                format!("'{letter}' seems to be state {state}, but the rule has only two");
            return Err(Error::input(message).with_remedy(Remedy::StateRule));
        }
        self.flush(draft)
    }

    /// Adds the word being filled to the draft, and starts a new one.
    fn flush(&mut self, draft: &mut Draft<'_>) -> Result<()> {
        draft.canvas.add_bits(self.origin.0 + self.column, self.origin.1 + self.row, self.bits)?;
        self.column += i128::from(self.used);
        (self.bits, self.used) = (0, 0);
        Ok(())
    }
}
