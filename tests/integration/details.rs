//! `analyze --details`, and the analysis of rules with more states or a longer range.

use std::collections::BTreeSet;

use serde_json::json;
use torlife::analysis::Analyzer;
use torlife::{Limits, Pattern, Rule};

use crate::support::*;

#[test]
fn the_infobox_is_lifewikis() {
    let scratch = Scratch::new();
    for (name, expected) in [
        ("pulsar", "48 15x15 3 3 42.7 0.73 0.73"),
        ("tumbler", "16 9x7 14 7 10.3 1.00 0.88"),
        ("figure-eight", "12 10x10 8 8 16.5 1.00 1.00"),
    ] {
        let found = scratch.json(&format!("analyze {name} --details"));
        let real = |key: &str| found[key].as_f64().unwrap();
        let (least, envelope) = (&found["min_population"], &found["envelope"]);
        let figures = format!(
            "{least} {}x{} {} {} {:.1} {:.2} {:.2}",
            envelope["width"],
            envelope["height"],
            found["period"],
            found["mod"],
            real("heat"),
            real("volatility"),
            real("strict_volatility")
        );
        assert_eq!(figures, expected);
    }
    let range = json!({
        "min": "B3/S23", "max": "B378/S237", "isotropic_min": "B3-jky/S2-e3acinq",
        "isotropic_max": "B2ci34cikqtyz5-k6-n78/S234-jknqr5-aci6-e7",
    });
    assert_eq!(scratch.json("analyze figure-eight --details")["rule_range"], range);
    assert_eq!(scratch.json("analyze pulsar --details")["symmetry"], "D8_1");
    // LifeWiki gives these for the R-pentomino.
    let r = scratch.json("analyze r-pentomino --details");
    assert_eq!(
        json!([r["max_population"], r["peak_generation"], r["mod"]]),
        json!([319, 821, null])
    );
}

/// Hensel's letters for each number of neighbours, as Golly's help lists them. A space stands for
/// the one arrangement of none or of eight.
const LETTERS: [&str; 9] =
    [" ", "ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz", "ceaiknjqry", "ceaikn", "ce", " "];

/// A birth (`B`) or a survival (`S`), with its number of neighbours and its letter.
type Transition = (char, usize, char);

fn transitions(rule: &Rule) -> BTreeSet<Transition> {
    let mut all = BTreeSet::new();
    for half in rule.to_string().split('/') {
        for (at, digit) in half.match_indices(|symbol: char| symbol.is_ascii_digit()) {
            let (count, rest) = (digit.parse::<usize>().unwrap(), &half[at + 1..]);
            let listed = rest.split(|symbol: char| symbol.is_ascii_digit()).next().unwrap();
            let is_meant = |letter: &char| {
                listed.is_empty() || listed.contains(*letter) != listed.starts_with('-')
            };
            let kind = half.chars().next().unwrap();
            all.extend(LETTERS[count].chars().filter(is_meant).map(|letter| (kind, count, letter)));
        }
    }
    all
}

fn rule_of(transitions: &BTreeSet<Transition>) -> Rule {
    let half = |kind: char| {
        let counts = (0..9).filter_map(|count| {
            let own = transitions.iter().filter(|own| (own.0, own.1) == (kind, count));
            let letters = String::from_iter(own.map(|own| own.2));
            (!letters.is_empty()).then(|| format!("{count}{}", letters.trim()))
        });
        format!("{kind}{}", String::from_iter(counts))
    };
    format!("{}/{}", half('B'), half('S')).parse().unwrap()
}

#[test]
fn a_pattern_works_at_both_ends_of_its_range_of_rules_and_no_further() {
    for name in ["block", "blinker", "beacon", "tumbler", "glider", "lwss", "loafer"] {
        let pattern = Pattern::builtin(name).unwrap();
        let analysis = Analyzer::new().details(true).analyze(&pattern).unwrap();
        let phases = |rule: Rule| {
            let advanced = |generations| {
                pattern.clone().with_rule(rule.clone()).advanced(generations, &Limits::default())
            };
            Vec::from_iter((1..=analysis.period().unwrap()).map(|at| cells(&advanced(at).unwrap())))
        };
        let (own, range) =
            (phases(Rule::default()), analysis.details().unwrap().rule_range.clone().unwrap());
        let ends =
            [(range.min, range.max, false), (range.isotropic_min, range.isotropic_max, true)];
        for (least, greatest, is_isotropic) in ends {
            let [least, greatest] = [least, greatest].map(|rule| transitions(&rule.unwrap()));
            assert!(phases(rule_of(&least)) == own && phases(rule_of(&greatest)) == own, "{name}");
            for (kind, count, letter) in transitions(&"B12345678/S012345678".parse().unwrap()) {
                let letters = LETTERS[count].chars().filter(|&own| !is_isotropic || own == letter);
                let step = BTreeSet::from_iter(letters.map(|letter| (kind, count, letter)));
                let below = step.is_subset(&least).then(|| &least - &step);
                let above = step.is_disjoint(&greatest).then(|| &greatest | &step);
                for beyond in below.iter().chain(&above).map(rule_of) {
                    assert!(phases(beyond.clone()) != own, "{name} under {beyond}");
                }
            }
        }
    }
}

/// The codes are those that lifelib 2.5.6 gives.
#[test]
fn codes_with_states_are_lifelibs() {
    let scratch = Scratch::new();
    for (rule, code) in [
        ("g3b2s", "xq1_03_3"),
        ("g4b2s345", "xq1_11_66_22"),
        ("g4b2s345", "xs5_272"),
        ("g4b2s345", "xp12_05e4_6_2"),
        ("g4b2s345", "xq4_w304e1e6_b207106_2w3w6"),
        ("r5b34t45s34t58", "xp166_gsuvvvuuoz7ffvggpc7"),
    ] {
        scratch.ok(&format!("run {code}/{rule} --rotate 90 --flip x -g 7 -o a.rle"));
        assert_eq!(scratch.json("analyze a.rle")["apgcode"], code);
    }
}
