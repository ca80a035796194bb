//! `torlife analyze`. Expected values are LifeWiki's and Catagolue's, or come from brute force.

use std::collections::HashMap;

use proptest::prelude::*;
use serde_json::{Value, json};
use torlife::{Engine, Limits, Pattern, Simulation, Soup, Topology};

use crate::support::*;

fn census(analysis: &Value) -> String {
    let entry = |species: &Value| {
        format!(
            "{} {}",
            species["count"],
            species["name"].as_str().or(species["apgcode"].as_str()).unwrap()
        )
    };
    analysis["census"].as_array().unwrap().iter().map(entry).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_builtin_behaves_as_its_name_says() {
    let scratch = Scratch::new();
    let expected = [
        (
            "still_life",
            "period",
            json!({"block": 1, "beehive": 1, "loaf": 1, "boat": 1, "eater": 1}),
        ),
        (
            "oscillator",
            "period",
            json!({"blinker": 2, "toad": 2, "beacon": 2, "pulsar": 3, "figure-eight": 8}),
        ),
        (
            "oscillator",
            "period",
            json!({"galaxy": 8, "pentadecathlon": 15, "queen-bee-shuttle": 30}),
        ),
        (
            "spaceship",
            "apgcode",
            json!({"glider": "xq4_153", "lwss": "xq4_6frc", "mwss": "xq4_27dee6", "hwss": "xq4_27deee6"}),
        ),
        (
            "spaceship",
            "speed",
            json!({"loafer": "c/7 orthogonal", "copperhead": "c/10 orthogonal"}),
        ),
        ("spaceship", "speed", json!({"weekender": "2c/7 orthogonal", "sir-robin": "(2,1)c/6"})),
        (
            "grows",
            "period",
            json!({"gosper-gun": 30, "simkin-gun": 120, "puffer-train": 140, "infinite-growth": 288, "time-bomb": 384}),
        ),
        (
            "settles",
            "lifespan",
            json!({"r-pentomino": 1103, "pi-heptomino": 173, "thunderbird": 243, "diehard": 130}),
        ),
        ("settles", "lifespan", json!({"acorn": 5206, "rabbits": 17331, "lidka": 29055})),
        ("oscillator", "period", json!({"bosco": 166})),
        ("settles", "period", json!({"wire-clock": 10})),
        (
            "spaceship",
            "speed",
            json!({"brain-ship": "c orthogonal", "jitterbug": "c/10 orthogonal"}),
        ),
    ];
    // The sawfish grows quadratically. Its population is bgolly's.
    assert_eq!(scratch.json("run sawfish -g 500")["population"], 1316);
    for name in Pattern::builtin_names().filter(|&name| name != "sawfish") {
        let (kind, key, values) =
            expected.iter().find(|entry| entry.2.get(name).is_some()).expect(name);
        let analysis = scratch.json(&format!("analyze {name}"));
        assert_eq!((&analysis["kind"], &analysis[key]), (&json!(kind), &values[name]), "{name}");
    }
}

#[test]
fn published_censuses_and_measures() {
    let scratch = Scratch::new();
    let r = scratch.json("analyze r-pentomino");
    assert_eq!(census(&r), "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
    let (acorn, lidka) = (scratch.json("analyze acorn"), scratch.json("analyze lidka"));
    assert!(census(&acorn).contains(" 13 glider") && census(&lidka).contains(" 28 glider"));
    assert_eq!(
        [&acorn["final_population"], &lidka["final_population"]],
        [&json!({"min": 633, "max": 633}), &json!({"min": 1623, "max": 1625})]
    );
    let expected = json!({
        "input": "glider", "population": 5, "kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "speed": "c/4 diagonal",
        "heat": 4.0, "volatility": null, "apgcode": "xq4_153", "lifespan": 0, "final_population": {"min": 5, "max": 5},
        "census": [{"apgcode": "xq4_153", "name": "glider", "count": 1}], "ran_out": null,
        "settles_at": 0, "growth": null, "objects": null, "name": "Glider",
        "reached": null, "last_population": null, "growth_exponent": null, "rule": "B3/S23",
    });
    assert_eq!(scratch.json("analyze glider"), expected);
    assert_eq!(
        [&scratch.json("analyze blinker")["volatility"], &scratch.json("analyze b!")["kind"]],
        [&json!(0.8), &json!("empty")]
    );
}

#[test]
fn objects_are_whole_and_no_more() {
    let scratch = Scratch::new();
    for (input, expected) in [
        ("lwss", "1 lightweight spaceship"),
        ("pulsar", "1 pulsar"),
        ("toad", "1 toad"),
        ("beacon", "1 beacon"),
        ("3o$bo!", "4 blinker"),
        ("2ob2o$2ob2o!", "2 block"),
        ("queen-bee-shuttle", "1 cis-queen bee shuttle"),
        ("2o$obo$o!", "1 glider"),
        ("pulsar --torus 30 --at 9,9", "1 pulsar"),
        ("lwss --torus 12 --at 4,4", "1 lightweight spaceship"),
        ("glider --rule :K12*,12", "1 glider"),
        ("8o! --rule B3/S23:T8,2", "1 unidentified"),
    ] {
        assert_eq!(census(&scratch.json(&format!("analyze {input}"))), expected, "{input}");
    }
}

#[test]
fn a_steady_population_is_not_enough() {
    let scratch = Scratch::new();
    let at = |shape: &str, left: i64, top: i64| {
        drawn(shape).into_iter().map(move |(x, y)| (x + left, y + top))
    };
    scratch.write("course.lif", life106(GLIDER.into_iter().chain(at("OO OO", 5000, 5000))));
    assert_eq!(scratch.json("analyze course.lif -g 1e4")["kind"], "unknown");
    assert!(scratch.json("analyze course.lif")["lifespan"].as_u64().unwrap() > 19_900);
    scratch.write("miss.lif", life106(GLIDER.into_iter().chain(at("OO OO", 5020, 5000))));
    assert_eq!(scratch.json("analyze miss.lif -g 100")["lifespan"], 0);

    // The gun's stream runs into an eater, after 8000 generations of growth.
    let gun = cells(&Pattern::builtin("gosper-gun").unwrap());
    scratch.write("eaten.lif", life106(gun.into_iter().chain(at("OO O.O ..O ..OO", 2028, 2014))));
    assert_eq!(scratch.json("analyze eaten.lif -g 4000")["kind"], "unknown");
    let eaten = scratch.json("analyze eaten.lif");
    assert_eq!((&eaten["kind"], &eaten["period"]), (&json!("settles"), &json!(30)));
    let escaping = at("OOO O .O", -20, -20);
    scratch.write(
        "both.lif",
        life106(cells(&scratch.pattern("eaten.lif")).into_iter().chain(escaping)),
    );
    let both = scratch.json("analyze both.lif");
    assert_eq!((&both["lifespan"], &both["period"]), (&eaten["lifespan"], &json!(60)));
}

/// Two pentadecathlons bounce a glider in 60 generations. Here it has 600 cells further to go each
/// way.
#[test]
fn a_glider_between_distant_reflectors_is_part_of_an_oscillator() {
    let shuttle = "2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o$16b2o599$627bo4bo$625b2ob4ob2o$627bo4bo!";
    let analysis = Scratch::new().json(&format!("analyze {shuttle}"));
    assert_eq!(
        (&analysis["kind"], &analysis["period"]),
        (&json!("oscillator"), &json!(60 + 2 * 600 * 4))
    );
}

#[test]
fn a_lapping_glider_is_an_oscillator_of_the_torus() {
    let scratch = Scratch::new();
    let analysis = scratch.json("analyze glider --torus 20");
    assert_eq!(
        (&analysis["kind"], &analysis["period"], &analysis["apgcode"]),
        (&json!("oscillator"), &json!(80), &Value::Null)
    );
    assert_eq!(scratch.json("analyze glider --torus 20 -g 80")["period"], 80);
    assert_eq!(scratch.json("analyze glider --torus 20 -g 79")["kind"], "unknown");
    let on_tube = scratch.json("analyze glider --rule :T0,20");
    assert_eq!([&on_tube["period"], &on_tube["dx"], &on_tube["dy"]], [80, 20, 0]);
}

#[test]
fn a_code_uses_only_the_symmetries_of_its_rule() {
    let scratch = Scratch::new();
    let code = |options: &str| scratch.json(&format!("analyze o$bo! {options}"))["apgcode"].clone();
    assert_eq!(code("--rule B/S01"), code("--rule B/S01 --flip x"));
    // On the hexagonal lattice the first pair touch, as two in a column do, and the second do not.
    assert_eq!([code("--rule B/S01H"), code("--rule B/S01H --flip x")], ["xs2_3", "xs2_14"]);
}

#[test]
fn many_inputs_make_one_table_in_order() {
    let scratch = Scratch::new();
    scratch.write("=1+1,.rle", "3o!");
    let (table, message) = scratch.exits(1, "analyze sir-robin missing =1+1,.rle --csv -");
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(
        lines[0],
        "input,population,kind,period,dx,dy,speed,heat,volatility,apgcode,lifespan,final_population_min,final_population_max,ran_out,settles_at,growth_kind,cells_per_period,name,census,reached,last_population,growth_exponent,rule"
    );
    assert!(lines[1].contains(r#","(2,1)c/6","#) && message.contains("missing: no such file"));
    assert_eq!(
        lines[2],
        r#""'=1+1,.rle",3,oscillator,2,0,0,,4,0.8,xp2_7,0,3,3,,0,,,,xp2_7,,,,B3/S23"#
    );
}

/// The lifespan and period, by remembering every generation.
pub fn brute_force(width: u64, height: u64, seed: u64) -> (u64, u64) {
    let soup =
        Soup::new("0.375".parse().unwrap(), seed).cells(width, height, &Limits::default()).unwrap();
    let pattern =
        Pattern::new(soup).with_topology(Topology::torus(width, height).unwrap()).unwrap();
    let (mut life, mut seen) =
        (Simulation::builder().engine(Engine::Cells).start(&pattern).unwrap(), HashMap::new());
    loop {
        if let Some(first) = seen.insert(cells(&life.pattern().unwrap()), life.generation()) {
            return (first, life.generation() - first);
        }
        life.advance(1).unwrap();
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn a_code_ignores_phase_place_and_orientation(
        name in prop::sample::select(vec!["eater", "toad", "galaxy", "pentadecathlon", "glider", "mwss", "loafer"]),
        phase in 0..15, turn in prop::sample::select(vec![90, 180, 270]), flip in prop::sample::select(vec!["", "--flip x"]), x: i32, y: i32,
    ) {
        let scratch = Scratch::new();
        scratch.ok(&format!("run {name} --rotate {turn} {flip} --at {x},{y} -g {phase} -o a.rle"));
        prop_assert_eq!(scratch.ok("convert a.rle --to apgcode"), scratch.ok(&format!("convert {name} --to apgcode")));
    }

    #[test]
    fn a_torus_agrees_with_brute_force(width in 1..24u64, height in 1..24u64, seed in 0..1000u64) {
        let analysis = Scratch::new().json(&format!("analyze --soup 0.375 --torus {width}x{height} --seed {seed}"));
        let (lifespan, period) = brute_force(width, height, seed);
        prop_assert_eq!((&analysis["lifespan"], &analysis["period"]), (&json!(lifespan), &json!(period)));
    }

    /// Each object adds between the least and the most cells of its phases.
    #[test]
    fn a_census_adds_up_to_the_population(seed in 0..1000u64, world in prop::sample::select(vec!["", "--torus 40"])) {
        let scratch = Scratch::new();
        let analysis = scratch.json(&format!("analyze --soup 0.5 --seed {seed} {world}"));
        let range = |analysis: &Value| ["min", "max"].map(|key| analysis["final_population"][key].as_u64().unwrap());
        let mut total = [0, 0];
        for species in analysis["census"].as_array().unwrap() {
            let one = range(&scratch.json(&format!("analyze {}", species["apgcode"].as_str().unwrap())));
            total = [0, 1].map(|at| total[at] + one[at] * species["count"].as_u64().unwrap());
        }
        let [least, most] = range(&analysis);
        prop_assert!(total[0] <= least && most <= total[1], "{analysis}");
    }
}
