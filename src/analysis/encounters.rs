//! Whether objects with different velocities will ever interact, however far apart they are now.
//!
//! Each object glides along in a box, and two can interact only while their boxes are within two
//! cells: an *encounter*. An encounter may still be a near miss, so it is tried out, by running the
//! objects through it from the moment that it starts.
//!
//! Seen from one of two fleets, the other moves along parallel lines. Only objects whose lines
//! overlap, and that have not yet passed each other, can meet:
//!
//! ```text
//!      \  \  \         across: which lines a box covers
//!       g  \  g        along:  how far down them it is
//!        \  B  \
//!         B  g  \      The first glider is on course. The second has passed its block,
//!          \  \  \     and the third has none on its line.
//! ```
//!
//! A sweep finds those pairs in time that follows their number, not the product of the fleets.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_integer::Integer;

use super::objects::Objects;
use super::orbit::Orbit;
use super::separation::DisjointSets;
use crate::HashMap;
use crate::error::Result;
use crate::model::geometry::Cell;
use crate::simulation::Simulator;

/// Cells this far apart share a neighbour.
const RANGE: i128 = 2;

/// A longer encounter that is already under way is left to the simulation, which is running it.
const LONGEST_TRIED: i128 = 1024;

type Vector = [i128; 2];

#[derive(Clone, Copy)]
struct Body<'a> {
    orbit: &'a Arc<Orbit>,
    corner: Cell,
}

struct Encounter {
    bodies: [usize; 2],
    times: RangeInclusive<i128>,
}

/// Whether any object may yet disturb one that has another velocity.
pub(super) fn may_collide(objects: &Objects, simulator: &Simulator) -> Result<bool> {
    let bodies: Vec<Body<'_>> = (objects.kinds.iter())
        .flat_map(|(orbit, corners)| corners.iter().map(move |&corner| Body { orbit, corner }))
        .collect();
    let mut fleets: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, body) in bodies.iter().enumerate() {
        fleets.entry(body.orbit.velocity).or_default().push(index);
    }
    let fleets: Vec<Vec<usize>> = fleets.into_values().collect();

    let mut trials = Trials { simulator, bodies: &bodies, known: HashMap::default() };
    let mut near_misses = Vec::new();
    for (at, movers) in fleets.iter().enumerate() {
        for targets in &fleets[..at] {
            simulator.budget.spend(2 * (movers.len() + targets.len()) as u64)?;
            for pair in on_one_line(&bodies, movers, targets) {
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
    // Three objects can give birth together where no two do.
    for (crowd, times) in crowds(&near_misses) {
        if !trials.is_near_miss(&crowd, &times)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether objects that are known to be apart where they stay in place will all be so for ever.
///
/// Ships of one velocity are not tried out, but must be beyond each other's range.
pub(super) fn are_clear(objects: &Objects, simulator: &Simulator) -> Result<bool> {
    let fleets = objects.kinds.iter().filter(|(orbit, _)| orbit.displacement != (0, 0));
    let ships = fleets
        .flat_map(|(orbit, corners)| corners.iter().map(move |&corner| Body { orbit, corner }));
    let mut ships = Vec::from_iter(ships.map(|ship| (ship.orbit.velocity, ship.span())));
    ships.sort_unstable();
    simulator.budget.spend(ships.len() as u64)?;
    let is_crowded = ships.iter().enumerate().any(|(at, (velocity, [min, max]))| {
        let mut abreast = ships[at + 1..]
            .iter()
            .take_while(|(other, [first, _])| other == velocity && first[0] <= max[0]);
        abreast.any(|(_, [first, last])| first[1] <= max[1] && min[1] <= last[1])
    });
    Ok(ships.is_empty() || !is_crowded && !may_collide(objects, simulator)?)
}

impl Body<'_> {
    /// Its velocity as seen from `other`.
    fn velocity_from(self, other: Self) -> (Vector, i128) {
        let (own, own_period) = self.orbit.velocity;
        let (others, others_period) = other.orbit.velocity;
        (
            [0, 1].map(|axis| own[axis] * others_period - others[axis] * own_period),
            own_period * others_period,
        )
    }

    /// The first and last corner of its box, widened by half of the range.
    fn span(self) -> [Vector; 2] {
        let (x, y) = self.corner.wide();
        let [min, max] = [self.orbit.reach.min, self.orbit.reach.max].map(Cell::wide);
        let margin = RANGE / 2;
        [[x + min.0 - margin, y + min.1 - margin], [x + max.0 + margin, y + max.1 + margin]]
    }

    /// The least and the greatest dot product of `direction` with a point of that box.
    fn shadow(self, direction: Vector) -> (i128, i128) {
        let [min, max] = self.span();
        let [x, y] = [0, 1].map(|axis| (min[axis] * direction[axis], max[axis] * direction[axis]));
        (x.0.min(x.1) + y.0.min(y.1), x.0.max(x.1) + y.0.max(y.1))
    }

    /// The generations from now on in which the two boxes overlap, if there are any.
    fn times_in_range(self, other: Self) -> Option<RangeInclusive<i128>> {
        let (velocity, period) = self.velocity_from(other);
        let (own, others) = (self.span(), other.span());
        let (mut first, mut last) = (0, i128::MAX);
        for axis in 0..2 {
            // They overlap on this axis while `least <= velocity * time <= most`.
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

/// The pairs of a mover and a target whose lines overlap, with the mover not yet past.
fn on_one_line<'a>(
    bodies: &'a [Body<'_>],
    movers: &[usize],
    targets: &[usize],
) -> impl Iterator<Item = [usize; 2]> + 'a {
    let (along, _) = bodies[movers[0]].velocity_from(bodies[targets[0]]);
    let across = [-along[1], along[0]];
    let mut movers = movers.to_vec();
    let mut targets = targets.to_vec();
    movers.sort_by_cached_key(|&mover| -bodies[mover].shadow(along).0);
    targets.sort_by_cached_key(|&target| bodies[target].shadow(along).1);
    // The movers that are behind the target in hand, by their first line. Those of each width, to
    // within a factor of two, are kept apart, so that a wide one does not slow every search.
    let mut behind: BTreeMap<u32, BTreeSet<(i128, usize)>> = BTreeMap::new();
    targets.into_iter().flat_map(move |target| {
        let front = bodies[target].shadow(along).1;
        while let Some(mover) = movers.pop_if(|&mut mover| bodies[mover].shadow(along).0 <= front) {
            let (first, last) = bodies[mover].shadow(across);
            behind.entry((last - first).ilog2() + 1).or_default().insert((first, mover));
        }
        let (first, last) = bodies[target].shadow(across);
        let near = behind
            .iter()
            .flat_map(|(width, lines)| lines.range((first - (1 << width), 0)..=(last, usize::MAX)));
        near.map(|&(_, mover)| [mover, target]).collect::<Vec<_>>()
    })
}

/// The groups of more than two bodies that are in range together, with the times that they are.
fn crowds(encounters: &[Encounter]) -> impl Iterator<Item = (Vec<usize>, RangeInclusive<i128>)> {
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
    let crowd = |links: &[(usize, usize)]| {
        let members = || links.iter().map(|&(_, index)| &encounters[index]);
        let bodies: BTreeSet<usize> = members().flat_map(|encounter| encounter.bodies).collect();
        let first = members().map(|encounter| *encounter.times.start()).min()?;
        let last = members().map(|encounter| *encounter.times.end()).max()?;
        Some((bodies.into_iter().collect(), first..=last))
    };
    let groups = order.chunk_by(|a, b| a.0 == b.0).filter(|links| links.len() > 1);
    groups.filter_map(crowd).collect::<Vec<_>>().into_iter()
}

/// Each body's orbit, phase and place at the start of an encounter, and how long that lasts.
type Scene = (Vec<(*const Orbit, u64, Cell)>, i128);

struct Trials<'a> {
    simulator: &'a Simulator,
    bodies: &'a [Body<'a>],
    /// A fleet meets the same things in the same way again and again.
    known: HashMap<Scene, bool>,
}

impl Trials<'_> {
    /// Whether some bodies get through `times` together as each would alone.
    fn is_near_miss(&mut self, members: &[usize], times: &RangeInclusive<i128>) -> Result<bool> {
        let start = *times.start();
        let length = times.end() - start + 1;
        if length > if start == 0 { LONGEST_TRIED } else { u64::MAX.into() } {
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
        let cast = bodies
            .clone()
            .map(|body| (Arc::as_ptr(body.orbit), body.orbit.phase_at(start), place(body)));
        let scene = (cast.collect(), length);
        if let Some(&known) = self.known.get(&scene) {
            return Ok(known);
        }
        let kinds = bodies.map(|body| (body.orbit.clone(), vec![body.corner])).collect();
        let objects = Objects { kinds, ..Objects::default() };
        let is_near_miss = objects.keep_apart(start, length as u64, self.simulator)?;
        self.known.insert(scene, is_near_miss);
        Ok(is_near_miss)
    }
}
