//! Equality and hashing of patterns, which give one answer whether the cells are flat or a tree.

use std::hash::{Hash, Hasher};

use super::{LiveCells, Pattern};
use crate::HashMap;
use crate::model::cells::{CellSet, set_bits};
use crate::model::quadtree::{LEAF_LEVEL, Node, Store, Tree};
use crate::support::limits::Limits;

/// Two patterns are equal if they have the same rule, grid, cells and cell states. Names and
/// comments are ignored. The generation matters only if it puts just one of the patterns [in an odd
/// phase](Pattern::is_in_odd_phase).
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.rule_line == other.rule_line
            && self.is_in_odd_phase() == other.is_in_odd_phase()
            && self.cells == other.cells
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rule_line.hash(state);
        match &self.cells {
            LiveCells::Flat(cells) => cells.planes().for_each(|plane| plane.hash(state)),
            LiveCells::Tree(tree) => {
                (0..tree.planes()).for_each(|plane| state.write_u64(sum_over_tree(tree, plane)));
            }
        }
    }
}

impl Hash for CellSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(sum_over_set(self));
    }
}

impl PartialEq for LiveCells {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flat(one), Self::Flat(other)) => one == other,
            _ if (self.population(), self.bounds()) != (other.population(), other.bounds()) => {
                false
            }
            // In one store, equal squares are one node.
            (Self::Tree(tree), other) | (other, Self::Tree(tree)) => {
                let mut store = Store::new();
                let root = store.copy(tree.store(), tree.root());
                let square = other.square_of(&mut store, root, &Limits::none());
                square.is_ok_and(|square| square.node == root.node)
            }
        }
    }
}

/// A set's hash is the sum over its cells of `ACROSS^x * DOWN^y`, modulo 2^64. Moving a square only
/// multiplies its sum, so a tree needs each node once. Any odd numbers of high order would do.
const ACROSS: u64 = 0x9e37_79b9_7f4a_7c15;
const DOWN: u64 = 0xd6e8_feb8_6659_fd93;

/// What the cell at `x`,`y` adds to a hash. Modulo 2^64, an odd number to the power 2^64 is 1, so
/// only the low 64 bits of a coordinate matter.
fn weight((x, y): (i128, i128)) -> u64 {
    let power = |base: u64, exponent: u64| {
        let of_high_half = base.wrapping_pow(1 << 16).wrapping_pow(1 << 16);
        base.wrapping_pow(exponent as u32)
            .wrapping_mul(of_high_half.wrapping_pow((exponent >> 32) as u32))
    };
    power(ACROSS, x as u64).wrapping_mul(power(DOWN, y as u64))
}

fn sum_over_row(start: (i128, i128), bits: u64) -> u64 {
    let sum = set_bits(bits).map(|x| ACROSS.wrapping_pow(x as u32)).fold(0, u64::wrapping_add);
    sum.wrapping_mul(weight(start))
}

fn sum_over_set(cells: &CellSet) -> u64 {
    let rows = cells.unordered_words().map(|word| sum_over_row(word.start.wide(), word.bits));
    rows.fold(0, u64::wrapping_add)
}

fn sum_over_tree(tree: &Tree, plane: usize) -> u64 {
    let root = tree.root();
    let sum = sum_over_node(tree.store(), root.node, root.level, plane, &mut HashMap::default());
    sum.wrapping_mul(weight(root.corner))
}

/// The hash of one bit plane of a node, with coordinates counted from the node's corner.
fn sum_over_node(
    store: &Store,
    node: Node,
    level: u32,
    plane: usize,
    known: &mut HashMap<Node, u64>,
) -> u64 {
    if let Some(&sum) = known.get(&node).or(node.is_empty().then_some(&0)) {
        return sum;
    }
    let sum = if level == LEAF_LEVEL {
        let rows = store.plane(node, plane).rows().zip(0..);
        rows.map(|(row, y)| sum_over_row((0, y), row)).fold(0, u64::wrapping_add)
    } else {
        let half = 1 << (level - 1);
        let quadrants = store.quadrants(node).into_iter().zip(0..).map(|(quadrant, at)| {
            let sum = sum_over_node(store, quadrant, level - 1, plane, known);
            sum.wrapping_mul(weight((at % 2 * half, at / 2 * half)))
        });
        quadrants.fold(0, u64::wrapping_add)
    };
    known.insert(node, sum);
    sum
}
