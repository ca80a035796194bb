//! Catagolue's apgcodes, such as `xq4_153`. The prefix is `xs` and the population of a still life,
//! or `xp` or `xq` and the period of an oscillator or a spaceship. The cells follow the underscore,
//! in extended Wechsler format. A slash and a rule may follow, as in `xq4_153/b3s23`.
//!
//! That format cuts the cells into strips five rows high. Each column of a strip is one digit in
//! base 32, with the top row as its lowest bit. `z` starts the next strip. `w` stands for 2 empty
//! columns, `x` for 3, and `y` with a base-36 digit for 4 to 39.
//!
//! Under a rule with more than two states, a code has several *layers* of cells, each after an
//! underscore of its own. A cell's state follows from the layers that it is in: see [`Layering`].

use nom::character::complete::{char, one_of, u128};
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::draft::Draft;
use super::layering::Layering;
use super::metadata;
use super::text::{Line, Text};
use crate::HashMap;
use crate::model::cells::set_bits;
use crate::support::error::{Error, Remedy, Result};

/// The height of a strip, in rows.
const STRIP: u32 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The most layers in a code, which is what Generations with 256 states needs.
const MOST_LAYERS: usize = 10;

/// Parses a prefix such as `xq4_`, and returns its kind (`s`, `p` or `q`) and its number.
fn prefix(input: &str) -> IResult<&str, (char, u128)> {
    delimited(char('x'), (one_of("spq"), u128), char('_')).parse(input)
}

/// Whether `text` starts with an apgcode's prefix. The rest is not checked.
pub(crate) fn is_apgcode(text: &str) -> bool {
    prefix(text).is_ok()
}

/// Whether the first line of `text` that is not empty or a comment is an apgcode.
pub(super) fn recognises(text: Text<'_>) -> bool {
    text.first_data().is_some_and(is_apgcode)
}

/// Reads the apgcode in `text`, and any `#` comments, into the draft.
pub(super) fn read(text: Text<'_>, draft: &mut Draft<'_>) -> Result<()> {
    for line in text.filter(|line| line.text.starts_with('#')) {
        metadata::read_tagged(draft, line.text)?;
    }
    let mut codes = text.filter(Line::is_data).map(|line| line.text);
    let code = codes.next().unwrap_or(text.rest);
    if let Some(second) = codes.next() {
        return Err(text.unexpected(second, "nothing after the apgcode"));
    }
    let (code, rule) = code.split_once('/').unwrap_or((code, ""));
    if !rule.is_empty() {
        draft.offer_rule(rule).map_err(|error| text.locate(rule, error))?;
    }
    let (cells, (kind, number)) = prefix(code).map_err(|_| text.unexpected(code, "an apgcode"))?;
    let population = if cells.contains('_') {
        read_layers(cells, text, draft)?
    } else {
        read_wechsler(cells, text, |x, y| draft.canvas.add_cell(x, y))?
    };
    if kind == 's' && population != number {
        return Err(
            text.fault(code, format!("the code promises {number} cells, but has {population}"))
        );
    }
    Ok(())
}

/// Reads the several `layers` of a code into the draft, and returns the number of cells.
fn read_layers(layers: &str, text: Text<'_>, draft: &mut Draft<'_>) -> Result<u128> {
    if draft.states.count() == 2 {
        let message = "this code has several layers, so it is for a rule with more than two states";
        return Err(text.locate(layers, Error::input(message).with_remedy(Remedy::StateRule)));
    }
    let own_rule = draft.pattern.rule().ok().filter(|rule| rule.states() > 2);
    let layering = own_rule.as_ref().map_or(draft.options.layering, Layering::of);
    let mut cells: HashMap<(i128, i128), u16> = HashMap::default();
    for (number, layer) in layers.split('_').enumerate() {
        if number == MOST_LAYERS {
            return Err(text.fault(layer, format!("a code has at most {MOST_LAYERS} layers")));
        }
        read_wechsler(layer, text, |x, y| {
            *cells.entry((x, y)).or_default() |= 1 << number;
            draft.limits.check_copies("the apgcode", cells.allocation_size() as u128, 3)
        })?;
    }
    for (&(x, y), &bits) in &cells {
        let state = layering.state(bits).filter(|&state| u16::from(state) < draft.states.count());
        let refusal = || text.fault(layers, "the layers of this code do not fit the rule's states");
        draft.canvas.add_cell_in_state(x, y, state.ok_or_else(refusal)?)?;
    }
    Ok(cells.len() as u128)
}

/// Calls `add` with the x and y of each cell of one `layer`, which is a slice of `text`. Returns the
/// number of cells.
fn read_wechsler(
    layer: &str,
    text: Text<'_>,
    mut add: impl FnMut(i128, i128) -> Result<()>,
) -> Result<u128> {
    let digit = |at: usize| {
        let value =
            layer.as_bytes().get(at).and_then(|byte| DIGITS.iter().position(|digit| digit == byte));
        value.ok_or_else(|| text.unexpected(&layer[at..], "a digit or a small letter"))
    };
    let (mut x, mut y) = (0, 0);
    let (mut at, mut population) = (0, 0);
    while at < layer.len().max(1) && !text.is_cancelled() {
        // Digits 32 to 35 are `w`, `x`, `y` and `z`.
        match digit(at)? {
            column @ ..32 => {
                set_bits(column as u64).try_for_each(|row| add(x, y + row as i128))?;
                (x, population) = (x + 1, population + u128::from(column.count_ones()));
            }
            short @ (32 | 33) => x += short as i128 - 30,
            34 => (x, at) = (x + 4 + digit(at + 1)? as i128, at + 1),
            _ => (x, y) = (0, y + i128::from(STRIP)),
        }
        at += 1;
    }
    Ok(population)
}

/// Encodes `(x, y)` cells in extended Wechsler format, the part of an apgcode after the underscore.
pub(crate) fn wechsler(cells: impl Iterator<Item = (u32, u32)>) -> String {
    let mut cells: Vec<(u32, u32, u32)> = cells.map(|(x, y)| (y / STRIP, x, y % STRIP)).collect();
    cells.sort_unstable();
    let mut code = String::new();
    // The strip and the column that the next character will describe.
    let mut pen = (0, 0);
    for column in cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (strip, x, _) = column[0];
        while pen.0 < strip {
            code.push('z');
            pen = (pen.0 + 1, 0);
        }
        while pen.1 < x {
            let gap = (x - pen.1).min(39);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
            }
            pen.1 += gap;
        }
        code.push(DIGITS[column.iter().map(|cell| 1 << cell.2).sum::<usize>()].into());
        pen.1 += 1;
    }
    if code.is_empty() { "0".into() } else { code }
}
