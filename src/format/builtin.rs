//! The classics of `patterns/`, built into the library.

use crate::model::pattern::Pattern;

macro_rules! files {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

const BUILTINS: &[(&str, &str)] = &files! {
    "block" "beehive" "loaf" "boat" "eater"
    "blinker" "toad" "beacon" "pulsar" "figure-eight"
    "galaxy" "pentadecathlon" "queen-bee-shuttle"
    "glider" "lwss" "mwss" "hwss" "loafer" "copperhead" "weekender" "sir-robin"
    "gosper-gun" "simkin-gun" "puffer-train" "infinite-growth"
    "r-pentomino" "pi-heptomino" "thunderbird" "diehard" "acorn" "rabbits" "lidka"
    "brain-ship" "sawfish" "bosco" "jitterbug"
};

impl Pattern {
    /// A classic pattern by its name, such as `acorn` or `gosper-gun`.
    pub fn builtin(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace(['_', ' '], "-");
        BUILTINS.iter().find(|&&(known, _)| known == name)?.1.parse().ok()
    }

    /// The names that [`Pattern::builtin`] knows.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTINS.iter().map(|&(name, _)| name)
    }
}
