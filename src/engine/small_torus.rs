//! A torus that fits in one word a row, run until it repeats.
//!
//! On 20x20 the tile engine would spend most of its time on the seam, and finding the start of the
//! cycle would mean running it all again. Here a row wraps by rotation, and every generation is
//! small enough to keep, so the first repeat is seen the moment it happens.

use std::hash::BuildHasher;

use fearless_simd::prelude::*;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::World;
use super::circuit::{AnyCircuit, Circuit, Row, Vector, specialise};
use crate::model::cells::{CellSet, Word, low_bits};
use crate::model::geometry::Cell;

const MOST_ROWS: usize = 256;

/// The history is given up at this many words: 16 MiB.
const MOST_WORDS: usize = 1 << 21;

pub(crate) struct SmallTorus {
    corner: Cell,
    width: u32,
    height: usize,
    /// Every generation's rows, end to end.
    history: Vec<u64>,
    populations: Vec<u128>,
}

impl SmallTorus {
    /// `None` if the grid is not a small torus.
    pub fn new(cells: &CellSet, world: &World) -> Option<Self> {
        let (width, height) =
            world.grid.plain_torus().filter(|&(x, y)| x <= 64 && y <= MOST_ROWS as u64)?;
        let corner = world.grid.extent().min;
        let mut history = Vec::with_capacity(512 * height as usize);
        history.extend((0..height as i64).map(|y| cells.bits_at(corner.offset(0, y))));
        Some(Self {
            corner,
            width: width as u32,
            height: height as usize,
            history,
            populations: Vec::new(),
        })
    }

    /// Runs until a generation equals an earlier one, and gives the earlier. It gives `None` at
    /// generation `cap`, or sooner if the history grows too long.
    pub fn run(&mut self, world: &World, cap: u64) -> Option<u64> {
        let cap = cap.min((MOST_WORDS / self.height) as u64) as usize;
        specialise!(world.simd, &mut AnyCircuit::new(&world.rule), |simd, circuit| self
            .search(simd, circuit, cap))
    }

    /// The population of each generation reached, from the first.
    pub fn populations(&self) -> &[u128] {
        &self.populations
    }

    pub fn cells(&self, generation: u64) -> CellSet {
        let rows = self.history[generation as usize * self.height..][..self.height].iter();
        CellSet::from_words(
            rows.zip(0..).map(|(&bits, y)| Word { start: self.corner.offset(0, y), bits }),
        )
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, circuit: &mut impl Circuit, cap: usize) -> Option<u64> {
        let mut seen: HashTable<(u64, usize)> = HashTable::with_capacity(448);
        let mut padded = [0; MOST_ROWS + 6];
        let height = self.height;
        for generation in 0..=cap {
            let rows = &self.history[generation * height..];
            self.populations.push(rows.iter().map(|row| row.count_ones()).sum::<u32>().into());
            let hash = FxBuildHasher.hash_one(rows);
            let same = |&(other, at): &(u64, usize)| {
                other == hash && self.history[at * height..].starts_with(rows)
            };
            match seen.entry(hash, same, |&(hash, _)| hash) {
                Entry::Occupied(entry) => return Some(entry.get().1 as u64),
                Entry::Vacant(entry) => entry.insert((hash, generation)),
            };
            padded[1..=height].copy_from_slice(rows);
            (padded[0], padded[height + 1]) = (rows[height - 1], rows[0]);
            self.step(simd, circuit, &padded);
        }
        None
    }

    /// Appends the generation after `padded`, which has the last row before the first and the
    /// first after the last.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, circuit: &mut impl Circuit, padded: &[u64]) {
        let (end, last) = (self.history.len() + self.height, self.width - 1);
        for y in (0..self.height).step_by(4) {
            circuit.apply::<S, 1>(
                simd,
                #[inline(always)]
                |at| {
                    let centre = Vector::from_slice(simd, &padded[y + at..][..4]);
                    Row {
                        west: centre << 1 | centre >> last,
                        centre,
                        east: centre >> 1 | centre << last,
                    }
                },
                #[inline(always)]
                |_, next| {
                    self.history.extend_from_slice(&(next & low_bits(self.width.into())).to_array())
                },
            );
        }
        self.history.truncate(end);
    }
}
