//! Choosing among the engines that visit only the places where something can change.

use std::sync::Arc;

use super::kernel::SparseKernel;
use super::lookups::Lookups;
use super::planes::Planes;
use super::tiles::Tiles;
use super::{Cells, Stepper, World};
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// Starts the fastest of those engines for the rule of `world`.
///
/// `limits` hold while it loads the cells, when another engine may still be in memory.
pub(crate) fn sparse(
    cells: &LiveCells,
    world: &Arc<World>,
    limits: &Limits,
) -> Result<Box<dyn Stepper>> {
    if let Some(circuit) = world.two_state_circuit().filter(|_| world.draws.is_none()) {
        return Ok(Box::new(Tiles::new(cells, circuit, world, limits)?));
    }
    let Some(kernel) = &world.kernel else { return Ok(Box::new(Cells::new(cells, world)?)) };
    let cells = cells.flat(&limits.share(2))?;
    let layout = Planes::layout_for(&cells, world);
    Ok(match kernel.for_sparse_engine(layout.side, &cells, &world.limits)? {
        SparseKernel::Patches(kernel) => Box::new(Planes::new(&cells, layout, kernel, world)?),
        SparseKernel::Lookup(lookup) => Box::new(Lookups::new(&cells, lookup, world)?),
    })
}
