//! The *orbit* of a periodic object: the phases that it goes through, and how it moves, when it is
//! alone on the plane.

use std::sync::{Arc, OnceLock};

use num_integer::gcd;

use super::apgcode;
use crate::engine::simulation::{Landmark, Recurrence, Simulator};
use crate::model::cells::CellStates;
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::Topology;
use crate::support::error::Result;

/// The cycle of one still life, oscillator or spaceship, starting from a particular phase and
/// orientation. All the objects that have that shape share one orbit, wherever they are.
pub(crate) struct Orbit {
    /// The first phase, [at the origin](crate::engine::World::at_origin).
    cells: CellStates,
    /// A simulator for the plane, which recomputes the other phases when they are needed.
    pub simulator: Simulator,
    pub period: u64,
    /// How far the object moves in one period, as (dx, dy) in cells.
    pub displacement: (i64, i64),
    /// The population of each phase.
    pub populations: Vec<u128>,
    /// A box in the coordinates of the first phase. If the box glides at the object's velocity from
    /// time 0 on, it contains the object in every generation.
    pub moving_bounds: Rect,
    /// The range of the rule.
    pub range: i64,
    /// The velocity in lowest terms, as `([dx, dy], generations)`.
    pub velocity: ([i128; 2], i128),
    /// The apgcode, once [`Self::code`] has computed it.
    code: OnceLock<String>,
}

impl Orbit {
    /// Finds the orbit of `cells`, or returns `None` if they do not recur within `longest`
    /// generations. They must have been moved to the origin, and `simulator` must be for the
    /// plane. `home` is the grid that the cells come from. If they outgrow its area, they are not
    /// an object of that grid, and are run no further.
    pub fn find(
        cells: CellStates,
        simulator: &Simulator,
        longest: u64,
        home: &Topology,
    ) -> Result<Option<Self>> {
        let world = &simulator.world;
        let first = Landmark::new(0, Arc::new(cells), &world.grid);
        let mut simulation = simulator.start(&first.live_cells())?;
        let mut populations = Vec::new();
        let mut boxes = Vec::new();
        while simulation.generation() < longest {
            populations.push(simulation.population());
            boxes.push(simulation.bounds()?.unwrap_or(Rect::centred(1, 1)));
            // Finding the box costs as much as several generations.
            simulator.budget.spend_on_bytes(simulation.engine().bytes() / 8)?;
            world.limits.check_copies("an object's phases", size_of_val(&boxes[..]) as u128, 4)?;
            simulation.advance(1)?;
            let recurrence =
                first.recurrence(simulation.generation(), simulation.engine(), world)?;
            if let Some(recurrence @ Recurrence { period, displacement }) = recurrence {
                let moving_bounds = moving_bounds(&boxes, recurrence);
                let simulator = simulator.clone();
                let divisor = gcd(gcd(displacement.0, displacement.1), period as i64);
                let [dx, dy, time] = [displacement.0, displacement.1, period as i64]
                    .map(|part| (part / divisor).into());
                return Ok(Some(Self {
                    velocity: ([dx, dy], time),
                    range: world.rule.range(),
                    code: OnceLock::new(),
                    cells: Arc::unwrap_or_clone(first.cells),
                    simulator,
                    period,
                    displacement,
                    populations,
                    moving_bounds,
                }));
            }
            if !(1..=home.extent().area()).contains(&simulation.population()) {
                break;
            }
        }
        Ok(None)
    }

    /// The object's canonical apgcode, which is computed on first use.
    pub fn code(&self) -> Result<&str> {
        match self.code.get() {
            Some(code) => Ok(code),
            None => self.find_code().map(|code| self.code.get_or_init(|| code).as_str()),
        }
    }

    fn find_code(&self) -> Result<String> {
        let prefix = apgcode::prefix(self.period, self.displacement, self.populations[0]);
        if let Some(code) = apgcode::oversized(&prefix, &self.populations, self.moving_bounds) {
            return Ok(code);
        }
        let world = &self.simulator.world;
        let largest = self.populations.iter().max().unwrap_or(&0);
        world.limits.check_copies("the apgcode", largest * apgcode::BYTES_PER_CELL, 2)?;
        apgcode::canonical(&prefix, self.phases()?, &world.rule)
    }

    /// The cells of each phase in turn.
    fn phases(&self) -> Result<impl Iterator<Item = Result<CellStates>>> {
        let mut simulation = self.simulator.start(&self.cells.clone().into())?;
        Ok((0..self.period).map(move |_| {
            let cells = simulation.owned_cells()?;
            simulation.advance(1).map(|()| cells)
        }))
    }

    /// The phase, from 0 up to the period, that the object is in `time` generations after its
    /// first. `time` may be negative.
    pub fn phase_at(&self, time: i128) -> u64 {
        // Dividing 128-bit numbers is slow, so it is avoided where possible.
        match (self.period, i64::try_from(time)) {
            (1, _) => 0,
            (period, Ok(time)) => time.rem_euclid(period as i64) as u64,
            (period, Err(_)) => time.rem_euclid(period.into()) as u64,
        }
    }

    /// How far the object has moved in the whole periods that are complete at `time`. The result
    /// wraps round at the ends of the range of coordinates.
    pub fn moved_at(&self, time: i128) -> (i64, i64) {
        let periods = time.div_euclid(self.period.into()) as i64;
        (periods.wrapping_mul(self.displacement.0), periods.wrapping_mul(self.displacement.1))
    }

    /// The object's cells in the phase that it has at `time`. Add [`Self::moved_at`] to get their
    /// position at that time.
    pub fn cells_at(&self, time: i128) -> Result<CellStates> {
        match self.phase_at(time) {
            0 => Ok(self.cells.clone()),
            phase => self.simulator.future(self.cells.clone(), phase),
        }
    }

    /// An estimate of the memory that the orbit takes.
    pub fn bytes(&self) -> u128 {
        self.cells.bytes() + (size_of::<Self>() + 2 * size_of_val(&self.populations[..])) as u128
    }
}

/// Computes [`Orbit::moving_bounds`] from the bounding box of each phase. Each box is moved back by
/// the distance that the object's velocity covers up to that phase.
fn moving_bounds(
    boxes: &[Rect],
    Recurrence { period, displacement: (dx, dy) }: Recurrence,
) -> Rect {
    let without_drift = boxes.iter().zip(0..).map(|(bounds, time): (_, i128)| {
        let back = |cell: Cell, rounding: i128| {
            let drift =
                |step: i64| (i128::from(step) * time + rounding).div_euclid(period.into()) as i64;
            cell.offset(-drift(dx), -drift(dy))
        };
        // Each corner is rounded outwards.
        Rect { min: back(bounds.min, i128::from(period) - 1), max: back(bounds.max, 0) }
    });
    without_drift.fold(boxes[0], Rect::union)
}
