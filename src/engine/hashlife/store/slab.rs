//! The memory of one of HashLife's hash tables of nodes: a large array that starts as zeros and is
//! read in no order.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;
use zerocopy::{FromBytes, IntoBytes};

/// Below this many bytes, clearing whole huge pages costs more than they save.
const LEAST_MAPPED: usize = 8 << 20;

/// An array of a fixed length. A large one is mapped, so that the system can be asked for huge
/// pages. With small pages, nearly every read of a large table misses the cache of addresses as
/// well as that of data.
#[derive(Debug)]
pub(in crate::engine::hashlife) enum Slab<T: Pod> {
    Allocated(Vec<T>),
    Mapped(MmapMut),
}

impl<T: Pod> Slab<T> {
    pub fn zeroed(length: usize) -> Self {
        let bytes = length * size_of::<T>();
        let Some(Ok(memory)) = (bytes >= LEAST_MAPPED).then(|| MmapMut::map_anon(bytes)) else {
            return Self::Allocated(vec![T::zeroed(); length]);
        };
        crate::support::system::prefer_huge_pages(&memory);
        Self::Mapped(memory)
    }

    /// The same memory as atomics, through which several threads can add nodes at once. They must
    /// be as large as a `T` and no more aligned.
    #[inline(always)]
    pub fn as_atomic<A: FromBytes + IntoBytes>(&mut self) -> &[A] {
        const { assert!(size_of::<A>() == size_of::<T>() && align_of::<A>() <= align_of::<T>()) };
        <[A]>::mut_from_bytes(bytemuck::cast_slice_mut(self)).map_or(&[], |atomics| atomics)
    }
}

impl<T: Pod> Clone for Slab<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: Pod> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Allocated(items) => items,
            Self::Mapped(memory) => bytemuck::cast_slice(memory),
        }
    }
}

impl<T: Pod> DerefMut for Slab<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Allocated(items) => items,
            Self::Mapped(memory) => bytemuck::cast_slice_mut(memory),
        }
    }
}
