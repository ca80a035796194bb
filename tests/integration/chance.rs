//! Asynchronous updates and noise.

use torlife::{Boards, Chance, Engine, Limits, Pattern, Rule, Simulation, Soup, Topology};

use crate::support::*;

fn chance(alpha: &str, noise: &str) -> Chance {
    Chance::new(7).alpha(alpha.parse().unwrap()).noise(noise.parse().unwrap())
}

fn soup(rule: &str, grid: &str) -> Pattern {
    let grid: Topology = grid.parse().unwrap();
    let (width, height) = Soup::size_on(&grid);
    let cells = Soup::new("0.4".parse().unwrap(), 1).cells(width, height, &Limits::default());
    Pattern::new(cells.unwrap()).with_rule(rule.parse().unwrap()).with_topology(grid).unwrap()
}

#[test]
fn every_engine_meets_the_same_luck_as_the_definition() {
    for (rule, grid, alpha, noise) in [
        ("Life", "T0,0", "0.3", "0"),
        ("Life", "T150,9", "0.9", "0.01"),
        ("Life", "P67,21", "1", "0.5"),
        ("B2-a/S12", "K20*,13", "0.25", "0.001"),
        ("B03/S23", "T21,10", "0.5", "0"),
        ("345/2/6", "T0,12", "0.7", "0"),
        ("LifeHistory", "T0,0", "0.6", "0"),
        ("R2,C0,S5-9,B7-8", "T30,30", "0.5", "0.02"),
    ] {
        let start = soup(rule, grid).with_generation(3);
        let builder = Simulation::builder().chance(chance(alpha, noise));
        let run = |engine, pattern: &Pattern, generations| {
            let mut simulation = builder.clone().engine(engine).start(pattern).unwrap();
            simulation.advance(generations).unwrap();
            simulation.pattern().unwrap()
        };
        let expected = run(Engine::Cells, &start, 12);
        assert!(expected != start.advanced(12, &Limits::default()).unwrap(), "{rule}:{grid}");
        for engine in [Engine::Auto, Engine::Tiles, Engine::HashLife] {
            assert!(
                run(engine, &run(engine, &start, 5), 7) == expected,
                "{rule}:{grid} {engine:?}"
            );
        }
        let (grid, limits) = (start.topology().unwrap(), &Limits::default());
        if let Some(window) = grid.bounds() {
            let boards = Boards::new(start.rule().unwrap(), grid).chance(chance(alpha, noise), 3);
            let later = boards.advanced(&start.matrix(window, limits).unwrap(), &[12]).unwrap();
            assert!(later == expected.matrix(window, limits).unwrap(), "{rule} as a board");
        }
    }
}

#[test]
fn neither_threads_nor_a_snapshot_change_a_run() {
    let scratch = Scratch::new();
    let (soup, chance) = ("--soup .4 --torus 1100x700", "--alpha .8 --noise .001 --seed 3");
    scratch.ok(&format!("run {soup} {chance} -g 12 -o half.rle -j 2"));
    let whole = scratch.ok(&format!("run {soup} {chance} -g 20 -o - -j 1"));
    assert!(scratch.ok(&format!("run half.rle {chance} -g 8 -o - -j 2")) == whole);
    let ordinary = scratch.ok("run acorn -g 300 -o -");
    assert_eq!(scratch.ok("run acorn -g 300 --alpha 1 --noise 0 -o -"), ordinary);
    let drawn = scratch.json("run acorn -g 9 --alpha .5");
    assert_eq!(scratch.json(&format!("run acorn -g 9 --alpha .5 --seed {}", drawn["seed"])), drawn);
}

/// Under B/S every cell dies if it is updated, and under B/S012345678 only noise changes one. So a
/// generation of each shows the draws themselves.
#[test]
fn draws_are_independent_across_cells_generations_boards_and_purposes() {
    const SIDE: usize = 256;
    let chosen = |rule: &str, chance: Chance, generation| {
        let grid = Topology::torus(SIDE as u64, SIDE as u64).unwrap();
        let boards = Boards::new(rule.parse().unwrap(), grid).chance(chance, generation);
        let later = boards.advanced(&vec![1; 3 * SIDE * SIDE], &[1]).unwrap();
        // Each cell's indicator, scaled to have mean 0 and variance 1.
        Vec::from_iter(later.iter().map(|&state| (f64::from(1 - state) - 0.3) / 0.21f64.sqrt()))
    };
    let is_about_zero = |terms: &mut dyn Iterator<Item = f64>| {
        let (sum, count) = terms.fold((0.0, 0.0), |(sum, count), term| (sum + term, count + 1.0));
        (sum / f64::sqrt(count)).abs() < 4.0
    };
    let uncorrelated =
        |one: &[f64], other: &[f64]| is_about_zero(&mut one.iter().zip(other).map(|(a, b)| a * b));
    let updated = chosen("B/S", chance("0.3", "0"), 0);
    assert!(is_about_zero(&mut updated.iter().copied()));
    assert!(!uncorrelated(&updated, &updated));
    for lag in [1, 2, 63, 64, 65, SIDE - 1, SIDE, SIDE + 1, SIDE * SIDE, 2 * SIDE * SIDE] {
        assert!(uncorrelated(&updated, &updated[lag..]), "{lag} cells apart");
    }
    let other_seed = Chance::new(8).alpha("0.3".parse().unwrap());
    let others = [
        chosen("B/S", chance("0.3", "0"), 1),
        chosen("B/S", chance("0.3", "0"), 1 << 32),
        chosen("B/S", other_seed, 0),
        chosen("B/S012345678", chance("1", "0.3"), 0),
    ];
    for (number, other) in others.iter().enumerate() {
        for lag in [0, 64, SIDE, SIDE * SIDE] {
            assert!(uncorrelated(&updated[lag..], other), "{number} at {lag}");
        }
    }
}

/// The densities are those that two independent programs found.
#[test]
fn life_has_its_known_steady_densities() {
    for (alpha, noise, expected) in [
        ("0.25", "0", 0.421),
        ("0.5", "0", 0.385),
        ("0.75", "0", 0.256),
        ("1", "0.01", 0.13),
        ("1", "0.05", 0.320),
    ] {
        let builder = Simulation::builder().chance(chance(alpha, noise));
        let (mut life, mut sum) = (builder.start(&soup("Life", "T256,256")).unwrap(), 0);
        life.advance(1000).unwrap();
        life.advance_with(500, |_, population| sum += population).unwrap();
        let density = sum as f64 / (500.0 * 256.0 * 256.0);
        assert!((density - expected).abs() < 0.006, "{alpha} {noise}: {density}");
    }
}

#[test]
fn a_run_is_stable_only_once_no_cell_can_change() {
    let (limits, start) = (Limits::default(), soup("Life", "T12,12"));
    let is_still = |pattern: &Pattern| pattern.advanced(1, &limits).unwrap() == *pattern;
    for engine in [Engine::Cells, Engine::Auto] {
        let builder = Simulation::builder().engine(engine).chance(chance("0.95", "0"));
        let settled = builder.settle(&start, 100_000).unwrap();
        let mut before = builder.start(&start).unwrap();
        before.advance(settled.lifespan.unwrap() - 1).unwrap();
        assert!(is_still(&settled.ash) && !is_still(&before.pattern().unwrap()));
        assert_eq!(settled.period, Some(1));
    }
    // The blinker is unchanged for many generations at a time, but it always could change.
    let blinker = "3o!".parse().unwrap();
    let lifespan = |alpha| {
        Simulation::builder().chance(chance(alpha, "0")).settle(&blinker, 50).unwrap().lifespan
    };
    assert_eq!([lifespan("1e-6"), lifespan("0"), lifespan("1")], [None, Some(0), Some(0)]);
}

#[test]
fn what_has_no_meaning_is_refused() {
    let scratch = Scratch::new();
    for (code, options, cause) in [
        (2, "glider --alpha 1.5", "a probability from 0 to 1"),
        (2, "glider --noise -0.1", "a probability from 0 to 1"),
        (2, "glider --noise .1", "needs a finite grid"),
        (2, "glider --rule B03/S23 --alpha .5", "needs a finite grid"),
        (2, "brain-ship --torus 9 --noise .1", "two states"),
        (2, "glider --alpha .5 --loop --gif a.gif", "cannot loop"),
        (3, "glider --torus 2^40 --noise .1", "--max-cells"),
        (0, "glider --alpha .5 --engine hashlife", "has no effect"),
        (0, "block --torus 9 --noise 1e-9 --until-stable -g 50", "not stable"),
    ] {
        scratch.says(code, &format!("run {options}"), cause);
    }
}

#[test]
fn each_board_of_a_batch_is_stepped_as_it_would_be_alone() {
    let limits = &Limits::default();
    for (rule, grid) in [
        ("Life", "T1,1"),
        ("Life", "T63,5"),
        ("B03/S23", "P65,3"),
        ("B2-a/S12", "T130,130"),
        ("Life", "K9*,7"),
        ("/2/3", "T25,25"),
    ] {
        let (rule, grid): (Rule, Topology) = (rule.parse().unwrap(), grid.parse().unwrap());
        let (window, (width, height)) = (grid.bounds().unwrap(), Soup::size_on(&grid));
        let generations = Vec::from_iter((0..300).map(|board| board * 7 % 41));
        let (mut states, mut expected) = (Vec::new(), Vec::new());
        for (&generations, seed) in generations.iter().zip(0..) {
            let cells =
                Soup::new("0.4".parse().unwrap(), seed).cells(width, height, limits).unwrap();
            let soup =
                Pattern::new(cells).with_rule(rule.clone()).with_topology(grid.clone()).unwrap();
            states.extend(soup.matrix(window, limits).unwrap());
            expected.extend(
                soup.advanced(generations, limits).unwrap().matrix(window, limits).unwrap(),
            );
        }
        let boards = Boards::new(rule.clone(), grid);
        assert!(boards.advanced(&states, &generations).unwrap() == expected, "{rule}");
        assert!(boards.advanced(&states, &generations[1..]).is_err());
        *states.last_mut().unwrap() = 3;
        assert!(boards.advanced(&states, &[1]).unwrap_err().to_string().contains("state 3"));
    }
}
