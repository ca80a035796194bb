//! Where an RLE pattern ends: at its `!`, and with those of the following lines that are about it.

use nom::Offset;

use super::line_kind::LineKind;
use crate::format::header;
use crate::format::text::{Line, Text, is_space};

/// Returns `None` unless `line` has the `!` that ends an RLE pattern. Otherwise returns the text
/// after the `!` if that starts another pattern, or an empty string if it does not.
pub(super) fn after_rle(line: Line<'_>) -> Option<&str> {
    memchr::memchr(b'!', line.text.as_bytes())?;
    let cells = header::find(line).or((!line.text.starts_with('#')).then_some(line.text))?;
    let rest = cells.split_once('!')?.1.trim_start_matches(is_space);
    let kind = LineKind::of(Line { text: rest, indent: 0 });
    Some(if matches!(kind, LineKind::Header | LineKind::Body) { rest } else { "" })
}

/// Returns the lines at the start of `text` that belong to the preceding RLE pattern, given that
/// another pattern follows. They end at an empty line, or else at the first comment.
pub(super) fn epilogue_in(text: &str) -> &str {
    let is_title =
        |line: Line<'_>| ["#N", "#CXRLE", "!Name:"].iter().any(|tag| line.text.starts_with(tag));
    let (mut lines, mut first_comment) = (Text::new(text), None);
    loop {
        let start = text.offset(lines.rest);
        match lines.next() {
            Some(line) if line.text.is_empty() => return &text[..start],
            Some(line) if is_title(line) => return &text[..first_comment.unwrap_or(start)],
            Some(line) => first_comment = first_comment.or(line.is_comment().then_some(start)),
            None => return &text[..first_comment.unwrap_or(0)],
        }
    }
}
