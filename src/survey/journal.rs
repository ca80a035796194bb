//! Reading and writing shard files, in which a survey stores its results as it goes.
//!
//! A shard file has a header line, and then one line for each batch of soups. Each line is a CRC-32
//! in hex, a space, and JSON.
//!
//! While it is being written the file is called a *journal*, and has the extension `.partial`. It
//! is renamed to `.shard` when its last batch is on disk. If the process is killed, the next run
//! keeps the lines before the first invalid one, and carries on from there.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use flate2::Crc;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::job::{Batch, Job, StoredJob};
use super::shard::Shard;
use crate::support::error::{Error, Result};
use crate::support::file::sync_folder;
use crate::support::limits::Limits;
use crate::support::system;

/// The value of the header's `format` field, which marks a file as a shard.
const FORMAT: &str = "torlife-shard";
/// The version of the shard format that this release writes. Each version has only added to the one
/// before, so one reader serves for all.
const VERSION: u32 = 2;

/// The first line of a shard file, which says what job and what part of it the file holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Header<J = StoredJob> {
    format: String,
    version: u32,
    pub job: J,
    pub shard: Shard,
}

/// The length of the [`checksum`] that starts each line.
const CHECKSUM_BYTES: u64 = 9;

/// About how many bytes each number in a line takes once it is parsed. The numbers are counted by
/// the commas between them.
const BYTES_PER_NUMBER: u128 = 16;

/// The bytes that go before the JSON on a line: its CRC-32 in hex, and a space.
fn checksum(crc: &Crc) -> String {
    format!("{:08x} ", crc.sum())
}

/// Reads a shard file line by line, verifying each line's checksum.
pub(super) struct ShardReader<'a> {
    file: BufReader<File>,
    limits: &'a Limits,
    /// The position in bytes just after the last valid line that was read.
    pub offset: u64,
}

impl<'a> ShardReader<'a> {
    /// Opens the file at `path` to read from byte `offset`, which must be the start of a line.
    pub fn open(path: &Path, offset: u64, limits: &'a Limits) -> Result<Self> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(Self { file: BufReader::new(file), limits, offset })
    }

    /// Reads and parses the next line. Returns `None` if it is missing, cut short or damaged.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let Some(json) = self.next_json()? else { return Ok(None) };
        let value = serde_json::from_slice(&json).ok();
        self.offset += if value.is_some() { CHECKSUM_BYTES + json.len() as u64 + 1 } else { 0 };
        Ok(value)
    }

    /// Reads the JSON of the next line, or returns `None` if the line fails its checksum.
    ///
    /// A line that could not be parsed within the memory limit is not kept. It is still read to its
    /// end, because a crash can leave any amount of rubbish, and only a valid line is an error.
    fn next_json(&mut self) -> Result<Option<Vec<u8>>> {
        let mut stated = Vec::new();
        self.file.by_ref().take(CHECKSUM_BYTES).read_to_end(&mut stated)?;
        let (mut json, mut crc, mut bytes) = (Ok(Vec::new()), Crc::new(), 0);
        loop {
            self.limits.check_cancel()?;
            let buffer = self.file.fill_buf()?;
            if buffer.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr(b'\n', buffer);
            let part = &buffer[..end.unwrap_or(buffer.len())];
            crc.update(part);
            let numbers = memchr::memchr_iter(b',', part).count();
            bytes += part.len() as u128 + numbers as u128 * BYTES_PER_NUMBER;
            json = json.and_then(|mut json: Vec<u8>| {
                // A vector that doubles holds three times its contents for a moment.
                self.limits.check_copies("a batch of results", bytes, 3)?;
                json.extend_from_slice(part);
                Ok(json)
            });
            let length = part.len() + usize::from(end.is_some());
            self.file.consume(length);
            if end.is_some() {
                return (stated == checksum(&crc).as_bytes()).then_some(json).transpose();
            }
        }
    }

    /// Reads the header line. Returns `None` if it is missing or damaged. A header with a later
    /// format version is an error, so that a later release's shard is not overwritten as damaged.
    pub fn header(&mut self) -> Result<Option<Header>> {
        let Some(value) = self.next::<serde_json::Value>()? else { return Ok(None) };
        let is_known = (1..=VERSION).any(|version| value["version"] == version);
        if value["format"] == FORMAT && !is_known {
            return Err(Error::input(format!(
                "shard format {} needs a later torlife",
                value["version"]
            )));
        }
        let is_valid =
            |header: &Header| header.format == FORMAT && header.shard.index < header.shard.count;
        Ok(serde_json::from_value(value).ok().filter(is_valid))
    }

    /// Reads a batch that has the first of `seeds`, and none beyond them. Returns `None`, and leaves
    /// the offset as it was, if the next line is not such a batch.
    pub fn next_batch<B: Batch>(&mut self, seeds: Range<u64>) -> Result<Option<B>> {
        let before = self.offset;
        let fits = |Range { start, end }| start == seeds.start && start < end && end <= seeds.end;
        let batch = self.next()?.filter(|batch: &B| fits(batch.seeds()));
        if batch.is_none() {
            self.offset = before;
        }
        Ok(batch)
    }
}

/// The path of the journal that becomes the shard file at `path`.
pub(super) fn path_for(path: &Path) -> PathBuf {
    path.with_extension("partial")
}

/// Writes `value` as one line, with its checksum.
fn write_line(value: &impl Serialize, file: &mut impl Write) -> Result<()> {
    let json = serde_json::to_vec(value).map_err(std::io::Error::other)?;
    let mut crc = Crc::new();
    crc.update(&json);
    Ok(file.write_all(&[checksum(&crc).as_bytes(), &json, b"\n"].concat())?)
}

/// The valid lines at the start of a shard file.
#[derive(Default)]
pub(super) struct ValidPrefix {
    /// The length of the valid lines, including the header. It is 0 if the header does not match.
    bytes: u64,
    /// The number of soups in the valid lines.
    soups: u64,
    /// Whether the file holds every batch of the shard, and nothing else.
    pub is_complete: bool,
}

/// Measures how much of the file at `path` is a valid start of this `shard` of `job`.
pub(super) fn valid_prefix<J: Job>(
    path: &Path,
    (job, shard): (&J, Shard),
    limits: &Limits,
) -> Result<ValidPrefix> {
    let mut lines = ShardReader::open(path, 0, limits)?;
    let is_same_work = |stored: Header| {
        stored.job.is(job) && (stored.shard.index, stored.shard.count) == (shard.index, shard.count)
    };
    if !lines.header()?.is_some_and(is_same_work) {
        return Ok(ValidPrefix::default());
    }
    let (seeds, mut soups) = (shard.seeds_of(&job.seeds()), 0);
    while soups < job.runs(shard) {
        let first = seeds.start + soups % (seeds.end - seeds.start);
        let Some(batch) = lines.next_batch::<J::Results>(first..seeds.end)? else { break };
        soups += batch.seeds().end - first;
    }
    let is_complete = soups == job.runs(shard) && lines.file.fill_buf()?.is_empty();
    Ok(ValidPrefix { bytes: lines.offset, soups, is_complete })
}

/// A shard file that is being written, under its `.partial` name.
pub(super) struct Journal {
    file: File,
    /// The path that the file gets when it is finished.
    path: PathBuf,
    /// The number of soups that the file held when it was opened, which need not be run again.
    pub soups: u64,
}

impl Journal {
    /// Opens the journal for this `shard` of `job`, whose finished file is to be at `path`. It is
    /// created, or any invalid end is cut off. Returns `None` if the finished file already exists and is complete.
    pub fn resume(
        path: &Path,
        job: &impl Job,
        shard: Shard,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        let partial = path_for(path);
        let open = || {
            if path.exists() && valid_prefix(path, (job, shard), limits)?.is_complete {
                return Ok(None);
            }
            let Some(mut file) = system::open_as_only_writer(&partial)? else {
                return Err(Error::input("another process is running this shard"));
            };
            let ValidPrefix { bytes, soups, .. } = valid_prefix(&partial, (job, shard), limits)?;
            file.set_len(bytes)?;
            file.seek(SeekFrom::Start(bytes))?;
            if bytes == 0 {
                write_line(
                    &Header { format: FORMAT.into(), version: VERSION, job, shard },
                    &mut file,
                )?;
            }
            Ok(Some(Self { file, path: path.to_owned(), soups }))
        };
        open().map_err(|error| error.in_file(partial.display()))
    }

    pub fn append(&mut self, batch: &impl Batch) -> Result<()> {
        write_line(batch, &mut self.file).map_err(|error| error.in_file(self.path.display()))
    }

    /// Flushes the file to disk, and renames it from `.partial` to its finished name. Other jobs
    /// see the folder as in use until the returned file is dropped.
    pub fn finish(self) -> Result<File> {
        let partial = path_for(&self.path);
        let finished = system::sync(&self.file).and_then(|()| system::rename(&partial, &self.path));
        self.path.parent().into_iter().for_each(sync_folder);
        finished
            .map(|()| self.file)
            .map_err(|error| Error::from(error).in_file(self.path.display()))
    }
}
