//! The sparse stepper: a hash map of bit tiles, of which only those awake are visited.
//!
//! **A row is a word.** The plane is cut into tiles of 64x64 cells, a bit for each. Shifting a row
//! by one bit lines every cell up with its neighbour, so a few dozen AND and XOR instructions add
//! up the neighbours of 64 cells at once, and with SIMD those of 256. That is the `kernel`.
//!
//! **Most tiles sleep.** A tile keeps its even and its odd generation, and a step overwrites the
//! generation before last. If nothing in or next to a tile differs from two generations ago, then
//! what it would compute is what it already holds, and it is skipped. So still lifes and blinkers,
//! which are nearly all of any ash, cost nothing.
//!
//! **A difference wakes** its tile, and the neighbours whose edge it touches:
//!
//! ```text
//! +--------+--------+ - - - -+
//! | OO     |      O |        :    The block and the blinker sleep.
//! | OO     |       O|        :    The glider keeps its tile awake, and has reached the edge,
//! |    OOO |     OOO|        :    so the tile to its right is made and woken.
//! +--------+--------+ - - - -+
//!   asleep   awake    to be made
//! ```
//!
//! A tile that does not exist is asleep and empty. It is made when it is woken, and freed some time
//! after it is both again. The `arena` keeps track of that, and `layout` and `seam` fit tiles to a
//! bounded grid.

mod arena;
mod bitmap;
mod kernel;
mod layout;
mod seam;

use std::sync::Arc;

use super::circuit::{AnyCircuit, specialise};
use super::{Changes, Curve, Stepper, World};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::cells::{CellSet, Word, bounds_of_rows};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::workers::{self, LazyPool};
use arena::Arena;
use bitmap::{HEIGHT, ITSELF, touched_by_row};
use kernel::{Findings, Share, Worker};
use layout::Layout;

/// Tile steps in one call of `advance`: about half a millisecond.
const SLICE: usize = 8192;

/// With fewer awake tiles than this for each thread, meeting after each generation costs too much.
const TILES_PER_THREAD: usize = if cfg!(test) { 2 } else { 384 };

/// With that many for two threads a slice is longer, to be worth waking them for. It is so for one
/// thread too, since where a slice ends must not depend on the threads.
const LONG_SLICE: usize = 32 * SLICE;

/// Tiles leave room for their arrays to grow, or for a copy of their cells and the writing of it.
const COPIES: usize = 4;

#[derive(Clone)]
pub(crate) struct Tiles {
    world: Arc<World>,
    arena: Arena,
    /// Which of the two bitmaps and populations is the present.
    parity: usize,
    populations: [u64; 2],
    /// True until the first step. The generation before the first was never computed, so the
    /// second step may not assume that the first state follows from it.
    fresh: bool,
    /// Blank tiles are freed when there are more tiles than this.
    free_above: usize,
    work: u64,
    workers: Vec<Worker>,
    pool: LazyPool,
}

impl Tiles {
    /// `limits` hold while it loads, when another engine may still be in memory.
    pub fn new(cells: &LiveCells, world: &Arc<World>, limits: &Limits) -> Result<Self> {
        let cells = &*cells.flat(&limits.share(2))?;
        let limits = limits.less(cells.bytes());
        let worker = Worker { circuit: world.circuit.clone(), findings: Findings::default() };
        let mut tiles = Self {
            world: world.clone(),
            arena: Arena::new(Layout::new(&world.grid)),
            parity: 0,
            populations: [cells.population() as u64, 0],
            fresh: true,
            free_above: 0,
            work: 0,
            workers: vec![worker],
            pool: LazyPool::default(),
        };
        let most_bytes = world.limits.most_bytes(COPIES);
        tiles.arena.set_limit(most_bytes.min(limits.most_bytes(2)));
        tiles.load(cells)?;
        tiles.arena.set_limit(most_bytes);
        Ok(tiles)
    }

    /// Tiles are made in reading order, which keeps neighbours near each other in memory.
    fn load(&mut self, cells: &CellSet) -> Result<()> {
        self.arena.reserve(cells.block_count() / 8 + 1);
        if self.world.rule.has_b0() {
            for key in self.arena.layout.keys.cells() {
                let index = self.tile(key)?;
                self.arena.wake(index);
            }
        }
        let mut touched = Vec::new();
        for Word { start, bits } in cells.words() {
            let (key, (x, y)) = self.arena.layout.locate(start);
            let spread = u128::from(bits) << x;
            for (key, bits) in [(key, spread as u64), (key.offset(1, 0), (spread >> 64) as u64)] {
                if bits != 0 {
                    let index = self.tile(key)?;
                    let bitmap = &mut self.arena.bitmaps[0][index];
                    *bitmap.row_mut(y) |= bits;
                    bitmap.population += bits.count_ones();
                    touched.resize(self.arena.keys.len(), 0);
                    touched[index] |= touched_by_row(y, bits);
                }
            }
        }
        for (index, touched) in touched.into_iter().enumerate() {
            self.arena.wake_around(index, touched);
            self.arena.refresh_ghosts(index, 0);
        }
        self.check_memory()
    }

    #[inline]
    fn tile(&mut self, key: Cell) -> Result<usize> {
        self.arena.tile(key).ok_or_else(|| self.out_of_memory())
    }

    fn check_memory(&self) -> Result<()> {
        if self.arena.overflowed { Err(self.out_of_memory()) } else { Ok(()) }
    }

    fn out_of_memory(&self) -> Error {
        self.world.limits.out_of_memory("the tiles engine")
    }

    fn awake_count(&self) -> usize {
        self.arena.awake.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// One generation, shared among `threads` workers of the current pool.
    fn step(&mut self, threads: usize) {
        let Arena { layout, links, bitmaps: [even, odd], awake, .. } = &mut self.arena;
        let (now, next) = if self.parity == 0 { (even, odd) } else { (odd, even) };
        let simd = self.world.simd;
        let words = awake.len();
        let sweep = |(Worker { circuit, findings }, share): (&mut Worker, Share<'_>)| {
            findings.woken.resize(words, 0);
            specialise!(simd, circuit, |simd, circuit| kernel::sweep(
                simd, circuit, share, findings
            ));
        };
        let whole = Share { links, masks: &layout.masks, now, first: 0, awake, next };
        match threads {
            1 => sweep((&mut self.workers[0], whole)),
            _ => workers::side_by_side(self.workers.iter_mut().zip(whole.divide(threads)), sweep),
        }
        self.parity ^= 1;
        fearless_simd::dispatch!(simd, _simd => self.settle(threads));
    }

    /// Acts on what the workers found.
    #[inline(always)]
    fn settle(&mut self, threads: usize) {
        let Self { arena, parity, populations, .. } = self;
        for Worker { findings, .. } in &mut self.workers[..threads] {
            populations[*parity] = populations[*parity].wrapping_add_signed(findings.growth);
            for (awake, woken) in arena.awake.iter_mut().zip(&mut findings.woken) {
                *awake |= std::mem::take(woken);
            }
            for (index, touched) in findings.unsettled.drain(..) {
                let index = index as usize;
                arena.wake_around(index, touched & arena.links[index].watched & !ITSELF);
                arena.refresh_ghosts(index, *parity);
            }
        }
        if std::mem::take(&mut self.fresh) {
            let all: Vec<usize> = arena.tiles_on_grid().collect();
            all.into_iter().for_each(|index| arena.wake(index));
        }
        if arena.indices.len() > self.free_above && !self.world.rule.has_b0() {
            arena.free_blank_tiles();
            // The next search waits for enough new tiles to pay for it.
            self.free_above = arena.indices.len() + arena.keys.len() / 4 + 16;
        }
    }

    /// Steps until `generations` are done or memory is full, and tells how far it got.
    fn run(&mut self, generations: u64, threads: usize, mut curve: Curve<'_>) -> u64 {
        for done in 1..=generations {
            self.step(threads);
            if let Some(curve) = &mut curve {
                curve.push(self.population());
            }
            if self.arena.overflowed {
                return done;
            }
        }
        generations
    }

    /// The rows of a tile, without its ghosts.
    fn rows(&self, index: usize, parity: usize) -> impl Iterator<Item = u64> {
        let mask = &self.arena.layout.masks[usize::from(self.arena.links[index].mask)];
        let bitmap = &self.arena.bitmaps[parity][index];
        (0..HEIGHT).map(|y| bitmap.row(y) & mask.row(y))
    }

    fn words(&self, index: usize) -> impl Iterator<Item = Word> {
        let corner = self.arena.layout.corner(self.arena.keys[index]);
        let words = self.rows(index, self.parity).zip(0..).filter(|&(bits, _)| bits != 0);
        words.map(move |(bits, y)| Word { start: corner.offset(0, y), bits })
    }

    fn inhabited(&self) -> impl Iterator<Item = usize> {
        let bitmaps = self.arena.bitmaps[self.parity].iter().enumerate();
        bitmaps.filter(|(_, bitmap)| bitmap.population > 0).map(|(index, _)| index)
    }
}

impl Stepper for Tiles {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.check_memory()?;
        let awake = self.awake_count();
        if awake == 0 && curve.is_none() {
            self.parity ^= (most % 2) as usize;
            self.fresh = false;
            return Ok(most);
        }
        // Each generation also reads a bit for every tile, and has a little to do however few wake.
        let cost = awake + self.arena.awake.len() / 8 + 2;
        let deserved_threads = awake / TILES_PER_THREAD;
        let slice = if deserved_threads > 1 { LONG_SLICE } else { SLICE };
        let generations = most.min((slice / cost).clamp(1, 256) as u64);

        let threads = self.world.limits.threads();
        let done = match (deserved_threads > 1).then(|| self.pool.get(threads)).flatten() {
            Some(pool) => {
                self.workers.resize(threads, self.workers[0].clone());
                let threads = threads.min(deserved_threads);
                pool.keep_awake(threads, || self.run(generations, threads, curve))
            }
            None => self.run(generations, 1, curve),
        };
        self.work += done * cost as u64 * self.world.circuit.cost();
        Ok(done)
    }

    fn population(&self) -> u128 {
        self.populations[self.parity].into()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        let rows = self
            .inhabited()
            .flat_map(|index| self.rows(index, self.parity).zip(self.rows(index, self.parity ^ 1)));
        let births = rows.map(|(now, before)| u128::from((now & !before).count_ones())).sum();
        let before = self.populations[self.parity ^ 1].into();
        Ok((!self.fresh).then(|| Changes::new(births, before, self.population())))
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        let keys = &self.arena.keys;
        let outline = self
            .inhabited()
            .map(|index| Rect { min: keys[index], max: keys[index] })
            .reduce(Rect::union);
        let outermost = |&index: &usize| {
            outline.is_some_and(|outline| {
                outline.clearance(Rect { min: keys[index], max: keys[index] }) == 0
            })
        };
        let boxes = self.inhabited().filter(outermost).filter_map(|index| {
            let corner = self.arena.layout.corner(keys[index]);
            let [min, max] =
                bounds_of_rows(self.rows(index, self.parity))?.map(|(x, y)| corner.offset(x, y));
            Some(Rect { min, max })
        });
        Ok(boxes.reduce(Rect::union))
    }

    fn cells(&self) -> Result<LiveCells> {
        let blocks_of = |index| {
            let rows = self.rows(index, self.parity).enumerate();
            rows.fold(0u8, |blocks, (y, bits)| blocks | u8::from(bits != 0) << (y / 8)).count_ones()
        };
        let mut cells =
            CellSet::with_room_for(self.inhabited().map(blocks_of).sum::<u32>() as usize);
        for index in self.inhabited() {
            let corner = self.arena.layout.corner(self.arena.keys[index]);
            cells.insert_rows(corner, self.rows(index, self.parity));
        }
        Ok(cells.into())
    }

    /// Looks first where the pattern is moving, which nearly always settles it at once.
    fn equals(&self, other: &CellSet) -> bool {
        let mut words =
            self.arena.awake_tiles().chain(self.inhabited()).flat_map(|index| self.words(index));
        words.all(|word| word.bits & !other.bits_at(word.start) == 0)
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn bytes(&self) -> u128 {
        self.arena.bytes()
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
