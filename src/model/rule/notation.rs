//! Reading a rule's text by the notation of whichever family it belongs to, and printing it.

use std::fmt;
use std::str::FromStr;

use super::definition::{Definition, checked_states};
use super::generations::{self, Generations};
use super::marked::{Marked, Suffix};
use super::table::{RuleFile, built_in_file, stated_name};
use super::two_state::{TruthTable, hexagonal_spelling};
use super::{Family, LONGEST_RULE, Rule, larger, names};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::text::excerpt;

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let file = built_in_file(text).unwrap_or(text);
        match stated_name(file) {
            Some(name) => Self::from_table(name, file, file != text, &Limits::default()),
            None => Self::from_notation(text),
        }
    }
}

impl Rule {
    /// The rule that `text` stands for without any rule file: by a notation, or by a common name.
    pub(crate) fn from_notation(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("B3/S23") {
            return Ok(Self::default());
        }
        if text.len() > LONGEST_RULE {
            return Err(Error::input(format!("'{}' is not a rule", excerpt(text))));
        }
        let rule = match Suffix::split(text) {
            Some((base, suffix)) => parse_marked(base, suffix),
            None => parse(text),
        };
        rule.map_err(|why| {
            Error::input(format!("cannot simulate the rule '{}': {why}", excerpt(text)))
        })
    }

    /// This two-state rule with the suffix of `other`, such as History, if that has one.
    pub(crate) fn with_suffix_of(self, other: &Self) -> Result<Self> {
        let Family::Marked(marked) = &other.family else { return Ok(self) };
        let base = self.truth_table().map_or_else(|| self.to_string(), TruthTable::counts_or_map);
        Self::from_notation(&format!("{base}{:?}", marked.suffix))
    }

    /// Whether `name` could refer to a rule file. A rule file takes precedence over a common name
    /// such as `Maze`, but never over a notation, `Life`, or the name of a History, Super or
    /// Generations rule.
    pub(crate) fn may_be_table(name: &str) -> bool {
        Self::from_notation(name).ok().is_none_or(|rule| {
            let is_common_name = names::notation_of(name).is_some();
            is_common_name && names::comparable(name) != "life" && !rule.ages()
        })
    }

    /// Compiles the rule file `text` under this `name`. `is_installed` tells whether torlife finds
    /// the file by that name wherever it runs.
    pub(crate) fn from_table(
        name: &str,
        text: &str,
        is_installed: bool,
        limits: &Limits,
    ) -> Result<Self> {
        RuleFile::parse(name, text, is_installed, limits)?.0.rule(limits)
    }

    /// A spelling of the rule that Golly can load, if it cannot load the one that is printed.
    pub(crate) fn spelling_for_golly(&self) -> Option<String> {
        let is_unknown_to_golly = self.spelling.as_ref().is_some_and(|text| !larger::is_own(text));
        is_unknown_to_golly.then(|| self.definition().to_string())
    }
}

/// Parses the text `base`, and adds `suffix` to that rule. An empty `base` means Life, and `base`
/// may end in one hyphen.
fn parse_marked(base: &str, suffix: Suffix) -> Result<Rule, String> {
    let text = match base.trim() {
        "" => "Life",
        text if text.eq_ignore_ascii_case("LifeH") => "B3/S23H",
        text if text.eq_ignore_ascii_case("LifeV") => "B3/S23V",
        "State" if suffix == Suffix::Investigator => "Life",
        text if parse(text).is_ok() => text,
        text => text.strip_suffix('-').unwrap_or(text),
    };
    let refusal = || format!("{suffix:?} needs a rule with two states and a range of 1 before it");
    let table = *parse(text)?.truth_table().ok_or_else(refusal)?;
    Ok(Family::Marked(Marked::new(table, names::notation_of(text).unwrap_or(text), suffix).into())
        .into())
}

/// The rule with no suffix that `text` stands for, or the reason that it is not one.
fn parse(text: &str) -> Result<Rule, String> {
    let text = names::notation_of(text).unwrap_or(text);
    if larger::is_own(text) {
        let (rule, spelling) = larger::parse(text)?;
        let family = match rule.truth_table() {
            Some(table) => three_by_three(table, rule.states()),
            None => Family::Larger(rule.into()),
        };
        return Ok(Rule { family, spelling: Some(spelling.into()) });
    }
    let family = match (text.parse(), generations::split(text)) {
        (Err(_), Some((table, states))) if !table.is_empty() => {
            three_by_three(table.parse()?, checked_states(states.parse().unwrap_or(u64::MAX))?)
        }
        (table, _) => Family::TwoState(table?),
    };
    Ok(Rule { family, spelling: hexagonal_spelling(text).map(Into::into) })
}

/// The rule with the births and survivals of `table`, and the given number of `states`.
fn three_by_three(table: TruthTable, states: u16) -> Family {
    match states {
        2 => Family::TwoState(table),
        _ => Family::Generations(Generations { table, states }),
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.spelling {
            Some(spelling) => f.pad(spelling),
            None => f.pad(&self.definition().to_string()),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::super::neighbourhood::{CENTRE, HEXAGONAL, VON_NEUMANN};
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

    /// The notations and canonical forms are those of Golly's help on the two algorithms.
    #[test]
    fn generations_and_larger_than_life_in_every_notation() {
        for text in ["345/2/4", "B2/S345/C4", "b2/s345/4", "g4b2s345", "B2S345G4", "Star Wars"] {
            assert_eq!(canonical(text), "345/2/4", "{text}");
        }
        assert_eq!(
            ["/2nic/8", "34/2/4h", "23/3/2"].map(canonical),
            ["/2cin/8", "34/2/4H", "B3/S23"]
        );
        assert_eq!(canonical("MAPPIk2yA/7"), "MAPPIk2yA/7");

        let rule = |text: &str| text.parse::<Rule>().unwrap();
        assert_eq!(canonical("5,34,45,34,58"), "R5,C0,M1,S34..58,B34..45,NM");
        for text in ["R5,C2,M0,S33..57,B34..45,NM", "r5,c0,s41-57,33-40,b34-45"] {
            assert!(rule(text) == rule("Bosco") && rule(&canonical(text)) == rule(text), "{text}");
        }
        assert_eq!(rule("Bosco").definition().to_string(), "R5,C2,M1,S34-58,B34-45,NM");
        assert_eq!([rule("R1,C0,S2-3,B3"), rule("1,3,3,3,4")], [Rule::default(), Rule::default()]);
        assert_eq!(rule("R1,C3,S,B2,NN"), rule("/2/3V"));
    }

    #[test]
    fn what_cannot_run_is_named() {
        for (text, cause) in [
            ("345/2/257", "from 2 to 256"),
            ("345/2/1", "from 2 to 256"),
            ("R501,C0,S1,B1", "from 1 to 500"),
            ("R2,C0,S25,B1", "from 0 to 24"),
            ("R2,C0,S5..4,B1", "upwards"),
            ("R2,C0,S1,B1,NQ", "N is followed by"),
            ("R51,C0,S1,B1,NG", "from 1 to 50"),
            ("R2,C0,S1,B1,N@891", "needs 6 digits"),
            ("R1,C3,S1,B1,NW111111111,01", "need 3 weights"),
            ("BoscoHistory", "a range of 1"),
            ("R2,C0,S1", "Larger than Life"),
            ("Codd", "no rule has that name"),
            ("B1o/S2m34H", "called 1o"),
            ("B456/S34L", "triangular"),
            ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "Margolus"),
        ] {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn malformed_rules_are_refused_by_name() {
        for text in ["", "3", "B9/S", "B1a/S", "B5/S23V", "B2a/SH", "MAPAB", "B3/B3", "Codd"] {
            let error = text.parse::<Rule>().unwrap_err().to_string();
            assert!(error.contains(&format!("'{text}'")), "{error}");
        }
    }
}
