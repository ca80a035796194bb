//! The dense engine on whole grids of cells, and the moves to it and from it.

use super::*;

/// A soup that fills `world`'s grid, whose cells are in the states up to `highest`.
fn full_soup(world: &World, highest: u8, seed: u64) -> CellStates {
    let extent = world.grid.extent();
    let soup = Soup::new("0.4".parse().unwrap(), seed);
    let cells = soup.cells(extent.width() as u64, extent.height() as u64, &world.limits).unwrap();
    cells.iter().zip((1..=highest).cycle()).collect()
}

fn generations(start: CellStates, world: &World, count: usize) -> Vec<CellStates> {
    let next = |cells: &CellStates| Some(next_generation(cells, world).unwrap());
    std::iter::successors(Some(start), next).take(count + 1).collect()
}

/// A rule of each kind that the engine runs, with the highest state that a soup under it is given.
fn rules_with_states() -> impl Strategy<Value = (Rule, u8)> {
    let named = [
        ("B0124/S0235", 1),
        ("B3/S2-i34q", 1),
        ("/2/3", 2),
        ("345/2/4", 3),
        ("23/34/21", 20),
        ("LifeHistory", 1),
        ("B2/S34HHistory", 4),
        ("B36/S23History", 5),
        ("LifeSuper", 5),
    ];
    let named = prop::sample::select(named.to_vec());
    prop_oneof![
        rules().prop_map(|rule| (rule, 1)),
        named.prop_map(|(name, highest)| (name.parse().unwrap(), highest)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_full_grid_agrees_with_the_definition_across_every_move(
        (rule, highest) in rules_with_states(),
        surface in prop::sample::select(vec!["T", "T", "P"]),
        width in prop_oneof![1..4u64, 4..70u64, 127..131u64, 190..200u64],
        height in prop_oneof![1..4u64, 4..40u64, 63..67u64],
        seed: u64,
        steps in prop::collection::vec(prop_oneof![Just(1u64), 2..20u64], 1..4),
    ) {
        let world = world(&rule, &format!("{surface}{width},{height}").parse().unwrap());
        let history = generations(full_soup(&world, highest, seed), &world, 20);
        for (simd, threads) in simd_levels().into_iter().flat_map(|simd| [(simd, 1), (simd, 2), (simd, 3)]) {
            let world = varied(&world, simd, Limits::shared(threads, Sharing::eager()));
            let mut dense = Dense::new(&history[0], &world, &world.limits).unwrap();
            prop_assert_eq!(follow(&mut dense, rule.alive(), &history, &steps, |_| ()), 20);
        }
        let mut adaptive = Adaptive::new(&history[0].clone().into(), &world, &world.limits).unwrap().unwrap();
        for (at, cells) in history.iter().enumerate().skip(1) {
            let was_dense = adaptive.is_dense();
            if at % 3 == 0 {
                adaptive.switch();
                prop_assert_ne!(adaptive.is_dense(), was_dense);
            }
            adaptive.advance(1, None).unwrap();
            prop_assert_eq!(&*adaptive.cells().unwrap().flat(&world.limits).unwrap(), cells);
        }
    }
}

#[test]
fn bands_stop_at_the_population_that_is_waited_for() {
    let plain = world(&Rule::default(), &Topology::torus(70, 50).unwrap());
    let history = generations(full_soup(&plain, 1, 1), &plain, 30);
    let first = history.iter().position(|cells| cells.population() == history[21].population());
    for threads in [1, 3] {
        let world = varied(&plain, Level::new(), Limits::shared(threads, Sharing::eager()));
        let mut dense = Dense::new(&history[0], &world, &world.limits).unwrap();
        let done = dense.advance_until(history[21].population(), 30, None).unwrap();
        assert_eq!(Some(done as usize), first);
        assert!(dense.equals(&history[done as usize]));
        assert_eq!(world.limits.sharing().helpers_seen() > 0, threads > 1);
    }
}

#[test]
fn a_grid_is_stepped_densely_only_while_it_is_busy() {
    let is_dense_at = |rule: &str, side, generations: [u64; 2]| {
        let world = world(&rule.parse().unwrap(), &Topology::torus(512, 512).unwrap());
        let soup = Soup::new("0.5".parse().unwrap(), 1).cells(side, side, &world.limits).unwrap();
        let mut engine = Adaptive::new(&soup.into(), &world, &world.limits).unwrap().unwrap();
        let mut done = 0;
        generations.map(|generation| {
            while done < generation {
                done += engine.advance(generation - done, None).unwrap();
            }
            engine.is_dense()
        })
    };
    assert_eq!(is_dense_at("Life", 512, [100, 20_000]), [true, false]);
    assert_eq!(is_dense_at("B34/S34", 32, [10, 5000]), [false, true]);
}
