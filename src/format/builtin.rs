//! The built-in patterns, which are compiled into the library: the well-known RLE files of `patterns/`,
//! and the objects that a census has names for.

use crate::model::pattern::Pattern;
use crate::model::rule::Rule;

/// Makes an array of each name with the contents of `patterns/NAME.rle`.
macro_rules! files {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

/// The name and the RLE text of each built-in pattern.
const BUILTINS: &[(&str, &str)] = &files! {
    "block" "beehive" "loaf" "boat" "eater"
    "blinker" "toad" "beacon" "pulsar" "figure-eight"
    "galaxy" "pentadecathlon" "queen-bee-shuttle"
    "glider" "lwss" "mwss" "hwss" "loafer" "copperhead" "weekender" "sir-robin"
    "gosper-gun" "simkin-gun" "puffer-train" "infinite-growth" "time-bomb"
    "r-pentomino" "pi-heptomino" "thunderbird" "diehard" "acorn" "rabbits" "lidka"
    "brain-ship" "sawfish" "bosco" "jitterbug" "wire-clock"
};

/// The switch engines, whose apgcodes do not encode their cells, each with the name of a built-in
/// pattern that evolves into it.
const SWITCH_ENGINES: [(&str, &str); 2] = [
    ("block-laying-switch-engine", "infinite-growth"),
    ("glider-producing-switch-engine", "time-bomb"),
];

/// The apgcode and the name of each of Life's common objects. The names are LifeWiki's: its hundred
/// commonest still lifes in order, then the common oscillators, spaceships and puffers. The other
/// built-in objects are among them.
pub(crate) fn named_objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.txt").lines().filter_map(|line| line.split_once(' '))
}

impl Pattern {
    /// The built-in pattern with this name, or `None` if there is none. Those are the
    /// [classics](Self::builtin_names), such as `gosper-gun`, and every object that a census can
    /// name, such as `long boat`. Case is ignored, and `_` or a space may stand for `-`.
    pub fn builtin(name: &str) -> Option<Self> {
        let plain = |name: &str| name.to_ascii_lowercase().replace(['_', ' '], "-");
        let name = plain(name);
        let file = SWITCH_ENGINES.iter().find(|pair| pair.0 == name).map_or(&*name, |pair| pair.1);
        if let Some((_, rle)) = BUILTINS.iter().find(|(known, _)| *known == file) {
            return rle.parse().ok();
        }
        let (code, name) = named_objects().find(|(_, known)| plain(known) == name)?;
        Some(code.parse::<Self>().ok()?.with_name(name).with_rule(Rule::default()))
    }

    /// The names of the classic patterns that [`Pattern::builtin`] knows.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTINS.iter().map(|&(name, _)| name)
    }
}
