//! B/S notation: neighbour counts, each perhaps narrowed by Hensel's letters.

use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use super::{CENTRE, HEXAGONAL, MOORE, Neighbourhood, Rule, VON_NEUMANN, hensel, names};

/// A digit and what follows it, as in `2-ak`.
struct Term<'a> {
    count: u32,
    negated: bool,
    letters: &'a str,
}

impl Term<'_> {
    fn matches(&self, neighbours: Neighbourhood) -> bool {
        let listed =
            || hensel::letter(neighbours).is_some_and(|letter| self.letters.contains(letter));
        neighbours.count_ones() == self.count
            && (self.letters.is_empty() || listed() != self.negated)
    }

    fn check(&self, neighbours: Neighbourhood) -> Result<(), String> {
        let (count, most) = (self.count, neighbours.count_ones());
        if count > most {
            return Err(format!("a cell has {most} neighbours, not {count}"));
        }
        if neighbours != MOORE && !self.letters.is_empty() {
            return Err("letters do not go with the H and V neighbourhoods".into());
        }
        match self
            .letters
            .chars()
            .find(|&letter| !hensel::classes(count).any(|class| class.0 == letter))
        {
            Some(letter) => Err(format!("Hensel notation has no {count}{letter}")),
            None => Ok(()),
        }
    }
}

fn terms(input: &str) -> IResult<&str, Vec<Term<'_>>> {
    let letters = take_while(|letter| "aceijknqrtwyz".contains(letter));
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

pub(super) fn parse(text: &str) -> Result<Rule, String> {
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
    Ok(Rule::from_fn(|cells| {
        let terms = if cells & CENTRE == 0 { &birth } else { &survival };
        terms.iter().any(|term| term.matches(cells & neighbours))
    }))
}

/// The canonical form, if this notation can express the rule.
pub(super) fn print(rule: &Rule) -> Option<String> {
    for (neighbours, suffix) in [(MOORE, ""), (VON_NEUMANN, "V"), (HEXAGONAL, "H")] {
        if let Some(answers) = rule.by_count(neighbours) {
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
    let [birth, survival] = [0, CENTRE]
        .map(|centre| (0..=8).map(|count| term(rule, centre, count)).collect::<String>());
    (rule.symmetries().len() == 8).then(|| format!("B{birth}/S{survival}"))
}

/// The shorter of the two ways to write one count. Golly prefers the one with no minus on a tie.
fn term(rule: &Rule, centre: Neighbourhood, count: u32) -> String {
    let letters = |wanted: bool| -> String {
        let classes = hensel::classes(count).filter(|class| rule.lives(class.1 | centre) == wanted);
        classes.map(|class| class.0).collect()
    };
    match (letters(true), letters(false)) {
        (with, _) if with.is_empty() => String::new(),
        (_, without) if without.is_empty() => count.to_string(),
        (with, without) if with.len() > without.len() + 1 => format!("{count}-{without}"),
        (with, _) => format!("{count}{with}"),
    }
}
