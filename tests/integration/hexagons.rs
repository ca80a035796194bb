//! The symmetries of Larger than Life on hexagons.

use std::collections::BTreeSet;

use torlife::{Cell, Limits, Pattern};

use crate::support::*;

/// The number of different digests among the twelve hexagonal orientations of a shape that has no
/// symmetry. That is twelve divided by the number of those orientations that the rule keeps.
fn different_digests(rule: &str) -> usize {
    let mut shape = vec![(0, 0), (1, 0), (3, 0), (0, 2), (5, 1)];
    let mut digests = BTreeSet::new();
    for turn in 0..12 {
        let next = |&(x, y): &(i64, i64)| if turn == 6 { (y, x) } else { (x - y, x) };
        shape = shape.iter().map(next).collect();
        let pattern = Pattern::new(shape.iter().copied().map(Cell::from).collect());
        let pattern = pattern.with_rule(rule.parse().unwrap());
        digests.insert(pattern.digest(&Limits::default()).unwrap());
    }
    digests.len()
}

#[test]
fn a_digest_is_the_same_in_just_the_orientations_that_the_neighbourhood_has() {
    let hexagon = concat!("11100", "11110", "11011", "01111", "00111");
    let lopsided = hexagon.replacen('1', "2", 1);
    for (neighbourhood, symmetries) in [
        ("H", 12),
        ("A", 12),
        ("3", 6),
        ("@E7BDE7H", 12),
        (&format!("W{hexagon}H"), 12),
        (&format!("W{lopsided}H"), 2),
        // Without an H the cells are squares, which share four symmetries with hexagons.
        ("@E7BDE7", 4),
        ("@FFFFFFH", 4),
    ] {
        let rule = format!("R2,C0,S2-3,B3,N{neighbourhood}");
        assert_eq!(different_digests(&rule), 12 / symmetries, "{rule}");
    }
}

#[test]
fn a_line_has_one_apgcode_along_each_axis_of_a_hexagon() {
    let scratch = Scratch::new();
    let code = |line| scratch.ok(&format!("convert {line} --rule R2,C0,S1-18,B18,NH --to apgcode"));
    assert_eq!(["3o!", "o$o$o!", "o$bo$2bo!"].map(code), ["xs3_7\n"; 3]);
}
