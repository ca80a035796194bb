//! A store as HashLife's recursion uses it: by several threads at once, and many nodes at a time.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::interner::{Full, MOST_AT_ONCE, Usage, View};
use super::reshape::{Sixteenths, sixteenths_of};
use super::{Branch, LEAF_LEVEL, Leaf, LeapCache, Node, Quadrants, Store};

/// One thread's way into a store. Nodes that any thread adds are seen by all.
#[derive(Clone)]
#[repr(align(128))]
pub(crate) struct StoreView<'a> {
    leaves: View<'a, Leaf, 4>,
    branches: View<'a, Branch, 3>,
}

impl Store {
    /// Lends `work` a view for each of so many `threads`, and then grows if one was [`Full`].
    pub fn with_views<R>(
        &mut self,
        threads: usize,
        work: impl FnOnce(&mut [StoreView<'_>]) -> R,
    ) -> R {
        let [mut next_leaves, mut next_branches] = Default::default();
        let view = StoreView {
            leaves: self.leaves.view((threads > 1).then_some(&mut next_leaves)),
            branches: self.branches.view((threads > 1).then_some(&mut next_branches)),
        };
        let mut views = vec![view; threads];
        let result = work(&mut views);
        let leaves = Usage::of(views.iter().map(|view| &view.leaves));
        let branches = Usage::of(views.iter().map(|view| &view.branches));
        self.leaves.take_back(leaves, threads);
        self.branches.take_back(branches, threads);
        result
    }
}

impl StoreView<'_> {
    #[inline(always)]
    pub fn cells(&self, leaf: Node) -> Leaf {
        self.leaves.get(leaf.index())
    }

    #[inline(always)]
    pub fn quadrants(&self, branch: Node) -> Quadrants {
        let [west, east, _] = &self.branches.items[branch.index()];
        bytemuck::cast([west.load(Relaxed), east.load(Relaxed)])
    }

    #[inline(always)]
    pub fn sixteenths(&self, branch: Node) -> Sixteenths {
        let [nw, ne, sw, se] = self.quadrants(branch);
        sixteenths_of([
            self.quadrants(nw),
            self.quadrants(ne),
            self.quadrants(sw),
            self.quadrants(se),
        ])
    }

    /// Brings the quadrants of some branches into the cache, all at once. They are of `level`.
    pub fn fetch_quadrants(&self, branches: &[Node], level: u32) {
        for &branch in branches {
            let quadrants = self.quadrants(branch).map(Node::index).into_iter();
            if level == LEAF_LEVEL {
                self.leaves.fetch(quadrants)
            } else {
                self.branches.fetch(quadrants)
            }
        }
    }

    /// The result in the cache of each branch.
    pub fn results(&self, branches: &[Node]) -> Vec<Node> {
        let items = self.branches.items;
        let mut results = branches.to_vec();
        for node in &mut results {
            *node = bytemuck::cast::<_, LeapCache>(items[node.index()][2].load(Acquire)).result;
        }
        results
    }

    #[inline(always)]
    pub fn cache(&self, branch: Node) -> LeapCache {
        bytemuck::cast(self.branches.items[branch.index()][2].load(Acquire))
    }

    /// Takes on the working out of a branch's result, unless that is known or claimed already.
    #[inline(always)]
    pub fn claim(&self, branch: Node) -> bool {
        let [unknown, claimed] = [Node::UNKNOWN, Node::CLAIMED]
            .map(|result| bytemuck::cast(LeapCache { result, curves: 0 }));
        self.branches.items[branch.index()][2]
            .compare_exchange(unknown, claimed, Acquire, Acquire)
            .is_ok()
    }

    #[inline(always)]
    pub fn set_cache(&self, branch: Node, cache: LeapCache) {
        self.branches.items[branch.index()][2].store(bytemuck::cast(cache), Release);
    }

    #[inline]
    pub fn leaf(&mut self, leaf: Leaf) -> Result<Node, Full> {
        self.leaves.reserve(1)?;
        Ok(Node::of_leaf(self.leaves.intern(leaf)))
    }

    #[inline]
    pub fn join(&mut self, quadrants: Quadrants) -> Result<Node, Full> {
        self.branches.reserve(1)?;
        Ok(Node(self.branches.intern(Branch::new(quadrants))))
    }

    /// Several joins at once, which is faster than one after another.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, all: [Quadrants; N]) -> Result<[Node; N], Full> {
        self.branches.reserve(N)?;
        Ok(self.branches.intern_all(N, |at| Branch::new(all[at])).map(Node))
    }

    /// The same for any number.
    pub fn join_many(&mut self, all: &[Quadrants]) -> Result<Vec<Node>, Full> {
        let mut nodes = Vec::with_capacity(all.len());
        for some in all.chunks(MOST_AT_ONCE) {
            self.branches.reserve(some.len())?;
            let indices: [u32; MOST_AT_ONCE] =
                self.branches.intern_all(some.len(), |at| Branch::new(some[at]));
            nodes.extend(indices[..some.len()].iter().map(|&index| Node(index)));
        }
        Ok(nodes)
    }

    /// The middle of the square that four nodes of `level` make. It has their level.
    #[inline]
    pub fn middle(&mut self, quadrants: Quadrants, level: u32) -> Result<Node, Full> {
        if quadrants == [Node::EMPTY; 4] {
            Ok(Node::EMPTY)
        } else if level == LEAF_LEVEL {
            self.leaf(Leaf::window(quadrants.map(|part| self.cells(part)).each_ref(), 8, 8))
        } else {
            self.join([0, 1, 2, 3].map(|at| self.quadrants(quadrants[at])[3 - at]))
        }
    }
}
