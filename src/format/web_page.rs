//! A pattern that was saved with the web page round it.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::text::{after, is_space};
use crate::error::Result;
use crate::limits::Limits;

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

pub(super) fn is_one(text: &str) -> bool {
    let start = text.trim_start_matches(is_space);
    OPENINGS.iter().any(|tag| after(tag, start).is_some())
}

/// What a browser would show, with each code element fenced as on a forum.
pub(super) fn visible_text(page: &str, limits: &Limits) -> Result<String> {
    // One token may be as long as the page. It and the text both grow by doubling.
    limits.check_copies("the web page", page.len() as u128, 4)?;
    let mut visible = Visible::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => visible.add_tag(name, true),
            CallbackEvent::EndTag { name } => visible.add_tag(name, false),
            CallbackEvent::String { value } => visible.add_text(&String::from_utf8_lossy(value)),
            _ => {}
        }
        None::<()>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(page, emitter).for_each(drop);
    Ok(visible.text)
}

#[derive(Default)]
struct Visible {
    text: String,
    code_depth: u32,
    is_hidden: bool,
    /// Whether a tag has just ended a line. A page's source often ends it there too.
    ended_line: bool,
}

impl Visible {
    fn add_text(&mut self, text: &str) {
        if !self.is_hidden {
            self.text += text.strip_prefix('\n').filter(|_| self.ended_line).unwrap_or(text);
        }
        self.ended_line = false;
    }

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
