//! Writing the results of an *ensemble*, which is many seeded soups for each group, as
//! CSV files in its folder, with a plot of their mean density against the generation.

use std::fs::File;
use std::io::Read;

use super::columns::{GroupColumns, TableRow};
use super::job::EnsembleSetup;
use super::tables::{CensusRow, CurveRow, Row, RunRow, Sink, SummaryRow};
use crate::support::error::Result;
use crate::support::file::OutputFile;
use crate::support::limits::Limits;
use crate::support::record::CsvTable;
use crate::survey::folder::{CENSUS, CURVES, Folder, RUNS, SUMMARY};
use crate::survey::job::Job;
use crate::survey::shard::Shard;

/// An ensemble's result files, open for writing. None of them appears until they are committed.
pub(super) struct Files<'a> {
    setup: &'a EnsembleSetup,
    runs: CsvTable<OutputFile>,
    curves: CsvTable<OutputFile>,
    summary: CsvTable<OutputFile>,
    census: Option<CsvTable<OutputFile>>,
    /// The columns of the latest row's group.
    group: Option<GroupColumns>,
    #[cfg(feature = "plot")]
    plot: super::plot::MeanCurves<'a>,
}

/// Opens the file `name` in `folder` for rows of the type `R`, and writes its header.
fn table<R: TableRow>(folder: &Folder, name: &str) -> Result<CsvTable<OutputFile>> {
    CsvTable::with_header(folder.create(name)?, &R::default().record(&GroupColumns::default()))
}

impl<'a> Files<'a> {
    /// Opens the files, and writes the header line of each table.
    pub fn create(folder: &Folder, setup: &'a EnsembleSetup) -> Result<Self> {
        Ok(Self {
            setup,
            runs: table::<RunRow>(folder, RUNS)?,
            curves: table::<CurveRow>(folder, CURVES)?,
            summary: table::<SummaryRow>(folder, SUMMARY)?,
            census: setup.job.census.then(|| table::<CensusRow>(folder, CENSUS)).transpose()?,
            group: None,
            #[cfg(feature = "plot")]
            plot: super::plot::MeanCurves::create(folder, setup)?,
        })
    }

    /// Finishes the files and waits until they are on disk, as the manifest will say next.
    pub fn commit(self) -> Result<()> {
        #[cfg(feature = "plot")]
        self.plot.commit()?;
        let mut tables = [self.runs, self.curves, self.summary].into_iter().chain(self.census);
        tables.try_for_each(|table| table.finish()?.commit_to_disk())
    }
}

impl Sink for Files<'_> {
    fn add(&mut self, row: Row) -> Result<()> {
        #[cfg(feature = "plot")]
        self.plot.add(&row);
        self.group.take_if(|columns| columns.group != row.group());
        let group =
            self.group.get_or_insert_with(|| GroupColumns::new(row.group(), &self.setup.rules));
        match row {
            Row::Run(row) => self.runs.add(&row.record(group)),
            Row::Curve(row) => self.curves.add(&row.record(group)),
            Row::Summary(row) => self.summary.add(&row.record(group)),
            Row::Census(row) => {
                self.census.iter_mut().try_for_each(|table| table.add(&row.record(group)))
            }
        }
    }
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
pub(super) fn are_complete(folder: &Folder, setup: &EnsembleSetup, limits: &Limits) -> bool {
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
    rows(RUNS) == Some(setup.job.runs(Shard::WHOLE))
        && rows(CURVES) == Some(groups * setup.samples.len() as u64)
        && rows(SUMMARY) == Some(groups)
        && !has_biased_summary(folder)
        && (!setup.job.census || rows(CENSUS).is_some())
        && (cfg!(not(feature = "plot")) || rows(crate::survey::folder::PLOT).is_some())
}
