//! Reading an entry of Stephen Silver's Life Lexicon: a `:name:` heading, prose, and diagrams drawn
//! in `.` and either `*` or `O`.

use super::draft::Draft;
use super::plaintext;
use super::text::{Line, Text};
use crate::support::error::Result;
use crate::support::warning::WarningKind;

/// Splits an entry's first line into its name and the prose after it, or returns `None` for any
/// other line. Text copied from the Lexicon's web page lacks the second colon.
fn heading(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(':').filter(|rest| rest.starts_with(char::is_alphanumeric))?;
    let ends = [rest.find(':'), rest.find(" ("), rest.find("  ")].into_iter().flatten();
    let (name, prose) = rest.split_at(ends.min().unwrap_or(0));
    Some((name, prose.trim_start_matches([':', ' '])))
}

/// Whether a line is a row of a diagram, made only of plaintext cells.
fn is_diagram(line: &Line<'_>) -> bool {
    !line.text.is_empty() && line.text.chars().all(plaintext::is_cell)
}

/// Whether a line looks like a diagram's row in which some cells are marked with letters, for the
/// prose to refer to.
fn is_lettered_diagram(line: &Line<'_>) -> bool {
    let is_symbol = |symbol: char| symbol.is_ascii_alphanumeric() || ".*?".contains(symbol);
    line.text.chars().all(is_symbol) && line.text.trim_end_matches('.').contains('.')
}

/// Whether `text` starts with a Lexicon heading and includes a diagram.
pub(super) fn recognises(mut text: Text<'_>) -> bool {
    text.first_data().and_then(heading).is_some() && text.any(|line| is_diagram(&line))
}

/// Reads the entry's first diagram into the draft, and keeps its prose as comments.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut height = 0;
    let mut width = 0;
    let mut has_ended = false;
    for line in text {
        if is_diagram(&line) || is_lettered_diagram(&line) && line.text.contains("..") {
            if has_ended {
                draft.warn(WarningKind::Unread, "only the first diagram was read");
                break;
            }
            width = width.max(plaintext::read_row(line.text, (0, height), text, draft)?);
            height += 1;
            continue;
        }
        if height > 0 && !has_ended && line.text.len() as i128 == width && !line.text.contains(' ')
        {
            return Err(text.fault(line.text, "this row of the diagram is not in '.' and '*'"));
        }
        has_ended = height > 0;
        match heading(line.text) {
            Some((name, prose)) if draft.pattern.name.is_none() && !name.is_empty() => {
                draft.make_room_for(name)?;
                draft.pattern.name = Some(name.to_owned());
                draft.add_comment(prose)?;
            }
            _ if line.text.is_empty() => {}
            _ => draft.add_comment(line.text)?,
        }
    }
    draft.size = Some((width as u128, height as u128));
    Ok(())
}
