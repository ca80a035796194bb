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
//! Only differences count, so sums may start from whatever their table held, and may overflow. They
//! are kept in the narrowest lanes that can count a whole neighbourhood.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u16x32, u32x16};

use super::window::Window;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::low_bits;
use crate::model::rule::Larger;

/// The entries beyond each end of a row, from which a diagonal may start.
const GUARD: usize = 32;

/// A sum that wraps.
trait Lane: Pod {
    fn of(number: u64) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn of(number: u64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}

lanes!(u8, u16, u32);

/// An entry of a table, from the cell whose neighbours are counted.
#[derive(Clone, Copy)]
struct Entry {
    table: usize,
    dx: isize,
    /// From the neighbourhood's bottom row.
    rows_up: usize,
}

#[derive(Clone)]
pub(super) struct Sums {
    range: usize,
    counts: [Vec<(u64, u64)>; 2],
    /// For each segment, the entry to add and the entry to take away.
    segments: Vec<[Entry; 2]>,
    /// The slopes -1, 0 and 1, as far as any segment has them.
    slopes: Vec<isize>,
    /// The entries to each side of a patch, and in a whole row.
    lead: usize,
    stride: usize,
    lane_bytes: usize,
    /// Lanes, whatever their width. For each slope, they are a ring of its table's last rows.
    tables: Vec<u32>,
    /// Lanes too: for each byte, the ones in it up to each bit, and then eight times all of them.
    ones: Vec<u32>,
}

impl Sums {
    pub fn new(larger: &Larger, side: usize, limits: &Limits) -> Result<Self> {
        let mut slopes = Vec::new();
        let mut segments = Vec::new();
        for (top, bottom, slope) in straight_parts(larger) {
            let mut entry = |slope: i64, dx: i64, dy: i64| {
                slopes.extend(Some(slope as isize).filter(|slope| !slopes.contains(slope)));
                let table = slopes.iter().position(|&known| known == slope as isize).unwrap_or(0);
                Entry { table, dx: dx as isize, rows_up: (larger.range - dy) as usize }
            };
            let (last, before) = (larger.half_width(bottom), larger.half_width(top) - slope);
            segments.push([entry(slope, last, bottom), entry(slope, before, top - 1)]);
            segments.push([entry(-slope, -before - 1, top - 1), entry(-slope, -last - 1, bottom)]);
        }
        let range = larger.range as usize;
        let lead = (range + 2).next_multiple_of(8);
        let stride = side + 2 * (lead + GUARD);
        let lane_bytes = (larger.size().ilog2() as usize / 8 + 1).next_power_of_two();
        let bytes = slopes.len() * (2 * range + 2) * stride * lane_bytes;
        limits.check_copies("the running sums", bytes as u128, 4)?;
        let ones = match lane_bytes {
            1 => table_of_ones::<u8>(),
            2 => table_of_ones::<u16>(),
            _ => table_of_ones::<u32>(),
        };
        let (counts, tables) = (larger.counts.clone(), vec![0; bytes / 4]);
        Ok(Self { range, counts, segments, slopes, lead, stride, lane_bytes, tables, ones })
    }

    pub fn bytes(&self) -> u128 {
        size_of_val(&self.tables[..]) as u128
    }

    /// Fills in the verdicts, and tells the work for each 64 words.
    pub fn judge(&mut self, simd: Level, window: &Window, verdicts: &mut [u64]) -> u64 {
        match self.lane_bytes {
            1 => dispatch!(simd, simd => self.sweep::<_, u8x64<_>, 1>(simd, window, verdicts)),
            2 => dispatch!(simd, simd => self.sweep::<_, u16x32<_>, 2>(simd, window, verdicts)),
            _ => dispatch!(simd, simd => self.sweep::<_, u32x16<_>, 4>(simd, window, verdicts)),
        }
        let passes = self.segments.len() + self.counts.iter().map(Vec::len).sum::<usize>();
        (10 + passes * self.lane_bytes) as u64
    }

    /// `N` vectors have a lane for each cell of a word.
    #[inline(always)]
    fn sweep<S: Simd, V: SimdInt<S, Element: Lane>, const N: usize>(
        &mut self,
        simd: S,
        window: &Window,
        verdicts: &mut [u64],
    ) {
        let mut starts = vec![[0; 2]; self.segments.len()];
        for (y, newest) in (0..window.height()).zip((0..2 * self.range + 2).cycle()) {
            self.add_row::<V::Element>(window, y, newest);
            let Some(row) = y.checked_sub(2 * self.range) else { continue };
            for (starts, &[plus, minus]) in starts.iter_mut().zip(&self.segments) {
                *starts = [self.index(plus, newest), self.index(minus, newest)];
            }
            let tables: &[V::Element] = cast_slice(&self.tables);
            for column in 0..window.columns {
                let mut counts = [V::splat(simd, Lane::of(0)); N];
                for [plus, minus] in &starts {
                    let plus = &tables[plus + 64 * column..][..64];
                    let minus = &tables[minus + 64 * column..][..64];
                    for (at, count) in counts.iter_mut().enumerate() {
                        *count += V::from_slice(simd, &plus[at * V::LEN..][..V::LEN])
                            - V::from_slice(simd, &minus[at * V::LEN..][..V::LEN]);
                    }
                }
                let alive = window.word(window.margin + column, y - self.range);
                let (born, surviving) =
                    (within(simd, counts, &self.counts[0]), within(simd, counts, &self.counts[1]));
                verdicts[column * window.rows + row] = born & !alive | surviving & alive;
            }
        }
    }

    /// Where an entry is for the first cell of a row of the patch, if the last row to be added has
    /// the place `newest` in its ring.
    #[inline(always)]
    fn index(&self, Entry { table, dx, rows_up }: Entry, newest: usize) -> usize {
        let ring = 2 * self.range + 2;
        let row = if rows_up > newest { newest + ring - rows_up } else { newest - rows_up };
        ((table * ring + row) * self.stride + GUARD + self.lead).wrapping_add_signed(dx)
    }

    /// Sums row `y` of the window from the left, onto the row above it in each table.
    #[inline(always)]
    fn add_row<L: Lane>(&mut self, window: &Window, y: usize, newest: usize) {
        let (first, width) = (64 * window.margin - self.lead, 64 * window.columns + 2 * self.lead);
        for (table, &slope) in self.slopes.iter().enumerate() {
            let own = self.index(Entry { table, dx: 0, rows_up: 0 }, newest) - self.lead;
            let above = self.index(Entry { table, dx: -slope, rows_up: 1 }, newest) - self.lead;
            let tables: &mut [L] = cast_slice_mut(&mut self.tables);
            let Ok([own, above]) =
                tables.get_disjoint_mut([own..own + width, above..above + width])
            else {
                continue;
            };
            let ones = &cast_slice::<_, L>(&self.ones).as_chunks::<16>().0[..256];
            let mut eights = own.as_chunks_mut::<8>().0.iter_mut().zip(above.as_chunks::<8>().0);
            let mut so_far = [L::of(0); 8];
            for column in first / 64..(first + width).div_ceil(64) {
                let skipped = first.saturating_sub(64 * column);
                let mut word = window.word(column, y) >> skipped;
                for (own, above) in eights.by_ref().take(8 - skipped / 8) {
                    let (ones, above) = (ones[word as u8 as usize], *above);
                    *own = std::array::from_fn(|at| above[at].plus(so_far[at]).plus(ones[at]));
                    so_far = std::array::from_fn(|at| so_far[at].plus(ones[8 + at]));
                    word >>= 8;
                }
            }
        }
    }
}

fn table_of_ones<L: Lane>() -> Vec<u32> {
    let up_to = |byte: u64, bit: u64| L::of((byte & low_bits(bit.min(7) + 1)).count_ones().into());
    let lanes = (0..256).flat_map(|byte| (0..16).map(move |bit| up_to(byte, bit)));
    let mut table = vec![0; 256 * 16];
    cast_slice_mut(&mut table).iter_mut().zip(lanes).for_each(|(entry, lane)| *entry = lane);
    table
}

/// A bit for each count that is in one of the intervals.
#[inline(always)]
fn within<S: Simd, V: SimdInt<S, Element: Lane>, const N: usize>(
    simd: S,
    counts: [V; N],
    intervals: &[(u64, u64)],
) -> u64 {
    let mut bits = 0;
    for &(low, high) in intervals {
        let (low, span) = (V::splat(simd, Lane::of(low)), V::splat(simd, Lane::of(high - low)));
        for (at, &count) in counts.iter().enumerate() {
            bits |= (count - low).simd_le(span).to_bitmask() << (V::LEN * at);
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
