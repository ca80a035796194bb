//! Maps, which give a number for each cell of a run: how long it lived, how often it changed, or its period.

use std::sync::Arc;

use super::periodic::Periodic;
use super::{Analyzer, COPIES, Kind};
use crate::engine::simulation::{Simulation, SimulationBuilder};
use crate::engine::{Dense, DenseCounts};
use crate::model::cells::{Alive, CellCounts, CellSet, CellStates};
use crate::model::geometry::Rect;
use crate::model::pattern::{LiveCells, Pattern};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// What the number of a cell in a [`Map`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum MapKind {
    /// The generations in which the cell is alive, the first and the last included.
    Alive,
    /// The steps in which the cell's state changes.
    Changes,
    /// The cell's own period, or 0 if it is always dead. The run must end as an oscillator or a still life.
    Period,
}

/// A number for each cell of a run. It comes from [`SimulationBuilder::map`].
#[derive(Clone, Debug)]
pub struct Map {
    pub(crate) kind: MapKind,
    /// Sets of cells in order of their weights. A cell's number is the sum of the weights of its sets.
    pub(crate) layers: Vec<(u64, LiveCells)>,
    /// The last generation with no cells, for its rule and its grid.
    pub(crate) blank: Pattern,
    window: Option<Rect>,
}

impl Map {
    /// The cells that the map shows, or `None` if the grid is infinite and the run had no cells.
    pub fn window(&self) -> Option<Rect> {
        self.window
    }

    /// The number of each cell of the [window](Self::window), row by row.
    pub fn numbers(&self, limits: &Limits) -> Result<Vec<u64>> {
        let Some(window) = self.window else { return Ok(Vec::new()) };
        limits.check_cells("the area of the map", window.area())?;
        limits.check_copies("the map", window.area() * size_of::<u64>() as u128, 2)?;
        let mut numbers = vec![0; window.area() as usize];
        for (weight, cells) in &self.layers {
            let shown =
                Pattern { cells: cells.clone(), ..self.blank.clone() }.matrix(window, limits)?;
            numbers
                .iter_mut()
                .zip(shown)
                .for_each(|(number, bit)| *number += weight * u64::from(bit));
        }
        Ok(numbers)
    }
}

impl SimulationBuilder {
    /// Runs `pattern` for `generations`, and maps that run, in memory that hardly grows with its length.
    ///
    /// The map shows `view`, which wraps round a torus, or else the whole of a finite grid, or else the box
    /// that holds every generation.
    ///
    /// ```
    /// use torlife::analysis::MapKind;
    /// use torlife::{Limits, Simulation};
    ///
    /// let map = Simulation::builder().map(&"3o!".parse()?, MapKind::Alive, 4, None)?;
    /// assert_eq!(map.numbers(&Limits::default())?, [0, 2, 0, 3, 5, 3, 0, 2, 0]);
    /// # Ok::<(), torlife::Error>(())
    /// ```
    pub fn map(
        &self,
        pattern: &Pattern,
        kind: MapKind,
        generations: u64,
        view: Option<Rect>,
    ) -> Result<Map> {
        let builder = Self { is_mapped: kind != MapKind::Period, ..self.clone() };
        let mut simulation = builder.limits(self.limits.share(2)).start(pattern)?;
        let (mut mapper, last) = (Mapper::new(pattern, kind, view)?, simulation.aim(generations)?);
        let limits = &self.limits.share(2);
        mapper.add(&simulation, limits)?;
        while simulation.generation() < last {
            simulation.advance(mapper.stride().min(last - simulation.generation()))?;
            mapper.add(&simulation, limits)?;
        }
        mapper.finish(simulation.pattern()?, limits)
    }
}

/// Makes a map from the generations of a run as they come.
pub(crate) struct Mapper {
    kind: MapKind,
    view: Option<Rect>,
    /// The view, if the cells outside it can be ignored, which is so if it does not wrap.
    crop: Option<Rect>,
    alive: Alive,
    counts: CellCounts,
    /// The counts of the latest generations, if the dense engine ran those.
    dense_counts: Option<DenseCounts>,
    /// The cells of the latest generation that went into `counts`, and the box round those of the first.
    previous: Option<Arc<CellStates>>,
    first_bounds: Option<Rect>,
}

impl Mapper {
    /// Prepares to map a run of `pattern`.
    pub fn new(pattern: &Pattern, kind: MapKind, view: Option<Rect>) -> Result<Self> {
        let grid = pattern.topology()?;
        view.iter().try_for_each(|&view| grid.check_window(view))?;
        Ok(Self {
            kind,
            view: view.or(grid.bounds()),
            crop: view.filter(|&view| grid.extent().encloses(view)),
            alive: pattern.rule()?.alive(),
            counts: CellCounts::default(),
            dense_counts: None,
            previous: None,
            first_bounds: None,
        })
    }

    /// The generations from one that must be added to the next.
    pub fn stride(&self) -> u64 {
        if self.kind == MapKind::Period { u64::MAX } else { 1 }
    }

    /// Takes in the present generation of `simulation`.
    pub fn add(&mut self, simulation: &Simulation, limits: &Limits) -> Result<()> {
        if self.kind == MapKind::Period {
            return Ok(());
        }
        let (rule, counts_changes) = (&simulation.world().rule, self.kind == MapKind::Changes);
        let dense = simulation
            .engine()
            .as_any()
            .and_then(|any| any.downcast_ref::<Dense>())
            .filter(|_| !counts_changes || rule.states() == 2);
        if let Some((dense, counts)) = dense.zip(self.dense_counts.as_mut()) {
            counts.add(dense);
            return limits.check_copies("the map", counts.bytes(), 3);
        }
        self.take_dense_counts();
        let cells = simulation.cells()?;
        let cells = if rule.alternates() { cells.plane(0)? } else { cells };
        let cells = self
            .crop
            .map_or(Ok(cells.clone()), |crop| cells.cropped(crop, limits))?
            .flat(limits)?;
        match &self.previous {
            Some(previous) if counts_changes => self.counts.add(&cells.differences(previous), 0),
            _ if counts_changes => {}
            _ if cells.plane_count() == 1 => self.counts.add(&cells.occupied, 0),
            _ => self.counts.add(&cells.alive(self.alive), 0),
        }
        if self.previous.is_none() {
            self.first_bounds = cells.bounds();
        }
        self.previous = Some(cells);
        self.dense_counts = dense.map(|dense| DenseCounts::new(dense, counts_changes));
        limits.check_copies("the map", self.counts.bytes(), 3)
    }

    fn take_dense_counts(&mut self) {
        let add = |cells: &CellSet, digit| self.counts.add(cells, digit);
        if let Some(latest) = self.dense_counts.take().and_then(|counts| counts.finish(add)) {
            self.previous = Some(Arc::new(latest.into()));
        }
    }

    /// The map of the run, whose `last` generation this is.
    pub fn finish(mut self, last: Pattern, limits: &Limits) -> Result<Map> {
        self.take_dense_counts();
        let layers = match self.kind {
            MapKind::Period => periods(&last, limits)?,
            _ => (0..).map(|digit| 1 << digit).zip(self.counts.into_digits()).collect(),
        };
        let layers = Vec::from_iter(
            layers.into_iter().map(|(weight, cells)| (weight, LiveCells::from(cells))),
        );
        let reached =
            layers.iter().filter_map(|(_, cells)| cells.bounds()).chain(self.first_bounds);
        let window = self.view.or_else(|| reached.reduce(Rect::union));
        Ok(Map {
            kind: self.kind,
            layers,
            window,
            blank: Pattern { cells: LiveCells::default(), layout: None, ..last },
        })
    }
}

/// Each period that a cell of `oscillator` has, with the cells that have it.
fn periods(oscillator: &Pattern, limits: &Limits) -> Result<Vec<(u64, CellSet)>> {
    let fate = Analyzer::new().limits(limits.clone()).fate(oscillator)?;
    let (Kind::Empty | Kind::StillLife | Kind::Oscillator, Some(period)) =
        (fate.kind(), fate.period())
    else {
        let (generation, kind) = (oscillator.generation, fate.kind());
        return Err(Error::input(format!(
            "only an oscillator has a map of periods, and the kind of generation {generation} is '{kind}'"
        )));
    };
    let unmarked = oscillator.clone().without_marks(limits)?;
    let (simulator, cells) =
        Simulation::builder().limits(limits.share(COPIES)).simulator(&unmarked)?;
    Periodic { simulator: &simulator, cells: &cells, period, displacement: (0, 0) }
        .cells_by_period()
}
