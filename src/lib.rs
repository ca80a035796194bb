//! A headless Game of Life simulator: any torus or the plane, the population of every generation,
//! and every common pattern format.
//!
//! ```
//! use torlife::{Format, Pattern, Simulation, Topology, Writer};
//!
//! let pattern: Pattern = "b2o$2o$bo!".parse()?; // the R-pentomino
//! let mut life = Simulation::new(&pattern.with_topology(Topology::torus(1000, 1000)?)?)?;
//! let mut peak = 0;
//! life.advance_with(1103, |_generation, population| peak = peak.max(population))?;
//! assert_eq!((peak, life.population()), (319, 116));
//! Writer::new(Format::Rle).write(&life.pattern()?, std::io::stdout())?;
//! # Ok::<(), torlife::Error>(())
//! ```
//!
//! A [`Reader`] turns a file into a [`Pattern`], a [`Simulation`] advances it, and a [`Writer`]
//! saves it. Nothing here prints or exits: faults are [`Error`]s, and what is merely doubtful is a
//! [`Warning`].
//!
//! The default feature, `cli`, builds the `torlife` command. A library needs none of it, so depend
//! on this crate with `default-features = false`.

// Some of the core is there for the command alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod engine;
mod error;
mod format;
mod limits;
mod model;
mod simulation;

#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod render;
#[cfg(feature = "cli")]
mod run;
#[cfg(feature = "cli")]
mod survey;

pub use error::{Error, ErrorKind, Position, Result};
pub use format::{Format, Reader, Warning, Writer};
pub use limits::Limits;
pub use model::cells::CellSet;
pub use model::geometry::{Cell, Rect, Transform};
pub use model::pattern::{Oversize, Pattern};
pub use model::rule::Rule;
pub use model::soup::{Density, Soup};
pub use model::topology::Topology;
pub use simulation::{Engine, Simulation, SimulationBuilder};

/// The whole of the `torlife` command, for its binary. It is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __command_line;

type HashMap<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
type HashSet<T> = hashbrown::HashSet<T, rustc_hash::FxBuildHasher>;
