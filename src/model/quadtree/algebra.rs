//! Combines and crops quadtrees. The cost depends on the number of distinct nodes, not of cells.

use super::leaf::Bitmap;
use super::node::{LEAF_LEVEL, Node, Quadrants, Square};
use super::store::{Storage, Store};
use crate::HashMap;
use crate::model::cells::Operation;
use crate::model::geometry::Rect;
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The nodes that a recursion has made so far, each under the `Key` that it was made from.
struct Memo<'a, Key> {
    known: HashMap<Key, Node>,
    limits: &'a Limits,
}

impl<S: Storage> Store<S> {
    /// The union, intersection or difference of two nodes of one level. A cell of the result has
    /// its state in `left`, or else that in `right`.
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
            return Ok(self.leaf(self.planes(left).max(self.planes(right)), |store, plane| {
                let row = |leaf, plane, y| u64::from(store.plane(leaf, plane).row(y));
                Bitmap::from_rows(|y| {
                    let kept = operation.apply(row(left, 0, y), row(right, 0, y));
                    (kept & (row(left, plane, y) | row(right, plane, y) & !row(left, 0, y))) as u16
                })
            }));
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

    /// Along an edge of the window, equal nodes are cut in the same places, so the memo is keyed by
    /// the node and where the four edges fall in it.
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
            Ok(self.leaf(self.planes(node), |store, plane| {
                let bitmap = store.plane(node, plane);
                Bitmap::from_rows(|row| {
                    window.clip((x, y + row as i128), bitmap.row(row).into()) as u16
                })
            }))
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
        self.check_room_beside(&memo.known, memo.limits)?;
        let mut quadrants = Quadrants::default();
        for (at, quadrant) in quadrants.iter_mut().enumerate() {
            *quadrant = make(self, at, memo)?;
        }
        Ok(*memo.known.entry(key).or_insert(self.join(quadrants)))
    }
}
