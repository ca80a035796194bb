//! Where an output goes, and helpers for paths: following links, checking folders, and telling
//! whether two paths lead to the same file.

use std::fmt;
use std::io::{self, IsTerminal};
use std::path::{Component, Path, PathBuf};

use crate::HashMap;
use crate::support::error::{Error, Result};
use crate::support::system;

/// Where an output goes: a path or standard output. Any path converts into a `Destination`.
///
/// A file is written under a temporary name and renamed when it is complete, so a failure leaves
/// any existing file unchanged. If the name ends in `.gz`, the output is compressed with gzip.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// The process's standard output.
    Stdout,
    /// A file, a device or a pipe.
    Path(PathBuf),
}

impl<P: AsRef<Path>> From<P> for Destination {
    fn from(path: P) -> Self {
        Self::Path(path.as_ref().to_owned())
    }
}

impl Destination {
    /// Whether this is standard output, either as [`Self::Stdout`] or as a path such as
    /// `/dev/stdout`.
    pub fn is_stdout(&self) -> bool {
        match self {
            Self::Stdout => true,
            Self::Path(path) => system::names_stdout(path),
        }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_stdout() && io::stdout().is_terminal()
    }

    pub(crate) fn is_gzip(&self) -> bool {
        matches!(self, Self::Path(path) if is_gzip(path))
    }

    /// The file's extension in lower case, ignoring a final `.gz`: `rle` for `Gun.RLE.gz`. `None`
    /// for [`Self::Stdout`], or a name with no other extension.
    pub fn extension(&self) -> Option<String> {
        let Self::Path(path) = self else { return None };
        let name = if self.is_gzip() { Path::new(path.file_stem()?) } else { path };
        Some(name.extension()?.to_string_lossy().to_ascii_lowercase())
    }

    /// Returns the path if this destination is, or would be created as, a regular file. Returns
    /// `None` for standard output, a device or a pipe.
    pub(crate) fn regular_file(&self) -> Option<&Path> {
        let Self::Path(path) = self else { return None };
        follow_links(path).map(|_| &**path)
    }

    /// Whether one system call shows that this would be a new regular file. It cannot if the path has a `..`,
    /// which may lead out of a folder that is yet to be made, back to a file that is there already.
    pub(crate) fn is_plainly_new_file(&self) -> bool {
        let Self::Path(path) = self else { return false };
        !system::names_stream(path)
            && path.components().all(|part| part != Component::ParentDir)
            && path.symlink_metadata().is_err()
    }

    /// The [`identity`] of the file that writing here would create or replace. `None` for standard
    /// output, a device or a pipe.
    pub(crate) fn identity(&self) -> Option<PathBuf> {
        let Self::Path(path) = self else { return None };
        Some(identity(&follow_links(path)?))
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}

/// A canonical form of `path`, for testing whether two paths lead to the same file or folder.
/// Unlike [`Path::canonicalize`], it also works if the file or its folders do not exist yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    system::fold_case(&resolved(std::path::absolute(path).as_deref().unwrap_or(path)))
}

/// Finds the [`identity`] of many files, and resolves each of their folders only once.
#[derive(Default)]
pub(crate) struct Identities {
    folders: HashMap<PathBuf, PathBuf>,
}

impl Identities {
    /// The [`identity`] of `path`.
    pub fn of(&mut self, path: &Path) -> PathBuf {
        match path.file_name().filter(|_| !path.is_symlink()) {
            Some(name) => {
                let folder = folder_of(path);
                let folder = self.folders.entry_ref(folder).or_insert_with(|| identity(folder));
                system::fold_case(&folder.join(name))
            }
            None => identity(path),
        }
    }
}

/// The absolute `path` with the links resolved in as much of it as exists.
fn resolved(path: &Path) -> PathBuf {
    if let Some(real) = path.exists().then(|| path.canonicalize().ok()).flatten() {
        return real;
    }
    match (path.parent(), path.components().next_back()) {
        (Some(parent), Some(Component::ParentDir)) => {
            let parent = resolved(parent);
            parent.parent().unwrap_or(&parent).into()
        }
        (Some(parent), Some(name)) => {
            // A `..` further up may have led out of a missing folder, back to what exists.
            let joined = resolved(parent).join(name);
            if joined == path { joined } else { joined.canonicalize().unwrap_or(joined) }
        }
        _ => path.into(),
    }
}

/// Checks that files could be created in `folder`, without creating the folder. It tries a
/// temporary file there or, if the folder does not exist, in the nearest ancestor that does.
pub(crate) fn check_folder(folder: &Path) -> Result<()> {
    let nearest = folder.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
    let trial = tempfile::tempfile_in(nearest.unwrap_or(Path::new(".")));
    trial.map(drop).map_err(|error| Error::from(error).in_file(folder.display()))
}

/// The folder that contains `path`, which is `.` for a bare file name.
pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Follows symbolic links from `path` to the regular file that a write would replace, which need
/// not exist yet. Returns `None` if the path leads to something else, such as a device, a pipe, an
/// open descriptor or a folder, or through too many links. Such a path must be opened directly.
pub(super) fn follow_links(path: &Path) -> Option<PathBuf> {
    /// The longest chain of links that is followed, as on Linux.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if system::names_stream(&path) {
            return None;
        }
        match path.symlink_metadata() {
            Ok(link) if link.is_symlink() => path = folder_of(&path).join(path.read_link().ok()?),
            found => return found.map_or(true, |found| found.is_file()).then_some(path),
        }
    }
    None
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Creates a folder and any missing parents. An error names the folder.
pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))
}

/// `path` without its extension. A gzipped file loses two, so `a.rle.gz` becomes `a`.
pub(crate) fn without_extension(path: &Path) -> PathBuf {
    if is_gzip(path) { path.with_extension("").with_extension("") } else { path.with_extension("") }
}
