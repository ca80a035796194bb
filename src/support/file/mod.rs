//! Writing files safely. A [`Destination`] says where an output goes, and an [`OutputFile`] writes
//! it so that the file appears complete or not at all.

mod destination;
mod staged;

pub use destination::Destination;
pub(crate) use destination::{
    Identities, check_folder, create_folder, identity, without_extension,
};
pub(crate) use staged::{OutputFile, sync_folder};
