//! How the 64x64 tiles of the `tiles` engine cover a grid.
//!
//! Along a finite side, tiles start at the grid's top or left edge, so only the last column and the
//! last row of tiles can be cut short. A tile's *key* is its column and row among the tiles, stored
//! in a [`Cell`]. A *ghost* is a cell just outside the grid that copies one across a joined edge.

use super::bitmap::{Bitmap, SIDE};
use crate::model::cells::low_bits;
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::Topology;

/// For each kind of tile, the cells that are on the grid. The kinds are, in order: a whole tile,
/// one cut short on the right, one cut short at the bottom, one cut short on both sides, and one
/// that is off the grid.
pub(super) type Masks = [Bitmap; 5];
/// The index in [`Masks`] for a tile that is entirely on the grid.
pub(super) const WHOLE: u8 = 0;
/// The index in [`Masks`] for a tile that is entirely off the grid, and holds only ghosts.
pub(super) const OFF_GRID: u8 = 4;

/// The mapping between a grid's cells and its tiles.
#[derive(Clone)]
pub(super) struct Layout {
    pub grid: Topology,
    /// The top-left cell of the tile with the key (0, 0).
    origin: Cell,
    /// The keys of the tiles that have a cell on the grid.
    pub keys: Rect,
    /// Whether the grid is an unshifted torus whose finite sides are multiples of 64. Tiles at
    /// opposite edges are then simply each other's neighbours, and no ghosts are needed.
    pub joins_whole_tiles: bool,
    /// The width in cells of the last column of tiles, and the height of the last row.
    last_size: (usize, usize),
    pub masks: Masks,
}

impl Layout {
    pub fn new(grid: &Topology) -> Self {
        let extent = grid.extent();
        let origin = grid.origin();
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

    /// The key of the tile that holds a cell or ghost, and the cell's column and row in that tile.
    pub fn locate(&self, cell: Cell) -> (Cell, (usize, usize)) {
        locate(self.origin, cell)
    }

    /// The keys of the tiles that overlap a rectangle of cells.
    pub fn keys_of(&self, cells: Rect) -> Rect {
        Rect { min: self.locate(cells.min).0, max: self.locate(cells.max).0 }
    }

    /// The top-left cell of the tile at `key`.
    pub fn corner(&self, key: Cell) -> Cell {
        self.origin.offset(key.x * SIDE as i64, key.y * SIDE as i64)
    }

    /// The key of the tile that is `dx` tiles to the right of `key` and `dy` down. It wraps round
    /// if `joins_whole_tiles` is set, and otherwise may be off the grid.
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

    /// The index in [`Masks`] for the tile at `key`.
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
