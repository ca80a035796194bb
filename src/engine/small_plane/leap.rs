//! One leap of the small plane, which is the inner loop of a search.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::tile::{self, Tile};
use super::tile_set::TileSet;
use crate::engine::circuit::Circuit;

/// The parts of a plane that a leap changes.
pub(super) struct Leap<'a> {
    pub tiles: &'a mut [Tile],
    pub awake: &'a mut TileSet,
    pub occupied: &'a mut TileSet,
    pub cleared: &'a TileSet,
    /// Receives each tile that is occupied but not cleared.
    pub suspects: &'a mut Vec<usize>,
}

impl Leap<'_> {
    /// Advances the tiles that are `due`. `results` is working space.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        circuit: &mut impl Circuit,
        due: &[u16],
        results: &mut [Tile],
    ) {
        if const { S::u32s::LEN < 16 } {
            for (&index, result) in due.iter().zip(&mut *results) {
                let window =
                    tile::leap(simd, circuit, tile::window_of(simd, self.tiles, index.into()));
                self.finish(simd, window, index.into(), result);
            }
        } else {
            // A vector of 512 bits has room for the windows of two tiles.
            for (pair, results) in due.chunks(2).zip(results.chunks_mut(2)) {
                let last = pair.len() - 1;
                let (one, other) = (usize::from(pair[0]), usize::from(pair[last]));
                let (a, b) = (
                    tile::window_of(simd, self.tiles, one),
                    tile::window_of(simd, self.tiles, other),
                );
                let both = [
                    a[0].combine(b[0]),
                    a[1].combine(b[1]),
                    a[2].combine(b[2]),
                    a[3].combine(b[3]),
                ];
                let [a, b, c, d] = tile::leap(simd, circuit, both);
                let [a, b, c, d] = [a.split(), b.split(), c.split(), d.split()];
                self.finish(simd, [a.0, b.0, c.0, d.0], one, &mut results[0]);
                self.finish(simd, [a.1, b.1, c.1, d.1], other, &mut results[last]);
            }
        }
        for (&index, result) in due.iter().zip(&*results) {
            self.tiles[usize::from(index)] = *result;
        }
    }

    /// Writes to `result` the tile in the middle of `window`, and notes how that differs from the tile
    /// with this `index`.
    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, window: [u32x8<S>; 4], index: usize, result: &mut Tile) {
        let outcome = tile::finish(simd, window, &self.tiles[index], result);
        self.awake.add_around(index, outcome.affected);
        self.occupied.set(index, outcome.is_occupied);
        if outcome.is_occupied & !self.cleared.contains(index) {
            self.suspects.push(index);
        }
    }
}
