//! Which rows of which tiles a generation must visit.

use std::ops::BitOr;

use super::bitmap::Rows;
use crate::model::cells::set_bits;

/// A choice among a tile and its eight neighbours: bit `n` for place `n` in reading order.
pub(super) type Around = u16;

pub(super) const ITSELF: Around = 0o020;

/// The rows of a tile that differ from two generations ago, in its outer columns and in any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Differences {
    pub leftmost: Rows,
    pub anywhere: Rows,
    pub rightmost: Rows,
}

impl Differences {
    /// The cells `bits` of row `y`.
    pub fn in_row(y: usize, bits: u64) -> Self {
        Self {
            leftmost: (bits & 1) << y,
            anywhere: u64::from(bits != 0) << y,
            rightmost: bits >> 63 << y,
        }
    }

    /// The cells `rows` of column `x`.
    pub fn in_column(x: usize, rows: Rows) -> Self {
        let if_at = |edge| if x == edge { rows } else { 0 };
        Self { leftmost: if_at(0), anywhere: rows, rightmost: if_at(63) }
    }

    /// The rows that can see them, in the tile at `place` among the nine.
    #[inline(always)]
    pub fn seen_from(self, place: usize) -> Rows {
        let rows = [self.leftmost, self.anywhere, self.rightmost][place % 3];
        [rows << 63, rows << 1 | rows | rows >> 1, rows >> 63][place / 3]
    }

    /// The tiles that can see them.
    #[inline(always)]
    pub fn touched(self) -> Around {
        let down = |rows: Rows| rows & 1 | u64::from(rows != 0) << 3 | rows >> 63 << 6;
        (down(self.leftmost) | down(self.anywhere) << 1 | down(self.rightmost) << 2) as Around
    }

    #[inline(always)]
    pub fn reach_a_corner(self) -> bool {
        (self.leftmost | self.rightmost) & (1 | 1 << 63) != 0
    }
}

impl BitOr for Differences {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self {
            leftmost: self.leftmost | other.leftmost,
            anywhere: self.anywhere | other.anywhere,
            rightmost: self.rightmost | other.rightmost,
        }
    }
}

pub(super) type Page = [Rows; 64];

#[derive(Clone, Default)]
pub(super) struct Agenda {
    /// For each tile, the rows that can change. There is a page for each word of `awake`.
    pub due: Vec<Page>,
    /// A bit for each tile that has any, so that those asleep are passed over 64 at a time.
    pub awake: Vec<u64>,
}

impl Agenda {
    pub fn make_room_for(&mut self, tiles: usize) {
        self.due.resize(tiles.div_ceil(64), [0; 64]);
        self.awake.resize(tiles.div_ceil(64), 0);
    }

    #[inline(always)]
    pub fn wake(&mut self, index: usize, rows: Rows) {
        self.due[index / 64][index % 64] |= rows;
        self.awake[index / 64] |= u64::from(rows != 0) << (index % 64);
    }

    pub fn rows_due(&self, index: usize) -> Rows {
        self.due[index / 64][index % 64]
    }

    pub fn is_awake(&self, index: usize) -> bool {
        self.awake[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn awake_count(&self) -> usize {
        self.awake.iter().map(|bits| bits.count_ones() as usize).sum()
    }
}

/// The indices of the tiles whose bits are set.
pub(super) fn chosen_tiles(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words
        .iter()
        .enumerate()
        .flat_map(|(word, &bits)| set_bits(bits).map(move |bit| 64 * word + bit))
}
