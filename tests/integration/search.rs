//! `torlife search`, and Catagolue's soups.

use std::collections::BTreeMap;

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
    ];
    for (name, population) in populations {
        let soup = Pattern::hashsoup("k_torlife0", name.parse().unwrap());
        assert_eq!(soup.population(), population, "{name}");
    }
    assert_eq!(Pattern::hashsoup("l_torlife7", "C2_2".parse().unwrap()).population(), 258);

    let digest = "4ebb401345622d054bb11c28ea4f492196bc165927ba1fd0b5afacf43e8bc4ec";
    let row = |y: usize| u16::from_str_radix(&digest[4 * y..4 * y + 4], 16).unwrap();
    let expected =
        (0..256).map(|at| (at % 16, at / 16)).filter(|&(x, y)| row(y as usize) >> x & 1 == 1);
    assert_eq!(Scratch::new().cells("convert --hashsoup k_torlife0"), Vec::from_iter(expected));
}

#[test]
fn the_census_and_the_records_are_those_of_analyze() {
    for (rule, symmetry, soups) in
        [("Life", "C1", 150), ("Life", "D8_1", 60), ("HighLife", "C2_4", 30)]
    {
        let (rule, symmetry): (torlife::Rule, SoupSymmetry) =
            (rule.parse().unwrap(), symmetry.parse().unwrap());
        let search = Search::new("k_test", soups).rule(rule.clone()).symmetry(symmetry);
        let haul = search.cap(30_000).haul().unwrap();
        let mut census: BTreeMap<Option<String>, (u64, Vec<String>)> = BTreeMap::new();
        let mut lifespans = Vec::new();
        for id in (0..soups).map(|number| format!("k_test{number}")) {
            let soup = Pattern::hashsoup(&id, symmetry).with_rule(rule.clone());
            let analysis = torlife::analysis::Analyzer::new().cap(30_000).analyze(&soup).unwrap();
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
    assert!(!page.contains("http") && !page.contains("<script"));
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
