//! Reading and writing a pattern's name, author and comments, and the comments that state its rule
//! or its chance.
//!
//! Formats store metadata in one of two styles. A *tagged* line starts with `#` and a letter, as in
//! RLE's `#N Glider`. A *labelled* line is a comment that starts with `Name:` or `Author:`, as in
//! plaintext's `!Name: Glider`.

use std::io::{self, Write};

use super::draft::Draft;
use super::header::is_rule_key;
use super::text::{after, is_space};
use crate::model::chance::Chance;
use crate::model::pattern::{Pattern, RuleLine};
use crate::support::error::{Error, Result};
use crate::support::text::excerpt;

/// The start of the comment that records a run's chance, as in `#C Chance: alpha=0.5 noise=0 seed=7`.
const CHANCE: &str = "Chance: ";

fn without_one_space(text: &str) -> &str {
    text.strip_prefix(is_space).unwrap_or(text)
}

/// Stores the trimmed `text` in `slot`, if the slot is empty and the text is not. Returns whether
/// it did.
fn set_if_empty(slot: &mut Option<String>, text: &str) -> bool {
    let text = text.trim_matches(is_space);
    let free = slot.is_none() && !text.is_empty();
    if free {
        *slot = Some(text.to_owned());
    }
    free
}

/// Splits a `#` line such as `#N Glider` into its tag letter and its text. Lines such as `#Note`
/// and `# note` have no tag.
pub(super) fn split_tag(line: &str) -> (Option<char>, &str) {
    let rest = &line[1..];
    let mut characters = rest.chars();
    match (characters.next(), characters.next()) {
        (Some(tag), next) if tag.is_ascii_alphabetic() && !next.is_some_and(char::is_lowercase) => {
            (Some(tag), without_one_space(&rest[1..]))
        }
        _ => (None, without_one_space(rest)),
    }
}

/// The rule in a line that states only a rule, such as `#r 23/36`, `rules = 23/36` or
/// `!Rule: B36/S23`. `None` for any other line.
pub(super) fn stated_rule(line: &str) -> Option<&str> {
    let is_known = |rule: &&str| !rule.is_empty() && RuleLine::parse(rule).rule().is_ok();
    let is_word = |rule: &&str| !rule.is_empty() && !rule.contains(is_space);
    match line.starts_with('#').then(|| split_tag(line)) {
        Some((Some('r'), rule)) => Some(rule).filter(|rule| is_word(rule) || is_known(rule)),
        Some((Some('R'), rule)) => Some(rule).filter(is_known),
        _ => {
            let (key, rule) = line.trim_start_matches(['#', '!', ' ']).split_once(['=', ':'])?;
            let rule = rule.trim_start_matches(is_space);
            // Plaintext's own line may also name a table, which is looked for later.
            let is_rule =
                |rule: &&str| is_known(rule) || line.starts_with("!Rule: ") && is_word(rule);
            Some(rule).filter(|rule| is_rule_key(key.trim_end_matches(is_space)) && is_rule(rule))
        }
    }
}

/// Reads a `#` line into the draft as a name (`#N`), an author (`#O`), a rule, a chance or a comment. A
/// second name or author is kept as a comment.
pub(super) fn read_tagged(draft: &mut Draft<'_>, line: &str) -> Result<()> {
    if let Some(rule) = stated_rule(line) {
        return draft.offer_rule(rule);
    }
    draft.make_room_for(line)?;
    let pattern = &mut draft.pattern;
    let comment = match split_tag(line) {
        (Some('N'), text) if text.is_empty() || set_if_empty(&mut pattern.name, text) => {
            return Ok(());
        }
        (Some('O'), text) if text.is_empty() || set_if_empty(&mut pattern.author, text) => {
            return Ok(());
        }
        (Some('C'), text)
            if text.strip_prefix(CHANCE).is_some_and(|rest| rest.starts_with("alpha=")) =>
        {
            let refusal =
                || Error::input(format!("expected '{CHANCE}alpha=0.5 noise=0 seed=7' or the like"));
            let chance = Chance::parse(&text[CHANCE.len()..]).ok_or_else(refusal)?;
            *pattern = std::mem::take(pattern).with_chance(chance);
            return Ok(());
        }
        (Some('C' | 'c' | 'D' | 'N' | 'O') | None, text) => text,
        (Some(_), _) => &line[1..],
    };
    pattern.push_comment(comment);
    Ok(())
}

/// Writes the pattern's name, author and comments as `#N`, `#O` and `#C` lines, and then any
/// chance of its run.
pub(super) fn write_tagged(pattern: &Pattern, output: &mut impl Write) -> io::Result<()> {
    let tagged = [('N', pattern.name()), ('O', pattern.author())];
    let tagged = tagged.into_iter().filter_map(|(tag, text)| Some((tag, text?)));
    for (tag, text) in tagged.chain(pattern.comments().map(|comment| ('C', comment))) {
        writeln!(output, "#{tag}{}{text}", if text.is_empty() { "" } else { " " })?;
    }
    if pattern.chance.is_random() {
        writeln!(output, "#C {CHANCE}{}", pattern.chance)?;
    }
    Ok(())
}

/// Whether `text` starts with `Name:` or `Author:`, after any white space.
pub(super) fn looks_labelled(text: &str) -> bool {
    ["Name:", "Author:"].iter().any(|label| after(label, text.trim_start()).is_some())
}

/// Reads a comment's text, without its comment mark, into the draft. The first `Name:` and the
/// first `Author:` set those fields, and anything else is kept as a comment.
pub(super) fn read_labelled(draft: &mut Draft<'_>, text: &str) -> Result<()> {
    draft.make_room_for(text)?;
    let pattern = &mut draft.pattern;
    let claimed = after("Name:", text).is_some_and(|name| set_if_empty(&mut pattern.name, name))
        || after("Author:", text).is_some_and(|author| set_if_empty(&mut pattern.author, author));
    if !claimed {
        pattern.push_comment(if looks_labelled(text) { without_one_space(text) } else { text });
    }
    Ok(())
}

/// Reads a comment line of plaintext or a similar format into the draft. A `!` line is read as
/// labelled, and may state the rule. A `#` line is read as tagged.
pub(super) fn read_comment_line(draft: &mut Draft<'_>, line: &str) -> Result<()> {
    let Some(comment) = line.strip_prefix('!') else { return read_tagged(draft, line) };
    // The first such line is the rule. A later one is kept as a comment.
    if let Some(rule) = stated_rule(line) {
        let is_first = !draft.has_rule;
        draft.offer_rule(rule)?;
        if is_first {
            return Ok(());
        }
    }
    let unspaced = comment.strip_prefix(' ').filter(|unspaced| !looks_labelled(unspaced));
    read_labelled(draft, unspaced.unwrap_or(comment))
}

/// The pattern's name, author and comments as lines for [`read_labelled`], without comment marks. A
/// comment that itself starts like a label is escaped with a leading space.
pub(super) fn labelled_lines(pattern: &Pattern) -> impl Iterator<Item = String> {
    let name = pattern.name.iter().map(|name| format!("Name: {name}"));
    let author = pattern.author.iter().map(|author| format!("Author: {author}"));
    let comments = pattern
        .comments()
        .map(|comment| format!("{}{comment}", if looks_labelled(comment) { " " } else { "" }));
    name.chain(author).chain(comments)
}

/// Parses a generation number, which may have commas between the thousands.
pub(super) fn generation(text: &str) -> Result<u64> {
    let digits = text.trim_matches(is_space).replace(',', "");
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::input(format!("'{}' is not a generation", excerpt(text))));
    }
    digits.parse().map_err(|_| Error::too_large("the generation is beyond the range of 64 bits"))
}
