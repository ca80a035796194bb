//! Threads that share one simulation give the cells that one thread does, and really do share it.

use super::*;

/// A soup, run by `engine` under `limits`.
fn after(generations: u64, soup: &Pattern, engine: Engine, limits: &Limits) -> Pattern {
    let mut life = Simulation::builder().engine(engine).limits(limits.clone()).start(soup).unwrap();
    life.advance(generations).unwrap();
    life.pattern().unwrap()
}

fn soup_of(rule: &str, grid: &str, side: u64, seed: u64) -> Pattern {
    let cells = Soup::new("0.4".parse().unwrap(), seed).cells(side, side, &Limits::default());
    let soup = Pattern::new(cells.unwrap()).with_rule(rule.parse().unwrap());
    soup.with_topology(grid.parse().unwrap()).unwrap()
}

/// Compares `engine` on several threads with tiles on one, which other tests hold to the
/// definition.
///
/// On a busy machine one thread may do all the work before another wakes. So after `least_seeds`,
/// it goes on to further seeds until two threads have shared a run.
fn check_sharing(
    engine: Engine,
    sharing: fn() -> Sharing,
    least_seeds: u64,
    generations: u64,
    soup: impl Fn(u64) -> Pattern,
) {
    let mut was_shared = false;
    for seed in 0..50 {
        let soup = soup(seed);
        let [alone, together] =
            [1, 2 + seed as usize % 3].map(|count| Limits::shared(count, sharing()));
        let expected = after(generations, &soup, Engine::Tiles, &alone);
        assert!(after(generations, &soup, engine, &together) == expected, "seed {seed}");
        assert_eq!(alone.sharing().helpers_seen(), 0);
        was_shared |= together.sharing().helpers_seen() >= 2;
        if was_shared && seed + 1 >= least_seeds {
            return;
        }
    }
    panic!("no run was shared by two threads");
}

#[test]
fn tiles_are_shared_as_soon_as_they_can_be() {
    for grid in ["T1024,640", "K1000*,700", "P0,0"] {
        check_sharing(Engine::Tiles, Sharing::eager, 4, 30, |seed| {
            soup_of("Life", grid, 640, seed)
        });
    }
}

#[test]
fn tiles_are_shared_under_the_shipped_thresholds() {
    check_sharing(Engine::Tiles, Sharing::shipped, 2, 40, |seed| {
        soup_of("Life", "T2300,2300", 2300, seed)
    });
}

#[test]
fn planes_are_shared_as_soon_as_they_can_be() {
    for (rule, grid) in [("Star Wars", "K500*,300"), ("Bosco", "T600,400"), ("LifeHistory", "P0,0")]
    {
        check_sharing(Engine::Tiles, Sharing::eager, 3, 150, |seed| soup_of(rule, grid, 300, seed));
    }
}

#[test]
fn planes_are_shared_under_the_shipped_thresholds() {
    check_sharing(Engine::Tiles, Sharing::shipped, 1, 10, |seed| {
        soup_of("Star Wars", "T1800,1800", 1800, seed)
    });
}

#[test]
fn leaps_are_shared_as_soon_as_they_can_be() {
    for (rule, generations) in [("Life", 1500), ("Star Wars", 150)] {
        check_sharing(Engine::HashLife, Sharing::eager, 4, generations, |seed| {
            soup_of(rule, "P0,0", 70, seed)
        });
    }
}

#[test]
fn leaps_are_shared_under_the_shipped_thresholds() {
    check_sharing(Engine::HashLife, Sharing::shipped, 2, 1000, |seed| {
        soup_of("Life", "P0,0", 300, seed)
    });
}

#[test]
fn a_small_job_is_not_shared_under_the_shipped_thresholds() {
    let limits = Limits::shared(4, Sharing::shipped());
    for engine in [Engine::Tiles, Engine::HashLife] {
        after(100, &soup_of("Life", "T128,128", 128, 1), engine, &limits);
    }
    assert_eq!(limits.sharing().helpers_seen(), 0);
}

/// A budget makes HashLife keep to one thread, so that an analysis cannot depend on a race.
#[test]
fn budgeted_work_does_not_depend_on_the_threads() {
    for engine in [Engine::Tiles, Engine::HashLife, Engine::Auto] {
        let work = |threads| {
            let limits = Limits::shared(threads, Sharing::eager());
            let builder = Simulation::builder().engine(engine).limits(limits.clone());
            let (simulator, cells) = builder.simulator(&soup_of("Life", "P0,0", 200, 7)).unwrap();
            let simulator = Simulator { budget: Budget::new(&limits, 1), ..simulator };
            let mut life = simulator.start(&cells).unwrap();
            life.advance(300).unwrap();
            life.engine().work()
        };
        assert_eq!(work(3), work(1), "{engine:?}");
    }
}
