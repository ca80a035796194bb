//! What a user means by the name of an input.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Reader, apgcode};
use crate::error::{Error, Remedy, Result};
use crate::file::identity;
use crate::model::pattern::Pattern;
use crate::text::{excerpt, printable};
use crate::warning::Warning;

/// A pattern as a user names it. The first of these that fits is taken: `-` for standard input, a
/// path, a built-in name, an apgcode, or RLE itself.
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    source: OsString,
    /// Its path below the folder that it was found in, or else its own name.
    pub(crate) relative: PathBuf,
}

impl Input {
    /// The input that `source` names.
    pub fn new(source: impl AsRef<OsStr>) -> Self {
        let source = source.as_ref();
        let name =
            if source == "-" { Some("stdin".as_ref()) } else { Path::new(source).file_name() };
        Self { relative: name.unwrap_or(source).into(), source: source.to_owned() }
    }

    /// The inputs that `sources` name, with each folder replaced by the files in it, in order.
    /// Hidden files and the folder `except` are passed over.
    pub fn list(sources: &[impl AsRef<OsStr>], except: Option<&Path>) -> Vec<Self> {
        let except = except.map(identity);
        let expand = |source: &OsStr| match Path::new(source) {
            folder if folder.is_dir() => Self::in_folder(folder, except.as_deref()),
            _ => vec![Self::new(source)],
        };
        sources.iter().flat_map(|source| expand(source.as_ref())).collect()
    }

    fn in_folder(folder: &Path, except: Option<&Path>) -> Vec<Self> {
        let is_wanted = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_excepted =
                entry.file_type().is_dir() && Some(&*identity(entry.path())) == except;
            entry.depth() == 0 || !(is_hidden || is_excepted)
        };
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let paths = entries.filter_entry(is_wanted).filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
            // What cannot be listed stays in, so that reading it reports the fault.
            Err(error) => {
                error.path().filter(|_| error.loop_ancestor().is_none()).map(Path::to_owned)
            }
        });
        let input = |path: PathBuf| Self {
            relative: path.strip_prefix(folder).unwrap_or(&path).into(),
            source: path.into(),
        };
        paths.map(input).collect()
    }

    /// The name as it was given.
    pub fn source(&self) -> &OsStr {
        &self.source
    }

    /// What to call it in a message: short, and safe to print.
    pub fn label(&self) -> String {
        match self.source.to_string_lossy() {
            name if name == "-" => "<stdin>".into(),
            name if Path::new(&self.source).exists() => printable(&name),
            name => printable(&excerpt(&name)),
        }
    }

    /// Whether reading it may wait for ever, as a terminal or a pipe can make it.
    pub fn may_block(&self) -> bool {
        let path = Path::new(&self.source);
        self.source == "-" || path.exists() && !path.is_file() && !path.is_dir()
    }

    /// The identity of the file that it reads, if any. Standard input may come from one.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        let path =
            Path::new(if self.source == "-" { "/dev/stdin".as_ref() } else { &*self.source });
        path.is_file().then(|| identity(path))
    }

    /// Reads the pattern. Errors name the input.
    pub fn read(&self, reader: &Reader) -> Result<(Pattern, Vec<Warning>)> {
        let path = Path::new(&self.source);
        let text = self.source.to_string_lossy();
        let outcome = if self.source == "-" {
            reader.read(std::io::stdin().lock())
        } else if path.exists() && !path.is_dir() {
            reader.open(path)
        } else if let Some(pattern) = Pattern::builtin(&text) {
            Ok((pattern, Vec::new()))
        } else if path.is_dir() {
            Err(Error::input("this is a folder, not a pattern"))
        } else if apgcode::is_apgcode(&text) || text.contains(['!', '$', '\n']) {
            reader.read(text.as_bytes())
        } else {
            Err(not_found(path))
        };
        outcome.map_err(|error| error.in_file(self.label()))
    }
}

fn not_found(path: &Path) -> Error {
    const NOT_FOUND: &str = "no such file or built-in pattern";
    if let Err(denied) = path.try_exists() {
        return denied.into();
    }
    match similar_names(path)[..] {
        [] => Error::input(NOT_FOUND).with_remedy(Remedy::ListBuiltins),
        ref names => Error::input(format!("{NOT_FOUND}; did you mean '{}'?", names.join("' or '"))),
    }
}

/// The few built-in patterns and files that `path` may be a slip for, likeliest first.
fn similar_names(path: &Path) -> Vec<String> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let files = entries.map(|entry| folder.join(entry.file_name()));
    let name_of =
        |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let wanted = name_of(path);
    let rated = Pattern::builtin_names().map(PathBuf::from).chain(files).map(|candidate| {
        let name = name_of(&candidate);
        let holds_it = wanted.len() >= 3 && name.contains(&wanted);
        let likeness = strsim::jaro_winkler(&wanted, &name).max(if holds_it { 0.9 } else { 0.0 });
        (likeness, candidate.display().to_string())
    });
    let mut near: Vec<(f64, String)> = rated.filter(|&(likeness, _)| likeness > 0.85).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    near.into_iter().take(3).map(|(_, name)| name).collect()
}
