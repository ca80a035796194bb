//! A pattern while it is being read.

use std::fmt::Display;

use super::header::can_state;
use super::states::States;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::cells::Canvas;
use crate::model::pattern::{COPIES_OF_TEXT, LiveCells, Pattern, Unplaced};
use crate::model::quadtree::Tree;
use crate::model::rule::LONGEST_RULE;
use crate::text::excerpt;
use crate::warning::{Warning, WarningKind};

pub(super) struct Draft<'a> {
    /// The metadata so far.
    pub pattern: Pattern,
    pub canvas: Canvas<'a>,
    /// The cells, in place of the canvas's.
    pub tree: Option<Tree>,
    /// Whether the coordinates are absolute, not merely counted from the file's corner.
    pub placed: bool,
    /// The width and height that the file claims.
    pub size: Option<(u128, u128)>,
    pub states: States,
    pub limits: &'a Limits,
    warnings: Vec<Warning>,
}

impl<'a> Draft<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self {
            pattern: Pattern::default(),
            canvas: Canvas::new(limits),
            tree: None,
            placed: false,
            size: None,
            states: States::Two,
            limits,
            warnings: Vec::new(),
        }
    }

    pub fn warn(&mut self, kind: WarningKind, text: impl Display) {
        let warning = Warning::new(kind, text);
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
        if let States::Annotated(name) = &self.states {
            self.warn(
                WarningKind::Unread,
                format!("{name} was read as two states: odd states live, and marks are dropped"),
            );
        }
        Ok(())
    }

    pub fn finish(self) -> Found {
        let mut pattern = self.pattern;
        pattern.cells = match self.tree {
            Some(tree) => LiveCells::Tree(tree),
            None => self.canvas.finish().into(),
        };
        if !self.placed {
            let padding = pattern.bounds().map(|bounds| bounds.min).unwrap_or_default();
            pattern.unplaced = Some(Unplaced { padding, header: self.size });
        }
        Found { pattern, warnings: self.warnings }
    }
}

/// A pattern as its file has it, before it is centred on its grid.
pub(super) struct Found {
    pattern: Pattern,
    warnings: Vec<Warning>,
}

impl Found {
    pub fn placed(self, limits: &Limits) -> Result<(Pattern, Vec<Warning>)> {
        let Self { mut pattern, warnings } = self;
        if let LiveCells::Flat(cells) = &pattern.cells {
            cells.check_room_to_move(limits)?;
        }
        if let Ok(grid) = pattern.topology() {
            pattern = pattern.with_topology(grid)?;
        }
        Ok((pattern, warnings))
    }
}
