//! The options that make the pattern to work on: its source, its rule, its grid and its place.

use clap::{Args, ValueEnum};
use torlife::{
    Density, Error, ErrorKind, Format, Input, Limits, Oversize, Pattern, Reader, Result, Rule,
    Soup, SoupSymmetry, Topology, Warning,
};

use crate::arrangement::Arrangement;
use crate::values::{self, RuleOption, TorusOption};
use crate::{Context, random_seed, usage};

#[derive(Args)]
#[command(next_help_heading = "World", group = clap::ArgGroup::new("soups").args(["soup", "hashsoup"]))]
pub struct WorldOptions {
    /// Wrap on a torus, with sides from 1 to 2^62, or 'fit' for the input's own size [default: the
    /// file's grid, else the plane]
    #[arg(long, value_name = "W[xH]", value_parser = values::torus_or_fit)]
    torus: Option<TorusOption>,

    /// Ignore the file's own grid
    #[arg(long, conflicts_with = "torus")]
    plane: bool,

    /// Such as B36/S23, HighLife, B2-a/S12, 345/2/4, Bosco or B3/S23:K64*,48 [default: the file's,
    /// else B3/S23]
    #[arg(long, value_parser = values::rule)]
    rule: Option<RuleOption>,

    /// Start from a random soup instead of an INPUT, with this density (0.15 or 15%)
    #[arg(long, value_name = "DENSITY")]
    soup: Option<Density>,

    /// The soup's seed [default: drawn at random, and reported]
    #[arg(long, requires = "soup", value_parser = values::count)]
    seed: Option<u64>,

    /// The soup's size [default: the whole grid, or 16 on the plane]
    #[arg(long, value_name = "W[xH]", requires = "soup", value_parser = values::size)]
    size: Option<(u64, u64)>,

    /// Start from the soup that a search, or Catagolue, names so, instead of an INPUT
    #[arg(long, value_name = "ID")]
    hashsoup: Option<String>,

    /// That soup's symmetry [default: C1]
    #[arg(long, requires = "hashsoup", value_parser = values::symmetry(), hide_possible_values = true)]
    symmetry: Option<SoupSymmetry>,

    #[command(flatten)]
    arrangement: Arrangement,

    /// What to do with a pattern that is larger than its grid
    #[arg(long, value_name = "ACTION", default_value = "error")]
    oversize: OversizeName,

    /// The input's format, where its content could mean two [default: by the content]
    #[arg(long, value_name = "FORMAT", value_parser = values::readable_format(), help_heading = "Reading")]
    from: Option<Format>,

    /// Read a picture's light pixels, or a grid's lighter symbol, as the live cells
    #[arg(long, help_heading = "Reading")]
    invert: bool,

    /// Read a picture at N pixels along a cell's side
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Reading")]
    cell_size: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum OversizeName {
    Error,
    Wrap,
    Clip,
}

/// Where a pattern came from.
pub struct Source {
    /// The input as it was given, and as a message calls it.
    pub name: String,
    pub label: String,
    pub format: Format,
    pub seed: Option<u64>,
    pub warnings: Vec<Warning>,
}

impl Source {
    fn made(label: String, seed: Option<u64>) -> Self {
        Self { name: label.clone(), label, format: Format::default(), seed, warnings: Vec::new() }
    }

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
    /// The grid that the options name, unless it depends on the input.
    pub fn grid(&self) -> Result<Option<Topology>> {
        let option = match (&self.torus, self.soup) {
            (Some(TorusOption::Sized(torus)), _) => Some(torus.clone()),
            (Some(TorusOption::Fit), Some(_)) => {
                let (width, height) = self.size.unwrap_or(Soup::size_on(&Topology::plane()));
                Some(Topology::torus(width, height)?)
            }
            (Some(TorusOption::Fit), None) => {
                let suffix = self.rule.as_ref().and_then(|rule| rule.grid.as_ref());
                let clash =
                    |grid| Err(usage(format!("the rule's grid :{grid} contradicts --torus")));
                return suffix.map_or(Ok(None), clash);
            }
            (None, _) => self.plane.then(Topology::plane),
        };
        agreed_grid(option, self.rule.as_ref())
    }

    /// Whether there is a pattern with no INPUT.
    pub fn has_soup(&self) -> bool {
        self.soup.is_some() || self.hashsoup.is_some()
    }

    /// What to [`load`](Self::load): each of `inputs`, or else the soup.
    pub fn jobs<'a>(&self, inputs: &'a [Input]) -> Result<Vec<Option<&'a Input>>> {
        self.grid()?;
        match inputs {
            [] if self.has_soup() => Ok(vec![None]),
            [] => Err(Error::new(ErrorKind::Input, "there are no files to read")),
            inputs => Ok(inputs.iter().map(Some).collect()),
        }
    }

    /// Reads `input`, or makes the soup if there is none, and applies every option.
    pub fn load(
        &self,
        input: Option<&Input>,
        limits: &Limits,
        context: &Context,
    ) -> Result<(Pattern, Source)> {
        let (pattern, source) = self.load_as_it_is(input, limits, context)?;
        let arranged = self.put_on_grid(pattern).and_then(|pattern| self.arrange(pattern, limits));
        Ok((arranged.map_err(|error| error.in_file(&source.label))?, source))
    }

    /// The same with only the options of reading, and the rule.
    pub fn load_as_it_is(
        &self,
        input: Option<&Input>,
        limits: &Limits,
        context: &Context,
    ) -> Result<(Pattern, Source)> {
        let grid = self.grid()?;
        let (pattern, source) = match (input, self.soup) {
            (Some(input), _) => self.read(input, limits, context)?,
            (None, Some(density)) => self.soup(density, &grid.unwrap_or_default(), limits)?,
            (None, None) => {
                let id = self.hashsoup.as_ref().ok_or_else(|| usage("give an INPUT or a soup"))?;
                (
                    Pattern::hashsoup(id, self.symmetry.unwrap_or_default()),
                    Source::made(id.escape_debug().to_string(), None),
                )
            }
        };
        Ok((self.rule().cloned().into_iter().fold(pattern, Pattern::with_rule), source))
    }

    fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()?.rule.as_ref()
    }

    fn read(&self, input: &Input, limits: &Limits, context: &Context) -> Result<(Pattern, Source)> {
        let reader = Reader::new().limits(limits.clone()).invert(self.invert);
        let reader = self.rule().map(Rule::states).into_iter().fold(reader, Reader::states);
        let reader = self.from.into_iter().fold(reader, Reader::format);
        let reader = self.cell_size.into_iter().fold(reader, Reader::cell_size);
        let (format, pattern, warnings) = match input.may_block() {
            true => context.signals.while_waiting(|| input.identify(&reader))?,
            false => input.identify(&reader)?,
        };
        let name = input.source().to_string_lossy().into_owned();
        Ok((pattern, Source { name, label: input.label(), format, seed: None, warnings }))
    }

    fn soup(
        &self,
        density: Density,
        grid: &Topology,
        limits: &Limits,
    ) -> Result<(Pattern, Source)> {
        let seed = self.seed.unwrap_or_else(random_seed);
        let (width, height) = self.size.unwrap_or(Soup::size_on(grid));
        let pattern = Pattern::new(Soup::new(density, seed).cells(width, height, limits)?)
            .with_comment(&format!(
                "Random soup: --soup {density} --size {width}x{height} --seed {seed}"
            ));
        Ok((pattern, Source::made(format!("soup {density}, seed {seed}"), Some(seed))))
    }

    pub fn put_on_grid(&self, pattern: Pattern) -> Result<Pattern> {
        match (self.grid()?, &self.torus) {
            (Some(grid), _) => pattern.with_topology(grid),
            (None, Some(TorusOption::Fit)) => pattern.on_own_torus(),
            (None, _) => Ok(pattern),
        }
    }

    pub fn arrange(&self, pattern: Pattern, limits: &Limits) -> Result<Pattern> {
        self.fit(self.arrangement.apply(pattern, limits)?, limits)
    }

    pub fn fit(&self, pattern: Pattern, limits: &Limits) -> Result<Pattern> {
        let oversize = match self.oversize {
            OversizeName::Error => Oversize::Error,
            OversizeName::Wrap => Oversize::Wrap,
            OversizeName::Clip => Oversize::Clip,
        };
        pattern.fitted(oversize, limits)
    }
}
