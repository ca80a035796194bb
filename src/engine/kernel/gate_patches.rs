//! The kernel with which the `planes` engine runs a [`Program`].

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::program::{
    BLOCK_WORDS, Block, Gates, Input, Lookup, Method, Program, RUN, pack, unpack,
};
use crate::engine::planes::{Patch, PatchKernel, Tile, Window};
use crate::model::cells::{Alive, MOST_PLANES};

/// A program, with working space for it.
#[derive(Clone)]
pub(super) struct ProgramPatches {
    program: Arc<Program>,
    wires: Vec<Block>,
    /// The state of each cell of the windows, row by row.
    states: Vec<u16>,
}

impl ProgramPatches {
    pub fn new(program: &Arc<Program>) -> Self {
        Self { program: program.clone(), wires: Vec::new(), states: Vec::new() }
    }
}

impl PatchKernel for ProgramPatches {
    fn planes(&self) -> usize {
        self.program.planes
    }

    fn planes_seen(&self) -> usize {
        self.program.planes
    }

    fn step(
        &mut self,
        level: Level,
        windows: &[Window],
        _own: Option<&Tile>,
        _patch: &Patch,
        next: &mut [u64],
    ) -> u64 {
        let Self { program, wires, states } = self;
        match &program.method {
            Method::Gates(gates) => {
                dispatch!(level, simd => run_gates(simd, gates, wires, windows, next))
            }
            Method::Lookup(lookup) => {
                dispatch!(level, simd => look_up(simd, lookup, program.alive, states, windows, next))
            }
        }
        2 * program.planes as u64 + program.work()
    }

    fn bytes(&self) -> u128 {
        (size_of_val(&self.wires[..]) + size_of_val(&self.states[..])) as u128
    }

    fn duplicate(&self) -> Box<dyn PatchKernel> {
        Box::new(self.clone())
    }
}

/// Fills the planes of `next`, a block at a time. A block is sixteen rows of a column of words.
#[inline(always)]
fn run_gates<S: Simd>(
    simd: S,
    gates: &Gates,
    wires: &mut Vec<Block>,
    windows: &[Window],
    next: &mut [u64],
) {
    let Window { columns, rows, .. } = windows[0];
    let planes = &mut [Block::default(); MOST_PLANES][..windows.len()];
    for column in 0..columns {
        for top in (0..rows).step_by(BLOCK_WORDS) {
            gates.run(
                simd,
                wires,
                #[inline(always)]
                |input| read(simd, windows, input, column, top),
                planes,
            );
            for (plane, block) in planes.iter().enumerate() {
                let words = &mut next[(plane * columns + column) * rows..][top..rows];
                match words.first_chunk_mut() {
                    Some(whole) => *whole = block.0,
                    None => words.copy_from_slice(&block.0[..words.len()]),
                }
            }
        }
    }
}

/// One input of the block that starts at the row `top` of a `column` of the patch.
#[inline(always)]
fn read<S: Simd>(simd: S, windows: &[Window], input: Input, column: usize, top: usize) -> Block {
    let (window, (dx, dy)) = (&windows[input.plane], input.step);
    let top = (top + 1).wrapping_add_signed(dy as isize);
    let mut block = Block(*window.rows_from(column + 1, top));
    if dx != 0 {
        let beside: &[u64; BLOCK_WORDS] =
            window.rows_from((column + 1).wrapping_add_signed(dx as isize), top);
        for (words, beside) in block.0.chunks_exact_mut(8).zip(beside.chunks_exact(8)) {
            let (own, beside) = (u64x8::from_slice(simd, words), u64x8::from_slice(simd, beside));
            if dx > 0 { own >> 1 | beside << 63 } else { own << 1 | beside >> 63 }
                .store_slice(words);
        }
    }
    block
}

/// Fills the planes of `next` by looking each cell up. `states` is working space.
#[inline(always)]
fn look_up<S: Simd>(
    simd: S,
    lookup: &Lookup,
    alive: Alive,
    states: &mut Vec<u16>,
    windows: &[Window],
    next: &mut [u64],
) {
    let Window { columns, rows, .. } = windows[0];
    // A row of `states` has half a run of the margin at each end.
    let (margin, stride) = (RUN / 2, 64 * columns + RUN);
    states.resize(states.len().max((rows + 2) * stride), 0);
    for y in 0..rows + 2 {
        for (number, run) in states[y * stride..][..stride].as_chunks_mut().0.iter_mut().enumerate()
        {
            let (column, skipped) = (number / 2, 64 - margin + RUN * (number % 2));
            unpack(
                simd,
                windows.len(),
                #[inline(always)]
                |plane| {
                    let [left, right] =
                        [column, column + 1].map(|at| u128::from(windows[plane].word(at, y)));
                    ((right << 64 | left) >> skipped) as u32
                },
                run,
            );
        }
    }
    let mut runs = [[0; RUN]; 2];
    for column in 0..columns {
        // The cells of a row that are not dead, or have such a cell to their left or right.
        let near_cells = |y: usize| {
            let occupied =
                |at: usize| windows.iter().fold(0, |any, window| any | window.word(at, y));
            let (left, own, right) = (occupied(column), occupied(column + 1), occupied(column + 2));
            if lookup.keeps_space_empty() {
                own | own << 1 | own >> 1 | left >> 63 | right << 63
            } else {
                u64::MAX
            }
        };
        let mut near = [0, near_cells(0), near_cells(1)];
        for y in 0..rows {
            near = [near[1], near[2], near_cells(y + 2)];
            let mut words = [0; MOST_PLANES];
            for (half, run) in runs.iter_mut().enumerate() {
                let start = (y + 1) * stride + margin + 64 * column + RUN * half;
                let wanted = (near[0] | near[1] | near[2]) >> (RUN * half);
                lookup.next_run(simd, (states, stride), start, wanted as u32, run);
            }
            for (half, run) in runs.iter().enumerate() {
                pack(
                    simd,
                    run,
                    windows.len(),
                    alive,
                    #[inline(always)]
                    |plane, bits| words[plane] |= u64::from(bits) << (RUN * half),
                );
            }
            for (plane, &word) in words[..windows.len()].iter().enumerate() {
                next[(plane * columns + column) * rows + y] = word;
            }
        }
    }
}
