//! The short cut to the fate of a small pattern under a 3x3 rule with two states.
//!
//! The pattern is run on a [`SmallPlane`], which proves that it has settled if it ends as objects whose
//! periods divide 4, as nearly every soup does. Its census is then a look-up for each cluster of its ash.
//! Its exact lifespan takes the general analysis, but only of the last few hundred generations.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::fate::plane::fate_if_settled_by;
use super::findings::{Depth, Fate};
use super::objects::recogniser::Recogniser;
use crate::engine::simulation::{Engine, Simulator};
use crate::engine::{SmallPlane, Snapshot, World};
use crate::model::cells::{CellSet, Word};
use crate::model::geometry::Cell;
use crate::model::pattern::LiveCells;
use crate::model::rule::Symmetry;
use crate::support::error::{Limit, Result};
use crate::support::limits::Budget;

/// The general analysis takes over after this many generations. A switch engine would run for ever, and
/// under Life only one soup in a million takes this long to settle.
pub(super) const MOST_GENERATIONS: u64 = 20_000;

/// The general analysis takes over once a pattern has used the limit on work divided by this number. It
/// might run out of work on such a pattern, and the two must give the same answer.
pub(super) const WORK_DIVISOR: u64 = 64;

/// The periods of all the objects that the short cut finds divide this.
const PERIOD: usize = 4;

/// The number of shapes of cluster at which their cache is emptied. That number take about 6 MB.
const MOST_SHAPES: usize = 1 << 15;

/// The recogniser is replaced after this many new clusters. Its cache is of little use here, and as it
/// grew its small allocations would fragment the heap.
const CLUSTERS_PER_RECOGNISER: usize = 128;

/// A small plane, with the caches that it fills from one pattern to the next.
pub(super) struct Shortcut {
    plane: SmallPlane,
    /// It has no budget and cannot be cancelled, since all its work is brief.
    simulator: Simulator,
    recogniser: Recogniser,
    /// The turns and reflections that the rule has.
    symmetries: Vec<Symmetry>,
    /// The index in `clusters` for each shape of cluster.
    shapes: Shapes,
    /// What each cluster holds, or `None` if it could not be taken apart.
    clusters: Vec<Option<Cluster>>,
    /// The objects of one cluster after another, each as its index in `counts`.
    objects: Vec<usize>,
    /// Each apgcode that has been met, and the number of its objects in the present census.
    counts: Vec<(String, u64)>,
    /// The indices in `counts` of those whose number is not 0.
    counted: Vec<usize>,
}

/// The contents of a cluster.
struct Cluster {
    /// The cluster's part of [`Shortcut::objects`].
    objects: Range<usize>,
    populations: [u128; PERIOD],
}

/// A map from the rows of a shape to a number. All the rows are in one vector, because a small allocation for
/// each shape would fragment the heap to several times their size.
#[derive(Default)]
struct Shapes {
    rows: Vec<u64>,
    entries: HashTable<(Range<usize>, usize)>,
}

impl Shapes {
    fn get(&self, shape: &[u64]) -> Option<usize> {
        let is_shape = |(rows, _): &(Range<usize>, usize)| self.rows[rows.clone()] == *shape;
        self.entries.find(FxBuildHasher.hash_one(shape), is_shape).map(|&(_, number)| number)
    }

    /// Gives `shape` this `number`, unless it has one.
    fn insert(&mut self, shape: &[u64], number: usize) {
        if self.get(shape).is_none() {
            let Self { rows, entries } = self;
            rows.extend(shape);
            let hash =
                |(own, _): &(Range<usize>, usize)| FxBuildHasher.hash_one(&rows[own.clone()]);
            let entry = (rows.len() - shape.len()..rows.len(), number);
            entries.insert_unique(hash(&entry), entry, hash);
        }
    }
}

/// The last part of the life of a pattern, from which its exact lifespan can be found.
#[derive(Clone)]
pub(crate) struct LastGenerations {
    start: Snapshot,
    /// A generation by which the pattern has settled.
    end: u64,
}

impl Shortcut {
    /// A short cut for the rule of `simulator`, or `None` if it cannot serve that or has no room.
    pub fn new(simulator: &Simulator) -> Option<Self> {
        let mut world = World::clone(&simulator.world);
        world.limits = world.limits.without_cancel();
        world.limits.check_memory("the small plane", SmallPlane::BYTES as u128).ok()?;
        let plane = SmallPlane::new(&world)?;
        let simulator =
            Simulator { world: world.into(), engine: Engine::Tiles, budget: Budget::default() };
        let symmetries = simulator.world.rule.symmetries();
        let (shapes, clusters, objects, counts, counted) = Default::default();
        Some(Self {
            plane,
            recogniser: Recogniser::new(&simulator),
            simulator,
            symmetries,
            shapes,
            clusters,
            objects,
            counts,
            counted,
        })
    }

    /// Runs `cells`, and returns whether they have settled well within `cap` generations and the limit on
    /// work. Returns `None` if they do not fit on the plane.
    pub fn run(&mut self, cells: &CellSet, cap: u64) -> Option<bool> {
        let most_generations = cap.saturating_sub(PERIOD as u64).min(MOST_GENERATIONS);
        let most_work = self.simulator.world.limits.max_work() / WORK_DIVISOR;
        self.plane.load(cells).then(|| self.plane.run(most_generations, most_work))
    }

    pub fn plane(&mut self) -> &mut SmallPlane {
        &mut self.plane
    }

    /// Calls `count` once with each apgcode of the pattern that has just settled, and the number of its
    /// objects. Returns the greatest population over a period, or else `None` without calling `count`.
    pub fn census(&mut self, mut count: impl FnMut(&str, u64)) -> Option<u128> {
        let Self {
            plane, recogniser, symmetries, shapes, clusters, objects, counts, counted, ..
        } = self;
        if shapes.entries.len() >= MOST_SHAPES {
            (*shapes, *clusters, *objects, *counts) = Default::default();
        }
        let mut populations = [0; PERIOD];
        let is_known = plane.for_each_cluster(|rows| {
            let index = shapes.get(rows).unwrap_or_else(|| {
                // Taking a cluster apart is slow, and it is likely to have been seen turned another way.
                let least = least_image(rows, symmetries);
                let index = shapes.get(&least).unwrap_or_else(|| {
                    if clusters.len().is_multiple_of(CLUSTERS_PER_RECOGNISER) {
                        *recogniser = Recogniser::new(&self.simulator);
                    }
                    clusters.push(Cluster::of(&least, recogniser, objects, counts));
                    clusters.len() - 1
                });
                shapes.insert(&least, index);
                shapes.insert(rows, index);
                index
            });
            let Some(cluster) = &clusters[index] else { return false };
            for &object in &objects[cluster.objects.clone()] {
                counted.extend((counts[object].1 == 0).then_some(object));
                counts[object].1 += 1;
            }
            populations.iter_mut().zip(cluster.populations).for_each(|(sum, own)| *sum += own);
            true
        });
        for object in counted.drain(..) {
            let number = std::mem::take(&mut counts[object].1);
            if is_known {
                count(&counts[object].0, number);
            }
        }
        populations.into_iter().max().filter(|_| is_known)
    }

    /// The last generations of the pattern that has just settled.
    pub fn last_generations(&self) -> LastGenerations {
        LastGenerations {
            start: self.plane.before_settling().clone(),
            end: self.plane.generation(),
        }
    }

    /// The fate of a pattern whose `last` generations these are. `None` if it needs the general analysis.
    pub fn fate(&mut self, last: &LastGenerations, depth: Depth) -> Result<Option<Fate>> {
        let (first, cells) = (last.start.generation(), last.start.cells().into());
        let mut fate = match fate_if_settled_by(
            last.end - first,
            &self.simulator,
            &cells,
            &mut self.recogniser,
            depth,
        ) {
            Err(error) if error.limit() == Some(Limit::Memory) => None,
            fate => fate?,
        };
        if let Some(Fate::Settles { lifespan, .. }) = &mut fate {
            *lifespan += first;
        }
        Ok(fate)
    }
}

impl Cluster {
    /// Takes apart the cluster with these `rows`. Its objects are added to `objects`, and any new apgcodes to
    /// `counts`.
    fn of(
        rows: &[u64],
        recogniser: &mut Recogniser,
        objects: &mut Vec<usize>,
        counts: &mut Vec<(String, u64)>,
    ) -> Option<Self> {
        let mut cluster = Self { objects: objects.len()..objects.len(), populations: [0; PERIOD] };
        for (orbit, _) in
            recogniser.decompose_cluster(&CellSet::from_words(words_of(rows)).into()).ok()??
        {
            let code =
                orbit.code().ok().filter(|_| (PERIOD as u64).is_multiple_of(orbit.period))?;
            let index = counts.iter().position(|(known, _)| known == code).unwrap_or(counts.len());
            counts.extend((index == counts.len()).then(|| (code.to_owned(), 0)));
            objects.push(index);
            cluster.objects.end += 1;
            let phases = orbit.populations.iter().cycle();
            cluster.populations.iter_mut().zip(phases).for_each(|(sum, own)| *sum += own);
        }
        Some(cluster)
    }
}

fn words_of(rows: &[u64]) -> impl Iterator<Item = Word> {
    rows.iter().zip(0..).map(|(&bits, y)| Word { start: Cell::new(0, y), bits })
}

/// Of the images of the shape with these `rows` under the `symmetries`, the one whose rows sort first.
/// Those that are too wide for rows of 64 cells are left out.
fn least_image(rows: &[u64], symmetries: &[Symmetry]) -> Vec<u64> {
    let image = |symmetry: &Symmetry| {
        let cells =
            words_of(rows).flat_map(Word::cells).map(|cell| symmetry.apply((cell.x, cell.y)));
        let cells = Vec::from_iter(cells);
        let (left, top) = cells.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))?;
        let mut rows = vec![0; (cells.iter().map(|&(_, y)| y).max()? - top) as usize + 1];
        for (x, y) in cells {
            rows[(y - top) as usize] |= 1u64.checked_shl((x - left) as u32)?;
        }
        Some(rows)
    };
    symmetries.iter().filter_map(image).min().unwrap_or_else(|| rows.into())
}

/// The short cuts that no thread is using, which an analyzer and its clones share.
#[derive(Clone, Default)]
pub(super) struct Shortcuts {
    idle: Arc<Mutex<Vec<Shortcut>>>,
    /// Making a short cut costs more than it saves on one pattern, so the first pattern goes without.
    has_had_pattern: Arc<AtomicBool>,
}

impl Shortcuts {
    /// The fate of `cells`, or `None` if they need the general analysis.
    pub fn fate(
        &self,
        simulator: &Simulator,
        cells: &LiveCells,
        cap: u64,
        depth: Depth,
    ) -> Result<Option<Fate>> {
        let (Engine::Auto, LiveCells::Flat(cells), world) =
            (simulator.engine, cells, &simulator.world)
        else {
            return Ok(None);
        };
        if !SmallPlane::suits(world) || !self.has_had_pattern.swap(true, Ordering::Relaxed) {
            return Ok(None);
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let suits = |kept: &Shortcut| {
            let own = &kept.simulator.world;
            let caps = |world: &World| (world.limits.spare_memory(), world.limits.max_work());
            own.rule == world.rule && caps(own) == caps(world)
        };
        let kept = idle().pop().filter(suits);
        let Some(mut shortcut) = kept.or_else(|| Shortcut::new(simulator)) else { return Ok(None) };
        let fate = match shortcut.run(&cells.occupied, cap) {
            Some(true) => shortcut.fate(&shortcut.last_generations(), depth)?,
            _ => None,
        };
        idle().push(shortcut);
        world.limits.check_cancel().map(|()| fate)
    }
}

impl std::fmt::Debug for Shortcuts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shortcuts").finish_non_exhaustive()
    }
}
