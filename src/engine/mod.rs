//! The engines, which advance cells. They differ only in speed: each gives what [`cells`] gives.
//!
//! An engine decides *where* to compute: which parts of the grid can change, and what can be
//! remembered. *How* a rule is computed there is the job of a [`kernel`].

mod adaptive;
mod board;
mod cells;
mod circuit;
mod dense;
mod hashlife;
mod kernel;
mod lookups;
mod planes;
pub(crate) mod simulation;
mod small_plane;
mod small_torus;
mod sparse;
mod stepper;
mod tiles;
mod world;

pub(crate) use adaptive::Adaptive;
pub(crate) use board::Board;
pub(crate) use cells::Cells;
#[cfg(test)]
pub(crate) use cells::next_generation;
pub(crate) use dense::{Dense, DenseCounts};
pub(crate) use hashlife::HashLife;
pub(crate) use small_plane::{SmallPlane, Snapshot};
pub(crate) use small_torus::SmallTorus;
pub(crate) use sparse::sparse;
pub(crate) use stepper::{Changes, Curve, Stepper, WorkPlan};
#[cfg(test)]
pub(crate) use tiles::Tiles;
pub(crate) use world::World;
