//! What a line of a text may be the start of, judging by that line alone.

use crate::format::text::{Line, Text, after, is_space};
use crate::format::{apgcode, header, life, macrocell, mcell, metadata, rle, sss};
use crate::model::rule::{SECTIONS, section_name};

/// What a line looks like, taken by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LineKind {
    Empty,
    Comment,
    /// A comment that belongs at the top of a plaintext pattern, such as `!Name: Glider`.
    Title,
    /// The `@RULE` line that starts a rule file.
    RuleName,
    /// The heading of another section of a rule file, such as `@TABLE`.
    RuleSection,
    /// The line by which a format names itself, such as `#Life 1.06` or `[M2]`.
    Signature,
    /// The header of RLE.
    Header,
    /// A line of RLE that has no header.
    Body,
    /// A whole pattern: an apgcode, or a ship of an `.sss` list.
    Entry,
    /// Prose, or a row of a format that has no header.
    Other,
}

impl LineKind {
    pub fn of(line: Line<'_>) -> Self {
        let (text, nothing) = (line.text, Text::new(""));
        let signatures = [life::is_header, macrocell::is_header, mcell::is_header];
        match text.as_bytes().first() {
            None => Self::Empty,
            Some(b'@') if section_name(text) == Some("@RULE") => Self::RuleName,
            Some(b'@') if SECTIONS.contains(&text) => Self::RuleSection,
            Some(b'#' | b'[') if signatures.iter().any(|is_own| is_own(line, nothing)) => {
                Self::Signature
            }
            // MCell has its cells in lines that look like comments.
            Some(b'#') if text.starts_with("#L ") => Self::Other,
            Some(b'!') if is_title(&text[1..]) => Self::Title,
            _ if header::find(line).is_some() => match metadata::stated_rule(text) {
                Some(_) => Self::Comment,
                None => Self::Header,
            },
            _ if line.is_comment() => Self::Comment,
            _ if is_apgcode(text) || sss::fields(text).is_some() => Self::Entry,
            _ if is_body(text) => Self::Body,
            _ => Self::Other,
        }
    }

    /// Whether the line has no cells, and goes with a pattern next to it.
    pub fn is_comment_or_empty(self) -> bool {
        matches!(self, Self::Empty | Self::Comment | Self::Title)
    }
}

/// Whether a plaintext `comment` belongs at the top of a pattern. An empty one does, since that is
/// what torlife writes between patterns that have no names.
fn is_title(comment: &str) -> bool {
    comment.is_empty() || metadata::looks_labelled(comment) || after("Rule:", comment).is_some()
}

/// Whether `text` is an apgcode, perhaps with a rule, and nothing else.
fn is_apgcode(text: &str) -> bool {
    apgcode::is_apgcode(text) && !text.contains(|symbol| is_space(symbol) || symbol == ',')
}

/// Whether `text` is a line of RLE. A word such as `bob` is valid RLE too, so the first word must
/// end a row or the pattern.
fn is_body(text: &str) -> bool {
    memchr::memchr2(b'$', b'!', text.as_bytes()).is_some_and(|end| !text[..end].contains(is_space))
        && text.contains(|symbol: char| symbol.is_ascii_alphabetic())
        && (rle::is_bare_body(Text::new(text)) || rle::is_bare_body_with_states(Text::new(text)))
}
