//! The definition of a generation, which every other engine is tested against.
//!
//! A pattern is the set of its live cells. Each cell's next state is a function of its 3x3
//! neighbourhood, and a dead cell among dead cells stays dead. So only a live cell (`O`) or a
//! neighbour of one (`+`) is a *candidate*, however large the grid:
//!
//! ```text
//! + + + + +        . . O . .
//! + O O O +   ->   . . O . .
//! + + + + +        . . O . .
//! ```
//!
//! Each candidate looks at its own neighbourhood and asks the rule. Looking, unlike being counted
//! by one's neighbours, stays right where a seam reflects. Under B0 every cell is a candidate.

use std::sync::Arc;

use super::{Changes, Curve, Stepper, World};
use crate::error::Result;
use crate::model::cells::CellSet;
use crate::model::geometry::{Cell, NEIGHBOURHOOD, Rect};
use crate::model::pattern::LiveCells;
use crate::model::rule::Rule;
use crate::model::topology::Topology;

pub(crate) fn next_generation(live: &CellSet, rule: &Rule, grid: &Topology) -> CellSet {
    let around = |cell: Cell| NEIGHBOURHOOD.map(|step| grid.neighbour(cell, step));
    let is_live = |cell: Option<Cell>| cell.is_some_and(|cell| live.contains(cell));
    let neighbourhood = |cell| {
        around(cell)
            .into_iter()
            .fold(0, |bits, neighbour| bits << 1 | u16::from(is_live(neighbour)))
    };

    let candidates: CellSet = if rule.has_b0() {
        grid.extent().cells().collect()
    } else {
        live.unordered().flat_map(around).flatten().collect()
    };
    candidates.unordered().filter(|&cell| rule.lives(neighbourhood(cell))).collect()
}

#[derive(Clone)]
pub(crate) struct Cells {
    world: Arc<World>,
    live: CellSet,
    changes: Option<Changes>,
    work: u64,
}

impl Cells {
    pub fn new(live: CellSet, world: &Arc<World>) -> Self {
        Self { world: world.clone(), live, changes: None, work: 0 }
    }
}

impl Stepper for Cells {
    fn advance(&mut self, _most: u64, curve: Curve<'_>) -> Result<u64> {
        let World { rule, grid, limits, .. } = &*self.world;
        // The candidates and the next generation may each reach into four times as many blocks.
        let filled = if rule.has_b0() { CellSet::bytes_for(grid.extent().area() / 256) } else { 0 };
        limits.check_copies("the cells engine", self.live.bytes().max(filled), 12)?;
        let next = next_generation(&self.live, rule, grid);
        let births = next.count_outside(&self.live).into();
        self.changes = Some(Changes::new(births, self.population(), next.population()));
        self.work += 1 + self.population() as u64 / 2;
        self.live = next;
        if let Some(curve) = curve {
            curve.push(self.population());
        }
        Ok(1)
    }

    fn population(&self) -> u128 {
        self.live.population()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        Ok(self.changes)
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Ok(self.live.bounds())
    }

    fn cells(&self) -> Result<LiveCells> {
        Ok(self.live.clone().into())
    }

    fn equals(&self, other: &CellSet) -> bool {
        self.live == *other
    }

    /// A cell really costs several steps. Whoever chose this engine chose to wait.
    fn work(&self) -> u64 {
        self.work
    }

    fn bytes(&self) -> u128 {
        self.live.bytes()
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
