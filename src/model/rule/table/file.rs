//! A rule file that has been checked, and is compiled only if its rule is asked for.

use std::sync::{Mutex, PoisonError};

use super::sections::Sections;
use super::{Table, transitions, tree};
use crate::model::rule::{Family, Rule, names};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::warning::Warning;

/// The text of the rule file that is built in under this `name`, if there is one.
pub(crate) fn built_in_file(name: &str) -> Option<&'static str> {
    (names::comparable(name) == "wireworld")
        .then_some(include_str!("../../../../patterns/WireWorld.rule"))
}

/// Returns the name to use for a table called `name`. The name is changed if a pattern file could
/// not state it, or if it would be read as another rule.
pub(crate) fn table_name(name: &str) -> String {
    let is_unsafe = |symbol: char| {
        symbol.is_control() || symbol.is_whitespace() || ":;,[]=$!`~".contains(symbol)
    };
    let safe = name.replace(is_unsafe, "_");
    if safe.is_empty() || !Rule::may_be_table(&safe) { safe + "-table" } else { safe }
}

/// A rule file whose syntax has been checked. It is compiled when its rule is first needed.
#[derive(Debug)]
pub(crate) struct RuleFile {
    pub name: String,
    /// The file's text as Golly can read it, starting with `@RULE` and the name.
    pub text: String,
    /// Whether torlife finds the table by its name alone, wherever the pattern is.
    pub is_installed: bool,
    pub states: u16,
    /// The limits that the file was parsed under.
    pub limits: Limits,
    /// The cached result of compiling the file, or `None` if it has not been compiled yet.
    compiled: Mutex<Option<Result<Rule>>>,
}

impl RuleFile {
    /// Checks the rule file `text`, and returns it under this `name` with a warning for each kind of
    /// typing slip in it. The positions of errors and slips are counted in `text`.
    pub fn parse(
        name: &str,
        text: &str,
        is_installed: bool,
        limits: &Limits,
    ) -> Result<(Self, Vec<Warning>)> {
        limits.check_copies("the rule file", text.trim_start().len() as u128, 16)?;
        let (sections, safe_name, mut slips) = (Sections::new(text), table_name(name), Vec::new());
        let states = match sections.table()? {
            section if section.name == "@TREE" => tree::parse(section, limits)?.states,
            section => transitions::parse(section, &mut slips)?.states,
        };
        let file = Self {
            text: sections.tidied(&safe_name),
            is_installed: is_installed && safe_name == name,
            name: safe_name,
            states,
            limits: limits.clone(),
            compiled: Mutex::default(),
        };
        Ok((file, slips))
    }

    /// The file's rule, which is compiled under `limits` unless it has been already.
    pub fn rule(&self, limits: &Limits) -> Result<Rule> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        // A failure is kept too, unless other limits could mend it.
        compiled.take_if(|outcome| outcome.as_ref().is_err_and(Error::may_pass_on_retry));
        let compile = || Ok(Family::Table(Table::compile(self, limits)?.into()).into());
        compiled.get_or_insert_with(compile).as_ref().cloned().map_err(|error| error.quoted())
    }
}
