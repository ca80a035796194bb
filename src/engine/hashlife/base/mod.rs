//! HashLife's base case: a square of 32x32 cells, run for up to eight generations.
//!
//! Nothing keeps one row's end from another's, or the top from the bottom. What leaks in there
//! moves one cell a generation, and so never reaches the middle 16x16, which is the result.

mod square;
mod states;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::store::{Full, StoreView};
use crate::engine::World;
use crate::engine::circuit::{AnyCircuit, specialise};
use crate::engine::kernel::{Ageing, Block, Kernel, Method, Programs};
use crate::model::cells::{Alive, MOST_PLANES};
use crate::model::quadtree::{Bitmap, LEAF_LEVEL, Node, Stack};
use square::with_two_states;
pub(super) use square::{Phases, Rows};
use states::{Run, shifted, step_with_ageing};

/// The level of the nodes that the base case takes: those that are made of four leaves.
pub(super) const LEVEL: u32 = LEAF_LEVEL + 1;

/// The most generations that the base case can run.
pub(super) const GENERATIONS: usize = 8;

/// The [work](crate::engine::Stepper::work) that each plane of a Generations rule adds to a base
/// case. Most of it is waiting for memory, to find the planes and to store the new ones.
const WORK_PER_PLANE: u64 = 8;

/// For each quadrant of the middle in turn, its population after each generation.
pub(super) type Populations = [u32; 4 * GENERATIONS];

/// The rule, in the form in which one thread applies it to leaves. Nothing else in HashLife depends
/// on the rule, or on the number of planes in a leaf.
#[derive(Clone)]
pub(super) struct LeafKernel {
    method: Near,
    alive: Alive,
    simd: Level,
}

/// The kinds of [`Kernel`] that see only one cell far.
#[derive(Clone)]
enum Near {
    Circuit(AnyCircuit, Ageing),
    /// A rule's programs, and working space for them.
    Programs(Arc<Programs>, Vec<Block>),
}

impl LeafKernel {
    /// The form of `kernel` for leaves, or `None` if its rule sees further than one cell.
    pub fn new(kernel: &Kernel, world: &World) -> Option<Self> {
        let method = match kernel {
            Kernel::Circuit(circuit, ageing) => Near::Circuit(circuit.clone(), *ageing),
            Kernel::Programs(programs, _) => Near::Programs(programs.clone(), Vec::new()),
            Kernel::Sums(..) | Kernel::Turns(_) => return None,
        };
        Some(Self { method, alive: world.rule.alive(), simd: world.simd })
    }

    /// The next `generations` of the square that four `leaves` make, under a rule with two states.
    pub fn phases(&mut self, leaves: &[Bitmap; 4], generations: usize) -> Phases {
        let Near::Circuit(circuit, _) = &mut self.method else { return Phases::default() };
        specialise!(self.simd, circuit, |simd, circuit| Phases::of(
            simd,
            circuit,
            leaves,
            generations
        ))
    }

    /// The leaf in the middle of a node of [`LEVEL`] after `generations`. If that takes
    /// much longer than it does under Life, the rest is added to `work`.
    #[inline]
    pub fn advance(
        &mut self,
        store: &mut StoreView<'_>,
        node: Node,
        generations: usize,
        populations: Option<&mut Populations>,
        work: &mut u64,
    ) -> Result<Node, Full> {
        let (leaves, level) = (store.quadrants(node), self.simd);
        if let Near::Circuit(circuit, ageing) = &mut self.method
            && ageing.planes() == 1
        {
            let leaves = leaves.map(|leaf| store.bitmap(leaf));
            return store.two_state_leaf(specialise!(level, circuit, |simd, circuit| {
                with_two_states(simd, circuit, &leaves, generations, populations)
            }));
        }
        let stacks = leaves.map(|leaf| store.stack(leaf));
        let plane = |plane: usize| stacks.each_ref().map(|stack| store.bitmap(stack.0[plane]));
        let run = Run { leaves: &plane, alive: self.alive, generations, populations };
        let mut middle = [Bitmap::default(); MOST_PLANES];
        let planes = match &mut self.method {
            Near::Circuit(circuit, ageing) => {
                let (ageing, middle) = (*ageing, &mut middle[..ageing.planes()]);
                *work += WORK_PER_PLANE * ageing.planes() as u64;
                specialise!(level, circuit, |simd, circuit| run.with_states(
                    simd,
                    middle,
                    #[inline(always)]
                    |now, next| step_with_ageing(simd, circuit, ageing, now, next),
                ));
                ageing.planes()
            }
            Near::Programs(programs, space) => {
                let program =
                    programs.for_planes(stacks.iter().map(Stack::planes).fold(1, usize::max));
                *work += program.work() * generations as u64 / 4;
                let middle = &mut middle[..program.planes];
                match &program.method {
                    Method::Gates(gates) => dispatch!(level, simd => run.with_states(
                        simd,
                        middle,
                        #[inline(always)]
                        |now, next| gates.run(
                            simd,
                            space,
                            #[inline(always)]
                            |input| shifted(simd, now, input),
                            next,
                        ),
                    )),
                    Method::Lookup(lookup) => {
                        dispatch!(level, simd => run.by_lookup(simd, lookup, middle))
                    }
                }
                program.planes
            }
        };
        store.leaf(&middle[..planes])
    }
}
