//! A plane of 1,536 cells a side, on which one small soup after another is run until it has settled.
//!
//! A search spends its time on patterns of a few hundred cells, where the general engine's bookkeeping
//! costs more than the rule does. So this plane is a fixed array of small [tiles](tile), each of which is
//! advanced by a *leap* of four generations without leaving the processor's registers.
//!
//! A tile *sleeps* if its window is as it was a leap before. A spaceship would keep tiles awake for ever,
//! so it is [lifted](ship) out of them once no occupied tile and no other ship is near its course. It is
//! put back if a tile on its course comes to be occupied, so nothing is ever guessed. When every tile
//! sleeps, the soup has therefore provably settled, and its [ash] can be cut into clusters.
//!
//! Anything else, such as a pulsar or a soup that reaches the rim, is left for the caller to go on with.

mod ash;
mod leap;
mod ship;
mod snapshot;
mod tile;
mod tile_set;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x8};

use super::World;
use super::circuit::{AnyCircuit, specialise};
use crate::model::cells::{CellSet, Word, set_bits};
use crate::model::geometry::Cell;
use ash::Ash;
use leap::Leap;
use ship::{Course, Ship};
pub(crate) use snapshot::Snapshot;
use tile::{LEAP, SIDE, TILES, Tile, Window};
use tile_set::TileSet;

/// The leaps between two *reviews*, in which cells are counted and ships are looked for.
const LEAPS_PER_REVIEW: u32 = 6;

/// A review is compared with the one this many before, which is 120 generations. The common periods
/// divide that.
const REVIEWS_PER_CYCLE: usize = 5;

/// A soup is given up after this many reviews in a row that find the same tiles busy and the same
/// population as a cycle before, or after the second number that find just the same population.
const MOST_REPEATS: [u32; 2] = [3, 48];

/// The reviews between two snapshots.
const REVIEWS_PER_SNAPSHOT: u32 = 8;

/// A tile is tested for holding a ship only if it has at most this many cells.
const MOST_CELLS_OF_SHIP: u32 = 30;

/// The most ships that are lifted. A gun would go on adding to them.
const MOST_SHIPS: usize = 128;

/// The rows and the columns of tiles that a soup may not reach. They are deep enough for the tiles round
/// any ash to have windows too.
const RIM: u64 = 0b111 | 0b111 << (TILES - 3);

/// The widest soup that is loaded.
const LARGEST_SOUP: u128 = 256;

/// The plane, with the soup that was run last.
pub(crate) struct SmallPlane {
    circuit: AnyCircuit,
    simd: Level,
    /// The memory of the tiles, which the system provides only as it is touched.
    words: Vec<u64>,
    /// The soup's coordinates of the plane's top-left cell.
    origin: Cell,
    leaps: u32,
    /// The tiles whose windows have changed in the last leap, and those that have a cell.
    awake: TileSet,
    occupied: TileSet,
    /// The tiles that are known not to be on the course of any lifted ship.
    cleared: TileSet,
    /// The tiles that have been advanced since they were last counted, and what each then had.
    uncounted: TileSet,
    populations: Vec<u16>,
    /// The sum of `populations`.
    population_of_tiles: u32,
    ships: Vec<Ship>,
    /// The indices of the tiles that a leap advances, and what it makes of them.
    due: Vec<u16>,
    results: Vec<Tile>,
    /// Tiles that may be on the course of a lifted ship, or that may hold a ship themselves.
    suspects: Vec<usize>,
    /// The last generation of a review after which the population was still to change.
    unsettled_at: Option<u64>,
    /// A snapshot from no later than that, and a later one if there is any.
    snapshots: [Snapshot; 2],
    ash: Ash,
}

impl SmallPlane {
    /// The most memory that a plane takes.
    pub const BYTES: usize = 4 * TILES * TILES * size_of::<Tile>() + 2 * Ash::BYTES;

    /// Whether `world` is the plane, under a 3x3 rule with two states and with nothing left to chance.
    pub fn suits(world: &World) -> bool {
        world.grid.is_plane() && world.draws.is_none() && world.two_state_circuit().is_some()
    }

    /// An empty plane, or `None` unless `world` [suits](Self::suits) one.
    pub fn new(world: &World) -> Option<Self> {
        Some(Self {
            circuit: world.two_state_circuit().filter(|_| Self::suits(world))?.clone(),
            simd: world.simd,
            words: vec![0; (TILES * TILES + 1) * size_of::<Tile>() / size_of::<u64>()],
            origin: Cell::default(),
            leaps: 0,
            awake: TileSet::default(),
            occupied: TileSet::default(),
            cleared: TileSet::default(),
            uncounted: TileSet::default(),
            populations: vec![0; TILES * TILES],
            population_of_tiles: 0,
            ships: Vec::new(),
            due: vec![0; TILES * TILES + 4],
            results: Vec::new(),
            suspects: Vec::new(),
            unsettled_at: None,
            snapshots: Default::default(),
            ash: Ash::new(),
        })
    }

    /// Replaces the cells by `soup`, in generation 0. Returns `false` if it is too large, or too near the
    /// end of the range of coordinates.
    pub fn load(&mut self, soup: &CellSet) -> bool {
        let Some(bounds) = soup.bounds() else { return false };
        let (x, y) = bounds.centre();
        if bounds.width().max(bounds.height()) > LARGEST_SOUP || x.abs().max(y.abs()) > 1 << 60 {
            return false;
        }
        let tiles = tiles_in(&mut self.words);
        for index in self.occupied.iter().chain(self.uncounted.iter()) {
            (tiles[index], self.populations[index]) = (Tile::default(), 0);
        }
        for set in [&mut self.awake, &mut self.occupied, &mut self.cleared, &mut self.uncounted] {
            set.clear();
        }
        self.ships.clear();
        // A small soup starts in the middle of a tile.
        let middle = ((TILES + 1) * SIDE / 2) as i64;
        self.origin = Cell::new(x as i64 - middle, y as i64 - middle);
        (self.leaps, self.population_of_tiles, self.unsettled_at) = (0, 0, None);
        for Word { start, bits } in soup.unordered_words() {
            let x = start.x - self.origin.x + i64::from(bits.trailing_zeros());
            self.add_row(
                [x as usize, (start.y - self.origin.y) as usize],
                bits >> bits.trailing_zeros(),
            );
        }
        true
    }

    /// Adds the `cells` of a row from `x`, `y` rightwards, and wakes the tiles round them.
    fn add_row(&mut self, [mut x, y]: [usize; 2], mut cells: u64) {
        while cells != 0 {
            let (index, count) = (y / SIDE * TILES + x / SIDE, SIDE - x % SIDE);
            if let own @ 1.. = (cells & ((1 << count) - 1)) << (x % SIDE) {
                tiles_in(&mut self.words)[index].add_to_row(y % SIDE, own as u32);
                self.occupied.set(index, true);
                self.uncounted.set(index, true);
                self.awake.add_around(index, [0b111; 3]);
            }
            (x, cells) = (x + count, cells >> count);
        }
    }

    /// Runs the soup until it has settled, and returns whether it has. It gives up after about
    /// `most_generations`, after `most_work`, or on a soup that does not suit this plane.
    pub fn run(&mut self, most_generations: u64, most_work: u64) -> bool {
        let (mut recent, mut repeats) = ([(0, 0); REVIEWS_PER_CYCLE], [0; 2]);
        let (mut population, mut work) = (self.count().0, 0);
        self.suspects.clear();
        self.snapshots[1].leaps = 0;
        self.take_snapshot(0);
        for review in 1.. {
            let before = self.generation();
            let Some(visits) = self.leap_until_review() else { return false };
            let now @ (new_population, _) = self.count();
            if std::mem::replace(&mut population, new_population) != new_population {
                self.unsettled_at = Some(before);
                if self.snapshots[1].leaps > self.snapshots[0].leaps {
                    self.snapshots.swap(0, 1);
                }
            }
            // A tile of the general engine covers several of these, but leaps by only one generation.
            work += 3 * visits * self.circuit.cost() + u64::from(LEAPS_PER_REVIEW) * LEAP as u64;
            if self.generation() > most_generations || work > most_work {
                return false;
            } else if self.awake.used == 0 {
                return true;
            }
            let earlier = std::mem::replace(&mut recent[review as usize % REVIEWS_PER_CYCLE], now);
            repeats = [(now == earlier, repeats[0]), (now.0 == earlier.0, repeats[1])]
                .map(|(is_same, repeats)| if is_same { repeats + 1 } else { 0 });
            if repeats[0] >= MOST_REPEATS[0] || repeats[1] >= MOST_REPEATS[1] {
                break;
            }
            self.lift_ships();
            if review % REVIEWS_PER_SNAPSHOT == 0 {
                self.take_snapshot(1);
            }
        }
        false
    }

    pub fn generation(&self) -> u64 {
        u64::from(self.leaps) * LEAP as u64
    }

    /// A lower bound on the lifespan of a soup that has settled.
    pub fn least_lifespan(&self) -> u64 {
        self.unsettled_at.map_or(0, |generation| generation + 1)
    }

    /// A snapshot of a soup that has settled, from no later than its lifespan and seldom much earlier.
    pub fn before_settling(&self) -> &Snapshot {
        &self.snapshots[0]
    }

    /// The cells as they are now.
    pub fn cells(&mut self) -> CellSet {
        self.take_snapshot(1);
        self.snapshots[1].cells()
    }

    fn take_snapshot(&mut self, slot: usize) {
        let (snapshot, tiles) = (&mut self.snapshots[slot], tiles_in(&mut self.words));
        (snapshot.origin, snapshot.leaps) = (self.origin, self.leaps);
        snapshot.tiles.clear();
        snapshot.tiles.extend(self.occupied.iter().map(|index| (index, tiles[index])));
        snapshot.ships.clone_from(&self.ships);
    }

    /// Leaps until the next review is due or every tile sleeps, and returns the number of tiles that were
    /// advanced. Returns `None` if the soup has reached the rim.
    fn leap_until_review(&mut self) -> Option<u64> {
        let (last, mut visits) = (self.leaps + LEAPS_PER_REVIEW, 0);
        while self.leaps < last && self.awake.used != 0 {
            let Self {
                circuit,
                words,
                awake,
                occupied,
                cleared,
                uncounted,
                due,
                results,
                suspects,
                leaps,
                ..
            } = self;
            let mut leap = Leap { tiles: tiles_in(words), awake, occupied, cleared, suspects };
            specialise!(self.simd, circuit, |simd, circuit| {
                while *leaps < last && leap.awake.used != 0 && leap.suspects.is_empty() {
                    let (count, lines) = leap.awake.move_to(uncounted, due);
                    if lines & RIM != 0 {
                        return None;
                    }
                    results.resize(results.len().max(count), Tile::default());
                    leap.run(simd, circuit, &due[..count], results);
                    (*leaps, visits) = (*leaps + 1, visits + count as u64);
                }
                Some(())
            })?;
            self.put_back_ships()?;
        }
        Some(visits)
    }

    /// Counts the cells, and lists as suspects the tiles that may hold a ship. Returns the population, and
    /// a hash of the tiles that have been busy.
    fn count(&mut self) -> (u32, usize) {
        let (tiles, mut hash) = (tiles_in(&mut self.words), 0usize);
        self.suspects.clear();
        fearless_simd::dispatch!(self.simd, _simd => for y in set_bits(std::mem::take(&mut self.uncounted.used)) {
            for x in set_bits(std::mem::take(&mut self.uncounted.rows[y])) {
                let (index, count) = (y * TILES + x, tiles[y * TILES + x].population());
                let earlier = u32::from(std::mem::replace(&mut self.populations[index], count as u16));
                self.population_of_tiles = self.population_of_tiles + count - earlier;
                hash = hash.rotate_left(5) ^ index;
                // A glider, which has five cells, is too common to wait for a second look at.
                if (count == 5 || count == earlier && (3..=MOST_CELLS_OF_SHIP).contains(&count)) && self.awake.contains(index) {
                    self.suspects.push(index);
                }
            }
        });
        (
            self.population_of_tiles + self.ships.iter().map(|ship| ship.population).sum::<u32>(),
            hash,
        )
    }

    /// The four generations that follow a `window` whose surroundings are empty.
    fn phases(&mut self, window: Window) -> [Window; LEAP] {
        let mut phases = [window; LEAP];
        specialise!(self.simd, &mut self.circuit, |simd, circuit| {
            let [a, b, c, d] = window;
            let mut cells = [
                u32x8::load_array(simd, a),
                u32x8::load_array(simd, b),
                u32x8::load_array(simd, c),
                u32x8::load_array(simd, d),
            ];
            for (phase, moved) in phases.iter_mut().zip(1..) {
                cells = tile::step_and_move_up(simd, circuit, cells);
                for (at, rows) in cells.iter().enumerate() {
                    let lower =
                        if at + moved < 4 { *rows } else { rows.rotate_elements_right::<1>() };
                    phase[(at + moved) % 4] = lower.to_array();
                }
            }
        });
        phases
    }

    /// Lifts those of the suspects that are ships with a clear course.
    fn lift_ships(&mut self) {
        let (leaps, mut found) = (self.leaps, Vec::new());
        while let Some(index) = self.suspects.pop() {
            let cells = tiles_in(&mut self.words)[index].cells;
            let [.., next] = self.phases(cells);
            if next != cells {
                found
                    .extend(Ship::recognise(&cells, &next, index, leaps).map(|ship| (index, ship)));
            }
        }
        // Ships that fly side by side are in each other's way unless they are lifted together.
        while let Some(blocked) = found.iter().position(|(own, ship)| {
            let others = found.iter().filter(|(index, _)| index != own).map(|(_, other)| other);
            let tiles =
                self.occupied.iter().filter(|tile| found.iter().all(|(index, _)| index != tile));
            let mut courses = tiles
                .map(Course::of_tile)
                .chain(others.chain(&self.ships).map(|other| other.course));
            courses.any(|course| ship.course.meets(&course, leaps))
        }) {
            found.swap_remove(blocked);
        }
        if found.is_empty() || self.ships.len() >= MOST_SHIPS {
            return;
        }
        for (index, ship) in found {
            tiles_in(&mut self.words)[index] = Tile::default();
            self.population_of_tiles -= u32::from(std::mem::take(&mut self.populations[index]));
            self.occupied.set(index, false);
            self.awake.add_around(index, [0b111; 3]);
            self.ships.push(ship);
        }
        self.cleared.clone_from(&self.occupied);
    }

    /// Puts each lifted ship back on the tiles if any of the suspects is on its course. Returns `None` if
    /// one of them is too near the rim for that.
    fn put_back_ships(&mut self) -> Option<()> {
        while let Some(index) = self.suspects.pop() {
            let (tile, leaps) = (Course::of_tile(index), self.leaps);
            while let Some(at) = self.ships.iter().position(|ship| ship.course.meets(&tile, leaps))
            {
                let is_inside = |at: &i32| (SIDE..(TILES - 2) * SIDE).contains(&(*at as usize));
                let [x, y] = Some(self.ships[at].course.corner(leaps))
                    .filter(|corner| corner.iter().all(is_inside))?;
                for (&row, y) in self.ships.swap_remove(at).rows().iter().zip(y as usize..) {
                    self.add_row([x as usize, y], row);
                }
                self.suspects
                    .extend(self.occupied.iter().filter(|&index| !self.cleared.contains(index)));
            }
            self.cleared.set(index, true);
        }
        Some(())
    }

    /// Calls `visit` with each ship and each cluster of a soup that has settled, as rows of cells from the
    /// top-left corner. Returns `false` as soon as `visit` does, or if a cluster is too large.
    pub fn for_each_cluster(&mut self, mut visit: impl FnMut(&[u64]) -> bool) -> bool {
        // An oscillator may reach into a tile that is empty at the start of each leap.
        let mut covered = self.occupied.clone();
        let mut pending = Vec::from_iter(self.occupied.iter());
        while let Some(index) = pending.pop() {
            let tiles = tiles_in(&mut self.words);
            let (cells, mut envelope) =
                (tiles[index], tile::plain_window_of(self.simd, tiles, index));
            let window = envelope;
            for phase in &self.phases(window)[..LEAP - 1] {
                envelope
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(phase.as_flattened())
                    .for_each(|(any, row)| *any |= row);
            }
            self.ash.draw(index, &cells, &envelope);
            for other in tile::reached_by(&envelope, index) {
                if !covered.contains(other) {
                    covered.set(other, true);
                    pending.push(other);
                }
            }
        }
        let is_whole = covered.iter().all(|index| self.ash.take_clusters(index, &mut visit));
        if !is_whole {
            covered
                .iter()
                .for_each(|index| self.ash.draw(index, &Tile::default(), &Window::default()));
        }
        is_whole && self.ships.iter().all(|ship| visit(ship.rows()))
    }
}

/// The tiles that `words` has room for.
#[inline(always)]
fn tiles_in(words: &mut [u64]) -> &mut [Tile] {
    bytemuck::pod_align_to_mut(words).1
}
