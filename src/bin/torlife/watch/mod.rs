//! `torlife watch`: a pattern played in the terminal.

mod screen;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use torlife::render::View;
use torlife::{Input, Limits, Pattern, Rect, Result, Simulation};

use crate::options::{INPUT_HELP, Resources, ThemeName};
use crate::world::WorldOptions;
use crate::{Context, usage, values};
use screen::Screen;
use terminal::Terminal;

/// Above this many frames a second, going faster means more generations a frame.
const FASTEST_REDRAW: f64 = 40.0;

/// The longest that keys and signals are kept waiting.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(
    after_help = "Keys: space pauses, n steps, + and - change speed, arrows or hjkl pan, i and o zoom, \
                        f fits the pattern, t follows it, b switches between blocks and braille, q quits."
)]
pub struct Arguments {
    #[arg(help = INPUT_HELP, required_unless_present = "soups", conflicts_with = "soups")]
    input: Option<OsString>,

    /// Frames a second
    #[arg(long, value_name = "N", default_value = "10", value_parser = values::rate)]
    fps: f64,

    /// Generations a frame
    #[arg(long, value_name = "K", default_value = "1", value_parser = values::positive)]
    every: u64,

    /// Quit after this many generations [default: never]
    #[arg(short, long, value_name = "N", value_parser = values::generations)]
    generations: Option<u64>,

    /// What to keep in view: auto (a small grid, or else the action), action (all but escaping
    /// ships), fit (all), follow, or X,Y,W,H
    #[arg(long, default_value = "auto", allow_hyphen_values = true, value_parser = values::view)]
    view: View,

    /// Draw 2x4 cells a character [default: only if half blocks cannot show the whole grid]
    #[arg(long)]
    braille: bool,

    /// The colours. NO_COLOR in the environment turns them off
    #[arg(long, default_value = "dark")]
    theme: ThemeName,

    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    resources: Resources,
}

struct Player {
    simulation: Simulation,
    /// All the cells of a finite grid.
    grid: Option<Rect>,
    limits: Limits,
    screen: Screen,
    /// What the screen is kept on, until the user pans or zooms.
    view: View,
    is_tracking: bool,
    frames_per_second: f64,
    stride: u64,
    is_paused: bool,
    /// The generation that the frame being computed will show.
    target: u64,
    last: u64,
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    if !io::stdout().is_terminal() {
        return Err(usage(
            "watch needs a terminal, and standard output is not one; 'torlife run --gif' draws to a file",
        ));
    }
    let limits = arguments.resources.limits(context);
    let (pattern, source) = arguments.world.load(
        arguments.input.as_ref().map(Input::new).as_ref(),
        &limits,
        context,
    )?;
    context.console.warn_about(&source.label, &source.warnings);
    let builder = Simulation::builder().engine(arguments.resources.engine()).limits(limits.clone());
    let simulation = builder.start(&pattern);
    let simulation = simulation.map_err(|error| error.in_file(&source.label))?;
    let first = simulation.generation();
    let mut player = Player {
        grid: pattern.topology()?.bounds(),
        limits,
        screen: Screen::new(arguments.theme.into(), pattern.rule()?.states(), arguments.braille),
        view: arguments.view,
        is_tracking: true,
        frames_per_second: arguments.fps,
        stride: arguments.every,
        is_paused: false,
        target: first,
        last: first.saturating_add(arguments.generations.unwrap_or(u64::MAX)),
        simulation,
    };
    let outcome = Terminal::enter().and_then(|_terminal| player.play(context));
    let seed = source.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let (generation, population) = (player.simulation.generation(), player.simulation.population());
    context.console.note(format!("generation {generation}: population {population}{seed}"));
    outcome
}

impl Player {
    fn play(&mut self, context: &Context) -> Result<()> {
        self.screen.resize(crossterm::terminal::size()?);
        self.fit()?;
        self.draw()?;
        let mut frame_started = Instant::now();
        while self.simulation.generation() < self.last && !context.signals.is_cancelled() {
            let interval = Duration::from_secs_f64(1.0 / self.frames_per_second);
            let is_behind = self.simulation.generation() < self.target;
            let wait = match (is_behind, self.is_paused) {
                (true, _) => Duration::ZERO,
                (false, true) => PATIENCE,
                (false, false) => interval.saturating_sub(frame_started.elapsed()).min(PATIENCE),
            };
            if event::poll(wait)? {
                match event::read()? {
                    Event::Key(key) if key.kind == KeyEventKind::Release => {}
                    Event::Key(key) if !self.obey(key, context)? => break,
                    Event::Resize(columns, rows) => self.screen.resize((columns, rows)),
                    _ => {}
                }
            } else if is_behind {
                self.catch_up()?;
            } else {
                if !self.is_paused && frame_started.elapsed() >= interval {
                    frame_started = Instant::now();
                    self.target = self.target.saturating_add(self.stride).min(self.last);
                }
                continue;
            }
            self.draw()?;
        }
        Ok(())
    }

    fn catch_up(&mut self) -> Result<()> {
        let started = Instant::now();
        while self.simulation.generation() < self.target && started.elapsed() < PATIENCE {
            self.simulation.advance_briefly(self.target - self.simulation.generation())?;
        }
        Ok(())
    }

    /// Acts on a key, and tells whether to go on.
    fn obey(&mut self, key: KeyEvent, context: &Context) -> Result<bool> {
        use KeyCode::{Char, Down, Left, Right, Up};
        let pans = matches!(key.code, Left | Right | Up | Down | Char('h' | 'j' | 'k' | 'l'));
        let zooms = matches!(key.code, Char('i' | 'o' | 'b'));
        self.is_tracking &= !pans && (!zooms || self.view == View::Follow);
        match key.code {
            // In raw mode Ctrl-C is only a key.
            Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                context.signals.interrupt()
            }
            Char('q' | 'Q') | KeyCode::Esc => return Ok(false),
            Char(' ' | 'p') => {
                (self.is_paused, self.target) = (!self.is_paused, self.simulation.generation())
            }
            Char('n' | '.') | KeyCode::Enter => {
                self.is_paused = true;
                self.simulation.advance(1)?;
                self.target = self.simulation.generation();
            }
            Char('+' | '=') if self.frames_per_second < FASTEST_REDRAW => {
                self.frames_per_second *= 2.0
            }
            Char('+' | '=') => self.stride = self.stride.saturating_mul(2),
            Char('-' | '_') if self.stride > 1 => self.stride /= 2,
            Char('-' | '_') => self.frames_per_second = (self.frames_per_second / 2.0).max(0.1),
            Left | Char('h') => self.screen.pan(-1, 0),
            Right | Char('l') => self.screen.pan(1, 0),
            Up | Char('k') => self.screen.pan(0, -1),
            Down | Char('j') => self.screen.pan(0, 1),
            Char('i') => self.screen.zoom = self.screen.zoom.closer(),
            Char('o') => self.screen.zoom = self.screen.zoom.further(),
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

    /// A finite grid is shown whole, unless the pattern would be lost in it.
    fn subject(&self, pattern: &Pattern) -> Result<Rect> {
        let bounds = pattern.bounds().unwrap_or(Rect::new(0, 0, 1, 1)?);
        let longer_side = |rect: Rect| rect.width().max(rect.height());
        let grid = self.grid.filter(|&grid| longer_side(grid) <= 256.max(4 * longer_side(bounds)));
        Ok(match (self.view, grid) {
            (View::Rect(rect), _) | (View::Auto, Some(rect)) => rect,
            (View::Fit, _) => bounds,
            _ => pattern.action_bounds(&self.limits)?.unwrap_or(bounds),
        })
    }

    fn fit(&mut self) -> Result<()> {
        self.screen.fit(self.subject(&self.simulation.pattern()?)?, 0);
        self.is_tracking = true;
        Ok(())
    }

    /// The view changes only when its subject leaves it, and then leaves room, so it seldom jumps.
    fn track(&mut self, pattern: &Pattern) -> Result<()> {
        let is_all_shown = pattern.bounds().is_none_or(|bounds| self.screen.shows(bounds));
        if self.is_tracking && (self.view == View::Follow || !is_all_shown) {
            match self.subject(pattern)? {
                subject if self.view == View::Follow => self.screen.follow(subject),
                subject if self.screen.shows(subject) => {}
                subject => {
                    self.screen.fit(subject, if Some(subject) == self.grid { 0 } else { 30 })
                }
            }
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        let pattern = self.simulation.pattern()?;
        self.track(&pattern)?;
        let speed = if self.is_paused {
            "paused".into()
        } else {
            format!("{}/s", self.frames_per_second * self.stride as f64)
        };
        let (generation, population) = (self.simulation.generation(), self.simulation.population());
        let scale = format!("{}:{}", self.screen.zoom.dots, self.screen.zoom.cells);
        let advice = self.grid.and_then(|grid| self.screen.advice(grid)).unwrap_or_default();
        let status = format!(
            " generation {generation}  population {population}  {speed}  zoom {scale} {advice}"
        );
        self.screen.draw(&pattern, &status, &self.limits)
    }
}
