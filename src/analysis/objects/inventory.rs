//! Cuts a pattern into objects as it stands, whatever becomes of it.
//!
//! The cells are first grouped so that no two groups have a neighbour in common, and each group is run
//! alone. One that is not made of periodic objects is *active*. It may be only a part of an object, as half
//! of a pentadecathlon is in some phases. So it is tried again with all that lies near it, and then with all
//! that lies further off.

use super::clusters::Clusters;
use super::decomposer::Decomposer;
use super::decomposition::Objects;
use super::disjoint_sets::DisjointSets;
use super::recogniser::{Contents, Recogniser};
use super::unfolding::unfolded;
use crate::HashMap;
use crate::analysis::findings::{Object, Species};
use crate::engine::World;
use crate::engine::simulation::Simulator;
use crate::model::cells::CellStates;
use crate::model::geometry::{Cell, Rect};
use crate::support::error::Result;

/// The name of a group of cells that is not periodic when alone.
const ACTIVE: &str = "active";

/// The longest period of a group's population that is looked for. An object's own may be four times that.
const LONGEST_PERIOD: usize = 256;

/// A group is taken for active once its population has grown this many times over.
const MOST_GROWTH: u128 = 16;

/// An active group is tried again with the cells that are up to each of these distances from it in turn.
const WIDER_REACHES: [i64; 2] = [12, 32];

/// The objects of a pattern as it stands.
pub(crate) struct Inventory {
    /// The periodic objects. Their time 0 is the present.
    pub objects: Objects,
    /// The top-left corner of each active group.
    pub active: Vec<Cell>,
}

impl Inventory {
    pub fn of(cells: &CellStates, simulator: &Simulator) -> Result<Self> {
        let world = &simulator.world;
        world.limits.check_copies(
            "the objects",
            cells.population() * Clusters::BYTES_PER_CELL,
            4,
        )?;
        let mut identifier = Identifier::new(simulator);
        // Each group's contents, under its first cell in reading order.
        let mut found: HashMap<Cell, (Cell, Contents)> = HashMap::default();
        let first_reach = 2 * world.rule.range();
        for reach in [first_reach]
            .into_iter()
            .chain(WIDER_REACHES.into_iter().filter(|&reach| reach > first_reach))
        {
            for group in groups(cells, reach, world)? {
                let parts = Vec::from_iter(
                    group.iter().map(|(cell, _)| cell).filter(|cell| found.contains_key(cell)),
                );
                let has_active_part = parts.iter().any(|part| found[part].1.is_none());
                if reach > first_reach && !(has_active_part && parts.len() > 1) {
                    continue;
                }
                let (shape, corner) = world.at_origin(&unfolded(&group, &world.grid));
                let contents = identifier.contents(&shape, reach == first_reach)?;
                if contents.is_some() || reach == first_reach {
                    parts.iter().for_each(|part| drop(found.remove(part)));
                    found.extend(group.iter().next().map(|(first, _)| (first, (corner, contents))));
                }
            }
            if found.values().all(|(_, contents)| contents.is_some()) {
                break;
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|&(first, _)| first);
        let (mut inventory, mut indices) =
            (Self { objects: Objects::default(), active: Vec::new() }, HashMap::default());
        for (_, (corner, contents)) in found {
            inventory
                .active
                .extend(contents.is_none().then(|| world.grid.cell_at(corner).unwrap_or(corner)));
            for (orbit, offset) in contents.unwrap_or_default() {
                inventory.objects.add(&orbit, corner.offset(offset.x, offset.y), &mut indices);
            }
        }
        Ok(inventory)
    }

    /// The census, and the list of objects. Both include the active groups.
    pub fn census_and_list(&self, world: &World) -> Result<(Vec<Species>, Vec<Object>)> {
        let mut census = self.objects.census()?.species(&world.rule);
        let count = self.active.len() as u64;
        census.extend((count > 0).then_some(Species { apgcode: None, name: Some(ACTIVE), count }));
        census.sort_by_key(|species| std::cmp::Reverse(species.count));
        let mut list = self.objects.list(0, world)?;
        let active = |&corner: &Cell| Object {
            apgcode: String::new(),
            name: Some(ACTIVE),
            corner,
            displacement: (0, 0),
            period: 0,
        };
        list.extend(self.active.iter().map(active));
        list.sort_by_key(|object| object.corner);
        Ok((census, list))
    }
}

/// Cuts `cells` into groups that are more than `reach` apart, even across the seams of the grid.
fn groups(cells: &CellStates, reach: i64, world: &World) -> Result<Vec<CellStates>> {
    let clusters = Clusters::within(&cells.occupied, reach);
    let mut groups =
        Vec::from_iter(clusters.iter().map(|cluster| cluster.cells(cells).collect::<CellStates>()));
    let is_near_edge = |&(cell, _): &(Cell, usize)| {
        world.grid.extent().clearance(Rect { min: cell, max: cell }) < reach as u64
    };
    let numbered = groups
        .iter()
        .enumerate()
        .flat_map(|(at, group)| group.iter().map(move |(cell, _)| (cell, at)));
    let near_edge = HashMap::from_iter(numbered.filter(is_near_edge));
    let mut sets = DisjointSets::new(groups.len());
    for (&cell, &own) in &near_edge {
        world.limits.check_cancel()?;
        let steps = (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)));
        steps
            .filter_map(|step| near_edge.get(&world.grid.neighbour(cell, step)?))
            .for_each(|&other| sets.join(own, other));
    }
    for at in 0..groups.len() {
        let group = std::mem::take(&mut groups[at]);
        groups[sets.root(at)].paste(&group, (0, 0));
    }
    groups.retain(|group| !group.is_empty());
    Ok(groups)
}

/// Finds what groups of cells hold when they are alone on the plane, and caches that.
struct Identifier {
    isolated: Simulator,
    recogniser: Recogniser,
    decomposer: Decomposer,
    known: HashMap<Vec<(Cell, u8)>, Contents>,
}

impl Identifier {
    fn new(simulator: &Simulator) -> Self {
        let isolated = simulator.in_isolation();
        Self {
            recogniser: Recogniser::new(&isolated),
            decomposer: Decomposer::new(&isolated),
            isolated,
            known: HashMap::default(),
        }
    }

    /// The objects in a `shape` that is at the origin. If they `may_be_meeting`, objects count even if they
    /// are about to disturb each other, provided that they do not yet touch.
    fn contents(&mut self, shape: &CellStates, may_be_meeting: bool) -> Result<Contents> {
        let key = Vec::from_iter(shape.iter());
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let Some(period) = self.population_period(shape)? else {
            return if may_be_meeting { self.touching_parts(shape) } else { Ok(None) };
        };
        let contents = match self.recogniser.decompose_cluster(shape)? {
            None => self
                .decomposer
                .orbit_of(shape.clone(), 4 * period.max(8))?
                .map(|orbit| vec![(orbit, Cell::default())]),
            contents => contents,
        };
        self.known.insert(key, contents.clone());
        Ok(contents)
    }

    /// The objects in `shape`, if each of its parts whose cells touch is periodic alone.
    fn touching_parts(&mut self, shape: &CellStates) -> Result<Contents> {
        let world = self.isolated.world.clone();
        let (parts, mut all) = (groups(shape, world.rule.range(), &world)?, Vec::new());
        if parts.len() == 1 {
            return Ok(None);
        }
        for part in parts {
            let (shape, corner) = world.at_origin(&part);
            let Some(contents) = self.contents(&shape, false)? else { return Ok(None) };
            all.extend(
                contents
                    .into_iter()
                    .map(|(orbit, offset)| (orbit, corner.offset(offset.x, offset.y))),
            );
        }
        Ok(Some(all))
    }

    /// The period of the population of `shape`, if that is periodic from the start. This quick test spares
    /// most active groups the slow ones.
    fn population_period(&self, shape: &CellStates) -> Result<Option<u64>> {
        let mut simulation = self.isolated.start(&shape.clone().into())?;
        let mut curve = vec![shape.population()];
        while curve.len() < 2 * LONGEST_PERIOD {
            simulation.advance_with(16, |_, population| curve.push(population))?;
            if !(1..=MOST_GROWTH * shape.population()).contains(&simulation.population()) {
                return Ok(None);
            }
        }
        Ok((1..=LONGEST_PERIOD)
            .find(|&period| curve[period..] == curve[..curve.len() - period])
            .map(|period| period as u64))
    }
}
