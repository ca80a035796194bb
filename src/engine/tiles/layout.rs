//! How tiles cover a grid.
//!
//! Tiles start at the grid's top-left corner, so only the last column and the last row can be cut
//! short. A tile is named by its column and row, as a [`Cell`] is.

use super::bitmap::{Bitmap, SIDE};
use crate::model::cells::low_bits;
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::Topology;

/// Which cells of a tile are on the grid: all, those of the last column of tiles, of the last row,
/// of the last corner, and none.
pub(super) type Masks = [Bitmap; 5];
pub(super) const WHOLE: u8 = 0;
pub(super) const OFF_GRID: u8 = 4;

#[derive(Clone)]
pub(super) struct Layout {
    pub grid: Topology,
    origin: Cell,
    /// The tiles with a cell on the grid.
    pub keys: Rect,
    /// Whether tiles at opposite edges are simply each other's neighbours, with no ghosts between.
    pub joins_whole_tiles: bool,
    /// The columns and rows that the last tiles have.
    last_size: (usize, usize),
    pub masks: Masks,
}

impl Layout {
    pub fn new(grid: &Topology) -> Self {
        let extent = grid.extent();
        let origin = Cell::new(
            grid.width().map_or(0, |_| extent.min.x),
            grid.height().map_or(0, |_| extent.min.y),
        );
        let ((first, _), (last, (x, y))) = (locate(origin, extent.min), locate(origin, extent.max));
        let last_size = (x + 1, y + 1);
        let mask = |columns: usize, rows: usize| {
            let mut mask = Bitmap::BLANK;
            (0..rows).for_each(|y| mask.toggle_row(y, low_bits(columns as u64)));
            mask
        };
        Self {
            grid: grid.clone(),
            origin,
            keys: Rect { min: first, max: last },
            joins_whole_tiles: grid.wraps_plainly() && last_size == (SIDE, SIDE),
            last_size,
            masks: [
                mask(SIDE, SIDE),
                mask(x + 1, SIDE),
                mask(SIDE, y + 1),
                mask(x + 1, y + 1),
                mask(0, 0),
            ],
        }
    }

    /// The tile of a cell or ghost, and its column and row within the tile.
    pub fn locate(&self, cell: Cell) -> (Cell, (usize, usize)) {
        locate(self.origin, cell)
    }

    /// The tiles that hold some cells.
    pub fn keys_of(&self, cells: Rect) -> Rect {
        Rect { min: self.locate(cells.min).0, max: self.locate(cells.max).0 }
    }

    pub fn corner(&self, key: Cell) -> Cell {
        self.origin.offset(key.x * SIDE as i64, key.y * SIDE as i64)
    }

    pub fn beside(&self, key: Cell, (dx, dy): (i64, i64)) -> Cell {
        let along = |at: i64, side: Option<u64>, last: i64| match side {
            Some(_) if self.joins_whole_tiles => at.rem_euclid(last + 1),
            _ => at,
        };
        Cell::new(
            along(key.x + dx, self.grid.width(), self.keys.max.x),
            along(key.y + dy, self.grid.height(), self.keys.max.y),
        )
    }

    /// An index into the masks.
    pub fn mask_of(&self, key: Cell) -> u8 {
        if !self.keys.contains(key) {
            return OFF_GRID;
        }
        let narrow = key.x == self.keys.max.x && self.last_size.0 < SIDE;
        let short = key.y == self.keys.max.y && self.last_size.1 < SIDE;
        u8::from(narrow) | u8::from(short) << 1
    }
}

fn locate(origin: Cell, cell: Cell) -> (Cell, (usize, usize)) {
    let (x, y) = (cell.x - origin.x, cell.y - origin.y);
    let side = SIDE as i64;
    let within = (x.rem_euclid(side) as usize, y.rem_euclid(side) as usize);
    (Cell::new(x.div_euclid(side), y.div_euclid(side)), within)
}
