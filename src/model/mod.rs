//! What Life is made of: cells, rules, grids, and the patterns that hold them. Nothing here steps.

pub(crate) mod cells;
pub(crate) mod chance;
pub(crate) mod geometry;
pub(crate) mod pattern;
pub(crate) mod quadtree;
pub(crate) mod rule;
pub(crate) mod soup;
pub(crate) mod topology;
