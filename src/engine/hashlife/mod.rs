//! HashLife: a quadtree that remembers the future of every square it has seen.
//!
//! It is far faster than tiles on anything that repeats itself, and far slower on chaos. Leaps
//! double in length as they succeed. One that runs out of memory is given up, everything but the
//! present is collected, and a shorter one is tried; so the cells are always those of a whole
//! generation, whatever stops the work.
//!
//! A torus with sides that are powers of two is a tiling of the plane. Any other bounded grid is
//! the plane for as long as the pattern cannot tell the difference.

mod base;
mod curves;
mod memo;
mod tiling;

use std::sync::Arc;
use std::time::Instant;

use super::{Curve, Stepper, World};
use crate::HashMap;
use crate::error::{Error, Result};
use crate::model::cells::CellSet;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::model::quadtree::{Measures, Node, Square, Store, Tree};
use memo::{Halt, Memo};
use tiling::Tiling;

/// A memo of this size is collected, unless it filled up in fewer than [`LEAPS_WORTH_KEEPING`]
/// leaps, in which case it may grow. So a lone glider's flight takes flat memory.
const FIRST_COLLECTION: u64 = 4 << 20;
const LEAPS_WORTH_KEEPING: u32 = 512;

/// Curves are summed in 64 bits, and a population grows less than 2^19-fold in one leap.
const MOST_CELLS_WITH_CURVE: u128 = 1 << 44;

pub(crate) struct HashLife {
    memo: Memo,
    measures: Measures,
    tiling: Option<Tiling>,
    /// Holds each live cell once.
    root: Square,
    /// The root before the last leap.
    previous: Square,
    population: u128,
    longest_leap: u64,
    collect_at: u64,
    leaps_since_collection: u32,
}

impl HashLife {
    pub fn new(cells: &LiveCells, world: &World) -> Result<Self> {
        if world.rule.has_b0() {
            return Err(Error::usage(
                "the hashlife engine cannot run a rule with B0; use --engine auto",
            ));
        }
        let mut engine = Self {
            memo: Memo::new(world),
            measures: Measures::default(),
            tiling: Tiling::of(&world.grid),
            root: Square::around(None),
            previous: Square::around(None),
            population: 0,
            longest_leap: 0,
            collect_at: FIRST_COLLECTION,
            leaps_since_collection: 0,
        };
        engine.load(cells)?;
        Ok(engine)
    }

    /// Takes up other cells, and keeps what it has learnt.
    pub fn load(&mut self, cells: &LiveCells) -> Result<()> {
        let Memo { store, world, .. } = &mut self.memo;
        self.root = match (self.tiling, cells) {
            (Some(tiling), _) => {
                cells.square_of(store, tiling.frame(&world.grid), &world.limits)?
            }
            (None, LiveCells::Tree(tree)) => store.copy(tree.store(), tree.root()),
            (None, LiveCells::Flat(flat)) => store.square_of(flat, Square::around(flat.bounds())),
        };
        self.population = cells.population();
        self.longest_leap = base::GENERATIONS as u64;
        Ok(())
    }

    /// Gives up, as at a deadline, once this many futures have been worked out. Unlike a deadline,
    /// that is the same on every machine.
    pub fn limit_effort(&mut self, futures: u64) {
        self.memo.most_effort = futures;
    }

    pub fn bytes(&self) -> u64 {
        self.memo.bytes() + self.measures.bytes() as u64
    }

    /// Whether the grid is one that this engine can always run.
    pub fn suits(world: &World) -> bool {
        world.grid.is_plane() || Tiling::of(&world.grid).is_some()
    }

    /// For how many generations cells with this extent behave as they would on the plane.
    pub fn generations_as_plane(world: &World, [min, max]: [(i128, i128); 2]) -> u64 {
        let (grid, extent) = (&world.grid, world.grid.extent());
        let room =
            |side: Option<u64>, (low, high): (i128, i128), (first, last): (i64, i64)| match side {
                None => i128::MAX,
                Some(side) if grid.wraps_plainly() => (i128::from(side) - (high - low + 1)) / 2,
                Some(_) => (low - i128::from(first)).min(i128::from(last) - high),
            };
        let across = room(grid.width(), (min.0, max.0), (extent.min.x, extent.max.x));
        let down = room(grid.height(), (min.1, max.1), (extent.min.y, extent.max.y));
        across.min(down).clamp(0, u64::MAX.into()) as u64
    }

    /// The length of the next leap, if nothing cuts it short.
    pub fn next_leap(&self, with_curve: bool) -> u64 {
        if with_curve { curves::LEAP as u64 } else { self.longest_leap }
    }

    /// As [`Stepper::advance`], but gives up at `deadline` and then tells of no generations.
    pub fn advance_by(
        &mut self,
        deadline: Option<Instant>,
        most: u64,
        mut curve: Curve<'_>,
    ) -> Result<u64> {
        self.memo.deadline = deadline;
        self.collect_if_due();
        let most = most.min(self.room()?);
        let copies =
            self.tiling.map_or(0, |it| it.copies((self.root.level + 1).max(curves::LEVEL)));
        let mut with_curve = curve.is_some() && self.population < MOST_CELLS_WITH_CURVE >> copies;
        let mut just_collected = false;
        loop {
            let generations = if curve.is_some() && !with_curve {
                1
            } else {
                most.min(self.next_leap(with_curve))
            };
            let mut passed = Vec::new();
            match self.leap(generations, (with_curve && generations > 1).then_some(&mut passed)) {
                Ok(root) => {
                    self.arrive(root, generations)?;
                    if let Some(curve) = &mut curve {
                        passed.resize(generations as usize, self.population);
                        curve.append(&mut passed);
                    }
                    return Ok(generations);
                }
                Err(Halt::OutOfTime) => return Ok(0),
                Err(Halt::Cancelled) => self.memo.world.limits.check_cancel()?,
                Err(Halt::OutOfMemory) if just_collected && generations == 1 => {
                    self.collect();
                    return Err(self.memo.world.limits.out_of_memory("the hashlife engine"));
                }
                Err(Halt::OutOfMemory) => {
                    self.longest_leap = (generations / 4).max(1);
                    with_curve &= !just_collected;
                    self.collect();
                    just_collected = true;
                }
            }
        }
    }

    fn room(&mut self) -> Result<u64> {
        if Self::suits(&self.memo.world) {
            return Ok(u64::MAX);
        }
        let extent = self.measures.extent(&self.memo.store, self.root);
        match extent.map_or(u64::MAX, |extent| Self::generations_as_plane(&self.memo.world, extent))
        {
            0 => Err(Error::limit(
                "the hashlife engine cannot follow a pattern that reaches round its grid, unless that is \
                 a torus whose sides are powers of two; use --engine auto",
            )),
            // Leaps of one length share their memo, and come back to the same point of a cycle.
            room => Ok(1 << room.ilog2()),
        }
    }

    /// The root, `generations` later.
    fn leap(&mut self, generations: u64, curve: Curve<'_>) -> Result<Square, Halt> {
        let reach = if curve.is_some() { curves::LEAP as u64 } else { generations };
        let (start, copies) = self.padded(u128::from(reach).next_power_of_two().ilog2() + 2);
        if let Some(curve) = curve {
            let populations = self.memo.leap_with_curve(start.node, start.level)?;
            curve.extend(
                populations.1[..generations as usize]
                    .iter()
                    .map(|&total| u128::from(total) >> copies),
            );
            if generations == reach {
                let result = populations.0;
                return Ok(self.unpadded(start, result));
            }
        }
        let mut root = [start.node];
        self.memo.advance(&mut root, start.level, generations)?;
        Ok(self.unpadded(start, root[0]))
    }

    /// A square whose middle holds the pattern throughout the full leap of a node of `level`, and
    /// the logarithm of the number of copies in that middle.
    fn padded(&mut self, level: u32) -> (Square, u32) {
        let (store, mut square) = (&mut self.memo.store, self.root);
        let Some(tiling) = self.tiling else {
            while square.level < (self.root.level + 2).max(level + 1) {
                square = store.grown(square);
            }
            return (square, 0);
        };
        square.node = tiling.spread(store, square, true);
        while square.level < (self.root.level + 2).max(level) {
            square =
                Square { node: store.join([square.node; 4]), level: square.level + 1, ..square };
        }
        (square, tiling.copies(square.level - 1))
    }

    /// The root within `middle`, the future of a padded square.
    fn unpadded(&mut self, padded: Square, mut middle: Node) -> Square {
        let store = &mut self.memo.store;
        let Some(tiling) = self.tiling else {
            let corner = (padded.corner.0 + padded.side() / 4, padded.corner.1 + padded.side() / 4);
            return store.trimmed(Square { node: middle, level: padded.level - 1, corner });
        };
        for _ in self.root.level..padded.level - 1 {
            middle = store.quadrants(middle)[0];
        }
        Square {
            node: tiling.spread(store, Square { node: middle, ..self.root }, false),
            ..self.root
        }
    }

    fn arrive(&mut self, root: Square, generations: u64) -> Result<()> {
        self.population = self.measures.population(&self.memo.store, root.node)?;
        self.previous = std::mem::replace(&mut self.root, root);
        self.leaps_since_collection = self.leaps_since_collection.saturating_add(1);
        if generations == self.longest_leap {
            self.longest_leap = generations.checked_mul(2).unwrap_or(generations);
        }
        Ok(())
    }

    fn collect_if_due(&mut self) {
        if self.bytes() > self.collect_at {
            if self.leaps_since_collection < LEAPS_WORTH_KEEPING {
                self.collect_at *= 2;
            } else {
                self.collect();
            }
        }
    }

    fn collect(&mut self) {
        self.measures = Measures::default();
        let mut store = Store::default();
        self.root = store.copy(&self.memo.store, self.root);
        self.previous = self.root;
        self.memo.forget(store);
        self.leaps_since_collection = 0;
    }

    /// Whether the root lies on the grid as it is, with no need to wrap.
    fn bounds_on_grid(&mut self) -> Option<Option<Rect>> {
        let bounds = self.measures.bounds(&self.memo.store, self.root).ok()?;
        bounds.is_none_or(|it| self.memo.world.grid.extent().encloses(it)).then_some(bounds)
    }
}

impl Stepper for HashLife {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        self.advance_by(None, most, curve)
    }

    fn population(&self) -> u128 {
        self.population
    }

    fn births(&mut self) -> Result<u128> {
        let Memo { store, world, .. } = &mut self.memo;
        let before = store.reframed(self.previous, self.root, &world.limits.without_cancel())?;
        let born = store.difference(self.root.node, before.node, &mut HashMap::default());
        self.measures.population(store, born)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.bounds_on_grid().map_or_else(|| Ok(self.cells()?.bounds()), Ok)
    }

    fn cells(&self) -> Result<LiveCells> {
        let World { grid, limits, .. } = &self.memo.world;
        let mut store = Store::default();
        let mut root = store.copy(&self.memo.store, self.root);
        // On a torus the pattern may have gone round more times than coordinates can count.
        if let Some([first, _]) = Measures::default().extent(&store, root) {
            let wrapped = grid.wrap(first.0, first.1);
            root.corner =
                (root.corner.0 + wrapped.0 - first.0, root.corner.1 + wrapped.1 - first.1);
        }
        LiveCells::Tree(Tree::new(Arc::new(store), root)?).wrapped(grid, &limits.without_cancel())
    }

    fn leaps(&self) -> bool {
        true
    }

    fn equals(&self, other: &CellSet) -> bool {
        let Memo { store, world, .. } = &self.memo;
        store.all_cells(self.root, &|x, y| {
            let (x, y) = world.grid.wrap(x, y);
            Cell::checked(x, y).is_ok_and(|cell| other.contains(cell))
        })
    }
}
