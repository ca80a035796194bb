//! The files that a run is asked for.

mod check;
mod open;

use std::path::PathBuf;

use super::output::Column;
use super::plan::Filming;
use crate::error::Result;
use crate::file::Destination;
use crate::format::{Format, Input};
#[cfg(feature = "plot")]
use crate::render::Plot;
use crate::render::Style;
use crate::simulation::Schedule;

/// The files that a [`Run`](super::Run) writes. They stream, so memory does not grow with its
/// length.
#[derive(Clone, Debug)]
pub struct Outputs {
    pattern: Option<Destination>,
    snapshots: Option<PathBuf>,
    format: Option<Format>,
    strict: bool,
    csv: Option<Destination>,
    columns: Vec<Column>,
    #[cfg(feature = "plot")]
    plot: Option<(Destination, Plot)>,
    samples: Schedule,
    frames: Option<PathBuf>,
    gif: Option<Destination>,
    frame_stride: u64,
    frames_per_second: f64,
    style: Style,
    replace_frames: bool,
    /// The identity of the file that the pattern came from.
    input: Option<PathBuf>,
}

impl Default for Outputs {
    fn default() -> Self {
        Self {
            pattern: None,
            snapshots: None,
            format: None,
            strict: false,
            csv: None,
            columns: vec![Column::Generation, Column::Population],
            #[cfg(feature = "plot")]
            plot: None,
            samples: Schedule::Every(1),
            frames: None,
            gif: None,
            frame_stride: 1,
            frames_per_second: 10.0,
            style: Style::default(),
            replace_frames: false,
            input: None,
        }
    }
}

impl Outputs {
    /// No files at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Saves the last generation, in the format of the extension.
    #[must_use]
    pub fn pattern(self, to: impl Into<Destination>) -> Self {
        Self { pattern: Some(to.into()), ..self }
    }

    /// Saves the pattern of each frame in a folder, as `gen-000005.rle` and so on.
    #[must_use]
    pub fn snapshots(self, folder: impl Into<PathBuf>) -> Self {
        Self { snapshots: Some(folder.into()), ..self }
    }

    /// Sets the format of those two.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Makes it an error for that format to leave anything out.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Writes a table with a row for each sample.
    #[must_use]
    pub fn csv(self, to: impl Into<Destination>) -> Self {
        Self { csv: Some(to.into()), ..self }
    }

    /// Sets its columns, and the curves of the plot. The default is the generation and the
    /// population, which are the fastest.
    #[must_use]
    pub fn columns(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: columns.into_iter().collect(), ..self }
    }

    /// Adds a curve for each column to `plot`, and saves that as PNG or SVG. With no title of its
    /// own it gets the pattern's name and rule.
    #[cfg(feature = "plot")]
    #[must_use]
    pub fn plot(self, to: impl Into<Destination>, plot: Plot) -> Self {
        Self { plot: Some((to.into(), plot)), ..self }
    }

    /// Sets the samples of the table and the plot. The default is every generation.
    #[must_use]
    pub fn samples(self, samples: Schedule) -> Self {
        Self { samples, ..self }
    }

    /// Draws each frame in a folder, as `gen-000005.png` and so on.
    #[must_use]
    pub fn frames(self, folder: impl Into<PathBuf>) -> Self {
        Self { frames: Some(folder.into()), ..self }
    }

    /// Draws the frames as a looping animation.
    #[must_use]
    pub fn gif(self, to: impl Into<Destination>) -> Self {
        Self { gif: Some(to.into()), ..self }
    }

    /// Sets the generations between frames, and between snapshots. The default is 1.
    #[must_use]
    pub fn frame_every(self, generations: u64) -> Self {
        Self { frame_stride: generations, ..self }
    }

    /// Sets the animation's speed: 10 by default, and from 0.01 to 50.
    #[must_use]
    pub fn frames_per_second(self, frames_per_second: f64) -> Self {
        Self { frames_per_second, ..self }
    }

    /// Sets how every picture looks.
    #[must_use]
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Deletes an earlier run's frames that would end up among this one's, instead of refusing.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { replace_frames: force, ..self }
    }

    /// Refuses to replace the file of `input` by anything but a pattern.
    #[must_use]
    pub fn sparing(self, input: &Input) -> Self {
        Self { input: input.file(), ..self }
    }

    /// Whether any of them goes to standard output.
    pub fn uses_stdout(&self) -> bool {
        self.files().any(Destination::is_stdout)
    }

    fn files(&self) -> impl Iterator<Item = &Destination> {
        self.pattern.iter().chain(self.files_without_cells())
    }

    fn files_without_cells(&self) -> impl Iterator<Item = &Destination> {
        let files = self.csv.iter().chain(&self.gif);
        #[cfg(feature = "plot")]
        let files = files.chain(self.plot.iter().map(|(destination, _)| destination));
        files
    }

    fn format_of(&self, destination: &Destination) -> Result<Format> {
        self.format.map_or_else(|| Format::of(destination), Ok)
    }

    pub(super) fn filming(&self) -> Option<Filming> {
        (self.frames.is_some() || self.gif.is_some()).then(|| Filming {
            style: self.style.clone(),
            stride: self.frame_stride,
            is_animated: self.gif.is_some(),
        })
    }
}
