//! The names that Catagolue gives to rules in its addresses.
//!
//! Catagolue has one name for each rule, and knows no other spelling. The forms are those that
//! lifelib, which runs its searches, accepts as canonical.

use super::two_state::catagolue_name;
use super::{Family, Rule};

impl Rule {
    /// The rule's name on Catagolue, such as `b3s23` or `g4b2s345`. It is `None` unless the rule is
    /// an isotropic 3x3 one, or Larger than Life with a square of range 2 to 7 and one interval each
    /// for birth and survival. Either may have the further states of Generations.
    pub(crate) fn name_on_catagolue(&self) -> Option<String> {
        let two_state_name = match &self.family {
            Family::TwoState(table) => catagolue_name(table)?,
            Family::Generations(rule) => catagolue_name(&rule.table)?,
            Family::Larger(rule) => {
                match (self.range(), &rule.counts[0][..], &rule.counts[1][..]) {
                    (range @ 2..=7, [birth @ (1.., _)], [survival @ (1.., _)]) => {
                        format!("r{range}b{}t{}s{}t{}", birth.0, birth.1, survival.0, survival.1)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        let states = if self.states() > 2 { format!("g{}", self.states()) } else { String::new() };
        // The name has no place for the shape of a large neighbourhood.
        Some(states + &two_state_name)
            .filter(|name| Self::from_notation(name).is_ok_and(|rule| rule == *self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names are those that lifelib 2.5.6 takes as canonical.
    #[test]
    fn every_spelling_of_a_rule_has_the_one_name() {
        for (text, name) in [
            ("23/36", Some("b36s23")),
            ("B2-a/S12", Some("b2-as12")),
            ("Star Wars", Some("g4b2s345")),
            ("B2/S34H", Some("b2s34h")),
            ("S43/B2omH", Some("b2-ps34h")),
            ("B2-mp/S2m34H", Some("b2os2m34h")),
            ("B4/SV", Some("b4e5c6cn7c8s")),
            ("Bosco", Some("r5b34t45s34t58")),
            ("R5,C3,S33-57,B34-45", Some("g3r5b34t45s34t58")),
            ("R1,C0,M0,S2..3,B3..3,NM", Some("b3s23")),
            ("R2,C0,S5-9,B7-8,NN", None),
            ("R8,C0,M1,S163..223,B74..252,NM", None),
            ("W110", None),
            ("WireWorld", None),
        ] {
            assert_eq!(
                text.parse::<Rule>().unwrap().name_on_catagolue().as_deref(),
                name,
                "{text}"
            );
        }
    }
}
