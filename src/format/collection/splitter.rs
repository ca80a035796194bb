//! Cutting a text into its patterns, line by line.
//!
//! RLE runs from its header to its `!`, plaintext for as long as its rows go on, and an apgcode or a
//! ship of an `.sss` list is one line. The comments and prose between two patterns are *held* until
//! the second begins. Those that follow a `!` directly, and end at an empty line, then go with the
//! first pattern, and the rest with the second.

use std::collections::HashMap;
use std::io::{BufRead, Read};

use super::{Emit, Excerpt};
use crate::error::Result;
use crate::format::text::{Line, Text, after, is_space};
use crate::format::{apgcode, detect, header, metadata, plaintext, rle, sss};
use crate::limits::Limits;
use crate::model::rule::section_name;

/// About how many copies of a pattern's text are in memory by the time that it is sent on.
const COPIES: usize = 4;

/// Calls `emit` with each pattern in `input`, which is UTF-8.
pub(super) fn split(mut input: impl BufRead, limits: &Limits, emit: &mut Emit<'_>) -> Result<()> {
    let mut splitter = Splitter::default();
    let (mut bytes, mut number) = (Vec::new(), 0);
    let longest_line = limits.most_bytes_per_copy(COPIES).saturating_add(1);
    while input.by_ref().take(longest_line).read_until(b'\n', &mut bytes)? > 0 {
        limits.check_cancel()?;
        let kept = splitter.bytes() + bytes.len();
        limits.check_copies("one pattern of the collection", kept as u128, COPIES)?;
        // This yields several lines if they end in carriage returns alone.
        for line in Text::new(&String::from_utf8_lossy(&bytes)) {
            splitter.add_line(line, number);
            number += 1;
        }
        bytes.clear();
        splitter.finished.drain(..).try_for_each(&mut *emit)?;
    }
    splitter.pass_mark(false);
    splitter.finish_pattern();
    splitter.finished.into_iter().try_for_each(emit)
}

/// What a line looks like, taken by itself.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Empty,
    Comment,
    /// The `@RULE` line that starts a rule table.
    Table,
    /// The header of RLE.
    Header,
    /// The start of RLE that has no header.
    Body,
    /// A row of plaintext.
    Row,
    /// A whole pattern: an apgcode, or a ship of an `.sss` list.
    Entry,
    Prose,
}

impl Kind {
    fn of(line: Line<'_>) -> Self {
        let text = line.text;
        // A short word such as "bob" is valid RLE too.
        let is_body = || {
            (text.contains(['$', '!']) || text.len() > 20)
                && text.contains(|symbol: char| symbol.is_ascii_alphabetic())
                && (rle::is_bare_body(Text::new(text))
                    || rle::is_bare_body_with_states(Text::new(text)))
        };
        match text {
            "" => Self::Empty,
            _ if metadata::stated_rule(text).is_some() => Self::Comment,
            _ if header::find(line).is_some() => Self::Header,
            _ if line.is_comment() => Self::Comment,
            _ if section_name(text) == Some("@RULE") => Self::Table,
            _ if apgcode::is_apgcode(text) && !text.contains(is_space) => Self::Entry,
            _ if sss::fields(text).is_some() => Self::Entry,
            _ if plaintext::recognises(Text::new(text)) => Self::Row,
            _ if is_body() => Self::Body,
            _ => Self::Prose,
        }
    }
}

/// A line that is kept until it is known which pattern it belongs to.
struct Kept {
    text: String,
    indent: usize,
    /// The number of lines before this one in the collection.
    number: usize,
    kind: Kind,
}

impl Kept {
    fn new(line: Line<'_>, number: usize) -> Self {
        Self { text: line.text.into(), indent: line.indent, number, kind: Kind::of(line) }
    }

    fn append_to(&self, text: &mut String) {
        text.extend([&" ".repeat(self.indent), &self.text, "\n"]);
    }

    /// Whether the line can only be at the top of a pattern.
    fn is_title(&self) -> bool {
        ["#N", "#CXRLE", "!Name:"].iter().any(|tag| self.text.starts_with(tag))
    }

    /// Whether the line is mostly cells, as a row of plaintext with a typing slip is.
    fn resembles_row(&self) -> bool {
        2 * self.text.chars().filter(|&symbol| plaintext::is_cell(symbol)).count() > self.text.len()
    }
}

/// What the latest line that was not held is a part of.
#[derive(Clone, Default, PartialEq)]
enum State {
    /// Nothing that later lines could add to.
    #[default]
    Closed,
    /// RLE that has not reached its `!`.
    Rle { has_cells: bool },
    /// RLE that has reached its `!`, and may be followed by comments.
    AfterRle,
    /// Plaintext. Only if it has comments at the top may it have empty lines as rows.
    Rows { has_comments: bool },
    /// The rule table with this name. An RLE header before its transitions is only an example.
    Table { name: String, has_transitions: bool },
}

#[derive(Default)]
struct Splitter {
    state: State,
    /// The latest pattern, after the number of lines that come before it. It is kept until the next
    /// begins, because comments or its rule table may follow.
    pattern: Option<(usize, String)>,
    held: Vec<Kept>,
    /// The lines so far of the code block that is open, if one is.
    block: Option<Vec<Kept>>,
    /// The length in bytes of the lines that have been kept since the latest pattern began.
    kept_bytes: usize,
    /// The text of each rule table so far, by its name.
    tables: HashMap<String, String>,
    table_bytes: usize,
    /// Whether the first line that is no comment was an [`Kind::Entry`]. In such a list every line
    /// is meant as a pattern, so a damaged one gets an error and is not passed over as prose.
    is_list: Option<bool>,
    /// The patterns that are ready to be sent.
    finished: Vec<Excerpt>,
}

impl Splitter {
    fn bytes(&self) -> usize {
        self.kept_bytes + self.table_bytes
    }

    /// Takes the next line, which may have the marks of code blocks in it.
    fn add_line(&mut self, mut line: Line<'_>, number: usize) {
        self.kept_bytes += line.text.len() + line.indent + size_of::<Kept>();
        let mut has_marks = false;
        loop {
            let mark = find_mark(line, self.block.is_some());
            let piece = Line { text: mark.map_or(line.text, |(before, ..)| before), ..line };
            has_marks |= mark.is_some();
            match &mut self.block {
                _ if has_marks && piece.text.is_empty() => {}
                Some(block) => block.push(Kept::new(piece, number)),
                None => self.add(Kept::new(piece, number)),
            }
            let Some((_, opens, rest)) = mark else { return };
            self.pass_mark(opens);
            line = Line { text: rest, indent: 0 };
        }
    }

    /// Handles a mark that `opens` or closes a code block. No pattern goes on across one.
    fn pass_mark(&mut self, opens: bool) {
        let block = std::mem::replace(&mut self.block, opens.then(Vec::new)).unwrap_or_default();
        let mut text = String::new();
        block.iter().for_each(|line| line.append_to(&mut text));
        match block.first() {
            Some(first) if !detect::may_be_collection(&text) => {
                self.finish_pattern();
                self.pattern = Some((first.number, text));
            }
            _ => block.into_iter().for_each(|line| self.add(line)),
        }
        if opens && self.state == State::AfterRle {
            self.pass_held_to_earlier_pattern();
        } else if self.state == State::AfterRle
            || self.held.iter().all(|line| line.kind != Kind::Prose)
        {
            self.extend(None);
        }
        self.held.clear();
        self.state = State::Closed;
    }

    /// Takes the next line, or piece of a line, that has no marks in it.
    fn add(&mut self, line: Kept) {
        let mut next = Some(line);
        while let Some(line) = next {
            next = self.place(line);
        }
    }

    /// Gives `line` to the pattern that it belongs to, or holds it. Returns any rest of the line
    /// that is another pattern.
    fn place(&mut self, line: Kept) -> Option<Kept> {
        use Kind::*;
        let is_list = match line.kind {
            Empty | Comment => false,
            kind => *self.is_list.get_or_insert(kind == Entry),
        };
        let follows_rows =
            |has_comments| self.held.iter().rev().all(|line| has_comments && line.kind == Empty);
        match (&mut self.state, line.kind) {
            (State::Rle { .. }, Comment) if line.text.starts_with('!') => {
                return self.extend_rle(line);
            }
            (_, Empty | Comment) => self.held.push(line),
            (_, Table) => {
                let name = line.text["@RULE".len()..].trim().to_owned();
                self.pass_held_to_earlier_pattern();
                self.held.clear();
                self.table_bytes -= self.tables.remove(&name).map_or(0, |table| table.len());
                self.state = State::Table { name, has_transitions: false };
                self.extend(Some(line));
            }
            (State::Table { has_transitions, .. }, kind) if kind != Header || !*has_transitions => {
                *has_transitions |= matches!(section_name(&line.text), Some("@TABLE" | "@TREE"));
                self.extend(Some(line));
            }
            (State::Rle { has_cells }, kind) if kind != Header || !*has_cells => {
                return self.extend_rle(line);
            }
            (&mut State::Rows { has_comments }, Row) if follows_rows(has_comments) => {
                self.extend(Some(line));
            }
            (State::Rows { .. }, Prose) if self.held.is_empty() && line.resembles_row() => {
                self.extend(Some(line));
            }
            (_, Prose) if !is_list => self.held.push(line),
            (_, Header | Body) => {
                self.begin(&line);
                return self.extend_rle(line);
            }
            (_, kind) => {
                self.begin(&line);
                if kind == Row {
                    let has_comments = self.held.iter().any(|line| line.kind == Comment);
                    self.state = State::Rows { has_comments };
                }
                self.extend(Some(line));
            }
        }
        None
    }

    /// Ends the latest pattern, and starts one whose `first` line is about to be added.
    fn begin(&mut self, first: &Kept) {
        self.pass_held_to_earlier_pattern();
        self.finish_pattern();
        // Only RLE with a header can be told from prose above it, which it keeps as comments.
        if first.kind != Kind::Header {
            let prose = self.held.iter().rposition(|line| line.kind == Kind::Prose);
            self.held.drain(..prose.map_or(0, |last| last + 1));
        }
        self.held.drain(..self.held.iter().take_while(|line| line.kind == Kind::Empty).count());
        self.pattern = Some((self.held.first().unwrap_or(first).number, String::new()));
        (self.state, self.kept_bytes) = (State::Closed, first.text.len());
    }

    /// Gives the RLE that has just ended those of the held lines that are about it.
    fn pass_held_to_earlier_pattern(&mut self) {
        if self.state == State::AfterRle {
            let held = &self.held;
            let own = match held.iter().position(|line| line.kind == Kind::Empty || line.is_title())
            {
                Some(end) if held[end].kind == Kind::Empty => end,
                _ => held.iter().position(|line| line.kind == Kind::Comment).unwrap_or(0),
            };
            let later = self.held.split_off(own);
            self.extend(None);
            self.held = later;
        }
    }

    /// Adds the held lines, and then any `line`, to the latest pattern or rule table.
    fn extend(&mut self, line: Option<Kept>) {
        let lines = self.held.drain(..).chain(line);
        if let State::Table { name, .. } = &self.state {
            let table = self.tables.entry(name.clone()).or_default();
            self.table_bytes -= table.len();
            lines.for_each(|line| line.append_to(table));
            self.table_bytes += table.len();
        } else if let Some((_, text)) = &mut self.pattern {
            lines.for_each(|line| line.append_to(text));
        }
    }

    /// Adds `line` to the latest pattern, which is RLE. Returns what follows its `!`, if that is
    /// another pattern.
    fn extend_rle(&mut self, mut line: Kept) -> Option<Kept> {
        let from_header = header::find(Line { text: &line.text, indent: 0 }).unwrap_or(&line.text);
        let rest = from_header.split_once('!').map(|(_, rest)| rest.trim_start_matches(is_space));
        self.state = match rest {
            Some(_) => State::AfterRle,
            None => State::Rle { has_cells: line.kind != Kind::Header || line.text.contains('$') },
        };
        let next = rest.map(|text| Kept::new(Line { text, indent: 0 }, line.number));
        let next = next.filter(|next| matches!(next.kind, Kind::Header | Kind::Body));
        line.text.truncate(line.text.len() - next.as_ref().map_or(0, |next| next.text.len()));
        self.extend(Some(line));
        next
    }

    /// Moves the latest pattern to `finished`, together with the rule table that it names.
    fn finish_pattern(&mut self) {
        let Some((earlier_lines, mut text)) = self.pattern.take() else { return };
        // A line of dots is an ellipsis, and not an empty pattern.
        if text.chars().all(|symbol| symbol == '.' || is_space(symbol)) {
            return;
        }
        let table = || {
            let whole = Text::new(&text);
            let start = whole.into_iter().find_map(header::find)?;
            let rule = header::read(&mut whole.starting_at(start)).rule?;
            self.tables.get(rule.split(':').next()?)
        };
        let table = (!self.tables.is_empty()).then(table).flatten();
        text.extend(table.map(String::as_str));
        self.finished.push(Excerpt { bytes: text.into_bytes(), earlier_lines });
    }
}

/// The first mark of a code block in `line`, as the text before it, whether it opens a block, and
/// the text after it. A mark of Markdown closes a block if one `is_open`.
fn find_mark(line: Line<'_>, is_open: bool) -> Option<(&str, bool, &str)> {
    line.text.match_indices(['[', '`', '~']).find_map(|(at, _)| {
        let (before, mark) = line.text.split_at(at);
        // One backtick counts only round a whole line, since prose uses it to quote a word.
        let is_whole_line = mark.starts_with('`') && (at == 0 || is_open && mark.len() == 1);
        let (opens, rest) = if mark.starts_with("```") || mark.starts_with("~~~") || is_whole_line {
            let rest = mark.trim_start_matches(['`', '~']);
            let names_language = !is_open && rest.chars().all(char::is_alphanumeric);
            (!is_open, if names_language { "" } else { rest })
        } else {
            let opening = || Some((true, after("[code", mark)?.split_once(']')?.1));
            after("[/code]", mark).map(|rest| (false, rest)).or_else(opening)?
        };
        // A comment may mention a mark.
        let counts = !line.is_comment() || !opens && rest.is_empty();
        counts.then(|| (before.trim_end_matches(is_space), opens, rest.trim_matches(is_space)))
    })
}
