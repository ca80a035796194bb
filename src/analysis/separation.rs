//! Cutting cells into groups that have nothing to do with each other.
//!
//! Each live cell carries a label, which its descendants inherit. Labels merge where cells touch,
//! where they share in a birth, and where one group alone would give birth but another prevents
//! it. Mere nearness merges nothing. So a pulsar and a spaceship with its spark stay whole, while a
//! traffic light is four blinkers and a bi-block is two blocks.

use crate::HashMap;
use crate::engine::World;
use crate::error::Result;
use crate::model::cells::CellSet;
use crate::model::geometry::{Cell, NEIGHBOURHOOD, Rect};
use crate::model::rule::{CENTRE, Neighbourhood};

type Labels = HashMap<Cell, usize>;

/// The groups that `cells` have become after `generations`, in the order of their first cells.
pub(super) fn separate(cells: &CellSet, world: &World, generations: u64) -> Result<Vec<CellSet>> {
    let mut labels: Labels = cells.iter().zip(0..).collect();
    let mut merged = Merged((0..labels.len()).collect());
    for _ in 0..generations {
        world.limits.check_cancel()?;
        world.limits.check_memory("separating objects", 16 * labels.allocation_size() as u128)?;
        labels = next_labels(&labels, &mut merged, world);
    }
    let mut cells: Vec<(Cell, usize)> = labels.into_iter().collect();
    cells.sort_unstable();
    let (mut groups, mut places) = (Vec::<CellSet>::new(), HashMap::default());
    for (cell, label) in cells {
        let place = *places.entry(merged.root(label)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), CellSet::new);
        groups[place].insert(cell);
    }
    Ok(groups)
}

fn next_labels(labels: &Labels, merged: &mut Merged, world: &World) -> Labels {
    // Nearly every cell sees one group only, and needs no more than its neighbourhood and that label.
    let mut seen: HashMap<Cell, (Neighbourhood, Option<usize>)> = HashMap::default();
    seen.reserve(4 * labels.len());
    let extent = world.grid.extent();
    for (&cell, &label) in labels {
        let (label, is_inland) =
            (merged.root(label), extent.clearance(Rect { min: cell, max: cell }) > 0);
        for (place, step) in NEIGHBOURHOOD.into_iter().enumerate() {
            let watcher = if is_inland {
                Some(cell.offset(step.0, step.1))
            } else {
                world.grid.neighbour(cell, step)
            };
            let Some(watcher) = watcher else { continue };
            let (cells, only) = seen.entry(watcher).or_insert((0, Some(label)));
            *cells |= 1 << place;
            *only = only.filter(|&only| only == label && is_inland);
        }
    }
    let (mut next, mut contested) = (Labels::default(), Vec::new());
    next.reserve(labels.len());
    for (cell, (cells, only)) in seen {
        match only {
            Some(label) => next.extend(world.rule.lives(cells).then_some((cell, label))),
            None => contested.push(cell),
        }
    }
    // In reading order, so that nothing depends on the order of a hash table.
    contested.sort_unstable();
    next.extend(
        contested
            .into_iter()
            .filter_map(|cell| Some((cell, arbitrate(cell, labels, merged, world)?))),
    );
    next
}

/// Merges the groups round a cell if they interact there, and gives its label if it lives.
fn arbitrate(cell: Cell, labels: &Labels, merged: &mut Merged, world: &World) -> Option<usize> {
    let seen = NEIGHBOURHOOD
        .map(|step| labels.get(&world.grid.neighbour(cell, step)?).map(|&it| merged.root(it)));
    let cells_of = |wanted: &dyn Fn(usize) -> bool| {
        seen.iter().fold(0, |cells: Neighbourhood, label| {
            cells << 1 | u16::from(label.is_some_and(wanted))
        })
    };
    let (all, present) = (cells_of(&|_| true), seen.into_iter().flatten());
    let (first, lives) = (present.clone().next()?, world.rule.lives(all));
    let would_breed_alone = |label: usize| world.rule.lives(cells_of(&|it| it == label));
    if lives || all & CENTRE != 0 || present.clone().any(would_breed_alone) {
        present.for_each(|label| merged.join(first, label));
    }
    lives.then_some(first)
}

/// Disjoint sets of labels: each points to another of its set, and the root to itself.
struct Merged(Vec<usize>);

impl Merged {
    fn root(&mut self, mut label: usize) -> usize {
        while self.0[label] != label {
            self.0[label] = self.0[self.0[label]];
            label = self.0[label];
        }
        label
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}
