//! An ensemble's folder, which belongs to one job.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::job::{Job, Shard};
use super::shard::{Header, ShardReader};
use crate::error::{Error, Result};
use crate::output::{Destination, OutputFile};

const MANIFEST: &str = "manifest.json";
const TABLES: [&str; 5] = ["runs.csv", "curves.csv", "summary.csv", "curves.svg", "census.csv"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: String,
    arguments: Job,
    shards: u64,
}

/// A file named as a shard is.
pub(super) struct ShardFile {
    pub path: PathBuf,
    pub is_partial: bool,
    /// `None` if it is damaged.
    pub header: Option<Header>,
}

pub(crate) struct Directory(PathBuf);

impl Directory {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn shard(&self, Shard { index, count, .. }: Shard) -> PathBuf {
        self.0.join(format!("shard-{index:04}-of-{count:04}.shard"))
    }

    pub(super) fn create(&self, name: &str) -> Result<OutputFile> {
        OutputFile::create(&Destination::Path(self.0.join(name)))
    }

    pub(super) fn shard_files(&self) -> Result<Vec<ShardFile>> {
        let list =
            || fs::read_dir(&self.0)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
        let mut paths = list().map_err(|error| error.in_file(self.0.display()))?;
        paths.sort();
        let mut files = Vec::new();
        for path in paths.into_iter().filter(|it| {
            it.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"shard-"))
        }) {
            let is_partial = match path.extension().and_then(|it| it.to_str()) {
                Some("shard") => false,
                Some("partial") => true,
                _ => continue,
            };
            match ShardReader::open(&path, 0).and_then(|mut lines| lines.header()) {
                Ok(header) => files.push(ShardFile { path, is_partial, header }),
                // Another task has just finished it.
                Err(_) if is_partial && !path.exists() => {}
                Err(error) => return Err(error.in_file(path.display())),
            }
        }
        Ok(files)
    }

    /// The job whose tables are here.
    pub(super) fn merged_job(&self) -> Option<Job> {
        let manifest: Manifest =
            serde_json::from_slice(&fs::read(self.0.join(MANIFEST)).ok()?).ok()?;
        Some(manifest.arguments)
    }

    /// Whether all of this job's tables are here already.
    pub fn is_complete(&self, job: &Job) -> bool {
        let tables = &TABLES[..TABLES.len() - usize::from(!job.census)];
        self.merged_job().as_ref() == Some(job)
            && tables.iter().all(|name| self.0.join(name).is_file())
    }

    /// How this job was divided, if any of its shards are here.
    pub fn division(&self, job: &Job) -> Option<Shard> {
        let headers = self.shard_files().ok()?.into_iter().filter_map(|file| file.header);
        headers
            .filter(|header| header.job == *job)
            .map(|header| header.shard)
            .max_by_key(|part| part.count)
    }

    /// Makes the folder this job's. Another's files are an error, or with `force` are deleted.
    pub fn claim(&self, job: &Job, force: bool) -> Result<()> {
        fs::create_dir_all(&self.0)
            .map_err(|error| Error::from(error).in_file(self.0.display()))?;
        let shards = self
            .shard_files()?
            .into_iter()
            .filter_map(|file| Some((file.header?.job == *job, file.path)));
        let (own, foreign): (Vec<_>, Vec<_>) = shards.partition(|&(is_own, _)| is_own);
        let mut foreign: Vec<PathBuf> = foreign.into_iter().map(|(_, path)| path).collect();
        // Tables with no manifest are this job's only if its merge was cut short.
        if self.merged_job().map_or(own.is_empty(), |merged| merged != *job) {
            foreign.extend(
                TABLES
                    .iter()
                    .chain([&MANIFEST])
                    .map(|name| self.0.join(name))
                    .filter(|it| it.exists()),
            );
        }
        if let Some(file) = foreign.first().filter(|_| !force) {
            return Err(Error::input(format!(
                "{} is from a different job; use another --out, or --force to replace that job's results",
                file.display()
            )));
        }
        foreign.iter().try_for_each(|path| remove(path))
    }

    pub(super) fn write_manifest(&self, job: &Job, shards: u64) -> Result<()> {
        let manifest =
            Manifest { version: env!("CARGO_PKG_VERSION").into(), arguments: job.clone(), shards };
        let mut file = self.create(MANIFEST)?;
        serde_json::to_writer_pretty(&mut file, &manifest).map_err(io::Error::from)?;
        writeln!(file)?;
        file.commit()
    }

    /// Deletes the journal of a run with no shards, once its tables are written.
    pub fn remove_journal(&self) -> Result<()> {
        remove(&self.shard(Shard::WHOLE))
    }
}

/// Several tasks may try at once, so a file that is gone already is no fault.
fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::from(error).in_file(path.display()))
        }
        _ => Ok(()),
    }
}
