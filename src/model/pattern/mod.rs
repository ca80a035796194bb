//! Cells with their metadata.

mod live_cells;
mod placement;
mod rule_line;

use std::borrow::Cow;

pub(crate) use live_cells::LiveCells;
pub use placement::Oversize;
pub(crate) use placement::Unplaced;
pub(crate) use rule_line::RuleLine;

use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::CellSet;
use crate::model::geometry::Rect;
use crate::model::rule::Rule;
use crate::model::topology::Topology;

/// Live cells, with the rule, grid and generation that they belong to and what is known of them.
///
/// Get one from [`Pattern::open`], [`Pattern::builtin`], `str::parse`, a
/// [`Reader`](crate::Reader) or [`Pattern::new`]. Clones share their cells.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub(crate) cells: LiveCells,
    /// Present while no position has been stated, so that a new grid centres the cells afresh.
    pub(crate) unplaced: Option<Unplaced>,
    pub(crate) rule_line: RuleLine,
    pub(crate) generation: u64,
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
}

impl Pattern {
    /// These cells, where they are, under Conway's Life on the plane.
    pub fn new(cells: CellSet) -> Self {
        Self { cells: cells.into(), ..Self::default() }
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.cells.population()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// The live cells. A pattern from a macrocell file or from HashLife is a quadtree, and may be
    /// too large to list within `limits`.
    pub fn cells(&self, limits: &Limits) -> Result<Cow<'_, CellSet>> {
        self.cells.flat(limits)
    }

    /// The rule. A pattern whose rule cannot be simulated gives an error here, but can be written.
    pub fn rule(&self) -> Result<Rule> {
        self.rule_line.rule()
    }

    /// The grid. A pattern whose grid cannot be simulated gives an error here, but can be written.
    pub fn topology(&self) -> Result<Topology> {
        self.rule_line.grid()
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The pattern's name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Who found or built the pattern.
    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// The comments, a line each.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.comments.iter().map(String::as_str)
    }

    /// The same pattern under another rule.
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> Self {
        self.rule_line.set_rule(rule);
        self
    }

    /// The same pattern, counted as another generation.
    #[must_use]
    pub fn with_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    /// The same pattern with this name, put on one line.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: one_line(name), ..self }
    }

    /// The same pattern with this author, put on one line.
    #[must_use]
    pub fn with_author(self, author: &str) -> Self {
        Self { author: one_line(author), ..self }
    }

    /// The same pattern with the lines of `comment` added to its comments.
    #[must_use]
    pub fn with_comment(mut self, comment: &str) -> Self {
        let comment = comment.replace("\r\n", "\n");
        self.comments.extend(comment.split(['\r', '\n']).map(|line| line.trim_end().to_owned()));
        self
    }
}

fn one_line(text: &str) -> Option<String> {
    Some(text.replace(['\r', '\n'], " ").trim().to_owned()).filter(|line| !line.is_empty())
}
