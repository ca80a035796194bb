//! One thread's share of a generation: step each tile that is awake, and wake whoever sees it
//! change.

use std::mem::take;

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u16x32};

use super::agenda::{Differences, ITSELF, Page};
use super::arena::Links;
use super::bitmap::Bitmap;
use super::kernel::{Band, Step};
use super::layout::{Masks, WHOLE};
use crate::engine::circuit::{AnyCircuit, Circuit};
use crate::model::cells::set_bits;

/// Visiting a tile costs about as much as stepping this many rows of it.
pub(super) const ROWS_PER_VISIT: u64 = 32;

/// A range of tiles to write, and every tile to read.
pub(super) struct Share<'a> {
    pub links: &'a [Links],
    pub masks: &'a Masks,
    pub now: &'a [Bitmap],
    pub counts: bool,
    /// The index of the first tile of the range, a multiple of 64.
    pub first: usize,
    /// The tiles of the range that are awake, and their rows that are due.
    pub awake: &'a [u64],
    pub due: &'a mut [Page],
    /// The same for the generation after.
    pub next_awake: &'a mut [u64],
    pub next_due: &'a mut [Page],
    /// Holds the generation before last, and receives the next.
    pub next: &'a mut [Bitmap],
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
    /// The rows that were due, and [`ROWS_PER_VISIT`] for each tile.
    pub rows: u64,
    /// Tiles whose differences reach a neighbour that is absent, or in another share.
    pub spilling: Vec<(u32, Differences)>,
    /// Watched tiles that changed.
    pub reported: Vec<(u32, Differences)>,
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
            let (earlier, later) = self.split_at(words);
            shares.push(earlier);
            self = later;
        }
        shares.push(self);
        shares
    }

    fn split_at(self, words: usize) -> (Self, Self) {
        let tiles = self.next.len().min(64 * words);
        let (awake, later_awake) = self.awake.split_at(words);
        let (due, later_due) = self.due.split_at_mut(words);
        let (next_awake, later_next_awake) = self.next_awake.split_at_mut(words);
        let (next_due, later_next_due) = self.next_due.split_at_mut(words);
        let (next, later_next) = self.next.split_at_mut(tiles);
        let later = Self {
            first: self.first + 64 * words,
            awake: later_awake,
            due: later_due,
            next_awake: later_next_awake,
            next_due: later_next_due,
            next: later_next,
            ..self
        };
        (Self { awake, due, next_awake, next_due, next, ..self }, later)
    }

    /// Sweeps with the widest vectors that there are. Narrower ones than 256 bits work in pairs.
    #[inline(always)]
    pub fn sweep<S: Simd>(self, simd: S, circuit: &mut impl Circuit, findings: &mut Findings) {
        if const { S::u16s::LEN < 32 } {
            self.sweep_with::<S, u16x16<S>>(simd, circuit, findings);
        } else {
            self.sweep_with::<S, u16x32<S>>(simd, circuit, findings);
        }
    }

    #[inline(always)]
    fn sweep_with<S: Simd, V: Band<S>>(
        mut self,
        simd: S,
        circuit: &mut impl Circuit,
        findings: &mut Findings,
    ) {
        let mut rows = 0;
        findings.growth = 0;
        self.next_awake = &mut self.next_awake[..self.next_due.len()];
        for (word, (&bits, page)) in self.awake.iter().zip(take(&mut self.due)).enumerate() {
            if bits == 0 {
                continue;
            }
            // 64 tiles cannot add more than 2^14 cells to a lane.
            let mut growth = V::splat(simd, 0);
            let mut restless = 0;
            for bit in set_bits(bits) {
                let index = self.first + 64 * word + bit;
                let tile = &self.links[index];
                let due = take(&mut page[bit]);
                rows += ROWS_PER_VISIT + u64::from(due.count_ones());
                let step = Step {
                    tiles: self.now,
                    around: &tile.around,
                    mask: (tile.mask != WHOLE).then(|| &self.masks[usize::from(tile.mask)]),
                    target: &mut self.next[64 * word + bit],
                    growth: self.counts.then_some(&mut growth),
                };
                let differences = step.take(simd, circuit, due);
                self.next_due[word][bit] |= differences.seen_from(4);
                restless |= u64::from(differences.anywhere != 0) << bit;
                let mut woke_all = self.wake([1, 3, 5, 7], tile, differences);
                if differences.reach_a_corner() {
                    woke_all &= self.wake([0, 2, 6, 8], tile, differences);
                }
                if tile.watched != 0 || !woke_all {
                    let watched = tile.watched & differences.touched();
                    if watched & !ITSELF != 0 || !woke_all {
                        findings.spilling.push((index as u32, differences));
                    }
                    if watched & ITSELF != 0 {
                        findings.reported.push((index as u32, differences));
                    }
                }
            }
            self.next_awake[word] |= restless;
            let lanes = growth.as_slice().iter().map(|&lane| i32::from(lane as i16));
            findings.growth += i64::from(lanes.sum::<i32>());
        }
        findings.rows = rows;
    }

    /// Wakes the rows that see `differences` in some `places` round a tile, and tells whether they
    /// were all within the share.
    #[inline(always)]
    fn wake<const N: usize>(
        &mut self,
        places: [usize; N],
        tile: &Links,
        differences: Differences,
    ) -> bool {
        let mut missed = 0;
        for place in places {
            let offset = (tile.around[place] as usize).wrapping_sub(self.first);
            let rows = differences.seen_from(place);
            match (self.next_due.get_mut(offset / 64), self.next_awake.get_mut(offset / 64)) {
                (Some(due), Some(awake)) => {
                    due[offset % 64] |= rows;
                    *awake |= u64::from(rows != 0) << (offset % 64);
                }
                _ => missed |= rows,
            }
        }
        missed == 0
    }
}
