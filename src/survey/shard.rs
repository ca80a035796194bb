//! Shards, the parts into which a survey is divided to run as separate processes, and how the tasks
//! of a Slurm job array map onto them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::support::error::{Error, Result};

/// Part `index` of a job that is divided into `count` parts. A shard covers one consecutive range
/// of the job's seeds, for every grid and density.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shard {
    pub index: u64,
    pub count: u64,
    /// The Slurm task id that runs shard 0. It is stored so that one task can be run again alone.
    first_task: u64,
    /// The difference between the Slurm task ids of consecutive shards.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    task_step: u64,
}

/// The `task_step` of a stored shard that leaves it out.
fn one() -> u64 {
    1
}

fn is_one(step: &u64) -> bool {
    *step == 1
}

impl Shard {
    /// The only shard of a job that is not divided.
    pub const WHOLE: Self = Self { index: 0, count: 1, first_task: 0, task_step: 1 };

    pub fn new(index: u64, count: u64) -> Result<Self> {
        if index >= count {
            return Err(Error::usage(format!(
                "there is no shard {index} of {count}: they count from 0"
            )));
        }
        Ok(Self { index, count, ..Self::WHOLE })
    }

    /// The shard that this process should run, according to Slurm's environment variables.
    ///
    /// `existing` is any shard of this job that is already in the folder. If the current array has
    /// fewer tasks than that shard's did, it is taken as a rerun of some of the original tasks, and
    /// the original numbering is used.
    pub fn of_slurm_task(existing: Option<Self>) -> Result<Self> {
        let variable = |name: &str| {
            std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u64>().ok()
        };
        let (task, count) = variable("ID").zip(variable("COUNT")).ok_or_else(|| {
            Error::usage("SLURM_ARRAY_TASK_ID or _COUNT is not set; submit this as a job array")
        })?;
        let array = match existing {
            Some(existing) if count < existing.count => existing,
            _ => {
                let first_task = variable("MIN").unwrap_or(0);
                // SLURM_ARRAY_TASK_STEP is 1 for a list such as 2,4,6, so the step is worked out
                // from the lowest id, the highest id and the number of tasks.
                let span = variable("MAX").and_then(|last| last.checked_sub(first_task));
                let gaps = count.saturating_sub(1);
                let task_step = span.and_then(|span| span.checked_div(gaps)).unwrap_or(1);
                if span.is_some_and(|span| span != task_step * gaps) {
                    return Err(Error::usage(
                        "the job array's tasks must be evenly spaced, as 0-99 or 1-99:2 are",
                    ));
                }
                Self { index: 0, count, first_task, task_step }
            }
        };
        let index = task
            .checked_sub(array.first_task)
            .and_then(|offset| offset.checked_div(array.task_step));
        let index = index.filter(|&index| index < array.count && array.task_of(index) == task);
        let outside =
            || Error::usage(format!("task {task} is outside the job's array of {}", array.count));
        Ok(Self { index: index.ok_or_else(outside)?, ..array })
    }

    /// Whether the Slurm task ids differ from the shard numbers 0, 1, 2 and so on.
    pub fn has_custom_task_ids(&self) -> bool {
        (self.first_task, self.task_step) != (0, 1)
    }

    /// The id of the Slurm task that runs shard `index` of the same job array.
    pub fn task_of(&self, index: u64) -> u64 {
        self.first_task.saturating_add(index.saturating_mul(self.task_step))
    }

    /// The part of a job's `seeds` that this shard runs.
    pub fn seeds_of(&self, seeds: &Range<u64>) -> Range<u64> {
        let length = u128::from(seeds.end.saturating_sub(seeds.start));
        let boundary =
            |index: u64| seeds.start + (length * u128::from(index) / u128::from(self.count)) as u64;
        boundary(self.index)..boundary(self.index + 1)
    }
}
