//! Seams that whole tiles cannot join: odd sizes, shifts and twists.
//!
//! The ghosts round the grid are kept as real bits, in the spare part of a tile that is cut short
//! or in a tile that is never stepped. When a tile on the rim changes, its edge is copied to the
//! ghosts that show it. The kernel needs to know nothing of surfaces, and only the rim pays.

use fearless_simd::Simd;

use super::agenda::Differences;
use super::bitmap::{Bitmap, RowOrColumn, SIDE};
use super::layout::Layout;
use crate::model::cells::low_bits;
use crate::model::geometry::{Cell, Rect};

/// Cells in a line on a tile's edge, and the ghosts in a line that show them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    from: (RowOrColumn, usize),
    to: (RowOrColumn, usize),
    length: usize,
    reversed: bool,
    /// The tile that holds the ghosts.
    pub target: Cell,
}

impl Strip {
    /// Whether any of these differences can be in the cells that it shows.
    #[inline(always)]
    pub fn may_show(&self, differences: Differences) -> bool {
        match self.from.0 {
            RowOrColumn::Row(y) => differences.anywhere >> y & 1 == 1,
            RowOrColumn::Column(0) => differences.leftmost != 0,
            RowOrColumn::Column(63) => differences.rightmost != 0,
            RowOrColumn::Column(_) => true,
        }
    }

    /// The ghosts' values, in their places on their line.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, source: &Bitmap) -> u64 {
        let bits = source.line(simd, self.from.0) >> self.from.1 & low_bits(self.length as u64);
        (if self.reversed { bits.reverse_bits() >> (64 - self.length) } else { bits }) << self.to.1
    }

    /// Sets the ghosts, and tells which changed, if any.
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

    /// Takes in a strip of one cell, if it comes next on both lines.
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

/// The strips that start in a tile of the grid.
pub(super) fn strips(layout: &Layout, key: Cell) -> Vec<Strip> {
    if layout.joins_whole_tiles || layout.grid.is_plane() {
        return Vec::new();
    }
    let extent = layout.grid.extent();
    let corner = layout.corner(key);
    let last = corner.offset(SIDE as i64 - 1, SIDE as i64 - 1);
    let tile =
        Rect { min: corner, max: Cell::new(last.x.min(extent.max.x), last.y.min(extent.max.y)) };
    let rows = [extent.min.y, extent.max.y]
        .map(|y| (Cell::new(tile.min.x, y), Cell::new(tile.max.x, y), false));
    let columns = [extent.min.x, extent.max.x]
        .map(|x| (Cell::new(x, tile.min.y), Cell::new(x, tile.max.y), true));

    let corner_ghosts: Vec<(Cell, Cell)> = layout.grid.corner_ghosts().collect();
    let mut pairs: Vec<(Cell, Cell, bool)> = Vec::new();
    for (min, max, upright) in rows.into_iter().chain(columns).filter(|edge| tile.contains(edge.0))
    {
        for cell in (Rect { min, max }).cells() {
            let corners = corner_ghosts.iter().filter(|corner| corner.1 == cell);
            let ghosts = layout.grid.ghosts_of(cell).chain(corners.map(|corner| corner.0));
            ghosts.for_each(|ghost| pairs.push((ghost, cell, upright)));
        }
    }
    // A corner cell is on two edges. It joins the line that runs the way its ghost's line does.
    let is_upright = |ghost: Cell| (extent.min.y..=extent.max.y).contains(&ghost.y);
    pairs.sort_by_key(|&(ghost, _, upright)| {
        let place =
            if is_upright(ghost) { (true, ghost.x, ghost.y) } else { (false, ghost.y, ghost.x) };
        (place, upright != is_upright(ghost))
    });
    pairs.dedup_by_key(|&mut (ghost, ..)| ghost);

    let on_line = |(x, y), upright| {
        if upright { (RowOrColumn::Column(x), y) } else { (RowOrColumn::Row(y), x) }
    };
    let mut strips: Vec<Strip> = Vec::new();
    for (ghost, cell, upright) in pairs {
        let (target, (x, y)) = layout.locate(ghost);
        let single = Strip {
            from: on_line(layout.locate(cell).1, upright),
            to: on_line((x, y), is_upright(ghost)),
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
