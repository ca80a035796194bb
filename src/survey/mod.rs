//! Surveys of many random soups. An [`Ensemble`] gathers statistics, such as lifespans, on finite
//! grids. A [`Search`] counts the objects that soups leave on the plane.
//!
//! ```
//! use torlife::Topology;
//! use torlife::survey::{Ensemble, Search};
//!
//! let tables = Ensemble::new([Topology::torus(20, 20)?], ["0.375".parse()?], 0..500).tables()?;
//! assert_eq!(tables.runs.len(), 500);
//! let mean = tables.summary[0].lifespan_mean.unwrap();
//! assert!((180.0..240.0).contains(&mean)); // the published mean is 210
//!
//! let haul = Search::new("k_example", 200).haul()?;
//! assert!(haul.census[0].species.count > 1000); // about seven blocks a soup
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! A large job can write its results to a folder instead of returning them. It can then be resumed
//! after an interruption, or divided into *shards*: parts that run separately, and that [`merge()`]
//! joins. The results are the same byte for byte whatever the threads, shards or interruptions,
//! because only integers are summed and soups are always taken in the order of their seeds.

mod ensemble;
mod extension;
mod folder;
mod job;
mod journal;
mod kind;
mod merge;
mod runner;
mod search;
mod shard;
mod stored_batches;

use std::path::Path;

pub use ensemble::{CensusRow, CurveRow, Ensemble, Group, RunRow, SummaryRow, Tables};
#[doc(hidden)]
pub use ensemble::{GroupColumns, TableRow};
#[doc(hidden)]
pub use folder::check_spares;
pub use runner::{Portion, Receipt};
pub use search::{Find, Haul, Notable, Reason, Search, SearchProgress};

use crate::support::error::{Error, Result};
use crate::support::limits::Limits;

/// Combines the shards in `folder` into their job's result files, in the same folder. Returns the
/// total number of soups.
///
/// If a shard is missing, unfinished, damaged or from another job, nothing is written, and the
/// error's [`Remedy`](crate::Remedy) names any shards to run again.
pub fn merge(folder: impl AsRef<Path>, limits: &Limits) -> Result<u64> {
    let folder = folder::Folder::new(folder.as_ref(), limits);
    let job = merge::commonest_job(&folder)?;
    match (job.parse(), job.parse()) {
        (Some(job), _) => merge::merge::<ensemble::PreparedEnsemble>(job, &folder, limits),
        (_, Some(job)) => merge::merge::<search::PreparedSearch>(job, &folder, limits),
        _ => Err(Error::input("these shards are of neither an ensemble nor a search")
            .in_file(folder.path().display())),
    }
}
