//! The data model: cells, rules, grids and patterns. No simulation engine is in this module.

pub(crate) mod cells;
pub(crate) mod chance;
pub(crate) mod geometry;
pub(crate) mod pattern;
pub(crate) mod quadtree;
pub(crate) mod rule;
pub(crate) mod soup;
pub(crate) mod topology;
