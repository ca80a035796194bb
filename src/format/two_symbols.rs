//! Reading a grid that is drawn in any two symbols, as people write one by hand or print one from a
//! program. The *heavier* symbol, the one with more ink, is the live cell. The cells may be spaced
//! out, and the size may be stated above them:
//!
//! ```text
//! .#.      0 1 0      3 3
//! ..#      0 0 1      -X-
//! ###      1 1 1      --X
//!                     XXX
//! ```
//!
//! Such a grid is reported as [`Format::Plaintext`]. Ordinary plaintext is left to `plaintext`.

use nom::bytes::complete::take_while1;
use nom::character::complete::u64;
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::{IResult, Parser};

use super::doubts::Gaps;
use super::draft::{Draft, Options};
use super::text::{Line, Text, is_space, only_coordinates};
use super::{Format, metadata, plaintext};
use crate::support::error::{Error, Remedy, Result};

/// The symbols that a grid may use, from lightest to heaviest.
///
/// In a grid of two symbols, the heavier must be at least as heavy as `0`. In a grid of one symbol
/// and spaces, the symbol must be at least as heavy as `+`, except that a grid of only `0` is all
/// dead.
const SYMBOLS: &str = " .·∙⋅_-–—0◦○⚪▫□◽◻⬜░▒+oO*•xX1@#●⚫▪■◾◼⬛▓█🟦🟩🟥🟨🟧🟪🟫";

/// A number that is greater for heavier symbols, or `None` if `symbol` cannot be a cell.
fn weight(symbol: char) -> Option<usize> {
    SYMBOLS.find(symbol)
}

/// Whether `symbol` may separate one cell from the next.
fn is_gap(symbol: char) -> bool {
    matches!(symbol, ' ' | '\t' | ',')
}

/// A row's characters, without emoji variation selectors, and with all white space but tabs turned
/// into plain spaces.
fn characters(line: Line<'_>) -> impl Iterator<Item = char> {
    let characters = line.text.chars().filter(|&symbol| symbol != '\u{fe0f}');
    characters.map(|symbol| if is_space(symbol) && symbol != '\t' { ' ' } else { symbol })
}

/// Whether a line is a comment. This is stricter than [`Line::is_comment`], because a row of cells
/// may start with `#` too, so a `#` line counts only if it reads as text.
pub(super) fn is_comment_line(line: &Line<'_>) -> bool {
    let Some(rest) = line.text.strip_prefix('#') else { return line.is_comment() };
    let rest = rest.trim_start_matches('#');
    let mut others = rest.chars().filter(|&symbol| symbol != '#' && !is_space(symbol));
    let is_drawn = others
        .next()
        .is_none_or(|first| weight(first).is_some() && others.all(|other| other == first));
    let is_word = |word: &str| word.matches(char::is_alphanumeric).count() > 1;
    let has_words = rest.starts_with(is_space) && rest.split(is_space).any(is_word);
    !is_drawn && (has_words || rest.starts_with(char::is_alphabetic))
}

fn is_row(line: &Line<'_>) -> bool {
    !line.text.is_empty() && !is_comment_line(line)
}

/// Whether a line could be a decorative divider among the comments, such as `#-----`.
fn is_banner(line: &Line<'_>) -> bool {
    line.text.starts_with('#') && line.text.chars().all(|symbol| "#-=* ".contains(symbol))
}

/// Parses a line that could state the grid's size, such as `3`, `3 3` or `3x3`.
fn numbers(line: &str) -> IResult<&str, Vec<u64>> {
    let gap = take_while1(|symbol| is_space(symbol) || ",x×".contains(symbol));
    all_consuming(separated_list1(gap, u64)).parse(line)
}

/// The layout of a grid of two symbols, worked out before its cells are read.
struct Drawing<'a> {
    /// The text from the first row on. It may still include comments and empty lines.
    rows: Text<'a>,
    /// The numbers above the rows that state their size: none, one side, or both in either order.
    stated_size: Vec<u64>,
    /// The lighter symbol and the heavier one. The lighter is a space if the grid uses only one.
    symbols: (char, char),
    /// Whether a separator follows every cell but the last, as in `0 1 0`.
    is_spaced: bool,
    /// The indentation that all rows share.
    margin: usize,
    /// The length of the longest row in characters, not counting `margin`.
    longest: usize,
    /// The first row whose length differs from that of the rows above it, if any.
    ragged_row: Option<&'a str>,
}

impl<'a> Drawing<'a> {
    /// Finds the grid in `text`, below any comments, dividers and stated size. `None` if the text
    /// is not such a grid.
    fn find(text: Text<'a>) -> Option<Self> {
        let opening = || text.take_while(|line| !is_row(line) || is_banner(line));
        let after = |line: Line<'a>| text.starting_at(&line.text[line.text.len()..]);
        let body = opening().filter(is_comment_line).last().map_or(text, after);
        let plain = Self::measure(body, Vec::new());
        if plain.as_ref().is_some_and(|plain| plain.ragged_row.is_none()) {
            return plain;
        }
        let below_banners = opening().last().map_or(text, after);
        let mut stated_size = Vec::new();
        let mut rest = body;
        for _ in 0..2 {
            let line = rest.find(is_row).filter(|line| line.text.len() < 50);
            let Some(Ok((_, more))) = line.map(|line| numbers(line.text)) else { break };
            stated_size.extend(more);
            let sized = Self::measure(rest, stated_size.clone()).filter(|_| stated_size.len() <= 2);
            if sized.as_ref().is_some_and(|sized| sized.matches_stated_size() || plain.is_none()) {
                return sized;
            }
        }
        plain.or_else(|| {
            Self::measure(below_banners, Vec::new()).filter(|rest| rest.symbols.1 != '#')
        })
    }

    /// Measures the rows of `text`, all of which must belong to the grid. `None` if they are not
    /// drawn in one or two acceptable symbols.
    fn measure(text: Text<'a>, stated_size: Vec<u64>) -> Option<Self> {
        let first = text.into_iter().find(is_row)?;
        let mut seen: Vec<char> = Vec::new();
        let mut gaps: Vec<char> = Vec::new();
        let mut is_spaced = true;
        let mut margin = first.indent;
        let mut is_aligned = true;
        let mut longest = 0;
        let mut ragged_row = None;
        for line in text.filter(is_row) {
            let (mut length, mut previous) = (0, None);
            for symbol in characters(line) {
                is_spaced &= is_gap(symbol) == (length % 2 == 1);
                length += 1;
                if previous.replace(symbol) == Some(symbol) {
                    continue;
                }
                let kind = if is_gap(symbol) { &mut gaps } else { &mut seen };
                if !kind.contains(&symbol) {
                    kind.push(symbol);
                    if seen.len() > 2 {
                        return None;
                    }
                }
            }
            is_aligned &= line.indent == first.indent;
            margin = margin.min(line.indent);
            if longest != 0 && length + line.indent != longest {
                ragged_row = ragged_row.or(Some(line.text));
            }
            longest = longest.max(length + line.indent);
        }
        is_spaced &= is_aligned && !gaps.is_empty();
        seen.iter().try_for_each(|&symbol| weight(symbol).map(drop))?;
        seen.sort_by_key(|&symbol| weight(symbol));
        let symbols = match seen[..] {
            [light, heavy] if weight(heavy) >= weight('0') && is_aligned => (light, heavy),
            ['0'] => ('0', '1'),
            [only] if weight(only) >= weight('+') => (' ', only),
            _ => return None,
        };
        let has_stray_gaps = !is_spaced && gaps.iter().any(|&gap| gap != symbols.0);
        let (rows, longest) = (text, longest - margin);
        (!has_stray_gaps).then_some(Self {
            rows,
            stated_size,
            symbols,
            is_spaced,
            margin,
            longest,
            ragged_row,
        })
    }

    /// Whether the rows have the size stated above them. True if no size is stated.
    fn matches_stated_size(&self) -> bool {
        let width = if self.is_spaced { self.longest.div_ceil(2) } else { self.longest } as u64;
        let height = self.rows.filter(is_row).count() as u64;
        match self.stated_size[..] {
            [] => true,
            [side] => side == width || side == height,
            [first, second] => [(first, second), (second, first)].contains(&(width, height)),
            _ => false,
        }
    }

    /// Whether the plaintext reader would refuse this grid, or would clearly misread it.
    fn is_unlike_plaintext(&self) -> bool {
        let (light, heavy) = self.symbols;
        !self.stated_size.is_empty()
            || !plaintext::is_cell(heavy)
            || !(plaintext::is_cell(light) || light == ' ')
            || (self.is_spaced && light == '.')
    }

    /// If the grid is valid plaintext but means something else as two symbols, what is in doubt.
    fn ambiguity(&self) -> Option<String> {
        match self.symbols {
            (' ', _) if self.is_spaced => {
                Some("the spaces may be dead cells, or may only separate the cells".into())
            }
            (light, heavy) if !self.is_unlike_plaintext() && plaintext::is_live(light) => {
                Some(format!("{light} may be dead here, or alive as {heavy} is"))
            }
            _ => None,
        }
    }

    /// Fails if the rows contradict the stated size, if rows of `0` and `1` differ in length, or if
    /// the first row could equally be a comment.
    fn check(&self, text: Text<'a>) -> Result<()> {
        let first = self.rows.into_iter().find(is_row);
        if !self.matches_stated_size() {
            let place = first.map_or(text.rest, |first| first.text);
            return Err(
                text.fault(place, "the rows do not have the size that is stated above them")
            );
        }
        let has_comments =
            text.into_iter().any(|line| line.text.starts_with('#') && is_comment_line(&line));
        let banner =
            first.filter(|first| has_comments && first.indent == self.margin && is_banner(first));
        match (self.ragged_row, banner) {
            (Some(row), _) if self.symbols == ('0', '1') => {
                Err(text.fault(row, "this row is not as long as those above it"))
            }
            (row, Some(banner)) if row.is_some() || self.symbols.0 == ' ' => {
                Err(text.fault(banner.text, "this line may be a comment or a row of cells"))
            }
            _ => Ok(()),
        }
    }
}

/// Whether `text` is a grid of two symbols that is neither unambiguous plaintext nor Life 1.06.
pub(super) fn recognises(text: Text<'_>) -> bool {
    let is_life_106 = || text.filter(is_row).all(|line| only_coordinates(line.text).is_some());
    Drawing::find(text).is_some_and(|drawing| {
        (drawing.is_unlike_plaintext() || drawing.ambiguity().is_some()) && !is_life_106()
    })
}

/// Whether `text` is a grid of two symbols at all, even if another format has a better claim.
pub(super) fn could_read(text: Text<'_>) -> bool {
    Drawing::find(text).is_some()
}

/// Reads the grid in `text` into the draft. An ambiguous grid is refused, unless the caller chose
/// the format or said which symbol is alive.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let drawing =
        Drawing::find(text).ok_or_else(|| text.fault(text.rest, "expected two symbols"))?;
    drawing.check(text)?;
    let Options { format, invert, .. } = draft.options;
    if let Some(doubt) = drawing.ambiguity().filter(|_| format.is_none() && !invert) {
        let cause =
            format!("{doubt}; write . for a dead cell, or name the format if none is meant");
        let cause = if drawing.symbols.0 == ' ' { cause } else { doubt };
        return Err(Error::input(cause).with_remedy(Remedy::ReadAs(Format::Plaintext.name())));
    }
    // If every dead cell is written out, an empty line cannot be meant as a row of dead cells.
    let is_full = drawing.ragged_row.is_none() && drawing.symbols.0 != ' ';
    if is_full && format.is_none() {
        Gaps::default().count(drawing.rows, is_row).check()?;
    }
    text.filter(is_comment_line)
        .try_for_each(|line| metadata::read_comment_line(draft, line.text))?;

    let step = if drawing.is_spaced { 2 } else { 1 };
    let width = drawing.longest.div_ceil(step);
    let (mut height, mut empty_lines) = (0, 0);
    for line in drawing.rows.filter(|line| !is_comment_line(line)) {
        if line.text.is_empty() {
            empty_lines += i128::from(height > 0 && !is_full);
            continue;
        }
        height += std::mem::take(&mut empty_lines);
        let indent = std::iter::repeat_n(' ', line.indent - drawing.margin);
        let padding = std::iter::repeat_n(' ', if invert { width } else { 0 });
        let row = indent.chain(characters(line)).step_by(step).chain(padding).take(width);
        draft
            .add_row((0, height), row.map(|symbol| Ok((symbol == drawing.symbols.1) != invert)))?;
        height += 1;
    }
    draft.size = Some((width as u128, height as u128));
    Ok(())
}
