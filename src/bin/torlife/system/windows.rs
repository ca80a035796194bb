//! Arguments and console events on Windows.
//!
//! When its console is closed, a process is ended as soon as its handler for that event returns, or
//! after five seconds. tokio's handler never returns, which leaves those seconds for the outputs.

use std::ffi::OsString;
use std::future::poll_fn;
use std::io;
use std::task::Poll;

use clap::CommandFactory;
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

/// The command's arguments, with any input such as `*.rle` expanded, since neither `cmd` nor
/// PowerShell does that.
pub fn arguments() -> impl Iterator<Item = OsString> {
    let words = Vec::from_iter(std::env::args_os());
    super::wildcards::expand(&words, &crate::Arguments::command()).into_iter()
}

/// A console event that asks the command to stop.
#[derive(Clone, Copy, PartialEq)]
pub struct StopRequest {
    /// The code that a Unix shell gives for the matching signal.
    exit_code: i32,
}

impl StopRequest {
    pub const CTRL_C: Self = Self { exit_code: 130 };
    const CONSOLE_CLOSED: Self = Self { exit_code: 129 };

    pub fn end_process(self) -> ! {
        std::process::exit(self.exit_code)
    }
}

/// Passes the first request to stop to `receive`, and ends the process at once on a second Ctrl-C
/// or Ctrl-Break. If the handlers cannot be installed, that is no reason not to run.
pub fn listen_for_stop(_owns_terminal: bool, receive: impl Fn(StopRequest) + Send + 'static) {
    let install = || -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().build()?;
        let (mut interrupts, mut breaks, mut closings) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
        let mut next_request = move |context: &mut std::task::Context<'_>| {
            if interrupts.poll_recv(context).is_ready() || breaks.poll_recv(context).is_ready() {
                return Poll::Ready(StopRequest::CTRL_C);
            }
            closings.poll_recv(context).map(|_| StopRequest::CONSOLE_CLOSED)
        };
        let (started, has_started) = std::sync::mpsc::channel::<()>();
        super::spawn_listener(move || {
            drop(started);
            receive(runtime.block_on(poll_fn(&mut next_request)));
            while runtime.block_on(poll_fn(&mut next_request)) != StopRequest::CTRL_C {}
            StopRequest::CTRL_C.end_process()
        });
        // Wine can fail if a process ends while one of its threads is still starting.
        has_started.recv().ok();
        Ok(())
    };
    install().ok();
}
