//! One piece of `torlife compose`: an INPUT followed by `key=value` words, such as
//! `glider rotate=90 at=10,5`. This module parses the words and applies all of them but `mode=`.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::path::Path;

use torlife::{Cell, Input, Limits, Pattern, Result};

use crate::arrangement::Arrangement;
use crate::usage;
use crate::values::{self, Parsed};

/// The number of empty cells between repeated copies when there is no `step=`. In Life, still lifes
/// that are this far apart do not disturb each other.
const GAP: u128 = 2;

/// The value of `mode=`: how a piece is combined with the pieces placed before it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    /// Adds the piece's cells.
    #[default]
    Or,
    /// Keeps the cells that are in the piece or in the earlier pieces, but not in both.
    Xor,
    /// Keeps only the cells that are in both the piece and the earlier pieces.
    And,
    /// Erases the piece's cells.
    Not,
    /// Replaces everything in the piece's bounding box with the piece.
    Copy,
}

/// A pattern to load, and what to do to it before it is combined with the others.
#[derive(Clone, Default)]
pub struct Piece {
    /// The pattern to load, or `None` for the soup of `--soup` or `--hashsoup`.
    pub input: Option<Input>,
    /// The number of generations to run the piece alone for, before anything else. It is negative to rewind.
    pub advance: i128,
    pub arrangement: Arrangement,
    /// The numbers of columns and rows of copies.
    repeat: Option<(u64, u64)>,
    /// The offset from one copy to the next. `None` leaves [`GAP`] cells between them.
    step: Option<Cell>,
    pub mode: Mode,
    /// The values that `advance=` and the two numbers of `at=` go through, in that order, for those
    /// that were given as ranges. The fields above have the first of each.
    ranges: [Option<RangeInclusive<i128>>; 3],
    /// The input and each of its words, as they were typed.
    words: Vec<String>,
}

impl Piece {
    /// Parses an INPUT and its `key=value` words.
    ///
    /// A path may itself hold spaces and `=`, so words are taken from the end only until the rest
    /// names a file that exists. A file that is not in the current folder is looked for in
    /// `folder`.
    pub fn parse(text: &OsStr, folder: &Path) -> Result<Self> {
        let existing_path = |name: &OsStr| {
            [Path::new(name).to_owned(), folder.join(name)].into_iter().find(|path| path.exists())
        };
        let mut piece = Self::default();
        let mut name = text;
        let mut keys = Vec::new();
        // A word with `!` or `$` is part of inline RLE, whose header has `=` in it too.
        while existing_path(name).is_none()
            && let Some((rest, word)) =
                name.to_str().and_then(|name| name.trim().rsplit_once(char::is_whitespace))
            && let Some((key, value)) = word.split_once('=').filter(|_| !word.contains(['!', '$']))
        {
            let set = if keys.contains(&key) {
                Err("it is given twice".into())
            } else {
                piece.set(key, value)
            };
            set.map_err(|why| usage(format!("'{word}' in the piece '{}': {why}", text.display())))?;
            keys.push(key);
            piece.words.insert(0, word.into());
            name = rest.trim_end().as_ref();
        }
        if piece.step.is_some() && piece.repeat.is_none() {
            return Err(usage(format!(
                "the piece '{}' has a step, but no repeat=CxR",
                text.display()
            )));
        }
        piece.words.insert(0, name.to_string_lossy().into());
        // The Nth pattern of a file is looked for where the file is.
        let numbered_path = || {
            let (file, number) = name.to_str()?.rsplit_once('#')?;
            let mut path = existing_path(file.as_ref())?.into_os_string();
            path.push(format!("#{number}"));
            Some(path)
        };
        let path = existing_path(name).map(OsString::from).or_else(numbered_path);
        Ok(Self { input: Some(Input::new(path.as_deref().unwrap_or(name))), ..piece })
    }

    /// Whether `advance=` or `at=` has a range.
    pub fn has_ranges(&self) -> bool {
        self.ranges.iter().any(Option::is_some)
    }

    /// The number of combinations of the values in the piece's ranges.
    pub fn count(&self) -> u128 {
        self.ranges.iter().flatten().map(length).fold(1, u128::saturating_mul)
    }

    /// The piece without ranges that is combination number `index`. The y of `at=` changes fastest,
    /// and `advance=` most slowly.
    pub fn combination(&self, mut index: u128) -> Self {
        let mut values = [None; 3];
        for (value, range) in values.iter_mut().zip(&self.ranges).rev() {
            let Some(range) = range else { continue };
            *value = Some(range.start() + (index % length(range)) as i128);
            index /= length(range);
        }
        let [advance, x, y] = values;
        let mut piece = Self { ranges: Default::default(), ..self.clone() };
        piece.advance = advance.unwrap_or(self.advance);
        if let Some(at) = &mut piece.arrangement.at {
            *at = Cell::new(x.map_or(at.x, |x| x as i64), y.map_or(at.y, |y| y as i64));
        }
        piece
    }

    /// The piece as an argument that a shell would pass to `compose`, or `None` for a soup.
    pub fn argument(&self) -> Option<String> {
        let (input, words) = self.words.split_first()?;
        let words = words.iter().map(|word| match (word.split_once('='), self.arrangement.at) {
            (Some(("advance", _)), _) => format!("advance={}", self.advance),
            (Some(("at", _)), Some(Cell { x, y })) => format!("at={x},{y}"),
            _ => word.clone(),
        });
        let text = Vec::from_iter([input.clone()].into_iter().chain(words)).join(" ");
        Some(shell_words::quote(&text).into_owned())
    }

    /// Parses and stores one `key=value` word.
    fn set(&mut self, key: &str, value: &str) -> Parsed<()> {
        match key {
            "advance" => {
                (self.advance, self.ranges[0]) = number_or_range(value, values::signed_generations)?
            }
            "crop" => self.arrangement.crop = Some(values::rect(value)?),
            "rotate" => self.arrangement.rotate = Some(values::rotation(value)?),
            "flip" => self.arrangement.flip = Some(values::flip(value)?),
            "at" => {
                let expected = "expected X,Y, such as -5,3 or 0..10,3";
                let coordinate = |text: &str| values::coordinate(text).ok_or(expected.into());
                let (x, y) = value.split_once(',').ok_or(expected)?;
                let mut at = Cell::default();
                (at.x, self.ranges[1]) = number_or_range(x, coordinate)?;
                (at.y, self.ranges[2]) = number_or_range(y, coordinate)?;
                self.arrangement.at = Some(at);
            }
            "repeat" if value.contains(['x', 'X', '×']) => {
                self.repeat = Some(values::size(value)?)
            }
            "repeat" => return Err("expected columns and rows, such as 10x1".into()),
            "step" => self.step = Some(values::cell(value)?),
            "mode" => {
                let modes = [
                    ("or", Mode::Or),
                    ("xor", Mode::Xor),
                    ("and", Mode::And),
                    ("not", Mode::Not),
                    ("copy", Mode::Copy),
                ];
                let named = modes.into_iter().find(|(name, _)| *name == value);
                self.mode = named.ok_or("expected or, xor, and, not or copy")?.1;
            }
            _ => {
                return Err("expected advance, crop, rotate, flip, at, repeat, step or mode".into());
            }
        }
        Ok(())
    }

    /// Advances, arranges and repeats `pattern` as the words say. Returns the result, on the plane,
    /// and the population that it would have if no copies overlapped.
    pub fn build(&self, mut pattern: Pattern, limits: &Limits) -> Result<(Pattern, u128)> {
        if self.advance > 0 {
            pattern = pattern.advanced(self.advance as u64, limits)?;
        } else if self.advance < 0 {
            pattern = pattern.rewound(-self.advance as u64, limits)?;
        }
        let pattern = self.arrangement.apply(pattern, limits)?.with_topology(Default::default())?;
        let (columns, rows) = self.repeat.unwrap_or((1, 1));
        let spaced = |side: u128| i64::try_from(side + GAP).unwrap_or(i64::MAX);
        let default_step = pattern
            .bounds()
            .map(|bounds| Cell::new(spaced(bounds.width()), spaced(bounds.height())));
        let step = self.step.or(default_step).unwrap_or_default();
        let cells =
            live_cells(&pattern, limits)?.saturating_mul(u128::from(columns) * u128::from(rows));
        Ok((pattern.repeated((columns, rows), (step.x, step.y), limits)?, cells))
    }
}

/// Parses one number with `parse`, or a range `A..B` that leaves out `B`. Returns the first number,
/// and the range if there is one.
fn number_or_range<T: Copy + Into<i128>>(
    text: &str,
    parse: impl Fn(&str) -> Parsed<T>,
) -> Parsed<(T, Option<RangeInclusive<i128>>)> {
    let Some((first, end)) = text.split_once("..") else { return Ok((parse(text)?, None)) };
    let (first, end) = (parse(first)?, parse(end)?);
    let range = first.into()..=end.into() - 1;
    match range.is_empty() {
        true => Err(format!("the range {text} is empty, since a range leaves out its end")),
        false => Ok((first, Some(range))),
    }
}

fn length(range: &RangeInclusive<i128>) -> u128 {
    range.end().abs_diff(*range.start()) + 1
}

/// The number of cells of `pattern` that another piece can overlap, which are all but its marks.
pub fn live_cells(pattern: &Pattern, limits: &Limits) -> Result<u128> {
    match pattern.rule() {
        Ok(rule) if rule.has_marks() => pattern.alive(limits),
        _ => Ok(pattern.population()),
    }
}
