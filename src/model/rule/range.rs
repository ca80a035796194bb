//! The range of rules in which a pattern works.
//!
//! A pattern *uses* a neighbourhood if some cell has it in some generation. A rule runs the pattern
//! as its own rule does just if the two agree on every neighbourhood that is used. So the least such
//! rule says "dead" to all the others, and the greatest says "alive". In a Life-like or an isotropic
//! rule, neighbourhoods come in *classes* that must all get the same answer.

use super::generations::Generations;
use super::neighbourhood::{CENTRE, HEXAGONAL, MOORE, Neighbourhood, VON_NEUMANN};
use super::symmetry::orientations;
use super::{Family, Rule, TruthTable};

/// The least and the greatest rules without B0 under which a pattern evolves as it does under its
/// own. It does so under every rule between them too.
///
/// They have the number of states and the neighbourhood of the pattern's own rule. A pair is `None`
/// if there is no such rule, as when an isotropic pattern tells apart two arrangements of the same
/// number of neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleRange {
    /// The least rule that only counts neighbours.
    pub min: Option<Rule>,
    /// The greatest rule that only counts neighbours.
    pub max: Option<Rule>,
    /// The least isotropic rule.
    pub isotropic_min: Option<Rule>,
    /// The greatest isotropic rule.
    pub isotropic_max: Option<Rule>,
}

impl Rule {
    /// The table that decides births and survivals, if the rule has one and it is without B0.
    fn table_without_b0(&self) -> Option<&TruthTable> {
        let table = match &self.family {
            Family::Generations(rule) => Some(&rule.table),
            _ => self.truth_table(),
        };
        table.filter(|table| !table.lives(0))
    }

    /// Whether a pattern under this rule has a [`RuleRange`].
    pub(crate) fn has_rule_range(&self) -> bool {
        self.table_without_b0().is_some()
    }

    /// The range of rules that agree with this one on each neighbourhood that is `used`.
    pub(crate) fn rule_range(&self, used: &[bool; 512]) -> Option<RuleRange> {
        let table = self.table_without_b0()?;
        let counted =
            [MOORE, VON_NEUMANN].into_iter().find(|&all| table.totalistic_in(all).is_some());
        let is_hexagonal = table.depends_only_on(HEXAGONAL | CENTRE);
        let all = counted.unwrap_or(if is_hexagonal { HEXAGONAL } else { MOORE });
        let as_rule = |table| {
            Self::from(match self.states() {
                2 => Family::TwoState(table),
                states => Family::Generations(Generations { table, states }),
            })
        };
        let ends = |class_of: &dyn Fn(Neighbourhood) -> Neighbourhood| {
            let ends = extremes(table, used, |cells| cells & CENTRE | class_of(cells & all));
            ends.map(|[least, greatest]| (as_rule(least), as_rule(greatest))).unzip()
        };
        let (min, max) = ends(&|live| live.count_ones() as Neighbourhood);
        let (isotropic_min, isotropic_max) =
            ends(&|live| orientations(live, all).min().unwrap_or(0));
        Some(RuleRange { min, max, isotropic_min, isotropic_max })
    }
}

/// The least and the greatest table without B0 that agree with `table` on the neighbourhoods that
/// are `used`, and give one answer for each class. `class_of` numbers the classes, from 0 for empty
/// space to at most 511. `None` if one class would need two answers.
fn extremes(
    table: &TruthTable,
    used: &[bool; 512],
    class_of: impl Fn(Neighbourhood) -> Neighbourhood,
) -> Option<[TruthTable; 2]> {
    let mut answers = [None; 512];
    for cells in (0..512).filter(|&cells| cells == 0 || used[usize::from(cells)]) {
        let answer = answers[usize::from(class_of(cells))].get_or_insert(table.lives(cells));
        if *answer != table.lives(cells) {
            return None;
        }
    }
    let filled_with = |otherwise| {
        TruthTable::from_fn(|cells| answers[usize::from(class_of(cells))].unwrap_or(otherwise))
    };
    Some([false, true].map(filled_with))
}
