//! Reading, counting and writing the cells in an arena's tiles.

use fearless_simd::dispatch;

use super::agenda::chosen_tiles;
use super::arena::Arena;
use super::bitmap::{Bitmap, SIDE};
use crate::model::cells::{CellSet, Word, set_bits};
use crate::model::geometry::{Cell, Rect};

impl Arena {
    /// Brings the populations of a tile up to date, in both generations.
    pub fn recount(&mut self, index: usize) {
        let mask = &self.layout.masks[usize::from(self.links[index].mask)];
        dispatch!(self.simd, _simd => for parity in 0..2 {
            let growth = self.bitmaps[parity][index].recount(mask);
            self.populations[parity] = self.populations[parity].wrapping_add_signed(growth);
        });
    }

    /// The cells of a tile that are on the grid.
    #[inline(always)]
    pub fn mask(&self, index: usize) -> &Bitmap {
        &self.layout.masks[usize::from(self.links[index].mask)]
    }

    pub fn inhabited_rows(&self, index: usize, parity: usize) -> u64 {
        dispatch!(self.simd, simd => self.bitmaps[parity][index].inhabited_rows(simd, self.mask(index)))
    }

    /// The box round a tile's live cells.
    pub fn bounds(&self, index: usize, parity: usize) -> Option<Rect> {
        let rows = Some(self.inhabited_rows(index, parity)).filter(|&rows| rows != 0)?;
        let columns = self.bitmaps[parity][index].inhabited_columns(self.mask(index));
        let corner = self.layout.corner(self.keys[index]);
        Some(Rect {
            min: corner.offset(columns.trailing_zeros().into(), rows.trailing_zeros().into()),
            max: corner.offset(columns.ilog2().into(), rows.ilog2().into()),
        })
    }

    /// The rows of a tile that have a live cell in the present, without their ghosts.
    pub fn words(&self, index: usize) -> impl Iterator<Item = Word> {
        let corner = self.layout.corner(self.keys[index]);
        let (bitmap, columns) = (&self.bitmaps[self.parity][index], self.mask(index).row(0));
        set_bits(self.inhabited_rows(index, self.parity))
            .map(move |y| Word { start: corner.offset(0, y as i64), bits: bitmap.row(y) & columns })
    }

    /// Inverts up to eight rows of 64 cells from `corner` down, in one generation, making their
    /// tiles if there is room.
    #[inline(always)]
    pub fn toggle(&mut self, mut corner: Cell, mut rows: &[u64], parity: usize) {
        while !rows.is_empty() {
            let (key, (x, y)) = self.layout.locate(corner);
            let here;
            (here, rows) = rows.split_at(rows.len().min(SIDE - y));
            for across in 0..2 {
                let part = |bits: u64| if across == 0 { bits << x } else { bits >> 1 >> (63 - x) };
                if part(here.iter().fold(0, |any, bits| any | bits)) != 0
                    && let Some(index) = self.tile(key.offset(across, 0))
                {
                    self.bitmaps[parity][index].toggle_rows(y, here.iter().map(|&bits| part(bits)));
                }
            }
            corner = corner.offset(0, here.len() as i64);
        }
    }

    /// Kills every cell of a tile, in both generations, and wakes nobody.
    pub fn erase(&mut self, index: usize) {
        let mask = &self.layout.masks[usize::from(self.links[index].mask)];
        for bitmaps in &mut self.bitmaps {
            let cells = bitmaps[index].planes.as_flattened_mut().iter_mut();
            cells.zip(mask.planes.as_flattened()).for_each(|(cells, mask)| *cells &= !mask);
        }
        self.recount(index);
    }

    /// The box round every live cell. A tile with others on all sides of it is not looked at.
    pub fn whole_bounds(&self) -> Option<Rect> {
        let key = |index: usize| Rect { min: self.keys[index], max: self.keys[index] };
        let outline = self.inhabited().map(key).reduce(Rect::union)?;
        let outermost = chosen_tiles(&self.on_grid)
            .filter(|&index| outline.encloses(key(index)) && outline.clearance(key(index)) == 0);
        outermost.filter_map(|index| self.bounds(index, self.parity)).reduce(Rect::union)
    }

    fn inhabited(&self) -> impl Iterator<Item = usize> {
        let bitmaps = &self.bitmaps[self.parity];
        chosen_tiles(&self.on_grid)
            .filter(|&index| bitmaps[index].populations.iter().fold(0, |any, row| any | row) != 0)
    }

    /// The cells that are alive now, and were not in the generation before.
    pub fn births(&self) -> u64 {
        let mut births = 0;
        dispatch!(self.simd, _simd => for index in chosen_tiles(&self.on_grid) {
            let [now, before, mask] = [&self.bitmaps[self.parity][index], &self.bitmaps[self.parity ^ 1][index], self.mask(index)]
                .map(|bitmap| bytemuck::cast_ref::<_, [u64; 64]>(&bitmap.planes));
            births += (0..64).map(|at| u64::from((now[at] & !before[at] & mask[at]).count_ones())).sum::<u64>();
        });
        births
    }

    pub fn cells(&self) -> CellSet {
        let blocks_of = |index| {
            let rows = self.inhabited_rows(index, self.parity);
            rows.to_le_bytes().into_iter().filter(|&eight| eight != 0).count()
        };
        let mut cells = CellSet::with_room_for(self.inhabited().map(blocks_of).sum());
        for index in self.inhabited() {
            let (bitmap, mask) = (&self.bitmaps[self.parity][index], self.mask(index));
            let rows = dispatch!(self.simd, _simd => bitmap.rows(mask));
            cells.insert_rows(self.layout.corner(self.keys[index]), rows.into_iter());
        }
        cells
    }
}
