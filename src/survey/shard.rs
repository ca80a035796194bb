//! One part of a job, and which task of a Slurm array does it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Shard `index` of `count`, which has the same run of seeds in every group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shard {
    pub index: u64,
    pub count: u64,
    /// The scheduler's number for the task of shard 0, and from one task to the next, so that one
    /// task can be run again alone.
    first_task: u64,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    task_step: u64,
}

fn one() -> u64 {
    1
}

fn is_one(step: &u64) -> bool {
    *step == 1
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1, first_task: 0, task_step: 1 };

    pub fn new(index: u64, count: u64) -> Result<Self> {
        if index >= count {
            return Err(Error::usage(format!(
                "there is no shard {index} of {count}: they count from 0"
            )));
        }
        Ok(Self { index, count, ..Self::WHOLE })
    }

    /// This process's part of its job array. An array smaller than the one that has `begun` the job
    /// is a rerun of some of its tasks.
    pub fn of_slurm_task(begun: Option<Self>) -> Result<Self> {
        let variable = |name: &str| {
            std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u64>().ok()
        };
        let (task, count) = variable("ID").zip(variable("COUNT")).ok_or_else(|| {
            Error::usage("SLURM_ARRAY_TASK_ID or _COUNT is not set; submit this as a job array")
        })?;
        let array = match begun {
            Some(begun) if count < begun.count => begun,
            _ => {
                let first_task = variable("MIN").unwrap_or(0);
                // Slurm's own STEP is 1 for a list such as 2,4,6, so the ends and the count decide.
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

    /// Whether its array numbers the tasks otherwise than the shards.
    pub fn has_own_task_numbers(&self) -> bool {
        (self.first_task, self.task_step) != (0, 1)
    }

    /// The task of its array that does shard `index`.
    pub fn task_of(&self, index: u64) -> u64 {
        self.first_task.saturating_add(index.saturating_mul(self.task_step))
    }

    /// Its part of some seeds.
    pub fn seeds_of(&self, seeds: &Range<u64>) -> Range<u64> {
        let length = u128::from(seeds.end.saturating_sub(seeds.start));
        let boundary =
            |index: u64| seeds.start + (length * u128::from(index) / u128::from(self.count)) as u64;
        boundary(self.index)..boundary(self.index + 1)
    }
}
