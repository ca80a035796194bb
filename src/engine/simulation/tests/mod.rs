//! Every engine, instruction set and thread count against the definition.

mod dense;
mod families;
mod flights;
mod small_plane;
mod streams;
mod threads;

use std::collections::HashSet;

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::engine::{Dense, SmallTorus, Tiles, next_generation};
use crate::model::cells::{Alive, CellSet};
use crate::model::geometry::Cell;
use crate::model::rule::Rule;
use crate::model::soup::Soup;
use crate::model::topology::Topology;
use crate::support::error::{ErrorKind, Remedy};
use crate::support::limits::{Limits, Sharing};

fn simd_levels() -> Vec<Level> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [Level::new().as_avx2().map(Level::Avx2), Level::new().as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    let mut seen = HashSet::new();
    levels.retain(|level| seen.insert(std::mem::discriminant(level)));
    levels
}

#[test]
#[cfg(target_arch = "aarch64")]
fn engines_use_neon_on_arm() {
    assert!(world(&Rule::default(), &Topology::plane()).simd.as_neon().is_some());
}

fn world(rule: &Rule, grid: &Topology) -> Arc<World> {
    Arc::new(World::new(rule.clone(), grid.clone(), &Limits::default()))
}

fn varied(world: &World, simd: Level, limits: Limits) -> Arc<World> {
    let mut world = world.clone();
    (world.simd, world.limits) = (simd, limits);
    Arc::new(world)
}

fn rules() -> impl Strategy<Value = Rule> {
    let digits = |mask: u16| {
        (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>()
    };
    prop_oneof![
        Just(Rule::default()),
        (0..512u16, 0..512u16).prop_map(move |(b, s)| format!(
            "B{}/S{}",
            digits(b & !1),
            digits(s)
        )
        .parse()
        .unwrap()),
        any::<[u64; 8]>().prop_map(|bits| Rule::from_fn(
            |cells| cells != 0 && bits[cells as usize / 64] >> (cells % 64) & 1 == 1
        )),
    ]
}

fn sides() -> impl Strategy<Value = u64> {
    prop::sample::select(vec![1, 2, 3, 16, 31, 32, 33, 63, 64, 65, 100, 128, 1_000_000, 1 << 62])
}

fn grids() -> impl Strategy<Value = Topology> {
    let forms = vec![
        "P0,0", "P0,0", "Tw,h", "Tw,h", "Tw,h", "Tw,h", "Tw,0", "T0,h", "Pw,h", "Pw,0", "Tw+5,h",
        "Tw,h-1", "Kw*,h", "Kw,h*", "Kw*+1,h", "Kw,h*+1", "Cw,h", "Sw",
    ];
    (prop::sample::select(forms), sides(), sides()).prop_map(|(form, w, h)| {
        form.replace('w', &w.to_string()).replace('h', &h.to_string()).parse().unwrap()
    })
}

/// A small soup at the origin, or else across the grid's corner, where every seam meets.
fn soup(grid: &Topology, seed: u64, at_corner: bool) -> CellSet {
    let cells = Soup::new("0.4".parse().unwrap(), seed).cells(13, 11, &Limits::default()).unwrap();
    let half = |side: Option<u64>| if at_corner { i128::from(side.unwrap_or(0) / 2) } else { 0 };
    let moved = cells
        .iter()
        .map(Cell::wide)
        .map(|(x, y)| grid.wrap(x + half(grid.width()), y + half(grid.height())));
    moved.map(|(x, y)| Cell::checked(x, y).unwrap()).collect()
}

/// What the definition makes of two-state cells in one generation.
fn next_set(cells: &CellSet, world: &World) -> CellSet {
    next_generation(&cells.clone().into(), world).unwrap().occupied
}

/// `start` and each of the next `generations`, by the definition.
fn history(start: CellSet, world: &World, generations: u64) -> Vec<CellSet> {
    let next = |cells: &CellSet| Some(next_set(cells, world));
    std::iter::successors(Some(start), next).take(generations as usize + 1).collect()
}

/// The tiles engine itself, for a rule that it can run.
fn tiles(cells: &LiveCells, world: &Arc<World>) -> Result<Tiles> {
    Tiles::new(cells, world.two_state_circuit().unwrap(), world, &world.limits)
}

/// Checks that `engine` goes through `history`, and returns the generation that it reached.
///
/// It advances by each of `steps` in turn, with and without a curve, and calls `between` after
/// each. The `living` states are those that the rule counts as alive. It ends early only where HashLife says that it cannot go on.
fn follow<E: Stepper + ?Sized>(
    engine: &mut E,
    living: Alive,
    history: &[impl Clone + Into<CellStates>],
    steps: &[u64],
    between: impl Fn(&mut E),
) -> usize {
    let state_at = |at: usize| -> CellStates { history[at].clone().into() };
    let mut at = 0;
    for (turn, &step) in steps.iter().cycle().enumerate() {
        let most = step.min((history.len() - 1 - at) as u64);
        if most == 0 {
            break;
        }
        let mut curve = Vec::new();
        let done = match engine.advance(most, (turn % 3 != 1).then_some(&mut curve)) {
            Err(error) if error.remedy() == Some(&Remedy::UseAutoEngine) => break,
            outcome => outcome.unwrap() as usize,
        };
        let expected = (at + 1..=at + done).map(|at| state_at(at).occupied.population());
        assert!(turn % 3 == 1 || curve == Vec::from_iter(expected), "after generation {at}");
        at += done;
        let (cells, before) = (state_at(at), state_at(at - 1));
        assert_eq!(*engine.cells().unwrap().flat(&Limits::default()).unwrap(), cells, "at {at}");
        let (alive, was_alive) = (cells.alive(living), before.alive(living));
        assert_eq!(
            (engine.population(), engine.alive(), engine.bounds().unwrap()),
            (cells.occupied.population(), alive.population(), cells.occupied.bounds())
        );
        assert!(engine.equals(&cells));
        // The same places in other states are other cells.
        assert_eq!(engine.equals(&cells.occupied.clone().into()), cells.plane_count() == 1);
        between(engine);
        let (births, deaths) =
            (alive.count_outside(&was_alive).into(), was_alive.count_outside(&alive).into());
        let changes = engine.changes().unwrap();
        assert!(changes == Some(Changes { births, deaths }) || changes.is_none() && most > 1);
    }
    at
}

/// Checks every fast engine that can run `world`, on each instruction set and on several threads.
fn all_engines_follow(
    history: &[impl Clone + Into<CellStates>],
    world: &Arc<World>,
    steps: &[u64],
) {
    let first: CellStates = history[0].clone().into();
    let (start, end) = (LiveCells::from(first.clone()), history.len() - 1);
    // Every instruction set and every number of threads gets a turn, however few the sets are.
    let levels = simd_levels();
    let turns = levels.iter().copied().cycle().zip([1, 2, 3].into_iter().cycle());
    for (simd, threads) in turns.take(levels.len().max(3)) {
        let world = varied(world, simd, Limits::shared(threads, Sharing::eager()));
        if let Some(mut torus) = SmallTorus::new(&first.occupied, &world) {
            assert_eq!(follow(&mut torus, world.rule.alive(), history, steps, |_| ()), end);
        }
        if world.grid.extent().area() < 1 << 20
            && let Some(mut dense) = Dense::new(&first, &world, &world.limits)
        {
            assert_eq!(follow(&mut dense, world.rule.alive(), history, steps, |_| ()), end);
        }
        let mut tiles = Engine::Tiles.start(&start, &world).unwrap();
        assert_eq!(follow(&mut *tiles, world.rule.alive(), history, steps, |_| ()), end);
        if HashLife::suits_rule(&world) {
            let reached = follow(
                &mut HashLife::new(&start, &world).unwrap(),
                world.rule.alive(),
                history,
                steps,
                |_| (),
            );
            assert!(reached == end || !HashLife::suits_grid(&world));
        }
    }
    if HashLife::suits_rule(world) {
        let switch = |auto: &mut Auto| auto.switch().unwrap();
        assert_eq!(
            follow(
                &mut Auto::new(&start, world).unwrap(),
                world.rule.alive(),
                history,
                steps,
                switch
            ),
            end
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn engines_agree_with_the_definition(
        rule in rules(), grid in grids(), seed: u64, at_corner: bool,
        steps in prop::collection::vec(prop_oneof![Just(1u64), 2..24u64], 1..4),
    ) {
        let world = world(&rule, &grid);
        let generations = if rule.is_life() { 150 } else { 24 };
        all_engines_follow(&history(soup(&grid, seed, at_corner), &world, generations), &world, &steps);
    }

    #[test]
    fn rules_with_b0_agree_on_finite_grids(
        rule in rules(), seed: u64,
        grid in grids().prop_filter("small", |grid| grid.is_finite() && grid.extent().area() < 9000),
    ) {
        let world = world(&Rule::from_fn(|cells| cells == 0 || rule.lives(cells)), &grid);
        all_engines_follow(&history(soup(&grid, seed, true), &world, 7), &world, &[1, 2]);
    }

    #[test]
    fn the_small_torus_agrees(rule in rules(), width in 1..=64u64, height in 1..30u64, seed: u64) {
        let world = world(&rule, &Topology::torus(width, height).unwrap());
        let history = history(soup(&world.grid, seed, true), &world, 12);
        for simd in simd_levels() {
            let mut torus = SmallTorus::new(&history[0], &varied(&world, simd, Limits::default())).unwrap();
            prop_assert_eq!(follow(&mut torus, world.rule.alive(), &history, &[1, 3], |_| ()), 12);
        }
    }
}

fn drawn(rows: &str, left: i64, top: i64) -> impl Iterator<Item = Cell> {
    let rows = rows.split(' ').zip(top..);
    rows.flat_map(move |(row, y)| {
        row.bytes().zip(left..).filter(|symbol| symbol.0 == b'O').map(move |(_, x)| Cell::new(x, y))
    })
}

#[test]
fn sleeping_ash_wakes_when_a_glider_comes_across_a_seam() {
    for grid in ["T128,128", "T100,100", "T130,97", "K100*,100", "T200+3,192", "P0,0"] {
        let world = world(&Rule::default(), &grid.parse().unwrap());
        let last = if world.grid.is_plane() { Cell::new(63, 63) } else { world.grid.extent().max };
        let beyond = world.grid.neighbour(last, (1, 1)).unwrap();
        let ash = drawn("OO... OO... ..... ..... ..OOO", beyond.x - 1, beyond.y);
        let wrap = |cell: Cell| world.grid.wrap(cell.x.into(), cell.y.into());
        let start = drawn(".O. ..O OOO", last.x - 70, last.y - 70).chain(ash).map(wrap);
        let history =
            history(start.map(|(x, y)| Cell::checked(x, y).unwrap()).collect(), &world, 420);
        assert!(
            history[200..].iter().any(|cells| cells.population() != history[200].population()),
            "{grid}"
        );
        all_engines_follow(&history, &world, &[97, 300]);
    }
}

#[test]
fn hashlife_collects_garbage_within_a_small_limit() {
    let world = world(&Rule::default(), &Topology::plane());
    let within = |bytes, threads| {
        varied(
            &world,
            Level::new(),
            Limits::shared(threads, Sharing::eager()).with_max_memory(bytes),
        )
    };
    let history = history(drawn(".OO OO. .O.", 0, 0).collect(), &world, 1200);

    for threads in [1, 3] {
        let mut engine =
            HashLife::new(&history[0].clone().into(), &within(200_000, threads)).unwrap();
        let check = |engine: &mut HashLife| assert!(engine.bytes() < 200_000);
        assert_eq!(follow(&mut engine, world.rule.alive(), &history, &[700, 333], check), 1200);
    }

    // The cells outgrow a smaller limit on the way, and stay those of a whole generation.
    let mut starved = HashLife::new(&history[0].clone().into(), &within(20_000, 1)).unwrap();
    let mut reached = 0;
    let failure = loop {
        match starved.advance(64, None) {
            Ok(generations) => reached += generations as usize,
            Err(failure) => break failure,
        }
    };
    assert!(failure.kind() == ErrorKind::Limit && reached > 50);
    assert_eq!(*starved.cells().unwrap().occupied(&Limits::default()).unwrap(), history[reached]);
}

#[test]
fn a_leap_that_is_cancelled_half_way_can_be_taken_again() {
    let plain = world(&Rule::default(), &Topology::plane());
    let history = history(drawn(".OO OO. .O.", 0, 0).collect(), &plain, 700);
    let flag = Arc::new(std::sync::atomic::AtomicBool::new(false));
    let world = varied(&plain, Level::new(), Limits::default().with_cancel_flag(flag.clone()));
    let mut engine = HashLife::new(&history[0].clone().into(), &world).unwrap();
    let mut reached = 0;
    while reached < 200 {
        reached += engine.advance(200, None).unwrap() as usize;
    }
    let work = engine.work();
    flag.store(true, std::sync::atomic::Ordering::Relaxed);
    assert_eq!(engine.advance(200, None).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(engine.work() > work);
    flag.store(false, std::sync::atomic::Ordering::Relaxed);
    assert_eq!(
        follow(&mut engine, world.rule.alive(), &history[reached..], &[200], |_| ()),
        700 - reached
    );
}

/// A glider goes a cell in 4 generations, so it is back after 4 x 1000 x 999.
#[test]
fn a_glider_goes_round_an_odd_torus_for_little_work() {
    let torus = Topology::torus(1000, 999).unwrap();
    let glider = Pattern::builtin("glider").unwrap().with_topology(torus).unwrap();
    let mut life = Simulation::new(&glider).unwrap();
    life.advance(3_996_000 * 250_000_000).unwrap();
    let limits = Limits::default();
    assert_eq!(life.owned_cells().unwrap().occupied, *glider.cells(&limits).unwrap());
    assert!(life.engine().work() < 10_000_000, "{}", life.engine().work());
}
