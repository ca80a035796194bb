//! Cuts the small plane's ash into clusters that are too far apart to interact, by a flood fill.
//!
//! The *envelope* is every cell that is alive in some generation of a leap. Two of its cells are in the
//! same cluster if they are at most two apart, since they then have a neighbour in common.

use super::tile::{LEAP, SIDE, TILES, Tile, Window, row_of};

/// The bytes from one row of a bitmap of the whole plane to the next. Each tile has three of them.
const STRIDE: usize = TILES * SIDE / 8;

/// A cluster is looked for in a square of 64x64 cells, whose corner is at least this far up and to the
/// left of its first cell. That is within the plane, since the tiles on its rim are empty.
const REACH: usize = SIDE;

/// Bitmaps of the whole plane, which are empty between uses.
pub(super) struct Ash {
    cells: Vec<u8>,
    envelope: Vec<u8>,
    /// The cluster that was found last.
    rows: Vec<u64>,
}

impl Ash {
    /// The size of each bitmap, with room for a square that starts in the last row of tiles.
    pub const BYTES: usize = (TILES * SIDE + 64) * STRIDE;

    pub fn new() -> Self {
        Self { cells: vec![0; Self::BYTES], envelope: vec![0; Self::BYTES], rows: Vec::new() }
    }

    /// Overwrites the tile with this `index` in both bitmaps. Its `envelope` is given as a window.
    pub fn draw(&mut self, index: usize, cells: &Tile, envelope: &Window) {
        for y in 0..SIDE {
            let at = first_byte(index) + y * STRIDE;
            self.cells[at..][..3].copy_from_slice(&cells.row(y).to_le_bytes()[..3]);
            self.envelope[at..][..3]
                .copy_from_slice(&(row_of(envelope, y + LEAP) >> LEAP).to_le_bytes()[..3]);
        }
    }

    /// Removes each cluster that has a cell in the tile with this `index`, and calls `visit` with its
    /// cells, as rows from the top-left corner of its envelope. Returns `false` at once if `visit` does,
    /// or if a cluster is too large.
    pub fn take_clusters(&mut self, index: usize, visit: &mut impl FnMut(&[u64]) -> bool) -> bool {
        for y in 0..SIDE {
            let at = first_byte(index) + y * STRIDE;
            while let found @ 1.. = word(&self.envelope, at) & ((1 << SIDE) - 1) {
                let x = found.trailing_zeros() as usize;
                let corner = at + x / 8 - REACH / 8 - REACH * STRIDE;
                if !(self.take_cluster(corner, 1 << (REACH + x % 8)) && visit(&self.rows)) {
                    return false;
                }
            }
        }
        true
    }

    /// Moves a cluster from the bitmaps to [`Self::rows`]. `corner` is the first byte of the square, and
    /// `first` is a cell of the cluster in its row [`REACH`]. Returns `false` if it nears the square's edge.
    fn take_cluster(&mut self, corner: usize, first: u64) -> bool {
        let mut cluster = [0; 64];
        cluster[REACH] = first;
        let (mut top, mut bottom, mut columns) = (REACH, REACH, first);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            let mut y = top - 2;
            while y <= bottom + 2 {
                if !(2..62).contains(&y) {
                    return false;
                }
                let near =
                    cluster[y - 2] | cluster[y - 1] | cluster[y] | cluster[y + 1] | cluster[y + 2];
                let near = near | near << 1 | near >> 1;
                let row =
                    (near | near << 1 | near >> 1) & word(&self.envelope, corner + y * STRIDE);
                if row != cluster[y] {
                    (cluster[y], columns, has_grown) = (row, columns | row, true);
                    (top, bottom) = (top.min(y), bottom.max(y));
                }
                y += 1;
            }
        }
        self.rows.clear();
        for (y, &row) in cluster.iter().enumerate().take(bottom + 1).skip(top) {
            let at = corner + y * STRIDE;
            self.rows.push((word(&self.cells, at) & row) >> columns.trailing_zeros());
            for bitmap in [&mut self.cells, &mut self.envelope] {
                let rest = word(bitmap, at) & !row;
                bitmap[at..][..8].copy_from_slice(&rest.to_le_bytes());
            }
        }
        columns.trailing_zeros().min(columns.leading_zeros()) >= 2
    }
}

/// The index in a bitmap of the first byte of the tile with this `index`.
fn first_byte(index: usize) -> usize {
    index / TILES * SIDE * STRIDE + index % TILES * SIDE / 8
}

/// The 64 cells that start at the byte `at` of `bitmap`.
#[inline]
fn word(bitmap: &[u8], at: usize) -> u64 {
    bitmap[at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
}
