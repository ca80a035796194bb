//! Kernels: the code that takes many cells to their next generation at once, on bit planes.
//!
//! This is the only place outside `model/rule` that cares how a rule is made. Under most rules a
//! cell sees only whether its neighbours are alive. The cells that *would live* are then found with
//! a Boolean circuit (`three_by_three`) or with running `sums`, and `ageing` turns that into the
//! next states. Any other 3x3 rule is a decision diagram, which becomes a `program`.
//!
//! Kernels hold states in planes that are a little unlike those of a stored pattern. Plane 0 has
//! only the cells that the rule counts as [alive](crate::model::cells::Alive). The others are the
//! same: the binary digits of the state less one, lowest first.

mod ageing;
mod edges;
mod patches;
mod program;
mod program_patches;
mod sums;
mod three_by_three;
mod turns;

use std::sync::Arc;

pub(super) use ageing::Ageing;
pub(super) use program::{Block, Input, Lookup, Method, Programs, RUN, pack, unpack};
pub(super) use three_by_three::{Sides, ThreeByThree};

use super::circuit::AnyCircuit;
use super::planes::PatchKernel;
use crate::model::rule::{Larger, Recipe, Rule};
use crate::support::error::Result;
use crate::support::limits::Limits;
use patches::{AgeingPatches, Neighbours};
use program_patches::ProgramPatches;
use turns::Turns;

/// A rule made ready for the fast engines, from which each gets the form that it needs. There is a
/// variant for each [`Recipe`].
#[derive(Clone)]
pub(super) enum Kernel {
    Circuit(AnyCircuit, Ageing),
    Sums(Arc<Larger>, Ageing),
    Programs(Arc<Programs>),
    Turns(Box<[Kernel; 2]>),
}

impl Kernel {
    /// The kernel of a rule, or `None` if the rule has only its definition.
    pub fn of(rule: &Rule) -> Option<Self> {
        let ageing = Ageing::new(rule.states());
        Some(match rule.recipe()? {
            Recipe::TruthTable(table) => Self::Circuit(AnyCircuit::new(table), ageing),
            Recipe::Counts(rule) => Self::Sums(rule.clone(), ageing),
            Recipe::Diagram(diagram) => Self::Programs(Programs::new(diagram, rule.alive()).into()),
            Recipe::Turns([even, odd]) => Self::Turns([Self::of(even)?, Self::of(odd)?].into()),
        })
    }

    /// The form for the `planes` engine, whose tiles have this `side`, and whose cells start with
    /// this number of bit `planes`.
    pub fn for_patches(
        &self,
        side: usize,
        planes: usize,
        limits: &Limits,
    ) -> Result<Box<dyn PatchKernel>> {
        Ok(match self {
            Self::Circuit(circuit, ageing) => {
                let near = Neighbours::Near(ThreeByThree::new(circuit.clone(), side));
                Box::new(AgeingPatches::new(near, *ageing))
            }
            Self::Sums(rule, ageing) => {
                Box::new(AgeingPatches::new(Neighbours::far(rule, side, limits)?, *ageing))
            }
            Self::Programs(programs) => Box::new(ProgramPatches::new(programs.for_planes(planes))),
            Self::Turns(turns) => {
                let [even, odd] = turns.each_ref().map(|turn| turn.for_patches(side, 1, limits));
                Box::new(Turns([even?, odd?]))
            }
        })
    }
}
