//! [`Reader`], the entry point for reading. It opens archives and compressed input, and hands the
//! bytes to the reader for arrays or for pictures, or else to the splitter for text.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::archive::{self, Listings, Member};
use super::decoding::TextStream;
use super::draft::{Draft, Found, Options, Several};
use super::layering::Layering;
use super::rule_file::{Place, folder_of};
use super::rule_search::{RuleCache, RuleSearch};
use super::split::{Container, Part, Splitter};
use super::stream::Stream;
use super::table::{matrix, npy};
use super::text::Text;
use super::{Format, OutputFiles, detect, picture};
use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::warning::{Warning, WarningKind};

/// Reads patterns in any [`Format`], which it detects from the content.
///
/// The input may be gzipped, or be the only pattern in a zip archive, and text may be as untidy as
/// people save and paste it. An input that can well mean two different patterns is refused, and the
/// error's remedy says how to choose. Of an input with several patterns the first is read, with a
/// warning.
///
/// A reader and its clones compile each rule table only once, so keep one for a whole job.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(super) limits: Limits,
    pub(super) options: Options,
    rule_dirs: Vec<PathBuf>,
    /// Whether a History or Super pattern keeps its marks when it is given a two-state rule.
    pub(super) keeps_states: bool,
    pub(super) flattens: bool,
    /// The files that the job will write, against which each input is checked.
    pub(super) outputs: OutputFiles,
    /// Whether to put off compiling a rule table until the rule is needed.
    defers_tables: bool,
    tables: RuleCache,
}

impl Reader {
    /// A reader with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits. A long RLE file is read on as many threads as they allow.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Requires the input to be in `format`. Use this for text that is valid in two formats.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.options.format = Some(format);
        self
    }

    /// Sets whether to swap live and dead, so that the live cells are a picture's light pixels, a
    /// matrix's zeros, or the lighter symbol of a grid drawn in two symbols.
    #[must_use]
    pub fn invert(mut self, invert: bool) -> Self {
        self.options.invert = invert;
        self
    }

    /// Sets the number of pixels along a cell's side in a picture. The default, 0, reads each pixel
    /// as a cell, and refuses a picture that looks enlarged.
    #[must_use]
    pub fn cell_size(mut self, pixels: u32) -> Self {
        self.options.cell_size = (pixels > 0).then_some(pixels);
        self
    }

    /// Allows cells to have this many [states](crate::Rule::states), even if the file's rule has
    /// fewer. Use this when the pattern will be given another rule after it is read. A matrix
    /// usually names no rule, so by default it may hold only 0 and 1. An apgcode with several layers
    /// is taken to be for Generations.
    #[must_use]
    pub fn states(mut self, states: u16) -> Self {
        self.options.states = (states > 2).then_some(states.min(256));
        self.options.layering = self.options.states.map_or(Layering::Binary, Layering::Ageing);
        self
    }

    /// Sets whether a pattern under History or Super [keeps its
    /// marks](Pattern::with_rule_keeping_states) when it is [read under](super::Input::identify_under)
    /// a rule with two states. By default only its live cells are kept then.
    #[must_use]
    pub fn keep_states(self, keeps_states: bool) -> Self {
        Self { keeps_states, ..self }
    }

    /// Sets whether each pattern is [flattened](Pattern::flatten) once it has been read.
    #[must_use]
    pub fn flatten(self, flattens: bool) -> Self {
        Self { flattens, ..self }
    }

    /// Sets whether an input with several patterns is refused, with [`Remedy::NameOne`]. By default
    /// its first is read.
    #[must_use]
    pub fn refuse_several(mut self, refuses: bool) -> Self {
        self.options.several = if refuses { Several::Refuse } else { Several::TakeFirst };
        self
    }

    /// Sets whether a pattern's rule table is compiled only when its rule is first asked for. That
    /// saves time in converting files.
    #[doc(hidden)]
    #[must_use]
    pub fn defer_tables(self, defers_tables: bool) -> Self {
        Self { defers_tables, ..self }
    }

    /// Tells the reader which files the job is going to write. Reading an [`Input`](super::Input)
    /// then fails if one of them would replace it and lose any of its contents.
    #[must_use]
    pub fn before_writing(self, outputs: OutputFiles) -> Self {
        Self { outputs, ..self }
    }

    /// Adds a folder in which to look for Golly's rule files.
    ///
    /// A name is looked for in this order: embedded in the input, beside it or in its zip archive,
    /// among the common names of rules, in these folders, in those that the environment variable
    /// `TORLIFE_RULE_PATH` lists, among the built-in tables, and in an installed Golly.
    #[must_use]
    pub fn rule_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.rule_dirs.push(folder.into());
        self
    }

    /// The rule that `text` stands for, with warnings of any typing slips in its file. The text may
    /// be anything that a [`Rule`] is parsed from, the path of a rule file, or the name of
    /// such a file in one of the [folders](Self::rule_dir).
    pub fn find_rule(&self, text: &str) -> Result<(Rule, Vec<Warning>)> {
        self.rule_search(&[]).given(text, &[])
    }

    /// A search for rule files that first looks in the places that are `near_input`.
    pub(super) fn rule_search<'a>(&'a self, near_input: &'a [&'a dyn Place]) -> RuleSearch<'a> {
        RuleSearch {
            near_input,
            folders: &self.rule_dirs,
            outputs: &self.outputs,
            cache: &self.tables,
            limits: &self.limits,
        }
    }

    /// A reader for a pattern that will be given `rule`, or a rule that is not known yet.
    pub(crate) fn for_rule(&self, rule: Option<&Rule>) -> Self {
        let mut reader = self.clone().states(rule.map_or(256, Rule::states));
        reader.options.layering = rule.map(Layering::of).unwrap_or_default();
        reader
    }

    /// Reads `input` to its end, and returns the pattern in it with any warnings.
    pub fn read(&self, input: impl Read) -> Result<(Pattern, Vec<Warning>)> {
        self.finish(self.read_stream(input, None, &[])?, None).map(Found::into_pair)
    }

    /// Reads the pattern in a file, and returns it with any warnings. The path may lead into a zip
    /// archive, as in `archive.zip/member.rle`. Errors name the file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<(Pattern, Vec<Warning>)> {
        let found = self.read_path(path.as_ref()).and_then(|found| self.finish(found, None));
        found.map(Found::into_pair).map_err(|error| error.in_file(path.as_ref().display()))
    }

    /// Flattens the pattern that was `found` if that is asked for, and gives it any new `rule`.
    pub(super) fn finish(&self, mut found: Found, rule: Option<Rule>) -> Result<Found> {
        let mut pattern = found.pattern;
        if rule.is_none() && !self.defers_tables {
            found.warnings.extend(pattern.rule_line.compile_table(&self.limits)?);
        }
        // Which states are alive depends on the file's own rule, or else on the new one.
        let flattens_first = self.flattens && !pattern.is_rule_assumed;
        if flattens_first {
            pattern = pattern.flatten(&self.limits)?;
        }
        if let Some(rule) = rule {
            pattern = self.put_under(rule, pattern)?;
        }
        found.pattern = match self.flattens && !flattens_first {
            true => pattern.flatten(&self.limits)?,
            false => pattern,
        };
        Ok(found)
    }

    /// Gives `pattern` another `rule`, and keeps its marks if that is asked for.
    pub(super) fn put_under(&self, rule: Rule, pattern: Pattern) -> Result<Pattern> {
        match self.keeps_states {
            true => pattern.with_rule_keeping_states(rule),
            false => Ok(pattern.with_rule(rule)),
        }
    }

    /// Reads the pattern at `path`, which is a file, a zip archive or a path into an archive.
    pub(super) fn read_path(&self, path: &Path) -> Result<Found> {
        let open = || {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            Stream::open(file, Some(size))
        };
        let stream = open();
        let may_be_archive = stream.as_ref().map_or(true, |own| archive::has_signature(&own.head));
        if may_be_archive
            && let Some(members) = Listings::default().members_at(path, &self.limits)?
        {
            return self.read_members(&members);
        }
        self.read_opened(stream?, &[&folder_of(path)])
    }

    /// Reads the only pattern among some files of a zip archive.
    pub(super) fn read_members(&self, members: &[Member]) -> Result<Found> {
        archive::only_pattern(members, &self.limits, |stream, archive| {
            self.parse(stream, &[archive, &folder_of(archive.path())])
        })
    }

    /// Reads the pattern in `input`, which may be a zip archive. `size` is the input's length in
    /// bytes, if known, and `near_input` is where else its rule file may be.
    pub(super) fn read_stream(
        &self,
        input: impl Read,
        size: Option<u64>,
        near_input: &[&dyn Place],
    ) -> Result<Found> {
        self.read_opened(Stream::open(input, size)?, near_input)
    }

    /// Does what [`Self::read_stream`] does, once the head of the input has been read.
    fn read_opened(&self, stream: Stream<'_>, near_input: &[&dyn Place]) -> Result<Found> {
        if !archive::has_signature(&stream.head) {
            return self.parse(stream, near_input);
        }
        let bytes = stream.into_bytes(&self.limits)?;
        let reader = self.clone().limits(self.limits.less(bytes.len() as u128));
        archive::read_from_memory(&bytes, &reader.limits, |stream, archive| {
            reader.parse(stream, &[archive])
        })
    }

    /// Whether an input that starts with `head` is text that is cut into parts. A matrix takes many
    /// bytes for each cell, so a long, wide one is read in pieces instead.
    pub(super) fn splits(&self, head: &[u8], reads_each: bool) -> bool {
        !archive::has_signature(head)
            && !npy::has_signature(head)
            && picture::format_of(head).is_none()
            && (reads_each || matrix::streaming_reader(head, self.options).is_none())
    }

    /// The parts of the text in `stream`.
    pub(super) fn parts<'a>(&self, stream: Stream<'a>, at_gaps: bool) -> Result<Splitter<'a>> {
        let parts = Splitter::new(TextStream::new(stream.into_reader(), &self.limits), at_gaps)?;
        if self.options.format.is_none() {
            parts.refuse_script()?;
        }
        Ok(parts)
    }

    /// Reads the pattern in a stream that is already decompressed and is not an archive.
    fn parse(&self, stream: Stream<'_>, near_input: &[&dyn Place]) -> Result<Found> {
        let found = if npy::has_signature(&stream.head) {
            self.with_draft(0, near_input, |mut draft| {
                npy::read(stream.into_reader(), &mut draft).and_then(|format| draft.finish(format))
            })?
        } else if let Some(format) = picture::format_of(&stream.head) {
            let bytes = stream.into_bytes(&self.limits)?;
            self.with_draft(bytes.len(), near_input, |draft| picture::read(&bytes, format, draft))?
        } else if let Some(matrix) = matrix::streaming_reader(&stream.head, self.options) {
            self.with_draft(0, near_input, |mut draft| {
                let text = TextStream::new(stream.into_reader(), &self.limits);
                matrix?.read_in_pieces(text, &mut draft).and_then(|()| draft.finish(Format::Matrix))
            })?
        } else {
            let first = self.parts(stream, false)?.next().transpose()?.unwrap_or_default();
            let warning = first.has_others.then(|| self.options.several.check(Remedy::NameOne));
            let (warning, mut found) = (warning.transpose()?, self.parse_part(&first, near_input)?);
            found.warnings.extend(warning);
            found
        };
        // The text or the picture has been freed by now, since centring needs memory of its own.
        found.centred_on_grid(&self.limits)
    }

    /// Reads one `part` of a text.
    pub(super) fn parse_part(&self, part: &Part, near_input: &[&dyn Place]) -> Result<Found> {
        self.with_draft(part.text.len(), near_input, |mut draft| {
            draft.tables.clone_from(&part.tables);
            draft.left_out = part.has_text_round_it.then_some("the text round the pattern");
            let text = Text::after_lines(part.earlier_lines, &part.text).cancelled_by(draft.limits);
            if part.container == Container::Svg {
                super::rle::read(text, &mut draft).map_err(Error::without_position)?;
                return draft.finish(Format::Svg);
            }
            let format = detect::read(text, &mut draft)?;
            if part.container == Container::WebPage {
                draft.warn(WarningKind::Assumed, "the pattern was taken from a web page");
            } else if let Some(line) = part.unread_code {
                let message = format!("the code from line {line} is no pattern, and was left out");
                draft.warn(WarningKind::Unread, message);
            }
            draft.finish(format)
        })
    }

    /// Calls `read` with an empty draft, and checks the pattern that it returns. The input takes up
    /// `held_bytes` of memory meanwhile.
    fn with_draft(
        &self,
        held_bytes: usize,
        near_input: &[&dyn Place],
        read: impl FnOnce(Draft<'_>) -> Result<Found>,
    ) -> Result<Found> {
        let (limits, rules) = (self.limits.less(held_bytes as u128), self.rule_search(near_input));
        let mut draft = Draft::with_options(self.options, &limits);
        draft.rules = Some(&rules);
        let found = read(draft);
        // A cancellation ends a format's reader as the end of the input would, so neither its
        // pattern nor its error can be trusted.
        limits.check_cancel()?;
        let found = found?;
        if self.options.states.is_none() {
            found.pattern.check_states()?;
        }
        match self.options.format {
            Some(stated) if stated != found.format => {
                Err(Error::input(format!("this is {}, not {stated}", found.format)))
            }
            _ => Ok(found),
        }
    }
}

impl Pattern {
    /// Reads a file in any format, with the default limits. Use a [`Reader`] to see its warnings.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Reader::new().open(path)?.0)
    }
}

/// Parses text in any format, with the default limits. Use a [`Reader`] to see its warnings.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Reader::new().read(text.as_bytes())?.0)
    }
}
