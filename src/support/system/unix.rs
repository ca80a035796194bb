//! Memory and files on Linux, macOS and other Unix systems.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use memmap2::MmapMut;
use rustix::process::{Resource, getrlimit};

/// The bytes of address space that this process may use, as `ulimit -v` sets them.
pub fn address_space_limit() -> u64 {
    getrlimit(Resource::As).current.unwrap_or(u64::MAX)
}

/// The least of the machine's RAM, `ulimit -d` and the limits of this process's control groups.
pub fn memory_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_else(|_| "0::/".into());
    let limits = [super::installed_memory(), getrlimit(Resource::Data).current];
    limits.into_iter().flatten().chain(cgroup_limits(Path::new("/sys/fs/cgroup"), &groups)).min()
}

/// The memory limits of Linux's control groups and of their ancestors, where Slurm sets its own.
/// `groups` has a line `number:controllers:path` for each, and the groups are mounted at `mount`.
fn cgroup_limits(mount: &Path, groups: &str) -> Vec<u64> {
    let mut files = Vec::new();
    for line in groups.lines() {
        let (mount, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            // Version 2 of control groups has one tree, and version 1 a tree for each controller.
            ["0", _, group] => (mount.to_owned(), group),
            [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
                (mount.join("memory"), group)
            }
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let names = ["memory.max", "memory.high", "memory.limit_in_bytes"];
            files.extend(names.map(|name| mount.join(group).join(name)));
        }
    }
    files.iter().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).collect()
}

/// Asks the kernel to back the mapping with huge pages. Does nothing except on Linux.
pub fn prefer_huge_pages(_memory: &MmapMut) {
    #[cfg(target_os = "linux")]
    _memory.advise(memmap2::Advice::HugePage).ok();
}

/// The folders in which an installed Golly keeps rule files: the user's, and then its own.
pub fn golly_rule_folders() -> Vec<PathBuf> {
    let (user, supplied): (_, &[&str]) = if cfg!(target_os = "macos") {
        ("Library/Application Support/Golly/Rules", &["/Applications/Golly/Rules"])
    } else {
        (".golly/Rules", &["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"])
    };
    let user = std::env::home_dir().map(|home| home.join(user));
    user.into_iter().chain(supplied.iter().map(PathBuf::from)).collect()
}

/// Whether `path` is a name for this process's standard output.
pub fn names_stdout(path: &Path) -> bool {
    ["/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}

/// A path that leads to whatever standard input is read from.
pub fn stdin_path() -> Option<PathBuf> {
    // On macOS `/dev/stdin` is no link to the file, so the kernel is asked for its path.
    #[cfg(target_os = "macos")]
    return Some(rustix::fs::getpath(io::stdin()).ok()?.into_string().ok()?.into());
    #[cfg(not(target_os = "macos"))]
    Some("/dev/stdin".into())
}

/// Whether `path` names an open stream. It may look like a file, but must not be replaced as one.
pub fn names_stream(path: &Path) -> bool {
    path.starts_with("/proc") || path.starts_with("/dev/fd")
}

/// Opens a device, a pipe or a stream for writing. A file behind it keeps what it already holds.
pub fn open_stream(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// Turns one part of a path from elsewhere, such as from a zip archive, into a name that a file can
/// have here. On Unix any name will do.
pub fn file_name_for(name: &str) -> String {
    name.into()
}

/// Opens or creates the file at `path` as its only writer. Other processes can still read the file.
/// Returns `None` if another process has already opened the file with this function.
pub fn open_as_only_writer(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    // Some cluster file systems have no locks, and refusing to run there would be worse.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

/// Whether a process has the file at `path` open through [`open_as_only_writer`].
pub fn has_writer(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Waits until what was written to `file` is on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    // On macOS `sync_all` also empties the drive's cache, which a network volume refuses to do.
    #[cfg(target_os = "macos")]
    return file.sync_all().or_else(|_| Ok(rustix::fs::fsync(file)?));
    #[cfg(not(target_os = "macos"))]
    file.sync_all()
}

/// Renames a file, replacing any that has the new name.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

#[test]
fn a_limit_on_an_ancestor_counts_in_either_version_of_control_groups() {
    let mount = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("job/task/memory.max", "max\n"),
        ("job/memory.high", "4096\n"),
        ("memory/old/memory.limit_in_bytes", "8192\n"),
    ] {
        let file = mount.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    assert_eq!(cgroup_limits(mount.path(), "0::/job/task\n"), [4096]);
    assert_eq!(cgroup_limits(mount.path(), "5:cpu:/job\n4:blkio,memory:/old/task\n"), [8192]);
}
