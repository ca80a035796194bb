//! Sets of the small plane's tiles, as bits.

use super::tile::TILES;
use crate::model::cells::set_bits;

/// A set of the plane's tiles.
#[derive(Clone)]
pub(super) struct TileSet {
    /// A bit for each tile.
    pub rows: [u64; TILES],
    /// A bit for each row that may have a tile.
    pub used: u64,
}

impl Default for TileSet {
    fn default() -> Self {
        Self { rows: [0; TILES], used: 0 }
    }
}

impl TileSet {
    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.rows[index / TILES % TILES] >> (index % TILES) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, is_member: bool) {
        let (y, x) = (index / TILES % TILES, index % TILES);
        self.rows[y] = self.rows[y] & !(1 << x) | u64::from(is_member) << x;
        self.used |= 1 << y;
    }

    /// Adds some of the 3x3 tiles round the one with this `index`, as in [`Outcome`](super::tile::Outcome).
    #[inline(always)]
    pub fn add_around(&mut self, index: usize, some: [u64; 3]) {
        let (top, left) = ((index / TILES - 1) % TILES, (index - 1) % TILES);
        for (row, tiles) in self.rows[top.min(TILES - 3)..].iter_mut().zip(some) {
            *row |= tiles << left;
        }
        self.used |= u64::from(some[1] != 0) * (0b111 << top);
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        set_bits(self.used).flat_map(|y| set_bits(self.rows[y]).map(move |x| y * TILES + x))
    }

    /// Moves the tiles to `others`, and lists their indices at the start of `list`. Returns their number,
    /// and a bit for each row and each column that they may be in.
    #[inline(always)]
    pub fn move_to(&mut self, others: &mut Self, list: &mut [u16]) -> (usize, u64) {
        let (mut count, mut lines) = (0, self.used);
        others.used |= self.used;
        for y in set_bits(std::mem::take(&mut self.used)) {
            let mut row = std::mem::take(&mut self.rows[y]);
            (others.rows[y], lines) = (others.rows[y] | row, lines | row);
            let end = count + row.count_ones() as usize;
            // Writing four at a time, even if some are rubbish, spares the processor wrong guesses.
            loop {
                for index in &mut list[count..count + 4] {
                    *index = (y * TILES) as u16 + row.trailing_zeros() as u16;
                    row &= row.wrapping_sub(1);
                }
                count = end.min(count + 4);
                if row == 0 {
                    break;
                }
            }
        }
        (count, lines)
    }

    pub fn clear(&mut self) {
        set_bits(std::mem::take(&mut self.used)).for_each(|y| self.rows[y] = 0);
    }
}
