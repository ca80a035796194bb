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
mod merge;
mod runner;
mod search;
mod shard;

pub use ensemble::{CensusRow, CurveRow, Ensemble, Group, RunRow, SummaryRow, Tables};
#[doc(hidden)]
pub use ensemble::{GroupColumns, TableRow};
#[doc(hidden)]
pub use folder::check_spares;
pub use merge::merge;
pub use runner::{Portion, Receipt};
pub use search::{Find, Haul, Notable, Reason, Search, SearchProgress};
