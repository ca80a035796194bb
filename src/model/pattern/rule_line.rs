//! A rule with its grid suffix, as a file states them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::model::rule::{Rule, RuleFile};
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// A rule and a grid, such as `B3/S23:T64,48`. A part that cannot be simulated is kept as text, so
/// that converting a file loses nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuleLine {
    rule: Result<Rule, Foreign>,
    /// The grid, or else the text that could not be parsed as one.
    grid: Result<Topology, String>,
}

/// A rule that is known only by its name so far. Two are equal if they have the same text.
#[derive(Clone, Debug)]
struct Foreign {
    text: String,
    /// The rule's file, or the error that says why no file can be used. `None` if no file has been
    /// looked for.
    file: Option<Result<Arc<RuleFile>, Arc<Error>>>,
}

impl PartialEq for Foreign {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Foreign {}

impl Hash for Foreign {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl Default for RuleLine {
    fn default() -> Self {
        Self::new(Rule::default(), Topology::plane())
    }
}

impl RuleLine {
    pub fn new(rule: Rule, grid: Topology) -> Self {
        Self { rule: Ok(rule), grid: Ok(grid) }
    }

    /// Cuts the `text` of a rule line into that of its rule and that of its grid, which may be empty.
    pub fn split(text: &str) -> (&str, &str) {
        text.split_once(':').unwrap_or((text, ""))
    }

    /// Parses a rule line without looking for a rule table, so the name of one is kept as text.
    pub fn parse(text: &str) -> Self {
        let (rule, grid) = Self::split(text);
        let rule = part(rule, Rule::from_notation).map_err(|text| Foreign { text, file: None });
        Self { rule, grid: part(grid, str::parse) }
    }

    /// The rule, or the error that says why it cannot be simulated.
    pub fn rule(&self) -> Result<Rule> {
        match &self.rule {
            Ok(rule) => Ok(rule.clone()),
            Err(Foreign { file: Some(Ok(file)), .. }) => file.rule(&file.limits),
            Err(Foreign { file: Some(Err(refusal)), .. }) => Err(refusal.quoted()),
            Err(Foreign { text, .. }) => text.parse(),
        }
    }

    /// Returns the rule, or `None` if it is a table that is not yet compiled or cannot be
    /// simulated.
    pub fn known_rule(&self) -> Option<&Rule> {
        self.rule.as_ref().ok()
    }

    /// The rule's file, if it has been found and not yet compiled.
    fn file(&self) -> Option<&RuleFile> {
        self.rule.as_ref().err()?.file.as_ref()?.as_deref().ok()
    }

    /// The rule's number of states, if that is known.
    pub fn states(&self) -> Option<u16> {
        self.known_rule().map(Rule::states).or_else(|| Some(self.file()?.states))
    }

    pub fn is_table(&self) -> bool {
        self.known_rule().is_some_and(|rule| rule.table().is_some()) || self.file().is_some()
    }

    /// Returns the text of the rule's file, if a saved pattern must embed that text because the
    /// rule is not installed.
    pub fn table_to_embed(&self) -> Option<&str> {
        let file = || self.file().filter(|file| !file.is_installed).map(|file| &*file.text);
        self.known_rule().map_or_else(file, Rule::table_to_embed)
    }

    /// The grid, or the error that says why it cannot be simulated.
    pub fn grid(&self) -> Result<Topology> {
        self.grid.clone().or_else(|text| text.parse())
    }

    /// The rule's text, if it is not one that can be simulated.
    pub fn foreign_rule(&self) -> Option<&str> {
        self.rule.as_ref().err().map(|foreign| &*foreign.text)
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = Ok(rule);
    }

    /// Records why no rule file could be used for a rule that cannot be simulated.
    pub fn set_refusal(&mut self, refusal: Error) {
        if let Err(foreign) = &mut self.rule {
            foreign.file = Some(Err(refusal.into()));
        }
    }

    /// Makes the rule that of `file`, which is compiled only when the rule is asked for.
    pub fn set_table(&mut self, file: Arc<RuleFile>) {
        self.rule = Err(Foreign { text: file.name.clone(), file: Some(Ok(file)) });
    }

    /// Compiles the rule's file now, if it has one. Returns a warning if that cannot be done.
    pub fn compile_table(&mut self, limits: &Limits) -> Result<Option<Warning>> {
        match self.file().map(|file| file.rule(limits)) {
            Some(Ok(rule)) => self.set_rule(rule),
            Some(Err(error)) => return self.refuse_table(error).map(Some),
            None => {}
        }
        Ok(None)
    }

    /// Records that the rule's file cannot be used because of `error`, and returns a warning that
    /// says so. An error that is not the file's fault is returned as it is.
    pub fn refuse_table(&mut self, error: Error) -> Result<Warning> {
        if error.may_pass_on_retry() {
            return Err(error);
        }
        let warning =
            Warning::new(WarningKind::RuleFile, format!("the rule cannot be run: {error}"));
        // A file that was only too large to compile is still written out with the pattern.
        if self.file().is_none() {
            self.set_refusal(error);
        }
        Ok(warning)
    }

    pub fn set_rule_of(&mut self, other: &Self) {
        self.rule = other.rule.clone();
    }

    pub fn set_grid(&mut self, grid: Topology) {
        self.grid = Ok(grid);
    }

    pub fn has_rule_of(&self, other: &Self) -> bool {
        self.rule == other.rule
    }

    pub fn has_grid_of(&self, other: &Self) -> bool {
        self.grid == other.grid
    }

    pub fn is_life(&self) -> bool {
        self.rule.as_ref().is_ok_and(Rule::is_life)
    }

    pub fn is_plane(&self) -> bool {
        self.grid.as_ref().is_ok_and(Topology::is_plane)
    }
}

/// Parses the rule or the grid of a rule line. Blank `text` gives the default, and `text` that
/// cannot be parsed is returned as the error.
fn part<T: Default>(text: &str, parse: fn(&str) -> Result<T>) -> Result<T, String> {
    match text.trim() {
        "" => Ok(T::default()),
        text => parse(text).map_err(|_| text.to_owned()),
    }
}

impl fmt::Display for RuleLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.rule {
            Ok(rule) => write!(f, "{rule}")?,
            Err(foreign) => f.write_str(&foreign.text)?,
        }
        match &self.grid {
            Ok(grid) if grid.is_plane() => Ok(()),
            Ok(grid) => write!(f, ":{grid}"),
            Err(text) => write!(f, ":{text}"),
        }
    }
}
