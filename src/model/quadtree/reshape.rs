//! Seeing the same cells through a larger, smaller or shifted square.

use super::leaf::Bitmap;
use super::node::{LEAF_LEVEL, Node, Quadrants, Square};
use super::store::{Storage, Store};
use crate::HashMap;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The sixteen grandchildren of a node, by row and column.
pub(crate) type Sixteenths = [[Node; 4]; 4];

/// The two-by-two part of `grid` whose top-left is in column `x` of row `y`.
#[inline(always)]
pub(crate) fn four_at<T: Copy, const N: usize>(grid: &[[T; N]; N], x: usize, y: usize) -> [T; 4] {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}

/// The grandchildren of a node, given the quadrants of each of its quadrants.
#[inline(always)]
pub(crate) fn sixteenths_of([nw, ne, sw, se]: [Quadrants; 4]) -> Sixteenths {
    [
        [nw[0], nw[1], ne[0], ne[1]],
        [nw[2], nw[3], ne[2], ne[3]],
        [sw[0], sw[1], se[0], se[1]],
        [sw[2], sw[3], se[2], se[3]],
    ]
}

impl<S: Storage> Store<S> {
    #[inline]
    fn sixteenths(&self, quadrants: Quadrants) -> Sixteenths {
        sixteenths_of(quadrants.map(|quadrant| self.quadrants(quadrant)))
    }

    /// The same cells in the middle of a square of twice the side.
    pub fn grown(&mut self, square: Square) -> Square {
        let parts = self.quadrants(square.node);
        let half = square.side() / 2;
        let quadrants = std::array::from_fn(|at| {
            let mut padded = Quadrants::default();
            padded[3 - at] = parts[at];
            self.join(padded)
        });
        let corner = (square.corner.0 - half, square.corner.1 - half);
        Square { node: self.join(quadrants), level: square.level + 1, corner }
    }

    /// The smallest branch with the same centre that holds the same cells.
    pub fn trimmed(&mut self, mut square: Square) -> Square {
        while square.level > LEAF_LEVEL + 1 {
            let mut rim = self.sixteenths(self.quadrants(square.node));
            let middle = four_at(&rim, 1, 1);
            rim[1..3].iter_mut().for_each(|row| row[1..3].fill(Node::EMPTY));
            if rim != Sixteenths::default() {
                break;
            }
            let quarter = square.side() / 4;
            let corner = (square.corner.0 + quarter, square.corner.1 + quarter);
            square = Square { node: self.join(middle), level: square.level - 1, corner };
        }
        square
    }

    /// The cells of `square` that fall in `frame`, which may have any size and place.
    pub fn reframed(
        &mut self,
        mut square: Square,
        frame: Square,
        limits: &Limits,
    ) -> Result<Square> {
        let offset = |of: Square| (frame.corner.0 - of.corner.0, frame.corner.1 - of.corner.1);
        let holds_frame = |square: Square| {
            let (x, y) = offset(square);
            square.level > frame.level && x.min(y) >= 0 && x.max(y) + frame.side() < square.side()
        };
        while !holds_frame(square) {
            square = self.grown(square);
        }
        let offset = offset(square);
        let mut level = square.level;
        let mut quadrants = [square.node, Node::EMPTY, Node::EMPTY, Node::EMPTY];
        while level > frame.level {
            level -= 1;
            let (x, y) = ((offset.0 >> level & 1) as usize, (offset.1 >> level & 1) as usize);
            quadrants = four_at(&self.sixteenths(quadrants), x, y);
        }
        let node = self.window(quadrants, level, offset, &mut HashMap::default(), limits)?;
        Ok(Square { node, ..frame })
    }

    /// The node of `level` whose corner is at `offset` in the square that four nodes of that level
    /// make. Only the offset modulo the side of a node counts.
    fn window(
        &mut self,
        quadrants: Quadrants,
        level: u32,
        offset: (i128, i128),
        known: &mut HashMap<Quadrants, Node>,
        limits: &Limits,
    ) -> Result<Node> {
        let (x, y) = (offset.0 & ((1 << level) - 1), offset.1 & ((1 << level) - 1));
        if (x, y) == (0, 0) || quadrants == [Node::EMPTY; 4] {
            return Ok(quadrants[0]);
        }
        if level == LEAF_LEVEL {
            let planes = quadrants.into_iter().fold(1, |most, leaf| self.planes(leaf).max(most));
            return Ok(self.leaf(planes, |store, plane| {
                let bitmaps = quadrants.map(|leaf| store.plane(leaf, plane));
                Bitmap::window(bitmaps, x as usize, y as usize)
            }));
        }
        if let Some(&node) = known.get(&quadrants) {
            return Ok(node);
        }
        limits.check_cancel()?;
        self.check_room_beside(known, limits)?;
        let grid = self.sixteenths(quadrants);
        let x = (x >> (level - 1)) as usize;
        let y = (y >> (level - 1)) as usize;
        let mut parts = Quadrants::default();
        for (at, part) in parts.iter_mut().enumerate() {
            *part = self.window(
                four_at(&grid, x + at % 2, y + at / 2),
                level - 1,
                offset,
                known,
                limits,
            )?;
        }
        let node = self.join(parts);
        known.insert(quadrants, node);
        Ok(node)
    }
}
