//! Runs long library calls ("jobs") with the GIL released, so that they report progress and stop on
//! Ctrl-C. The limits that `set_limits` sets for every call are kept here too.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::Builder;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyBool;
use torlife::{Limit, Limits};

use crate::arguments::Count;
use crate::errors::Result;

/// How often a long call checks for Ctrl-C and reports its progress.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The most cells that a call may go through and still be sure to end well within a second.
const QUICK_CELLS: u128 = 1 << 21;

/// The work that an analysis may do without a thread that watches for Ctrl-C.
const QUICK_WORK: u64 = 50_000;

/// The limits from the latest call of `set_limits`, shared by the whole process.
static LIMITS: LazyLock<Mutex<Limits>> = LazyLock::new(Mutex::default);

/// Locks `mutex`, even if a panic has poisoned it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns a copy of the current limits.
pub fn limits() -> Limits {
    locked(&LIMITS).clone()
}

/// Sets the limits for all later calls. An argument that is left out goes back to its default.
///
/// `max_memory` is in bytes, and defaults to half of what the machine allows. `max_cells` caps the
/// number of cells that are listed one by one and the area of an array or a picture, and defaults
/// to 2**30. `max_work` caps one analysis, and defaults to 4e7 units, where a unit advances 64x64
/// cells by one generation. `threads` defaults to one for each core.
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

/// The Python argument `progress`: `True` for a line on standard error, a function to call with
/// `(done, total)`, or `None` or `False` for no report.
pub type Progress<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// Reports the work done and the total in the way that `progress` asks for. `is_over` is true for
/// the last report, which ends the line on standard error.
pub fn report_progress(
    progress: Progress<'_, '_>,
    (done, total): (u64, u64),
    is_over: bool,
) -> Result<()> {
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

/// The `(done, total)` of a job, which the worker thread sets and the calling thread reads.
#[derive(Default)]
pub struct ProgressCounter(Mutex<(u64, u64)>);

impl ProgressCounter {
    pub fn set(&self, done: u64, total: u64) {
        *locked(&self.0) = (done, total);
    }
}

/// Whether work on this number of `cells` is too short to need a thread that watches for Ctrl-C.
pub fn is_quick(cells: u128) -> bool {
    cells <= QUICK_CELLS
}

/// Runs `work` on a new thread, and returns its result. `work` is given the current limits, through
/// which Ctrl-C or an exception from `progress` cancels it, and a counter for its progress.
pub fn run<T: Send>(
    py: Python<'_>,
    progress: Progress<'_, '_>,
    work: impl FnOnce(Limits, &ProgressCounter) -> torlife::Result<T> + Send,
) -> Result<T> {
    let (cancel, counter) = (Arc::new(AtomicBool::new(false)), &ProgressCounter::default());
    let limits = limits().with_cancel_flag(cancel.clone());
    let report = |is_over| {
        let so_far = *locked(&counter.0);
        report_progress(progress, so_far, is_over)
    };
    watch(py, &cancel, || work(limits, counter), report)
}

/// Returns the result of an `analysis` of `pattern`, as [`run`] does. Most take less time than starting
/// a thread, so a small pattern is first tried on this one, with a few milliseconds of work.
pub fn analyze<T: Send>(
    py: Python<'_>,
    pattern: &torlife::Pattern,
    analysis: impl Fn(Limits) -> torlife::Result<T> + Sync,
) -> Result<T> {
    if is_quick(pattern.population() * 100) {
        let brief = limits().with_max_work(limits().max_work().min(QUICK_WORK));
        match py.detach(|| analysis(brief)) {
            Err(error) if error.limit() == Some(Limit::Work) => {}
            outcome => return Ok(outcome?),
        }
    }
    run(py, None, |limits, _| analysis(limits))
}

/// Runs `work` on a new thread, and returns its result. If a signal handler or `report` raises an
/// exception, this sets `cancel`, waits for the work to end, and returns the exception.
pub fn watch<T: Send>(
    py: Python<'_>,
    cancel: &AtomicBool,
    work: impl FnOnce() -> torlife::Result<T> + Send,
    report: impl Fn(bool) -> Result<()>,
) -> Result<T> {
    let (running, end) = mpsc::channel();
    std::thread::scope(|scope| {
        let worker = Builder::new().spawn_scoped(scope, move || {
            let _dropped_when_work_ends = running;
            work()
        });
        let worker = worker.map_err(PyErr::from)?;
        let waited = wait(py, end, cancel, report);
        let outcome = py.detach(|| worker.join()).unwrap_or_else(|panic| resume_unwind(panic));
        waited.and(outcome.map_err(Into::into))
    })
}

/// Returns the result of `work`, which goes through about this number of `cells` and has no effect but its
/// result. It is given the current limits, and runs with the GIL released.
///
/// Ctrl-C returns at once, without waiting for the work to notice that it has been cancelled.
pub fn compute<T: Send + 'static>(
    py: Python<'_>,
    cells: u128,
    work: impl FnOnce(&Limits) -> torlife::Result<T> + Send + 'static,
) -> Result<T> {
    let limits = limits();
    if is_quick(cells) {
        return Ok(py.detach(|| work(&limits))?);
    }
    let (cancel, (running, end)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let limits = limits.with_cancel_flag(cancel.clone());
    let worker = Builder::new().spawn(move || {
        let _dropped_when_work_ends = running;
        work(&limits)
    });
    let worker = worker.map_err(PyErr::from)?;
    wait(py, end, &cancel, |_| Ok(()))?;
    Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic))?)
}

/// Waits until a worker thread drops the sender of `end`, as it does when it returns or panics.
///
/// Python handles signals only on its main thread, so this checks for them every [`POLL_INTERVAL`],
/// and calls `report` with whether the work is over. If either raises an exception, this sets
/// `cancel` and returns the exception.
fn wait(
    py: Python<'_>,
    end: Receiver<()>,
    cancel: &AtomicBool,
    report: impl Fn(bool) -> Result<()>,
) -> Result<()> {
    let (end, mut is_over) = (Mutex::new(end), false);
    while !is_over {
        is_over = py.detach(|| locked(&end).recv_timeout(POLL_INTERVAL))
            != Err(RecvTimeoutError::Timeout);
        let polled = py.check_signals().map_err(Into::into).and_then(|()| report(is_over));
        polled.inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
    }
    Ok(())
}
