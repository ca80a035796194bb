//! The cells of one tile in one generation.

pub(super) const WIDTH: usize = 64;
pub(super) const HEIGHT: usize = 4 * VECTORS;
pub(super) const VECTORS: usize = 16;

/// Bit `x` of a word is column `x`. Row `y` is lane `y / VECTORS` of vector `y % VECTORS`, so the
/// rows above and below it are in the same lane of the vectors before and after.
#[derive(Clone, Default)]
#[repr(C, align(32))]
pub(super) struct Bitmap {
    pub vectors: [[u64; 4]; VECTORS],
    /// The live cells, ghosts aside.
    pub population: u32,
}

/// A row or a column of a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RowOrColumn {
    Row(usize),
    Column(usize),
}

impl Bitmap {
    pub fn row(&self, y: usize) -> u64 {
        self.vectors[y % VECTORS][y / VECTORS]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.vectors[y % VECTORS][y / VECTORS]
    }

    pub fn is_blank(&self) -> bool {
        self.population == 0 && self.vectors == [[0; 4]; VECTORS]
    }

    /// The cells of a line, from the left or the top.
    #[inline(always)]
    pub fn line(&self, line: RowOrColumn) -> u64 {
        let x = match line {
            RowOrColumn::Row(y) => return self.row(y),
            RowOrColumn::Column(x) => x,
        };
        let mut lanes = [0; 4];
        for (at, vector) in self.vectors.iter().enumerate() {
            for (lane, word) in lanes.iter_mut().zip(vector) {
                *lane |= (word >> x & 1) << at;
            }
        }
        (0..4).fold(0, |bits, lane| bits | lanes[lane] << (lane * VECTORS))
    }

    /// Inverts the cells of a line that are set in `bits`.
    #[inline(always)]
    pub fn toggle(&mut self, line: RowOrColumn, bits: u64) {
        let x = match line {
            RowOrColumn::Row(y) => return *self.row_mut(y) ^= bits,
            RowOrColumn::Column(x) => x,
        };
        let lanes: [u64; 4] = std::array::from_fn(|lane| bits >> (lane * VECTORS));
        for (at, vector) in self.vectors.iter_mut().enumerate() {
            for (word, lane) in vector.iter_mut().zip(lanes) {
                *word ^= (lane >> at & 1) << x;
            }
        }
    }
}

/// A choice among a tile and its eight neighbours: bit `n` for place `n` in reading order.
pub(super) type Around = u16;

pub(super) const ITSELF: Around = 0o020;
pub(super) const CORNERS: Around = 0o505;

/// The tiles that can see some cells, given those cells' top row, their bottom row, and all of
/// their rows laid over each other.
#[inline(always)]
pub(super) fn touched_by(top: u64, all: u64, bottom: u64) -> Around {
    let across = |row: u64| (row & 1 | u64::from(row != 0) << 1 | row >> 63 << 2) as Around;
    across(top) | across(all) << 3 | across(bottom) << 6
}

/// The tiles that can see the cells `bits` of row `y`.
pub(super) fn touched_by_row(y: usize, bits: u64) -> Around {
    touched_by(if y == 0 { bits } else { 0 }, bits, if y == HEIGHT - 1 { bits } else { 0 })
}
