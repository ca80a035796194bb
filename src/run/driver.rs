//! The run loop, which advances one simulation and gives samples to the run's observers.
//!
//! An observer is the caller's own, or a recorder that writes an output file.
//! Each says which generations it wants and what it needs of them. The loop advances straight to
//! the nearest generation at which it must stop, which lets an engine such as HashLife leap.
//! Observers that need only populations get them in batches, from a curve that the engine fills.
//!
//! An *offset* is a number of generations since the start of the run.

use std::ops::ControlFlow;

use super::observer::{Need, Observer, Sample};
use super::outcome::{Outcome, Stop};
use super::plan::{Plan, Stage};
use crate::engine::Changes;
use crate::engine::simulation::{Schedule, Simulation};
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::limits::Limits;

/// The largest gap, in generations, between population samples that are read from a full curve. For
/// samples further apart, it is cheaper to stop the engine at each one.
const MAX_DENSE_GAP: u64 = 64;

/// An observer, with what it asked for and how far it has been served.
struct Subscription<'a> {
    observer: Box<dyn Observer + 'a>,
    schedule: Schedule,
    need: Need,
    /// The generations before the start of this run that the schedule counts too.
    earlier: u64,
    /// The offset of the last sample delivered, or `None` before the first.
    last: Option<u64>,
    /// The offset of the next sample that is due.
    next: u64,
    /// Whether the observer has reached a limit or been cancelled. It then gets no more samples,
    /// but its `finish` is still called.
    is_cut_short: bool,
}

impl Subscription<'_> {
    /// The offset of the first sample that is due after `offset`.
    #[inline]
    fn after(&self, offset: u64) -> u64 {
        self.schedule.after(offset.saturating_add(self.earlier)) - self.earlier
    }
}

/// The state of a run in progress.
struct Driver<'a> {
    simulation: Simulation,
    subscriptions: Vec<Subscription<'a>>,
    /// The memory that the simulation leaves, which each sample passes on for observers to keep
    /// within.
    limits: Limits,
    /// The generation at which the run began.
    start: u64,
    /// The number of generations to advance in all.
    length: u64,
    /// The population of each generation covered by the latest `advance`, oldest first. It is empty
    /// if no observer has population samples close enough together to need it.
    curve: Vec<u128>,
    /// Why the run is ending early, when the cause is not in `errors`: an observer asked to stop,
    /// or no observer is left.
    early_stop: Option<Stop>,
    errors: Vec<Error>,
}

/// Advances as far as the plan says, or until something stops the run, and then finishes the
/// observers. Returns the outcome and every error, earliest first.
///
/// `progress` is called with the stage, the generations that are done and the generations in all.
pub(super) fn drive<'a>(
    simulation: Simulation,
    plan: Plan,
    observers: Vec<Box<dyn Observer + 'a>>,
    mut progress: impl FnMut(Stage, u64, u64),
) -> (Outcome, Vec<Error>) {
    let subscribe = |observer: Box<dyn Observer + 'a>| Subscription {
        schedule: observer.schedule(),
        need: observer.need(),
        earlier: if observer.continues_earlier_run() { plan.earlier_generations } else { 0 },
        observer,
        last: None,
        next: 0,
        is_cut_short: false,
    };
    let mut driver = Driver {
        start: simulation.generation(),
        simulation,
        subscriptions: observers.into_iter().map(subscribe).collect(),
        limits: plan.limits().clone(),
        length: plan.generations,
        curve: Vec::new(),
        early_stop: None,
        errors: Vec::new(),
    };
    let Plan { stop, mut warnings, pattern, .. } = plan;
    drop(pattern);
    progress(Stage::Running, 0, driver.length);
    driver.deliver();
    while driver.offset() < driver.length && driver.errors.is_empty() && driver.early_stop.is_none()
    {
        driver.advance();
        progress(Stage::Running, driver.offset(), driver.length);
    }
    driver.deliver_last();

    let Driver { simulation, subscriptions, limits, early_stop, mut errors, .. } = driver;
    let last = sample_of(&simulation, &limits);
    for Subscription { observer, .. } in subscriptions {
        match observer.finish(&last) {
            Ok(more) => warnings.extend(more),
            Err(error) => errors.extend(Some(error).filter(|error| !error.is_closed_pipe())),
        }
    }
    // The simulation and an observer may both have noticed the same cancellation.
    errors
        .dedup_by(|one, other| [one, other].map(|error| error.kind()) == [ErrorKind::Cancelled; 2]);
    let stop = errors.first().map_or(early_stop.unwrap_or(stop), |error| match error.kind() {
        ErrorKind::Limit => Stop::Limit,
        ErrorKind::Cancelled => Stop::Interrupted,
        _ => Stop::Failed,
    });
    (Outcome { simulation, stop, warnings }, errors)
}

/// A sample of the simulation's current generation, with its cells but no births or deaths.
fn sample_of<'a>(simulation: &'a Simulation, limits: &'a Limits) -> Sample<'a> {
    Sample {
        generation: simulation.generation(),
        population: simulation.population(),
        changes: None,
        simulation: Some(simulation),
        limits,
    }
}

impl Driver<'_> {
    /// The number of generations advanced so far.
    fn offset(&self) -> u64 {
        self.simulation.generation() - self.start
    }

    /// Advances for one slice of time towards the nearest generation at which the engine must stop,
    /// and delivers the samples that have become due.
    fn advance(&mut self) {
        let now = self.offset();
        let mut stop = self.length;
        let mut wants_curve = false;
        for subscription @ &Subscription { need, next, .. } in &self.subscriptions {
            match need {
                Need::Population
                    if next - now <= MAX_DENSE_GAP
                        && subscription.after(next).saturating_sub(next) <= MAX_DENSE_GAP =>
                {
                    wants_curve = true
                }
                // Births and deaths are only sure to be known after a step of one generation.
                Need::Changes if next - now > 1 => stop = stop.min(next - 1),
                _ => stop = stop.min(next),
            }
        }
        self.curve.clear();
        let result =
            self.simulation.advance_some(stop - now, wants_curve.then_some(&mut self.curve));
        self.errors.extend(result.err());
        self.deliver();
    }

    /// Gives every observer the samples that are due, and drops those that fail or ask to stop. An
    /// observer that is cut short is kept, so that what it has written can be finished.
    fn deliver(&mut self) {
        let mut subscriptions = std::mem::take(&mut self.subscriptions);
        let had_observers = !subscriptions.is_empty();
        subscriptions.retain_mut(|subscription| {
            match self.deliver_to(subscription) {
                Ok(ControlFlow::Continue(())) => return true,
                Ok(ControlFlow::Break(())) => self.early_stop = Some(Stop::Observer),
                Err(error) if error.is_closed_pipe() => {}
                Err(error) => {
                    subscription.is_cut_short =
                        matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled);
                    self.errors.push(error);
                    return subscription.is_cut_short;
                }
            }
            false
        });
        if had_observers && subscriptions.is_empty() && self.offset() < self.length {
            self.early_stop.get_or_insert(Stop::Failed);
        }
        self.subscriptions = subscriptions;
    }

    /// Gives one observer all its samples up to the current generation. Returns `Break` if the
    /// observer asks to stop the run.
    fn deliver_to(&mut self, subscription: &mut Subscription<'_>) -> Result<ControlFlow<()>> {
        let now = self.offset();
        let is_due = |subscription: &Subscription<'_>| {
            subscription.next <= now && subscription.last != Some(now) && !subscription.is_cut_short
        };
        let needs_changes = subscription.need == Need::Changes && is_due(subscription);
        // One sample serves for a whole curve. Making one for each row would slow a long curve.
        let mut sample = Sample {
            changes: if needs_changes { self.changes()? } else { None },
            simulation: (subscription.need != Need::Population).then_some(&self.simulation),
            ..sample_of(&self.simulation, &self.limits)
        };
        let present_population = sample.population;
        while is_due(subscription) {
            let offset = subscription.next;
            sample.generation = self.start + offset;
            sample.population = match (now - offset) as usize {
                0 => present_population,
                ago => self.curve[self.curve.len() - 1 - ago],
            };
            if subscription.observer.observe(&sample)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            subscription.last = Some(offset);
            subscription.next = subscription.after(offset).min(self.length);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The births and deaths since the previous generation. They are zero at the start of the run,
    /// and `None` if the engine cannot tell because it leapt here.
    fn changes(&mut self) -> Result<Option<Changes>> {
        if self.offset() == 0 { Ok(Some(Changes::default())) } else { self.simulation.changes() }
    }

    /// Gives every observer a sample of the generation at which the run ended, if it has had none.
    fn deliver_last(&mut self) {
        let now = self.offset();
        let awaits_changes = |subscription: &Subscription<'_>| {
            subscription.need == Need::Changes && subscription.last != Some(now)
        };
        // After a leap the births and deaths are unknown, so take one more step to get them. If a
        // limit refuses that step, the last sample goes without them.
        if self.early_stop != Some(Stop::Observer)
            && self.subscriptions.iter().any(awaits_changes)
            && matches!(self.changes(), Ok(None))
        {
            self.simulation.advance_uncancelled(1, None).ok();
        }
        let last = self.offset();
        self.subscriptions.iter_mut().for_each(|subscription| subscription.next = last);
        self.length = last;
        self.deliver();
    }
}
