//! Every engine against the definition, under the rules that are not Life-like.

use super::*;

/// A soup in every state, across the grid's corner or a corner of the tiles.
fn soup_with_states(world: &World, seed: u64, at_corner: bool) -> CellStates {
    let mut cells = CellStates::default();
    let oldest = u64::from(world.rule.states() - 1);
    for (cell, number) in soup(&world.grid, seed, at_corner).iter().zip(0u64..) {
        let state =
            if number % 3 == 0 { oldest - number.wrapping_mul(seed) % oldest.min(9) } else { 1 };
        cells.set(cell, state as u8);
    }
    cells
}

fn engines_follow_the_definition(start: CellStates, world: &Arc<World>, generations: usize) {
    let mut history = vec![start];
    for at in 0..generations {
        history.push(next_generation(&history[at], world).unwrap());
    }
    all_engines_follow(&history, world, &[1, 2, 1, 9]);
}

fn states() -> impl Strategy<Value = u16> {
    prop::sample::select(vec![3, 4, 5, 6, 7, 10, 18, 255, 256])
}

/// Counts that a small soup can reach.
fn larger_rules() -> impl Strategy<Value = Rule> {
    let shapes = prop::sample::select(Vec::from_iter("MNC2BD+X*#HA3LG".chars()));
    let counts = [1..6u64, 0..5, 0..8, 0..5];
    (2..8u64, prop_oneof![Just(2), states()], shapes, counts).prop_filter_map(
        "the neighbourhood is too small for those counts",
        |(range, states, shape, counts)| {
            let [birth, more_births, survival, more_survivals] = counts;
            let (birth, survival) = (birth * range / 2, survival * range / 2);
            let lists = format!(
                "S{survival}-{},12,B{birth}-{}",
                survival + more_survivals,
                birth + more_births
            );
            format!("R{range},C{states},{lists},N{shape}").parse().ok()
        },
    )
}

/// Rules that have only a decision diagram. The tables are small enough for gates, or need a
/// look-up in one stage or in several.
fn diagram_rules() -> impl Strategy<Value = Rule> {
    let names = vec!["WireWorld", "LifeHistory", "B2-a/S12Super", "B2/S34HInvestigator"];
    let shapes = prop::sample::select(vec![("vonNeumann", 5), ("hexagonal", 7), ("Moore", 9)]);
    let entries = prop::collection::vec(prop::collection::vec(any::<u8>(), 10), 60);
    let table = |(states, (shape, cells), lines): (u16, (&str, usize), Vec<Vec<u8>>)| {
        let mut text =
            format!("@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{shape}\nsymmetries:none\n");
        text += &(vec!["0"; cells + 1].join(",") + "\n");
        // Most of the inputs are variables, so that a soup meets many of the lines.
        (0..cells).for_each(|cell| text += &format!("var v{cell}={{0,1,{}}}\n", states - 1));
        for line in lines {
            let entry = |(cell, &entry): (usize, &u8)| match entry % 4 {
                0..3 if cell < cells => format!("v{cell}"),
                _ => [0, 1, states - 1, u16::from(entry) % states][usize::from(entry / 4 % 4)]
                    .to_string(),
            };
            text +=
                &(Vec::from_iter(line[..=cells].iter().enumerate().map(entry)).join(",") + "\n");
        }
        text.parse().unwrap()
    };
    let flashing = |rule: Rule| {
        let with_b0 = Rule::from_fn(|cells| cells == 0 || cells != 0o777 && rule.lives(cells));
        with_b0.against_background().unwrap()
    };
    prop_oneof![
        prop::sample::select(names).prop_map(|name| name.parse().unwrap()),
        (states(), shapes, entries).prop_map(table),
        rules().prop_map(flashing),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn generations_agrees_on_every_grid(rule in rules(), states in states(), grid in grids(), seed: u64, at_corner: bool) {
        let has_b0 = seed % 4 == 0 && grid.extent().area() < 9000;
        let table = Rule::from_fn(|cells| rule.lives(cells) || cells == 0 && has_b0).to_string();
        let world = world(&format!("g{states}{table}").parse().unwrap(), &grid);
        engines_follow_the_definition(soup_with_states(&world, seed, at_corner), &world, if has_b0 { 5 } else { 20 });
    }

    #[test]
    fn decision_diagrams_agree_on_every_grid(rule in diagram_rules(), grid in grids(), seed: u64, at_corner: bool) {
        let world = world(&rule, &grid);
        engines_follow_the_definition(soup_with_states(&world, seed, at_corner), &world, 13);
    }

    #[test]
    fn larger_than_life_agrees_on_grids_of_any_size(
        rule in larger_rules(), seed: u64, at_corner: bool,
        grid in grids().prop_filter("not twisted", |grid| !grid.is_twisted()),
    ) {
        let world = world(&rule, &grid);
        engines_follow_the_definition(soup_with_states(&world, seed, at_corner), &world, 5);
    }
}

#[test]
fn long_ranges_b0_and_tiles_that_are_cut_short_agree() {
    for (rule, grid, generations) in [
        ("R63,C3,S40-60,B3-4,NC", "P0,0", 1),
        ("R130,C0,S1-900,B30-31,NN", "T70,9", 1),
        ("R500,C0,S1-30000,B20,NM", "P20,1100", 1),
        ("R2,C4,S3-9,B0,5-6,NM", "T131,130", 6),
        ("R1,C0,S1-6,B2-4,NW1f2903a14L", "T131,67", 5),
        ("R2,C3,S2-40,B9-300,NW7f01028304050607ff09107f0a0b0c0d0e0f10ff1213141516", "P0,0", 5),
        ("345/2/4", "K257*,131", 150),
    ] {
        let world = world(&rule.parse().unwrap(), &grid.parse().unwrap());
        engines_follow_the_definition(soup_with_states(&world, 7, true), &world, generations);
    }
}

#[test]
fn a_long_range_with_a_flashing_background_agrees() {
    let rule = "R3,C0,S4-9,B0-2,NN".parse::<Rule>().unwrap().against_background().unwrap();
    let world = world(&rule, &Topology::plane());
    engines_follow_the_definition(soup(&world.grid, 1, false).into(), &world, 7);
}

#[test]
fn a_crowded_soup_agrees_on_its_wider_tiles() {
    let world = world(&"345/2/4".parse().unwrap(), &"K450*,300".parse().unwrap());
    let soup = Soup::new("0.5".parse().unwrap(), 1).cells(450, 300, &world.limits).unwrap();
    let mut history = vec![CellStates::from(soup)];
    for at in 0..4 {
        history.push(next_generation(&history[at], &world).unwrap());
    }
    let mut tiles = Engine::Tiles.start(&history[0].clone().into(), &world).unwrap();
    assert_eq!(follow(&mut *tiles, world.rule.alive(), &history, &[1], |_| ()), 4);
}

#[test]
fn what_does_not_change_costs_nothing() {
    let work = |far_away: u64| {
        let limits = Limits::default();
        let blocks =
            "2o$2o!".parse::<Pattern>().unwrap().repeated((far_away, 1), (1000, 0), &limits);
        let both = (&blocks.unwrap() | &"9$3o!".parse().unwrap()).unwrap();
        let both = both.with_rule("23/3/3".parse().unwrap());
        let mut life = Simulation::builder().engine(Engine::Tiles).start(&both).unwrap();
        life.advance(1).unwrap();
        let before = life.engine().work();
        life.advance(1 << 60).unwrap();
        life.engine().work() - before
    };
    assert_eq!(work(500), work(1));
}

/// A tile under LifeHistory has no plane for state 3 unless some cell starts with such a mark.
#[test]
fn an_engine_tells_its_cells_from_those_in_states_that_it_has_no_planes_for() {
    let world = world(&"LifeHistory".parse().unwrap(), &Topology::plane());
    let dot = |state| CellStates::from_iter([(Cell::default(), state)]);
    for engine in [Engine::Cells, Engine::Tiles, Engine::HashLife] {
        let engine = engine.start(&dot(1).into(), &world).unwrap();
        assert_eq!([1, 3, 5].map(|state| engine.equals(&dot(state))), [true, false, false]);
    }
}

/// Only a 3x3 rule completes a generation that starts after a cancellation.
#[test]
fn a_cancelled_generation_changes_nothing_and_can_be_tried_again() {
    use std::sync::atomic::{AtomicBool, Ordering};

    let cancel = Arc::new(AtomicBool::new(false));
    let limits = Limits::default().with_cancel_flag(cancel.clone());
    for (rule, is_abandoned) in [("Bosco", true), ("R1,C0,S2-3,B3,NM", false), ("/2/3", false)] {
        let soup = Soup::new("0.5".parse().unwrap(), 1).cells(300, 20, &limits).unwrap();
        let soup = Pattern::new(soup).with_rule(rule.parse().unwrap());
        for engine in [Engine::Cells, Engine::Tiles] {
            let builder = Simulation::builder().engine(engine).limits(limits.clone());
            let mut simulation = builder.start(&soup).unwrap();
            cancel.store(true, Ordering::Relaxed);
            assert_eq!(simulation.advance_uncancelled(1, None).is_err(), is_abandoned, "{rule}");
            cancel.store(false, Ordering::Relaxed);
            simulation.advance(2 - simulation.generation()).unwrap();
            assert_eq!(simulation.pattern().unwrap(), soup.advanced(2, &limits).unwrap(), "{rule}");
        }
    }
}
