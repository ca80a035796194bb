//! Iterates over a set of cells as 64-cell words or as unbroken spans, which are the forms that
//! file writers and engines use.

use super::{BLOCK_HEIGHT, Block, CellSet};
use crate::model::geometry::{Cell, Rect};

/// 64 cells of one row. Bit `n` is the cell `n` right of `start`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub start: Cell,
    pub bits: u64,
}

impl Word {
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        set_bits(self.bits).map(move |bit| self.start.offset(bit as i64, 0))
    }
}

/// An unbroken run of live cells in one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub start: Cell,
    pub length: u64,
}

/// The positions of the ones in `bits`, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// A word whose lowest `count` bits are ones, for a count from 0 to 64.
#[inline(always)]
pub(crate) fn low_bits(count: u64) -> u64 {
    ((1u128 << count) - 1) as u64
}

/// The top-left and bottom-right corners of the box round the ones in at most 64 rows of bits.
pub(crate) fn bounds_of_rows(rows: impl Iterator<Item = u64>) -> Option<[(i64, i64); 2]> {
    let (mut columns, mut filled) = (0, 0u64);
    for (y, row) in rows.enumerate() {
        columns |= row;
        filled |= u64::from(row != 0) << y;
    }
    let last = (columns.checked_ilog2()?.into(), filled.ilog2().into());
    Some([(columns.trailing_zeros().into(), filled.trailing_zeros().into()), last])
}

fn word_of(key: Cell, block: &Block, row: usize) -> Word {
    Word { start: Cell::new(key.x << 6, (key.y << 3) + row as i64), bits: block[row] }
}

/// The rows of the block that has this `key`, from the top.
pub(super) fn words_of(key: Cell, block: &Block) -> impl Iterator<Item = Word> {
    (0..BLOCK_HEIGHT).map(move |row| word_of(key, block, row))
}

impl Rect {
    /// Clears the bits of a word that lie outside the rectangle. Bit 0 is the cell at `x`,`y`.
    pub(crate) fn clip(&self, (x, y): (i128, i128), bits: u64) -> u64 {
        let before = |column: i128| low_bits((column - x).clamp(0, 64) as u64);
        let columns = before(i128::from(self.max.x) + 1) & !before(self.min.x.into());
        if (self.min.y.into()..=self.max.y.into()).contains(&y) { bits & columns } else { 0 }
    }
}

impl CellSet {
    pub(crate) fn from_words(words: impl Iterator<Item = Word>) -> Self {
        let mut set = Self::new();
        words.for_each(|word| set.insert_word(word));
        set
    }

    /// The words that have a live cell, in the hash table's order. No output may depend on that
    /// order.
    pub(crate) fn unordered_words(&self) -> impl Iterator<Item = Word> + '_ {
        self.blocks
            .iter()
            .flat_map(|(&key, block)| words_of(key, block))
            .filter(|word| word.bits != 0)
    }

    /// The cells in the hash table's order. No output may depend on that order.
    pub(crate) fn unordered(&self) -> impl Iterator<Item = Cell> + '_ {
        self.unordered_words().flat_map(Word::cells)
    }

    fn sorted_blocks(&self) -> Vec<(Cell, &Block)> {
        let mut blocks = Vec::from_iter(self.blocks.iter().map(|(&key, block)| (key, block)));
        blocks.sort_unstable_by_key(|&(key, _)| key);
        blocks
    }

    /// Each block's top-left cell and its rows, with the blocks in reading order.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Cell, &[u64])> {
        let blocks = self.sorted_blocks().into_iter();
        blocks.map(|(key, block)| (word_of(key, block, 0).start, &block[..]))
    }

    /// The words with a live cell, in reading order.
    pub(crate) fn words(&self) -> impl Iterator<Item = Word> + '_ {
        let blocks = self.sorted_blocks();
        // Each band of blocks is crossed once for each of its rows.
        let (mut band, mut next, mut row) = (0, 0, 0);
        let all = std::iter::from_fn(move || {
            let &(key, block) = blocks.get(next)?;
            let word = word_of(key, block, row);
            next += 1;
            if blocks.get(next).is_none_or(|(following, _)| following.y != key.y) {
                row = (row + 1) % BLOCK_HEIGHT;
                if row == 0 { band = next } else { next = band }
            }
            Some(word)
        });
        all.filter(|word| word.bits != 0)
    }
}

/// Visits each whole span of live cells in `words`, which are in reading order. A span may go on
/// from the last bit of one word to any bit of the next.
#[inline(always)]
pub(crate) fn try_for_each_span<E>(
    words: impl Iterator<Item = Word>,
    mut visit: impl FnMut(Span) -> Result<(), E>,
) -> Result<(), E> {
    let mut open: Option<Span> = None;
    for Word { start, bits } in words {
        let (firsts, lasts) = (bits & !(bits << 1), bits & !(bits >> 1));
        for (first, last) in set_bits(firsts).zip(set_bits(lasts)) {
            let mut span =
                Span { start: start.offset(first as i64, 0), length: (last - first + 1) as u64 };
            match open.take() {
                Some(open) if open.start.offset(open.length as i64, 0) == span.start => {
                    span = Span { start: open.start, length: open.length + span.length };
                }
                Some(open) => visit(open)?,
                None => {}
            }
            if last == 63 { open = Some(span) } else { visit(span)? }
        }
    }
    open.map_or(Ok(()), visit)
}
