//! Finds the cells of a window that would live under Larger than Life, from running sums.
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
//! segments and a diamond four, whatever the range. A circle's grow with its range. Any
//! other neighbourhood has an edge wherever a weight differs from the next one to its right, and
//! such an edge's sums are multiplied by that difference.
//!
//! Only differences count, so sums may start from whatever their table held, and may overflow. They
//! are kept in the narrowest lanes that can count a whole neighbourhood.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u16x8, u16x16, u32x8};

use super::edges::{Edge, straight_edges};
use crate::engine::planes::Window;
use crate::model::cells::low_bits;
use crate::model::geometry::Step;
use crate::model::rule::Larger;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// Each row of a table has this many spare entries at each end, from which a diagonal may start.
const GUARD: usize = 32;

/// An unsigned integer in which sums are kept. It wraps round when it overflows.
trait Lane: Pod + TryFrom<u64> {
    /// The lowest bits of a number.
    #[inline(always)]
    fn of(number: i64) -> Self {
        (number as u64 & low_bits(8 * size_of::<Self>() as u64))
            .try_into()
            .unwrap_or(Self::zeroed())
    }
}

impl<L: Pod + TryFrom<u64>> Lane for L {}

/// Where an entry of a table of sums is, as seen from the cell whose neighbours are counted.
#[derive(Clone, Copy)]
struct Entry {
    table: usize,
    dx: isize,
    /// How many rows above the neighbourhood's bottom row it is.
    rows_up: usize,
}

/// The tables of running sums for one rule, and which of their entries make up a count.
#[derive(Clone)]
pub(super) struct Sums {
    range: usize,
    /// The intervals of counts that give a birth, and those that give a survival.
    counts: [Vec<(i64, i64)>; 2],
    /// For each segment, the entry to add and the entry to take away.
    segments: Vec<[Entry; 2]>,
    /// What the last of the segments are multiplied by. The others count once.
    factors: Vec<i64>,
    /// The slope of each table, in columns a row: those of -1, 0 and 1 that some segment has.
    slopes: Vec<isize>,
    /// The entries that a row has to each side of the patch, to cover the range.
    lead: usize,
    /// The entries in a whole row of a table.
    stride: usize,
    /// The size of one sum: 1, 2 or 4.
    lane_bytes: usize,
    /// The sums, which are cast to their real size when they are used. Each table keeps only its
    /// last rows, in a ring.
    tables: Vec<u32>,
    /// The [`table_of_ones`], which is cast in the same way.
    ones: Vec<u32>,
    /// The limits whose cancellation cuts a sweep short. With a range of 1 none does, since such a
    /// generation may [have to complete](crate::engine::World::can_cancel_generation).
    limits: Limits,
}

impl Sums {
    /// `side` is that of the engine's tiles. The neighbourhood `is_upside_down` for half of the cells
    /// of a triangular rule.
    pub fn new(
        larger: &Larger,
        is_upside_down: bool,
        side: usize,
        limits: &Limits,
    ) -> Result<Self> {
        let shape = &larger.shape;
        let weight = |(dx, dy): Step| shape.weight((dx, if is_upside_down { -dy } else { dy }));
        let mut edges = straight_edges(shape.range(), weight);
        edges.sort_by_key(|edge| edge.drop.abs());
        let (mut slopes, mut segments) = (Vec::new(), Vec::new());
        for &Edge { top: (left, top), slope, length, drop } in &edges {
            slopes.extend(Some(slope as isize).filter(|slope| !slopes.contains(slope)));
            let table = slopes.iter().position(|&known| known == slope as isize).unwrap_or(0);
            let [last, before] = [length - 1, -1].map(|down| {
                let rows_up = (shape.range() - top - down) as usize;
                Entry { table, dx: (left + slope * down) as isize, rows_up }
            });
            segments.push(if drop > 0 { [last, before] } else { [before, last] });
        }
        let factors =
            edges.iter().map(|edge| edge.drop.abs()).filter(|&factor| factor > 1).collect();
        let range = shape.range() as usize;
        let lead = (range + 2).next_multiple_of(16);
        let stride = side + 2 * (lead + GUARD);
        let spread = (shape.totals.1 - shape.totals.0).max(1);
        let lane_bytes = (spread.ilog2() as usize / 8 + 1).next_power_of_two();
        let bytes = slopes.len() * (2 * range + 2) * stride * lane_bytes;
        limits.check_copies("the running sums", bytes as u128, 4)?;
        let ones = match lane_bytes {
            1 => table_of_ones::<u8>(16),
            2 => table_of_ones::<u16>(8),
            _ => table_of_ones::<u32>(8),
        };
        let (counts, tables) = (larger.counts.clone(), vec![0; bytes / 4]);
        Ok(Self {
            range,
            counts,
            segments,
            factors,
            slopes,
            lead,
            stride,
            lane_bytes,
            tables,
            ones,
            limits: if range > 1 { limits.clone() } else { limits.without_cancel() },
        })
    }

    pub fn bytes(&self) -> u128 {
        size_of_val(&self.tables[..]) as u128
    }

    /// Sets a bit of `living` for each cell of the window's patch that would live. It returns the
    /// work that each 64 words take.
    ///
    /// One patch can take minutes. So after a cancellation it stops part way, and the caller must
    /// discard `living`.
    pub fn find_living(&mut self, simd: Level, window: &Window, living: &mut [u64]) -> u64 {
        match self.lane_bytes {
            1 => {
                dispatch!(simd, simd => self.sweep::<_, u8x16<_>, u8x32<_>, 2>(simd, window, living))
            }
            2 => {
                dispatch!(simd, simd => self.sweep::<_, u16x8<_>, u16x16<_>, 4>(simd, window, living))
            }
            _ => {
                dispatch!(simd, simd => self.sweep::<_, u32x8<_>, u32x8<_>, 8>(simd, window, living))
            }
        }
        let passes = self.segments.len() + self.counts.iter().map(Vec::len).sum::<usize>();
        (10 + passes * self.lane_bytes) as u64 * window.height() as u64 / window.rows as u64
    }

    /// Goes down the window, adding each row to the tables and deciding the row a range above it.
    ///
    /// Rows are summed in `Short` vectors. Counts are in vectors `V`, of which `N` have a lane for
    /// each cell of a word.
    #[inline(always)]
    fn sweep<
        S: Simd,
        Short: SimdInt<S, Element: Lane>,
        V: SimdInt<S, Element: Lane>,
        const N: usize,
    >(
        &mut self,
        simd: S,
        window: &Window,
        living: &mut [u64],
    ) {
        let mut starts = vec![[0; 2]; self.segments.len()];
        let mut words = vec![[0; 8]; window.columns + 2 * window.margin];
        for (y, newest) in (0..window.height()).zip((0..2 * self.range + 2).cycle()) {
            for (column, bytes) in words.iter_mut().enumerate() {
                *bytes = window.word(column, y).to_le_bytes();
            }
            let bytes = words.as_flattened();
            let skipped = 8 * window.margin - self.lead / 8;
            self.add_row::<S, Short>(simd, &bytes[skipped..bytes.len() - skipped], newest);
            let Some(row) = y.checked_sub(2 * self.range) else { continue };
            if self.limits.is_cancelled() {
                return;
            }
            for (starts, &[plus, minus]) in starts.iter_mut().zip(&self.segments) {
                *starts = [self.index(plus, newest), self.index(minus, newest)];
            }
            let tables: &[V::Element] = cast_slice(&self.tables);
            let (plain, weighted) = starts.split_at(starts.len() - self.factors.len());
            for column in 0..window.columns {
                let mut counts = [V::splat(simd, Lane::of(0)); N];
                for starts in plain {
                    for (count, sums) in
                        counts.iter_mut().zip(segment::<S, V, N>(simd, tables, starts, column))
                    {
                        *count += sums;
                    }
                }
                for (starts, &factor) in weighted.iter().zip(&self.factors) {
                    for (count, sums) in
                        counts.iter_mut().zip(segment::<S, V, N>(simd, tables, starts, column))
                    {
                        *count += sums * V::splat(simd, Lane::of(factor));
                    }
                }
                let alive = window.word(window.margin + column, y - self.range);
                let (born, surviving) =
                    (within(simd, counts, &self.counts[0]), within(simd, counts, &self.counts[1]));
                living[column * window.rows + row] = born & !alive | surviving & alive;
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

    /// Sums a row of cells from the left, onto the row above it in each table.
    #[inline(always)]
    fn add_row<S: Simd, V: SimdInt<S, Element: Lane>>(
        &mut self,
        simd: S,
        row: &[u8],
        newest: usize,
    ) {
        let width = 8 * row.len();
        for (table, &slope) in self.slopes.iter().enumerate() {
            let own = self.index(Entry { table, dx: 0, rows_up: 0 }, newest) - self.lead;
            let above = self.index(Entry { table, dx: -slope, rows_up: 1 }, newest) - self.lead;
            let tables: &mut [V::Element] = cast_slice_mut(&mut self.tables);
            let Ok([own, above]) =
                tables.get_disjoint_mut([own..own + width, above..above + width])
            else {
                continue;
            };
            let ones = &cast_slice(&self.ones)[..256 * 2 * V::LEN];
            let vectors = own.chunks_exact_mut(V::LEN).zip(above.chunks_exact(V::LEN));
            let mut so_far = V::splat(simd, Lane::of(0));
            for ((own, above), bytes) in vectors.zip(row.chunks_exact(V::LEN / 8)) {
                let mut sums = V::from_slice(simd, above) + so_far;
                for (at, &byte) in bytes.iter().enumerate() {
                    let ones = &ones[usize::from(byte) * 2 * V::LEN..][..2 * V::LEN];
                    sums += V::from_slice(simd, &ones[V::LEN - 8 * (at + 1)..][..V::LEN]);
                    so_far += V::from_slice(simd, &ones[V::LEN..]);
                }
                sums.store_slice(own);
            }
        }
    }
}

/// What one segment adds to the count of each cell of a word. `starts` are where its two entries
/// are in the `tables` for the first cell of the row, and the word is in this `column`.
#[inline(always)]
fn segment<S: Simd, V: SimdInt<S, Element: Lane>, const N: usize>(
    simd: S,
    tables: &[V::Element],
    starts: &[usize; 2],
    column: usize,
) -> [V; N] {
    let plus = &tables[starts[0] + 64 * column..][..64];
    let minus = &tables[starts[1] + 64 * column..][..64];
    let mut sums = [V::splat(simd, Lane::of(0)); N];
    for (at, sums) in sums.iter_mut().enumerate() {
        *sums = V::from_slice(simd, &plus[at * V::LEN..][..V::LEN])
            - V::from_slice(simd, &minus[at * V::LEN..][..V::LEN]);
    }
    sums
}

/// A table of what each byte of eight cells adds to the running sums of a row.
///
/// A byte's entry is two vectors whose length is `lanes`. The first is zeros, and then in its last eight
/// lanes the byte's live cells up to each bit. The second has all of the byte's live cells in every
/// lane. So a vector that is loaded from part way along has what the byte adds to each of some
/// sums, wherever among them its cells are.
fn table_of_ones<L: Lane>(lanes: u64) -> Vec<u32> {
    let ones =
        |byte: u64, lane: u64| (byte & low_bits((lane + 9).saturating_sub(lanes))).count_ones();
    let entries =
        (0..256).flat_map(|byte| (0..2 * lanes).map(move |lane| L::of(ones(byte, lane).into())));
    let mut table = vec![0; 256 * 16];
    cast_slice_mut(&mut table).iter_mut().zip(entries).for_each(|(entry, lane)| *entry = lane);
    table
}

/// A bit for each count that is in one of the intervals.
#[inline(always)]
fn within<S: Simd, V: SimdInt<S, Element: Lane>, const N: usize>(
    simd: S,
    counts: [V; N],
    intervals: &[(i64, i64)],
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
