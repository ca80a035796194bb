//! The verdicts of `analyze`, `diff` and `find` on patterns that are easy to misjudge.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde_json::json;
use torlife::compare::{Comparison, Needle};
use torlife::{Cell, CellSet, ErrorKind, Limits, Pattern, Topology};

use crate::support::*;

/// Guam's semi-Snark, which reflects every second glider that comes from the south-east.
const SEMI_SNARK: &str = "8b2o8bo$8b2o6b3o$15bo$2o13b2o$bo$bobo$2b2o9bo$7b2o3b2o$7b2o3bobo4$4bo$\
                          3bobo$3b2o3$12b2o$12b2o!";

/// The Simkin gun has period 120, so half of its gliders make a gun of period 240. The distance
/// decides in which phase of the gun the semi-Snark is busy.
#[test]
fn a_period_multiplier_is_part_of_the_gun() {
    let scratch = Scratch::new();
    for distance in [22, 30, 41] {
        let (x, y) = (28 + distance, 39 + distance);
        scratch.write("pieces", format!("{SEMI_SNARK}\nsimkin-gun at={x},{y}"));
        scratch.ok("compose --pieces pieces -o gun.rle");
        let gun = scratch.json("analyze gun.rle");
        let growth = &gun["growth"];
        assert_eq!(
            json!([gun["period"], growth["kind"], growth["cells_per_period"]]),
            json!([240, "gun", 5.0])
        );
    }
}

#[test]
fn ash_of_a_short_period_is_not_part_of_the_gun() {
    let scratch = Scratch::new();
    // This is the figure eight, whose period of 8 does not divide the Gosper gun's 30.
    scratch.write("pieces", "gosper-gun\n3o$3o$3o$3b3o$3b3o$3b3o! at=-30,0");
    scratch.ok("compose --pieces pieces -o gun.rle");
    assert_eq!(scratch.json("analyze gun.rle")["period"], 30);
}

/// The lifespan and the period of a pattern, by remembering every generation. `None` if it is not
/// back in place within 250 generations, as happens when it emits a ship.
fn first_repeat(mut pattern: Pattern) -> Option<(usize, usize)> {
    let mut seen = Vec::new();
    while seen.len() < 250 {
        let states =
            cells(&pattern).into_iter().map(|(x, y)| (x, y, pattern.state(Cell::new(x, y))));
        let states = Vec::from_iter(states);
        if let Some(first) = seen.iter().position(|earlier| *earlier == states) {
            return Some((first, seen.len() - first));
        }
        seen.push(states);
        pattern = pattern.advanced(1, &Limits::default()).unwrap();
    }
    None
}

/// The last two soups leave an oscillator of period 104 whose population has period 13.
#[test]
fn a_soup_with_states_has_a_verdict_as_soon_as_the_cap_allows() {
    let scratch = Scratch::new();
    let short = (0..12).map(|seed| (seed, "--soup .6 --size 8 --rule 345/3/6"));
    let long = [35, 124].map(|seed| (seed, "--soup .5 --size 10 --rule 3457/357/5"));
    let mut periods = Vec::new();
    for (seed, soup) in short.chain(long) {
        let file = format!("{seed}.rle");
        scratch.ok(&format!("convert {soup} --seed {seed} -o {file}"));
        let Some((lifespan, period)) = first_repeat(scratch.pattern(&file)) else { continue };
        let analysis = scratch.json(&format!("analyze {file} -g {}", lifespan + period));
        assert_eq!(json!([analysis["lifespan"], analysis["period"]]), json!([lifespan, period]));
        let too_soon = scratch.json(&format!("analyze {file} -g {}", lifespan + period - 1));
        assert_eq!(too_soon["ran_out"], "generations");
        periods.push(period);
    }
    assert!(periods.len() >= 8 && periods.ends_with(&[104, 104]), "{periods:?}");
}

/// The ships have period 1 and never come near each other, but one starts between the other two.
#[test]
fn ships_that_take_long_to_part_have_settled_all_the_same() {
    let scratch = Scratch::new();
    let pieces = "brain-ship\nbrain-ship at=900,900\nbrain-ship rotate=180 at=450,450";
    scratch.write("pieces", pieces);
    scratch.ok("compose --pieces pieces -o ships.rle");
    let analysis = scratch.json("analyze ships.rle -g 1");
    assert_eq!(json!([analysis["lifespan"], analysis["period"]]), json!([0, 1]));
}

#[test]
fn a_torus_that_is_smaller_than_the_range_is_seen_many_times_over() {
    let scratch = Scratch::new();
    // The cell sees itself 1001 x 1001 times, which is too many to survive, and then ages.
    scratch.ok("run o! --rule R500,C256,M1,S0..1,B1..5,NM:T1,1 -g 100 -o aged.rle");
    assert_eq!(scratch.pattern("aged.rle").state(Cell::new(0, 0)), 101);
    for rule in [
        "R7,C3,M1,S40..110,B30..90,NM",
        "R9,C0,M0,S30..85,B25..80,NN",
        "R40,C0,M1,S900..3200,B900..3000,NM",
    ] {
        for torus in ["3x5", "6x2", "70x3", "5x45"] {
            let run =
                format!("run --soup .4 --seed 1 --torus {torus} --rule {rule} -g 2 -o - --to rle");
            assert_eq!(scratch.ok(&run), scratch.ok(&format!("{run} --engine cells")), "{run}");
        }
    }
}

/// A torus full of blocks, but for two that are each a cell out of line in opposite directions.
/// `second` is the column of the second of those, and all is moved by `shift`.
fn flawed_blocks(second: i64, shift: i64) -> Pattern {
    let mut cells = CellSet::new();
    for (column, row) in (0..32).flat_map(|column| (0..32).map(move |row| (column, row))) {
        let flaw = i64::from((column, row) == (3, 5)) - i64::from((column, row) == (second, 20));
        let place = |x: i64| (x + shift).rem_euclid(128) - 64;
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)];
        cells.extend(
            block.map(|(x, y)| Cell::new(place(4 * column + flaw + x), place(4 * row + y))),
        );
    }
    Pattern::new(cells).with_topology(Topology::torus(128, 128).unwrap()).unwrap()
}

#[test]
fn a_shift_round_a_torus_must_bring_the_flaws_together() {
    let comparison = Comparison::new().ignore_position();
    let field = flawed_blocks(9, 0);
    for shift in [1, 40, 127] {
        assert!(comparison.compare(&field, &flawed_blocks(9, shift)).unwrap().is_none());
        assert!(!comparison.compare(&field, &flawed_blocks(10, shift)).unwrap().is_none());
    }
    let cancelled = Limits::default().with_cancel_flag(Arc::new(AtomicBool::new(true)));
    let outcome = comparison.limits(cancelled).compare(&field, &flawed_blocks(10, 0));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
}

/// `xq6_15` is the period 6 glider of the rule Just Friends, and dies at once in Life.
#[test]
fn a_pattern_that_names_no_rule_has_its_phases_under_the_rule_of_the_other() {
    let scratch = Scratch::new();
    for phase in 1..6 {
        let file = format!("{phase}.rle");
        scratch.ok(&format!("run xq6_15 --rule B2-a/S12 -g {phase} -o {file}"));
        assert_eq!(scratch.ok(&format!("find xq6_15 {file}")).lines().count(), 1);
        scratch.ok(&format!("diff xq6_15 {file} --ignore phase,rule"));
        let replaced = scratch.cells(&format!("find xq6_15 {file} --replace xq6_15"));
        assert_eq!(replaced, cells(&scratch.pattern(&file)));
    }
    // One needle serves haystacks of several rules, and keeps to a rule of its own.
    let limits = &Limits::default();
    let ship =
        Pattern::new(cells(&"xq6_15".parse().unwrap()).into_iter().map(Cell::from).collect());
    let (later, life) = (scratch.pattern("1.rle"), torlife::Rule::default());
    let needle = Needle::new(&ship, limits).unwrap();
    assert_eq!(needle.find_in(&later.clone().with_rule(life.clone())).unwrap().len(), 0);
    assert_eq!(needle.find_in(&later).unwrap().len(), 1);
    assert_eq!(
        Needle::new(&ship.with_rule(life), limits).unwrap().find_in(&later).unwrap().len(),
        0
    );
}
