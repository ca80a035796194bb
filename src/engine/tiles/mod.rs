//! The sparse stepper: a hash map of bit tiles, of which only those awake are visited.
//!
//! A tile keeps its even and its odd generation, and a step overwrites the generation before last.
//! If nothing in or next to a tile differs from two generations ago, then what it would compute is
//! what it already holds, and it sleeps. So still lifes and blinkers cost nothing. A difference
//! wakes its tile, and the neighbours whose edge it touches.
//!
//! A tile that does not exist is asleep and empty. It is made when it is woken, and freed some time
//! after it is both again.

mod arena;
mod bitmap;
mod kernel;
mod layout;
mod seam;
mod worker_pool;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::circuit::{AnyCircuit, specialise};
use super::{Curve, Stepper, World};
use crate::error::Result;
use crate::model::cells::{CellSet, Word, bounds_of_rows};
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use arena::Arena;
use bitmap::{HEIGHT, ITSELF, touched_by_row};
use kernel::{Findings, Share, Worker};
use layout::Layout;

/// Tile steps in one call of `advance`: about half a millisecond.
const SLICE: usize = 8192;

/// With fewer awake tiles than this for each thread, meeting after each generation costs too much.
const TILES_PER_THREAD: usize = if cfg!(test) { 2 } else { 384 };

pub(crate) struct Tiles {
    world: World,
    arena: Arena,
    /// Which of the two bitmaps and populations is the present.
    parity: usize,
    populations: [u64; 2],
    /// True until the first step. The generation before the first was never computed, so the
    /// second step may not assume that the first state follows from it.
    fresh: bool,
    /// Blank tiles are freed when there are more tiles than this.
    crowd: usize,
    workers: Vec<Worker>,
    pool: Option<ThreadPool>,
}

impl Tiles {
    pub fn new(cells: &CellSet, world: &World) -> Result<Self> {
        let worker =
            Worker { circuit: AnyCircuit::new(&world.rule), findings: Findings::default() };
        let mut tiles = Self {
            world: world.clone(),
            arena: Arena::new(Layout::new(&world.grid)),
            parity: 0,
            populations: [cells.population() as u64, 0],
            fresh: true,
            crowd: 0,
            workers: vec![worker],
            pool: None,
        };
        tiles.load(cells)?;
        Ok(tiles)
    }

    /// Tiles are made in reading order, which keeps neighbours near each other in memory.
    fn load(&mut self, cells: &CellSet) -> Result<()> {
        if self.world.rule.has_b0() {
            self.check_memory(self.arena.layout.keys.area())?;
            for key in self.arena.layout.keys.cells() {
                let index = self.arena.tile(key);
                self.arena.wake(index);
            }
        }
        let mut touched = Vec::new();
        for Word { start, bits } in cells.words() {
            let (key, (x, y)) = self.arena.layout.locate(start);
            let spread = u128::from(bits) << x;
            for (key, bits) in [(key, spread as u64), (key.offset(1, 0), (spread >> 64) as u64)] {
                if bits != 0 {
                    let index = self.arena.tile(key);
                    let bitmap = &mut self.arena.bitmaps[0][index];
                    *bitmap.row_mut(y) |= bits;
                    bitmap.population += bits.count_ones();
                    touched.resize(self.arena.keys.len(), 0);
                    touched[index] |= touched_by_row(y, bits);
                }
            }
            self.check_memory(self.arena.keys.len() as u128)?;
        }
        for (index, touched) in touched.into_iter().enumerate() {
            self.arena.wake_around(index, touched);
            self.arena.refresh_ghosts(index, 0);
            self.check_memory(self.arena.keys.len() as u128)?;
        }
        Ok(())
    }

    fn check_memory(&self, tiles: u128) -> Result<()> {
        self.world
            .limits
            .check_memory("the tiles engine", tiles.saturating_mul(Arena::BYTES_PER_TILE as u128))
    }

    fn awake_count(&self) -> usize {
        self.arena.awake.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// One generation, shared among `threads` workers of the current pool.
    fn step(&mut self, threads: usize) {
        let Arena { layout, links, bitmaps: [even, odd], awake, .. } = &mut self.arena;
        let (now, next) = if self.parity == 0 { (even, odd) } else { (odd, even) };
        let (simd, words) = (self.world.simd, awake.len());
        let sweep = |(Worker { circuit, findings }, share): (&mut Worker, Share<'_>)| {
            findings.woken.resize(words, 0);
            specialise!(simd, circuit, |simd, circuit| kernel::sweep(
                simd, circuit, share, findings
            ));
        };
        let whole = Share { links, masks: &layout.masks, now, first: 0, awake, next };
        match threads {
            1 => sweep((&mut self.workers[0], whole)),
            _ => worker_pool::each(self.workers.iter_mut().zip(whole.divide(threads)), sweep),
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
        if arena.indices.len() > self.crowd && !self.world.rule.has_b0() {
            arena.free_blank_tiles();
            // The next search waits for enough new tiles to pay for it.
            self.crowd = arena.indices.len() + arena.keys.len() / 4 + 16;
        }
    }

    /// Steps for a slice of time, with as many threads as the awake tiles deserve at its start.
    fn run(&mut self, most: u64, threads: usize, mut curve: Curve<'_>) -> u64 {
        let cost = self.awake_count() + self.arena.awake.len() / 8 + 4;
        let slice = if threads == 1 { SLICE } else { 16 * SLICE * threads };
        let generations = most.min((slice / cost).clamp(1, 256) as u64);
        for done in 1..=generations {
            self.step(threads);
            if let Some(curve) = &mut curve {
                curve.push(self.population());
            }
            if self.check_memory(self.arena.keys.len() as u128).is_err() {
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
        self.check_memory(self.arena.keys.len() as u128)?;
        let awake = self.awake_count();
        if awake == 0 && curve.is_none() {
            self.parity ^= (most % 2) as usize;
            return Ok(most);
        }
        let threads = self.world.threads.min(awake / TILES_PER_THREAD);
        if threads > 1 {
            // A machine that refuses more threads still has this one.
            let build = || ThreadPoolBuilder::new().num_threads(self.world.threads).build().ok();
            if let Some(pool) = self.pool.take().or_else(build) {
                if self.workers.len() < threads {
                    self.workers.resize(threads, self.workers[0].clone());
                }
                let done = worker_pool::awake(&pool, threads, || self.run(most, threads, curve));
                self.pool = Some(pool);
                return Ok(done);
            }
        }
        Ok(self.run(most, 1, curve))
    }

    fn population(&self) -> u128 {
        self.populations[self.parity].into()
    }

    fn births(&mut self) -> Result<u128> {
        let rows = self
            .inhabited()
            .flat_map(|it| self.rows(it, self.parity).zip(self.rows(it, self.parity ^ 1)));
        Ok(rows.map(|(now, before)| u128::from((now & !before).count_ones())).sum())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let keys = &self.arena.keys;
        let outline =
            self.inhabited().map(|it| Rect { min: keys[it], max: keys[it] }).reduce(Rect::union);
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
        Ok(CellSet::from_words(self.inhabited().flat_map(|index| self.words(index))).into())
    }

    /// Looks first where the pattern is moving, which nearly always settles it at once.
    fn equals(&self, other: &CellSet) -> bool {
        let mut words =
            self.arena.awake_tiles().chain(self.inhabited()).flat_map(|it| self.words(it));
        words.all(|word| word.bits & !other.bits_at(word.start) == 0)
    }
}
