//! Many random soups, run until they are stable, and their statistics.
//!
//! ```
//! use torlife::Topology;
//! use torlife::survey::Ensemble;
//!
//! let tables = Ensemble::new([Topology::torus(20, 20)?], ["0.375".parse()?], 0..500).tables()?;
//! assert_eq!(tables.runs.len(), 500);
//! let mean = tables.summary[0].lifespan_mean.unwrap();
//! assert!((180.0..240.0).contains(&mean)); // the published mean is 210
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! A large [`Ensemble`] goes to a folder instead, where it can be resumed, or divided into shards
//! that [`merge`] joins. Every sum is of integers and every order is the job's own, so no byte of
//! the tables depends on threads, shards or interruptions.

mod batch;
mod curves;
mod ensemble;
mod files;
mod folder;
mod job;
mod journal;
mod merge;
#[cfg(feature = "plot")]
mod plot;
mod shard;
mod tables;

pub use ensemble::{Ensemble, Receipt};
pub use job::Group;
pub use merge::merge;
pub use tables::{CensusRow, CurveRow, RunRow, SummaryRow, Tables};
