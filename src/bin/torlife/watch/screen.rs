//! Draws cells as characters in the terminal, for `torlife watch`.
//!
//! A "dot" is the terminal's pixel. A character holds 1x2 dots when it is a half block (`▀`, `▄`),
//! or 2x4 when it is braille. The [`Zoom`] says how dots correspond to cells.

use std::io::{self, Write};

use crossterm::style::{
    Attribute, Color, Print, SetAttribute, SetBackgroundColor, SetForegroundColor,
};
use crossterm::{cursor, queue};
use torlife::{Cell, Limits, Pattern, Rect, Result, Topology};

/// The reminder of the keys on the bottom line of the screen.
const KEY_HELP: &str =
    "space pause n step +/- speed arrows pan i/o zoom f fit t follow b dots q quit";

/// The bit that each dot adds to the blank braille character U+2800, indexed by row and then
/// column.
const BRAILLE_DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// A colour's red, green and blue.
type Rgb = [u8; 3];

/// The scale of the picture: a length of `dots` dots shows `cells` cells. At least one of the two
/// is 1.
#[derive(Clone, Copy)]
pub struct Zoom {
    pub dots: usize,
    pub cells: u64,
}

impl Zoom {
    /// Returns the next closer zoom that is a power of two, up to 8 dots for a cell.
    pub fn zoomed_in(self) -> Self {
        match self.cells {
            1 => Self { dots: (self.dots * 2).min(8), cells: 1 },
            cells => Self { dots: 1, cells: cells.next_power_of_two() / 2 },
        }
    }

    /// Returns the next wider zoom that is a power of two, up to 2^60 cells for a dot.
    pub fn zoomed_out(self) -> Self {
        match self.dots {
            1 => Self { dots: 1, cells: (self.cells + 1).next_power_of_two().min(1 << 60) },
            dots => Self { dots: dots / 2, cells: 1 },
        }
    }
}

/// The terminal as a window onto the cells: its size, position, zoom and colours.
pub struct Screen {
    /// Whether to draw with braille instead of half blocks.
    pub braille: bool,
    pub zoom: Zoom,
    /// The x and y of the cell in the middle of the screen.
    centre: (i128, i128),
    /// The columns and rows of characters that show cells, which excludes the two lines of text at
    /// the bottom.
    size: (usize, usize),
    /// The colour of each cell state.
    colours: Vec<Rgb>,
    /// False if `NO_COLOR` is set.
    is_coloured: bool,
}

/// Whether the environment asks for no colour, by setting `NO_COLOR`.
pub fn is_colour_off() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

impl Screen {
    /// Makes a screen that draws each state in one of these `colours`. Call [`Self::resize`] before
    /// drawing.
    pub fn new(colours: Vec<Rgb>, braille: bool) -> Self {
        let (zoom, is_coloured) = (Zoom { dots: 1, cells: 1 }, !is_colour_off());
        Self { braille, zoom, centre: (0, 0), size: (1, 1), colours, is_coloured }
    }

    /// Sets the terminal's size in characters. One that reports no size is taken to be 80x24.
    pub fn resize(&mut self, (columns, rows): (u16, u16)) {
        let (columns, rows) = if columns == 0 || rows == 0 { (80, 24) } else { (columns, rows) };
        self.size = (columns.into(), rows.saturating_sub(2).max(1).into());
    }

    /// Returns the width and height of one character in dots.
    fn dots_in_character(&self) -> (usize, usize) {
        if self.braille { (2, 4) } else { (1, 2) }
    }

    fn size_in_dots(&self) -> (usize, usize) {
        let (across, down) = self.dots_in_character();
        (self.size.0 * across, self.size.1 * down)
    }

    /// Centres `region`, and zooms out from 1:1 until it would fit even if it were `margin_percent`
    /// larger. Switches to braille if half blocks cannot show it at 1:1.
    pub fn fit(&mut self, region: Rect, margin_percent: u128) {
        let cells_per_dot = |(across, down): (usize, usize)| {
            let along = |cells: u128, dots: usize| {
                (cells * (100 + margin_percent) / 100).div_ceil(dots as u128)
            };
            along(region.width(), across).max(along(region.height(), down))
        };
        self.braille |= cells_per_dot(self.size_in_dots()) > 1;
        self.zoom = Zoom { dots: 1, cells: cells_per_dot(self.size_in_dots()).min(1 << 60) as u64 };
        self.centre = middle(region);
    }

    /// Moves the centre to within one cell of the middle of `region`. That slack keeps the picture
    /// from shaking as a spaceship's bounding box changes with its phase.
    ///
    /// A region that is too large for the screen is not followed: it may be a small pattern that
    /// lies across the edge of a torus.
    pub fn follow(&mut self, region: Rect) {
        let (x, y) = middle(region);
        if self.would_show(region, (x, y)) {
            let towards = |goal: i128, now: i128| now.clamp(goal - 1, goal + 1);
            self.centre = (towards(x, self.centre.0), towards(y, self.centre.1));
        }
    }

    /// Whether all of `region` is on the screen.
    pub fn shows(&self, region: Rect) -> bool {
        self.would_show(region, self.centre)
    }

    /// Whether all of `region` would be on the screen if it were centred on `centre`.
    fn would_show(&self, region: Rect, centre: (i128, i128)) -> bool {
        let along = |start: i64, length: u128, centre: i128, dots: usize| {
            let span = (dots / self.zoom.dots) as i128 * i128::from(self.zoom.cells);
            let first = i128::from(start) - (centre - span / 2);
            first >= 0 && first + length as i128 <= span
        };
        let (across, down) = self.size_in_dots();
        along(region.x(), region.width(), centre.0, across)
            && along(region.y(), region.height(), centre.1, down)
    }

    /// Returns a hint for the status line that gives the terminal size needed to show each cell of
    /// `grid` in braille. Returns `None` unless the zoom is 1:2, where a larger terminal may be
    /// enough.
    pub fn size_hint(&self, grid: Rect) -> Option<String> {
        let (columns, rows) =
            (grid.width().div_ceil(2).max(self.size.0 as u128), grid.height().div_ceil(4) + 2);
        (self.zoom.cells == 2).then(|| format!("(1:1 takes {columns}x{rows}, or key i)"))
    }

    /// Moves the view `right` and `down`, in eighths of the screen's width and height.
    pub fn pan(&mut self, right: i128, down: i128) {
        let eighth = |dots: usize| {
            (dots as i128 * i128::from(self.zoom.cells) / self.zoom.dots as i128 / 8).max(1)
        };
        let (width, height) = self.size_in_dots();
        self.centre =
            (self.centre.0 + right * eighth(width), self.centre.1 + down * eighth(height));
    }

    /// Returns a rectangle of the size of `grid` whose middle is that of the screen, or `None` if it
    /// would pass the range of coordinates. A side that `grid` leaves infinite stays so.
    pub fn centred_like(&self, grid: &Topology) -> Option<Rect> {
        let along = |centre: i128, side: Option<u64>| match side {
            Some(side) => Some((i64::try_from(centre - i128::from(side / 2)).ok()?, side)),
            None => Some((i64::MIN, u64::MAX)),
        };
        let (x, width) = along(self.centre.0, grid.width())?;
        let (y, height) = along(self.centre.1, grid.height())?;
        Rect::new(x, y, width, height).ok()
    }

    /// Draws the visible cells of `pattern`, with the `status` line and the keys below them.
    pub fn draw(&self, pattern: &Pattern, status: &str, limits: &Limits) -> Result<()> {
        let Zoom { dots, cells } = self.zoom;
        let (width, height) = self.size_in_dots();
        let (across, down) = (width.div_ceil(dots), height.div_ceil(dots));
        let start = |centre: i128, blocks: usize| {
            let start = centre - blocks as i128 * i128::from(cells) / 2;
            start.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        let corner = Cell::new(start(self.centre.0, across), start(self.centre.1, down));
        let size = (across as u32, down as u32);
        let blocks = pattern.mean_colours(&self.colours, corner, cells, size, limits)?;
        let dot = |x: usize, y: usize| blocks[y / dots * across + x / dots];

        let mut frame = Vec::new();
        let mut current_colours = None;
        let (columns, rows) = self.size;
        for row in 0..rows {
            queue!(frame, cursor::MoveTo(0, row as u16))?;
            for column in 0..columns {
                let (character, colours) = self.character(column, row, dot);
                let colours @ [foreground, background] = colours.map(nearest_of_256);
                if self.is_coloured && current_colours.replace(colours) != Some(colours) {
                    queue!(frame, SetBackgroundColor(background), SetForegroundColor(foreground))?;
                }
                queue!(frame, Print(character))?;
            }
        }
        for (row, text, attribute) in [
            (rows + 1, format!(" {KEY_HELP}"), Attribute::Dim),
            (rows, status.to_owned(), Attribute::Reverse),
        ] {
            queue!(
                frame,
                SetAttribute(Attribute::Reset),
                SetAttribute(attribute),
                cursor::MoveTo(0, row as u16)
            )?;
            queue!(
                frame,
                Print(format!("{text:columns$.columns$}")),
                SetAttribute(Attribute::Reset)
            )?;
        }
        let mut output = io::stdout().lock();
        output.write_all(&frame)?;
        Ok(output.flush()?)
    }

    /// Returns the character to draw at `column` and `row`, with its foreground and background.
    /// `dot` gives the colour of the dot at any x and y on the screen, or `None` if it has no cell.
    fn character(
        &self,
        column: usize,
        row: usize,
        dot: impl Fn(usize, usize) -> Option<Rgb>,
    ) -> (char, [Rgb; 2]) {
        let (across, down) = self.dots_in_character();
        let (dead, live) = (self.colours[0], self.colours[1]);
        let dot = |x: usize, y: usize| dot(column * across + x, row * down + y);
        if !self.braille {
            return match (dot(0, 0), dot(0, 1)) {
                (None, None) => (' ', [live, dead]),
                (None, Some(lower)) => ('▄', [lower, dead]),
                (Some(upper), None) => ('▀', [upper, dead]),
                (Some(upper), Some(lower)) if upper != lower && self.is_coloured => {
                    ('▀', [upper, lower])
                }
                (Some(upper), Some(_)) => ('█', [upper, dead]),
            };
        }
        let lit = (0..8).filter_map(|at| Some((at, dot(at % 2, at / 2)?)));
        let dots: u32 = lit.clone().map(|(at, _)| u32::from(BRAILLE_DOTS[at / 2][at % 2])).sum();
        // A braille character has only one colour. That of state 1 wins, and then the strongest, so
        // that live cells are seen among dying ones and marks.
        let rank = |&colour: &Rgb| (colour == live, brightness(colour).abs_diff(brightness(dead)));
        let colour = lit.map(|(_, colour)| colour).max_by_key(rank).unwrap_or(live);
        (char::from_u32(0x2800 + dots).filter(|_| dots != 0).unwrap_or(' '), [colour, dead])
    }
}

/// Returns a colour's perceived brightness, from 0 for black to 25,500 for white.
fn brightness([red, green, blue]: Rgb) -> u32 {
    30 * u32::from(red) + 59 * u32::from(green) + 11 * u32::from(blue)
}

/// Returns the x and y of the cell in the middle of `region`.
fn middle(region: Rect) -> (i128, i128) {
    let along = |start: i64, length: u128| i128::from(start) + (length / 2) as i128;
    (along(region.x(), region.width()), along(region.y(), region.height()))
}

/// Returns the colour nearest to an RGB `colour` in the 6x6x6 cube of the 256-colour palette, which
/// more terminals support than true colour.
fn nearest_of_256(colour: Rgb) -> Color {
    let [red, green, blue] =
        colour.map(|level| if level < 48 { 0 } else { (level.max(75) - 35) / 40 });
    Color::AnsiValue(16 + 36 * red + 6 * green + blue)
}
