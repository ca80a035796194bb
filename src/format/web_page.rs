//! A pattern that was saved with the web page round it.

use html5gum::{DefaultEmitter, Token, Tokenizer};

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
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut text = String::new();
    let mut code_depth = 0u32;
    let mut is_hidden = false;
    let mut owes_line_break = false;
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        let (name, opens) = match token {
            Token::StartTag(tag) => (tag.name, true),
            Token::EndTag(tag) => (tag.name, false),
            Token::String(shown) if !is_hidden => {
                if std::mem::take(&mut owes_line_break) && !shown.starts_with(b"\n") {
                    text.push('\n');
                }
                text += &String::from_utf8_lossy(&shown);
                continue;
            }
            _ => continue,
        };
        if std::mem::take(&mut owes_line_break) {
            text.push('\n');
        }
        match &name[..] {
            b"script" | b"style" => is_hidden = opens,
            b"pre" | b"code" | b"textarea" if opens => {
                text += if code_depth == 0 { " [code]" } else { "" };
                code_depth += 1;
            }
            b"pre" | b"code" | b"textarea" => {
                code_depth = code_depth.saturating_sub(1);
                text += if code_depth == 0 { "[/code] " } else { "" };
            }
            b"br" | b"p" | b"div" => owes_line_break = true,
            _ => {}
        }
    }
    Ok(text)
}
