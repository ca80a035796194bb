//! The tiles that exist, who their neighbours are, and which are awake.

use fearless_simd::{Level, dispatch};

use super::agenda::{Agenda, Around, Differences, ITSELF, chosen_tiles};
use super::bitmap::{Bitmap, RowOrColumn, SIDE};
use super::layout::{Layout, OFF_GRID};
use super::seam::{self, Strip};
use crate::HashMap;
use crate::model::cells::set_bits;
use crate::model::geometry::{Cell, NEIGHBOURHOOD};

/// What a sweep needs to know of a tile, beside its cells.
#[derive(Clone, Default)]
pub(super) struct Links {
    /// The indices of the tile and its neighbours. An absent one is tile 0, which stays empty.
    pub around: [u32; 9],
    /// Those that exist and are on the grid.
    present: Around,
    /// Those on the grid that do not exist, and the tile itself if its changes are to be reported:
    /// always if ghosts show it, and otherwise once.
    pub watched: Around,
    pub mask: u8,
}

#[derive(Clone)]
pub(super) struct Arena {
    pub layout: Layout,
    pub simd: Level,
    pub indices: HashMap<Cell, u32>,
    pub keys: Vec<Cell>,
    pub links: Vec<Links>,
    strips: Vec<Vec<Strip>>,
    /// A bit for each tile that is on the grid.
    pub on_grid: Vec<u64>,
    /// Which of the two bitmaps, populations and agendas is the present.
    pub parity: usize,
    /// The even generation of every tile, and the odd.
    pub bitmaps: [Vec<Bitmap>; 2],
    pub populations: [u64; 2],
    pub agendas: [Agenda; 2],
    /// The watched tiles that have changed, which includes every new one that came to life.
    pub stirred: Vec<Cell>,
    vacant: Vec<u32>,
    most_tiles: usize,
    /// Whether a tile was refused for lack of memory. The cells are still right, but cannot go on.
    pub overflowed: bool,
}

impl Arena {
    /// Two bitmaps, with the key, the links, the rows that are due and an entry of the map.
    const BYTES_PER_TILE: usize = 2 * size_of::<Bitmap>() + 176;

    pub fn new(layout: Layout, simd: Level) -> Self {
        let mut arena = Self {
            layout,
            simd,
            indices: HashMap::default(),
            keys: Vec::new(),
            links: Vec::new(),
            strips: Vec::new(),
            on_grid: Vec::new(),
            parity: 0,
            bitmaps: Default::default(),
            populations: [0; 2],
            agendas: Default::default(),
            stirred: Vec::new(),
            vacant: Vec::new(),
            most_tiles: 0,
            overflowed: false,
        };
        arena.add_slot();
        arena
    }

    pub fn set_limit(&mut self, bytes: u64) {
        self.most_tiles = (bytes / Self::BYTES_PER_TILE as u64).min(u32::MAX.into()) as usize;
    }

    /// The index of a tile, which is made if need be and there is room.
    #[inline]
    pub fn tile(&mut self, key: Cell) -> Option<usize> {
        self.existing(key).or_else(|| self.create(key))
    }

    #[inline]
    pub fn existing(&self, key: Cell) -> Option<usize> {
        self.indices.get(&key).map(|&index| index as usize)
    }

    /// Makes room for `tiles` in all, as far as the limit goes.
    pub fn reserve(&mut self, tiles: usize) {
        let more = tiles.min(self.most_tiles).saturating_sub(self.keys.len());
        self.bitmaps.iter_mut().for_each(|bitmaps| bitmaps.reserve_exact(more));
    }

    pub fn bytes(&self) -> u128 {
        (self.bitmaps[0].capacity() * Self::BYTES_PER_TILE) as u128
    }

    fn add_slot(&mut self) -> u32 {
        if self.keys.len() == self.bitmaps[0].capacity() {
            self.reserve(2 * self.keys.len() + 8);
        }
        self.keys.push(Cell::default());
        self.links.push(Links::default());
        self.strips.push(Vec::new());
        self.bitmaps.iter_mut().for_each(|bitmaps| bitmaps.push(Bitmap::BLANK));
        self.agendas.iter_mut().for_each(|agenda| agenda.make_room_for(self.keys.len()));
        self.on_grid.resize(self.keys.len().div_ceil(64), 0);
        self.keys.len() as u32 - 1
    }

    fn create(&mut self, key: Cell) -> Option<usize> {
        if self.indices.len() + 1 >= self.most_tiles {
            self.overflowed = true;
            return None;
        }
        let index = self.vacant.pop().unwrap_or_else(|| self.add_slot());
        self.indices.insert(key, index);
        let mask = self.layout.mask_of(key);
        let mut links = Links { mask, watched: ITSELF, ..Links::default() };
        for (place, step) in NEIGHBOURHOOD.into_iter().enumerate() {
            let beside = self.layout.beside(key, step);
            let on_grid = Around::from(self.layout.keys.contains(beside)) << place;
            let Some(&other) = self.indices.get(&beside) else {
                links.watched |= on_grid;
                continue;
            };
            links.around[place] = other;
            links.present |= on_grid;
            self.relink(other, 8 - place, index, mask != OFF_GRID);
        }
        let index = index as usize;
        self.keys[index] = key;
        self.links[index] = links;
        self.strips[index] =
            if mask == OFF_GRID { Vec::new() } else { seam::strips(&self.layout, key) };
        self.on_grid[index / 64] |= u64::from(mask != OFF_GRID) << (index % 64);
        self.agendas.iter_mut().for_each(|agenda| agenda.due[index / 64][index % 64] = 0);
        Some(index)
    }

    /// Tells `tile` that its neighbour in `place` has come or gone.
    fn relink(&mut self, tile: u32, place: usize, neighbour: u32, on_grid: bool) {
        let links = &mut self.links[tile as usize];
        links.around[place] = neighbour;
        links.present ^= Around::from(on_grid) << place;
        links.watched ^= Around::from(on_grid) << place;
    }

    /// Frees the tiles that are asleep and empty in both generations. To their neighbours they
    /// look like tile 0 already.
    pub fn free_blank_tiles(&mut self) {
        for index in 1..self.links.len() {
            let Links { around, mask, .. } = self.links[index];
            let in_use = around[4] != 0;
            let asleep = !self.agenda().is_awake(index);
            if in_use && asleep && self.bitmaps.iter().all(|bitmaps| bitmaps[index].is_blank()) {
                // It may have died since it was last counted.
                self.recount(index);
                for (place, other) in
                    around.into_iter().enumerate().filter(|&(_, other)| other != 0)
                {
                    self.relink(other, 8 - place, 0, mask != OFF_GRID);
                }
                self.links[index] = Links::default();
                self.on_grid[index / 64] &= !(1 << (index % 64));
                self.indices.remove(&self.keys[index]);
                self.vacant.push(index as u32);
            }
        }
    }

    /// What the next generation must visit.
    pub fn agenda(&self) -> &Agenda {
        &self.agendas[self.parity]
    }

    /// Makes the generation that was just swept the present.
    pub fn turn(&mut self) {
        self.agendas[self.parity].awake.fill(0);
        self.parity ^= 1;
        // A sweep wakes its neighbours without asking whether they are absent or off the grid.
        let awake = self.agendas[self.parity].awake.iter_mut();
        awake.zip(&self.on_grid).for_each(|(awake, on_grid)| *awake &= on_grid);
    }

    pub fn wake_all(&mut self) {
        chosen_tiles(&self.on_grid).for_each(|index| self.agendas[self.parity].wake(index, !0));
    }

    /// Has the next change in a tile reported in `stirred`.
    pub fn watch(&mut self, index: usize) {
        self.links[index].watched |= ITSELF;
    }

    /// Tells whoever watches a tile that it has changed.
    pub fn report(&mut self, index: usize, differences: Differences) {
        self.stirred.push(self.keys[index]);
        if self.strips[index].is_empty() {
            self.links[index].watched &= !ITSELF;
        } else {
            self.refresh_ghosts(index, differences);
        }
    }

    /// Counts the cells that were put in a tile from outside, and wakes or tells all who see them.
    pub fn settle_new_cells(&mut self, index: usize) {
        self.recount(index);
        let mut cells = Differences::default();
        dispatch!(self.simd, simd => for bitmaps in &self.bitmaps {
            cells.leftmost |= bitmaps[index].line(simd, RowOrColumn::Column(0));
            cells.anywhere |= bitmaps[index].inhabited_rows(simd, self.mask(index));
            cells.rightmost |= bitmaps[index].line(simd, RowOrColumn::Column(SIDE - 1));
        });
        if cells.anywhere != 0 {
            self.wake_around(index, cells);
            self.report(index, cells);
        }
    }

    /// Wakes the rows that see `differences` round a tile, making the tiles that do not exist.
    #[inline(always)]
    pub fn wake_around(&mut self, index: usize, differences: Differences) {
        let absent = differences.touched() & self.links[index].watched & !ITSELF;
        for place in set_bits(absent.into()) {
            self.tile(self.layout.beside(self.keys[index], NEIGHBOURHOOD[place]));
        }
        let Links { around, present, .. } = &self.links[index];
        let waking = differences.touched() & present;
        for (place, &neighbour) in around.iter().enumerate() {
            if waking >> place & 1 == 1 {
                self.agendas[self.parity].wake(neighbour as usize, differences.seen_from(place));
            }
        }
    }

    /// Copies a tile's edge to the ghosts that show it, and wakes whoever sees a ghost change.
    fn refresh_ghosts(&mut self, index: usize, differences: Differences) {
        dispatch!(self.simd, simd => for at in 0..self.strips[index].len() {
            let strip = self.strips[index][at];
            if !strip.may_show(differences) {
                continue;
            }
            let bits = strip.read(simd, &self.bitmaps[self.parity][index]);
            let target = if bits == 0 { self.existing(strip.target) } else { self.tile(strip.target) };
            if let Some(target) = target
                && let Some(ghosts) = strip.write(simd, &mut self.bitmaps[self.parity][target], bits)
            {
                self.wake_around(target, ghosts);
            }
        });
    }
}
