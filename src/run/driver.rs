//! The run loop: one simulation, and every output that watches it.
//!
//! Each output says which generations it wants and what it needs of them. The loop advances to the
//! nearest request, and hands over populations in batches. That is what lets an engine leap.

use std::ops::ControlFlow;

use super::observer::{Need, Sample};
use super::outcome::{Outcome, Stop};
use super::output::Output;
use super::plan::{Plan, Stage};
use crate::engine::Changes;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;
use crate::simulation::{Schedule, Simulation};

/// Samples at most this far apart are cheaper to pick from a whole curve than to stop for.
const DENSE: u64 = 64;

struct Subscription<'a> {
    output: Box<dyn Output + 'a>,
    schedule: Schedule,
    need: Need,
    /// The offsets of the last sample given and of the next one due.
    last: Option<u64>,
    next: u64,
    /// Whether it has reached a limit, and takes no more samples.
    is_spent: bool,
}

struct Driver<'a> {
    simulation: Simulation,
    subscriptions: Vec<Subscription<'a>>,
    limits: Limits,
    start: u64,
    length: u64,
    /// The populations of the generations of the last slice, if any output is dense.
    curve: Vec<u128>,
    /// Why the run is ending early, if it is no error.
    early_stop: Option<Stop>,
    errors: Vec<Error>,
}

/// Advances as far as the plan says, or as far as it can, and leaves every output finished.
pub(super) fn drive<'a>(
    simulation: Simulation,
    plan: Plan,
    outputs: Vec<Box<dyn Output + 'a>>,
    mut progress: impl FnMut(Stage, u64, u64),
) -> (Outcome, Vec<Error>) {
    let subscribe = |output: Box<dyn Output + 'a>| Subscription {
        schedule: output.schedule(),
        need: output.need(),
        output,
        last: None,
        next: 0,
        is_spent: false,
    };
    let mut driver = Driver {
        start: simulation.generation(),
        simulation,
        subscriptions: outputs.into_iter().map(subscribe).collect(),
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
    for Subscription { output, .. } in subscriptions {
        match output.finish(&last) {
            Ok(more) => warnings.extend(more),
            Err(error) => errors.extend(Some(error).filter(|error| !error.is_closed_pipe())),
        }
    }
    let stop = errors.first().map_or(early_stop.unwrap_or(stop), |error| match error.kind() {
        ErrorKind::Limit => Stop::Limit,
        ErrorKind::Cancelled => Stop::Interrupted,
        _ => Stop::Failed,
    });
    (Outcome { simulation, stop, warnings }, errors)
}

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
    fn offset(&self) -> u64 {
        self.simulation.generation() - self.start
    }

    /// One slice of time, towards the nearest sample that the simulation must stop for.
    fn advance(&mut self) {
        let now = self.offset();
        let mut stop = self.length;
        let mut wants_curve = false;
        for &Subscription { schedule, need, next, .. } in &self.subscriptions {
            match need {
                Need::Population if next - now <= DENSE && schedule.after(next) - next <= DENSE => {
                    wants_curve = true
                }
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

    /// Gives every output the samples that are due, and drops those that fail or ask to stop. One
    /// that reaches a limit has written all that it could, and is kept to be finished.
    fn deliver(&mut self) {
        let mut subscriptions = std::mem::take(&mut self.subscriptions);
        let had_outputs = !subscriptions.is_empty();
        subscriptions.retain_mut(|subscription| {
            match self.serve(subscription) {
                Ok(ControlFlow::Continue(())) => return true,
                Ok(ControlFlow::Break(())) => self.early_stop = Some(Stop::Observer),
                Err(error) if error.is_closed_pipe() => {}
                Err(error) => {
                    subscription.is_spent = error.kind() == ErrorKind::Limit;
                    self.errors.push(error);
                    return subscription.is_spent;
                }
            }
            false
        });
        if had_outputs && subscriptions.is_empty() && self.offset() < self.length {
            self.early_stop.get_or_insert(Stop::Failed);
        }
        self.subscriptions = subscriptions;
    }

    fn serve(&mut self, subscription: &mut Subscription<'_>) -> Result<ControlFlow<()>> {
        let now = self.offset();
        while subscription.next <= now && subscription.last != Some(now) && !subscription.is_spent {
            let offset = subscription.next;
            let sample = Sample {
                generation: self.start + offset,
                population: match (now - offset) as usize {
                    0 => self.simulation.population(),
                    ago => self.curve[self.curve.len() - 1 - ago],
                },
                changes: if subscription.need == Need::Changes { self.changes()? } else { None },
                simulation: (subscription.need != Need::Population).then_some(&self.simulation),
                limits: &self.limits,
            };
            if subscription.output.observe(&sample)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            subscription.last = Some(offset);
            subscription.next = subscription.schedule.after(offset).min(self.length);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        if self.offset() == 0 { Ok(Some(Changes::default())) } else { self.simulation.changes() }
    }

    /// Makes the generation reached a sample of every output, however the run ended.
    fn deliver_last(&mut self) {
        let now = self.offset();
        let awaits_changes = |subscription: &Subscription<'_>| {
            subscription.need == Need::Changes && subscription.last != Some(now)
        };
        // After a leap only one more step can tell the changes. A limit may refuse even that.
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
