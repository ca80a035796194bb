//! Adds advice to errors and warnings. The library says what went wrong but knows nothing of the
//! command line, so this module names the option that would help.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use torlife::{Error, Limit, Remedy, Warning, WarningKind};

/// Returns the message of `error`, followed by any options that would avoid it.
pub fn explain_error(error: &Error) -> String {
    let raise =
        error.limit().and_then(option_that_raises).map(|option| format!("raise it with {option}"));
    let ways: Vec<String> =
        raise.into_iter().chain(error.remedy().and_then(remedy_advice)).collect();
    if ways.is_empty() { error.to_string() } else { format!("{error}; {}", ways.join(", or ")) }
}

/// Returns the message of `warning`, followed by any option that would avoid it.
pub fn explain_warning(warning: &Warning) -> String {
    let advice = match warning.kind() {
        WarningKind::Orientation => "--rotate 90 --flip x picks the other reading",
        WarningKind::ZoomedOut => "--scale 1 draws every cell",
        WarningKind::EscapedShips => "this is --view action, and --view fit shows every cell",
        WarningKind::OutOfView => "--view sets the region that is drawn",
        WarningKind::FrameRate => "--every skips generations",
        WarningKind::NotStable => "-g sets the cap",
        _ => "",
    };
    match warning.remedy().and_then(remedy_advice).unwrap_or(advice.into()) {
        advice if advice.is_empty() => warning.to_string(),
        advice => format!("{warning}; {advice}"),
    }
}

/// Options and formats that a user may expect from other programs, each group with a tip that names torlife's
/// equivalent.
const SYNONYMS: [(&[&str], &str); 5] = [
    (
        &["csv", "tsv", "json"],
        "write matrix or coordinates for the cells; a population curve is 'torlife run --csv FILE'",
    ),
    (
        &["--walls", "--no-wrap", "--bounded"],
        "a grid with walls is --rule :PW,H, as in --rule :P100,100",
    ),
    (&["--density", "--random", "--fill"], "a random start is --soup DENSITY, as in --soup 0.3"),
    (&["--steps", "--iterations", "--ticks", "--gens", "-n"], "the number of generations is -g N"),
    (&["--wrap", "--grid", "--width", "--height"], "a grid that wraps is --torus WxH"),
];

/// If `error` is about an unknown option or format that is listed in [`SYNONYMS`], replaces clap's
/// suggestion of a similar spelling with the tip from that list.
pub fn with_tip(mut error: clap::Error) -> clap::Error {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let unknown = match (error.kind(), context(ContextKind::InvalidArg)) {
        (ErrorKind::UnknownArgument, option) => option,
        (ErrorKind::InvalidValue, option) if option.ends_with("<FORMAT>") => {
            context(ContextKind::InvalidValue)
        }
        _ => return error,
    };
    if let Some((_, tip)) = SYNONYMS.iter().find(|(names, _)| names.contains(&&*unknown)) {
        error.remove(ContextKind::SuggestedValue);
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Usage);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// Gives `error` the usage line that `--help` shows for the subcommand among `words`. The line that
/// clap builds from the options given repeats those that are in two groups, and mixes in others.
pub fn with_plain_usage(
    mut error: clap::Error,
    parser: &mut clap::Command,
    words: &[String],
) -> clap::Error {
    let name = words.iter().skip(1).find(|word| !word.starts_with('-'));
    if let Some(subcommand) = name.and_then(|name| parser.find_subcommand_mut(name))
        && error.get(ContextKind::Usage).is_some()
    {
        error.insert(ContextKind::Usage, ContextValue::StyledStr(subcommand.render_usage()));
    }
    error
}

fn option_that_raises(limit: Limit) -> Option<&'static str> {
    match limit {
        Limit::Cells => Some("--max-cells"),
        Limit::Memory => Some("--max-memory"),
        Limit::Work => Some("--max-work"),
        _ => None,
    }
}

/// Words `remedy` in terms of the command's options, or returns `None` if no option applies.
fn remedy_advice(remedy: &Remedy) -> Option<String> {
    let advice = match remedy {
        Remedy::AllowWarnings => "--strict allows no warning",
        Remedy::Animate => "'torlife run --gif FILE' draws an animation",
        Remedy::ChooseFormat => "--to chooses a format whatever the name",
        Remedy::DrawLess => "draw less with a lower --scale or a narrower --view",
        Remedy::DrawSingleCells => "draw it with --scale 1",
        Remedy::Flatten => {
            "RLE holds them, and --flatten in 'run' or 'convert' keeps only the live cells"
        }
        Remedy::ListBuiltins => "'torlife patterns' lists those",
        Remedy::LowerCap => "lower -g to count it as capped",
        Remedy::NameOne => "name one as FILE#1",
        Remedy::NameRuleDir => "--rule-dir names a folder that has it",
        Remedy::RaiseCap => "raise -g",
        Remedy::ReadAs(format) => return Some(format!("--from {format} reads it as that")),
        Remedy::ReadEach => {
            "name one as FILE#2, or take them all with --each in info, convert, analyze or find"
        }
        Remedy::Replace => "use another folder, or --force to replace what is there",
        Remedy::RerunShards { indices, count, tasks, .. } => {
            return Some(rerun_advice(indices, *count, tasks));
        }
        Remedy::SampleLess => "take less with a larger --every or a --view X,Y,W,H",
        Remedy::StateCellSize(pixels) => return Some(format!("try --cell-size {pixels}")),
        Remedy::StateRule => "--rule sets the rule",
        Remedy::TurnOffChance => "--alpha 1 --noise 0 turns that off, in run, convert or analyze",
        Remedy::UseAutoEngine => "use --engine auto",
        Remedy::UseFiniteGrid => "use --torus",
        Remedy::UsePlane => "try --plane",
        Remedy::ViewAction => "--view action leaves out the escaping ships",
        Remedy::WrapOrClip => "use --oversize wrap or --oversize clip",
        _ => return None,
    };
    Some(advice.into())
}

/// Says how to rerun the missing shards `indices` of a job that was split into `count`. `tasks` are
/// the Slurm array tasks that run them, and may be empty if those have the shards' own numbers.
fn rerun_advice(indices: &[u64], count: u64, tasks: &[u64]) -> String {
    let shards: Vec<String> = indices.iter().map(|index| format!("{index}/{count}")).collect();
    let advice = format!("missing shards to rerun with --shard: {}", shards.join(" "));
    match Vec::from_iter(tasks.iter().map(u64::to_string)).join(",") {
        tasks if tasks.is_empty() => advice,
        tasks => format!("{advice}; under Slurm, that is sbatch --array={tasks}"),
    }
}
