//! Spaceships that have been *lifted* out of the small plane's tiles, and are moved by arithmetic.
//!
//! After a leap, a cell's state depends only on the cells within [`LEAP`] of it. So two things that are
//! more than twice that apart at the start of each leap behave exactly as each would alone.

use super::tile::{LEAP, SIDE, TILES, Window, row_of};
use crate::model::cells::bounds_of_rows;

/// A box that moves by the same amount in each leap. Each pair of numbers is an x and a y, counted from
/// the plane's top-left cell.
#[derive(Clone, Copy)]
pub(super) struct Course {
    /// The box's first and last cell, as they would have been before the first leap.
    min: [i32; 2],
    max: [i32; 2],
    velocity: [i32; 2],
}

impl Course {
    /// The tile with this `index`, which stays where it is.
    pub fn of_tile(index: usize) -> Self {
        let min = [index % TILES, index / TILES].map(|at| (at * SIDE) as i32);
        Self { min, max: min.map(|at| at + SIDE as i32 - 1), velocity: [0, 0] }
    }

    /// The box's top-left cell after this number of `leaps`.
    pub fn corner(&self, leaps: u32) -> [i32; 2] {
        [0, 1].map(|axis| self.min[axis] + self.velocity[axis] * leaps as i32)
    }

    /// Whether the two boxes are ever close enough to interact, from this number of `leaps` on.
    pub fn meets(&self, other: &Self, leaps: u32) -> bool {
        let (mut first, mut last) = (leaps as i32, i32::MAX);
        for axis in 0..2 {
            // They are close along this axis while `least <= speed * leaps <= most`.
            let least = other.min[axis] - self.max[axis] - 2 * LEAP as i32;
            let most = other.max[axis] - self.min[axis] + 2 * LEAP as i32;
            let speed = self.velocity[axis] - other.velocity[axis];
            let (least, most) = if speed < 0 { (-most, -least) } else { (least, most) };
            let (from, until) = match speed.abs() {
                0 if least > 0 || most < 0 => return false,
                0 => continue,
                1 => (least, most),
                speed => (-(-least).div_euclid(speed), most.div_euclid(speed)),
            };
            (first, last) = (first.max(from), last.min(until));
        }
        first <= last
    }
}

/// Some cells that a leap moves without changing them: one spaceship, or several that fly together.
#[derive(Clone)]
pub(super) struct Ship {
    pub course: Course,
    /// The cells, from the top-left corner of their box.
    rows: [u64; SIDE],
    pub population: u32,
}

impl Ship {
    /// The ship that the cells `now` of the tile with this `index` are, after this number of `leaps`. It
    /// is `None` unless `next`, which is what another leap makes of them, is the same cells moved.
    pub fn recognise(now: &Window, next: &Window, index: usize, leaps: u32) -> Option<Self> {
        let bounds = |window: &Window| bounds_of_rows((0..32).map(|y| row_of(window, y).into()));
        let ([first, last], [next_first, next_last]) = (bounds(now)?, bounds(next)?);
        let velocity = [next_first.0 - first.0, next_first.1 - first.1].map(|cells| cells as i32);
        let size = |first: (i64, i64), last: (i64, i64)| (last.0 - first.0, last.1 - first.1);
        if velocity == [0, 0] || size(first, last) != size(next_first, next_last) {
            return None;
        }
        let from_corner = |window: &Window, (left, top): (i64, i64)| -> [u64; SIDE] {
            let row = |y: usize| if y < 32 { u64::from(row_of(window, y) >> left) } else { 0 };
            std::array::from_fn(|y| row(top as usize + y))
        };
        let (rows, tile) = (from_corner(now, first), Course::of_tile(index));
        let at_start = |(x, y): (i64, i64)| {
            [0, 1].map(|axis| {
                tile.min[axis] + [x, y][axis] as i32 - LEAP as i32 - velocity[axis] * leaps as i32
            })
        };
        (rows == from_corner(next, next_first)).then(|| Self {
            course: Course { min: at_start(first), max: at_start(last), velocity },
            population: rows.iter().map(|row| row.count_ones()).sum(),
            rows,
        })
    }

    /// The rows of the ship's box, each with its leftmost cell in bit 0.
    pub fn rows(&self) -> &[u64] {
        &self.rows[..=(self.course.max[1] - self.course.min[1]) as usize]
    }
}
