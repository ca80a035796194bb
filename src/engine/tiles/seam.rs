//! Joins the edges of a grid where tiles cannot simply be made neighbours: when a side is not a
//! multiple of 64, or when the join (the *seam*) is shifted or twisted.
//!
//! Such a grid has a ring of *ghosts* round it: cells that each copy the cell across the seam. They
//! are stored as ordinary bits, in the unused part of a tile that is cut short, or in a tile off
//! the grid that is never stepped. When a tile at the grid's edge changes, its edge cells are
//! copied to their ghosts. So the kernel knows nothing of topology, and only those tiles cost
//! extra.

use fearless_simd::Simd;

use super::agenda::Differences;
use super::bitmap::{Bitmap, RowOrColumn, SIDE};
use super::layout::Layout;
use crate::model::cells::low_bits;
use crate::model::geometry::{Cell, Rect};

/// A straight run of cells on the grid's edge, within one tile, and the run of ghosts that copy
/// them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    /// The row or column of the source tile that holds the cells, and their lowest position on it.
    from: (RowOrColumn, usize),
    /// The row or column of the target tile that holds the ghosts, and their lowest position on it.
    to: (RowOrColumn, usize),
    length: usize,
    /// Whether the ghosts are in the opposite order to the cells, as across a twisted seam.
    reversed: bool,
    /// The key of the tile that holds the ghosts.
    pub target: Cell,
}

impl Strip {
    /// Whether the source tile's `differences` might include one of this strip's cells.
    #[inline(always)]
    pub fn may_show(&self, differences: Differences) -> bool {
        match self.from.0 {
            RowOrColumn::Row(y) => differences.anywhere >> y & 1 == 1,
            RowOrColumn::Column(0) => differences.leftmost != 0,
            RowOrColumn::Column(63) => differences.rightmost != 0,
            RowOrColumn::Column(_) => true,
        }
    }

    /// Reads the strip's cells from `source`, and returns them as bits at the ghosts' positions.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, source: &Bitmap) -> u64 {
        let bits = source.line(simd, self.from.0) >> self.from.1 & low_bits(self.length as u64);
        (if self.reversed { bits.reverse_bits() >> (64 - self.length) } else { bits }) << self.to.1
    }

    /// Sets the ghosts in `target` to `bits`, which come from [`Self::read`]. Returns the ghosts
    /// that changed, or `None` if none did.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, target: &mut Bitmap, bits: u64) -> Option<Differences> {
        let (line, start) = self.to;
        let changed = (target.line(simd, line) ^ bits) & low_bits(self.length as u64) << start;
        if changed == 0 {
            return None;
        }
        target.toggle(simd, line, changed);
        Some(match line {
            RowOrColumn::Row(y) => Differences::in_row(y, changed),
            RowOrColumn::Column(x) => Differences::in_column(x, changed),
        })
    }

    /// Appends `next`, a strip of one cell, if both its cell and its ghost continue this strip.
    /// Returns whether it was appended.
    fn extend(&mut self, next: &Strip) -> bool {
        let same_lines =
            (self.target, self.from.0, self.to.0) == (next.target, next.from.0, next.to.0);
        let forwards = !self.reversed && next.from.1 == self.from.1 + self.length;
        let backwards = (self.reversed || self.length == 1) && next.from.1 + 1 == self.from.1;
        let follows = same_lines && next.to.1 == self.to.1 + self.length && (forwards || backwards);
        if follows {
            self.from.1 = self.from.1.min(next.from.1);
            (self.length, self.reversed) = (self.length + 1, backwards);
        }
        follows
    }
}

/// The strips whose cells are in `tile`, on a torus or a tube that is not shifted. Each edge is simply
/// copied to beyond the opposite one. Finding that out cell by cell, as on other surfaces, would take
/// longer than a short run on a small torus does.
fn plain_strips(layout: &Layout, tile: Rect) -> Vec<Strip> {
    let Rect { min, max } = layout.grid.extent();
    // Along one axis: the tile's lines that are at an edge, each with the line of its ghosts.
    let edges = |side: Option<u64>, (low, high): (i64, i64), (first, last)| {
        let edges = side.into_iter().flat_map(move |_| [(low, high + 1), (high, low - 1)]);
        edges.filter(move |(edge, _)| (first..=last).contains(edge))
    };
    let columns = edges(layout.grid.width(), (min.x, max.x), (tile.min.x, tile.max.x));
    let rows = edges(layout.grid.height(), (min.y, max.y), (tile.min.y, tile.max.y));
    let strip = |cell: (i64, i64), ghost: (i64, i64), vertical, length: u128| {
        let (target, place) = layout.locate(ghost.into());
        let (from, to) =
            (on_line(layout.locate(cell.into()).1, vertical), on_line(place, vertical));
        Strip { from, to, length: length as usize, reversed: false, target }
    };
    let Cell { x: left, y: top } = tile.min;
    let mut strips = Vec::from_iter(
        columns.clone().map(|(x, to)| strip((x, top), (to, top), true, tile.height())),
    );
    for (y, to_y) in rows {
        strips.push(strip((left, y), (left, to_y), false, tile.width()));
        strips.extend(columns.clone().map(|(x, to_x)| strip((x, y), (to_x, to_y), false, 1)));
    }
    strips
}

/// The column or the row of a tile that the cell at `(x, y)` is on, and its position along that.
fn on_line((x, y): (usize, usize), vertical: bool) -> (RowOrColumn, usize) {
    if vertical { (RowOrColumn::Column(x), y) } else { (RowOrColumn::Row(y), x) }
}

/// The strips whose cells are in the tile at `key`, which must be on the grid. There are none for a
/// tile that is away from every seam.
pub(super) fn strips(layout: &Layout, key: Cell) -> Vec<Strip> {
    if layout.joins_whole_tiles || layout.grid.is_plane() {
        return Vec::new();
    }
    let extent = layout.grid.extent();
    let corner = layout.corner(key);
    let last = corner.offset(SIDE as i64 - 1, SIDE as i64 - 1);
    let tile =
        Rect { min: corner, max: Cell::new(last.x.min(extent.max.x), last.y.min(extent.max.y)) };
    if layout.grid.wraps_plainly() {
        return plain_strips(layout, tile);
    }
    let rows = [extent.min.y, extent.max.y]
        .map(|y| (Cell::new(tile.min.x, y), Cell::new(tile.max.x, y), false));
    let columns = [extent.min.x, extent.max.x]
        .map(|x| (Cell::new(x, tile.min.y), Cell::new(x, tile.max.y), true));

    let corner_ghosts: Vec<(Cell, Cell)> = layout.grid.corner_ghosts().collect();
    let mut pairs: Vec<(Cell, Cell, bool)> = Vec::new();
    for (min, max, vertical) in rows.into_iter().chain(columns).filter(|edge| tile.contains(edge.0))
    {
        for cell in (Rect { min, max }).cells() {
            let corners = corner_ghosts.iter().filter(|corner| corner.1 == cell);
            let ghosts = layout.grid.ghosts_of(cell).chain(corners.map(|corner| corner.0));
            ghosts.for_each(|ghost| pairs.push((ghost, cell, vertical)));
        }
    }
    // A corner cell is on two edges, so its ghosts are listed twice. Keep the entry whose edge is
    // parallel to the ghost's row or column, so that it can join its neighbours' strip.
    let is_vertical = |ghost: Cell| (extent.min.y..=extent.max.y).contains(&ghost.y);
    pairs.sort_by_key(|&(ghost, _, vertical)| {
        let place =
            if is_vertical(ghost) { (true, ghost.x, ghost.y) } else { (false, ghost.y, ghost.x) };
        (place, vertical != is_vertical(ghost))
    });
    pairs.dedup_by_key(|&mut (ghost, ..)| ghost);

    let mut strips: Vec<Strip> = Vec::new();
    for (ghost, cell, vertical) in pairs {
        let (target, (x, y)) = layout.locate(ghost);
        let single = Strip {
            from: on_line(layout.locate(cell).1, vertical),
            to: on_line((x, y), is_vertical(ghost)),
            length: 1,
            reversed: false,
            target,
        };
        if !strips.last_mut().is_some_and(|strip| strip.extend(&single)) {
            strips.push(single);
        }
    }
    strips
}
