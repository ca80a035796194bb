//! A store as HashLife's recursion uses it: by several threads at once, and many nodes at a time.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::SharedStore;
use super::interner::{Full, IndexAllocator, MOST_AT_ONCE, Usage, View};
use super::items::{Branch, LeapCache};
use crate::model::cells::MOST_PLANES;
use crate::model::quadtree::{
    Bitmap, LEAF_LEVEL, Node, Quadrants, Sixteenths, Stack, sixteenths_of,
};

/// One thread's access to a store. Nodes that any thread adds are seen by all.
#[derive(Clone)]
#[repr(align(128))]
pub(in crate::engine::hashlife) struct StoreView<'a> {
    bitmaps: View<'a, Bitmap, 4>,
    stacks: View<'a, Stack, 5>,
    branches: View<'a, Branch, 3>,
}

impl SharedStore {
    /// Lends `work` a view for each of the `threads`, and then grows if one was [`Full`].
    /// Several views take the spare indices in blocks of `block_size`.
    pub(in crate::engine::hashlife) fn with_views<R>(
        &mut self,
        threads: usize,
        block_size: usize,
        work: impl FnOnce(&mut [StoreView<'_>]) -> R,
    ) -> R {
        let mut allocators =
            [(); 3].map(|()| (threads > 1).then(|| IndexAllocator::of_size(block_size)));
        let [of_bitmaps, of_stacks, of_branches] = allocators.each_mut().map(Option::as_mut);
        let view = StoreView {
            bitmaps: self.bitmaps.view(of_bitmaps),
            stacks: self.stacks.view(of_stacks),
            branches: self.branches.view(of_branches),
        };
        let mut views = vec![view; threads];
        let result = work(&mut views);
        let bitmaps = Usage::of(views.iter().map(|view| &view.bitmaps));
        let stacks = Usage::of(views.iter().map(|view| &view.stacks));
        let branches = Usage::of(views.iter().map(|view| &view.branches));
        self.bitmaps.take_back(bitmaps, threads);
        self.stacks.take_back(stacks, threads);
        self.branches.take_back(branches, threads);
        result
    }
}

impl StoreView<'_> {
    /// The cells of a two-state leaf.
    #[inline(always)]
    pub fn bitmap(&self, leaf: Node) -> Bitmap {
        self.bitmaps.get(leaf.leaf_index())
    }

    /// The planes of any leaf, each as a two-state leaf.
    #[inline(always)]
    pub fn stack(&self, leaf: Node) -> Stack {
        if leaf.is_stack() { self.stacks.get(leaf.leaf_index()) } else { Stack::of_one(leaf) }
    }

    #[inline(always)]
    pub fn quadrants(&self, branch: Node) -> Quadrants {
        let [west, east, _] = &self.branches.items[branch.branch_index()];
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

    /// Brings the quadrants of some branches into the processor's cache, all at once. `level` is
    /// that of the quadrants.
    pub fn fetch_quadrants(&self, branches: &[Node], level: u32) {
        for &branch in branches {
            let quadrants = self.quadrants(branch);
            if level > LEAF_LEVEL {
                self.branches.fetch(quadrants.into_iter().map(Node::branch_index));
            } else if !quadrants.iter().any(|leaf| leaf.is_stack()) {
                self.bitmaps.fetch(quadrants.into_iter().map(Node::leaf_index));
            }
        }
    }

    /// What each of `branches` has in its [`LeapCache::result`].
    pub fn results(&self, branches: &[Node]) -> Vec<Node> {
        let items = self.branches.items;
        let mut results = branches.to_vec();
        for node in &mut results {
            *node =
                bytemuck::cast::<_, LeapCache>(items[node.branch_index()][2].load(Acquire)).result;
        }
        results
    }

    #[inline(always)]
    pub fn cache(&self, branch: Node) -> LeapCache {
        bytemuck::cast(self.branches.items[branch.branch_index()][2].load(Acquire))
    }

    /// Claims the job of working out a branch's result. It returns false if that result is already
    /// known, or claimed by another thread.
    #[inline(always)]
    pub fn claim(&self, branch: Node) -> bool {
        let [unknown, claimed] = [Node::UNKNOWN, Node::CLAIMED]
            .map(|result| bytemuck::cast(LeapCache { result, curves: 0 }));
        self.branches.items[branch.branch_index()][2]
            .compare_exchange(unknown, claimed, Acquire, Acquire)
            .is_ok()
    }

    #[inline(always)]
    pub fn set_cache(&self, branch: Node, cache: LeapCache) {
        self.branches.items[branch.branch_index()][2].store(bytemuck::cast(cache), Release);
    }

    /// The leaf in which the cells of `bitmap` are in state 1, and the rest are dead.
    #[inline]
    pub fn two_state_leaf(&mut self, bitmap: Bitmap) -> Result<Node, Full> {
        self.bitmaps.reserve(1)?;
        Ok(Node::of_bitmap(self.bitmaps.intern(bitmap)))
    }

    /// The leaf that has these bit planes.
    pub fn leaf(&mut self, planes: &[Bitmap]) -> Result<Node, Full> {
        self.bitmaps.reserve(planes.len())?;
        let indices: [u32; MOST_PLANES + 1] =
            self.bitmaps.intern_all(planes.len(), |at| planes[at]);
        let stack = Stack(indices.map(Node::of_bitmap));
        if stack.planes() == 1 {
            return Ok(stack.0[0]);
        }
        self.stacks.reserve(1)?;
        Ok(Node::of_stack(self.stacks.intern(stack)))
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

    /// As [`Self::join_all`], for any number of joins.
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
        } else if level > LEAF_LEVEL {
            self.join([0, 1, 2, 3].map(|at| self.quadrants(quadrants[at])[3 - at]))
        } else if quadrants.iter().any(|leaf| leaf.is_stack()) {
            let stacks = quadrants.map(|leaf| self.stack(leaf));
            let planes = 0..stacks.iter().map(Stack::planes).fold(1, usize::max);
            let middle = |plane: usize| self.middle_bitmap(stacks.map(|stack| stack.0[plane]));
            self.leaf(&Vec::from_iter(planes.map(middle)))
        } else {
            self.two_state_leaf(self.middle_bitmap(quadrants))
        }
    }

    /// The middle of the square that four two-state leaves make.
    #[inline]
    fn middle_bitmap(&self, leaves: Quadrants) -> Bitmap {
        Bitmap::window(leaves.map(|leaf| self.bitmap(leaf)).each_ref(), 8, 8)
    }
}
