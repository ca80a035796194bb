//! The options that make the pattern to work on: its source, its rule, its grid and its place.

use std::hash::{BuildHasher, RandomState};

use clap::{Args, ValueEnum};
use torlife::{
    Cell, Density, Error, Input, Limits, Oversize, Pattern, Reader, Result, Soup, Topology,
    Transform, Warning,
};

use crate::values::{self, RuleOption};
use crate::{Context, usage};

#[derive(Args)]
#[command(next_help_heading = "World")]
pub struct WorldOptions {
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
pub struct Loaded {
    pub pattern: Pattern,
    pub label: String,
    pub seed: Option<u64>,
    pub warnings: Vec<Warning>,
}

impl Loaded {
    /// Makes the reader's first warning an error, if `strict`.
    pub fn check(&self, strict: bool) -> Result<()> {
        let warning = self.warnings.first().filter(|_| strict);
        warning.map_or(Ok(()), |warning| Err(Error::from(warning.clone()).in_file(&self.label)))
    }
}

/// The one grid that `--torus` or `--plane` and the rule's suffix name, if they name any.
pub fn agreed_grid(
    option: Option<Topology>,
    rule: Option<&RuleOption>,
) -> Result<Option<Topology>> {
    match (option, rule.and_then(|rule| rule.grid.clone())) {
        (Some(option), Some(suffix)) if option != suffix => {
            let flag = if option == Topology::plane() { "--plane" } else { "--torus" };
            Err(usage(format!("the rule's grid :{suffix} contradicts {flag}")))
        }
        (option, suffix) => Ok(option.or(suffix)),
    }
}

impl WorldOptions {
    pub fn grid(&self) -> Result<Option<Topology>> {
        agreed_grid(self.torus.clone().or(self.plane.then(Topology::plane)), self.rule.as_ref())
    }

    /// Reads `input`, or makes the soup if there is none, and applies every option.
    pub fn load(
        &self,
        input: Option<&Input>,
        limits: &Limits,
        context: &Context,
    ) -> Result<Loaded> {
        let grid = self.grid()?;
        let mut loaded = match (input, self.soup) {
            (Some(input), _) => {
                let reader = Reader::new().limits(limits.clone()).invert(self.invert);
                let (pattern, warnings) = match input.may_block() {
                    true => context.signals.while_waiting(|| input.read(&reader))?,
                    false => input.read(&reader)?,
                };
                Loaded { pattern, label: input.label(), seed: None, warnings }
            }
            (None, Some(density)) => {
                self.soup(density, &grid.clone().unwrap_or_default(), limits)?
            }
            (None, None) => return Err(usage("give an INPUT or --soup")),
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
