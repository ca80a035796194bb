//! Runs any 3x3 rule with states, from its decision diagram.
//!
//! A small diagram becomes `gates`, which work on whole bit planes. A large one would need too
//! many, so its cells take their next states from a `lookup` instead. Either is called a *program*.
//!
//! Many patterns use only a rule's first few states, as a LifeHistory pattern with no marks does.
//! So a rule has a program for each number of planes, which is built when it is first needed.

mod gates;
mod lookup;

use std::sync::{Arc, OnceLock};

pub(in crate::engine) use gates::{BLOCK_WORDS, Block, Gates, Input};
pub(in crate::engine) use lookup::{Lookup, RUN, pack, unpack};

use crate::model::cells::{Alive, MOST_PLANES, planes_for};
use crate::model::rule::Diagram;

/// The programs of one rule.
pub(in crate::engine) struct Programs {
    diagram: Arc<Diagram>,
    alive: Alive,
    /// The program for cells that have one plane, two planes, and so on.
    by_planes: [OnceLock<Arc<Program>>; MOST_PLANES],
}

impl Programs {
    pub fn new(diagram: Arc<Diagram>, alive: Alive) -> Self {
        Self { diagram, alive, by_planes: Default::default() }
    }

    /// The smallest program that can run cells with this number of bit `planes`, and all that they become.
    pub fn for_planes(&self, planes: usize) -> &Arc<Program> {
        self.by_planes[planes - 1].get_or_init(|| {
            let highest = (1u16 << (planes - 1)).min(self.diagram.states - 1) as u8;
            match self.diagram.stays_within(highest) {
                true => Program::new(&Specification {
                    diagram: &self.diagram,
                    highest,
                    alive: self.alive,
                })
                .into(),
                false => self.for_planes(planes + 1).clone(),
            }
        })
    }
}

/// What a program must compute: a diagram, on cells whose states go up to `highest`.
struct Specification<'a> {
    diagram: &'a Diagram,
    highest: u8,
    alive: Alive,
}

impl Specification<'_> {
    fn planes(&self) -> usize {
        planes_for(self.highest)
    }

    /// The planes that a cell in `state` is in, as a bit for each.
    fn planes_of(&self, state: u8) -> u16 {
        u16::from(state.saturating_sub(1)) << 1 | u16::from(self.alive.has(state))
    }
}

/// A rule, ready to run on cells with some number of planes.
pub(in crate::engine) struct Program {
    pub planes: usize,
    pub method: Method,
}

pub(in crate::engine) enum Method {
    Gates(Arc<Gates>),
    Lookup(Arc<Lookup>),
}

impl Program {
    fn new(spec: &Specification<'_>) -> Self {
        let gates = Gates::new(spec, Lookup::least_cost(spec));
        let method = gates.map_or_else(
            || Method::Lookup(Lookup::new(spec).into()),
            |gates| Method::Gates(gates.into()),
        );
        Self { planes: spec.planes(), method }
    }

    /// The [work](crate::engine::Stepper::work) of one generation of 64x64 cells.
    pub fn work(&self) -> u64 {
        let gates = match &self.method {
            Method::Gates(gates) => gates.wires(),
            Method::Lookup(lookup) => lookup.cost(),
        };
        gates.div_ceil(Gates::PER_STEP) as u64
    }
}
