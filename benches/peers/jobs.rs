//! A busy torus and the giants, beside any peer that takes torlife's own arguments, such as an earlier
//! version of it. The giants are also timed beside the peers that leap.

use crate::Bench;
use crate::curves::Job;
use crate::measure::{Measured, words};

/// The rule, the side of the torus and the generations of each soup.
const BUSY: [(&str, u64, u64); 9] = [
    ("Life", 1024, 1000),
    ("Life", 1000, 1000),
    ("Life", 4096, 1000),
    ("Life", 16384, 1000),
    ("B34/S34", 100, 100_000),
    ("B34/S34", 256, 100_000),
    ("B3/S2-i34q", 1024, 1000),
    ("B2ei3-ajny4ajqr5a6ck/S02ack3-e4aq5y6n", 1024, 1000),
    ("LifeHistory", 1024, 1000),
];

/// Files of gol_engines' `res/very_large_patterns`, each with the power of two to which it is run.
const GIANTS: [(&str, u32); 6] = [
    ("0hd-demonoid-p438852", 19),
    ("10hd-demonoid-c12700", 20),
    ("half-baked-knightship", 22),
    ("pi", 26),
    ("waterbear", 16),
    ("caterpillar", 8),
];

pub fn run(bench: &Bench) {
    let alike = bench.peers_that_take("{arguments}");
    let commands = |arguments: &str| {
        let theirs =
            alike.iter().map(|(_, command)| words(&command.replace("{arguments}", arguments)));
        Vec::from_iter([bench.torlife(arguments)].into_iter().chain(theirs))
    };
    if bench.wants("busy") {
        header(&alike);
        for (rule, side, generations) in BUSY {
            let soup = format!("--soup 0.5 --seed 1 --rule {rule} --torus {side} -g {generations}");
            let job = commands(&format!("run {soup} --columns generation,population --csv - -j 1"));
            row(&format!("{rule}, {side}"), &bench.compare(&job));
        }
    }
    if let Some(folder) = std::env::var("GIANTS").ok().filter(|_| bench.wants("giants")) {
        let leapers = bench.peers_that_take("{power}");
        header(&[&alike[..], &leapers].concat());
        for (name, power) in GIANTS {
            let (file, generations) = (&format!("{folder}/{name}.mc.gz"), 1 << power);
            let mut job = commands(&format!(
                "run {file} -g {generations} --every {generations} --csv - -j 1"
            ));
            let theirs = Job { file, generations, step: generations, side: 0, threads: 1 };
            job.extend(leapers.iter().map(|(_, command)| {
                theirs.for_peer(&command.replace("{power}", &power.to_string()))
            }));
            row(&format!("{name} to 2^{power}"), &bench.compare(&job));
        }
    }
}

fn header(peers: &[&(String, String)]) {
    let names = String::from_iter(peers.iter().map(|(name, _)| format!(" {name} |")));
    println!("\n| Job | torlife | Memory |{names}\n|{}", "---|".repeat(3 + peers.len()));
}

fn row(job: &str, results: &[Option<Measured>]) {
    let [Some(ours), peers @ ..] = results else { panic!("torlife failed on {job}") };
    let peers =
        String::from_iter(peers.iter().map(|peer| {
            format!(" {} |", peer.as_ref().map_or("".into(), |peer| peer.beside(ours)))
        }));
    println!("| {job} | {:.4} s | {:.0} MB |{peers}", ours.cost.cpu, ours.cost.megabytes);
}
