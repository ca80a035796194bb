//! Text from outside, made fit to show.

/// The start of a text, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A text with nothing left in it that a terminal or an SVG viewer would obey.
pub(crate) fn printable(text: &str) -> String {
    let is_command = |character: char| {
        character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace('\t', " ").replace(is_command, "\u{fffd}")
}

/// A text as a field of a table. A spreadsheet would run one that starts as a formula does.
pub(crate) fn table_field(text: &str) -> String {
    let is_formula = text != "-" && text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}
