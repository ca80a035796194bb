//! A circuit for any rule at all: its table as a binary decision diagram.
//!
//! Each node of the diagram is a gate that chooses between two earlier results by one cell of the
//! neighbourhood. A gate is applied to a batch of rows before the next is read, so interpreting
//! the list costs little.

use fearless_simd::prelude::*;

use super::{Circuit, Digest, Row, Stored};
use crate::model::rule::{Neighbourhood, Rule};

/// The most rows that a circuit is given at once.
const BATCH: usize = 4;

type Wire = Stored<BATCH>;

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
        best.wires = vec![Wire::filled(true); best.gates.len() + 2];
        best.wires[0] = Wire::filled(false);
        best
    }

    /// The diagram for cells that are reflected in the main diagonal.
    pub fn transpose(&mut self) {
        self.gates.iter_mut().for_each(|gate| gate.cell = gate.cell % 3 * 3 + gate.cell / 3);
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
    fn digest<S: Simd, V: SimdInt<S>>(Row { west, centre, east }: Row<V>) -> Digest<V> {
        [west, centre, east]
    }

    #[inline(always)]
    fn apply<S: Simd, V: SimdInt<S>, const N: usize>(
        &mut self,
        simd: S,
        row: impl Fn(usize) -> Digest<V>,
        mut emit: impl FnMut(usize, V),
    ) {
        let mut rows = [row(0); BATCH + 2];
        for (at, slot) in rows.iter_mut().enumerate().take(N + 2).skip(1) {
            *slot = row(at);
        }
        let cells = rows.as_flattened();
        let wires = &mut self.wires[..self.gates.len() + 2];
        for (index, gate) in self.gates.iter().enumerate() {
            let cells = &cells[gate.cell..][..3 * N - 2];
            let (if_dead, if_alive) = (&wires[gate.if_dead], &wires[gate.if_alive]);
            let mut chosen = [cells[0]; N];
            for at in 0..N {
                let (dead, alive): (V, V) = (if_dead.load(simd, at), if_alive.load(simd, at));
                chosen[at] = dead ^ (cells[3 * at] & (dead ^ alive));
            }
            for (at, cells) in chosen.into_iter().enumerate() {
                wires[index + 2].store(at, cells);
            }
        }
        for at in 0..N {
            emit(at, wires[self.output].load(simd, at));
        }
    }
}
