//! An ensemble's arguments: [`Job`] as they are stored in files, and [`Setup`] parsed for use.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::model::soup::Density;
use crate::model::topology::Topology;
use crate::simulation::{Schedule, SimulationBuilder};

/// The most seeds in an ensemble. It keeps the sums of squared populations within 128 bits.
const MAX_SEEDS: u64 = 1 << 32;

/// Every argument that affects the results. It is stored in shards and in the manifest, so rules,
/// grids and densities are held as their canonical text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::survey) struct Job {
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
}

/// How a [`Schedule`] is stored. Defining this here keeps serde out of the public type.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Schedule", rename_all = "snake_case")]
enum StoredSchedule {
    Every(u64),
    LogSamples(u32),
}

/// One combination of grid and density in an ensemble. Statistics are computed for each group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Group {
    /// The grid's width.
    pub width: u64,
    /// The grid's height.
    pub height: u64,
    /// The probability that each cell of a soup starts alive.
    pub density: Density,
}

/// A [`Job`] with its rule, grids and densities parsed, and its sampled generations listed.
pub(super) struct Setup {
    pub job: Job,
    pub rule: Rule,
    /// Each group with its grid, in the order of the tables: by grid, then by density.
    pub groups: Vec<(Group, Topology)>,
    /// The generations at which the curves are sampled, in increasing order.
    pub samples: Vec<u64>,
}

impl Job {
    /// Parses the job and checks that it can be run: that the rule allows any census, and that the
    /// soups fit their grids, the limits and the engine.
    pub(super) fn setup(&self, simulations: &SimulationBuilder) -> Result<Setup> {
        let setup = Setup::new(self, &simulations.limits)?;
        if setup.rule.has_b0() && self.census {
            return Err(Error::usage(
                "a rule with B0 leaves no separate objects, so it has no census",
            ));
        }
        for (index, &(group, _)) in setup.groups.iter().enumerate().step_by(self.densities.len()) {
            let (width, height) = setup.soup_size(group);
            if width > group.width || height > group.height {
                let message = format!(
                    "the soups' size is larger than the {}x{} grid",
                    group.width, group.height
                );
                return Err(Error::usage(message));
            }
            simulations
                .limits
                .check_cells("the soup's area", u128::from(width) * u128::from(height))?;
            simulations.simulator(&setup.blank(index)?)?;
        }
        Ok(setup)
    }

    /// Parses each combination of grid and density, in order of grid and then of density.
    fn groups(&self) -> Result<Vec<(Group, Topology)>> {
        let mut groups = Vec::new();
        for grid in &self.grids {
            let grid: Topology = grid.parse()?;
            let sides = grid.width().zip(grid.height());
            let (width, height) =
                sides.ok_or_else(|| Error::usage("an ensemble needs a finite grid"))?;
            for density in &self.densities {
                groups.push((Group { width, height, density: density.parse()? }, grid.clone()));
            }
        }
        Ok(groups)
    }

    /// The number of soups in the whole job.
    pub fn runs(&self) -> u64 {
        (self.seeds.end - self.seeds.start)
            .saturating_mul((self.grids.len() * self.densities.len()) as u64)
    }

    /// The number of soups in a batch, for each group. A batch covers about 2^17 cells of grid.
    pub fn batch_lengths(&self) -> Result<Vec<u64>> {
        let length = |(group, _): (Group, _)| {
            ((1 << 17) / group.width.saturating_mul(group.height)).clamp(1, 512)
        };
        Ok(self.groups()?.into_iter().map(length).collect())
    }
}

impl Setup {
    /// The memory needed for each sampled generation: its number, and its sums in a batch, in a
    /// group's totals and as JSON.
    const BYTES_PER_SAMPLE: u128 = 128;

    pub fn new(job: &Job, limits: &Limits) -> Result<Self> {
        if !(1..=MAX_SEEDS).contains(&job.seeds.end.saturating_sub(job.seeds.start)) {
            return Err(Error::usage(
                "the range must hold from 1 to 2^32 seeds, and its end is not one of them",
            ));
        }
        if job.grids.is_empty() || job.densities.is_empty() {
            return Err(Error::usage("an ensemble needs a grid and a density"));
        }
        job.samples.check()?;
        if let Schedule::Every(stride) = job.samples {
            let bytes = u128::from(job.generations / stride) * Self::BYTES_PER_SAMPLE;
            limits.check_memory("a curve sampled this often", bytes)?;
        }
        let samples = job.samples.offsets(job.generations).collect();
        Ok(Self {
            job: job.clone(),
            rule: job.table.as_ref().unwrap_or(&job.rule).parse()?,
            groups: job.groups()?,
            samples,
        })
    }

    /// The width and height in cells of the soups of `group`.
    pub fn soup_size(&self, group: Group) -> (u64, u64) {
        self.job.size.unwrap_or((group.width, group.height))
    }

    /// An empty pattern with the job's rule, on the grid of the group with this index.
    pub fn blank(&self, group: usize) -> Result<Pattern> {
        Pattern::default().with_rule(self.rule.clone()).with_topology(self.groups[group].1.clone())
    }

    /// An estimate of the memory that this setup holds, allowing for its vectors' spare capacity.
    pub fn bytes(&self) -> u128 {
        2 * (size_of_val(&self.samples[..]) + size_of_val(&self.groups[..])) as u128
    }
}
