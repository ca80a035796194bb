//! How the tiles of the `planes` engine cover a grid, and which cells lie round each tile.
//!
//! Tiles start at the grid's top-left corner, so only the last column and the last row can be cut
//! short. A tile's *key* is its column and row among the tiles. A *place* is counted from the
//! corner of some tile and may lie far outside it, where it stands for a cell of another tile.

use std::ops::Range;

use crate::HashMap;
use crate::model::cells::{Word, low_bits};
use crate::model::geometry::{Cell, Rect};
use crate::model::topology::Topology;

/// The rows in a SIMD vector, each of which is one word of 64 cells.
pub(in crate::engine) const LANES: usize = 4;

/// The size and the position of the tiles on one grid.
#[derive(Clone)]
pub(in crate::engine) struct Layout {
    grid: Topology,
    /// The top-left cell of the tile with the key 0,0.
    origin: Cell,
    /// How far a cell sees.
    range: i64,
    /// The width and height of a tile, a power of two.
    pub side: usize,
}

/// The cells of one tile that are stepped together. They start on a whole word and a whole vector,
/// and end on one too, unless the grid ends first.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Patch {
    pub key: Cell,
    pub cells: Rect,
}

/// Some `cells` of the tile `key`, the first of which is seen at `place`.
pub(super) struct Piece {
    pub place: Cell,
    pub key: Cell,
    pub cells: Rect,
}

/// The width or the height of a [`Piece`]: the cells from `first` to `last` along one axis.
#[derive(Clone, Copy)]
struct Stretch {
    place: i64,
    key: i64,
    first: i64,
    last: i64,
}

impl Layout {
    /// Tiles are about eight ranges wide, so that the margin which each must see is about half its
    /// own area.
    ///
    /// A 3x3 rule gets small tiles, which follow scattered activity closely. But if the pattern
    /// `is_crowded` most cells are stepped anyway, and wider tiles spread the cost of visiting
    /// each.
    pub fn new(grid: &Topology, range: i64, is_crowded: bool) -> Self {
        let extent = grid.extent();
        let whole_grid = extent.width().max(extent.height()).max(64);
        let side = (8 * range as u128)
            .clamp(if range == 1 && !is_crowded { 128 } else { 256 }, 2048)
            .min(whole_grid)
            .next_power_of_two();
        Self { grid: grid.clone(), origin: grid.origin(), range, side: side as usize }
    }

    /// The top-left cell of a tile.
    pub fn corner(&self, key: Cell) -> Cell {
        self.origin.offset(key.x * self.side as i64, key.y * self.side as i64)
    }

    /// The key of the tile that holds a cell, and the cell's place in it.
    fn locate(&self, cell: Cell) -> (Cell, Cell) {
        let (x, y) = (cell.x.wrapping_sub(self.origin.x), cell.y.wrapping_sub(self.origin.y));
        let (shift, last) = (self.side.ilog2(), self.side as i64 - 1);
        (Cell::new(x >> shift, y >> shift), Cell::new(x & last, y & last))
    }

    /// Cuts any word into the one or two words of tiles that it overlaps: a key, a place and the
    /// bits.
    pub fn spread(&self, Word { start, bits }: Word) -> impl Iterator<Item = (Cell, Cell, u64)> {
        let skipped = self.locate(start).1.x % 64;
        let spread = u128::from(bits) << skipped;
        let halves = [(-skipped, spread as u64), (64 - skipped, (spread >> 64) as u64)];
        halves.into_iter().filter(|&(_, bits)| bits != 0).map(move |(dx, bits)| {
            let (key, place) = self.locate(start.offset(dx, 0));
            (key, place, bits)
        })
    }

    /// The keys of all the tiles of the grid.
    pub fn keys(&self) -> Rect {
        let Rect { min, max } = self.grid.extent();
        Rect { min: self.locate(min).0, max: self.locate(max).0 }
    }

    /// The cells of a tile that are on the grid.
    pub fn on_grid(&self, key: Cell) -> Rect {
        let (last_key, last) = self.locate(self.grid.extent().max);
        let end = |is_last: bool, last: i64| if is_last { last } else { self.side as i64 - 1 };
        let max = Cell::new(end(key.x == last_key.x, last.x), end(key.y == last_key.y, last.y));
        Rect { min: Cell::default(), max }
    }

    /// Widens a box of cells of one tile to whole words and vectors.
    pub fn patch(&self, key: Cell, Rect { min, max }: Rect) -> Patch {
        let (last, rows) = (self.on_grid(key).max, LANES as i64 - 1);
        let min = Cell::new(min.x & !63, min.y & !rows);
        let max = Cell::new((max.x | 63).min(last.x), (max.y | rows).min(last.y));
        Patch { key, cells: Rect { min, max } }
    }

    /// Puts on the agenda every cell that has some `cells` of a tile within range. Those are the
    /// same as the cells that are within range of `cells`.
    pub fn wake(&self, key: Cell, cells: Rect, agenda: &mut HashMap<Cell, Rect>) {
        self.for_each_piece(key, cells, |Piece { key, cells, .. }| {
            agenda.entry(key).and_modify(|due| *due = due.union(cells)).or_insert(cells);
        });
    }

    /// The width and the height of the grid, each if it is a side of a torus that is shorter than
    /// the range. A cell sees the same cells over and over along such a side.
    #[inline(always)]
    pub fn short_laps(&self) -> [Option<usize>; 2] {
        [self.grid.width(), self.grid.height()].map(|length| {
            let is_short = |&length: &u64| length < self.range as u64 && self.grid.wraps_plainly();
            length.filter(is_short).map(|length| length as usize)
        })
    }

    /// Visits all that is within range of some `cells` of a tile, in pieces that each lie in one
    /// tile. Along a side that has [`Self::short_laps`], only the first lap is visited.
    #[inline(always)]
    pub(super) fn for_each_piece(&self, key: Cell, cells: Rect, mut visit: impl FnMut(Piece)) {
        let places @ Rect { min, max } = cells.padded(self.range);
        let [width, height] = self.short_laps();
        let right = width.map_or(max.x, |width| min.x + width as i64 - 1);
        let bottom = height.map_or(max.y, |height| min.y + height as i64 - 1);
        for down in self.stretches(self.grid.height(), key.y, min.y, bottom) {
            for across in self.stretches(self.grid.width(), key.x, min.x, right) {
                let pair = |part: fn(Stretch) -> i64| Cell::new(part(across), part(down));
                visit(Piece {
                    place: pair(|stretch| stretch.place),
                    key: pair(|stretch| stretch.key),
                    cells: Rect {
                        min: pair(|stretch| stretch.first),
                        max: pair(|stretch| stretch.last),
                    },
                });
            }
        }
        if self.grid.is_twisted() {
            self.ghosts(key, places).for_each(visit);
        }
    }

    /// Cuts the places from `first` to `last` of one axis at the edges of tiles. `length` is the
    /// grid's along that axis. The places go round a plain torus as often as need be, and otherwise
    /// end with the grid.
    #[inline(always)]
    fn stretches(
        &self,
        length: Option<u64>,
        key: i64,
        mut first: i64,
        mut last: i64,
    ) -> impl Iterator<Item = Stretch> {
        let (side, length) = (self.side as i64, length.map(|length| length as i64));
        let start = key * side;
        if let Some(length) = length.filter(|_| !self.grid.wraps_plainly()) {
            (first, last) = (first.max(-start), last.min(length - 1 - start));
        }
        std::iter::from_fn(move || {
            let place = Some(first).filter(|&first| first <= last)?;
            let (mut at, mut count) = (start.wrapping_add(place), last - place + 1);
            if let Some(length) = length {
                at = if (0..length).contains(&at) { at } else { at.rem_euclid(length) };
                count = count.min(length - at);
            }
            let within = at & (side - 1);
            count = count.min(side - within);
            first += count;
            Some(Stretch {
                place,
                key: at >> side.ilog2(),
                first: within,
                last: within + count - 1,
            })
        })
    }

    /// The cells that are seen beyond a twisted or shifted edge, a piece for each. Only rules with
    /// a range of 1 run on such a grid, so only the outermost of the places can be beyond it.
    fn ghosts(&self, key: Cell, Rect { min, max }: Rect) -> impl Iterator<Item = Piece> {
        let (corner, extent) = (self.corner(key), self.grid.extent());
        let is_beyond = move |place: &Cell| !extent.contains(corner.offset(place.x, place.y));
        let (top_right, bottom_left) = (Cell::new(max.x, min.y), Cell::new(min.x, max.y));
        let sides = [(min, top_right), (bottom_left, max), (min, bottom_left), (top_right, max)];
        let beyond = sides.into_iter().filter(move |(min, max)| is_beyond(min) && is_beyond(max));
        let places = beyond.flat_map(|(min, max)| Rect { min, max }.cells()).filter(is_beyond);
        places.filter_map(move |place| {
            let (key, cell) = self.locate(self.grid.cell_at(corner.offset(place.x, place.y))?);
            Some(Piece { place, key, cells: Rect { min: cell, max: cell } })
        })
    }
}

impl Patch {
    /// The width, in words.
    #[inline(always)]
    pub fn columns(&self) -> usize {
        (self.cells.width() as usize).div_ceil(64)
    }

    /// The height, rounded up to whole vectors.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        (self.cells.height() as usize).next_multiple_of(LANES)
    }

    /// The number of words in one plane of the patch.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.columns() * self.rows()
    }

    /// Where a `column` of words is, in a plane of the patch.
    #[inline(always)]
    pub fn words_of(&self, column: usize) -> Range<usize> {
        column * self.rows()..column * self.rows() + self.rows()
    }

    /// Clears the bits that lie past the grid's edge, in some planes of the patch.
    pub(super) fn clear_beyond_grid(&self, planes: &mut [u64]) {
        let (width, height) = (self.cells.width() as u64, self.cells.height() as usize);
        if width.is_multiple_of(64) && height == self.rows() {
            return;
        }
        let lefts = (0..width).step_by(64).cycle();
        for (column, left) in planes.chunks_exact_mut(self.rows()).zip(lefts) {
            column[height..].iter_mut().for_each(|word| *word = 0);
            if width - left < 64 {
                column.iter_mut().for_each(|word| *word &= low_bits(width - left));
            }
        }
    }
}
