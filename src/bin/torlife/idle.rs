//! Warnings for "idle" options: those that were given, but that nothing will use.
//!
//! The table in [`Need::options`] says what each option needs in order to have an effect, and a
//! subcommand reports which needs are met. One that depends only on other options is checked at once.
//! One that depends on the inputs is checked when they have been read, and is met if any of them
//! met it. The warnings are not about the result, so `--strict` lets them pass.
//!
//! An option that only repeats what is so anyway, such as `--plane` for a pattern on the plane or a
//! limit that is not reached, is not idle. Options are named by their long names, without dashes.

use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

use crate::Context;

/// Something without which an option has no effect.
#[derive(Clone, Copy)]
pub enum Need {
    /// The start is `--soup`.
    Soup,
    /// The start is `--hashsoup`.
    Hashsoup,
    /// A soup is drawn, or the run is left to chance.
    RandomChoice,
    /// An INPUT is read, and not just a soup made.
    Input,
    /// `find` looks in an INPUT, and not in a soup.
    InputToSearch,
    /// An input is not a built-in pattern.
    InputFile,
    /// An input is a picture.
    InputPicture,
    /// An input gives a value for each of its cells.
    InputGrid,
    /// `--rule` names a rule.
    OtherRule,
    /// A rule is a table, or could not be found.
    RuleTable,
    /// The search is not taken from its folder.
    NewSearch,
    /// A grid has edges.
    Edges,
    /// The engine that was chosen can run under the chance.
    UsableEngine,
    /// A pattern's lifespan, period or action is looked for.
    Analysis,
    /// A pattern is written.
    Output,
    /// Patterns are written to a folder.
    OutputFolder,
    /// Duplicates are looked for.
    Duplicates,
    /// A picture of the cells is drawn.
    Picture,
    /// A picture or an array shows some of the cells.
    View,
    /// The view is not given as a rectangle.
    FittedView,
    /// A picture shows something other than the whole of a finite grid.
    PartOfGrid,
    /// Cells may be wide enough for lines between them.
    LargeCells,
    /// A rule is hexagonal.
    HexagonalRule,
    /// `--colors` leaves some colour to the theme.
    ThemeColours,
    /// The terminal may show colours.
    Colour,
    /// A picture is drawn that can show earlier generations.
    TrailPicture,
    /// A GIF or a page is written.
    Animation,
    /// The populations are written or plotted.
    Curve,
    /// An output takes the cells of several generations.
    SampledCells,
    /// An output is sampled by `--every`.
    EvenSamples,
}

impl Need {
    /// The options that have this need, and the end of the sentence "--option has no effect" for when
    /// it is not met.
    fn options(self) -> (&'static [&'static str], &'static str) {
        match self {
            Self::Soup => (&["size"], "without --soup"),
            Self::Hashsoup => (&["symmetry"], "without --hashsoup"),
            Self::RandomChoice => (&["seed"], "without --soup, --alpha or --noise"),
            Self::Input => (&["from", "invert", "cell-size", "keep-states", "each"], "on a soup"),
            Self::InputToSearch => (&["each"], "on a soup"),
            Self::InputFile => (&["from"], "on a built-in pattern"),
            Self::InputPicture => (&["cell-size"], "unless a picture is read"),
            Self::InputGrid => {
                (&["invert"], "unless a picture, an array or a grid of text is read")
            }
            Self::OtherRule => (&["keep-states"], "without --rule, since a file keeps its states"),
            Self::RuleTable => (&["rule-dir"], "unless the rule is a table"),
            Self::NewSearch => (&["rule-dir"], "on a search that is resumed"),
            Self::Edges => (&["oversize"], "on the plane"),
            Self::UsableEngine => (&["engine"], "as hashlife with --alpha or --noise"),
            Self::Analysis => (&["max-work"], "when nothing is analyzed"),
            Self::Output => (&["to"], "without -o"),
            Self::OutputFolder => (&["gzip"], "without --out-dir"),
            Self::Duplicates => (&["ignore"], "without --duplicates"),
            Self::Picture => (
                &[
                    "scale",
                    "pixels",
                    "margin",
                    "theme",
                    "colors",
                    "hexagons",
                    "grid-lines",
                    "caption",
                    "trail",
                ],
                "when no picture of the cells is drawn",
            ),
            Self::View => (&["view"], "when no picture of the cells is drawn"),
            Self::FittedView => (&["margin"], "with --view X,Y,W,H"),
            Self::PartOfGrid => (&["margin"], "when the view is a whole finite grid"),
            Self::LargeCells => (&["grid-lines"], "with a --scale below 3"),
            Self::HexagonalRule => (&["hexagons"], "unless the rule is hexagonal"),
            Self::ThemeColours => (&["theme"], "with these --colors"),
            Self::Colour => (&["theme", "colors"], "while NO_COLOR is set"),
            Self::TrailPicture => (&["trail"], "on --snapshots"),
            Self::Animation => (&["fps"], "without --gif or --html"),
            Self::Curve => (&["log-samples"], "without --csv or --plot"),
            Self::SampledCells => {
                (&["frame-every"], "without --frames, --gif, --html, --trajectory or --snapshots")
            }
            Self::EvenSamples => (&["every"], "unless it samples an output, such as --csv"),
        }
    }
}

/// The options on the command line that have been neither used by an input nor warned about.
pub struct GivenOptions(Mutex<Vec<Given>>);

struct Given {
    name: String,
    /// When the option has no effect, in words, if an input has had no use for it.
    unused_when: Option<&'static str>,
}

impl GivenOptions {
    /// Lists the options that the user gave to the subcommand, leaving out default values.
    pub fn new(command: &Command, matches: &ArgMatches) -> Self {
        let mut given = Vec::new();
        if let Some((name, matches)) = matches.subcommand() {
            let options =
                command.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
            for option in options {
                if matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
                {
                    let name = option.get_long().map(str::to_owned);
                    given.extend(name.map(|name| Given { name, unused_when: None }));
                }
            }
        }
        Self(Mutex::new(given))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Given>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context<'_> {
    /// Warns about each option with this `need` that was given, unless the need `is_met`.
    pub fn warn_unless(&self, need: Need, is_met: bool) {
        let (options, when) = need.options();
        let is_idle = |given: &mut Given| !is_met && options.contains(&&*given.name);
        for given in self.options.lock().extract_if(.., is_idle) {
            self.warn_of_idle(&given.name, when);
        }
    }

    /// Records whether one input meets a `need`, for [`Self::warn_of_unused_options`]. `is_met` is
    /// called only if an option still waits for that, since it may take work.
    pub fn record_use(&self, need: Need, is_met: impl FnOnce() -> bool) {
        let (options, when) = need.options();
        let has_need = |given: &Given| options.contains(&&*given.name);
        if !self.options.lock().iter().any(has_need) {
            return;
        }
        let (is_met, mut all) = (is_met(), self.options.lock());
        all.retain(|given| !(is_met && has_need(given)));
        all.iter_mut()
            .filter(|given| has_need(given))
            .for_each(|given| given.unused_when = Some(when));
    }

    /// Warns about the options that no input has used. `main` calls this at the end. A subcommand
    /// calls it sooner if it has long work to do after reading its last input.
    pub fn warn_of_unused_options(&self) {
        for given in self.options.lock().extract_if(.., |given| given.unused_when.is_some()) {
            self.warn_of_idle(&given.name, given.unused_when.unwrap_or_default());
        }
    }

    fn warn_of_idle(&self, option: &str, when: &str) {
        self.console.note(format!("warning: --{option} has no effect {when}"));
    }
}
