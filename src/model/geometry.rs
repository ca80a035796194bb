//! Cells, rectangles and the eight symmetries of the square. x grows rightwards, y downwards.

use crate::support::error::{Error, Result};

/// The coordinates of a cell. x grows rightwards and y downwards.
///
/// Cells sort in reading order: by y, then by x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The cell at 128-bit coordinates, or an error if either does not fit in 64 bits.
    pub(crate) fn checked(x: i128, y: i128) -> Result<Self> {
        match (x.try_into(), y.try_into()) {
            (Ok(x), Ok(y)) => Ok(Self { x, y }),
            _ => Err(Error::coordinate_overflow()),
        }
    }

    /// The coordinates as `i128`, for arithmetic that could overflow 64 bits.
    pub(crate) fn wide(self) -> (i128, i128) {
        (self.x.into(), self.y.into())
    }

    /// The cell `dx` to the right and `dy` down. The coordinates wrap on overflow, so the caller
    /// must know that the result is in range.
    pub(crate) fn offset(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x.wrapping_add(dx), self.y.wrapping_add(dy))
    }
}

impl Ord for Cell {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl From<(i64, i64)> for Cell {
    fn from((x, y): (i64, i64)) -> Self {
        Self { x, y }
    }
}

/// A number of cells to the right, and a number down.
pub(crate) type Step = (i64, i64);

/// The offsets of a cell's 3x3 neighbourhood, itself included, in reading order.
pub(crate) const NEIGHBOURHOOD: [Step; 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A rectangle of at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The top-left cell.
    pub(crate) min: Cell,
    /// The bottom-right cell, which is inside the rectangle.
    pub(crate) max: Cell,
}

impl Rect {
    /// The rectangle with its top-left cell at (`x`, `y`). Fails if a side is 0, or if the
    /// rectangle would reach beyond the 64-bit range of coordinates.
    pub fn new(x: i64, y: i64, width: u64, height: u64) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::usage("each side of a rectangle must be at least 1"));
        }
        let min = Cell::new(x, y);
        let (left, top) = min.wide();
        let max = Cell::checked(left + i128::from(width - 1), top + i128::from(height - 1))?;
        Ok(Self { min, max })
    }

    /// The leftmost column.
    pub fn x(&self) -> i64 {
        self.min.x
    }

    /// The top row.
    pub fn y(&self) -> i64 {
        self.min.y
    }

    /// The number of columns, which can be 2^64.
    pub fn width(&self) -> u128 {
        u128::from(self.max.x.abs_diff(self.min.x)) + 1
    }

    /// The number of rows, which can be 2^64.
    pub fn height(&self) -> u128 {
        u128::from(self.max.y.abs_diff(self.min.y)) + 1
    }

    /// A rectangle centred on the origin, as Golly centres a grid. Each side must be at least 1.
    pub(crate) fn centred(width: u64, height: u64) -> Self {
        let min = Cell::new(-((width / 2) as i64), -((height / 2) as i64));
        Self { min, max: min.offset((width - 1) as i64, (height - 1) as i64) }
    }

    /// The middle cell. On a side of even length it is the later of the two in the middle.
    pub(crate) fn centre(&self) -> (i128, i128) {
        let (x, y) = self.min.wide();
        (x + (self.width() / 2) as i128, y + (self.height() / 2) as i128)
    }

    /// The number of cells, saturating at `u128::MAX`.
    pub(crate) fn area(&self) -> u128 {
        self.width().saturating_mul(self.height())
    }

    /// Whether `cell` is inside the rectangle.
    pub fn contains(&self, cell: Cell) -> bool {
        (self.min.x..=self.max.x).contains(&cell.x) && (self.min.y..=self.max.y).contains(&cell.y)
    }

    /// Whether all of `other` is inside this rectangle.
    pub(crate) fn encloses(&self, other: Rect) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub(crate) fn overlaps(&self, other: Rect) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    /// This rectangle moved `dx` to the right and `dy` down, or `None` if a coordinate overflows.
    pub(crate) fn moved(self, dx: i64, dy: i64) -> Option<Rect> {
        let moved = |cell: Cell| Some(Cell::new(cell.x.checked_add(dx)?, cell.y.checked_add(dy)?));
        Some(Rect { min: moved(self.min)?, max: moved(self.max)? })
    }

    /// The smallest rectangle that encloses both this one and `other`.
    pub(crate) fn union(self, other: Rect) -> Rect {
        Rect {
            min: Cell::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Cell::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// This rectangle with `margin` more cells on every side, clipped to the range of coordinates.
    pub(crate) fn padded(self, margin: i64) -> Rect {
        Rect {
            min: Cell::new(self.min.x.saturating_sub(margin), self.min.y.saturating_sub(margin)),
            max: Cell::new(self.max.x.saturating_add(margin), self.max.y.saturating_add(margin)),
        }
    }

    /// The number of cells between `inner` and the nearest side of this rectangle. It is 0 if
    /// `inner` touches a side, or is not wholly inside.
    pub(crate) fn clearance(&self, inner: Rect) -> u64 {
        if !self.encloses(inner) {
            return 0;
        }
        let gap = |a: Cell, b: Cell| a.x.abs_diff(b.x).min(a.y.abs_diff(b.y));
        gap(self.min, inner.min).min(gap(self.max, inner.max))
    }

    /// Every cell of the rectangle, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        (self.min.y..=self.max.y)
            .flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Cell::new(x, y)))
    }
}

/// One of the eight rotations and reflections of the square. The default is the identity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transform {
    // The three operations are applied in this order.
    transpose: bool,
    flip_x: bool,
    flip_y: bool,
}

impl Transform {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self::from_bits(0b000);
    /// A quarter turn clockwise.
    pub const ROTATE_90: Self = Self::from_bits(0b110);
    /// A half turn.
    pub const ROTATE_180: Self = Self::from_bits(0b011);
    /// A quarter turn anticlockwise.
    pub const ROTATE_270: Self = Self::from_bits(0b101);
    /// Swaps left and right.
    pub const FLIP_X: Self = Self::from_bits(0b010);
    /// Swaps top and bottom.
    pub const FLIP_Y: Self = Self::from_bits(0b001);

    /// All eight transforms: the four rotations, then each followed by [`FLIP_X`](Self::FLIP_X).
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let turns = [Self::IDENTITY, Self::ROTATE_90, Self::ROTATE_180, Self::ROTATE_270];
        turns.into_iter().chain(turns.map(|turn| turn.then(Self::FLIP_X)))
    }

    /// This transform as a clockwise rotation in degrees, and whether a [`FLIP_X`](Self::FLIP_X)
    /// follows the rotation.
    pub(crate) fn as_turn_and_flip(self) -> (u32, bool) {
        let at = Self::all().position(|transform| transform == self).unwrap_or(0) as u32;
        (at % 4 * 90, at >= 4)
    }

    const fn from_bits(bits: u8) -> Self {
        Self { transpose: bits & 4 != 0, flip_x: bits & 2 != 0, flip_y: bits & 1 != 0 }
    }

    /// This transform, followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let (flip_x, flip_y) = next.swap(self.flip_x, self.flip_y);
        Self {
            transpose: self.transpose ^ next.transpose,
            flip_x: flip_x ^ next.flip_x,
            flip_y: flip_y ^ next.flip_y,
        }
    }

    /// Exchanges a pair of values, such as a width and a height, if this transform exchanges the
    /// axes.
    pub(crate) fn swap<T>(self, x: T, y: T) -> (T, T) {
        if self.transpose { (y, x) } else { (x, y) }
    }

    /// Transforms a point of the box that spans (0, 0) to `last` inclusive. The transformed box has
    /// its top-left corner at (0, 0) too.
    pub(crate) fn within<T>(self, (x, y): (T, T), last: (T, T)) -> (T, T)
    where
        T: Copy + std::ops::Sub<Output = T>,
    {
        let (x, y) = self.swap(x, y);
        let last = self.swap(last.0, last.1);
        (if self.flip_x { last.0 - x } else { x }, if self.flip_y { last.1 - y } else { y })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clockwise_turn_takes_top_left_to_top_right() {
        assert_eq!(Transform::ROTATE_90.within((0, 0), (4, 2)), (2, 0));
        assert_eq!(Transform::ROTATE_270.within((0, 0), (4, 2)), (0, 4));
    }

    #[test]
    fn composing_equals_applying_in_turn() {
        for first in (0..8).map(Transform::from_bits) {
            for second in (0..8).map(Transform::from_bits) {
                let in_turn = second.within(first.within((1, 0), (4, 2)), first.swap(4, 2));
                assert_eq!(first.then(second).within((1, 0), (4, 2)), in_turn);
            }
        }
    }
}
