//! Writing files safely: where an output goes, and making it appear whole or not at all.

mod destination;
mod staged;

pub use destination::Destination;
pub(crate) use destination::{check_folder, create_folder, identity, is_gzip};
pub(crate) use staged::{OutputFile, sync_folder};
