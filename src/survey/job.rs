//! What an ensemble is asked to do, and how that is divided.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::model::pattern::Pattern;
use crate::model::soup::Density;
use crate::run::Schedule;
use crate::simulation::SimulationBuilder;

/// Every argument that affects the results. It is stored in shards and in the manifest, so rules,
/// grids and densities are held as their canonical text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Job {
    pub rule: String,
    pub grids: Vec<String>,
    pub densities: Vec<String>,
    pub seeds: Range<u64>,
    /// The size of each soup, if it does not fill its grid.
    pub size: Option<(u64, u64)>,
    pub generations: u64,
    pub samples: Schedule,
    pub census: bool,
}

/// Shard `index` of `count`, which has the same run of seeds in every group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
    /// The scheduler's number for the task of shard 0, so that one task can be run again alone.
    pub first_task: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1, first_task: 0 };
}

/// One grid at one density.
pub(super) struct Group {
    pub width: u64,
    pub height: u64,
    pub density: Density,
    /// The rule and the grid, with no cells.
    pub blank: Pattern,
}

impl Job {
    /// So that sums of squares of populations stay within 128 bits.
    pub const MOST_SEEDS: u64 = 1 << 32;

    /// Refuses, before any file is touched, a job that could not finish.
    pub fn check(&self, simulations: &SimulationBuilder, limits: &Limits) -> Result<()> {
        for group in self.groups()? {
            let (width, height) = self.size.unwrap_or((group.width, group.height));
            if width > group.width || height > group.height {
                return Err(Error::usage(format!(
                    "--size is larger than the {}x{} grid",
                    group.width, group.height
                )));
            }
            limits.check_cells("the soup's area", u128::from(width) * u128::from(height))?;
            if simulations.world(&group.blank)?.rule.has_b0() && self.census {
                return Err(Error::usage(
                    "a rule with B0 leaves no separate objects, so it has no --census",
                ));
            }
        }
        self.samples(limits).map(drop)
    }

    /// In the order of the tables: by grid, then by density.
    pub(super) fn groups(&self) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        for grid in &self.grids {
            let blank =
                Pattern::default().with_rule(self.rule.parse()?).with_topology(grid.parse()?)?;
            let grid = blank.topology()?;
            let (width, height) = grid
                .width()
                .zip(grid.height())
                .ok_or_else(|| Error::usage("an ensemble needs a finite grid"))?;
            for density in &self.densities {
                groups.push(Group {
                    width,
                    height,
                    density: density.parse()?,
                    blank: blank.clone(),
                });
            }
        }
        Ok(groups)
    }

    /// The generations in `curves.csv`.
    pub(super) fn samples(&self, limits: &Limits) -> Result<Vec<u64>> {
        if let Schedule::Every(stride) = self.samples {
            limits.check_memory(
                "a curve sampled this often",
                u128::from(self.generations / stride.max(1)) * 128,
            )?;
        }
        Ok(self.samples.offsets(self.generations).collect())
    }

    pub(super) fn seeds_of(&self, part: Shard) -> Range<u64> {
        let length = u128::from(self.seeds.end.saturating_sub(self.seeds.start));
        let boundary = |index: u64| {
            self.seeds.start + (length * u128::from(index) / u128::from(part.count)) as u64
        };
        boundary(part.index)..boundary(part.index + 1)
    }

    pub fn runs(&self, part: Shard) -> u64 {
        let seeds = self.seeds_of(part);
        (seeds.end - seeds.start).saturating_mul((self.grids.len() * self.densities.len()) as u64)
    }

    /// Each batch's group and seeds. Their number is part of the shard format.
    pub(super) fn batches(&self, part: Shard) -> Result<impl Iterator<Item = (usize, Range<u64>)>> {
        let seeds = self.seeds_of(part);
        Ok(self.groups()?.into_iter().enumerate().flat_map(move |(index, group)| {
            let length = ((1 << 17) / group.width.saturating_mul(group.height)).clamp(1, 512);
            let end = seeds.end;
            seeds
                .clone()
                .step_by(length as usize)
                .map(move |first| (index, first..first.saturating_add(length).min(end)))
        }))
    }
}
