//! A circuit for any rule at all: its table as a binary decision diagram.
//!
//! Each node of the diagram is a gate that chooses between two earlier results by one cell of the
//! neighbourhood. A gate is applied to a batch of rows before the next is read, so interpreting
//! the list costs little.

use fearless_simd::prelude::*;

use super::{Circuit, Row, Vector, choose};
use crate::model::rule::{Neighbourhood, Rule};

/// Few enough rows that every gate's results stay in the first-level cache.
const BATCH: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Wire([[u64; 4]; BATCH]);

#[derive(Clone, Copy, PartialEq)]
struct Gate {
    /// A place in the neighbourhood, in reading order.
    cell: usize,
    if_dead: usize,
    if_alive: usize,
}

#[derive(Clone)]
pub(crate) struct Diagram {
    gates: Vec<Gate>,
    /// Dead, alive, then the result of each gate.
    wires: Vec<Wire>,
    output: usize,
}

impl Diagram {
    pub fn new(rule: &Rule) -> Self {
        // The order of the questions decides the size of the diagram, so a few are tried.
        const ORDERS: [[usize; 9]; 4] = [
            [0, 1, 2, 3, 4, 5, 6, 7, 8],
            [4, 0, 1, 2, 5, 8, 7, 6, 3],
            [4, 1, 3, 5, 7, 0, 2, 6, 8],
            [0, 1, 2, 5, 8, 7, 6, 3, 4],
        ];
        let build = |order: [usize; 9]| {
            let mut diagram = Self { gates: Vec::new(), wires: Vec::new(), output: 0 };
            diagram.output = diagram.wire_for(rule, &order, 0);
            diagram
        };
        let [first, rest @ ..] = ORDERS.map(build);
        let mut best = rest.into_iter().fold(first, |best, diagram| {
            if diagram.gates.len() < best.gates.len() { diagram } else { best }
        });
        best.wires = vec![Wire([[!0; 4]; BATCH]); best.gates.len() + 2];
        best.wires[0] = Wire::default();
        best
    }

    /// The wire that carries the answer when the cells not in `unknown` are as in `known`.
    fn wire_for(&mut self, rule: &Rule, unknown: &[usize], known: Neighbourhood) -> usize {
        let [cell, rest @ ..] = unknown else { return rule.lives(known).into() };
        let (if_dead, if_alive) =
            (self.wire_for(rule, rest, known), self.wire_for(rule, rest, known | 256 >> cell));
        if if_dead == if_alive {
            return if_dead;
        }
        let gate = Gate { cell: *cell, if_dead, if_alive };
        2 + self.gates.iter().position(|&known| known == gate).unwrap_or_else(|| {
            self.gates.push(gate);
            self.gates.len() - 1
        })
    }
}

impl Circuit for Diagram {
    #[inline(always)]
    fn apply<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Row<S>,
        mut emit: impl FnMut(usize, Vector<S>),
    ) {
        let count = N.min(BATCH);
        for start in (0..N).step_by(BATCH) {
            let mut columns = [[Vector::splat(simd, 0); BATCH + 2]; 3];
            let [wests, centres, easts] = &mut columns;
            for at in 0..count + 2 {
                let Row { west, centre, east } = row(start + at);
                (wests[at], centres[at], easts[at]) = (west, centre, east);
            }
            for (index, gate) in self.gates.iter().enumerate() {
                let cells = &columns[gate.cell % 3][gate.cell / 3..][..count];
                let (earlier, later) = self.wires.split_at_mut(index + 2);
                let (if_dead, if_alive) = (&earlier[gate.if_dead].0, &earlier[gate.if_alive].0);
                for at in 0..count {
                    let (dead, alive) = (
                        Vector::load_array(simd, if_dead[at]),
                        Vector::load_array(simd, if_alive[at]),
                    );
                    later[0].0[at] = choose(cells[at], alive, dead).to_array();
                }
            }
            for at in 0..count {
                emit(start + at, Vector::load_array(simd, self.wires[self.output].0[at]));
            }
        }
    }
}
