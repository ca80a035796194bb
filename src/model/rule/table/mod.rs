//! Rule tables: Golly's `.rule` files, which can describe any 3x3 rule with up to 256 states.
//!
//! A file is made of `sections`. The rule itself is either a list of `transitions` under `@TABLE`,
//! or a `tree` under `@TREE`. Both are compiled to one [`Diagram`].

mod colours;
mod compile;
mod file;
mod ring;
mod sections;
mod transitions;
mod tree;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use colours::{colours_in, default_colours};
pub(crate) use file::{RuleFile, built_in_file, table_name};
pub(crate) use sections::{SECTIONS, completed, has_table, section_name, stated_name};

use super::definition::Definition;
use super::diagram::Diagram;
use super::neighbourhood::{Neighbourhood, bit, packed, unpacked};
use super::symmetry::Symmetry;
use super::two_state::TruthTable;
use crate::model::cells::Alive;
use crate::model::geometry::Step;
use crate::support::error::Result;
use crate::support::limits::Limits;
use sections::Sections;

/// A compiled rule file. Two are equal if they have the same name and the same diagram.
#[derive(Clone)]
pub(crate) struct Table {
    pub name: String,
    /// The file's text as Golly can read it, starting with `@RULE` and the name.
    pub text: String,
    /// Whether torlife finds the table by its name alone, wherever the pattern is.
    pub is_installed: bool,
    pub(super) diagram: Arc<Diagram>,
    /// The same rule as a truth table, if it has only two states.
    pub(super) truth_table: Option<TruthTable>,
    /// The diagram's lattice and symmetries, which are kept because they take a while to find.
    touching: Neighbourhood,
    symmetries: Vec<Symmetry>,
    colours: Option<Vec<[u8; 3]>>,
}

impl Table {
    /// Compiles `file`, which is known to have a table or a tree with no fault.
    fn compile(file: &RuleFile, limits: &Limits) -> Result<Self> {
        let sections = Sections::new(&file.text);
        let diagram = match sections.table()? {
            section if section.name == "@TREE" => tree::parse(section, limits)?,
            section => compile::diagram(&transitions::parse(section, &mut Vec::new())?, limits)?,
        };
        // A kernel may look states up in a table that has four bytes for each state of each node.
        let entries = diagram.node_count() as u128 * u128::from(diagram.states.next_power_of_two());
        limits.check_copies("the rule table", 4 * entries, 4)?;
        let lives = |cells| diagram.next_state(|step| (cells & bit(step) != 0).into()) == 1;
        Ok(Self {
            name: file.name.clone(),
            text: file.text.clone(),
            is_installed: file.is_installed,
            truth_table: (diagram.states == 2).then(|| TruthTable::from_fn(lives)),
            colours: colours::read(sections, diagram.states),
            touching: diagram.touching(),
            symmetries: diagram.symmetries(),
            diagram: diagram.into(),
        })
    }
}

/// The sum holds the state of each cell in a byte of its own.
impl Definition for Table {
    fn states(&self) -> u16 {
        self.diagram.states
    }

    fn weight(&self, step: Step, state: u8) -> i128 {
        packed(step, state)
    }

    fn next_state(&self, _state: u8, sum: i128) -> u8 {
        self.diagram.next_state(|step| unpacked(sum, step))
    }

    fn alive(&self) -> Alive {
        Alive::Occupied
    }

    fn colours(&self) -> Option<Vec<[u8; 3]>> {
        self.colours.clone()
    }

    fn touching(&self) -> Neighbourhood {
        self.touching
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        self.symmetries.clone()
    }

    /// The fingerprint starts with nine zeros, in the place of the truth table and the number of
    /// states that other families have.
    fn fingerprint(&self) -> Vec<u64> {
        [vec![0; 9], self.diagram.numbers()].concat()
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.diagram == other.diagram
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
