//! `torlife ensemble` and `torlife merge`.

use torlife::Topology;
use torlife::survey::Ensemble;

use crate::analyze::brute_force;
use crate::support::*;

const JOB: &str = "ensemble --torus 12,70x9 --density 0.2:0.4:0.2 --seeds 3..14 -g 150 --census";

pub fn assert_same_tables(scratch: &Scratch, one: &str, other: &str) {
    let tables: Vec<String> = scratch
        .list(other)
        .into_iter()
        .filter(|name| name.ends_with(".csv") || name.ends_with(".svg"))
        .collect();
    assert!(tables.len() >= 4);
    for name in tables {
        assert!(
            scratch.bytes(&format!("{one}/{name}")) == scratch.bytes(&format!("{other}/{name}")),
            "{name}"
        );
    }
}

fn number(text: &str) -> f64 {
    text.parse().unwrap()
}

#[test]
fn every_row_replays_and_the_statistics_follow_from_the_replays() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{JOB} --every 7 --out e"));
    let (runs, curves) = (scratch.rows("e/runs.csv"), scratch.rows("e/curves.csv"));
    assert!(
        runs.len() == 44
            && runs.iter().any(|row| row[4] == "capped")
            && runs.iter().any(|row| row[4] == "stable")
    );
    for ((runs, curve), summary) in
        runs.chunks(11).zip(curves.chunks(23)).zip(scratch.rows("e/summary.csv"))
    {
        let (mut replays, mut lifespans) = (Vec::new(), Vec::new());
        for row in runs {
            let soup = format!(
                "run --torus {}x{} --soup {} --seed {} -g 150",
                row[0], row[1], row[2], row[3]
            );
            let end = scratch.json(&format!("{soup} --until-stable"));
            assert_eq!(
                (end["stop"] == "stable", end["population"].to_string()),
                (row[4] == "stable", row[7].clone())
            );
            if row[4] == "stable" {
                assert_eq!(end["generation"].to_string(), row[5]);
            }
            lifespans.push(row[5].parse().unwrap_or(f64::INFINITY));
            scratch.ok(&format!("{soup} --every 7 --csv replay.csv"));
            replays.push(scratch.rows("replay.csv"));
        }
        for (at, row) in curve.iter().enumerate() {
            let populations = replays.iter().map(|replay| number(&replay[at][1]));
            let mean = populations.clone().sum::<f64>() / 11.0;
            let error = (populations.map(|population| (population - mean).powi(2)).sum::<f64>()
                / 10.0
                / 11.0)
                .sqrt();
            assert!(
                row[3] == replays[0][at][0]
                    && number(&row[5]) == mean
                    && (number(&row[6]) - error).abs() < 1e-9,
                "{row:?}"
            );
        }
        lifespans.sort_by(f64::total_cmp);
        let capped = lifespans.iter().filter(|lifespan| lifespan.is_infinite()).count();
        let expected = [11.0, capped as f64, lifespans.iter().sum::<f64>() / 11.0, lifespans[5]];
        let figures = summary[3..7].iter().map(|field| field.parse().unwrap_or(f64::INFINITY));
        assert_eq!(Vec::from_iter(figures), expected);
        assert!(summary[7..10].iter().all(|field| field.is_empty() == (capped > 0)));
    }
}

#[test]
fn a_cap_leaves_the_median_as_it_is_or_unknown() {
    let mut lifespans = Vec::from_iter((0..10).map(|seed| brute_force(20, 20, seed).0));
    lifespans.sort();
    let summary = |cap| {
        let grids = [Topology::torus(20, 20).unwrap()];
        let ensemble = Ensemble::new(grids, ["0.375".parse().unwrap()], 0..10).cap(cap);
        ensemble.tables().unwrap().summary.remove(0)
    };
    let (known, unknown) = (summary(lifespans[6] - 1), summary(lifespans[5] - 1));
    assert_eq!((known.capped, unknown.capped), (4, 5));
    assert_eq!(known.lifespan_median, Some((lifespans[4] + lifespans[5]) as f64 / 2.0));
    assert_eq!([known.lifespan_mean, known.final_density, unknown.lifespan_median], [None; 3]);
}

#[test]
fn lifespans_and_periods_are_those_of_brute_force() {
    let scratch = Scratch::new();
    scratch.ok("ensemble --torus 1,2x7,20,64x5,65x5 --density 0.375 --seeds 0..12 --out e");
    for row in scratch.rows("e/runs.csv") {
        let field = |at: usize| row[at].parse::<u64>().unwrap();
        assert_eq!((field(5), field(6)), brute_force(field(0), field(1), field(3)), "{row:?}");
    }
}

/// Nathaniel Johnston (2009) found a mean lifespan of about 210 and a median of about 164. The Life
/// Lexicon gives the density of ash as 0.0287. Each is allowed four standard errors.
#[test]
fn published_results_are_reproduced() {
    let scratch = Scratch::new();
    scratch.ok("ensemble --torus 20 --density 0.375 --seeds 0..5000 --out small");
    let summary = &scratch.rows("small/summary.csv")[0];
    let error = number(&summary[7]) / 5000f64.sqrt();
    assert!(
        (number(&summary[5]) - 210.0).abs() < 4.0 * error
            && (number(&summary[6]) - 164.0).abs() < 4.0 * 1.25 * error
    );

    scratch.ok("ensemble --torus 256 --density 0.375 --seeds 0..12 --out large");
    let summary = &scratch.rows("large/summary.csv")[0];
    assert!(
        (number(&summary[8]) - 0.0287).abs() < 4.0 * number(&summary[9])
            && number(&summary[9]) < 0.0005
    );
}

#[test]
fn bytes_depend_on_neither_threads_nor_shards() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{JOB} --out whole -j 1"));
    for count in [3, 13] {
        (0..count).rev().for_each(|index| {
            drop(scratch.ok(&format!("{JOB} --out {count} --shard {index}/{count} -j 3")))
        });
        scratch.ok(&format!("merge {count}"));
        assert_same_tables(&scratch, &count.to_string(), "whole");
    }
}

#[test]
fn merge_names_the_shards_to_rerun() {
    let scratch = Scratch::new();
    for index in [0, 1, 3] {
        scratch.ok(&format!("{JOB} --out e --shard {index}/4"));
    }
    scratch.write(
        "e/shard-0001-of-0004.shard",
        scratch.read("e/shard-0001-of-0004.shard").replacen("\"runs\":[[", "\"runs\":[[1", 1),
    );
    scratch.ok(&format!("{JOB} --rule HighLife --out other --shard 3/4"));
    scratch.says(
        1,
        "merge e",
        "shard-0001-of-0004.shard is damaged; missing shards to rerun with --shard: 1/4 2/4",
    );
    scratch.ok(&format!("{JOB} --out e --shard 1/4"));
    scratch.ok(&format!("{JOB} --out e --shard 2/4"));
    scratch.write("e/shard-0003-of-0004.shard", scratch.read("other/shard-0003-of-0004.shard"));
    scratch.says(
        1,
        "merge e",
        "mismatched: it is from a different job; missing shards to rerun with --shard: 3/4",
    );
    assert!(!scratch.path("e/runs.csv").exists());
}

#[test]
fn a_different_job_must_ask_before_it_replaces_results() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{JOB} --out e"));
    let before = scratch.read("e/runs.csv");
    assert!(scratch.ok(&format!("{JOB} --out e")).contains("already"));
    let other = "ensemble --rule B3/S23:K8*,8 --density 0.5 --seeds 0..2 --out e";
    scratch.says(1, other, "--force");
    assert_eq!(scratch.read("e/runs.csv"), before);
    scratch.ok(&format!("{other} --force"));
    scratch.ok(&other.replace("--out e", "--out fresh"));
    assert_eq!(scratch.list("e"), scratch.list("fresh"));
    assert_eq!(scratch.read("e/runs.csv"), scratch.read("fresh/runs.csv"));
}

#[test]
fn tables_that_a_crash_cut_short_are_made_again() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{JOB} --out whole"));
    scratch.ok(&format!("{JOB} --out e"));
    for (name, kept) in [
        ("runs.csv", 0),
        ("runs.csv", 200),
        ("curves.csv", 99),
        ("curves.svg", 0),
        ("census.csv", 0),
    ] {
        let name = format!("e/{name}");
        scratch.write(&name, &scratch.bytes(&name)[..kept]);
        assert!(scratch.ok(&format!("{JOB} --out e")).contains("44 runs"));
        assert_same_tables(&scratch, "e", "whole");
    }
}

#[test]
fn merge_names_the_slurm_task_to_rerun_and_that_task_finds_its_shard() {
    for tasks in [[1, 2, 3], [0, 2, 4], [5, 15, 25]] {
        let scratch = Scratch::new();
        let task = |id: u32, array: &[u32]| {
            let values = [
                ("ID", id),
                ("MIN", array[0]),
                ("MAX", array[array.len() - 1]),
                ("COUNT", array.len() as u32),
            ];
            let variables =
                values.map(|(name, value)| (format!("SLURM_ARRAY_TASK_{name}"), value.to_string()));
            let mut command = scratch.command(&format!("{JOB} --out e --shard slurm"));
            text(&command.envs(variables).output().unwrap().stdout)
        };
        assert!(
            task(tasks[0], &tasks).contains("shard 0/3")
                && task(tasks[2], &tasks).contains("shard 2/3")
        );
        scratch.says(
            1,
            "merge e",
            &format!("--shard: 1/3; under Slurm, that is sbatch --array={}\n", tasks[1]),
        );
        assert!(task(tasks[1], &tasks[1..2]).contains("shard 1/3"));
        assert!(scratch.ok("merge e").contains("44 runs"));
    }
}
