//! The hot loop: one generation of the tiles that are awake.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::arena::Links;
use super::bitmap::{Around, Bitmap, CORNERS, ITSELF, VECTORS, touched_by};
use super::layout::{Masks, WHOLE};
use crate::engine::circuit::{AnyCircuit, Circuit, Row, Vector};
use crate::model::cells::set_bits;

/// A share of one generation: a range of tiles to write, and every tile to read.
pub(super) struct Share<'a> {
    pub links: &'a [Links],
    pub masks: &'a Masks,
    pub now: &'a [Bitmap],
    /// The index of the first tile of the range, a multiple of 64.
    pub first: usize,
    /// A bit for each tile of the range. The sweep leaves those of the tiles that changed.
    pub awake: &'a mut [u64],
    /// Holds the generation before last, and receives the next.
    pub next: &'a mut [Bitmap],
}

impl Share<'_> {
    /// Cuts the range into `parts` with about as many awake tiles in each.
    pub fn divide(mut self, parts: usize) -> Vec<Self> {
        let mut remaining: u32 = self.awake.iter().map(|bits| bits.count_ones()).sum();
        let mut shares = Vec::with_capacity(parts);
        for parts_left in (2..=parts as u32).rev() {
            let leave = remaining - remaining / parts_left;
            let mut words = 0;
            while remaining > leave {
                remaining -= self.awake[words].count_ones();
                words += 1;
            }
            let (awake, later_awake) = self.awake.split_at_mut(words);
            let (next, later_next) = self.next.split_at_mut(self.next.len().min(64 * words));
            shares.push(Share { awake, next, ..self });
            self = Share {
                first: self.first + 64 * words,
                awake: later_awake,
                next: later_next,
                ..self
            };
        }
        shares.push(self);
        shares
    }
}

/// One thread's circuit, and what its sweep found.
#[derive(Clone)]
#[repr(align(128))]
pub(super) struct Worker {
    pub circuit: AnyCircuit,
    pub findings: Findings,
}

#[derive(Clone, Default)]
pub(super) struct Findings {
    /// The population of the next generation, less that of the generation it overwrote.
    pub growth: i64,
    /// A bit for each tile of the arena that a neighbour has woken.
    pub woken: Vec<u64>,
    /// Tiles whose change reaches a seam, or a neighbour that does not exist yet.
    pub unsettled: Vec<(u32, Around)>,
}

#[inline(always)]
pub(super) fn sweep<S: Simd>(
    simd: S,
    circuit: &mut impl Circuit,
    share: Share<'_>,
    findings: &mut Findings,
) {
    let Share { links, masks, now, first, awake, next } = share;
    let woken = &mut findings.woken[..];
    let mut growth = 0;
    for (word, bits) in awake.iter_mut().enumerate() {
        let mut restless = 0;
        for offset in set_bits(*bits).map(|bit| 64 * word + bit) {
            let tile = &links[first + offset];
            let target = &mut next[offset];
            let around = tile.around.map(|index| &now[index as usize]);
            growth -= i64::from(target.population);
            let touched = if tile.mask == WHOLE {
                step(simd, circuit, around, None, target)
            } else {
                step(simd, circuit, around, Some(&masks[usize::from(tile.mask)]), target)
            };
            growth += i64::from(target.population);
            let waking = touched & tile.present;
            restless |= u64::from(touched >> 4 & 1) << (offset % 64);
            if waking & !ITSELF != 0 {
                wake([1, 3, 5, 7], tile, waking, woken);
                if waking & CORNERS != 0 {
                    wake([0, 2, 6, 8], tile, waking, woken);
                }
            }
            if touched & tile.watched != 0 {
                findings.unsettled.push(((first + offset) as u32, touched));
            }
        }
        *bits = restless;
    }
    findings.growth = growth;
}

#[inline(always)]
fn wake(places: [usize; 4], tile: &Links, waking: Around, woken: &mut [u64]) {
    for place in places {
        let index = tile.around[place];
        woken[index as usize / 64] |= u64::from(waking >> place & 1) << (index % 64);
    }
}

/// Overwrites `target` within `mask`, and tells which tiles can see a difference.
#[inline(always)]
fn step<S: Simd>(
    simd: S,
    circuit: &mut impl Circuit,
    around: [&Bitmap; 9],
    mask: Option<&Bitmap>,
    target: &mut Bitmap,
) -> Around {
    let zero = Vector::splat(simd, 0);
    let (mut top, mut all, mut bottom) = (zero, zero, zero);
    let mut counts = u8x32::splat(simd, 0);
    circuit.apply::<S, VECTORS>(
        simd,
        #[inline(always)]
        |at| {
            Row::between(
                load(simd, around, 0, at),
                load(simd, around, 1, at),
                load(simd, around, 2, at),
            )
        },
        #[inline(always)]
        |at, mut cells| {
            let old = Vector::load_array(simd, target.vectors[at]);
            let mut difference = old ^ cells;
            if let Some(mask) = mask {
                let mask = Vector::load_array(simd, mask.vectors[at]);
                (cells, difference) = (cells & mask, difference & mask);
            }
            target.vectors[at] = (old ^ difference).to_array();
            counts += cells.to_bytes().count_ones();
            all |= difference;
            bottom = difference;
            if at == 0 {
                top = difference;
            }
        },
    );
    target.population = sum_bytes(counts);
    touched_by(top[0], all[0] | all[1] | all[2] | all[3], bottom[3])
}

/// Vector `at - 1` of the middle tile of a column of three. The one before the first is the last
/// moved down a lane, with a row from the tile above; the one after the last is the reverse.
#[inline(always)]
fn load<S: Simd>(simd: S, around: [&Bitmap; 9], column: usize, at: usize) -> Vector<S> {
    let [above, middle, below] =
        [&around[column].vectors, &around[column + 3].vectors, &around[column + 6].vectors];
    if at == 0 {
        Vector::load_array(simd, above[VECTORS - 1])
            .slide::<3>(Vector::load_array(simd, middle[VECTORS - 1]))
    } else if at > VECTORS {
        Vector::load_array(simd, middle[0]).slide::<1>(Vector::load_array(simd, below[0]))
    } else {
        Vector::load_array(simd, middle[at - 1])
    }
}

#[inline(always)]
fn sum_bytes<S: Simd>(bytes: u8x32<S>) -> u32 {
    bytes.pairwise_widening_add().reduce_sum().into()
}
