//! Timing whole processes, side by side.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

/// The first argument of the copy of this program that starts each command. The system reports
/// one peak of memory for all of a process's children, so each command gets a parent of its own.
pub const WRAPPER: &str = "--measure";

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    pub megabytes: f64,
}

#[derive(Clone, Debug)]
pub struct Measured {
    pub cost: Cost,
    /// The last line that the command printed.
    pub last_line: String,
}

impl Measured {
    /// The last number printed, which for every simulator is the final population.
    pub fn population(&self) -> String {
        let has_thousands_commas = self.last_line.contains(": ");
        let line = if has_thousands_commas {
            self.last_line.replace(',', "")
        } else {
            self.last_line.clone()
        };
        line.rsplit([',', ' ']).next().unwrap_or_default().replace('_', "")
    }

    /// A peer's time, and its ratio to `ours`.
    pub fn beside(&self, ours: &Self) -> String {
        let remark = if self.population() == ours.population() { "" } else { ", other population" };
        format!("{:.3} s ({:.2}x{remark})", self.cost.cpu, self.cost.cpu / ours.cost.cpu)
    }
}

pub fn words(command: &str) -> Vec<String> {
    command.split_whitespace().map(str::to_owned).collect()
}

pub fn wrap(command: &[String]) {
    let output = File::create("output.txt").expect("the scratch folder is writable");
    let start = Instant::now();
    let status =
        Command::new(&command[0]).args(&command[1..]).stdout(output).stderr(Stdio::null()).status();
    let wall = start.elapsed().as_secs_f64();
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    let seconds =
        |time: nix::sys::time::TimeVal| time.tv_sec() as f64 + time.tv_usec() as f64 / 1e6;
    if status.is_ok_and(|status| status.success()) {
        let cpu = seconds(usage.user_time()) + seconds(usage.system_time());
        println!("{cpu} {wall} {}", usage.max_rss() as f64 * 1024.0 / 1e6);
    }
}

/// `None` if the command is missing or fails.
pub fn once(command: &[String], folder: &Path) -> Option<Measured> {
    let wrapper = std::env::current_exe().unwrap();
    let report =
        Command::new(wrapper).arg(WRAPPER).args(command).current_dir(folder).output().unwrap();
    let numbers: Vec<f64> = words(&String::from_utf8_lossy(&report.stdout))
        .iter()
        .map(|word| word.parse().unwrap())
        .collect();
    let [cpu, wall, megabytes] = numbers[..] else { return None };
    let output = fs::read_to_string(folder.join("output.txt")).unwrap_or_default();
    let last_line = output.lines().last().unwrap_or_default().to_owned();
    Some(Measured { cost: Cost { cpu, wall, megabytes }, last_line })
}

/// The best run of each command. They take turns, so that a slow spell of the machine falls on all
/// alike, and each stops repeating once it has had its share of time, which `SECONDS_EACH` may set.
pub fn side_by_side(commands: &[Vec<String>], folder: &Path) -> Vec<Option<Measured>> {
    const ROUNDS: usize = 31;
    let share =
        std::env::var("SECONDS_EACH").ok().and_then(|text| text.parse().ok()).unwrap_or(15.0);
    let mut best: Vec<Option<Measured>> =
        commands.iter().map(|command| once(command, folder)).collect();
    for round in 1..ROUNDS {
        for (command, best) in commands.iter().zip(&mut best) {
            let Some(best) = best.as_mut().filter(|best| best.cost.wall * (round as f64) < share)
            else {
                continue;
            };
            let again = once(command, folder).expect("a command that worked once works again").cost;
            best.cost = Cost {
                cpu: best.cost.cpu.min(again.cpu),
                wall: best.cost.wall.min(again.wall),
                ..best.cost
            };
        }
    }
    best
}
