//! The parts that have been found in a text, while they wait for their rule tables.
//!
//! A table goes with the patterns that name it. It may come before them, directly after one of them,
//! or some way further on. So a part that names a table which has not been seen yet is held back for
//! a while.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::Part;
use crate::format::rule_file::RuleText;
use crate::format::text::{Text, after, is_space};
use crate::format::{header, metadata};
use crate::model::pattern::RuleLine;

/// How many later parts are read in search of a part's table.
const LOOK_AHEAD: usize = 1000;

/// A part whose text has not been taken from the input yet.
pub(super) struct Waiting {
    pub range: Range<usize>,
    pub part: Part,
    /// The name of its rule, if that could be a table's.
    rule: Option<String>,
    /// Whether this part's table came earlier in the text, and did not directly follow another
    /// pattern that uses it. If so, a later table of the same name does not replace it.
    is_below_own_table: bool,
}

/// The latest table with some name.
struct Known {
    table: Arc<RuleText>,
    /// Whether the table comes directly after a pattern that uses it.
    follows_its_pattern: bool,
    is_used: bool,
}

#[derive(Default)]
pub(super) struct Queue {
    pub waiting: VecDeque<Waiting>,
    tables: HashMap<String, Known>,
    /// The number of parts so far, whether or not they have left the queue.
    pub count: u64,
    /// The memory that the tables take.
    pub table_bytes: usize,
    /// Whether text has been passed over since the latest part was added.
    pub has_passed_over: bool,
    /// The first line of that text that is in a code block.
    pub unread_code: Option<usize>,
}

impl Queue {
    /// Adds `part`, whose `text` is in this `range` of the input.
    pub fn push(&mut self, mut part: Part, range: Range<usize>, text: &str) {
        part.has_text_round_it = std::mem::take(&mut self.has_passed_over);
        part.unread_code = self.unread_code.take();
        let rule = rule_name(text).map(str::to_owned);
        let known = rule.as_ref().and_then(|name| self.tables.get_mut(name));
        let is_below_own_table = known.as_ref().is_some_and(|known| !known.follows_its_pattern);
        if let Some(known) = known {
            known.is_used = true;
            part.tables = vec![known.table.clone()];
        }
        self.count += 1;
        self.waiting.push_back(Waiting { range, part, rule, is_below_own_table });
    }

    /// Notes a `table`, and gives it to the waiting parts that it is meant for.
    pub fn add_table(&mut self, table: RuleText) {
        let (table, mut is_used, mut follows_its_pattern) = (Arc::new(table), false, false);
        // If a table of this name was seen before, the new one can apply only to the latest part.
        let reach = if self.tables.contains_key(&table.name) { 1 } else { usize::MAX };
        for (back, waiting) in self.waiting.iter_mut().rev().take(reach).enumerate() {
            if waiting.rule.as_ref() == Some(&table.name) && !waiting.is_below_own_table {
                waiting.part.tables = vec![table.clone()];
                (is_used, follows_its_pattern) = (true, follows_its_pattern || back == 0);
            }
        }
        let bytes = |table: &RuleText| table.text.len() + 8 * size_of::<RuleText>();
        self.table_bytes += bytes(&table);
        let known = Known { table: table.clone(), follows_its_pattern, is_used };
        if let Some(earlier) = self.tables.insert(table.name.clone(), known) {
            self.table_bytes -= bytes(&earlier.table);
            self.has_passed_over |= !earlier.is_used;
        }
    }

    /// The tables that are known, in the order of the text.
    pub fn tables(&self) -> Vec<Arc<RuleText>> {
        let mut tables = Vec::from_iter(self.tables.values().map(|known| known.table.clone()));
        tables.sort_by_key(|table| table.earlier_lines);
        tables
    }

    /// Completes the last part, once the text has ended. An only part gets every table.
    pub fn finish(&mut self) {
        let (tables, is_only) = (self.tables(), self.count == 1);
        let Some(Waiting { part, .. }) = self.waiting.back_mut() else { return };
        part.has_text_round_it |=
            self.has_passed_over || !is_only && self.tables.values().any(|known| !known.is_used);
        part.unread_code = part.unread_code.or(self.unread_code);
        if is_only {
            part.tables = tables;
        }
    }

    /// Removes the first part, if the text `has_ended` or nothing later in it can concern that part.
    pub fn pop(&mut self, has_ended: bool) -> Option<Waiting> {
        let first = self.waiting.front()?;
        let awaits_table = first.rule.is_some() && first.part.tables.is_empty();
        let most_waiting = if awaits_table { LOOK_AHEAD } else { 1 };
        (has_ended || self.waiting.len() > most_waiting).then(|| self.waiting.pop_front())?
    }
}

/// The rule that the top of the pattern `text` states, without its grid. `None` if that has a slash,
/// as notations do.
fn rule_name(text: &str) -> Option<&str> {
    const MOST_LINES: usize = 200;
    let whole = Text::new(text);
    let stated = |line| match header::find(line) {
        Some(start) => Some(header::read(&mut whole.starting_at(start)).rule),
        None => after("#R ", line.text).or_else(|| metadata::stated_rule(line.text)).map(Some),
    };
    let rule = whole.take(MOST_LINES).find_map(stated)??;
    Some(RuleLine::split(rule).0.trim_matches(is_space)).filter(|name| !name.contains('/'))
}
