//! What each format leaves out of a pattern, and which files Golly cannot load.

use super::{Format, plaintext};
use crate::model::geometry::Rect;
use crate::model::pattern::{Pattern, RuleLine};
use crate::model::rule::golly_reads_macrocell_under;
use crate::support::text::excerpt;
use crate::support::warning::{Warning, WarningKind};

/// Something about a pattern that a format may be unable to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Attribute {
    Name,
    Author,
    Comments,
    Rule,
    Grid,
    Position,
    Generation,
    /// The size of the pattern's [board](Pattern::board), if that has empty rows or columns.
    Size,
    Chance,
    /// The text of a rule table that cannot be found by its name.
    Table,
    /// The states above 1, and the marks of History and Super.
    States,
}

impl Attribute {
    /// Describes this attribute of `pattern` for a message, as in `generation (34)`. `None` if the
    /// attribute is absent or has its default value, so that nothing would be lost.
    fn describe(self, pattern: &Pattern) -> Option<String> {
        let line = pattern.rule_line.to_string();
        let (rule, grid) = RuleLine::split(&line);
        match self {
            Self::Name => pattern.name.as_ref().map(|_| "name".into()),
            Self::Author => pattern.author.as_ref().map(|_| "author".into()),
            Self::Comments => pattern.comments().next().map(|_| "comments".into()),
            Self::Rule => {
                (!pattern.rule_line.is_life()).then(|| format!("rule ({})", excerpt(rule)))
            }
            Self::Grid => (!grid.is_empty()).then(|| format!("grid ({})", excerpt(grid))),
            Self::Position => {
                let corner =
                    pattern.has_position().then(|| pattern.board().or(pattern.bounds()))??.min;
                (corner != Default::default())
                    .then(|| format!("position ({},{})", corner.x, corner.y))
            }
            Self::Generation => {
                (pattern.generation != 0).then(|| format!("generation ({})", pattern.generation))
            }
            Self::Size => {
                let grid = pattern.topology().ok().and_then(|grid| grid.bounds());
                let is_implied = |board| [pattern.bounds(), grid].contains(&Some(board));
                let board = pattern.board().filter(|&board| !is_implied(board))?;
                Some(format!("size ({}x{})", board.width(), board.height()))
            }
            Self::Chance => {
                pattern.chance.is_random().then(|| format!("chance ({})", pattern.chance))
            }
            Self::Table => pattern.rule_line.table_to_embed().map(|_| "rule's table".into()),
            Self::States if pattern.has_rule_with_marks() => Some(format!("marks of {rule}")),
            Self::States => pattern.cells.has_states().then(|| "states above 1".into()),
        }
    }
}

impl Format {
    /// Whether a file of `pattern` in this format holds `attribute`.
    pub(crate) fn holds(self, attribute: Attribute, pattern: &Pattern) -> bool {
        use Format::*;
        let is_finite = || pattern.topology().is_ok_and(|grid| grid.is_finite());
        match (attribute, self) {
            (_, Rle) => true,
            (Attribute::Size, Plaintext) => plaintext::board_of(pattern).is_some(),
            (Attribute::Size, _) => matches!(self, Matrix | Npy),
            (Attribute::Table, _) => self.is_drawn(),
            (_, Macrocell | Png | Svg) => true,
            (Attribute::Generation | Attribute::Chance, _) => false,
            // An apgcode has layers for the states, but leaves out the marks of History and Super.
            (Attribute::States, Apgcode) => !pattern.has_rule_with_marks(),
            (Attribute::States, _) => matches!(self, Matrix | Npy),
            (Attribute::Position, Matrix | Npy) => is_finite(),
            (Attribute::Position, _) => matches!(self, Life105 | Life106 | Coordinates),
            _ => matches!(self, Plaintext | Life105),
        }
    }

    /// Lists what a file in this format would leave out of `pattern`, as in `name, generation (34)`.
    /// `None` if that is nothing. A rule's table is not counted if it `is_saved_beside` the file.
    pub(crate) fn losses(self, pattern: &Pattern, is_saved_beside: bool) -> Option<String> {
        use Attribute::*;
        let all =
            [Name, Author, Comments, Rule, Grid, Position, Generation, Size, Chance, Table, States];
        let is_lost = |attribute: &Attribute| match attribute {
            // A lost rule implies a lost table, and lost marks imply a lost History or Super
            // suffix, so those are not listed separately.
            Table if is_saved_beside || !self.holds(Rule, pattern) => false,
            Rule if !self.holds(States, pattern) && is_life_with_marks(pattern) => false,
            &attribute => !self.holds(attribute, pattern),
        };
        let lost = all.into_iter().filter(is_lost).filter_map(|lost| lost.describe(pattern));
        Some(Vec::from_iter(lost).join(", ")).filter(|list| !list.is_empty())
    }

    /// A warning if Golly could not load `pattern` from a file in this format, which may be
    /// `gzipped`.
    pub(crate) fn golly_warning(self, pattern: &Pattern, gzipped: bool) -> Option<Warning> {
        let is_far = |Rect { min, max }| {
            [min.x, min.y, max.x, max.y].into_iter().any(|at| i32::try_from(at).is_err())
        };
        let rule = pattern.rule_line.known_rule().cloned().unwrap_or_default();
        // Golly reads macrocell only with HashLife, which runs neither of these kinds of rule.
        let rule_without_macrocell =
            || match golly_reads_macrocell_under(&pattern.rule_line.to_string()) {
                false => Some("a rule of Larger than Life"),
                true => rule.has_flashing_background().then_some("a rule with B0 and without S8"),
            };
        let message = match (self, rule.spelling_for_golly()) {
            (Self::Rle | Self::Macrocell, Some(spelling)) => {
                format!("Golly can load this rule only if it is written as {spelling}")
            }
            (Self::Macrocell, _) => {
                format!("Golly cannot load macrocell under {}, but can RLE", rule_without_macrocell()?)
            }
            (Self::Rle, _) if gzipped && pattern.rule_line.table_to_embed().is_some() => {
                "Golly cannot load the rule's table from RLE that is gzipped, but can from plain RLE".into()
            }
            (Self::Rle | Self::Life105 | Self::Life106, _) if pattern.bounds().is_some_and(is_far) => {
                let other_way = rule_without_macrocell().map_or(", but can macrocell", |_| "");
                format!("Golly cannot load {self} with cells beyond 32 bits{other_way}")
            }
            _ => return None,
        };
        Some(Warning::new(WarningKind::BeyondGolly, message))
    }
}

/// Whether `pattern` is under LifeHistory or LifeSuper.
fn is_life_with_marks(pattern: &Pattern) -> bool {
    pattern
        .rule_line
        .known_rule()
        .and_then(|rule| rule.without_marks(false))
        .is_some_and(|base| base.is_life())
}
