//! The four notations of Larger than Life.
//!
//! | Notation | Bosco's rule |
//! |---|---|
//! | Mirek Wojtowicz's, in which `M1` counts the cell itself | `R5,C0,M1,S34..58,B34..45,NM` |
//! | Kellie Evans's: the range, then birth, then survival | `5,34,45,34,58` |
//! | HROT, which takes lists and never counts the cell | `R5,C0,S33-57,B34-45` |
//! | Catagolue's, which counts the cell, and may start with `g` and states | `r5b34t45s34t58` |

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of, u32, u64};
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::separated_list0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::rule::{Interval, Larger, listed, merged};
use super::shape::Shape;
use crate::model::rule::definition::checked_states;

/// The parts of a rule's text, before they are checked.
struct Fields<'a> {
    range: u64,
    states: u64,
    /// The number after `M`, which is 1 if a cell counts itself. HROT notation has none.
    middle: Option<u64>,
    survival: Vec<Interval>,
    birth: Vec<Interval>,
    /// What follows `N`.
    shape: &'a str,
}

/// Whether the text starts as a Larger than Life rule does, even if the rest is malformed.
pub(in crate::model::rule) fn is_own(text: &str) -> bool {
    let start: IResult<&str, _> = (opt(alt((char('R'), char('r')))), u64, char(',')).parse(text);
    let number = |label| preceded(one_of(label), u64::<_, ()>);
    start.is_ok()
        || (opt(number("Gg")), number("Rr"), number("Bb"), one_of("Tt")).parse(text).is_ok()
}

/// Parses a count of neighbours.
fn count(input: &str) -> IResult<&str, i64> {
    u32.map(i64::from).parse(input)
}

fn intervals(input: &str) -> IResult<&str, Vec<Interval>> {
    let interval = (count, opt(preceded(alt((tag(".."), tag("-"))), count)));
    separated_list0(char(','), interval.map(|(low, high)| (low, high.unwrap_or(low)))).parse(input)
}

/// Wojtowicz's notation and HROT, in which each field has a letter.
fn labelled(input: &str) -> IResult<&str, Fields<'_>> {
    let number = |label| preceded(tag(label), u64);
    let counts = |label| preceded(tag(label), intervals);
    let shape = opt(preceded(tag(",N"), rest));
    (number("R"), number(",C"), opt(number(",M")), counts(",S"), counts(",B"), shape)
        .map(|(range, states, middle, survival, birth, shape)| Fields {
            range,
            states,
            middle,
            survival,
            birth,
            shape: shape.unwrap_or("M"),
        })
        .parse(input)
}

/// Evans's notation, which is five numbers.
fn bare(input: &str) -> IResult<&str, Fields<'_>> {
    let interval = || (preceded(char(','), count), preceded(char(','), count));
    (u64, interval(), interval())
        .map(|(range, birth, survival)| Fields {
            range,
            states: 0,
            middle: Some(1),
            survival: vec![survival],
            birth: vec![birth],
            shape: "M",
        })
        .parse(input)
}

/// Catagolue's notation, which has only letters and digits so that it fits in a web address.
fn catagolue(input: &str) -> IResult<&str, Fields<'_>> {
    let number = |label| preceded(char(label), u64);
    let interval = |label| (preceded(char(label), count), preceded(char('T'), count));
    (opt(number('G')), number('R'), interval('B'), interval('S'))
        .map(|(states, range, birth, survival)| Fields {
            range,
            states: states.unwrap_or(0),
            middle: Some(1),
            survival: vec![survival],
            birth: vec![birth],
            shape: "M",
        })
        .parse(input)
}

/// The rule and its tidied spelling, or the reason that the text is no rule.
pub(in crate::model::rule) fn parse(text: &str) -> Result<(Larger, String), String> {
    let text = text.to_ascii_uppercase().replace(' ', "");
    let (_, fields) = all_consuming(alt((labelled, bare, catagolue))).parse(&text).map_err(
        |_| "expected Larger than Life such as R5,C0,M1,S34..58,B34..45,NM or R2,C0,S5-9,B7-8",
    )?;
    let rule = fields.meaning()?;
    let spelling = fields.spelling(rule.shape.weighs_middle());
    Ok((rule, spelling))
}

impl Fields<'_> {
    /// The rule that the fields describe, if they are all in range.
    fn meaning(&self) -> Result<Larger, String> {
        let states = checked_states(self.states.max(2))?;
        let shape = Shape::parse(self.shape, self.range.try_into().unwrap_or(i64::MAX), states)?;
        let middle = match self.middle {
            Some(2..) => return Err("M is 1 to count the cell itself, or else 0".into()),
            middle => middle.unwrap_or(0) as i64,
        };
        let mut larger = Larger::new(shape, states);
        let (negative, positive) = larger.shape.totals;
        // A count that leaves the cell itself out is one less than the whole.
        let (most, uncounted) = match larger.shape.weighs_middle() {
            true => (positive * larger.greatest_state_weight() + middle, 0),
            false => (positive - 1 + middle, 1 - middle),
        };
        let is_wrong = |&&(low, high): &&Interval| low > high || high > most;
        if let Some((low, high)) = self.birth.iter().chain(&self.survival).find(is_wrong) {
            return Err(format!("counts go upwards from 0 to {most}, and {low}..{high} does not"));
        }
        // Dead cells may have a weight, but the rule's sums are counted from empty space.
        let of_empty_space = (negative + positive) * larger.state_weight(0);
        larger.counts = [(&self.birth, 0), (&self.survival, 1)].map(|(intervals, state)| {
            let shift = i64::from(state) * uncounted - of_empty_space;
            let (least, most) = larger.possible_counts(state);
            merged(
                intervals
                    .iter()
                    .map(|(low, high)| (least.max(low + shift), most.min(high + shift))),
            )
        });
        Ok(larger)
    }

    /// The fields as text again, in upper case and without spaces. Evans's and Catagolue's
    /// notations become Wojtowicz's. `weighs_middle` is whether the neighbourhood gives the cell
    /// itself a weight, in which case `M` changes nothing.
    fn spelling(&self, weighs_middle: bool) -> String {
        let Self { range, states, shape, .. } = self;
        if let (Some(middle), [(s, last_s)], [(b, last_b)]) =
            (self.middle, &self.survival[..], &self.birth[..])
        {
            return format!("R{range},C{states},M{middle},S{s}..{last_s},B{b}..{last_b},N{shape}");
        }
        // Golly takes lists only without `M`, so they must not count the cell itself.
        let own = i64::from(self.middle == Some(1) && !weighs_middle);
        let survival = self.survival.iter().filter(|&&(_, high)| high >= own);
        let survival = Vec::from_iter(survival.map(|(low, high)| (0.max(low - own), high - own)));
        format!("R{range},C{states},S{},B{},N{shape}", listed(&survival), listed(&self.birth))
    }
}
