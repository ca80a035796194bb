//! Makes untrusted text, such as a name or a comment from a pattern file, safe to put in a message,
//! a picture, a CSV file or JSON.

use serde::Serialize;

/// Shortens `text` for quoting in a message: its first 100 characters, and `...` if there are more.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Whether `character` could control a terminal, reorder the text round it or make an SVG invalid.
fn is_command(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Makes text from elsewhere, such as a file's name, safe to print as one line.
///
/// Each character that could control a terminal, reorder the text or make an SVG invalid becomes
/// U+FFFD, and each tab a space. Errors and warnings are printable already.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(is_command, "\u{fffd}")
}

/// Writes `value` as one line of JSON that is safe to print. The characters that [`printable`]
/// would replace, and Unicode's own line breaks, are escaped, so a JSON reader still gets them.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    let mut line = String::new();
    for character in serde_json::to_string(value).unwrap_or_default().chars() {
        if is_command(character) || matches!(character, '\u{2028}' | '\u{2029}') {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line
}

/// Makes `text` [`printable`] for a CSV field. If a spreadsheet would run it as a formula, it also
/// gets a leading `'`.
pub(crate) fn table_field(text: &str) -> String {
    // Standard input is `-`, and the patterns in it are `-#1`, `-#2` and so on.
    let is_stdin = matches!(text.trim_end_matches(|symbol: char| symbol.is_ascii_digit()), "-#")
        || text == "-";
    let is_formula = !is_stdin && text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{}", if is_formula { "'" } else { "" }, printable(text))
}

/// The number of lines that end within `text`, in a line feed, a carriage return or both.
pub(crate) fn line_ends_in(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_alone = |&at: &usize| bytes.get(at + 1) != Some(&b'\n');
    memchr::memchr_iter(b'\n', bytes).count()
        + memchr::memchr_iter(b'\r', bytes).filter(is_alone).count()
}
