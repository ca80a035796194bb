//! The live cells that a patch can see, in one piece.

use fearless_simd::{Level, dispatch};

use super::layout::{Layout, Patch, Piece};
use super::tile::Tile;
use crate::HashMap;
use crate::model::cells::low_bits;
use crate::model::geometry::Cell;

/// Words of 64 cells side by side, stored down one column after another.
#[derive(Clone)]
pub(super) struct Window {
    words: Vec<u64>,
    /// The rows above and below the patch.
    range: usize,
    /// The columns to each side of it. They hold the range, and two cells for running sums.
    pub margin: usize,
    /// The size of the patch.
    pub columns: usize,
    pub rows: usize,
}

impl Window {
    pub fn new(range: i64) -> Self {
        let range = range as usize;
        Self { words: Vec::new(), range, margin: (range + 2).div_ceil(64), columns: 0, rows: 0 }
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.rows + 2 * self.range
    }

    /// A column with its margins, counted from the left margin's first.
    #[inline(always)]
    pub fn column(&self, number: usize) -> &[u64] {
        &self.words[number * self.height()..][..self.height()]
    }

    #[inline(always)]
    pub fn word(&self, column: usize, y: usize) -> u64 {
        self.words[column * self.height() + y]
    }

    pub fn copy(
        &mut self,
        simd: Level,
        patch: &Patch,
        layout: &Layout,
        tiles: &HashMap<Cell, Tile>,
    ) {
        (self.columns, self.rows) = (patch.columns(), patch.rows());
        self.words.clear();
        self.words.resize((self.columns + 2 * self.margin) * self.height(), 0);
        let corner = patch.cells.min.offset(-64 * self.margin as i64, -(self.range as i64));
        dispatch!(simd, _simd => layout.for_each_piece(
            patch.key,
            patch.cells,
            #[inline(always)]
            |piece| if let Some(tile) = tiles.get(&piece.key) {
                self.paste(tile, &piece, piece.place.offset(-corner.x, -corner.y));
            },
        ));
    }

    /// A strip at a time, which lies within one column on both sides.
    #[inline(always)]
    fn paste(&mut self, tile: &Tile, Piece { cells, .. }: &Piece, to: Cell) {
        let (rows, height) = (cells.min.y as usize..cells.max.y as usize + 1, self.height());
        let (mut from, mut left) = (cells.min.x as usize, to.x as usize);
        while from <= cells.max.x as usize {
            let width = (cells.max.x as usize + 1 - from).min(64 - from % 64).min(64 - left % 64);
            let mask = low_bits(width as u64);
            let source = &tile.live_column(from / 64)[rows.clone()];
            let target = &mut self.words[left / 64 * height + to.y as usize..];
            let pairs = target.iter_mut().zip(source);
            // Only a seam puts them out of line, and shifting takes twice as long.
            match (from % 64, left % 64) {
                (down, up) if down == up => {
                    pairs.for_each(|(target, source)| *target |= source & mask << up)
                }
                (down, up) => {
                    pairs.for_each(|(target, source)| *target |= (source >> down & mask) << up)
                }
            }
            (from, left) = (from + width, left + width);
        }
    }
}
