//! Spaceships that fly far enough to be lifted, and then meet something.

use std::cell::Cell as Counter;

use proptest::test_runner::TestRunner;

use super::*;
use crate::model::geometry::Transform;

const GLIDER: &str = ".O. ..O OOO";

/// Rules with some of their spaceships. The last rule copies the cell to the north-west unless it
/// is crowded, so it has no symmetry, and its ships fly at the speed of light.
fn fleets() -> Vec<(Rule, Vec<CellSet>)> {
    let built_in =
        |name| Pattern::builtin(name).unwrap().cells(&Limits::default()).unwrap().into_owned();
    let sketch = |rows| drawn(rows, 0, 0).collect::<CellSet>();
    let drift = Rule::from_fn(|cells| cells & 256 != 0 && cells.count_ones() < 3);
    vec![
        (Rule::default(), vec![sketch(GLIDER)]),
        (Rule::default(), ["glider", "lwss", "hwss", "weekender"].map(built_in).into()),
        ("B36/S23".parse().unwrap(), ["glider", "mwss"].map(built_in).into()),
        ("B3/S2-i34q".parse().unwrap(), vec![sketch(GLIDER), sketch("OOO .O.")]),
        ("B2/S".parse().unwrap(), vec![sketch("O..O .OO.")]),
        (drift, vec![sketch("O"), sketch("OO..O")]),
    ]
}

/// `ship`, turned if the rule allows, and placed to be at `goal` in about `generations`.
fn aimed(ship: &CellSet, turns: u8, rule: &Rule, goal: Cell, generations: i64) -> Vec<Cell> {
    let turn = (0..turns).fold(Transform::IDENTITY, |turn, _| turn.then(Transform::ROTATE_90));
    let turned = ship.iter().map(|cell| turn.within((cell.x, cell.y), (0, 0)).into()).collect();
    let with_velocity = |ship: CellSet| {
        let history = history(ship.clone(), &world(rule, &Topology::plane()), 7);
        let period = (1..8).find(|&at| history[at].at_origin() == ship.at_origin())?;
        let (from, to) = (ship.bounds()?.min, history[period].bounds()?.min);
        let back = |from: i64, to: i64| (from - to) * generations / period as i64;
        Some(ship.translated(goal.x + back(from.x, to.x), goal.y + back(from.y, to.y)))
    };
    with_velocity(turned).expect("it is a spaceship").iter().collect()
}

fn on_grid(cells: impl IntoIterator<Item = Cell>, grid: &Topology) -> CellSet {
    let wrapped = cells.into_iter().map(|cell| grid.wrap(cell.x.into(), cell.y.into()));
    wrapped.map(|(x, y)| Cell::checked(x, y).unwrap()).collect()
}

/// Follows `history` on tiles, and on `auto` with changes of engine. It tells the most ships that
/// were seen to be lifted.
fn fly(history: &[CellSet], world: &Arc<World>, steps: &[u64]) -> usize {
    let (start, end) = (LiveCells::from(history[0].clone()), history.len() - 1);
    let lifted = Counter::new(0);
    let mut tiles = tiles(&start, world).unwrap();
    let count = |tiles: &mut Tiles| lifted.set(lifted.get().max(tiles.lifted_ships()));
    assert_eq!(follow(&mut tiles, world.rule.alive(), history, steps, count), end);

    let turns = Counter::new(0);
    let switch = |auto: &mut Auto| {
        if turns.replace(turns.get() + 1) % 5 == 4 {
            auto.switch().unwrap();
        }
    };
    assert_eq!(
        follow(&mut Auto::new(&start, world).unwrap(), world.rule.alive(), history, steps, switch),
        end
    );
    lifted.get()
}

#[derive(Clone, Copy, Debug)]
enum Obstacle {
    /// Only the edge, if that is near.
    Nothing,
    Ash(&'static str),
    /// A small soup, which throws out sparks as it burns.
    Fire(u64),
    /// Ships of the same fleet that come from these sides, each a little out of line.
    Ships([(u8, i64, i64); 2]),
}

fn obstacles() -> impl Strategy<Value = Obstacle> {
    let ships = || (0..4u8, -14..15i64, -14..15i64);
    prop_oneof![
        1 => Just(Obstacle::Nothing),
        2 => prop::sample::select(vec!["OO OO", "OOO", ".OO. O..O .OO."]).prop_map(Obstacle::Ash),
        2 => any::<u64>().prop_map(Obstacle::Fire),
        4 => [ships(), ships()].prop_map(Obstacle::Ships),
    ]
}

#[test]
fn lifted_ships_meet_everything_as_the_definition_says() {
    let grids = [
        "P0,0",
        "P0,0",
        "P640,600",
        "T640,640",
        "T601,650",
        "T0,610",
        "T620+7,600",
        "K600*,630",
        "K640,600*+1",
        "C600,620",
        "S610",
    ];
    let scenes = (
        prop::sample::select(fleets()),
        prop::sample::select(grids.to_vec()),
        obstacles(),
        (any::<prop::sample::Index>(), 0..4u8, any::<bool>(), -9..10i64, -9..10i64),
        prop::collection::vec(prop_oneof![Just(1u64), 2..90u64], 1..4),
    );
    let (flights, liftings) = (Counter::new(0), Counter::new(0));
    let config = ProptestConfig {
        cases: 160,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let outcome =
        TestRunner::new(config).run(&scenes, |((rule, ships), grid, obstacle, aim, steps)| {
            const ARRIVAL: i64 = 480;
            let (kind, turns, at_edge, dx, dy) = aim;
            let world = world(&rule, &grid.parse().unwrap());
            let half = |side: Option<u64>| if at_edge { side.unwrap_or(0) as i64 / 2 } else { 0 };
            let goal =
                Cell::new(half(world.grid.width()), half(world.grid.height()) / (1 + dx.abs() % 3));
            let mut cells = aimed(kind.get(&ships), turns, &rule, goal.offset(dx, dy), ARRIVAL);
            match obstacle {
                Obstacle::Nothing => {}
                // Under Seeds any of these would fill the grid before the ship came.
                Obstacle::Ash(_) | Obstacle::Fire(_) if !rule.lives(0o033) && rule.lives(0o005) => {
                }
                Obstacle::Ash(rows) => cells.extend(drawn(rows, goal.x, goal.y)),
                Obstacle::Fire(seed) => {
                    let soup =
                        Soup::new("0.4".parse().unwrap(), seed).cells(6, 6, &world.limits)?;
                    cells.extend(soup.translated(goal.x, goal.y).iter());
                }
                Obstacle::Ships(others) => {
                    for (ship, (turns, dx, dy)) in ships.iter().cycle().zip(others) {
                        cells.extend(aimed(ship, turns, &rule, goal.offset(dx, dy), ARRIVAL));
                    }
                }
            }
            let next =
                |cells: &CellSet| (cells.population() < 250).then(|| next_set(cells, &world));
            let history = std::iter::successors(Some(on_grid(cells, &world.grid)), next);
            let lifted =
                fly(&history.take(ARRIVAL as usize + 120).collect::<Vec<_>>(), &world, &steps);
            flights.set(flights.get() + 1);
            liftings.set(liftings.get() + usize::from(lifted > 0));
            Ok(())
        });
    outcome.unwrap();
    assert!(2 * liftings.get() > flights.get(), "only {liftings:?} of {flights:?} were lifted");
}

#[test]
fn gliders_come_round_the_grid_into_the_ash_that_they_left() {
    for grid in ["T384,384", "K390*,380"] {
        let world = world(&Rule::default(), &grid.parse().unwrap());
        // The B-heptomino leaves two gliders, which fly apart, and is still by generation 148.
        let history = history(drawn("O.OO OOO. .O..", 0, 0).collect(), &world, 3400);
        assert!(history[400..].iter().any(|cells| cells.population() != history[400].population()));
        assert!(fly(&history, &world, &[61, 1, 200]) > 0, "{grid}");
    }
}

#[test]
fn a_convoy_is_lifted_whole_and_lands_on_a_block_one_by_one() {
    let world = world(&Rule::default(), &Topology::plane());
    let convoy = (0..6).flat_map(|place| drawn(GLIDER, -70 * place, -70 * place));
    let blocks = (0..3).flat_map(|place| drawn("OO OO", 200 + 9 * place, 197 + 10 * place));
    let history = history(convoy.chain(blocks).collect(), &world, 1900);
    assert_eq!(fly(&history, &world, &[40, 1]), 6);
}

#[test]
fn a_ship_that_cannot_land_for_lack_of_memory_is_still_among_the_cells() {
    let plain = world(&Rule::default(), &"P0,1400".parse().unwrap());
    let history = history(drawn(GLIDER, 0, 0).collect(), &plain, 3000);
    let mut failures = 0;
    for bytes in (2..12).map(|tiles| tiles * 1500) {
        let world = varied(&plain, Level::new(), Limits::default().with_max_memory(bytes));
        let Ok(mut tiles) = tiles(&history[0].clone().into(), &world) else {
            continue;
        };
        let mut reached = 0;
        while reached < 3000
            && let Ok(done) = tiles.advance(3000 - reached, None)
        {
            reached += done;
        }
        failures += usize::from(reached < 3000 && tiles.lifted_ships() == 1);
        assert_eq!(
            *tiles.cells().unwrap().occupied(&Limits::default()).unwrap(),
            history[reached as usize]
        );
    }
    assert!(failures > 0);
}
