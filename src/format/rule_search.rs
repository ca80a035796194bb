//! Finding the rule file that a name stands for.
//!
//! A notation or a common name never means a file. Any other name is looked for in this order:
//! embedded in the input; beside it or in its zip archive; in the caller's folders; in those of
//! `TORLIFE_RULE_PATH`; among the built-in tables; and in the folders of an installed Golly.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::draft::Found;
use super::stream::{self, Stream};
use super::{OutputFiles, rule_file};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::file::OutputFile;
use crate::limits::Limits;
use crate::model::rule::{Rule, Table};
use crate::system;
use crate::text::excerpt;
use crate::warning::{Warning, WarningKind};

/// The environment variable that lists folders of rule files, as `PATH` lists those of programs.
const RULE_PATH: &str = "TORLIFE_RULE_PATH";

/// A rule, with a warning for each kind of typing slip in its file.
pub(super) type FoundRule = (Rule, Vec<Warning>);

/// A folder or a zip archive that may hold rule files.
pub(super) trait Place {
    /// The path by which messages name it.
    fn path(&self) -> &Path;

    /// The bytes of its file that has this name, or `None` if it has none.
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

/// Whether `path` is named as a rule file is. Such a file serves the patterns beside it.
pub(super) fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rule")
}

/// The folder that the file at `path` is in.
pub(super) fn folder_of(path: &Path) -> PathBuf {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")).into()
}

/// Where to look for a rule file, besides the places that are always searched.
pub(super) struct RuleSearch<'a> {
    /// The archive and the folder that the input is in, as far as it has them.
    pub near_input: &'a [&'a dyn Place],
    /// The caller's folders.
    pub folders: &'a [PathBuf],
    /// The job's outputs, none of which may replace a rule file that is given by its path.
    pub outputs: &'a OutputFiles,
    pub limits: &'a Limits,
}

impl RuleSearch<'_> {
    /// The rule that a user means by `text`: a notation, the path of a rule file, or its name.
    pub fn given(&self, text: &str) -> Result<FoundRule> {
        let path = Path::new(text);
        let is_path =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rule"));
        match (Rule::from_notation(text), Table::stated_name(text)) {
            (Ok(rule), _) => Ok((rule, Vec::new())),
            (_, Some(name)) => {
                Rule::from_table(name, &rule_file::cleaned(text), false, self.limits)
            }
            _ if is_path => {
                self.outputs.spare_file(path)?;
                let [stem, file_name] = [path.file_stem(), path.file_name()]
                    .map(|part| part.unwrap_or_default().to_string_lossy());
                let found = self.in_file(&folder_of(path), &file_name, &stem, false)?;
                found.ok_or_else(|| Error::input("there is no such rule file").in_file(text))
            }
            _ => self.named(text.trim())?.ok_or_else(|| self.absence(text)),
        }
    }

    /// Gives the pattern that was `found` the table that its rule names, if that is no notation.
    ///
    /// If there is no such table, or it is in another file that cannot be used, the pattern keeps
    /// the name and its states. It can then be described and converted, but not run.
    pub fn complete(&self, found: &mut Found) -> Result<()> {
        let name = found.pattern.rule_line.foreign_rule().map(str::to_owned);
        let mut embedded = None;
        for text in std::mem::take(&mut found.rule_files) {
            let stated = Table::stated_name(&text).unwrap_or_default();
            if embedded.is_none() && Some(stated) == name.as_deref() {
                let (rule, slips) = Rule::from_table(stated, &text, false, self.limits)?;
                embedded = Some((rule, slips));
            } else {
                let message = format!(
                    "the table '{}' was left out, since the pattern does not use it",
                    excerpt(stated)
                );
                found.warnings.push(Warning::new(WarningKind::Unread, message));
            }
        }
        let Some(name) = name else { return Ok(()) };
        match embedded.map_or_else(|| self.named(&name), |rule| Ok(Some(rule))) {
            Ok(Some((rule, slips))) => {
                found.pattern.rule_line.set_rule(rule);
                found.warnings.extend(slips);
            }
            Ok(None) => found.pattern.rule_line.set_refusal(self.absence(&name)),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => {
                let message = format!("the rule cannot be run: {error}");
                found.warnings.push(Warning::new(WarningKind::RuleFile, message));
                found.pattern.rule_line.set_refusal(error);
            }
        }
        Ok(())
    }

    /// The caller's folders, and then those of the environment.
    fn rule_folders(&self) -> Vec<PathBuf> {
        let listed = std::env::var_os(RULE_PATH).unwrap_or_default();
        let listed = std::env::split_paths(&listed).filter(|folder| folder != Path::new(""));
        self.folders.iter().cloned().chain(listed).collect()
    }

    /// The first table that has this `name`, or `None` if there is none.
    fn named(&self, name: &str) -> Result<Option<FoundRule>> {
        let file_name = file_name(name);
        let near =
            self.near_input.iter().map(|place| self.in_file(*place, &file_name, name, false));
        let in_folder = |folder: PathBuf| self.in_file(&folder, &file_name, name, true);
        let built_in =
            std::iter::once_with(|| Ok(Rule::built_in_table(name).map(|rule| (rule, Vec::new()))));
        near.chain(self.rule_folders().into_iter().map(in_folder))
            .chain(built_in)
            .chain(system::golly_rule_folders().into_iter().map(in_folder))
            .find_map(Result::transpose)
            .transpose()
    }

    /// The table in the file `file_name` of `place`, under this `name`, or `None` if there is no
    /// such file. As in Golly, `A-B.rule` takes the sections that it lacks from `A-shared.rule`.
    fn in_file(
        &self,
        place: &dyn Place,
        file_name: &str,
        name: &str,
        is_installed: bool,
    ) -> Result<Option<FoundRule>> {
        let path = place.path().join(file_name);
        let text_of = |file_name: &str| {
            let Some(bytes) = place.read(file_name, self.limits)? else { return Ok(None) };
            // An example pattern may follow the table.
            let (text, limits) = stream::decode(&bytes, self.limits.clone())?;
            let table = rule_file::take_out(&text, &limits)?.1.into_iter().next();
            Ok(Some(table.unwrap_or_else(|| rule_file::cleaned(&text))))
        };
        let compile = |mut text: String| {
            if let Some((family, _)) = file_name.rsplit_once('-')
                && let Some(shared) = text_of(&format!("{family}-shared.rule"))?
            {
                text = Table::completed(&text, &shared);
            }
            let (rule, slips) = Rule::from_table(name, &text, is_installed, self.limits)?;
            let located =
                |slip: Warning| Warning::new(slip.kind(), format!("{}:{slip}", path.display()));
            Ok((rule, slips.into_iter().map(located).collect()))
        };
        let found = text_of(file_name).and_then(|text| text.map(compile).transpose());
        found.map_err(|error: Error| error.in_file(path.display()))
    }

    /// The error for a `name` that is no rule. Unless it seems to be a mistyped notation, the
    /// error says where a file was looked for.
    fn absence(&self, name: &str) -> Error {
        let refusal = Rule::from_notation(name).err().unwrap_or_else(|| Error::input(name));
        if name.contains(['/', ',']) || !name.starts_with(char::is_alphabetic) {
            return refusal;
        }
        let golly = system::golly_rule_folders().into_iter().filter(|folder| folder.is_dir());
        let near = self.near_input.iter().map(|place| place.path().to_owned());
        let places = near.chain(self.rule_folders()).chain(golly);
        let places = Vec::from_iter(places.map(|place| format!("'{}'", place.display())));
        let file_name = excerpt(&file_name(name));
        let message = match places.is_empty() {
            true => format!("{refusal}, and there is no folder in which to look for {file_name}"),
            false => format!("{refusal}, and there is no {file_name} in {}", places.join(" or ")),
        };
        Error::input(message).with_remedy(Remedy::NameRuleDir)
    }
}

/// The name of the file for the rule with this `name`. As in Golly, slashes become underscores, so
/// no name leads out of a folder.
fn file_name(name: &str) -> String {
    system::file_name_for(&format!("{}.rule", name.replace(['/', '\\'], "_")))
}

/// Whether the rule file for `rule`, which is a table, already lies beside the file `output`. It is
/// an error if a file of that name is there and holds another rule.
pub(crate) fn has_table_beside(output: &Path, rule: &Rule, limits: &Limits) -> Result<bool> {
    let (folder, name) = (folder_of(output), rule.to_string());
    let search = RuleSearch { near_input: &[], folders: &[], outputs: &OutputFiles::new(), limits };
    match search.in_file(&folder, &file_name(&name), &name, false) {
        Ok(None) => Ok(false),
        Ok(Some((found, _))) if found == *rule => Ok(true),
        Err(error) if error.kind() != ErrorKind::Input => Err(error),
        _ => Err(Error::input(format!(
            "this format needs the rule's table in {}, but that file holds something else; \
             write to another folder, or as RLE",
            folder.join(file_name(&name)).display()
        ))),
    }
}

/// Writes the rule file for `rule`, which is a table, beside the file `output`, unless it is
/// [already there](has_table_beside).
pub(crate) fn save_table_beside(output: &Path, rule: &Rule, limits: &Limits) -> Result<()> {
    // Threads that convert a folder may bring different tables of one name.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    if has_table_beside(output, rule, limits)? {
        return Ok(());
    }
    let mut file =
        OutputFile::create(&folder_of(output).join(file_name(&rule.to_string())).into())?;
    file.write_all(rule.table().unwrap_or_default().as_bytes())?;
    file.commit()
}
