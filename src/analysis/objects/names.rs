//! The usual names of Life's common objects, and of the built-in patterns.

use crate::format::named_objects;
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;

/// The usual name of the object with the apgcode `code` under `rule`, if it has one.
///
/// Still lifes, the blinker and the glider are named under any rule, and other objects only under their
/// own. A still life is nothing but its shape, whereas any other object may share just one phase with the
/// one that has its code under another rule. No gun is named, since all guns of one period share a code.
pub(super) fn of(code: &str, rule: &Rule) -> Option<&'static str> {
    let (_, name) = named_objects().find(|&(known, _)| known == code)?;
    let is_familiar = code.starts_with("xs")
        || ["xp2_7", "xq4_153"].contains(&code)
        || Pattern::builtin(name).is_some_and(|own| own.rule().is_ok_and(|own| own == *rule));
    is_familiar.then_some(name)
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

#[test]
fn every_built_in_object_is_named() {
    let analyzer = crate::analysis::Analyzer::new().cap(200);
    let mut named = 0;
    for name in Pattern::builtin_names() {
        let analysis = analyzer.analyze(&Pattern::builtin(name).unwrap()).unwrap();
        if analysis.apgcode().is_some() {
            assert!(analysis.census().unwrap()[0].name.is_some(), "{name}");
            named += 1;
        }
    }
    assert_eq!(named, 24);
}
