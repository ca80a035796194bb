//! HashLife's own store of nodes, which several threads can add to at once, and in which each
//! branch has room to remember its future.

mod interner;
mod items;
mod slab;
mod view;

pub(super) use interner::Full;
pub(super) use items::LeapCache;
pub(super) use slab::Slab;
pub(super) use view::StoreView;

use crate::model::quadtree::{Bitmap, Stack, Storage, Store};
use interner::Interner;
use items::Branch;

/// The most memory that a store can be trusted to hold before its indices run out.
pub(super) const MOST_BYTES: u64 = 32 << 30;

/// A [`Store`] whose tables threads can share.
pub(super) type SharedStore = Store<Shared>;

#[derive(Clone, Debug, Default)]
pub(super) struct Shared;

impl Storage for Shared {
    type Bitmaps = Interner<Bitmap, 4>;
    type Stacks = Interner<Stack, 5>;
    type Branches = Interner<Branch, 3>;
}
