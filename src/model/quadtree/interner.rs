//! Giving equal items one index.
//!
//! HashLife spends nearly all its time here, waiting for memory. A general hash table costs three
//! cache misses in a row for each look-up. This one costs two, the second of which also fetches a
//! branch's `LeapCache`, and it can wait for several look-ups at once.

use std::hint::select_unpredictable;

use bytemuck::Pod;

use super::slab::Slab;
use crate::model::cells::set_bits;

/// The item of all zeros always has index 0.
pub(super) trait Item: Pod {
    fn hash(&self) -> u64;

    /// Whether the two are to have one index. It should have no branch in it.
    fn is(&self, other: &Self) -> bool;
}

/// A hash of two words, every bit of which depends on every bit of both.
#[inline(always)]
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let fold = |word: u64, odd: u64| {
        let product = u128::from(word) * u128::from(odd);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(a, 0x9e37_79b9_7f4a_7c15) ^ b, 0xd6e8_feb8_6659_fd93)
}

#[derive(Clone, Debug)]
pub(super) struct Interner<T: Item> {
    pub items: Slab<T>,
    count: usize,
    /// Open addressing with linear probing, at most half full. A slot is 0 if it is free. Otherwise
    /// its low bits are an index, and the bits that no index needs are part of the item's hash.
    slots: Slab<u32>,
}

impl<T: Item> Default for Interner<T> {
    fn default() -> Self {
        Self { items: Slab::zeroed(32), count: 1, slots: Slab::zeroed(64) }
    }
}

impl<T: Item> Interner<T> {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.items) + size_of_val(&*self.slots)
    }

    #[inline]
    pub fn intern(&mut self, item: T) -> u32 {
        self.find_or_add(item, item.hash())
    }

    /// Fetches each item's first two slots, then what they point to, with no branch between for the
    /// processor to stumble on. Most look-ups end there. `count` is at most `N`, and that 64.
    #[inline(always)]
    pub fn intern_all<const N: usize>(
        &mut self,
        count: usize,
        wanted: impl Fn(usize) -> T,
    ) -> [u32; N] {
        let (items, slots) = (&*self.items, &*self.slots);
        let mask = slots.len() - 1;
        let (mut hashes, mut probes, mut indices) = ([0; N], [[0; 2]; N], [0; N]);
        (0..count).for_each(|at| hashes[at] = wanted(at).hash());
        for at in 0..count {
            let first = hashes[at] as usize & mask;
            probes[at] = [slots[(first + 1) & mask], slots[first]];
        }
        for at in 0..count {
            for untagged in probes[at].map(|slot| slot ^ tag(hashes[at], mask)) {
                let is_tagged_alike = untagged.wrapping_sub(1) < mask as u32;
                indices[at] = select_unpredictable(is_tagged_alike, untagged, indices[at]);
            }
        }
        let mut found = [T::zeroed(); N];
        (0..count).for_each(|at| found[at] = items[indices[at] as usize]);
        let missing =
            (0..count).fold(0, |bits, at| bits | u64::from(!found[at].is(&wanted(at))) << at);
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
        let (items, slots) = (&mut *self.items, &mut *self.slots);
        let mask = slots.len() - 1;
        let mut at = hash as usize & mask;
        let tag = tag(hash, mask);
        while slots[at] != 0 {
            let index = slots[at] ^ tag;
            if index as usize <= mask && items[index as usize].is(&item) {
                return index;
            }
            at = (at + 1) & mask;
        }
        let index = self.count as u32;
        (items[self.count], slots[at]) = (item, tag | index);
        self.count += 1;
        if self.count == items.len() {
            self.grow();
        }
        index
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = Slab::zeroed(4 * self.count);
        let full = std::mem::replace(&mut self.items, Slab::zeroed(2 * self.count));
        self.items[..self.count].copy_from_slice(&full);
        drop(full);
        let slots = &mut *self.slots;
        let mask = 4 * self.count - 1;
        for (index, item) in self.items[..self.count].iter().enumerate().skip(1) {
            let hash = item.hash();
            let mut at = hash as usize & mask;
            while slots[at] != 0 {
                at = (at + 1) & mask;
            }
            slots[at] = tag(hash, mask) | index as u32;
        }
    }
}

#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}
