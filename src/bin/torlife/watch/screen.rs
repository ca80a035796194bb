//! Cells as characters: half blocks of 1x2 dots, or braille of 2x4.

use std::io::{self, Write};

use crossterm::style::{
    Attribute, Color, Print, SetAttribute, SetBackgroundColor, SetForegroundColor,
};
use crossterm::{cursor, queue};
use torlife::render::Theme;
use torlife::{Cell, Limits, Pattern, Rect, Result};

const KEYS: &str = "space pause n step +/- speed arrows pan i/o zoom f fit t follow b dots q quit";

/// The bit of a braille character for each dot, row by row.
const BRAILLE_DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// So many dots along a side stand for so many cells. One of the two is 1.
#[derive(Clone, Copy)]
pub struct Zoom {
    pub dots: usize,
    pub cells: u64,
}

impl Zoom {
    pub fn closer(self) -> Self {
        match self.cells {
            1 => Self { dots: (self.dots * 2).min(8), cells: 1 },
            cells => Self { dots: 1, cells: cells.next_power_of_two() / 2 },
        }
    }

    pub fn further(self) -> Self {
        match self.dots {
            1 => Self { dots: 1, cells: (self.cells + 1).next_power_of_two().min(1 << 60) },
            dots => Self { dots: dots / 2, cells: 1 },
        }
    }
}

pub struct Screen {
    pub braille: bool,
    pub zoom: Zoom,
    centre: (i128, i128),
    /// In characters, without the two lines of text.
    size: (usize, usize),
    /// That of each state, unless colour is off.
    colours: Option<Vec<Color>>,
}

impl Screen {
    pub fn new(theme: Theme, states: u16, braille: bool) -> Self {
        let is_off = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let colour = |state: u16| nearest_of_256(theme.of_state(state as u8, states));
        let colours = (!is_off).then(|| (0..states).map(colour).collect());
        Self { braille, zoom: Zoom { dots: 1, cells: 1 }, centre: (0, 0), size: (1, 1), colours }
    }

    pub fn resize(&mut self, (columns, rows): (u16, u16)) {
        let (columns, rows) = if columns == 0 || rows == 0 { (80, 24) } else { (columns, rows) };
        self.size = (columns.into(), rows.saturating_sub(2).max(1).into());
    }

    fn dots_in_character(&self) -> (usize, usize) {
        if self.braille { (2, 4) } else { (1, 2) }
    }

    fn dots(&self) -> (usize, usize) {
        let (across, down) = self.dots_in_character();
        (self.size.0 * across, self.size.1 * down)
    }

    /// Shows `subject` as large as it can, with `room` for it to grow by so many percent.
    pub fn fit(&mut self, subject: Rect, room: u128) {
        let cells_a_dot = |(across, down): (usize, usize)| {
            let along =
                |cells: u128, dots: usize| (cells * (100 + room) / 100).div_ceil(dots as u128);
            along(subject.width(), across).max(along(subject.height(), down))
        };
        self.braille |= cells_a_dot(self.dots()) > 1;
        self.zoom = Zoom { dots: 1, cells: cells_a_dot(self.dots()).min(1 << 60) as u64 };
        self.centre = middle(subject);
    }

    /// Brings `subject` to the middle, but for the wobble of a ship's phases. One that is too large
    /// for the screen may be lying across a seam, and is left.
    pub fn follow(&mut self, subject: Rect) {
        let (x, y) = middle(subject);
        if self.holds(subject, (x, y)) {
            let towards = |goal: i128, now: i128| now.clamp(goal - 1, goal + 1);
            self.centre = (towards(x, self.centre.0), towards(y, self.centre.1));
        }
    }

    pub fn shows(&self, subject: Rect) -> bool {
        self.holds(subject, self.centre)
    }

    /// Whether `subject` would be on a screen with this `centre`.
    fn holds(&self, subject: Rect, centre: (i128, i128)) -> bool {
        let along = |start: i64, length: u128, centre: i128, dots: usize| {
            let span = (dots / self.zoom.dots) as i128 * i128::from(self.zoom.cells);
            let first = i128::from(start) - (centre - span / 2);
            first >= 0 && first + length as i128 <= span
        };
        let (across, down) = self.dots();
        along(subject.x(), subject.width(), centre.0, across)
            && along(subject.y(), subject.height(), centre.1, down)
    }

    /// How to see each cell of a grid that is only a little too large for that.
    pub fn advice(&self, grid: Rect) -> Option<String> {
        let (columns, rows) =
            (grid.width().div_ceil(2).max(self.size.0 as u128), grid.height().div_ceil(4) + 2);
        (self.zoom.cells == 2).then(|| format!("(1:1 takes {columns}x{rows}, or key i)"))
    }

    /// Moves by eighths of the screen.
    pub fn pan(&mut self, right: i128, down: i128) {
        let eighth = |dots: usize| {
            (dots as i128 * i128::from(self.zoom.cells) / self.zoom.dots as i128 / 8).max(1)
        };
        let (width, height) = self.dots();
        self.centre =
            (self.centre.0 + right * eighth(width), self.centre.1 + down * eighth(height));
    }

    pub fn draw(&self, pattern: &Pattern, status: &str, limits: &Limits) -> Result<()> {
        let Zoom { dots, cells } = self.zoom;
        let (width, height) = self.dots();
        let (across, down) = (width.div_ceil(dots), height.div_ceil(dots));
        let start = |centre: i128, blocks: usize| {
            let start = centre - blocks as i128 * i128::from(cells) / 2;
            start.clamp(i64::MIN.into(), i64::MAX.into()) as i64
        };
        let corner = Cell::new(start(self.centre.0, across), start(self.centre.1, down));
        let blocks = pattern.coarse_grained(corner, cells, (across as u32, down as u32), limits)?;
        let state = |x: usize, y: usize| match blocks[y / dots * across + x / dots] {
            0 => 0,
            _ if cells > 1 => 1,
            _ => {
                pattern.state(Cell::new(corner.x + (x / dots) as i64, corner.y + (y / dots) as i64))
            }
        };

        let mut frame = Vec::new();
        let mut painted = None;
        let (columns, rows) = self.size;
        for row in 0..rows {
            queue!(frame, cursor::MoveTo(0, row as u16))?;
            for column in 0..columns {
                let (character, states @ [ink, paper]) = self.character(column, row, state);
                if let Some(colours) = &self.colours
                    && painted.replace(states) != Some(states)
                {
                    let [ink, paper] = [ink, paper].map(|state| colours[usize::from(state)]);
                    queue!(frame, SetBackgroundColor(paper), SetForegroundColor(ink))?;
                }
                queue!(frame, Print(character))?;
            }
        }
        for (row, text, attribute) in [
            (rows + 1, format!(" {KEYS}"), Attribute::Dim),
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

    /// A character, and the states whose colours it and its background have.
    fn character(
        &self,
        column: usize,
        row: usize,
        state: impl Fn(usize, usize) -> u8,
    ) -> (char, [u8; 2]) {
        let (across, down) = self.dots_in_character();
        let state = |x: usize, y: usize| state(column * across + x, row * down + y);
        if !self.braille {
            return match (state(0, 0), state(0, 1)) {
                (0, 0) => (' ', [1, 0]),
                (0, lower) => ('▄', [lower, 0]),
                (upper, 0) => ('▀', [upper, 0]),
                (upper, lower) if upper == lower || self.colours.is_none() => ('█', [upper, 0]),
                (upper, lower) => ('▀', [upper, lower]),
            };
        }
        let lit = (0..8).map(|at| (at, state(at % 2, at / 2))).filter(|&(_, state)| state > 0);
        let dots: u32 = lit.clone().map(|(at, _)| u32::from(BRAILLE_DOTS[at / 2][at % 2])).sum();
        let liveliest = lit.map(|(_, state)| state).min().unwrap_or(1);
        (char::from_u32(0x2800 + dots).filter(|_| dots != 0).unwrap_or(' '), [liveliest, 0])
    }
}

fn middle(subject: Rect) -> (i128, i128) {
    let along = |start: i64, length: u128| i128::from(start) + (length / 2) as i128;
    (along(subject.x(), subject.width()), along(subject.y(), subject.height()))
}

/// A colour of the 6x6x6 cube, which more terminals have than true colour.
fn nearest_of_256(colour: [u8; 3]) -> Color {
    let [red, green, blue] =
        colour.map(|level| if level < 48 { 0 } else { (level.max(75) - 35) / 40 });
    Color::AnsiValue(16 + 36 * red + 6 * green + blue)
}
