//! Ctrl-C, SIGTERM and SIGHUP, turned into a flag that long work polls.
//!
//! The first signal asks the command to complete its outputs and stop. A second ends it at once.
//! A shell stops its loop only for a command that died of Ctrl-C, so a signal from the terminal is
//! raised again at the end. One that a program sent becomes an exit code.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::SIGINT;
use signal_hook::low_level;

#[derive(Clone, Default)]
pub struct Signals {
    pub cancel: Arc<AtomicBool>,
    first: Arc<OnceLock<Received>>,
    is_waiting: Arc<AtomicBool>,
}

#[derive(Clone, Copy)]
struct Received {
    signal: i32,
    is_from_terminal: bool,
}

impl Received {
    fn end_process(self) -> ! {
        if self.is_from_terminal {
            low_level::emulate_default_handler(self.signal).ok();
        }
        low_level::exit(128 + self.signal)
    }
}

impl Signals {
    /// Runs something that may block for ever and cannot poll, such as reading a terminal. A signal
    /// meanwhile ends the process at once, so no output may be open.
    pub fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.is_waiting.store(true, Ordering::SeqCst);
        self.end_if_received();
        let result = wait();
        self.is_waiting.store(false, Ordering::SeqCst);
        result
    }

    /// Acts as if Ctrl-C had sent its signal.
    pub fn interrupt(&self) {
        self.receive(Received { signal: SIGINT, is_from_terminal: true });
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::SeqCst)
    }

    /// Ends the process as the first signal calls for, if there was one.
    pub fn end_if_received(&self) {
        if let Some(first) = self.first.get() {
            first.end_process();
        }
    }

    fn receive(&self, received: Received) {
        self.first.get_or_init(|| received);
        self.cancel.store(true, Ordering::SeqCst);
        if self.is_waiting.load(Ordering::SeqCst) {
            received.end_process();
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;
    use signal_hook::low_level::siginfo::{Cause, Origin};

    use super::{Received, Signals};

    /// Signals this close together are one request: `timeout` sends each of its own twice.
    const ECHO: Duration = Duration::from_millis(50);

    impl Signals {
        /// A command that takes over the terminal must also give it back on SIGQUIT. Handlers that
        /// cannot be installed leave their signals as they were, which is no reason to stop.
        pub fn install(owns_terminal: bool) -> Self {
            // A file-size limit should be a failed write, which can be reported and cleaned up.
            signal_hook::flag::register(SIGXFSZ, Default::default()).ok();
            let ignored = ignored();
            let wanted =
                [SIGINT, SIGTERM, SIGHUP].into_iter().chain(owns_terminal.then_some(SIGQUIT));
            let wanted = wanted.filter(move |signal| ignored >> (signal - 1) & 1 == 0);
            let signals = Self::default();
            if let Ok(mut incoming) = SignalsInfo::<WithOrigin>::new([0; 0]) {
                let handle = incoming.handle();
                let listener = signals.clone();
                let thread = std::thread::Builder::new().stack_size(1 << 16);
                if thread.spawn(move || listener.listen(incoming.forever())).is_ok() {
                    wanted.for_each(|signal| drop(handle.add_signal(signal)));
                }
            }
            signals
        }

        fn listen(&self, incoming: impl Iterator<Item = Origin>) {
            let mut first = None;
            for Origin { signal, cause, .. } in incoming {
                let received = Received { signal, is_from_terminal: cause == Cause::Kernel };
                let (first_signal, first_at) = *first.get_or_insert((signal, Instant::now()));
                // When a login drops, the shell sends a hangup and then the terminal does.
                let is_echo = [first_signal, SIGHUP].contains(&signal) && first_at.elapsed() < ECHO
                    || signal == SIGHUP && received.is_from_terminal;
                if is_echo { self.receive(received) } else { received.end_process() }
            }
        }
    }

    /// A bit for each signal that was ignored at the start, as `nohup` ignores SIGHUP.
    fn ignored() -> u64 {
        #[cfg(target_os = "linux")]
        if let Ok(stat) = procfs::process::Process::myself().and_then(|process| process.stat()) {
            return stat.sigignore;
        }
        0
    }
}

#[cfg(not(unix))]
impl Signals {
    pub fn install(_owns_terminal: bool) -> Self {
        let signals = Self::default();
        for ends_at_once in [&signals.cancel, &signals.is_waiting] {
            signal_hook::flag::register_conditional_shutdown(SIGINT, 130, ends_at_once.clone())
                .ok();
        }
        signal_hook::flag::register(SIGINT, signals.cancel.clone()).ok();
        signals
    }
}
