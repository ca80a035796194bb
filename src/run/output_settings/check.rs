//! Validating a run's [`Outputs`] before the simulation starts, so that a mistake costs no work.

use std::path::{Path, PathBuf};

use super::Outputs;
use crate::engine::simulation::Schedule;
use crate::format::OutputFiles;
use crate::run::recorders::{MapFile, NumberedFolder};
use crate::support::error::{Error, Result};
use crate::support::file::{Destination, check_folder, identity};

/// The lowest GIF frame rate. A frame's delay is in hundredths of a second and must fit in 16 bits.
const MIN_GIF_FRAME_RATE: f64 = 0.01;

impl Outputs {
    /// Checks everything that does not depend on the pattern: that the settings are valid, that no
    /// two outputs share a file, and that each file can be written. Nothing is changed on disk.
    ///
    /// A run does this itself. Call it earlier to fail before reading a large input.
    pub fn check(&self) -> Result<()> {
        self.check_settings()?;
        self.check_clashes()?;
        self.folders().try_for_each(|(folder, _)| check_folder(folder))?;
        self.destinations()
            .filter(|file| !self.is_in_new_folder(file))
            .try_for_each(Destination::check)
    }

    /// Lists the outputs that are single files. Fails if two of them go to the same place.
    pub fn files(&self) -> Result<OutputFiles> {
        let mut files = OutputFiles::new();
        self.pattern.iter().try_for_each(|file| files.add_pattern(file, self.format_of(file)?))?;
        self.non_pattern_files().try_for_each(|file| files.add(file))?;
        Ok(files)
    }

    fn check_settings(&self) -> Result<()> {
        self.samples.check()?;
        Schedule::Every(self.frame_stride).check()?;
        if self.columns.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::usage("a table needs at least one column"));
        }
        if !(MIN_GIF_FRAME_RATE..).contains(&self.frames_per_second) {
            return Err(Error::usage(format!(
                "an animation needs at least {MIN_GIF_FRAME_RATE} frames a second"
            )));
        }
        self.map.as_ref().map(|(_, file)| MapFile::format_of(file)).transpose()?;
        #[cfg(feature = "plot")]
        self.plot.as_ref().map(|(file, _)| crate::render::PlotFormat::of(file)).transpose()?;
        Ok(())
    }

    /// Fails if two outputs would be written to the same place, or one would overwrite the input.
    fn check_clashes(&self) -> Result<()> {
        let files = self.files()?;
        self.input.iter().try_for_each(|input| files.replaces(input).map(drop))?;

        let folders: Vec<(PathBuf, &str)> =
            self.folders().map(|(folder, extension)| (identity(folder), extension)).collect();
        if matches!(&folders[..], [frames, snapshots] if frames == snapshots) {
            return Err(Error::usage("the snapshots and the frames would be the same files"));
        }
        for file in files.paths() {
            let is_claimed_by = |(folder, extension): &(PathBuf, &str)| {
                let is_numbered = NumberedFolder::generation_of(file, extension).is_some();
                folder.starts_with(file) || is_numbered && file.parent() == Some(folder)
            };
            if !file.is_dir() && folders.iter().any(is_claimed_by) {
                return Err(Error::usage(format!(
                    "two outputs would both be written to {}",
                    file.display()
                )));
            }
        }
        Ok(())
    }

    /// The folders for frames and snapshots, each with the extension of its numbered files.
    fn folders(&self) -> impl Iterator<Item = (&Path, &'static str)> {
        let frames = self.frames.as_deref().map(|folder| (folder, "png"));
        let extension = self.format.unwrap_or_default().extension();
        frames.into_iter().chain(self.snapshots.as_deref().map(|folder| (folder, extension)))
    }

    /// Whether `file` is in a folder that does not exist yet, but that the run will create for its
    /// frames or snapshots. Such a file cannot be checked for writing in advance.
    fn is_in_new_folder(&self, file: &Destination) -> bool {
        let will_be_made = |parent: &Path| {
            !parent.exists()
                && self.folders().any(|(folder, _)| identity(folder).starts_with(parent))
        };
        file.identity().is_some_and(|file| file.parent().is_some_and(will_be_made))
    }
}
