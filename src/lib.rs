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
//! # Jobs
//!
//! | To | See |
//! |---|---|
//! | Read a file, pasted text or a built-in name | [`Pattern::open`], [`Reader`], [`Input`] |
//! | Read or write several patterns in one file | [`Input::each`], [`Writer::collection`] |
//! | Start from a classic or a random soup | [`Pattern::builtin`], [`Soup`], [`Pattern::hashsoup`] |
//! | Read, set, remove, list and compare cells | [`Pattern`], [`CellSet`] |
//! | Read and set states, or a whole matrix of them | [`Pattern::state`], [`Pattern::matrix`] |
//! | Join, cut, move and repeat patterns | [`Pattern::union`] and the methods after it |
//! | Compare two patterns, or find and replace one in another | [`compare`] |
//! | Choose a rule or a grid | [`Rule`], [`Topology`] |
//! | Save in any format, as a PNG or as an apgcode | [`Pattern::save`], [`Writer`] |
//! | Step, and edit between steps | [`Simulation`] |
//! | Update cells asynchronously, or add noise | [`Chance`] |
//! | Step a batch of arrays, or take a run as arrays | [`Boards`], [`SimulationBuilder::trajectory`] |
//! | Run with a CSV, snapshots, frames or a GIF | [`run`] |
//! | Watch or stop a run from your own code | [`run::Observer`] |
//! | Find a period, a speed, a lifespan or a census | [`analysis`] |
//! | Draw a picture, an animation or a plot | [`render`] |
//! | Run an ensemble of soups, or search them for rare objects | [`survey`] |
//! | Work through a collection on every core | [`batch`] |
//! | Catalogue files and find duplicates | [`Description`], [`Pattern::digest`], [`Table`] |
//! | Cap memory, work and threads, or cancel | [`Limits`] |
//!
//! The library never prints messages or exits the process. A failure is returned as an [`Error`],
//! and a problem that does not stop the job as a [`Warning`].
//!
//! # Cargo features and build settings
//!
//! | Feature | Gives |
//! |---|---|
//! | `plot` | Line plots as PNG or SVG, of a run or an ensemble |
//! | `cli` (default) | The `torlife` command, and `plot` |
//!
//! The engines rely on inlining, and are unusably slow without it. So a debug build needs an
//! `opt-level` for this crate:
//!
//! ```toml
//! [dependencies]
//! torlife = { version = "0.2", default-features = false, features = ["plot"] }
//!
//! [profile.dev.package.torlife]
//! opt-level = 3
//! ```

pub mod analysis;
pub mod compare;
pub mod render;
pub mod run;
pub mod survey;

mod engine;
mod format;
mod model;
mod support;

pub use analysis::report::{Report, Table};
pub use compare::description::Description;
pub use engine::simulation::{Boards, Engine, Schedule, Simulation, SimulationBuilder, Trajectory};
pub use format::{Format, Input, OutputFiles, Reader};
#[doc(hidden)]
pub use format::{GridChoice, Overrides, read_lines};
pub use model::cells::CellSet;
pub use model::chance::Chance;
pub use model::geometry::{Cell, Rect, Transform};
pub use model::pattern::{Oversize, Pattern};
pub use model::rule::Rule;
pub use model::soup::{Density, Soup, SoupSymmetry};
pub use model::topology::Topology;
#[doc(inline)]
pub use run::batch;
pub use run::writer::{Collection, Writer};
pub use support::error::{Error, ErrorKind, Limit, Position, Remedy, Result};
pub use support::file::Destination;
pub use support::limits::Limits;
#[doc(hidden)]
pub use support::record::{Record, Value};
#[doc(hidden)]
pub use support::text::printable;
pub use support::warning::{Warning, WarningKind};

type HashMap<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
type HashSet<T> = hashbrown::HashSet<T, rustc_hash::FxBuildHasher>;
