//! The smallest node: a bitmap of 16x16 cells.

use bytemuck::{Pod, Zeroable};

use super::interner::{Item, mix};

/// Bit `x` of a row is column `x`. Rows are stored in the order 0, 4, 8, 12, 1, 5, 9, 13 and so
/// on, which is the order that HashLife's base case spreads over SIMD lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Leaf(pub [u16; 16]);

/// Where a row is stored, and equally which row is stored in a slot.
const fn slot(row: usize) -> usize {
    row % 4 * 4 + row / 4
}

impl Leaf {
    #[inline]
    pub fn from_rows(mut row: impl FnMut(usize) -> u16) -> Self {
        Self(std::array::from_fn(|at| row(slot(at))))
    }

    #[inline]
    pub fn row(&self, y: usize) -> u16 {
        self.0[slot(y)]
    }

    pub fn rows(&self) -> impl Iterator<Item = u64> {
        (0..16).map(|y| self.row(y).into())
    }

    pub fn add(&mut self, y: usize, bits: u16) {
        self.0[slot(y)] |= bits;
    }

    pub fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// The leaf at `x`,`y` in the square that four leaves make.
    #[inline]
    pub fn window(quadrants: [&Leaf; 4], x: usize, y: usize) -> Self {
        Self::from_rows(|row| {
            let west = (y + row) / 16 * 2;
            let row = (y + row) % 16;
            let whole =
                u32::from(quadrants[west].row(row)) | u32::from(quadrants[west + 1].row(row)) << 16;
            (whole >> x) as u16
        })
    }

    #[inline]
    fn words(&self) -> [u64; 4] {
        bytemuck::cast(self.0)
    }
}

impl Item for Leaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d] = self.words();
        mix(mix(a, b), mix(c, d))
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self == other
    }
}
