//! Where the `dense` engine keeps each cell.
//!
//! In an ordinary bitmap a cell's neighbours are other bits of the same word, and it takes shifts to
//! line them up. Here a row is dealt out among several words instead, one cell to each in turn. With
//! three words:
//!
//! ```text
//!           bit 0   bit 1   bit 2   bit 3
//! word 0    x = 0     3       6       9
//! word 1      1       4       7      10
//! word 2      2       5       8      11
//! ```
//!
//! Now a cell's left and right neighbours are the same bit of the words before and after. In the same
//! way, the rows are cut into one *strip* for each lane of a SIMD vector, so the rows above and below
//! are the same lane of the vectors before and after. Only at the rim does anything need a shift.
//!
//! The vectors that hold one word of every row are a *line*. If the cells do not quite fill the last
//! bit or the last strip, they go on round the torus, and the repeats are not counted.

use fearless_simd::prelude::*;

use crate::model::cells::low_bits;

/// How a row of cells is dealt out among words.
#[derive(Clone, Copy)]
pub(super) struct RowLayout {
    /// The cells in a row.
    pub width: usize,
    /// The words in a row, and so the number of lines.
    pub lines: usize,
    /// The bits of each word that are used.
    pub bits: u32,
}

impl RowLayout {
    pub fn new(width: usize) -> Self {
        let lines = width.div_ceil(64);
        Self { width, lines, bits: width.div_ceil(lines) as u32 }
    }

    /// The line and the bit of the cell in column `x`.
    #[inline(always)]
    pub fn place(&self, x: usize) -> (usize, u32) {
        (x % self.lines, (x / self.lines) as u32)
    }

    /// The number of cells from the start of the row that are repeated after its end.
    #[inline(always)]
    pub fn repeats(&self) -> usize {
        self.lines * self.bits as usize - self.width
    }

    /// The bits of a `line` that hold cells, and not repeats or nothing.
    #[inline(always)]
    pub fn mask(&self, line: usize) -> u64 {
        low_bits(u64::from(self.bits) - u64::from(line + self.repeats() >= self.lines))
    }

    /// Deals out `bitmap`, in which each lane has an ordinary row of bits, among the words of `dealt`.
    /// The repeats are included if the grid `wraps`.
    #[inline(always)]
    pub fn deal<S: Simd, V: SimdInt<S, Element = u64>>(
        &self,
        bitmap: &[V],
        dealt: &mut [V],
        wraps: bool,
    ) {
        let (mut word, mut x) = (bitmap[0], 0);
        for _ in 0..self.bits {
            for own in &mut *dealt {
                *own = *own >> 1 | word << 63;
                x += 1;
                word = if x % 64 == 0 { bitmap[x / 64 % self.lines] } else { word >> 1 };
            }
        }
        for own in &mut *dealt {
            *own >>= 64 - self.bits;
        }
        for x in (0..self.repeats()).filter(|_| wraps) {
            let first_bit = dealt[x] & 1;
            dealt[self.lines - self.repeats() + x] |= first_bit << (self.bits - 1);
        }
    }

    /// The reverse of [`Self::deal`], which drops the repeats. It leaves rubbish in `dealt`.
    #[inline(always)]
    pub fn gather<S: Simd, V: SimdInt<S, Element = u64>>(&self, dealt: &mut [V], bitmap: &mut [V]) {
        let (mut word, mut x) = (dealt[0], 0);
        for bit in 0..self.bits as usize {
            for own in dealt.iter_mut().take(self.width - bit * self.lines) {
                word = word >> 1 | *own << 63;
                *own >>= 1;
                x += 1;
                if x % 64 == 0 {
                    bitmap[x / 64 - 1] = word;
                }
            }
        }
        if x % 64 != 0 {
            bitmap[x / 64] = word >> (64 - x as u32 % 64);
        }
    }
}

/// How the rows of a band are dealt out among the lanes of a line.
#[derive(Clone, Copy)]
pub(super) struct LineLayout {
    /// The words in a vector.
    pub lanes: usize,
    /// The rows in a strip, and so the vectors of cells in a line.
    pub strip: usize,
}

impl LineLayout {
    /// The layout for at least this number of `rows`, with strips that are a whole number of `batch`es.
    pub fn new(rows: usize, lanes: usize, batch: usize) -> Self {
        Self { lanes, strip: rows.div_ceil(lanes).next_multiple_of(batch) }
    }

    /// The rows that there is room for.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.lanes * self.strip
    }

    /// The words in a line. Its first vector has the row above each strip, and its last the row below.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.lanes * (self.strip + 2)
    }

    /// The index in a line of the word for a `row`.
    #[inline(always)]
    pub fn place(&self, row: usize) -> usize {
        (1 + row % self.strip) * self.lanes + row / self.strip
    }
}
