//! The options that several commands share.

use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};

use clap::{Args, ValueEnum};

use super::values::{self, RuleOption};
use super::{Context, input};
use crate::error::{Error, Result};
use crate::format::{Reader, Warning};
use crate::limits::Limits;
use crate::model::geometry::{Cell, Transform};
use crate::model::pattern::{Oversize, Pattern};
use crate::model::soup::{Density, Soup};
use crate::model::topology::Topology;
use crate::render::{Style, Theme, View};
use crate::simulation::{Engine, Simulation, SimulationBuilder};

pub(super) const INPUT_HELP: &str = "A file in any format, - for standard input, a built-in name (acorn), an apgcode (xq4_153) or RLE ('bo$2bo$3o!')";

#[derive(Args)]
#[command(next_help_heading = "World")]
pub(super) struct World {
    /// Wrap on a torus, with sides from 1 to 2^62 [default: the file's grid, else the plane]
    #[arg(long, value_name = "W[xH]", value_parser = values::torus)]
    torus: Option<Topology>,

    /// Ignore the file's own grid
    #[arg(long, conflicts_with = "torus")]
    plane: bool,

    /// Such as B36/S23, HighLife, B2-a/S12 or B3/S23:K64*,48 [default: the file's, else B3/S23]
    #[arg(long, value_parser = values::rule)]
    rule: Option<RuleOption>,

    /// Start from a random soup instead of an INPUT, with this density (0.15 or 15%)
    #[arg(long, value_name = "DENSITY")]
    pub soup: Option<Density>,

    /// The soup's seed [default: drawn at random, and reported]
    #[arg(long, requires = "soup", value_parser = values::count)]
    seed: Option<u64>,

    /// The soup's size [default: the whole grid, or 16 on the plane]
    #[arg(long, value_name = "W[xH]", requires = "soup", value_parser = values::size)]
    size: Option<(u64, u64)>,

    /// Turn the pattern clockwise
    #[arg(long, value_name = "DEGREES")]
    rotate: Option<Rotation>,

    /// Then mirror it: x swaps left and right
    #[arg(long, value_name = "AXIS")]
    flip: Option<Axis>,

    /// Then put the top-left corner of its live cells here
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::cell)]
    at: Option<Cell>,

    /// What to do with a pattern that is larger than its grid
    #[arg(long, value_name = "ACTION", default_value = "error")]
    oversize: OversizeName,

    /// Read a picture's light pixels as the live cells
    #[arg(long)]
    invert: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rotation {
    #[value(name = "90")]
    Quarter,
    #[value(name = "180")]
    Half,
    #[value(name = "270")]
    ThreeQuarters,
}

#[derive(Clone, Copy, ValueEnum)]
enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, ValueEnum)]
enum OversizeName {
    Error,
    Wrap,
    Clip,
}

/// A pattern as the options make it, and where it came from.
pub(super) struct Loaded {
    pub pattern: Pattern,
    pub label: String,
    pub seed: Option<u64>,
    pub warnings: Vec<Warning>,
}

/// The one grid that `--torus` or `--plane` and the rule's suffix name, if they name any.
pub(super) fn agreed_grid(
    option: Option<Topology>,
    rule: Option<&RuleOption>,
) -> Result<Option<Topology>> {
    match (option, rule.and_then(|rule| rule.grid.clone())) {
        (Some(option), Some(suffix)) if option != suffix => {
            let flag = if option.is_plane() { "--plane" } else { "--torus" };
            Err(Error::usage(format!("the rule's grid :{suffix} contradicts {flag}")))
        }
        (option, suffix) => Ok(option.or(suffix)),
    }
}

impl World {
    pub fn grid(&self) -> Result<Option<Topology>> {
        agreed_grid(self.torus.clone().or(self.plane.then(Topology::plane)), self.rule.as_ref())
    }

    /// Reads `source`, or makes the soup if there is none, and applies every option.
    pub fn load(
        &self,
        source: Option<&OsStr>,
        limits: &Limits,
        context: &Context,
    ) -> Result<Loaded> {
        let grid = self.grid()?;
        let mut loaded = match (source, self.soup) {
            (Some(source), _) => {
                let reader = Reader::new().limits(limits.clone()).invert(self.invert);
                let (pattern, warnings) = input::read(source, &reader, &context.signals)?;
                Loaded { pattern, label: input::label(source), seed: None, warnings }
            }
            (None, Some(density)) => {
                self.soup(density, &grid.clone().unwrap_or_default(), limits)?
            }
            (None, None) => return Err(Error::usage("give an INPUT or --soup")),
        };
        loaded.pattern = self
            .arrange(loaded.pattern, grid, limits)
            .map_err(|error| error.in_file(&loaded.label))?;
        Ok(loaded)
    }

    fn soup(&self, density: Density, grid: &Topology, limits: &Limits) -> Result<Loaded> {
        // Below 2^53, a seed survives any JSON reader.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 11);
        let (width, height) =
            self.size.unwrap_or((grid.width().unwrap_or(16), grid.height().unwrap_or(16)));
        let pattern = Pattern::new(Soup::new(density, seed).cells(width, height, limits)?)
            .with_comment(&format!(
                "Random soup: --soup {density} --size {width}x{height} --seed {seed}"
            ));
        Ok(Loaded {
            pattern,
            label: format!("soup {density}, seed {seed}"),
            seed: Some(seed),
            warnings: Vec::new(),
        })
    }

    fn arrange(
        &self,
        mut pattern: Pattern,
        grid: Option<Topology>,
        limits: &Limits,
    ) -> Result<Pattern> {
        if let Some(rule) = self.rule.as_ref().and_then(|option| option.rule.clone()) {
            pattern = pattern.with_rule(rule);
        }
        if let Some(grid) = grid {
            pattern = pattern.with_topology(grid)?;
        }
        let rotation = self.rotate.map(|rotation| match rotation {
            Rotation::Quarter => Transform::ROTATE_90,
            Rotation::Half => Transform::ROTATE_180,
            Rotation::ThreeQuarters => Transform::ROTATE_270,
        });
        let flip = self.flip.map(|axis| match axis {
            Axis::X => Transform::FLIP_X,
            Axis::Y => Transform::FLIP_Y,
        });
        pattern = pattern
            .transformed(rotation.unwrap_or_default().then(flip.unwrap_or_default()), limits)?;
        if let Some(corner) = self.at {
            pattern = pattern.placed_at(corner)?;
        }
        let oversize = match self.oversize {
            OversizeName::Error => Oversize::Error,
            OversizeName::Wrap => Oversize::Wrap,
            OversizeName::Clip => Oversize::Clip,
        };
        pattern.fitted(oversize, limits)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub(super) struct Resources {
    /// The engine, which changes speed only
    #[arg(long, default_value = "auto")]
    engine: EngineName,

    /// The most threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Such as 200M or 4G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    max_memory: Option<u64>,

    /// Cap on the live cells of a file, and the area of a soup, picture or plaintext
    #[arg(long, value_name = "N", default_value = "2^30", value_parser = values::count)]
    max_cells: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Cells,
    Tiles,
    Hashlife,
}

impl Resources {
    pub fn threads(&self) -> usize {
        Simulation::builder().threads(self.threads.unwrap_or(0).into()).thread_count()
    }

    pub fn limits(&self, context: &Context) -> Limits {
        let limits = Limits::default()
            .with_threads(self.threads())
            .with_max_cells(self.max_cells)
            .with_cancel_flag(context.signals.cancel.clone());
        self.max_memory.into_iter().fold(limits, Limits::with_max_memory)
    }

    pub fn simulations(&self, limits: &Limits) -> SimulationBuilder {
        let engine = match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Cells => Engine::Cells,
            EngineName::Tiles => Engine::Tiles,
            EngineName::Hashlife => Engine::HashLife,
        };
        Simulation::builder().engine(engine).threads(self.threads()).limits(limits.clone())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub(super) struct Look {
    /// What to show: auto (the grid, or the whole run), fit (each frame), follow, or X,Y,W,H
    #[arg(long, default_value = "auto", allow_hyphen_values = true, value_parser = values::view)]
    view: View,

    /// Pixels along a cell's side [default: a picture of about 800 pixels]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    scale: Option<u32>,

    /// The colours
    #[arg(long, default_value = "light")]
    theme: Theme,

    /// Draw lines between cells that are at least 3 pixels wide
    #[arg(long)]
    grid_lines: bool,

    /// Write the generation below the cells
    #[arg(long)]
    caption: bool,
}

impl Look {
    pub fn style(&self) -> Style {
        let Self { view, theme, grid_lines, caption, .. } = *self;
        Style {
            view,
            scale: self.scale.map(|it| it as usize),
            theme,
            grid_lines,
            caption,
            trail: false,
        }
    }
}
