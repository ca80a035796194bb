//! Alan Hensel's letters for the arrangements of neighbours, up to rotation and reflection, and
//! those of Paul Callahan for the six neighbours of a hexagon.

use crate::model::rule::neighbourhood::{HEXAGONAL, Neighbourhood};
use crate::model::rule::symmetry::orientations;

/// For 0 to 4 neighbours, each letter with one arrangement that has it. An octal digit is a row.
/// A cell with no live neighbour has only one arrangement, and a space stands for its letter.
#[rustfmt::skip]
const CLASSES: [&[(char, Neighbourhood)]; 5] = [
    &[(' ', 0)],
    &[('c', 0o400), ('e', 0o200)],
    &[('a', 0o600), ('c', 0o500), ('e', 0o240), ('i', 0o050), ('k', 0o410), ('n', 0o104)],
    &[('a', 0o640), ('c', 0o501), ('e', 0o250), ('i', 0o700), ('j', 0o340),
      ('k', 0o214), ('n', 0o540), ('q', 0o304), ('r', 0o450), ('y', 0o414)],
    &[('a', 0o740), ('c', 0o505), ('e', 0o252), ('i', 0o550), ('j', 0o254), ('k', 0o614), ('n', 0o704),
      ('q', 0o314), ('r', 0o650), ('t', 0o454), ('w', 0o344), ('y', 0o514), ('z', 0o154)],
];

/// The letters and example arrangements for 0 to 3 of a hexagon's neighbours. As in chemistry, two
/// neighbours are ortho if they are next to each other, meta if they have one between them, and
/// para if they are opposite.
#[rustfmt::skip]
const HEXAGONAL_CLASSES: [&[(char, Neighbourhood)]; 4] = [
    &[(' ', 0)],
    &[(' ', 0o200)],
    &[('m', 0o410), ('o', 0o600), ('p', 0o401)],
    &[('m', 0o601), ('o', 0o610), ('p', 0o412)],
];

/// The letters for `count` of `all` a cell's neighbours in alphabetical order, each with an
/// example. If over half are alive, a letter describes the dead ones.
pub(super) fn classes(
    count: u32,
    all: Neighbourhood,
) -> impl Iterator<Item = (char, Neighbourhood)> {
    let dead = all.count_ones() - count;
    let (count, invert) = if dead < count { (dead, all) } else { (count, 0) };
    let classes = if all == HEXAGONAL { &HEXAGONAL_CLASSES[..] } else { &CLASSES[..] };
    classes[count as usize].iter().map(move |&(letter, example)| (letter, example ^ invert))
}

/// The letter of an arrangement of `live` cells among `all` a cell's neighbours.
pub(super) fn letter(live: Neighbourhood, all: Neighbourhood) -> Option<char> {
    classes(live.count_ones(), all)
        .find(|&(_, example)| orientations(example, all).any(|turned| turned == live))
        .map(|(letter, _)| letter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rule::neighbourhood::MOORE;

    #[test]
    fn every_arrangement_has_exactly_one_letter() {
        for all in [MOORE, HEXAGONAL] {
            assert!((0..512).all(|cells| letter(cells & all, all).is_some()));
            for (expected, example) in (0..=all.count_ones()).flat_map(|count| classes(count, all))
            {
                assert_eq!(letter(example, all), Some(expected));
            }
        }
    }
}
