//! Copies of the small plane, from which a general engine can go on.

use super::ship::{Course, Ship};
use super::tile::{LEAP, SIDE, Tile};
use crate::model::cells::CellSet;
use crate::model::geometry::Cell;

/// A copy of the plane in one generation.
#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    pub(super) origin: Cell,
    pub(super) leaps: u32,
    /// The index and the cells of each tile that has any.
    pub(super) tiles: Vec<(usize, Tile)>,
    pub(super) ships: Vec<Ship>,
}

impl Snapshot {
    pub fn generation(&self) -> u64 {
        u64::from(self.leaps) * LEAP as u64
    }

    pub fn cells(&self) -> CellSet {
        let mut cells = CellSet::with_room_for(6 * self.tiles.len() + self.ships.len());
        let mut insert = |course: Course, rows: &[u64]| {
            let [x, y] = course.corner(self.leaps);
            cells.insert_rows(self.origin.offset(x.into(), y.into()), rows.iter().copied());
        };
        for (index, tile) in &self.tiles {
            insert(
                Course::of_tile(*index),
                &std::array::from_fn::<_, SIDE, _>(|y| tile.row(y).into()),
            );
        }
        self.ships.iter().for_each(|ship| insert(ship.course, ship.rows()));
        cells
    }
}
