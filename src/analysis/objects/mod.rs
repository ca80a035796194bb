//! Cuts a settled pattern into *objects*, and names and counts them. An object is a still life, an
//! oscillator or a spaceship: a group of cells that is periodic when it is alone on the plane.
//!
//! Distance does not tell which cells belong together. The quadrants of a pulsar do not touch but
//! need each other, while the two blocks of a bi-block are as close and do not. So the cells are
//! run for some generations, called a *window*, to see which of them affect each other:
//!
//! - [`separation`] watches the cells through a window, and returns the groups that did not
//!   interact.
//! - [`orbit`] runs one group alone, to find its period and how it moves. On a finite grid,
//!   [`unfolding`] first puts a group that lies across the edge back in one piece.
//! - [`decomposer`] repeats those two steps with longer windows until every group is periodic. The
//!   result is a [`decomposition`], which predicts the cells of any generation by arithmetic.
//!
//! That is slow, and most ash is the same few objects over and over. So the [`recogniser`] cuts ash
//! into [`clusters`] that are too far apart to interact, decomposes each new shape of cluster once,
//! and looks it up from then on.
//!
//! All of this works from the rule's definition, so it serves any number of states and any range.
//! It needs only that empty space stays empty.
//!
//! A pattern that has not settled can still be taken apart as it stands, by an [`inventory`].
//!
//! Each object is identified by its [`apgcode`], and the common ones have [`names`]. A [`census`]
//! counts the objects with each code.

pub(super) mod apgcode;
pub(super) mod census;
mod clusters;
pub(super) mod decomposer;
pub(super) mod decomposition;
pub(super) mod disjoint_sets;
pub(super) mod inventory;
mod names;
pub(super) mod orbit;
pub(super) mod recogniser;
mod separation;
pub(super) mod unfolding;
