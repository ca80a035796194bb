//! Finding the periodic objects in some cells.

use std::rc::Rc;

use super::census::Census;
use super::cycle::Cycle;
use super::findings::Object;
use super::objects::Objects;
use super::orbit::Orbit;
use super::separation::separate;
use super::unfolding::unfolded;
use super::{code, names};
use crate::HashMap;
use crate::error::Result;
use crate::model::cells::CellSet;
use crate::model::geometry::Cell;
use crate::simulation::Simulator;

/// Labelling is slow, so beyond this many cell-generations only short windows are tried.
pub(super) const MOST_LABELLING: u128 = 1 << 22;
/// Enough for still lifes, the common oscillators and the common spaceships.
pub(super) const FIRST_WINDOW: u64 = 4;
pub(super) const LONGEST_SURE_WINDOW: u64 = 32;

/// Some cells, `time` generations later, cut into parts that have not interacted.
pub(super) struct Groups {
    groups: Vec<CellSet>,
    time: u64,
}

/// A group of cells, and its orbit if it is periodic when alone.
pub(super) struct Part {
    pub cells: CellSet,
    pub orbit: Option<Rc<Orbit>>,
}

/// Finds objects, and remembers the orbits and codes of the shapes that it has met.
pub(crate) struct Decomposer {
    simulator: Simulator,
    isolated: Simulator,
    orbits: HashMap<Vec<Cell>, Rc<Orbit>>,
    codes: HashMap<*const Orbit, String>,
    /// Of the orbits.
    bytes: u128,
}

impl Decomposer {
    pub fn new(simulator: &Simulator) -> Self {
        Self {
            simulator: simulator.clone(),
            isolated: simulator.in_isolation(),
            orbits: HashMap::default(),
            codes: HashMap::default(),
            bytes: 0,
        }
    }

    /// The groups that `cells` become when watched for `window` generations.
    fn look(&self, cells: &CellSet, window: u64) -> Result<Groups> {
        let warm_up = (window / 2).max(FIRST_WINDOW);
        Ok(Groups {
            groups: separate(cells, &self.simulator, warm_up, window)?,
            time: warm_up + window,
        })
    }

    pub(super) fn first_look(&self, cells: &CellSet) -> Result<Groups> {
        self.look(cells, FIRST_WINDOW)
    }

    /// What `cells` become when watched for `window` generations, and how much later that is.
    pub(super) fn parts(&mut self, cells: &CellSet, window: u64) -> Result<(u64, Vec<Part>)> {
        let Groups { groups, time } = self.look(cells, window)?;
        let part =
            |cells: CellSet| Ok(Part { orbit: self.orbit_of(cells.at_origin(), window)?, cells });
        Ok((time, groups.into_iter().map(part).collect::<Result<_>>()?))
    }

    /// Watches `cells` over longer and longer windows, up to about `longest`, until every group is
    /// periodic and `accept` agrees. Failing that, gives `Err` with its last attempt.
    pub(super) fn decompose(
        &mut self,
        cells: &CellSet,
        first_look: &Groups,
        longest: u64,
        mut accept: impl FnMut(&Objects) -> Result<bool>,
    ) -> Result<Result<Objects, Objects>> {
        let mut window = FIRST_WINDOW;
        loop {
            let affordable = window <= LONGEST_SURE_WINDOW
                || u128::from(window) * cells.population() <= MOST_LABELLING;
            let is_last = !affordable || window >= longest;
            let groups = match window {
                FIRST_WINDOW => first_look,
                _ if affordable => &self.look(cells, window)?,
                _ => &Groups { groups: vec![cells.clone()], time: 0 },
            };
            let objects = self.identify(groups, if is_last { longest } else { window }, is_last)?;
            if objects.unidentified == 0 && accept(&objects)? {
                return Ok(Ok(objects));
            }
            if is_last {
                return Ok(Err(objects));
            }
            window = window.saturating_mul(4).max(LONGEST_SURE_WINDOW).min(longest);
        }
    }

    /// A last resort, for parts that need each other from afar, as a gun and the eater of its
    /// stream do. All that is back in its place after `period` is taken as one object.
    pub(super) fn decompose_coarsely(
        &mut self,
        cells: &CellSet,
        Groups { groups, time }: Groups,
        period: u64,
    ) -> Result<Option<Objects>> {
        let later = self.simulator.future_of(cells, time + period)?;
        let (staying, mut groups): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.count_outside(&later) == 0);
        let core = CellSet::from_words(staying.iter().flat_map(CellSet::unordered_words));
        groups.extend(Some(core).filter(|core| !core.is_empty()));
        let objects = self.identify(&Groups { groups, time }, period, false)?;
        Ok(Some(objects).filter(|objects| objects.unidentified == 0))
    }

    fn identify(
        &mut self,
        Groups { groups, time }: &Groups,
        most: u64,
        count_failures: bool,
    ) -> Result<Objects> {
        let mut objects = Objects { time: *time, ..Objects::default() };
        let mut places = HashMap::default();
        for group in groups {
            let group = unfolded(group, &self.simulator.world.grid);
            let corner = group.bounds().map(|bounds| bounds.min).unwrap_or_default();
            let Some(orbit) = self.orbit_of(group.at_origin(), most)? else {
                objects.unidentified += 1;
                if count_failures && self.simulator.world.grid.is_finite() {
                    continue;
                } else {
                    break;
                }
            };
            let place = *places.entry(Rc::as_ptr(&orbit)).or_insert(objects.kinds.len());
            if place == objects.kinds.len() {
                objects.kinds.push((orbit, Vec::new()));
            }
            objects.kinds[place].1.push(corner);
        }
        Ok(objects)
    }

    fn orbit_of(&mut self, shape: CellSet, most: u64) -> Result<Option<Rc<Orbit>>> {
        let key: Vec<Cell> = shape.iter().collect();
        self.simulator.budget.spend(4 + key.len() as u64 / 4)?;
        if let Some(known) = self.orbits.get(&key) {
            return Ok(Some(known.clone()).filter(|orbit| orbit.period <= most));
        }
        let Some(orbit) = Orbit::find(shape, &self.isolated, most)? else { return Ok(None) };
        self.bytes += orbit.bytes() + 2 * size_of_val(&key[..]) as u128;
        self.simulator.world.limits.check_memory("the list of objects", self.bytes)?;
        Ok(Some(self.orbits.entry(key).or_insert(Rc::new(orbit)).clone()))
    }

    fn code_of(&mut self, orbit: &Rc<Orbit>) -> Result<String> {
        if let Some(code) = self.codes.get(&Rc::as_ptr(orbit)) {
            return Ok(code.clone());
        }
        Ok(self.codes.entry(Rc::as_ptr(orbit)).or_insert(code::canonical(orbit)?).clone())
    }

    pub(super) fn census(&mut self, objects: &Objects) -> Result<Census> {
        let mut census = Census::default();
        census.add(None, objects.unidentified);
        for (orbit, corners) in &objects.kinds {
            census.add(Some(self.code_of(orbit)?), corners.len() as u64);
        }
        Ok(census)
    }

    /// Of those parts that are periodic.
    pub(super) fn census_of_parts<'a>(
        &mut self,
        parts: impl IntoIterator<Item = &'a Part>,
    ) -> Result<Census> {
        let mut census = Census::default();
        for orbit in parts.into_iter().filter_map(|part| part.orbit.as_ref()) {
            census.add(Some(self.code_of(orbit)?), 1);
        }
        Ok(census)
    }

    /// Each object as it is at `time`, in reading order.
    pub(super) fn list(&mut self, objects: &Objects, time: i128) -> Result<Vec<Object>> {
        let world = self.simulator.world.clone();
        let mut list = Vec::new();
        for (orbit, corners) in &objects.kinds {
            let apgcode = self.code_of(orbit)?;
            world.limits.check_copies(
                "the list of objects",
                ((list.len() + corners.len()) * (apgcode.len() + 128)) as u128,
                3,
            )?;
            let (dx, dy) = orbit.moved_at(time);
            let offset =
                orbit.cells_at(time)?.bounds().map(|bounds| bounds.min).unwrap_or_default();
            list.extend(corners.iter().map(|corner| {
                let corner = corner.offset(dx, dy).offset(offset.x, offset.y);
                Object {
                    name: names::of(&apgcode, &world.rule),
                    apgcode: apgcode.clone(),
                    corner: world
                        .grid
                        .cell_at(corner)
                        .filter(|_| world.grid.wraps_plainly())
                        .unwrap_or(corner),
                    displacement: orbit.displacement,
                    period: orbit.period,
                }
            }));
        }
        list.sort_by(|one, other| (one.corner, &one.apgcode).cmp(&(other.corner, &other.apgcode)));
        Ok(list)
    }

    pub fn census_of_cycle(&mut self, cycle: &Cycle) -> Result<Census> {
        let objects = self.objects_of_cycle(cycle)?;
        self.census(&objects)
    }

    /// What circles for ever on a finite grid.
    pub(super) fn objects_of_cycle(&mut self, cycle: &Cycle) -> Result<Objects> {
        let predicts_populations = |objects: &Objects| {
            let mut populations = cycle.populations.iter().zip(-i128::from(objects.time)..);
            Ok(populations.all(|(&population, time)| objects.population_at(time) == population))
        };
        let longest = cycle.period.saturating_mul(2).max(LONGEST_SURE_WINDOW);
        let first_look = self.first_look(&cycle.cells)?;
        match self.decompose(&cycle.cells, &first_look, longest, predicts_populations)? {
            Err(objects) if objects.unidentified == 0 => {
                Ok(Objects { unidentified: 1, ..Objects::default() })
            }
            Ok(objects) | Err(objects) => Ok(objects),
        }
    }
}
