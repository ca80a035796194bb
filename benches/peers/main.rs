//! Times the release binary beside its peers, and prints the figures of `docs/performance.md`.
//!
//! `cargo bench --bench peers -- [--peer NAME=COMMAND]... [WORKLOAD]...`

#[cfg(unix)]
mod curves;
#[cfg(unix)]
mod features;
#[cfg(unix)]
mod jobs;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
mod sweep;

#[cfg(not(unix))]
fn main() {
    eprintln!("this benchmark needs getrusage");
}

#[cfg(unix)]
fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == measure::WRAPPER) {
        return measure::wrap(&arguments[1..]);
    }
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let mut bench =
        Bench { folder: tempfile::tempdir().unwrap(), wanted: Vec::new(), peers: Vec::new() };
    let mut arguments = arguments.into_iter().filter(|argument| argument != "--bench");
    while let Some(argument) = arguments.next() {
        if argument == "--peer" {
            let peer = arguments.next().unwrap_or_default();
            let (name, command) = peer.split_once('=').expect("--peer takes NAME=COMMAND");
            bench.peers.push((name.to_owned(), command.to_owned()));
        } else {
            bench.wanted.push(argument);
        }
    }
    curves::run(&bench);
    jobs::run(&bench);
    features::run(&bench);
    sweep::run(&bench);
}

#[cfg(unix)]
struct Bench {
    folder: tempfile::TempDir,
    /// The workloads to run, or none for all.
    wanted: Vec<String>,
    /// Each extra peer's name and command. What the command takes tells which jobs it does.
    peers: Vec<(String, String)>,
}

#[cfg(unix)]
impl Bench {
    fn wants(&self, name: &str) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|wanted| wanted == name)
    }

    fn peers_that_take(&self, placeholder: &str) -> Vec<&(String, String)> {
        self.peers.iter().filter(|(_, command)| command.contains(placeholder)).collect()
    }

    fn torlife(&self, arguments: &str) -> Vec<String> {
        [vec![env!("CARGO_BIN_EXE_torlife").to_owned()], measure::words(arguments)].concat()
    }

    /// Runs torlife untimed, to make an input.
    fn prepare(&self, arguments: &str) {
        measure::once(&self.torlife(arguments), self.folder.path()).expect(arguments);
    }

    fn compare(&self, commands: &[Vec<String>]) -> Vec<Option<measure::Measured>> {
        measure::side_by_side(commands, self.folder.path())
    }
}
