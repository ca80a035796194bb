//! The sparse engine for rules with more states or a longer range than Life, and for any run that
//! is left to chance.
//!
//! The grid is cut into square tiles, of which only those with a cell exist. A `tile` holds its
//! cells' states in bit planes. A cell can change only if a cell within its range has just done so.
//! The *agenda* keeps a box round such cells for each tile, and the rest cost nothing. A box that
//! has been widened to whole words and vectors is a *patch*.
//!
//! A generation takes each patch through three stages:
//!
//! ```text
//!  tiles  --copy-->  windows  --kernel-->  next planes  --overwrite-->  tile
//! ```
//!
//! A `window` is one plane of the patch with a margin round it. It is copied from whichever tiles
//! the `layout` says are seen there, so nothing after it knows of the grid's edges. The `kernel` is
//! all that knows the rule. No tile is overwritten until the kernel has been through every patch.
//! Each thread has a `sweeper`, which does all this for its share of the patches.

mod chance;
mod kernel;
mod layout;
mod sweeper;
mod tile;
mod vectors;
mod window;

use std::sync::Arc;

pub(super) use kernel::PatchKernel;
pub(super) use layout::{LANES, Patch};
pub(super) use tile::Tile;
pub(super) use vectors::in_planes_mut;
pub(super) use window::Window;

use super::stepper::work_of_slice;
use super::{Changes, Curve, Stepper, World};
use crate::HashMap;
use crate::model::cells::{CellSet, CellStates};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::workers::{self, LazyPool};
use layout::Layout;
use sweeper::{Sweeper, Visit};
use tile::Turnover;

/// One call of `advance` returns after at most this many generations, so that a curve is passed on
/// in small pieces.
const GENERATIONS_PER_CALL: u64 = 256;

/// Tiles may take one part in this many of the memory, which leaves room to copy and save the
/// cells.
const COPIES: usize = 4;

/// Tiles of bit planes, and the kernel that steps them.
#[derive(Clone)]
pub(crate) struct Planes {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    layout: Layout,
    /// The number of bit planes in each tile.
    planes: usize,
    /// Each tile that has a cell, by its column and row among the tiles. That is its *key*.
    tiles: HashMap<Cell, Tile>,
    /// For each key, the box round the cells that can change, counted from the tile's corner.
    agenda: HashMap<Cell, Rect>,
    /// One for each thread. There is always at least one.
    sweepers: Vec<Sweeper>,
    pool: LazyPool,
    population: u64,
    /// The number of cells that the rule counts as alive.
    alive: u64,
    changes: Option<Changes>,
    /// The work of all the generations so far, and of the latest.
    work: u64,
    latest_work: u64,
    /// The number of generations computed since this engine was created.
    steps: u64,
}

impl Planes {
    /// The tiles that suit `cells`.
    pub(super) fn layout_for(cells: &CellStates, World { rule, grid, .. }: &World) -> Layout {
        // A crowded pattern would fill a wide tile, and has a cell in every 16 places of its box.
        let is_crowded = cells.population() >= 256 * 256
            && cells.bounds().is_some_and(|bounds| bounds.area() / 16 <= cells.population());
        Layout::new(grid, rule.range(), is_crowded)
    }

    /// Loads `cells`. The `kernel` must have been made for the tiles of this `layout`.
    pub(super) fn new(
        cells: &CellStates,
        layout: Layout,
        kernel: Box<dyn PatchKernel>,
        world: &Arc<World>,
    ) -> Result<Self> {
        let mut engine = Self {
            world: world.clone(),
            layout,
            planes: kernel.planes(),
            tiles: HashMap::default(),
            agenda: HashMap::default(),
            sweepers: vec![Sweeper::new(kernel, world.rule.range())],
            pool: LazyPool::default(),
            population: 0,
            alive: 0,
            changes: None,
            work: 0,
            latest_work: 0,
            steps: 0,
        };
        engine.load(cells)?;
        Ok(engine)
    }

    fn load(&mut self, cells: &CellStates) -> Result<()> {
        let alive = cells.alive(self.world.rule.alive());
        (self.population, self.alive) =
            (cells.occupied.population() as u64, alive.population() as u64);
        let (side, planes) = (self.layout.side, self.planes);
        for (plane, cells) in [&alive].into_iter().chain(cells.planes().skip(1)).enumerate() {
            for word in cells.unordered_words() {
                for (key, place, bits) in self.layout.spread(word) {
                    self.check_room_for(self.tiles.len() + 1)?;
                    let tile = self.tiles.entry(key).or_insert_with(|| Tile::new(side, planes));
                    tile.insert(plane, place, bits);
                }
            }
        }
        let mut agenda = HashMap::default();
        for (&key, tile) in &mut self.tiles {
            tile.recount();
            tile.bounds().into_iter().for_each(|cells| self.layout.wake(key, cells, &mut agenda));
        }
        if self.world.fills_empty_space() {
            self.check_room_for(self.layout.keys().area().try_into().unwrap_or(usize::MAX))?;
            agenda.extend(self.layout.keys().cells().map(|key| (key, self.layout.on_grid(key))));
        }
        self.agenda = agenda;
        Ok(())
    }

    /// The memory that the engine would hold with this number of `tiles`, on one thread.
    fn bytes_for(&self, tiles: usize) -> u128 {
        tiles as u128 * Tile::bytes(self.layout.side, self.planes) + self.sweepers[0].kernel.bytes()
    }

    fn check_room_for(&self, tiles: usize) -> Result<()> {
        self.world.limits.check_copies("the tiles engine", self.bytes_for(tiles), COPIES)
    }

    /// Advances until the work reaches `most_work`, and otherwise as [`Stepper::advance_until`]
    /// does. If there is more than one of `threads`, the caller must be keeping them awake.
    fn run(
        &mut self,
        threads: usize,
        most_work: u64,
        population: u128,
        most: u64,
        mut curve: Curve<'_>,
    ) -> Result<u64> {
        for done in 0..most {
            match self.step(threads) {
                Err(_) if done > 0 => return Ok(done),
                outcome => outcome?,
            }
            curve.iter_mut().for_each(|curve| curve.push(self.population.into()));
            if self.work >= most_work || self.population() == population || self.is_frozen() {
                return Ok(done + 1);
            }
        }
        Ok(most)
    }

    /// Has the kernel work out the next generation of every patch on the agenda, and checks that
    /// there is room for the tiles that this will add. It changes no tile.
    fn compute(&mut self, threads: usize) -> Result<()> {
        // Most patches beyond the tiles stay empty, and until then take only their own words.
        let beyond = || self.agenda.iter().filter(|&(key, _)| !self.tiles.contains_key(key));
        let surely_fits = self.check_room_for(self.tiles.len() + beyond().count()).is_ok();
        if !surely_fits {
            let words = beyond().map(|(&key, &due)| self.layout.patch(key, due).words());
            let bytes = words.map(|words| Tile::bytes_of_visit(words, self.planes)).sum::<u128>();
            let limits = self.world.limits.less(self.bytes());
            limits.check_copies("the tiles engine", bytes, COPIES)?;
        }
        self.deal_patches(threads);
        let can_be_cancelled = self.world.can_cancel_generation();
        let Self { world, layout, tiles, steps, .. } = self;
        let sweepers = &mut self.sweepers[..threads];
        workers::side_by_side(sweepers.iter_mut(), |own| {
            own.compute(world, layout, tiles, *steps, can_be_cancelled)
        });
        if sweepers.iter().any(|sweeper| sweeper.was_cancelled) {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        if surely_fits {
            return Ok(());
        }
        let filled = sweepers.iter().flat_map(Sweeper::filled_keys);
        let added = filled.filter(|key| !tiles.contains_key(key)).count();
        self.check_room_for(self.tiles.len() + added)
    }

    /// Advances by one generation. After an error nothing has changed.
    fn step(&mut self, threads: usize) -> Result<()> {
        let computed = self.compute(threads);
        let Self { world, layout, tiles, agenda, .. } = self;
        let sweepers = &mut self.sweepers[..threads];
        if computed.is_err() {
            let visits = sweepers.iter_mut().flat_map(|sweeper| sweeper.visits.drain(..));
            agenda.extend(visits.map(|Visit { patch, .. }| (patch.key, patch.cells)));
            return computed;
        }
        for visit in sweepers.iter_mut().flat_map(|sweeper| &mut sweeper.visits) {
            visit.tile = tiles.get_mut(&visit.patch.key).map(std::mem::take);
        }
        workers::side_by_side(sweepers.iter_mut(), |own| own.overwrite(world, layout));

        let mut changes = Changes::default();
        self.latest_work = 1;
        for Sweeper { visits, work, turnover, .. } in sweepers {
            for Visit { patch: Patch { key, cells }, tile, changed, is_restless } in
                visits.drain(..)
            {
                if is_restless {
                    agenda.entry(key).and_modify(|due| *due = due.union(cells)).or_insert(cells);
                }
                changed.into_iter().for_each(|cells| layout.wake(key, cells, agenda));
                match tile {
                    Some(tile) if tile.is_empty() => tiles.remove(&key),
                    tile => tile.and_then(|tile| tiles.insert(key, tile)),
                };
            }
            let Turnover { births, deaths, growth } = *turnover;
            self.population = self.population.wrapping_add_signed(growth);
            self.alive = self.alive + births - deaths;
            changes.births += u128::from(births);
            changes.deaths += u128::from(deaths);
            self.latest_work += *work;
        }
        self.work += self.latest_work;
        self.steps += 1;
        self.changes = Some(changes);
        Ok(())
    }

    /// Empties the agenda, and gives each of the `threads` about the same number of words to step. Each
    /// gets a band of the grid, so that its tiles stay in its own cache.
    fn deal_patches(&mut self, threads: usize) {
        let Self { layout, agenda, sweepers, .. } = self;
        let patches = agenda.drain().map(|(key, due)| layout.patch(key, due));
        let visit = |patch| Visit { patch, tile: None, changed: None, is_restless: false };
        if threads == 1 {
            return sweepers[0].visits.extend(patches.map(visit));
        }
        let mut patches = Vec::from_iter(patches);
        patches.sort_unstable_by_key(|patch| (patch.key.y, patch.key.x));
        let (words, mut dealt) = (patches.iter().map(Patch::words).sum::<usize>(), 0);
        for patch in patches {
            let sweeper = &mut sweepers[dealt / words.div_ceil(threads)];
            dealt += patch.words();
            sweeper.visits.push(visit(patch));
        }
    }

    /// Each tile, after its top-left cell.
    fn placed_tiles(&self) -> impl Iterator<Item = (Cell, &Tile)> {
        self.tiles.iter().map(|(&key, tile)| (self.layout.corner(key), tile))
    }
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for Planes {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_until(u128::MAX, most, curve)
    }

    fn advance_until(&mut self, population: u128, most: u64, curve: Curve<'_>) -> Result<u64> {
        if self.agenda.is_empty() && curve.is_none() && population == u128::MAX {
            self.changes = Some(Changes::default());
            return Ok(most);
        }
        // The threads meet twice in each generation, so each needs twice the usual work.
        let limits = &self.world.limits;
        let useful_threads = self.latest_work as usize / (2 * limits.sharing().steps_per_thread);
        let most_work = self.work + work_of_slice(useful_threads);
        let most = most.min(GENERATIONS_PER_CALL);
        // Each thread has its own kernel, which can be large.
        let kernels =
            u128::from(limits.most_bytes_per_copy(COPIES)) / self.sweepers[0].kernel.bytes().max(1);
        let wanted = useful_threads.min(self.agenda.len()).min(kernels as usize);
        let threads = self.pool.threads(wanted, limits);
        while self.sweepers.len() < threads.count {
            let kernel = self.sweepers[0].kernel.clone();
            self.sweepers.push(Sweeper::new(kernel, self.world.rule.range()));
        }
        threads.keep_awake(|| self.run(threads.count, most_work, population, most, curve))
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
        let placed = |(corner, tile): (Cell, &Tile)| tile.bounds()?.moved(corner.x, corner.y);
        Ok(self.placed_tiles().filter_map(placed).reduce(Rect::union))
    }

    fn cells(&self) -> Result<LiveCells> {
        let mut planes = vec![CellSet::new(); self.planes];
        self.placed_tiles().for_each(|(corner, tile)| tile.add_to(&mut planes, corner));
        Ok(CellStates::from_planes(planes).into())
    }

    fn equals(&self, other: &CellStates) -> bool {
        self.placed_tiles().all(|(corner, tile)| tile.is_within(other, corner))
    }

    fn is_frozen(&self) -> bool {
        self.world.draws.is_some() && self.agenda.is_empty()
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn bytes(&self) -> u128 {
        self.bytes_for(self.tiles.len())
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
