//! The life of one periodic object, alone on the plane.

use crate::engine::{Stepper, Tiles, World};
use crate::error::Result;
use crate::model::cells::CellSet;
use crate::model::geometry::Rect;
use crate::model::topology::Topology;

pub(super) struct Orbit {
    /// The first phase, with the corner of its box at the origin.
    cells: CellSet,
    pub world: World,
    pub period: u64,
    /// How far it moves in a period.
    pub step: (i64, i64),
    /// The population of each phase.
    pub populations: Vec<u128>,
    /// The least and greatest x, then y, that it covers as seen from a frame moving with it.
    pub reach: [(f64, f64); 2],
}

impl Orbit {
    /// The orbit of `cells`, whose box starts at the origin, if they recur within `most` generations.
    pub fn find(cells: CellSet, world: &World, most: u64) -> Result<Option<Self>> {
        let world = World { grid: Topology::plane(), ..world.clone() };
        let mut engine = Tiles::new(&cells, &world)?;
        let first = cells.bounds().unwrap_or(Rect::centred(1, 1));
        let (mut populations, mut boxes) = (vec![cells.population()], vec![first]);
        for period in 1..=most {
            world.limits.check_cancel()?;
            engine.advance(1, None)?;
            let Some(bounds) = engine.bounds()?.or(cells.is_empty().then_some(first)) else {
                break;
            };
            let step = (bounds.x(), bounds.y());
            if engine.population() == cells.population()
                && (bounds.width(), bounds.height()) == (first.width(), first.height())
                && engine.equals(&cells.translated(step.0, step.1))
            {
                let reach = [
                    reach(
                        boxes.iter().map(|it| (it.min.x, it.max.x)),
                        step.0 as f64 / period as f64,
                    ),
                    reach(
                        boxes.iter().map(|it| (it.min.y, it.max.y)),
                        step.1 as f64 / period as f64,
                    ),
                ];
                return Ok(Some(Self { cells, world, period, step, populations, reach }));
            }
            populations.push(engine.population());
            boxes.push(bounds);
        }
        Ok(None)
    }

    /// The cells of each phase in turn, for ever.
    pub fn phases(&self) -> Result<impl Iterator<Item = Result<CellSet>>> {
        let mut engine = Tiles::new(&self.cells, &self.world)?;
        Ok(std::iter::repeat_with(move || {
            self.world.limits.check_cancel()?;
            let cells = engine.cells()?.into_flat(&self.world.limits)?;
            engine.advance(1, None).map(|_| cells)
        }))
    }

    /// The cells `time` generations after the first phase, or before it, and how far they are then
    /// from where they are given.
    pub fn at(&self, time: i128) -> Result<(CellSet, (i128, i128))> {
        let (periods, phase) =
            (time.div_euclid(self.period.into()), time.rem_euclid(self.period.into()));
        let (mut engine, mut left) = (Tiles::new(&self.cells, &self.world)?, phase as u64);
        while left > 0 {
            left -= engine.advance(left, None)?;
        }
        let moved = (periods * i128::from(self.step.0), periods * i128::from(self.step.1));
        Ok((engine.cells()?.into_flat(&self.world.limits)?, moved))
    }
}

fn reach(spans: impl Iterator<Item = (i64, i64)>, velocity: f64) -> (f64, f64) {
    spans.enumerate().fold(
        (f64::INFINITY, f64::NEG_INFINITY),
        |(least, most), (time, (low, high))| {
            let drift = velocity * time as f64;
            (least.min(low as f64 - drift), most.max(high as f64 - drift))
        },
    )
}
