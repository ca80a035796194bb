//! Lifting spaceships out of the tiles, and landing them again.
//!
//! A glider keeps a tile awake for ever, and a methuselah is soon mostly gliders. But where a
//! spaceship will be is only arithmetic, for as long as nothing comes near it.
//!
//! **Lifting.** Now and then the tiles that are awake are searched for a small *island*: cells
//! that have some tiles to themselves. `species` runs its shape alone, under whatever rule, to see
//! whether it comes back in another place. If so it is erased from the tiles, and joins the
//! `fleet`.
//!
//! **Flying.** A ship flies in *legs* of about a tile. Before each it *claims* every tile that it
//! will come within reach of, which must be empty and clear of the grid's edges:
//!
//! ```text
//! +--------+--------+--------+
//! |        |: : : : |: : : : |
//! |  OO    |: .O. : |: : : : |    The glider has claimed four tiles.
//! |  OO    |: ..O : |: : : : |    The block and the blinker are beyond its reach,
//! +--------+:-OOO-:-+:-:-:-:-+    for as long as those tiles stay empty.
//! |        |: : : \ |: : : : |
//! |  OOO   |: : : : |\ : : : |
//! +--------+--------+--------+
//! ```
//!
//! Two ships may claim one tile only if they have one velocity and are apart, and so stay apart.
//! Each looks only at the claims on its own tiles, so a fleet costs in proportion to its size.
//!
//! **Landing.** When a leg ends, or a cell is born in a claimed tile, the ship needs a new leg. If
//! none is clear it is written back into the tiles. That is always in time: a generation earlier
//! the claimed tiles were still empty, so nothing has yet seen both the ship and anything else.
//! Collisions, walls and seams are thus all left to the tiles.

mod fleet;
mod species;

use super::agenda::chosen_tiles;
use super::arena::Arena;
use crate::model::geometry::Rect;
use crate::model::rule::Rule;
use fleet::{Fleet, FlightNumber, Ship};
use species::{Catalogue, Island, LONGEST_SIDE};

/// Cells this far apart, or nearer, have a neighbour in common.
const REACH: i64 = 2;

/// Islands are looked for once in this many generations, in which a ship of speed c/2 crosses a
/// quarter of a tile. That takes about 1% of the time of ash that has none.
const SEARCH_INTERVAL: u64 = 32;

/// The lengths of leg that are tried, in cells. A ship is lifted only for a long one.
const LONG_LEG: i64 = 64;
const SHORT_LEG: i64 = 16;

/// What it costs to plan a leg, and to look at an island, in steps of a tile.
const WORK_PER_LEG: u64 = 8;
const WORK_PER_ISLAND: u64 = 4;

#[derive(Clone)]
pub(super) struct Lifting {
    pub fleet: Fleet,
    catalogue: Catalogue,
    /// No more ships are lifted once the fleet has this size.
    most_bytes: usize,
    pub work: u64,
}

impl Lifting {
    pub fn new(most_bytes: usize) -> Self {
        Self { fleet: Fleet::default(), catalogue: Catalogue::default(), most_bytes, work: 0 }
    }

    pub fn bytes(&self) -> u128 {
        (self.fleet.bytes() + self.catalogue.bytes()) as u128
    }

    /// The first generation that cannot be passed without calling [`Self::prepare`], if the tiles
    /// are all asleep.
    pub fn next_event(&self) -> u64 {
        self.fleet.next_to_end().map_or(u64::MAX, |(_, end)| end)
    }

    /// Makes it safe to step from `generation`, unless the arena overflows.
    #[inline]
    pub fn prepare(&mut self, arena: &mut Arena, generation: u64, rule: &Rule) {
        if self.fleet.len() > 0 {
            self.reroute_or_land(arena, generation);
        }
        if generation % SEARCH_INTERVAL == SEARCH_INTERVAL - 1
            && !rule.has_b0()
            && !arena.overflowed
        {
            self.lift_all(arena, generation, rule);
        }
        arena.stirred.clear();
    }

    fn lift_all(&mut self, arena: &mut Arena, generation: u64, rule: &Rule) {
        let awake: Vec<usize> = chosen_tiles(&arena.agenda().awake).collect();
        for index in awake {
            // Every row of a ship is near a change, and few tiles of ash have only such rows.
            let rows = arena.inhabited_rows(index, arena.parity);
            let is_all_moving = rows != 0 && rows & !arena.agenda().rows_due(index) == 0;
            if is_all_moving && self.fleet.bytes() < self.most_bytes {
                self.try_to_lift(arena, index, generation, rule);
            }
        }
    }

    fn try_to_lift(
        &mut self,
        arena: &mut Arena,
        index: usize,
        generation: u64,
        rule: &Rule,
    ) -> Option<()> {
        let (island, tiles) = island_at(arena, index)?;
        self.work += WORK_PER_ISLAND;
        let species = self.catalogue.identify(&island, rule, &mut self.work)?;
        let ship = Ship { species, since: generation, origin: island.bounds.min };
        let leg = self.clear_leg(&ship, LONG_LEG, arena, generation, &tiles)?;
        tiles.into_iter().for_each(|index| arena.erase(index));
        self.depart(ship, leg, arena);
        Some(())
    }

    /// Sees to each flight that has ended, or in whose tiles something has stirred.
    fn reroute_or_land(&mut self, arena: &mut Arena, generation: u64) {
        while let Some((number, end)) = self.fleet.next_to_end()
            && end <= generation
            && !arena.overflowed
        {
            self.renew(number, arena, generation);
        }
        // A landing stirs tiles in its turn.
        while let Some(key) = arena.stirred.pop() {
            for number in self.fleet.claimants(key).collect::<Vec<_>>() {
                self.renew(number, arena, generation);
            }
        }
    }

    fn renew(&mut self, number: FlightNumber, arena: &mut Arena, generation: u64) {
        let Some(ship) = self.fleet.remove(number) else { return };
        let clear_leg = |length| self.clear_leg(&ship, length, arena, generation, &[]);
        match [LONG_LEG, SHORT_LEG].into_iter().find_map(clear_leg) {
            Some(leg) => self.depart(ship, leg, arena),
            None => self.land(ship, arena, generation),
        }
    }

    /// The keys of the tiles on a ship's way for about `length` cells, and when it will have gone
    /// so far. `None` if anything is in them but the ship itself, which may be in its `own`.
    fn clear_leg(
        &self,
        ship: &Ship,
        length: i64,
        arena: &Arena,
        generation: u64,
        own: &[usize],
    ) -> Option<(Rect, u64)> {
        let (course, end) = ship.course(generation, (length / ship.species.stride()).max(1))?;
        let tiles = arena.layout.keys_of(course.padded(REACH));
        let is_empty = |index| own.contains(&index) || extent_of(arena, index).is_none();
        let is_harmless = |other| fly_in_formation(ship, self.fleet.ship(other), generation);
        let is_clear = is_clear_of_edges(arena, course)
            && tiles.cells().filter_map(|key| arena.existing(key)).all(is_empty)
            && tiles.cells().flat_map(|key| self.fleet.claimants(key)).all(is_harmless);
        is_clear.then_some((tiles, end))
    }

    fn depart(&mut self, ship: Ship, (tiles, end): (Rect, u64), arena: &mut Arena) {
        for key in tiles.cells() {
            if let Some(index) = arena.existing(key) {
                arena.watch(index);
            }
        }
        self.work += WORK_PER_LEG;
        self.fleet.add(ship, tiles, end);
    }

    /// Writes a ship into the tiles, with its generation before, as if it had never left. Without
    /// the memory for that it stays where it is, and the arena cannot go on.
    fn land(&mut self, ship: Ship, arena: &mut Arena, generation: u64) {
        let keys = arena.layout.keys_of(ship.bounds(generation - 1).union(ship.bounds(generation)));
        let Some(tiles) = keys.cells().map(|key| arena.tile(key)).collect::<Option<Vec<_>>>()
        else {
            return self.fleet.add(ship, keys, generation);
        };
        for (ago, parity) in [(0, arena.parity), (1, arena.parity ^ 1)] {
            ship.words(generation - ago)
                .for_each(|word| arena.toggle(word.start, &[word.bits], parity));
        }
        tiles.into_iter().for_each(|index| arena.settle_new_cells(index));
        self.work += WORK_PER_LEG;
    }
}

fn is_clear_of_edges(arena: &Arena, cells: Rect) -> bool {
    arena.layout.grid.extent().clearance(cells) >= REACH as u64
}

/// The box round a tile's cells in this generation and the last.
fn extent_of(arena: &Arena, index: usize) -> Option<Rect> {
    (0..2).filter_map(|parity| arena.bounds(index, parity)).reduce(Rect::union)
}

/// The cells of a tile and of every tile within their reach, and so on, if they stay few. The
/// last generation counts too, so that nothing outside owes anything to what will be erased.
fn island_at(arena: &Arena, index: usize) -> Option<(Island, Vec<usize>)> {
    let mut extent = extent_of(arena, index)?;
    while extent.width().max(extent.height()) <= LONGEST_SIDE && is_clear_of_edges(arena, extent) {
        let near = arena.layout.keys_of(extent.padded(REACH)).cells();
        let tiles: Vec<usize> = near.filter_map(|key| arena.existing(key)).collect();
        let extents = tiles.iter().filter_map(|&index| extent_of(arena, index));
        let whole = extents.fold(extent, Rect::union);
        if whole == extent {
            let mut rows = vec![0; extent.height() as usize];
            for word in tiles.iter().flat_map(|&index| arena.words(index)) {
                let bits = u128::from(word.bits) << 64 >> (extent.min.x - word.start.x + 64);
                rows[(word.start.y - extent.min.y) as usize] |= bits as u64;
            }
            return Some((Island::new(extent.min, &rows)?, tiles));
        }
        extent = whole;
    }
    None
}

/// Whether two ships have one velocity, and are too far apart for any of their phases to touch.
/// Each hull moves in jumps of a stride, by which the gap between them may shrink.
fn fly_in_formation(ship: &Ship, other: &Ship, generation: u64) -> bool {
    let margin = REACH + ship.species.stride() + other.species.stride();
    let hulls = ship.course(generation, 1).zip(other.course(generation, 1));
    ship.species.has_velocity_of(&other.species)
        && hulls.is_some_and(|((hull, _), (other, _))| !hull.padded(margin).overlaps(other))
}
