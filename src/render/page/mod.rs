//! A web page that plays a run, and needs no other file.
//!
//! The page does not simulate. It holds a [`recording`] of the frames that a camera drew, so it serves every
//! rule and grid, and shows just what the PNG frames do. `player.js` draws them, and `player.css` is its look.

mod recording;

use std::io::Write;

use base64::prelude::*;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

pub(crate) use recording::Recording;

use super::camera::Camera;
use super::palette::Rgb;
use super::picture::Picture;
use super::squares::Squares;
use crate::model::pattern::Pattern;
use crate::support::error::Result;
use crate::support::file::{Destination, OutputFile};
use crate::support::limits::Limits;
use crate::support::text::printable;

/// Forbids the page to load anything, or to send anything anywhere.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

/// A page that is being recorded.
pub(crate) struct Page {
    file: OutputFile,
    recording: Recording,
    settings: Settings,
    heading: Heading,
}

/// What the page says about its pattern.
pub(crate) struct Heading {
    pub name: String,
    pub author: Option<String>,
    /// The rule, the grid and any chance.
    pub rule: String,
    /// The first generation as RLE, unless that is too large.
    pub rle: Option<String>,
}

/// What the player needs besides the recording. Generations are texts, since they may be too large for
/// JavaScript's numbers.
#[derive(Default, Serialize)]
struct Settings {
    /// The size of a frame, in squares.
    width: usize,
    height: usize,
    frames: u64,
    first: String,
    stride: String,
    last: String,
    /// The frames a second at the start.
    rate: f64,
    /// Each palette, after the number of the first frame that has it.
    palettes: Vec<(u64, Vec<Rgb>)>,
    /// The palette for a reader who prefers a dark page, if the colours were left to the default.
    dark: Option<Vec<Rgb>>,
}

impl Page {
    /// Opens `destination` for the frames of `camera`, which are `stride` generations apart from `first` on,
    /// and are played at `rate` a second.
    pub fn create(
        destination: &Destination,
        heading: Heading,
        first: &Pattern,
        camera: &Camera,
        (stride, rate): (u64, f64),
    ) -> Result<Self> {
        let dark = camera.dark_palette(first).map(|palette| palette.colours);
        let settings = Settings {
            first: first.generation.to_string(),
            stride: stride.to_string(),
            rate,
            dark,
            ..Settings::default()
        };
        Ok(Self {
            file: OutputFile::create(destination)?,
            recording: Recording::new(),
            settings,
            heading,
        })
    }

    /// What a page shows of `squares`, with its width. That is the squares themselves, which the player
    /// enlarges, unless they are hexagons or differ in size from frame to frame. It is then their pixels.
    pub fn frame(squares: &Squares, camera: &Camera, limits: &Limits) -> Result<(Vec<u8>, usize)> {
        if camera.has_plain_squares() {
            return Ok((squares.colours.clone(), squares.viewport.columns));
        }
        Picture::new(squares.clone(), camera.style(), limits)
            .map(|picture| (picture.pixels, picture.width))
    }

    /// Adds the frame that `camera` has drawn as `squares`, of a pattern with this `population`.
    pub fn add(
        &mut self,
        squares: &Squares,
        camera: &Camera,
        population: u128,
        limits: &Limits,
    ) -> Result<()> {
        let ((frame, width), number, settings) =
            (Self::frame(squares, camera, limits)?, self.recording.frames, &mut self.settings);
        self.recording.add(&frame, population, limits)?;
        if settings.palettes.last().is_none_or(|(_, latest)| *latest != squares.palette.colours) {
            settings.palettes.push((number, squares.palette.colours.clone()));
        }
        (settings.width, settings.height) = (width, frame.len() / width);
        (settings.frames, settings.last) = (number + 1, squares.generation.to_string());
        Ok(())
    }

    /// Writes the page, unless it has no frame.
    pub fn finish(self) -> Result<()> {
        let Self { mut file, recording, mut settings, heading } = self;
        if settings.frames == 0 {
            return Ok(());
        }
        settings.dark.take_if(|_| settings.palettes.len() > 1);
        let settings = crate::support::text::json_line(&settings);
        writeln!(
            file,
            "{}",
            document(&heading, &settings, &BASE64_STANDARD.encode(recording.finish()?))
                .into_string()
        )?;
        file.commit()
    }
}

fn document(
    Heading { name, author, rule, rle }: &Heading,
    settings: &str,
    recording: &str,
) -> Markup {
    let button = |id: &str, label: &str, keys: &str, outline: &str| {
        html! {
            button #(id) type="button" aria-label=(label) title={ (label) " (" (keys) ")" } {
                svg viewBox="0 0 16 16" aria-hidden="true" { path d=(outline) {} }
            }
        }
    };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(name)) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("player.css"))) }
            }
            body {
                header {
                    h1 { (printable(name)) }
                    p {
                        @if let Some(author) = author { span #author { (printable(author)) } }
                        span #rule { (printable(rule)) }
                        @if let Some(rle) = rle {
                            a #rle download="pattern.rle" href={ "data:text/plain;base64," (BASE64_STANDARD.encode(rle)) } { "Save the RLE" }
                        }
                    }
                }
                canvas #cells role="img" aria-label="The cells. Drag or use Shift and the arrow keys to pan." {}
                noscript { "This page needs JavaScript to play." }
                p #status {
                    span { "Generation " b #generation {} }
                    span { "Population " b #population {} }
                }
                canvas #curve role="img" aria-label="The population in each frame" {}
                input #slider type="range" min="0" value="0" aria-label="Frame";
                nav aria-label="Controls" {
                    div {
                        (button("back", "Step back", "Left arrow", "M3 3h2v10H3zM13 3v10L6 8z"))
                        (button("play", "Play", "Space", ""))
                        (button("forward", "Step forward", "Right arrow", "M11 3h2v10h-2zM3 3v10l7-5z"))
                    }
                    select #speed aria-label="Speed" title="Speed (Up and Down arrows)" {}
                    div {
                        (button("out", "Zoom out", "-", "M3 7h10v2H3z"))
                        (button("fit", "Show everything", "0", "M2 2h5v2H4v3H2zM14 2v5h-2V4H9V2zM2 14V9h2v3h3v2zM14 14H9v-2h3V9h2z"))
                        (button("in", "Zoom in", "+", "M3 7h4V3h2v4h4v2H9v4H7V9H3z"))
                    }
                }
                div #recording hidden data-settings=(settings) { (PreEscaped(recording)) }
                script type="module" { (PreEscaped(include_str!("player.js"))) }
            }
        }
    }
}
