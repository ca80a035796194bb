//! Finds the *fate* of a pattern: whether it settles, grows for ever, or is still undecided at the
//! *cap*, which is the caller's limit on generations.
//!
//! On a bounded grid, settling means that the whole grid repeats. [`cycle`] runs the pattern until
//! it does, and then finds the first generation of the cycle, which is the *lifespan*. [`bounded`]
//! cuts that cycle into objects for the census.
//!
//! On the plane, most patterns never repeat as a whole: the R-pentomino ends as stationary ash and
//! six gliders that fly away from it. There, a pattern has settled once it consists of periodic
//! objects that will never interact. That is costly to prove, so [`plane`] goes in steps:
//!
//! - It runs the pattern and records the population in a [`history`], until that becomes periodic.
//!   This is only a hint, since a glider on course for a block has a constant population too.
//! - It cuts the cells into [objects](super::objects), and [`encounters`] checks that no two of
//!   them will ever collide.
//! - It runs the objects backwards, each on its own. The lifespan is the first generation in which
//!   they match the real pattern.
//!
//! If the population rises steadily instead, [`growth`](super::growth) checks that it will go on
//! rising. If all that takes long, it takes turns with a search for a long period by [`leaping`].

pub(super) mod bounded;
pub(super) mod cycle;
pub(super) mod encounters;
mod history;
mod leaping;
pub(super) mod plane;

use super::findings::{Depth, Fate};
use crate::engine::simulation::Simulator;
use crate::model::pattern::LiveCells;
use crate::support::error::Result;

/// Finds the fate of `cells` on the simulator's grid. They count as settled only if their lifespan
/// plus their final period is at most `cap` generations. `depth` says how much to find out besides,
/// such as a census.
pub(super) fn find(
    simulator: &Simulator,
    cells: &LiveCells,
    cap: u64,
    depth: Depth,
) -> Result<Fate> {
    if simulator.world.grid.is_plane() && simulator.world.draws.is_none() {
        plane::fate(simulator, cells, cap, depth)
    } else {
        bounded::fate(simulator, cells, cap, depth)
    }
}
