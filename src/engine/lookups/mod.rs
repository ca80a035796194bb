//! The sparse engine for 3x3 rules whose cells are looked up one by one, such as Langton's loops.
//!
//! A [`Lookup`] wants each state as a plain number, so this engine keeps them that way, in [tiles](tile)
//! of 64x64. A look-up is costly, so it also keeps a bit for each cell that is next to a change, and
//! looks up no others. In a machine such as a loop, those are a few cells round each signal.
//!
//! A generation has two stages. The first lists the runs of 32 cells that change, and only reads the
//! tiles, so threads can share it. The second writes those runs, and the [`tiling`] wakes their neighbours.

mod tile;
mod tiling;

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask16x32, u16x32};

use super::kernel::{Lookup, RUN};
use super::stepper::work_of_slice;
use super::{Changes, Curve, Stepper, World};
use crate::model::cells::{
    Alive, CellSet, CellStates, MOST_PLANES, Word, plane_has, planes_for, set_bits,
};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::support::error::Result;
use crate::support::workers::{self, LazyPool};
use tile::{SIDE, STRIDE, Tile};
use tiling::Tiling;

/// The engine tallies its work in look-ups of one stage. This many make one step of work, and starting
/// on a run costs as much as the second number of them.
const LOOKUPS_PER_STEP: u64 = 48;
const LOOKUPS_PER_RUN: u64 = 12;

/// The most generations in one call, so that a curve is passed on in small pieces.
const GENERATIONS_PER_CALL: u64 = 256;

/// The tiles may take the memory limit divided by this number. The rest is room to copy and save the cells.
const COPIES: usize = 2;

/// A pattern running on the `lookups` engine.
#[derive(Clone)]
pub(crate) struct Lookups {
    /// The rule, the grid, the limits and the instruction set.
    world: Arc<World>,
    lookup: Arc<Lookup>,
    tiling: Tiling,
    /// The number of tiles above which the next search for blank ones takes place.
    free_above: usize,
    /// What each thread found in the first stage of the latest generation.
    findings: Vec<Findings>,
    pool: LazyPool,
    population: u64,
    alive: u64,
    changes: Option<Changes>,
    /// The work of all the generations so far, and of the latest, in look-ups.
    lookups: u64,
    latest_lookups: u64,
    /// The number of generations computed since this engine was created.
    steps: u64,
}

/// What one thread found in its share of the tiles. The alignment keeps two threads off one cache line.
#[derive(Clone, Default)]
#[repr(align(128))]
struct Findings {
    runs: Vec<ChangedRun>,
    lookups: u64,
}

/// The rule's answer for a run in which it changes some cells.
#[derive(Clone)]
struct ChangedRun {
    /// The index of the run's tile, and the place of its first cell there.
    tile: usize,
    x: u8,
    y: u8,
    /// A bit for each cell that changes.
    changed: u32,
    states: [u16; RUN],
}

impl Lookups {
    pub(super) fn new(
        cells: &CellStates,
        lookup: &Arc<Lookup>,
        world: &Arc<World>,
    ) -> Result<Self> {
        let mut engine = Self {
            world: world.clone(),
            lookup: lookup.clone(),
            tiling: Tiling::new(&world.grid, lookup.sees_corners()),
            free_above: 0,
            findings: Vec::new(),
            pool: LazyPool::default(),
            population: cells.population() as u64,
            alive: cells.alive(world.rule.alive()).population() as u64,
            changes: None,
            lookups: 0,
            latest_lookups: 0,
            steps: 0,
        };
        for (cell, state) in cells.iter() {
            engine.check_room_for(engine.tiling.tiles.len())?;
            let (key, place) = engine.tiling.locate(cell);
            let index = engine.tiling.index_of(key);
            engine.tiling.tiles[index].states[Tile::index(place)] = state.into();
            engine.tiling.spread_changes(index, place.y, 1 << place.x);
        }
        if world.fills_empty_space() {
            let Rect { min, max } = world.grid.extent();
            let keys = Rect { min: engine.tiling.locate(min).0, max: engine.tiling.locate(max).0 };
            engine.check_room_for(keys.area().try_into().unwrap_or(usize::MAX))?;
            for key in keys.cells() {
                let index = engine.tiling.index_of(key);
                (0..SIDE as i64).for_each(|y| engine.tiling.wake(index, y, u64::MAX));
            }
        }
        Ok(engine)
    }

    fn check_room_for(&self, tiles: usize) -> Result<()> {
        self.world.limits.check_copies(
            "the tiles engine",
            tiles as u128 * Tile::BYTES as u128,
            COPIES,
        )
    }

    /// Advances by one generation. If there is more than one of `threads`, the caller must be keeping
    /// them awake.
    fn step(&mut self, threads: usize) {
        let Self { world, lookup, tiling, findings, .. } = self;
        findings.resize_with(threads, Findings::default);
        let (count, awake) = (tiling.awake.len(), &tiling.awake);
        let shares =
            (0..threads).map(|at| &awake[count * at / threads..count * (at + 1) / threads]);
        workers::side_by_side(findings.iter_mut().zip(shares), |(findings, share)| {
            world.limits.sharing().note_thread();
            findings.lookups = 0;
            findings.runs.clear();
            dispatch!(world.simd, simd => for &index in share {
                findings.look_up(simd, lookup, &tiling.tiles[index], index);
            });
        });
        for index in tiling.awake.drain(..) {
            (tiling.tiles[index].due, tiling.tiles[index].due_rows) = ([0; SIDE], 0);
        }
        self.latest_lookups =
            LOOKUPS_PER_STEP + findings.iter().map(|own| own.lookups).sum::<u64>();
        self.write_changes();
        (self.lookups, self.steps) = (self.lookups + self.latest_lookups, self.steps + 1);
        if self.tiling.tiles.len() > self.free_above {
            self.tiling.free_blank_tiles();
            // Searching visits every tile, so wait for enough new tiles to justify the cost.
            self.free_above = self.tiling.tiles.len() * 5 / 4 + 16;
        }
    }

    /// The second stage of a generation, which also leaves it to any chance.
    fn write_changes(&mut self) {
        let Self { world, tiling, findings, .. } = self;
        let (living, alive_before, mut births) = (world.rule.alive(), self.alive, 0);
        let draws = world.draws.map(|draws| (draws.after(self.steps)[0], draws.is_idle()));
        dispatch!(world.simd, simd => for own in &*findings {
            for run in &own.runs {
                let (key, y) = (tiling.tiles[run.tile].key, i64::from(run.y));
                let mut changed = u64::from(run.changed) << run.x;
                if let Some((updated, is_idle)) = draws {
                    // A cell that is not updated now may be in the next generation.
                    tiling.wake(run.tile, y, if is_idle { 0 } else { changed });
                    changed = updated.choose_among(changed, key.x, key.y * SIDE as i64 + y);
                }
                let states = &mut tiling.tiles[run.tile].states[Tile::index(Cell::new(run.x.into(), y))..][..RUN];
                let old = u16x32::from_slice(simd, states);
                let new = mask16x32::from_bitmask(simd, changed >> run.x).select(u16x32::load_array(simd, run.states), old);
                new.store_slice(states);
                let ((was_occupied, was_alive), (occupied, alive)) = (classify(old, living), classify(new, living));
                self.population = self.population + u64::from(occupied.count_ones()) - u64::from(was_occupied.count_ones());
                self.alive = self.alive + u64::from(alive.count_ones()) - u64::from(was_alive.count_ones());
                births += (alive & !was_alive).count_ones() as u128;
                tiling.spread_changes(run.tile, y, changed);
            }
        });
        self.changes = Some(Changes::new(births, alive_before.into(), self.alive.into()));
    }

    /// Each row of a tile that has a cell, after its first cell.
    fn rows(&self) -> impl Iterator<Item = (Cell, &[u16])> {
        let rows = self.tiling.tiles.iter().flat_map(|tile| {
            let corner = self.tiling.corner(tile.key);
            (0..=tile.last.y).map(move |y| (corner.offset(0, y), tile.row(y)))
        });
        rows.filter(|(_, states)| states.iter().fold(0, |any, state| any | state) != 0)
    }
}

impl Findings {
    /// Looks up the due cells of `tile`, which has this `index`, and lists the runs that change.
    #[inline(always)]
    fn look_up<S: Simd>(&mut self, simd: S, lookup: &Lookup, tile: &Tile, index: usize) {
        let mut states = [0; RUN];
        for y in set_bits(tile.due_rows) {
            let mut due = tile.due[y];
            while due != 0 {
                // Starting at a due cell often lets one run take in all of the row's.
                let x = (due.trailing_zeros() as usize).min(SIDE - RUN);
                let (start, wanted) =
                    (Tile::index(Cell::new(x as i64, y as i64)), (due >> x) as u32);
                due ^= u64::from(wanted) << x;
                self.lookups +=
                    (LOOKUPS_PER_RUN + u64::from(wanted.count_ones())) * lookup.stages();
                let changed =
                    lookup.next_run(simd, (&tile.states[..], STRIDE), start, wanted, &mut states);
                if changed != 0 {
                    self.runs.push(ChangedRun {
                        tile: index,
                        x: x as u8,
                        y: y as u8,
                        changed,
                        states,
                    });
                }
            }
        }
    }
}

/// A bit for each of `states` that is not dead, and a bit for each that is among the `living`.
#[inline(always)]
fn classify<S: Simd>(states: u16x32<S>, living: Alive) -> (u64, u64) {
    let occupied = states.simd_ne(0).to_bitmask();
    match living.excluding_planes() {
        0 => (occupied, occupied),
        planes => (occupied, ((states - 1) & ((1 << planes) - 1)).simd_eq(0).to_bitmask()),
    }
}

/// A bit for each of a row's `states` that is in `plane` of a stored pattern.
fn plane_of(states: &[u16], plane: usize) -> u64 {
    states.iter().rev().fold(0, |bits, &state| bits << 1 | u64::from(plane_has(plane, state as u8)))
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for Lookups {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_until(u128::MAX, most, curve)
    }

    fn advance_until(&mut self, population: u128, most: u64, mut curve: Curve<'_>) -> Result<u64> {
        if self.tiling.awake.is_empty() && curve.is_none() && population == u128::MAX {
            self.changes = Some(Changes::default());
            return Ok(most);
        }
        // A generation can make tiles all round those that are awake.
        let has_room =
            |own: &Self| own.check_room_for(own.tiling.tiles.len() + own.tiling.awake.len());
        has_room(self)?;
        let limits = &self.world.limits;
        let useful_threads = (self.latest_lookups / LOOKUPS_PER_STEP) as usize
            / (2 * limits.sharing().steps_per_thread);
        let (most_work, most) =
            (self.work() + work_of_slice(useful_threads), most.min(GENERATIONS_PER_CALL));
        let threads = self.pool.threads(useful_threads, limits);
        Ok(threads.keep_awake(|| {
            for done in 1..=most {
                self.step(threads.count);
                curve.iter_mut().for_each(|curve| curve.push(self.population.into()));
                let is_over =
                    self.work() >= most_work || self.population() == population || self.is_frozen();
                if is_over || has_room(self).is_err() {
                    return done;
                }
            }
            most
        }))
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
        let bounds_of = |(start, states): (Cell, &[u16])| {
            let ends = [
                states.iter().position(|&state| state > 0)?,
                states.iter().rposition(|&state| state > 0)?,
            ];
            Some(Rect {
                min: start.offset(ends[0] as i64, 0),
                max: start.offset(ends[1] as i64, 0),
            })
        };
        Ok(self.rows().filter_map(bounds_of).reduce(Rect::union))
    }

    fn cells(&self) -> Result<LiveCells> {
        let mut planes = vec![CellSet::new(); MOST_PLANES];
        for (start, states) in self.rows() {
            let highest = states.iter().copied().fold(0, u16::max) as u8;
            for (plane, cells) in planes[..planes_for(highest)].iter_mut().enumerate() {
                cells.insert_word(Word { start, bits: plane_of(states, plane) });
            }
        }
        Ok(CellStates::from_planes(planes).into())
    }

    fn equals(&self, other: &CellStates) -> bool {
        self.rows().all(|(start, states)| {
            let is_same = |(&state, x): (&u16, i64)| {
                state == 0 || state == u16::from(other.state(start.offset(x, 0)))
            };
            states.iter().zip(0..).all(is_same)
        })
    }

    fn is_frozen(&self) -> bool {
        self.world.draws.is_some() && self.tiling.awake.is_empty()
    }

    fn work(&self) -> u64 {
        self.lookups / LOOKUPS_PER_STEP
    }

    fn bytes(&self) -> u128 {
        (self.tiling.tiles.len() * Tile::BYTES) as u128
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
