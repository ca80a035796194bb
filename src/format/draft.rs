//! A pattern while it is being read.
//!
//! Each format's reader adds cells, metadata and warnings to a [`Draft`]. [`Draft::finish`] then
//! turns it into a [`Found`], the result of reading.

use std::fmt::Display;
use std::sync::Arc;

use super::Format;
use super::header::can_hold_rule;
use super::layering::Layering;
use super::rule_file::{RuleText, TableFinder};
use super::states::States;
use crate::model::cells::{Canvas, CellSet};
use crate::model::geometry::Cell;
use crate::model::pattern::{COPIES_OF_TEXT, Layout, LiveCells, Pattern, RuleLine};
use crate::model::rule::{LONGEST_RULE, table_name};
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::text::excerpt;
use crate::support::warning::{Warning, WarningKind};

/// The caller's choices of how to read, as set on a [`Reader`](super::Reader).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    /// The format that the input must be in, or `None` to detect it.
    pub format: Option<Format>,
    /// Whether to swap live and dead cells in a picture, a matrix or a grid of two symbols.
    pub invert: bool,
    /// The pixels along a cell's side in a picture, if the caller gave a size.
    pub cell_size: Option<u32>,
    /// The number of states of a rule that the caller will put in place of the file's. `None` if
    /// there is no such rule, or if it has only two states.
    pub states: Option<u16>,
    /// How an apgcode holds the states of that rule.
    pub layering: Layering,
    /// What to do if the input holds several patterns.
    pub several: Several,
}

/// What to do with an input that holds several patterns, where one is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Several {
    #[default]
    TakeFirst,
    Refuse,
}

impl Several {
    /// Handles an input with several patterns. Returns a warning that only the first is read, or
    /// for `Refuse`, an error with `remedy`.
    pub fn check(self, remedy: Remedy) -> Result<Warning> {
        if self == Self::Refuse {
            return Err(Error::input("this holds several patterns").with_remedy(remedy));
        }
        let message = "there is a second pattern, and only the first was read";
        Ok(Warning::new(WarningKind::Unread, message).with_remedy(Remedy::ReadEach))
    }
}

/// The cells, metadata and warnings that a format's reader has collected so far.
pub(super) struct Draft<'a> {
    pub options: Options,
    /// The metadata read so far. Its cells stay empty until [`Self::finish`].
    pub pattern: Pattern,
    /// Collects the cells, and checks them against the limits as they arrive.
    pub canvas: Canvas<'a>,
    /// Cells that a reader built by itself, as macrocell's does. If set, the canvas is ignored.
    pub cells: Option<LiveCells>,
    /// Whether the file gives absolute coordinates. If not, they count from its top-left corner.
    pub placed: bool,
    /// Where the file's top-left corner is, if it has both a position and a size.
    pub origin: (i128, i128),
    /// The width and height in cells that the file states or takes up, empty margins included.
    pub size: Option<(u128, u128)>,
    /// Whether a finite grid centres a box of `size`, rather than the live cells' bounding box.
    pub centres_size: bool,
    /// How to interpret the state numbers of the file's cells.
    pub states: States,
    /// The format that was found, if the reader handles several formats, as the JSON reader does.
    pub format: Option<Format>,
    /// The rule files that are embedded in the input.
    pub tables: Vec<Arc<RuleText>>,
    /// Where else to look for a rule's table, if one is to be looked for.
    pub rules: Option<&'a dyn TableFinder>,
    /// A description of something in the file that is not part of the pattern, such as
    /// `its header`. It needs no warning, but would be lost if an output replaced the file.
    pub left_out: Option<&'static str>,
    /// Whether the file has stated a rule yet.
    pub has_rule: bool,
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
            origin: (0, 0),
            size: None,
            centres_size: true,
            states: options.states.map_or(States::Two, States::counted),
            format: None,
            tables: Vec::new(),
            rules: None,
            left_out: None,
            has_rule: false,
            limits,
            warnings: Vec::new(),
        }
    }

    pub fn warn(&mut self, kind: WarningKind, text: impl Display) {
        self.add_warning(Warning::new(kind, text));
    }

    /// Warns that the reader made a guess, which the user can overrule with `remedy`.
    pub fn warn_of_guess(&mut self, text: impl Display, remedy: Remedy) {
        self.add_warning(Warning::new(WarningKind::Assumed, text).with_remedy(remedy));
    }

    /// Records a warning, unless an equal one is already recorded.
    pub fn add_warning(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Counts a name or a comment against the memory limit. Call this before storing `text`.
    pub fn make_room_for(&mut self, text: &str) -> Result<()> {
        self.canvas.set_aside((text.len() as u128 + 1) * COPIES_OF_TEXT)
    }

    pub fn add_comment(&mut self, line: &str) -> Result<()> {
        self.make_room_for(line).map(|()| self.pattern.push_comment(line))
    }

    /// Sets the rule from its text in the file, which may end in a grid such as `:T64,64`. Replaces
    /// any earlier rule, and updates `states` to match.
    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        let refusal = || Error::input(format!("'{}' is not a rule", excerpt(text)));
        if text.len() > LONGEST_RULE {
            return Err(refusal());
        }
        self.pattern.rule_line = RuleLine::parse(text);
        // An unknown rule is kept as text and written out again. Refuse one that an RLE header
        // could not hold, since part of it would be read back as cells.
        if !can_hold_rule(&self.pattern.rule_line.to_string()) {
            return Err(refusal());
        }
        if let Some(rules) = self.rules {
            let name = RuleLine::split(text).0.trim();
            let warnings = rules.complete(&mut self.pattern.rule_line, name, &self.tables)?;
            warnings.into_iter().for_each(|warning| self.add_warning(warning));
        }
        self.has_rule = true;
        // A rule that cannot be simulated may have any states.
        let count = self.pattern.rule_line.states().unwrap_or(256);
        self.states = States::counted(count.max(self.options.states.unwrap_or(0)));
        Ok(())
    }

    /// Sets the rule, unless the file has already stated one. In that case the first rule stays,
    /// with a warning if the two differ.
    pub fn offer_rule(&mut self, text: &str) -> Result<()> {
        if !self.has_rule {
            return self.set_rule(text);
        }
        let (offered, first) = (RuleLine::parse(text), self.pattern.rule_line.clone());
        if text != first.to_string() && offered != first && offered.rule().ok() != first.rule().ok()
        {
            let message =
                format!("the file states two rules, and {} was taken", excerpt(&first.to_string()));
            self.warn_of_guess(message, Remedy::StateRule);
        }
        Ok(())
    }

    /// Adds a row of cells from `(x, y)` rightwards, each given as a `bool` or as a state number.
    /// Returns the length of the row, dead cells included.
    #[inline]
    pub fn add_row(
        &mut self,
        (x, y): (i128, i128),
        cells: impl Iterator<Item = Result<impl Into<u8>>>,
    ) -> Result<u64> {
        self.limits.check_cancel()?;
        let mut bits = 0;
        let mut count = 0u64;
        for state in cells {
            match state?.into() {
                alive @ (0 | 1) => bits |= u64::from(alive) << (count % 64),
                dying => self.canvas.add_cell_in_state(x + i128::from(count), y, dying)?,
            }
            count += 1;
            if count.is_multiple_of(64) {
                self.limits.check_cancel()?;
                self.canvas.add_bits(x + i128::from(count - 64), y, std::mem::take(&mut bits))?;
            }
        }
        self.canvas.add_bits(x + i128::from(count / 64 * 64), y, bits).map(|()| count)
    }

    /// Warns of the LifeViewer commands that would add cells, since they are not run. LifeViewer
    /// scripts are written in comments, between `[[` and `]]`.
    fn warn_of_viewer_commands(&mut self) {
        let comments = self.pattern.comments.clone();
        let scripts = comments.split("[[").skip(1).filter_map(|rest| rest.split("]]").next());
        for word in scripts.flat_map(str::split_whitespace) {
            if matches!(word, "PASTE" | "RANDOMIZE") {
                self.warn(WarningKind::Unread, format!("LifeViewer's {word} was not carried out"));
            }
        }
    }

    /// Builds the pattern, and records that it was read as `format`, unless the reader found
    /// another.
    pub fn finish(mut self, format: Format) -> Result<Found> {
        self.warn_of_viewer_commands();
        let rule = self.pattern.rule_line.to_string();
        for table in self.tables.clone() {
            if RuleLine::split(&rule).0 != table_name(&table.name) {
                let name = excerpt(&table.name);
                let message =
                    format!("the table '{name}' was left out, since the pattern does not use it");
                self.add_warning(
                    Warning::new(WarningKind::Unread, message).with_remedy(Remedy::StateRule),
                );
            }
        }
        let canvas = std::mem::replace(&mut self.canvas, Canvas::new(self.limits));
        self.pattern.cells = self.cells.take().unwrap_or_else(|| canvas.finish().into());
        let mut pattern = Pattern { is_rule_assumed: !self.has_rule, ..self.pattern };
        if !self.placed || self.size.is_some() {
            let corner = pattern.bounds().map_or(self.origin, |bounds| bounds.min.wide());
            let padding = Cell::checked(corner.0 - self.origin.0, corner.1 - self.origin.1);
            let (size, centres_size, has_position) = (self.size, self.centres_size, self.placed);
            pattern.layout =
                padding.ok().map(|padding| Layout { padding, size, centres_size, has_position });
        }
        let format = self.format.unwrap_or(format);
        let Self { warnings, left_out, tables, .. } = self;
        Ok(Found { format, pattern, warnings, left_out, tables })
    }
}

/// The result of reading an input: the pattern, the format it was in, and any warnings.
#[derive(Default)]
pub(super) struct Found {
    pub format: Format,
    pub pattern: Pattern,
    pub warnings: Vec<Warning>,
    /// See [`Draft::left_out`].
    pub left_out: Option<&'static str>,
    /// The rule files that are embedded in the input.
    pub tables: Vec<Arc<RuleText>>,
}

impl Found {
    /// Centres the pattern on its finite grid, if it has one and the file gave no position.
    pub fn centred_on_grid(mut self, limits: &Limits) -> Result<Self> {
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
