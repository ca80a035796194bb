//! Sets of numbers that can be merged, from which groups and clusters are made.

/// A union-find structure over the numbers from 0 up. Each entry points to another member of its
/// set, and the root of a set points to itself.
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    /// Puts each number below `count` in a set of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The number that stands for the set of `member`, which is its smallest.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Merges the sets of `one` and `other`.
    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other)] = one.min(other);
    }
}
