//! A table in which equal items have one index, and to which any number of threads can add.
//!
//! HashLife spends nearly all its time here, waiting for memory. A general hash table costs three
//! cache misses in a row for each look-up. This one costs two, the second of which also fetches a
//! branch's `LeapCache`, and it can wait for several look-ups at once.
//!
//! Items are added through a [`View`], which sees the same memory as atomic words. A new item is
//! written to an index that only its view may use, and becomes known when that index is put in a
//! free slot. A table cannot grow while it is viewed.

use std::fmt::Debug;
use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use bytemuck::Pod;

use super::slab::Slab;
use crate::model::cells::set_bits;
use crate::model::quadtree::Table;
use crate::support::workers;

/// The most look-ups that wait for memory together.
pub(super) const MOST_AT_ONCE: usize = 64;

/// Something that can be interned. The item of all zeros always has index 0.
pub(in crate::engine::hashlife) trait Item:
    Pod + Debug + Send + Sync
{
    /// The items that a new table has room for, a power of two.
    const FIRST_ROOM: usize = 32;

    fn hash(&self) -> u64;

    /// Whether the two are to have one index. For speed, this should be free of jumps.
    fn is(&self, other: &Self) -> bool;
}

/// A table of items that are `WORDS` words long.
#[derive(Clone, Debug)]
pub(in crate::engine::hashlife) struct Interner<T: Item, const WORDS: usize> {
    /// The items below `count` are in use, except for spare indices that a view took and did not
    /// need, which hold zeros.
    items: Slab<T>,
    count: usize,
    /// Open addressing with linear probing, at most half full. A slot is 0 if it is free. Otherwise
    /// its low bits are an index, and the bits that no index needs are part of the item's hash.
    slots: Slab<u32>,
}

impl<T: Item, const WORDS: usize> Default for Interner<T, WORDS> {
    fn default() -> Self {
        Self {
            items: Slab::zeroed(T::FIRST_ROOM),
            count: 1,
            slots: Slab::zeroed(2 * T::FIRST_ROOM),
        }
    }
}

impl<T: Item, const WORDS: usize> Table<T> for Interner<T, WORDS> {
    #[inline]
    fn get(&self, index: usize) -> &T {
        &self.items[index]
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.items) + size_of_val(&*self.slots)
    }

    #[inline]
    fn intern(&mut self, item: T) -> u32 {
        if self.count == self.items.len() {
            self.grow(1);
        }
        let mut view = self.view(None);
        let index = view.intern(item);
        self.count = view.unused.start;
        index
    }
}

impl<T: Item, const WORDS: usize> Interner<T, WORDS> {
    /// The number of items that fit before the table must grow.
    pub fn room(&self) -> usize {
        self.items.len()
    }

    /// A view through which to add items. With no `allocator` it may use every spare index, and must
    /// not be cloned. Otherwise its clones take the spare indices a block at a time.
    #[inline(always)]
    pub(super) fn view<'a>(
        &'a mut self,
        allocator: Option<&'a mut IndexAllocator>,
    ) -> View<'a, T, WORDS> {
        let allocator = allocator.map(|allocator| {
            *allocator.next.get_mut() = self.count;
            &*allocator
        });
        let unused = self.count..if allocator.is_some() { self.count } else { self.items.len() };
        let (items, slots) = (self.items.as_atomic(), self.slots.as_atomic());
        View { items, slots, unused, allocator, is_full: false, item: PhantomData }
    }

    /// Notes what the views added, and grows if one was full. If there is more than one of
    /// `threads` to help with that, the caller must be keeping them awake.
    pub(super) fn take_back(&mut self, Usage { count, is_full }: Usage, threads: usize) {
        self.count = count;
        if is_full {
            self.grow(threads);
        }
    }

    #[cold]
    fn grow(&mut self, threads: usize) {
        let room = 2 * self.items.len();
        self.slots = Slab::zeroed(2 * room);
        let full = std::mem::replace(&mut self.items, Slab::zeroed(room));
        let count = self.count;
        let share = count.div_ceil(threads);
        let copies = self.items.chunks_mut(share).zip(full[..count].chunks(share));
        workers::side_by_side(copies, |(copy, items)| copy[..items.len()].copy_from_slice(items));
        drop(full);
        let view = self.view(None);
        let shares = (1..count).step_by(share).map(|first| first..count.min(first + share));
        workers::side_by_side(shares, |indices| view.find_slots_for(indices, threads > 1));
    }
}

/// Shares the spare indices of a table among its views.
pub(super) struct IndexAllocator {
    /// The first index that no view has taken.
    next: AtomicUsize,
    /// The number of indices in a block, which must be at least [`MOST_AT_ONCE`].
    size: usize,
}

impl IndexAllocator {
    pub fn of_size(size: usize) -> Self {
        Self { next: AtomicUsize::new(0), size }
    }
}

/// The error that a table is full. It can grow only once all its views are given back.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine::hashlife) struct Full;

/// How many indices of a table its views have used, and whether one of them ran out.
pub(super) struct Usage {
    count: usize,
    is_full: bool,
}

impl Usage {
    pub fn of<'a, T: 'a, const WORDS: usize>(
        views: impl Iterator<Item = &'a View<'a, T, WORDS>>,
    ) -> Self {
        views.fold(Self { count: 0, is_full: false }, |usage, view| Self {
            count: usage.count.max(view.unused.start),
            is_full: usage.is_full || view.is_full,
        })
    }
}

/// One thread's access to a table.
#[derive(Clone)]
pub(super) struct View<'a, T, const WORDS: usize> {
    pub items: &'a [[AtomicU64; WORDS]],
    slots: &'a [AtomicU32],
    /// The indices that are this view's to give out.
    unused: Range<usize>,
    /// Where more indices come from, if there are other views.
    allocator: Option<&'a IndexAllocator>,
    is_full: bool,
    item: PhantomData<T>,
}

impl<T: Item, const WORDS: usize> View<'_, T, WORDS> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        let mut words = [0; WORDS];
        for (word, shared) in words.iter_mut().zip(&self.items[index]) {
            *word = shared.load(Relaxed);
        }
        bytemuck::cast_slice(&words)[0]
    }

    /// Reads some items for no other reason than to have them in the cache. In a loop as tight as
    /// this, many reads are under way together.
    #[inline(always)]
    pub fn fetch(&self, indices: impl Iterator<Item = usize>) {
        let items = self.items;
        for index in indices {
            items[index][0].load(Acquire);
            items[index][WORDS - 1].load(Acquire);
        }
    }

    #[inline(always)]
    fn set(&self, index: usize, item: &T) {
        for (shared, &word) in self.items[index].iter().zip(bytemuck::cast_slice(&[*item])) {
            shared.store(word, Relaxed);
        }
    }

    /// Makes sure of room for `count` more items, at most [`MOST_AT_ONCE`].
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) -> Result<(), Full> {
        if self.unused.len() >= count { Ok(()) } else { self.take_block() }
    }

    #[cold]
    fn take_block(&mut self) -> Result<(), Full> {
        let block = self.allocator.map(|IndexAllocator { next, size }| {
            let first = next.fetch_add(*size, Relaxed);
            first..first + size
        });
        let block = block.filter(|block| block.end <= self.items.len());
        self.is_full |= block.is_none();
        self.unused = block.ok_or(Full)?;
        Ok(())
    }

    /// The index of `item`, which is added if it is new. Room for it must have been reserved.
    #[inline]
    pub fn intern(&mut self, item: T) -> u32 {
        self.find_or_add(item, item.hash())
    }

    /// Interns the items `wanted(0)` to `wanted(count - 1)`, of which there are at most `N`. Room
    /// for them must have been reserved.
    ///
    /// It fetches every item's first two slots, and then all that those point to, with no jump that
    /// the processor could guess wrongly. Most look-ups end there.
    #[inline(always)]
    pub fn intern_all<const N: usize>(
        &mut self,
        count: usize,
        wanted: impl Fn(usize) -> T,
    ) -> [u32; N] {
        let slots = self.slots;
        let mask = slots.len() - 1;
        let (mut hashes, mut probes, mut indices) = ([0; N], [[0; 2]; N], [0; N]);
        (0..count).for_each(|at| hashes[at] = wanted(at).hash());
        for at in 0..count {
            let first = hashes[at] as usize & mask;
            probes[at] = [slots[(first + 1) & mask].load(Acquire), slots[first].load(Acquire)];
        }
        for at in 0..count {
            for untagged in probes[at].map(|slot| slot ^ tag(hashes[at], mask)) {
                let is_tagged_alike = untagged.wrapping_sub(1) < mask as u32;
                indices[at] = select_unpredictable(is_tagged_alike, untagged, indices[at]);
            }
        }
        self.fetch(indices[..count].iter().map(|&index| index as usize));
        let mut missing = 0;
        for (at, &index) in indices[..count].iter().enumerate() {
            missing |= u64::from(!self.get(index as usize).is(&wanted(at))) << at;
        }
        for at in set_bits(missing) {
            indices[at] = self.find_or_add(wanted(at), hashes[at]);
        }
        indices
    }

    #[inline]
    fn find_or_add(&mut self, item: T, hash: u64) -> u32 {
        if item.is(&T::zeroed()) {
            return 0;
        }
        let mask = self.slots.len() - 1;
        let tag = tag(hash, mask);
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots[at].load(Acquire);
            if slot == 0 {
                let index = self.unused.start;
                self.set(index, &item);
                if self.fill(at, tag | index as u32, self.allocator.is_some()) {
                    self.unused.start += 1;
                    return index as u32;
                }
                // Another thread has just filled the slot, perhaps with this very item.
                self.set(index, &T::zeroed());
            } else if (slot ^ tag) as usize <= mask && self.get((slot ^ tag) as usize).is(&item) {
                return slot ^ tag;
            } else {
                at = (at + 1) & mask;
            }
        }
    }

    /// Fills a slot that was seen to be free, and tells whether it still was.
    #[inline(always)]
    fn fill(&self, at: usize, slot: u32, is_shared: bool) -> bool {
        if is_shared {
            return self.slots[at].compare_exchange(0, slot, AcqRel, Relaxed).is_ok();
        }
        self.slots[at].store(slot, Release);
        true
    }

    /// Gives slots to items that are already stored, after the table has grown.
    fn find_slots_for(&self, indices: Range<usize>, is_shared: bool) {
        let mask = self.slots.len() - 1;
        for first in indices.clone().step_by(MOST_AT_ONCE) {
            let some = first..indices.end.min(first + MOST_AT_ONCE);
            // Reading each slot beforehand lets them all be fetched together.
            for index in some.clone() {
                self.slots[self.get(index).hash() as usize & mask].load(Acquire);
            }
            for index in some.filter(|&index| !self.get(index).is(&T::zeroed())) {
                let hash = self.get(index).hash();
                let slot = tag(hash, mask) | index as u32;
                let mut at = hash as usize & mask;
                while self.slots[at].load(Relaxed) != 0 || !self.fill(at, slot, is_shared) {
                    at = (at + 1) & mask;
                }
            }
        }
    }
}

/// The part of a hash that a slot keeps above its index, to rule most items out without reading
/// them.
#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}
