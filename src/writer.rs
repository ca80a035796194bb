//! Writing a pattern in any format. It stands above the rest because a PNG must be drawn, and an
//! apgcode takes an analysis.

use std::io::Write;

use crate::analysis::Analyzer;
use crate::error::{Error, Remedy, Result};
use crate::file::{Destination, OutputFile};
use crate::format::{self, BufferedOutput, Format, Punctuation};
use crate::limits::Limits;
use crate::model::geometry::Rect;
use crate::model::pattern::{LiveCells, Pattern};
use crate::render::{self, Camera, Style, View};
use crate::warning::Warning;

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
    /// The cells that have been alive, for a picture to tint.
    trail: Option<LiveCells>,
    strict: bool,
}

impl Writer {
    /// A writer with the default limits.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets how a [`Format::Png`] looks.
    #[must_use]
    pub fn style(self, style: Style) -> Self {
        Self { style: style.trail(false), ..self }
    }

    /// Tints the cells of `trail`, if this writes a picture.
    pub(crate) fn over_trail(self, trail: LiveCells) -> Self {
        Self { style: self.style.trail(true), trail: Some(trail), ..self }
    }

    /// Makes any [loss](Self::loss) an error.
    #[must_use]
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// What the format cannot hold of `pattern`, if anything.
    pub fn loss(&self, pattern: &Pattern) -> Option<Warning> {
        if self.format != Format::Png {
            return self.format.loss(pattern);
        }
        let camera = self.camera(pattern).ok()?;
        let action = || pattern.action_bounds(&self.limits).unwrap_or(pattern.bounds());
        match (camera.loss(pattern), camera.chases_ships(pattern.bounds(), action)) {
            (Some(zoomed_out), true) => Some(zoomed_out.with_remedy(Remedy::ViewAction)),
            (None, true) => Some(Warning::of_escaped_ships()),
            (loss, false) => loss.or_else(|| self.format.loss(pattern)),
        }
    }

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
        Camera::new(&self.style, pattern, subject, &self.limits)
    }

    /// Writes `pattern`, through a buffer. A limit is reported before anything is written.
    pub fn write(&self, pattern: &Pattern, output: impl Write) -> Result<()> {
        self.check(pattern)?;
        self.encode(pattern, Punctuation::default(), output)
    }

    /// Writes `pattern` to a file that appears whole or not at all, and tells of any loss.
    pub fn save(&self, pattern: &Pattern, to: impl Into<Destination>) -> Result<Option<Warning>> {
        let destination = to.into();
        self.save_to(pattern, &destination, OutputFile::create(&destination)?)
    }

    pub(crate) fn save_to(
        &self,
        pattern: &Pattern,
        destination: &Destination,
        mut file: OutputFile,
    ) -> Result<Option<Warning>> {
        let loss = self.check(pattern)?;
        file.cancel_with(&self.limits);
        let punctuation = Punctuation::of_extension(destination.extension().as_deref());
        if destination.is_terminal() {
            self.encode(&pattern.with_printable_text(), punctuation, &mut file)?;
        } else {
            self.encode(pattern, punctuation, &mut file)?;
        }
        file.commit().map(|()| loss)
    }

    /// The loss, unless it is already plain that `pattern` cannot be written.
    pub(crate) fn check(&self, pattern: &Pattern) -> Result<Option<Warning>> {
        if !self.format.is_writable() {
            return Err(self.refusal());
        }
        pattern.check_states()?;
        if self.format == Format::Png {
            self.camera(pattern)?;
        }
        match self.loss(pattern) {
            Some(loss) if self.strict && !loss.is_only_advice() => Err(loss.into()),
            loss => Ok(loss),
        }
    }

    fn refusal(&self) -> Error {
        Error::usage(format!("{} can be read, but not written", self.format))
    }

    fn encode(
        &self,
        pattern: &Pattern,
        punctuation: Punctuation,
        mut output: impl Write,
    ) -> Result<()> {
        let mut output = BufferedOutput::with_capacity(1 << 16, &mut output);
        let limits = &self.limits;
        match self.format {
            Format::Rle => format::write_rle(pattern, limits, &mut output)?,
            Format::Plaintext => format::write_plaintext(pattern, limits, &mut output)?,
            Format::Life105 => format::write_105(pattern, limits, &mut output)?,
            Format::Life106 => format::write_106(pattern, limits, &mut output)?,
            Format::Macrocell => format::write_macrocell(pattern, limits, &mut output)?,
            Format::Png => {
                let mut camera = self.camera(pattern)?;
                let picture = camera.shoot(pattern, self.trail.as_ref(), limits)?;
                render::write_png(&picture, camera.style(), pattern, &mut output)?;
            }
            Format::Apgcode => {
                writeln!(output, "{}", Analyzer::new().limits(limits.clone()).apgcode(pattern)?)?;
            }
            Format::Matrix => format::write_matrix(pattern, punctuation, limits, &mut output)?,
            Format::Npy => format::write_npy(pattern, limits, &mut output)?,
            Format::Coordinates => {
                format::write_coordinates(pattern, punctuation, limits, &mut output)?
            }
            _ => return Err(self.refusal()),
        }
        Ok(output.flush()?)
    }
}

impl Pattern {
    /// Saves the pattern in the format that the extension names, with the default limits, and tells
    /// of anything that the format cannot hold. A [`Writer`] has more choices.
    pub fn save(&self, to: impl Into<Destination>) -> Result<Option<Warning>> {
        let destination = to.into();
        Writer::new(Format::of(&destination)?).save(self, destination)
    }
}
