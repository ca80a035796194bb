//! A *window* is a copy of one bit plane of a patch, which is the cells of one tile that are stepped
//! together, with a margin of all the cells within the rule's range.

use fearless_simd::{Level, dispatch};

use super::layout::{Layout, Patch, Piece};
use super::tile::Tile;
use crate::HashMap;
use crate::model::cells::low_bits;
use crate::model::geometry::Cell;

/// The spare words after a window's last column.
const OVERRUN: usize = 16;

/// One bit plane of a patch and its margin, as words of 64 cells going down one column after another.
#[derive(Clone)]
pub(in crate::engine) struct Window {
    words: Vec<u64>,
    /// The rule's range, which is the number of rows in the margins above and below the patch.
    range: usize,
    /// The columns of words to each side of the patch. They cover the rule's range, and two more
    /// cells that the running sums of Larger than Life need.
    pub margin: usize,
    /// The size of the patch, in columns of words and in rows.
    pub columns: usize,
    pub rows: usize,
}

impl Window {
    pub(super) fn new(range: i64) -> Self {
        let range = range as usize;
        Self { words: Vec::new(), range, margin: (range + 2).div_ceil(64), columns: 0, rows: 0 }
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.rows + 2 * self.range
    }

    /// One column of words from top to bottom. Column 0 is the first of the left margin.
    #[inline(always)]
    pub fn column(&self, number: usize) -> &[u64] {
        &self.words[number * self.height()..][..self.height()]
    }

    #[inline(always)]
    pub fn word(&self, column: usize, y: usize) -> u64 {
        self.words[column * self.height() + y]
    }

    /// The given number of words of a column, from the row `top` down. They may run on past the column's end,
    /// by up to [`OVERRUN`] words that mean nothing.
    #[inline(always)]
    pub fn rows_from<const N: usize>(&self, column: usize, top: usize) -> &[u64; N] {
        self.words[column * self.height() + top..].first_chunk().unwrap_or(&[0; N])
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Fills the `windows`, one for each plane from 0 on, with `patch` and all that is within range
    /// of it.
    pub(super) fn copy(
        windows: &mut [Self],
        simd: Level,
        patch: &Patch,
        layout: &Layout,
        tiles: &HashMap<Cell, Tile>,
    ) {
        for window in &mut *windows {
            (window.columns, window.rows) = (patch.columns(), patch.rows());
            window.words.clear();
            window
                .words
                .resize((window.columns + 2 * window.margin) * window.height() + OVERRUN, 0);
        }
        let Self { margin, range, .. } = windows[0];
        let corner = patch.cells.min.offset(-64 * margin as i64, -(range as i64));
        dispatch!(simd, _simd => layout.for_each_piece(
            patch.key,
            patch.cells,
            #[inline(always)]
            |piece| if let Some(tile) = tiles.get(&piece.key) {
                for (plane, window) in windows.iter_mut().enumerate() {
                    window.paste(tile, plane, &piece, piece.place.offset(-corner.x, -corner.y));
                }
            },
        ));
        let [width, height] = layout.short_laps();
        for window in windows {
            if let Some(lap) = width {
                window.repeat_across(lap, patch.cells.width() as usize + 2 * range);
            }
            if let Some(lap) = height {
                window.repeat_down(lap);
            }
        }
    }

    /// Fills the window on a torus whose width, `lap`, is less than the rule's range. Only the first `lap`
    /// columns of cells were copied, and they are repeated until there are `width` columns.
    fn repeat_across(&mut self, lap: usize, width: usize) {
        let (first, height) = (64 * self.margin - self.range, self.height());
        let mut filled = lap;
        while filled < width {
            // Copying from as many whole laps back as there are lets the strips grow to a word.
            let (from, to) = (first + filled % lap, first + filled);
            let strip = (width - filled).min(to - from).min(64 - from % 64).min(64 - to % 64);
            for y in 0..height {
                let bits = self.word(from / 64, y) >> (from % 64) & low_bits(strip as u64);
                self.words[to / 64 * height + y] |= bits << (to % 64);
            }
            filled += strip;
        }
    }

    /// Fills the window on a torus whose height, `lap`, is less than the rule's range, by repeating the
    /// first `lap` rows down to its bottom.
    fn repeat_down(&mut self, lap: usize) {
        let height = self.height();
        for column in self.words.chunks_exact_mut(height) {
            (lap..height).for_each(|y| column[y] = column[y - lap]);
        }
    }

    /// Copies a piece of a tile so that it starts at the cell `to` of the window. It goes in
    /// strips, each of which lies within one column of words of the tile and one of the window.
    #[inline(always)]
    fn paste(&mut self, tile: &Tile, plane: usize, Piece { cells, .. }: &Piece, to: Cell) {
        let (rows, height) = (cells.min.y as usize..cells.max.y as usize + 1, self.height());
        let (mut from, mut left) = (cells.min.x as usize, to.x as usize);
        while from <= cells.max.x as usize {
            let width = (cells.max.x as usize + 1 - from).min(64 - from % 64).min(64 - left % 64);
            let mask = low_bits(width as u64);
            let source = &tile.column(plane, from / 64)[rows.clone()];
            let target = &mut self.words[left / 64 * height + to.y as usize..];
            let pairs = target.iter_mut().zip(source);
            // Shifting takes twice as long, and is needed only across the edge of a grid.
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
