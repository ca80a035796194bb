//! [`Input`]: working out what the name of an input refers to, and listing the inputs in folders
//! and zip archives.

mod collection;
mod replacement;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::archive::{self, Listings, Member};
use super::draft::Found;
use super::rule_file::{Place, folder_of, is_rule_file};
use super::{Format, Reader, apgcode};
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::support::error::{Error, ErrorKind, Remedy, Result};
use crate::support::file::identity;
use crate::support::limits::Limits;
use crate::support::system;
use crate::support::text::{excerpt, printable};
use crate::support::warning::{Warning, WarningKind};
use collection::Excerpt;
pub(crate) use collection::numbered;

/// The source of a pattern, as a user would name it on a command line.
///
/// The name is tried in this order: `-` for standard input, a path (which may lead into a zip
/// archive), `FILE#N` for the Nth of [several patterns](Self::each) in a file, the name of a built-in
/// pattern, an apgcode, and literal RLE.
///
/// ```
/// use torlife::{Input, Reader};
///
/// for name in ["glider", "xq4_153", "bo$2bo$3o!"] {
///     let (pattern, _warnings) = Input::new(name).read(&Reader::new())?;
///     assert_eq!(pattern.population(), 5);
/// }
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Input {
    /// The name as the user gave it, or the path of a file found in a folder or an archive.
    source: OsString,
    /// The input's path relative to the folder or archive that was listed, or else its file name. A
    /// batch names its output files after this.
    pub(crate) relative: PathBuf,
    /// The members that the input names, if a zip archive was listed for it. There is just one,
    /// unless reading the input is going to fail.
    members: Option<Vec<Member>>,
    /// The pattern itself, if the input was cut out of a collection.
    part: Option<Arc<Excerpt>>,
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        (&self.source, &self.relative, &self.members)
            == (&other.source, &other.relative, &other.members)
            && self.part.as_ref().map(|part| part.bytes())
                == other.part.as_ref().map(|part| part.bytes())
    }
}

impl Eq for Input {}

impl Input {
    /// The input that `source` names.
    pub fn new(source: impl AsRef<OsStr>) -> Self {
        let source = source.as_ref();
        let path = Path::new(source);
        let relative = match source.to_str() {
            Some("-") => "stdin".into(),
            Some(code)
                if apgcode::is_apgcode(code)
                    && !path.exists()
                    && archive::enclosing_archive(path).is_none() =>
            {
                code.replace(['/', '\\'], "_").into()
            }
            _ => path.file_name().unwrap_or(source).into(),
        };
        let input = Self { relative, source: source.to_owned(), members: None, part: None };
        match input.collection_and_number() {
            Some((file, number)) => Self { relative: numbered(&file.relative, number), ..input },
            None => input,
        }
    }

    /// The inputs that `sources` name, with each folder and zip archive replaced by the files in
    /// it, sorted by name.
    ///
    /// Hidden files, rule files and the folder `except` are skipped. An archive that is damaged,
    /// or would decompress to more than `limits` allow, stays in the list as one input, so that
    /// reading it reports the error. After a cancellation, no folder or archive is replaced.
    pub fn list(
        sources: &[impl AsRef<OsStr>],
        except: Option<&Path>,
        limits: &Limits,
    ) -> Vec<Self> {
        let except = except.map(identity);
        let mut listings = Listings::default();
        let mut inputs = Vec::new();
        for source in sources {
            let path = Path::new(source);
            if path.is_dir() {
                for file in Self::in_folder(path, except.as_deref(), limits) {
                    inputs.extend(file.expand_archive(true, &mut listings, limits));
                }
            } else {
                inputs.extend(Self::new(source).expand_archive(false, &mut listings, limits));
            }
        }
        // After a cancellation the list may be incomplete, so return the sources unexpanded.
        if limits.is_cancelled() { sources.iter().map(Self::new).collect() } else { inputs }
    }

    /// An input for each member, if this input is a zip archive or a folder in one. Otherwise, just
    /// this input.
    ///
    /// `is_nested` means that the archive was found in a folder. Its members' `relative` paths then
    /// start with the archive's own, less the extension.
    fn expand_archive(
        self,
        is_nested: bool,
        listings: &mut Listings,
        limits: &Limits,
    ) -> Vec<Self> {
        let path = Path::new(&self.source);
        let listed = limits.check_cancel().and_then(|()| listings.members_at(path, limits));
        let Ok(Some(mut members)) = listed else { return vec![self] };
        if !members.iter().all(|member| is_rule_file(&member.path)) {
            members.retain(|member| !is_rule_file(&member.path));
        }
        if members.is_empty() || members.iter().any(|member| member.check_size(limits).is_err()) {
            return vec![Self { members: Some(members), ..self }];
        }
        let folder = if is_nested { self.relative.with_extension("") } else { PathBuf::new() };
        let input = |member: Member| {
            let source = member.archive_path.join(&member.path);
            let below = PathBuf::from_iter(source.components().skip(path.components().count()));
            let relative =
                folder.join(if below == Path::new("") { &self.relative } else { &below });
            Self { source: source.into(), relative, members: Some(vec![member]), part: None }
        };
        members.into_iter().map(input).collect()
    }

    /// An input for each file in `folder` and its subfolders, but for hidden ones and those in the
    /// folder `except`.
    fn in_folder(folder: &Path, except: Option<&Path>, limits: &Limits) -> Vec<Self> {
        let is_wanted = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_excepted =
                entry.file_type().is_dir() && Some(&*identity(entry.path())) == except;
            entry.depth() == 0 || !(is_hidden || is_excepted)
        };
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(is_wanted).take_while(|_| !limits.is_cancelled());
        let paths = entries.filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
            // Keep a path that cannot be listed, so that reading it reports the error. Drop a loop
            // of symbolic links.
            Err(error) => {
                error.path().filter(|_| error.loop_ancestor().is_none()).map(Path::to_owned)
            }
        });
        let input = |path: PathBuf| Self {
            relative: path.strip_prefix(folder).unwrap_or(&path).into(),
            source: path.into(),
            members: None,
            part: None,
        };
        paths.filter(|path| !is_rule_file(path)).map(input).collect()
    }

    /// The input's name, exactly as it was given.
    pub fn source(&self) -> &OsStr {
        &self.source
    }

    /// The input's name for use in a message. It is safe to print, and shortened unless it names an
    /// existing file.
    pub fn label(&self) -> String {
        if let Some(Excerpt { collection, number, .. }) = self.part.as_deref() {
            let suffix = number.map(|number| format!("#{number}")).unwrap_or_default();
            return collection.label() + &suffix;
        }
        match self.source.to_string_lossy() {
            name if name == "-" => "<stdin>".into(),
            name => match excerpt(&name) {
                short
                    if short == name
                        || self.members.is_some()
                        || Path::new(&self.source).exists() =>
                {
                    printable(&name)
                }
                short => printable(&short),
            },
        }
    }

    /// Whether reading the input may block indefinitely, as standard input or a named pipe can.
    pub fn may_block(&self) -> bool {
        let path = Path::new(&self.source);
        match &self.part {
            Some(part) => part.is_unread(),
            None => {
                self.source == "-"
                    || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
            }
        }
    }

    /// The resolved path of the file that this input reads, if any, so that outputs can avoid
    /// overwriting it. This covers standard input that is redirected from a file.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        self.unresolved_file().as_deref().map(identity)
    }

    /// As [`Self::file`], but the path is as the user gave it.
    pub(crate) fn unresolved_file(&self) -> Option<PathBuf> {
        if let Some(part) = &self.part {
            return part.collection.unresolved_file();
        }
        if let Some((collection, _)) = self.collection_and_number() {
            return collection.unresolved_file();
        }
        let path =
            if self.source == "-" { &system::stdin_path()? } else { Path::new(&self.source) };
        Some(path)
            .filter(|path| path.is_file())
            .or_else(|| archive::enclosing_archive(path))
            .map(Path::to_owned)
    }

    /// Whether the input is a zip archive, or leads into one.
    fn is_in_archive(&self) -> bool {
        self.file().is_some_and(|file| archive::enclosing_archive(&file).is_some())
    }

    /// Reads the pattern, and returns it with any warnings. Errors name the input.
    pub fn read(&self, reader: &Reader) -> Result<(Pattern, Vec<Warning>)> {
        self.identify(reader).map(|(_, pattern, warnings)| (pattern, warnings))
    }

    /// Reads the pattern as [`read`](Self::read) does, and also returns the format it was in.
    pub fn identify(&self, reader: &Reader) -> Result<(Format, Pattern, Vec<Warning>)> {
        let found = self.read_as_stored(reader).and_then(|found| reader.finish(found, None));
        let found = found.map_err(|error| error.in_file(self.label()))?;
        Ok((found.format, found.pattern, found.warnings))
    }

    /// Reads the pattern as its file has it, and checks that no output would destroy that file.
    fn read_as_stored(&self, reader: &Reader) -> Result<Found> {
        let found = self.find_pattern(reader)?;
        reader.outputs.check_replacement(self, &found).map(|()| found)
    }

    /// Works out what the input's name refers to, and reads that.
    fn find_pattern(&self, reader: &Reader) -> Result<Found> {
        let path = Path::new(&self.source);
        let text = self.source.to_string_lossy();
        if let Some(part) = &self.part {
            part.read(reader)
        } else if let Some((collection, number)) = self.collection_and_number() {
            collection.read_numbered(number, reader)
        } else if let Some(members) = &self.members {
            reader.read_members(members)
        } else if self.source == "-" {
            reader.read_stream(std::io::stdin().lock(), None, &[])
        } else if path.metadata().is_ok_and(|found| !found.is_dir())
            || archive::enclosing_archive(path).is_some()
        {
            reader.read_path(path)
        } else if let Some(pattern) = Pattern::builtin(&text) {
            Ok(Found { format: Format::Rle, pattern, ..Found::default() })
        } else if path.is_dir() {
            Err(Error::input("this is a folder, not a pattern"))
        } else if apgcode::is_apgcode(&text) || text.contains(['!', '$', '\n']) {
            reader.read_stream(text.as_bytes(), None, &[])
        } else {
            Err(not_found(path))
        }
    }

    /// Reads the pattern as [`identify`](Self::identify) does, but replaces its rule with `rule`.
    /// `rule` may be anything that [`Reader::find_rule`] accepts, or the name of a table that is
    /// embedded in the input or stored beside it. Any other `rule` gives a
    /// [usage](ErrorKind::Usage) error.
    pub fn identify_under(
        &self,
        rule: &str,
        reader: &Reader,
    ) -> Result<(Format, Pattern, Vec<Warning>)> {
        let is_notation = !Rule::may_be_table(rule);
        let file = (!is_notation && self.source != "-").then(|| self.file()).flatten();
        let folder = file.map(|file| folder_of(&file));
        let near_input = Vec::from_iter(folder.iter().map(|folder| folder as &dyn Place));
        let search = reader.rule_search(&near_input);
        let mut given = search.given(rule, &[]);
        let read = self.read_as_stored(&reader.for_rule(given.as_ref().ok().map(|(rule, _)| rule)));
        if let Some(found) = read.as_ref().ok().filter(|found| !found.tables.is_empty()) {
            given = search.given(rule, &found.tables);
        }
        let (rule, slips) = given.map_err(|error| match error.kind() {
            ErrorKind::Input => error.of_kind(ErrorKind::Usage),
            _ => error,
        })?;
        let labelled = |error: Error| error.in_file(self.label());
        let mut found = read.map_err(labelled)?;
        let is_about_own_rule = |warning: &Warning| {
            warning.kind() == WarningKind::RuleFile || warning.remedy() == Some(&Remedy::StateRule)
        };
        found.warnings.retain(|warning| !is_about_own_rule(warning));
        found.warnings.extend(slips);
        let found = reader.finish(found, Some(rule));
        found.map(|found| (found.format, found.pattern, found.warnings)).map_err(labelled)
    }
}

/// The error for a name that is neither a file nor a built-in pattern. It suggests similar names.
fn not_found(path: &Path) -> Error {
    const NOT_FOUND: &str = "no such file or built-in pattern";
    // On Windows a name such as `*.rle` is not just missing but invalid.
    if let Err(denied) = path.try_exists()
        && denied.kind() != std::io::ErrorKind::InvalidFilename
    {
        return denied.into();
    }
    match similar_names(path)[..] {
        [] => Error::input(NOT_FOUND).with_remedy(Remedy::ListBuiltins),
        ref names => Error::input(format!("{NOT_FOUND}; did you mean '{}'?", names.join("' or '"))),
    }
}

/// Up to three built-in patterns or files of which `path` may be a misspelling, likeliest first.
fn similar_names(path: &Path) -> Vec<String> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let files = entries.map(|entry| folder.join(entry.file_name()));
    let name_of =
        |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let wanted = name_of(path);
    let objects = super::named_objects().map(|(_, name)| name);
    let builtins = Pattern::builtin_names().chain(objects);
    let rated = builtins.map(PathBuf::from).chain(files).map(|candidate| {
        let name = name_of(&candidate);
        let holds_it = wanted.len() >= 3 && name.contains(&wanted);
        let likeness = strsim::jaro_winkler(&wanted, &name).max(if holds_it { 0.9 } else { 0.0 });
        (likeness, candidate.display().to_string())
    });
    let mut near: Vec<(f64, String)> = rated.filter(|&(likeness, _)| likeness > 0.85).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    near.dedup();
    near.into_iter().take(3).map(|(_, name)| name).collect()
}
