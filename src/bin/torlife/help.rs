//! The short help that `-h` prints. It has the options that most people need, and `--help` has all.

use clap::{Arg, Command};

/// For each subcommand with many options, those of its short help.
const COMMON_OPTIONS: [(&str, &str); 10] = [
    (
        "run",
        "generations until-stable output csv plot frames gif html every torus rule soup seed scale",
    ),
    ("convert", "output out-dir to each name author torus rule from flatten scale"),
    ("info", "each json csv duplicates from"),
    ("compose", "pieces output to name torus rule"),
    ("diff", "ignore json output"),
    ("find", "generations json csv remove replace output"),
    ("analyze", "generations objects now details json csv torus rule soup seed"),
    ("ensemble", "torus density seeds out rule generations census shard force"),
    ("search", "root soups out symmetry inputs rule shard force"),
    ("watch", "fps every generations torus rule soup seed"),
];

/// `subcommand` with only its common options, each described in one sentence. `None` if it has few
/// enough to show them all.
pub fn shortened(subcommand: &Command) -> Option<Command> {
    let (_, common) = COMMON_OPTIONS.iter().find(|(name, _)| *name == subcommand.get_name())?;
    let shorten = |option: Arg| {
        let is_common =
            option.get_long().is_none_or(|long| common.split(' ').any(|own| own == long));
        let help = option.get_help().map(ToString::to_string).unwrap_or_default();
        let sentence = help.split(". ").next().unwrap_or_default().to_owned();
        option.hide(!is_common).help_heading(None).help(sentence)
    };
    Some(subcommand.clone().mut_args(shorten).after_help("--help lists every option."))
}
