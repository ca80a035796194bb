//! `torlife watch`: plays a pattern in the terminal. This module has the event loop, the keys and
//! the choice of what to keep in view; [`screen`] does the drawing.

mod events;
mod screen;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind};
use torlife::render::{Colors, Style, Theme, View};
use torlife::{Input, Limits, Pattern, Rect, Result, Simulation};

use crate::chance::ChanceOptions;
use crate::idle::Need;
use crate::options::{COLORS_HELP, EngineOptions, INPUT_HELP};
use crate::world::WorldOptions;
use crate::{Context, usage, values};
use events::Events;
use screen::Screen;
use terminal::Terminal;

/// Once there are this many frames a second, the `+` key doubles the generations in a frame instead
/// of the frame rate.
const FAST_FRAME_RATE: f64 = 40.0;

/// How long the player waits or simulates before it checks for keys and signals again.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(
    after_help = "Keys: space pauses, n steps, + and - change speed, arrows or hjkl pan, i and o zoom, \
                        f fits the pattern, t follows it, b switches between blocks and braille, q quits."
)]
pub struct Arguments {
    #[arg(help = INPUT_HELP, required_unless_present = "soups", conflicts_with = "soups")]
    input: Option<OsString>,

    /// The number of frames to draw each second
    #[arg(long, value_name = "N", default_value = "10", value_parser = values::frame_rate)]
    fps: f64,

    /// The number of generations to advance for each frame
    #[arg(long, value_name = "K", default_value = "1", value_parser = values::positive)]
    every: u64,

    /// Quit after this many generations [default: never]
    #[arg(short, long, value_name = "N", value_parser = values::generations)]
    generations: Option<u64>,

    /// What to keep in view: auto (a small finite grid, or else as action), action (all but
    /// escaping spaceships), fit (every cell), follow (move with the pattern), or X,Y,W,H
    #[arg(long, default_value = "auto", allow_hyphen_values = true, value_parser = values::view)]
    view: View,

    /// Draw with braille, at 2x4 cells a character, instead of half blocks at 1x2 [default: only if
    /// half blocks cannot show everything in view]
    #[arg(long)]
    braille: bool,

    /// The colour scheme. Setting NO_COLOR in the environment turns colour off [default: the
    /// rule's own colours, else dark]
    #[arg(long, value_parser = values::named::<Theme>())]
    theme: Option<Theme>,

    #[arg(long, value_name = "C0,C1,...", help = COLORS_HELP)]
    colors: Option<Colors>,

    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    chance: ChanceOptions,
    #[command(flatten)]
    engine_options: EngineOptions,
}

/// A simulation being played, with the settings that the keys change.
struct Player {
    simulation: Simulation,
    /// The rectangle that a finite grid covers, or `None` if the grid is infinite.
    grid: Option<Rect>,
    limits: Limits,
    screen: Screen,
    /// Which region to keep on the screen while `is_tracking` is true.
    view: View,
    /// Whether the screen moves and zooms by itself to keep `view` in sight. Panning turns this
    /// off, and so does zooming unless the view is `follow`.
    is_tracking: bool,
    frames_per_second: f64,
    generations_per_frame: u64,
    is_paused: bool,
    /// The generation that the next frame should show. The simulation may still be short of it.
    target_generation: u64,
    /// The generation at which to quit.
    last_generation: u64,
}

impl Arguments {
    /// The red, green and blue of each state of `pattern`.
    fn colours(&self, pattern: &Pattern) -> Result<Vec<[u8; 3]>> {
        let default = pattern.rule()?.colors().is_none().then_some(Theme::Dark);
        let style = self.theme.or(default).into_iter().fold(Style::new(), Style::theme);
        Ok(style.colors(self.colors.clone().unwrap_or_default()).colors_of(pattern))
    }
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    arguments.world.warn_of_idle_options(arguments.input.is_some(), context);
    context.warn_unless(Need::Colour, !screen::is_colour_off());
    if !io::stdout().is_terminal() {
        return Err(usage(
            "watch needs a terminal, and standard output is not one; 'torlife run --gif' draws to a file",
        ));
    }
    let limits = arguments.engine_options.limits(context);
    let (pattern, mut source) = arguments.world.load(
        arguments.input.as_ref().map(Input::new).as_ref(),
        &limits,
        context,
    )?;
    context.console.warn_about(&source.label, &source.warnings);
    let engine = arguments.engine_options.engine();
    let (pattern, _) =
        arguments.chance.apply_to_run(pattern, (&arguments.world, engine), &mut source, context);
    context.warn_of_unused_options();
    let simulation = Simulation::builder().engine(engine).limits(limits.clone()).start(&pattern);
    let simulation = simulation.map_err(|error| error.in_file(&source.label))?;
    let first = simulation.generation();
    let mut player = Player {
        grid: pattern.topology()?.bounds(),
        limits,
        screen: Screen::new(arguments.colours(&pattern)?, arguments.braille),
        view: arguments.view,
        is_tracking: true,
        frames_per_second: arguments.fps,
        generations_per_frame: arguments.every,
        is_paused: false,
        target_generation: first,
        last_generation: first.saturating_add(arguments.generations.unwrap_or(u64::MAX)),
        simulation,
    };
    let outcome = Terminal::enter().and_then(|_terminal| player.play(context));
    let seed = source.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let (generation, population) = (player.simulation.generation(), player.simulation.population());
    context.console.note(format!("generation {generation}: population {population}{seed}"));
    outcome
}

impl Player {
    /// Runs the event loop until the last generation, a key that quits, or a signal.
    fn play(&mut self, context: &Context) -> Result<()> {
        self.screen.resize(crossterm::terminal::size()?);
        self.fit()?;
        self.draw()?;
        let events = Events::listen(context.signals.clone())?;
        let mut frame_started = Instant::now();
        while self.simulation.generation() < self.last_generation && !context.signals.is_cancelled()
        {
            let interval = Duration::from_secs_f64(1.0 / self.frames_per_second);
            let is_behind = self.simulation.generation() < self.target_generation;
            let wait = match (is_behind, self.is_paused) {
                (true, _) => Duration::ZERO,
                (false, true) => POLL_INTERVAL,
                (false, false) => {
                    interval.saturating_sub(frame_started.elapsed()).min(POLL_INTERVAL)
                }
            };
            if let Some(event) = events.next_within(wait)? {
                match event {
                    Event::Key(key) if key.kind == KeyEventKind::Release => {}
                    Event::Key(key) if !self.handle_key(key)? => break,
                    Event::Resize(columns, rows) => self.screen.resize((columns, rows)),
                    _ => {}
                }
            } else if is_behind {
                self.catch_up()?;
            } else {
                if !self.is_paused && frame_started.elapsed() >= interval {
                    frame_started = Instant::now();
                    self.target_generation = self
                        .target_generation
                        .saturating_add(self.generations_per_frame)
                        .min(self.last_generation);
                }
                continue;
            }
            self.draw()?;
        }
        Ok(())
    }

    /// Advances towards the target generation, but returns after about [`POLL_INTERVAL`] so that
    /// keys still work when the pattern is slow.
    fn catch_up(&mut self) -> Result<()> {
        let started = Instant::now();
        while self.simulation.generation() < self.target_generation
            && started.elapsed() < POLL_INTERVAL
        {
            self.simulation
                .advance_briefly(self.target_generation - self.simulation.generation())?;
        }
        Ok(())
    }

    /// Acts on a key press. Returns false if the key quits.
    fn handle_key(&mut self, key: KeyEvent) -> Result<bool> {
        use KeyCode::{Char, Down, Left, Right, Up};
        let pans = matches!(key.code, Left | Right | Up | Down | Char('h' | 'j' | 'k' | 'l'));
        let zooms = matches!(key.code, Char('i' | 'o' | 'b'));
        self.is_tracking &= !pans && (!zooms || self.view == View::Follow);
        match key.code {
            Char('q' | 'Q') | KeyCode::Esc => return Ok(false),
            Char(' ' | 'p') => {
                (self.is_paused, self.target_generation) =
                    (!self.is_paused, self.simulation.generation())
            }
            Char('n' | '.') | KeyCode::Enter => {
                self.is_paused = true;
                self.simulation.advance(1)?;
                self.target_generation = self.simulation.generation();
            }
            Char('+' | '=') if self.frames_per_second < FAST_FRAME_RATE => {
                self.frames_per_second *= 2.0
            }
            Char('+' | '=') => {
                self.generations_per_frame = self.generations_per_frame.saturating_mul(2)
            }
            Char('-' | '_') if self.generations_per_frame > 1 => self.generations_per_frame /= 2,
            Char('-' | '_') => self.frames_per_second = (self.frames_per_second / 2.0).max(0.1),
            Left | Char('h') => self.screen.pan(-1, 0),
            Right | Char('l') => self.screen.pan(1, 0),
            Up | Char('k') => self.screen.pan(0, -1),
            Down | Char('j') => self.screen.pan(0, 1),
            Char('i') => self.screen.zoom = self.screen.zoom.zoomed_in(),
            Char('o') => self.screen.zoom = self.screen.zoom.zoomed_out(),
            Char('b') => self.screen.braille = !self.screen.braille,
            Char('f') => self.fit()?,
            Char('t') => {
                self.is_tracking = !(self.is_tracking && self.view == View::Follow);
                self.view = if self.is_tracking { View::Follow } else { View::Auto };
            }
            _ => {}
        }
        Ok(true)
    }

    /// Returns the rectangle of cells that the current view should keep on the screen.
    ///
    /// The `auto` view shows a finite grid whole, unless the pattern would be a speck in it: that
    /// is, unless the grid is over 256 cells long and over four times as long as the pattern.
    fn region_to_show(&self, pattern: &Pattern) -> Result<Rect> {
        let bounds = pattern.bounds().unwrap_or(Rect::new(0, 0, 1, 1)?);
        let longer_side = |rect: Rect| rect.width().max(rect.height());
        let grid = self.grid.filter(|&grid| longer_side(grid) <= 256.max(4 * longer_side(bounds)));
        Ok(match (self.view, grid) {
            (View::Rect(rect), _) | (View::Auto, Some(rect)) => rect,
            (View::Fit, _) => bounds,
            _ => pattern.action_bounds(&self.limits)?.unwrap_or(bounds),
        })
    }

    /// Zooms and centres the screen on the view's region, and turns tracking on.
    fn fit(&mut self) -> Result<()> {
        self.screen.fit(self.region_to_show(&self.simulation.pattern()?)?, 0);
        self.is_tracking = true;
        Ok(())
    }

    /// Moves the screen to keep the view's region in sight, if tracking is on.
    ///
    /// The `follow` view recentres on every frame. The others refit only when the region leaves the
    /// screen, and then leave 30% of room for growth, so that the picture seldom jumps.
    fn track(&mut self, pattern: &Pattern) -> Result<()> {
        let is_all_shown = pattern.bounds().is_none_or(|bounds| self.screen.shows(bounds));
        if self.is_tracking && (self.view == View::Follow || !is_all_shown) {
            match self.region_to_show(pattern)? {
                region if self.view == View::Follow => self.screen.follow(region),
                region if self.screen.shows(region) => {}
                region => self.screen.fit(region, if Some(region) == self.grid { 0 } else { 30 }),
            }
        }
        Ok(())
    }

    /// Draws the current generation and the status line.
    fn draw(&mut self) -> Result<()> {
        let pattern = self.simulation.pattern()?;
        self.track(&pattern)?;
        let speed = if self.is_paused {
            "paused".into()
        } else {
            format!("{}/s", self.frames_per_second * self.generations_per_frame as f64)
        };
        let (generation, population) = (self.simulation.generation(), self.simulation.population());
        let scale = format!("{}:{}", self.screen.zoom.dots, self.screen.zoom.cells);
        let hint = self.grid.and_then(|grid| self.screen.size_hint(grid)).unwrap_or_default();
        let status = format!(
            " generation {generation}  population {population}  {speed}  zoom {scale} {hint}"
        );
        self.screen.draw(&self.unwrapped(&pattern)?, &status, &self.limits)
    }

    /// Returns the cells of `pattern` on the plane, in the places where the screen is to show them.
    ///
    /// The screen shows one copy of the grid, centred on itself, so panning scrolls round a torus. A
    /// stated view that is larger than the grid is shown whole, with its repeats.
    fn unwrapped(&self, pattern: &Pattern) -> Result<Pattern> {
        let grid = pattern.topology()?;
        let outgrows =
            |cells: u128, side: Option<u64>| side.is_some_and(|side| cells > side.into());
        let window = match self.view {
            _ if !grid.has_seams() => None,
            View::Rect(view)
                if outgrows(view.width(), grid.width())
                    || outgrows(view.height(), grid.height()) =>
            {
                Some(view)
            }
            _ => self.screen.centred_like(&grid),
        };
        window.map_or_else(|| Ok(pattern.clone()), |window| pattern.viewed(window, &self.limits))
    }
}
