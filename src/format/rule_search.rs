//! Finding the rule file that a name stands for.
//!
//! A notation never means a file. A name is looked for in this order: embedded in the input; beside
//! it or in its zip archive; among the common names of rules; in the caller's folders; in those of
//! `TORLIFE_RULE_PATH`; among the built-in tables; and in the folders of an installed Golly.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::OutputFiles;
use super::decoding::TextStream;
use super::rule_file::{Place, RuleText, TableFinder, folder_of, is_rule_file};
use super::split::Splitter;
use crate::HashMap;
use crate::model::pattern::RuleLine;
use crate::model::rule::{self, Rule, RuleFile, is_only_code};
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::file::OutputFile;
use crate::support::limits::Limits;
use crate::support::system;
use crate::support::text::excerpt;
use crate::support::warning::Warning;

/// The environment variable that lists folders of rule files, as `PATH` lists those of programs.
const RULE_PATH: &str = "TORLIFE_RULE_PATH";

/// A rule, with a warning for each kind of typing slip in its file.
pub(super) type FoundRule = (Rule, Vec<Warning>);

/// A rule file that has been parsed, with a warning for each kind of typing slip in it.
type Parsed = (Arc<RuleFile>, Vec<Warning>);

/// The rule files that have been parsed lately, by their names, their texts and whether they are
/// installed. Each keeps its compiled rule, so a job compiles a table only once.
pub(super) type RuleCache = Arc<Mutex<HashMap<(String, String, bool), Parsed>>>;

/// The text of a rule file, and where it was found.
struct Located {
    text: Arc<RuleText>,
    /// The file's path, for messages. `None` if the text is embedded, built in or given directly.
    path: Option<PathBuf>,
    /// Whether torlife finds it by its name alone, wherever the pattern is.
    is_installed: bool,
}

/// Where to look for a rule file, besides the places that are always searched.
pub(super) struct RuleSearch<'a> {
    /// The archive and the folder that the input is in, as far as it has them.
    pub near_input: &'a [&'a dyn Place],
    /// The caller's folders.
    pub folders: &'a [PathBuf],
    /// The job's outputs, none of which may replace a rule file that is given by its path.
    pub outputs: &'a OutputFiles,
    pub cache: &'a RuleCache,
    pub limits: &'a Limits,
}

impl RuleSearch<'_> {
    /// The rule that a user means by `text`: a notation, a name, or a rule file's path or text. The
    /// name may be that of a file which is `embedded` in the input.
    pub fn given(&self, text: &str, embedded: &[Arc<RuleText>]) -> Result<FoundRule> {
        let path = Path::new(text);
        let found = if let Some(name) = rule::stated_name(text) {
            let text = read_rule_file(text.as_bytes(), self.limits)?;
            Some(self.parse(name, Located { text, path: None, is_installed: false }, "")?)
        } else if is_rule_file(path) {
            Some(self.at_path(path)?)
        } else {
            Rule::may_be_table(text)
                .then(|| self.named(text.trim(), embedded))
                .transpose()?
                .flatten()
        };
        let (file, slips) = match (found, Rule::from_notation(text)) {
            (Some(found), _) => found,
            (None, Ok(rule)) => return Ok((rule, Vec::new())),
            (None, _) if path.is_file() => self.at_path(path)?,
            (None, _) => return Err(self.absence(text)),
        };
        Ok((file.rule(self.limits)?, slips))
    }

    /// The caller's folders, and then those of the environment.
    fn rule_folders(&self) -> Vec<PathBuf> {
        let listed = std::env::var_os(RULE_PATH).unwrap_or_default();
        let listed = std::env::split_paths(&listed).filter(|folder| folder != Path::new(""));
        self.folders.iter().cloned().chain(listed).collect()
    }

    /// Returns the first table called `name` in the search order, or `None` if there is none. If an
    /// earlier file of that name has colours but no table, its colours are added to the result.
    fn named(&self, name: &str, embedded: &[Arc<RuleText>]) -> Result<Option<Parsed>> {
        let own = embedded.iter().filter(|text| text.name == name);
        let own = own.map(|text| Located { text: text.clone(), path: None, is_installed: false });
        let near = self.near_input.iter().map(|place| self.files_in(*place, name, false));
        let in_folder = |folder: PathBuf| self.files_in(&folder, name, true);
        let built_in = rule::built_in_file(name).map(|text| {
            let text = RuleText::new(text, 0).into();
            Ok(vec![Located { text, path: None, is_installed: true }])
        });
        let installed = Rule::from_notation(name).is_err().then(|| {
            let golly = system::golly_rule_folders().into_iter().map(in_folder);
            self.rule_folders().into_iter().map(in_folder).chain(built_in).chain(golly)
        });
        let mut colours = String::new();
        for files in
            [Ok(own.collect())].into_iter().chain(near).chain(installed.into_iter().flatten())
        {
            for file in files? {
                if rule::has_table(&file.text.text) {
                    // The built-in table keeps its own spelling of its name.
                    let is_built_in = file.is_installed && file.path.is_none();
                    let name = if is_built_in { file.text.name.clone() } else { name.into() };
                    return self.parse(&name, file, &colours).map(Some);
                }
                colours.insert_str(0, &rule::colours_in(&file.text.text));
            }
        }
        Ok(None)
    }

    /// The files of `place` that may describe the rule with this `name`, with any table last.
    fn files_in(&self, place: &dyn Place, name: &str, is_installed: bool) -> Result<Vec<Located>> {
        let mut files = Vec::new();
        for extension in ["rule", "colors", "table", "tree"] {
            files.extend(self.file_in(place, &file_name(name, extension), is_installed)?);
            if files.last().is_some_and(|file| rule::has_table(&file.text.text)) {
                break;
            }
        }
        Ok(files)
    }

    /// The file `file_name` of `place`, or `None` if there is none. As in Golly, `A-B.rule` takes the
    /// sections that it lacks from `A-shared.rule`.
    fn file_in(
        &self,
        place: &dyn Place,
        file_name: &str,
        is_installed: bool,
    ) -> Result<Option<Located>> {
        let text_of = |file_name: &str| {
            let bytes = place.read(file_name, self.limits);
            let text = bytes.and_then(|bytes| {
                bytes.map(|bytes| read_rule_file(&bytes, self.limits)).transpose()
            });
            text.map_err(|error| error.in_file(place.path().join(file_name).display()))
        };
        let Some(mut text) = text_of(file_name)? else { return Ok(None) };
        if let Some((family, _)) =
            file_name.rsplit_once('-').filter(|_| file_name.ends_with(".rule"))
            && let Some(shared) = text_of(&format!("{family}-shared.rule"))?
        {
            text = RuleText::new(&rule::completed(&text.text, &shared.text), text.earlier_lines)
                .into();
        }
        Ok(Some(Located { text, path: Some(place.path().join(file_name)), is_installed }))
    }

    /// The table in the file at `path`, which is named after that file.
    fn at_path(&self, path: &Path) -> Result<Parsed> {
        self.outputs.spare_file(path)?;
        let [stem, file_name] = [path.file_stem(), path.file_name()]
            .map(|part| part.unwrap_or_default().to_string_lossy());
        let absence = || Error::input("there is no such rule file").in_file(path.display());
        let file = self.file_in(&folder_of(path), &file_name, false)?.ok_or_else(absence)?;
        // Rename a file that is named like a known rule, so that its results are not mistaken for
        // that rule's.
        let suffix = if Rule::from_notation(&stem).is_ok() { "-table" } else { "" };
        self.parse(&format!("{stem}{suffix}"), file, "")
    }

    /// Parses `file` under this `name`, with any further `colours`, unless that was done before.
    fn parse(&self, name: &str, file: Located, colours: &str) -> Result<Parsed> {
        const MOST_CACHED: usize = 16;
        let Located { text, path, is_installed } = file;
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (name.to_owned(), format!("{}{colours}", text.text), is_installed);
        if !cache.contains_key(&key) {
            // Empty lines stand for those above the text, so that each line keeps its number.
            let numbered = "\n".repeat(text.earlier_lines) + &key.1;
            let parsed = RuleFile::parse(name, &numbered, is_installed, self.limits);
            let (file, slips) = parsed.map_err(|error| {
                path.iter().fold(error, |error, path| error.in_file(path.display()))
            })?;
            if cache.len() == MOST_CACHED {
                cache.clear();
            }
            cache.insert(key.clone(), (file.into(), slips));
        }
        let (file, slips) = &cache[&key];
        let located = |slip: &Warning| match &path {
            Some(path) => Warning::new(slip.kind(), format!("{}:{slip}", path.display())),
            None => slip.clone(),
        };
        Ok((file.clone(), slips.iter().map(located).collect()))
    }

    /// The error for a `name` that is no rule. Unless it seems to be a mistyped notation, the
    /// error says where a file was looked for.
    fn absence(&self, name: &str) -> Error {
        let refusal = Rule::from_notation(name).err().unwrap_or_else(|| Error::input(name));
        if name.contains(['/', ',']) || is_only_code(name) || !name.starts_with(char::is_alphabetic)
        {
            return refusal;
        }
        let golly = system::golly_rule_folders().into_iter().filter(|folder| folder.is_dir());
        let near = self.near_input.iter().map(|place| place.path().to_owned());
        let places = near.chain(self.rule_folders()).chain(golly);
        let places = Vec::from_iter(places.map(|place| format!("'{}'", place.display())));
        let file_name = excerpt(&file_name(name, "rule"));
        let message = match places.is_empty() {
            true => format!("{refusal}, and there is no folder in which to look for {file_name}"),
            false => format!("{refusal}, and there is no {file_name} in {}", places.join(" or ")),
        };
        Error::input(message).with_remedy(Remedy::NameRuleDir)
    }
}

impl TableFinder for RuleSearch<'_> {
    fn complete(
        &self,
        line: &mut RuleLine,
        name: &str,
        embedded: &[Arc<RuleText>],
    ) -> Result<Vec<Warning>> {
        let is_foreign = line.foreign_rule().is_some();
        if !is_foreign && (name.contains('/') || !Rule::may_be_table(name)) {
            return Ok(Vec::new());
        }
        let is_embedded = embedded.iter().any(|text| text.name == name);
        match self.named(name, embedded) {
            Ok(Some((file, slips))) => {
                line.set_table(file);
                return Ok(slips);
            }
            Ok(None) if is_foreign => line.set_refusal(self.absence(name)),
            Ok(None) => {}
            Err(error) if is_embedded || !is_foreign => return Err(error),
            Err(error) => return line.refuse_table(error).map(|warning| vec![warning]),
        }
        Ok(Vec::new())
    }
}

/// The rule file in `bytes`, without any prose, code fences or example patterns round it.
fn read_rule_file(bytes: &[u8], limits: &Limits) -> Result<Arc<RuleText>> {
    let text = TextStream::new(bytes, limits).into_string()?;
    limits.check_copies("the rule file", text.len() as u128, 4)?;
    let found = Splitter::new(TextStream::of(text.clone(), limits), false)?.first_table()?;
    // The older `.table`, `.tree` and `.colors` files have no headings.
    Ok(found.unwrap_or_else(|| RuleText::new(&text, 0).into()))
}

/// The name of the file with this `extension` for the rule with this `name`. As in Golly, slashes
/// become underscores, so no name leads out of a folder.
fn file_name(name: &str, extension: &str) -> String {
    system::file_name_for(&format!("{}.{extension}", name.replace(['/', '\\'], "_")))
}

/// The path of the rule file for `table` that would lie beside the file `output`.
fn path_beside(output: &Path, table: &str) -> PathBuf {
    folder_of(output).join(file_name(rule::stated_name(table).unwrap_or_default(), "rule"))
}

/// Whether the table of `line`, whose text is `table`, already lies beside the file `output`. It is
/// an error if a file of that name is there and holds another rule.
pub(crate) fn has_table_beside(
    output: &Path,
    line: &RuleLine,
    table: &str,
    limits: &Limits,
) -> Result<bool> {
    let (path, name) = (path_beside(output, table), rule::stated_name(table).unwrap_or_default());
    let (outputs, cache) = (&OutputFiles::new(), &RuleCache::default());
    let search = RuleSearch { near_input: &[], folders: &[], outputs, cache, limits };
    let is_same = |file: Located| {
        Ok(file.text.text == table
            || search.parse(name, file, "")?.0.rule(limits)? == line.rule()?)
    };
    let file = search.file_in(&folder_of(output), &file_name(name, "rule"), false);
    match file.and_then(|file| file.map(is_same).transpose()) {
        Ok(None) => Ok(false),
        Ok(Some(true)) => Ok(true),
        Err(error) if error.kind() != ErrorKind::Input => Err(error),
        _ => Err(Error::input(format!(
            "this format needs the rule's table in {}, but that file holds something else; \
             write to another folder, or as RLE",
            path.display()
        ))),
    }
}

/// Writes `table`, the text of the table of `line`, beside the file `output`, unless it is
/// [already there](has_table_beside).
pub(crate) fn save_table_beside(
    output: &Path,
    line: &RuleLine,
    table: &str,
    limits: &Limits,
) -> Result<()> {
    // Threads that convert a folder may bring different tables of one name.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    if has_table_beside(output, line, table, limits)? {
        return Ok(());
    }
    let mut file = OutputFile::create(&path_beside(output, table).into())?;
    file.write_all(table.as_bytes())?;
    file.commit()
}
