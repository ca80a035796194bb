//! Ensembles over rules, alpha and noise, and a run's trajectory.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use torlife::run::{Observer, Outputs, Run, Sample};
use torlife::{Input, Pattern, Reader};

use crate::ensemble::assert_same_tables;
use crate::support::*;

#[test]
fn every_row_of_a_sweep_replays_and_shards_give_the_same_tables() {
    let scratch = Scratch::new();
    let job = "ensemble --torus 9 --density .4 --seeds 0..3 -g 60 --rule B3/S23..B36/S238 \
               --rule Life --rule Seeds --alpha 0.5:1:0.5 --noise 0,1%";
    scratch.says(0, &format!("{job} --out whole"), "end_density includes them");
    for index in 0..2 {
        scratch.ok(&format!("{job} --out parts --shard {index}/2"));
    }
    scratch.ok("merge parts");
    assert_eq!(scratch.read("parts/summary.csv"), scratch.read("whole/summary.csv"));
    assert_eq!(scratch.read("parts/curves.csv"), scratch.read("whole/curves.csv"));

    let (runs, summary) = (scratch.rows("whole/runs.csv"), scratch.rows("whole/summary.csv"));
    let rules = BTreeSet::from_iter(runs.iter().map(|row| &*row[8]));
    assert_eq!(rules, ["B2/S", "B3/S23", "B3/S238", "B36/S23", "B36/S238"].into());
    assert_eq!((runs.len(), summary.len()), (5 * 2 * 2 * 3, 5 * 2 * 2));
    for row in runs.iter().step_by(2) {
        let [_, _, _, seed, _, lifespan, _, population, rule, alpha, noise] = &row[..] else {
            panic!()
        };
        let replay = scratch.json(&format!(
            "run --soup .4 --torus 9 --seed {seed} --rule {rule} --alpha {alpha} --noise {noise} \
             --until-stable -g 60"
        ));
        let generation = if lifespan.is_empty() { "60" } else { lifespan };
        let found = ["generation", "population"].map(|key| replay[key].to_string());
        assert_eq!(found, [generation, population], "{row:?}");
    }
    for (group, row) in runs.chunks(3).zip(summary) {
        let cells: f64 = group.iter().map(|run| run[7].parse::<f64>().unwrap()).sum();
        assert!((row[13].parse::<f64>().unwrap() - cells / (3.0 * 81.0)).abs() < 1e-12);
    }
    let plot = scratch.read("whole/curves.svg");
    assert!(
        plot.contains("9x9, density 0.4, mean") && plot.contains("B2/S, alpha 0.5, noise 0.01")
    );
}

#[test]
fn only_two_life_like_rules_make_a_range() {
    let scratch = Scratch::new();
    let job = "ensemble --torus 12 --density .4 --seeds 0..2 -g 9 --census";
    scratch.ok(&format!("{job} --out plain"));
    scratch.ok(&format!("{job} --out same --rule Life..B3/S23 --alpha 1 --noise 0"));
    assert_same_tables(&scratch, "plain", "same");
    scratch.ok(&format!("{job} --out far --rule R2,C0,M1,S5..9,B7..8,NM"));
    assert!(scratch.read("far/runs.csv").ends_with(",\"R2,C0,M1,S5..9,B7..8,NM\",1,0\n"));
    scratch.says(2, &format!("{job} --out bad --rule B36/S23..B3/S23"), "is no range");
    scratch.says(2, &format!("{job} --out bad --rule Life --rule /2/3 --noise .1"), "two states");
    scratch.says(2, &format!("{job} --out bad --rule LifeHistory"), "hide the objects");
}

#[test]
fn different_groups_never_have_the_same_columns() {
    let scratch = Scratch::new();
    let table = "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n";
    scratch.write("a/X.rule", format!("{table}100000"));
    scratch.write("b/X.rule", format!("{table}000001"));
    scratch.write("X-2.rule", format!("{table}111110"));
    scratch.ok("ensemble --torus 4 --density 0 --seeds 0..1 --out e \
                --rule a/X.rule --rule b/X.rule --rule a/X.rule --rule X-2.rule");
    let runs = scratch.rows("e/runs.csv");
    let populations = Vec::from_iter(runs.iter().map(|row| (&*row[8], &*row[7])));
    assert_eq!(populations, [("X", "0"), ("X-3", "16"), ("X-2", "0")]);

    let grids = ["T8,8", "K8*,8"].map(|grid| grid.parse().unwrap());
    let ensemble = torlife::survey::Ensemble::new(grids, ["0.5".parse().unwrap()], 0..1);
    assert!(ensemble.tables().unwrap_err().to_string().contains("the same size"));
}

/// The patterns in an npy file, and the shape that its header states.
fn frames(scratch: &Scratch, name: &str) -> (Vec<Pattern>, String) {
    let reader = Reader::new();
    let boards = Input::new(scratch.path(name)).each(&reader);
    let header = text(&scratch.bytes(name)[10..128]);
    let shape = header.split(['(', ')']).nth(1).unwrap().to_owned();
    (boards.map(|board| board.read(&reader).unwrap().0).collect(), shape)
}

#[test]
fn a_trajectory_shows_every_frame_in_one_window() {
    let scratch = Scratch::new();
    scratch.ok("run glider -g 9 --every 4 --trajectory a.npy");
    let (boards, shape) = frames(&scratch, "a.npy");
    assert_eq!(shape, "4, 6, 5");
    for (board, generation) in boards.iter().zip([0, 4, 8, 9]) {
        assert_eq!(cells(board), scratch.cells(&format!("run glider -g {generation}")));
    }
    for (options, shape) in
        [("glider --torus 7x4", "3, 4, 7"), ("glider --view 1,1,2,9", "3, 9, 2"), ("b!", "3, 0, 0")]
    {
        assert_eq!(scratch.exits(0, &format!("run {options} -g 2 --trajectory a.npy")).1, "");
        assert!(text(&scratch.bytes("a.npy")).contains(&format!("({shape})")), "{options}");
    }
    scratch.says(3, "run glider -g 1e9 --trajectory b.npy", "--every");
    assert!(!scratch.path("b.npy").exists());
}

#[test]
fn a_trajectory_that_is_cut_short_states_the_frames_that_it_has() {
    struct StopAt5;
    impl Observer for StopAt5 {
        fn observe(&mut self, sample: &Sample<'_>) -> torlife::Result<ControlFlow<()>> {
            Ok(if sample.generation() < 5 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        }
    }
    let scratch = Scratch::new();
    let run = Run::new("3o!".parse().unwrap()).generations(1000);
    let run = run.outputs(Outputs::new().trajectory(scratch.path("a.npy")));
    run.observer(&mut StopAt5).execute().unwrap();
    let (boards, shape) = frames(&scratch, "a.npy");
    assert_eq!((boards.len(), &*shape), (6, "6, 3, 3"));
}

#[test]
fn a_plot_of_too_many_groups_draws_all_that_it_can_and_says_so() {
    let scratch = Scratch::new();
    scratch.ok("ensemble --torus 8 --density 0.01:0.38:0.01 --seeds 0..2 -g 9 --out many");
    let plot = scratch.read("many/curves.svg");
    assert!(plot.contains("36 of 38 groups") && plot.matches("density 0.").count() == 36);
}
