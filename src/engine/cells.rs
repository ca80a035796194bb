//! The definition of a generation, which every other engine is tested against.
//!
//! Only a live cell or its neighbour can be alive next, so those are visited, and each looks at
//! its own neighbourhood. Looking, unlike being counted, stays right where a seam reflects.

use super::{Curve, Stepper, World};
use crate::error::Result;
use crate::model::cells::CellSet;
use crate::model::geometry::{Cell, NEIGHBOURHOOD, Rect};
use crate::model::pattern::LiveCells;
use crate::model::rule::Rule;
use crate::model::topology::Topology;

pub(crate) fn next_generation(live: &CellSet, rule: &Rule, grid: &Topology) -> CellSet {
    let around = |cell: Cell| NEIGHBOURHOOD.map(|step| grid.neighbour(cell, step));
    let is_live = |cell: Option<Cell>| cell.is_some_and(|cell| live.contains(cell));
    let neighbourhood =
        |cell| around(cell).into_iter().fold(0, |bits, it| bits << 1 | u16::from(is_live(it)));

    let candidates: CellSet = if rule.has_b0() {
        grid.extent().cells().collect()
    } else {
        live.unordered().flat_map(around).flatten().collect()
    };
    candidates.unordered().filter(|&cell| rule.lives(neighbourhood(cell))).collect()
}

pub(crate) struct Cells {
    world: World,
    live: CellSet,
    previous: CellSet,
}

impl Cells {
    pub fn new(live: CellSet, world: &World) -> Self {
        Self { world: world.clone(), live, previous: CellSet::new() }
    }
}

impl Stepper for Cells {
    fn advance(&mut self, _most: u64, curve: Curve<'_>) -> Result<u64> {
        let World { rule, grid, limits, .. } = &self.world;
        // Four sets are held at once: the last, this one, the candidates and the next.
        limits.check_memory("the cells engine", 4 * self.live.bytes())?;
        let next = next_generation(&self.live, rule, grid);
        self.previous = std::mem::replace(&mut self.live, next);
        if let Some(curve) = curve {
            curve.push(self.population());
        }
        Ok(1)
    }

    fn population(&self) -> u128 {
        self.live.population()
    }

    fn births(&mut self) -> Result<u128> {
        Ok(self.live.count_outside(&self.previous).into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.live.bounds())
    }

    fn cells(&self) -> Result<LiveCells> {
        Ok(self.live.clone().into())
    }

    fn equals(&self, other: &CellSet) -> bool {
        self.live == *other
    }
}
