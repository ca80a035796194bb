//! `torlife run`: the world, the curve and the summary.

use serde_json::json;

use crate::support::*;

#[test]
fn methuselahs_reach_their_published_populations_on_every_engine() {
    let scratch = Scratch::new();
    for engine in ["auto", "cells", "tiles", "hashlife"] {
        let population = |name, generations| {
            scratch.json(&format!("run {name} -g {generations} --engine {engine}"))["population"]
                .clone()
        };
        assert_eq!(population("r-pentomino", 1103), 116);
        assert_eq!(population("diehard", 130), 0);
        assert_ne!(population("diehard", 129), 0);
        assert!(engine == "cells" || population("acorn", 5206) == 633);
    }
}

#[test]
fn a_glider_laps_a_10_by_15_torus_in_120_generations() {
    let scratch = Scratch::new();
    let after = |generations| scratch.cells(&format!("run glider --torus 10x15 -g {generations}"));
    assert_eq!(after(0), GLIDER.map(|(x, y)| (x - 1, y - 1)));
    assert_eq!(after(120), after(0));
    assert!(after(40) != after(0) && after(60) != after(0));
    assert_eq!(after(1_200_000_000_000_004u64), after(4), "whole laps are skipped");
}

#[test]
fn leaps_land_where_the_definition_says() {
    let scratch = Scratch::new();
    let far = 1i64 << 58;
    assert_eq!(scratch.cells("run glider -g 2^60"), GLIDER.map(|(x, y)| (x + far, y + far)));
    // A gun adds five cells in each period.
    assert_eq!(scratch.json("run gosper-gun -g 3e15")["population"], 500_000_000_000_036u64);
    assert_eq!(
        scratch.cells("run glider --torus 2^40 -g 2^42"),
        scratch.cells("run glider --torus 2^40 -g 0")
    );
}

#[test]
fn every_engine_writes_the_same_bytes() {
    let scratch = Scratch::new();
    let run = |engine: &str| {
        let columns = "--columns generation,population,births,deaths,density,x,y,width,height";
        scratch.ok(&format!(
            "run acorn --torus 128 -g 700 --every 7 {columns} --csv a.csv -o a.mc --engine {engine}"
        ));
        scratch.ok(&format!("run gosper-gun -g 777 --csv b.csv -o b.rle --engine {engine}"));
        scratch.ok(&format!(
            "run acorn -g 4000 --every 2000 --gif c.gif --engine {}",
            engine.replace("cells", "tiles")
        ));
        ["a.csv", "a.mc", "b.csv", "b.rle", "c.gif"].map(|name| scratch.bytes(name))
    };
    let expected = run("cells");
    assert!(["tiles", "hashlife", "auto"].iter().all(|engine| run(engine) == expected));
}

#[test]
fn columns_and_samples() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok("run blinker --torus 10 -g 5 --every 2 --csv - --columns generation,births,deaths,density,x,y,width,height"),
        "generation,births,deaths,density,x,y,width,height\n0,0,0,0.03,-1,0,3,1\n2,2,2,0.03,-1,0,3,1\n4,2,2,0.03,-1,0,3,1\n5,2,2,0.03,0,-1,1,3\n"
    );
    assert_eq!(
        scratch.ok("run o! -g 1 --csv - --columns deaths,x,width"),
        "deaths,x,width\n0,0,1\n1,,0\n"
    );
    scratch.write("late.rle", "#CXRLE Pos=0,0 Gen=1000\nx = 2, y = 2\n2o$2o!");
    assert_eq!(
        scratch.ok("run late.rle -g 50 --log-samples 2 --csv - --columns generation"),
        "generation\n1000\n1001\n1003\n1010\n1032\n1050\n"
    );
}

#[test]
fn the_summary_keeps_clear_of_an_output_on_standard_output() {
    let scratch = Scratch::new();
    let (output, summary) = scratch.exits(0, "run glider -g 4 -o - --json");
    assert!(output.starts_with("#CXRLE Pos=1,1 Gen=4\n#N Glider\n"));
    let bounds = json!({"x": 1, "y": 1, "width": 3, "height": 3});
    let expected = json!({"generation": 4, "population": 5, "bounds": bounds, "rule": "B3/S23", "seed": null, "stop": "generations", "alive": 5});
    assert_eq!(serde_json::from_str::<serde_json::Value>(&summary).unwrap(), expected);
    assert_eq!(scratch.exits(0, "run glider -q -o glider.lif"), (String::new(), String::new()));
}

#[test]
fn a_drawn_seed_is_reported_and_saved() {
    let scratch = Scratch::new();
    let seed = scratch.json("run --soup 30% -g 0 -o soup.rle")["seed"].as_u64().unwrap();
    assert!(seed < 1 << 53 && scratch.read("soup.rle").contains(&format!("--seed {seed}")));
    assert_eq!(
        scratch.cells(&format!("run --soup 0.3 --seed {seed} -g 0")),
        cells(&scratch.pattern("soup.rle"))
    );
}

#[test]
fn a_snapshot_continues_its_run_exactly() {
    let scratch = Scratch::new();
    for (format, rule) in
        [("rle", "B36/S23:T37,20"), ("mc", "B2-a/S12:K20*,9"), ("rle", "B03/S23:T9")]
    {
        scratch.ok(&format!("run --soup .3 --seed 2 --rule {rule} -g 25 --every 11 --snapshots s --to {format} -o whole"));
        scratch.ok(&format!("run s/gen-000011.{format} -g 14 --to {format} -o resumed"));
        assert_eq!(scratch.read("resumed"), scratch.read("whole"));
    }
    assert_eq!(scratch.list("s").iter().filter(|name| name.ends_with(".rle")).count(), 4);
}

#[test]
fn patterns_are_turned_then_mirrored_then_placed() {
    let scratch = Scratch::new();
    let shape = |options| scratch.cells(&format!("run 3o$o! -g 0 {options}"));
    assert_eq!(shape("--rotate 90"), drawn("OO .O .O"));
    assert_eq!(shape("--rotate 180"), drawn("..O OOO"));
    assert_eq!(shape("--rotate 90 --flip x"), drawn("OO O. O."));
    assert_eq!(shape("--flip y --at -5,3"), [(-5, 3), (-5, 4), (-4, 4), (-3, 4)]);
    assert_eq!(shape("--torus 4 --at 1,1"), [(1, -2), (-2, 1), (-1, 1), (1, 1)]);
}

#[test]
fn a_grid_comes_from_the_options_or_else_the_file() {
    let scratch = Scratch::new();
    scratch.write("t.rle", "x = 3, y = 1, rule = B3/S23:T8,6\n3o!");
    let rule = |options| scratch.json(&format!("run t.rle {options}"))["rule"].clone();
    assert_eq!(
        [rule("--rule HighLife"), rule("--plane"), rule("--rule :T5")],
        ["B36/S23:T8,6", "B3/S23", "B3/S23:T5,5"]
    );
    assert_eq!(scratch.cells("run t.rle --plane -g 0"), drawn("OOO"));
    scratch.says(2, "run t.rle --rule B3/S23:T5 --torus 6", "contradicts --torus");
    scratch.says(
        1,
        "run 12o! --torus 8",
        "12x1 pattern is larger than its 8x8 grid; use --oversize",
    );
    assert_eq!(scratch.cells("run o8bo! --torus 8 --oversize wrap -g 0"), [(-4, 0), (3, 0)]);
    assert_eq!(scratch.cells("run 12o! --torus 8 --oversize clip -g 0").len(), 8);
}

#[test]
fn b0_fills_a_finite_grid() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok("run b! --rule B0/S --torus 70x3 -g 2 --csv - --columns population"),
        "population\n0\n210\n0\n"
    );
    scratch.says(2, "run glider --rule B0/S --torus 8 --engine hashlife", "B0");
}

#[test]
fn until_stable_needs_the_lifespan_and_a_period_within_the_cap() {
    let scratch = Scratch::new();
    let end = |options| {
        let summary = scratch.json(&format!("run r-pentomino --until-stable {options}"));
        (summary["generation"].as_u64().unwrap(), summary["stop"].as_str().unwrap().to_owned())
    };
    assert_eq!([end(""), end("-g 1107")], [(1103, "stable".into()), (1103, "stable".into())]);
    assert_eq!(end("-g 1106"), (1106, "generations".into()));
    scratch.says(0, "run gosper-gun --until-stable -g 1000", "not stable");
}

#[test]
fn limits_end_a_run_with_its_outputs_whole() {
    let scratch = Scratch::new();
    let (summary, message) = scratch
        .exits(3, "run glider --at 9223372036854775000,0 -g 1e6 --csv c.csv -o end.rle --json");
    assert!(summary.contains(r#""stop":"limit""#) && message.contains("64-bit"));
    let end = scratch.pattern("end.rle");
    assert_eq!(
        end.bounds().unwrap().x() as i128 + end.bounds().unwrap().width() as i128 - 1,
        i64::MAX.into()
    );
    assert_eq!(scratch.rows("c.csv").len() as u64, end.generation() + 1);

    scratch.says(3, "run 2o$2o! --rule B2/S -g 1e5 --max-memory 100K -o grown.rle", "--max-memory");
    assert!(scratch.pattern("grown.rle").generation() > 0);
    scratch.says(3, "run --soup .5 --torus 1e6", "--max-cells");
    scratch.says(3, "run acorn --torus 100 -g 5000 --engine hashlife", "--engine auto");
    scratch.says(3, "run end.rle -g 18446744073709551615", "64 bits");
}

#[test]
fn a_glider_flies_far_in_little_memory() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("run glider -g 1e6 --engine tiles --max-memory 64K")["population"], 5);
}

#[test]
fn mistakes_are_explained() {
    let scratch = Scratch::new();
    scratch.says(1, "run akorn", "did you mean 'acorn'");
    scratch.says(2, "run", "INPUT");
    scratch.says(2, "run glider -o - --csv -", "only one output");
    scratch.says(2, "run glider -o a.rle --csv ./a.rle", "both");
    scratch.says(2, "run glider -o a.jpg", "--to");
    scratch.says(2, "run glider --torus 0", "at least 1");
    scratch.says(2, "watch glider", "terminal");
    assert!(scratch.list("").is_empty());
}

#[test]
fn listings() {
    let scratch = Scratch::new();
    let names: Vec<String> = scratch
        .ok("patterns")
        .lines()
        .map(|line| format!("{}.rle", line.split(' ').next().unwrap()))
        .collect();
    let files = std::fs::read_dir(project("patterns"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.ends_with(".rle"));
    assert_eq!(files.collect::<std::collections::BTreeSet<_>>(), names.into_iter().collect());
    assert!(scratch.ok("completions bash").contains("--until-stable"));
}
