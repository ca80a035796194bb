//! Decides whether objects with different velocities will ever interact, however far apart they are
//! now.
//!
//! Each object stays inside a box that moves at its velocity. Two objects can interact only while
//! their boxes are within twice the rule's range, which is called an *encounter*. An encounter may
//! still be a *near miss*, in which neither object is disturbed. To tell, a *trial* simulates just
//! those objects from the generation in which the encounter starts.
//!
//! The objects are grouped by velocity, and the groups are taken two at a time. Seen from one
//! group, the *targets*, the objects of the other, the *movers*, travel along parallel lines. A
//! mover can meet a target only if their lines overlap and it has not yet passed:
//!
//! ```text
//!      \  \  \         across: which lines a box covers
//!       g  \  g        along:  how far down them it is
//!        \  B  \
//!         B  g  \      The first glider is on course. The second has passed its block,
//!          \  \  \     and the third has none on its line.
//! ```
//!
//! A sweep along the lines finds those pairs without testing every mover against every target.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_integer::Integer;

use crate::HashMap;
use crate::analysis::objects::decomposition::Objects;
use crate::analysis::objects::disjoint_sets::DisjointSets;
use crate::analysis::objects::orbit::Orbit;
use crate::engine::simulation::Simulator;
use crate::model::geometry::Cell;
use crate::support::error::Result;

/// The most generations that a trial runs for an encounter that has already begun. A longer one is
/// treated as a collision for now, since the main simulation is about to run through it anyway.
const LONGEST_ONGOING_TRIAL: i128 = 1024;

/// A point or a direction, as `[x, y]`.
type Vector = [i128; 2];

/// One object: its orbit, and where the origin of that orbit is at time 0.
#[derive(Clone, Copy)]
struct Body<'a> {
    orbit: &'a Arc<Orbit>,
    corner: Cell,
}

/// A stretch of time in which the boxes of two objects are in range of each other.
struct Encounter {
    /// The indices of the two objects in the list of bodies.
    bodies: [usize; 2],
    /// The generations of the encounter, counted from time 0 of the objects.
    times: RangeInclusive<i128>,
}

/// Whether any of `objects` may yet disturb one that has another velocity. False is a proof that
/// none will. Objects with the same velocity are not checked against each other.
pub(super) fn may_collide(objects: &Objects, simulator: &Simulator) -> Result<bool> {
    let bodies: Vec<Body<'_>> = (objects.by_orbit.iter())
        .flat_map(|(orbit, corners)| corners.iter().map(move |&corner| Body { orbit, corner }))
        .collect();
    let mut velocity_groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, body) in bodies.iter().enumerate() {
        velocity_groups.entry(body.orbit.velocity).or_default().push(index);
    }
    let velocity_groups: Vec<Vec<usize>> = velocity_groups.into_values().collect();

    let mut trials = Trials { simulator, bodies: &bodies, known: HashMap::default() };
    let mut near_misses = Vec::new();
    for (at, movers) in velocity_groups.iter().enumerate() {
        for targets in &velocity_groups[..at] {
            simulator.budget.spend(2 * (movers.len() + targets.len()) as u64)?;
            for pair in pairs_on_course(&bodies, movers, targets) {
                simulator.world.limits.check_cancel()?;
                simulator.budget.spend(2)?;
                let Some(times) = bodies[pair[0]].times_in_range(bodies[pair[1]]) else { continue };
                if !trials.is_near_miss(&pair, &times)? {
                    return Ok(true);
                }
                near_misses.push(Encounter { bodies: pair, times });
                let bytes = size_of_val(&near_misses[..]) as u128;
                simulator.world.limits.check_copies("the list of near misses", bytes, 6)?;
            }
        }
    }
    // Three objects together can cause a birth that no two of them would.
    for (members, times) in joint_encounters(&near_misses) {
        if !trials.is_near_miss(&members, &times)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether the spaceships among `objects` will never interact with each other or with anything
/// else. The caller must already know that the stationary objects leave each other alone.
///
/// Ships with the same velocity get no trial: the answer is false if their boxes are in range.
pub(crate) fn ships_never_interact(objects: &Objects, simulator: &Simulator) -> Result<bool> {
    let moving = objects.by_orbit.iter().filter(|(orbit, _)| orbit.displacement != (0, 0));
    let ships = moving
        .flat_map(|(orbit, corners)| corners.iter().map(move |&corner| Body { orbit, corner }));
    let mut ships = Vec::from_iter(ships.map(|ship| (ship.orbit.velocity, ship.padded_box())));
    ships.sort_unstable();
    simulator.budget.spend(ships.len() as u64)?;
    let is_crowded = ships
        .chunk_by(|one, other| one.0 == other.0)
        .any(|fleet| any_overlap(fleet.iter().map(|&(_, corners)| corners)));
    Ok(ships.is_empty() || !is_crowded && !may_collide(objects, simulator)?)
}

/// Whether any two of `boxes` overlap. Each is its top-left and bottom-right corner, and they must
/// come in the order of their left edges.
fn any_overlap(mut boxes: impl Iterator<Item = [Vector; 2]>) -> bool {
    // The bottom-right corners of earlier boxes, by their top rows. No two share a row, since a box
    // that ends left of a later one can overlap nothing after that.
    let mut earlier: BTreeMap<i128, Vector> = BTreeMap::new();
    boxes.any(|[min, max]| {
        while let Some((&top, &[right, bottom])) = earlier.range(..=max[1]).next_back()
            && bottom >= min[1]
        {
            if right >= min[0] {
                return true;
            }
            earlier.remove(&top);
        }
        earlier.insert(min[1], max);
        false
    })
}

impl Body<'_> {
    /// This body's velocity as seen from `other`: a displacement, and the number of generations
    /// that it takes.
    fn velocity_relative_to(self, other: Self) -> (Vector, i128) {
        let (own, own_period) = self.orbit.velocity;
        let (others, others_period) = other.orbit.velocity;
        (
            [0, 1].map(|axis| own[axis] * others_period - others[axis] * own_period),
            own_period * others_period,
        )
    }

    /// The top-left and bottom-right corners of this body's box at time 0, widened on each side by
    /// the rule's range. Two bodies can have a neighbour in common when these boxes overlap.
    fn padded_box(self) -> [Vector; 2] {
        let (x, y) = self.corner.wide();
        let [min, max] =
            [self.orbit.moving_bounds.min, self.orbit.moving_bounds.max].map(Cell::wide);
        let margin = i128::from(self.orbit.range);
        [[x + min.0 - margin, y + min.1 - margin], [x + max.0 + margin, y + max.1 + margin]]
    }

    /// The least and the greatest dot product of `direction` with a point of the padded box.
    fn projection(self, direction: Vector) -> (i128, i128) {
        let [min, max] = self.padded_box();
        let [x, y] = [0, 1].map(|axis| (min[axis] * direction[axis], max[axis] * direction[axis]));
        (x.0.min(x.1) + y.0.min(y.1), x.0.max(x.1) + y.0.max(y.1))
    }

    /// The generations from time 0 on in which the two bodies' padded boxes overlap, or `None` if
    /// they never will.
    fn times_in_range(self, other: Self) -> Option<RangeInclusive<i128>> {
        let (velocity, period) = self.velocity_relative_to(other);
        let (own, others) = (self.padded_box(), other.padded_box());
        let (mut first, mut last) = (0, i128::MAX);
        for axis in 0..2 {
            // The boxes overlap on this axis while `least <= velocity * time <= most`.
            let least = (others[0][axis] - own[1][axis]) * period;
            let most = (others[1][axis] - own[0][axis]) * period;
            let (least, most) = if velocity[axis] < 0 { (-most, -least) } else { (least, most) };
            match velocity[axis].abs() {
                0 if least > 0 || most < 0 => return None,
                0 => {}
                speed => {
                    first = first.max(Integer::div_ceil(&least, &speed));
                    last = last.min(Integer::div_floor(&most, &speed));
                }
            }
        }
        (first <= last).then_some(first..=last)
    }
}

/// The pairs `[mover, target]` that may meet: the mover has not yet passed the target, and their
/// lines overlap or nearly do. All numbers are indices into `bodies`. The movers share one
/// velocity, and the targets another.
fn pairs_on_course<'a>(
    bodies: &'a [Body<'_>],
    movers: &[usize],
    targets: &[usize],
) -> impl Iterator<Item = [usize; 2]> + 'a {
    let (along, _) = bodies[movers[0]].velocity_relative_to(bodies[targets[0]]);
    let across = [-along[1], along[0]];
    let mut movers = movers.to_vec();
    let mut targets = targets.to_vec();
    movers.sort_by_cached_key(|&mover| -bodies[mover].projection(along).0);
    targets.sort_by_cached_key(|&target| bodies[target].projection(along).1);
    // The movers that have not passed the current target, ordered by the first line that they
    // cover. There is a set for each power of two of width, so that one wide mover does not widen
    // the search among all the narrow ones.
    let mut behind: BTreeMap<u32, BTreeSet<(i128, usize)>> = BTreeMap::new();
    targets.into_iter().flat_map(move |target| {
        let front = bodies[target].projection(along).1;
        while let Some(mover) =
            movers.pop_if(|&mut mover| bodies[mover].projection(along).0 <= front)
        {
            let (first, last) = bodies[mover].projection(across);
            behind.entry((last - first).ilog2() + 1).or_default().insert((first, mover));
        }
        let (first, last) = bodies[target].projection(across);
        let near = behind
            .iter()
            .flat_map(|(width, lines)| lines.range((first - (1 << width), 0)..=(last, usize::MAX)));
        near.map(|&(_, mover)| [mover, target]).collect::<Vec<_>>()
    })
}

/// Merges the encounters that share a body and overlap in time. For each merged encounter of more
/// than two bodies, returns their indices and the generations that it spans.
fn joint_encounters(
    encounters: &[Encounter],
) -> impl Iterator<Item = (Vec<usize>, RangeInclusive<i128>)> {
    let mut by_body: Vec<(usize, i128, usize)> = (encounters.iter().enumerate())
        .flat_map(|(index, encounter)| {
            encounter.bodies.map(|body| (body, *encounter.times.start(), index))
        })
        .collect();
    by_body.sort_unstable();
    let mut linked = DisjointSets::new(encounters.len());
    for of_one_body in by_body.chunk_by(|a, b| a.0 == b.0) {
        let mut longest = of_one_body[0].2;
        for &(_, start, index) in of_one_body {
            if start <= *encounters[longest].times.end() {
                linked.join(longest, index);
            }
            if encounters[index].times.end() > encounters[longest].times.end() {
                longest = index;
            }
        }
    }
    let mut order: Vec<(usize, usize)> =
        (0..encounters.len()).map(|index| (linked.root(index), index)).collect();
    order.sort_unstable();
    let joint = |links: &[(usize, usize)]| {
        let members = || links.iter().map(|&(_, index)| &encounters[index]);
        let bodies: BTreeSet<usize> = members().flat_map(|encounter| encounter.bodies).collect();
        let first = members().map(|encounter| *encounter.times.start()).min()?;
        let last = members().map(|encounter| *encounter.times.end()).max()?;
        Some((bodies.into_iter().collect(), first..=last))
    };
    let groups = order.chunk_by(|a, b| a.0 == b.0).filter(|links| links.len() > 1);
    groups.filter_map(joint).collect::<Vec<_>>().into_iter()
}

/// All that decides the result of a trial: each body's orbit, phase and relative position at the
/// start of the encounter, and the encounter's length in generations.
type TrialKey = (Vec<(*const Orbit, u64, Cell)>, i128);

/// Simulates encounters, and caches the results.
struct Trials<'a> {
    simulator: &'a Simulator,
    bodies: &'a [Body<'a>],
    /// Whether each trial so far was a near miss. The ships of a stream pass the same objects in
    /// the same way again and again.
    known: HashMap<TrialKey, bool>,
}

impl Trials<'_> {
    /// Whether the bodies with the indices `members`, run together through the generations `times`,
    /// each behave as they would alone. An encounter that is too long to try gives false.
    fn is_near_miss(&mut self, members: &[usize], times: &RangeInclusive<i128>) -> Result<bool> {
        let start = *times.start();
        let length = times.end() - start + 1;
        if length > if start == 0 { LONGEST_ONGOING_TRIAL } else { u64::MAX.into() } {
            return Ok(false);
        }
        let place = |body: Body<'_>| {
            let (dx, dy) = body.orbit.moved_at(start);
            body.corner.offset(dx, dy)
        };
        // The trial is run near the origin, wherever the encounter is.
        let origin = place(self.bodies[members[0]]);
        let bodies = members.iter().map(|&member| {
            let Body { orbit, corner } = self.bodies[member];
            Body { orbit, corner: corner.offset(origin.x.wrapping_neg(), origin.y.wrapping_neg()) }
        });
        let states = bodies
            .clone()
            .map(|body| (Arc::as_ptr(body.orbit), body.orbit.phase_at(start), place(body)));
        let key = (states.collect(), length);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let by_orbit = bodies.map(|body| (body.orbit.clone(), vec![body.corner])).collect();
        let objects = Objects { by_orbit, ..Objects::default() };
        let is_near_miss = objects.stay_independent(start, length as u64, self.simulator)?;
        self.known.insert(key, is_near_miss);
        Ok(is_near_miss)
    }
}
