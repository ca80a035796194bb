//! B/S notation: neighbour counts, each perhaps narrowed by Hensel's letters.

use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use super::hensel;
use super::table::TruthTable;
use crate::model::rule::names;
use crate::model::rule::neighbourhood::{CENTRE, HEXAGONAL, MOORE, Neighbourhood, VON_NEUMANN};
use crate::model::rule::symmetry::Symmetry;

/// A number of live neighbours, with the letters of the arrangements that it is limited to. After a
/// minus, as in `2-ak`, the letters are those that it leaves out.
struct Term<'a> {
    count: u32,
    negated: bool,
    letters: &'a str,
}

impl Term<'_> {
    /// Whether the term covers these live `neighbours`, among `all` that a cell has.
    fn matches(&self, neighbours: Neighbourhood, all: Neighbourhood) -> bool {
        let listed =
            || hensel::letter(neighbours, all).is_some_and(|letter| self.letters.contains(letter));
        neighbours.count_ones() == self.count
            && (self.letters.is_empty() || listed() != self.negated)
    }

    /// Refuses a count or a letter that a cell with these `neighbours` cannot have.
    fn check(&self, neighbours: Neighbourhood) -> Result<(), String> {
        let (count, most) = (self.count, neighbours.count_ones());
        if count > most {
            return Err(format!("a cell has {most} neighbours, not {count}"));
        }
        if neighbours == VON_NEUMANN && !self.letters.is_empty() {
            return Err("letters do not go with the V neighbourhood".into());
        }
        match self
            .letters
            .chars()
            .find(|&letter| !hensel::classes(count, neighbours).any(|class| class.0 == letter))
        {
            Some(letter) => {
                Err(format!("no arrangement of {most} neighbours is called {count}{letter}"))
            }
            None => Ok(()),
        }
    }
}

fn terms(input: &str) -> IResult<&str, Vec<Term<'_>>> {
    let letters = take_while(|letter| "aceijkmnopqrtwyz".contains(letter));
    let term = (satisfy(|digit| digit.is_ascii_digit()), opt(char('-')), letters);
    many0(term.map(|(digit, minus, letters)| Term {
        count: digit as u32 - '0' as u32,
        negated: minus.is_some(),
        letters,
    }))
    .parse(input)
}

/// The birth terms, then the survival terms.
fn halves(input: &str) -> IResult<&str, (Vec<Term<'_>>, Vec<Term<'_>>)> {
    let slash = || one_of("/_");
    let rest = |letter| {
        opt((opt(slash()), opt(char(letter)), terms)).map(|rest| rest.map(|parts| parts.2))
    };
    alt((
        (preceded(char('b'), terms), rest('s')).map(|(b, s)| (b, s.unwrap_or_default())),
        (preceded(char('s'), terms), rest('b')).map(|(s, b)| (b.unwrap_or_default(), s)),
        separated_pair(terms, (opt(slash()), char('b')), terms).map(|(s, b)| (b, s)),
        separated_pair(terms, (opt(slash()), char('s')), terms),
        separated_pair(terms, slash(), terms).map(|(s, b)| (b, s)),
    ))
    .parse(input)
}

/// The rule, or the reason that the text is not one.
pub(super) fn parse(text: &str) -> Result<TruthTable, String> {
    let lower = text.to_ascii_lowercase().replace(' ', "");
    let (_, ((birth, survival), suffix)) = all_consuming((halves, opt(one_of("hv"))))
        .parse(&lower)
        .map_err(|_| names::refusal(text))?;
    let neighbours = match suffix {
        Some('h') => HEXAGONAL,
        Some(_) => VON_NEUMANN,
        None => MOORE,
    };
    birth.iter().chain(&survival).try_for_each(|term| term.check(neighbours))?;
    Ok(TruthTable::from_fn(|cells| {
        let terms = if cells & CENTRE == 0 { &birth } else { &survival };
        terms.iter().any(|term| term.matches(cells & neighbours, neighbours))
    }))
}

/// The `text` of a rule in its usual case, if it has the letters of an isotropic hexagonal rule.
/// Golly has no such notation, and can load the rule only as a `MAP` string.
pub(in crate::model::rule) fn hexagonal_spelling(text: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase().replace(' ', "");
    let has_letters = lower.contains(['o', 'm', 'p']) && !lower.starts_with("map");
    let capital =
        |symbol: char| if "bschg".contains(symbol) { symbol.to_ascii_uppercase() } else { symbol };
    (has_letters && lower.contains('h')).then(|| lower.chars().map(capital).collect())
}

/// The canonical form, if this notation can express the rule.
pub(super) fn print(rule: &TruthTable) -> Option<String> {
    // Nearly every file of a collection is under Life, and working out its name is slow beside reading one.
    if *rule == TruthTable::LIFE {
        return Some("B3/S23".into());
    }
    for (neighbours, suffix) in [(MOORE, ""), (VON_NEUMANN, "V"), (HEXAGONAL, "H")] {
        if let Some(answers) = rule.totalistic_in(neighbours) {
            let [birth, survival] = answers.map(|by_count| {
                ('0'..)
                    .zip(by_count)
                    .filter(|entry| entry.1)
                    .map(|entry| entry.0)
                    .collect::<String>()
            });
            return Some(format!("B{birth}/S{survival}{suffix}"));
        }
    }
    let [birth, survival] = isotropic_halves(rule, MOORE);
    let is_isotropic = Symmetry::all(MOORE).all(|turn| rule.is_unchanged_by(turn, MOORE | CENTRE));
    is_isotropic.then(|| format!("B{birth}/S{survival}"))
}

/// The rule as Catagolue spells it, such as `b2-as12`, if it is isotropic on squares or on hexagons.
pub(in crate::model::rule) fn catagolue_name(rule: &TruthTable) -> Option<String> {
    let names = [(MOORE, ""), (HEXAGONAL, "h")].map(|(neighbours, suffix)| {
        let [birth, survival] = isotropic_halves(rule, neighbours);
        format!("b{birth}s{survival}{suffix}")
    });
    names.into_iter().find(|name| parse(name).is_ok_and(|named| named == *rule))
}

/// The birth terms and the survival terms of a rule that is isotropic in these `neighbours`.
fn isotropic_halves(rule: &TruthTable, neighbours: Neighbourhood) -> [String; 2] {
    [0, CENTRE].map(|centre| {
        (0..=neighbours.count_ones()).map(|count| term(rule, centre, count, neighbours)).collect()
    })
}

/// Returns the term, such as `2-ak`, for `count` live cells among the neighbours `all`. It is a
/// survival term if `centre` is set, and otherwise a birth term. The letters are listed with or
/// without a minus, whichever is shorter. On a tie, the minus is left out for squares, as in Golly
/// and Catagolue, and is used for hexagons, as in Catagolue.
fn term(rule: &TruthTable, centre: Neighbourhood, count: u32, all: Neighbourhood) -> String {
    let letters = |wanted: bool| -> String {
        let classes =
            hensel::classes(count, all).filter(|class| rule.lives(class.1 | centre) == wanted);
        classes.map(|class| class.0).collect()
    };
    match (letters(true), letters(false)) {
        (with, _) if with.is_empty() => String::new(),
        (_, without) if without.is_empty() => count.to_string(),
        (with, without) if with.len() > without.len() + usize::from(all == MOORE) => {
            format!("{count}-{without}")
        }
        (with, _) => format!("{count}{with}"),
    }
}
