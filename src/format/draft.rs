//! A pattern while it is being read.

use std::fmt::Display;

use super::Format;
use super::header::can_state;
use super::states::States;
use crate::error::{Error, Remedy, Result};
use crate::limits::Limits;
use crate::model::cells::{Canvas, CellSet};
use crate::model::pattern::{COPIES_OF_TEXT, LiveCells, Pattern, RuleLine, Unplaced};
use crate::model::rule::LONGEST_RULE;
use crate::text::excerpt;
use crate::warning::{Warning, WarningKind};

/// What the user has said of how to read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    pub format: Option<Format>,
    pub invert: bool,
    pub cell_size: Option<u32>,
    /// Those of a rule that is to replace the file's, or 0.
    pub states: u16,
}

pub(super) struct Draft<'a> {
    pub options: Options,
    /// The metadata so far.
    pub pattern: Pattern,
    pub canvas: Canvas<'a>,
    /// The cells, in place of the canvas's.
    pub cells: Option<LiveCells>,
    /// Whether the coordinates are absolute, not merely counted from the file's corner.
    pub placed: bool,
    /// The width and height that the file claims.
    pub size: Option<(u128, u128)>,
    /// Whether that size, and not the box of the live cells, is what a grid centres.
    pub centres_size: bool,
    pub states: States,
    has_rule: bool,
    pub limits: &'a Limits,
    warnings: Vec<Warning>,
}

impl<'a> Draft<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self::with_options(Options::default(), limits)
    }

    pub fn with_options(options: Options, limits: &'a Limits) -> Self {
        Self {
            options,
            pattern: Pattern::default(),
            canvas: Canvas::new(limits),
            cells: None,
            placed: false,
            size: None,
            centres_size: true,
            states: States::counted(options.states),
            has_rule: false,
            limits,
            warnings: Vec::new(),
        }
    }

    pub fn warn(&mut self, kind: WarningKind, text: impl Display) {
        self.add_warning(Warning::new(kind, text));
    }

    /// Tells of a guess that the user can overrule.
    pub fn warn_of_guess(&mut self, text: impl Display, remedy: Remedy) {
        self.add_warning(Warning::new(WarningKind::Assumed, text).with_remedy(remedy));
    }

    /// Tells that the text could also be in another format, unless one was stated.
    pub fn warn_of_rival(&mut self, text: impl Display, rival: Format) {
        if self.options.format.is_none() {
            self.warn_of_guess(text, Remedy::ReadAs(rival.name()));
        }
    }

    fn add_warning(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn warn_of_second_pattern(&mut self) {
        self.warn(WarningKind::Unread, "there is a second pattern in the text; only one was read");
    }

    /// Counts a name or a comment against the limits, before it is kept.
    pub fn make_room_for(&mut self, text: &str) -> Result<()> {
        self.canvas.set_aside((text.len() as u128 + 1) * COPIES_OF_TEXT)
    }

    pub fn add_comment(&mut self, line: &str) -> Result<()> {
        self.make_room_for(line).map(|()| self.pattern.push_comment(line))
    }

    /// Takes a rule as the file states it, grid suffix and all.
    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        let refusal = || Error::input(format!("'{}' is not a rule", excerpt(text)));
        if text.len() > LONGEST_RULE {
            return Err(refusal());
        }
        (self.pattern.rule_line, self.states) = States::of_rule(text)?;
        // An unknown rule is carried along as text, which must not spill into the cells of a copy.
        if !can_state(&self.pattern.rule_line.to_string()) {
            return Err(refusal());
        }
        self.has_rule = true;
        if self.options.states > self.states.count() && !matches!(self.states, States::Annotated(_))
        {
            self.states = States::Counted(self.options.states);
        }
        if let States::Annotated(name) = &self.states {
            self.warn(
                WarningKind::Unread,
                format!("{name} was read as two states: odd states live, and marks are dropped"),
            );
        }
        Ok(())
    }

    /// Takes a rule, unless the file has already stated one.
    pub fn offer_rule(&mut self, text: &str) -> Result<()> {
        if !self.has_rule {
            return self.set_rule(text);
        }
        let (offered, first) = (RuleLine::parse(text), self.pattern.rule_line.clone());
        if offered != first && offered.rule().ok() != first.rule().ok() {
            let message =
                format!("the file states two rules, and {} was taken", excerpt(&first.to_string()));
            self.warn_of_guess(message, Remedy::StateRule);
        }
        Ok(())
    }

    /// Adds cells from `x`,`y` rightwards, as truth values or as states, and counts them.
    #[inline]
    pub fn add_row(
        &mut self,
        (x, y): (i128, i128),
        cells: impl Iterator<Item = Result<impl Into<u8>>>,
    ) -> Result<u64> {
        let mut bits = 0;
        let mut count = 0u64;
        for state in cells {
            match state?.into() {
                alive @ (0 | 1) => bits |= u64::from(alive) << (count % 64),
                dying => self.canvas.add_cell_in_state(x + i128::from(count), y, dying)?,
            }
            count += 1;
            if count.is_multiple_of(64) {
                self.canvas.add_bits(x + i128::from(count - 64), y, std::mem::take(&mut bits))?;
            }
        }
        self.canvas.add_bits(x + i128::from(count / 64 * 64), y, bits).map(|()| count)
    }

    /// LifeViewer's commands stand in comments, between `[[` and `]]`. These two add cells.
    fn warn_of_viewer_commands(&mut self) {
        let comments = self.pattern.comments.clone();
        let scripts = comments.split("[[").skip(1).filter_map(|rest| rest.split("]]").next());
        for word in scripts.flat_map(str::split_whitespace) {
            if matches!(word, "PASTE" | "RANDOMIZE") {
                self.warn(WarningKind::Unread, format!("LifeViewer's {word} was not carried out"));
            }
        }
    }

    pub fn finish(mut self, format: Format) -> Found {
        self.warn_of_viewer_commands();
        let mut pattern = Pattern { is_rule_assumed: !self.has_rule, ..self.pattern };
        pattern.cells = self.cells.unwrap_or_else(|| self.canvas.finish_with_states().into());
        if !self.placed {
            let padding = pattern.bounds().map(|bounds| bounds.min).unwrap_or_default();
            pattern.unplaced =
                Some(Unplaced { padding, size: self.size, centres_size: self.centres_size });
        }
        Found { format, pattern, warnings: self.warnings }
    }
}

pub(super) struct Found {
    pub format: Format,
    pub pattern: Pattern,
    pub warnings: Vec<Warning>,
}

impl Found {
    /// Centres a pattern that states no position on its grid.
    pub fn placed(mut self, limits: &Limits) -> Result<Self> {
        if !matches!(self.pattern.cells, LiveCells::Tree(_)) {
            CellSet::check_room_to_move(self.pattern.cells.bytes(), limits)?;
        }
        if let Ok(grid) = self.pattern.topology() {
            self.pattern = self.pattern.with_topology(grid)?;
        }
        Ok(self)
    }

    pub fn into_pair(self) -> (Pattern, Vec<Warning>) {
        (self.pattern, self.warnings)
    }
}
