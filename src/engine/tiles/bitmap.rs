//! The cells of one tile in one generation.
//!
//! A row's 64 cells are dealt to four *planes*, as cards are to four players:
//!
//! ```text
//! column    0 1 2 3 4 5 6 7 8 ... 63
//! plane     0 1 2 3 0 1 2 3 0 ...  3
//! its bit   0 0 0 0 1 1 1 1 2 ... 15
//! ```
//!
//! Each plane has a `u16` for each row, from the top. So a cell's neighbour to the side is the same
//! bit in the next plane, and the one below is the same bit in the next `u16`.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

pub(super) const SIDE: usize = 64;
pub(super) const PLANES: usize = 4;

/// A choice among a tile's rows: bit `y` for row `y`.
pub(super) type Rows = u64;

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Bitmap {
    pub planes: [[u16; SIDE]; PLANES],
    /// The live cells of each row, ghosts aside, when it was last counted.
    pub populations: [u16; SIDE],
}

/// A row or a column of a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RowOrColumn {
    Row(usize),
    Column(usize),
}

impl Bitmap {
    pub const BLANK: Self = Self { planes: [[0; SIDE]; PLANES], populations: [0; SIDE] };

    /// Bit `x` is column `x`.
    #[inline(always)]
    pub fn row(&self, y: usize) -> u64 {
        gathered(|plane| self.planes[plane][y])
    }

    /// Every row, within `mask`.
    #[inline(always)]
    pub fn rows(&self, mask: &Self) -> [u64; SIDE] {
        let mut rows = [0; SIDE];
        for (y, row) in rows.iter_mut().enumerate() {
            *row = gathered(|plane| self.planes[plane][y] & mask.planes[plane][y]);
        }
        rows
    }

    /// Inverts the cells of a row that are set in `bits`.
    #[inline(always)]
    pub fn toggle_row(&mut self, y: usize, bits: u64) {
        let hands = DEALING.into_iter().fold(bits, swap_bits);
        (0..PLANES).for_each(|plane| self.planes[plane][y] ^= (hands >> (16 * plane)) as u16);
    }

    /// The same for up to eight rows from `top` down, which are dealt side by side.
    #[inline(always)]
    pub fn toggle_rows(&mut self, top: usize, rows: impl ExactSizeIterator<Item = u64>) {
        let (mut hands, count) = ([0; 8], rows.len());
        hands.iter_mut().zip(rows).for_each(|(hand, bits)| *hand = bits);
        hands.iter_mut().for_each(|hand| *hand = DEALING.into_iter().fold(*hand, swap_bits));
        for (number, plane) in self.planes.iter_mut().enumerate() {
            let dealt = hands.map(|hand| (hand >> (16 * number)) as u16);
            match plane[top..].first_chunk_mut::<8>() {
                Some(eight) => *eight = std::array::from_fn(|y| eight[y] ^ dealt[y]),
                None => (0..count).for_each(|y| plane[top + y] ^= dealt[y]),
            }
        }
    }

    /// The cells of a line, from the left or the top.
    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, line: RowOrColumn) -> u64 {
        let x = match line {
            RowOrColumn::Row(y) => return self.row(y),
            RowOrColumn::Column(x) => x,
        };
        let mut bits = 0;
        for top in [0, 16, 32, 48] {
            let rows = u16x16::from_slice(simd, &self.planes[x % PLANES][top..top + 16]);
            bits |= highest_bits(rows << (15 - x / PLANES) as u32) << top;
        }
        bits
    }

    /// Inverts the cells of a line that are set in `bits`.
    #[inline(always)]
    pub fn toggle<S: Simd>(&mut self, simd: S, line: RowOrColumn, bits: u64) {
        let x = match line {
            RowOrColumn::Row(y) => return self.toggle_row(y, bits),
            RowOrColumn::Column(x) => x,
        };
        for top in [0, 16, 32, 48] {
            let rows = &mut self.planes[x % PLANES][top..top + 16];
            let chosen = fearless_simd::mask16x16::from_bitmask(simd, bits >> top);
            let flips = chosen.to_vector().cast_unsigned() & 1 << (x / PLANES);
            (u16x16::from_slice(simd, rows) ^ flips).store_slice(rows);
        }
    }

    /// Whether it has neither cells nor ghosts.
    pub fn is_blank(&self) -> bool {
        self.planes == Self::BLANK.planes
    }

    /// The rows with a live cell within `mask`.
    #[inline(always)]
    pub fn inhabited_rows<S: Simd>(&self, simd: S, mask: &Self) -> Rows {
        let mut inhabited = 0;
        for top in [0, 16, 32, 48] {
            let mut any = u16x16::splat(simd, 0);
            for (plane, mask) in self.planes.iter().zip(&mask.planes) {
                any |= u16x16::from_slice(simd, &plane[top..top + 16])
                    & u16x16::from_slice(simd, &mask[top..top + 16]);
            }
            inhabited |= nonzero(any) << top;
        }
        inhabited
    }

    /// The columns with a live cell within `mask`.
    #[inline(always)]
    pub fn inhabited_columns(&self, mask: &Self) -> u64 {
        gathered(|plane| {
            let rows = self.planes[plane].iter().zip(&mask.planes[plane]);
            rows.fold(0, |any, (row, mask)| any | row & mask)
        })
    }

    /// Brings the populations up to date, and tells how much they grew.
    #[inline(always)]
    pub fn recount(&mut self, mask: &Self) -> i64 {
        let mut growth = 0i16;
        for y in 0..SIDE {
            let hands = (0..PLANES).map(|plane| self.planes[plane][y] & mask.planes[plane][y]);
            let population = hands.map(|hand| hand.count_ones() as u16).sum::<u16>();
            growth += population as i16 - self.populations[y] as i16;
            self.populations[y] = population;
        }
        growth.into()
    }
}

/// Four exchanges of bits that turn a row into its four hands, side by side: the bits of a mask
/// change places with those so far above them. Undone in reverse, they gather the hands again.
const DEALING: [(u64, u32); 4] = [
    (0x0a0a_0a0a_0a0a_0a0a, 3),
    (0x00cc_00cc_00cc_00cc, 6),
    (0x0000_f0f0_0000_f0f0, 12),
    (0x0000_0000_ff00_ff00, 24),
];

/// The row that has these hands.
#[inline(always)]
fn gathered(hand: impl Fn(usize) -> u16) -> u64 {
    let hands = (0..PLANES).fold(0, |hands, plane| hands | u64::from(hand(plane)) << (16 * plane));
    DEALING.into_iter().rev().fold(hands, swap_bits)
}

#[inline(always)]
fn swap_bits(word: u64, (mask, distance): (u64, u32)) -> u64 {
    let unequal = (word ^ word >> distance) & mask;
    word ^ unequal ^ unequal << distance
}

/// The highest bit of each lane. Under AVX2, 32 lanes would take an instruction that is very slow
/// on early Zen processors.
#[inline(always)]
pub(super) fn highest_bits<S: Simd, V: SimdInt<S, Element = u16>>(lanes: V) -> u64 {
    lanes.cast_signed().simd_lt(0).to_bitmask()
}

/// A bit for each lane that is not 0.
#[inline(always)]
pub(super) fn nonzero<S: Simd, V: SimdInt<S, Element = u16>>(lanes: V) -> u64 {
    lanes.simd_eq(0).to_bitmask() ^ (u64::MAX >> (64 - V::LEN))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_dealt_to_the_planes_in_turn() {
        for x in 0..SIDE {
            let mut bitmap = Bitmap::BLANK;
            bitmap.toggle_row(7, 1 << x);
            assert_eq!((bitmap.planes[x % PLANES][7], bitmap.row(7)), (1 << (x / PLANES), 1 << x));
        }
    }
}
