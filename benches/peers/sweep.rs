//! The default engine beside the better fixed one, on every two-state pattern of Golly's.

use crate::Bench;
use crate::curves::collection;
use crate::measure::{once, words};

/// A pattern is left out if `auto` needs more than this many seconds, as on a rule that explodes.
const PATIENCE: f64 = 4.0;

/// `auto` should take no longer than this many times the better engine, and so many seconds more.
const FACTOR: f64 = 1.5;
const SLACK: f64 = 0.02;

pub fn run(bench: &Bench) {
    if !bench.wants("auto") {
        return;
    }
    let has_two_states = |path: &String| {
        let pattern = torlife::Pattern::open(path).ok();
        pattern.and_then(|pattern| pattern.rule().ok()).is_some_and(|rule| rule.states() == 2)
    };
    let entries = walkdir::WalkDir::new(collection()).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let paths =
        Vec::from_iter(files.map(|file| file.path().display().to_string()).filter(has_two_states));
    println!(
        "\n| Run | Patterns | Mean of auto over the better | Over the bound |\n|---|---|---|---|"
    );
    for options in ["-g 2^16", "-g 2^16 --csv -", "-g 2^12", "-g 2^12 --csv -"] {
        let (mut ratios, mut slow) = (Vec::new(), Vec::new());
        for path in &paths {
            let Some([auto, better]) = times(bench, path, options) else { continue };
            ratios.push((auto / better).ln());
            if auto > FACTOR * better + SLACK {
                let name = path.rsplit('/').next().unwrap_or(path);
                slow.push(format!("`{name}` {:.1}x", auto / better));
            }
        }
        let mean = (ratios.iter().sum::<f64>() / ratios.len() as f64).exp();
        println!("| `{options}` | {} | {mean:.2} | {} |", ratios.len(), slow.join(", "));
    }
}

/// The best of three times of `auto`, and of the better fixed engine. A fixed engine is stopped once
/// it has taken twice as long as `auto`, and then counts as that.
fn times(bench: &Bench, path: &str, options: &str) -> Option<[f64; 2]> {
    let time = |engine: &str, patience: f64| {
        let job = bench.torlife(&format!("run {options} -j 1 --engine {engine}"));
        let command =
            [words(&format!("timeout -s KILL {patience}")), job, vec![path.into()]].concat();
        once(&command, bench.folder.path()).map(|measured| measured.cost.cpu)
    };
    let best = |engine: &str, patience: f64| {
        let first = time(engine, patience)?;
        Some((0..2).filter_map(|_| time(engine, patience)).fold(first, f64::min))
    };
    let auto = best("auto", PATIENCE)?;
    let fixed =
        ["tiles", "hashlife"].into_iter().filter_map(|engine| best(engine, 2.0 * auto + 0.01));
    Some([auto, fixed.fold(2.0 * auto, f64::min)])
}
