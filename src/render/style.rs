//! The settings for how a picture looks, and the palette of colours that they give.
//!
//! A picture's pixels are indices into the palette. After four fixed colours come the *shades*,
//! which show how many live cells a pixel covers when the picture is zoomed out. Then come the
//! colours of the states from 2 on. A rule with too many states for that lends the last of them the
//! places of the shades.

use super::colors::Colors;
use super::viewport::Zoom;
use crate::format::Format;
use crate::model::geometry::Rect;
use crate::model::pattern::Pattern;
use crate::model::rule::default_colours;

/// The palette index of a dead cell.
pub(super) const DEAD: u8 = 0;
/// The palette index of a live cell.
pub(super) const LIVE: u8 = 1;
/// The palette index of the grid lines.
pub(super) const GRID: u8 = 2;
/// The palette index of a dead cell that was alive earlier in the run.
pub(super) const TRAIL: u8 = 3;
/// The palette index of the faintest shade, for a zoomed-out pixel with few live cells.
pub(super) const FIRST_SHADE: u8 = 4;
/// The number of shades, which run from the faintest to the colour of a live cell.
pub(super) const SHADES: u8 = 11;
/// The palette index of state 2.
const FIRST_STATE: u8 = FIRST_SHADE + SHADES;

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
    /// A fixed rectangle of cells.
    Rect(Rect),
}

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// The camera turns this off in its own copy, unless the rule is hexagonal.
    pub(super) hexagons: bool,
    pub(crate) grid_lines: bool,
    pub(crate) trail: bool,
    pub(crate) caption: bool,
    /// The [colours](Self::colors_of) of the pattern's states. The camera sets them in its own copy.
    pub(super) state_colours: Vec<[u8; 3]>,
}

impl Style {
    /// Creates the default style: the automatic view in the rule's own colours or else the light
    /// theme, with up to 800 pixels along the picture's longer side.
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

    /// Whether a picture at `zoom` has grid lines.
    pub(super) fn has_lines_at(&self, zoom: Zoom) -> bool {
        self.grid_lines && zoom.pixels() >= LEAST_SCALE_FOR_LINES
    }

    /// The style with which a camera draws for `format`. A viewer scales an SVG to its size, so its
    /// cells need not fit in so many pixels.
    pub(crate) fn for_format(&self, format: Format) -> Self {
        Self { pixels: self.pixels.filter(|_| format != Format::Svg), ..self.clone() }
    }

    /// The red, green and blue in which this style draws each state that `pattern` may have, from
    /// state 0 on.
    pub fn colors_of(&self, pattern: &Pattern) -> Vec<[u8; 3]> {
        let (states, own) = match pattern.rule() {
            Ok(rule) => (rule.states(), rule.colors()),
            Err(_) => {
                let states =
                    pattern.cells.highest_state().map_or(256, |state| u16::from(state) + 1);
                (states, (states > 2).then(|| default_colours(states)))
            }
        };
        let of_theme = |state| self.theme.unwrap_or_default().of_state(state as u8, states);
        let (own, Colors(given)) = (own.filter(|_| self.theme.is_none()), &self.colors);
        let fades = own.is_none() && !given.is_empty();
        let mut colours = own.unwrap_or_else(|| (0..states).map(of_theme).collect());
        colours.iter_mut().zip(given).for_each(|(colour, given)| *colour = *given);
        if let Some(([dead, .., last], rest)) = colours.split_at_mut_checked(given.len().max(2))
            && fades
        {
            let steps = rest.len() as i32 + 2;
            rest.iter_mut()
                .zip(1..)
                .for_each(|(colour, step)| *colour = mix(*last, *dead, step, steps));
        }
        colours
    }

    /// The red, green and blue for each palette index. Pass `with_shades` if the picture may be
    /// zoomed out. The palette ends after the last colour that can occur, because a short palette
    /// makes a file smaller and faster to encode.
    pub(crate) fn palette(&self, with_shades: bool) -> Vec<[u8; 3]> {
        let of_theme = self.theme.unwrap_or_default().colours();
        let (dead, live, higher) = match &self.state_colours[..] {
            [dead, live, higher @ ..] => (*dead, *live, higher),
            _ => (of_theme[0], of_theme[1], &[][..]),
        };
        let [grid, trail, faintest] = match of_theme {
            [_, _, others @ ..] if of_theme[..2] == [dead, live] => others,
            _ => [mix(dead, [128; 3], 1, 4), mix(dead, live, 1, 4), mix(dead, live, 1, 2)],
        };
        // A state is read back by its colour, so one that repeats another is changed a little.
        let mut taken = vec![dead, grid, trail];
        for wanted in [live].iter().chain(higher) {
            let changed =
                |change: u16| [0, 1, 2].map(|at| wanted[at] ^ (change >> (3 * at) & 7) as u8);
            taken.extend((0..512).map(changed).find(|colour| !taken.contains(colour)));
        }
        let (live, higher) = (taken[3], &taken[4..]);
        let mut palette = vec![dead, live];
        if self.grid_lines || self.trail || with_shades || !higher.is_empty() {
            palette.extend([grid, trail]);
        }
        if with_shades || !higher.is_empty() {
            let last = i32::from(SHADES) - 1;
            palette.extend((0..=last).map(|step| mix(faintest, live, step, last)));
        }
        for (&colour, state) in higher.iter().zip(2..=u8::MAX) {
            match usize::from(index_of_state(state)) {
                index if index == palette.len() => palette.push(colour),
                index if !with_shades => palette[index] = colour,
                _ => {}
            }
        }
        palette
    }
}

/// The palette index of a cell in `state`.
pub(super) fn index_of_state(state: u8) -> u8 {
    match state {
        0 | 1 => state,
        _ => (state - 2).checked_add(FIRST_STATE).unwrap_or(u8::MAX - state + 2),
    }
}

/// The colour that is `step / steps` of the way from `from` to `to`.
fn mix(from: [u8; 3], to: [u8; 3], step: i32, steps: i32) -> [u8; 3] {
    [0, 1, 2]
        .map(|at| ((i32::from(from[at]) * (steps - step) + i32::from(to[at]) * step) / steps) as u8)
}
