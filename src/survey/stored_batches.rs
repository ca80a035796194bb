//! Reading the batches of several shard files as one sequence, in order of group and then of seed.

use std::ops::Range;
use std::path::PathBuf;

use super::job::Batch;
use super::journal::ShardReader;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The most shard files that are kept open, which is far within what any system allows. The others
/// are reopened for each group, at the byte where the previous group ended.
const MAX_OPEN_SHARDS: usize = 16;

/// The batches in some shard files of jobs that have the same groups.
pub(super) struct StoredBatches<'a> {
    files: Vec<Cursor<'a>>,
    groups: usize,
    /// The group that is being read, and the index of the file that it is being read from.
    group: usize,
    file: usize,
    limits: &'a Limits,
}

/// How far one shard file has been read.
struct Cursor<'a> {
    path: PathBuf,
    /// The seeds that the file should have in each group.
    seeds: Range<u64>,
    /// The seed at which its next batch must start, or `None` once a batch was missing or damaged.
    next_seed: Option<u64>,
    reader: Option<ShardReader<'a>>,
    /// The position of its next line, in bytes.
    offset: u64,
}

impl<'a> StoredBatches<'a> {
    /// Prepares to read `files`, each of which is given with its seeds. They must be in order of
    /// their first seeds.
    pub fn new(
        files: impl IntoIterator<Item = (PathBuf, Range<u64>)>,
        groups: usize,
        limits: &'a Limits,
    ) -> Self {
        let cursor = |(path, seeds): (PathBuf, Range<u64>)| Cursor {
            path,
            next_seed: Some(seeds.start),
            seeds,
            reader: None,
            offset: 0,
        };
        let files = Vec::from_iter(files.into_iter().map(cursor));
        Self { groups: if files.is_empty() { 0 } else { groups }, files, group: 0, file: 0, limits }
    }

    /// The next batch, after the index of its group. A file ends at its first damaged batch.
    pub fn next<B: Batch>(&mut self) -> Result<Option<(usize, B)>> {
        while self.group < self.groups {
            let cursor = &mut self.files[self.file];
            let batch = cursor.next(self.limits);
            if let Some(batch) = batch.map_err(|error| error.in_file(cursor.path.display()))? {
                return Ok(Some((self.group, batch)));
            }
            cursor.next_seed = cursor.next_seed.map(|_| cursor.seeds.start);
            cursor.reader.take_if(|_| self.file >= MAX_OPEN_SHARDS);
            self.file = (self.file + 1) % self.files.len();
            self.group += usize::from(self.file == 0);
        }
        Ok(None)
    }
}

impl<'a> Cursor<'a> {
    /// The file's next batch in the present group, if it has one.
    fn next<B: Batch>(&mut self, limits: &'a Limits) -> Result<Option<B>> {
        let Some(first) = self.next_seed.filter(|&seed| seed < self.seeds.end) else {
            return Ok(None);
        };
        let reader = match &mut self.reader {
            Some(reader) => reader,
            closed => closed.insert(ShardReader::open(&self.path, self.offset, limits)?),
        };
        if self.offset == 0 {
            reader.header()?;
        }
        let batch: Option<B> = reader.next_batch(first..self.seeds.end)?;
        (self.offset, self.next_seed) = (reader.offset, batch.as_ref().map(|it| it.seeds().end));
        Ok(batch)
    }
}
