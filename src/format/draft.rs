//! A pattern while it is being read.

use std::fmt::Display;

use super::states::States;
use super::{Warning, rle};
use crate::error::{Error, Result, excerpt};
use crate::limits::Limits;
use crate::model::cells::Canvas;
use crate::model::pattern::{LiveCells, Pattern, Unplaced};
use crate::model::quadtree::Tree;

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

    pub fn warn(&mut self, text: impl Display) {
        let warning = Warning::new(text);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn warn_of_second_pattern(&mut self) {
        self.warn("there is a second pattern in the text; only one was read");
    }

    /// Takes a rule as the file states it, grid suffix and all.
    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        (self.pattern.rule_line, self.states) = States::of_rule(text)?;
        // An unknown rule is carried along as text, which must not spill into the cells of a copy.
        if !rle::can_state(&self.pattern.rule_line.to_string()) {
            return Err(Error::input(format!("'{}' is not a rule", excerpt(text))));
        }
        if let States::Annotated(name) = &self.states {
            self.warn(format!(
                "{name} was read as two states: odd states live, and marks are dropped"
            ));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(Pattern, Vec<Warning>)> {
        let mut pattern = self.pattern;
        pattern.cells = match self.tree {
            Some(tree) => LiveCells::Tree(tree),
            None => self.canvas.finish().into(),
        };
        if !self.placed {
            let padding = pattern.bounds().map(|bounds| bounds.min).unwrap_or_default();
            pattern.unplaced = Some(Unplaced { padding, header: self.size });
            if let Ok(grid) = pattern.topology() {
                pattern = pattern.with_topology(grid)?;
            }
        }
        Ok((pattern, self.warnings))
    }
}
