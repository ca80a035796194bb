//! The hash set of live coordinates.
//!
//! The plane is cut into *blocks* of 64x8 cells, and the set is a hash map from each block that has
//! a cell to its bitmap. So a dense soup costs little more than a bit for each cell, and two cells
//! that are 2^60 apart cost two entries. A row of 64 cells is called a *word*.

mod canvas;
mod counts;
mod operation;
mod states;
mod vicinity;
mod words;

use std::fmt;

pub(crate) use canvas::Canvas;
pub(crate) use counts::CellCounts;
pub(crate) use operation::Operation;
pub(crate) use states::{Alive, CellStates, MOST_PLANES, plane_has, planes_for};
pub(crate) use vicinity::Vicinity;
pub(crate) use words::{Span, Word, bounds_of_rows, low_bits, set_bits, try_for_each_span};

use words::words_of;

use crate::HashMap;
use crate::model::geometry::{Cell, Rect};
use crate::support::error::Result;
use crate::support::limits::Limits;

const BLOCK_HEIGHT: usize = 8;

/// Bit `x` of element `y` is the cell `x` right of the block's corner and `y` below it.
type Block = [u64; BLOCK_HEIGHT];

/// A set of live cells.
///
/// ```
/// use torlife::{Cell, CellSet};
///
/// let blinker: CellSet = (0..3).map(|x| Cell::new(x, 0)).collect();
/// assert!(blinker.contains(Cell::new(2, 0)));
/// assert_eq!(blinker.population(), 3);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct CellSet {
    /// Keyed by the block's column and row. No block is empty.
    blocks: HashMap<Cell, Block>,
    population: u64,
}

/// The key of the block that holds a cell, and the cell's row in it.
fn locate(cell: Cell) -> (Cell, usize) {
    (Cell::new(cell.x >> 6, cell.y >> 3), (cell.y & 7) as usize)
}

impl CellSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of cells.
    pub fn population(&self) -> u128 {
        self.population.into()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.population == 0
    }

    /// Whether `cell` is alive.
    pub fn contains(&self, cell: Cell) -> bool {
        self.aligned_bits(cell) >> (cell.x & 63) & 1 == 1
    }

    /// Makes `cell` alive, and tells whether it was dead.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let before = self.population;
        self.insert_aligned(cell, 1 << (cell.x & 63));
        self.population > before
    }

    /// Makes `cell` dead, and tells whether it was alive.
    pub fn remove(&mut self, cell: Cell) -> bool {
        let was_alive = self.contains(cell);
        let (key, row) = locate(cell);
        if was_alive && let Some(block) = self.blocks.get_mut(&key) {
            block[row] ^= 1 << (cell.x & 63);
            self.population -= 1;
            if *block == Block::default() {
                self.blocks.remove(&key);
            }
        }
        was_alive
    }

    /// The cells that are inside `window`.
    #[must_use]
    pub fn within(&self, window: Rect) -> Self {
        let (first, _) = locate(window.min);
        let (last, _) = locate(window.max);
        let keys = Rect { min: first, max: last };
        let clipped = |word: Word| Word { bits: window.clip(word.start.wide(), word.bits), ..word };
        if keys.area() > self.blocks.len() as u128 {
            return Self::from_words(self.unordered_words().map(clipped));
        }
        let blocks = keys.cells().filter_map(|key| self.blocks.get_key_value(&key));
        Self::from_words(blocks.flat_map(|(&key, block)| words_of(key, block)).map(clipped))
    }

    /// The cells in reading order: by y, then by x.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        self.words().flat_map(Word::cells)
    }

    /// The smallest rectangle that holds every cell.
    pub fn bounds(&self) -> Option<Rect> {
        self.blocks.iter().fold(None, |bounds: Option<Rect>, (key, block)| {
            let corner = Cell::new(key.x << 6, key.y << 3);
            let whole = Rect { min: corner, max: corner.offset(63, BLOCK_HEIGHT as i64 - 1) };
            if bounds.is_some_and(|bounds| bounds.encloses(whole)) {
                return bounds;
            }
            let [min, max] =
                bounds_of_rows(block.iter().copied())?.map(|(x, y)| corner.offset(x, y));
            Some(bounds.map_or(Rect { min, max }, |bounds| bounds.union(Rect { min, max })))
        })
    }

    /// An empty set that can take the given number of `blocks` before its table grows.
    pub(crate) fn with_room_for(blocks: usize) -> Self {
        Self {
            blocks: HashMap::with_capacity_and_hasher(blocks, Default::default()),
            population: 0,
        }
    }

    /// Adds the live cells of a word that may start in any column.
    pub(crate) fn insert_word(&mut self, Word { start, bits }: Word) {
        let spread = u128::from(bits) << (start.x & 63);
        self.insert_aligned(start, spread as u64);
        self.insert_aligned(start.offset(64, 0), (spread >> 64) as u64);
    }

    /// The union of this set and `other`.
    pub(crate) fn joined(mut self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        self.blocks.reserve(other.blocks.len());
        other.blocks.into_iter().for_each(|(key, block)| self.insert_block(key, block));
        self
    }

    /// Adds rows of 64 cells from `corner` down, a block at a time.
    #[inline]
    pub(crate) fn insert_rows(&mut self, mut corner: Cell, rows: impl Iterator<Item = u64>) {
        let mut rows = rows.peekable();
        while rows.peek().is_some() {
            let (key, first) = locate(corner);
            let (mut left, mut right) = (Block::default(), Block::default());
            for (row, bits) in (first..BLOCK_HEIGHT).zip(&mut rows) {
                let spread = u128::from(bits) << (corner.x & 63);
                (left[row], right[row]) = (spread as u64, (spread >> 64) as u64);
            }
            self.insert_block(key, left);
            self.insert_block(key.offset(1, 0), right);
            corner = corner.offset(0, (BLOCK_HEIGHT - first) as i64);
        }
    }

    /// Adds the cells of `block` to the block that has this `key`.
    fn insert_block(&mut self, key: Cell, block: Block) {
        if block.iter().any(|&bits| bits != 0) {
            let own = self.blocks.entry(key).or_default();
            let added =
                (0..BLOCK_HEIGHT).map(|row| u64::from((block[row] & !own[row]).count_ones()));
            self.population += added.sum::<u64>();
            (0..BLOCK_HEIGHT).for_each(|row| own[row] |= block[row]);
        }
    }

    /// The 64 cells from `start` rightwards, with `start` in bit 0.
    pub(crate) fn bits_at(&self, start: Cell) -> u64 {
        match start.x & 63 {
            0 => self.aligned_bits(start),
            shift => {
                self.aligned_bits(start) >> shift
                    | self.aligned_bits(start.offset(64, 0)) << (64 - shift)
            }
        }
    }

    /// The cells moved `dx` to the right and `dy` down. The caller must know that they stay within
    /// the range of coordinates.
    pub(crate) fn translated(&self, dx: i64, dy: i64) -> Self {
        if dx & 63 == 0 && dy & 7 == 0 {
            let moved = |key: Cell| locate(Cell::new(key.x << 6, key.y << 3).offset(dx, dy)).0;
            return Self {
                blocks: self.blocks.iter().map(|(&key, &block)| (moved(key), block)).collect(),
                ..*self
            };
        }
        let mut moved = Self::with_room_for(self.blocks.len());
        for word in self.unordered_words() {
            moved.insert_word(Word { start: word.start.offset(dx, dy), ..word });
        }
        moved
    }

    /// Checks that a set whose size is `bytes` could later be moved. That takes the set, a copy, and a
    /// table twice the size if the copy straddles more blocks. The methods that place a pattern are
    /// given no limits, so whoever makes a pattern checks this beforehand.
    pub(crate) fn check_room_to_move(bytes: u128, limits: &Limits) -> Result<()> {
        limits.check_copies("the pattern", bytes, 4)
    }

    /// The same shape with the top-left corner of its box at the origin.
    pub(crate) fn at_origin(&self) -> Self {
        let corner = self.bounds().map_or(Cell::default(), |bounds| bounds.min);
        self.translated(corner.x.wrapping_neg(), corner.y.wrapping_neg())
    }

    /// The number of cells that are here but not in `other`.
    pub(crate) fn count_outside(&self, other: &Self) -> u64 {
        let outside = |word: Word| (word.bits & !other.aligned_bits(word.start)).count_ones();
        self.unordered_words().map(|word| u64::from(outside(word))).sum()
    }

    /// The number of places in the blocks that have a cell, which shows how widely the cells are spread.
    pub(crate) fn area_of_blocks(&self) -> u128 {
        (self.blocks.len() * 64 * BLOCK_HEIGHT) as u128
    }

    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The bytes of the table, and of the index that listing it in order takes.
    pub(crate) fn bytes(&self) -> u128 {
        (self.blocks.allocation_size() + self.blocks.len() * size_of::<(Cell, &Block)>()) as u128
    }

    /// The bytes that a set of this many blocks takes at its peak, while its table doubles.
    pub(crate) fn bytes_for(blocks: u128) -> u128 {
        let buckets = (blocks.min(1 << 100) * 8 / 7 + 1).next_power_of_two();
        buckets * (size_of::<(Cell, Block)>() as u128 + 1) * 3 / 2
    }

    /// Returns the aligned word of 64 cells that contains `cell`.
    fn aligned_bits(&self, cell: Cell) -> u64 {
        let (key, row) = locate(cell);
        self.blocks.get(&key).map_or(0, |block| block[row])
    }

    /// Adds `bits` to the aligned word of 64 cells that contains `cell`.
    fn insert_aligned(&mut self, cell: Cell, bits: u64) {
        if bits != 0 {
            let (key, row) = locate(cell);
            let word = &mut self.blocks.entry(key).or_default()[row];
            self.population += u64::from((bits & !*word).count_ones());
            *word |= bits;
        }
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        for cell in cells {
            self.insert(cell);
        }
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::new();
        set.extend(cells);
        set
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|cell| (cell.x, cell.y))).finish()
    }
}
