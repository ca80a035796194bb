//! Writing a search's results to its folder: `census.csv`, `notable.csv` and `report.html`.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::batch::Batch;
use super::haul::{self, Extent, Find, Haul, Notable};
use super::job::{Job, Setup};
use super::replay::Replay;
use super::report::Report;
use crate::error::Result;
use crate::limits::Limits;
use crate::report::{field, write_row};
use crate::survey::folder::{CENSUS, Folder, NOTABLE, REPORT};
use crate::survey::journal::{self, ShardReader};
use crate::survey::merge::Shards;
use crate::survey::shard::Shard;
use crate::text::table_field;

/// Combines all the `shards` of `job` into the search's result files in `folder`.
pub(in crate::survey) fn tabulate(
    job: &Job,
    shards: Shards<'_>,
    folder: &Folder,
    limits: &Limits,
) -> Result<()> {
    let setup = Setup::new(job)?;
    let mut tabulator = Tabulator::new(&setup, folder)?;
    shards.try_for_each(|batch| tabulator.add(batch, limits))?;
    tabulator.write(Extent::Whole, folder, limits)
}

/// Writes a report of the soups so far in the journal of an interrupted search, unless the folder has
/// the results of as many already. The tables are not written, because a script may take them for a sign that the search has finished.
pub(super) fn report_on_journal(setup: &Setup, folder: &Folder, limits: &Limits) -> Result<()> {
    let mut tabulator = Tabulator::new(setup, folder)?;
    for batch in ShardReader::batches(&journal::path_for(&folder.shard(Shard::WHOLE)), limits)? {
        tabulator.add(batch?, limits)?;
    }
    if tabulator.soups() <= folder.merged_job().map_or(0, |job| job.runs(Shard::WHOLE)) {
        return Ok(());
    }
    tabulator.write(Extent::PartialReport, folder, limits)
}

/// Adds up a search's batches, which must come in order, and writes its files.
pub(super) struct Tabulator<'a> {
    setup: &'a Setup,
    total: Batch,
    /// The rows for the unsettled soups, which come last in `notable.csv`. There may be too many to
    /// hold in memory, so they wait in a temporary file.
    unsettled: csv::Writer<File>,
    undecided: u64,
}

impl<'a> Tabulator<'a> {
    pub fn new(setup: &'a Setup, folder: &Folder) -> Result<Self> {
        let unsettled = csv::Writer::from_writer(tempfile::tempfile_in(folder.path())?);
        Ok(Self { setup, total: Batch::default(), unsettled, undecided: 0 })
    }

    /// The number of soups that have been added.
    pub fn soups(&self) -> u64 {
        self.total.seeds.end
    }

    pub fn add(&mut self, batch: Batch, limits: &Limits) -> Result<()> {
        self.undecided += batch.unsettled.iter().filter(|(_, grows)| !grows).count() as u64;
        haul::unsettled(&batch, self.setup)
            .try_for_each(|soup| write_notable(&soup, &mut self.unsettled))?;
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

        let mut census = folder.create(CENSUS)?;
        let mut table = csv::Writer::from_writer(&mut census);
        write_row(["apgcode", "name", "count", "samples", "soups"], &mut table)?;
        for find @ Find { species, soups, .. } in &haul.census {
            let (code, name) = (field(species.apgcode.as_ref()), field(species.name));
            let samples = table_field(&find.sample_list());
            write_row([code, name, species.count.to_string(), samples, field(*soups)], &mut table)?;
        }
        table.flush()?;
        drop(table);

        let mut notable = folder.create(NOTABLE)?;
        let mut table = csv::Writer::from_writer(&mut notable);
        write_row(["id", "reason", "lifespan", "population"], &mut table)?;
        haul.notable.iter().try_for_each(|soup| write_notable(soup, &mut table))?;
        table.flush()?;
        drop(table);
        let mut unsettled = self.unsettled.into_inner().map_err(|error| error.into_error())?;
        unsettled.rewind()?;
        io::copy(&mut unsettled, &mut notable)?;
        [census, notable, page].into_iter().try_for_each(|file| file.commit_to_disk())
    }
}

/// Writes `soup` as a row of `notable.csv`.
fn write_notable(soup: &Notable, table: &mut csv::Writer<impl Write>) -> Result<()> {
    let (id, reason) = (table_field(&soup.id), soup.reason.to_string());
    write_row([id, reason, field(soup.lifespan), field(soup.population)], table)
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
