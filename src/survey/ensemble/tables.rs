//! An ensemble's result tables, and the [`Tabulator`] that computes their rows from batches of
//! soups, one group at a time.

use std::collections::BTreeMap;

use super::batch::{EnsembleBatch, SoupResult};
use super::curves::{CurveSums, Moments};
use super::job::{EnsembleSetup, Group};
use crate::analysis::{Census, Species};
use crate::model::rule::Rule;
use crate::support::error::Result;
use crate::survey::job::Job;
use crate::survey::shard::Shard;

/// The results of an ensemble. Each table is in the order of its rules, then of its grids, its
/// densities, its alphas and its noises.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tables {
    /// A row for each soup.
    pub runs: Vec<RunRow>,
    /// The mean population curves: a row for each group and sampled generation.
    pub curves: Vec<CurveRow>,
    /// A row of statistics for each group.
    pub summary: Vec<SummaryRow>,
    /// A row for each group and kind of object, if a census was asked for.
    pub census: Vec<CensusRow>,
    /// The ensemble's rules, which a [`Group`] names by their index.
    pub rules: Vec<Rule>,
}

/// How one soup ended.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RunRow {
    /// The soup's group.
    pub group: Group,
    /// The seed that the soup was generated from.
    pub seed: u64,
    /// The first generation of the soup's final cycle, or `None` if it was not stable within the
    /// cap.
    pub lifespan: Option<u64>,
    /// The period of the soup's final cycle, or `None` if it was not stable within the cap.
    pub period: Option<u64>,
    /// The population at the lifespan, or at the cap if the soup was not stable by then.
    pub population: u128,
}

/// One point of a group's mean population curve. Every soup counts at every generation, because one
/// that has stabilised is continued through its cycle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CurveRow {
    /// The group of the soups that are averaged.
    pub group: Group,
    /// The generation that was sampled.
    pub generation: u64,
    /// The number of soups in the group.
    pub runs: u64,
    /// The soups' mean population in this generation.
    pub mean_population: f64,
    /// The standard error of the mean population, or `None` with fewer than two soups.
    pub sem: Option<f64>,
}

/// The statistics of one group.
///
/// A capped soup's lifespan and final density are unknown, so in a group that has one, their means,
/// deviation and error are `None`. A deviation or an error is also `None` if there is only one soup.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SummaryRow {
    /// The group of the soups that are summarised.
    pub group: Group,
    /// The number of soups in the group, stable or not.
    pub runs: u64,
    /// The number of soups that were not stable within the cap.
    pub capped: u64,
    /// The mean lifespan.
    pub lifespan_mean: Option<f64>,
    /// The median lifespan, for which capped soups count as longer-lived than any other. It is `None`
    /// if at least half of the soups were capped.
    pub lifespan_median: Option<f64>,
    /// The sample standard deviation of the lifespans.
    pub lifespan_sd: Option<f64>,
    /// The mean fraction of the grid's cells that are not dead at the lifespan.
    pub final_density: Option<f64>,
    /// The standard error of `final_density`.
    pub final_density_sem: Option<f64>,
    /// The mean fraction of the grid's cells that are not dead when a run ends, at its lifespan or
    /// at the cap. Every soup counts.
    pub end_density: f64,
    /// The standard error of `end_density`.
    pub end_density_sem: Option<f64>,
}

/// One kind of object that a group's stable soups left.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CensusRow {
    /// The group of the soups that left the object.
    pub group: Group,
    /// The kind of object, and how many of it the group's soups left in all.
    pub species: Species,
}

/// A row of any of the four tables.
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

/// A destination for rows: the tables in memory, or files. Each group's rows arrive together, in
/// the order runs, curve, summary, census.
pub(super) trait Sink {
    fn add(&mut self, row: Row) -> Result<()>;
}

impl Tables {
    /// The memory that the job's `runs` and `curves` tables will take. The other two are not
    /// counted.
    pub(super) fn bytes_for(setup: &EnsembleSetup) -> u128 {
        let points = setup.job.groups() as u128 * setup.samples.len() as u128;
        u128::from(setup.job.runs(Shard::WHOLE)) * size_of::<RunRow>() as u128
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

/// Turns a job's batches into table rows, and passes them to a [`Sink`].
pub(super) struct Tabulator<'a, S> {
    setup: &'a EnsembleSetup,
    sink: S,
    /// The index of the group whose batches are being added.
    group: usize,
    totals: Totals,
}

/// The sums over the batches of the current group that have been added so far.
#[derive(Default)]
struct Totals {
    runs: u64,
    curves: CurveSums,
    census: Census,
    /// The number of stable soups with each lifespan, from which the median is found.
    lifespan_counts: BTreeMap<u64, u64>,
    /// The lifespans of the stable soups.
    lifespans: Moments,
    /// The populations of all the soups, at their lifespans or at the cap.
    end_populations: Moments,
}

impl<'a, S: Sink> Tabulator<'a, S> {
    pub fn new(setup: &'a EnsembleSetup, sink: S) -> Self {
        Self { setup, sink, group: 0, totals: Totals::default() }
    }

    pub fn into_sink(self) -> S {
        self.sink
    }

    /// Adds the next batch. Batches must come in order of group, and then of seed.
    pub fn add(&mut self, batch: EnsembleBatch) -> Result<()> {
        let group = self.setup.group(self.group);
        let totals = &mut self.totals;
        for (SoupResult(population, cycle), seed) in batch.runs.into_iter().zip(batch.first_seed..)
        {
            let (lifespan, period) = cycle.unzip();
            self.sink.add(Row::Run(RunRow { group, seed, lifespan, period, population }))?;
            totals.runs += 1;
            totals.end_populations.add(Moments::of(population));
            if let Some(lifespan) = lifespan {
                *totals.lifespan_counts.entry(lifespan).or_default() += 1;
                totals.lifespans.add(Moments::of(lifespan.into()));
            }
        }
        totals.curves.absorb(batch.curves, &self.setup.samples);
        totals.census.absorb(batch.census);
        let seeds = &self.setup.job.seeds;
        if totals.runs == seeds.end - seeds.start { self.end_group(group) } else { Ok(()) }
    }

    /// Emits the curve, summary and census rows of the finished `group`, and moves to the next.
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
        let end_density = totals.end_populations.mean(runs).unwrap_or(0.0) / area;
        let end_density_sem = totals.end_populations.standard_error(runs).map(|error| error / area);
        // Leaving out the capped soups, which are the longest-lived, would bias these figures.
        let unless_capped = |figure: Option<f64>| figure.filter(|_| stable == runs);
        self.sink.add(Row::Summary(SummaryRow {
            group,
            runs,
            capped: runs - stable,
            lifespan_mean: unless_capped(totals.lifespans.mean(runs)),
            lifespan_median: median(&totals.lifespan_counts, runs),
            lifespan_sd: unless_capped(totals.lifespans.deviation(runs)),
            final_density: unless_capped(Some(end_density)),
            final_density_sem: unless_capped(end_density_sem),
            end_density,
            end_density_sem,
        }))?;
        let census = totals.census.species(&self.setup.rules[group.rule]);
        census
            .into_iter()
            .try_for_each(|species| self.sink.add(Row::Census(CensusRow { group, species })))
    }
}

/// The median of `total` values, of which `counts` says how often each of the lowest occurs. The
/// rest are known only to be higher. Returns `None` if the median depends on one of those.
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
