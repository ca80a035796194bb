//! Objects, and whether they will ever meet.

use proptest::prelude::*;
use torlife::analysis::{Analysis, Analyzer, Species};
use torlife::{Cell, Limits, Pattern, Simulation, Soup, Topology, Transform};

use crate::support::*;

fn pattern_of(cells: impl IntoIterator<Item = (i64, i64)>, rule: &str) -> Pattern {
    Pattern::new(cells.into_iter().map(Cell::from).collect()).with_rule(rule.parse().unwrap())
}

fn at(shape: &str, left: i64, top: i64) -> impl Iterator<Item = (i64, i64)> {
    drawn(shape).into_iter().map(move |(x, y)| (x + left, y + top))
}

fn later(pattern: &Pattern, generations: u64) -> Pattern {
    let mut life = Simulation::new(pattern).unwrap();
    life.advance(generations).unwrap();
    life.pattern().unwrap()
}

fn census(pattern: &Pattern) -> Option<Vec<Species>> {
    Analyzer::new().cap(5000).analyze(pattern).unwrap().census().map(<[_]>::to_vec)
}

fn orientations() -> impl Iterator<Item = Transform> {
    let turns =
        [Transform::IDENTITY, Transform::ROTATE_90, Transform::ROTATE_180, Transform::ROTATE_270];
    turns.into_iter().flat_map(|turn| [turn, turn.then(Transform::FLIP_X)])
}

/// A ship lies beside two snakes that touch. Each part is still without the other.
#[test]
fn a_pseudo_still_life_is_two_objects_however_it_lies() {
    let still_life: Pattern = "xs18_j5mgdbz1101".parse().unwrap();
    for part in ["OO O.O .OO", "....OO .....O ....O. ....OO O.OO OO.O"] {
        assert_eq!(next_by_hand(&drawn(part)), drawn(part).into_iter().collect());
    }
    for turn in orientations() {
        let census =
            census(&still_life.clone().transformed(turn, &Limits::default()).unwrap()).unwrap();
        assert_eq!(
            Vec::from_iter(census.iter().map(|species| species.apgcode.as_deref())),
            [Some("xs12_kc3213z11"), Some("xs6_356")]
        );
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    /// The rules other than Life leave crowded ash, in which objects lean on each other.
    #[test]
    fn a_census_ignores_orientation_phase_and_place(
        rule in prop::sample::select(vec!["B3/S23", "B36/S23", "B36/S125", "B3/S234", "B35/S234", "B2-a/S12", "B3/S2-i34q"]),
        side in prop::sample::select(vec![None, Some(20), Some(27)]),
        turn in prop::sample::select(orientations().collect::<Vec<_>>()),
        seed: u64, phase in 1..30u64, x: i32, y: i32,
    ) {
        let limits = Limits::default();
        let grid = side.map_or(Ok(Topology::plane()), |side| Topology::torus(side, side))?;
        let soup = Pattern::new(Soup::new("0.4".parse()?, seed).cells(9, 9, &limits)?);
        let soup = soup.with_rule(rule.parse()?).with_topology(grid)?;
        let analysis = Analyzer::new().cap(400).limits(limits.clone().with_max_work(300_000)).analyze(&soup)?;
        if let Some(lifespan) = analysis.lifespan() {
            let moved = later(&soup, lifespan + phase).transformed(turn, &limits)?.placed_at(Cell::new(x.into(), y.into()))?;
            prop_assert_eq!(census(&moved), analysis.census().map(<[_]>::to_vec));
        }
    }

    #[test]
    fn a_hexagonal_census_ignores_all_twelve_symmetries(seed: u64, sixths in 0..6, mirror: bool) {
        let soup = Pattern::new(Soup::new("0.3".parse()?, seed).cells(7, 7, &Limits::default())?);
        let turned = cells(&soup).into_iter().map(|cell| {
            let (x, y) = (0..sixths).fold(cell, |(x, y), _| (x - y, x));
            if mirror { (y, x) } else { (x, y) }
        });
        prop_assert_eq!(census(&pattern_of(turned, "B2/S34H")), census(&pattern_of(cells(&soup), "B2/S34H")));
    }
}

/// The block is one of three islands round a dead cell, but the other two keep that dead alone.
#[test]
fn a_bystander_is_not_merged_into_a_still_life() {
    let pair: Pattern = "xs23_c9b8bjozw354c".parse().unwrap();
    for turn in orientations() {
        let census = census(&pair.clone().transformed(turn, &Limits::default()).unwrap()).unwrap();
        assert_eq!(
            Vec::from_iter(census.iter().map(|species| species.name)),
            [None, Some("block")]
        );
    }
}

#[test]
fn an_object_is_recognised_across_every_kind_of_seam() {
    for grid in ["T20,20", "T20+7,20", "T20,20-3", "K20*,20", "K20,20*+1", "C20,20", "S20"] {
        let glider = pattern_of(at(".O ..O OOO", -6, 1), "Life")
            .with_topology(grid.parse().unwrap())
            .unwrap();
        let Some(whole) = census(&glider).filter(|census| census.len() == 1) else {
            panic!("{grid}")
        };
        assert_eq!((whole[0].name, whole[0].count), (Some("glider"), 1), "{grid}");
        for phase in 1..80 {
            assert_eq!(census(&later(&glider, phase)).as_ref(), Some(&whole), "{grid} {phase}");
        }
    }
}

#[test]
fn one_hexagonal_oscillator_has_one_code() {
    let scratch = Scratch::new();
    let code = |cells: &str| scratch.ok(&format!("convert {cells} --rule B2/S34H --to apgcode"));
    assert_eq!([code("o$bo!"), code("2o!")], ["xp2_3\n", "xp2_3\n"]);
}

/// Whether the glider gets past is found by running it, with the obstacle near.
#[test]
fn a_near_miss_is_told_from_a_collision_at_any_distance() {
    let mut outcomes = Vec::new();
    for obstacle in ["OO OO", "OOO", "OO.OO OO.OO"] {
        for lane in -10..10 {
            let scene = |distance| {
                pattern_of(
                    GLIDER.into_iter().chain(at(obstacle, distance + lane, distance)),
                    "Life",
                )
            };
            let passed = GLIDER.map(|(x, y)| (x + 50, y + 50)).into_iter().chain(at(
                obstacle,
                20 + lane,
                20,
            ));
            let misses = later(&scene(20), 200) == pattern_of(passed, "Life");
            for distance in [1000, 100_000, 1 << 60] {
                let analysis = Analyzer::new().cap(500).analyze(&scene(distance)).unwrap();
                assert_eq!(
                    analysis.lifespan(),
                    misses.then_some(0),
                    "{obstacle} {lane} {distance}"
                );
            }
            outcomes.push(misses);
        }
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

/// The tails of two eaters and the belly spark of a passing spaceship each give one parent to a
/// birth.
#[test]
fn three_objects_may_interact_where_no_two_do() {
    let left = drawn("OO O .OOO ...O");
    let right: Vec<_> = left.iter().map(|&(x, y)| (8 - x, y)).collect();
    let lifespan = |eaters: &[(i64, i64)], distance: i64| {
        let ship = at("...O .O...O O O....O OOOOO", distance, 5);
        let scene = pattern_of(eaters.iter().copied().chain(ship), "Life");
        Analyzer::new().cap(5000).analyze(&scene).unwrap().lifespan()
    };
    let both = [left.clone(), right.clone()].concat();
    assert!(lifespan(&both, 20).unwrap() > 0);
    assert_eq!(
        [&left, &right, &both].map(|eaters| lifespan(eaters, 100_000)),
        [Some(0), Some(0), None]
    );
}

/// Work is counted, so this shows the cost to be linear without a clock.
#[test]
fn a_fleet_beside_a_field_costs_work_in_proportion() {
    let analyze = |count: i64, place: fn(i64) -> [(i64, i64); 2]| -> Analysis {
        let cells = (0..count).map(place).flat_map(|[block, glider]| {
            at("OO OO", block.0, block.1).chain(at(".O ..O OOO", glider.0, glider.1))
        });
        let limits = Limits::default().with_max_work(1000 * count as u64);
        Analyzer::new().limits(limits).analyze(&pattern_of(cells, "Life")).unwrap()
    };
    for count in [200, 2000] {
        let apart = analyze(count, |at| {
            [(at % 50 * 10, at / 50 * 10), (at % 50 * 10 + 1_000_000, at / 50 * 10)]
        });
        let in_line = analyze(count, |at| [(-10 * at - 20, -10 * at - 20), (10 * at, 10 * at)]);
        assert_eq!([apart.lifespan(), in_line.lifespan()], [Some(0); 2], "{count}");
    }
}

#[test]
fn a_runaway_ends_when_its_work_does_and_names_the_option() {
    let scratch = Scratch::new();
    let seeds = "glider --rule B2/S --max-work 2e5";
    for engine in ["auto", "cells", "tiles", "hashlife"] {
        let analysis = scratch.json(&format!("analyze {seeds} --engine {engine} -g 1e15"));
        assert_eq!([&analysis["kind"], &analysis["ran_out"]], ["unknown", "work"]);
    }
    assert!(scratch.ok(&format!("analyze {seeds} --torus 500")).contains("--max-work"));
    scratch.says(3, &format!("convert {seeds} --to apgcode"), "--max-work");
    scratch.says(3, &format!("run {seeds} --loop --gif a.gif"), "--max-work");
    scratch.says(3, &format!("run {seeds} --until-stable"), "--max-work");
}

/// The lone cell dies at once, and the glider goes on round the tube and along it.
#[test]
fn what_settles_into_a_moving_thing_on_a_tube_has_a_lifespan() {
    let analysis = Scratch::new().json("analyze 2o$obo$o3$9bo! --rule :T0,20");
    assert_eq!([&analysis["lifespan"], &analysis["period"]], [1, 80]);
}
