//! All that the command does differently on Windows and on Unix, which includes Linux and macOS:
//! how it gets its arguments, how it hears a request to stop, and how it then ends.
//!
//! `unix` and `windows` offer the same items, and no other module of the command asks which system
//! it is on.

#[cfg(unix)]
mod unix;
#[cfg(any(windows, test))]
mod wildcards;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// Runs `listen` on a thread that only waits for signals, and tells whether it could be started.
fn spawn_listener(listen: impl FnOnce() + Send + 'static) -> bool {
    std::thread::Builder::new().stack_size(1 << 18).spawn(listen).is_ok()
}
