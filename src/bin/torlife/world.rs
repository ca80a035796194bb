//! Loads the pattern that a subcommand works on.
//!
//! The "world" options say where the pattern comes from (an input or a soup), its rule, its grid,
//! and its place on that grid. A grid is the surface that the cells live on: the infinite plane, a
//! torus, or another [`Topology`].

use std::path::Path;

use clap::Args;
use torlife::{
    Density, Error, Format, GridChoice, Input, Limits, Overrides, Oversize, Pattern, Reader,
    Result, Soup, SoupSymmetry, Topology, Warning,
};

use crate::arrangement::Arrangement;
use crate::idle::Need;
use crate::rule_dirs::RuleDirs;
use crate::values;
use crate::{Context, random_seed, usage};

#[derive(Args, Clone)]
#[command(next_help_heading = "World", group = clap::ArgGroup::new("soups").args(["soup", "hashsoup"]))]
pub struct WorldOptions {
    /// Use a torus of this size, with sides from 1 to 2^62, or 'fit' for the input's own size. For
    /// walls in place of wrapping, use --rule :PW,H [default: the file's grid, else the plane]
    #[arg(long, value_name = "W[xH]", value_parser = values::torus_or_fit)]
    torus: Option<values::GridChoices>,

    /// Use the infinite plane, even if the file names another grid
    #[arg(long, conflicts_with = "torus")]
    plane: bool,

    /// The rule, such as B36/S23, HighLife, B2-a/S12, 345/2/4, Bosco, LifeHistory, WireWorld or
    /// FILE.rule. A suffix, as in B3/S23:K64*,48, sets the grid too [default: the file's rule, else
    /// B3/S23]
    #[arg(long, value_parser = values::rule)]
    rule: Option<Overrides>,

    #[command(flatten)]
    rule_dirs: RuleDirs,

    /// Start from a random soup instead of an INPUT, with this density (0.15 or 15%)
    #[arg(long, value_name = "DENSITY")]
    soup: Option<Density>,

    /// The seed of --soup and of any other random choice. The same seed gives the same result
    /// [default: drawn at random, and reported]
    #[arg(long, requires = "soup", value_parser = values::count)]
    pub seed: Option<u64>,

    /// The soup's size [default: the whole grid, or 16 on the plane]
    #[arg(long, value_name = "W[xH]", requires = "soup", value_parser = values::size)]
    size: Option<(u64, u64)>,

    /// Start from the soup with this ID in 'torlife search' or Catagolue, or with this address on
    /// Catagolue, instead of an INPUT
    #[arg(long, value_name = "ID")]
    hashsoup: Option<String>,

    /// The symmetry of --hashsoup, by Catagolue's name [default: the address's, else C1]
    #[arg(long, requires = "hashsoup", value_parser = values::symmetry(), hide_possible_values = true)]
    symmetry: Option<SoupSymmetry>,

    #[command(flatten)]
    arrangement: Arrangement,

    /// What to do with a pattern that is larger than its grid: fail, wrap it round the edges, or
    /// clip off the cells outside
    #[arg(long, value_name = "ACTION", default_value = "error", value_parser = values::named::<Oversize>())]
    oversize: Oversize,

    /// The input's format, for a file that could be read in two ways [default: detected from the
    /// content]
    #[arg(long, value_name = "FORMAT", value_parser = values::readable_format(), help_heading = "Reading")]
    from: Option<Format>,

    /// Read the light pixels of a picture, or the lighter symbol of a text grid, as the live cells
    #[arg(long, help_heading = "Reading")]
    invert: bool,

    /// Read a picture in which each cell is N pixels wide
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Reading")]
    cell_size: Option<u32>,

    /// Keep only the cells that count as alive, in state 1. A pattern under a rule such as
    /// LifeHistory or LifeSuper gets its base rule
    #[arg(long, help_heading = "Reading")]
    pub flatten: bool,

    /// Keep the marks of a pattern under History or Super when --rule has two states, by giving that
    /// rule the same suffix
    #[arg(long, conflicts_with = "flatten", help_heading = "Reading")]
    keep_states: bool,
}

/// Where a pattern came from, and what was noticed in reading it.
pub struct Source {
    /// The input exactly as it was given, for JSON and CSV output.
    pub name: String,
    /// The input's name for messages: short, and safe to print.
    pub label: String,
    /// The format that the input was read as. A soup has the default format.
    pub format: Format,
    /// The seed, if the pattern was made by `--soup` or is left to chance.
    pub seed: Option<u64>,
    pub warnings: Vec<Warning>,
}

impl Source {
    fn of_soup(label: String, seed: Option<u64>) -> Self {
        Self { name: label.clone(), label, format: Format::default(), seed, warnings: Vec::new() }
    }

    /// Returns the first warning as an error if `strict`, the value of `--strict`, is true.
    /// Warnings that are only advice are let pass.
    pub fn check_strict(&self, strict: bool) -> Result<()> {
        let warning = self.warnings.iter().find(|warning| strict && !warning.is_only_advice());
        warning.map_or(Ok(()), |warning| Err(Error::from(warning.clone()).in_file(&self.label)))
    }
}

/// Records which of the options for reading apply to `input`, which was read as `format`.
fn record_use_of_reading_options(input: &Input, format: Format, context: &Context) {
    use Format::*;
    let is_picture = matches!(format, Png | Gif | Bmp | Pnm);
    let is_grid = is_picture || matches!(format, Matrix | Npy | Plaintext);
    context.record_use(Need::InputPicture, || is_picture);
    context.record_use(Need::InputGrid, || is_grid);
    let is_builtin = |name: &str| Pattern::builtin(name).is_some() && !Path::new(name).is_file();
    context.record_use(Need::InputFile, || !input.source().to_str().is_some_and(is_builtin));
}

impl WorldOptions {
    /// Returns the rule and the grid that the options ask for. Fails if they contradict each other.
    fn overrides(&self) -> Result<Overrides> {
        let (grid, name) = match self.plane {
            true => (GridChoice::Given(Topology::plane()), "--plane"),
            false => (self.torus.iter().flatten().next().cloned().unwrap_or_default(), "--torus"),
        };
        let mut option = Overrides { grid, ..Overrides::default() };
        if self.soup.is_some() {
            option = option.for_size(self.size.unwrap_or(Soup::size_on(&Topology::plane())))?;
        }
        let rule = self.rule.clone().unwrap_or_default();
        Overrides { oversize: self.oversize, ..rule }.with_grid(option.grid, name)
    }

    /// Returns these options for each of the grids of `--torus`, which only `run` may have several of.
    pub fn on_each_grid(&self) -> Vec<Self> {
        let Some(grids) = &self.torus else { return vec![self.clone()] };
        let blank = Self { torus: None, ..self.clone() };
        grids.iter().map(|grid| Self { torus: Some(vec![grid.clone()]), ..blank.clone() }).collect()
    }

    /// Returns the grid that the options name, or `None` if the grid depends on the input.
    pub fn grid(&self) -> Result<Option<Topology>> {
        Ok(self.overrides()?.given_grid())
    }

    /// Whether `--soup` or `--hashsoup` was given, to stand in for an INPUT.
    pub fn has_soup(&self) -> bool {
        self.soup.is_some() || self.hashsoup.is_some()
    }

    /// Warns about the options for a kind of start that is not used. `has_input` is whether any
    /// INPUT is read, as opposed to just a soup.
    pub fn warn_of_idle_options(&self, has_input: bool, context: &Context) {
        context.warn_unless(Need::Soup, self.soup.is_some());
        context.record_use(Need::RandomChoice, || self.soup.is_some());
        context.warn_unless(Need::OtherRule, self.rule().is_some());
        context.warn_unless(Need::Hashsoup, self.hashsoup.is_some());
        context.warn_unless(Need::Input, has_input);
    }

    /// Reads `input`, or makes the soup if there is none, and applies every option.
    pub fn load(
        &self,
        input: Option<&Input>,
        limits: &Limits,
        context: &Context,
    ) -> Result<(Pattern, Source)> {
        let (pattern, source) = self.load_unplaced(input, limits, context)?;
        let arranged =
            self.put_on_grid(pattern).and_then(|pattern| self.arrange(pattern, limits, context));
        Ok((arranged.map_err(|error| error.in_file(&source.label))?, source))
    }

    /// Reads `input`, or makes the soup if there is none, and applies `--rule`. Unlike
    /// [`Self::load`], this does not change the pattern's grid, or crop, turn or move its cells.
    pub fn load_unplaced(
        &self,
        input: Option<&Input>,
        limits: &Limits,
        context: &Context,
    ) -> Result<(Pattern, Source)> {
        let grid = self.grid()?;
        let (pattern, source) = match (input, self.soup) {
            (Some(input), _) => return self.read(input, limits, context),
            (None, Some(density)) => self.soup(density, &grid.unwrap_or_default(), limits)?,
            (None, None) => {
                let id = self.hashsoup.as_ref().ok_or_else(|| usage("give an INPUT or a soup"))?;
                (
                    Pattern::parse_hashsoup(id, self.symmetry)?,
                    Source::of_soup(id.escape_debug().to_string(), None),
                )
            }
        };
        let rule = self.rule_dirs.find(self.rule(), limits, context)?;
        Ok((if self.rule().is_some() { pattern.with_rule(rule) } else { pattern }, source))
    }

    /// Returns the text of `--rule`, without its grid suffix.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_ref()?.rule.as_deref()
    }

    /// Returns a reader with the options for reading.
    pub fn reader(&self, limits: &Limits) -> Reader {
        let reader = self.rule_dirs.reader(limits).invert(self.invert);
        let reader = reader.flatten(self.flatten).keep_states(self.keep_states);
        let reader = self.from.into_iter().fold(reader, Reader::format);
        self.cell_size.into_iter().fold(reader, Reader::cell_size)
    }

    /// Reads `input`, and applies `--rule`.
    fn read(&self, input: &Input, limits: &Limits, context: &Context) -> Result<(Pattern, Source)> {
        let reader = self.reader(limits).before_writing(context.outputs.clone());
        let reader =
            reader.refuse_several(!context.takes_first_pattern).defer_tables(context.defers_tables);
        let read = || self.overrides()?.read(input, &reader);
        let (format, pattern, warnings) =
            if input.may_block() { context.signals.while_waiting(read)? } else { read()? };
        record_use_of_reading_options(input, format, context);
        context.record_use(Need::RuleTable, || {
            !pattern.rule().is_ok_and(|rule| rule.table().is_none())
        });
        let name = input.source().to_string_lossy().into_owned();
        Ok((pattern, Source { name, label: input.label(), format, seed: None, warnings }))
    }

    /// Makes the random soup of `--soup`, with a comment that says how to make it again. `grid`
    /// only sets the default size.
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
        Ok((pattern, Source::of_soup(format!("soup {density}, seed {seed}"), Some(seed))))
    }

    /// Puts `pattern` on the grid that the options name. If they name none, it keeps its own.
    pub fn put_on_grid(&self, pattern: Pattern) -> Result<Pattern> {
        self.overrides()?.put_on_grid(pattern)
    }

    /// Applies `--crop`, `--rotate`, `--flip` and `--at`, and then `--oversize`.
    pub fn arrange(&self, pattern: Pattern, limits: &Limits, context: &Context) -> Result<Pattern> {
        let has_edges = pattern.topology().is_ok_and(|grid| grid != Topology::plane());
        context.record_use(Need::Edges, || has_edges);
        if let Some(warning) = self.arrangement.warning(&pattern) {
            context.console.warn(&warning);
        }
        self.fit_to_grid(self.arrangement.apply(pattern, limits)?, limits)
    }

    /// Brings `pattern` within its grid. One that is too large is refused, wrapped or clipped, as
    /// `--oversize` says.
    pub fn fit_to_grid(&self, pattern: Pattern, limits: &Limits) -> Result<Pattern> {
        pattern.fitted(self.oversize, limits)
    }
}
