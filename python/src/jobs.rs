//! Work that goes on without the GIL, within the limits, and stops on Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBool;
use torlife::Limits;

use crate::arguments::Count;
use crate::errors::Result;

/// The longest that signals and progress are kept waiting.
pub const PATIENCE: Duration = Duration::from_millis(100);

static LIMITS: LazyLock<Mutex<Limits>> = LazyLock::new(Mutex::default);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn limits() -> Limits {
    locked(&LIMITS).clone()
}

/// Sets the limits of every later call. What is left out goes back to its default.
///
/// `max_memory` is in bytes, and by default half of the machine's. `max_cells` caps the cells that
/// are listed and the area of an array or a picture, at 2**30. `max_work` caps one analysis, at 4e7
/// steps of 64x64 cells. `threads` is by default one for each core.
#[pyfunction]
#[pyo3(signature = (*, max_memory=None, max_cells=None, max_work=None, threads=None))]
pub fn set_limits(
    max_memory: Option<Count>,
    max_cells: Option<Count>,
    max_work: Option<Count>,
    threads: Option<Count>,
) {
    let mut limits = Limits::default().with_max_threads(threads.map_or(0, |most| most.0 as usize));
    limits = max_memory.iter().fold(limits, |limits, most| limits.with_max_memory(most.0));
    limits = max_cells.iter().fold(limits, |limits, most| limits.with_max_cells(most.0));
    limits = max_work.iter().fold(limits, |limits, most| limits.with_max_work(most.0));
    *locked(&LIMITS) = limits;
}

/// The argument `progress`: true for a line on standard error, or a function of done and total.
pub type Progress<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

pub fn show(progress: Progress<'_, '_>, (done, total): (u64, u64), is_over: bool) -> Result<()> {
    let Some(progress) = progress else { return Ok(()) };
    if !progress.is_instance_of::<PyBool>() {
        progress.call1((done, total))?;
    } else if progress.is_truthy()? {
        let stderr = progress.py().import("sys")?.getattr("stderr")?;
        let end = if is_over { "\n" } else { "" };
        stderr.call_method1("write", (format!("\r{done} of {total}{end}"),))?;
        stderr.call_method0("flush")?;
    }
    Ok(())
}

/// Where a job says how far it has got.
#[derive(Default)]
pub struct Gauge(Mutex<(u64, u64)>);

impl Gauge {
    pub fn set(&self, done: u64, total: u64) {
        *locked(&self.0) = (done, total);
    }
}

/// Has another thread do `work`, since only Python's main thread is told of signals.
pub fn run<T: Send>(
    py: Python<'_>,
    progress: Progress<'_, '_>,
    work: impl FnOnce(Limits, &Gauge) -> torlife::Result<T> + Send,
) -> Result<T> {
    let (cancel, gauge) = (Arc::new(AtomicBool::new(false)), &Gauge::default());
    let limits = limits().with_cancel_flag(cancel.clone());
    let (running, end) = mpsc::channel::<()>();
    let end = Mutex::new(end);
    std::thread::scope(|scope| {
        let worker = scope.spawn(move || {
            let _until_it_ends = running;
            work(limits, gauge)
        });
        let watched = loop {
            let is_over =
                py.detach(|| locked(&end).recv_timeout(PATIENCE)) != Err(RecvTimeoutError::Timeout);
            let so_far = *locked(&gauge.0);
            match py
                .check_signals()
                .map_err(Into::into)
                .and_then(|()| show(progress, so_far, is_over))
            {
                Ok(()) if !is_over => {}
                watched => break watched,
            }
        };
        cancel.store(true, Ordering::Relaxed);
        let outcome =
            py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        watched.and(outcome.map_err(Into::into))
    })
}
