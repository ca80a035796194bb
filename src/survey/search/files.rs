//! Writing a search's results to its folder: `census.csv`, `notable.csv` and `report.html`.

use std::fs::File;
use std::io::{self, Seek};

use super::batch::SearchBatch;
use super::haul::{self, Extent, Find, Haul, Notable};
use super::job::{SearchJob, SearchSetup};
use super::replay::Replay;
use super::report::Report;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::record::CsvTable;
use crate::survey::folder::{CENSUS, Folder, NOTABLE, REPORT};
use crate::survey::journal;
use crate::survey::shard::Shard;
use crate::survey::stored_batches::StoredBatches;

/// Writes a report of the soups so far in the journal of an interrupted search, unless the folder has
/// the results of as many already. The tables are not written, because a script may take them for a sign that the search has finished.
pub(super) fn report_on_journal(
    setup: &SearchSetup,
    folder: &Folder,
    limits: &Limits,
) -> Result<()> {
    let mut tabulator = Tabulator::new(setup, folder)?;
    let path = journal::path_for(&folder.shard(Shard::WHOLE));
    let mut batches = StoredBatches::new([(path, 0..setup.job.soups)], 1, limits);
    while let Some((_, batch)) = batches.next()? {
        tabulator.add(batch, limits)?;
    }
    let merged: Option<SearchJob> = folder.merged_job().and_then(|job| job.parse());
    if tabulator.soups() <= merged.map_or(0, |job| job.soups) {
        return Ok(());
    }
    tabulator.write(Extent::PartialReport, folder, limits)
}

/// Adds up a search's batches, which must come in order, and writes its files.
pub(super) struct Tabulator<'a> {
    setup: &'a SearchSetup,
    total: SearchBatch,
    /// The rows for the unsettled soups, which come last in `notable.csv`. There may be too many to
    /// hold in memory, so they wait in a temporary file.
    unsettled: CsvTable<File>,
    undecided: u64,
}

impl<'a> Tabulator<'a> {
    pub fn new(setup: &'a SearchSetup, folder: &Folder) -> Result<Self> {
        let unsettled = CsvTable::new(tempfile::tempfile_in(folder.path())?);
        Ok(Self { setup, total: SearchBatch::default(), unsettled, undecided: 0 })
    }

    /// The number of soups that have been added.
    pub fn soups(&self) -> u64 {
        self.total.seeds.end
    }

    pub fn add(&mut self, batch: SearchBatch, limits: &Limits) -> Result<()> {
        self.undecided += batch.unsettled.iter().filter(|(_, grows)| !grows).count() as u64;
        haul::unsettled(&batch, self.setup)
            .try_for_each(|soup| self.unsettled.add(&soup.record()))?;
        self.total.absorb(batch, self.setup, limits)
    }

    /// Writes the files that `extent` calls for.
    pub fn write(mut self, extent: Extent, folder: &Folder, limits: &Limits) -> Result<()> {
        let Self { setup, undecided, .. } = self;
        let haul = Haul::new(&mut self.total, setup, limits)?;
        let mut page = folder.create(REPORT)?;
        let replay = Replay::new(setup, &self.total, folder)?;
        Report { haul: &haul, total: &self.total, undecided, extent, replay, setup, limits }
            .write(&mut page)?;
        if extent == Extent::PartialReport {
            return page.commit_to_disk();
        }

        let mut census = CsvTable::with_header(folder.create(CENSUS)?, &Find::default().record())?;
        haul.census.iter().try_for_each(|find| census.add(&find.record()))?;
        let mut notable =
            CsvTable::with_header(folder.create(NOTABLE)?, &Notable::default().record())?;
        haul.notable.iter().try_for_each(|soup| notable.add(&soup.record()))?;
        let (census, mut notable) = (census.finish()?, notable.finish()?);
        let mut unsettled = self.unsettled.finish()?;
        unsettled.rewind()?;
        io::copy(&mut unsettled, &mut notable)?;
        [census, notable, page].into_iter().try_for_each(|file| file.commit_to_disk())
    }
}

/// Whether every result file exists and has its proper ending. A crash can leave one cut short.
pub(super) fn are_complete(folder: &Folder) -> bool {
    let ends_in = |name: &str, end: &[u8]| {
        let mut last = vec![0; end.len()];
        let mut file = File::open(folder.path().join(name))?;
        file.seek(io::SeekFrom::End(-(end.len() as i64)))?;
        io::Read::read_exact(&mut file, &mut last).map(|()| last == end)
    };
    [(CENSUS, &b"\n"[..]), (NOTABLE, b"\n"), (REPORT, b"</html>\n")]
        .into_iter()
        .all(|(name, end)| ends_in(name, end).unwrap_or(false))
}
