//! What lies beyond the joined edges of a grid, however far out.
//!
//! A grid whose edges are joined can be laid out as copies that cover the plane, like tiles. The
//! copies of a torus are all alike, and those of a shifted torus are staggered like bricks. Every
//! other copy of a Klein bottle or a cross-surface is mirrored, and those of a sphere are turned:
//!
//! ```text
//!   T2,2         T2+1,2       K2*,2        C2,2         S2
//!   A B A B      A B A B      A B A B      A B C D      A B C A
//!   C D C D      C D C D      C D C D      C D A B      C D D B
//!   A B A B      B A B A      B A B A      B A D C      B D D C
//!   C D C D      D C D C      D C D C      D C B A      A C B A
//! ```
//!
//! The ring of ghosts round a grid is the nearest part of those copies.

use super::{Edges, Surface, Topology};
use crate::model::geometry::{Cell, Rect, Transform};
use crate::support::error::{Error, Result};

/// The most copies of a grid that one window may show.
const MOST_COPIES: u128 = 1 << 20;

/// One of the copies of a grid that cover the plane.
#[derive(Clone, Copy)]
pub(crate) struct GridCopy {
    /// The rectangle that the grid itself covers.
    grid: Rect,
    /// The top-left place of the copy, which may be beyond the range of coordinates.
    corner: (i128, i128),
    /// How the grid is turned or mirrored in this copy.
    pub transform: Transform,
}

impl Topology {
    /// Whether the grid's edges are joined, so that a window wraps round it.
    pub fn has_seams(&self) -> bool {
        self.surface != Surface::Plane && !self.is_plane()
    }

    /// The cell of the grid that is seen at `place`, or `None` if `place` is beyond a wall.
    pub(crate) fn cell_seen_at(&self, place: Cell) -> Option<Cell> {
        if self.extent().contains(place) {
            return Some(place);
        }
        self.has_seams().then(|| self.copy_at(place).cell_at(place))
    }

    /// The copy of the grid that covers `place`. The grid must have seams.
    pub(crate) fn copy_at(&self, place: Cell) -> GridCopy {
        let grid = self.extent();
        let (width, height) = (grid.width() as i128, grid.height() as i128);
        let ((x, y), (left, top)) = (place.wide(), grid.min.wide());
        let (column, row) = ((x - left).div_euclid(width), (y - top).div_euclid(height));
        let (column_is_odd, row_is_odd) = (column % 2 != 0, row % 2 != 0);
        let only_if = |applies, transform| if applies { transform } else { Transform::IDENTITY };
        let mirrored_x = only_if(row_is_odd, Transform::FLIP_X);
        let mirrored_y = only_if(column_is_odd, Transform::FLIP_Y);
        // The stagger is how far left this row of copies is moved, or how far up this column.
        let (transform, stagger) = match self.surface {
            Surface::Plane => (Transform::IDENTITY, (0, 0)),
            Surface::Torus { shift: (dx, dy) } => {
                (Transform::IDENTITY, (row * i128::from(dx), column * i128::from(dy)))
            }
            Surface::KleinBottle { twisted: Edges::TopAndBottom, shifted } => {
                (mirrored_x, ((shifted && row_is_odd).into(), 0))
            }
            Surface::KleinBottle { twisted: Edges::LeftAndRight, shifted } => {
                (mirrored_y, (0, (shifted && column_is_odd).into()))
            }
            Surface::Cross => (mirrored_x.then(mirrored_y), (0, 0)),
            Surface::Sphere => match (column_is_odd, row_is_odd) {
                (false, false) => (Transform::IDENTITY, (0, 0)),
                (true, false) => (Transform::ROTATE_90, (0, 0)),
                (true, true) => (Transform::ROTATE_180, (0, 0)),
                (false, true) => (Transform::ROTATE_270, (0, 0)),
            },
        };
        let corner = (
            x - (x - left + stagger.0).rem_euclid(width),
            y - (y - top + stagger.1).rem_euclid(height),
        );
        GridCopy { grid, corner, transform }
    }

    /// Refuses a `window` that shows over [`MOST_COPIES`] of the grid.
    pub(crate) fn check_window(&self, window: Rect) -> Result<()> {
        let columns = window.width().div_ceil(self.extent().width());
        let rows = window.height().div_ceil(self.extent().height());
        if self.has_seams() && columns.saturating_mul(rows) > MOST_COPIES {
            return Err(Error::too_large(format!(
                "the window wraps to show {columns}x{rows} copies of the grid {self}, and the most is 2^20"
            )));
        }
        Ok(())
    }

    /// Returns `window` with each side that is at least as long as the grid's replaced by the
    /// grid's own span. On a torus with no shift, the result shows the same cells as `window`, but
    /// each only once.
    pub(crate) fn without_repeats(&self, mut window: Rect) -> Rect {
        let grid = self.extent();
        if window.width() >= grid.width() {
            (window.min.x, window.max.x) = (grid.min.x, grid.max.x);
        }
        if window.height() >= grid.height() {
            (window.min.y, window.max.y) = (grid.min.y, grid.max.y);
        }
        window
    }
}

impl GridCopy {
    /// The part of `window` that this copy covers. There must be some.
    pub fn part_of(&self, window: Rect) -> Rect {
        let ((left, top), (right, bottom)) = (window.min.wide(), window.max.wide());
        let clamped =
            |x: i128, y: i128| Cell::new(x.clamp(left, right) as i64, y.clamp(top, bottom) as i64);
        let ((x, y), last) = (self.corner, self.last());
        Rect { min: clamped(x, y), max: clamped(x + last.0, y + last.1) }
    }

    /// The cells of the grid that are seen at `places`, which this copy covers.
    pub fn cells_at(&self, places: Rect) -> Rect {
        spanning([places.min, places.max].map(|place| self.cell_at(place)))
    }

    /// The places at which this copy shows `cells` of the grid. They must be within the range of
    /// coordinates.
    pub fn places_of(&self, cells: Rect) -> Rect {
        let (left, top) = self.grid.min.wide();
        spanning([cells.min, cells.max].map(Cell::wide).map(|(x, y)| {
            let (x, y) = self.transform.within((x - left, y - top), self.last());
            Cell::new((self.corner.0 + x) as i64, (self.corner.1 + y) as i64)
        }))
    }

    /// The cell of the grid that is seen at `place`, which this copy covers.
    fn cell_at(&self, place: Cell) -> Cell {
        // Any transform of the square, done four times, changes nothing.
        let inverse = self.transform.then(self.transform).then(self.transform);
        let ((x, y), (left, top)) = (place.wide(), self.grid.min.wide());
        let (x, y) = inverse.within((x - self.corner.0, y - self.corner.1), self.last());
        Cell::new((left + x) as i64, (top + y) as i64)
    }

    /// The grid's last column and last row, counted from its first.
    fn last(&self) -> (i128, i128) {
        (self.grid.width() as i128 - 1, self.grid.height() as i128 - 1)
    }
}

/// The rectangle that has these two opposite corners.
fn spanning([one, other]: [Cell; 2]) -> Rect {
    Rect { min: one, max: one }.union(Rect { min: other, max: other })
}

/// The joins at a grid's edges are those that the engines use, which are checked against Golly.
#[test]
fn the_nearest_copies_are_what_the_engines_see() {
    for suffix in
        ["T4,3", "T5+2,3", "T3,4-1", "K4*,3", "K4,3*", "K4*+1,3", "K3,4*+1", "C4,3", "S3", "P4,3"]
    {
        let grid: Topology = suffix.parse().unwrap();
        for place in grid.extent().padded(3).cells() {
            assert_eq!(grid.cell_seen_at(place), grid.cell_at(place), "{suffix} {place:?}");
        }
    }
}
