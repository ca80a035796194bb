//! Lists every Life-like rule between a minimum rule and a maximum rule, for a sweep of rules.

use std::ops::RangeInclusive;

use super::neighbourhood::{CENTRE, MOORE};
use super::{Family, Rule, TruthTable};
use crate::model::cells::set_bits;
use crate::support::error::{Error, Result};

impl Rule {
    /// The two ends of `text`, if it is `MIN..MAX` and both are Life-like: rules with two states that
    /// only count the eight neighbours. Anything else may be one rule, since Larger than Life and
    /// paths have `..` too.
    pub fn parse_range(text: &str) -> Option<RangeInclusive<Self>> {
        let end = |text| Self::from_notation(text).ok().filter(|rule| rule.counts().is_some());
        let (least, greatest) = text.split_once("..")?;
        Some(end(least)?..=end(greatest)?)
    }

    /// Every rule in `range`. If its ends are the same, that is just this rule. Otherwise they must
    /// be Life-like, and it is each rule with all the births and survivals of the start and none
    /// that the end lacks.
    pub(crate) fn all_in(range: &RangeInclusive<Self>) -> Result<Vec<Self>> {
        let (start, end) = (range.start(), range.end());
        if start == end {
            return Ok(vec![start.clone()]);
        }
        let ends = start.counts().zip(end.counts()).filter(|(least, most)| least & !most == 0);
        let (least, most) = ends.ok_or_else(|| {
            Error::usage(format!(
                "{start}..{end} is no range: both ends must be Life-like, and the second must have \
                 every birth and survival of the first"
            ))
        })?;
        let optional = Vec::from_iter(set_bits((most & !least).into()));
        let rule = |choice: u64| {
            let counts = set_bits(choice).fold(least, |counts, at| counts | 1 << optional[at]);
            Self::from(Family::TwoState(TruthTable::from_fn(|cells| {
                counts >> ((cells & MOORE).count_ones() + if cells & CENTRE == 0 { 0 } else { 9 })
                    & 1
                    == 1
            })))
        };
        Ok((0..1 << optional.len()).map(rule).collect())
    }

    /// For a Life-like rule, a bit for each of B0 to B8 and then S0 to S8 that it has.
    fn counts(&self) -> Option<u32> {
        let Family::TwoState(table) = &self.family else { return None };
        let answers = table.totalistic()?;
        Some(
            answers.as_flattened().iter().rfold(0, |counts, &lives| counts << 1 | u32::from(lives)),
        )
    }
}
