//! A large decision diagram as a few tables, in which one cell after another is looked up.
//!
//! The diagram's levels are cut into *stages* of as many cells as fit in an index of 16 bits. A
//! stage's table leads from a node and the states of those cells to a node of the next stage, and
//! the last table leads to the next state. Langton's loops, with five cells of three bits, have
//! only one stage.
//!
//! Cells are taken out of their bit planes for this, into *runs* of 32 numbers.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u16x32};

use super::Specification;
use crate::HashMap;
use crate::model::cells::{Alive, set_bits};
use crate::model::geometry::{NEIGHBOURHOOD, Step};
use crate::model::rule::Target;

/// The cells in a run.
pub(in crate::engine) const RUN: usize = 32;

const INDEX_BITS: usize = 16;

/// One stage takes roughly as long as this many gates.
const GATES_PER_STAGE: usize = 250;

pub(in crate::engine) struct Lookup {
    /// The stages but the last, whose entries are the numbers of the next stage's nodes.
    early: Vec<Stage<u32>>,
    /// The last stage, whose entries are states.
    last: Stage<u8>,
}

struct Stage<Entry> {
    /// What the state of each cell of a 3x3 square is multiplied by to make the index, in reading
    /// order. It is 0 for the cells of other stages.
    factors: [u16; 9],
    /// The bits of the index.
    width: usize,
    /// An entry for each node and each index.
    table: Vec<Entry>,
}

impl<Entry> Stage<Entry> {
    /// The stage for some `cells`, whose states have this number of binary `digits`. The first cell has the
    /// highest digits of the index.
    fn new(cells: &[Step], digits: usize, table: Vec<Entry>) -> Self {
        let place = |step| cells.iter().rev().position(|&cell| cell == step);
        let factors =
            NEIGHBOURHOOD.map(|step| place(step).map_or(0, |place| 1 << (place * digits)));
        Self { factors, width: cells.len() * digits, table }
    }

    /// The index for each cell of a run, given the run and the cells round it.
    #[inline(always)]
    fn indices<S: Simd>(&self, simd: S, around: Around<'_>) -> [u16; RUN] {
        let mut indices = u16x32::splat(simd, 0);
        for (at, &factor) in self.factors.iter().enumerate() {
            indices += u16x32::from_slice(simd, &around[at / 3][at % 3..][..RUN]) * factor;
        }
        indices.to_array()
    }
}

/// The states of a run with one more cell at each end, between those of the rows above and below.
type Around<'a> = [&'a [u16; RUN + 2]; 3];

/// The binary digits that the states of `spec` need.
fn digits(spec: &Specification<'_>) -> usize {
    spec.highest.ilog2() as usize + 1
}

impl Lookup {
    /// The least that a look-up for `spec` can cost, in gates.
    pub(super) fn least_cost(spec: &Specification<'_>) -> usize {
        GATES_PER_STAGE * spec.diagram.order.len().div_ceil(INDEX_BITS / digits(spec))
    }

    /// The time that it takes, in gates.
    pub(super) fn cost(&self) -> usize {
        GATES_PER_STAGE * (self.early.len() + 1)
    }

    pub(super) fn new(spec: &Specification<'_>) -> Self {
        let (digits, diagram) = (digits(spec), spec.diagram);
        let (mut early, mut nodes, mut first) = (Vec::new(), vec![diagram.root], 0);
        loop {
            // The more nodes a stage starts from, the fewer cells it takes, to keep its table small.
            let spare_bits = (INDEX_BITS + 2).saturating_sub(nodes.len().ilog2() as usize);
            let end = diagram.order.len().min(first + (spare_bits.min(INDEX_BITS) / digits).max(1));
            for level in first..end {
                // A state above the highest never occurs, so it may lead anywhere.
                let states = || (0..1 << digits).map(|state| spec.highest.min(state as u8));
                let follow = |node| states().map(move |state| diagram.follow(node, level, state));
                nodes = nodes.into_iter().flat_map(follow).collect();
            }
            let (cells, reached) = (&diagram.order[first..end], std::mem::take(&mut nodes));
            if end == diagram.order.len() {
                let table = reached.into_iter().filter_map(Target::state).collect();
                return Self { early, last: Stage::new(cells, digits, table) };
            }
            let mut numbers: HashMap<Target, u32> = HashMap::default();
            let number = |target: Target| {
                *numbers.entry(target).or_insert_with(|| {
                    nodes.push(target);
                    nodes.len() as u32 - 1
                })
            };
            early.push(Stage::new(cells, digits, reached.into_iter().map(number).collect()));
            first = end;
        }
    }

    /// Fills `next` with the next generation of the run that begins at `start` in `states`, whose
    /// rows are `stride` apart. Only the cells with a bit in `wanted` are looked up, and the others
    /// keep their states. Returns a bit for each cell that changes.
    #[inline(always)]
    pub fn next_run<S: Simd>(
        &self,
        simd: S,
        (states, stride): (&[u16], usize),
        start: usize,
        wanted: u32,
        next: &mut [u16; RUN],
    ) -> u32 {
        let now = u16x32::from_slice(simd, &states[start..][..RUN]);
        now.store_slice(next);
        if wanted == 0 {
            return 0;
        }
        let row = |start: usize| states[start - 1..].first_chunk().unwrap_or(&[0; RUN + 2]);
        let around = [row(start - stride), row(start), row(start + stride)];
        let mut nodes = [0; RUN];
        for stage @ Stage { width, table, .. } in &self.early {
            let (indices, table) = (stage.indices(simd, around), &table[..]);
            for at in set_bits(wanted.into()).map(|at| at % RUN) {
                nodes[at] = table[(nodes[at] as usize) << width | usize::from(indices[at])];
            }
        }
        let (indices, Stage { width, table, .. }) = (self.last.indices(simd, around), &self.last);
        let (table, width, mut changed) = (&table[..], *width, 0);
        for at in set_bits(wanted.into()).map(|at| at % RUN) {
            let state = table[(nodes[at] as usize) << width | usize::from(indices[at])].into();
            changed |= u32::from(state != around[1][at + 1]) << at;
            next[at] = state;
        }
        changed
    }

    /// The number of tables in which each cell is looked up.
    #[inline(always)]
    pub fn stages(&self) -> u64 {
        self.early.len() as u64 + 1
    }

    /// Whether a cell's diagonal neighbours are among those that are looked at.
    pub fn sees_corners(&self) -> bool {
        let mut stages = self.early.iter().map(|stage| stage.factors).chain([self.last.factors]);
        stages.any(|factors| [0, 2, 6, 8].iter().any(|&corner| factors[corner] != 0))
    }
}

/// Fills `run` with the states of 32 cells. `bits` gives each of the bit `planes` of them, whether
/// they are a kernel's planes or a stored pattern's.
#[inline(always)]
pub(in crate::engine) fn unpack<S: Simd>(
    simd: S,
    planes: usize,
    bits: impl Fn(usize) -> u32,
    run: &mut [u16; RUN],
) {
    let (mut less_one, mut occupied) = (u16x32::splat(simd, 0), bits(0));
    for plane in 1..planes {
        let cells = bits(plane);
        occupied |= cells;
        less_one |= mask16x32::from_bitmask(simd, cells.into()).to_vector().cast_unsigned()
            & (1 << (plane - 1));
    }
    // A lane that is all ones counts as -1.
    (less_one - mask16x32::from_bitmask(simd, occupied.into()).to_vector().cast_unsigned())
        .store_slice(run);
}

/// Calls `write` with the index and the bits of each of the `planes` of a `run`. Plane 0 gets
/// the cells that are `alive`.
#[inline(always)]
pub(in crate::engine) fn pack<S: Simd>(
    simd: S,
    run: &[u16],
    planes: usize,
    alive: Alive,
    mut write: impl FnMut(usize, u32),
) {
    let states = u16x32::from_slice(simd, &run[..RUN]);
    let (less_one, mut living) = (states.max(1) - 1, !states.simd_eq(0).to_bitmask() as u32);
    for plane in 1..planes {
        let cells = !(less_one & (1 << (plane - 1))).simd_eq(0).to_bitmask() as u32;
        living &= if plane <= alive.excluding_planes() { !cells } else { u32::MAX };
        write(plane, cells);
    }
    write(0, living);
}
