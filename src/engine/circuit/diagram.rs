//! A circuit for any two-state 3x3 rule: its table of 512 neighbourhoods as a binary decision diagram.
//!
//! Each node of the diagram is a gate that chooses between two earlier results according to one
//! cell of the neighbourhood. The gates are interpreted, but each is applied to a batch of rows
//! before the next is read, and those that test one cell come together, so that it can stay in
//! registers.

use std::sync::Arc;

use fearless_simd::prelude::*;

use super::{BATCH, Circuit, Digest, Row, Stored, read_rows};
use crate::model::rule::{Neighbourhood, TruthTable};

/// The output of one gate, for each row of a batch.
type Wire = Stored<BATCH>;

/// A multiplexer. It has the index of the wire to copy where its cell is dead, and then of the wire
/// to copy where that cell is alive.
type Gate = [u8; 2];

/// The nine cells of a neighbourhood in some order. They are numbered from 0 to 8 in reading order.
type Order = [usize; 9];

/// A rule as a binary decision diagram, with the scratch space to evaluate it.
#[derive(Clone)]
pub(super) struct Diagram {
    /// The cell that each layer of gates tests.
    order: Order,
    /// The layers, each of which reads only the outputs of those before it.
    layers: Arc<[Vec<Gate>]>,
    /// Wire 0 is always dead, wire 1 is always alive, and wire `n + 2` is the output of gate `n`.
    /// No function of nine cells needs more than 141 gates.
    wires: Vec<Wire>,
    /// The index of the wire that carries the next generation.
    output: u8,
    /// The number of gates in all the layers.
    gates: usize,
}

impl Diagram {
    /// The diagram's size depends on the order of the cells. Under an isotropic rule it is least,
    /// or nearly so, with the corners together and the sides together, so those orders are tried.
    pub fn new(rule: &TruthTable) -> Self {
        let mut best = Self::in_order(rule, [0, 1, 2, 3, 4, 5, 6, 7, 8]);
        for mut order in [[4, 5, 3, 7, 1, 6, 2, 8, 0], [4, 6, 2, 8, 0, 5, 3, 7, 1]] {
            // The centre, which is cell 4, takes each of the first five places in turn.
            for place in 0..5 {
                let diagram = Self::in_order(rule, order);
                best = std::cmp::min_by_key(best, diagram, Self::gates);
                order.swap(place, place + 1);
            }
        }
        best.wires = vec![Wire::filled(true); best.gates() + 2];
        best.wires[0] = Wire::filled(false);
        best
    }

    /// Builds the diagram whose layers test the cells in `order`. Equal gates are shared.
    fn in_order(rule: &TruthTable, order: Order) -> Self {
        let mut cases: Vec<Neighbourhood> = vec![0];
        for cell in order {
            let dead = cases.len();
            cases.extend_from_within(..);
            cases[dead..].iter_mut().for_each(|case| *case |= 256 >> cell);
        }
        // The wire with the answer, for each case of the cells that no layer has tested yet. Two
        // cases that differ only in the next cell are side by side.
        let mut answers: Vec<u8> = cases.iter().map(|&case| rule.lives(case).into()).collect();
        let mut first_wire = 2;
        let layers = order.map(|_| {
            let mut gates = Vec::new();
            let wire_of = |&gate: &Gate| {
                if gate[0] == gate[1] {
                    return gate[0];
                }
                let known = gates.iter().position(|&known| known == gate).unwrap_or(gates.len());
                gates.extend((known == gates.len()).then_some(gate));
                first_wire + known as u8
            };
            answers = answers.as_chunks().0.iter().map(wire_of).collect();
            first_wire += gates.len() as u8;
            gates
        });
        let gates = usize::from(first_wire) - 2;
        Self { order, layers: layers.into(), wires: Vec::new(), output: answers[0], gates }
    }

    #[inline(always)]
    pub fn gates(&self) -> usize {
        self.gates
    }

    /// Changes the diagram to read neighbourhoods whose rows and columns are exchanged.
    pub fn transpose(&mut self) {
        self.order = self.order.map(|cell| cell % 3 * 3 + cell / 3);
    }
}

/// The callbacks through which rows are read and written are described on [`Circuit::apply`].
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
        let rows = read_rows::<S, V, N>(row);
        let (wires, mut filled) = (&mut self.wires[..], 2);
        for (&cell, gates) in self.order.iter().zip(&*self.layers) {
            let column = &rows.as_flattened()[cell..][..3 * N - 2];
            let mut cells = [column[0]; N];
            for at in 1..N {
                cells[at] = column[3 * at];
            }
            let (inputs, outputs) = wires.split_at_mut(filled);
            for (&[if_dead, if_alive], output) in gates.iter().zip(outputs) {
                let (if_dead, if_alive) = (&inputs[if_dead as usize], &inputs[if_alive as usize]);
                for (at, &cells) in cells.iter().enumerate() {
                    let (dead, alive): (V, V) = (if_dead.load(simd, at), if_alive.load(simd, at));
                    output.store(at, (dead & !cells) | (alive & cells));
                }
            }
            filled += gates.len();
        }
        for at in 0..N {
            emit(at, wires[self.output as usize].load(simd, at));
        }
    }
}
