//! `torlife ensemble`: runs a random soup for each combination of some settings and seed until it
//! is stable, and writes tables of the lifespans and population curves.

use std::ops::Range;

use torlife::survey::Ensemble;
use torlife::{Chance, Overrides, Result, Rule, Schedule};

use crate::Context;
use crate::chance::warn_if_engine_is_overruled;
use crate::idle::Need;
use crate::options::EngineOptions;
use crate::rule_dirs::RuleDirs;
use crate::survey::FolderOptions;
use crate::values::{self, Series};

#[derive(clap::Args)]
pub struct Arguments {
    /// The sizes of the tori, such as 32,64,100x50 or 16:64:16 (64 included). For another surface, give --rule a grid suffix
    /// instead
    #[arg(long, value_name = "SIZES", value_parser = values::tori, required_unless_present = "rule")]
    torus: Vec<values::Tori>,

    /// The soups' densities, such as 0.2,0.375 or 0.1:0.9:0.1 (0.9 included)
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::series, required = true)]
    density: Vec<Series>,

    /// The seeds for each combination of the other lists, such as 0..500 (500 excluded). The same command
    /// with a later end extends a finished ensemble
    #[arg(long, value_name = "A..B", value_parser = values::seeds)]
    seeds: Range<u64>,

    #[command(flatten)]
    folder: FolderOptions,

    /// The rule, such as B36/S23, or with a grid suffix B3/S23:K64*,48. It may be repeated, or be
    /// MIN..MAX for every Life-like rule between two, such as B3/S23..B38/S238 [default: B3/S23]
    #[arg(long, value_parser = values::rule_or_range)]
    rule: Vec<Overrides>,

    /// Update asynchronously: the probabilities that a cell follows the rule in a generation, and
    /// does not just keep its state, such as 0.5,1 or 0.8:1:0.05. Most such soups never become
    /// stable, so set -g too [default: 1]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_negative_numbers = true, value_parser = values::series)]
    alpha: Vec<Series>,

    /// The probabilities that a cell is flipped after each generation, such as 0,0.01 [default: 0]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_negative_numbers = true, value_parser = values::series)]
    noise: Vec<Series>,

    #[command(flatten)]
    rule_dirs: RuleDirs,

    /// The size of each soup [default: its whole grid]
    #[arg(long, value_name = "W[xH]", value_parser = values::size)]
    size: Option<(u64, u64)>,

    /// The most generations to run each soup for, which is also where the population curves end
    #[arg(short, long, value_name = "N", default_value = "1e6", value_parser = values::generations)]
    generations: u64,

    /// Sample the population curves N times for each power of ten of generations
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    log_samples: u32,

    /// Sample the population curves every K-th generation, instead of by --log-samples
    #[arg(long, value_name = "K", value_parser = values::positive, conflicts_with = "log_samples")]
    every: Option<u64>,

    /// Also count the objects that the soups leave
    #[arg(long)]
    census: bool,

    #[command(flatten)]
    engine_options: EngineOptions,
}

impl Arguments {
    /// Builds the library's [`Ensemble`] from the options.
    fn ensemble<'a>(&self, context: &Context) -> Result<Ensemble<'a>> {
        let grids = Overrides::common_grids(&self.rule, &self.torus.concat(), "--torus")?;
        let limits = self.engine_options.limits(context);
        let range = |text: Option<&str>| match text.and_then(Rule::parse_range) {
            Some(range) => Ok(range),
            None => self.rule_dirs.find(text, &limits, context).map(|rule| rule.clone()..=rule),
        };
        let texts = self.rule.iter().map(|option| option.rule.as_deref());
        texts.clone().try_for_each(|text| self.folder.check_spares_rule(text, &limits))?;
        let rules = texts
            .chain(self.rule.is_empty().then_some(None))
            .map(range)
            .collect::<Result<Vec<_>>>()?;
        context.record_use(Need::RuleTable, || false);
        context.warn_of_unused_options();
        let all = |lists: &[Series]| Vec::from_iter(lists.iter().flat_map(|list| list.0.clone()));
        let (alphas, noises) = (all(&self.alpha), all(&self.noise));
        let is_random = alphas.iter().any(|&alpha| Chance::default().alpha(alpha).is_random())
            || noises.iter().any(|&noise| Chance::default().noise(noise).is_random());
        warn_if_engine_is_overruled(self.engine_options.engine(), is_random, context);
        let ensemble = Ensemble::new(grids, all(&self.density), self.seeds.clone())
            .rules(rules)
            .alpha(alphas)
            .noise(noises)
            .cap(self.generations)
            .samples(self.every.map_or(Schedule::LogSamples(self.log_samples), Schedule::Every))
            .census(self.census)
            .force(self.folder.force)
            .engine(self.engine_options.engine())
            .limits(limits);
        Ok(match self.size {
            Some((width, height)) => ensemble.size(width, height),
            None => ensemble,
        })
    }
}

pub fn execute(arguments: &Arguments, context: &Context) -> Result<()> {
    let mut bar = None;
    let ensemble = arguments.ensemble(context)?.on_progress(move |done, total| {
        bar.get_or_insert_with(|| context.console.bar(total, "runs")).set_position(done);
    });
    let folder = &arguments.folder;
    let outcome = ensemble.run_in(&folder.out, folder.shard.unwrap_or_default());
    folder.report(outcome, Some("the same command"), context)
}
