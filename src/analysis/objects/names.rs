//! The usual names of Life's common objects.

use crate::format::named_objects;
use crate::model::rule::Rule;

/// The usual name of the object with the apgcode `code` under `rule`, if it has one.
///
/// Under rules other than Life, only still lifes, the blinker and the glider are named. A still
/// life is nothing but its shape, whereas any other object may share just one phase with the one in
/// Life that has its code.
pub(super) fn of(code: &str, rule: &Rule) -> Option<&'static str> {
    let is_familiar =
        rule.is_life() || code.starts_with("xs") || ["xp2_7", "xq4_153"].contains(&code);
    named_objects().find(|&(known, _)| known == code && is_familiar).map(|(_, name)| name)
}

#[test]
fn every_name_is_an_input_whose_census_is_that_object() {
    for (code, name) in named_objects() {
        let analysis = crate::Pattern::builtin(name).unwrap().analyze().unwrap();
        let census = analysis.census().unwrap();
        let is_named = |species: &crate::analysis::Species| species.name == Some(name);
        assert!(analysis.apgcode() == Some(code) || census.iter().any(is_named), "{name}");
    }
}
