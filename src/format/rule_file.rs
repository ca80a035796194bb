//! The text of a rule file as people save or paste it, cleaned for the parser in `model/rule`.

use std::sync::Arc;

use super::decoding::TextStream;
use super::split::Splitter;
use super::text::{Line, Text, is_space};
use crate::model::rule::stated_name;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// A rule file, with plain spaces and line feeds, and with no quoting.
#[derive(Debug)]
pub(super) struct RuleText {
    /// The name after `@RULE`, or nothing if the file has no such line.
    pub name: String,
    pub text: String,
    /// The number of the input's lines that come before the text, for the position of an error.
    pub earlier_lines: usize,
}

impl RuleText {
    pub fn new(file: &str, earlier_lines: usize) -> Self {
        let mut text = String::new();
        for Line { text: line, indent } in Text::new(file) {
            text.extend([&" ".repeat(indent), &line.replace(is_space, " "), "\n"]);
        }
        Self { name: stated_name(&text).unwrap_or_default().into(), text, earlier_lines }
    }

    /// The rule file in `bytes`, without any prose, code fences or example patterns round it.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Arc<Self>> {
        let text = TextStream::new(bytes, limits).into_string()?;
        limits.check_copies("the rule file", text.len() as u128, 4)?;
        let found = Splitter::new(TextStream::of(text.clone(), limits), false)?.first_table()?;
        // The older `.table`, `.tree` and `.colors` files have no headings.
        Ok(found.unwrap_or_else(|| Self::new(&text, 0).into()))
    }
}
