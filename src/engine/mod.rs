//! The steppers. They differ in speed only: each gives the cells that [`cells`] gives.

mod cells;
mod circuit;
mod hashlife;
mod small_torus;
mod tiles;

use fearless_simd::Level;

pub(crate) use cells::Cells;
#[cfg(test)]
pub(crate) use cells::next_generation;
pub(crate) use hashlife::HashLife;
pub(crate) use small_torus::SmallTorus;
pub(crate) use tiles::Tiles;

use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::CellSet;
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use crate::model::rule::Rule;
use crate::model::topology::Topology;

/// What an engine runs under.
#[derive(Clone, Debug)]
pub(crate) struct World {
    pub rule: Rule,
    pub grid: Topology,
    pub limits: Limits,
    pub threads: usize,
    pub simd: Level,
}

/// Where to append the population of each generation passed, if anyone wants it.
pub(crate) type Curve<'a> = Option<&'a mut Vec<u128>>;

/// A pattern in motion. Its caller keeps it away from the ends of the range of coordinates.
pub(crate) trait Stepper: Send {
    /// Advances by at least one generation and at most `most`, and tells how far. It returns soon
    /// enough for its caller to show progress. After an error the cells are as they were.
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64>;

    fn population(&self) -> u128;

    /// The cells born in the last `advance`, which must have been by one generation.
    fn births(&mut self) -> Result<u128>;

    fn bounds(&mut self) -> Result<Option<Rect>>;

    fn cells(&self) -> Result<LiveCells>;

    /// Whether the live cells are exactly `other`, whose population is the same.
    fn equals(&self, other: &CellSet) -> bool;

    /// Whether one long advance is far cheaper than many short ones.
    fn leaps(&self) -> bool {
        false
    }

    /// A hint that the whole job has this many generations to go.
    fn expect(&mut self, _generations: u64) {}
}
