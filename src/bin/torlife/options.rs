//! Groups of options that several subcommands share: the engine, the limits and the style of
//! pictures. Each group converts itself to the library's types.

use clap::Args;
use torlife::render::{Colors, Style, Theme, View};
use torlife::{Engine, Limits, Pattern};

use crate::idle::Need;
use crate::{Context, values};

/// The help for an argument that names one pattern.
pub const INPUT_HELP: &str = "A file in any format, - for standard input, a built-in name (acorn), an apgcode (xq4_153) or RLE ('bo$2bo$3o!')";

/// The help for an argument that names any number of patterns.
pub const INPUTS_HELP: &str = "Files in any format, folders, zip archives, - for standard input, built-in names (acorn), apgcodes (xq4_153) or RLE ('bo$2bo$3o!')";

/// The help for `--each`.
pub const EACH_HELP: &str = "Also cut a file into patterns where that is a choice: at the empty lines of plaintext or of a table, and into the boards of an N x H x W array. The Nth is named FILE#N";

/// The help for `--colors`.
pub const COLORS_HELP: &str =
    "The CSS colours of state 0, state 1 and so on, such as white,navy or '#111,rgb(255,200,0)'";

// The engine and the limits, for a subcommand that simulates.
#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub struct EngineOptions {
    /// The simulation algorithm, which affects the speed but never the result: tiles suits soups,
    /// hashlife suits regular patterns, auto tries both, and cells is a slow reference
    #[arg(long, default_value = "auto", value_parser = values::named::<Engine>())]
    engine: Engine,

    #[command(flatten)]
    limits: LimitOptions,
}

// The limits on threads, memory and cells.
#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub struct LimitOptions {
    /// The most threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The most memory to use, such as 200M or 4G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    max_memory: Option<u64>,

    /// The most live cells in a file, and the largest area of a soup, picture, matrix or plaintext
    #[arg(long, value_name = "N", default_value = "2^30", value_parser = values::count)]
    max_cells: u64,
}

// The engine and the limits, with `--max-work`, for a subcommand that may analyze a pattern.
#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub struct AnalysisOptions {
    #[command(flatten)]
    engine_options: EngineOptions,
    #[command(flatten)]
    work: WorkOption,
}

// The limit on the work of an analysis.
#[derive(Args)]
#[command(next_help_heading = "Speed and limits")]
pub struct WorkOption {
    /// Give up on finding a pattern's period or lifespan after this much work. One unit is what it
    /// takes to advance 64x64 cells by one generation, and a large pattern is allowed more
    /// [default: 4e7, which is a few seconds for a small pattern]
    #[arg(long, value_name = "N", value_parser = values::count)]
    max_work: Option<u64>,
}

impl WorkOption {
    /// Returns `limits` with the limit on work, if one was given.
    pub fn apply(&self, limits: Limits) -> Limits {
        self.max_work.into_iter().fold(limits, Limits::with_max_work)
    }
}

impl AnalysisOptions {
    pub fn limits(&self, context: &Context) -> Limits {
        self.work.apply(self.engine_options.limits(context))
    }

    pub fn engine(&self) -> Engine {
        self.engine_options.engine()
    }
}

impl LimitOptions {
    /// Returns the limits that the options set. Work done under them is cancelled by Ctrl-C.
    pub fn limits(&self, context: &Context) -> Limits {
        let limits = Limits::default()
            .with_max_threads(self.threads.unwrap_or(0).into())
            .with_max_cells(self.max_cells)
            .with_cancel_flag(context.signals.cancel.clone());

        self.max_memory.into_iter().fold(limits, Limits::with_max_memory)
    }
}

impl EngineOptions {
    pub fn limits(&self, context: &Context) -> Limits {
        self.limits.limits(context)
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }
}

// How pictures look: PNG and SVG files, frames and GIFs.
#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct StyleOptions {
    /// The region to draw: auto (a finite grid, or else all that the run reaches), action (all but
    /// escaping spaceships), fit (the box round the live cells, frame by frame), follow (move with the pattern), or
    /// X,Y,W,H
    #[arg(long, default_value = "auto", allow_hyphen_values = true, value_parser = values::view)]
    pub view: View,

    /// The side of a cell in pixels [default: what makes a picture of about 800 pixels, but at
    /// least 1 up to 4096 pixels, or 2048 for frames and GIFs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    scale: Option<u32>,

    /// The size of the picture. The view is fitted into it, with cells no larger than --scale
    #[arg(long, value_name = "W[xH]", value_parser = values::pixels)]
    pixels: Option<(u32, u32)>,

    /// The width of the empty border, in cells [default: a few, or none with --scale]
    #[arg(long, value_name = "N")]
    margin: Option<u32>,

    /// The colour scheme: light is deep blue on off-white, dark is pale green on near-black, and mono
    /// is black on white [default: the rule's own colours, else light]
    #[arg(long, value_parser = values::named::<Theme>())]
    theme: Option<Theme>,

    #[arg(long, value_name = "C0,C1,...", help = COLORS_HELP)]
    colors: Option<Colors>,

    /// Draw the cells of a hexagonal rule as hexagons
    #[arg(long)]
    hexagons: bool,

    /// Draw lines between the cells, if they are at least 3 pixels wide
    #[arg(long)]
    grid_lines: bool,

    /// Write the generation number below the cells
    #[arg(long)]
    caption: bool,
}

impl StyleOptions {
    /// Warns about the options that cannot show, which is all of them unless a picture is drawn.
    pub fn warn_of_idle_options(&self, draws_picture: bool, context: &Context) {
        context.warn_unless(Need::Picture, draws_picture);
        context.warn_unless(Need::View, draws_picture);
        let is_fixed = matches!(self.view, View::Rect(_));
        context.warn_unless(Need::FittedView, !is_fixed);
        let has_room = self.scale.is_none_or(|scale| scale >= 3);
        context.warn_unless(Need::LargeCells, has_room);
    }

    /// Records which options have an effect on a picture of `pattern`. A picture shows exactly the
    /// whole of a finite grid, unless another view is chosen or the view `follows` the pattern.
    pub fn record_use(&self, pattern: &Pattern, follows: bool, context: &Context) {
        let is_hexagonal = pattern.rule().is_ok_and(|rule| rule.is_hexagonal());
        context.record_use(Need::HexagonalRule, || is_hexagonal);
        let under = |theme| self.style().theme(theme).colors_of(pattern);
        context.record_use(Need::ThemeColours, || under(Theme::Light) != under(Theme::Dark));
        let is_finite = pattern.topology().is_ok_and(|grid| grid.bounds().is_some());
        let shows_grid = is_finite && self.view == View::Auto && !follows;
        context.record_use(Need::PartOfGrid, || !shows_grid);
    }

    pub fn style(&self) -> Style {
        let style = Style::new().view(self.view).scale(self.scale.unwrap_or(0));
        let style = self.theme.into_iter().fold(style, Style::theme);
        let style = self
            .pixels
            .into_iter()
            .fold(style, |style, (width, height)| style.pixels(width, height));
        self.margin
            .into_iter()
            .fold(style, Style::margin)
            .colors(self.colors.clone().unwrap_or_default())
            .hexagons(self.hexagons)
            .grid_lines(self.grid_lines)
            .caption(self.caption)
    }
}
