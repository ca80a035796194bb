//! The files that an ensemble ends in, written a group at a time.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;

use super::Directory;
use super::batch::{Batch, Ending};
use super::curves::{CurveSums, Moments};
use super::job::{Group, Job};
use crate::analysis::Census;
use crate::error::Result;
use crate::output::OutputFile;
use crate::output::plot::{Plot, PlotFormat, Series, Thinned};
use crate::run::Schedule;

/// More curves than this are drawn without a legend, which would hide them.
const LONGEST_LEGEND: usize = 18;

pub(super) struct Tables<'a> {
    samples: &'a [u64],
    runs: OutputFile,
    curves: OutputFile,
    summary: OutputFile,
    census: Option<OutputFile>,
    plot: Plot,
    totals: Totals,
}

/// Of the group being added.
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

impl<'a> Tables<'a> {
    pub fn create(directory: &Directory, job: &Job, samples: &'a [u64]) -> Result<Self> {
        let table = |name: &str, columns: &str| -> Result<OutputFile> {
            let mut file = directory.create(name)?;
            writeln!(file, "width,height,density,{columns}")?;
            Ok(file)
        };
        let title = format!("{}, mean of {} soups", job.rule, job.seeds.end - job.seeds.start);
        let logarithmic = matches!(job.samples, Schedule::LogSamples(_));
        Ok(Self {
            samples,
            runs: table("runs.csv", "seed,status,lifespan,period,population")?,
            curves: table("curves.csv", "generation,runs,mean_population,sem")?,
            summary: table(
                "summary.csv",
                "runs,capped,lifespan_mean,lifespan_median,lifespan_sd,final_density,final_density_sem",
            )?,
            census: job.census.then(|| table("census.csv", "apgcode,name,count")).transpose()?,
            plot: Plot {
                title,
                quantity: "Mean density",
                log_x: logarithmic,
                log_y: false,
                series: Vec::new(),
            },
            totals: Totals::default(),
        })
    }

    pub fn add(&mut self, group: &Group, batch: Batch) -> Result<()> {
        let (key, totals) = (key(group), &mut self.totals);
        for (Ending(population, cycle), seed) in batch.runs.into_iter().zip(batch.first_seed..) {
            totals.runs += 1;
            let Some((lifespan, period)) = cycle else {
                writeln!(self.runs, "{key},{seed},capped,,,{population}")?;
                continue;
            };
            writeln!(self.runs, "{key},{seed},stable,{lifespan},{period},{population}")?;
            *totals.lifespan_counts.entry(lifespan).or_default() += 1;
            totals.lifespans.add(Moments::of(lifespan.into()));
            totals.populations.add(Moments::of(population));
        }
        totals.curves.absorb(batch.curves, self.samples);
        totals.census.absorb(batch.census);
        Ok(())
    }

    pub fn end_group(&mut self, group: &Group) -> Result<()> {
        let (key, totals) = (key(group), std::mem::take(&mut self.totals));
        let (runs, area) = (totals.runs, group.width as f64 * group.height as f64);

        let mut points = Thinned::new(self.plot.log_x);
        for (index, &generation) in self.samples.iter().enumerate() {
            let moments = totals.curves.at(index, self.samples);
            writeln!(
                self.curves,
                "{key},{generation},{runs},{},{}",
                real(moments.mean(runs)),
                real(moments.standard_error(runs))
            )?;
            points.push((generation as f64, moments.mean(runs).unwrap_or(0.0) / area));
        }
        let label = format!("{}x{}, density {}", group.width, group.height, group.density);
        self.plot.series.push(Series { label: Some(label), points: points.points() });

        let stable: u64 = totals.lifespan_counts.values().sum();
        let statistics = [
            totals.lifespans.mean(stable),
            median(&totals.lifespan_counts, stable),
            totals.lifespans.deviation(stable),
            totals.populations.mean(stable).map(|mean| mean / area),
            totals.populations.standard_error(stable).map(|error| error / area),
        ];
        writeln!(
            self.summary,
            "{key},{runs},{},{}",
            runs - stable,
            statistics.map(real).join(",")
        )?;

        if let Some(file) = &mut self.census {
            for species in totals.census.species(&group.blank.rule()?) {
                writeln!(
                    file,
                    "{key},{},{},{}",
                    species.apgcode.unwrap_or(""),
                    species.name.unwrap_or(""),
                    species.count
                )?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self, directory: &Directory) -> Result<()> {
        if self.plot.series.len() > LONGEST_LEGEND {
            self.plot.series.iter_mut().for_each(|series| series.label = None);
        }
        let mut plot = directory.create("curves.svg")?;
        self.plot.write(PlotFormat::Svg, &mut plot)?;
        [self.runs, self.curves, self.summary, plot]
            .into_iter()
            .chain(self.census)
            .try_for_each(OutputFile::commit)
    }
}

fn key(group: &Group) -> impl Display + use<> {
    format!("{},{},{}", group.width, group.height, group.density)
}

/// The shortest text that reads back as the same number, or nothing, which pandas reads as NaN.
fn real(value: Option<f64>) -> String {
    value.map(|value| format!("{value:?}")).unwrap_or_default()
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
