//! A torus that fits in one word a row.
//!
//! On 20x20 the tile engine would spend most of its time on the seam. Here a row wraps by rotation,
//! and a copy of the last row lies before the first and one of the first after the last, so four
//! rows at a time go through the circuit with no case to tell apart:
//!
//! ```text
//! rows:  | last | 0 | 1 | 2 | ... | last | 0 | padding
//! ```
//!
//! Nothing sleeps and nothing is remembered, so it suits a young soup and not a long run.

use std::sync::Arc;

use fearless_simd::prelude::*;

use super::circuit::{AnyCircuit, Circuit, Row, Vector, specialise};
use super::{Changes, Curve, Stepper, World};
use crate::error::Result;
use crate::model::cells::{CellSet, Word, low_bits};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;

const MOST_ROWS: u64 = 256;

/// Generations in one call of `advance`.
const SLICE: u64 = 1024;

#[derive(Clone)]
pub(crate) struct SmallTorus {
    world: Arc<World>,
    circuit: AnyCircuit,
    rows: Rows,
    generations: u64,
}

#[derive(Clone)]
struct Rows {
    corner: Cell,
    width: u32,
    height: usize,
    now: Vec<u64>,
    before: Vec<u64>,
    population: u32,
}

impl SmallTorus {
    /// `None` if the grid is not a small torus.
    pub fn new(cells: &CellSet, world: &Arc<World>) -> Option<Self> {
        let (width, height) = world.grid.plain_torus()?;
        if width > 64 || height > MOST_ROWS {
            return None;
        }
        let corner = world.grid.extent().min;
        let mut now = vec![0; height.next_multiple_of(4) as usize + 2];
        for (row, y) in now[1..].iter_mut().zip(0..height as i64) {
            *row = cells.bits_at(corner.offset(0, y));
        }
        let rows = Rows {
            corner,
            width: width as u32,
            height: height as usize,
            before: now.clone(),
            now,
            population: cells.population() as u32,
        };
        Some(Self { world: world.clone(), circuit: world.circuit.clone(), rows, generations: 0 })
    }
}

impl Rows {
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, circuit: &mut impl Circuit) {
        std::mem::swap(&mut self.now, &mut self.before);
        let Self { now, before, .. } = self;
        (before[0], before[self.height + 1]) = (before[self.height], before[1]);
        let last = self.width - 1;
        let mask = low_bits(self.width.into());
        let mut population = 0;
        for (window, next) in before.windows(6).step_by(4).zip(now[1..].chunks_exact_mut(4)) {
            circuit.apply::<S, 1>(
                simd,
                #[inline(always)]
                |at| {
                    let centre = Vector::from_slice(simd, &window[at..][..4]);
                    let west = centre << 1 | centre >> last;
                    let east = centre >> 1 | centre << last;
                    Row { west, centre, east }
                },
                #[inline(always)]
                |_, cells| next.copy_from_slice(&(cells & mask).to_array()),
            );
            population += next.iter().map(|row| row.count_ones()).sum::<u32>();
        }
        // The last vector may have reached past the grid.
        let padding = &now[self.height + 1..now.len() - 1];
        self.population =
            population - padding.iter().take(3).map(|row| row.count_ones()).sum::<u32>();
    }

    fn words(&self) -> impl Iterator<Item = Word> {
        let rows = self.now[1..=self.height].iter().enumerate();
        rows.map(|(y, &bits)| Word { start: self.corner.offset(0, y as i64), bits })
    }
}

impl Stepper for SmallTorus {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_until(u128::MAX, most, curve)
    }

    fn advance_until(&mut self, population: u128, most: u64, mut curve: Curve<'_>) -> Result<u64> {
        let before = self.generations;
        specialise!(self.world.simd, &mut self.circuit, |simd, circuit| {
            for _ in 0..most.min(SLICE) {
                self.rows.step(simd, circuit);
                self.generations += 1;
                if let Some(curve) = &mut curve {
                    curve.push(self.rows.population.into());
                }
                if population == self.rows.population.into() {
                    break;
                }
            }
        });
        Ok(self.generations - before)
    }

    fn population(&self) -> u128 {
        self.rows.population.into()
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        let Rows { now, before, height, .. } = &self.rows;
        let only_in = |one: &[u64], other: &[u64]| {
            (1..=*height).map(|y| u128::from((one[y] & !other[y]).count_ones())).sum()
        };
        let changes = Changes { births: only_in(now, before), deaths: only_in(before, now) };
        Ok((self.generations > 0).then_some(changes))
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Ok(self.cells()?.bounds())
    }

    fn cells(&self) -> Result<LiveCells> {
        let Rows { corner, height, now, .. } = &self.rows;
        let mut cells = CellSet::with_room_for(height / 4 + 4);
        cells.insert_rows(*corner, now[1..=*height].iter().copied());
        Ok(cells.into())
    }

    fn equals(&self, other: &CellSet) -> bool {
        self.rows.words().all(|word| word.bits == other.bits_at(word.start))
    }

    fn work(&self) -> u64 {
        self.generations * self.circuit.cost() * self.rows.height.div_ceil(64) as u64
    }

    fn bytes(&self) -> u128 {
        2 * size_of_val(&self.rows.now[..]) as u128
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }
}
