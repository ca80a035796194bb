//! Cutting a text into its patterns. A file with one pattern is the case of one *part*.
//!
//! A text may be a clean file, several files joined together, a forum post or a web page. The
//! [`Splitter`] goes through its lines once, as they are read, and parses no cells. It cuts the text
//! into *stretches*, each of which starts at a line that can mean only one thing:
//!
//! | A stretch of | Starts at | Ends at |
//! |---|---|---|
//! | RLE | Its header, or a line such as `bo$2bo$3o!` | Its `!` |
//! | A format that names itself | `#Life`, `[M2]` or `#MCell` | The start of another stretch |
//! | A list | An apgcode, or a ship of an `.sss` list | The end of that line |
//! | A rule file | `@RULE` | The start of another stretch, once its sections have begun |
//!
//! No stretch goes on across the mark of a code block (`fence`). Whatever lies between stretches is
//! *loose* text: comments, prose, and patterns that have no header, which `paragraphs` picks out.
//! Comments that follow a `!` directly, and end at an empty line, go with the pattern before them.
//! Other comments go with the pattern after them, and so does prose above an RLE header.

mod container;
mod fence;
mod line_kind;
mod paragraphs;
mod queue;
mod rle_end;

use std::ops::Range;
use std::sync::Arc;

use super::decoding::TextStream;
use super::rule_file::RuleText;
use super::text::{Line, Text, is_space};
use super::two_symbols::is_comment_line;
use super::{foreign, rle};
use crate::support::error::{Error, Result};
use crate::support::text::line_ends_in;
pub(super) use container::Container;
use fence::Fence;
use line_kind::LineKind;
use queue::{Queue, Waiting};
use rle_end::{after_rle, epilogue_in};

/// The length at which loose text is first looked through for patterns, before it has ended. That
/// lets a long list of plaintext patterns stream.
const LONG_LOOSE_TEXT: usize = 1 << 16;

/// The most pieces that one line is cut into. The rest of the line is scanned again for each.
const MOST_IN_A_LINE: usize = 4096;

/// One pattern of a text, with its comments.
#[derive(Debug, Default)]
pub(super) struct Part {
    pub text: String,
    /// The number of the input's lines that come before the text, for the position of an error.
    pub earlier_lines: usize,
    /// The embedded rule files that may be meant for this pattern.
    pub tables: Vec<Arc<RuleText>>,
    /// The number of [gaps](paragraphs) at which the text could have been cut, and was not.
    pub gaps: u64,
    /// Whether the input has other patterns.
    pub has_others: bool,
    /// Whether the input has text near this pattern that belongs to no part, and so was skipped.
    pub has_text_round_it: bool,
    /// The line, counted from 1, of any such text that is in a code block, and so may be a damaged pattern.
    pub unread_code: Option<usize>,
    pub container: Container,
}

/// The kind of stretch that is being read.
#[derive(Clone, Copy, PartialEq)]
enum Stretch {
    /// Text between the other stretches. `next_look` is the length at which this text will next be
    /// searched for patterns.
    Loose { next_look: usize },
    /// An RLE pattern. `has_cells` is whether its body has started.
    Rle { has_cells: bool },
    /// A pattern in a format with a signature line, such as `#Life 1.06` or `[M2]`.
    SelfNamed { has_cells: bool },
    /// A rule file. `has_sections` is whether a heading such as `@TABLE` has followed `@RULE`.
    RuleFile { has_sections: bool },
}

const LOOSE: Stretch = Stretch::Loose { next_look: LONG_LOOSE_TEXT };

/// What lies on one side of some loose text.
#[derive(Clone, Copy, PartialEq)]
enum Neighbour {
    /// The start or the end of the input or of a code block, or more loose text.
    Edge,
    /// RLE, which takes prose as comments.
    Rle,
    /// RLE with no header, below the text.
    BareRle,
    /// A pattern in another format.
    Pattern,
    /// The outside of a code block, or a rule file.
    Barrier,
}

/// An iterator over the parts of a text. If there is none, it yields the error that says why.
pub(super) struct Splitter<'a> {
    input: TextStream<'a>,
    /// Whether an empty line or a comment between headerless rows separates two patterns.
    splits_at_gaps: bool,
    container: Container,
    /// The offset at which the stretch starts, and the number of lines before that.
    start: usize,
    earlier_lines: usize,
    /// The offset of the next line, or of the rest of one.
    at: usize,
    /// The offset at which the latest line ends, and the number of its pieces so far.
    same_line: (usize, usize),
    stretch: Stretch,
    /// What came before the stretch.
    previous: Neighbour,
    /// The kind of code block that is open, if one is.
    block: Option<Fence>,
    /// Whether the first line of data since the last mark of a code block was an entry of a list, or
    /// `None` if there has been no such line. In a list every line is meant as a pattern, so a
    /// damaged one gets an error and is not passed over as prose.
    is_list: Option<bool>,
    /// Whether the text so far has no code block, signature line or rule file, and is not a web
    /// page. If such a text has only one pattern, the parser gets the whole text, and refuses any
    /// line that it does not understand.
    is_unmarked: bool,
    /// The first code block that had no pattern, as the number of lines before it and its range. If
    /// the input has no pattern at all, this block is parsed, so that the error can say what is
    /// wrong with it.
    unread_block: Option<(usize, Range<usize>)>,
    queue: Queue,
    /// How the input ended, once it has. An error is yielded after the parts that came before it.
    ending: Option<Result<()>>,
}

impl<'a> Splitter<'a> {
    /// Starts on `input`, or on the text within it if it is a [`Container`].
    pub fn new(input: TextStream<'a>, splits_at_gaps: bool) -> Result<Self> {
        let (container, input) = Container::open(input)?;
        Ok(Self {
            input,
            splits_at_gaps,
            container,
            start: 0,
            earlier_lines: 0,
            at: 0,
            same_line: (0, 0),
            stretch: LOOSE,
            previous: Neighbour::Edge,
            block: None,
            is_list: None,
            is_unmarked: container != Container::WebPage,
            unread_block: None,
            queue: Queue::default(),
            ending: None,
        })
    }

    /// Fails if the text is a script, which may quote a pattern that is not the one that it builds.
    pub fn refuse_script(&self) -> Result<()> {
        let is_above_patterns = |line: &Line<'_>| {
            matches!(LineKind::of(*line), LineKind::Empty | LineKind::Comment | LineKind::Other)
                && fence::find(*line, None, false).is_none()
        };
        let mut top = Text::new(self.input.from(0)).take(200).take_while(is_above_patterns);
        match top.any(|line| foreign::marks_script(line.text)) {
            true => Err(Error::no_pattern("this is a script, not a pattern")),
            false => Ok(()),
        }
    }

    /// Goes through the whole input, and returns the first rule file in it.
    pub fn first_table(mut self) -> Result<Option<Arc<RuleText>>> {
        while self.step()? {}
        Ok(self.queue.tables().into_iter().next())
    }

    /// Processes the next line. At the end of the input, ends the last stretch and returns `false`.
    fn step(&mut self) -> Result<bool> {
        self.skip_cells();
        self.input.finish_line(self.at)?;
        self.input.limits.check_cancel()?;
        let mut rest = Text::new(self.input.from(self.at));
        let Some(mut line) = rest.next() else {
            return self.end_stretch(self.at, Neighbour::Edge).map(|()| false);
        };
        let mut end = self.input.offset(rest.rest);
        self.same_line = (end, if self.same_line.0 == end { self.same_line.1 + 1 } else { 1 });
        if self.same_line.1 > MOST_IN_A_LINE {
            let message = format!("a line has over {MOST_IN_A_LINE} patterns and code marks");
            return Err(Error::too_large(message));
        }
        let end_before =
            |piece: &str, end| if piece.is_empty() { end } else { self.input.offset(piece) };
        // The description at the top of a rule file may have code blocks of its own.
        let ignores_marks =
            self.stretch == Stretch::RuleFile { has_sections: false } && self.block.is_none();
        match fence::find(line, self.block, self.is_list.is_some()).filter(|_| !ignores_marks) {
            Some(mark) if mark.before.is_empty() => {
                return self.pass_mark(mark.opens, end_before(mark.after, end)).map(|()| true);
            }
            Some(mark) => {
                (line.text, end) =
                    (mark.before, self.input.offset(mark.before) + mark.before.len());
            }
            None => {}
        }
        let (kind, is_hashed) = (LineKind::of(line), line.text.starts_with('#'));
        let rle_end = after_rle(line).map(|rest| end_before(rest, end));
        let has_cells = !kind.is_comment_or_empty()
            && kind != LineKind::Signature
            && (kind != LineKind::Header || line.text.contains('$'));
        let is_entry = !kind.is_comment_or_empty()
            && (*self.is_list.get_or_insert(kind == LineKind::Entry) || kind == LineKind::Entry);
        self.start_stretch(kind, is_entry, is_hashed)?;
        self.at = end;
        match (&mut self.stretch, rle_end) {
            (Stretch::Rle { .. }, Some(end)) => {
                self.at = end;
                self.end_stretch(end, Neighbour::Edge)?;
            }
            (Stretch::Rle { has_cells: own } | Stretch::SelfNamed { has_cells: own }, _) => {
                *own |= has_cells;
            }
            (Stretch::RuleFile { has_sections }, _) => {
                *has_sections |= kind == LineKind::RuleSection;
            }
            (Stretch::Loose { .. }, _) if is_entry => {
                self.add_part(end, 0);
                self.previous = Neighbour::Pattern;
            }
            (&mut Stretch::Loose { next_look }, _) if end - self.start > next_look => {
                self.look_through_loose_text()?;
            }
            (Stretch::Loose { .. }, _) => {}
        }
        Ok(true)
    }

    /// Skips the lines ahead that can only be more cells of a long pattern, without looking at each.
    fn skip_cells(&mut self) {
        const MOST_BYTES: usize = 1 << 13;
        let rest = self.input.from(self.at).as_bytes();
        let mut rest = &rest[..rest.len().min(MOST_BYTES)];
        let before_any = |rest: &'_ [u8], [one, two, three]: [u8; 3]| {
            memchr::memchr3(one, two, three, rest).unwrap_or(rest.len())
        };
        let before_marks = |end| before_any(rest, [end, b'=', b'@']).min(before_any(rest, *b"[`~"));
        let is_in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'\t'..=b' ' | b','..=b'.');
        rest = &rest[..match self.stretch {
            Stretch::Rle { has_cells: true } => before_marks(b'!'),
            Stretch::SelfNamed { has_cells: true } => before_marks(b'#'),
            Stretch::Loose { .. } if self.is_list == Some(false) => {
                rest.iter().take_while(is_in_number).count()
            }
            _ => return,
        }];
        self.at += memchr::memrchr(b'\n', rest).map_or(0, |end| end + 1);
    }

    /// Ends the stretch and starts another, if the next line, which is of this `kind`, calls for
    /// that. `is_hashed` is whether the line starts with `#`.
    fn start_stretch(&mut self, kind: LineKind, is_entry: bool, is_hashed: bool) -> Result<()> {
        use LineKind::*;
        use Stretch::{Loose, Rle, RuleFile, SelfNamed};
        let (neighbour, stretch) = match (self.stretch, kind) {
            (RuleFile { has_sections: false }, _) | (SelfNamed { has_cells: false }, Signature) => {
                return Ok(());
            }
            // XLife may have a block of RLE among its others.
            (SelfNamed { .. }, Header) if is_hashed => return Ok(()),
            (Rle { has_cells: false } | SelfNamed { has_cells: false }, Header) => {
                self.stretch = Rle { has_cells: false };
                return Ok(());
            }
            (_, Header) => (Neighbour::Rle, Rle { has_cells: false }),
            (_, Signature) => (Neighbour::Pattern, SelfNamed { has_cells: false }),
            (_, RuleName) | (Loose { .. }, RuleSection) => {
                (Neighbour::Barrier, RuleFile { has_sections: false })
            }
            (RuleFile { .. } | SelfNamed { has_cells: true }, Title) => (Neighbour::Barrier, LOOSE),
            (Loose { .. }, Body) => (Neighbour::BareRle, Rle { has_cells: true }),
            (Loose { .. }, _) if is_entry => (Neighbour::Pattern, LOOSE),
            _ => return Ok(()),
        };
        // The first lines of headerless RLE may have been too short to be recognised as RLE.
        let goes_with_next = |line: Line<'_>| match neighbour {
            Neighbour::Barrier => false,
            Neighbour::BareRle if rle::is_bare_body(Text::new(line.text)) => true,
            _ => LineKind::of(line).is_comment_or_empty(),
        };
        let above = self.input.get(self.start..self.at).split_inclusive(['\n', '\r']).rev();
        let own = above.take_while(|line| Text::new(line).all(goes_with_next));
        let mut own =
            Text::new(self.input.get(self.at - own.map(str::len).sum::<usize>()..self.at));
        // A row that is drawn with `#` looks like a comment, but goes with the rows above it.
        let follows_rows =
            matches!(self.stretch, Loose { .. }) && self.input.offset(own.rest) > self.start;
        let is_row = |line: Line<'_>| line.is_comment() && !is_comment_line(&line);
        while follows_rows && own.into_iter().next().is_some_and(is_row) {
            own.next();
        }
        self.end_stretch(self.input.offset(own.rest), neighbour)?;
        self.is_unmarked &= !matches!(stretch, SelfNamed { .. } | RuleFile { .. });
        self.stretch = stretch;
        Ok(())
    }

    /// Passes a mark that ends at the offset `end`, and `opens` a code block or else closes one.
    fn pass_mark(&mut self, opens: Option<Fence>, end: usize) -> Result<()> {
        let sides = [Neighbour::Barrier, Neighbour::Edge];
        let [before, after] = if opens.is_some() { sides } else { [sides[1], sides[0]] };
        self.is_unmarked = false;
        self.end_stretch(self.at, before)?;
        self.advance_to(end);
        (self.at, self.previous, self.block, self.is_list) = (end, after, opens, None);
        Ok(())
    }

    /// Ends the stretch at the offset `end`, which has `next` on its other side. Whatever the
    /// stretch does not take starts the next one.
    fn end_stretch(&mut self, end: usize, next: Neighbour) -> Result<()> {
        match std::mem::replace(&mut self.stretch, LOOSE) {
            Stretch::Loose { .. } => self.end_loose_text(end, next),
            Stretch::RuleFile { .. } => {
                let text = self.input.get(self.start..end);
                let bytes = self.queue.table_bytes + 3 * text.len();
                self.input.limits.check_memory("the embedded rule", bytes as u128)?;
                self.queue.add_table(RuleText::new(text, self.earlier_lines));
                self.advance_to(end);
                self.previous = Neighbour::Barrier;
            }
            stretch => {
                self.add_part(end, 0);
                let is_rle = matches!(stretch, Stretch::Rle { .. });
                self.previous = if is_rle { Neighbour::Rle } else { Neighbour::Pattern };
            }
        }
        Ok(())
    }

    /// Makes parts of all but the last of the patterns in the loose text so far.
    fn look_through_loose_text(&mut self) -> Result<()> {
        let text = self.input.get(self.start..self.at);
        if paragraphs::has_several(text, false)
            && let [_, _, .., last] =
                &paragraphs::patterns(text, true, self.splits_at_gaps, &self.input.limits)[..]
        {
            self.end_stretch(self.start + last.range.start, Neighbour::Edge)?;
        }
        let next_look = LONG_LOOSE_TEXT.max(4 * (self.at - self.start));
        self.stretch = Stretch::Loose { next_look };
        Ok(())
    }

    /// Divides the loose text up to `end` into comments for the previous pattern, patterns of its
    /// own, and comments for the `next` pattern.
    fn end_loose_text(&mut self, end: usize, next: Neighbour) {
        // Outside its code blocks, a web page has only menus and the like.
        if self.container == Container::WebPage && self.block.is_none() {
            return self.pass_over(end);
        }
        let (start, text) = (self.start, self.input.get(self.start..end));
        let is_alone = self.previous == Neighbour::Edge && next == Neighbour::Edge
            || self.block.is_some() && ![self.previous, next].contains(&Neighbour::Rle);
        // A whole file of one paragraph goes to the parsers as it is, so its format need not be found here.
        let is_one_pattern = || {
            let separates_prose = text.len() <= LONG_LOOSE_TEXT;
            is_alone
                && self.is_unmarked
                && start == 0
                && !paragraphs::has_several(text, separates_prose)
        };
        let spans = match Text::new(text).all(|line| line.text.is_empty()) {
            true => Vec::new(),
            false if is_one_pattern() => Vec::new(),
            false => paragraphs::patterns(text, is_alone, self.splits_at_gaps, &self.input.limits),
        };
        if self.previous == Neighbour::Rle {
            let is_last = spans.is_empty() && next == Neighbour::Edge;
            // Comments that go with the next pattern may yet turn out to follow this one directly.
            let following = self
                .input
                .get(start..spans.first().map_or(self.at, |first| start + first.range.start));
            let epilogue = start + if is_last { text.len() } else { epilogue_in(following).len() };
            self.queue.waiting.back_mut().into_iter().for_each(|last| last.range.end = epilogue);
            self.advance_to(epilogue);
        }
        for span in &spans {
            self.pass_over(start + span.range.start);
            self.add_part(start + span.range.end, span.gaps);
            self.previous = Neighbour::Edge;
        }
        if next != Neighbour::Rle {
            self.pass_over(end.max(self.start));
        }
    }

    /// Makes a part of the text from the start of the stretch up to `end`.
    fn add_part(&mut self, end: usize, gaps: u64) {
        let Self { start, earlier_lines, container, .. } = *self;
        let part = Part { earlier_lines, gaps, container, ..Part::default() };
        self.queue.push(part, start..end, self.input.get(start..end));
        self.advance_to(end);
    }

    /// Leaves the text from the start of the stretch up to `end` out of every part.
    fn pass_over(&mut self, end: usize) {
        if Text::new(self.input.get(self.start..end)).any(|line| !line.text.is_empty()) {
            self.queue.has_passed_over = true;
            if self.block.is_some() {
                self.unread_block.get_or_insert((self.earlier_lines, self.start..end));
                let text = self.input.get(self.start..end);
                let empty_lines = Text::new(text).take_while(|line| line.text.is_empty()).count();
                self.queue.unread_code.get_or_insert(self.earlier_lines + empty_lines + 1);
            }
        }
        self.advance_to(end);
    }

    /// Moves the start of the stretch on to `end`.
    fn advance_to(&mut self, end: usize) {
        self.earlier_lines += line_ends_in(self.input.get(self.start..end));
        self.start = end;
    }

    /// Completes the parts once the input has ended. Fails if there is none.
    fn finish(&mut self) -> Result<()> {
        let fallback = match self.queue.count {
            0 if self.container == Container::WebPage => {
                return Err(Error::no_pattern("this is a web page (HTML) with no pattern in it"));
            }
            0 if self.queue.table_bytes > 0 => {
                return Err(Error::no_pattern("this is a rule table with no pattern"));
            }
            0 if self.input.from(0).chars().all(is_space) => {
                return Err(Error::no_pattern("the input is empty"));
            }
            0 => self.unread_block.take().or(Some((0, 0..self.at))),
            1 if self.is_unmarked => Some((0, 0..self.at)),
            _ => None,
        };
        if let Some((earlier_lines, range)) = fallback {
            self.queue = Queue::default();
            self.queue.has_passed_over = !self.is_unmarked;
            let part = Part { earlier_lines, container: self.container, ..Part::default() };
            self.queue.push(part, range, "");
        }
        self.queue.finish();
        Ok(())
    }
}

impl Iterator for Splitter<'_> {
    type Item = Result<Part>;

    fn next(&mut self) -> Option<Result<Part>> {
        loop {
            // If the input failed after only one pattern, that pattern may be damaged, so it is
            // withheld.
            let has_others = self.queue.count > 1;
            let is_doubtful = !has_others && matches!(self.ending, Some(Err(_)));
            if let Some(Waiting { range, part, .. }) = self.queue.pop(self.ending.is_some())
                && !is_doubtful
            {
                return Some(Ok(Part { text: self.input.take(range), has_others, ..part }));
            }
            if let Some(ending) = &mut self.ending {
                return std::mem::replace(ending, Ok(())).err().map(Err);
            }
            self.ending = match self.step() {
                Ok(true) => None,
                Ok(false) => Some(self.finish()),
                Err(error) => Some(Err(error)),
            };
        }
    }
}
