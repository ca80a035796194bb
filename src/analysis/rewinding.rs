//! Runs a pattern of separate periodic objects backwards.
//!
//! A generation can have many predecessors, or none. But each periodic object has an obvious one, which is
//! its own previous phase. So the objects are moved back one by one, and the result is then run forwards to
//! check that they never met on the way.

use super::objects::decomposition::Objects;
use super::objects::inventory::Inventory;
use crate::engine::simulation::{Simulation, Simulator};
use crate::model::cells::CellStates;
use crate::model::geometry::{Cell, Rect};
use crate::model::pattern::{LiveCells, Pattern};
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;

impl Pattern {
    /// The pattern as it was `generations` earlier, if it is made of still lifes, oscillators and spaceships
    /// that did not meet in that time. Otherwise the error names a part that is not periodic, or the objects
    /// that would meet.
    ///
    /// The generation number stops at 0, or at 1 under a rule with B0 for which its parity matters.
    ///
    /// ```
    /// use torlife::{Limits, Pattern};
    ///
    /// let (glider, limits) = (Pattern::builtin("glider").unwrap(), Limits::default());
    /// assert_eq!(glider.rewound(40, &limits)?, glider.clone().shifted(-10, -10, &limits)?);
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn rewound(&self, generations: u64, limits: &Limits) -> Result<Self> {
        self.check_has_no_chance()?;
        if self.has_rule_with_marks() && self.cells.has_states() {
            return Err(Error::input("marks cannot be rewound").with_remedy(Remedy::Flatten));
        }
        let unmarked = self.clone().without_marks(limits)?;
        let (simulator, cells) =
            Simulation::builder().limits(limits.share(super::COPIES)).simulator(&unmarked)?;
        let world = &simulator.world;
        if world.rule.has_b0() {
            return Err(Error::input(
                "a pattern on a finite grid under B0 has no separate objects to rewind",
            ));
        }
        let present = cells.flat(&world.limits)?;
        let Inventory { objects, active } = Inventory::of(&present, &simulator)?;
        if let Some(Cell { x, y }) = active.first() {
            return Err(Error::input(format!(
                "only still lifes, oscillators and spaceships can be rewound, and the cells at {x},{y} are none of those"
            )));
        }
        let past = Past { objects, present: &present, simulator: &simulator };
        if !past.leads_to_present(generations)? {
            return Err(past.meeting(generations)?);
        }
        let cells = past.cells(generations)?;
        let has_parity = world.rule.alternates();
        let parity = (self.generation ^ generations) & u64::from(has_parity);
        Ok(Self {
            cells: if has_parity { cells.plane(0)? } else { cells },
            generation: self.generation.checked_sub(generations).unwrap_or(parity),
            layout: self.layout.filter(|_| generations == 0),
            ..self.clone()
        })
    }
}

/// The objects of a pattern, from which its earlier generations are made.
struct Past<'a> {
    objects: Objects,
    present: &'a CellStates,
    simulator: &'a Simulator,
}

impl Past<'_> {
    /// The cells of all the objects, `ago` generations before the present.
    fn cells(&self, ago: u64) -> Result<LiveCells> {
        let world = &self.simulator.world;
        let bounds = self.present.bounds().unwrap_or(Rect::centred(1, 1));
        for (orbit, _) in &self.objects.by_orbit {
            let periods = i128::from(ago / orbit.period) + 2;
            for (x, y) in [bounds.min.wide(), bounds.max.wide()] {
                Cell::checked(
                    x - periods * i128::from(orbit.displacement.0),
                    y - periods * i128::from(orbit.displacement.1),
                )?;
            }
        }
        LiveCells::from(self.objects.cells_at(-i128::from(ago))?)
            .wrapped(&world.grid, &world.limits)
    }

    fn leads_to_present(&self, ago: u64) -> Result<bool> {
        // Objects that have met may explode, so the run is checked at doubling intervals.
        let mut simulation = self.simulator.start(&self.cells(ago)?)?;
        simulation.aim(ago)?;
        while simulation.generation() < ago {
            simulation
                .advance((simulation.generation() + 64).min(ago - simulation.generation()))?;
            if simulation.population()
                != self.objects.population_at(i128::from(simulation.generation()) - i128::from(ago))
            {
                return Ok(false);
            }
        }
        Ok(*simulation.flat_cells()? == *self.present)
    }

    /// The error that names some objects which meet within the last `generations`.
    fn meeting(&self, generations: u64) -> Result<Error> {
        let (mut possible, mut impossible) = (0, generations);
        while impossible - possible > 1 {
            let ago = possible + (impossible - possible).div_ceil(2).min(possible + 1);
            *(if self.leads_to_present(ago)? { &mut possible } else { &mut impossible }) = ago;
        }
        let world = &self.simulator.world;
        let expected = self.cells(possible)?.flat(&world.limits)?;
        let spoilt = self
            .simulator
            .future(self.cells(impossible)?, 1)?
            .differences(&expected)
            .iter()
            .next()
            .unwrap_or_default();
        let mut nearest = Vec::new();
        for (orbit, corners) in &self.objects.by_orbit {
            let time = -i128::from(impossible);
            let (phase, (dx, dy)) = (orbit.cells_at(time)?, orbit.moved_at(time));
            for &corner in corners {
                let places = phase.iter().filter_map(|(cell, _)| {
                    world.grid.cell_at(corner.offset(dx, dy).offset(cell.x, cell.y))
                });
                let distance = places
                    .map(|cell| cell.x.abs_diff(spoilt.x).max(cell.y.abs_diff(spoilt.y)))
                    .min();
                nearest.push((distance.unwrap_or(u64::MAX), corner, orbit));
            }
        }
        nearest.sort_by_key(|&(distance, corner, _)| (distance, corner));
        let named = nearest.iter().take(2).map(|&(_, corner, orbit)| {
            let one =
                Objects { by_orbit: vec![(orbit.clone(), vec![corner])], ..Objects::default() };
            let object = one.list(0, world)?.remove(0);
            Ok(format!(
                "the {} at {},{}",
                object.name.unwrap_or(&object.apgcode),
                object.corner.x,
                object.corner.y
            ))
        });
        let names = named.collect::<Result<Vec<_>>>()?.join(" and ");
        let other = if nearest.len() == 1 { " the edge of the grid" } else { "" };
        Ok(Error::input(format!(
            "{names} would meet{other} on the way back; rewinding by {possible} is possible, but not by {impossible}"
        )))
    }
}
