//! Everything else that has a speed to keep: each is one command beside another.

use crate::Bench;
use crate::curves::{GOTTS, Job, PRIMES, from_golly};
use crate::measure::{Measured, words};

/// How many of the ensemble's soups numpy is timed on.
const NUMPY_SAMPLE: u32 = 500;

type Section = (&'static str, fn(&Bench));

pub fn run(bench: &Bench) {
    let sections: [Section; 13] = [
        ("rewrite", rewrite),
        ("sizes", sizes),
        ("threads", threads),
        ("surfaces", surfaces),
        ("families", families),
        ("flat", flat_memory),
        ("fleets", fleets),
        ("pictures", pictures),
        ("analyze", analyze),
        ("matrix", matrix),
        ("find", find),
        ("ensemble", ensemble),
        ("search", search),
    ];
    let wanted: Vec<_> = sections.into_iter().filter(|(name, _)| bench.wants(name)).collect();
    if !wanted.is_empty() {
        println!(
            "\n| Job | torlife | Memory | Beside | Its time | Ratio |\n|---|---|---|---|---|---|"
        );
    }
    wanted.into_iter().for_each(|(_, section)| section(bench));
}

fn row(job: &str, ours: &Option<Measured>, beside: &str, theirs: Option<f64>) {
    let cost = ours.as_ref().unwrap_or_else(|| panic!("torlife failed on {job}")).cost;
    let other = theirs.map_or(" |".into(), |time| match time / cost.cpu {
        ratio @ 1.0.. => format!("{time:.3} s | {ratio:.2}x as fast"),
        ratio => format!("{time:.3} s | {:.2}x as long", 1.0 / ratio),
    });
    println!("| {job} | {:.3} s | {:.0} MB | {beside} | {other} |", cost.cpu, cost.megabytes);
}

fn pair(bench: &Bench, job: &str, ours: &str, beside: &str, theirs: Vec<String>) {
    let results = bench.compare(&[bench.torlife(ours), theirs]);
    row(job, &results[0], beside, results[1].as_ref().map(|theirs| theirs.cost.cpu));
}

fn alone(bench: &Bench, job: &str, ours: &str) {
    row(job, &bench.compare(&[bench.torlife(ours)])[0], "", None);
}

/// A script of `benches/`, which prints the CPU seconds that its job took.
fn python(bench: &Bench, script: &str, arguments: &str) -> Option<f64> {
    let path = format!("{}/benches/{script}", env!("CARGO_MANIFEST_DIR"));
    let results = bench.compare(&[[vec!["python3".into(), path], words(arguments)].concat()]);
    results[0].as_ref()?.last_line.parse().ok()
}

fn on_two_threads(bench: &Bench, job: &str, command: impl Fn(u32) -> Vec<String>) {
    let results = bench.compare(&[command(2), command(1)]);
    let [two, one] = [0, 1].map(|at| results[at].clone().expect("it runs"));
    let by_the_clock =
        Measured { cost: crate::measure::Cost { cpu: two.cost.wall, ..two.cost }, ..two };
    row(
        &format!("{job} on two threads, by the clock"),
        &Some(by_the_clock),
        "one thread",
        Some(one.cost.wall),
    );
}

fn rewrite(bench: &Bench) {
    bench.prepare("convert --soup 0.5 --seed 1 --size 4096 -o large.rle");
    bench.prepare("convert --soup 0.5 --seed 1 --size 12953 -o tenfold.rle");
    let convert = "convert large.rle -o copy.rle -j 1";
    pair(
        bench,
        "rewrite 12.8 MB of RLE",
        convert,
        "bgolly",
        words("bgolly -m 0 -o golly.rle large.rle"),
    );
    pair(
        bench,
        "rewrite ten times as much",
        "convert tenfold.rle -o copy.rle -j 1",
        "12.8 MB",
        bench.torlife(convert),
    );
}

fn sizes(bench: &Bench) {
    let run = |side: u32, generations: u32| {
        bench.prepare(&format!("convert --soup 0.5 --seed 1 --torus {side} -o {side}.rle"));
        format!("run {side}.rle -g {generations} --csv - -j 1")
    };
    for (name, side, generations) in
        [("odd", 1000, 1000), ("ash", 1024, 30_000), ("big", 4096, 1000)]
    {
        pair(bench, name, &run(side, generations), "soup", bench.torlife(&run(1024, 1000)));
    }
    pair(
        bench,
        "soup without a curve",
        "run 1024.rle -g 1000 -j 1",
        "soup",
        bench.torlife(&run(1024, 1000)),
    );
}

fn threads(bench: &Bench) {
    bench.prepare("convert --soup 0.5 --seed 1 --torus 4096 -o big.rle");
    on_two_threads(bench, "big", |threads| {
        bench.torlife(&format!("run big.rle -g 1000 --csv - -j {threads}"))
    });
    for (name, rule, generations) in [("starwars", "345/2/4", 400), ("bosco", "Bosco", 200)] {
        on_two_threads(bench, &format!("{name} on 4096x4096"), |threads| {
            bench.torlife(&format!(
                "run big.rle --rule {rule} -g {generations} --csv - -j {threads}"
            ))
        });
    }
    for (name, path) in [("gotts", GOTTS), ("primes", PRIMES)] {
        let file = &from_golly(path).expect("Golly's patterns are at hand");
        on_two_threads(bench, name, |threads| {
            bench.torlife(&format!("run {file} -g 2^20 -j {threads}"))
        });
        for (peer, command) in bench.peers_that_take("{threads}") {
            on_two_threads(bench, &format!("{peer}'s {name}"), |threads| {
                Job { file, generations: 1 << 20, step: 1 << 20, side: 0, threads }
                    .for_peer(command)
            });
        }
    }
}

fn surfaces(bench: &Bench) {
    let soup = |grid: &str| {
        format!("run --soup 0.5 --seed 1 --size 1024 --rule B3/S23:{grid} -g 1000 --csv - -j 1")
    };
    for grid in [
        "P1024,1024",
        "T1024,0",
        "T1024+5,1024",
        "K1024*,1024",
        "K1024,1024*+1",
        "C1024,1024",
        "S1024",
    ] {
        pair(
            bench,
            &format!("soup on `{grid}`"),
            &soup(grid),
            "the torus",
            bench.torlife(&soup("T1024")),
        );
    }
}

/// Under these rules a cell lives if few do round it, so a soup never comes to rest.
fn families(bench: &Bench) {
    let soup = |side: u32, generations: u32, rule: &str| {
        bench.prepare(&format!(
            "convert --soup 0.5 --seed 1 --torus {side} --rule {rule} -o {side}-{}.rle",
            rule.replace('/', "-")
        ));
        format!("run {side}-{}.rle -g {generations} --csv - -j 1", rule.replace('/', "-"))
    };
    let life = soup(1024, 1000, "Life");
    pair(bench, "starwars", &soup(1024, 1000, "345/2/4"), "soup", bench.torlife(&life));
    let history = format!("{life} --rule LifeHistory --keep-states");
    pair(bench, "soup under LifeHistory", &history, "soup", bench.torlife(&life));
    let within = |range: u32| {
        let half = (2 * range + 1).pow(2) / 2;
        soup(2048, 200, &format!("R{range},C0,S0-{half},B0-{half}"))
    };
    for range in [50, 500] {
        pair(
            bench,
            &format!("a restless 2048x2048 soup at range {range}"),
            &within(range),
            "range 5",
            bench.torlife(&within(5)),
        );
    }
}

fn flat_memory(bench: &Bench) {
    alone(
        bench,
        "a glider's curve for 10^7 generations, on tiles",
        "run glider -g 1e7 --csv /dev/null --engine tiles",
    );
    alone(bench, "the same for 10^8, on auto", "run glider -g 1e8 --csv /dev/null");
    alone(
        bench,
        "a 100x100 soup to generation 10^15",
        "run --soup 0.5 --seed 1 --torus 100 -g 1e15",
    );
    alone(bench, "a glider on a 1000x999 torus to 10^15", "run glider --torus 1000x999 -g 1e15");
}

/// Gliders 200 cells apart, which are all lifted.
fn fleets(bench: &Bench) {
    let run = |ships: u32| {
        let cells = (0..ships).flat_map(|ship| {
            let (left, top) = (ship % 300 * 200, ship / 300 * 200);
            [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
                .map(|(x, y)| format!("{} {}\n", left + x, top + y))
        });
        let text = format!("#Life 1.06\n{}", cells.collect::<String>());
        std::fs::write(bench.folder.path().join(format!("{ships}.lif")), text).unwrap();
        format!("run {ships}.lif -g 2000 --csv - --engine tiles -j 1")
    };
    pair(
        bench,
        "100,000 gliders for 2,000 generations, on tiles",
        &run(100_000),
        "10,000",
        bench.torlife(&run(10_000)),
    );
}

fn pictures(bench: &Bench) {
    let classic =
        "run --soup 15% --seed 1 --torus 100 -g 200 --every 5 --frames classic --gif classic.gif";
    alone(bench, "41 PNGs and a GIF of a 100x100 soup", classic);
    let soup = "run --soup 0.5 --seed 1 --torus 512 -g 999 --scale 1";
    bench.prepare(&format!("{soup} --frames frames"));
    let gif = |threads| bench.torlife(&format!("{soup} --gif soup.gif -j {threads}"));
    let ours = bench.compare(&[gif(1)]);
    row(
        "simulate and save a 1,000-frame GIF, 512x512",
        &ours[0],
        "Pillow, saving only",
        python(bench, "pillow_gif.py", "frames"),
    );
    on_two_threads(bench, "the same", gif);
}

fn analyze(bench: &Bench) {
    pair(
        bench,
        "analyze Lidka",
        "analyze lidka",
        "running it",
        bench.torlife("run lidka -g 29055"),
    );
}

fn matrix(bench: &Bench) {
    let loadtxt = "import numpy, time; start = time.process_time(); \
                   numpy.loadtxt('matrix.csv', delimiter=','); print(time.process_time() - start)";
    for name in ["matrix.csv", "matrix.npy"] {
        bench.prepare(&format!("convert --soup 0.5 --seed 1 --torus 4096 -o {name}"));
        let ours = bench.torlife(&format!("run {name} -g 0 -j 1"));
        let results = bench.compare(&[ours, ["python3", "-c", loadtxt].map(String::from).into()]);
        let numpy = results[1].as_ref().and_then(|numpy| numpy.last_line.parse().ok());
        row(
            &format!("load a 4096x4096 `{name}`"),
            &results[0],
            "`numpy.loadtxt` on the CSV",
            numpy,
        );
    }
}

fn find(bench: &Bench) {
    bench.prepare("run --soup 0.5 --seed 1 --size 4096 -g 5000 -o ash.rle");
    bench.prepare("run --soup 0.5 --seed 1 --size 12953 -g 5000 -o vast-ash.rle");
    let find = |file: &str| format!("find glider {file} --csv - -j 1");
    for (peer, command) in bench.peers_that_take("{ash}") {
        let theirs = words(&command.replace("{ash}", "ash.rle"));
        pair(bench, "find gliders in the ash of 4096x4096", &find("ash.rle"), peer, theirs);
    }
    let ours = bench.torlife(&find("ash.rle"));
    pair(bench, "the same in ten times the area", &find("vast-ash.rle"), "4096x4096", ours);
}

/// A finished job would be kept, so each run gets a folder of its own.
fn survey(bench: &Bench, job: &str, threads: u32) -> Vec<String> {
    let script = format!("exec \"$0\" {job} --out survey-$$ -j {threads}");
    [vec!["sh".into(), "-c".into(), script], bench.torlife("")].concat()
}

fn ensemble(bench: &Bench) {
    const SOUPS: u32 = 175_000;
    let command = |threads| {
        survey(bench, &format!("ensemble --torus 20 --density 0.375 --seeds 0..{SOUPS}"), threads)
    };
    let ours = bench.compare(&[command(1)]);
    let sample = python(bench, "numpy_soups.py", &NUMPY_SAMPLE.to_string());
    let numpy = sample.map(|time| time * f64::from(SOUPS) / f64::from(NUMPY_SAMPLE));
    row("175,000 soups on 20x20", &ours[0], &format!("numpy, scaled from {NUMPY_SAMPLE}"), numpy);
    on_two_threads(bench, "the same", command);
}

fn search(bench: &Bench) {
    const SOUPS: &str = "100000";
    let command =
        |threads| survey(bench, &format!("search --root k_bench --soups {SOUPS}"), threads);
    let peers = bench.peers_that_take("{soups}");
    let theirs = peers.iter().map(|(_, command)| words(&command.replace("{soups}", SOUPS)));
    let results = bench.compare(&Vec::from_iter([command(1)].into_iter().chain(theirs)));
    for ((peer, _), theirs) in peers.iter().zip(&results[1..]) {
        row(
            "search 100,000 soups",
            &results[0],
            peer,
            theirs.as_ref().map(|theirs| theirs.cost.cpu),
        );
    }
    on_two_threads(bench, "search 100,000 soups", command);
}
