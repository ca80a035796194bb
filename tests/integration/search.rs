//! `torlife search`, and Catagolue's soups.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use torlife::analysis::Kind;
use torlife::survey::{Reason, Search};
use torlife::{Limits, Pattern, SoupSymmetry};

use crate::support::*;

pub fn assert_same_files(scratch: &Scratch, one: &str, other: &str) {
    for name in ["census.csv", "notable.csv", "report.html"] {
        let [one, other] = [one, other].map(|folder| scratch.bytes(&format!("{folder}/{name}")));
        assert!(one == other, "{name}");
    }
}

/// The populations are those of lifelib 2.5.6, and the digest is from `sha256sum`.
#[test]
fn soups_are_catagolues() {
    let populations = [
        ("C1", 124),
        ("C2_1", 248),
        ("C2_2", 248),
        ("C2_4", 248),
        ("C4_1", 480),
        ("C4_4", 496),
        ("D2_+1", 238),
        ("D2_+2", 248),
        ("D2_x", 116),
        ("D4_+1", 466),
        ("D4_+2", 476),
        ("D4_+4", 496),
        ("D4_x1", 480),
        ("D4_x4", 496),
        ("D8_1", 424),
        ("D8_4", 464),
        ("G4_1", 480),
        ("H2_x", 116),
    ];
    for (name, population) in populations {
        let soup = Pattern::hashsoup("k_torlife0", name.parse().unwrap());
        assert_eq!(soup.population(), population, "{name}");
    }
    assert_eq!(Pattern::hashsoup("l_torlife7", "C2_2".parse().unwrap()).population(), 258);

    // These are the sums of x(y + 1) over the cells.
    for (name, sum) in [("8x32", 9732), ("4x64", 10767), ("2x128", 12228), ("1x256", 14753)] {
        let cells =
            Scratch::new().cells(&format!("convert --hashsoup k_torlife0 --symmetry {name}"));
        assert_eq!(cells.iter().map(|(x, y)| x * (y + 1)).sum::<i64>(), sum, "{name}");
    }

    let digest = "4ebb401345622d054bb11c28ea4f492196bc165927ba1fd0b5afacf43e8bc4ec";
    let row = |y: usize| u16::from_str_radix(&digest[4 * y..4 * y + 4], 16).unwrap();
    let expected =
        (0..256).map(|at| (at % 16, at / 16)).filter(|&(x, y)| row(y as usize) >> x & 1 == 1);
    assert_eq!(Scratch::new().cells("convert --hashsoup k_torlife0"), Vec::from_iter(expected));
}

#[test]
fn the_census_and_the_records_are_those_of_analyze() {
    for (rule, symmetry, soups) in [
        ("Life", "C1", 150),
        ("Life", "D8_1", 60),
        ("HighLife", "C2_4", 30),
        ("B3/S2-i34q", "1x256", 30),
        ("LifeSuper", "C1", 12),
    ] {
        let (rule, symmetry): (torlife::Rule, SoupSymmetry) =
            (rule.parse().unwrap(), symmetry.parse().unwrap());
        let search = Search::new("k_test", soups).rule(rule.clone()).symmetry(symmetry);
        let haul = search.cap(30_000).haul().unwrap();
        let mut census: BTreeMap<Option<String>, (u64, Vec<String>)> = BTreeMap::new();
        let mut lifespans = Vec::new();
        let analyzer = torlife::analysis::Analyzer::new().cap(30_000);
        for id in (0..soups).map(|number| format!("k_test{number}")) {
            let soup = Pattern::hashsoup(&id, symmetry).with_rule(rule.clone());
            // Naming an engine turns off the short cut, which a search and `auto` share.
            let analysis = analyzer.clone().engine(torlife::Engine::Tiles).analyze(&soup).unwrap();
            assert_eq!(analyzer.analyze(&soup).unwrap(), analysis, "{id}");
            for species in analysis.census().unwrap_or_default() {
                let (count, samples) = census.entry(species.apgcode.clone()).or_default();
                *count += species.count;
                samples.extend((samples.len() < 10).then(|| id.clone()));
            }
            lifespans.extend(analysis.lifespan().map(|lifespan| (id, Some(lifespan))));
        }
        let found = haul
            .census
            .into_iter()
            .map(|find| (find.species.apgcode, (find.species.count, find.samples)));
        assert_eq!(BTreeMap::from_iter(found), census, "{rule} {symmetry}");
        lifespans.sort_by_key(|&(_, lifespan)| std::cmp::Reverse(lifespan));
        lifespans.truncate(100);
        let oldest = haul.notable.into_iter().filter(|soup| soup.reason == Reason::Lifespan);
        assert_eq!(Vec::from_iter(oldest.map(|soup| (soup.id, soup.lifespan))), lifespans);
    }
}

/// The speeds are the Life Lexicon's.
#[test]
fn a_census_gives_the_speed_of_whatever_moves() {
    let scratch = Scratch::new();
    scratch.ok("search --inputs glider loafer block infinite-growth --out haul");
    let census = scratch.read("haul/census.csv");
    for (name, speed) in [
        ("name", "speed"),
        ("glider", "c/4 diagonal"),
        ("loafer", "c/7 orthogonal"),
        ("block", ""),
        ("block-laying switch engine", "c/12 diagonal"),
    ] {
        let row = census.lines().find(|row| row.split(',').nth(1) == Some(name)).unwrap();
        assert_eq!(row.rsplit(',').next(), Some(speed));
    }
    assert!(scratch.read("haul/report.html").contains("c/7 orthogonal"));
}

#[test]
fn no_soup_is_dropped_unseen() {
    let switch_engine = Pattern::hashsoup("k_a6280", SoupSymmetry::default());
    assert_eq!(switch_engine.analyze().unwrap().kind(), Kind::Grows);
    let haul = Search::new("k_a628", 40).cap(100_000).limits(Limits::default()).haul().unwrap();
    assert!(haul.notable.iter().any(|soup| soup.reason == Reason::Grows && soup.id == "k_a6280"));
    assert!(
        haul.census.iter().any(|find| find.species.apgcode.as_ref().unwrap().starts_with("yl"))
    );

    let haul = Search::new("k_test", 60).cap(1000).haul().unwrap();
    let count = |reason| haul.notable.iter().filter(|soup| soup.reason == reason).count();
    assert!(
        count(Reason::Undecided) > 0 && count(Reason::Undecided) + count(Reason::Lifespan) == 60
    );
}

#[test]
fn bytes_depend_on_neither_threads_nor_shards_nor_a_stop() {
    let (scratch, job) = (Scratch::new(), "search --root k_test --soups 130");
    scratch.ok(&format!("{job} --out whole -j 1"));
    for index in [2, 0, 1] {
        scratch.ok(&format!("{job} --out parts --shard {index}/3 -j 2"));
    }
    // This one is cut off in the middle of its second batch.
    let shard = scratch.read("parts/shard-0001-of-0003.shard");
    let kept = shard.split_inclusive('\n').take(2).map(str::len).sum::<usize>() + 50;
    std::fs::remove_file(scratch.path("parts/shard-0001-of-0003.shard")).unwrap();
    scratch.write("parts/shard-0001-of-0003.partial", &shard[..kept]);
    scratch.says(1, "merge parts", "--shard: 1/3");
    scratch.ok(&format!("{job} --out parts --shard 1/3"));
    scratch.ok("merge parts");
    assert_same_files(&scratch, "parts", "whole");

    let (page, census) = (scratch.read("whole/report.html"), scratch.rows("whole/census.csv"));
    assert_eq!((page.matches("<article").count(), census[0][1].as_str()), (census.len(), "block"));
    assert!(!page.contains("src=") && !page.contains("<script"));
    assert!(page.contains(r#"href="https://catagolue.hatsya.com/object/xq4_153/b3s23""#));
    assert!(page.find("xs4_33<") > page.find("xq4_153<"));
}

#[test]
fn hopeless_searches_are_refused_at_once() {
    let scratch = Scratch::new();
    for (code, options, cause) in [
        (3, "--rule B2/S --max-work 1e6", "most soups explode"),
        (2, "--rule B2/S34H --symmetry C4_1", "lacks the symmetry C4_1"),
        (2, "--rule B03/S23", "B0"),
        (2, "--root <b>", "a root is"),
        (2, "--shard 0/2", "--root"),
    ] {
        scratch.says(code, &format!("search --soups 1e9 --out haul {options}"), cause);
        assert!(!scratch.path("haul").exists());
    }
}

#[test]
fn a_census_with_states_is_the_sum_of_analyze() {
    for rule in ["Star Wars", "Brian's Brain"] {
        let (rule, density): (torlife::Rule, _) = (rule.parse().unwrap(), "0.4".parse().unwrap());
        let limits = Limits::default().with_max_work(300_000);
        let search = Search::of_random(3, 3, density, 60).rule(rule.clone()).cap(300);
        let haul = search.limits(limits.clone()).haul().unwrap();
        let mut census: BTreeMap<Option<String>, (u64, Option<u64>)> = BTreeMap::new();
        for seed in 0..60 {
            let cells = torlife::Soup::new(density, seed).cells(3, 3, &limits).unwrap();
            let analyzer = torlife::analysis::Analyzer::new().cap(300).limits(limits.clone());
            let analysis = analyzer.analyze(&Pattern::new(cells).with_rule(rule.clone())).unwrap();
            for species in analysis.census().unwrap_or_default() {
                let (count, soups) = census.entry(species.apgcode.clone()).or_default();
                (*count, *soups) = (*count + species.count, Some(soups.unwrap_or(0) + 1));
            }
        }
        assert!(census.len() > 2, "{rule}");
        let found = haul.census.into_iter();
        let found = found.map(|find| (find.species.apgcode, (find.species.count, find.soups)));
        assert_eq!(BTreeMap::from_iter(found), census, "{rule}");
    }
}

#[test]
fn a_folder_resumes_its_search_and_extends_it_to_the_bytes_of_one_long_run() {
    for job in ["--root k_test --symmetry D8_1 -g 900", "--size 5 --density 0.4 --rule B36/S23"] {
        let scratch = Scratch::new();
        scratch.ok(&format!("search {job} --soups 260 --out long"));
        scratch.ok(&format!("search {job} --soups 120 --out finished"));
        scratch.ok(&format!("search {job} --soups 120 --out stopped --shard 0/1"));
        let journal = scratch.read("stopped/shard-0000-of-0001.shard");
        std::fs::remove_file(scratch.path("stopped/shard-0000-of-0001.shard")).unwrap();
        scratch.write("stopped/shard-0000-of-0001.partial", &journal[..journal.len() / 2]);
        for folder in ["finished", "stopped"] {
            scratch.ok(&format!("search --soups 260 --out {folder}"));
            assert_same_files(&scratch, folder, "long");
            assert_eq!(scratch.list(folder), scratch.list("long"));
        }
        assert!(scratch.ok("search --out finished").contains("already holds"));
        scratch.says(1, "search --soups 100 --out finished", "different job");
        scratch.says(2, "search --out nowhere", "--soups");
    }
}

#[test]
fn inputs_give_the_same_haul_whole_in_shards_and_through_a_pipe() {
    let scratch = Scratch::new();
    scratch.write("pieces", "glider\nblock at=-20..20,4..44");
    scratch.ok("compose --pieces pieces -o pairs.rle");
    scratch.ok("search --inputs pairs.rle --out whole");
    for index in [1, 0] {
        scratch.ok(&format!("search --inputs pairs.rle --out parts --shard {index}/2"));
    }
    let pairs = scratch.bytes("pairs.rle");
    assert!(scratch.ok("search --out whole").contains("already holds"));
    scratch.write("pairs.rle", "3o!");
    scratch.says(1, "search --out whole", "different job");
    scratch.ok("merge parts");
    assert_same_files(&scratch, "parts", "whole");

    scratch.write("pairs.rle", &pairs);
    assert_eq!(crate::several::piped(&scratch, "search --inputs - --out pipe", &pairs).0, Some(0));
    scratch.says(2, "search --out pipe", "pipe");
    let [whole, pipe] = ["whole", "pipe"].map(|name| scratch.rows(&format!("{name}/notable.csv")));
    assert!(
        whole.len() == 200 && whole.iter().zip(&pipe).all(|(one, other)| one[1..] == other[1..])
    );
    for sample in [&whole[0], &pipe[0]] {
        let analysis = scratch.json(&format!("analyze {}", sample[0]));
        assert_eq!(analysis["lifespan"].to_string(), sample[2]);
    }
    scratch.says(1, "search --inputs glider brain-ship --out mixed", "--rule");
}

#[test]
fn patterns_with_marks_share_a_search_with_plain_ones() {
    let scratch = Scratch::new();
    scratch.write("marked.rle", "x = 3, y = 2, rule = LifeHistory\nACB$2AD!");
    for inputs in ["marked.rle block", "block marked.rle", "marked.rle block --rule LifeHistory"] {
        scratch.ok(&format!("search --inputs {inputs} --out haul --force"));
        let census = scratch.rows("haul/census.csv");
        assert!(census.len() == 1 && census[0][1..3] == ["block", "2"], "{inputs}: {census:?}");
    }
}

#[test]
fn a_cancelled_search_reports_what_it_has_so_far() {
    let (scratch, cancel) = (Scratch::new(), Arc::new(AtomicBool::new(false)));
    let search =
        Search::new("k_test", 4000).limits(Limits::default().with_cancel_flag(cancel.clone()));
    let search = search.on_progress(|so_far| cancel.store(so_far.done >= 32, Ordering::Relaxed));
    let error = search.run_in(scratch.path("haul"), Default::default()).unwrap_err();
    assert_eq!(error.kind(), torlife::ErrorKind::Cancelled);
    assert_eq!(scratch.list("haul"), ["report.html", "shard-0000-of-0001.partial"]);
    assert!(scratch.read("haul/report.html").contains("<h1>A partial report"));
}

#[test]
fn undecided_runs_get_a_warning() {
    let job = "search --inputs block acorn -g 100 --out haul";
    Scratch::new().says(0, job, "1 of 2 runs were undecided");
}
