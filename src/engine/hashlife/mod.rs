//! HashLife: a quadtree that remembers the future of every square it has seen.
//!
//! **Equal squares are one node.** A square of side 2^k is four squares of half the side, down to
//! leaves of 16x16 cells. Each distinct square is stored once, so a million gliders in a row take
//! hardly more room than ten.
//!
//! **A node decides its middle.** Nothing travels faster than a cell a generation. So whatever lies
//! outside a square of side 2^k, its middle half is settled for the next 2^(k-2) generations. That
//! future is worked out once, and kept with the node.
//!
//! **Futures are made of futures.** A node holds nine overlapping nodes of half its side. Their
//! futures, half way in time, make four more such nodes, and the futures of those are the answer:
//!
//! ```text
//! +---------------+
//! |               |        +---+---+---+
//! |   1   2   3   |        | 1 | 2 | 3 |        +---+---+
//! |               |        +---A---B---+        | A | B |
//! |   4   5   6   |   ->   | 4 | 5 | 6 |   ->   +---+---+
//! |               |        +---C---D---+        | C | D |
//! |   7   8   9   |        | 7 | 8 | 9 |        +---+---+
//! |               |        +---+---+---+
//! +---------------+
//! the nine's centres       their futures        the futures of the four
//! ```
//!
//! Each level up doubles the leap for thirteen look-ups, so a pattern that repeats itself in space
//! and time reaches generation 2^60 at once. Chaos repeats nothing, and is far slower than on
//! tiles. The `recursion` fills the `memo`, with a `team` of threads when that is large. Its base
//! case is in `base`, and `curves` adds the populations on the way.
//!
//! **Only the base case looks into a leaf.** A leaf may have any number of bit planes, so the same
//! recursion runs Life and rules with many states.
//!
//! Streams of gliders that pass each other repeat nothing either, unless they are kept apart, as in `streams`.
//!
//! Leaps double in length as they succeed. One that runs out of memory is given up, everything but
//! the present is collected, and a shorter one is tried; so the cells are always those of a whole
//! generation, whatever stops the work.
//!
//! A torus with sides that are powers of two is a `tiling` of the plane. Any other bounded grid is
//! the plane for as long as the pattern cannot tell the difference.

mod base;
mod collector;
mod curves;
mod memo;
mod recursion;
mod store;
mod streams;
mod team;
mod tiling;

use std::sync::Arc;

use super::{Changes, Curve, Stepper, WorkPlan, World};
use crate::model::cells::{Alive, CellStates, Operation};
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::LiveCells;
use crate::model::quadtree::{Node, Populations, Square, Storage, Store, Tree};
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use base::LeafKernel;
use collector::Collector;
use curves::Curves;
use memo::Memo;
use store::SharedStore;
use streams::Choice;
use team::Halt;
use tiling::Tiling;

/// With more cells than this, a curve is made one generation at a time. The curves of a leap are
/// summed in 64 bits, and a population grows less than 2^19-fold in one.
const MOST_CELLS_WITH_CURVE: u128 = 1 << 44;

/// The HashLife engine.
#[derive(Clone)]
pub(crate) struct HashLife {
    memo: Memo,
    curves: Curves,
    populations: Populations,
    collector: Collector,
    choice: Choice,
    /// `Some` on a torus whose sides are powers of two.
    tiling: Option<Tiling>,
    /// The present cells, each once, even on a tiled torus.
    root: Square,
    population: u128,
    /// The root of a generation ago, if the last leap was of one generation.
    previous: Option<Square>,
    /// The most generations to try in the next leap.
    longest_leap: u64,
    plan: WorkPlan,
}

impl HashLife {
    pub fn new(cells: &LiveCells, world: &Arc<World>) -> Result<Self> {
        let kernel = Self::kernel_for(world).map_err(|unsuited| {
            let message = format!("the hashlife engine cannot run a rule with {unsuited}");
            Error::usage(message).with_remedy(Remedy::UseAutoEngine)
        })?;
        let mut engine = Self {
            memo: Memo::new(kernel, world),
            curves: Curves::default(),
            populations: Populations::default(),
            collector: Collector::default(),
            choice: Choice::default(),
            tiling: Tiling::of(&world.grid),
            root: Square::around(None),
            population: 0,
            previous: None,
            longest_leap: 0,
            plan: WorkPlan::OPEN,
        };
        engine.load(cells, &world.limits)?;
        Ok(engine)
    }

    /// Whether this engine can run the rule of `world`.
    pub fn suits_rule(world: &World) -> bool {
        Self::kernel_for(world).is_ok()
    }

    /// The kernel for the base case, or else what it is about the rule that this engine cannot run.
    fn kernel_for(world: &World) -> Result<LeafKernel, &'static str> {
        match &world.kernel {
            _ if world.rule.has_b0() => Err("B0 on a finite grid"),
            kernel => kernel
                .as_ref()
                .and_then(|kernel| LeafKernel::new(kernel, world))
                .ok_or("a large neighbourhood"),
        }
    }

    /// Overrules the choice of whether the next leap uses pairs.
    #[cfg(test)]
    pub fn use_pairs(&mut self, uses_pairs: bool) {
        self.choice.uses_pairs = uses_pairs;
    }

    /// Replaces the cells, and keeps the memo.
    pub fn load(&mut self, cells: &LiveCells, limits: &Limits) -> Result<()> {
        let Memo { store, world, .. } = &mut self.memo;
        self.root = match (self.tiling, cells) {
            (Some(tiling), _) => cells.square_of(store, tiling.frame(&world.grid), limits)?,
            (None, LiveCells::Tree(tree)) => store.copy(tree.store(), tree.root()),
            (None, _) => cells.square_of(store, Square::around(cells.bounds()), limits)?,
        };
        self.population = cells.population();
        self.previous = None;
        self.longest_leap = base::GENERATIONS as u64;
        Ok(())
    }

    /// Whether this engine can run the grid of `world` whatever the pattern does.
    pub fn suits_grid(world: &World) -> bool {
        world.grid.is_plane() || Tiling::of(&world.grid).is_some()
    }

    /// For how many generations the cells in the box from `min` to `max` are sure to behave on the
    /// grid of `world` as they would on the plane.
    pub fn generations_as_plane(world: &World, [min, max]: [(i128, i128); 2]) -> u64 {
        let grid = &world.grid;
        let extent = world.grid.extent();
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

    /// What the memo and the tables beside it may grow to. A table may double before the next
    /// check, and a collection needs room for its copy.
    fn most_bytes(&self) -> u64 {
        let limits = &self.memo.world.limits;
        (limits.spare_memory() / 2).min(limits.most_bytes_per_copy(4)).min(store::MOST_BYTES / 2)
    }

    /// Takes one leap of at most `most` generations, and returns its length, or 0 if the work runs
    /// out. Each time the memo overflows, it is collected and a shorter leap is tried.
    fn leap_within_limits(&mut self, most: u64, mut curve: Curve<'_>) -> Result<u64> {
        let level = (self.root.level + 1).max(curves::LEVEL);
        let copies = self.tiling.map_or(0, |tiling| tiling.copies(level));
        let mut with_curve = curve.is_some() && self.population < MOST_CELLS_WITH_CURVE >> copies;
        let mut just_collected = false;
        loop {
            let must_step = curve.is_some() && !with_curve;
            let generations = if must_step { 1 } else { most.min(self.next_leap(with_curve)) };
            let mut passed = Vec::new();
            match self.leap(generations, (with_curve && generations > 1).then_some(&mut passed)) {
                Ok(root) => {
                    self.arrive(root, generations)?;
                    if let Some(curve) = &mut curve {
                        passed.resize(generations as usize, self.population);
                        curve.append(&mut passed);
                    } else {
                        self.choice.after_leap(generations, root, &mut self.memo);
                    }
                    return Ok(generations);
                }
                Err(Halt::OutOfWork) => return Ok(0),
                Err(Halt::Cancelled) => self.memo.world.limits.check_cancel()?,
                Err(Halt::OutOfMemory | Halt::Full) => {
                    self.collect();
                    let is_hopeless = just_collected && generations == 1;
                    if is_hopeless
                        || self.collector.is_thrashing(self.memo.work, self.plan.generations)
                    {
                        return Err(self.memo.world.limits.out_of_memory("the hashlife engine"));
                    }
                    self.longest_leap = (generations / 4).max(1);
                    with_curve &= !just_collected;
                    just_collected = true;
                }
            }
        }
    }

    /// The most generations that can be leapt before the pattern could notice the edges of its
    /// grid.
    fn room(&mut self) -> Result<u64> {
        if Self::suits_grid(&self.memo.world) {
            return Ok(u64::MAX);
        }
        // Each of the four edges is followed down through every level.
        self.memo.work += 4 * u64::from(self.root.level);
        let extent = self.memo.store.extent(self.root);
        match extent.map_or(u64::MAX, |extent| Self::generations_as_plane(&self.memo.world, extent))
        {
            0 => Err(Error::too_large(
                "the hashlife engine cannot follow a pattern that reaches round its grid, unless that is \
                 a torus whose sides are powers of two", ).with_remedy(Remedy::UseAutoEngine)),
            // Leaps of one length share their memo, and come back to the same point of a cycle.
            room => Ok(1 << room.ilog2()),
        }
    }

    /// The root, `generations` later.
    fn leap(&mut self, generations: u64, curve: Curve<'_>) -> Result<Square, Halt> {
        let reach = if curve.is_some() { curves::LEAP as u64 } else { generations };
        let (start, copies) = self.padded(u128::from(reach).next_power_of_two().ilog2() + 2);
        let room = self.most_bytes().saturating_sub(self.populations.bytes() as u64);
        if let Some(curve) = curve {
            self.memo.leap_limits.most_bytes = room;
            let (result, total) = self
                .memo
                .work_on(1, |worker| self.curves.total(worker, start.node, start.level))?;
            let totals = &self.curves.populations(total)[..generations as usize];
            curve.extend(totals.iter().map(|&total| u128::from(total) >> copies));
            if generations == reach {
                return Ok(self.unpadded(start, result));
            }
        }
        self.memo.leap_limits.most_bytes = room.saturating_sub(self.curves.bytes());
        let threads = if self.plan.is_budgeted { 1 } else { self.memo.world.limits.threads() };
        if !self.choice.uses_pairs {
            let mut root = [start.node];
            self.memo
                .work_on(threads, |worker| worker.advance(&mut root, start.level, generations))?;
            return Ok(self.unpadded(start, root[0]));
        }
        let mut pair = [start.node, Node::EMPTY];
        self.memo.work_on_pairs(threads, |worker| {
            worker.advance_pairs(&mut pair, start.level, generations)
        })?;
        let root = self.memo.store.combine(Operation::Union, pair[0], pair[1], &Limits::none());
        Ok(self.unpadded(start, root.map_err(|_| Halt::OutOfMemory)?))
    }

    /// A square whose middle holds the pattern throughout the full leap of a node of `level`, and
    /// the logarithm of the number of copies in that middle.
    fn padded(&mut self, level: u32) -> (Square, u32) {
        let store = &mut self.memo.store;
        let mut square = self.root;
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

    /// Makes `root` the present cells, after a leap of `generations`.
    fn arrive(&mut self, root: Square, generations: u64) -> Result<()> {
        let population = self.populations.of(&self.memo.store, root.node)?;
        self.previous = (generations == 1).then_some(self.root);
        (self.root, self.population) = (root, population);
        self.collector.count_leap(generations);
        // Framing the root takes a few look-ups at each level, even if its future is known.
        self.memo.work += u64::from(root.level);
        if generations == self.longest_leap {
            self.longest_leap = generations.checked_mul(2).unwrap_or(generations);
        }
        Ok(())
    }

    /// Forgets all but the present and the generation before it.
    pub fn collect(&mut self) {
        self.populations = Populations::default();
        self.curves = Curves::default();
        let mut store = SharedStore::default();
        self.root = store.copy(&self.memo.store, self.root);
        if let Some(previous) = &mut self.previous {
            *previous = store.copy(&self.memo.store, *previous);
        }
        self.memo.forget(store);
        self.collector.count_collection();
    }

    /// The limits for work beside the memo, which must finish even after a cancellation.
    fn spare_limits(&self) -> Limits {
        self.memo.world.limits.less(self.bytes()).without_cancel()
    }
}

/// The births and deaths from one two-state root of `store` to another.
fn changes_between(
    before: Square,
    now: Square,
    store: &mut Store<impl Storage>,
    populations: &mut Populations,
) -> Result<Changes> {
    // The two roots are aligned, so this makes only a few nodes for each that they have.
    let aligned = store.reframed(before, now, &Limits::none())?;
    let born = store.combine(Operation::Difference, now.node, aligned.node, &Limits::none())?;
    let [births, before, now] =
        [born, before.node, now.node].map(|node| populations.of(store, node));
    Ok(Changes::new(births?, before?, now?))
}

/// What each method must do, and may assume, is stated on [`Stepper`].
impl Stepper for HashLife {
    fn advance(&mut self, most: u64, curve: Curve<'_>) -> Result<u64> {
        let bytes = self.bytes() as u64;
        if self.collector.is_due(bytes) || bytes > self.plan.memo_bytes {
            self.collect();
        }
        self.memo.leap_limits.can_be_cancelled =
            most > 1 || self.memo.world.can_cancel_generation();
        let room = self.room()?;
        self.leap_within_limits(most.min(room), curve)
    }

    fn population(&self) -> u128 {
        self.population
    }

    fn alive(&self) -> u128 {
        let rule = &self.memo.world.rule;
        if rule.states() == 2 || rule.alive() == Alive::Occupied {
            return self.population;
        }
        let store = &self.memo.store;
        store.sum(self.root.node, &mut Default::default(), &mut |leaf| {
            store.alive(leaf, rule.alive()).population().into()
        })
    }

    fn changes(&mut self) -> Result<Option<Changes>> {
        let Some(previous) = self.previous else { return Ok(None) };
        let store = &mut self.memo.store;
        if self.memo.world.rule.states() == 2 {
            return changes_between(previous, self.root, store, &mut self.populations).map(Some);
        }
        let (mut alive, states) = (Store::new(), self.memo.world.rule.alive());
        let [before, now] = [previous, self.root]
            .map(|root| alive.two_state_copy(store, root, |leaf| store.alive(leaf, states)));
        changes_between(before, now, &mut alive, &mut Populations::default()).map(Some)
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        let extent = self.memo.world.grid.extent();
        match self.memo.store.bounds(self.root) {
            Ok(bounds) if bounds.is_none_or(|bounds| extent.encloses(bounds)) => Ok(bounds),
            // The cells must first be wrapped onto the grid.
            _ => Ok(self.cells()?.bounds()),
        }
    }

    fn cells(&self) -> Result<LiveCells> {
        let grid = &self.memo.world.grid;
        let mut store = Store::new();
        let mut root = store.copy(&self.memo.store, self.root);
        // On a torus the pattern may have gone round more times than coordinates can count.
        if let Some([first, _]) = store.extent(root) {
            let wrapped = grid.wrap(first.0, first.1);
            root.corner =
                (root.corner.0 + wrapped.0 - first.0, root.corner.1 + wrapped.1 - first.1);
        }
        LiveCells::Tree(Tree::new(store, root)?).wrapped(grid, &self.spare_limits())
    }

    fn work(&self) -> u64 {
        self.memo.work
    }

    fn bytes(&self) -> u128 {
        (self.memo.bytes() + self.curves.bytes() + self.populations.bytes() as u64).into()
    }

    fn duplicate(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }

    fn leaps(&self) -> bool {
        true
    }

    fn set_plan(&mut self, plan: WorkPlan) {
        self.plan = plan;
        self.memo.leap_limits.most_work = self.memo.work.saturating_add(plan.work);
    }

    fn equals(&self, other: &CellStates) -> bool {
        let Memo { store, world, .. } = &self.memo;
        store.all_cells(self.root, &|x, y, state| {
            let (x, y) = world.grid.wrap(x, y);
            Cell::checked(x, y).is_ok_and(|cell| other.state(cell) == state)
        })
    }
}
