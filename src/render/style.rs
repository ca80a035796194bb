//! The settings for how a picture looks, and the colours that they give to each state.

use super::colors::Colors;
use super::palette::{ColourScheme, Rgb, mix};
use super::viewport::Zoom;
use crate::format::Format;
use crate::model::cells::Alive;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::model::rule::default_colours;

/// The longest side, in pixels, to which a saved picture grows so that each cell has a pixel.
const LARGEST_SAVED_SIDE: usize = 4096;
/// The longest side, in pixels, to which a frame or a GIF grows so that each cell has a pixel.
const LARGEST_FRAME_SIDE: usize = 2048;

/// Cells smaller than this many pixels would be lost among the grid lines.
const LEAST_SCALE_FOR_LINES: usize = 3;

/// Which cells a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// The whole grid if it is finite, or else the box that holds the pattern throughout the run.
    #[default]
    Auto,
    /// The box that holds the pattern throughout the run, leaving out any spaceships that are
    /// flying away from the rest.
    Action,
    /// The pattern's bounding box in each frame, so the zoom changes as the pattern grows.
    Fit,
    /// A window of fixed size that moves with the pattern, and is large enough for it in every
    /// frame. What a puffer or a rake leaves behind passes out of view.
    Follow,
    /// A fixed rectangle of cells, which [wraps](Pattern#windows) round a torus.
    Rect(Rect),
}

/// The colours of a picture.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Theme {
    /// Deep blue on off-white.
    #[default]
    Light,
    /// Pale green on near-black.
    Dark,
    /// Pure black on pure white.
    Mono,
}

impl Theme {
    /// The red, green and blue of a cell in `state`, under a rule with `states` states in all.
    /// State 0 is dead and state 1 is alive. Higher states are dying, and fade towards the dead
    /// colour.
    pub fn of_state(self, state: u8, states: u16) -> [u8; 3] {
        let [dead, live, .., faintest] = self.colours();
        match state {
            0 => dead,
            1 => live,
            // The last dying state fades only five sixths of the way, so that it is still visible.
            _ => {
                mix(faintest, dead, 5 * (i32::from(state) - 2), 6 * (i32::from(states) - 3).max(1))
            }
        }
    }

    /// The colours of a dead cell, a live cell, a grid line, the trail and the faintest shade, in
    /// that order. The faintest shade must be strong enough to show a lone glider when zoomed out.
    fn colours(self) -> [[u8; 3]; 5] {
        match self {
            Self::Light => {
                [[250, 249, 245], [22, 42, 84], [222, 221, 215], [250, 216, 170], [92, 142, 205]]
            }
            Self::Dark => {
                [[14, 17, 23], [190, 255, 214], [38, 43, 53], [34, 58, 92], [44, 150, 128]]
            }
            Self::Mono => [[255; 3], [0; 3], [208; 3], [224; 3], [124; 3]],
        }
    }
}

/// How a picture looks.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub(crate) view: View,
    /// The side of a cell in pixels, or `None` to choose it from the size of the view.
    pub(crate) scale: Option<usize>,
    /// The number of empty cells on each side of the pattern, or `None` for the view's default.
    pub(crate) margin: Option<u32>,
    /// The theme, or `None` for the rule's own colours if it has any, and otherwise the default.
    theme: Option<Theme>,
    /// The colours of the first states, in place of the theme's or the rule's.
    colors: Colors,
    /// The picture's width and height, or `None` to make it just large enough for the view.
    pub(super) pixels: Option<(usize, usize)>,
    /// Whether to draw cells as hexagons. The camera turns this off in its own copy of the style,
    /// unless the rule is hexagonal.
    pub(super) hexagons: bool,
    pub(crate) grid_lines: bool,
    pub(crate) trail: bool,
    pub(crate) caption: bool,
    /// Whether the picture is a saved pattern, and not a frame.
    is_saved: bool,
}

impl Style {
    /// Creates the default style: the automatic view in the rule's own colours or else the light
    /// theme.
    ///
    /// A small pattern is enlarged to about 800 pixels along the longer side. A larger one gets a
    /// pixel for each cell, up to 4096 a side, or 2048 for frames and GIFs, and is then zoomed out.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which cells are shown.
    #[must_use]
    pub fn view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Sets the side of each cell in pixels. With 0, the default, the scale is chosen to suit the
    /// size of the view.
    #[must_use]
    pub fn scale(self, pixels: u32) -> Self {
        Self { scale: (pixels > 0).then_some(pixels as usize), ..self }
    }

    /// Sets the number of empty cells to show on each side of the pattern. No margin is added to a
    /// [`View::Rect`], or to a finite grid that [`View::Auto`] shows whole.
    #[must_use]
    pub fn margin(self, cells: u32) -> Self {
        Self { margin: Some(cells), ..self }
    }

    /// Sets the colours, in place of any that the rule has.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme: Some(theme), ..self }
    }

    /// Sets the colours of state 0, state 1 and so on. Any later states keep the rule's own colours
    /// if it has some, and otherwise fade towards the colour of state 0.
    #[must_use]
    pub fn colors(self, colors: Colors) -> Self {
        Self { colors, ..self }
    }

    /// Sets the picture's size, caption included. The view is centred in it, with cells as large as
    /// fit, or of the [scale](Self::scale) if that is smaller.
    #[must_use]
    pub fn pixels(self, width: u32, height: u32) -> Self {
        Self { pixels: Some((width as usize, height as usize)), ..self }
    }

    /// Sets whether the cells of a [hexagonal](crate::Rule::is_hexagonal) rule are drawn as hexagons.
    /// The view is then a parallelogram.
    #[must_use]
    pub fn hexagons(self, hexagons: bool) -> Self {
        Self { hexagons, ..self }
    }

    /// Sets whether to draw lines between cells. They appear only if cells are at least 3 pixels
    /// wide.
    #[must_use]
    pub fn grid_lines(self, grid_lines: bool) -> Self {
        Self { grid_lines, ..self }
    }

    /// Sets whether a run's pictures tint the cells that were alive earlier in the run.
    #[must_use]
    pub fn trail(self, trail: bool) -> Self {
        Self { trail, ..self }
    }

    /// Sets whether to write the generation number in a band below the cells.
    #[must_use]
    pub fn caption(self, caption: bool) -> Self {
        Self { caption, ..self }
    }

    /// The view, if it was stated as a rectangle.
    pub(crate) fn stated_view(&self) -> Option<Rect> {
        if let View::Rect(rect) = self.view { Some(rect) } else { None }
    }

    /// This style in the dark theme, unless it or the rule of `pattern` chooses the colours.
    pub(super) fn darkened(&self, pattern: &Pattern) -> Option<Self> {
        let is_default = self.theme.is_none()
            && self.colors.0.is_empty()
            && pattern.rule().is_ok_and(|rule| rule.colors().is_none());
        is_default.then(|| self.clone().theme(Theme::Dark))
    }

    /// Whether a picture at `zoom` has grid lines.
    pub(super) fn has_lines_at(&self, zoom: Zoom) -> bool {
        self.grid_lines && zoom.pixels() >= LEAST_SCALE_FOR_LINES
    }

    /// The longest side, in pixels, to which a picture grows so that each cell has a pixel.
    pub(super) fn largest_default_side(&self) -> usize {
        if self.is_saved { LARGEST_SAVED_SIDE } else { LARGEST_FRAME_SIDE }
    }

    /// The style with which a camera draws a pattern that is saved in `format`. A viewer scales an
    /// SVG to its size, so its cells need not fit in the pixels that were asked for.
    pub(crate) fn for_format(&self, format: Format) -> Self {
        let pixels = self.pixels.filter(|_| format != Format::Svg);
        Self { pixels, is_saved: true, ..self.clone() }
    }

    /// The red, green and blue in which this style draws each state that `pattern` may have, from
    /// state 0 on.
    pub fn colors_of(&self, pattern: &Pattern) -> Vec<[u8; 3]> {
        let (states, own, has_marks) = match pattern.rule() {
            Ok(rule) => (rule.states(), rule.colors(), rule.alive() == Alive::Odd),
            Err(_) => {
                let states =
                    pattern.cells.highest_state().map_or(256, |state| u16::from(state) + 1);
                (states, (states > 2).then(|| default_colours(states)), false)
            }
        };
        let (theme, Colors(given)) = (self.theme.unwrap_or_default(), &self.colors);
        let own = own.filter(|_| self.theme.is_none());
        let mut colours: Vec<Rgb> = Vec::new();
        for state in 0..usize::from(states) {
            colours.push(match (given.get(state), &own) {
                (Some(&given), _) => given,
                (None, Some(own)) => own[state],
                _ if state >= 2 && has_marks => of_mark(state, states, colours[0], colours[1]),
                _ if state >= 2 && !given.is_empty() => {
                    let last = given.len().max(2) - 1;
                    let (step, steps) = (state - last, usize::from(states) + 1 - last);
                    mix(colours[last], colours[0], step as i32, steps as i32)
                }
                _ => theme.of_state(state as u8, states),
            });
        }
        colours
    }

    /// The colours in which this style draws `pattern`, with its grid lines, trail and shades.
    pub(super) fn scheme_for(&self, pattern: &Pattern) -> ColourScheme {
        let states = self.colors_of(pattern);
        let (dead, live) = (states[0], states[1]);
        let others = match self.theme.unwrap_or_default().colours() {
            [own_dead, own_live, others @ ..] if (own_dead, own_live) == (dead, live) => others,
            _ => [mix(dead, [128; 3], 1, 4), mix(dead, live, 1, 4), mix(dead, live, 1, 2)],
        };
        ColourScheme::new(&states, others)
    }
}

/// The colour of a `state` above 1 under History or Super, with this number of `states`, given those
/// of states 0 and 1.
///
/// Odd states are alive, and fade at most a third of the way to `dead`. Even ones are dead, and fade
/// at least half way. The faintest is state 2, which only records where a cell has been.
fn of_mark(state: usize, states: u16, dead: Rgb, live: Rgb) -> Rgb {
    let (rank, ranks) = (state as i32 / 2, (i32::from(states) - 1) / 2);
    match state % 2 {
        1 => mix(live, dead, rank, 3 * ranks),
        _ => mix(live, dead, 5 * (ranks - 1) - 2 * (rank - 1), 6 * (ranks - 1)),
    }
}
