//! The kernel that the `planes` engine runs for Generations, History and Larger than Life.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use super::further_states::{FurtherStates, with_constant_states};
use super::sums::Sums;
use super::three_by_three::ThreeByThree;
use crate::engine::planes::{LANES, Patch, PatchKernel, Tile, Window, in_planes_mut};
use crate::model::rule::Larger;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The part of the kernel that looks at neighbours, and finds the cells that would live.
#[derive(Clone)]
pub(super) enum Neighbours {
    Near(ThreeByThree),
    Far(Sums),
    /// The sums for the triangles that point each way, and working space for the second.
    Triangles(Box<[Sums; 2]>, Vec<u64>),
}

impl Neighbours {
    /// The running sums for `rule`, on tiles that have this `side`.
    pub fn far(rule: &Larger, side: usize, limits: &Limits) -> Result<Self> {
        let sums = |is_upside_down| Sums::new(rule, is_upside_down, side, limits);
        Ok(match rule.shape.is_triangular {
            true => Self::Triangles([sums(false)?, sums(true)?].into(), Vec::new()),
            false => Self::Far(sums(false)?),
        })
    }

    /// Sets a bit of `living` for each cell of the window's patch that would live. It returns the
    /// work that each 64 words take.
    fn find_living(&mut self, simd: Level, window: &Window, living: &mut [u64]) -> u64 {
        match self {
            Self::Near(circuit) => circuit.find_living(simd, window, living),
            Self::Far(sums) => sums.find_living(simd, window, living),
            Self::Triangles(sums, others) => {
                others.resize(living.len(), 0);
                let work = sums[0].find_living(simd, window, living);
                sums[1].find_living(simd, window, others);
                // A patch starts on an even row and column, and has an even number of rows.
                for (row, (cells, others)) in living.iter_mut().zip(others).enumerate() {
                    let pointing_down = 0xaaaa_aaaa_aaaa_aaaa >> (row % 2);
                    *cells = *cells & !pointing_down | *others & pointing_down;
                }
                2 * work
            }
        }
    }
}

/// Finds the cells of a patch that would live, and then their further states.
#[derive(Clone)]
pub(super) struct PatchesWithStates {
    neighbours: Neighbours,
    states: FurtherStates,
}

impl PatchesWithStates {
    pub fn new(neighbours: Neighbours, states: FurtherStates) -> Self {
        Self { neighbours, states }
    }
}

impl PatchKernel for PatchesWithStates {
    fn planes(&self) -> usize {
        self.states.planes()
    }

    fn planes_seen(&self) -> usize {
        1
    }

    fn step(
        &mut self,
        simd: Level,
        windows: &[Window],
        own: Option<&Tile>,
        patch: &Patch,
        next: &mut [u64],
    ) -> u64 {
        let (would_live, further) = next.split_at_mut(patch.words());
        let work = self.neighbours.find_living(simd, &windows[0], would_live);
        match own.filter(|_| !further.is_empty()) {
            // With two states, or with no cell there yet, every cell that would live does.
            None => further.fill(0),
            Some(tile) => dispatch!(simd, simd => {
                with_constant_states!(self.states, |states| step_states(simd, states, tile, patch, next))
            }),
        }
        work
    }

    fn bytes(&self) -> u128 {
        match &self.neighbours {
            Neighbours::Near(_) => 0,
            Neighbours::Far(sums) => sums.bytes(),
            Neighbours::Triangles(sums, _) => 2 * sums[0].bytes(),
        }
    }

    fn duplicate(&self) -> Box<dyn PatchKernel> {
        Box::new(self.clone())
    }
}

/// Fills the planes of `next`, whose plane 0 starts out with the cells that would live.
#[inline(always)]
fn step_states<S: Simd>(
    simd: S,
    states: FurtherStates,
    tile: &Tile,
    patch: &Patch,
    next: &mut [u64],
) {
    for column in 0..patch.columns() {
        let now = tile.vectors(patch, column, states.planes());
        let next = in_planes_mut(next, patch.words(), patch.words_of(column), states.planes());
        for at in 0..patch.rows() / LANES {
            states.step(
                u64x4::load_array(simd, next[0][at]),
                #[inline(always)]
                |plane| u64x4::load_array(simd, now[plane][at]),
                #[inline(always)]
                |plane, cells| next[plane][at] = cells.to_array(),
            );
        }
    }
}
