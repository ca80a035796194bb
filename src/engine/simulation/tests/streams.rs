//! HashLife's leaps with pairs, against its plain ones.

use super::*;

/// A stream of gliders with the given `gaps` between them, which flies south-east towards the origin on the
/// diagonal `lane`. Each gap is in generations.
fn stream(gaps: &[u64], lane: i64) -> Vec<Cell> {
    let life = world(&Rule::default(), &Topology::plane());
    let phases = history(
        Pattern::builtin("glider").unwrap().cells.into_occupied(&life.limits).unwrap(),
        &life,
        3,
    );
    let mut delay = 0;
    let glider = |gap: &u64| {
        delay += gap;
        let back = delay.div_ceil(4);
        Vec::from_iter(
            phases[(4 * back - delay) as usize]
                .iter()
                .map(|cell| cell.offset(lane - back as i64, -(back as i64))),
        )
    };
    gaps.iter().flat_map(glider).collect()
}

/// Two streams that fly towards each other, with a block on a lane of its own.
fn streams(gaps: &[Vec<u64>; 2], [lane, block]: [i64; 2], is_mirrored: bool) -> CellSet {
    let back = stream(&gaps[1], 0).into_iter().map(|cell| Cell::new(lane + 9 - cell.x, 9 - cell.y));
    let block = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| Cell::new(block + x, y));
    let cells = stream(&gaps[0], 0).into_iter().chain(back).chain(block);
    cells.map(|cell| Cell::new(if is_mirrored { -cell.x } else { cell.x }, cell.y)).collect()
}

/// The cells after each of the `leaps`, and the work of them all. With `uses_pairs`, pairs are used for all
/// but the first leap, as when they are chosen in the course of a run.
fn leapt(
    cells: &CellSet,
    world: &Arc<World>,
    leaps: &[u64],
    uses_pairs: bool,
) -> (Vec<CellSet>, u64) {
    let mut engine = HashLife::new(&cells.clone().into(), world).unwrap();
    let after = |(number, &leap): (usize, &u64)| {
        let mut left = leap;
        while left > 0 {
            engine.use_pairs(uses_pairs && number > 0);
            left -= engine.advance(left, None).unwrap();
        }
        engine.cells().unwrap().into_occupied(&world.limits).unwrap()
    };
    (leaps.iter().enumerate().map(after).collect(), engine.work())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Streams collide on lanes that are up to 5 apart, and just miss each other on the next few. Lanes that
    /// are 244 apart have the same numbers.
    #[test]
    fn pairs_agree_with_plain_leaps_whether_streams_pass_graze_or_collide(
        gaps in [prop::collection::vec(20..200u64, 1..8), prop::collection::vec(20..200u64, 1..8)],
        lane in prop_oneof![-16..16i64, -16..16i64, -60..60i64, 238..250i64],
        block in prop_oneof![-30..30i64, Just(1000)],
        is_mirrored: bool,
        rule in prop::sample::select(vec!["Life", "HighLife", "B3/S2-i34q"]),
        leaps in prop::collection::vec(prop_oneof![1..9u64, 9..400u64, Just(256)], 3..6),
        threads in 1..4usize,
    ) {
        let (cells, plain) = (streams(&gaps, [lane, block], is_mirrored), world(&rule.parse().unwrap(), &Topology::plane()));
        let (expected, _) = leapt(&cells, &plain, &leaps, false);
        for simd in simd_levels() {
            let world = varied(&plain, simd, Limits::shared(threads, Sharing::eager()));
            prop_assert_eq!(&leapt(&cells, &world, &leaps, true).0, &expected);
        }
    }

    /// Light-speed growth from the rim of a node is what its flow must not overlook.
    #[test]
    fn pairs_agree_with_the_definition_under_any_rule(rule in rules(), seed: u64) {
        let world = world(&rule, &Topology::plane());
        let start = soup(&world.grid, seed, false);
        prop_assert_eq!(leapt(&start, &world, &[1, 39], true).0.pop(), history(start, &world, 40).pop());
    }
}

#[test]
fn pairs_are_chosen_for_long_streams_that_pass_and_save_most_of_the_work() {
    let gaps = [1u64, 2].map(|seed| {
        Vec::from_iter((0..3000u64).map(|at| 60 + (at * at * seed + at * at * at / 7) % 61))
    });
    let (cells, life) =
        (streams(&gaps, [80, 1000], false), world(&Rule::default(), &Topology::plane()));
    let cells = cells
        .iter()
        .map(|cell| if cell.y > 4 { cell.offset(-60_000, -60_000) } else { cell })
        .collect();
    // Only on one thread is the work the same in every run.
    let life = varied(&life, life.simd, Limits::default().with_max_threads(1));
    let (expected, plain_work) = leapt(&cells, &life, &[1 << 15], false);
    let mut engine = HashLife::new(&cells.into(), &life).unwrap();
    let mut left = 1 << 15;
    while left > 0 {
        left -= engine.advance(left, None).unwrap();
    }
    assert_eq!(engine.cells().unwrap().into_occupied(&life.limits).unwrap(), expected[0]);
    assert!(2 * engine.work() < plain_work, "{} and {plain_work}", engine.work());
}
