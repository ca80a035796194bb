//! Generations: any 3x3 rule with a number of states, as in `345/2/4`, `B2/S345/C4` or `g4b2s345`.
//!
//! A cell that does not survive goes through each state from 2 up before it is dead. Until then it
//! is no one's live neighbour, and nothing is born in its place.

use nom::branch::alt;
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// The text of the two-state rule and of the number of states, if this is such a rule.
pub(super) fn split(text: &str) -> Option<(String, &str)> {
    if let Ok((rule, states)) = leading(text) {
        return Some((rule.to_owned(), states));
    }
    let (rule, last) = text.split_at(text.rfind(['/', '_', 'G', 'g'])?);
    let (_, (states, neighbourhood)) = trailing(last).ok()?;
    let rule = if last.starts_with(['G', 'g']) { rule.trim_end_matches(['/', '_']) } else { rule };
    Some((format!("{rule}{neighbourhood}"), states))
}

fn leading(input: &str) -> IResult<&str, &str> {
    preceded(one_of("Gg"), digit1).parse(input)
}

fn trailing(input: &str) -> IResult<&str, (&str, &str)> {
    let label = alt((recognize((one_of("/_"), opt(one_of("Cc")))), recognize(one_of("Gg"))));
    all_consuming(preceded(label, (digit1, recognize(opt(one_of("HhVv")))))).parse(input)
}

/// Golly's form, from that of the two-state rule.
pub(super) fn print(rule: &str, states: u16) -> String {
    let Some((birth, survival)) = rule.strip_prefix('B').and_then(|rest| rest.split_once("/S"))
    else {
        return format!("{rule}/{states}");
    };
    let (survival, neighbourhood) = survival.split_at(survival.trim_end_matches(['H', 'V']).len());
    format!("{survival}/{birth}/{states}{neighbourhood}")
}
