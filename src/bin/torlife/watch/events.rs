//! Reads the keys for `torlife watch` on a thread of its own.
//!
//! In raw mode, Ctrl-C arrives as a key and the terminal sends no signal. One generation can take
//! minutes, so that key must be noticed while the player is busy.

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use torlife::Result;

use crate::signals::Signals;

/// The keys and other events of the terminal, in the order in which they came.
pub struct Events(Receiver<io::Result<Event>>);

impl Events {
    /// Starts to read events. Ctrl-C is passed to `signals` as soon as it is read.
    pub fn listen(signals: Signals) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            loop {
                let event = event::read();
                if event.as_ref().is_ok_and(is_ctrl_c) {
                    signals.interrupt();
                }
                let has_failed = event.is_err();
                if sender.send(event).is_err() || has_failed {
                    return;
                }
            }
        })?;
        Ok(Self(receiver))
    }

    /// Returns the next event, or `None` if there is none after waiting for so long.
    pub fn next_within(&self, wait: Duration) -> Result<Option<Event>> {
        Ok(self.0.recv_timeout(wait).ok().transpose()?)
    }
}

fn is_ctrl_c(event: &Event) -> bool {
    matches!(event, Event::Key(key)
        if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL))
}
