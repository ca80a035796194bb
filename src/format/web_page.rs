//! Extracting the text of an HTML page, for when someone saves a whole web page instead of the
//! pattern on it.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::text::{after, is_space};
use crate::support::error::Result;
use crate::support::limits::Limits;

/// The ways in which an HTML page or fragment is expected to start.
const OPENINGS: [&str; 11] = [
    "<!doctype",
    "<!--",
    "<?xml",
    "<html",
    "<head",
    "<body",
    "<div",
    "<p>",
    "<pre",
    "<code",
    "<textarea",
];

/// Whether `text` starts like HTML.
pub(super) fn is_html(text: &str) -> bool {
    let start = text.trim_start_matches(is_space);
    OPENINGS.iter().any(|tag| after(tag, start).is_some())
}

/// The text that a browser would show for `page`. Each `<pre>`, `<code>` or `<textarea>` element is
/// wrapped in `[code]` tags, so that detection treats it as a code block.
pub(super) fn visible_text(page: &str, limits: &Limits) -> Result<String> {
    // One token may be as long as the page, and both its buffer and the output grow by doubling.
    limits.check_copies("the web page", page.len() as u128, 4)?;
    let mut visible = Visible::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => visible.add_tag(name, true),
            CallbackEvent::EndTag { name } => visible.add_tag(name, false),
            CallbackEvent::String { value } => visible.add_text(&String::from_utf8_lossy(value)),
            _ => {}
        }
        // The tokenizer runs until this callback gives it something to return.
        limits.check_cancel().err()
    });
    emitter.naively_switch_states(true);
    let cancellation = Tokenizer::new_with_emitter(page, emitter).flatten().next();
    cancellation.map_or(Ok(visible.text), Err)
}

/// Collects a page's visible text as the tokenizer reports its tags and strings.
#[derive(Default)]
struct Visible {
    text: String,
    /// The number of `<pre>`, `<code>` and `<textarea>` elements that are open.
    code_depth: u32,
    /// Whether the tokenizer is inside a `<script>` or a `<style>`.
    is_hidden: bool,
    /// Whether the last token was a tag that ends a line, such as `<br>`. A newline right after
    /// such a tag is dropped, so that it does not add an empty row.
    ended_line: bool,
}

impl Visible {
    fn add_text(&mut self, text: &str) {
        if !self.is_hidden {
            self.text += text.strip_prefix('\n').filter(|_| self.ended_line).unwrap_or(text);
        }
        self.ended_line = false;
    }

    /// Handles a start tag if `opens` is true, and otherwise an end tag.
    fn add_tag(&mut self, name: &[u8], opens: bool) {
        self.ended_line = matches!(name, b"br" | b"p" | b"div");
        match name {
            b"script" | b"style" => self.is_hidden = opens,
            b"pre" | b"code" | b"textarea" if opens => {
                self.text += if self.code_depth == 0 { " [code]" } else { "" };
                self.code_depth += 1;
            }
            b"pre" | b"code" | b"textarea" => {
                self.code_depth = self.code_depth.saturating_sub(1);
                self.text += if self.code_depth == 0 { "[/code] " } else { "" };
            }
            _ if self.ended_line => self.text.push('\n'),
            _ => {}
        }
    }
}
