//! A quick hash of the places of a pattern's cells, which is the same wherever the pattern lies, and however
//! its cells are held.
//!
//! It is the sum of A^x B^y over the cells, modulo 2^64, with x and y counted from the corner of their box.
//! Moving any part of the cells only multiplies their sum, so a quadtree needs one sum for each node.

use std::num::Wrapping;

use super::LiveCells;
use crate::HashMap;
use crate::model::cells::set_bits;
use crate::model::quadtree::{Node, Store};

type Sum = Wrapping<u64>;

/// A and B. They are odd, so their powers repeat with a period that divides 2^64, and may be negative.
const BASES: [Sum; 2] = [Wrapping(0x9e37_79b9_7f4a_7c15), Wrapping(0xd6e8_feb8_6659_fd93)];

/// A^x B^y.
fn term(x: i128, y: i128) -> Sum {
    let power = |mut base: Sum, mut exponent: u64| {
        let mut power = Wrapping(1);
        while exponent > 0 {
            power *= if exponent & 1 == 1 { base } else { Wrapping(1) };
            (base, exponent) = (base * base, exponent >> 1);
        }
        power
    };
    power(BASES[0], x as u64) * power(BASES[1], y as u64)
}

/// The terms that are needed again and again.
struct Terms {
    /// A^x for the columns of a word.
    columns: [Sum; 64],
    /// The sums of the nodes so far.
    nodes: HashMap<Node, Sum>,
}

impl Terms {
    fn of_row(&self, bits: u64) -> Sum {
        set_bits(bits).map(|x| self.columns[x]).sum()
    }

    /// The sum of a node of `level`, from its own corner.
    fn of_node(&mut self, store: &Store, node: Node, level: u32) -> Sum {
        if let Some(&sum) = self.nodes.get(&node) {
            return sum;
        }
        let sum = if node.is_leaf() {
            (0..16).rev().fold(Wrapping(0), |sum, y| {
                sum * BASES[1] + self.of_row(store.occupied(node).row(y).into())
            })
        } else {
            let [nw, ne, sw, se] =
                store.quadrants(node).map(|part| self.of_node(store, part, level - 1));
            let (east, south) = (term(1 << (level - 1), 0), term(0, 1 << (level - 1)));
            nw + east * ne + south * (sw + east * se)
        };
        self.nodes.insert(node, sum);
        sum
    }
}

impl LiveCells {
    /// The hash of the cells that are not dead, mixed with a like hash of each further plane of their states.
    pub fn fingerprint(&self) -> u64 {
        let Some(bounds) = self.bounds() else { return 0 };
        let (left, top) = bounds.min.wide();
        let of_plane = |cells: Self| {
            let mut terms = Terms {
                columns: std::array::from_fn(|x| term(x as i128, 0)),
                nodes: HashMap::from_iter([(Node::EMPTY, Wrapping(0))]),
            };
            match cells {
                Self::Flat(cells) => {
                    let words =
                        cells.occupied.unordered_words().map(|word| (word.start.wide(), word.bits));
                    // A word may start left of the box, and small exponents are the quickest.
                    term(-64, 0)
                        * words
                            .map(|((x, y), bits)| term(x - left + 64, y - top) * terms.of_row(bits))
                            .sum::<Sum>()
                }
                Self::Tree(tree) => {
                    let root = tree.root();
                    term(root.corner.0 - left, root.corner.1 - top)
                        * terms.of_node(tree.store(), root.node, root.level)
                }
            }
        };
        let planes = (0..self.plane_count()).filter_map(|plane| self.plane(plane).ok());
        planes
            .fold(Wrapping(0), |sum, plane| sum * Wrapping(0x2545_f491_4f6c_dd1d) + of_plane(plane))
            .0
    }
}

#[test]
fn a_fingerprint_depends_on_the_shape_alone() {
    let cells = |name: &str| super::Pattern::builtin(name).unwrap().cells;
    for name in ["gosper-gun", "sir-robin", "wire-clock"] {
        let moved = cells(name).translated(-1_000_003, 77).unwrap();
        let tree = moved.to_tree(&Default::default()).unwrap();
        assert_eq!([moved.fingerprint(), tree.fingerprint()], [cells(name).fingerprint(); 2]);
        assert_ne!(moved.fingerprint(), cells("simkin-gun").fingerprint());
    }
}
