//! The tables that an ensemble ends in, made a group at a time.

use std::collections::BTreeMap;

use super::batch::{Batch, Ending};
use super::curves::{CurveSums, Moments};
use super::job::{Group, Setup};
use crate::analysis::{Census, Species};
use crate::error::Result;

/// The results of an ensemble. Each table is in the order of its grids, then of its densities.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tables {
    /// A row for each soup.
    pub runs: Vec<RunRow>,
    /// A row for each group and sample.
    pub curves: Vec<CurveRow>,
    /// A row for each group.
    pub summary: Vec<SummaryRow>,
    /// A row for each group and kind of object, if a census was asked for.
    pub census: Vec<CensusRow>,
}

/// How one soup ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunRow {
    /// Its grid and density.
    pub group: Group,
    /// Its seed.
    pub seed: u64,
    /// The first generation of its cycle, unless it reached the cap first.
    pub lifespan: Option<u64>,
    /// The length of that cycle.
    pub period: Option<u64>,
    /// The live cells at the lifespan, or else at the cap.
    pub population: u128,
}

/// One point of a group's mean curve. A stable run goes on in its cycle, so all runs count.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurveRow {
    /// Its grid and density.
    pub group: Group,
    /// The sample.
    pub generation: u64,
    /// The number of soups.
    pub runs: u64,
    /// Their mean population.
    pub mean_population: f64,
    /// The standard error of that mean, given two runs or more.
    pub sem: Option<f64>,
}

/// The statistics of a group's stable runs. Each is `None` if there are too few of those.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SummaryRow {
    /// Its grid and density.
    pub group: Group,
    /// The number of soups.
    pub runs: u64,
    /// Those that were not stable within the cap.
    pub capped: u64,
    /// The mean lifespan.
    pub lifespan_mean: Option<f64>,
    /// The median lifespan.
    pub lifespan_median: Option<f64>,
    /// The sample standard deviation of the lifespans.
    pub lifespan_sd: Option<f64>,
    /// The mean share of the grid that is alive at the lifespan.
    pub final_density: Option<f64>,
    /// The standard error of that mean.
    pub final_density_sem: Option<f64>,
}

/// One kind of object that a group's stable runs left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CensusRow {
    /// Its grid and density.
    pub group: Group,
    /// The object, and its number in all the runs.
    pub species: Species,
}

pub(super) enum Row {
    Run(RunRow),
    Curve(CurveRow),
    Summary(SummaryRow),
    Census(CensusRow),
}

impl Row {
    pub fn group(&self) -> Group {
        match self {
            Self::Run(RunRow { group, .. })
            | Self::Curve(CurveRow { group, .. })
            | Self::Summary(SummaryRow { group, .. })
            | Self::Census(CensusRow { group, .. }) => *group,
        }
    }
}

/// Where rows go. A group's summary comes after its runs and its curve.
pub(super) trait Sink {
    fn add(&mut self, row: Row) -> Result<()>;
}

impl Tables {
    pub(super) fn bytes_for(setup: &Setup) -> u128 {
        let points = (setup.groups.len() * setup.samples.len()) as u128;
        u128::from(setup.job.runs()) * size_of::<RunRow>() as u128
            + points * size_of::<CurveRow>() as u128
    }
}

impl Sink for Tables {
    fn add(&mut self, row: Row) -> Result<()> {
        match row {
            Row::Run(row) => self.runs.push(row),
            Row::Curve(row) => self.curves.push(row),
            Row::Summary(row) => self.summary.push(row),
            Row::Census(row) => self.census.push(row),
        }
        Ok(())
    }
}

/// Folds all the batches of a job, in order, into rows.
pub(super) struct Tabulator<'a, S> {
    setup: &'a Setup,
    sink: S,
    /// The group being added, and its totals so far.
    group: usize,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    runs: u64,
    curves: CurveSums,
    census: Census,
    /// These three are of the stable runs. The median needs the number of runs with each lifespan.
    lifespan_counts: BTreeMap<u64, u64>,
    lifespans: Moments,
    populations: Moments,
}

impl<'a, S: Sink> Tabulator<'a, S> {
    pub fn new(setup: &'a Setup, sink: S) -> Self {
        Self { setup, sink, group: 0, totals: Totals::default() }
    }

    pub fn into_sink(self) -> S {
        self.sink
    }

    pub fn add(&mut self, batch: Batch) -> Result<()> {
        let (group, _) = self.setup.groups[self.group];
        let totals = &mut self.totals;
        for (Ending(population, cycle), seed) in batch.runs.into_iter().zip(batch.first_seed..) {
            let (lifespan, period) = cycle.unzip();
            self.sink.add(Row::Run(RunRow { group, seed, lifespan, period, population }))?;
            totals.runs += 1;
            if let Some(lifespan) = lifespan {
                *totals.lifespan_counts.entry(lifespan).or_default() += 1;
                totals.lifespans.add(Moments::of(lifespan.into()));
                totals.populations.add(Moments::of(population));
            }
        }
        totals.curves.absorb(batch.curves, &self.setup.samples);
        totals.census.absorb(batch.census);
        let seeds = &self.setup.job.seeds;
        if totals.runs == seeds.end - seeds.start { self.end_group(group) } else { Ok(()) }
    }

    fn end_group(&mut self, group: Group) -> Result<()> {
        let totals = std::mem::take(&mut self.totals);
        let runs = totals.runs;
        self.group += 1;
        for (index, &generation) in self.setup.samples.iter().enumerate() {
            let moments = totals.curves.at(index, &self.setup.samples);
            let mean_population = moments.mean(runs).unwrap_or(0.0);
            let sem = moments.standard_error(runs);
            self.sink.add(Row::Curve(CurveRow {
                group,
                generation,
                runs,
                mean_population,
                sem,
            }))?;
        }
        let stable: u64 = totals.lifespan_counts.values().sum();
        let area = group.width as f64 * group.height as f64;
        self.sink.add(Row::Summary(SummaryRow {
            group,
            runs,
            capped: runs - stable,
            lifespan_mean: totals.lifespans.mean(stable),
            lifespan_median: median(&totals.lifespan_counts, stable),
            lifespan_sd: totals.lifespans.deviation(stable),
            final_density: totals.populations.mean(stable).map(|mean| mean / area),
            final_density_sem: totals.populations.standard_error(stable).map(|error| error / area),
        }))?;
        let census = totals.census.species(&self.setup.rule);
        census
            .into_iter()
            .try_for_each(|species| self.sink.add(Row::Census(CensusRow { group, species })))
    }
}

fn median(counts: &BTreeMap<u64, u64>, total: u64) -> Option<f64> {
    let nth = |rank: u64| {
        let mut seen = 0;
        counts.iter().find_map(|(&value, &count)| {
            seen += count;
            (seen > rank).then_some(value as f64)
        })
    };
    Some((nth(total.checked_sub(1)? / 2)? + nth(total / 2)?) / 2.0)
}
