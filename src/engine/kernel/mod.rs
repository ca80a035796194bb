//! Kernels: the code that takes many cells to their next generation at once, on bit planes.
//!
//! This is the only place outside `model/rule` that cares how a rule is made. Under most rules a
//! cell sees only whether its neighbours are alive. The cells that *would live* are then found with
//! a Boolean circuit (`three_by_three`) or with running `sums`, and `further_states` turns that
//! into the next states. Any other 3x3 rule is a decision diagram, which becomes a `program`.
//!
//! Kernels hold states in planes that are a little unlike those of a stored pattern. Plane 0 has
//! only the cells that the rule counts as [alive](crate::model::cells::Alive). The others are the
//! same: the binary digits of the state less one, lowest first.

mod ageing;
mod edges;
mod further_states;
mod gate_patches;
mod patches;
mod program;
mod sums;
mod three_by_three;
mod turns;

use std::sync::Arc;

pub(super) use ageing::Ageing;
pub(super) use further_states::{FurtherStates, with_constant_states};
pub(super) use program::{Block, Input, Lookup, Method, Programs, RUN, pack, unpack};
pub(super) use three_by_three::{Sides, ThreeByThree};

use super::circuit::AnyCircuit;
use super::planes::PatchKernel;
use crate::model::cells::CellStates;
use crate::model::rule::{Larger, Recipe, Rule};
use crate::support::error::Result;
use crate::support::limits::Limits;
use gate_patches::GatePatches;
use patches::{Neighbours, PatchesWithStates};
use turns::Turns;

/// A rule made ready for the fast engines, from which each gets the form that it needs. There is a
/// variant for each [`Recipe`].
#[derive(Clone)]
pub(super) enum Kernel {
    Circuit(AnyCircuit, Ageing),
    Sums(Arc<Larger>, Ageing),
    /// Under History or Super, there is also the circuit of the base rule.
    Programs(Arc<Programs>, Option<AnyCircuit>),
    Turns([Arc<Larger>; 2]),
}

/// A kernel in the form that one of the sparse engines for rules with states takes.
pub(super) enum SparseKernel<'a> {
    Patches(Box<dyn PatchKernel>),
    Lookup(&'a Arc<Lookup>),
}

impl Kernel {
    /// The kernel of a rule, or `None` if the rule has only its definition.
    pub fn of(rule: &Rule) -> Option<Self> {
        let ageing = Ageing::new(rule.states());
        Some(match rule.recipe()? {
            Recipe::TruthTable(table) => Self::Circuit(AnyCircuit::new(table), ageing),
            Recipe::Counts(rule) => Self::Sums(rule.clone(), ageing),
            Recipe::Diagram(diagram) => Self::Programs(
                Programs::new(diagram, rule.alive()).into(),
                rule.base_of_history().map(AnyCircuit::new),
            ),
            Recipe::Turns([even, odd]) => match (even.recipe()?, odd.recipe()?) {
                (Recipe::Counts(even), Recipe::Counts(odd)) => {
                    Self::Turns([even.clone(), odd.clone()])
                }
                _ => return None,
            },
        })
    }

    /// A circuit for the cells that would live, and the states that follow from those, if that is all
    /// that it takes to run `cells`.
    pub fn circuit_for(&self, cells: &CellStates) -> Option<(&AnyCircuit, FurtherStates)> {
        match self {
            Self::Circuit(circuit, ageing) => Some((circuit, FurtherStates::Ageing(*ageing))),
            Self::Programs(_, Some(base)) => Some((base, FurtherStates::of_history(cells)?)),
            _ => None,
        }
    }

    /// The form for a sparse engine that starts with these `cells`. `side` is that of the tiles of the
    /// `planes` engine.
    pub fn for_sparse_engine(
        &self,
        side: usize,
        cells: &CellStates,
        limits: &Limits,
    ) -> Result<SparseKernel<'_>> {
        let near = |circuit: &AnyCircuit, states| {
            let neighbours = Neighbours::Near(ThreeByThree::new(circuit.clone(), side));
            Box::new(PatchesWithStates::new(neighbours, states))
        };
        let far = |rule: &Larger, ageing| -> Result<Box<dyn PatchKernel>> {
            let neighbours = Neighbours::far(rule, side, limits)?;
            Ok(Box::new(PatchesWithStates::new(neighbours, FurtherStates::Ageing(ageing))))
        };
        Ok(SparseKernel::Patches(match self {
            Self::Circuit(circuit, ageing) => near(circuit, FurtherStates::Ageing(*ageing)),
            Self::Programs(programs, _) => {
                if let Some((circuit, states)) = self.circuit_for(cells) {
                    return Ok(SparseKernel::Patches(near(circuit, states)));
                }
                let program = programs.for_planes(cells.plane_count());
                match &program.method {
                    Method::Gates(gates) => Box::new(GatePatches::new(program, gates)),
                    Method::Lookup(lookup) => return Ok(SparseKernel::Lookup(lookup)),
                }
            }
            Self::Sums(rule, ageing) => far(rule, *ageing)?,
            Self::Turns([even, odd]) => {
                Box::new(Turns([far(even, Ageing::new(2))?, far(odd, Ageing::new(2))?]))
            }
        }))
    }
}
