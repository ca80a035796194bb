//! The library as a Rust program meets it.

use std::collections::{BTreeSet, HashSet};
use std::error::Error as _;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use proptest::prelude::*;
use torlife::analysis::{Analyzer, Kind, RanOut};
use torlife::run::{Column, Need, Observer, Outputs, Run, Sample, Stop};
use torlife::survey::Ensemble;
use torlife::{
    Cell, Engine, ErrorKind, Format, Limit, Limits, Pattern, Reader, Rect, Remedy, Result,
    Schedule, Simulation, Topology, WarningKind, Writer,
};

use crate::support::*;

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Cells, Engine::Tiles, Engine::HashLife];

fn builtin(name: &str) -> Pattern {
    Pattern::builtin(name).unwrap()
}

fn as_tree(pattern: &Pattern) -> Pattern {
    let mut file = Vec::new();
    Writer::new(Format::Macrocell).write(pattern, &mut file).unwrap();
    text(&file).parse().unwrap()
}

struct Watcher<F>(Schedule, Need, F);

impl<F: FnMut(&Sample<'_>) -> Result<ControlFlow<()>>> Observer for Watcher<F> {
    fn observe(&mut self, sample: &Sample<'_>) -> Result<ControlFlow<()>> {
        self.2(sample)
    }

    fn schedule(&self) -> Schedule {
        self.0
    }

    fn need(&self) -> Need {
        self.1
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn flat_cells_and_trees_are_edited_listed_and_compared_as_sets_are(
        edits in prop::collection::vec((-9..9i64, -9..9i64, prop::sample::select(vec![1, 9, 1 << 58]), any::<bool>()), 0..80),
        (left, top, width, height) in (-90..20i64, -90..20i64, 1..150u64, 1..150u64),
    ) {
        let mut expected: BTreeSet<Cell> = GLIDER.map(Cell::from).into();
        let original = builtin("glider");
        let mut patterns = [original.clone(), as_tree(&original)];
        for (x, y, spread, alive) in edits {
            let cell = Cell::new(x * spread, y * spread);
            let changed = if alive { expected.insert(cell) } else { expected.remove(&cell) };
            for pattern in &mut patterns {
                prop_assert_eq!(if alive { pattern.insert(cell)? } else { pattern.remove(cell)? }, changed);
                prop_assert_eq!(pattern.contains(cell), alive);
            }
        }
        let window = Rect::new(left, top, width, height)?;
        let fresh = Pattern::new(expected.iter().copied().collect());
        for pattern in &patterns {
            let inside = expected.iter().copied().filter(|&cell| window.contains(cell));
            prop_assert!(pattern.cells_within(window, &Limits::default())?.iter().eq(inside));
            prop_assert_eq!((pattern.population(), pattern.bounds()), (expected.len() as u128, fresh.bounds()));
        }
        let [flat, tree] = patterns;
        prop_assert_eq!(HashSet::from([flat, as_tree(&fresh), tree, fresh]).len(), 1);
        prop_assert_eq!(cells(&original), GLIDER);
    }
}

#[test]
fn patterns_differ_by_cells_rule_and_grid_and_by_nothing_else() {
    let glider = builtin("glider");
    assert_eq!(glider.clone().with_name("another").with_generation(9), glider);
    let others = [
        as_tree(&"bo$o$3o!".parse().unwrap()),
        glider.clone().placed_at(Cell::new(1, 0)).unwrap(),
        glider.clone().with_rule("HighLife".parse().unwrap()),
        glider
            .clone()
            .placed_at(Cell::new(0, 0))
            .unwrap()
            .with_topology(Topology::torus(9, 9).unwrap())
            .unwrap(),
    ];
    assert!(others.iter().all(|other| *other != glider && *other != as_tree(&glider)));
    let mut walled = glider.with_topology("P9,9".parse().unwrap()).unwrap();
    assert!(walled.insert(Cell::new(5, 0)).is_err());
}

#[test]
fn a_window_of_a_vast_tree_is_listed_without_the_rest() {
    let blocks: Pattern = tiled_macrocell("**$**$", 50).parse().unwrap();
    let window = Rect::new(1 << 40, 1, 16, 8).unwrap();
    assert_eq!(blocks.cells_within(window, &Limits::default()).unwrap().population(), 8);
    assert_eq!(blocks.cells(&Limits::default()).unwrap_err().limit(), Some(Limit::Cells));
}

#[test]
fn a_simulation_is_cloned_edited_and_sent_on_every_engine() {
    for engine in ENGINES {
        let mut life = Simulation::builder().engine(engine).start(&builtin("glider")).unwrap();
        life.advance(40).unwrap();
        let mut copy = life.clone();
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)];
        life.edit(|pattern| {
            block.into_iter().try_for_each(|cell| pattern.insert(cell.into()).map(drop))
        })
        .unwrap();
        let spoil =
            |pattern: &mut Pattern| pattern.remove(Cell::new(0, 0)).and(Topology::torus(0, 0));
        assert!(life.edit(spoil).is_err());
        life.advance(40).unwrap();
        let copy = std::thread::spawn(move || copy.advance(40).and_then(|()| copy.pattern()));
        let glider = GLIDER.map(|(x, y)| (x + 20, y + 20));
        assert_eq!(cells(&copy.join().unwrap().unwrap()), glider);
        let edited = life.pattern().unwrap();
        assert_eq!(cells(&edited), [&block[..], &glider].concat());
        assert_eq!((edited.generation(), edited.name()), (80, Some("Glider")));
    }
}

#[test]
fn an_observer_gets_its_samples_and_stops_the_run_with_its_outputs_whole() {
    for engine in ENGINES {
        let scratch = Scratch::new();
        let mut seen = Vec::new();
        let mut watcher = Watcher(Schedule::Every(7), Need::Changes, |sample: &Sample<'_>| {
            seen.push((
                sample.generation(),
                sample.births().unwrap(),
                sample.bounds()?.unwrap().width(),
            ));
            Ok(if sample.generation() == 21 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        });
        let outputs = Outputs::new()
            .csv(scratch.path("a.csv"))
            .samples(Schedule::Every(10))
            .pattern(scratch.path("a.rle"));
        let run = Run::new(builtin("blinker")).generations(1000).engine(engine).outputs(outputs);
        let outcome = run.observer(&mut watcher).execute().unwrap();
        assert_eq!((outcome.stop(), scratch.pattern("a.rle").generation()), (Stop::Observer, 21));
        assert_eq!(seen, [(0, 0, 3), (7, 2, 1), (14, 2, 3), (21, 2, 1)]);
        assert_eq!(scratch.read("a.csv"), "generation,population\n0,3\n10,3\n20,3\n21,3\n");
    }
}

#[test]
fn an_observer_is_held_to_what_it_said_that_it_needs() {
    let peek = |sample: &Sample<'_>| sample.pattern().map(|_| ControlFlow::Continue(()));
    for mut watcher in [
        Watcher(Schedule::Every(1), Need::Population, peek),
        Watcher(Schedule::Every(0), Need::Cells, peek),
    ] {
        let refusal = Run::new(builtin("glider")).observer(&mut watcher).execute().unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Usage);
    }
}

/// The cancellation comes after a leap, so the last row needs one more step.
#[test]
fn a_cancelled_run_ends_in_a_true_row_and_leaves_the_flag_raised() {
    for engine in ENGINES {
        let scratch = Scratch::new();
        let flag = Arc::new(AtomicBool::new(false));
        let columns = [Column::Generation, Column::Population, Column::Births, Column::Deaths];
        let outputs = Outputs::new()
            .csv(scratch.path("a.csv"))
            .columns(columns)
            .samples(Schedule::Every(1 << 40));
        let (outcome, errors) = Run::new(builtin("acorn"))
            .generations(1 << 40)
            .engine(engine)
            .limits(Limits::default().with_cancel_flag(flag.clone()))
            .outputs(outputs)
            .on_progress(|_, done, _| flag.store(done > 100, Ordering::Relaxed))
            .attempt()
            .unwrap();
        assert_eq!((outcome.stop(), errors[0].kind()), (Stop::Interrupted, ErrorKind::Cancelled));
        assert!(flag.load(Ordering::Relaxed) && outcome.generation() > 100);
        assert_eq!(
            scratch.rows("a.csv")[1].join(","),
            true_row(&builtin("acorn"), outcome.generation())
        );
    }
}

#[test]
fn errors_keep_their_source_their_limit_and_their_remedy_and_name_no_flag() {
    let missing = Pattern::open("no such file").unwrap_err();
    let source = missing.source().unwrap().downcast_ref::<std::io::Error>().unwrap();
    assert_eq!(source.kind(), std::io::ErrorKind::NotFound);

    let few_cells = Reader::new().limits(Limits::default().with_max_cells(2));
    let too_many = few_cells.read(&b"3o!"[..]).unwrap_err();
    let cramped = builtin("gosper-gun").with_topology(Topology::torus(9, 9).unwrap()).unwrap();
    let too_wide = Simulation::new(&cramped).unwrap_err();
    assert_eq!(
        (too_many.limit(), too_wide.remedy()),
        (Some(Limit::Cells), Some(&Remedy::WrapOrClip))
    );
    assert!([too_many, too_wide].iter().all(|error| !error.to_string().contains("--")));
}

#[test]
fn warnings_have_a_kind() {
    let (_, warnings) = Reader::new().read(&b"x = 1, y = 1\no!\nx = 1, y = 1\no!"[..]).unwrap();
    assert_eq!(warnings[0].kind(), WarningKind::Unread);
    let scratch = Scratch::new();
    let loss = builtin("glider").save(scratch.path("a.apgcode")).unwrap().unwrap();
    assert_eq!((loss.kind(), &*scratch.read("a.apgcode")), (WarningKind::Loss, "xq4_153\n"));
}

#[test]
fn an_unknown_says_what_ran_out() {
    let capped = Analyzer::new().cap(1000).analyze(&builtin("acorn")).unwrap();
    let starved = Analyzer::new()
        .limits(Limits::default().with_max_work(1000))
        .analyze(&builtin("acorn"))
        .unwrap();
    assert_eq!((capped.kind(), capped.ran_out()), (Kind::Unknown, Some(RanOut::Generations(1000))));
    assert_eq!((starved.kind(), starved.ran_out()), (Kind::Unknown, Some(RanOut::Work)));
}

#[test]
fn an_ensembles_tables_as_values_are_those_of_its_files() {
    let scratch = Scratch::new();
    let ensemble = || {
        let grids = [Topology::torus(12, 12).unwrap(), Topology::torus(70, 9).unwrap()];
        Ensemble::new(grids, ["0.4".parse().unwrap()], 3..20).cap(150).census(true)
    };
    let tables = ensemble().tables().unwrap();
    assert_eq!(ensemble().run_in(scratch.path("e"), Default::default()).unwrap().runs, 34);
    let column = |table: &str, at: usize| {
        Vec::from_iter(scratch.rows(table).iter().map(|row| row[at].parse::<f64>().ok()))
    };
    assert_eq!(
        column("e/runs.csv", 5),
        Vec::from_iter(tables.runs.iter().map(|row| Some(row.lifespan? as f64)))
    );
    assert_eq!(column("e/curves.csv", 6), Vec::from_iter(tables.curves.iter().map(|row| row.sem)));
    assert_eq!(
        column("e/summary.csv", 6),
        Vec::from_iter(tables.summary.iter().map(|row| row.lifespan_median))
    );
    assert_eq!(
        column("e/census.csv", 5),
        Vec::from_iter(tables.census.iter().map(|row| Some(row.species.count as f64)))
    );
    assert_eq!(
        ensemble().samples(Schedule::LogSamples(0)).tables().unwrap_err().kind(),
        ErrorKind::Usage
    );
}

/// A released program may rely on these, though nothing names them.
#[test]
fn released_types_keep_their_automatic_traits() {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    fn is_plain<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() -> usize {
        size_of::<T>()
    }
    is_plain::<(Pattern, torlife::CellSet, torlife::Warning, Limits, Reader, Writer)>();
    is_plain::<(torlife::SimulationBuilder, torlife::Rule, Topology, torlife::Soup)>();
    assert_eq!(is_plain::<torlife::Error>(), size_of::<usize>());
}
