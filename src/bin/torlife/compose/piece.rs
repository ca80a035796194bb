//! A piece of a composition: an INPUT followed by `key=value` words.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use torlife::{Cell, Input, Limits, Pattern, Result};

use crate::arrangement::Arrangement;
use crate::usage;
use crate::values::{self, Parsed};

/// The empty cells between copies, unless a step is given. Still lifes so far apart keep still.
const GAP: u128 = 2;

/// How a piece meets what is there.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Or,
    Xor,
    And,
    Not,
    Copy,
}

#[derive(Default)]
pub struct Piece {
    /// `None` for the soup.
    pub input: Option<Input>,
    advance: u64,
    arrangement: Arrangement,
    repeat: Option<(u64, u64)>,
    step: Option<Cell>,
    pub mode: Mode,
}

impl Piece {
    /// Words are taken from the end, until what is left is a path. `folder` is where to look for a
    /// file that is not in the current one.
    pub fn parse(text: &OsStr, folder: &Path) -> Result<Self> {
        let located = |name: &OsStr| {
            [Path::new(name).to_owned(), folder.join(name)].into_iter().find(|path| path.exists())
        };
        let mut piece = Self::default();
        let mut name = text;
        let mut keys = Vec::new();
        while located(name).is_none()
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
            name = rest.trim_end().as_ref();
        }
        if piece.step.is_some() && piece.repeat.is_none() {
            return Err(usage(format!(
                "the piece '{}' has a step, but no repeat=CxR",
                text.display()
            )));
        }
        Ok(Self {
            input: Some(Input::new(located(name).map_or(name.to_owned(), OsString::from))),
            ..piece
        })
    }

    fn set(&mut self, key: &str, value: &str) -> Parsed<()> {
        match key {
            "advance" => self.advance = values::generations(value)?,
            "crop" => self.arrangement.crop = Some(values::rect(value)?),
            "rotate" => self.arrangement.rotate = Some(values::rotation(value)?),
            "flip" => self.arrangement.flip = Some(values::flip(value)?),
            "at" => self.arrangement.at = Some(values::cell(value)?),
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

    /// Its cells on the plane, and how many there would be if no copies overlapped.
    pub fn build(&self, mut pattern: Pattern, limits: &Limits) -> Result<(Pattern, u128)> {
        if self.advance > 0 {
            pattern = pattern.advanced(self.advance, limits)?;
        }
        let pattern = self.arrangement.apply(pattern, limits)?.with_topology(Default::default())?;
        let (columns, rows) = self.repeat.unwrap_or((1, 1));
        let spaced = |side: u128| i64::try_from(side + GAP).unwrap_or(i64::MAX);
        let usual = pattern
            .bounds()
            .map(|bounds| Cell::new(spaced(bounds.width()), spaced(bounds.height())));
        let step = self.step.or(usual).unwrap_or_default();
        let cells = pattern.population().saturating_mul(u128::from(columns) * u128::from(rows));
        Ok((pattern.repeated((columns, rows), (step.x, step.y), limits)?, cells))
    }
}
