//! Simulation, beside bgolly and any other peer.

use crate::Bench;
use crate::measure::{Measured, words};

/// bgolly is stopped after this many seconds, and its time is then a lower bound.
const PATIENCE: u32 = 60;

pub const GOTTS: &str = "nick-gotts-1.mc";
pub const PRIMES: &str = "twinprimes.rle";
const WIRES: &str = "WireWorld/primes.mc";
const RAKES: &str = "b3-s23-g3-spaceship-breeder.rle";
const LOOPS: &str = "Langtons-Loops.rle";

#[derive(Clone, Copy)]
enum Input {
    /// The arguments that make it with `torlife convert`.
    Made(&'static str),
    /// A file of Golly's collection.
    Golly(&'static str),
}

struct Workload {
    name: &'static str,
    input: Input,
    /// The side of the torus, or 0.
    side: u64,
    generations: u64,
    /// Whether only the last population is wanted.
    leaps: bool,
    /// The faster of bgolly's algorithms.
    algorithm: &'static str,
}

fn workloads() -> Vec<Workload> {
    use Input::{Golly, Made};
    let curve = |name, input, side, generations, algorithm| Workload {
        name,
        input,
        side,
        generations,
        leaps: false,
        algorithm,
    };
    let leap =
        |name, file| Workload { leaps: true, ..curve(name, Golly(file), 0, 1 << 20, "HashLife") };
    let soup = Made("--soup 0.5 --seed 1 --torus 1024");
    vec![
        curve("soup", soup, 1024, 1000, "QuickLife"),
        curve("odd", Made("--soup 0.5 --seed 1 --torus 1000"), 1000, 1000, "QuickLife"),
        curve("ash", soup, 1024, 30_000, "QuickLife"),
        curve("big", Made("--soup 0.5 --seed 1 --torus 4096"), 4096, 1000, "QuickLife"),
        curve("lidka", Made("lidka"), 0, 30_000, "QuickLife"),
        curve("rabbits", Golly("rabbits-relation-17465.rle"), 0, 30_000, "QuickLife"),
        curve("iwona", Golly("iwona.rle"), 0, 30_000, "QuickLife"),
        curve("ark", Golly("ark2.rle"), 0, 30_000, "QuickLife"),
        curve("open", Made("--soup 0.5 --seed 1 --size 1024"), 0, 10_000, "QuickLife"),
        curve("vast", Made("acorn --torus 1e6"), 1_000_000, 5206, "QuickLife"),
        curve(
            "isotropic",
            Made("--soup 0.5 --seed 1 --torus 1024 --rule B3/S2-i34q"),
            1024,
            1000,
            "QuickLife",
        ),
        curve(
            "starwars",
            Made("--soup 0.5 --seed 1 --torus 1024 --rule 345/2/4"),
            1024,
            1000,
            "Generations",
        ),
        curve(
            "bosco",
            Made("--soup 0.5 --seed 1 --torus 1024 --rule Bosco"),
            1024,
            1000,
            "Larger than Life",
        ),
        curve("gun", Made("gosper-gun"), 0, 100_000, "HashLife"),
        curve("breeder", Golly("breeder.lif"), 0, 100_000, "HashLife"),
        leap("metapixel", "metapixel-galaxy.mc.gz"),
        leap("gotts", GOTTS),
        leap("primes", PRIMES),
        curve("wires", Golly(WIRES), 0, 4000, "RuleLoader"),
        curve("loops", Golly(LOOPS), 0, 4000, "RuleLoader"),
        curve(
            "brain",
            Made("--soup 0.4 --seed 1 --torus 512 --rule Brain.rule"),
            512,
            200,
            "RuleLoader",
        ),
        Workload { algorithm: "RuleLoader", ..leap("wires-leap", WIRES) },
        Workload { algorithm: "Generations", generations: 1 << 22, ..leap("rakes-leap", RAKES) },
        Workload { algorithm: "RuleLoader", generations: 1 << 21, ..leap("loops-leap", LOOPS) },
    ]
}

/// The folder of Golly's patterns.
pub fn collection() -> String {
    std::env::var("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into())
}

/// The file of Golly's whose path ends with `name`. Its folder differs from one version of Golly to the next.
pub fn from_golly(name: &str) -> Option<String> {
    let mut entries = walkdir::WalkDir::new(collection()).into_iter().flatten();
    entries.find(|entry| entry.path().ends_with(name)).map(|file| file.path().display().to_string())
}

/// What a peer is asked to do.
pub struct Job<'a> {
    pub file: &'a str,
    pub generations: u64,
    pub step: u64,
    pub side: u64,
    pub threads: u32,
}

impl Job<'_> {
    pub fn for_peer(&self, command: &str) -> Vec<String> {
        let command = command
            .replace("{generations}", &self.generations.to_string())
            .replace("{step}", &self.step.to_string())
            .replace("{side}", &self.side.to_string())
            .replace("{threads}", &self.threads.to_string());
        words(&command.replace("{file}", self.file))
    }
}

pub fn run(bench: &Bench) {
    // Debian's Golly lacks the newer patterns.
    let is_at_hand = |input| match input {
        Input::Golly(path) => from_golly(path).is_some(),
        Input::Made(_) => true,
    };
    let mut workloads = workloads();
    workloads.retain(|workload| bench.wants(workload.name) && is_at_hand(workload.input));
    if !workloads.is_empty() {
        let simulators = bench.peers_that_take("{generations}");
        let peers: String = simulators.iter().map(|(name, _)| format!(" {name} |")).collect();
        println!("| Workload | torlife | Memory | Better fixed engine | bgolly |{peers}");
        println!("|{}", "---|".repeat(5 + simulators.len()));
    }
    // Under its own name, Golly's table for Brian's Brain would run as a Generations rule.
    for (name, copy) in [("BriansBrain", "Brain"), ("WireWorld", "WireWorld")] {
        let copy = bench.folder.path().join(format!("{copy}.rule"));
        std::fs::copy(format!("{}/../Rules/{name}.rule", collection()), copy).ok();
    }
    workloads.iter().for_each(|workload| row(bench, workload));
}

fn row(bench: &Bench, &Workload { name, input, side, generations, leaps, algorithm }: &Workload) {
    let file = match input {
        Input::Made(arguments) => {
            bench.prepare(&format!("convert {arguments} -o {name}.rle"));
            format!("{name}.rle")
        }
        Input::Golly(path) => from_golly(path).unwrap(),
    };
    let step = if leaps { generations } else { 1 };
    // Under a rule table, bgolly is faster in steps of 2^16 than in one leap.
    let gollys_step = if algorithm == "RuleLoader" { step.min(1 << 16) } else { step };
    let torlife = |engine| {
        bench.torlife(&format!(
            "run {file} -g {generations} --every {step} --csv - -j 1 --engine {engine}"
        ))
    };
    let mut commands = vec![
        torlife("auto"),
        torlife(if algorithm != "QuickLife" && side == 0 { "hashlife" } else { "tiles" }),
        [
            words(&format!(
                "timeout {PATIENCE} bgolly -M 8000 -s ./ -m {generations} -i {gollys_step} -a"
            )),
            vec![algorithm.into(), file.clone()],
        ]
        .concat(),
    ];
    let job = Job { file: &file, generations, step, side, threads: 1 };
    commands.extend(
        bench.peers_that_take("{generations}").iter().map(|(_, command)| job.for_peer(command)),
    );
    let started = std::time::Instant::now();
    let results = bench.compare(&commands);
    let [Some(ours), Some(fixed), golly, peers @ ..] = &results[..] else {
        panic!("torlife failed on {name}")
    };
    for (who, other) in [("the fixed engine", Some(fixed)), ("bgolly", golly.as_ref())] {
        assert!(
            other.is_none_or(|other| other.population() == ours.population()),
            "{who} disagrees on {name}: {other:?}, {ours:?}"
        );
    }
    let beside = |other: &Measured| other.beside(ours);
    let golly = match golly {
        Some(golly) => beside(golly),
        None if started.elapsed().as_secs() >= PATIENCE.into() => format!("over {PATIENCE} s"),
        None => "not run".into(),
    };
    let peers: String = peers
        .iter()
        .map(|peer| format!(" {} |", peer.as_ref().map_or("".into(), beside)))
        .collect();
    println!(
        "| {name} | {:.4} s | {:.0} MB | {:.4} s | {golly} |{peers}",
        ours.cost.cpu, ours.cost.megabytes, fixed.cost.cpu
    );
}
