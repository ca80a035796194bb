//! The `dense` engine, which computes every cell of a finite grid in every generation.
//!
//! The sparse engines keep track of where something can change, so as to skip the rest. While most of
//! a grid is busy there is little to skip, and the bookkeeping takes longer than the rule does. This
//! engine has none. Its [`layout`] puts every neighbour of a cell in the same bit of another vector,
//! so a generation is little more than the rule's circuit, applied down one [`line`](mod@line) of
//! vectors after another. A large grid is cut into [bands](band), each of which goes through several
//! generations while it is in the cache, and which threads can share.
//!
//! It runs a plain torus or a grid with walls, under any 3x3 rule with two states, Generations or
//! History. [`Adaptive`](super::Adaptive) decides when it is worth using.

mod band;
mod counts;
mod layout;
mod line;

use std::sync::Arc;

use super::stepper::work_of_slice;
use super::{Changes, Curve, Stepper, World};
use crate::model::cells::{CellSet, CellStates, Word};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::workers::{self, LazyPool};
use band::{Band, Grid, HALO, Pass};
pub(crate) use counts::DenseCounts;
use layout::RowLayout;

/// The cells of a band that fit well in the second cache of any recent processor.
const CELLS_PER_BAND: usize = 1 << 21;

/// The most generations in one call, so that a curve is passed on in small pieces.
const GENERATIONS_PER_CALL: u64 = 1024;

/// The grid may take the memory limit divided by this number. The rest is room for a copy to compare
/// it with, or for the cells to be listed and written.
const COPIES: usize = 8;

/// A pattern running on the `dense` engine.
#[derive(Clone)]
pub(crate) struct Dense {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    grid: Grid,
    /// The bands, from the top of the grid down.
    bands: Vec<Band>,
    /// The generations for which the bands' halos are still good.
    halo_left: usize,
    pool: LazyPool,
    population: u64,
    alive: u64,
    changes: Option<Changes>,
    /// The work of one generation, in sixteenths of a step.
    cost: u64,
    /// The number of [differences](Self::differences) over two generations at which a sparse engine is
    /// likely to be as fast.
    pub few_differences: u64,
    /// The number of generations computed since this engine was created.
    generations: u64,
}

impl Dense {
    /// The work of one generation of `cells`, in sixteenths of a [step](Stepper::work). `None` if this
    /// engine cannot run them, or if their grid would not fit in the memory that `limits` allow.
    pub fn cost(cells: &CellStates, world: &World, limits: &Limits) -> Option<u64> {
        let (width, height) = world.grid.width().zip(world.grid.height())?;
        let (circuit, states) = world.kernel.as_ref()?.circuit_for(cells)?;
        // A row takes whole words, and there are spare lines and vectors all round.
        let words = u128::from(width.div_ceil(64) + 2) * u128::from(height + 64);
        let bytes = words * (states.planes() * size_of::<u64>()) as u128;
        let fits = limits.check_copies("the grid", bytes, COPIES).is_ok();
        // Filling the spare lines costs about as much as stepping half a line. The tiles spend 7/16 of
        // a step on the bookkeeping for 64 words, which this engine saves.
        let words = || width.div_ceil(64) * height + height / 2 + 32;
        let per_tile = 16 * (circuit.cost() + states.planes() as u64 - 1) - 7;
        (fits && !world.grid.is_twisted() && world.draws.is_none())
            .then(|| (words() * per_tile).div_ceil(64))
    }

    /// Loads `cells`, or returns `None` if they have no [cost](Self::cost). `limits` apply only during
    /// loading, when another engine may still be in memory.
    pub fn new(cells: &CellStates, world: &Arc<World>, limits: &Limits) -> Option<Self> {
        let cost = Self::cost(cells, world, limits)?;
        let (circuit, states) = world.kernel.as_ref()?.circuit_for(cells)?;
        let extent = world.grid.extent();
        let (row, height) = (RowLayout::new(extent.width() as usize), extent.height() as usize);
        let grid =
            Grid { row, height, wraps: world.grid.wraps_plainly(), states, simd: world.simd };
        let count = Self::band_count(&grid, cost, &world.limits);
        let rows = |band: usize| height * band / count..height * (band + 1) / count;
        let mut bands = Vec::from_iter((0..count).map(|band| Band::new(grid, circuit, rows(band))));
        let alive = cells.alive(world.rule.alive());
        let mut bitmap = vec![0; row.lines * height];
        for (plane, cells) in [&alive].into_iter().chain(cells.planes().skip(1)).enumerate() {
            draw(cells, extent.min, row.lines, &mut bitmap);
            bands.iter_mut().for_each(|band| band.load(plane, &bitmap));
        }
        // The tiles match this engine on a soup under Life when one cell in 64 differs. They do so sooner
        // under a costlier circuit, and the engine for more states only later.
        let in_512 = (1 + circuit.cost()) * if states.planes() > 1 { 1 } else { 4 };
        Some(Self {
            world: world.clone(),
            grid,
            bands,
            halo_left: HALO,
            pool: LazyPool::default(),
            population: cells.population() as u64,
            alive: alive.population() as u64,
            changes: None,
            cost,
            few_differences: (row.width * height) as u64 * in_512 / 512,
            generations: 0,
        })
    }

    /// The number of bands: enough for each to fit in the cache and for each thread to have as many,
    /// but not so many that their halos are a large part of them.
    fn band_count(grid: &Grid, cost: u64, limits: &Limits) -> usize {
        let for_cache =
            (grid.row.width * grid.height * grid.states.planes()).div_ceil(CELLS_PER_BAND);
        let for_cache = for_cache.min(grid.height / (32 * HALO)).max(1);
        let threads = match Self::useful_threads(cost, limits) {
            0 | 1 => 1,
            useful => useful.min(limits.threads()),
        };
        for_cache.next_multiple_of(threads).min(grid.height / HALO).max(1)
    }

    /// The threads that a generation of this `cost` has work for. They meet only when they exchange halos.
    fn useful_threads(cost: u64, limits: &Limits) -> usize {
        cost as usize * HALO / 16 / limits.sharing().steps_per_thread
    }

    /// The number of cells that are alive now and dead in `earlier`, a clone of this engine, or the
    /// other way round.
    pub fn differences(&self, earlier: &Self) -> u64 {
        self.bands.iter().zip(&earlier.bands).map(|(now, then)| now.differences(then)).sum()
    }

    /// The first `count` planes of the cells' states. The first plane alone is the live cells.
    fn planes(&self, count: usize) -> Vec<CellSet> {
        let (corner, words) = (self.world.grid.extent().min, self.grid.row.lines);
        let mut planes = vec![CellSet::new(); count];
        planes[0] = CellSet::with_room_for(
            (words * self.grid.height / 8).min(self.population as usize / 4),
        );
        for band in &self.bands {
            let mut occupied = band.bitmap(0);
            let insert = |cells: &mut CellSet, bitmap: &[u64]| {
                for word in 0..words {
                    let top = corner.offset(64 * word as i64, band.own.start as i64);
                    cells.insert_rows(top, bitmap[word..].iter().step_by(words).copied());
                }
            };
            for (plane, cells) in planes.iter_mut().enumerate().skip(1) {
                let bitmap = band.bitmap(plane);
                occupied.iter_mut().zip(&bitmap).for_each(|(any, bits)| *any |= bits);
                insert(cells, &bitmap);
            }
            insert(&mut planes[0], &occupied);
        }
        planes
    }

    /// Computes up to the generations of `whole`, on this number of `threads`, and returns how many.
    fn run(&mut self, whole: Pass, threads: usize, mut curve: Curve<'_>) -> usize {
        if let [band] = &mut self.bands[..] {
            let done = band.run(whole);
            curve.iter_mut().for_each(|curve| {
                curve.extend(band.populations.iter().map(|&count| u128::from(count)))
            });
            return done;
        }
        let mut done = 0;
        while done < whole.generations {
            // A band knows only its own population, so it cannot stop at that of the grid.
            let most = if whole.until == u128::MAX { self.halo_left } else { 1 };
            let generations = most.min(whole.generations - done);
            done += generations;
            let counts_last = done == whole.generations || whole.until != u128::MAX;
            self.run_bands(Pass { generations, counts_last, until: u128::MAX, ..whole }, threads);
            let mut population = None;
            for at in 0..self.bands[0].populations.len() {
                population =
                    Some(self.bands.iter().map(|band| u128::from(band.populations[at])).sum());
                curve.iter_mut().for_each(|curve| curve.extend(population));
            }
            if population == Some(whole.until) {
                break;
            }
        }
        done
    }

    /// Takes each of several bands through `pass`, and exchanges their halos if those are used up.
    fn run_bands(&mut self, pass: Pass, threads: usize) {
        self.halo_left -= pass.generations;
        let (needs_halos, sharing) = (self.halo_left == 0, self.world.limits.sharing());
        let share = self.bands.len().div_ceil(threads);
        workers::side_by_side(self.bands.chunks_mut(share), |bands| {
            sharing.note_thread();
            for band in bands {
                band.run(pass);
                if needs_halos {
                    band.export_edges();
                }
            }
        });
        if !needs_halos {
            return;
        }
        for upper in 0..self.bands.len() {
            let lower = (upper + 1) % self.bands.len();
            let Ok([upper, lower]) = self.bands.get_disjoint_mut([upper, lower]) else { continue };
            std::mem::swap(&mut upper.edges[1], &mut lower.edges[0]);
            if lower.own.start == 0 && !self.grid.wraps {
                (upper.edges[1], lower.edges[0]) = Default::default();
            }
            upper.has_new_halos = true;
        }
        self.halo_left = HALO;
    }
}

/// Overwrites `bitmap`, whose rows have this number of `words`, with `cells`. Its first bit is `corner`.
fn draw(cells: &CellSet, corner: Cell, words: usize, bitmap: &mut [u64]) {
    bitmap.fill(0);
    for Word { start, bits } in cells.unordered_words() {
        let (x, row) = (start.x - corner.x, (start.y - corner.y) as usize * words);
        let spread = u128::from(bits) << (x & 63);
        for (word, bits) in [(x >> 6, spread as u64), ((x >> 6) + 1, (spread >> 64) as u64)] {
            if bits != 0 {
                bitmap[row + word as usize] |= bits;
            }
        }
    }
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for Dense {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_until(u128::MAX, most, curve)
    }

    fn advance_until(&mut self, until: u128, most: u64, curve: Curve<'_>) -> Result<u64> {
        let useful_threads = Self::useful_threads(self.cost, &self.world.limits);
        let slice = (16 * work_of_slice(useful_threads) / self.cost)
            .clamp(HALO as u64, GENERATIONS_PER_CALL);
        let pass = Pass {
            generations: most.min(slice) as usize,
            counts_each: curve.is_some() || until != u128::MAX,
            counts_last: true,
            counts_births: most == 1,
            until,
        };
        let threads = self.pool.threads(useful_threads.min(self.bands.len()), &self.world.limits);
        let done = threads.keep_awake(|| self.run(pass, threads.count, curve)) as u64;
        let total = |count: fn(&Band) -> u64| self.bands.iter().map(count).sum::<u64>();
        let (alive, births) = (total(|band| band.alive), total(|band| band.births));
        self.population = total(|band| band.populations.last().copied().unwrap_or(0));
        self.changes = pass
            .counts_births
            .then(|| Changes::new(births.into(), self.alive.into(), alive.into()));
        (self.alive, self.generations) = (alive, self.generations + done);
        Ok(done)
    }

    fn population(&self) -> u128 {
        self.population.into()
    }

    fn alive(&self) -> u128 {
        self.alive.into()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        Ok(self.changes)
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        let corner = self.world.grid.extent().min;
        let placed = |[columns, rows]: [[usize; 2]; 2]| {
            let [min, max] = [0, 1].map(|end| corner.offset(columns[end] as i64, rows[end] as i64));
            Rect { min, max }
        };
        Ok(self.bands.iter().filter_map(Band::bounds).map(placed).reduce(Rect::union))
    }

    fn cells(&self) -> Result<LiveCells> {
        Ok(CellStates::from_planes(self.planes(self.grid.states.planes())).into())
    }

    fn equals(&self, other: &CellStates) -> bool {
        let (extent, planes) = (self.world.grid.extent(), self.grid.states.planes());
        other.occupied.unordered().all(|cell| {
            let (x, y) = ((cell.x - extent.min.x) as usize, (cell.y - extent.min.y) as usize);
            let band = &self.bands[self.bands.partition_point(|band| band.own.end <= y)];
            let digits = (1..planes)
                .rev()
                .fold(0, |digits, plane| digits << 1 | u8::from(band.has(plane, x, y)));
            let state = if other.plane_count() == 1 { 1 } else { other.state(cell) };
            state - 1 == digits && (digits > 0 || band.has(0, x, y))
        })
    }

    fn as_any(&self) -> Option<&dyn std::any::Any> {
        Some(self)
    }

    fn work(&self) -> u64 {
        self.generations * self.cost / 16
    }

    fn bytes(&self) -> u128 {
        self.bands.iter().map(Band::bytes).sum::<usize>() as u128
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
