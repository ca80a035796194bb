//! [`Pattern`]: cells with their rule, their grid and what a file says about them.

mod algebra;
mod continuation;
mod digest;
mod fingerprint;
mod identity;
mod layout;
mod live_cells;
mod marks;
mod moves;
mod placement;
mod rule_line;
mod states;
mod unstated;
mod windows;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use layout::Layout;
pub(crate) use live_cells::LiveCells;
pub use placement::Oversize;
pub(crate) use rule_line::RuleLine;

pub(crate) use states::load_states;

use crate::model::cells::CellSet;
use crate::model::chance::Chance;
use crate::model::geometry::{Cell, Rect};
use crate::model::rule::Rule;
use crate::model::topology::Topology;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::text::printable;

/// A name or a comment counts this many times its length against the limit on memory: a string
/// grows by doubling, and some formats copy it twice when they write it.
pub(crate) const COPIES_OF_TEXT: u128 = 4;

/// A set of live cells, with its rule, grid, generation and metadata (name, author and comments).
///
/// Get one from [`Pattern::open`], [`Pattern::builtin`], `str::parse`, a
/// [`Reader`](crate::Reader) or [`Pattern::new`]. Clones share their cells.
///
/// ```
/// use torlife::{Cell, Limits, Pattern, Rect};
///
/// let mut pattern: Pattern = "3o!".parse()?;
/// pattern.remove(Cell::new(1, 0))?;
/// pattern.insert(Cell::new(1, 1))?;
/// assert_eq!(pattern, "obo$bo!".parse()?);
/// let top_row = pattern.cells_within(Rect::new(0, 0, 9, 1)?, &Limits::default())?;
/// assert_eq!(Vec::from_iter(top_row.iter()), [Cell::new(0, 0), Cell::new(2, 0)]);
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub(crate) cells: LiveCells,
    /// How a file laid out the cells, until they take a step or are edited.
    pub(crate) layout: Option<Layout>,
    pub(crate) rule_line: RuleLine,
    /// Whether the rule is Life only because none was named.
    pub(crate) is_rule_assumed: bool,
    pub(crate) generation: u64,
    /// The chance of the run that the cells come from, which a saved file records.
    pub(crate) chance: Chance,
    /// Whether advancing the pattern uses `chance`, as it does for a pattern that was read from a
    /// file. If `false`, a run is random only if it is given a `Chance` of its own.
    pub(crate) continues_chance: bool,
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    /// The comments, each ended by a line feed.
    pub(crate) comments: Arc<String>,
}

impl Pattern {
    /// Creates a pattern from `cells`, without moving them, under Conway's Life on the plane.
    pub fn new(cells: CellSet) -> Self {
        Self { cells: cells.into(), is_rule_assumed: true, ..Self::default() }
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.cells.population()
    }

    /// The smallest rectangle that holds every live cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    /// The live cells, without their states. A pattern from a macrocell file or from HashLife is a
    /// quadtree, and may be too large to list within `limits`.
    pub fn cells(&self, limits: &Limits) -> Result<Cow<'_, CellSet>> {
        self.cells.occupied(limits)
    }

    /// The live cells that `window` [shows](Self#windows), even of a pattern that is too large to list.
    pub fn cells_within(&self, window: Rect, limits: &Limits) -> Result<CellSet> {
        self.cells_for(window, limits)?.occupied_within(window, limits)
    }

    /// Whether `cell` is alive, which here means in any state but 0.
    pub fn contains(&self, cell: Cell) -> bool {
        self.state(cell) > 0
    }

    /// Makes `cell` alive, and tells whether it was dead. It must not be beyond a wall.
    pub fn insert(&mut self, cell: Cell) -> Result<bool> {
        Ok(self.set_state(cell, 1)? == 0)
    }

    /// Makes `cell` dead, and tells whether it was alive.
    pub fn remove(&mut self, cell: Cell) -> Result<bool> {
        Ok(self.set_state(cell, 0)? > 0)
    }

    /// The rule. A pattern whose rule cannot be simulated gives an error here, but can be written.
    pub fn rule(&self) -> Result<Rule> {
        self.rule_line.rule()
    }

    /// The rule with any grid suffix, as a file states them: `B3/S23:T64,48`.
    pub fn rule_line(&self) -> String {
        self.rule_line.to_string()
    }

    /// Whether this pattern has the rule of `other`, or was read or made with no rule named. The
    /// suffixes History and Super do not count, so Life admits LifeHistory.
    pub fn admits_rule_of(&self, other: &Self) -> bool {
        self.is_rule_assumed
            || self.rule_line.has_rule_of(&other.rule_line)
            || self.rule_with_more_marks(other).is_some()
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
        self.comments.split_terminator('\n')
    }

    /// The same pattern under another rule. If that has two states, a pattern under History or
    /// Super is [flattened](Self::flatten) first.
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> Self {
        // If flattening fails the marks stay, and are refused when the pattern is run or written.
        if self.has_rule_with_marks()
            && rule.states() == 2
            && let Ok(flat) = self.clone().flatten(&Limits::none())
        {
            self = flat;
        }
        self.rule_line.set_rule(rule);
        Self { is_rule_assumed: false, ..self }
    }

    /// The same pattern under the rule of `other`, even if that is one that cannot be simulated.
    #[must_use]
    pub fn with_rule_of(mut self, other: &Self) -> Self {
        self.rule_line.set_rule_of(&other.rule_line);
        Self { is_rule_assumed: false, ..self }
    }

    /// The same pattern with its generation number set to `generation`. The cells do not change.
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
        comment.split(['\r', '\n']).for_each(|line| self.push_comment(line.trim_end()));
        self
    }

    /// The same pattern with no comments.
    #[must_use]
    pub fn without_comments(self) -> Self {
        Self { comments: Arc::default(), ..self }
    }

    pub(crate) fn push_comment(&mut self, line: &str) {
        Arc::make_mut(&mut self.comments).extend([line, "\n"]);
    }

    /// The same pattern with no terminal escape sequence left in its name, comments or rule.
    pub(crate) fn with_printable_text(&self) -> Self {
        let lines = |text: &str| String::from_iter(text.lines().map(|line| printable(line) + "\n"));
        let mut rule_line = RuleLine::parse(&printable(&self.rule_line.to_string()));
        if let Ok(rule) = self.rule() {
            let table = rule.table_to_embed().and_then(|table| lines(table).parse().ok());
            rule_line.set_rule(table.unwrap_or(rule));
        }
        Self {
            name: self.name().map(printable),
            author: self.author().map(printable),
            comments: Arc::new(self.comments().map(|line| printable(line) + "\n").collect()),
            rule_line,
            ..self.clone()
        }
    }

    /// The memory that the cells and the texts count for.
    pub(crate) fn bytes(&self) -> u128 {
        let labels = self.name.iter().chain(&self.author).map(String::len).sum::<usize>();
        self.cells.bytes() + (labels + self.comments.len()) as u128 * COPIES_OF_TEXT
    }
}

/// A text with its line breaks turned to spaces, or `None` if it is blank.
fn one_line(text: &str) -> Option<String> {
    Some(text.replace(['\r', '\n'], " ").trim().to_owned()).filter(|line| !line.is_empty())
}
