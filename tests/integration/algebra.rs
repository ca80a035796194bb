//! The algebra of patterns against plain sets: flat and as trees, on the plane and across seams.

use std::collections::BTreeSet;

use proptest::prelude::*;
use torlife::compare::{Comparison, Needle};
use torlife::{Cell, Format, Limits, Pattern, Rect, Topology, Transform, Writer};

use crate::support::*;

type Set = BTreeSet<(i64, i64)>;

fn set(pattern: &Pattern) -> Set {
    cells(pattern).into_iter().collect()
}

fn pattern(cells: &Set, as_tree: bool, grid: &Topology) -> Pattern {
    let flat = Pattern::new(cells.iter().map(|&cell| Cell::from(cell)).collect());
    let mut file = Vec::new();
    Writer::new(Format::Macrocell).write(&flat, &mut file).unwrap();
    (if as_tree { read(file).0 } else { flat }).with_topology(grid.clone()).unwrap()
}

/// The plane, or a torus of 150x41 cells.
fn world(wraps: bool) -> (Topology, impl Fn((i64, i64)) -> (i64, i64) + Copy) {
    let grid = if wraps { Topology::torus(150, 41).unwrap() } else { Topology::plane() };
    (grid, move |(x, y)| match wraps {
        true => ((x + 75).rem_euclid(150) - 75, (y + 20).rem_euclid(41) - 20),
        false => (x, y),
    })
}

fn sets() -> impl Strategy<Value = Set> {
    prop::collection::btree_set((-70..70i64, -18..18i64), 0..400)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn operations_are_those_of_sets(a in sets(), b in sets(), trees: (bool, bool), wraps: bool, dx in -200..200i64, dy in -50..50i64) {
        let ((grid, wrap), limits) = (world(wraps), &Limits::default());
        let left = pattern(&a, trees.0, &grid);
        let right = pattern(&b, trees.1, &Topology::plane()).shifted(dx, dy, limits)?;
        let moved: Set = b.iter().map(|(x, y)| wrap((x + dx, y + dy))).collect();
        prop_assert_eq!(set(&pattern(&b, trees.1, &grid).shifted(dx, dy, limits)?), moved.clone());
        prop_assert_eq!(set(&(&left | &right)?), &a | &moved);
        prop_assert_eq!(set(&(&left & &right)?), &a & &moved);
        prop_assert_eq!(set(&(&left - &right)?), &a - &moved);
        let either = (&left ^ &right)?;
        prop_assert_eq!((set(&either), either.population()), (&a ^ &moved, (&a ^ &moved).len() as u128));
        prop_assert_eq!(&(&left ^ &right ^ &right)?, &left);

        let window = Rect::new(dx / 3, dy / 3, 66, 17)?;
        let shown = (0..66 * 17).map(|at| wrap((window.x() + at % 66, window.y() + at / 66)));
        let inside = shown.filter(|cell| a.contains(cell)).collect();
        prop_assert_eq!(set(&left.clone().cropped(window, limits)?), inside);
        let copies = (0..15).flat_map(|at| a.iter().map(move |(x, y)| wrap((x + at % 5 * dx, y + at / 5 * dy))));
        prop_assert_eq!(set(&left.repeated((5, 3), (dx, dy), limits)?), copies.collect());
    }

    #[test]
    fn a_moved_and_turned_copy_is_the_same(a in sets(), is_tree: bool, wraps: bool, dx in 1..140i64, dy in 0..40i64) {
        let ((grid, _), limits) = (world(wraps), &Limits::default());
        let first = pattern(&a, false, &grid);
        let second = pattern(&a, is_tree, &grid).transformed(Transform::FLIP_Y, limits)?.shifted(dx, dy, limits)?;
        prop_assert!(Comparison::new().ignore_position().ignore_orientation().compare(&first, &second)?.is_none());
        let difference = Comparison::new().compare(&first, &second)?;
        let b = set(&second);
        let counts = [(&a - &b).len(), (&b - &a).len(), (&a & &b).len()].map(|count| count as u128);
        prop_assert_eq!([difference.only_a(), difference.only_b(), difference.both()], counts);
    }

    /// The needle is an L of three cells, so a match is any such island.
    #[test]
    fn a_needle_is_found_wherever_it_is_an_island(a in prop::collection::vec((-90..90i64, -24..24i64), 1500), wraps: bool) {
        let (grid, wrap) = world(wraps);
        let a: Set = a.into_iter().map(wrap).collect();
        let mut expected = Vec::new();
        for &(x, y) in &a {
            for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let own = [(x, y), (x + dx, y), (x, y + dy)];
                let around = own.iter().flat_map(|(x, y)| (0..9).map(move |at| wrap((x + at % 3 - 1, y + at / 3 - 1))));
                if around.filter(|cell| a.contains(cell)).collect::<Set>() == Set::from(own.map(wrap)) {
                    expected.push(Cell::from(wrap((x.min(x + dx), y.min(y + dy)))));
                }
            }
        }
        expected.sort();
        let needle = Needle::new(&"2o$o!".parse()?, &Limits::default())?;
        let haystack = pattern(&a, false, &grid);
        prop_assert_eq!(&Vec::from_iter(needle.find_in(&haystack)?.iter().map(|found| found.corner)), &expected);
        prop_assert_eq!(needle.remove_from(haystack)?.population() as usize, a.len() - 3 * expected.len());
    }
}

#[test]
fn a_vast_tree_is_cropped_joined_and_repeated_as_a_tree() {
    let limits = &Limits::default().with_max_memory(1 << 24);
    // One cell in each 8x8 square, at 0,1 from its corner.
    let vast: Pattern = tiled_macrocell("*$", 50).parse().unwrap();
    let part = vast.cropped(Rect::new(3, 5, 8 << 30, 8 << 20).unwrap(), limits).unwrap();
    assert_eq!(part.population(), 1 << 50);
    let moved = part.clone().shifted(1, 3, limits).unwrap();
    assert_eq!(part.union(&moved, limits).unwrap().population(), 1 << 51);
    let blocks =
        Pattern::builtin("block").unwrap().repeated((1_000_000, 1_000_000), (5, 7), limits);
    assert_eq!(blocks.unwrap().population(), 4_000_000_000_000);
}
