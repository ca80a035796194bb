//! The colours of a table's states: Golly's defaults, and a `@COLORS` section that changes them.

use nom::bytes::complete::take_while;
use nom::character::complete::u64;
use nom::multi::many_m_n;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::sections::{Section, Sections};

/// The red, green and blue that Golly gives to each state below `states` if it is told no others:
/// dark grey for state 0, and from red to yellow for the rest.
pub(crate) fn default_colours(states: u16) -> Vec<[u8; 3]> {
    let mut colours = vec![[48; 3]; states.into()];
    fill_with_gradient(&mut colours[1..], [255, 0, 0], [255, 255, 0]);
    colours
}

fn fill_with_gradient(colours: &mut [[u8; 3]], first: [u8; 3], last: [u8; 3]) {
    let steps = (colours.len() - 1).max(1);
    for (step, colour) in colours.iter_mut().enumerate() {
        let mixed =
            |at: usize| usize::from(first[at]) * (steps - step) + usize::from(last[at]) * step;
        *colour = [0, 1, 2].map(|at| ((mixed(at) + steps / 2) / steps) as u8);
    }
}

/// Parses the numbers that a line starts with. Whatever follows them is a remark.
fn numbers(line: &str) -> IResult<&str, Vec<u64>> {
    let gap = take_while(|symbol: char| symbol.is_whitespace() || symbol == ',');
    many_m_n(0, 6, preceded(gap, u64)).parse(line)
}

/// The colour of each state below `states`, or `None` for two states with no colours among the
/// `sections`. As in Golly, a line that makes no sense is passed over.
pub(super) fn read(sections: Sections<'_>, states: u16) -> Option<Vec<[u8; 3]>> {
    let sections = sections.filter(|section| section.name == "@COLORS");
    let mut colours =
        (sections.clone().next().is_some() || states > 2).then(|| default_colours(states))?;
    let colour = |levels: &[u64]| [0, 1, 2].map(|at| levels[at].min(255) as u8);
    for (_, numbers) in sections.flat_map(Section::lines).flat_map(numbers) {
        match numbers.len() {
            6 => fill_with_gradient(&mut colours[1..], colour(&numbers), colour(&numbers[3..])),
            4 | 5 if numbers[0] < states.into() => {
                colours[numbers[0] as usize] = colour(&numbers[1..])
            }
            _ => {}
        }
    }
    Some(colours)
}

/// The colours in `text` as a `@COLORS` section, or nothing if it has none. The text is a rule file,
/// or an older `.colors` file with lines such as `color = 1 255 0 0`.
pub(crate) fn colours_in(text: &str) -> String {
    if let Some(section) = Sections::new(text).first(&["@COLORS"]) {
        return section.whole.into();
    }
    let values = text.lines().filter_map(|line| line.split_once('='));
    let values = values.filter(|(key, _)| ["color", "gradient"].contains(&key.trim()));
    let lines = String::from_iter(values.flat_map(|(_, numbers)| [numbers, "\n"]));
    if lines.is_empty() { lines } else { format!("@COLORS\n{lines}") }
}
