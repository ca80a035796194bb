//! Drawing a [`Map`], with a *key* below it that says which numbers each colour stands for.
//!
//! A map of periods has a colour for each period. In the others, a colour stands for the numbers from one
//! power of two up to the next, since a blinker's are hundreds of times those of a passing glider.

use std::io::Write;

use maud::{PreEscaped, html};

use super::camera::Camera;
use super::caption::{self, GLYPH_SIZE};
use super::colors::css_colour;
use super::palette::{DEAD, LIVE, Rgb, mix};
use super::picture::Picture;
use super::style::{Style, View};
use super::{png, svg};
use crate::analysis::{Map, MapKind};
use crate::format::Format;
use crate::model::pattern::Pattern;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// Colours from pale to deep, between which those of a map are evenly spaced.
const RAMP: [Rgb; 6] =
    [[246, 218, 124], [248, 176, 72], [228, 96, 66], [170, 48, 110], [88, 36, 130], [26, 26, 76]];

/// The most colours in a key. The palette has room for no more.
const MOST_COLOURS: usize = 200;

/// The side of a dot of the key's font, and the distance between its rows, in pixels.
const DOT: usize = 2;
const ROW: usize = 26;

/// The side of a sample of a colour, the margin round the key, and its least width, in pixels.
const SAMPLE: usize = GLYPH_SIZE * DOT;
const MARGIN: usize = 10;
const LEAST_WIDTH: usize = 400;

/// One text of the key, with the place of its top-left corner in pixels. A sample of any colour comes first.
struct Entry {
    text: String,
    colour: Option<u8>,
    x: usize,
    y: usize,
}

/// Writes `map` as a PNG or an SVG.
pub(crate) fn write(
    map: &Map,
    (format, style): (Format, &Style),
    limits: &Limits,
    mut output: impl Write,
) -> Result<()> {
    let layers = Vec::from_iter(map.layers.iter().filter(|(_, cells)| cells.population() > 0));
    if layers.len() > MOST_COLOURS {
        return Err(Error::too_large(format!(
            "a map with over {MOST_COLOURS} periods can be saved only as .npy"
        )));
    }
    let view = if let View::Rect(_) = style.view { style.view } else { View::Auto };
    let style = style.clone().view(view);
    let mut camera = Camera::new(&style.for_format(format), &map.blank, map.window(), limits)?;
    camera.take_colours_of(&Pattern::default());
    let mut squares = camera.draw(&map.blank, None, limits)?;
    let is_dark = squares.palette.colours[usize::from(DEAD)][1] < 128;
    let title = match map.kind {
        MapKind::Alive => "Generations alive",
        MapKind::Changes => "Changes of state",
        MapKind::Period => "Period",
    };
    let mut labels = vec![(title.to_owned(), None)];
    // Heavier layers are painted later, so a cell gets the colour of its highest binary digit.
    for (at, (weight, cells)) in layers.iter().enumerate() {
        let is_range = map.kind != MapKind::Period && *weight > 1;
        let text = if is_range {
            format!("{weight}-{}", weight + (weight - 1))
        } else {
            weight.to_string()
        };
        labels.push((text, Some(squares.palette.colours.len() as u8)));
        squares.paint(
            &camera.in_view(cells, limits)?,
            colour(at, layers.len(), is_dark),
            limits,
        )?;
    }
    let (picture_width, top) =
        if format == Format::Svg { style.pixels } else { None }.unwrap_or(camera.size());
    let (entries, width, height) = lay_out(labels, picture_width, top);
    let left = (width - picture_width) / 2;
    if format == Format::Svg {
        let mut cells = Vec::new();
        svg::write(&squares, camera.style(), None, limits, &mut cells)?;
        let fill = |index: u8| css_colour(squares.palette.colours[usize::from(index)]);
        let document = html! {
            svg width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } xmlns="http://www.w3.org/2000/svg" {
                rect width=(width) height=(height) fill=(fill(DEAD)) {}
                g transform={ "translate(" (left) ")" } { (PreEscaped(String::from_utf8_lossy(&cells))) }
                @for entry in &entries {
                    @if let Some(colour) = entry.colour {
                        rect x=(entry.x) y=(entry.y) width=(SAMPLE) height=(SAMPLE) fill=(fill(colour)) {}
                    }
                    text x=(entry.text_x()) y=(entry.y + SAMPLE - DOT) fill=(fill(LIVE)) font-family="sans-serif" font-size=(SAMPLE + DOT) { (entry.text) }
                }
            }
        };
        return Ok(writeln!(output, "{}", document.into_string())?);
    }
    let picture = Picture::new(squares, camera.style(), limits)?;
    limits.check_copies("the picture", (width * height) as u128, 2)?;
    let mut pixels = vec![DEAD; width * height];
    for (row, own) in pixels.chunks_mut(width).zip(picture.pixels.chunks(picture.width)) {
        row[left..][..own.len()].copy_from_slice(own);
    }
    for entry in &entries {
        for row in pixels[entry.y * width..].chunks_mut(width).take(SAMPLE) {
            row[entry.x..][..SAMPLE].fill(entry.colour.unwrap_or(DEAD));
        }
        caption::draw_text(
            &entry.text,
            DOT,
            &mut pixels[entry.y * width + entry.text_x()..],
            width,
        );
    }
    png::encode(&Picture { width, height, pixels, ..picture }, None, limits, output)
}

/// The colour of the layer numbered `at` of so many `layers`. The first is the nearest to the background.
fn colour(at: usize, layers: usize, is_dark: bool) -> Rgb {
    let steps = layers.max(2) - 1;
    let at = if layers == 1 { steps } else { at };
    // The deepest colour would be lost on a dark background.
    let place = if is_dark { (steps - at) * (RAMP.len() - 2) } else { at * (RAMP.len() - 1) };
    let below = (place / steps).min(RAMP.len() - 2);
    mix(RAMP[below], RAMP[below + 1], (place - below * steps) as i32, steps as i32)
}

/// Places the first of the `labels` on a row of its own, and the rest in columns below it, under a picture of
/// this size. Returns them, with the width and the height of the whole.
fn lay_out(
    labels: Vec<(String, Option<u8>)>,
    width: usize,
    height: usize,
) -> (Vec<Entry>, usize, usize) {
    let longest = labels[1..].iter().map(|(text, _)| text.len()).max().unwrap_or(0);
    let column = (longest + 3) * SAMPLE;
    let width = width.max(LEAST_WIDTH).max(column + 2 * MARGIN);
    let columns = (width - 2 * MARGIN) / column;
    let place = |(at, (text, colour)): (usize, _)| {
        let slot = if at == 0 { 0 } else { columns + at - 1 };
        Entry {
            text,
            colour,
            x: MARGIN + slot % columns * column,
            y: height + MARGIN + slot / columns * ROW,
        }
    };
    let entries = Vec::from_iter(labels.into_iter().enumerate().map(place));
    let bottom = entries.last().map_or(height, |last| last.y + SAMPLE + MARGIN);
    (entries, width, bottom)
}

impl Entry {
    fn text_x(&self) -> usize {
        self.x + self.colour.map_or(0, |_| SAMPLE + SAMPLE / 2)
    }
}
