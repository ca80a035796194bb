//! Telling a gun or a puffer from a pattern that only grows for a while.

use crate::HashSet;
use crate::engine::{HashLife, Stepper};
use crate::error::{ErrorKind, Result};
use crate::model::cells::CellSet;
use crate::model::geometry::Cell;
use crate::simulation::Simulation;

/// HashLife's work on one look ahead, after which the answer is "not known": a few seconds.
const MOST_EFFORT: u64 = 1 << 23;

/// The period of the growth, if it lasts. The end of `curve` gains steadily in each `period`.
pub(super) fn confirm(simulation: &Simulation, period: u64, curve: &[u128]) -> Result<Option<u64>> {
    let gain = curve[curve.len() - 1] - curve[curve.len() - 1 - period as usize];
    match keeps_growing(simulation, period, gain) {
        Ok(true) => true_period(simulation, period),
        Err(error) if error.kind() != ErrorKind::Limit => Err(error),
        _ => Ok(None),
    }
}

/// A stream may be on its way to an eater. But parts that repeat with this period close on each
/// other by at least a cell a period, so any collision comes within as many periods as the pattern
/// is wide. HashLife leaps well past that, and the population must be on its line all the way.
fn keeps_growing(simulation: &Simulation, period: u64, gain: u128) -> Result<bool> {
    let cells = simulation.cells()?;
    let width = cells.bounds().map_or(1, |bounds| bounds.width().max(bounds.height()));
    if 8 * width * u128::from(period) > 1 << 60 {
        return Ok(false);
    }
    let mut engine = HashLife::new(&cells, simulation.world())?;
    engine.limit_effort(MOST_EFFORT);
    let (mut done, mut periods) = (0, 16);
    while u128::from(done / period) < 4 * width {
        while done < periods * period {
            match engine.advance(periods * period - done, None)? {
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

/// The population repeats too soon if the engine returns as its mirror image, and too late if what
/// it leaves has a period of its own. The period is the first after which the same sights recur.
fn true_period(simulation: &Simulation, period: u64) -> Result<Option<u64>> {
    let (now, mut starts) = (simulation.flat_cells()?, Vec::new());
    for offset in [0, period / 3, period * 2 / 3] {
        let cells = simulation.future_of(&now, offset)?;
        starts.push((active_surroundings(&cells, simulation)?, cells));
    }
    let first_to_recur = |candidates: &mut dyn Iterator<Item = u64>| -> Result<Option<u64>> {
        'candidates: for candidate in candidates {
            for (before, cells) in &starts {
                let later = simulation.future_of(cells, candidate)?;
                if !before
                    .is_subset(&later.unordered().map(|cell| surroundings(&later, cell)).collect())
                {
                    continue 'candidates;
                }
            }
            return Ok(Some(candidate));
        }
        Ok(None)
    };
    match first_to_recur(&mut (1..=12).map(|times| times * period))? {
        Some(multiple) => {
            first_to_recur(&mut (1..=multiple).filter(|&it| multiple.is_multiple_of(it)))
        }
        None => Ok(None),
    }
}

/// The distinct sights, without those of quick oscillators: a pulsar in a puffer's first debris
/// says nothing of the puffer.
fn active_surroundings(cells: &CellSet, simulation: &Simulation) -> Result<HashSet<u64>> {
    let mut restless: Vec<Cell> = cells.unordered().collect();
    for period in [5, 6, 8] {
        let later = [1, 2, 3].map(|times| simulation.future_of(cells, times * period));
        let later = later.into_iter().collect::<Result<Vec<_>>>()?;
        restless.retain(|&cell| {
            later.iter().any(|it| surroundings(it, cell) != surroundings(cells, cell))
        });
    }
    Ok(restless.into_iter().map(|cell| surroundings(cells, cell)).collect())
}

/// The 5x5 square round a cell.
fn surroundings(cells: &CellSet, cell: Cell) -> u64 {
    (-2..=2).fold(0, |rows, dy| rows << 5 | cells.bits_at(cell.offset(-2, dy)) & 31)
}
