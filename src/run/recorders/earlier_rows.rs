//! The rows that a run's CSV file already has from the run that this one continues.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::Column;
use crate::format::Stream;
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::file::Destination;
use crate::support::limits::Limits;

/// The rows of an existing CSV file, up to and including that of the run's first generation.
pub(in crate::run) struct EarlierRows {
    path: PathBuf,
    count: usize,
    /// The generation of the file's first row.
    pub first_generation: u64,
    limits: Limits,
}

impl EarlierRows {
    /// The rows at `destination` that lead up to `start`, the pattern that the run starts from.
    ///
    /// There are none unless `start` is past generation 0, and the file has a row for that generation
    /// with the same population. Any other file is an output like any other, and is replaced. It is
    /// an error if there are such rows under other `columns`, since they would be lost.
    pub fn find(
        destination: &Destination,
        columns: &[Column],
        start: &Pattern,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        let path = destination.regular_file().filter(|path| start.generation > 0 && path.is_file());
        let Some(path) = path else { return Ok(None) };
        let mut table = open(path)?;
        let header = table.headers().cloned().unwrap_or_default();
        let place = |column: Column| header.iter().position(|name| name == column.to_string());
        let Some(generation_at) = place(Column::Generation) else { return Ok(None) };
        let has_same_columns = header == Vec::from_iter(columns.iter().map(Column::to_string));
        let counts =
            [(Column::Population, start.population()), (Column::Alive, start.alive(limits)?)];
        let mut first_generation = None;
        for (row, count) in table.into_records().map_while(Result::ok).zip(1..) {
            limits.check_cancel()?;
            let Ok(generation) = row[generation_at].parse::<u64>() else { break };
            let first_generation = *first_generation.get_or_insert(generation);
            if generation >= start.generation {
                let agrees = |&(column, wanted): &(Column, u128)| {
                    place(column).is_none_or(|at| row[at].parse() == Ok(wanted))
                };
                let is_continued = generation == start.generation && counts.iter().all(agrees);
                if is_continued && !has_same_columns && count > 1 {
                    let message = format!(
                        "this run's earlier rows would be lost, since their columns are {}; ask for \
                         those columns, or name another file",
                        Vec::from_iter(&header).join(",")
                    );
                    return Err(Error::input(message).in_file(path.display()));
                }
                let rows =
                    Self { path: path.into(), count, first_generation, limits: limits.clone() };
                return Ok((is_continued && has_same_columns).then_some(rows));
            }
        }
        Ok(None)
    }

    /// Writes the rows to `output`, without their header.
    pub fn copy_to(&self, output: &mut impl Write) -> Result<()> {
        let mut output = csv::Writer::from_writer(output);
        for row in open(&self.path)?.into_byte_records().take(self.count) {
            self.limits.check_cancel()?;
            crate::support::record::write_row(&row.map_err(std::io::Error::from)?, &mut output)?;
        }
        Ok(output.flush()?)
    }
}

/// Opens the CSV file at `path`, which may be gzipped.
fn open(path: &Path) -> Result<csv::Reader<impl Read + use<>>> {
    let stream = File::open(path).map_err(Into::into).and_then(|file| Stream::open(file, None));
    Ok(csv::Reader::from_reader(
        stream.map_err(|error| error.in_file(path.display()))?.into_reader(),
    ))
}
