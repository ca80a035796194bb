//! States in a quadtree behave as they do in a flat set, and a state that the rule lacks gets
//! nowhere.

use std::hash::{BuildHasher, RandomState};

use proptest::prelude::*;
use torlife::compare::{Comparison, Needle};
use torlife::run::Run;
use torlife::{Cell, Format, Limits, Pattern, Rect, Simulation, Topology, Transform, Writer};

use crate::support::*;

const RULE: &str = "345/2/256";

/// Cells in a few of the 256 states, scattered over several leaves of a quadtree.
fn patterns() -> impl Strategy<Value = Pattern> {
    let state = prop::sample::select(vec![1, 1, 2, 3, 4, 129, 255]);
    prop::collection::vec((-20..20i64, -20..20i64, state), 1..300).prop_map(|cells| {
        let mut pattern = Pattern::default().with_rule(RULE.parse().unwrap());
        for (x, y, state) in cells {
            pattern.set_state(Cell::new(x, y), state).unwrap();
        }
        pattern
    })
}

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    Writer::new(format).write(pattern, &mut bytes).unwrap();
    bytes
}

/// The same pattern held as a quadtree, as it is when it comes from a macrocell file.
fn as_tree(pattern: &Pattern) -> Pattern {
    read(written(pattern, Format::Macrocell)).0
}

fn matrix(pattern: &Pattern) -> Vec<u8> {
    pattern.matrix(Rect::new(-64, -64, 128, 128).unwrap(), &Limits::default()).unwrap()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_tree_and_a_flat_set_are_alike_in_every_way(flat in patterns(), state: u8) {
        let (limits, hasher) = (&Limits::default(), RandomState::new());
        let window = Rect::new(-7, -30, 24, 41).unwrap();
        let changes: [&dyn Fn(Pattern) -> torlife::Result<Pattern>; 6] = [
            &|pattern| pattern.shifted(-37, 5, limits),
            &|pattern| pattern.transformed(Transform::ROTATE_90, limits),
            &|pattern| pattern.cropped(window, limits),
            &|pattern| pattern.with_topology(Topology::torus(44, 50)?)?.shifted(20, 33, limits),
            &|pattern| pattern.advanced(19, limits),
            &|mut pattern| pattern.set_state(Cell::new(3, -4), state).map(|_| pattern),
        ];
        for change in changes {
            let [flat, tree] = [flat.clone(), as_tree(&flat)].map(|pattern| change(pattern).unwrap());
            prop_assert!(flat == tree && matrix(&flat) == matrix(&tree));
            prop_assert_eq!(hasher.hash_one(&flat), hasher.hash_one(&tree));
            prop_assert_eq!(flat.digest(limits).unwrap(), tree.digest(limits).unwrap());
            for format in [Format::Rle, Format::Macrocell, Format::Npy, Format::Png] {
                prop_assert!(written(&flat, format) == written(&tree, format), "{}", format);
            }
        }
    }

    #[test]
    fn set_operations_keep_the_left_state_or_else_the_right(a in patterns(), b in patterns()) {
        let each_cell = |keeps: fn(bool, bool) -> bool| -> Vec<u8> {
            let state = |(a, b): (u8, u8)| if !keeps(a > 0, b > 0) { 0 } else if a > 0 { a } else { b };
            matrix(&a).into_iter().zip(matrix(&b)).map(state).collect()
        };
        let alike = matrix(&a).into_iter().zip(matrix(&b)).filter(|&(a, b)| a > 0 && a == b).count();
        for (left, right) in [(&a, &b), (&as_tree(&a), &b), (&a, &as_tree(&b))] {
            prop_assert!(matrix(&(left | right).unwrap()) == each_cell(|a, b| a | b));
            prop_assert!(matrix(&(left & right).unwrap()) == each_cell(|a, b| a & b));
            prop_assert!(matrix(&(left - right).unwrap()) == each_cell(|a, b| a & !b));
            prop_assert!(matrix(&(left ^ right).unwrap()) == each_cell(|a, b| a ^ b));
            prop_assert_eq!(Comparison::new().compare(left, right).unwrap().both(), alike as u128);
        }
    }
}

#[test]
fn patterns_that_differ_only_in_a_state_differ_in_their_hashes() {
    let [two, three] =
        ["AB!", "AC!"].map(|row| read(format!("x = 2, y = 1, rule = {RULE}\n{row}")).0);
    let hasher = RandomState::new();
    assert!(
        two != three && as_tree(&two) != three && hasher.hash_one(&two) != hasher.hash_one(&three)
    );
}

#[test]
fn a_vast_tree_takes_a_state_and_runs_without_being_flattened() {
    let limits = &Limits::default().with_max_memory(16 << 20);
    let ship = Pattern::builtin("brain-ship").unwrap();
    let mut fleet = ship.repeated((1 << 30, 1 << 30), (8, 8), limits).unwrap();
    let far_away = Cell::new(-1000, 0);
    assert_eq!(fleet.set_state(far_away, 2).unwrap(), 0);
    let fleet = as_tree(&fleet);
    assert_eq!((fleet.state(far_away), fleet.population()), (2, (4 << 60) + 1));
    // The ships all fly the same way, and the lone dying cell is gone after a generation.
    assert_eq!(fleet.advanced(1 << 40, limits).unwrap().population(), 4 << 60);
}

#[test]
fn a_state_that_the_rule_lacks_is_never_run_or_written() {
    let limits = &Limits::default();
    let (glider, ship) =
        (Pattern::builtin("glider").unwrap(), Pattern::builtin("brain-ship").unwrap());
    let far_ship = ship.clone().shifted(20, 0, limits).unwrap();
    for mut wrong in [
        ship.clone().with_rule(Default::default()),
        as_tree(&ship).with_rule(Default::default()),
        (&glider | &far_ship).unwrap(),
        (&as_tree(&glider) ^ &far_ship).unwrap(),
    ] {
        let mut errors = vec![
            Simulation::new(&wrong).err(),
            Simulation::new(&glider)
                .unwrap()
                .edit(|pattern| Ok(std::mem::replace(pattern, wrong.clone())))
                .err(),
            Run::new(wrong.clone()).generations(0).execute().err(),
            wrong.analyze().err(),
            Needle::new(&wrong, limits).err(),
        ];
        let formats = [Format::Rle, Format::Macrocell, Format::Life106, Format::Npy, Format::Png];
        errors.extend(formats.map(|format| Writer::new(format).write(&wrong, Vec::new()).err()));
        for error in errors {
            assert!(error.unwrap().to_string().contains("a cell has state 2"));
        }
        // It is a step on the way to a rule that has the state.
        wrong = wrong.with_rule(ship.rule().unwrap());
        assert!(Simulation::new(&wrong).is_ok());
    }
}

#[test]
fn an_apgcode_keeps_states_and_an_analysis_names_its_rule() {
    let scratch = Scratch::new();
    let (code, warning) = scratch.exits(0, "convert brain-ship --to apgcode");
    assert!(code == "xq1_03_3\n" && warning.contains("rule") && !warning.contains("states"));
    let analysis = scratch.ok("analyze xq1_03_3/g3b2s");
    assert!(analysis.lines().any(|line| line.split_whitespace().eq(["rule", "/2/3"])));
}
