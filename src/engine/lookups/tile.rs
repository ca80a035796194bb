//! A tile of the `lookups` engine: 64x64 states as plain numbers, and which of them may change.

use crate::engine::kernel::RUN;
use crate::model::geometry::Cell;

/// The width and the height of a tile, in cells.
pub(super) const SIDE: usize = 64;

/// The numbers from one row of a tile to the next.
pub(super) const STRIDE: usize = SIDE + 2;

/// A square of cells. Places in it are counted from its top-left cell.
#[derive(Clone)]
pub(super) struct Tile {
    /// The tile's column and row among the tiles.
    pub key: Cell,
    /// The states row by row, within a border of copies of the cells round the tile.
    pub states: Box<[u16; STRIDE * STRIDE]>,
    /// For each row, a bit for each cell that is *due*: one in whose neighbourhood a cell has just changed.
    pub due: [u64; SIDE],
    /// A bit for each row that has a due cell.
    pub due_rows: u64,
    /// The place of the tile's last cell that is on the grid.
    pub last: Cell,
}

impl Tile {
    /// The memory that a tile takes, with the changes of a generation in which all of its runs change.
    pub const BYTES: usize =
        size_of::<Self>() + 2 * STRIDE * STRIDE + SIDE * SIDE / RUN * (2 * RUN + 16);

    pub fn new(key: Cell, last: Cell) -> Self {
        Self { key, states: Box::new([0; STRIDE * STRIDE]), due: [0; SIDE], due_rows: 0, last }
    }

    /// The index in [`Self::states`] of a `place`, which may be in the border.
    #[inline(always)]
    pub fn index(place: Cell) -> usize {
        (place.y + 1) as usize * STRIDE + (place.x + 1) as usize
    }

    /// The states of the row `y`, as far as it is on the grid.
    pub fn row(&self, y: i64) -> &[u16] {
        &self.states[Self::index(Cell::new(0, y))..][..=self.last.x as usize]
    }

    /// Makes the `cells` of the row `y` due, as far as they are on the grid.
    #[inline(always)]
    pub fn wake(&mut self, y: i64, cells: u64) {
        let cells = cells & u64::MAX >> (63 - self.last.x);
        if (0..=self.last.y).contains(&y) && cells != 0 {
            self.due[y as usize % SIDE] |= cells;
            self.due_rows |= 1 << y;
        }
    }

    /// Whether the tile and its border are empty, and nothing in it is due.
    pub fn is_blank(&self) -> bool {
        self.due_rows == 0 && self.states.iter().all(|&state| state == 0)
    }
}
