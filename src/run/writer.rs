//! [`Writer`], which writes a pattern in any format.
//!
//! This module is separate from `format` because it also depends on `render`, to draw a PNG, and on
//! `analysis`, to find an apgcode.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;

use crate::analysis::Analyzer;
use crate::format::{self, Attribute, BufferedOutput, Cancellable, Format, Punctuation};
use crate::model::chance::Chance;
use crate::model::geometry::Rect;
use crate::model::pattern::{LiveCells, Pattern};
use crate::render::{self, Camera, Picture, Style, View};
use crate::support::error::{Error, Remedy, Result};
use crate::support::file::{Destination, OutputFile};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// Writes patterns in one format.
///
/// ```
/// use torlife::{Format, Pattern, Writer};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let mut text = Vec::new();
/// Writer::new(Format::Plaintext).write(&glider, &mut text)?;
/// Writer::new(Format::Apgcode).write(&glider, &mut text)?;
/// assert_eq!(text, b".O.\n..O\nOOO\nxq4_153\n");
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Writer {
    format: Format,
    limits: Limits,
    style: Style,
    /// The cells that were alive earlier in a run, which a PNG shows as a tint.
    trail: Option<LiveCells>,
    /// Whether a loss is an error instead of a warning.
    strict: bool,
    /// Whether a format with two states may take just the live cells of any pattern.
    flattens: bool,
}

impl Writer {
    /// Creates a writer for `format`, with the default limits and style.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Sets the limits on the memory, cells and work that writing may take.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets how a PNG or an SVG looks. The style's trail is ignored, since only a run has one.
    #[must_use]
    pub fn style(self, style: Style) -> Self {
        Self { style: style.trail(false), ..self }
    }

    /// Makes a picture tint the cells of `trail` beneath the pattern. Other formats ignore it.
    pub(crate) fn with_trail(self, trail: LiveCells) -> Self {
        Self { style: self.style.trail(true), trail: Some(trail), ..self }
    }

    /// Makes a [loss](Self::loss) an error instead of a warning. Two warnings lose nothing, and
    /// stay warnings: that Golly cannot load the file, and that escaped spaceships widened the
    /// view.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Lets a format with two states take the [flattened](Pattern::flatten) pattern under any rule.
    /// By default only the marks of History and Super are left out in that way, with a warning. A
    /// pattern with boundary cells, or with any other rule's states, is refused.
    #[must_use]
    pub fn flatten(self, flattens: bool) -> Self {
        Self { flattens, ..self }
    }

    /// Returns a warning about what writing `pattern` in this format would leave out, or `None` if
    /// there is nothing to warn of.
    pub fn loss(&self, pattern: &Pattern) -> Option<Warning> {
        if !self.format.is_drawn() {
            return self.loss_of_format(pattern, None);
        }
        let camera = self.camera(pattern).ok()?;
        match (camera.loss(pattern, &self.limits), self.is_widened_by_ships(&camera, pattern)) {
            (Some(zoomed_out), true) => Some(zoomed_out.with_remedy(Remedy::ViewAction)),
            (None, true) => Some(Warning::of_escaped_ships()),
            (loss, false) => loss.or_else(|| self.loss_of_format(pattern, None)),
        }
    }

    /// A warning that lists what the format leaves out of `pattern` at `destination`, or else says
    /// that Golly could not load the file.
    fn loss_of_format(
        &self,
        pattern: &Pattern,
        destination: Option<&Destination>,
    ) -> Option<Warning> {
        let format = self.format;
        let can_save_table = self.table_to_save_beside(pattern).is_some()
            && destination.and_then(Destination::regular_file).is_some();
        match format.losses(pattern, can_save_table) {
            Some(losses) => {
                Some(Warning::new(WarningKind::Loss, format!("{format} cannot hold the {losses}")))
            }
            None => format.golly_warning(pattern, destination.is_some_and(Destination::is_gzip)),
        }
    }

    /// Whether `camera` has zoomed out only to include spaceships that have left `pattern`.
    fn is_widened_by_ships(&self, camera: &Camera, pattern: &Pattern) -> bool {
        let action = || pattern.action_bounds(&self.limits).unwrap_or(pattern.bounds());
        camera.is_widened_by_ships(pattern.bounds(), action)
    }

    /// The camera for a picture of `pattern` and any trail.
    fn camera(&self, pattern: &Pattern) -> Result<Camera> {
        let subject = match self.style.view {
            View::Action => pattern.action_bounds(&self.limits)?,
            _ => self
                .trail
                .iter()
                .filter_map(LiveCells::bounds)
                .chain(pattern.bounds())
                .reduce(Rect::union),
        };
        Camera::new(&self.style.for_format(self.format), pattern, subject, &self.limits)
    }

    /// Writes `pattern` to `output`, which need not be buffered. If the pattern is over a limit,
    /// this fails before anything is written.
    pub fn write(&self, pattern: &Pattern, output: impl Write) -> Result<()> {
        self.check(pattern, None)?;
        self.encode(pattern, Punctuation::default(), Cancellable(output, &self.limits))
    }

    /// Saves `pattern` to a file, which appears complete or not at all. Returns the
    /// [loss](Self::loss), if there is one.
    ///
    /// If the format can name a rule's table but not hold it, the table is saved beside the file as
    /// `NAME.rule`. It is an error if a different file of that name is there.
    pub fn save(&self, pattern: &Pattern, to: impl Into<Destination>) -> Result<Option<Warning>> {
        let destination = to.into();
        self.save_to(pattern, &destination, OutputFile::create(&destination)?)
    }

    /// Like [`save`](Self::save), but writes to a `file` that is already open for `destination`.
    pub(crate) fn save_to(
        &self,
        pattern: &Pattern,
        destination: &Destination,
        mut file: OutputFile,
    ) -> Result<Option<Warning>> {
        let loss = self.check(pattern, Some(destination))?;
        file.cancel_with(&self.limits);
        let punctuation = Punctuation::of_extension(destination.extension().as_deref());
        if destination.is_terminal() {
            self.encode(&pattern.with_printable_text(), punctuation, &mut file)?;
        } else {
            self.encode(pattern, punctuation, &mut file)?;
        }
        self.save_table(pattern, destination)?;
        file.commit().map(|()| loss)
    }

    /// The text of the rule's table, if that must lie beside a file in this format to be found.
    fn table_to_save_beside<'a>(&self, pattern: &'a Pattern) -> Option<&'a str> {
        let holds = |attribute| self.format.holds(attribute, pattern);
        let table = pattern.rule_line.table_to_embed();
        table.filter(|_| holds(Attribute::Rule) && !holds(Attribute::Table))
    }

    /// Saves the table of the pattern's rule beside `destination`, if the format needs that.
    fn save_table(&self, pattern: &Pattern, destination: &Destination) -> Result<()> {
        let Some(table) = self.table_to_save_beside(pattern) else { return Ok(()) };
        let save = |path| format::save_table_beside(path, &pattern.rule_line, table, &self.limits);
        destination.regular_file().map_or(Ok(()), save)
    }

    /// Opens a file for any number of patterns, one after another, which
    /// [`Input::each`](crate::Input::each) reads back. The format must be RLE, plaintext or apgcodes.
    pub fn collection(&self, to: impl Into<Destination>) -> Result<Collection> {
        if !matches!(self.format, Format::Rle | Format::Plaintext | Format::Apgcode) {
            return Err(Error::usage(format!(
                "{} holds only one pattern; RLE, plaintext and apgcodes hold several",
                self.format
            )));
        }
        let destination = to.into();
        let mut file = OutputFile::create(&destination)?;
        file.cancel_with(&self.limits);
        let is_terminal = destination.is_terminal();
        Ok(Collection { writer: self.clone(), file, destination, is_terminal, is_empty: true })
    }

    /// Checks, without writing anything, for the errors that can be foreseen in writing `pattern` to
    /// `destination`. Returns the loss, if there is one and it is allowed.
    pub(crate) fn check(
        &self,
        pattern: &Pattern,
        destination: Option<&Destination>,
    ) -> Result<Option<Warning>> {
        let format = self.format;
        if !format.is_writable() {
            return Err(self.read_only_error());
        }
        pattern.check_states()?;
        self.check_states_fit(pattern, pattern.cells.has_states())?;
        let holds = |attribute| format.holds(attribute, pattern);
        if holds(Attribute::Rule) && !holds(Attribute::Generation) && pattern.is_in_odd_phase() {
            return Err(Error::input(format!(
                "empty space flashes under this rule, so cells of an odd generation would run \
                 wrongly from {format}, which cannot hold the generation; write them as RLE"
            )));
        }
        if let Some(table) = self.table_to_save_beside(pattern)
            && let Some(path) = destination.and_then(Destination::regular_file)
        {
            format::has_table_beside(path, &pattern.rule_line, table, &self.limits)?;
        }
        let warning = if format.is_drawn() {
            self.camera(pattern)?;
            self.loss(pattern)
        } else {
            self.loss_of_format(pattern, destination)
        };
        match warning {
            Some(loss) if self.strict && !loss.is_only_advice() => Err(loss.into()),
            loss => Ok(loss),
        }
    }

    /// Fails if the format has only two states, and `pattern` would run differently without its
    /// further ones. `has_states` is whether it has any, or will by the time that it is written.
    pub(crate) fn check_states_fit(&self, pattern: &Pattern, has_states: bool) -> Result<()> {
        let format = self.format;
        if !has_states || self.flattens || !self.takes_only_live_cells(pattern) {
            return Ok(());
        }
        let what = match pattern.has_rule_with_marks() {
            true if pattern.boundaries(&self.limits)?.population() == 0 => return Ok(()),
            true => "boundary cells",
            false => "states above 1",
        };
        let message =
            format!("{format} cannot hold the {what}, which change what the pattern does");
        Err(Error::input(message).with_remedy(Remedy::Flatten))
    }

    /// Whether the format has only two states. An apgcode leaves out marks by itself.
    fn takes_only_live_cells(&self, pattern: &Pattern) -> bool {
        self.format != Format::Apgcode && !self.format.holds(Attribute::States, pattern)
    }

    /// The error for a format that can only be read.
    fn read_only_error(&self) -> Error {
        Error::usage(format!("{} can be read, but not written", self.format))
    }

    /// Writes `pattern` without checking it first. `punctuation` applies only to matrices and lists
    /// of coordinates.
    fn encode(
        &self,
        pattern: &Pattern,
        punctuation: Punctuation,
        mut output: impl Write,
    ) -> Result<()> {
        let mut output = BufferedOutput::with_capacity(1 << 16, &mut output);
        let limits = &self.limits;
        let pattern = &*match self.takes_only_live_cells(pattern) {
            true => Cow::Owned(pattern.clone().flatten(limits)?),
            false => Cow::Borrowed(pattern),
        };
        match self.format {
            Format::Rle => format::write_rle(pattern, limits, &mut output)?,
            Format::Plaintext => format::write_plaintext(pattern, limits, &mut output)?,
            Format::Life105 => format::write_105(pattern, limits, &mut output)?,
            Format::Life106 => format::write_106(pattern, limits, &mut output)?,
            Format::Macrocell => format::write_macrocell(pattern, limits, &mut output)?,
            Format::Png | Format::Svg => self.draw(pattern, &mut output)?,
            Format::Apgcode => {
                let pattern = pattern.clone().with_chance(Chance::default());
                writeln!(output, "{}", Analyzer::new().limits(limits.clone()).apgcode(&pattern)?)?;
            }
            Format::Matrix => format::write_matrix(pattern, punctuation, limits, &mut output)?,
            Format::Npy => format::write_npy(pattern, limits, &mut output)?,
            Format::Coordinates => {
                format::write_coordinates(pattern, punctuation, limits, &mut output)?
            }
            _ => return Err(self.read_only_error()),
        }
        Ok(output.flush()?)
    }

    /// Writes `pattern` as a PNG or an SVG.
    fn draw(&self, pattern: &Pattern, output: impl Write) -> Result<()> {
        let (mut camera, limits) = (self.camera(pattern)?, &self.limits);
        let squares = camera.draw(pattern, self.trail.as_ref(), limits)?;
        if self.format == Format::Png {
            let picture = Picture::new(squares, camera.style(), limits)?;
            return render::write_png(&picture, pattern, limits, output);
        }
        let is_zoomed_out = squares.viewport.is_zoomed_out();
        let in_view = |window| {
            format::rle_text(&pattern.with_printable_text().cropped(window, limits)?, limits)
        };
        let rle = camera.window().ok().filter(|_| !is_zoomed_out).map(in_view).transpose()?;
        render::write_svg(&squares, &self.style, rle, limits, output)
    }
}

/// A file of several patterns that is being written. See [`Writer::collection`]. The file appears
/// only when [`finish`](Self::finish) is called.
pub struct Collection {
    writer: Writer,
    file: OutputFile,
    destination: Destination,
    is_terminal: bool,
    is_empty: bool,
}

impl Collection {
    /// Appends `pattern`, and returns the [loss](Writer::loss) if there is one. After an error that
    /// is not one of [I/O](crate::ErrorKind::Io), nothing of the pattern has been written.
    pub fn add(&mut self, pattern: &Pattern) -> Result<Option<Warning>> {
        let loss = self.writer.check(pattern, Some(&self.destination))?;
        self.writer.save_table(pattern, &self.destination)?;
        let printable = self.is_terminal.then(|| pattern.with_printable_text());
        let pattern = printable.as_ref().unwrap_or(pattern);
        let mut text = Vec::new();
        self.writer.encode(pattern, Punctuation::default(), &mut text)?;
        // Rows of plaintext would run on into the next pattern's, unless a comment came between.
        if self.writer.format == Format::Plaintext && !self.is_empty && !text.starts_with(b"!") {
            self.file.write_all(b"!\n")?;
        }
        self.is_empty = false;
        Ok(self.file.write_all(&text).map(|()| loss)?)
    }

    /// Completes the file, and gives it its real name.
    pub fn finish(self) -> Result<()> {
        self.file.commit()
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collection").field("writer", &self.writer).finish_non_exhaustive()
    }
}

impl Pattern {
    /// Saves the pattern in the format that the file's extension names, with the default limits.
    /// Returns a warning if the format had to leave anything out. Use a [`Writer`] for more
    /// options.
    pub fn save(&self, to: impl Into<Destination>) -> Result<Option<Warning>> {
        let destination = to.into();
        Writer::new(Format::of(&destination)?).save(self, destination)
    }
}
