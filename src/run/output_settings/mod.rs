//! [`Outputs`], the caller's settings for which files a run writes.
//!
//! `check` validates the settings, and `open` turns them into the recorders that do the writing.

mod check;
mod open;

use std::path::PathBuf;

use super::plan::FrameSettings;
use super::recorders::Column;
use crate::analysis::MapKind;
use crate::engine::simulation::Schedule;
use crate::format::{Format, Input};
#[cfg(feature = "plot")]
use crate::render::Plot;
use crate::render::Style;
use crate::support::error::Result;
use crate::support::file::Destination;

/// The files that a [`Run`](super::Run) should write. They are written as the run advances, so
/// memory use does not grow with the run's length.
///
/// The CSV table and the plot get a value at each *sample*, as set by [`samples`](Self::samples).
/// The PNG frames, the GIF, the page, the trajectory and the snapshots get one at each *frame*, as set by
/// [`frame_every`](Self::frame_every).
#[derive(Clone, Debug)]
pub struct Outputs {
    /// Where to save the last generation.
    pattern: Option<Destination>,
    /// The folder in which to save the pattern at each frame.
    snapshots: Option<PathBuf>,
    /// The format of `pattern` and `snapshots`, if the caller chose one.
    format: Option<Format>,
    /// Whether it is an error for a pattern's format to leave something out.
    strict: bool,
    /// Whether a format with two states may take just the live cells of any pattern.
    flattens: bool,
    csv: Option<Destination>,
    /// The columns, if the caller chose them.
    columns: Option<Vec<Column>>,
    #[cfg(feature = "plot")]
    plot: Option<(Destination, Plot)>,
    /// The generations in the CSV table and the plot.
    samples: Schedule,
    /// The folder for PNG frames.
    frames: Option<PathBuf>,
    gif: Option<Destination>,
    html: Option<Destination>,
    trajectory: Option<Destination>,
    map: Option<(MapKind, Destination)>,
    /// The number of generations from one frame or snapshot to the next.
    frame_stride: u64,
    frames_per_second: f64,
    style: Style,
    /// Whether to delete an earlier run's frames and snapshots that would be mixed in with this run's.
    deletes_strays: bool,
    /// The input that the pattern was read from, to guard it from overwriting.
    input: Option<Input>,
}

impl Default for Outputs {
    fn default() -> Self {
        Self {
            pattern: None,
            snapshots: None,
            format: None,
            strict: false,
            flattens: false,
            csv: None,
            columns: None,
            #[cfg(feature = "plot")]
            plot: None,
            samples: Schedule::Every(1),
            frames: None,
            gif: None,
            html: None,
            trajectory: None,
            map: None,
            frame_stride: 1,
            frames_per_second: 10.0,
            style: Style::default(),
            deletes_strays: false,
            input: None,
        }
    }
}

impl Outputs {
    /// Creates settings that write no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Saves the last generation as a pattern file. The file's extension chooses the format, unless
    /// [`format`](Self::format) is set.
    #[must_use]
    pub fn pattern(self, to: impl Into<Destination>) -> Self {
        Self { pattern: Some(to.into()), ..self }
    }

    /// Saves the pattern at each frame in `folder`, as `gen-000005.rle` and so on.
    #[must_use]
    pub fn snapshots(self, folder: impl Into<PathBuf>) -> Self {
        Self { snapshots: Some(folder.into()), ..self }
    }

    /// Sets the file format for [`pattern`](Self::pattern) and [`snapshots`](Self::snapshots).
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Makes it an error, instead of a warning, if the format of the saved pattern or the snapshots
    /// cannot hold everything in the pattern.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Lets the saved pattern and the snapshots be [flattened](crate::Writer::flatten) if their
    /// format has only two states.
    #[must_use]
    pub fn flatten(self, flattens: bool) -> Self {
        Self { flattens, ..self }
    }

    /// Writes a CSV table with a row for each sample.
    ///
    /// A run that starts past generation 0 keeps the file's earlier rows, if the file has the same
    /// columns and a row for that generation with the same population. The samples and the snapshots
    /// are then counted from its first row.
    #[must_use]
    pub fn csv(self, to: impl Into<Destination>) -> Self {
        Self { csv: Some(to.into()), ..self }
    }

    /// Sets the columns of the CSV table, which are also the curves of the plot. The default is the
    /// generation and the population, which are the fastest to compute, and under History and Super
    /// also the cells that are alive.
    #[must_use]
    pub fn columns(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: Some(columns.into_iter().collect()), ..self }
    }

    /// Adds a curve to `plot` for each column but the generation, and saves it as PNG or SVG. If
    /// `plot` has no title, it gets the pattern's name and rule, and any chance.
    #[cfg(feature = "plot")]
    #[must_use]
    pub fn plot(self, to: impl Into<Destination>, plot: Plot) -> Self {
        Self { plot: Some((to.into(), plot)), ..self }
    }

    /// Sets which generations appear in the CSV table and the plot. The default is all of them.
    #[must_use]
    pub fn samples(self, samples: Schedule) -> Self {
        Self { samples, ..self }
    }

    /// Draws each frame as a PNG in `folder`, named `gen-000005.png` and so on.
    #[must_use]
    pub fn frames(self, folder: impl Into<PathBuf>) -> Self {
        Self { frames: Some(folder.into()), ..self }
    }

    /// Draws the frames as a looping GIF.
    #[must_use]
    pub fn gif(self, to: impl Into<Destination>) -> Self {
        Self { gif: Some(to.into()), ..self }
    }

    /// Writes one web page that plays the frames, and needs no other file. A page that a browser could not
    /// hold is refused before the run.
    #[must_use]
    pub fn html(self, to: impl Into<Destination>) -> Self {
        Self { html: Some(to.into()), ..self }
    }

    /// Saves a [map](crate::SimulationBuilder::map) of every generation of the run: as an npy array of `int64`,
    /// or as a PNG or an SVG with a key. Its view is the [style](Self::style)'s, if that is a rectangle.
    #[must_use]
    pub fn map(self, kind: MapKind, to: impl Into<Destination>) -> Self {
        Self { map: Some((kind, to.into())), ..self }
    }

    /// Writes the frames as one npy array of states: the [trajectory](crate::SimulationBuilder::trajectory)
    /// of the run. Its view is the [style](Self::style)'s, if that is a rectangle.
    #[must_use]
    pub fn trajectory(self, to: impl Into<Destination>) -> Self {
        Self { trajectory: Some(to.into()), ..self }
    }

    /// Sets the number of generations from one frame or snapshot to the next. The default is 1.
    #[must_use]
    pub fn frame_every(self, generations: u64) -> Self {
        Self { frame_stride: generations, ..self }
    }

    /// Sets the frame rate of the GIF and the page. The default is 10. A rate below 0.01 is an error, and a
    /// GIF's is lowered to 50 with a warning.
    #[must_use]
    pub fn frames_per_second(self, frames_per_second: f64) -> Self {
        Self { frames_per_second, ..self }
    }

    /// Sets how every picture looks.
    #[must_use]
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Allows the run to delete an earlier run's PNG frames and snapshots that would be mixed in with
    /// its own. Without this, such files make the run fail before it starts.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { deletes_strays: force, ..self }
    }

    /// Protects the file that `input` is read from. The run fails before it starts if a table,
    /// plot, GIF, frame or snapshot would overwrite that file. The saved pattern may still replace
    /// it; to check that this loses nothing, read the input [before writing](crate::Reader::before_writing)
    /// the run's [files](Self::files).
    #[must_use]
    pub fn sparing(self, input: &Input) -> Self {
        Self { input: Some(input.clone()), ..self }
    }

    /// Whether any of the files goes to standard output.
    pub fn uses_stdout(&self) -> bool {
        self.destinations().any(Destination::is_stdout)
    }

    /// Every output that is a single file, as opposed to a folder of numbered files.
    fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.pattern.iter().chain(self.non_pattern_files())
    }

    /// The single files other than the saved pattern. These may never overwrite the input.
    fn non_pattern_files(&self) -> impl Iterator<Item = &Destination> {
        let files = self.csv.iter().chain(&self.gif).chain(&self.html).chain(&self.trajectory);
        let files = files.chain(self.map.iter().map(|(_, destination)| destination));
        #[cfg(feature = "plot")]
        let files = files.chain(self.plot.iter().map(|(destination, _)| destination));
        files
    }

    /// The pattern format for `destination`: the one that was set, or else that of its extension.
    fn format_of(&self, destination: &Destination) -> Result<Format> {
        self.format.map_or_else(|| Format::of(destination), Ok)
    }

    /// Whether a map will read every generation.
    pub(super) fn maps_each_generation(&self) -> bool {
        self.map.as_ref().is_some_and(|(kind, _)| *kind != MapKind::Period)
    }

    pub(super) fn has_page(&self) -> bool {
        self.html.is_some()
    }

    pub(super) fn frame_stride(&self) -> u64 {
        self.frame_stride
    }

    /// The settings that the camera needs, or `None` if no frames are drawn.
    pub(super) fn frame_settings(&self) -> Option<FrameSettings> {
        let is_animated = self.gif.is_some() || self.html.is_some();
        (self.frames.is_some() || is_animated).then(|| FrameSettings {
            style: self.style.clone(),
            stride: self.frame_stride,
            is_animated,
        })
    }
}
