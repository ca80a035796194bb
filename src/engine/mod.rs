//! The engines, which advance cells. They differ only in speed: each gives what [`cells`] gives.
//!
//! An engine decides *where* to compute: which parts of the grid can change, and what can be
//! remembered. *How* a rule is computed there is the job of a [`kernel`].

mod board;
mod cells;
mod circuit;
mod hashlife;
mod kernel;
mod planes;
pub(crate) mod simulation;
mod small_torus;
mod stepper;
mod tiles;
mod world;

use std::sync::Arc;

pub(crate) use board::Board;
pub(crate) use cells::Cells;
#[cfg(test)]
pub(crate) use cells::next_generation;
pub(crate) use hashlife::HashLife;
pub(crate) use small_torus::SmallTorus;
pub(crate) use stepper::{Changes, Curve, Stepper, WorkPlan};
pub(crate) use tiles::Tiles;
pub(crate) use world::World;

use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::Limits;
use planes::Planes;

/// Starts the fastest engine for the rule of `world` among those that take every generation in
/// turn.
///
/// `limits` hold while it loads the cells, when another engine may still be in memory.
pub(crate) fn stepwise(
    cells: &LiveCells,
    world: &Arc<World>,
    limits: &Limits,
) -> Result<Box<dyn Stepper>> {
    Ok(match (&world.kernel, world.two_state_circuit().filter(|_| world.draws.is_none())) {
        (_, Some(circuit)) => Box::new(Tiles::new(cells, circuit, world, limits)?),
        (Some(kernel), None) => {
            let for_side = |side| kernel.for_patches(side, cells.plane_count(), &world.limits);
            Box::new(Planes::new(cells, for_side, world, limits)?)
        }
        (None, None) => Box::new(Cells::new(cells, world)?),
    })
}
