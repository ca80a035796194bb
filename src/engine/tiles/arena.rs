//! The tiles that exist, who their neighbours are, and which are awake.

use super::bitmap::{Around, Bitmap, ITSELF};
use super::layout::{Layout, OFF_GRID};
use super::seam::{self, Strip};
use crate::HashMap;
use crate::model::cells::set_bits;
use crate::model::geometry::{Cell, NEIGHBOURHOOD};

/// What the kernel needs to know of a tile, beside its cells.
#[derive(Clone, Default)]
pub(super) struct Links {
    /// The indices of the tile and its neighbours. An absent one is tile 0, which stays empty.
    pub around: [u32; 9],
    /// Those that exist and are on the grid.
    pub present: Around,
    /// Those on the grid that do not exist, and the tile itself if ghosts show it.
    pub watched: Around,
    pub mask: u8,
}

#[derive(Clone)]
pub(super) struct Arena {
    pub layout: Layout,
    pub indices: HashMap<Cell, u32>,
    pub keys: Vec<Cell>,
    pub links: Vec<Links>,
    strips: Vec<Vec<Strip>>,
    /// The even generation of every tile, and the odd.
    pub bitmaps: [Vec<Bitmap>; 2],
    /// A bit for each tile that the next generation must visit.
    pub awake: Vec<u64>,
    vacant: Vec<u32>,
    most_tiles: usize,
    /// Whether a tile was refused for lack of memory. The cells are still right, but cannot go on.
    pub overflowed: bool,
}

impl Arena {
    /// Two bitmaps, with the key, the links and an entry of the map.
    const BYTES_PER_TILE: usize = 2 * size_of::<Bitmap>() + 160;

    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            indices: HashMap::default(),
            keys: vec![Cell::default()],
            links: vec![Links::default()],
            strips: vec![Vec::new()],
            bitmaps: [vec![Bitmap::default()], vec![Bitmap::default()]],
            awake: vec![0],
            vacant: Vec::new(),
            most_tiles: 0,
            overflowed: false,
        }
    }

    pub fn set_limit(&mut self, bytes: u64) {
        self.most_tiles = (bytes / Self::BYTES_PER_TILE as u64).min(u32::MAX.into()) as usize;
    }

    /// The index of a tile, which is made if need be and there is room.
    #[inline]
    pub fn tile(&mut self, key: Cell) -> Option<usize> {
        self.indices.get(&key).copied().or_else(|| self.create(key)).map(|index| index as usize)
    }

    /// Makes room for `tiles` in all, as far as the limit goes.
    pub fn reserve(&mut self, tiles: usize) {
        let more = tiles.min(self.most_tiles).saturating_sub(self.keys.len());
        self.bitmaps.iter_mut().for_each(|bitmaps| bitmaps.reserve_exact(more));
    }

    pub fn bytes(&self) -> u128 {
        (self.bitmaps[0].capacity() * Self::BYTES_PER_TILE) as u128
    }

    fn create(&mut self, key: Cell) -> Option<u32> {
        if self.indices.len() + 1 >= self.most_tiles {
            self.overflowed = true;
            return None;
        }
        let index = self.vacant.pop().unwrap_or_else(|| {
            if self.keys.len() == self.bitmaps[0].capacity() {
                self.reserve(2 * self.keys.len() + 8);
            }
            self.keys.push(key);
            self.links.push(Links::default());
            self.strips.push(Vec::new());
            self.bitmaps.iter_mut().for_each(|bitmaps| bitmaps.push(Bitmap::default()));
            self.awake.resize(self.keys.len().div_ceil(64), 0);
            self.keys.len() as u32 - 1
        });
        self.indices.insert(key, index);
        let mask = self.layout.mask_of(key);
        let strips = if mask == OFF_GRID { Vec::new() } else { seam::strips(&self.layout, key) };
        let mut links =
            Links { mask, watched: if strips.is_empty() { 0 } else { ITSELF }, ..Links::default() };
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
        let at = index as usize;
        (self.keys[at], self.links[at], self.strips[at]) = (key, links, strips);
        Some(index)
    }

    /// Tells `tile` that its neighbour in `place` has come or gone.
    fn relink(&mut self, tile: u32, place: usize, neighbour: u32, on_grid: bool) {
        let links = &mut self.links[tile as usize];
        links.around[place] = neighbour;
        links.present ^= Around::from(on_grid) << place;
        links.watched ^= Around::from(on_grid) << place;
    }

    pub fn wake(&mut self, index: usize) {
        self.awake[index / 64] |= 1 << (index % 64);
    }

    pub fn awake_tiles(&self) -> impl Iterator<Item = usize> + '_ {
        self.awake
            .iter()
            .enumerate()
            .flat_map(|(word, &bits)| set_bits(bits).map(move |bit| 64 * word + bit))
    }

    /// Every tile with a cell on the grid, in memory order.
    pub fn tiles_on_grid(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.links.len()).filter(|&index| self.links[index].present & ITSELF != 0)
    }

    /// Wakes the tiles in `touched` round a tile, making those that do not exist.
    #[inline(always)]
    pub fn wake_around(&mut self, index: usize, touched: Around) {
        let Links { around, present, watched, .. } = self.links[index];
        for place in set_bits((touched & present).into()) {
            self.wake(around[place] as usize);
        }
        for place in set_bits((touched & watched & !ITSELF).into()) {
            let key = self.layout.beside(self.keys[index], NEIGHBOURHOOD[place]);
            if let Some(neighbour) = self.tile(key) {
                self.wake(neighbour);
            }
        }
    }

    /// Copies a tile's edge to the ghosts that show it, and wakes whoever sees a ghost change.
    #[inline(always)]
    pub fn refresh_ghosts(&mut self, index: usize, parity: usize) {
        for at in 0..self.strips[index].len() {
            let strip = self.strips[index][at];
            let bits = strip.read(&self.bitmaps[parity][index]);
            let target = match bits {
                0 => self.indices.get(&strip.target).map(|&target| target as usize),
                _ => self.tile(strip.target),
            };
            if let Some(target) = target
                && strip.write(&mut self.bitmaps[parity][target], bits)
            {
                self.wake_around(target, strip.touches);
            }
        }
    }

    /// Frees the tiles that are asleep and empty in both generations. To their neighbours they
    /// look like tile 0 already.
    pub fn free_blank_tiles(&mut self) {
        for index in 1..self.links.len() {
            let Links { around, mask, .. } = self.links[index];
            let in_use = around[4] != 0;
            let asleep = self.awake[index / 64] >> (index % 64) & 1 == 0;
            if in_use && asleep && self.bitmaps.iter().all(|bitmaps| bitmaps[index].is_blank()) {
                for (place, other) in
                    around.into_iter().enumerate().filter(|&(_, other)| other != 0)
                {
                    self.relink(other, 8 - place, 0, mask != OFF_GRID);
                }
                self.links[index] = Links::default();
                self.indices.remove(&self.keys[index]);
                self.vacant.push(index as u32);
            }
        }
    }
}
