//! Signals from programs, at any moment: old files are never damaged, and the work can go on.

use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use proptest::prelude::*;

use crate::ensemble::assert_same_tables;
use crate::support::*;

/// A process that ends with its test, however that ends.
struct Running(Child);

impl Running {
    fn new(scratch: &Scratch, arguments: &str) -> Self {
        Self(
            scratch
                .command(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    fn send(&self, signal: Signal) {
        kill(Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    /// The exit code and standard output.
    fn end_with(mut self, signal: Signal) -> (Option<i32>, String) {
        self.send(signal);
        let mut output = String::new();
        self.0.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        (self.0.wait().unwrap().code(), output)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
    }
}

#[test]
fn an_interrupted_run_can_be_taken_up_again() {
    let start = "run --soup .5 --seed 1 --torus 256 --rule B2/S";
    for (signal, code, engine) in [
        (Signal::SIGINT, 130, "tiles"),
        (Signal::SIGTERM, 143, "hashlife"),
        (Signal::SIGHUP, 129, "auto"),
    ] {
        let scratch = Scratch::new();
        let outputs =
            "--every 1e5 --columns generation,population,births --csv c.csv -o cut.rle --json";
        let command =
            format!("{start} -g 1e12 {outputs} --snapshots s --frame-every 40 --engine {engine}");
        let running = Running::new(&scratch, &command);
        scratch.wait_for("s/gen-0000000000080.rle");
        let (status, summary) = running.end_with(signal);
        assert_eq!((status, summary.contains(r#""stop":"interrupted""#)), (Some(code), true));

        let reached = scratch.pattern("cut.rle").generation();
        assert!(reached >= 80);
        scratch.ok(&format!(
            "{start} -g {reached} {}",
            outputs.replace("c.csv", "d.csv").replace("cut", "uncut")
        ));
        assert_eq!(scratch.read("c.csv"), scratch.read("d.csv"));
        assert_eq!(
            scratch.ok("run cut.rle -g 9 -o -"),
            scratch.ok(&format!("{start} -g {} -o -", reached + 9))
        );
        assert!(
            scratch.list("").iter().chain(&scratch.list("s")).all(|name| !name.starts_with('.'))
        );
    }
}

#[test]
fn a_killed_ensemble_keeps_its_finished_work() {
    let scratch = Scratch::new();
    let job = "ensemble --torus 20 --density .375 --seeds 0..8000 -j 1 --out";
    let journal = scratch.path("cut/shard-0000-of-0001.partial");
    let lines = || fs::read_to_string(&journal).unwrap_or_default().matches('\n').count();
    let running = Running::new(&scratch, &format!("{job} cut"));
    wait_until(|| lines() >= 3);
    running.end_with(Signal::SIGKILL);
    let kept = fs::read(&journal).unwrap();
    fs::write(&journal, [&kept[..], b"0bad0bad {\"torn"].concat()).unwrap();
    let before = fs::metadata(&journal).unwrap().ino();

    scratch.ok(&format!("{job} cut --shard 0/1"));
    let shard = scratch.path("cut/shard-0000-of-0001.shard");
    assert_eq!(fs::metadata(shard).unwrap().ino(), before);
    scratch.ok(&format!("{job} cut"));
    scratch.ok(&format!("{job} whole"));
    assert_same_tables(&scratch, "cut", "whole");
}

#[test]
fn a_second_signal_ends_a_blocked_write_at_once() {
    let scratch = Scratch::new();
    // The pattern is written last, to a pipe that nobody empties.
    let mut running = Running::new(&scratch, "run --soup .5 --size 999 -g 0 -o -");
    running.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    running.send(Signal::SIGTERM);
    std::thread::sleep(Duration::from_millis(200));
    assert!(running.0.try_wait().unwrap().is_none());
    wait_until(|| {
        running.send(Signal::SIGTERM);
        running.0.try_wait().unwrap().is_some()
    });
    assert_eq!(running.0.wait().unwrap().code(), Some(143));
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let scratch = Scratch::new();
    let output = scratch.shell(
        "trap '' HUP INT
         torlife run --soup .5 --torus 256 --rule B2/S -g 1e12 --every 1e9 --snapshots s -q &
         until [ -e s/gen-0000000000000.rle ]; do sleep 0.01; done
         kill -HUP $!; kill -INT $!; sleep 0.2; kill -TERM $!; wait $!",
    );
    assert_eq!(output.status.code(), Some(143));
}

fn signals() -> impl Strategy<Value = Signal> {
    prop::sample::select(vec![Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGKILL])
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(8) })]

    /// The run replaces its own input, which is the most that it could damage.
    #[test]
    fn a_run_that_is_stopped_at_random_goes_on_to_the_same_bytes(
        stops in prop::collection::vec((0..40_000u64, signals()), 1..4),
        engine in prop::sample::select(vec!["auto", "tiles", "hashlife"]),
    ) {
        let scratch = Scratch::new();
        scratch.ok("convert --soup .5 --seed 1 --torus 128 --rule B34/S34 -o state.rle");
        let columns = "--columns generation,population,births";
        scratch.ok(&format!("run state.rle -g 600 --csv whole.csv {columns} -o whole.rle"));
        let whole = scratch.rows("whole.csv");
        scratch.write("part.csv", "generation,population,births\n");
        let onwards = || {
            let left = 600 - scratch.pattern("state.rle").generation();
            format!("run state.rle -g {left} --every 50 --csv part.csv {columns} -o state.rle --engine {engine}")
        };
        for (microseconds, signal) in stops {
            let running = Running::new(&scratch, &onwards());
            std::thread::sleep(Duration::from_micros(microseconds));
            running.end_with(signal);
            prop_assert!(scratch.read("part.csv").ends_with('\n'));
            prop_assert!(scratch.rows("part.csv").iter().skip(1).all(|row| whole.contains(row)));
        }
        scratch.ok(&onwards());
        prop_assert_eq!(scratch.read("state.rle"), scratch.read("whole.rle"));
    }

    #[test]
    fn an_ensemble_that_is_stopped_at_random_goes_on_to_the_same_bytes(
        stops in prop::collection::vec((0..60_000u64, signals()), 1..6),
    ) {
        let scratch = Scratch::new();
        let job = "ensemble --torus 9,80 --density .4,.7 --seeds 0..45 -g 300 --out";
        scratch.ok(&format!("{job} whole"));
        for (microseconds, signal) in stops {
            let running = Running::new(&scratch, &format!("{job} cut"));
            std::thread::sleep(Duration::from_micros(microseconds));
            running.end_with(signal);
            let table = fs::read(scratch.path("cut/runs.csv"));
            prop_assert!(table.map_or(true, |table| table == scratch.bytes("whole/runs.csv")));
        }
        scratch.ok(&format!("{job} cut"));
        assert_same_tables(&scratch, "cut", "whole");
    }
}
