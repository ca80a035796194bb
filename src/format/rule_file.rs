//! Rule files: their text as people save or paste it, and the places in which they may lie.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stream::Stream;
use super::text::{Line, Text, is_space};
use crate::model::pattern::RuleLine;
use crate::model::rule::stated_name;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::warning::Warning;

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
}

/// Looks for the tables that patterns name.
pub(super) trait TableFinder {
    /// Looks for the rule table called `name`, starting with the `embedded` files, and stores it in
    /// `line` if it is found. Returns any warnings about the table.
    ///
    /// If there is no such table, or it is in another file that cannot be used, the pattern keeps
    /// the name and its states. It can then be described and converted, but not run.
    fn complete(
        &self,
        line: &mut RuleLine,
        name: &str,
        embedded: &[Arc<RuleText>],
    ) -> Result<Vec<Warning>>;
}

/// A folder or a zip archive that may hold rule files.
pub(super) trait Place {
    /// The path of the folder or archive, for messages.
    fn path(&self) -> &Path;

    /// Returns the contents of the file called `file_name`, or `None` if there is no such file
    /// here.
    fn read(&self, file_name: &str, limits: &Limits) -> Result<Option<Vec<u8>>>;
}

impl Place for PathBuf {
    fn path(&self) -> &Path {
        self
    }

    fn read(&self, file_name: &str, limits: &Limits) -> Result<Option<Vec<u8>>> {
        let path = self.join(file_name);
        let read =
            || Stream::open(File::open(&path)?, Some(path.metadata()?.len()))?.into_bytes(limits);
        path.is_file().then(read).transpose()
    }
}

/// Whether `path` has the extension of one of Golly's rule files, such as `.rule` or `.colors`.
/// Such a file is not a pattern, but the patterns beside it may use it.
pub(super) fn is_rule_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["rule", "table", "tree", "colors", "icons"]
        .iter()
        .any(|own| extension.eq_ignore_ascii_case(own))
}

/// The folder that the file at `path` is in.
pub(super) fn folder_of(path: &Path) -> PathBuf {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).into()
}
