//! Rules: the state that a cell takes next, given its neighbourhood.
//!
//! Each family of rules has a folder here, in which it implements [`Definition`]. The rest of the
//! crate asks a [`Rule`] for what it needs to know, such as the number of states or the range, and
//! cannot tell which family the rule is in.

mod background;
mod catagolue;
mod definition;
mod diagram;
mod generations;
mod larger;
mod marked;
mod names;
mod neighbourhood;
mod notation;
mod range;
mod recipe;
mod sweep;
mod symmetry;
mod table;
mod two_state;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use diagram::{Diagram, Target};
pub(crate) use larger::Larger;
pub(crate) use marked::BOUNDARY;
pub(crate) use names::is_only_code;
pub(crate) use neighbourhood::Neighbourhood;
pub use range::RuleRange;
pub(crate) use recipe::Recipe;
pub(crate) use symmetry::Symmetry;
pub(crate) use table::{
    RuleFile, SECTIONS, built_in_file, colours_in, completed, default_colours, has_table,
    section_name, stated_name, table_name,
};
pub(crate) use two_state::TruthTable;

use crate::model::cells::Alive;
use crate::model::geometry::Step;
use background::{Alternating, Exchange};
use definition::Definition;
use generations::Generations;
use marked::{Marked, Suffix};
use table::Table;

/// The most characters in a rule. No notation comes near it, and parsing takes many bytes for each.
pub(crate) const LONGEST_RULE: usize = 1 << 16;

/// Whether Golly can read a macrocell file that states its rule as this `text`, which need not be
/// one that torlife runs. Golly gives any rule in the notation of Larger than Life to an algorithm
/// that has no quadtree, even if the range is 1.
pub(crate) fn golly_reads_macrocell_under(text: &str) -> bool {
    !larger::is_own(text)
}

/// The rule of a cellular automaton. The default is Conway's Life.
///
/// A rule is parsed from B/S notation in all its spellings, the isotropic notations for squares and
/// hexagons, the `H` and `V` neighbourhoods, `MAP` strings, Wolfram's numbers, Generations, Larger
/// than Life, a suffix such as `History`, a common name, or the text of a Golly rule file.
/// [`Reader::find_rule`](crate::Reader::find_rule) also looks for rule files by name.
///
/// It is printed in Golly's canonical form, except that Larger than Life and isotropic hexagonal
/// rules keep the notation that they were given in. Two spellings of one rule are equal.
///
/// ```
/// let rule: torlife::Rule = "23/36".parse()?;
/// assert_eq!(rule, "HighLife".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!("Star Wars".parse::<torlife::Rule>()?.states(), 4);
/// # Ok::<(), torlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    family: Family,
    /// The text to print, for a rule that keeps the notation that it was given in. A rule in the
    /// notation of Larger than Life keeps it even if its range is 1, which puts the rule in another
    /// family. Equality ignores this field.
    spelling: Option<Arc<str>>,
}

/// The family of a rule, with its definition. A rule that is parsed from a notation is put in the
/// first of these families that can express it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Family {
    TwoState(TruthTable),
    Generations(Generations),
    Larger(Arc<Larger>),
    Marked(Arc<Marked>),
    Table(Arc<Table>),
    /// Two rules that take turns, to emulate a rule with B0 on an infinite grid. A pattern's own
    /// rule is never in this family.
    Alternating(Arc<Alternating>),
}

impl From<Family> for Rule {
    fn from(family: Family) -> Self {
        Self { family, spelling: None }
    }
}

impl Rule {
    /// The number of states, from 2 to 256. State 0 is dead, and state 1 is alive.
    pub fn states(&self) -> u16 {
        self.definition().states()
    }

    /// The text of the rule's file, if the rule is a table. Parsing it gives the same rule.
    pub fn table(&self) -> Option<&str> {
        self.as_table().map(|table| &*table.text)
    }

    /// Returns the text of the rule's file, if a saved pattern must embed that text because the
    /// rule is not installed.
    pub(crate) fn table_to_embed(&self) -> Option<&str> {
        self.as_table().filter(|table| !table.is_installed).map(|table| &*table.text)
    }

    fn as_table(&self) -> Option<&Table> {
        if let Family::Table(table) = &self.family { Some(table) } else { None }
    }

    /// The definition of the rule, whatever its family.
    #[inline]
    pub(crate) fn definition(&self) -> &dyn Definition {
        match &self.family {
            Family::TwoState(rule) => rule,
            Family::Generations(rule) => rule,
            Family::Larger(rule) => &**rule,
            Family::Marked(rule) => &**rule,
            Family::Table(rule) => &**rule,
            Family::Alternating(rule) => &**rule,
        }
    }

    /// The base rule, if this is a rule under History or Super that gives cells their marks.
    pub(crate) fn base_of_history(&self) -> Option<&TruthTable> {
        match &self.family {
            Family::Marked(rule) if rule.leaves_trails() => Some(&rule.base),
            _ => None,
        }
    }

    /// The way in which the fast engines can run the rule. Without one, only the `cells` engine
    /// can.
    pub(crate) fn recipe(&self) -> Option<Recipe<'_>> {
        Some(match &self.family {
            Family::TwoState(table) => Recipe::TruthTable(table),
            Family::Generations(rule) => Recipe::TruthTable(&rule.table),
            Family::Larger(rule) => rule.counts_only_state_one().then_some(Recipe::Counts(rule))?,
            Family::Marked(rule) => Recipe::Diagram(rule.diagram().into()),
            Family::Table(rule) => match &rule.truth_table {
                Some(table) => Recipe::TruthTable(table),
                None => Recipe::Diagram(rule.diagram.clone()),
            },
            Family::Alternating(rule) if self.is_3x3() => {
                Recipe::Diagram(Diagram::of(&**rule).into())
            }
            Family::Alternating(rule) => Recipe::Turns(&rule.turns),
        })
    }

    /// The whole rule as a truth table, if it has two states and a 3x3 neighbourhood.
    #[inline]
    fn truth_table(&self) -> Option<&TruthTable> {
        match &self.family {
            Family::TwoState(table) => Some(table),
            _ => self.as_table()?.truth_table.as_ref(),
        }
    }

    /// How many cells away, along either axis, a cell's furthest neighbour is.
    pub fn range(&self) -> i64 {
        self.definition().range()
    }

    /// Whether the cells stand for triangles, so that a move by an odd number of cells changes what
    /// a pattern does.
    pub(crate) fn is_triangular(&self) -> bool {
        self.definition().is_triangular()
    }

    /// Whether the cells stand for hexagons, which a [style](crate::render::Style::hexagons) can draw.
    pub fn is_hexagonal(&self) -> bool {
        self.definition().is_hexagonal()
    }

    /// Whether every cell treats its 3x3 square alike, and sees no further.
    pub(crate) fn is_3x3(&self) -> bool {
        self.range() == 1 && !self.is_triangular()
    }

    /// The states that count as alive.
    pub(crate) fn alive(&self) -> Alive {
        self.definition().alive()
    }

    /// Whether the rule has B0, so that empty space does not stay empty.
    #[inline]
    pub(crate) fn has_b0(&self) -> bool {
        match &self.family {
            Family::TwoState(table) => table.lives(0),
            _ => self.definition().next_state(0, 0) != 0,
        }
    }

    /// For a rule with B0, returns a rule without B0 that steps only the cells which differ from
    /// the [`background`]. Returns `None` if Golly has no such way to run the rule.
    pub(crate) fn against_background(&self) -> Option<Self> {
        let exchanged = |seen, given| {
            let exchange = Exchange { seen, given };
            Some(Self::from(match &self.family {
                Family::TwoState(table) => Family::TwoState(table.exchanged(exchange)),
                Family::Larger(rule) if self.states() == 2 => {
                    Family::Larger(rule.exchanged(exchange).into())
                }
                Family::Marked(rule) if seen && given => {
                    Family::Marked(rule.exchanged(exchange).into())
                }
                _ => return None,
            }))
        };
        exchanged(true, true).filter(|dual| !dual.has_b0()).or_else(|| {
            let turns = [exchanged(false, true)?, exchanged(true, false)?];
            Some(Family::Alternating(Alternating { turns }.into()).into())
        })
    }

    /// Whether empty space is alive in odd generations only, as it is under B0 without S8.
    pub(crate) fn has_flashing_background(&self) -> bool {
        self.has_b0() && self.against_background().is_some_and(|rule| rule.alternates())
    }

    /// Whether a cell's state only tells whether its generation is even or odd. See
    /// [`Alternating`].
    pub(crate) fn alternates(&self) -> bool {
        matches!(self.family, Family::Alternating(_))
    }

    /// Whether the rule has the suffix History or Super, whose further states mark cells.
    pub fn has_marks(&self) -> bool {
        matches!(&self.family, Family::Marked(rule) if rule.suffix != Suffix::Investigator)
    }

    /// For History and Super, the rule that gives the same live cells and makes no marks. It has
    /// only two states, unless it is to run cells `with_boundaries`.
    pub(crate) fn without_marks(&self, with_boundaries: bool) -> Option<Self> {
        let Family::Marked(rule) = &self.family else { return None };
        let family = match with_boundaries {
            true => Family::Marked(rule.without_marks().into()),
            false => Family::TwoState(rule.base),
        };
        (rule.suffix != Suffix::Investigator).then(|| family.into())
    }

    /// The red, green and blue of each state, if the rule has colours of its own.
    pub fn colors(&self) -> Option<Vec<[u8; 3]>> {
        self.definition().colours()
    }

    /// Whether this is Conway's Life.
    pub(crate) fn is_life(&self) -> bool {
        self.family == Family::TwoState(TruthTable::LIFE)
    }

    /// Whether the states above 1 are those of dying cells, as under Generations.
    pub(crate) fn ages(&self) -> bool {
        matches!(self.family, Family::Generations(_) | Family::Larger(_)) && self.states() > 2
    }

    /// Whether the centre of a 3x3 square is alive in the next generation, given the square's live
    /// `cells`. The rule must have two states and a range of 1.
    #[inline]
    pub(crate) fn lives(&self, cells: Neighbourhood) -> bool {
        self.truth_table().is_some_and(|table| table.lives(cells))
    }

    /// Those of the `steps` of the rule's neighbourhood that lead to a cell which counts as
    /// touching. On a hexagonal lattice, two corners of the 3x3 square do not.
    pub(crate) fn touching(&self, steps: &[Step]) -> Vec<Step> {
        let ignored = neighbourhood::MOORE & !self.definition().touching();
        let touches = |&step: &Step| ignored == 0 || neighbourhood::bit(step) & ignored == 0;
        steps.iter().copied().filter(touches).collect()
    }

    /// The rotations and reflections of the lattice that leave the rule as it is.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        self.definition().symmetries()
    }

    /// The two-state rule under which a cell lives if `lives` says so of its neighbourhood.
    #[cfg(test)]
    pub(crate) fn from_fn(lives: impl Fn(Neighbourhood) -> bool) -> Self {
        Family::TwoState(TruthTable::from_fn(lives)).into()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Family::TwoState(TruthTable::LIFE).into()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.family == other.family
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.family.hash(state);
    }
}
