//! The commands in a search's report, each of which shows one of its soups again.
//!
//! They are for a POSIX shell, in the folder where the search was started.

use std::io::Write;

use flate2::Crc;

use super::batch::SearchBatch;
use super::job::{SearchSetup, Soups};
use crate::analysis::DEFAULT_CAP;
use crate::model::rule::Rule;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::survey::folder::Folder;

/// Makes the commands for the soups of one search.
pub(super) struct Replay<'a> {
    setup: &'a SearchSetup,
    /// The sum of the search's batches, which holds any soups that were given as inputs.
    total: &'a SearchBatch,
    /// The option that names the rule, with a space before it, or nothing if none is needed.
    rule_option: String,
}

impl<'a> Replay<'a> {
    /// Prepares the commands. If the rule is a table that is not built in, this saves a copy of it in
    /// `folder` for them to name, since it may have come from a pipe or from another machine.
    pub fn new(setup: &'a SearchSetup, total: &'a SearchBatch, folder: &Folder) -> Result<Self> {
        let name = setup.rule.to_string();
        let is_built_in = || name.parse().is_ok_and(|rule: Rule| rule == setup.rule);
        let rule_option = match setup.rule.table().filter(|_| !is_built_in()) {
            Some(table) => format!(" --rule {}", shell_word(&save_table(&name, table, folder)?)),
            // An input may state a rule of its own, which the search did not use.
            None if setup.rule.is_life() && setup.job.inputs.is_none() => String::new(),
            None => format!(" --rule {}", shell_word(&name)),
        };
        Ok(Self { setup, total, rule_option })
    }

    /// The command that lists the objects which the soup with this `number` leaves.
    pub fn analyze(&self, number: u64, limits: &Limits) -> Result<String> {
        let mut command = format!("torlife analyze {}", self.soup(number, limits)?);
        let job = &self.setup.job;
        if job.generations > DEFAULT_CAP {
            command += &format!(" -g {}", job.generations);
        }
        if job.max_work > Limits::default().max_work() {
            command += &format!(" --max-work {}", job.max_work);
        }
        Ok(command + " --objects")
    }

    /// The command that plays the soup with this `number` in a terminal.
    pub fn watch(&self, number: u64, limits: &Limits) -> Result<String> {
        Ok(format!("torlife watch {}", self.soup(number, limits)?))
    }

    /// The arguments that give the soup with this `number`, under the search's rule.
    fn soup(&self, number: u64, limits: &Limits) -> Result<String> {
        let id = self.total.name_of(number, self.setup);
        let cells = match self.setup.soups {
            Soups::Hashed(symmetry) if symmetry == Default::default() => format!("--hashsoup {id}"),
            Soups::Hashed(symmetry) => format!("--hashsoup {id} --symmetry {symmetry}"),
            Soups::Random((width, height), density) => {
                format!("--soup {density} --size {width}x{height} --seed {id}")
            }
            // RLE with no header has no position, which decides which way each triangle points.
            Soups::Given if self.setup.rule.is_triangular() => {
                let corner = self.total.soup(number, self.setup, limits)?.bounds();
                let (x, y) = corner.map_or((0, 0), |bounds| (bounds.x(), bounds.y()));
                format!("{} --at={x},{y}", shell_word(&id))
            }
            Soups::Given => shell_word(&id),
        };
        Ok(cells + &self.rule_option)
    }
}

/// Saves `table`, the text of the rule with this `name`, in `folder` and returns its path. The
/// file's name has a checksum of the text, so that it replaces no other table.
fn save_table(name: &str, table: &str, folder: &Folder) -> Result<String> {
    let mut crc = Crc::new();
    crc.update(table.as_bytes());
    let stem = String::from_iter(name.chars().filter(char::is_ascii_alphanumeric).take(100));
    let file_name = format!("{stem}_{:08x}.rule", crc.sum());
    let mut file = folder.create(&file_name)?;
    file.write_all(table.as_bytes())?;
    file.commit_to_disk()?;
    Ok(folder.path().join(file_name).display().to_string())
}

/// Writes `text` as one argument that a shell passes on unchanged, and that is no option. Only a
/// path can start with `-`.
///
/// `shell_words::quote` would not do, since it leaves braces and `!` for a shell to expand.
fn shell_word(text: &str) -> String {
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into() };
    match text.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "_-+.,/".contains(symbol)) {
        true => text,
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
