//! A state as a list of periodic objects, and what that list predicts.

use std::rc::Rc;

use num_integer::gcd;

use super::orbit::Orbit;
use super::separation::separate;
use super::{Census, Cycle, code};
use crate::HashMap;
use crate::engine::World;
use crate::error::Result;
use crate::model::cells::CellSet;
use crate::model::geometry::Cell;
use crate::model::topology::Topology;
use crate::simulation::Simulation;

/// Labelling is slow, so beyond this many cell-generations only short windows are tried.
const MOST_LABELLING: u128 = 1 << 22;
const FIRST_WINDOW: u64 = 8;
const LONGEST_SURE_WINDOW: u64 = 32;

/// Objects at one moment: each distinct orbit, with the corners of the boxes of those that follow it.
#[derive(Default)]
pub(super) struct Objects {
    /// That moment, in generations after the state that was decomposed.
    pub time: u64,
    kinds: Vec<(Rc<Orbit>, Vec<Cell>)>,
    /// The groups that are not periodic when alone on the plane.
    unidentified: u64,
}

/// Finds objects, and remembers the orbits and codes of the shapes that it has met.
pub(crate) struct Decomposer {
    world: World,
    orbits: HashMap<Vec<Cell>, Rc<Orbit>>,
    codes: HashMap<*const Orbit, String>,
}

impl Decomposer {
    pub fn new(world: &World) -> Self {
        Self { world: world.clone(), orbits: HashMap::default(), codes: HashMap::default() }
    }

    /// Watches `cells` over longer and longer windows, up to about `longest`, until every group is
    /// periodic and `accept` agrees. Failing that, gives `Err` with its last attempt.
    pub(super) fn decompose(
        &mut self,
        cells: &CellSet,
        longest: u64,
        mut accept: impl FnMut(&Objects) -> Result<bool>,
    ) -> Result<Result<Objects, Objects>> {
        let mut window = FIRST_WINDOW;
        loop {
            let affordable = window <= LONGEST_SURE_WINDOW
                || u128::from(window) * cells.population() <= MOST_LABELLING;
            let is_last = !affordable || window >= longest;
            let (groups, time) = if affordable {
                (separate(cells, &self.world, window)?, window)
            } else {
                (vec![cells.clone()], 0)
            };
            let objects = Objects {
                time,
                ..self.identify(groups, if is_last { longest } else { window }, is_last)?
            };
            if objects.unidentified == 0 && accept(&objects)? {
                return Ok(Ok(objects));
            }
            if is_last {
                return Ok(Err(objects));
            }
            window = window.saturating_mul(4).min(longest);
        }
    }

    /// A last resort, for parts that need each other from afar, as a gun and the eater of its stream
    /// do. All that is back in its place after `period` is taken as one object.
    pub(super) fn decompose_coarsely(
        &mut self,
        cells: &CellSet,
        simulation: &Simulation,
        period: u64,
    ) -> Result<Option<Objects>> {
        let later = simulation.future_of(cells, FIRST_WINDOW + period)?;
        let (staying, mut groups): (Vec<_>, Vec<_>) = separate(cells, &self.world, FIRST_WINDOW)?
            .into_iter()
            .partition(|group| group.count_outside(&later) == 0);
        let core = CellSet::from_words(staying.iter().flat_map(CellSet::unordered_words));
        groups.extend(Some(core).filter(|core| !core.is_empty()));
        let objects = Objects { time: FIRST_WINDOW, ..self.identify(groups, period, false)? };
        Ok(Some(objects).filter(|objects| objects.unidentified == 0))
    }

    fn identify(
        &mut self,
        groups: Vec<CellSet>,
        most: u64,
        count_failures: bool,
    ) -> Result<Objects> {
        let (mut objects, mut places) = (Objects::default(), HashMap::default());
        for group in groups {
            let group = unwrapped(&group, &self.world.grid);
            let (shape, corner) =
                (group.at_origin(), group.bounds().map(|it| it.min).unwrap_or_default());
            let key: Vec<Cell> = shape.iter().collect();
            let orbit = match self.orbits.get(&key) {
                Some(known) => Some(known.clone()).filter(|orbit| orbit.period <= most),
                None => Orbit::find(shape, &self.world, most)?
                    .map(|it| self.orbits.entry(key).or_insert(Rc::new(it)).clone()),
            };
            let Some(orbit) = orbit else {
                objects.unidentified += 1;
                if count_failures && self.world.grid.is_finite() { continue } else { break }
            };
            let place = *places.entry(Rc::as_ptr(&orbit)).or_insert(objects.kinds.len());
            if place == objects.kinds.len() {
                objects.kinds.push((orbit, Vec::new()));
            }
            objects.kinds[place].1.push(corner);
        }
        Ok(objects)
    }

    pub(super) fn census(&mut self, objects: &Objects) -> Result<Census> {
        let mut census = Census::default();
        census.add(None, objects.unidentified);
        for (orbit, corners) in &objects.kinds {
            let code = match self.codes.get(&Rc::as_ptr(orbit)) {
                Some(code) => code.clone(),
                None => {
                    self.codes.entry(Rc::as_ptr(orbit)).or_insert(code::canonical(orbit)?).clone()
                }
            };
            census.add(Some(code), corners.len() as u64);
        }
        Ok(census)
    }

    /// What circles for ever on a finite grid.
    pub fn census_of_cycle(&mut self, cycle: &Cycle) -> Result<Census> {
        let predicts_populations = |objects: &Objects| {
            let mut populations = cycle.populations.iter().zip(-i128::from(objects.time)..);
            Ok(populations.all(|(&population, time)| objects.population_at(time) == population))
        };
        let longest = cycle.period.saturating_mul(2).max(LONGEST_SURE_WINDOW);
        match self.decompose(&cycle.cells, longest, predicts_populations)? {
            Err(objects) if objects.unidentified == 0 => {
                self.census(&Objects { unidentified: 1, ..Objects::default() })
            }
            Ok(objects) | Err(objects) => self.census(&objects),
        }
    }
}

impl Objects {
    fn orbits(&self) -> impl Iterator<Item = &Orbit> {
        self.kinds.iter().map(|(orbit, _)| &**orbit)
    }

    /// The time until every object is in the same phase again. It saturates.
    pub fn period(&self) -> u64 {
        self.orbits()
            .fold(1, |all, orbit| (all / gcd(all, orbit.period)).saturating_mul(orbit.period))
    }

    /// How far the objects move in their period, if they all move together.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        let period = self.period();
        let mut steps = self
            .orbits()
            .map(|it| ((period / it.period) as i64, it.step))
            .map(|(times, (x, y))| (x * times, y * times));
        let first = steps.next().unwrap_or_default();
        steps.all(|step| step == first).then_some(first)
    }

    /// The population `time` generations after their moment, or before it, if they never meet.
    pub fn population_at(&self, time: i128) -> u128 {
        let of_one =
            |orbit: &Orbit| orbit.populations[time.rem_euclid(orbit.period.into()) as usize];
        self.kinds.iter().map(|(orbit, corners)| of_one(orbit) * corners.len() as u128).sum()
    }

    /// Whether `cells` are what the objects are `time` generations after their moment, or before it.
    pub fn predict(&self, time: i128, cells: &CellSet) -> Result<bool> {
        if self.population_at(time) != cells.population() {
            return Ok(false);
        }
        let mut predicted = CellSet::new();
        for (orbit, corners) in &self.kinds {
            let (phase, (dx, dy)) = orbit.at(time)?;
            for corner in corners {
                let moved = phase
                    .translated(corner.x.wrapping_add(dx as i64), corner.y.wrapping_add(dy as i64));
                moved.unordered_words().for_each(|word| predicted.insert_word(word));
            }
        }
        Ok(predicted == *cells)
    }

    /// Whether two objects with different velocities may yet come close enough to interact.
    pub fn may_meet(&self) -> bool {
        let differ = |a: &Orbit, b: &Orbit| {
            let across = |one: &Orbit, other: &Orbit| {
                [one.step.0, one.step.1].map(|it| i128::from(it) * i128::from(other.period))
            };
            across(a, b) != across(b, a)
        };
        self.kinds.iter().enumerate().any(|(at, (a, firsts))| {
            self.kinds[..at].iter().filter(|(b, _)| differ(a, b)).any(|(b, seconds)| {
                firsts
                    .iter()
                    .any(|&first| seconds.iter().any(|&second| on_course(a, first, b, second)))
            })
        })
    }
}

/// Whether there is a time from now on at which the two boxes are within two cells on both axes.
fn on_course(a: &Orbit, a_corner: Cell, b: &Orbit, b_corner: Cell) -> bool {
    const RANGE: f64 = 2.001;
    let (a_corner, b_corner) = (a_corner.wide(), b_corner.wide());
    let axes = [
        (a_corner.0 - b_corner.0, a.step.0, b.step.0),
        (a_corner.1 - b_corner.1, a.step.1, b.step.1),
    ];
    let (mut from, mut until) = (0.0f64, f64::INFINITY);
    for (axis, (apart, a_step, b_step)) in axes.into_iter().enumerate() {
        // They are in range while `a` has moved by between `least` and `most`, relative to `b`.
        let slack = RANGE + apart.abs() as f64 * 1e-12;
        let least = b.reach[axis].0 - a.reach[axis].1 - apart as f64 - slack;
        let most = b.reach[axis].1 - a.reach[axis].0 - apart as f64 + slack;
        let velocity = a_step as f64 / a.period as f64 - b_step as f64 / b.period as f64;
        if velocity != 0.0 {
            let (one, other) = (least / velocity, most / velocity);
            (from, until) = (from.max(one.min(other)), until.min(one.max(other)));
        } else if least > 0.0 || most < 0.0 {
            return false;
        }
    }
    from <= until
}

/// An object in one piece: a torus is cut open at the widest empty band on each axis.
pub(super) fn unwrapped(cells: &CellSet, grid: &Topology) -> CellSet {
    let Some((width, height)) = grid.plain_torus() else { return cells.clone() };
    let last_before_cut = |mut places: Vec<i64>, side: u64| {
        places.sort_unstable();
        let across_seam = side - places.last()?.abs_diff(places[0]);
        let widest = places.windows(2).max_by_key(|pair| pair[1] - pair[0])?;
        (widest[1].abs_diff(widest[0]) > across_seam).then_some(widest[0])
    };
    let cut_x = last_before_cut(cells.unordered().map(|cell| cell.x).collect(), width);
    let cut_y = last_before_cut(cells.unordered().map(|cell| cell.y).collect(), height);
    let lap = |at: i64, cut: Option<i64>, side: u64| {
        if cut.is_some_and(|cut| at <= cut) { side as i64 } else { 0 }
    };
    cells
        .unordered()
        .map(|cell| cell.offset(lap(cell.x, cut_x, width), lap(cell.y, cut_y, height)))
        .collect()
}
