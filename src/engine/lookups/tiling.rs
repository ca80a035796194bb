//! The tiles of the `lookups` engine, and how a change in one reaches the others.
//!
//! Tiles start at the grid's top-left corner, so only the last column and the last row of them can be
//! cut short. A tile that does not exist is empty, and so is its border.

use super::tile::{SIDE, Tile};
use crate::HashMap;
use crate::model::cells::set_bits;
use crate::model::geometry::{Cell, NEIGHBOURHOOD, Rect};
use crate::model::topology::Topology;

/// The tiles that cover the cells on one grid.
#[derive(Clone)]
pub(super) struct Tiling {
    grid: Topology,
    /// The top-left cell of the tile with the key (0, 0).
    origin: Cell,
    /// All the cells of the grid.
    extent: Rect,
    /// Whether a cell's diagonal neighbours affect it.
    sees_corners: bool,
    pub tiles: Vec<Tile>,
    /// The index of each tile, by its key.
    indices: HashMap<Cell, usize>,
    /// The index of each tile that has a due cell.
    pub awake: Vec<usize>,
}

impl Tiling {
    pub fn new(grid: &Topology, sees_corners: bool) -> Self {
        let (origin, extent) = (grid.origin(), grid.extent());
        let (tiles, indices, awake) = Default::default();
        Self { grid: grid.clone(), origin, extent, sees_corners, tiles, indices, awake }
    }

    /// The top-left cell of the tile with this `key`.
    pub fn corner(&self, key: Cell) -> Cell {
        self.origin.offset(key.x * SIDE as i64, key.y * SIDE as i64)
    }

    /// The key of the tile that holds `cell`, and the cell's place in it.
    pub fn locate(&self, cell: Cell) -> (Cell, Cell) {
        let (x, y) = (cell.x - self.origin.x, cell.y - self.origin.y);
        (Cell::new(x >> 6, y >> 6), Cell::new(x & 63, y & 63))
    }

    /// The index of the tile with this `key`, which is made if need be.
    pub fn index_of(&mut self, key: Cell) -> usize {
        let (last_key, last) = self.locate(self.extent.max);
        *self.indices.entry(key).or_insert_with(|| {
            let end = |is_last: bool, last: i64| if is_last { last } else { SIDE as i64 - 1 };
            let last =
                Cell::new(end(key.x == last_key.x, last.x), end(key.y == last_key.y, last.y));
            self.tiles.push(Tile::new(key, last));
            self.tiles.len() - 1
        })
    }

    /// Makes some `cells` of the row `y` of a tile due.
    #[inline(always)]
    pub fn wake(&mut self, index: usize, y: i64, cells: u64) {
        let tile = &mut self.tiles[index];
        let was_asleep = tile.due_rows == 0;
        tile.wake(y, cells);
        if was_asleep && tile.due_rows != 0 {
            self.awake.push(index);
        }
    }

    /// Makes the neighbours of the `changed` cells of the row `y` of a tile due, and copies the new
    /// states to any borders that show those cells.
    #[inline(always)]
    pub fn spread_changes(&mut self, index: usize, y: i64, changed: u64) {
        let widened = changed | changed << 1 | changed >> 1;
        let above_and_below = if self.sees_corners { widened } else { changed };
        self.wake(index, y, widened);
        let tile = &mut self.tiles[index];
        tile.wake(y - 1, above_and_below);
        tile.wake(y + 1, above_and_below);
        let rim = if y == 0 || y == tile.last.y { u64::MAX } else { 1 | 1 << tile.last.x };
        for x in set_bits(changed & rim) {
            self.show_beyond(index, Cell::new(x as i64, y));
        }
    }

    /// Copies the cell at a `place` on the rim of a tile to the borders that show it, and makes the cells
    /// next to those copies due.
    fn show_beyond(&mut self, index: usize, place: Cell) {
        let tile = &self.tiles[index];
        let (key, state) = (tile.key, tile.states[Tile::index(place)]);
        let cell = self.corner(key).offset(place.x, place.y);
        if self.extent.clearance(Rect { min: cell, max: cell }) == 0 {
            return self.show_across_edges(cell, state);
        }
        let sides = |at: i64| -i64::from(at == 0)..=i64::from(at == SIDE as i64 - 1);
        for dy in sides(place.y) {
            for dx in sides(place.x).filter(|&dx| (dx, dy) != (0, 0)) {
                let (other, side) = (self.index_of(key.offset(dx, dy)), SIDE as i64);
                let copy = place.offset(-dx * side, -dy * side);
                self.tiles[other].states[Tile::index(copy)] = state;
                let beside = (0b111u128 << (copy.x + 1) >> 2) as u64;
                (copy.y - 1..=copy.y + 1).for_each(|y| self.wake(other, y, beside));
            }
        }
    }

    /// As [`Self::show_beyond`], for a `cell` on the edge of the grid. A twisted edge turns directions
    /// round, so each neighbour must look for where it sees the cell.
    fn show_across_edges(&mut self, cell: Cell, state: u16) {
        for step in NEIGHBOURHOOD {
            let Some(neighbour) = self.grid.neighbour(cell, step) else { continue };
            let (key, place) = self.locate(neighbour);
            let other = self.index_of(key);
            self.wake(other, place.y, 1 << place.x);
            for (dx, dy) in NEIGHBOURHOOD {
                if self.grid.neighbour(neighbour, (dx, dy)) == Some(cell) {
                    self.tiles[other].states[Tile::index(place.offset(dx, dy))] = state;
                }
            }
        }
    }

    /// Frees the tiles that are blank.
    pub fn free_blank_tiles(&mut self) {
        self.tiles.retain(|tile| !tile.is_blank());
        self.indices =
            self.tiles.iter().enumerate().map(|(index, tile)| (tile.key, index)).collect();
        self.awake =
            (0..self.tiles.len()).filter(|&index| self.tiles[index].due_rows != 0).collect();
    }
}
