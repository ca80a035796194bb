//! The `tiles` engine, for rules with two states. It keeps the pattern in a hash map of square
//! tiles, and steps only those in which something can change.
//!
//! **A cell is a bit.** The plane is cut into tiles of 64x64 cells, each stored as a [`bitmap`].
//! With every cell's neighbours lined up in other SIMD vectors, a few dozen AND and XOR
//! instructions compute 256 or 512 cells at once. That is the [`kernel`].
//!
//! **Most tiles sleep.** A tile keeps its latest even and its latest odd generation, and a step
//! overwrites the older of the two. If nothing in or next to a tile differs from two generations
//! ago, then the step would compute what the tile already holds. Such a tile is *asleep*, and is
//! skipped. So still lifes and blinkers, which are nearly all of any ash, cost nothing. Within a
//! tile that is *awake*, bands of rows are skipped in the same way: the [`agenda`] records which
//! rows are *due* to be stepped. One pass over the awake tiles is a [`sweep`].
//!
//! **A difference wakes tiles.** A cell that differs from two generations ago wakes its own tile,
//! and any neighbouring tile that it borders:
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
//! A tile that does not exist counts as asleep and empty. It is created when it is woken, and freed
//! some time after it is asleep and empty again. The [`arena`] owns the tiles, and [`layout`] and
//! [`seam`] fit them to a bounded grid. A spaceship that is far from everything else needs no tile
//! at all: see [`lifting`].
//!
//! **Work is counted in steps.** One *step* of work is the cost of advancing a whole tile by one
//! generation of Life. A *slice* is the run of generations that one call of `advance` computes.

mod agenda;
mod arena;
mod bitmap;
mod contents;
mod kernel;
mod layout;
mod lifting;
mod seam;
mod sweep;

use std::sync::Arc;

use super::circuit::{AnyCircuit, specialise};
use super::stepper::work_of_slice;
use super::{Changes, Curve, Stepper, World};
use crate::model::cells::{CellSet, CellStates};
use crate::model::geometry::Rect;
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::workers::{self, LazyPool};
use agenda::chosen_tiles;
use arena::Arena;
use bitmap::SIDE;
use fearless_simd::dispatch;
use layout::Layout;
use lifting::Lifting;
use sweep::{ROWS_PER_VISIT, Share, SweepResult, Sweeper};

/// The engine tallies its work in rows stepped. This many rows make one step of work: the 64 rows
/// of a tile, and the overhead of visiting it.
const ROWS_PER_STEP: u64 = SIDE as u64 + ROWS_PER_VISIT;

/// The most generations in one slice when the caller wants the population of each.
const LONGEST_CURVE: u64 = 256;

/// Counting a tile's cells after a slice costs as much as counting them in the kernel for this many
/// generations. So a shorter slice counts as it goes, and a longer one counts once at its end.
const RECOUNT_COST: u64 = 6;

/// The tiles may take the memory limit divided by this number. The rest is room for their arrays to
/// grow, or for the cells to be copied out and written.
const COPIES: usize = 4;

/// A pattern running on the `tiles` engine. Its cells are those in the arena's tiles, together with
/// those of the spaceships that have been lifted out of them.
#[derive(Clone)]
pub(crate) struct Tiles {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    arena: Arena,
    lifting: Lifting,
    /// The number of generations computed since this engine was created.
    generation: u64,
    /// A bit for each tile that was stepped without updating its population. Empty between slices.
    uncounted: Vec<u64>,
    /// The number of tiles above which the next search for blank tiles to free takes place.
    free_above: usize,
    /// The work done so far, in rows (see [`ROWS_PER_STEP`]). Lifting counts its own work.
    rows: u64,
    /// The private state of each thread that sweeps. There is always at least one.
    sweepers: Vec<Sweeper>,
    pool: LazyPool,
}

/// What one call of `advance` is to do.
#[derive(Clone, Copy)]
struct Slice {
    /// The generation at which to stop.
    last_generation: u64,
    /// The engine's total work, in steps, at which to stop early.
    most_work: u64,
    /// The population at which to stop early, if any.
    until: Option<u128>,
    threads: usize,
    /// Whether the kernel updates the population in every generation. If not, the tiles that were
    /// stepped are recounted at the end of the slice.
    counts_cells: bool,
}

impl Tiles {
    /// Loads `cells` into tiles. `limits` apply only during loading, when another engine may still
    /// be in memory. Afterwards the limits of `world` apply.
    pub fn new(
        cells: &LiveCells,
        circuit: &AnyCircuit,
        world: &Arc<World>,
        limits: &Limits,
    ) -> Result<Self> {
        let cells = &*cells.occupied(&limits.share(2))?;
        let limits = limits.less(cells.bytes());
        let most_bytes = world.limits.most_bytes_per_copy(COPIES);
        let circuit = circuit.clone().transposed();
        let mut tiles = Self {
            world: world.clone(),
            arena: Arena::new(Layout::new(&world.grid), world.simd),
            lifting: Lifting::new(usize::try_from(most_bytes / 4).unwrap_or(usize::MAX)),
            generation: 0,
            uncounted: Vec::new(),
            free_above: 0,
            rows: 0,
            sweepers: vec![Sweeper { circuit, result: SweepResult::default() }],
            pool: LazyPool::default(),
        };
        tiles.arena.set_limit(most_bytes.min(limits.most_bytes_per_copy(2)));
        tiles.load(cells)?;
        tiles.arena.set_limit(most_bytes);
        Ok(tiles)
    }

    /// Writes the starting cells into the arena. Tiles are created in reading order, which keeps
    /// neighbours near each other in memory. Under a B0 rule every tile of the grid is created,
    /// because cells are born in empty space.
    fn load(&mut self, cells: &CellSet) -> Result<()> {
        let arena = &mut self.arena;
        arena.reserve(cells.block_count() / 8 + 1);
        if self.world.rule.has_b0() {
            arena.layout.keys.cells().try_for_each(|key| arena.tile(key).map(drop));
            arena.wake_all();
        }
        dispatch!(arena.simd, _simd => for (corner, rows) in cells.rows() {
            arena.toggle(corner, rows, 0);
        });
        (1..arena.keys.len()).for_each(|index| arena.register_new_cells(index));
        self.check_memory()
    }

    fn check_memory(&self) -> Result<()> {
        if self.arena.overflowed {
            Err(self.world.limits.out_of_memory("the tiles engine"))
        } else {
            Ok(())
        }
    }

    /// Computes one slice, which ends at any generation that has the population `until`.
    fn advance_slice(&mut self, until: Option<u128>, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.check_memory()?;
        let first = self.generation;
        let awake = self.arena.agenda().awake_count();
        let useful_threads = awake / self.world.limits.sharing().steps_per_thread;
        let work = work_of_slice(useful_threads);
        let threads = self.pool.threads(useful_threads, &self.world.limits);
        while self.sweepers.len() < threads.count {
            self.sweepers.push(self.sweepers[0].clone());
        }
        let slice = Slice {
            last_generation: first + if curve.is_some() { most.min(LONGEST_CURVE) } else { most },
            most_work: self.work() + work,
            until,
            threads: threads.count,
            counts_cells: curve.is_some()
                || until.is_some()
                || most.min(work / (awake as u64 + 1)) < RECOUNT_COST,
        };
        threads.keep_awake(|| self.run(slice, curve));
        chosen_tiles(&self.uncounted).for_each(|index| self.arena.recount(index));
        self.uncounted.clear();
        if self.generation == first {
            self.check_memory().map(|()| 0)
        } else {
            Ok(self.generation - first)
        }
    }

    /// Computes generations until the slice is over or memory is full, and appends the population
    /// of each to `curve`, if there is one.
    fn run(&mut self, slice: Slice, mut curve: Curve<'_>) {
        loop {
            self.lifting.prepare(&mut self.arena, self.generation, &self.world.rule);
            if self.arena.overflowed {
                return;
            }
            if self.arena.agenda().awake.iter().all(|&bits| bits == 0) {
                let last = slice.until.map_or(slice.last_generation, |_| self.generation + 1);
                self.sleep(last.min(self.lifting.next_event()), &mut curve);
            } else {
                self.step(slice);
                curve.iter_mut().for_each(|curve| curve.push(self.population()));
            }
            if self.generation == slice.last_generation
                || self.work() >= slice.most_work
                || slice.until.is_some_and(|until| until == self.population())
            {
                return;
            }
        }
    }

    /// Jumps to `generation` without stepping. This is only valid while no tile is awake, when the
    /// tiles just alternate between the two generations that they hold.
    fn sleep(&mut self, generation: u64, curve: &mut Curve<'_>) {
        if let Some(curve) = curve {
            curve
                .extend((self.generation..generation).map(|before| self.population_in(before + 1)));
            self.rows += (generation - self.generation) * ROWS_PER_STEP / 8;
        }
        self.rows += ROWS_PER_STEP;
        self.generation = generation;
        self.arena.parity = (generation % 2) as usize;
    }

    /// Computes one generation. With more than one thread, the caller must be keeping
    /// them awake.
    fn step(&mut self, Slice { threads, counts_cells, .. }: Slice) {
        let Arena { layout, links, bitmaps, agendas, parity, .. } = &mut self.arena;
        let (now, next) = present_first(bitmaps, *parity);
        let (agenda, next_agenda) = present_first(agendas, *parity);
        let whole = Share {
            links,
            masks: &layout.masks,
            now,
            counts_cells,
            first: 0,
            awake: &agenda.awake,
            due: &mut agenda.due,
            next_awake: &mut next_agenda.awake,
            next_due: &mut next_agenda.due,
            next,
        };
        let (simd, sharing) = (self.world.simd, self.world.limits.sharing());
        let sweep = |(Sweeper { circuit, result }, share): (&mut Sweeper, Share<'_>)| {
            sharing.note_thread();
            specialise!(simd, circuit, |simd, circuit| share.sweep(simd, circuit, result));
        };
        match threads {
            1 => sweep((&mut self.sweepers[0], whole)),
            _ => workers::side_by_side(self.sweepers.iter_mut().zip(whole.divide(threads)), sweep),
        }
        if !counts_cells {
            self.uncounted.resize(agenda.awake.len(), 0);
            self.uncounted.iter_mut().zip(&agenda.awake).for_each(|(bits, awake)| *bits |= awake);
        }
        self.arena.swap_generations();
        self.generation += 1;
        self.apply_sweep_results(threads);
    }

    /// Finishes a generation with what the sweeps could not do in parallel: totals the work and the
    /// population, creates and wakes neighbouring tiles, reports changes in watched tiles, and
    /// occasionally frees blank tiles.
    fn apply_sweep_results(&mut self, threads: usize) {
        let arena = &mut self.arena;
        // The fixed cost of a generation: it reads a bit for every tile, and has a little to do
        // however few tiles are awake.
        self.rows += (arena.on_grid.len() as u64 / 8 + 1) * ROWS_PER_STEP;
        for Sweeper { circuit, result } in &mut self.sweepers[..threads] {
            self.rows += result.rows * circuit.cost();
            let population = &mut arena.populations[arena.parity];
            *population = population.wrapping_add_signed(result.growth);
            for (index, differences) in result.to_wake_around.drain(..) {
                arena.wake_around(index as usize, differences);
            }
        }
        for Sweeper { result, .. } in &mut self.sweepers[..threads] {
            for (index, differences) in result.to_report.drain(..) {
                arena.report(index as usize, differences);
            }
        }
        // A tile may sleep only if its present generation was computed from its previous one.
        // Generation 0 was loaded and not computed, so the second step must visit every tile.
        if self.generation == 1 {
            arena.wake_all();
        }
        if arena.indices.len() > self.free_above && !self.world.rule.has_b0() {
            arena.free_blank_tiles();
            // Searching visits every tile, so wait for enough new tiles to justify the cost.
            self.free_above = arena.indices.len() + arena.keys.len() / 4 + 16;
        }
    }

    /// The population in `generation`, which must be the present one, the one before, or a later
    /// one up to which all the tiles will sleep.
    #[inline]
    fn population_in(&self, generation: u64) -> u128 {
        let on_tiles = self.arena.populations[(generation % 2) as usize];
        (on_tiles + self.lifting.ships.population(generation)).into()
    }

    #[cfg(test)]
    pub fn lifted_ships(&self) -> usize {
        self.lifting.ships.len()
    }
}

/// Splits a pair that is indexed by parity into the present generation's item and the other one.
fn present_first<T>([even, odd]: &mut [T; 2], parity: usize) -> (&mut T, &mut T) {
    if parity == 0 { (even, odd) } else { (odd, even) }
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for Tiles {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_slice(None, most, curve)
    }

    fn advance_until(&mut self, population: u128, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_slice(Some(population), most, curve)
    }

    fn population(&self) -> u128 {
        self.population_in(self.generation)
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        let Some(before) = self.generation.checked_sub(1) else { return Ok(None) };
        let births = self.arena.births() + self.lifting.ships.births(self.generation);
        Ok(Some(Changes::new(births.into(), self.population_in(before), self.population())))
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        let parts = [self.arena.whole_bounds(), self.lifting.ships.bounds(self.generation)];
        Ok(parts.into_iter().flatten().reduce(Rect::union))
    }

    fn cells(&self) -> Result<LiveCells> {
        let mut cells = self.arena.cells();
        self.lifting.ships.words(self.generation).for_each(|word| cells.insert_word(word));
        Ok(cells.into())
    }

    /// The tiles that are awake are compared first, since a difference is nearly always there.
    fn equals(&self, other: &CellStates) -> bool {
        let arena = &self.arena;
        let tiles = chosen_tiles(&arena.agenda().awake).chain(chosen_tiles(&arena.on_grid));
        let on_tiles = tiles.flat_map(|index| arena.words(index));
        let mut words = self.lifting.ships.words(self.generation).chain(on_tiles);
        words.all(|word| word.bits & !other.occupied.bits_at(word.start) == 0)
    }

    fn work(&self) -> u64 {
        self.rows / ROWS_PER_STEP + self.lifting.work
    }

    fn bytes(&self) -> u128 {
        self.arena.bytes() + self.lifting.bytes()
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
