//! Combining and cropping quadtrees, at a cost that follows their distinct nodes.

use super::{LEAF_LEVEL, Leaf, Node, Quadrants, Square, Store};
use crate::HashMap;
use crate::error::Result;
use crate::limits::Limits;
use crate::model::cells::Operation;
use crate::model::geometry::Rect;

/// The nodes that a recursion has made, by what it made them from.
struct Memo<'a, Key> {
    known: HashMap<Key, Node>,
    limits: &'a Limits,
}

impl Store {
    /// Of two nodes of one level.
    pub fn combine(
        &mut self,
        operation: Operation,
        left: Node,
        right: Node,
        limits: &Limits,
    ) -> Result<Node> {
        self.combine_within(
            operation,
            (left, right),
            &mut Memo { known: HashMap::default(), limits },
        )
    }

    fn combine_within(
        &mut self,
        operation: Operation,
        (left, right): (Node, Node),
        memo: &mut Memo<'_, (Node, Node)>,
    ) -> Result<Node> {
        if left == right || left.is_empty() || right.is_empty() {
            let is_kept = operation.keeps(!left.is_empty(), !right.is_empty());
            return Ok(if is_kept { left.max(right) } else { Node::EMPTY });
        }
        if left.is_leaf() {
            let (left, right) = (self.cells(left), self.cells(right));
            let row = |y| operation.apply(left.row(y).into(), right.row(y).into()) as u16;
            return Ok(self.leaf(Leaf::from_rows(row)));
        }
        self.remember((left, right), memo, |store, at, memo| {
            let pair = (store.quadrants(left)[at], store.quadrants(right)[at]);
            store.combine_within(operation, pair, memo)
        })
    }

    /// The cells of `square` that are in `window`.
    pub fn crop(&mut self, square: Square, window: Rect, limits: &Limits) -> Result<Node> {
        self.crop_within(square, window, &mut Memo { known: HashMap::default(), limits })
    }

    /// Along an edge of the window, equal nodes are cut alike.
    fn crop_within(
        &mut self,
        square: Square,
        window: Rect,
        memo: &mut Memo<'_, (Node, [i128; 4])>,
    ) -> Result<Node> {
        let Square { node, level, corner: (x, y) } = square;
        let ((left, top), (right, bottom)) = (window.min.wide(), window.max.wide());
        let cuts = [left - x, top - y, right + 1 - x, bottom + 1 - y]
            .map(|cut| cut.clamp(0, square.side()));
        if node.is_empty() || !square.overlaps(window) {
            Ok(Node::EMPTY)
        } else if cuts == [0, 0, square.side(), square.side()] {
            Ok(node)
        } else if level == LEAF_LEVEL {
            let leaf = self.cells(node);
            let row = |row: usize| window.clip((x, y + row as i128), leaf.row(row).into()) as u16;
            Ok(self.leaf(Leaf::from_rows(row)))
        } else {
            self.remember((node, cuts), memo, |store, at, memo| {
                store.crop_within(store.split(square)[at], window, memo)
            })
        }
    }

    /// The branch whose quadrants `make` gives, made once for each `key`.
    fn remember<Key: Eq + std::hash::Hash>(
        &mut self,
        key: Key,
        memo: &mut Memo<'_, Key>,
        make: impl Fn(&mut Self, usize, &mut Memo<'_, Key>) -> Result<Node>,
    ) -> Result<Node> {
        if let Some(&node) = memo.known.get(&key) {
            return Ok(node);
        }
        memo.limits.check_cancel()?;
        self.check_room(&memo.limits.less(3 * memo.known.allocation_size() as u128))?;
        let mut quadrants = Quadrants::default();
        for (at, quadrant) in quadrants.iter_mut().enumerate() {
            *quadrant = make(self, at, memo)?;
        }
        Ok(*memo.known.entry(key).or_insert(self.join(quadrants)))
    }
}
