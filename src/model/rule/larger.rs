//! Larger than Life: rules that count the live cells within some range.
//!
//! | Notation | Bosco's rule |
//! |---|---|
//! | Mirek Wojtowicz's, in which `M1` counts the cell itself | `R5,C0,M1,S34..58,B34..45,NM` |
//! | Kellie Evans's: the range, then birth, then survival | `5,34,45,34,58` |
//! | HROT, which takes lists and never counts the cell | `R5,C0,S33-57,B34-45` |

use std::sync::Arc;

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, u64};
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::separated_list0;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::notation::checked_states;
use super::{CENTRE, MOORE, Rule, Spelling, VON_NEUMANN};

const LONGEST_RANGE: u64 = 500;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Moore,
    VonNeumann,
    Circular,
}

/// Counts from the first to the second, both included.
pub(crate) type Interval = (u64, u64);

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Larger {
    pub range: i64,
    shape: Shape,
    /// The counts with which a dead cell is born, and with which a live one survives. They take in
    /// the cell itself, and are in order, with gaps between them.
    pub counts: [Vec<Interval>; 2],
}

impl Larger {
    /// How far the neighbourhood reaches to each side, `dy` rows from its middle.
    pub fn half_width(&self, dy: i64) -> i64 {
        match self.shape {
            Shape::Moore => self.range,
            Shape::VonNeumann => self.range - dy.abs(),
            Shape::Circular => (self.range * self.range + self.range - dy * dy).isqrt(),
        }
    }

    /// The cells of the neighbourhood, the middle one among them.
    pub fn size(&self) -> u64 {
        (-self.range..=self.range).map(|dy| 2 * self.half_width(dy) as u64 + 1).sum()
    }

    pub fn lives(&self, is_alive: bool, count: u64) -> bool {
        self.counts[usize::from(is_alive)].iter().any(|&(low, high)| (low..=high).contains(&count))
    }
}

/// A rule as it is written.
struct Fields<'a> {
    range: u64,
    states: u64,
    /// `None` in HROT.
    middle: Option<u64>,
    survival: Vec<Interval>,
    birth: Vec<Interval>,
    shape: &'a str,
}

/// Whether the text is meant as such a rule, well formed or not.
pub(super) fn is_own(text: &str) -> bool {
    let start: IResult<&str, _> = (opt(alt((char('R'), char('r')))), u64, char(',')).parse(text);
    start.is_ok()
}

fn intervals(input: &str) -> IResult<&str, Vec<Interval>> {
    let interval = (u64, opt(preceded(alt((tag(".."), tag("-"))), u64)));
    separated_list0(char(','), interval.map(|(low, high)| (low, high.unwrap_or(low)))).parse(input)
}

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

fn bare(input: &str) -> IResult<&str, Fields<'_>> {
    let interval = || (preceded(char(','), u64), preceded(char(','), u64));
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

pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let text = text.to_ascii_uppercase().replace(' ', "");
    let (_, fields) = all_consuming(alt((labelled, bare))).parse(&text).map_err(
        |_| "expected Larger than Life such as R5,C0,M1,S34..58,B34..45,NM or R2,C0,S5-9,B7-8",
    )?;
    let states = checked_states(fields.states.max(2))?;
    let larger = fields.meaning()?;
    let rule = match (larger.range, larger.shape) {
        (1, shape) => {
            let seen = CENTRE | if shape == Shape::VonNeumann { VON_NEUMANN } else { MOORE };
            Rule::from_fn(|cells| {
                larger.lives(cells & CENTRE != 0, (cells & seen).count_ones().into())
            })
        }
        _ => Rule { larger: Some(Arc::new(larger)), ..Rule::from_fn(|_| false) },
    };
    Ok(Rule { states, spelling: Spelling(Some(fields.spelling().into())), ..rule })
}

impl Fields<'_> {
    fn meaning(&self) -> Result<Larger, String> {
        if !(1..=LONGEST_RANGE).contains(&self.range) {
            return Err(format!("the range goes from 1 to {LONGEST_RANGE}, not {}", self.range));
        }
        let shape = match self.shape {
            "M" => Shape::Moore,
            "N" => Shape::VonNeumann,
            "C" => Shape::Circular,
            other => return Err(refusal_of_shape(other)),
        };
        let Some(uncounted) = 1u64.checked_sub(self.middle.unwrap_or(0)) else {
            return Err("M is 1 to count the cell itself, or else 0".into());
        };
        let mut larger = Larger { range: self.range as i64, shape, counts: Default::default() };
        let size = larger.size();
        for &(low, high) in self.birth.iter().chain(&self.survival) {
            if low > high || high > size - uncounted {
                let most = size - uncounted;
                return Err(format!(
                    "counts go upwards from 0 to {most}, and {low}..{high} does not"
                ));
            }
        }
        let births = self.birth.iter().map(|&(low, high)| (low, high.min(size - 1)));
        let survivals =
            self.survival.iter().map(|&(low, high)| ((low + uncounted).max(1), high + uncounted));
        larger.counts = [merged(births), merged(survivals)];
        Ok(larger)
    }

    /// As Golly prints it.
    fn spelling(&self) -> String {
        let Self { range, states, shape, .. } = self;
        if let (Some(middle), [(s, last_s)], [(b, last_b)]) =
            (self.middle, &self.survival[..], &self.birth[..])
        {
            return format!("R{range},C{states},M{middle},S{s}..{last_s},B{b}..{last_b},N{shape}");
        }
        let list = |intervals: &[Interval]| {
            let item = |&(low, high): &Interval| match low == high {
                true => low.to_string(),
                false => format!("{low}-{high}"),
            };
            Vec::from_iter(intervals.iter().map(item)).join(",")
        };
        let middle = if self.middle == Some(1) { ",M1" } else { "" };
        format!(
            "R{range},C{states}{middle},S{},B{},N{shape}",
            list(&self.survival),
            list(&self.birth)
        )
    }
}

fn merged(intervals: impl Iterator<Item = Interval>) -> Vec<Interval> {
    let mut intervals = Vec::from_iter(intervals.filter(|(low, high)| low <= high));
    intervals.sort_unstable();
    intervals.dedup_by(|next, kept| {
        let joins = next.0 <= kept.1 + 1;
        if joins {
            kept.1 = kept.1.max(next.1);
        }
        joins
    });
    intervals
}

fn refusal_of_shape(letters: &str) -> String {
    let name = match letters.chars().next() {
        Some('2') => "Euclidean",
        Some('B' | 'D') => "checkerboard",
        Some('+') => "cross",
        Some('X') => "saltire",
        Some('*') => "star",
        Some('#') => "hash",
        Some('H') => "hexagonal",
        Some('A') => "asterisk",
        Some('3') => "tripod",
        Some('L') => "triangular",
        Some('W') => "weighted",
        Some('G') => "Gaussian",
        Some('@') => "custom",
        _ => "stated",
    };
    format!("Larger than Life runs on the neighbourhoods NM, NN and NC, not on the {name} one")
}
