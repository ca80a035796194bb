//! Tells a pattern that grows for ever, as a gun or a puffer does, from one that grows only for a
//! while.

use super::period::true_period;
use crate::engine::simulation::{Simulation, Simulator};
use crate::engine::{HashLife, Stepper, WorkPlan};
use crate::support::error::{ErrorKind, Limit, Result};

/// The most work that HashLife may do on one look ahead, which comes to a few seconds. If that is
/// not enough, the growth stays unconfirmed for now.
const MOST_WORK: u64 = 40 << 20;

/// Checks that `simulation`, which has lately gained `gain` cells every `period` generations, will
/// go on doing so. Returns the true period of the growth, or `None` if the growth ends or cannot be
/// confirmed. Of the limits, only the one on work is an error when the look ahead exceeds it.
pub(crate) fn lasting_period(
    simulator: &Simulator,
    simulation: &Simulation,
    period: u64,
    gain: u128,
) -> Result<Option<u64>> {
    match keeps_growing(simulator, simulation, period, gain) {
        Ok(true) => true_period(simulator, &simulation.snapshot()?, period),
        Err(error) if error.kind() != ErrorKind::Limit || error.limit() == Some(Limit::Work) => {
            Err(error)
        }
        _ => Ok(None),
    }
}

/// Whether the population still rises by `gain` every `period` generations far in the future.
///
/// A stream may be on its way to an eater. But parts that repeat with this period and approach each
/// other do so by at least one cell a period, so any collision comes within as many periods as the
/// pattern is wide. HashLife leaps at least four times that far, and checks the population after 16
/// periods, 64 periods and so on.
fn keeps_growing(
    simulator: &Simulator,
    simulation: &Simulation,
    period: u64,
    gain: u128,
) -> Result<bool> {
    let cells = simulation.cells()?;
    let width = cells.bounds().map_or(1, |bounds| bounds.width().max(bounds.height()));
    if 8 * width * u128::from(period) > 1 << 60 {
        return Ok(false);
    }
    if !HashLife::suits_rule(&simulator.world) {
        // HashLife cannot run this rule, so the look ahead goes no further than it must.
        let mut ahead = simulation.clone();
        ahead.advance(width as u64 * period)?;
        return Ok(ahead.population() == cells.population() + gain * width);
    }
    let mut engine = HashLife::new(&cells, &simulator.world)?;
    engine.set_plan(WorkPlan {
        work: MOST_WORK.min(simulator.budget.left()),
        is_budgeted: true,
        ..WorkPlan::OPEN
    });
    let mut done = 0;
    let mut periods = 16;
    while u128::from(done / period) < 4 * width {
        while done < periods * period {
            let work_before = engine.work();
            let outcome = engine.advance(periods * period - done, None);
            simulator.budget.spend(engine.work() - work_before)?;
            match outcome? {
                0 => return Ok(false),
                generations => done += generations,
            }
        }
        if engine.population() != cells.population() + gain * u128::from(periods) {
            return Ok(false);
        }
        periods *= 4;
    }
    Ok(true)
}
