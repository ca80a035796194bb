//! A folder of frames or snapshots, whose files are named by generation, as in `gen-000005.png`.
//!
//! The folder may hold files from an earlier run. A *stray* is such a file, from this run's first
//! generation or later, that this run would not overwrite. It would look like one of this run's.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Remedy, Result};
use crate::support::file::{Destination, create_folder, identity};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// A folder that a run writes numbered files into, and the numbered files that were already there.
pub(in crate::run) struct NumberedFolder {
    path: PathBuf,
    extension: &'static str,
    /// The width to which generation numbers are padded with zeros.
    digits: usize,
    /// The generations of this run's first and last files.
    generations: RangeInclusive<u64>,
    /// Files from earlier runs that this one has not replaced, with their generations.
    earlier: BTreeMap<PathBuf, u64>,
    /// The files in `earlier` that [`delete_strays`](Self::delete_strays) will delete.
    strays: Vec<PathBuf>,
    /// Whether the first generation's file is the run's input, and so must not be rewritten.
    first_is_input: bool,
}

impl NumberedFolder {
    /// The generation in `file`'s name, or `None` unless the name is `gen-NUMBER.EXTENSION`.
    pub fn generation_of(file: &Path, extension: &str) -> Option<u64> {
        let name = crate::support::system::fold_case(file.file_name()?.as_ref());
        let name = name.to_str()?.strip_prefix("gen-")?;
        name.strip_suffix(extension)?.strip_suffix('.')?.parse().ok()
    }

    /// Lists the numbered files already in the folder at `path`, which need not exist. Nothing is
    /// changed on disk.
    pub fn inspect(
        path: &Path,
        extension: &'static str,
        generations: RangeInclusive<u64>,
        limits: &Limits,
    ) -> Result<Self> {
        let in_folder = |error| Error::from(error).in_file(path.display());
        let entries = match fs::read_dir(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            entries => Some(entries.map_err(in_folder)?),
        };
        let mut earlier = BTreeMap::new();
        for entry in entries.into_iter().flatten() {
            limits.check_cancel()?;
            let file = entry.map_err(in_folder)?.path();
            earlier.extend(Self::generation_of(&file, extension).map(|number| (file, number)));
        }
        Ok(Self {
            path: path.to_owned(),
            extension,
            digits: generations.end().to_string().len().max(6),
            generations,
            earlier,
            strays: Vec::new(),
            first_is_input: false,
        })
    }

    /// The path of this run's file for `generation`.
    fn file(&self, generation: u64) -> PathBuf {
        self.path.join(format!(
            "gen-{generation:0digits$}.{}",
            self.extension,
            digits = self.digits
        ))
    }

    /// Fails if the run would overwrite or delete `input`, the resolved path of its input file. The
    /// exception is an input that is the run's own first file, which is left as it is.
    pub fn protect_input(&mut self, input: &Path, limits: &Limits) -> Result<()> {
        let first = *self.generations.start();
        let mut at_risk = self.earlier.iter().filter(|&(_, &generation)| generation >= first);
        let Some((file, &generation)) =
            at_risk.find(|(file, _)| limits.is_cancelled() || identity(file) == input)
        else {
            return Ok(());
        };
        limits.check_cancel()?;
        if generation != first {
            let message = format!("{} is the input, and the run would replace it", file.display());
            return Err(Error::usage(message));
        }
        self.first_is_input = true;
        self.earlier.remove(&file.clone());
        Ok(())
    }

    /// Finds the strays, given that this run writes a file every `stride` generations, counted from
    /// the generation `origin`. If `replace` is true they are marked for deletion, and otherwise
    /// they are an error. Files from before the first generation are left alone, since this run may
    /// be continuing the one that wrote them.
    pub fn find_strays(&mut self, stride: u64, origin: u64, replace: bool) -> Result<()> {
        let (first, last) = (*self.generations.start(), *self.generations.end());
        let is_stray = |&(file, &generation): &(&PathBuf, &u64)| {
            let is_due = [first, last].contains(&generation)
                || (first..last).contains(&generation)
                    && (generation - origin).is_multiple_of(stride);
            generation >= first && !(is_due && *file == self.file(generation))
        };
        self.strays = self.earlier.iter().filter(is_stray).map(|(file, _)| file.clone()).collect();
        if replace || self.strays.is_empty() {
            return Ok(());
        }
        let (folder, count) = (self.path.display(), self.strays.len());
        let message = format!(
            "{folder} holds {count} files of an earlier run that this one would not replace"
        );
        Err(Error::input(message).with_remedy(Remedy::Replace))
    }

    /// Makes the folder if need be, and checks that its first file can be written.
    pub fn create(&self) -> Result<()> {
        create_folder(&self.path)?;
        Destination::from(self.file(*self.generations.start())).check()
    }

    /// Deletes the strays. Call this only when nothing else can prevent the run from starting.
    pub fn delete_strays(&mut self, limits: &Limits) -> Result<()> {
        for file in self.strays.drain(..) {
            limits.check_cancel()?;
            fs::remove_file(&file).map_err(|error| Error::from(error).in_file(file.display()))?;
            self.earlier.remove(&file);
        }
        Ok(())
    }

    /// Whether the file for `generation` is the run's input, which must not be rewritten.
    pub fn is_input(&self, generation: u64) -> bool {
        self.first_is_input && generation == *self.generations.start()
    }

    /// Returns where to write the file for `generation`, and notes that any earlier one is
    /// replaced.
    pub fn destination(&mut self, generation: u64) -> Destination {
        let file = self.file(generation);
        self.earlier.remove(&file);
        file.into()
    }

    /// A warning that the folder still holds files from an earlier run, or `None` if it holds none.
    pub fn leftover_warning(&self) -> Option<Warning> {
        let (file, _) = self.earlier.first_key_value()?;
        let (folder, count) = (self.path.display(), self.earlier.len());
        let message = format!(
            "{folder} also holds {count} files of an earlier run, such as {}",
            file.display()
        );
        Some(Warning::new(WarningKind::EarlierFiles, message))
    }
}
