//! The kernel with which the `planes` engine runs a [`Program`] of gates.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::program::{BLOCK_WORDS, Block, Gates, Input, Program};
use crate::engine::planes::{Patch, PatchKernel, Tile, Window};
use crate::model::cells::MOST_PLANES;

/// The gates of a program, with working space for them.
#[derive(Clone)]
pub(super) struct GatePatches {
    gates: Arc<Gates>,
    planes: usize,
    /// The work that each 64 words take.
    work: u64,
    wires: Vec<Block>,
}

impl GatePatches {
    pub fn new(program: &Program, gates: &Arc<Gates>) -> Self {
        let work = 2 * program.planes as u64 + program.work();
        Self { gates: gates.clone(), planes: program.planes, work, wires: Vec::new() }
    }
}

impl PatchKernel for GatePatches {
    fn planes(&self) -> usize {
        self.planes
    }

    fn planes_seen(&self) -> usize {
        self.planes
    }

    fn step(
        &mut self,
        level: Level,
        windows: &[Window],
        _own: Option<&Tile>,
        _patch: &Patch,
        next: &mut [u64],
    ) -> u64 {
        dispatch!(level, simd => run_gates(simd, &self.gates, &mut self.wires, windows, next));
        self.work
    }

    fn bytes(&self) -> u128 {
        size_of_val(&self.wires[..]) as u128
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
