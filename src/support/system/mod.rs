//! All that the library does differently on Windows and on Unix, which includes Linux and macOS.
//!
//! `unix` and `windows` offer the same functions, and no other module of the library asks which
//! system it is on.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::{Path, PathBuf};

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

/// A spelling of `path` that is the same for all the names that this system takes for one file.
///
/// The usual file systems of Windows and macOS ignore case. A volume there that does not is treated
/// as if it did, which can refuse a harmless pair of names but never loses a file.
pub(crate) fn fold_case(path: &Path) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) {
        path.to_string_lossy().to_lowercase().into()
    } else {
        path.to_owned()
    }
}

/// The bytes of RAM in the machine, if the system tells.
#[cfg(not(target_os = "linux"))]
fn installed_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

/// The bytes of RAM in the machine. This is a system call, so it works where `/proc` is missing.
#[cfg(target_os = "linux")]
fn installed_memory() -> Option<u64> {
    let system = rustix::system::sysinfo();
    (system.totalram as u64).checked_mul(system.mem_unit.into())
}
