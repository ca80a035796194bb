//! The folder that an ensemble or a search writes to. It holds the files of one job only: its shard
//! files, and once it has finished, its result files and a manifest. While a job is being extended,
//! the shorter job's files stay until the new ones replace them.

use std::fs;
use std::io::{self, BufReader, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::job::{Job, StoredJob};
use super::journal::{Header, ShardReader};
use super::shard::Shard;
use crate::format::OutputFiles;
use crate::support::error::{Error, Remedy, Result};
use crate::support::file::{Destination, OutputFile, create_folder, sync_folder};
use crate::support::limits::Limits;
use crate::support::system;

const MANIFEST: &str = "manifest.json";
pub(super) const RUNS: &str = "runs.csv";
pub(super) const CURVES: &str = "curves.csv";
pub(super) const SUMMARY: &str = "summary.csv";
pub(super) const CENSUS: &str = "census.csv";
pub(super) const PLOT: &str = "curves.svg";
pub(super) const NOTABLE: &str = "notable.csv";
pub(super) const REPORT: &str = "report.html";

/// Every file that a finished survey of either kind may have, apart from its shards.
const RESULTS: [&str; 8] = [RUNS, CURVES, SUMMARY, PLOT, CENSUS, NOTABLE, REPORT, MANIFEST];

/// A longer manifest is taken as damaged. This is room for some 200,000 densities.
const MAX_MANIFEST_BYTES: u64 = 4 << 20;

/// The contents of `manifest.json`, which says what job the result files come from.
#[derive(Serialize, Deserialize)]
struct Manifest<J> {
    /// The version of torlife that wrote the results.
    version: String,
    arguments: J,
    /// The number of shards that were merged.
    shards: u64,
}

/// A file in the folder that is named like a shard, whether or not its contents are valid.
pub(super) struct ShardFile {
    pub path: PathBuf,
    /// Whether the file's extension is `.partial`, which means that it is unfinished.
    pub is_partial: bool,
    /// The file's first line, or `None` if that is missing or damaged.
    pub header: Option<Header>,
}

/// Fails if a survey in `folder` could replace or delete the file at `input`. It is for a file that
/// the survey cannot know of, such as the one that its rule was read from.
#[doc(hidden)]
pub fn check_spares(folder: &Path, input: &Path, limits: &Limits) -> Result<()> {
    Folder::new(folder, limits).check_spares(&[input.into()])
}

/// A survey's folder, which need not exist yet.
pub(super) struct Folder {
    path: PathBuf,
    /// The limits under which its files are read and written.
    limits: Limits,
}

impl Folder {
    pub fn new(path: &Path, limits: &Limits) -> Self {
        Self { path: path.to_owned(), limits: limits.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path of a shard's finished file.
    pub fn shard(&self, Shard { index, count, .. }: Shard) -> PathBuf {
        self.path.join(format!("shard-{index:04}-of-{count:04}.shard"))
    }

    /// Opens the file `name` in this folder for writing. It appears only when it is committed.
    /// Writing to it fails after a cancellation.
    pub fn create(&self, name: &str) -> Result<OutputFile> {
        let mut file = OutputFile::create(&self.path.join(name).into())?;
        file.cancel_with(&self.limits);
        Ok(file)
    }

    /// Lists the finished and unfinished shard files, sorted by name, and reads their headers.
    pub fn shard_files(&self) -> Result<Vec<ShardFile>> {
        let list =
            || fs::read_dir(&self.path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
        let mut paths = list().map_err(|error| error.in_file(self.path.display()))?;
        paths.sort();
        let mut files = Vec::new();
        for path in paths.into_iter().filter(|path| {
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"shard-"))
        }) {
            let is_partial = match path.extension().and_then(|extension| extension.to_str()) {
                Some("shard") => false,
                Some("partial") => true,
                _ => continue,
            };
            match self.header_of(&path) {
                Ok(header) => files.push(ShardFile { path, is_partial, header }),
                // Another process renamed or deleted the file after the folder was listed.
                Err(_) if !path.exists() => {}
                Err(error) => return Err(error.in_file(path.display())),
            }
        }
        Ok(files)
    }

    fn header_of(&self, shard_file: &Path) -> Result<Option<Header>> {
        ShardReader::open(shard_file, 0, &self.limits)?.header()
    }

    /// The jobs that the folder's shards and manifest name, with repeats. There are none if the
    /// folder cannot be read.
    pub fn jobs(&self) -> impl Iterator<Item = StoredJob> + use<> {
        let files = self.shard_files().unwrap_or_default();
        files.into_iter().filter_map(|file| Some(file.header?.job)).chain(self.merged_job())
    }

    /// The shard files of `job` with fewer seeds, each with the seeds that it should have.
    pub fn shorter_shards<J: Job>(&self, job: &J) -> Result<Vec<(PathBuf, Range<u64>)>> {
        let shorter = |ShardFile { path, header, .. }| {
            let Header { job: stored, shard, .. } = header?;
            let own = stored.parse().filter(|own| job.extends(own))?;
            Some((path, shard.seeds_of(&own.seeds())))
        };
        Ok(self.shard_files()?.into_iter().filter_map(shorter).collect())
    }

    /// As [`Self::shorter_shards`], but first renames each after its seeds, so that the shards of `job`
    /// do not replace it while another process may still need it.
    pub fn set_aside_shorter<J: Job>(&self, job: &J) -> Result<Vec<(PathBuf, Range<u64>)>> {
        for (path, Range { start, end }) in self.shorter_shards(job)? {
            let name = self.path.join(format!("shard-of-seeds-{start}-to-{end}"));
            match system::rename(&path, &name.with_extension(path.extension().unwrap_or_default()))
            {
                // Several processes may try at once, so it is no error if the file has gone.
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::from(error).in_file(path.display()));
                }
                _ => {}
            }
        }
        self.shorter_shards(job)
    }

    /// The job that the manifest names, or `None` if there is no readable manifest.
    pub fn merged_job(&self) -> Option<StoredJob> {
        let file = fs::File::open(self.path.join(MANIFEST)).ok()?;
        let start = BufReader::new(file.take(MAX_MANIFEST_BYTES));
        let manifest: Manifest<StoredJob> = serde_json::from_reader(start).ok()?;
        Some(manifest.arguments)
    }

    /// A shard of `job` in this folder, which shows how the job was divided, or `None` if there is
    /// none. If the job was divided more than once, the division with the most shards is chosen.
    pub fn existing_shard(&self, job: &impl Job) -> Option<Shard> {
        let headers = self.shard_files().ok()?.into_iter().filter_map(|file| file.header);
        headers
            .filter(|header| header.job.is(job))
            .map(|header| header.shard)
            .max_by_key(|shard| (shard.count, shard.has_custom_task_ids()))
    }

    /// Fails if a survey here could replace or delete one of the files `inputs`.
    fn check_spares(&self, inputs: &[PathBuf]) -> Result<()> {
        let shards = self.shard_files().unwrap_or_default().into_iter().map(|file| file.path);
        let mut outputs = OutputFiles::new();
        for file in RESULTS.iter().map(|name| self.path.join(name)).chain(shards) {
            outputs.add(&Destination::from(file))?;
        }
        inputs.iter().try_for_each(|input| outputs.spare_file(input))
    }

    /// Creates the folder if need be, for a job that reads these `inputs`. Fails if it could replace
    /// or delete one of them.
    pub fn prepare(&self, inputs: &[PathBuf]) -> Result<()> {
        self.check_spares(inputs).and_then(|()| create_folder(&self.path))
    }

    /// The files of other jobs, which must be deleted before `job` can use the folder. It is an error
    /// if there are any and `replace` is false, or if another job is running or being merged here.
    pub fn foreign_files(&self, job: &impl Job, replace: bool) -> Result<Vec<PathBuf>> {
        let shards = self.shard_files()?.into_iter();
        let shards = Vec::from_iter(shards.filter_map(|file| Some((file.header?.job, file.path))));
        // The header is read again, since a shard of this job may have just replaced the file.
        let is_in_use = |path: &PathBuf| {
            system::has_writer(path)
                && matches!(self.header_of(path), Ok(Some(header)) if !header.job.is(job))
        };
        if shards.iter().any(|(stored, path)| !stored.is(job) && is_in_use(path)) {
            let message = "a different job is running in this folder; stop it, or use another";
            return Err(Error::input(message).in_file(self.path.display()));
        }
        let (own, foreign): (Vec<_>, Vec<_>) =
            shards.into_iter().partition(|(stored, _)| stored.is_part_of(job));
        let other_job = foreign.first().map(|(stored, _)| stored.clone()).or(self.merged_job());
        let mut foreign = Vec::from_iter(foreign.into_iter().map(|(_, path)| path));
        // Result files with no manifest are taken to be this job's only if some of its shards are
        // here, as they are after an interrupted merge.
        if self.merged_job().map_or(own.is_empty(), |merged| !merged.is_part_of(job)) {
            let files = RESULTS.map(|name| self.path.join(name));
            foreign.extend(files.into_iter().filter(|file| file.exists()));
        }
        if let Some(file) = foreign.first().filter(|_| !replace) {
            let difference = other_job.and_then(|other| other.difference(job));
            let clause = difference.map(|clause| format!(", {clause}")).unwrap_or_default();
            let message = format!("{} is from a different job{clause}", file.display());
            return Err(Error::input(message).with_remedy(Remedy::Replace));
        }
        Ok(foreign)
    }

    /// Deletes some of the folder's `files`. First it waits until the folder's entries are on disk,
    /// since a file that was just renamed may hold the only other copy of their results.
    pub fn remove(&self, files: &[PathBuf]) -> Result<()> {
        sync_folder(&self.path);
        files.iter().try_for_each(|file| match fs::remove_file(file) {
            // Several processes may try at once, so it is no error if the file has gone.
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(Error::from(error).in_file(file.display()))
            }
            _ => Ok(()),
        })
    }

    /// Writes the manifest. Call this last, because a manifest means that the results are on disk.
    pub fn write_manifest(&self, job: &impl Job, shards: u64) -> Result<()> {
        let manifest =
            Manifest { version: env!("CARGO_PKG_VERSION").into(), arguments: job, shards };
        let mut file = self.create(MANIFEST)?;
        serde_json::to_writer_pretty(&mut file, &manifest).map_err(io::Error::from)?;
        writeln!(file)?;
        sync_folder(&self.path);
        file.commit_to_disk()?;
        sync_folder(&self.path);
        Ok(())
    }
}
