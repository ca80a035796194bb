//! History, Super and Investigator, B0 on infinite grids, and the other rules that Golly runs
//! without a table.

use torlife::{Limits, Pattern, Rule};

use crate::support::*;

/// The body of the RLE of `cells` under `rule`, so many `generations` later.
fn later(rule: &str, cells: &str, generations: u64) -> String {
    let text = format!("x = 0, y = 0, rule = {rule}\n{cells}");
    let (pattern, _) = torlife::Reader::new().keep_states(true).read(text.as_bytes()).unwrap();
    let mut rle = Vec::new();
    let next = pattern.advanced(generations, &Limits::default()).unwrap();
    torlife::Writer::new(torlife::Format::Rle).write(&next, &mut rle).unwrap();
    String::from_iter(
        String::from_utf8(rle).unwrap().lines().filter(|line| !line.starts_with(['#', 'x'])),
    )
}

/// The expected cells are those of bgolly 5.1.
#[test]
fn further_states_act_as_in_golly() {
    for (rule, cells, generations, expected) in [
        ("LifeHistory", ".E$DCF$.A.2A$3.2A!", 3, ".D$2DF$.B.2A$2.B2A$3.2A!"),
        ("B2/S34HHistory", "AC$.EF$A!", 3, "B$BD$.DF$2B!"),
        (
            "LifeSuper",
            "3I2.MOQ2.GKG$4.H$NPRVTX3.C2M$8.F!",
            3,
            ".I4.M4.K$JIJ3.O3.GLG$.I2.H.M2.4B$2.2T2R3.D.A$8.F.A!",
        ),
        (
            "LifeInvestigator",
            "3A.H2.L$.B5.O$A.Q.S2A$.RT.F.P!",
            3,
            "4.2A$2.5A$2.6A$.2AH2AM2A$B.4AO.A$.QAT3.A$RSAG.P!",
        ),
        ("B03/S23", "3o$o!", 3, "6o$o3b2o$obob2o$5o!"),
        ("B01/S2H:T0,12", "2o$obo!", 3, "o$2o$bo!"),
        ("R2,C0,S2-3,B0-1,N+", "2o$o!", 3, "o!"),
        ("R2,C0,S2-4,B2,N2", "2o$2bo!", 1, "b3o$obobo2$2bo!"),
        ("R2,C0,S2-4,B2,NB", "2o$2bo!", 1, "bobo$obo$bobo$obo!"),
        ("R2,C0,S2-4,B2,ND", "2o$2bo!", 1, "obo$3bo$o$bobo!"),
        ("R2,C0,S2-4,B2,N+", "2o$2bo!", 1, "o$b2o!"),
        ("R2,C0,S2-4,B2,NX", "2o$2bo!", 1, "o3$3bo!"),
        ("R2,C0,S2-4,B2,N*", "2o$2bo!", 1, "2b2o$obobo2$2b3o!"),
        ("R2,C0,S2-4,B2,N#", "2o$2bo!", 1, "2ob2o$b3o$2ob2o$b3o!"),
        ("R2,C0,S2-4,B2,NH", "2o$2bo!", 1, "2o$o2bo$3obo$3b2o$4bo!"),
        ("R2,C0,S2-4,B2,NA", "2o$2bo!", 1, "obo$bo$3b2o!"),
        ("R2,C0,S2-4,B2,N3", "2o$2bo!", 1, "o$b2o!"),
        ("R2,C0,S2-4,B2,NL", "2o$2bo!", 1, "2b5o$b2o$2ob2o3bo$o4bob2o$6b2o!"),
        ("R2,C0,S2-4,B2,N@891891", "2o$2bo!", 1, "o$2bo$bo$2bo!"),
        ("R2,C0,S12-20,B9-11,NG", "2o$2bo!", 1, "bobo$3o$3bo$2b2o!"),
        ("R1,C3,S2-5,B3-4,NW1230913f3,012", "AB$.2A!", 2, "A.A$.A.2A.A$2.B2.A$.A.B$3A.A$.A.A!"),
    ] {
        assert_eq!(later(rule, cells, generations), expected, "{rule}");
    }
}

#[test]
fn marks_are_kept_unless_a_two_state_rule_is_named() {
    let scratch = Scratch::new();
    scratch.write("p.rle", "x = 3, y = 3, rule = LifeHistory\nBA$2.C$3A!");
    assert_eq!(scratch.json("info p.rle")["rule"], "LifeHistory");
    assert!(scratch.ok("convert p.rle --rule Life").ends_with("B3/S23\nbo$2bo$3o!\n"));
    for options in ["", "--rule Life --keep-states", "--rule LifeHistory", "--rule LifeSuper"] {
        assert!(
            scratch.ok(&format!("convert p.rle --strict {options}")).ends_with("\nBA$2.C$3A!\n")
        );
    }
    scratch.write("p.rle", "x = 3, y = 3, rule = LifeHistory\nBA2.F!");
    assert!(scratch.ok("convert p.rle --strict").ends_with("LifeHistory\nBA2.F!\n"));
}

#[test]
fn only_odd_states_are_alive_and_analysed() {
    let scratch = Scratch::new();
    let curve =
        scratch.ok("run 3o! --rule LifeHistory -g 1 --csv - --columns population,alive,births");
    assert!(curve.ends_with("\n5,3,2\n"), "{curve}");
    assert_eq!(scratch.json("analyze glider --rule LifeHistory")["apgcode"], "xq4_153");
    scratch.write("p.rle", "x = 9, y = 1, rule = LifeHistory\nF4.B3A!");
    let analysis = scratch.json("analyze p.rle");
    assert_eq!((&analysis["kind"], &analysis["period"]), (&"oscillator".into(), &2.into()));
}

#[test]
fn b0_on_the_plane_goes_by_the_parity_of_the_generation() {
    let (scratch, limits) = (Scratch::new(), Limits::default());
    let soup = "--soup 0.5 --seed 1 --rule B013568/S01";
    scratch.ok(&format!("run {soup} -g 7 -o odd.rle"));
    let odd = scratch.pattern("odd.rle");
    for engine in ["cells", "tiles", "hashlife"] {
        assert_eq!(
            scratch.cells(&format!("run odd.rle -g 20 --engine {engine}")),
            scratch.cells(&format!("run {soup} -g 27"))
        );
    }
    let next = |pattern: Pattern| cells(&pattern.advanced(1, &limits).unwrap());
    assert_ne!(next(odd.clone()), next(odd.with_generation(0)));

    // AntiLife is Life with dead and alive exchanged.
    assert_eq!(scratch.json("analyze glider --rule AntiLife")["apgcode"], "xq4_153");
    scratch.says(1, "run o! --rule B0/S/3", "--torus");
}

/// Each rule gives birth to the dead cells of one arrangement, and the cell at 1,1 is in the middle.
#[test]
fn hexagonal_letters_are_ortho_meta_and_para() {
    let arrangements = [
        ("2o", "2o!"),
        ("2m", "o$2bo!"),
        ("2p", "o2$2bo!"),
        ("3o", "2o$o!"),
        ("3m", "2o2$bo!"),
        ("3p", "o$2bo$bo!"),
        ("4o", "2o$obo!"),
        ("4m", "2o$o$2bo!"),
        ("4p", "2o2$b2o!"),
    ];
    for (letter, _) in arrangements {
        let rule: Rule = format!("b{letter}/sh").parse().unwrap();
        assert_eq!(rule.to_string(), format!("B{letter}/SH"));
        for (other, cells) in arrangements {
            let pattern = cells.parse::<Pattern>().unwrap().with_rule(rule.clone());
            let next = pattern.advanced(1, &Limits::default()).unwrap();
            assert_eq!(
                next.contains(torlife::Cell::new(1, 1)),
                letter == other,
                "{letter} on {other}"
            );
        }
    }
    Scratch::new().says(0, "convert o! --rule B2o/S2m34H -o a.rle --strict", "written as MAP");
}

#[test]
fn a_triangular_ship_recurs_only_after_an_even_move() {
    // A cell is born to the right of a live one, which dies.
    let period = |suffix: &str| {
        Scratch::new().json(&format!("analyze o! --rule R1,C0,S,B1,N@10{suffix}"))["period"].clone()
    };
    assert_eq!([period(""), period("L")], [1, 2]);
}
