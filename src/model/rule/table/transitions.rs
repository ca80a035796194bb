//! Reading a `@TABLE` section: three settings, then variables and transitions.
//!
//! ```text
//! n_states:3
//! neighborhood:vonNeumann
//! symmetries:rotate4
//! var a={1,2}
//! 0,a,0,0,0,a    # A cell in state 0, its neighbours from the north, and its next state.
//! ```
//!
//! Golly reads some typing slips as something else. They are read in the same way here, with a
//! warning, so that a table never runs differently in the two programs.

use std::fmt::Display;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_till1, take_while};
use nom::character::complete::{char, space0, space1, u64};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::ring::{Ring, SHAPES, Shape};
use super::sections::Section;
use crate::HashMap;
use crate::model::rule::definition::checked_states;
use crate::support::error::Result;
use crate::support::text::excerpt;
use crate::support::warning::{Warning, WarningKind};

/// What a `@TABLE` section says.
pub(super) struct Transitions<'a> {
    pub states: u16,
    pub ring: Ring,
    pub variables: Vec<Variable<'a>>,
    /// The entries of each transition: one for each cell of the ring's shape, and then the output.
    pub lines: Vec<Vec<Entry>>,
}

/// A named set of states. Declaring a name again makes a new variable.
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// The states in the order of their declaration, each once.
    pub values: Vec<u8>,
}

/// One of the comma-separated parts of a transition.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    State(u8),
    /// The variable with this index.
    Variable(usize),
}

/// The kinds of typing slip. Only the first of each kind gets a warning.
#[derive(Clone, Copy, PartialEq)]
enum Slip {
    /// A number has other characters after its digits, which are ignored.
    LettersAfterNumber,
    /// A variable's name is a number, so the variable hides the state with that number.
    NumberAsName,
    /// A transition has too many entries, and the extra ones are ignored.
    ExtraEntries,
    /// The table declares different symmetries, and the last one applies to every transition.
    SecondSymmetry,
}

/// A `@TABLE` section as far as it has been read.
struct Reader<'a> {
    section: Section<'a>,
    states: Option<u16>,
    shape: Option<&'static Shape>,
    symmetry: Option<&'static str>,
    variables: Vec<Variable<'a>>,
    /// The index of the latest variable with each name.
    names: HashMap<&'a str, usize>,
    lines: Vec<Vec<Entry>>,
    slips: Vec<(Slip, Warning)>,
}

/// Reads `section`, and adds a warning to `slips` for each kind of typing slip in it.
pub(super) fn parse<'a>(section: Section<'a>, slips: &mut Vec<Warning>) -> Result<Transitions<'a>> {
    let mut reader = Reader {
        section,
        states: None,
        shape: None,
        symmetry: None,
        variables: Vec::new(),
        names: HashMap::default(),
        lines: Vec::new(),
        slips: Vec::new(),
    };
    for line in section.lines() {
        if let Ok((value, key)) = setting(line) {
            reader.read_setting(&key.to_ascii_lowercase(), value)?;
        } else if let Ok((declaration, _)) = (tag_no_case::<_, _, ()>("var"), space1).parse(line) {
            reader.read_variable(declaration)?;
        } else {
            reader.read_transition(line)?;
        }
    }
    let (states, ring) = reader.settings(section.name)?;
    slips.extend(reader.slips.into_iter().map(|(_, warning)| warning));
    Ok(Transitions { states, ring, variables: reader.variables, lines: reader.lines })
}

/// Parses the key of a setting with its colon, and returns the key.
fn setting(line: &str) -> IResult<&str, &str> {
    let key = alt(["n_states", "neighborhood", "symmetries"].map(tag_no_case));
    terminated(key, (space0, char(':'), space0)).parse(line)
}

/// Splits `line` into words at each run of white space and `separators`.
fn words<'a>(line: &'a str, separators: &str) -> Vec<&'a str> {
    let separates = |symbol: char| symbol.is_whitespace() || separators.contains(symbol);
    let word = preceded(take_while::<_, _, ()>(separates), take_till1(separates));
    many0(word).parse(line).map(|(_, words)| words).unwrap_or_default()
}

impl<'a> Reader<'a> {
    /// The number of states and the ring, or an error at `place` if they have not all been given.
    fn settings(&self, place: &str) -> Result<(u16, Ring)> {
        let missing = |key| self.section.fault(place, format!("the table must first give {key}"));
        let states = self.states.ok_or_else(|| missing("n_states:"))?;
        let shape = self.shape.ok_or_else(|| missing("neighborhood:"))?;
        Ok((states, Ring { shape, symmetry: self.symmetry.ok_or_else(|| missing("symmetries:"))? }))
    }

    fn warn(&mut self, slip: Slip, place: &str, message: impl Display) {
        if self.slips.iter().all(|&(known, _)| known != slip) {
            let message = format!("{}: {message}, as in Golly", self.section.position(place));
            self.slips.push((slip, Warning::new(WarningKind::RuleFile, message)));
        }
    }

    fn read_setting(&mut self, key: &str, value: &'a str) -> Result<()> {
        let section = self.section;
        let not_among = |names: Vec<&str>| {
            section.fault(
                value,
                format!("{key} is one of {}, not '{}'", names.join(", "), excerpt(value)),
            )
        };
        let is_changed = match (key, self.shape) {
            ("n_states", _) => {
                let states = checked_states(self.number(value, "a number of states")?);
                let states = states.map_err(|cause| section.fault(value, cause))?;
                *self.states.get_or_insert(states) != states
            }
            ("neighborhood", _) => {
                let shape = SHAPES.iter().find(|shape| shape.name.eq_ignore_ascii_case(value));
                let shape =
                    shape.ok_or_else(|| not_among(SHAPES.map(|shape| shape.name).into()))?;
                *self.shape.get_or_insert(shape) != shape
            }
            (_, None) => return Err(section.fault(value, "neighborhood: must come first")),
            (_, Some(shape)) => {
                let symmetry = shape.symmetries().find(|name| name.eq_ignore_ascii_case(value));
                let symmetry = symmetry.ok_or_else(|| not_among(shape.symmetries().collect()))?;
                if self.symmetry.replace(symmetry).is_some_and(|earlier| earlier != symmetry) {
                    self.warn(
                        Slip::SecondSymmetry,
                        value,
                        "the last symmetry holds for every line",
                    );
                }
                false
            }
        };
        if is_changed {
            return Err(section.fault(value, format!("{key} has already been given otherwise")));
        }
        Ok(())
    }

    /// Reads the `declaration` after `var`, such as `a={0,1,b}`.
    fn read_variable(&mut self, declaration: &'a str) -> Result<()> {
        let (states, _) = self.settings(declaration)?;
        let words = words(declaration, "={,}");
        let [name, members @ ..] = &words[..] else { return self.refuse_variable(declaration) };
        let mut values = Vec::new();
        for member in members {
            let added = match &self.entry(member, states)? {
                Entry::State(state) => vec![*state],
                Entry::Variable(index) => self.variables[*index].values.clone(),
            };
            for state in added {
                values.extend(Some(state).filter(|state| !values.contains(state)));
            }
        }
        if values.is_empty() {
            return self.refuse_variable(declaration);
        }
        if name.parse::<u8>().is_ok_and(|state| values != [state]) {
            self.warn(Slip::NumberAsName, name, format!("the variable {name} hides that state"));
        }
        self.names.insert(name, self.variables.len());
        self.variables.push(Variable { name, values });
        Ok(())
    }

    fn refuse_variable(&self, declaration: &str) -> Result<()> {
        Err(self.section.fault(declaration, "expected a name and its states, such as a={0,1}"))
    }

    fn read_transition(&mut self, line: &'a str) -> Result<()> {
        let (states, ring) = self.settings(line)?;
        let needed = ring.shape.cells.len() + 1;
        let mut words = words(line, ",");
        // While every entry must be one digit, the entries need nothing between them.
        if states <= 10
            && self.variables.is_empty()
            && words.first().is_some_and(|first| first.len() >= needed)
        {
            words = line.split_inclusive(|_| true).collect();
        }
        if words.len() < needed {
            let cause = format!("a transition has {needed} entries, and this has {}", words.len());
            return Err(self.section.fault(line, cause));
        }
        if let Some(extra) = words.get(needed) {
            self.warn(Slip::ExtraEntries, extra, format!("only the first {needed} entries count"));
        }
        let entries = words[..needed].iter().map(|word| self.entry(word, states));
        let entries = entries.collect::<Result<Vec<_>>>()?;
        if let output @ Entry::Variable(index) = entries[needed - 1]
            && self.variables[index].values.len() > 1
            && !entries[..needed - 1].contains(&output)
        {
            let cause = "a variable in the output must be among the inputs too, or have one state";
            return Err(self.section.fault(words[needed - 1], cause));
        }
        self.lines.push(entries);
        Ok(())
    }

    /// The variable that `word` names, or else its state, which must be below `states`.
    fn entry(&mut self, word: &'a str, states: u16) -> Result<Entry> {
        if let Some(&index) = self.names.get(word) {
            return Ok(Entry::Variable(index));
        }
        match self.number(word, "a state, or a variable that has been declared")? {
            state if state < states.into() => Ok(Entry::State(state as u8)),
            state => {
                let cause = format!("the states go from 0 to {}, not to {state}", states - 1);
                Err(self.section.fault(word, cause))
            }
        }
    }

    /// The number that `word` starts with. `expected` says what it stands for, for an error.
    fn number(&mut self, word: &'a str, expected: &str) -> Result<u64> {
        let Ok((rest, number)) = u64::<_, ()>(word) else {
            return Err(self.section.fault(word, format!("'{}' is not {expected}", excerpt(word))));
        };
        if !rest.is_empty() {
            let message = format!("'{}' is read as {number}", excerpt(word));
            self.warn(Slip::LettersAfterNumber, word, message);
        }
        Ok(number)
    }
}
