//! Memory and files on Windows. The rules for names are those of Microsoft's page "Naming Files,
//! Paths, and Namespaces".

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf, Prefix};
use std::time::Duration;

use memmap2::MmapMut;

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
const FILE_SHARE_READ: u32 = 1;
const FILE_SHARE_DELETE: u32 = 4;

/// Windows has no limit on a process's address space that could be reached.
pub fn address_space_limit() -> u64 {
    u64::MAX
}

/// The machine's RAM.
pub fn memory_limit() -> Option<u64> {
    super::installed_memory()
}

/// Does nothing, since huge pages need a privilege that Windows does not give by default.
pub fn prefer_huge_pages(_memory: &MmapMut) {}

/// The folder in which Golly keeps the user's rule files. Golly itself is unpacked wherever the
/// user likes, so its own rules cannot be found.
pub fn golly_rule_folders() -> Vec<PathBuf> {
    Vec::from_iter(std::env::var_os("APPDATA").map(|data| Path::new(&data).join(r"Golly\Rules")))
}

/// Standard output has no path on Windows. `CON` is the console, even if the output is redirected.
pub fn names_stdout(_path: &Path) -> bool {
    false
}

/// Standard input has no path on Windows. A file that `cmd` redirects to it needs no guard of ours,
/// since nobody can write to it or replace it while it is open.
pub fn stdin_path() -> Option<PathBuf> {
    None
}

/// Whether `path` names a device or a pipe, such as `NUL` or `\\.\pipe\name`.
///
/// Whether `nul.csv` is a device depends on the version of Windows, so the system is asked: it
/// gives a device's full path as `\\.\NUL`. A path such as `\\.\C:\a.rle` is an ordinary file's.
pub fn names_stream(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// Opens a device or a pipe for writing. A pipe would refuse to be opened for appending.
pub fn open_stream(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

/// Turns one part of a path from elsewhere, such as from a zip archive, into a name that a file can
/// have here. Left as they are, `C:` would lead to another drive, and `aux.rle` to a device.
pub fn file_name_for(name: &str) -> String {
    let is_forbidden = |symbol: char| symbol < ' ' || r#"<>:"/\|?*"#.contains(symbol);
    let name = name.replace(is_forbidden, "_");
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = match stem.split_at_checked(3) {
        Some(("CON", "" | "IN$" | "OUT$") | ("PRN" | "AUX" | "NUL", "")) => true,
        Some(("COM" | "LPT", digit)) => {
            digit.chars().count() == 1 && "123456789¹²³".contains(digit)
        }
        _ => false,
    };
    let before = if is_device { "_" } else { "" };
    // Windows would drop a dot or a space from the end.
    let after = if name.ends_with(['.', ' ']) { "_" } else { "" };
    format!("{before}{name}{after}")
}

/// Opens or creates the file at `path` as its only writer. Other processes can still read the file.
/// Returns `None` if another process has already opened the file with this function.
///
/// A lock would not do, since on Windows it also keeps everyone else from reading.
pub fn open_as_only_writer(path: &Path) -> io::Result<Option<File>> {
    let mut options = File::options();
    options.create(true).write(true).truncate(false);
    match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Whether a process has the file at `path` open through [`open_as_only_writer`].
pub fn has_writer(path: &Path) -> bool {
    let file =
        File::options().read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path);
    file.is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
}

/// Waits until what was written to `file` is on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Renames a file, replacing any that has the new name.
///
/// That fails while another program has either file open. Virus scanners open every new file for a
/// moment, so it is tried again for about a second.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for milliseconds in [1, 4, 16, 64, 256, 640] {
        match fs::rename(from, to).map_err(|error| error.raw_os_error()) {
            Ok(()) => return Ok(()),
            Err(Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)) => {
                std::thread::sleep(Duration::from_millis(milliseconds));
            }
            Err(_) => break,
        }
    }
    fs::rename(from, to)
}

#[test]
fn a_name_from_elsewhere_leads_to_no_drive_and_no_device() {
    let names = ["C:", "aux.rle", "Com1", "com10.rle", "what?.rle", "end.", "console.rle"];
    let safe = ["C_", "_aux.rle", "_Com1", "com10.rle", "what_.rle", "end._", "console.rle"];
    assert_eq!(names.map(file_name_for), safe);
}
