//! The common names of rules, and the messages for families that torlife cannot run.

use std::sync::LazyLock;

use crate::HashMap;

/// Each name with its rule.
const NAMES: &[(&str, &str)] = &[
    // The rules that LifeWiki's "List of Life-like rules" names. That list also has a Bugs and a
    // Majority, but here those are Golly's rules of Larger than Life.
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("AntiLife", "B0123478/S01234678"),
    ("InverseLife", "B0123478/S34678"),
    ("Wickstretcher and the Parasites", "B01356/S012345"),
    ("Oils", "B014/S2"),
    ("Invertamaze", "B028/S0124"),
    ("Neon Blobs", "B08/S4"),
    ("H-trees", "B1/S012345678"),
    ("Fuzz", "B1/S014567"),
    ("Gnarl", "B1/S1"),
    ("Snakeskin", "B1/S134567"),
    ("Solid islands grow amongst static", "B12678/S15678"),
    ("Replicator", "B1357/S1357"),
    ("Fredkin", "B1357/S02468"),
    ("Replicator 2", "B1357/S02468"),
    ("Feux", "B1358/S0247"),
    ("Seeds", "B2/S"),
    ("Live Free or Die", "B2/S0"),
    ("Serviettes", "B234/S"),
    ("Persian Rug", "B234/S"),
    ("Iceballs", "B25678/S5678"),
    ("Life without Death", "B3/S012345678"),
    ("Flakes", "B3/S012345678"),
    ("Inkspot", "B3/S012345678"),
    ("DotLife", "B3/S023"),
    ("Star Trek", "B3/S0248"),
    ("Flock", "B3/S12"),
    ("Mazectric", "B3/S1234"),
    ("Maze", "B3/S12345"),
    ("Magnezones", "B3/S123678"),
    ("SnowLife", "B3/S1237"),
    ("Corrosion of Conformity", "B3/S124"),
    ("EightFlock", "B3/S128"),
    ("LowLife", "B3/S13"),
    ("EightLife", "B3/S238"),
    ("Pulsar Life", "B3/S238"),
    ("Shoots and Roots", "B3/S245678"),
    ("Lifeguard 2", "B3/S4567"),
    ("Coral", "B3/S45678"),
    ("34 Life", "B34/S34"),
    ("Dance", "B34/S35"),
    ("Bacteria", "B34/S456"),
    ("Never happy", "B345/S0456"),
    ("Blinkers", "B345/S2"),
    ("Assimilation", "B345/S4567"),
    ("Long Life", "B345/S5"),
    ("Spiral and polygonal growth", "B34568/S15678"),
    ("Gems", "B3457/S4568"),
    ("Gems Minor", "B34578/S456"),
    ("Grounded Life", "B35/S23"),
    ("Land Rush", "B35/S234578"),
    ("Cheerios", "B35678/S34567"),
    ("Holstein", "B35678/S4678"),
    ("Diamoeba", "B35678/S5678"),
    ("Amoeba", "B357/S1358"),
    ("Pseudo Life", "B357/S238"),
    ("Geology", "B3578/S24678"),
    ("HighFlock", "B36/S12"),
    ("2x2", "B36/S125"),
    ("IronFlock", "B36/S128"),
    ("HighLife", "B36/S23"),
    ("Land Rush 2", "B36/S234578"),
    ("Virus", "B36/S235"),
    ("Blinker Life", "B36/S235"),
    ("IronLife", "B36/S238"),
    ("Sqrt replicator rule", "B36/S245"),
    ("Logarithmic replicator rule", "B36/S245"),
    ("Slow Blob", "B367/S125678"),
    ("DrighLife", "B367/S23"),
    ("2x2 2", "B3678/S1258"),
    ("Castles", "B3678/S135678"),
    ("Stains", "B3678/S235678"),
    ("Day & Night", "B3678/S34678"),
    ("DayNight", "B3678/S34678"),
    ("LowFlockDeath", "B368/S128"),
    ("Life SkyHigh", "B368/S236"),
    ("LowDeath", "B368/S238"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("DryLife without Death", "B37/S012345678"),
    ("DryFlock", "B37/S12"),
    ("Mazectric with Mice", "B37/S1234"),
    ("Maze with Mice", "B37/S12345"),
    ("DryLife", "B37/S23"),
    ("Plow World", "B378/S012345678"),
    ("Coagulations", "B378/S235678"),
    ("Pedestrian Life without Death", "B38/S012345678"),
    ("Pedestrian Flock", "B38/S12"),
    ("HoneyFlock", "B38/S128"),
    ("Pedestrian Life", "B38/S23"),
    ("HoneyLife", "B38/S238"),
    ("Electrified Maze", "B45/S12345"),
    ("Oscillators Rule", "B45/S1235"),
    ("Walled Cities", "B45678/S2345"),
    ("Anneal", "B4678/S35678"),
    ("Vote 4/5", "B4678/S35678"),
    ("Lifeguard 1", "B48/S234"),
    ("Rings 'n' Slugs", "B56/S14568"),
    ("Vote", "B5678/S45678"),
    // Isotropic rules.
    ("tlife", "B3/S2-i34q"),
    ("tDryLife", "B37/S2-i34q"),
    ("tHighLife", "B36/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
    ("LeapLife", "B2n3/S23-q"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("Salad", "B2i34c/S2-i3"),
    ("Goat Flock", "B2in3/S123a"),
    ("Omosso", "B2k3acijr4ijqy6i7c/S2aek3ijnqr4it5n"),
    ("Wild Seas", "B2c3-cekq4ikt5i8/S2-in3-acky4aijry5eiky6i"),
    ("Travelling Ts", "B3/S23-a5"),
    ("Conway++", "B3/S234c"),
    ("Conway--", "B3/S2-ei3"),
    // Generations.
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Banners", "2367/3457/5"),
    ("Bloomerang", "234/34678/24"),
    ("Caterpillars", "124567/378/4"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Sticks", "3456/2/6"),
    ("Transers", "345/26/5"),
    // Larger than Life.
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Modern Art", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
];

/// The rule that has this common name, in its usual notation.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    static NOTATIONS: LazyLock<HashMap<String, &str>> =
        LazyLock::new(|| NAMES.iter().map(|&(name, rule)| (comparable(name), rule)).collect());
    NOTATIONS.get(&comparable(name)).copied()
}

/// The form in which names are compared: in lower case, with no spaces or underscores.
///
/// A hyphen or an apostrophe is dropped only between two letters or digits, as in `high-life`.
/// Anywhere else it is a sign that tells rules apart, as in `Conway--`.
pub(super) fn comparable(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace(char::is_whitespace, "").replace('_', "");
    let symbols = Vec::from_iter(name.replace('&', "and").replace('×', "x").chars());
    let is_word = |at: usize| symbols.get(at).is_some_and(char::is_ascii_alphanumeric);
    let joins_words = |at: usize| {
        matches!(symbols[at], '-' | '\'' | '’') && at > 0 && is_word(at - 1) && is_word(at + 1)
    };
    (0..symbols.len()).filter(|&at| !joins_words(at)).map(|at| symbols[at]).collect()
}

/// Whether `name` is that of a rule which Golly has only as code, so that there is no file for it.
pub(crate) fn is_only_code(name: &str) -> bool {
    ["jvn29", "jvn-29", "nobili32", "nobili-32", "hutton32", "hutton-32"]
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
}

/// Why a text that is in no known notation cannot be run.
pub(super) fn refusal(text: &str) -> &'static str {
    let lower = text.to_ascii_lowercase();
    let after_prefix = lower.trim_start_matches(['b', 's', 'm', ',', 'd']);
    let has_counts =
        after_prefix.starts_with(|symbol: char| symbol.is_ascii_digit() || symbol == '/');
    match lower.chars().next() {
        _ if is_only_code(text) => "this rule of von Neumann's kind exists only as code in Golly",
        Some('m') if has_counts && lower.contains([',', ';']) => "Margolus rules are not supported",
        _ if has_counts && lower.trim_end_matches(['e', 'v', 'i', 'o']).ends_with('l') => {
            "triangular rules are not supported"
        }
        Some('a'..='z') if !has_counts => "no rule has that name",
        _ => "expected a rule such as B3/S23, B2-a/S12, 345/2/4, HighLife or Bosco",
    }
}
