//! Finding what is wrong with a run's outputs before there is any work to lose.

use std::path::{Path, PathBuf};

use super::Outputs;
use crate::error::{Error, Result};
use crate::file::{Destination, check_folder, identity};
use crate::run::output::NumberedFolder;
use crate::simulation::Schedule;

/// A GIF's delay is in hundredths of a second, and must fit in 16 bits.
const SLOWEST_GIF: f64 = 0.01;

impl Outputs {
    /// Finds every fault that can be found without the pattern, and changes nothing. A run does
    /// this itself; a caller can do it sooner, before it reads a long input.
    pub fn check(&self) -> Result<()> {
        self.check_settings()?;
        self.check_clashes()?;
        self.folders().try_for_each(|(folder, _)| check_folder(folder))?;
        self.files().filter(|file| !self.is_in_new_folder(file)).try_for_each(Destination::check)
    }

    fn check_settings(&self) -> Result<()> {
        self.samples.check()?;
        Schedule::Every(self.frame_stride).check()?;
        if self.columns.is_empty() {
            return Err(Error::usage("a table needs at least one column"));
        }
        if !(SLOWEST_GIF..).contains(&self.frames_per_second) {
            return Err(Error::usage(format!(
                "a GIF needs at least {SLOWEST_GIF} frames a second"
            )));
        }
        self.pattern.as_ref().map(|file| self.format_of(file)).transpose()?;
        #[cfg(feature = "plot")]
        self.plot.as_ref().map(|(file, _)| crate::render::PlotFormat::of(file)).transpose()?;
        Ok(())
    }

    fn check_clashes(&self) -> Result<()> {
        if self.files().filter(|file| file.is_stdout()).count() > 1 {
            return Err(Error::usage("only one output can go to standard output"));
        }
        self.files_without_cells().try_for_each(|file| file.check_spares(self.input.as_slice()))?;

        let folders: Vec<(PathBuf, &str)> =
            self.folders().map(|(folder, extension)| (identity(folder), extension)).collect();
        if matches!(&folders[..], [frames, snapshots] if frames == snapshots) {
            return Err(Error::usage("the snapshots and the frames would be the same files"));
        }
        let mut taken = Vec::new();
        for file in self.files().filter_map(Destination::identity) {
            let is_claimed_by = |(folder, extension): &(PathBuf, &str)| {
                let is_numbered = NumberedFolder::generation_of(&file, extension).is_some();
                folder.starts_with(&file) || is_numbered && file.parent() == Some(folder)
            };
            if taken.contains(&file) || !file.is_dir() && folders.iter().any(is_claimed_by) {
                return Err(Error::usage(format!(
                    "two outputs would both be written to {}",
                    file.display()
                )));
            }
            taken.push(file);
        }
        Ok(())
    }

    /// The folders of numbered files, each with their extension.
    fn folders(&self) -> impl Iterator<Item = (&Path, &'static str)> {
        let frames = self.frames.as_deref().map(|folder| (folder, "png"));
        let extension = self.format.unwrap_or_default().extension();
        frames.into_iter().chain(self.snapshots.as_deref().map(|folder| (folder, extension)))
    }

    /// A file may go in a folder that the run is about to make.
    fn is_in_new_folder(&self, file: &Destination) -> bool {
        let will_be_made = |parent: &Path| {
            !parent.exists()
                && self.folders().any(|(folder, _)| identity(folder).starts_with(parent))
        };
        file.identity().is_some_and(|file| file.parent().is_some_and(will_be_made))
    }
}
