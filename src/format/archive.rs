//! Zip archives. An archive is treated as a folder, so `archive.zip/member.rle` is a valid path.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;
use zip::result::ZipError;

use super::draft::Found;
use super::rule_file::{Place, is_rule_file};
use super::stream::{Decompressor, Stream};
use super::{Format, foreign};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits::Limits;
use crate::support::system;
use crate::support::warning::{Warning, WarningKind};

/// The memory that each member is assumed to take while its archive is listed and read.
const BYTES_PER_MEMBER: u128 = 1 << 10;

/// Whether `bytes` start with the signature of a zip archive, which may be an empty one.
pub(super) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// A file in a zip archive. `R` is the source of the archive's bytes.
#[derive(Clone)]
pub(super) struct Member<R = LazyFile> {
    archive: ZipArchive<R>,
    /// The path of the archive itself, which is empty for an archive in memory.
    pub archive_path: Arc<Path>,
    /// The member's position in the archive's directory.
    index: usize,
    /// The uncompressed size in bytes, as the archive states it.
    size: u64,
    /// The member's path within the archive, without any `..` or leading `/` that could escape it.
    pub path: PathBuf,
}

impl<R: Read + Seek + Clone> Member<R> {
    /// The files of an archive that are not hidden, in order of their paths.
    fn all(source: R, archive_path: Arc<Path>, limits: &Limits) -> Result<Vec<Self>> {
        let mut archive = ZipArchive::new(source).map_err(unreadable_archive)?;
        limits.check_memory("the archive's list", archive.len() as u128 * BYTES_PER_MEMBER)?;
        // Members that share their compressed bytes make a zip bomb, which can inflate to any size.
        if archive.has_duplicate_names()
            || archive.has_overlapping_files().map_err(unreadable_archive)?
        {
            return Err(Error::input("members of the zip archive share a name or their data"));
        }
        let mut members = Vec::new();
        for index in 0..archive.len() {
            limits.check_cancel()?;
            let entry = archive.by_index_data(index).map_err(unreadable_archive)?;
            let name = entry.name().map_err(unreadable_archive)?;
            let parts = name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
            let path: PathBuf = parts.map(system::file_name_for).collect();
            let is_hidden = path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
            if !name.ends_with(['/', '\\']) && !is_hidden && path.file_name().is_some() {
                let (archive, archive_path) = (archive.clone(), archive_path.clone());
                members.push(Self { archive, archive_path, index, size: entry.size(), path });
            }
        }
        members.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(members)
    }

    /// Fails if the member's uncompressed size is over the memory limit.
    pub fn check_size(&self, limits: &Limits) -> Result<()> {
        let what = format!("inflating the archive's {}", self.path.display());
        limits.check_memory(&what, self.size.into())
    }

    /// Decompresses the member and passes it to `parse`. A nested zip archive is refused. Errors
    /// name the member.
    pub fn read<T>(&self, parse: impl FnOnce(Stream<'_>, &dyn Place) -> Result<T>) -> Result<T> {
        let mut archive = self.archive.clone();
        let found = archive.by_index(self.index).map_err(unreadable_archive).and_then(|file| {
            let stream = Stream::open(Decompressor(file, "zip"), Some(self.size))?;
            if has_signature(&stream.head) {
                return Err(Error::input("this is a zip archive within another; unpack it first"));
            }
            parse(stream, self)
        });
        found.map_err(|error| error.in_file(self.archive_path.join(&self.path).display()))
    }

    /// Scores from 0 to 3 how likely this member is to be a malformed pattern, given the `error`
    /// from reading it. The file extension counts for most, since it is the only evidence about an
    /// encrypted member.
    fn likeness_to_pattern(&self, error: &Error) -> u8 {
        let extension = self.path.extension().unwrap_or_default();
        let is_own = |format: &Format| extension.eq_ignore_ascii_case(format.extension());
        2 * u8::from(Format::ALL.iter().any(is_own)) + u8::from(!error.is_no_pattern())
    }
}

/// A rule file may be anywhere in the member's archive. Of several, the nearest is taken.
impl<R: Read + Seek + Clone> Place for Member<R> {
    fn path(&self) -> &Path {
        &self.archive_path
    }

    fn read(&self, file_name: &str, limits: &Limits) -> Result<Option<Vec<u8>>> {
        let mut archive = self.archive.clone();
        let nearness = |index: usize| {
            let name = archive.by_index_data(index).ok()?.name().ok()?.replace('\\', "/");
            let shared =
                Path::new(&name).iter().zip(&self.path).take_while(|(one, other)| one == other);
            Path::new(&name).ends_with(file_name).then(|| (shared.count(), index))
        };
        let Some((_, index)) = (0..archive.len()).filter_map(nearness).max() else {
            return Ok(None);
        };
        let file = archive.by_index(index).map_err(unreadable_archive)?;
        let size = file.size();
        Stream::open(Decompressor(file, "zip"), Some(size))?.into_bytes(limits).map(Some)
    }
}

/// Fails if `members`, which are all that an archive has, make it a spreadsheet or the like.
fn refuse_container<R>(members: &[Member<R>]) -> Result<()> {
    foreign::refuse_zipped_container(|name| members.iter().any(|member| member.path == *name))
}

/// The zip archives that have been listed, by their paths. However many inputs lead into an
/// archive, its directory is parsed once and shared.
#[derive(Default)]
pub(super) struct Listings(HashMap<PathBuf, Listing>);

/// The members of one archive.
struct Listing {
    /// The members in order of their paths.
    members: Vec<Member>,
    /// Each member's case-folded path with its index in `members`, sorted by path.
    folded_paths: Vec<(PathBuf, usize)>,
}

impl Listings {
    /// The members at or below `path`, or `None` if `path` is not an archive and leads into none.
    pub fn members_at(&mut self, path: &Path, limits: &Limits) -> Result<Option<Vec<Member>>> {
        let Some(file) = enclosing_archive(path) else { return Ok(None) };
        let listing = match self.0.entry(file.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Listing::of(file, limits)?),
        };
        let inner = path.strip_prefix(file).unwrap_or(path);
        if inner == Path::new("") {
            refuse_container(&listing.members)?;
        }
        Ok(Some(listing.members_at(inner)))
    }
}

impl Listing {
    fn of(file: &Path, limits: &Limits) -> Result<Self> {
        let path: Arc<Path> = file.into();
        let members = Member::all(LazyFile { path: path.clone(), file: None }, path, limits)?;
        let folded = members.iter().map(|member| system::fold_case(&member.path));
        let mut folded_paths = Vec::from_iter(folded.zip(0..));
        folded_paths.sort();
        Ok(Self { members, folded_paths })
    }

    /// The members at or below `inner`, a path within the archive.
    fn members_at(&self, inner: &Path) -> Vec<Member> {
        // An archive may hold names that differ only in case, so an exact match comes first.
        match at_or_below(inner, &self.members, |member| &member.path) {
            [] => at_or_below(&system::fold_case(inner), &self.folded_paths, |entry| &entry.0)
                .iter()
                .map(|&(_, place)| self.members[place].clone())
                .collect(),
            exact => exact.to_vec(),
        }
    }
}

/// The items of `sorted`, which is in order of their paths, that are at or below `path`.
fn at_or_below<'a, T>(path: &Path, sorted: &'a [T], path_of: fn(&T) -> &PathBuf) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|item| path_of(item).as_path() < path)..];
    &rest[..rest.partition_point(|item| path_of(item).starts_with(path))]
}

/// The path of the zip archive that `path` is or leads into, if there is one.
pub(super) fn enclosing_archive(path: &Path) -> Option<&Path> {
    let nearest = path.ancestors().find_map(|ancestor| Some((ancestor, ancestor.metadata().ok()?)));
    let (file, _) = nearest.filter(|(_, found)| found.is_file())?;
    let mut signature = [0; 4];
    File::open(file).ok()?.read_exact(&mut signature).ok()?;
    has_signature(&signature).then_some(file)
}

/// Reads the only pattern in the zip archive `bytes`, as [`only_pattern`] does.
pub(super) fn read_from_memory(
    bytes: &[u8],
    limits: &Limits,
    parse: impl Fn(Stream<'_>, &dyn Place) -> Result<Found>,
) -> Result<Found> {
    let members = Member::all(Cursor::new(bytes), Path::new("").into(), limits)?;
    refuse_container(&members)?;
    only_pattern(&members, limits, parse)
}

/// Reads the one member that `parse` accepts as a pattern, with a warning if there are other files.
///
/// Fails if several members are patterns. If none is, the error is that of the member which seems
/// most like one.
pub(super) fn only_pattern<R: Read + Seek + Clone>(
    members: &[Member<R>],
    limits: &Limits,
    parse: impl Fn(Stream<'_>, &dyn Place) -> Result<Found>,
) -> Result<Found> {
    members.iter().try_for_each(|member| member.check_size(limits))?;
    if let [only] = members {
        return only.read(parse);
    }
    let mut pattern: Option<(&Path, Found)> = None;
    let (mut best_likeness, mut fault) = (0, None);
    for member in members.iter().filter(|member| !is_rule_file(&member.path)) {
        limits.check_cancel()?;
        match (member.read(&parse), &pattern) {
            (Ok(found), None) => pattern = Some((&member.path, found)),
            (Ok(_), Some((first, _))) => {
                return Err(Error::input(format!(
                    "the zip archive holds several patterns; name one, as in ARCHIVE/{}",
                    first.display()
                )));
            }
            (Err(error), _) if error.kind() != ErrorKind::Input => return Err(error),
            (Err(error), _) => {
                let likeness = member.likeness_to_pattern(&error);
                if likeness > best_likeness {
                    (best_likeness, fault) = (likeness, Some(error));
                }
            }
        }
    }
    let Some((path, mut found)) = pattern else {
        let absence = || Error::input("there is no such pattern in the zip archive");
        return Err(fault.unwrap_or_else(absence));
    };
    if members.iter().all(|member| member.path == path || is_rule_file(&member.path)) {
        return Ok(found);
    }
    let message = match (path.display(), fault) {
        (path, None) => format!("of the archive's files, only {path} is a pattern"),
        (path, Some(fault)) => format!("of the archive's files, only {path} can be read ({fault})"),
    };
    found.warnings.push(Warning::new(WarningKind::Unread, message));
    Ok(found)
}

fn unreadable_archive(error: ZipError) -> Error {
    Error::input(format!("the zip archive cannot be read ({error})")).caused_by(error)
}

impl<R> PartialEq for Member<R> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<R> Eq for Member<R> {}

impl<R> fmt::Debug for Member<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// A file that each clone opens for itself on first use. This lets threads share one parsed archive
/// directory, and lets many archives be listed without keeping them all open.
pub(super) struct LazyFile {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
}

impl LazyFile {
    fn opened(&mut self) -> io::Result<&mut BufReader<File>> {
        Ok(match self.file.take() {
            Some(file) => self.file.insert(file),
            None => self.file.insert(BufReader::new(File::open(&self.path)?)),
        })
    }
}

impl Clone for LazyFile {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None }
    }
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.opened()?.read(buffer)
    }
}

impl Seek for LazyFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.opened()?.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.opened()?.stream_position()
    }
}
