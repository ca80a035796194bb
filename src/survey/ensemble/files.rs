//! Writing the results of an *ensemble*, which is many seeded soups for each group, as
//! CSV files in its folder, with a plot of their mean density against the generation.

use std::fs::File;
use std::io::{Read, Write};

use super::job::{Group, Setup};
use super::tables::{CensusRow, CurveRow, Row, RunRow, Sink};
use crate::error::Result;
use crate::file::OutputFile;
use crate::limits::Limits;
use crate::survey::folder::{CENSUS, CURVES, Folder, RUNS, SUMMARY};
use crate::text::table_field;

/// An ensemble's result files, open for writing. None of them appears until they are committed.
pub(super) struct Files<'a> {
    setup: &'a Setup,
    runs: OutputFile,
    curves: OutputFile,
    summary: OutputFile,
    census: Option<OutputFile>,
    /// The latest row's group, with the text of its columns before and after the table's own. They
    /// are kept to save formatting them anew.
    key: Option<(Group, [String; 2])>,
    #[cfg(feature = "plot")]
    plot: super::plot::MeanCurves<'a>,
}

impl<'a> Files<'a> {
    /// Opens the files, and writes the header line of each table.
    pub fn create(folder: &Folder, setup: &'a Setup) -> Result<Self> {
        let table = |name: &str, columns: &str| -> Result<OutputFile> {
            let mut file = folder.create(name)?;
            let latest = if name == SUMMARY { ",end_density,end_density_sem" } else { "" };
            writeln!(file, "width,height,density,{columns},rule,alpha,noise{latest}")?;
            Ok(file)
        };
        Ok(Self {
            setup,
            runs: table(RUNS, "seed,status,lifespan,period,population")?,
            curves: table(CURVES, "generation,runs,mean_population,sem")?,
            summary: table(
                SUMMARY,
                "runs,capped,lifespan_mean,lifespan_median,lifespan_sd,final_density,final_density_sem",
            )?,
            census: setup.job.census.then(|| table(CENSUS, "apgcode,name,count")).transpose()?,
            key: None,
            #[cfg(feature = "plot")]
            plot: super::plot::MeanCurves::create(folder, setup)?,
        })
    }

    /// Finishes the files and waits until they are on disk, as the manifest will say next.
    pub fn commit(self) -> Result<()> {
        #[cfg(feature = "plot")]
        self.plot.commit()?;
        let files = [self.runs, self.curves, self.summary].into_iter().chain(self.census);
        files.into_iter().try_for_each(OutputFile::commit_to_disk)
    }
}

impl Sink for Files<'_> {
    fn add(&mut self, row: Row) -> Result<()> {
        #[cfg(feature = "plot")]
        self.plot.add(&row);
        let group = row.group();
        self.key.take_if(|(last, _)| *last != group);
        let (_, [key, more]) = self.key.get_or_insert_with(|| {
            let Group { width, height, density, rule, alpha, noise } = group;
            let rule = quoted(&table_field(&self.setup.rules[rule].to_string()));
            (group, [format!("{width},{height},{density}"), format!("{rule},{alpha},{noise}")])
        });
        Ok(match row {
            Row::Run(RunRow {
                seed,
                lifespan: Some(lifespan),
                period: Some(period),
                population,
                ..
            }) => {
                writeln!(self.runs, "{key},{seed},stable,{lifespan},{period},{population},{more}")
            }
            Row::Run(RunRow { seed, population, .. }) => {
                writeln!(self.runs, "{key},{seed},capped,,,{population},{more}")
            }
            Row::Curve(CurveRow { generation, runs, mean_population, sem, .. }) => {
                writeln!(
                    self.curves,
                    "{key},{generation},{runs},{mean_population:?},{},{more}",
                    float_field(sem)
                )
            }
            Row::Summary(row) => {
                let statistics = [
                    row.lifespan_mean,
                    row.lifespan_median,
                    row.lifespan_sd,
                    row.final_density,
                    row.final_density_sem,
                ];
                writeln!(
                    self.summary,
                    "{key},{},{},{},{more},{:?},{}",
                    row.runs,
                    row.capped,
                    statistics.map(float_field).join(","),
                    row.end_density,
                    float_field(row.end_density_sem)
                )
            }
            Row::Census(CensusRow { species, .. }) => self.census.as_mut().map_or(Ok(()), |file| {
                let (code, name) =
                    (species.apgcode.unwrap_or_default(), species.name.unwrap_or(""));
                writeln!(file, "{key},{code},{name},{},{more}", species.count)
            }),
        }?)
    }
}

/// A CSV field for `text`, which is in quotes if it has a comma, as Larger than Life does.
fn quoted(text: &str) -> String {
    if text.contains([',', '"']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}

/// A CSV field for `value`: the shortest text that reads back as the same number. `None` gives an
/// empty field, which pandas reads as NaN.
fn float_field(value: Option<f64>) -> String {
    value.map(|value| format!("{value:?}")).unwrap_or_default()
}

/// Whether the summary gives a mean lifespan for a group with capped runs. Version 0.1 did, from the
/// stable runs alone, and such a summary is wrong.
fn has_biased_summary(folder: &Folder) -> bool {
    #[derive(serde::Deserialize)]
    struct Figures {
        capped: u64,
        lifespan_mean: Option<f64>,
    }
    let table = csv::Reader::from_path(folder.path().join(SUMMARY));
    let mut rows =
        table.into_iter().flat_map(|table| table.into_deserialize().map_while(Result::ok));
    rows.any(|row: Figures| row.capped > 0 && row.lifespan_mean.is_some())
}

/// Whether every result file exists, and has the expected number of rows where that is known. A
/// crash can leave a file empty or cut short.
pub(super) fn are_complete(folder: &Folder, setup: &Setup, limits: &Limits) -> bool {
    // The number of lines after the header, or `None` if the file is unreadable or ends mid-line.
    let rows = |name: &str| {
        let mut file = File::open(folder.path().join(name)).ok()?;
        let (mut buffer, mut lines, mut last) = (vec![0; 1 << 16], 0u64, 0);
        while let length @ 1.. = file.read(&mut buffer).ok()? {
            limits.check_cancel().ok()?;
            lines += memchr::memchr_iter(b'\n', &buffer[..length]).count() as u64;
            last = buffer[length - 1];
        }
        lines.checked_sub(1).filter(|_| last == b'\n')
    };
    let groups = setup.job.groups() as u64;
    rows(RUNS) == Some(setup.job.runs())
        && rows(CURVES) == Some(groups * setup.samples.len() as u64)
        && rows(SUMMARY) == Some(groups)
        && !has_biased_summary(folder)
        && (!setup.job.census || rows(CENSUS).is_some())
        && (cfg!(not(feature = "plot")) || rows(crate::survey::folder::PLOT).is_some())
}
