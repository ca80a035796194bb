//! Starts and advances the library's simulation on behalf of Python. `Pattern.advance` and
//! `Simulation` both go through here.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use pyo3::prelude::*;
use torlife::{Chance, Engine, Pattern, Simulation, SimulationBuilder};

use crate::errors::Result;
use crate::jobs::{self, POLL_INTERVAL, Progress, locked};

/// The most generations of an advance that counts as quick. Even a lone cell can fill a large area
/// in more.
const QUICK_GENERATIONS: u64 = 256;

/// A simulation that several Python threads can use, and that can be read while it is advancing.
pub struct SharedSimulation {
    /// This is never locked while Python code runs, so a progress callback or a signal handler may
    /// use it too.
    simulation: Mutex<Simulation>,
    /// Held while waiting for `simulation`. A long advance therefore cannot take the simulation
    /// straight back from under a thread that is waiting to read it.
    next_in_line: Mutex<()>,
    /// The flag that cancels the simulation's work in hand.
    cancel: Arc<AtomicBool>,
    /// The engine and the chance, kept for restarting.
    builder: SimulationBuilder,
    /// The area of a finite grid that a single generation may have to go through, however few its
    /// cells: one that is left to chance, or whose rule has a long range. Otherwise 0.
    busy_area: u128,
    /// The square of the rule's range. Both the time that a cell takes and the number of cells that
    /// it affects may grow by so much.
    range_squared: u128,
}

impl SharedSimulation {
    /// Starts a simulation of `pattern` under the current limits.
    pub fn start(
        py: Python<'_>,
        pattern: &Pattern,
        engine: Engine,
        chance: Chance,
    ) -> Result<Self> {
        let builder = Simulation::builder().engine(engine).chance(chance);
        let range_squared = pattern.rule().map_or(1, |rule| rule.range().pow(2) as u128);
        let grid = pattern.topology().ok().and_then(|grid| grid.bounds());
        let grid = grid.filter(|_| chance.is_random() || range_squared > 1);
        let busy_area = grid.map_or(0, |grid| grid.width() * grid.height());
        let cancel = Arc::default();
        let simulation = Mutex::new(start(py, pattern, &builder, &cancel)?);
        Ok(Self {
            simulation,
            next_in_line: Mutex::default(),
            cancel,
            builder,
            busy_area,
            range_squared,
        })
    }

    /// Replaces the simulation by a new one of `pattern`. After an error nothing has changed.
    pub fn restart(&self, py: Python<'_>, pattern: &Pattern) -> Result<()> {
        let new = start(py, pattern, &self.builder, &self.cancel)?;
        py.detach(|| self.in_turn(|simulation| *simulation = new));
        Ok(())
    }

    /// Waits for the simulation to be free, and calls `work` on it. The GIL must not be held.
    fn in_turn<T>(&self, work: impl FnOnce(&mut Simulation) -> T) -> T {
        let place = locked(&self.next_in_line);
        let mut simulation = locked(&self.simulation);
        drop(place);
        work(&mut simulation)
    }

    /// Returns a `figure` of the simulation that takes no time to get, such as its generation.
    pub fn read<T: Send>(&self, py: Python<'_>, figure: fn(&Simulation) -> T) -> T {
        match self.simulation.try_lock() {
            Ok(simulation) => figure(&simulation),
            Err(_) => py.detach(|| self.in_turn(|simulation| figure(simulation))),
        }
    }

    /// Returns the current cells.
    pub fn pattern(&self, py: Python<'_>) -> Result<Pattern> {
        Ok(py.detach(|| self.in_turn(|simulation| simulation.pattern()))?)
    }

    /// Advances by `generations`, or rewinds if that is negative.
    pub fn advance_or_rewind(
        &self,
        py: Python<'_>,
        generations: i128,
        progress: Progress<'_, '_>,
    ) -> Result<()> {
        let Ok(back @ 1..) = u64::try_from(-generations) else {
            return self.advance(py, generations as u64, progress);
        };
        let present = self.pattern(py)?;
        self.restart(py, &jobs::run(py, None, |limits, _| present.rewound(back, &limits))?)
    }

    /// Advances by `generations` with the GIL released, pausing about every [`POLL_INTERVAL`] to
    /// report progress.
    ///
    /// One leap of an engine can take far longer than that, so the work goes to another thread
    /// while this one watches for Ctrl-C. A quick advance saves the cost of starting that thread.
    fn advance(&self, py: Python<'_>, generations: u64, progress: Progress<'_, '_>) -> Result<()> {
        let mut done = 0;
        while done < generations {
            let left = generations - done;
            let slice = || self.in_turn(|simulation| advance_for_a_while(simulation, left));
            let cells = self
                .read(py, Simulation::population)
                .saturating_mul(self.range_squared)
                .max(self.busy_area)
                .saturating_mul(self.range_squared)
                .saturating_mul(left.into());
            done += if left <= QUICK_GENERATIONS && jobs::is_quick(cells) {
                py.detach(slice)?
            } else {
                let outcome = jobs::watch(py, &self.cancel, slice, |_| Ok(()));
                self.cancel.store(false, Ordering::Relaxed);
                outcome?
            };
            py.check_signals()?;
            jobs::report_progress(progress, (done, generations), done == generations)?;
        }
        Ok(())
    }
}

/// Starts a simulation of `pattern` under the current limits, whose work `cancel` can stop.
fn start(
    py: Python<'_>,
    pattern: &Pattern,
    builder: &SimulationBuilder,
    cancel: &Arc<AtomicBool>,
) -> Result<Simulation> {
    let (pattern, builder, cancel) = (pattern.clone(), builder.clone(), cancel.clone());
    jobs::compute(py, pattern.population(), move |limits| {
        let limits = limits.clone().with_cancel_flag(cancel);
        builder.limits(limits).start(&pattern)
    })
}

/// Advances for about [`POLL_INTERVAL`] or by `most` generations, and returns by how many.
fn advance_for_a_while(simulation: &mut Simulation, most: u64) -> torlife::Result<u64> {
    let (started, mut done) = (Instant::now(), 0);
    while done < most && started.elapsed() < POLL_INTERVAL {
        done += simulation.advance_briefly(most - done)?;
    }
    Ok(done)
}
