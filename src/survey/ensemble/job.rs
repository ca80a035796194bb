//! An ensemble's arguments: [`EnsembleJob`] as they are stored in files, and [`EnsembleSetup`] parsed for use.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::batch::EnsembleBatch;
use crate::HashSet;
use crate::engine::simulation::{Schedule, SimulationBuilder};
use crate::model::chance::Chance;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::soup::Density;
use crate::model::topology::Topology;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::survey::job::Job;

/// The most seeds in an ensemble. It keeps the sums of squared populations within 128 bits.
const MAX_SEEDS: u64 = 1 << 32;

/// The most groups in an ensemble, each of which has rows in every table.
const MAX_GROUPS: usize = 1 << 30;

/// Every argument that affects the results. It is stored in shards and in the manifest, so rules,
/// grids and densities are held as their canonical text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::survey) struct EnsembleJob {
    /// The rule, or the first if there are several.
    pub rule: String,
    /// The text of the rule's file, if the rule is a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    pub grids: Vec<String>,
    pub densities: Vec<String>,
    pub seeds: Range<u64>,
    /// The width and height of each soup, or `None` if each fills its grid.
    pub size: Option<(u64, u64)>,
    /// The cap: the most generations to run each soup.
    pub generations: u64,
    /// The generations at which the population curves are sampled.
    #[serde(with = "StoredSchedule")]
    pub samples: Schedule,
    /// Whether to count the objects that the stable soups leave.
    pub census: bool,
    /// All the rules, if there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
    /// The values of alpha. None at all stands for 1 alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alphas: Vec<String>,
    /// The values of noise. None at all stands for 0 alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noises: Vec<String>,
}

/// The rules of an ensemble that has several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::survey) struct Sweep {
    /// Each is a rule, the text of a rule's file, or `MIN..MAX`.
    rules: Vec<String>,
    /// The number of different rules that those stand for.
    count: usize,
}

/// The rules in `ranges`, in order and without repeats.
fn all_rules(ranges: &[RangeInclusive<Rule>]) -> Result<Vec<Rule>> {
    let (mut rules, mut seen) = (Vec::new(), HashSet::default());
    for range in ranges {
        let all = Rule::all_in(range)?.into_iter();
        rules.extend(all.filter(|rule| ranges.len() == 1 || seen.insert(rule.clone())));
    }
    Ok(rules)
}

/// Renames each table in `rules` that has the name of an earlier one, since only its name tells its
/// rows from the other's. It gets the first of `NAME-2`, `NAME-3` and so on that no rule has.
fn rename_namesakes(rules: &mut [Rule], limits: &Limits) -> Result<()> {
    let tables = rules.iter().filter(|rule| rule.table().is_some());
    let mut taken: HashSet<String> = tables.map(Rule::to_string).collect();
    let mut seen = HashSet::default();
    for rule in rules {
        let Some(table) = rule.table().filter(|_| !seen.insert(rule.to_string())) else { continue };
        let mut names = (2..).map(|number| format!("{rule}-{number}"));
        let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        *rule = Rule::from_table(&name, table, false, limits)?;
    }
    Ok(())
}

/// How a [`Schedule`] is stored. Defining this here keeps serde out of the public type.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Schedule", rename_all = "snake_case")]
enum StoredSchedule {
    Every(u64),
    LogSamples(u32),
}

/// One combination of rule, grid, density, alpha and noise in an ensemble. Statistics are computed
/// for each group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Group {
    /// The grid's width.
    pub width: u64,
    /// The grid's height.
    pub height: u64,
    /// The probability that each cell of a soup starts alive.
    pub density: Density,
    /// The index of the rule in [`Tables::rules`](super::Tables::rules).
    pub rule: usize,
    /// The probability that a cell takes the rule's answer. See [`Chance`].
    pub alpha: Density,
    /// The probability that a cell is flipped.
    pub noise: Density,
}

impl Group {
    /// The chance that the group's soup with this `seed` meets.
    pub(super) fn chance(&self, seed: u64) -> Chance {
        Chance::new(seed).alpha(self.alpha).noise(self.noise)
    }
}

/// A [`EnsembleJob`] with its lists parsed, and its sampled generations listed.
pub(super) struct EnsembleSetup {
    pub job: EnsembleJob,
    pub rules: Vec<Rule>,
    /// Each grid, with its width and height.
    pub grids: Vec<(Topology, (u64, u64))>,
    pub densities: Vec<Density>,
    pub alphas: Vec<Density>,
    pub noises: Vec<Density>,
    /// The generations at which the curves are sampled, in increasing order.
    pub samples: Vec<u64>,
}

impl EnsembleJob {
    /// Sets the rules to all those in `ranges`.
    pub(super) fn set_rules(&mut self, ranges: &[RangeInclusive<Rule>]) -> Result<()> {
        let rules = all_rules(ranges)?;
        let first = rules.first().ok_or_else(|| Error::usage("an ensemble needs a rule"))?;
        (self.rule, self.table) = (first.to_string(), first.table().map(str::to_owned));
        let text = |range: &RangeInclusive<Rule>| match (range.start(), range.end()) {
            (start, end) if start != end => format!("{start}..{end}"),
            (rule, _) => rule.table().map_or_else(|| rule.to_string(), str::to_owned),
        };
        let count = rules.len();
        self.sweep = (count > 1).then(|| Sweep { rules: ranges.iter().map(text).collect(), count });
        Ok(())
    }

    fn rules(&self) -> Result<Vec<Rule>> {
        let Some(Sweep { rules, count }) = &self.sweep else {
            return Ok(vec![self.table.as_ref().unwrap_or(&self.rule).parse()?]);
        };
        let range = |text: &String| {
            Rule::parse_range(text)
                .map_or_else(|| text.parse().map(|rule: Rule| rule.clone()..=rule), Ok)
        };
        Some(all_rules(&rules.iter().map(range).collect::<Result<Vec<_>>>()?)?)
            .filter(|rules| rules.len() == *count)
            .ok_or_else(|| Error::input("the job's list of rules is damaged"))
    }

    /// Parses each grid, and gives it with its width and height.
    fn grids(&self) -> Result<Vec<(Topology, (u64, u64))>> {
        let parse = |text: &String| {
            let grid: Topology = text.parse()?;
            let sides = grid.width().zip(grid.height());
            Ok((grid, sides.ok_or_else(|| Error::usage("an ensemble needs a finite grid"))?))
        };
        self.grids.iter().map(parse).collect()
    }

    /// Parses the job and checks that it can be run: that the rules allow any census and any noise,
    /// and that the soups fit their grids, the limits and the engine.
    pub(super) fn setup(&self, simulations: &SimulationBuilder) -> Result<EnsembleSetup> {
        let setup = EnsembleSetup::new(self, &simulations.limits)?;
        if self.census && setup.rules.iter().any(Rule::has_b0) {
            return Err(Error::usage(
                "a rule with B0 leaves no separate objects, so it has no census",
            ));
        }
        if self.census && setup.rules.iter().any(Rule::has_marks) {
            return Err(Error::usage(
                "the marks of History and Super hide the objects, so take the census under the \
                 rule without that suffix, which has the same live cells",
            ));
        }
        if self.census && setup.alphas.contains(&Density::EMPTY) {
            return Err(Error::usage(
                "with an alpha of 0 a soup never changes, so it has no census",
            ));
        }
        let sizes: HashSet<(u64, u64)> = setup.grids.iter().map(|&(_, size)| size).collect();
        if sizes.len() < setup.grids.len() {
            return Err(Error::usage(
                "two grids have the same size, so their rows could not be told apart",
            ));
        }
        let noisiest = setup.noises.iter().copied().max().unwrap_or(Density::EMPTY);
        let simulations = simulations.clone().chance(Chance::default().noise(noisiest));
        for &(ref grid, (grid_width, grid_height)) in &setup.grids {
            let (width, height) = self.size.unwrap_or((grid_width, grid_height));
            if width > grid_width || height > grid_height {
                let message =
                    format!("the soups' size is larger than the {grid_width}x{grid_height} grid");
                return Err(Error::usage(message));
            }
            simulations
                .limits
                .check_cells("the soup's area", u128::from(width) * u128::from(height))?;
            for rule in &setup.rules {
                simulations.limits.check_cancel()?;
                simulations.simulator(&blank(rule, grid)?)?;
            }
        }
        Ok(setup)
    }

    /// The numbers of rules, grids, densities, alphas and noises. The groups go through their
    /// combinations in that order, so that the noise changes fastest.
    fn counts(&self) -> [usize; 5] {
        let rules = self.sweep.as_ref().map_or(1, |sweep| sweep.count);
        [
            rules,
            self.grids.len(),
            self.densities.len(),
            self.alphas.len().max(1),
            self.noises.len().max(1),
        ]
    }
}

impl Job for EnsembleJob {
    type Results = EnsembleBatch;

    fn seeds(&self) -> Range<u64> {
        self.seeds.clone()
    }

    fn groups(&self) -> usize {
        self.counts().into_iter().fold(1, usize::saturating_mul)
    }

    fn extends(&self, other: &Self) -> bool {
        let (own, others) = (&self.seeds, &other.seeds);
        own != others
            && own.start <= others.start
            && others.end <= own.end
            && *other == Self { seeds: others.clone(), ..self.clone() }
    }

    /// A batch covers about 2^17 cells of grid.
    fn batch_lengths(&self) -> Result<impl Iterator<Item = u64>> {
        let (grids, counts) = (self.grids()?, self.counts());
        Ok((0..self.groups()).map(move |group| {
            let (_, (width, height)) = grids[digits(group, counts)[1]];
            ((1 << 17) / width.saturating_mul(height)).clamp(1, 512)
        }))
    }
}

/// The digits of `number`, highest first, when each place has its own base.
fn digits<const N: usize>(mut number: usize, bases: [usize; N]) -> [usize; N] {
    let mut digits = [0; N];
    for (digit, base) in digits.iter_mut().zip(bases).rev() {
        (*digit, number) = (number % base, number / base);
    }
    digits
}

/// An empty pattern under `rule` on `grid`.
fn blank(rule: &Rule, grid: &Topology) -> Result<Pattern> {
    Pattern::default().with_rule(rule.clone()).with_topology(grid.clone())
}

impl EnsembleSetup {
    /// The memory needed for each sampled generation: its number, and its sums in a batch, in a
    /// group's totals and as JSON.
    const BYTES_PER_SAMPLE: u128 = 128;

    pub fn new(job: &EnsembleJob, limits: &Limits) -> Result<Self> {
        if !(1..=MAX_SEEDS).contains(&job.seeds.end.saturating_sub(job.seeds.start)) {
            return Err(Error::usage(
                "the range must hold from 1 to 2^32 seeds, and its end is not one of them",
            ));
        }
        if job.grids.is_empty() || job.densities.is_empty() {
            return Err(Error::usage("an ensemble needs a grid and a density"));
        }
        if job.groups() > MAX_GROUPS {
            return Err(Error::too_large("an ensemble has at most 2^30 combinations of its lists"));
        }
        job.samples.check()?;
        if let Schedule::Every(stride) = job.samples {
            let bytes = u128::from(job.generations / stride) * Self::BYTES_PER_SAMPLE;
            limits.check_memory("a curve sampled this often", bytes)?;
        }
        let samples = job.samples.offsets(job.generations).collect();
        let parse = |texts: &[String], default| -> Result<Vec<Density>> {
            if texts.is_empty() {
                Ok(vec![default])
            } else {
                texts.iter().map(|text| text.parse()).collect()
            }
        };
        let mut rules = job.rules()?;
        rename_namesakes(&mut rules, limits)?;
        Ok(Self {
            job: job.clone(),
            rules,
            grids: job.grids()?,
            densities: parse(&job.densities, Density::EMPTY)?,
            alphas: parse(&job.alphas, Density::FULL)?,
            noises: parse(&job.noises, Density::EMPTY)?,
            samples,
        })
    }

    /// The group with this index in the order of the tables.
    pub fn group(&self, index: usize) -> Group {
        let [rule, grid, density, alpha, noise] = digits(index, self.job.counts());
        let (_, (width, height)) = self.grids[grid];
        let (alpha, noise) = (self.alphas[alpha], self.noises[noise]);
        Group { width, height, density: self.densities[density], rule, alpha, noise }
    }

    /// An empty pattern with the rule and the grid of the group with this index.
    pub fn blank(&self, index: usize) -> Result<Pattern> {
        let [rule, grid, ..] = digits(index, self.job.counts());
        blank(&self.rules[rule], &self.grids[grid].0)
    }

    /// An estimate of the memory that this setup holds, allowing for its vectors' spare capacity.
    pub fn bytes(&self) -> u128 {
        2 * (size_of_val(&self.samples[..]) + size_of_val(&self.rules[..])) as u128
    }
}
