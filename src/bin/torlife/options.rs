//! The options that several commands share.

use clap::{Args, ValueEnum};
use torlife::render::{Style, Theme, View};
use torlife::{Engine, Limits};

use crate::{Context, values};

pub const INPUT_HELP: &str = "A file in any format, - for standard input, a built-in name (acorn), an apgcode (xq4_153) or RLE ('bo$2bo$3o!')";

pub const INPUTS_HELP: &str = "Files in any format, folders, zip archives, - for standard input, built-in names (acorn), apgcodes (xq4_153) or RLE ('bo$2bo$3o!')";

#[derive(Clone, Copy, ValueEnum)]
pub enum ThemeName {
    /// Deep blue on off-white
    Light,
    /// Pale green on near-black
    Dark,
    /// Pure black on pure white
    Mono,
}

impl From<ThemeName> for Theme {
    fn from(name: ThemeName) -> Self {
        match name {
            ThemeName::Light => Self::Light,
            ThemeName::Dark => Self::Dark,
            ThemeName::Mono => Self::Mono,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub struct Resources {
    /// The engine, which changes speed only
    #[arg(long, default_value = "auto")]
    engine: EngineName,

    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub struct LimitOptions {
    /// The most threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Such as 200M or 4G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    max_memory: Option<u64>,

    /// Cap on the live cells of a file, and the area of a soup, picture, matrix or plaintext
    #[arg(long, value_name = "N", default_value = "2^30", value_parser = values::count)]
    max_cells: u64,
}

// The same, for a command that may analyze a pattern. A doc comment would become its help.
#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub struct AnalysisResources {
    #[command(flatten)]
    resources: Resources,

    /// Cap on the work of an analysis, in steps of 64x64 cells; a large input gets more [default:
    /// 4e7]
    #[arg(long, value_name = "N", value_parser = values::count)]
    max_work: Option<u64>,
}

impl AnalysisResources {
    pub fn limits(&self, context: &Context) -> Limits {
        self.max_work.into_iter().fold(self.resources.limits(context), Limits::with_max_work)
    }

    pub fn engine(&self) -> Engine {
        self.resources.engine()
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Auto,
    Cells,
    Tiles,
    Hashlife,
}

impl LimitOptions {
    pub fn limits(&self, context: &Context) -> Limits {
        let limits = Limits::default()
            .with_max_threads(self.threads.unwrap_or(0).into())
            .with_max_cells(self.max_cells)
            .with_cancel_flag(context.signals.cancel.clone());

        self.max_memory.into_iter().fold(limits, Limits::with_max_memory)
    }
}

impl Resources {
    pub fn limits(&self, context: &Context) -> Limits {
        self.limits.limits(context)
    }

    pub fn engine(&self) -> Engine {
        match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Cells => Engine::Cells,
            EngineName::Tiles => Engine::Tiles,
            EngineName::Hashlife => Engine::HashLife,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct StyleOptions {
    /// What to show: auto (the grid, or the whole run), action (all but escaping ships), fit (each
    /// frame), follow, or X,Y,W,H
    #[arg(long, default_value = "auto", allow_hyphen_values = true, value_parser = values::view)]
    view: View,

    /// Pixels along a cell's side [default: a picture of about 800 pixels]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    scale: Option<u32>,

    /// Empty cells round what is shown [default: a few, or none with --scale]
    #[arg(long, value_name = "N")]
    margin: Option<u32>,

    /// The colours
    #[arg(long, default_value = "light")]
    theme: ThemeName,

    /// Draw lines between cells that are at least 3 pixels wide
    #[arg(long)]
    grid_lines: bool,

    /// Write the generation below the cells
    #[arg(long)]
    caption: bool,
}

impl StyleOptions {
    pub fn style(&self) -> Style {
        let style =
            Style::new().view(self.view).scale(self.scale.unwrap_or(0)).theme(self.theme.into());
        self.margin
            .into_iter()
            .fold(style, Style::margin)
            .grid_lines(self.grid_lines)
            .caption(self.caption)
    }
}
