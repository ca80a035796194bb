//! The verdicts of Larger than Life, from running sums.
//!
//! Let each place hold the live cells of its row from the left up to itself. The cells in a row of
//! a neighbourhood are then one such sum less another, so the whole count is the sums down its
//! right edge, less those just beyond its left:
//!
//! ```text
//! - o o o o +        . . - + . .
//! - o o o o +        . - o o + .        Each + is within the neighbourhood,
//! - o o O o +        - o o O o +        and each - is not.
//! - o o o o +        . - o o + .
//! - o o o o +        . . - + . .
//! ```
//!
//! Those sums are themselves summed downwards, straight and along both diagonals. A straight
//! *segment* of an edge is then one entry less another, however long it is. A square has two
//! segments and a diamond four, whatever the range. A circle's grow with its range.
//!
//! Only differences count, so sums may overflow, and may start from whatever their table held.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};

use super::window::Window;
use crate::engine::World;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::rule::Larger;

/// For each byte, the ones in it up to each bit.
static ONES_UP_TO: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) & ((2 << (at % 8)) - 1)).count_ones();
        at += 1;
    }
    table
};

/// An entry of a table, from the cell whose neighbours are counted.
#[derive(Clone, Copy)]
struct Entry {
    table: usize,
    dx: i64,
    /// From the neighbourhood's bottom row.
    rows_up: usize,
}

#[derive(Clone)]
pub(super) struct Sums {
    /// For each segment, the entry to add and the entry to take away.
    segments: Vec<[Entry; 2]>,
    /// The slopes -1, 0 and 1, as far as any segment has them.
    slopes: Vec<i64>,
    /// For each slope, a ring of the last rows of its table.
    tables: Vec<u32>,
    ring: usize,
    stride: usize,
    /// The entries to each side of a patch.
    lead: usize,
    row: Vec<u32>,
    /// Where the segments' entries are for the first cell of the present row.
    starts: Vec<[usize; 2]>,
}

impl Sums {
    pub fn new(larger: &Larger, side: usize, limits: &Limits) -> Result<Self> {
        let mut slopes = Vec::new();
        let mut segments = Vec::new();
        for (top, bottom, slope) in straight_parts(larger) {
            let ends =
                [(bottom, larger.half_width(bottom)), (top - 1, larger.half_width(top) - slope)];
            let mut entry = |slope: i64, dx: i64, dy: i64| {
                slopes.extend((!slopes.contains(&slope)).then_some(slope));
                let table = slopes.iter().position(|&known| known == slope).unwrap_or(0);
                Entry { table, dx, rows_up: (larger.range - dy) as usize }
            };
            segments.push(ends.map(|(dy, dx)| entry(slope, dx, dy)));
            segments.push([ends[1], ends[0]].map(|(dy, dx)| entry(-slope, -dx - 1, dy)));
        }
        let range = larger.range as usize;
        let lead = (range + 2).next_multiple_of(8);
        let (ring, stride) = (2 * range + 2, side + 2 * lead + 16);
        let entries = slopes.len() * ring * stride;
        limits.check_copies("the running sums", 4 * entries as u128, 4)?;
        let starts = vec![[0; 2]; segments.len()];
        Ok(Self {
            segments,
            slopes,
            tables: vec![0; entries],
            ring,
            stride,
            lead,
            row: Vec::new(),
            starts,
        })
    }

    pub fn bytes(&self) -> u128 {
        size_of_val(&self.tables[..]) as u128
    }

    /// Fills in the verdicts, and tells the work for each 64 words.
    pub fn judge(&mut self, world: &World, window: &Window, verdicts: &mut [u64]) -> u64 {
        let Some(larger) = world.rule.larger() else { return 0 };
        let range = larger.range as usize;
        dispatch!(world.simd, simd => for y in 0..window.height() {
            self.add_row(simd, window, y);
            let Some(row) = y.checked_sub(2 * range) else { continue };
            self.aim(y);
            for column in 0..window.columns {
                let counts = self.counts(simd, 64 * column);
                let alive = window.column(window.margin + column)[y - range];
                let born = within(simd, &counts, &larger.counts[0]) & !alive;
                let surviving = if alive == 0 { 0 } else { within(simd, &counts, &larger.counts[1]) };
                verdicts[column * window.rows + row] = born | surviving & alive;
            }
        });
        20 + 4 * (self.segments.len() + larger.counts.iter().map(Vec::len).sum::<usize>()) as u64
    }

    /// Where a table has the leftmost entry of a row, which is so far up from the window's row `y`.
    #[inline(always)]
    fn start(&self, table: usize, y: usize, rows_up: usize) -> usize {
        (table * self.ring + (y + self.ring - rows_up) % self.ring) * self.stride + 8
    }

    /// Sums a row of the window from the left, and adds that to the row above in each table.
    #[inline(always)]
    fn add_row<S: Simd>(&mut self, simd: S, window: &Window, y: usize) {
        let width = 64 * window.columns + 2 * self.lead;
        self.row.resize(64 * (window.columns + 2 * window.margin), 0);
        let mut so_far = 0;
        for (column, sums) in self.row.chunks_exact_mut(64).enumerate() {
            let word = window.column(column)[y];
            for (sums, byte) in sums.chunks_exact_mut(8).zip(word.to_le_bytes()) {
                let ones = &ONES_UP_TO[usize::from(byte)];
                (u32x8::from_slice(simd, ones) + so_far).store_slice(sums);
                so_far += ones[7];
            }
        }
        let row = &self.row[64 * window.margin - self.lead..][..width];
        for (table, slope) in self.slopes.iter().enumerate() {
            let own = self.start(table, y, 0);
            let above = self.start(table, y, 1).wrapping_add_signed(-*slope as isize);
            let rows = self.tables.get_disjoint_mut([own..own + width, above..above + width]);
            let Ok([own, above]) = rows else { continue };
            for ((own, above), sum) in own.iter_mut().zip(above).zip(row) {
                *own = above.wrapping_add(*sum);
            }
        }
    }

    #[inline(always)]
    fn aim(&mut self, y: usize) {
        for at in 0..self.segments.len() {
            self.starts[at] = self.segments[at].map(|Entry { table, dx, rows_up }| {
                (self.start(table, y, rows_up) + self.lead).wrapping_add_signed(dx as isize)
            });
        }
    }

    /// The counts of 64 cells of the present row, from `x` on.
    #[inline(always)]
    fn counts<S: Simd>(&self, simd: S, x: usize) -> [u32x8<S>; 8] {
        let mut counts = [u32x8::splat(simd, 0); 8];
        for &[plus, minus] in &self.starts {
            let (plus, minus) = (&self.tables[plus + x..][..64], &self.tables[minus + x..][..64]);
            for (at, count) in counts.iter_mut().enumerate() {
                let lanes = 8 * at..8 * at + 8;
                *count += u32x8::from_slice(simd, &plus[lanes.clone()])
                    - u32x8::from_slice(simd, &minus[lanes]);
            }
        }
        counts
    }
}

/// A bit for each count that is in one of the intervals.
#[inline(always)]
fn within<S: Simd>(simd: S, counts: &[u32x8<S>; 8], intervals: &[(u64, u64)]) -> u64 {
    let mut bits = 0;
    for &(low, high) in intervals {
        let (low, span) = (u32x8::splat(simd, low as u32), u32x8::splat(simd, (high - low) as u32));
        for (at, &count) in counts.iter().enumerate() {
            bits |= (count - low).simd_le(span).to_bitmask() << (8 * at);
        }
    }
    bits
}

/// The top row, the bottom row and the slope of each straight part of the right edge.
fn straight_parts(larger: &Larger) -> Vec<(i64, i64, i64)> {
    let slope_after = |dy: i64| larger.half_width(dy + 1) - larger.half_width(dy);
    let mut parts = Vec::new();
    let mut top = -larger.range;
    while top <= larger.range {
        let slope = if top < larger.range { slope_after(top).clamp(-1, 1) } else { 0 };
        let bottom =
            (top..larger.range).find(|&dy| slope_after(dy) != slope).unwrap_or(larger.range);
        parts.push((top, bottom, slope));
        top = bottom + 1;
    }
    parts
}
