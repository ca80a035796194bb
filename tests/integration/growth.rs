//! What `analyze` says of guns and puffers, and of each object.

use serde_json::{Value, json};

use crate::support::*;

fn counts(census: &Value) -> Vec<(&str, u64)> {
    let entries = census.as_array().unwrap().iter();
    entries
        .map(|entry| (entry["apgcode"].as_str().unwrap(), entry["count"].as_u64().unwrap()))
        .collect()
}

#[test]
fn a_gun_emits_gliders_and_what_stands_beside_it_is_ash() {
    let scratch = Scratch::new();
    scratch.write("pieces", "gosper-gun\nblock at=0,40\npentadecathlon at=-40,0");
    scratch.ok("compose --pieces pieces -o a.rle");
    let gun = scratch.json("analyze a.rle");
    assert_eq!(
        json!([gun["growth"]["kind"], gun["dx"], gun["speed"], gun["period"]]),
        json!(["gun", 0, null, 30])
    );
    assert_eq!(
        (counts(&gun["growth"]["emits"]), &gun["growth"]["cells_per_period"]),
        (vec![("xq4_153", 1)], &json!(5.0))
    );
    let census = counts(&gun["census"]);
    assert_eq!(census[..2], [("xp15_4r4z4r4", 1), ("xs4_33", 1)]);
    assert!(census.len() == 3 && census[2].0.starts_with("yl30_1_5_"));
}

/// The codes are Catagolue's, and the output LifeWiki's: eight blocks in 288 generations.
#[test]
fn a_switch_engine_has_catagolues_code() {
    let engine = Scratch::new().json("analyze infinite-growth");
    assert_eq!(
        json!([engine["growth"]["kind"], engine["speed"], engine["period"]]),
        json!(["puffer", "c/12 diagonal", 288])
    );
    assert_eq!(counts(&engine["growth"]["emits"]), [("xs4_33", 8)]);
    assert!(
        counts(&engine["census"]).contains(&("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1))
    );
}

#[test]
fn each_object_is_listed_where_it_is_at_the_lifespan() {
    let scratch = Scratch::new();
    for start in ["r-pentomino", "--soup 0.4 --seed 3 --torus 30"] {
        scratch.ok(&format!("run {start} -g 10 -o a.rle"));
        let analysis = scratch.json("analyze a.rle --objects");
        assert_eq!(analysis["settles_at"], analysis["lifespan"].as_u64().unwrap() + 10);
        scratch.ok("run a.rle --until-stable -o ash.rle");
        let objects = analysis["objects"].as_array().unwrap();
        assert_eq!(
            objects.len() as u64,
            counts(&analysis["census"]).iter().map(|entry| entry.1).sum::<u64>()
        );
        for object in objects {
            let found =
                scratch.ok(&format!("find {} ash.rle", object["apgcode"].as_str().unwrap()));
            assert!(found.contains(&format!("at={},{}\n", object["x"], object["y"])), "{object}");
            assert_eq!(object["dx"] != 0, object["name"] == "glider");
        }
    }
}
