//! The marks round a code block: a forum's `[code]` tags, or Markdown's backticks and tildes.

use crate::format::text::{Line, after, is_space};
use crate::format::two_symbols::is_comment_line;

/// The kind of mark that opened a code block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fence {
    /// `[code]`, in any case and perhaps with a language, as in `[code=text]`.
    Tag,
    /// Three backticks, or three tildes at the start of a line.
    Triple,
    /// One backtick. Prose uses it to quote a word, so it counts only round a whole line.
    Backtick,
}

/// A mark within a line.
pub(super) struct Mark<'a> {
    /// The line's text before the mark.
    pub before: &'a str,
    /// The kind of block that the mark opens, or `None` if it closes one.
    pub opens: Option<Fence>,
    /// The line's text after the mark.
    pub after: &'a str,
}

/// The first mark in `line`, given the kind of any block that is `open`.
///
/// A comment may merely mention a mark. So in a comment only a closing mark counts, and only if it
/// ends the line and `may_end_block` is true.
pub(super) fn find(line: Line<'_>, open: Option<Fence>, may_end_block: bool) -> Option<Mark<'_>> {
    let text = line.text;
    memchr::memchr3_iter(b'[', b'`', b'~', text.as_bytes()).find_map(|at| {
        let (before, mark) = text.split_at(at);
        let is_triple = mark.starts_with("```") || at == 0 && mark.starts_with("~~~");
        let (opens, rest) = match open {
            Some(Fence::Backtick) if mark == "`" => (None, &mark[1..]),
            Some(Fence::Triple) if is_triple => (None, mark.trim_start_matches(['`', '~'])),
            None if is_triple => {
                let rest = mark.trim_start_matches(['`', '~']);
                let is_language =
                    rest.chars().all(|symbol| symbol.is_alphanumeric() || symbol == ' ');
                (Some(Fence::Triple), if is_language { &rest[rest.len()..] } else { rest })
            }
            None if at == 0 && is_quoted(mark) => (Some(Fence::Backtick), &mark[1..]),
            _ => match after("[/code]", mark) {
                Some(rest) => (None, rest),
                None => (Some(Fence::Tag), after_opening_tag(mark)?),
            },
        };
        // RLE's last `!`, and a row that is drawn with `#`, only look like comments.
        let is_cells =
            open.is_some() && (before == "!" || !is_comment_line(&Line { text: before, ..line }));
        let is_in_comment = line.is_comment() && !(is_cells && opens.is_none());
        let counts = !is_in_comment || may_end_block && opens.is_none() && rest.is_empty();
        counts.then(|| Mark {
            before: before.trim_end_matches(is_space),
            opens,
            after: rest.trim_start_matches(is_space),
        })
    })
}

/// Whether `text` has a backtick at each end, and no other.
fn is_quoted(text: &str) -> bool {
    text.strip_prefix('`')
        .and_then(|rest| rest.split_once('`'))
        .is_some_and(|(_, rest)| rest.is_empty())
}

/// The rest of `text` after the opening tag that it starts with, if it starts with one.
fn after_opening_tag(text: &str) -> Option<&str> {
    const LONGEST_LANGUAGE: usize = 32;
    let rest = after("[code", text).filter(|rest| rest.starts_with([']', '=', ' ']))?;
    let end = rest.bytes().take(LONGEST_LANGUAGE).position(|byte| byte == b']')?;
    Some(&rest[end + 1..])
}
