//! `--max-memory` is a bound on the whole process, and reaching it loses nothing.

use torlife::Pattern;

use crate::support::*;

/// What a process may take beside its limit, in MiB, as docs/limits.md states it.
const OVERHEAD: u32 = 48;

/// The exit code of a command that the system would abort if it took more than its due.
fn within_16_mib(scratch: &Scratch, command: &str) -> i32 {
    let cap = (16 + OVERHEAD) << 10;
    let output =
        scratch.shell(&format!("ulimit -d {cap}; torlife {command} --max-memory 16M -j 2"));
    let (code, message) = (output.status.code(), text(&output.stderr));
    assert!(
        code == Some(0) || code == Some(3) && message.contains("--max-memory"),
        "{command}: {code:?} {message}"
    );
    code.unwrap()
}

#[test]
fn no_command_takes_more_than_its_limit() {
    let scratch = Scratch::new();
    let scatter = |at: i64, odd: i64| at.wrapping_mul(odd) >> 8;
    let scattered = (0..20_000)
        .map(|at| (scatter(at, 0x1e37_79b9_7f4a_7c15), scatter(at, 0x56e8_feb8_6659_fd93)));
    scratch.write("scattered.lif", life106(scattered));
    scratch.write("chatty.rle", "#\n".repeat(3_000_000) + "x = 1, y = 1\no!");
    for command in [
        "convert scattered.lif -o a.mc",
        "run scattered.lif --engine hashlife",
        "run scattered.lif --engine tiles",
        "convert chatty.rle -o a.png",
        "run gosper-gun -g 1e8 --every 1e7 --snapshots s --engine hashlife",
        "convert --soup .5 --size 20000 -o a.rle",
        "analyze --soup .1 --seed 1 --size 1500 --rule B/S012345678",
        "ensemble --torus 6000 --density .5 --seeds 0..2 --out e",
    ] {
        assert_eq!(within_16_mib(&scratch, command), 3, "{command}");
    }
    assert_eq!(within_16_mib(&scratch, "run acorn -g 999 --plot a.png --gif a.gif --every 500"), 0);
}

#[test]
fn an_engine_that_fills_memory_leaves_room_to_save_its_cells() {
    let scratch = Scratch::new();
    assert_eq!(
        within_16_mib(
            &scratch,
            "run 2o! --rule B12345678/S012345678 -g 1e6 -o a.rle --engine tiles"
        ),
        3
    );
    let square = scratch.pattern("a.rle");
    let side = 2 * u128::from(square.generation()) + 1;
    assert!(side > 1000 && square.population() == side * (side + 1));
}

/// A square that grows for ever, with a curve: each leap overflows the memo, and so do the tiles.
#[test]
fn a_memo_that_is_too_small_ends_the_run() {
    let command = "run 2o! --rule B12345678/S012345678 -g 1e6 --max-memory 300K --csv /dev/null";
    Scratch::new().says(3, command, "--max-memory");
}

#[test]
fn the_systems_limits_set_the_default() {
    // Of the address space, 64 MiB are left to the thread that waits for signals.
    for limit in ["-d 204800", "-v 270336"] {
        let output = Scratch::new()
            .shell(&format!("ulimit {limit}; torlife convert --soup .5 --size 30000"));
        assert!(
            output.status.code() == Some(3) && text(&output.stderr).contains("limit of 100.0 MiB"),
            "{limit}"
        );
    }
}

/// Each thread that allocates takes address space that it never fills.
#[test]
fn threads_do_not_use_up_a_small_address_space() {
    let scratch = Scratch::new();
    scratch.ok("convert --soup .5 --seed 1 --size 2600 -o a.rle");
    for mebibytes in [140, 210, 280] {
        let command = "torlife run a.rle -g 8 --engine hashlife -o a.mc";
        let output = scratch.shell(&format!("ulimit -v {}; {command}", mebibytes << 10));
        assert!(
            matches!(output.status.code(), Some(0 | 3)),
            "{mebibytes}: {}",
            text(&output.stderr)
        );
    }
}

#[test]
fn the_last_row_after_a_limit_is_true_on_every_engine() {
    let scratch = Scratch::new();
    let acorn = Pattern::builtin("acorn").unwrap();
    for (engine, memory) in [
        ("hashlife", "60K"),
        ("hashlife", "30K"),
        ("tiles", "30K"),
        ("cells", "5K"),
        ("auto", "20K"),
    ] {
        let columns = "--columns generation,population,births,deaths";
        let command = format!("run acorn -g 5000 --every 1000 --csv a.csv {columns} -o a.rle");
        scratch.exits(3, &format!("{command} --engine {engine} --max-memory {memory}"));
        let reached = scratch.pattern("a.rle").generation();
        assert_eq!(
            scratch.rows("a.csv").last().unwrap().join(","),
            true_row(&acorn, reached),
            "{engine}"
        );
    }
}

#[test]
fn the_cap_on_cells_does_not_depend_on_the_engine() {
    let scratch = Scratch::new();
    for engine in ["auto", "cells", "tiles", "hashlife"] {
        let gun = format!("gosper-gun --max-cells 100 --engine {engine}");
        scratch.says(3, &format!("run {gun} -g 900 -o a.rle"), "--max-cells");
        scratch.ok(&format!(
            "run {gun} -g 900 -o a.mc --gif a.gif --every 450 --trail --view 0,0,9,9 --scale 1"
        ));
        assert_eq!(scratch.json(&format!("analyze {gun}"))["kind"], "grows");
    }
}

#[test]
fn whether_an_ensemble_fits_does_not_depend_on_the_threads() {
    let scratch = Scratch::new();
    let fits = |memory: u32, threads: u32| {
        let job = "ensemble --torus 1500 --density .5 --seeds 0..2 -g 1";
        let command = format!("{job} --out {memory}-{threads} --max-memory {memory}M -j {threads}");
        scratch.output(&command).status.success()
    };
    let alone = [1, 2, 4, 8, 16, 32].map(|memory| fits(memory, 1));
    assert!(!alone[0] && alone[5]);
    assert_eq!([1, 2, 4, 8, 16, 32].map(|memory| fits(memory, 8)), alone);
}

#[test]
fn the_default_engine_needs_no_more_memory_than_the_better_of_its_two() {
    let scratch = Scratch::new();
    // HashLife leads until the glider meets its trail, and then tiles must take over.
    let run = "run glider --torus 30003 --rule LifeHistory -g 1.3e5 --max-memory 28M -o -";
    assert_eq!(scratch.ok(run), scratch.ok(&format!("{run} --engine tiles")));
    // These blinkers need too many tiles to start on, but make a small quadtree.
    let blinkers = (0..15_000).map(|at| (at / 3 % 100 * 256 + at % 3, at / 300 * 256));
    scratch.write("far.lif", life106(blinkers));
    scratch.says(3, "run far.lif -g 9 --max-memory 8M --engine tiles", "--max-memory");
    assert_eq!(scratch.json("run far.lif -g 9 --max-memory 8M")["population"], 15_000);
}

#[test]
fn looking_for_duplicates_keeps_within_the_limit() {
    let scratch = Scratch::new();
    let pattern = format!("#C {}\nx = 1, y = 1\no!\n", "long ".repeat(20_000));
    scratch.write("many.rle", pattern.repeat(100));
    let info = "info many.rle --each --duplicates --max-memory 12M";
    assert_eq!(scratch.ok(info).lines().count(), 101);
    let (printed, message) = scratch.exits(3, &format!("{info} --json"));
    assert!(printed.is_empty() && message.contains("inputs to compare"), "{message}");
}
