//! How a picture looks.

use crate::model::geometry::Rect;

pub(super) const DEAD: u8 = 0;
pub(super) const LIVE: u8 = 1;
pub(super) const GRID: u8 = 2;
pub(super) const TRAIL: u8 = 3;
pub(super) const FIRST_SHADE: u8 = 4;
pub(super) const SHADES: u8 = 11;
const FIRST_FADE: u8 = FIRST_SHADE + SHADES;

/// More dying states than this share their colours.
const MOST_FADES: u16 = 32;

/// Which cells a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// The whole of a finite grid, or else the box that holds the whole run.
    #[default]
    Auto,
    /// The box that holds the whole run, but for the spaceships that are flying away from it.
    Action,
    /// Each frame's own box.
    Fit,
    /// A window that moves with the pattern.
    Follow,
    /// These cells.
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
    /// The red, green and blue of a cell that is dead (0), alive (1), or fading through the rest of
    /// so many states.
    pub fn of_state(self, state: u8, states: u16) -> [u8; 3] {
        let [dead, live, .., faintest] = self.colours();
        match state {
            0 => dead,
            1 => live,
            // The last is still a sixth of the way from dead.
            _ => {
                mix(faintest, dead, 5 * (i32::from(state) - 2), 6 * (i32::from(states) - 3).max(1))
            }
        }
    }

    /// Dead, live, grid line and trail, then the faintest shade, which must still show a glider.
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
    pub(crate) scale: Option<usize>,
    pub(crate) margin: Option<u32>,
    theme: Theme,
    pub(crate) grid_lines: bool,
    pub(crate) trail: bool,
    pub(crate) caption: bool,
    /// Those of the rule, once it is known.
    pub(super) dying_states: u16,
}

impl Style {
    /// The automatic view in the light theme, about 800 pixels along its longer side.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets which cells are shown.
    #[must_use]
    pub fn view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Sets the pixels along a cell's side. 0 leaves that to the size of the view.
    #[must_use]
    pub fn scale(self, pixels: u32) -> Self {
        Self { scale: (pixels > 0).then_some(pixels as usize), ..self }
    }

    /// Sets the empty cells round what is shown. A finite grid or a stated view has none.
    #[must_use]
    pub fn margin(self, cells: u32) -> Self {
        Self { margin: Some(cells), ..self }
    }

    /// Sets the colours.
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Draws lines between cells that are at least 3 pixels wide.
    #[must_use]
    pub fn grid_lines(self, grid_lines: bool) -> Self {
        Self { grid_lines, ..self }
    }

    /// Tints, in the pictures of a run, the cells that have been alive.
    #[must_use]
    pub fn trail(self, trail: bool) -> Self {
        Self { trail, ..self }
    }

    /// Writes the generation in a band below the cells.
    #[must_use]
    pub fn caption(self, caption: bool) -> Self {
        Self { caption, ..self }
    }

    /// No more colours than can occur, since fewer are smaller and faster to encode.
    pub(crate) fn palette(&self, with_shades: bool) -> Vec<[u8; 3]> {
        let [dead, live, grid, trail, faintest] = self.theme.colours();
        let mut palette = vec![dead, live];
        let fades = self.dying_states.min(MOST_FADES);
        if self.grid_lines || self.trail || with_shades || fades > 0 {
            palette.extend([grid, trail]);
        }
        if with_shades || fades > 0 {
            let last = i32::from(SHADES) - 1;
            palette.extend((0..=last).map(|step| mix(faintest, live, step, last)));
        }
        palette.extend((0..fades).map(|fade| self.theme.of_state(2 + fade as u8, 2 + fades)));
        palette
    }

    /// The index of the colour of a dying cell, whose age is its state less one.
    pub(super) fn fade(&self, age: u8) -> u8 {
        let fades = self.dying_states.min(MOST_FADES);
        FIRST_FADE + (u16::from(age - 1) * fades / self.dying_states.max(1)) as u8
    }
}

/// The colour that is so many of `steps` on the way from one to another.
fn mix(from: [u8; 3], to: [u8; 3], step: i32, steps: i32) -> [u8; 3] {
    [0, 1, 2]
        .map(|at| ((i32::from(from[at]) * (steps - step) + i32::from(to[at]) * step) / steps) as u8)
}
