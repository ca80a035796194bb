//! Many random soups: the statistics of an [`Ensemble`], or the objects that a [`Search`] finds.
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
//! A large job goes to a folder instead, where it can be resumed, or divided into shards
//! that [`merge`] joins. Every sum is of integers and every order is the job's own, so no byte of
//! the tables depends on threads, shards or interruptions.

mod ensemble;
mod folder;
mod job;
mod journal;
mod merge;
mod runner;
mod search;
mod shard;

pub use ensemble::{CensusRow, CurveRow, Ensemble, Group, RunRow, SummaryRow, Tables};
pub use merge::merge;
pub use runner::{Portion, Receipt};
pub use search::{Find, Haul, Notable, Reason, Search, SearchProgress};
