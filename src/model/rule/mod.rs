//! Rules: what a cell becomes, given its 3x3 neighbourhood.
//!
//! Every family of rules comes down to one table of 512 answers, so two spellings of a rule are
//! equal, and print alike.

mod counts;
mod hensel;
mod map;
mod symmetry;
mod wolfram;

use std::fmt;
use std::str::FromStr;

pub(crate) use symmetry::Symmetry;

use crate::error::{Error, Result};
use crate::text::excerpt;

/// A cell and its neighbours in nine bits. Bit 8 is the north-west and bit 0 the south-east, so in
/// octal each digit is a row.
pub(crate) type Neighbourhood = u16;

pub(crate) const CENTRE: Neighbourhood = 0o020;
const MOORE: Neighbourhood = 0o757;
const HEXAGONAL: Neighbourhood = 0o653;
const VON_NEUMANN: Neighbourhood = 0o252;

/// No notation comes near this many characters, and parsing takes many bytes for each.
pub(crate) const LONGEST_RULE: usize = 1 << 16;

const NAMES: [(&str, &str); 20] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("2x2", "B36/S125"),
    ("34life", "B34/S34"),
    ("diamoeba", "B35678/S5678"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("coral", "B3/S45678"),
    ("drylife", "B37/S23"),
    ("tlife", "B3/S2-i34q"),
];

/// A two-state rule on the eight nearest neighbours. The default is Conway's Life.
///
/// It parses from B/S notation in all its spellings, Hensel's isotropic notation, the `H` and `V`
/// neighbourhoods, `MAP` strings, Wolfram's numbers and common names, and prints in canonical form.
///
/// ```
/// let rule: torlife::Rule = "23/36".parse()?;
/// assert_eq!(rule, "HighLife".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    table: [u64; 8],
}

impl Rule {
    /// B3/S23, bit `n` of which answers for neighbourhood `n`.
    const LIFE: Self = {
        let mut table = [0; 8];
        let mut cells: Neighbourhood = 0;
        while cells < 512 {
            let lives = (cells & MOORE).count_ones() == 3 || cells.count_ones() == 3;
            table[cells as usize / 64] |= (lives as u64) << (cells % 64);
            cells += 1;
        }
        Self { table }
    };

    pub(crate) fn from_fn(lives: impl Fn(Neighbourhood) -> bool) -> Self {
        let mut table = [0; 8];
        for cells in (0..512).filter(|&cells| lives(cells)) {
            table[usize::from(cells / 64)] |= 1 << (cells % 64);
        }
        Self { table }
    }

    /// Whether the centre of `cells` is alive in the next generation.
    pub(crate) fn lives(&self, cells: Neighbourhood) -> bool {
        self.table[usize::from(cells / 64)] >> (cells % 64) & 1 == 1
    }

    /// The answers, with bit `n` for neighbourhood `n`.
    pub(crate) fn table(&self) -> [u64; 8] {
        self.table
    }

    pub(crate) fn is_life(&self) -> bool {
        *self == Self::LIFE
    }

    /// Whether the rule has B0, so that cells are born far from any live one.
    pub(crate) fn has_b0(&self) -> bool {
        self.lives(0)
    }

    /// The answers for a dead and a live cell with 0 to 8 neighbours, if only their number matters.
    pub(crate) fn totalistic(&self) -> Option<[[bool; 9]; 2]> {
        self.by_count(MOORE)
    }

    fn by_count(&self, neighbours: Neighbourhood) -> Option<[[bool; 9]; 2]> {
        let mut answers = [[None; 9]; 2];
        for cells in 0..512 {
            let count = (cells & neighbours).count_ones() as usize;
            let answer = &mut answers[usize::from(cells & CENTRE != 0)][count];
            if *answer.get_or_insert(self.lives(cells)) != self.lives(cells) {
                return None;
            }
        }
        Some(answers.map(|by_count| by_count.map(|answer| answer == Some(true))))
    }

    fn depends_only_on(&self, support: Neighbourhood) -> bool {
        (0..512).all(|cells| self.lives(cells) == self.lives(cells & support))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("B3/S23") {
            return Ok(Self::LIFE);
        }
        if text.len() > LONGEST_RULE {
            return Err(Error::input(format!("'{}' is not a rule", excerpt(text))));
        }
        let name = text.to_ascii_lowercase().replace([' ', '-', '_', '&', '\''], "");
        let rule = match NAMES.iter().find(|(known, _)| *known == name) {
            Some((_, notation)) => counts::parse(notation),
            None => match text.as_bytes() {
                [b'W' | b'w', b'0'..=b'9', ..] => wolfram::parse(&text[1..]),
                [b'M' | b'm', b'A' | b'a', b'P' | b'p', ..] => map::parse(&text[3..]),
                _ => counts::parse(text),
            },
        };
        rule.map_err(|why| {
            Error::input(format!("cannot simulate the rule '{}': {why}", excerpt(text)))
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            &counts::print(self)
                .or_else(|| wolfram::print(self))
                .unwrap_or_else(|| map::print(self)),
        )
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(text: &str) -> String {
        text.parse::<Rule>().unwrap().to_string()
    }

    #[test]
    fn every_spelling_gives_one_rule() {
        for text in [
            "B36/S23",
            "b36s23",
            "B36_S23",
            "S23/B36",
            "23/36",
            "B63/S32",
            "high life",
            "23/B36",
            "36/S23",
            "23B36",
            "36S23",
        ] {
            assert_eq!(canonical(text), "B36/S23", "{text}");
        }
        assert_eq!(canonical("/2"), "B2/S");
        assert_eq!(canonical("B2"), "B2/S");
        assert_eq!(canonical("b2/s34h"), "B2/S34H");
        assert_eq!(canonical("B13/S012V"), "B13/S012V");
        assert_eq!("23/3".parse::<Rule>().unwrap(), Rule::default());
    }

    /// The examples are those of Golly's help on QuickLife.
    #[test]
    fn canonical_forms_are_gollys() {
        assert_eq!(canonical("B2nic/S"), "B2cin/S");
        assert_eq!(canonical("B2ceikn/S"), "B2-a/S");
        assert_eq!(canonical("B4-qjrtwz/S"), "B4aceikny/S");
        assert_eq!(canonical("B2aceikn3/S"), "B23/S");
        assert_eq!(canonical("B2-aceikn3/S"), "B3/S");
        assert_eq!(canonical("B2-3/S"), "B23/S");
        let life = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
        assert_eq!(canonical(life), "B3/S23");
        assert_eq!(canonical(&format!("{life}==")), "B3/S23");
    }

    #[test]
    fn any_table_survives_printing() {
        for (seed, mask) in [(7, 0o777), (11, HEXAGONAL | CENTRE), (13, VON_NEUMANN | CENTRE)] {
            let rule = Rule::from_fn(|cells| (u32::from(cells & mask) * seed) % 17 < 8);
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }

    #[test]
    fn malformed_rules_are_refused_by_name() {
        for text in [
            "",
            "3",
            "B9/S",
            "B1a/S",
            "B5/S23V",
            "B2a/SH",
            "345/3/6",
            "MAPAB",
            "B3/B3",
            "WireWorld",
        ] {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(&format!("'{text}'")), "{error}");
        }
    }
}
