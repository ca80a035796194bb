//! Finds what a growing pattern is made of: its emitters, their output, and the ash that stands
//! apart.
//!
//! An *emitter* is the working part of a gun, puffer or rake. When the pattern is cut into groups
//! of cells that do not interact, every group is a periodic object except the emitters. Those come
//! back a period later with the same shape, perhaps in another place, and with new objects beside
//! them. The objects that are there a period later, less those that are there now, are what the
//! pattern emits.
//!
//! To tell output from ash, look from the emitter's point of view. Where there is output now, there
//! is the same output a period later. That is not so for ash:
//!
//! ```text
//! now        a    o  o  o  E         Slide the later row back until the two Es line up. Each o
//! later      a    o  o  o  o  E      of the first row then has an o below it, but the a has no a.
//! ```

use std::collections::BTreeMap;

use md5::{Digest, Md5};

use crate::analysis::findings::GrowthKind;
use crate::analysis::objects::census::Census;
use crate::analysis::objects::decomposer::{Decomposer, FIRST_WINDOW, Part, SECOND_WINDOW};
use crate::engine::simulation::Simulator;
use crate::model::cells::CellStates;
use crate::support::error::Result;

/// How far something moves in one period, as (dx, dy) in cells.
type Displacement = (i64, i64);

/// What a growing pattern is made of.
pub(crate) struct Anatomy {
    pub kind: GrowthKind,
    /// How far the emitters move in one period. `None` if they have different velocities.
    pub displacement: Option<Displacement>,
    /// The objects that are added in each period.
    pub emits: Census,
    /// The census of the whole pattern, in which the emitters of each velocity and all their output
    /// are one object. `None` if the output could not be told from the ash, or has no code.
    pub census: Option<Census>,
}

/// Finds the anatomy of `cells`, whose growth has `period` and whose population gains a fixed
/// amount every `lag` generations. Returns `None` if they are not emitters and separate objects, as
/// a stretching wick is not.
///
/// The cells are watched for longer and longer windows, until one gives a census.
pub(crate) fn dissect(
    cells: &CellStates,
    (period, lag): (u64, u64),
    decomposer: &mut Decomposer,
    simulator: &Simulator,
) -> Result<Option<Anatomy>> {
    let mut best = None;
    for window in [FIRST_WINDOW, SECOND_WINDOW, period.max(SECOND_WINDOW + 1)] {
        if !decomposer.can_watch(cells, window) {
            break;
        }
        let (time, now) = decomposer.parts(cells, window)?;
        let (_, next) = decomposer.parts(&simulator.future(cells.clone(), period)?, window)?;
        let futures =
            [1, 2, 3].map(|periods| simulator.future(cells.clone(), time + periods * period));
        let futures = futures.into_iter().collect::<Result<_>>()?;
        let dissection =
            Dissection { now, next, futures, period, lag, covers_whole_period: window >= period };
        best = dissection.anatomy(simulator)?.or(best);
        if best.as_ref().is_some_and(|anatomy| anatomy.census.is_some()) {
            break;
        }
    }
    Ok(best)
}

/// One attempt to find the anatomy, from groups that were separated over one window.
struct Dissection {
    /// The groups of cells at the end of the window.
    now: Vec<Part>,
    /// The groups of cells one period after `now`.
    next: Vec<Part>,
    /// All the cells one, two and three periods after `now`.
    futures: Vec<CellStates>,
    /// The period of the growth, in generations.
    period: u64,
    /// The number of generations in which the population gains a fixed amount.
    lag: u64,
    /// Whether the window lasted a whole period, so that each emitter's group includes every part
    /// that it ever touches.
    covers_whole_period: bool,
}

impl Dissection {
    /// The anatomy, or `None` if the groups are not recurring emitters and a growing set of
    /// objects.
    fn anatomy(&self, simulator: &Simulator) -> Result<Option<Anatomy>> {
        let Some(emitters) = self.emitters(simulator)? else { return Ok(None) };
        let before = census_of(&self.now)?;
        let Some(emits) = census_of(&self.next)?.without(&before) else {
            return Ok(None);
        };
        let displacement = emitters.keys().next().copied().filter(|_| emitters.len() == 1);
        let kind = match (displacement, emits.is_all_ships()) {
            (None, _) | (Some((0, 0)), false) => GrowthKind::Other,
            (Some((0, 0)), true) => GrowthKind::Gun,
            (_, true) => GrowthKind::Rake,
            (_, false) => GrowthKind::Puffer,
        };
        Ok(Some(Anatomy { kind, displacement, emits, census: self.census(emitters, simulator)? }))
    }

    /// The cells of the groups that are not periodic alone, keyed by how far they move in a period.
    /// `None` if one of those groups does not come back.
    fn emitters(
        &self,
        simulator: &Simulator,
    ) -> Result<Option<BTreeMap<Displacement, CellStates>>> {
        let aperiodic = |parts: &'_ [Part]| -> Vec<(CellStates, _)> {
            let groups = parts.iter().filter(|part| part.orbit.is_none());
            groups.filter_map(|part| Some((part.cells.clone(), part.cells.bounds()?))).collect()
        };
        let (now, next) = (aperiodic(&self.now), aperiodic(&self.next));
        simulator.budget.spend((now.len() * next.len() / 8) as u64)?;
        let mut emitters: BTreeMap<Displacement, CellStates> = BTreeMap::new();
        for (cells, bounds) in now {
            simulator.world.limits.check_cancel()?;
            let alike = next.iter().filter(|(other, _)| other.population() == cells.population());
            let steps = alike.map(|(_, other)| {
                (other.x().wrapping_sub(bounds.x()), other.y().wrapping_sub(bounds.y()))
            });
            let speed = |&(dx, dy): &Displacement| dx.unsigned_abs().max(dy.unsigned_abs());
            let furthest = self.period.saturating_mul(simulator.world.rule.range() as u64);
            let possible =
                steps.filter(|step| speed(step) <= furthest && self.recurs(&cells, *step));
            let Some(step) = possible.min_by_key(speed) else { return Ok(None) };
            emitters.entry(step).or_default().paste(&cells, (0, 0));
        }
        // A gun that is a loop of gliders may be caught with all of them in flight, so that every
        // group is periodic. It is then taken as a stationary emitter with no cells.
        if emitters.is_empty() {
            emitters.insert((0, 0), CellStates::default());
        }
        Ok(Some(emitters))
    }

    /// Whether all of `cells` are there again after one, two and three periods, moved on by (dx, dy)
    /// each time.
    fn recurs(&self, cells: &CellStates, (dx, dy): Displacement) -> bool {
        let mut futures = self.futures.iter().zip(1..);
        futures.all(|(future, periods)| cells.is_part_of(future, (periods * dx, periods * dy)))
    }

    /// Counts the ash, and each of `emitters` together with its output as one object. Returns
    /// `None` if the window was too short to tell them apart, or an emitter alone does not grow
    /// linearly.
    fn census(
        &self,
        mut emitters: BTreeMap<Displacement, CellStates>,
        simulator: &Simulator,
    ) -> Result<Option<Census>> {
        let mut ash = Vec::new();
        for part in &self.now {
            let Some(orbit) = &part.orbit else { continue };
            let scaled = |(dx, dy): Displacement, by: u64| {
                (i128::from(dx) * i128::from(by), i128::from(dy) * i128::from(by))
            };
            let keeps_pace = |step: Displacement| {
                scaled(step, orbit.period) == scaled(orbit.displacement, self.period)
            };
            // An object with an emitter's velocity may be a part of it, such as an eater, that was
            // not touched during the window.
            if !self.covers_whole_period && emitters.keys().copied().any(keeps_pace) {
                return Ok(None);
            }
            match emitters
                .iter_mut()
                .find(|(step, _)| !keeps_pace(**step) && self.recurs(&part.cells, **step))
            {
                Some((_, emitter)) => emitter.paste(&part.cells, (0, 0)),
                None => ash.push(part),
            }
        }
        let mut census = census_of(ash)?;
        let span = num_integer::lcm(self.period, self.lag);
        simulator.world.limits.check_memory("the population curve", 3 * 16 * u128::from(span))?;
        for cells in emitters.into_values() {
            let mut populations = Vec::new();
            let mut alone = simulator.start(&cells.into())?;
            alone.advance_with(3 * span, |_, population| populations.push(population as i128))?;
            let Some(code) = linear_growth_code(&populations) else { return Ok(None) };
            census.add(&code, 1);
        }
        Ok(Some(census))
    }
}

/// Counts those of `parts` that are periodic.
fn census_of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Result<Census> {
    let mut census = Census::default();
    for orbit in parts.into_iter().filter_map(|part| part.orbit.as_ref()) {
        census.add(orbit.code()?, 1);
    }
    Ok(census)
}

/// Catagolue's code for linear growth, `yl{p}_{q}_{sum}_{hash}`, from the `populations` of three
/// whole periods. `None` if they do not grow linearly.
///
/// `p` is the fewest generations in which each phase gains a fixed number of cells, and `q` is the
/// period with which those gains repeat. `sum` adds up the gain over `q` generations for each of
/// `p` phases. `hash` is an MD5 of the sums of the squares and cubes of the same gains.
fn linear_growth_code(populations: &[i128]) -> Option<String> {
    let span = populations.len() / 3;
    let gain = |at: usize, lag: usize| populations[at + lag] - populations[at];
    let mut divisors = (1..=span).filter(|&divisor| span.is_multiple_of(divisor));
    let p = divisors.clone().find(|&p| (0..span).all(|at| gain(at, p) == gain(at + p, p)))?;
    let q = divisors.find(|&q| (0..span).all(|at| gain(at, p) == gain(at + q, p)))?;
    let [sum, squares, cubes] =
        [1, 2, 3].map(|power| (0..p).map(|at| gain(at, q).pow(power)).sum::<i128>());
    let hash: String = Md5::digest(format!("{squares}#{cubes}"))
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    (sum > 0).then(|| format!("yl{p}_{q}_{sum}_{hash}"))
}
