//! Finding and parsing RLE's header line, such as `x = 3, y = 3, rule = B3/S23`.
//!
//! The header is treated as a hint, because in real files any part of it may be missing, wrong or
//! unknown.

use nom::character::complete::{alpha1, char, digit1, one_of};
use nom::combinator::opt;
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use super::text::{Line, Text, is_space, spaces};
use crate::model::pattern::RuleLine;

/// The fields of an RLE header. Each is `None` if it is missing, or is a size that is not valid.
#[derive(Default)]
pub(super) struct Header<'a> {
    pub width: Option<u128>,
    pub height: Option<u128>,
    pub rule: Option<&'a str>,
}

/// Parses what separates two fields: white space, with at most one comma or semicolon.
fn separator(input: &str) -> IResult<&str, Option<char>> {
    delimited(spaces, opt(one_of(",;")), spaces).parse(input)
}

/// Parses a field's name and its `=`, and returns the name.
fn key(input: &str) -> IResult<&str, &str> {
    terminated(alpha1, (spaces, char('='), spaces)).parse(input)
}

/// Whether `key` is one of the names that files give to the rule field.
pub(super) fn is_rule_key(key: &str) -> bool {
    ["rule", "rules", "rulestring", "r"].iter().any(|name| key.eq_ignore_ascii_case(name))
}

/// Parses a field such as `x = 3` or `y = 3`, and returns its letter.
fn dimension(input: &str) -> IResult<&str, char> {
    terminated(one_of("xyXY"), (spaces, char('='), spaces, opt(one_of("+-")), digit1)).parse(input)
}

/// The rest of `input` after a leading size such as `x = 3, y = 3`, in either order. `None` if
/// `input` does not start with a size.
fn after_size(input: &str) -> Option<&str> {
    let (rest, (first, _, second, _)) =
        (dimension, separator, dimension, separator).parse(input).ok()?;
    (first != second).then_some(rest)
}

/// Whether the `rest` of a line after its size is the rest of a sentence, as it is in
/// `x = 10, y = 4 relative to the glider`.
fn is_prose(rest: &str) -> bool {
    let is_word = |word: &str| word.bytes().all(|symbol| symbol.is_ascii_lowercase());
    let is_cells = |word: &str| word.bytes().all(|symbol| b"boxyz".contains(&symbol));
    let first_word = rest.split_once(is_space).map(|(word, _)| word);
    first_word.is_some_and(|word| is_word(word) && !is_cells(word) && !is_rule_key(word))
        && !rest.contains(['=', '$'])
}

/// If `line` contains an RLE header, returns the line from the start of the header on. Prose may
/// come before the header.
pub(super) fn find(line: Line<'_>) -> Option<&str> {
    let text = line.text;
    // XLife puts the header on the same line as its `#M` tag.
    if let Some(rest) = text.strip_prefix("#M ").map(str::trim_start) {
        return after_size(rest).map(|_| rest);
    }
    if line.is_comment() || !text.contains('=') {
        return None;
    }
    let alone = (dimension, separator)
        .parse(text)
        .is_ok_and(|(rest, _)| rest.is_empty() || key(rest).is_ok());
    let rule_first = key(text).is_ok_and(|(_, key)| key.len() > 1 && is_rule_key(key));
    if after_size(text).map_or(alone || rule_first, |rest| !is_prose(rest)) {
        return Some(text);
    }
    // In a sentence, "x = 3, y = 4" is a header only if another field, the end of the line or RLE
    // follows it.
    let starts_pattern = |&rest: &&str| {
        after_size(rest)
            .is_some_and(|rest| key(rest).is_ok() || rest.is_empty() || rest.contains('$'))
    };
    let starts = text
        .match_indices(['x', 'X'])
        .filter(|&(at, _)| !text[..at].ends_with(char::is_alphanumeric));
    starts.map(|(at, _)| &text[at..]).find(starts_pattern)
}

/// Reads the header at the start of `text`, and leaves `text` at the body. The header may have been
/// wrapped onto several lines, and the body may start on the last of them.
pub(super) fn read<'a>(text: &mut Text<'a>) -> Header<'a> {
    let mut header = Header::default();
    loop {
        let unread = *text;
        let Some(line) = text.next() else { return header };
        let mut rest = line.text;
        while let Ok((after_key, key)) = key(rest) {
            let value = match key.to_ascii_lowercase().as_str() {
                "x" => number(after_key, &mut header.width),
                "y" => number(after_key, &mut header.height),
                key if is_rule_key(key) => *header.rule.insert(rule(after_key)),
                _ => first_word(field(after_key)),
            };
            rest = &after_key[value.len()..];
            rest = separator(rest).map_or(rest, |(rest, _)| rest);
        }
        if !rest.is_empty() {
            *text = unread.starting_at(rest);
            return header;
        }
    }
}

/// Parses the integer at the start of `input` into `slot`, and returns the text that it took.
fn number<'a>(input: &'a str, slot: &mut Option<u128>) -> &'a str {
    let rest = input
        .trim_start_matches(['+', '-'])
        .trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let digits = &input[..input.len() - rest.len()];
    *slot = digits.parse().ok();
    digits
}

fn first_word(text: &str) -> &str {
    text.split(is_space).next().unwrap_or(text)
}

/// The field value at the start of `input`, which runs up to the next `key =`. A value may contain
/// commas and spaces.
fn field(input: &str) -> &str {
    let is_break = |symbol: char| is_space(symbol) || symbol == ',' || symbol == ';';
    let next_key = input
        .match_indices(is_break)
        .take(100)
        .find(|&(at, gap)| key(&input[at + gap.len()..]).is_ok());
    input[..next_key.map_or(input.len(), |(at, _)| at)].trim_end_matches(is_break)
}

/// Whether `text` would be read back unchanged if it were written as a header's rule. A `[` is not
/// allowed, since it could start a forum's `[code]` tag.
pub(super) fn can_hold_rule(text: &str) -> bool {
    !text.contains('[') && Text::new(text).next().is_some_and(|line| rule(line.text) == text)
}

/// The rule at the start of `input`. The body may follow on the same line, so this takes the
/// longest run of words that is a valid rule. If there is none, it takes the whole field, or only
/// its first word if the field seems to include RLE. A number that ends the field, as in
/// `Life 2333`, is part of the name and not the body's first count.
fn rule(input: &str) -> &str {
    let field = field(input);
    let ends = field.match_indices(is_space).map(|(at, _)| at).chain([field.len()]).take(8);
    let makes_sense = |text: &&str| {
        let line = RuleLine::parse(text);
        let is_cut_short = field[text.len()..].trim_start_matches(is_space).parse::<u64>().is_ok();
        line.rule().is_ok() && line.grid().is_ok() && !is_cut_short
    };
    let longest =
        ends.map(|end| field[..end].trim_end_matches([',', ';'])).filter(makes_sense).last();
    longest.unwrap_or_else(|| if field.contains(['$', '!']) { first_word(field) } else { field })
}
