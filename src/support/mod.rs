//! General utilities that are not specific to Life: errors, limits, threads, files and records.

pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod limits;
pub(crate) mod record;
pub(crate) mod system;
pub(crate) mod text;
pub(crate) mod warning;
pub(crate) mod workers;
